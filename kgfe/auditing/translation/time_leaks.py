"""The rule on time: each read of other dated rows must end at the cut-off or before it.

Conditions leave a `TimeReach` on the rows that they keep. One that passes the cut-off is a leak
once the rows are used, unless another condition has ended the same rows by then.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from kgfe.auditing.translation.builder import Builder, is_test
from kgfe.auditing.translation.catalog import Leak
from kgfe.auditing.translation.chronology import TODAY
from kgfe.auditing.translation.idioms import CROSS_FITTED
from kgfe.auditing.translation.later_stages import LaterStages
from kgfe.auditing.translation.lineage import (
    CLOCK,
    Ended,
    FixedBound,
    FromLast,
    JoinNote,
    Lag,
    Latest,
    Location,
    Making,
    Note,
    OpenWindow,
    Pooled,
    Presence,
    TimeReach,
    Upstream,
    Value,
)
from kgfe.auditing.translation.time_conditions import instant, is_distance_in_time
from kgfe.formula import Call, Column, Node, columns_of

END_THE_ROWS = "Keep only the rows from before the cut-off."


def later(
    build: Builder, spelt: str, is_next_date: bool = False, ahead: float = math.inf
) -> Column:
    """The note that a construct reads later rows, or only the date of the next one."""
    if is_next_date:
        leak = Leak(f"The date of the next enters by {spelt}", kind="next date")
        return _leak(build, leak, build.location)
    return _leak(build, Leak(f"They enter by {spelt}", ahead=ahead), build.location)


def joined(value: Value, join: JoinNote) -> Value:
    """The value as a column of the table that a join brings in."""
    notes = across(value.notes, join) | {join}
    return Value(value.node, notes, Making("joined", (value,), join))


def across(notes: frozenset[Note], join: JoinNote) -> frozenset[Note]:
    """What is known of a table's rows, once it is joined."""

    def moved(note: Note) -> Note:
        if isinstance(note, Presence):
            return replace(note, is_joined=True)
        if isinstance(note, Latest):
            return Latest(replace(note.reach, sides=(*note.reach.sides, join.number)))
        return (
            replace(note, sides=(*note.sides, join.number)) if isinstance(note, TimeReach) else note
        )

    return frozenset(map(moved, notes))


def matched(build: Builder, notes: Iterable[Note], value: Value) -> Value:
    """A column of a joined table, with the notes of the condition that picks its row."""
    if not _spans_period(build, value):
        notes = [note for note in notes if not is_by_period(note)]
    value = value.noting(*_unless_forecast(build, value, notes))
    return from_earlier_rows(build, value, reaches_of(value, ()))


def _unless_forecast(build: Builder, value: Value, notes: Iterable[Note]) -> list[Note]:
    """The notes, with a match on a later day as an end if the value is known ahead of its day."""

    def is_known(note: TimeReach) -> bool:
        names = columns_of(value.node) if note.is_match else []
        return bool(names) and all(map(build.chronology.is_planned, names))

    return [replace(n, days=0.0) if isinstance(n, TimeReach) and is_known(n) else n for n in notes]


def is_by_period(note: Note) -> bool:
    return isinstance(note, TimeReach) and note.by_period


def top_row(build: Builder, order: Value, descending: bool, spelt: str) -> frozenset[TimeReach]:
    """The note that the first row by this order is picked, if that is the latest or the nearest."""
    if not descending:
        sides = tuple(join.number for join in order.noted(JoinNote)[-1:])
        why = f"{spelt} takes the row that is nearest to the cut-off, which may be after it"
        reach = TimeReach(math.inf, sides, why, build.location, picks=True)
        return frozenset([reach] * is_distance_in_time(build, order.node))
    date = instant(order)
    if not (date and build.chronology.is_date(date.column) and build.chronology.has_cut_off):
        return frozenset()
    if build.chronology.is_cut_off(date.column) and not any(join.reads for join in date.joins):
        return frozenset()  # It picks the rows that are scored.
    if build.chronology.is_of_loading(date.column):
        return frozenset()  # It drops the copies of a row.
    why = f"{spelt} takes the latest row by {date.column}, which may be after the cut-off"
    return frozenset([TimeReach(math.inf, date.sides, why, build.location, picks=True)])


def picked(build: Builder, notes: frozenset[Note]) -> frozenset[Note]:
    """What a filter on a rank says of time."""
    build.chronology.picking.update(note for note in notes if isinstance(note, FromLast))
    return frozenset(note.reach for note in notes if isinstance(note, Latest))


def reaches_of(value: Value, filters: Iterable[Note], of_all: bool = False) -> list[TimeReach]:
    """What is known of the rows that the value comes from. With `of_all`, of every joined table."""
    found = {note for note in (*value.notes, *filters) if isinstance(note, TimeReach)}
    if not found:
        return []
    sides = {join.number for join in value.noted(JoinNote)}
    own = [each for each in found if of_all or not each.sides or each.sides[0] in sides]
    ends = [each for each in found if each.days <= 0]
    return sorted(each for each in own if each.days <= 0 or not _is_ended(each, ends))


def used(build: Builder, value: Value, filters: Iterable[Note] = ()) -> Value:
    """The value as a feature. It leaks if it comes from joined rows that nothing has ended."""
    filters = _unless_forecast(build, value, filters)
    reaches = reaches_of(value, [note for note in filters if not is_by_period(note)])
    if any(each.days <= 0 and each.sides for each in reaches):
        value = replace(value, notes=value.notes.difference(value.noted(Presence)))
    return with_leaks(build, value, [each for each in reaches if each.sides])


def with_leaks(build: Builder, value: Value, reaches: Collection[TimeReach]) -> Value:
    ends = [each for each in reaches if each.days <= 0]
    if ends and all(each.doubt for each in ends):
        value = value.noting(*filter(None, [ends[0].doubt]))
    for reach in reaches:
        if reach.days > 0 and (not reach.picks or build.chronology.has_cut_off):
            return value.noting(_leak(build, Leak(reach.words, END_THE_ROWS), reach.location))
    return value


def from_earlier_rows(build: Builder, value: Value, reaches: Iterable[TimeReach]) -> Value:
    """The value, with the outcomes that it reads marked as those of earlier rows if they are."""
    ends = [each for each in reaches if each.is_earlier or (each.column and each.days <= 0)]
    if not (ends and outcomes(build, value)):
        return value
    is_target, ends = targets(build, value), [each for each in ends if each.is_earlier]
    if is_target and not ends:
        return value
    if is_target and all(each.lag is not None for each in ends):
        end = max(ends, key=lambda each: each.lag or 0.0)
        value = value.noting(Lag(end.lag or 0.0, "days", end.words, end.location))
    return _pooled_earlier(build, value)


def from_older_period(build: Builder, value: Value, filters: Iterable[Note]) -> Value:
    """A statistic of the target, marked as earlier if its rows end before these rows start."""
    starts = [note for note in filters if isinstance(note, FixedBound) and not note.is_end]
    pools = value.noted(Pooled) if starts else []
    is_older = pools and all(
        any(end.column == at.column and end.day <= at.day for end in pool.ends for at in starts)
        for pool in pools
    )
    return _pooled_earlier(build, value).noting(CROSS_FITTED) if is_older else value


def _pooled_earlier(build: Builder, value: Value) -> Value:
    """As `as_earlier`. A table of the target's statistics is judged as it is used."""
    for position in [note.position for note in value.noted(Upstream)]:
        if position < len(build.defined) and (own := build.defined[position]).value.noted(Pooled):
            earlier = as_earlier(build, own.value).noting(*value.noted(Lag))
            build.defined[position] = replace(own, value=earlier)
    return as_earlier(build, value)


def as_earlier(build: Builder, value: Value) -> Value:
    twins: dict[str, Node] = {n: build.catalog.earlier(Column(n)) for n in outcomes(build, value)}
    return build.replaced(value, twins) if twins else value


def targets(build: Builder, value: Value) -> set[str]:
    if "Target" not in (stated := build.catalog.stated).values():
        return set()
    return {name for name in value.names if stated.get(name) == "Target"}


def outcomes(build: Builder, value: Value) -> set[str]:
    """The columns in its lineage that are not known at their own row's cut-off."""
    return targets(build, value) | set(filter(build.chronology.late_words, value.names))


def settle(build: Builder) -> None:
    """Adds the leaks that can be told only when all of the code has been read."""
    stages = LaterStages(build.chronology, [each.value for each in build.defined])
    for position, each in enumerate(build.defined):
        value = each.value
        if each.language is None:
            continue
        value = _with_open_windows(build, value)
        proved = {w: leak for w in value.noted(OpenWindow) if (leak := _open_to_later(build, w))}
        found = [*proved.values(), *_unripe(build, value), *_late_columns(build, value, stages)]
        found += [_leak(build, leak) for leak in stages.leaks(value)]
        found += [
            _leak(build, Leak(f"{note.function} depends on how many follow"), note.location)
            for note in value.noted(FromLast)
            if note not in build.chronology.picking
        ]
        value = replace(value, notes=value.notes.difference(proved).union(found))
        build.defined[position] = replace(each, value=value)
    stages.heed_code()
    for position, each in enumerate(build.defined):
        if each.language and (doubts := list(stages.doubts(each.value))):
            build.defined[position] = replace(each, value=each.value.noting(*doubts))


def _with_open_windows(build: Builder, value: Value) -> Value:
    """The value with just the windows that its use, and the rest of the code, show to be open."""
    rescored, read = build.chronology.rescored, set(columns_of(value.node))
    closed = [
        each
        for each in value.noted(OpenWindow)
        if (each.if_rescored and not rescored & set(each.keys))
        or each.until <= build.chronology.first_cut_off
    ]
    is_flag = (not read or is_test(value.node)) and Ended() not in value.notes
    tested = read - _used_for_value(value.node)
    opened = [
        note.window
        for note in value.noted(Presence)
        if note.is_joined
        and is_flag
        and all(
            name in note.window.keys or (name in tested and _marks_row(build, name, note.window))
            for name in read
        )
    ]
    return replace(value, notes=value.notes.difference(closed).union(opened))


def _used_for_value(node: Node) -> set[str]:
    """The columns of which the formula asks more than whether they are missing."""
    if not isinstance(node, Call):
        return set(columns_of(node))
    return set() if node.operator == "is_missing" else set().union(*map(_used_for_value, node.args))


def _marks_row(build: Builder, name: str, window: OpenWindow) -> bool:
    """Whether every row of the joined table has the column: it is their id or their date."""
    catalog, table = build.catalog, window.table
    if any(catalog.suggests(key, table) for key in window.keys):
        return False  # The table is the entity's own, with one row for each.
    is_mark = build.chronology.is_date(name) or catalog.role(Column(name)) == "identifier"
    return is_mark and catalog.suggests(name, table) and not build.chronology.is_planned(name)


def _is_ended(reach: TimeReach, ends: list[TimeReach]) -> bool:
    if not reach.sides:
        return any(not end.sides for end in ends)
    return any(reach.sides[0] in end.sides for end in ends)


def _spans_period(build: Builder, value: Value) -> bool:
    """Whether a value that is joined on a period needs the whole of that period."""
    if Ended() in value.notes:
        return False
    return not value.is_column or build.chronology.sums_up_period(value.names[0])


def _open_to_later(build: Builder, window: OpenWindow) -> Column | None:
    """The leak, if the rows of a statistic with no end are known to be dated."""
    chronology = build.chronology
    if not (date := chronology.date_of(window.table) or window.order):
        if not (window.is_window and set(window.keys) & chronology.series):
            return None
    elif chronology.is_cut_off(date) and any(map(chronology.shares_cut_off, window.keys)):
        return None
    whose = f"every row of one {window.keys[0]}, whatever its {date or 'date'}"
    remedy = f"{END_THE_ROWS} If there are no others, record an exception."
    leak = Leak(f"{window.function} reads {whose}", remedy, "open window")
    return _leak(build, leak, window.location)


def _unripe(build: Builder, value: Value) -> Iterator[Column]:
    """Earlier rows' targets leak while their horizon has not passed."""
    lags = value.noted(Lag)
    if not (lags and (horizon := build.chronology.horizon)):
        return
    for lag in lags:
        spacing = build.chronology.spacing([*lag.dates, *build.chronology.cut_offs])
        if lag.unit == "days":
            days = max(lag.size, spacing or 0.0)
        else:
            days = lag.size * (spacing or horizon.days / horizon.number)
        if days < 0.95 * horizon.days:  # Months differ in length.
            size = f"{lag.size:g} {'row' if lag.unit == 'events' else 'day'}{'s' * (lag.size != 1)}"
            why = (
                f"The target takes {horizon} to be known, and {lag.function} reads it"
                f" {f'only {size} back' if lag.size else 'in rows that may be more recent'}"
            )
            remedy = f"Read the target only in rows that are at least {horizon} old."
            yield _leak(build, Leak(why, remedy), lag.location)


def _late_columns(build: Builder, value: Value, stages: LaterStages) -> Iterator[Column]:
    chronology = build.chronology
    for name in value.names:
        words = chronology.late_words(name)
        if words and not stages.is_masked(name, value):
            why = f'{name} is not known when a prediction is made: its description says "{words}"'
            remedy = "Leave it out, or take the value that it had at the cut-off."
            yield _leak(build, Leak(why, remedy, "column"))
    read = columns_of(value.node)
    if CLOCK in value.notes and TODAY in read and read[1:] and chronology.is_cut_off_stated:
        why = (
            f"It is counted to the day on which the code runs, and not to {chronology.cut_offs[0]}"
        )
        yield _leak(build, Leak(why, "Count to the cut-off.", "column"))


def _leak(build: Builder, leak: Leak, where: Location | None = None) -> Column:
    """The leaf that stands for a leak, and which the reasoner rejects."""
    why = " ".join(leak.reason.split())[:300]
    why += f", at {where}" if where and (where.line or where.cell) else ""
    leaf = build.catalog.make_up(f"({why})", None, "LaterRow")
    build.catalog.leaks[leaf.name] = leak._replace(reason=f"{why}.")
    return leaf


def later_notes(build: Builder, notes: Iterable[Note]) -> frozenset[Column]:
    leaves = [note for note in notes if isinstance(note, Column)]
    return frozenset(leaf for leaf in leaves if leaf.name in build.catalog.leaks)
