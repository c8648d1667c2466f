"""The methods of a pandas or Polars DataFrame."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from kgfe.auditing.readers.python_objects import (
    Closure,
    ColumnNames,
    Conditional,
    FoldIndex,
    Follower,
    Frame,
    Given,
    UnknownForm,
    Vector,
    flattened,
)
from kgfe.auditing.readers.series_methods import (
    STATISTICS,
    SeriesMethods,
    aggregated,
    as_table,
    how_name,
    moving,
    spread_out,
)
from kgfe.auditing.translation.lineage import Value
from kgfe.auditing.translation.relation import KNOWN, Relation, side_by_side, stacked
from kgfe.auditing.translation.row_sets import RowSet, condition_notes, earlier, later, statistic

UNCHANGED = frozenset(
    [
        "copy",
        "clone",
        "reset_index",
        "dropna",
        "drop_nulls",
        "drop_duplicates",
        "unique",
        "head",
        "tail",
        "limit",
        "sample",
        "lazy",
        "collect",
        "to_pandas",
        "to_polars",
        "compute",
        "persist",
        "cache",
        "sort_index",
        "reindex",
        "convert_dtypes",
        "astype",
        "cast",
        "infer_objects",
        "select_dtypes",
        "rename_axis",
        "droplevel",
        "with_row_index",
        "rechunk",
        "set_sorted",
        "to_numpy",
        "values",
        "loc",
        "iloc",
        "at",
        "iat",
        "nlargest",
        "nsmallest",
        "explode",
        "squeeze",
        "to_frame",
        "asfreq",
    ]
)
EACH_COLUMN = re.compile(
    r"fill(na|_null|_nan)|[fb]fill|interpolate|replace|clip|abs|round|shift|diff|pct_change|rank"
    r"|cum\w+|transform|map|applymap|is(na|null|in)|not(na|null)|where|mask"
    r"|r?(add|sub|subtract|mul|multiply|div|divide|truediv|pow)|eq|ne|[lg][te]"
)
ACROSS = {"sum": "total", "mean": "mean", "median": "mean", "min": "min", "max": "max"}
ACROSS |= {"std": "spread", "var": "spread", "any": "or", "all": "and", "prod": "*"}
OWN = frozenset(
    [
        "groupby",
        "group_by",
        "group_by_dynamic",
        "resample",
        "rolling",
        "expanding",
        "ewm",
        "sort_values",
        "sort",
        "set_index",
        "filter",
        "query",
        "assign",
        "with_columns",
        "select",
        "insert",
        "eval",
        "drop",
        "rename",
        "add_prefix",
        "add_suffix",
        "merge",
        "join",
        "join_asof",
        "agg",
        "aggregate",
        "apply",
        "pipe",
        "get",
        "get_column",
        "pop",
        "columns",
        "iterrows",
        "itertuples",
        "to_dict",
        "index",
        "cumcount",
        "ngroup",
        "pivot_table",
        "pivot",
        "unstack",
    ]
)


def is_frame_method(name: str) -> bool:
    return name in UNCHANGED or name in OWN or bool(EACH_COLUMN.fullmatch(name))


def listed_columns(code: Follower, frame: Frame) -> list[str]:
    """The frame's columns. Those that the code does not list are taken from the descriptions."""
    unlisted = code.build.catalog.own_names if frame.relation.others else []
    return list(dict.fromkeys([*unlisted, *frame.relation.columns]))


def column(code: Follower, frame: Frame, name: Any) -> Vector:
    name = "_".join(name) if isinstance(name, tuple) else str(name)
    return frame.vector(frame.relation.get(code.build, name), name)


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
    relation = first.relation.copy()
    for other in others:
        if beside:
            relation = replace(side_by_side([other.relation, relation]), rows=relation.rows)
        else:
            relation = stacked(code.build, relation, other.relation)
    return Frame(relation)


class FrameMethods:
    """One call of a method. A property is a call with no arguments."""

    def __init__(self, code: Follower, frame: Frame, name: str, given: Given) -> None:
        self.code, self.build, self.given = code, code.build, given
        self.frame, self.relation, self.rows, self.name = frame, frame.relation, frame.rows, name

    def result(self) -> Any:
        """Raises UnknownForm if no reader knows the method."""
        for reader in (self._rows, self._columns, self._naming, self._joining, self._computing):
            if (found := reader()) is not None:
                if self.given.named.get("inplace") and isinstance(found, Frame):
                    self.frame.relation = found.relation
                return found
        raise UnknownForm

    def _vectors(self, given: Any, frame: Frame | None = None) -> list[Vector]:
        """Columns by name, Series, or Polars expressions."""
        frame = frame or self.frame
        found = []
        for each in flattened(self.code.force(given, frame)):
            if isinstance(each, Frame):
                found += [column(self.code, each, name) for name in each.relation.columns]
            elif getattr(each, "name", "").endswith("Grouper()"):
                found += [
                    column(self.code, frame, key) for key in flattened(each.options.get("key"))
                ]
            elif isinstance(each, Conditional):
                found.append(Vector(self.code.value(each), name=each.name))
            else:
                found.append(
                    column(self.code, frame, each)
                    if isinstance(each, str)
                    else self.code.vector(each)
                )
        return found

    def _rows(self) -> Any:
        given, frame, rows, name = self.given, self.frame, self.rows, self.name
        match name:
            case "loc" | "iloc" | "at" | "iat" | "values":
                return frame
            case _ if name in UNCHANGED:
                return frame.holding(self.relation.copy())
            case "groupby" | "group_by":
                keys = self._vectors(
                    given.args[: 1 if name == "groupby" else None] or given.get(0, "by")
                )
                index = tuple((str(key.name), key.value) for key in keys) or frame.index
                grouped = frame.on(replace(rows, keys=tuple(value for _, value in index)))
                return replace(grouped, index=index)
            case "resample" | "group_by_dynamic":
                extra = self._vectors([given.named.get("on"), given.named.get("group_by")])
                return frame.on(replace(rows, keys=(*rows.keys, *(each.value for each in extra))))
            case "rolling" if "period" in given.named:
                keys = self._vectors(given.get(None, "group_by", "by"))
                [time] = self._vectors(given.get(0, "index_column"))
                rows = replace(rows, keys=tuple(key.value for key in keys), order=(time.value,))
                index = tuple((str(each.name), each.value) for each in (*keys, time))
                return replace(
                    frame.on(moving(self.code, rows, given.named["period"], given)), index=index
                )
            case "rolling":
                return frame.on(moving(self.code, rows, given.get(0, "window"), given))
            case "expanding" | "ewm":
                return frame.on(replace(rows, frame=(float("-inf"), 0)))
            case "sort_values" | "sort":
                keys = self._vectors(
                    given.args[: 1 if name == "sort_values" else None] or given.get(0, "by")
                )
                up, down = (flattened(given.named.get(way)) for way in ("ascending", "descending"))
                is_down = not up[-1] if up else bool(down and down[-1])
                return frame.on(replace(rows, order=(keys[-1].value,), descending=is_down))
            case "set_index":
                index = tuple(
                    (str(key.name), key.value) for key in self._vectors(given.get(0, "keys"))
                )
                return replace(frame.holding(self.relation.copy()), index=index)
            case "filter" if {"like", "regex", "items"} & given.named.keys():
                return selected(
                    self.code, frame, filter(self._is_picked, listed_columns(self.code, frame))
                )
            case "filter" | "query":
                for mask in self._vectors(
                    self._parsed(given.args[0]) if name == "query" else given.args
                ):
                    rows = restricted(self.code, rows, mask)
                return frame.on(rows)
            case "iterrows":
                return [(None, frame)]
            case "itertuples" | "to_dict":
                return [frame]
        return None

    def _is_picked(self, name: str) -> bool:
        like, items = self.given.named.get("like"), self.given.named.get("items")
        pattern = self.given.named.get("regex", "")
        if not re.fullmatch(r"[\w^$|. -]*(\\d[+*]?|\.[*+])?[\w$|]*", pattern):
            raise UnknownForm  # A pattern of the source's is matched only if that is sure to be quick.
        return like in name if like else name in items if items else bool(re.search(pattern, name))

    def _parsed(self, text: str) -> Any:
        """The text of `query` or `eval`, in which a name is a column."""
        text = re.sub(r"`([^`]*)`", lambda name: f"_frame[{name[1]!r}]", text)
        text = text.replace("@", "").replace("&", " and ").replace("|", " or ")
        try:
            body = ast.parse("\n".join(map(str.strip, text.splitlines()))).body
        except SyntaxError:
            raise UnknownForm from None
        return self.code.within_frame(body, self.frame, self.given.node)

    def _columns(self) -> Any:
        code, given, frame, name = self.code, self.given, self.frame, self.name
        match name:
            case "columns":
                return ColumnNames(frame)
            case "index":
                return frame.vector(
                    frame.index[-1][1] if frame.index else Value(self.build.catalog.any_row())
                )
            case "get" | "get_column" | "pop":
                return column(code, frame, given.args[0])
            case "assign":
                frame = frame.holding(self.relation.copy())
                for new, thing in given.named.items():
                    form = (
                        thing.node.body
                        if isinstance(getattr(thing, "node", None), ast.Lambda)
                        else None
                    )
                    thing = code.call(thing, frame) if isinstance(thing, Closure) else thing
                    frame.relation.columns[new] = code.define(
                        new, thing, form or given.forms.get(new)
                    )
                return frame
            case "insert":
                new = given.get(1, "column")
                self.relation.columns[new] = code.define(new, given.get(2, "value"))
                return frame
            case "eval":
                self.frame = (
                    frame if given.named.get("inplace") else frame.holding(self.relation.copy())
                )
                return self._parsed(given.args[0]) or self.frame
            case "with_columns":
                return frame.holding(
                    replace(self.relation, columns=self.relation.columns | self._expressions(frame))
                )
            case "select":
                return frame.holding(Relation(self._expressions(frame), None, self.rows))
            case "drop":
                names = flattened([given.args, given.named.get("columns")])
                return frame.holding(
                    self.relation.without(each for each in names if isinstance(each, str))
                )
        return None

    def _expressions(self, frame: Frame) -> dict[str, Value]:
        """Polars' expressions, each under its name."""
        found = [(None, each) for each in flattened(self.given.args)] + [*self.given.named.items()]
        columns = {}
        for alias, expression in found:
            for vector in self._vectors(expression, frame):
                name = alias or vector.name or "literal"
                is_own = isinstance(expression, str) and not alias
                form = getattr(expression, "node", None)
                columns[name] = vector.value if is_own else self.code.define(name, vector, form)
        return columns

    def _naming(self) -> Any:
        given, name = self.given, self.name
        change = given.get(0, "columns", "mapping", "prefix", "suffix")
        if name == "set_axis":
            return renamed(
                self.code, self.frame, dict(zip(self.relation.columns, change, strict=True))
            )
        if name not in ("rename", "add_prefix", "add_suffix"):
            return None
        olds = [each for each in self.relation.columns if each not in dict(self.frame.index)]
        if name != "rename":
            change = {old: change + old if name == "add_prefix" else old + change for old in olds}
        elif not isinstance(change, dict):
            change = {old: self.code.call(change, old) for old in olds} if change else {}
        return renamed(self.code, self.frame, change)

    def _joining(self) -> Any:
        given, name, build = self.given, self.name, self.build
        if name not in ("merge", "join", "merge_asof", "join_asof"):
            return None
        left = joinable(self.code, self.frame)
        others = [joinable(self.code, each) for each in flattened(given.get(0, "right", "other"))]
        right = others[0] if len(others) == 1 else concatenated(self.code, others, beside=True)
        shared = flattened([given.get(None if name == "merge" else 1, "on"), given.named.get("by")])
        own = flattened([given.named.get(key) for key in ("left_on", "left_by", "by_left")])
        keys = [each.value for each in self._vectors([shared, own])]
        notes = {note for key in keys for note in condition_notes(build, key)} | right.rows.filters
        way = given.get(None, "direction", "strategy", default="backward")
        if "asof" in name and way != "backward":
            notes.add(later(build, f"{name} in the direction {way}"))
        is_strict = "asof" in name and given.named.get("allow_exact_matches") is False
        joined = right.relation.without(each for each in shared if isinstance(each, str))
        joined = joined.mapped(
            lambda value: (earlier(build, value) if is_strict else value).noting(*notes)
        )
        ends = given.get(
            None, "suffixes", default=("_x", "_y") if "merge" in name else ("", "_right")
        )
        ends = (
            given.named.get("lsuffix", ends[0]),
            given.get(None, "rsuffix", "suffix", default=ends[1]),
        )
        relation = _with_suffixes(left.relation, joined, [end or "" for end in ends])
        is_inner = given.get(None, "how", default="inner" if name == "merge" else "left") == "inner"
        rows = replace(left.rows, keys=()).where(right.rows.filters if is_inner else frozenset())
        return Frame(replace(relation, rows=rows))

    def _computing(self) -> Any:
        code, given, frame, name = self.code, self.given, self.frame, self.name
        first, by_row = given.get(0, "func"), given.named.get("axis") in (1, "columns")
        if name in STATISTICS and (by_row or first == 1):
            if self.relation.others:
                raise UnknownForm
            values = list(self.relation.columns.values())
            return frame.vector(across(code, name, values, given.named.get("skipna", True)))
        match name:
            case "pipe":
                return code.apply(first, replace(given, args=(frame, *given.args[1:])))
            case "apply" if by_row or self.rows.keys:
                own = {k: v for k, v in given.named.items() if k not in _APPLY_OPTIONS}
                part = replace(frame, stays_grouped=True)
                return self._ungrouped(
                    code.apply(first, Given((part, *flattened(given.named.get("args"))), own))
                )
            case "agg" | "aggregate":
                return self._aggregates()
            case "size" | "len" | "cumcount" | "ngroup" | "value_counts":
                rows = replace(self.rows, collapses=name != "cumcount")
                count = statistic(self.build, "count", None, rows, f"{name}()")
                found = frame.vector(count, given.named.get("name", name)).holding(count)
                return as_table(code, found) if name == "len" else found
            case "duplicated":
                keys = [each.value for each in self._vectors(given.get(0, "subset"))]
                return frame.vector(self.build.test(name, *keys))
            case "pivot_table" | "pivot":
                return self._pivot()
        if name in STATISTICS or name == "apply" or EACH_COLUMN.fullmatch(name):
            found = each_column(code, frame, self._of_column)
            if name in STATISTICS and self.rows.keys and not self.rows.frame:
                found.relation.columns = dict(frame.index) | joinable(code, found).relation.columns
            return found
        return None

    def _of_column(self, vector: Vector) -> Any:
        given = self.given
        if isinstance(first := given.get(0, "value"), dict) and self.name == "fillna":
            given = Given((first.get(vector.name),))
        elif isinstance(first, list | dict) and self.name in ("mul", "multiply", "div", "divide"):
            key = (
                vector.name
                if isinstance(first, dict)
                else [*self.relation.columns].index(vector.name)
            )
            given = Given((first[key],))
        elif isinstance(first, Frame):
            given = replace(given, args=(column(self.code, first, vector.name), *given.args[1:]))
        return SeriesMethods(self.code, vector, self.name, given).result()

    def _ungrouped(self, found: Any) -> Any:
        if isinstance(found, dict):
            found = Frame(Relation({str(k): self.code.define(k, v) for k, v in found.items()}))
        if isinstance(found, Frame):
            found = found.on(replace(found.rows, keys=()))
            found.relation.columns = dict(self.frame.index) | found.relation.columns
            return replace(found, stays_grouped=False)
        return self.frame.vector(self.code.value(found)).holding(self.code.value(found))

    def _aggregates(self) -> Frame:
        code, given, frame = self.code, self.given, self.frame
        columns, labels = dict(frame.index), {}
        if not isinstance(asked := given.get(0, "func"), dict | str) and not _has_pairs(given):
            if not all(isinstance(each, str) for each in flattened(asked)) or asked is None:
                part = replace(frame.on(replace(self.rows, collapses=True)), stays_grouped=True)
                return Frame(Relation(columns | self._expressions(part)))
        if asked is not None and not isinstance(asked, dict):
            if self.relation.others:
                raise UnknownForm
            asked = dict.fromkeys(self.relation.columns, asked)
        for old, hows in (asked or {}).items():
            for how in flattened(hows):
                new = f"{old}_{how_name(how)}" if isinstance(hows, list) else old
                labels |= {new: (old, how_name(how))} if isinstance(hows, list) else {}
                columns[new] = code.define(
                    new, aggregated(code, column(code, frame, old), how), given.node
                )
        for new, (old, how) in given.named.items():
            found = aggregated(code, column(code, frame, old), how)
            columns[new] = code.define(new, found, given.forms.get(new))
        return Frame(Relation(columns), index=frame.index, labels=labels)

    def _pivot(self) -> Frame:
        """Its columns are named by the data, so each that is read is the same statistic."""
        code, named = self.code, self.given.named
        keys = self._vectors([named.get("index"), named.get("columns"), named.get("on")])
        index = tuple((str(key.name), key.value) for key in keys)
        grouped = self.frame.on(replace(self.rows, keys=tuple(key.value for key in keys)))
        how = named.get("aggfunc", named.get("aggregate_function", "mean"))
        value = aggregated(code, column(code, grouped, named["values"]), how)
        return spread_out(code, replace(value, index=index), self.given)


_APPLY_OPTIONS = ("axis", "args", "raw", "result_type", "include_groups", "meta")


def _has_pairs(given: Given) -> bool:
    return any(isinstance(each, tuple) for each in given.named.values())


def renamed(code: Follower, frame: Frame, names: dict[Any, Any]) -> Frame:
    """A column that the code defined takes its new name in the audit too."""
    columns = dict(frame.relation.columns)
    found = {old: value for old in names if (value := frame.relation.find(str(old)))}
    columns = {old: value for old, value in columns.items()} | {
        str(old): value for old, value in found.items()
    }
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


def _with_suffixes(left: Relation, right: Relation, ends: list[str]) -> Relation:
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
            if end and name.endswith(end) and not inner(name, KNOWN):
                if found := side.find(name.removesuffix(end), KNOWN):
                    return found
        return inner(name, certainty)

    return replace(both, others=look_up)
