"""The joins of pandas and Polars, and what their keys say of time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from kgfe.auditing.readers.python.frame_operations import concatenated, joinable, with_suffixes
from kgfe.auditing.readers.python.python_follower import Follower
from kgfe.auditing.readers.python.python_objects import Frame, Given, Vector, flattened
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import (
    TRAINING,
    JoinNote,
    Language,
    Note,
    Pooled,
    TimeReach,
    Value,
)
from kgfe.auditing.translation.row_sets import condition_notes, distinct, presence
from kgfe.auditing.translation.time_conditions import timing
from kgfe.auditing.translation.time_leaks import (
    across,
    from_older_period,
    is_by_period,
    joined,
    later,
    matched,
    targets,
)

Columns = Callable[[Any, Frame], list[Vector]]
"""Finds the columns that names or expressions mean in a frame."""


def merged(code: Follower, frame: Frame, name: str, given: Given, columns: Columns) -> Frame:
    """`merge`, `join`, `merge_asof` or `join_asof`."""
    build, named, left = code.build, given.named, joinable(code, frame)
    others = [joinable(code, each) for each in flattened(given.get(0, "right", "other"))]
    right = others[0] if len(others) == 1 else concatenated(code, others, beside=True)
    on, by = flattened(given.get(None if name == "merge" else 1, "on")), flattened(named.get("by"))
    own = flattened([on, named.get("left_on"), by, named.get("left_by"), named.get("by_left")])
    keys, theirs = columns(own, frame), columns([on, named.get("right_on")], right)
    is_inner = named.get("how", "inner" if name == "merge" else "left") == "inner"
    key_names = [str(key.name) for key in keys]
    join = build.join(right.rows.table, left.rows.table, key_names, None if is_inner else True)
    filters = across(right.rows.filters, join)
    notes = filters.union(*[condition_notes(build, key.value) for key in keys])
    timed = frozenset(_in_time(build, name, given, join, keys, theirs))

    def read(value: Value) -> Value:
        value = from_older_period(build, value, left.rows.filters)
        return matched(build, notes | timed, joined(value, join))

    brought = right.relation.without(each for each in (*on, *by) if isinstance(each, str))
    ends = named.get("suffixes", ("_x", "_y") if "merge" in name else ("", "_right"))
    ends = (named.get("lsuffix", ends[0]), given.get(None, "rsuffix", "suffix", default=ends[1]))
    if not is_inner and "asof" not in name:  # A constant then tells which keys have a match.
        flags = {n: value for n, value in brought.columns.items() if value.literal is not None}
        by_key = replace(right.rows, keys=tuple(key.value for key in theirs))
        brought.columns |= distinct(build, flags, by_key) if flags else {}
        if indicator := named.get("indicator"):
            found = build.label("indicator", *by_key.keys)
            found = found.noting(*presence(build, by_key.keys, right.rows))
            brought.columns["_merge" if indicator is True else indicator] = found
    brought = brought.mapped(read)
    for new, value in brought.columns.items():
        # A table of the target's statistics may be sound for the test rows and not for these.
        if Pooled((TRAINING,)) in value.notes and targets(build, value):
            build.define(new, value, new, Language(), passed_on=True)
    relation = with_suffixes(left.relation, brought, [end or "" for end in ends])
    if not any("suffix" in option for option in named):
        # A column that was picked for the join is the right table's, unless the left has shown it.
        shown = left.relation.columns.keys() | build.chronology.read_from[left.rows.table]
        relation.columns |= {n: value for n, value in brought.columns.items() if n not in shown}
    rows = replace(left.rows, keys=(), last_join=(join,)).where(
        frozenset(filter(is_by_period, timed))
    )
    return Frame(replace(relation, rows=rows.where(filters if is_inner else frozenset())))


def _in_time(
    build: Builder,
    name: str,
    given: Given,
    join: JoinNote,
    keys: list[Vector],
    theirs: list[Vector],
) -> Iterator[Note]:
    """What the match says of the time of the joined rows."""
    way = given.get(None, "direction", "strategy", default="backward")
    if "asof" in name and way != "backward":
        yield later(build, f"{name} in the direction {way}")
        return
    is_strict = given.named.get("allow_exact_matches") is False
    sign = "==" if "asof" not in name else "<" if is_strict else "<="
    for key, other in zip(keys, theirs, strict=False):
        for note in timing(build, build.call(sign, joined(other.value, join), key.value)):
            is_pick = sign != "==" or not is_by_period(note)
            yield replace(note, picks=True) if isinstance(note, TimeReach) and is_pick else note
