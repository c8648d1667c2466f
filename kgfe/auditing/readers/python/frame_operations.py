"""What several methods and functions do to a frame: select, rename, map and join."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from kgfe.auditing.readers.python.python_follower import Follower, column
from kgfe.auditing.readers.python.python_objects import (
    FoldIndex,
    Frame,
    UnknownForm,
    Vector,
)
from kgfe.auditing.readers.python.series_methods import (
    as_table,
)
from kgfe.auditing.translation.lineage import Value
from kgfe.auditing.translation.relation import KNOWN, Relation, side_by_side, stacked
from kgfe.auditing.translation.row_sets import RowSet, condition_notes

ACROSS = {"sum": "total", "mean": "mean", "median": "mean", "min": "min", "max": "max"}
ACROSS |= {"std": "spread", "var": "spread", "any": "or", "all": "and", "prod": "*"}


def selected(code: Follower, frame: Frame, names: Iterable[Any]) -> Frame:
    found = [column(code, frame, name) for name in names]
    return frame.holding(Relation({str(each.name): each.value for each in found}, None, frame.rows))


def restricted(code: Follower, rows: RowSet, mask: Any) -> RowSet:
    """The rows that a mask, a slice or a splitter's positions pick."""
    if isinstance(mask, FoldIndex):
        return replace(rows, held_out=mask.is_training)
    if isinstance(mask, slice):
        return replace(rows, descending=rows.descending != (mask.step == -1))
    if not isinstance(mask, Vector):
        return rows
    return rows.where(condition_notes(code.build, mask.value))


def across(code: Follower, how: str, values: list[Value], skips_missing: bool = True) -> Value:
    """A statistic of several columns in one row."""
    build = code.build
    if how == "count":
        return build.call("total", *[build.function("notna", value) for value in values])
    if how not in ACROSS or not values:
        raise UnknownForm
    if how == "prod":
        return (
            values[0]
            if len(values) == 1
            else build.call("*", values[0], across(code, how, values[1:]))
        )
    if how in ("min", "max") and skips_missing:
        return build.fold(how, values)
    if how == "sum" and skips_missing:
        return build.call("total", *[build.settled(value) for value in values])
    found = build.call(ACROSS[how], *values)
    found = build.call("**", found, 2) if how == "var" else found
    return (
        found
        if how in ("sum", "min", "max", "any", "all")
        else build.like(f"{how} of a row", found)
    )


def each_column(code: Follower, frame: Frame, change: Callable[[Vector], Any]) -> Frame:
    """The frame with each column changed. One that is not listed is changed when it is read."""
    before = frame.holding(frame.relation.copy())

    def changed(name: str, value: Value) -> Value:
        try:
            return code.value(change(before.vector(value, name)))
        except UnknownForm:
            return code.build.unread("a method of a whole frame", value)

    @cache
    def look_up(name: str, certainty: int) -> Value | None:
        return (found := before.relation.find(name, certainty)) and changed(name, found)

    columns = {name: changed(name, value) for name, value in frame.relation.columns.items()}
    rows = frame.vector(Value(code.build.catalog.any_row())).holding(code.value(0)).rows
    return frame.holding(Relation(columns, look_up if frame.relation.others else None, rows))


def joinable(code: Follower, thing: Any) -> Frame:
    """The thing as a frame whose new columns are all defined."""
    if isinstance(thing, Vector):
        return as_table(code, thing)
    frame = code.as_frame(thing)
    for name, value in frame.relation.columns.items():
        if not code.build.definition_of(value) and value.node.size:
            frame.relation.columns[name] = code.define(name, Vector(value))
    return frame


def concatenated(code: Follower, things: list[Any], beside: bool) -> Frame:
    first, *others = [joinable(code, thing) for thing in things]
    if not beside:
        return Frame(stacked(code.build, [each.relation for each in (first, *others)]))
    relation = first.relation.copy()
    for other in others:
        relation = replace(side_by_side([other.relation, relation]), rows=relation.rows)
    return Frame(relation)


def renamed(code: Follower, frame: Frame, names: dict[Any, Any]) -> Frame:
    """A column that the code defined takes its new name in the audit too."""
    columns = dict(frame.relation.columns)
    found = {old: value for old in names if (value := frame.relation.find(str(old)))}
    columns = dict(columns.items()) | {str(old): value for old, value in found.items()}
    kept = {}
    for old, value in columns.items():
        new = str(names.get(old, old))
        if new != old and not code.build.rename(value, old, new):
            value = (
                code.define(new, Vector(value))
                if value.node.size or code.build.catalog.is_target(new)
                else value
            )
        kept[new] = value
    return replace(frame.holding(replace(frame.relation, columns=kept)), labels={})


def with_suffixes(left: Relation, right: Relation, ends: list[str]) -> Relation:
    """A join. A name that both sides have is told apart by its ending."""
    both = side_by_side([left, right])
    left, right = left.copy(), right.copy()
    for name in left.columns.keys() | right.columns.keys():
        for side, end in zip((left, right), ends, strict=True):
            if end and left.find(name, KNOWN) and right.find(name, KNOWN):
                both.columns[name + end] = side.find(name)  # type: ignore[assignment]
        if not ends[0] and ends[1] and (own := left.find(name, KNOWN)):
            both.columns[name] = own
    if not (inner := both.others):
        return both

    @cache
    def look_up(name: str, certainty: int) -> Value | None:
        for side, end in zip((left, right), ends, strict=True):
            has_ending = end and name.endswith(end) and not inner(name, KNOWN)
            if has_ending and (found := side.find(name.removesuffix(end), KNOWN)):
                return found
        return inner(name, certainty)

    return replace(both, others=look_up)
