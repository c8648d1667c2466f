"""Statistics over rows, and the two leaks that they can hold: later rows, and the target."""

import math
from dataclasses import dataclass, replace

from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.catalog import Leak
from kgfe.auditing.translation.idioms import CROSS_FITTED, RUNNING
from kgfe.auditing.translation.lineage import (
    Ended,
    FixedBound,
    FromLast,
    Gap,
    JoinNote,
    Lag,
    Lasting,
    Latest,
    Making,
    Note,
    OpenWindow,
    Pooled,
    Presence,
    StillEmpty,
    TimeReach,
    Truncated,
    Value,
    lineage_of,
)
from kgfe.auditing.translation.time_conditions import (
    conjuncts,
    instant,
    is_in_time,
    timing,
    timing_within,
)
from kgfe.auditing.translation.time_leaks import (
    as_earlier,
    from_earlier_rows,
    is_by_period,
    later,
    later_notes,
    outcomes,
    picked,
    reaches_of,
    targets,
    top_row,
    with_leaks,
)
from kgfe.auditing.translation.time_phrases import DAYS
from kgfe.formula import OPERATORS, Call, Column, Constant, columns_of

PRIOR = "(overall mean of the target)"
STATISTICS = {
    **dict.fromkeys(["mean", "median", "quantile"], "mean_over"),
    **dict.fromkeys(["std", "var", "sem"], "spread_over"),
    **dict.fromkeys(["count", "size"], "count_over"),
    **dict.fromkeys(["last", "mode", "prod"], "last_over"),
    **{how: f"{how}_over" for how in ("sum", "min", "max", "first", "slope", "share")},
    "nunique": "distinct_over",
    "any": "max_over",
    "all": "min_over",
}
SHAPES = ("skew", "kurt", "corr", "entropy", "percentile")
"""Statistics whose result is a plain number."""
RANKS = ("rank", "ntile")
PLACES = (*RANKS, "percentile")
_SPENT = JoinNote | TimeReach | Latest | Lasting | Truncated
"""The notes on rows that say nothing of a statistic of those rows."""
NOT_TIMES = ("money", "ratio", "score")


@dataclass(frozen=True)
class RowSet:
    """The rows that a statistic reads for each row."""

    keys: tuple[Value, ...] = ()
    order: tuple[Value, ...] = ()
    descending: bool = False
    frame: tuple[float, float] | None = None
    """Its two ends, counted along the order from the row itself. None is the whole group."""
    unit: str = "events"
    filters: frozenset[Note] = frozenset()
    held_out: bool = False
    """Whether the rows are other folds than the one that the statistic is used in."""
    collapses: bool = False
    """Whether each group becomes one row, as with GROUP BY."""
    last_join: tuple[JoinNote, ...] = ()
    """Empty unless they come from several tables."""
    table: str = ""
    """The source that they come from, or the first of several."""

    @property
    def joined(self) -> bool:
        return bool(self.last_join)

    def where(self, notes: frozenset[Note]) -> "RowSet":
        return replace(self, filters=self.filters | notes)


def statistic(build: Builder, how: str, value: Value | None, rows: RowSet, spelt: str) -> Value:
    """A statistic of the value, or of the rows themselves. `spelt` is the source's word for it."""
    is_count = value is None or value.number is not None
    if value is None or (how in ("sum", "count") and value.number == 1):
        counted = Value(build.catalog.any_row())
        how, value = (
            how if how in (*RANKS, *SHAPES) else "count",
            counted.reading(*filter(None, [value])),
        )
    if how not in (*STATISTICS, *SHAPES, *RANKS):
        return build.unread(f"{spelt}()", value, *rows.keys).noting(*rows.filters)
    if how == "last" and rows.order and not (rows.frame or rows.collapses or rows.descending):
        rows = replace(rows, frame=(-math.inf, math.inf))
    if how not in (*RANKS, *SHAPES):
        rows = rows.where(timing_within(build, value, how in ("sum", "max", "any")))
    looks = how not in PLACES and (how != "first" or rows.descending)
    reaches = _reaches(build, value, rows, is_count)
    is_whole = (
        _ranks_amount(build, value, rows, is_count) if how in PLACES else looks and not rows.frame
    )
    if is_whole and not rows.held_out:
        value = value.noting(*_unended(build, how, value, rows, spelt, reaches))
    build.chronology.picking.update(value.noted(FromLast))
    is_place = how in PLACES and (is_count or build.is_date(value)) and build.chronology.has_cut_off
    if is_place and _is_rescored(build, rows) and (rows.descending or how != "rank"):
        value = value.noting(FromLast(build.location, spelt))
    value = _with_lineage(build, value, rows, spelt, looks, reaches)
    if how in RANKS and rows.order and all(each.days for each in reaches):
        value = value.noting(*map(Latest, top_row(build, rows.order[0], rows.descending, spelt)))
    if how in RANKS:
        found = build.like(spelt, build.call("count_over", value, "all"))
        if how == "rank" and rows.order and _entities(build, rows.keys):
            return replace(found, made=Making("place", rows.order[:1], 1.0 - 2 * rows.descending))
        return found
    if how in SHAPES:
        return build.like(spelt, build.call("mean_over", build.test(spelt, value), "all"))
    if how in ("min", "max") and build.catalog.quantity(value.node).scale == "code":
        how = "last"  # The idiom for any one value of the group.
    key = _key(build, rows)
    if key and f"group_{how}" in OPERATORS and rows.frame is None and not rows.collapses:
        return build.call(f"group_{how}", value, key)
    if how == "sum" and not build.catalog.quantity(value.node).accrues:
        # The rows may be a customer's accounts, whose balances total, and not moments in time.
        found = build.call("group_sum", value, Value(build.catalog.any_row()))
    else:
        found = build.call(STATISTICS[how], value, _window(rows, how, value))
    found = build.like(spelt, found).noting(*[RUNNING] * (rows.frame == (-math.inf, 0)))
    if rows.frame is None:  # Its groups may in turn be earlier or later ones.
        spent = [note for note in found.notes if isinstance(note, _SPENT)]
        found = Value(found.node, found.notes.difference(spent))
    if rows.collapses and targets(build, value):
        bounds = [note for note in rows.filters if isinstance(note, FixedBound)]
        found = found.noting(Pooled(tuple(sorted(each for each in bounds if each.is_end))))
    if _is_overall(rows) and targets(build, value):
        # It barely tells one row from another, and is the usual prior of a smoothed encoding.
        prior = build.catalog.make_up(PRIOR, None, "PoolsTarget")
        found = as_earlier(build, found).noting(prior)
    return build.call("**", found, 2) if how == "var" else found


def shift(build: Builder, value: Value, steps: float, rows: RowSet, spelt: str) -> Value:
    """The value so many rows before. Negative steps go the other way."""
    if not steps:
        return value
    back = -steps if rows.descending else steps
    made_up = [n for n in later_notes(build, value.notes) if _leak_of(build, n).ahead <= back]
    value = replace(value, notes=value.notes.difference(made_up))
    rows = replace(rows, frame=(-steps, -steps))
    value = _with_lineage(build, value, rows, spelt, True, _reaches(build, value, rows))
    key, is_last = _key(build, rows), steps == (-1 if rows.descending else 1)
    time, *others = rows.order or [value]
    by_time = rows.order and _is_plain(build, time, "time") and set(others) <= set(rows.keys)
    if key and is_last and by_time and build.catalog.quantity(value.node).scale != "code":
        return build.call("lag", value, key, time)
    return build.like(spelt, build.call("last_over", value, f"{math.ceil(abs(steps))} events"))


def membership(build: Builder, key: Value, members: Value, rows: RowSet, spelt: str) -> Value:
    """Whether a key is among those of other rows. Of dated rows, that is a count of them."""
    test = build.test(spelt, key, members)
    if not (build.chronology.date_of(rows.table) and _entities(build, (members,))):
        return test
    count = statistic(build, "count", None, replace(rows, keys=(members,), collapses=True), spelt)
    found: list[Note] = [*later_notes(build, count.notes), *count.noted(OpenWindow)]
    return test.noting(
        *[replace(n, is_test=True) if isinstance(n, OpenWindow) else n for n in found]
    )


def distinct(build: Builder, columns: dict[str, Value], rows: RowSet) -> dict[str, Value]:
    """The columns of a table that is cut down to one row for each of its keys."""
    keys = rows.keys or tuple(value for value in columns.values() if value.literal is None)
    notes = presence(build, keys, rows)
    return {name: value.noting(*notes) for name, value in columns.items()}


def presence(build: Builder, keys: tuple[Value, ...], rows: RowSet) -> list[Presence]:
    """The notes by which a flag from a join on these keys is known to count dated rows."""
    if not (build.chronology.date_of(rows.table) and _entities(build, keys)):
        return []
    count = statistic(build, "count", None, replace(rows, keys=keys, collapses=True), "The join")
    return [Presence(window) for window in count.noted(OpenWindow)]


def repeated(build: Builder, keys: tuple[Value, ...], rows: RowSet, keep: object) -> Value:
    """Whether a row's keys recur: in a row before it if `keep` is "first", or after if "last"."""
    rows = replace(rows, keys=keys, descending=rows.descending != (keep == "last"))
    if all(map(build.chronology.shares_cut_off, _entities(build, keys))):
        return build.test("duplicated", *keys)  # It finds the copies of a row.
    count = statistic(build, "rank" if keep else "count", None, rows, "duplicated()")
    return build.test("duplicated", *keys).noting(*count.notes)


def group_key(key: Value) -> Value:
    """The key of a group that has become one row. A rounded date then stands for its period."""
    return Value(key.node, key.notes, Making("grouped", (key,))) if key.made else key


def condition_notes(build: Builder, condition: Value, keys: bool = True) -> frozenset[Note]:
    """What a filter or a join adds to the lineage of the rows that it keeps.

    Without `keys`, the columns by which a join matches rows are left out.
    """
    notes: set[Note] = set(condition.notes if keys else condition.gaps)
    for part in conjuncts(condition.node):
        match part:
            case Call("is_missing", (Column(name),)) if build.chronology.is_filled_later(name):
                notes.add(StillEmpty(name))
            case Call("is_missing") | Call("not", (Call("is_missing"),)):
                pass  # To drop the rows with no target is no leak.
            case Call("==", sides):
                is_match = all(map(columns_of, sides))
                notes |= lineage_of(map(Value, sides)) if keys or not is_match else set()
            case Call() | Column():
                notes.add(part)
    names, chronology = columns_of(condition.node), build.chronology
    if any(map(chronology.is_cut_off, names)) or sum(map(chronology.is_date, names)) > 1:
        # That the next row comes after the cut-off is known at the cut-off.
        notes -= {
            note for note in later_notes(build, notes) if _leak_of(build, note).kind == "next date"
        }
    # To keep the rows of some keys changes no statistic of a key that is kept.
    notes -= {note for note in notes if isinstance(note, OpenWindow) and note.is_test}
    kept = frozenset(note for note in notes if not isinstance(note, Latest))
    return kept | timing(build, condition) | picked(build, condition.notes)


def picking_notes(build: Builder, notes: frozenset[Note]) -> frozenset[Note]:
    """The notes of a filter, without what they say of time."""
    kept = [note for note in notes if isinstance(note, Gap | Column | Call)]
    return frozenset(kept) - later_notes(build, notes)


def in_own_fold(build: Builder, value: Value) -> Value:
    """A value that is given to the training rows from which it was learnt."""
    leaf = build.catalog.make_up("(the target of its own fold)", None, "PoolsTarget")
    return value.noting(leaf) if CROSS_FITTED in value.notes else value


def without_prior(build: Builder, value: Value) -> Value:
    """Drops the overall mean of the target from a value that encodes it soundly otherwise."""
    if Column(PRIOR) in value.notes and CROSS_FITTED in value.notes:
        return Value(value.node, value.notes - {Column(PRIOR)})
    return value


def _leak_of(build: Builder, leaf: Column) -> Leak:
    return build.catalog.leaks[leaf.name]


def _is_rescored(build: Builder, rows: RowSet) -> bool:
    """Whether the rows are an entity's predictions, in the order of their cut-offs."""
    chronology, date = build.chronology, instant(rows.order[0]) if rows.order else None
    entities = _entities(build, rows.keys)
    if not (date and entities):
        return False
    by = build.catalog.quantity(Column(date.column))
    if not is_in_time(build, Column(date.column)) and by.scale == "amount":
        return False
    if any(map(chronology.names_prediction, entities)):
        return False
    if chronology.has_cut_off:
        return chronology.is_cut_off(date.column)
    return not (date.joins or chronology.is_of_loading(date.column))


def _rows_back(value: Value) -> int:
    """By how many rows the value was just shifted into the past."""
    match value.node:
        case Call("lag") if Ended() in value.notes:
            return 1
        case Call("last_over", (_, Constant(str(size)))) if Ended() in value.notes:
            return int(size.split()[0]) if size.endswith(" events") else 0
    return 0


def _reaches(build: Builder, value: Value, rows: RowSet, is_count: bool = False) -> list[TimeReach]:
    """What conditions say of the time of the rows that a statistic reads."""
    filters = [note for note in rows.filters if rows.collapses or not is_by_period(note)]
    found = reaches_of(value, filters, of_all=is_count)
    if not rows.frame and rows.last_join and not found:
        # Code may not show which of the joined tables has the column.
        every = reaches_of(value, rows.filters, of_all=True)
        found = [each for each in every if each.after >= rows.last_join[0].number]
    entities = _entities(build, rows.keys)
    is_of_entity = entities and not any(map(build.chronology.names_prediction, entities))
    if rows.frame or not (is_of_entity or rows.joined):
        # A test within one table's row, such as an account's age, lets in no other row.
        found = [each for each in found if each.days <= 0 or each.sides]
    found = [each for each in found if each.sides or not each.picks]
    return [
        each for each in found if each.days > 0 or rows.collapses or _ends_window(build, each, rows)
    ]


def _ranks_amount(build: Builder, value: Value, rows: RowSet, is_count: bool) -> bool:
    """Whether rows are ranked by a size, so that later rows change the rank of an earlier one."""
    ranked = rows.order[:1] if is_count and rows.frame else (value,)
    is_amount = any(build.catalog.quantity(each.node).scale == "amount" for each in ranked)
    return is_amount and not any(is_in_time(build, each.node) for each in ranked)


def _ends_window(build: Builder, end: TimeReach, rows: RowSet) -> bool:
    """An end at each prediction's own cut-off is none for a window that runs over predictions."""
    date = instant(rows.order[0]) if rows.order else None
    if not (end.column and date and build.chronology.is_date(date.column)):
        return bool(end.column)
    if build.chronology.is_cut_off(date.column) and not date.joins:
        return False
    return date.column == end.column or not end.sides or end.sides[0] in date.sides


def _with_lineage(
    build: Builder, value: Value, rows: RowSet, spelt: str, looks: bool, reaches: list[TimeReach]
) -> Value:
    is_next_date = rows.frame == (1, 1) and value.node in [each.node for each in rows.order]
    is_ended, own = any(each.days <= 0 for each in reaches), reaches_of(value, rows.filters)
    own = [each for each in reaches if each in own]
    value = value.reading(*_dividing(build, rows), *rows.order).noting(*rows.filters)
    if looks:
        value = with_leaks(build, value, reaches)
    value = from_earlier_rows(build, value, own if targets(build, value) else reaches)
    start, end = rows.frame or (-math.inf, math.inf)
    if rows.descending:
        start, end = -end, -start
    dates = tuple(name for each in rows.order[:1] for name in columns_of(each.node))
    in_time = not rows.order or any(map(build.chronology.is_date, dates))
    in_time = in_time or build.catalog.role(rows.order[0].node) not in NOT_TIMES
    if rows.frame and in_time:
        build.chronology.series.update(name for key in rows.keys for name in columns_of(key.node))
    if rows.frame and _is_rescored(build, rows):
        build.chronology.rescored.update(_entities(build, rows.keys))
    if looks and rows.frame and end > 0 and in_time and not is_ended:
        is_counted = rows.unit == "events" and end < math.inf and not outcomes(build, value)
        ahead = math.floor(end) - _rows_back(value) if is_counted else math.inf
        if ahead > 0 or is_next_date:
            return as_earlier(build, value).noting(later(build, spelt, is_next_date, ahead))
    is_before = end < 0 and in_time
    value = _further_back(build, value, -end, rows, spelt, dates) if is_before else value
    value = value.noting(*[Ended()] * (is_before or is_ended))
    if (rows.held_out or is_before) and targets(build, value):
        return as_earlier(build, value).noting(CROSS_FITTED)
    return as_earlier(build, value) if is_before and outcomes(build, value) else value


def _further_back(
    build: Builder, value: Value, size: float, rows: RowSet, spelt: str, dates: tuple[str, ...]
) -> Value:
    """Notes how far back the target is read. One shift adds to another."""
    before = [lag for lag in value.noted(Lag) if lag.unit == rows.unit]
    lags = [replace(lag, size=lag.size + size) for lag in before]
    if targets(build, value) and not rows.held_out:
        lags.append(Lag(size, rows.unit, spelt, build.location, dates))
    return replace(value, notes=value.notes.difference(before).union(lags)) if lags else value


def _unended(
    build: Builder, how: str, value: Value, rows: RowSet, spelt: str, reaches: list[TimeReach]
) -> list[Note]:
    """The note on a statistic of a whole group, if that may hold rows after the one at hand."""
    chronology = build.chronology
    # An end at each row's own cut-off is none for a window over several predictions.
    if reaches and (rows.collapses or not all(each.sides for each in reaches)):
        return []
    keys = rows.keys or tuple(Value(note) for note in rows.filters if isinstance(note, Column))
    entities = _entities(build, keys)
    times = [key for key in keys if is_in_time(build, key.node)]
    if not rows.collapses and (date := _rounded_cut_off(build, times, bool(entities))):
        return [later(build, f"{spelt} over the whole period that {date} lies in")]
    order = next(
        (n for each in rows.order for n in columns_of(each.node) if chronology.is_date(n)), ""
    )
    is_ended = bool(reaches) or any(map(chronology.says_over, columns_of(value.node)))
    if_rescored = is_ended or not (order or chronology.has_cut_off)
    if not entities or (if_rescored and rows.collapses):
        return []
    joins = [join for join in value.noted(JoinNote) or rows.last_join if join.reads is not False]
    is_joined = rows.collapses and rows.joined
    if is_joined:  # To group by the cut-off does not end the rows that are joined to it.
        times = [key for key in times if not (joins and _is_own_date(key))]
    is_carried = rows.collapses and value.is_column and chronology.is_cut_off(value.names[0])
    is_own_key = any(map(chronology.names_prediction, entities))
    if (
        times
        or (is_carried and not joins)
        or (how == "min" and build.is_date(value))
        or (is_own_key and not rows.joined)
        or not (order or chronology.may_be_dated(value.reading(*keys).names))
    ):
        return []
    table = joins[-1].table if joins and is_joined else rows.table
    order = order * (not is_joined)
    by_prediction = any(join.by_prediction for join in joins) and (rows.collapses or is_own_key)
    if by_prediction or (is_joined and is_own_key and not joins):
        table = order = ""
    names = tuple(sorted(entities))
    ends = [note.day for note in rows.filters if isinstance(note, FixedBound) and note.is_end]
    return [
        OpenWindow(
            build.location,
            spelt,
            names,
            table,
            order,
            not rows.collapses,
            if_rescored=if_rescored,
            until=min(ends, default=math.inf),
        )
    ]


def _entities(build: Builder, keys: tuple[Value, ...]) -> list[str]:
    return [key.names[0] for key in keys if _is_plain(build, key, "identifier", described=False)]


def _is_own_date(key: Value) -> bool:
    return bool((date := instant(key)) and not date.joins and not date.period)


def _rounded_cut_off(build: Builder, keys: list[Value], by_entity: bool) -> str | None:
    """The cut-off, if the finest of these keys is a period of it that goes on after it."""
    chronology, dates = build.chronology, [instant(key) for key in keys]
    if not (dates and all(dates)):
        return None
    stored = [chronology.stored_period(each.column) for each in dates if each]
    if by_entity and min(stored) > (chronology.spacing(chronology.cut_offs) or math.inf):
        return chronology.cut_offs[0]
    date, key = min(zip(filter(None, dates), keys, strict=True), key=lambda pair: pair[0].period)
    is_season = not isinstance(key.node, Column) and not by_entity and len(keys) == 1
    least = chronology.spacing([date.column]) or (
        0 if chronology.has_time_of_day(date.column) else 1
    )
    goes_on = date.period > least and not (date.is_whole or is_season)
    return date.column if goes_on and chronology.is_cut_off(date.column) else None


def _dividing(build: Builder, rows: RowSet) -> tuple[Value, ...]:
    """The keys that define the groups. Beside an identifier, plain GROUP BY columns do not."""
    names_rows = [key for key in rows.keys if _is_plain(build, key, "identifier", described=False)]
    if rows.collapses and names_rows:
        return (*names_rows, *(key for key in rows.keys if not key.is_column))
    return rows.keys


def _is_overall(rows: RowSet) -> bool:
    return not rows.keys and rows.frame is None


def _key(build: Builder, rows: RowSet) -> Value | None:
    """The keys as one operand, if kgfe's operators can take them as they are."""
    plain = [_is_plain(build, key, "category", "identifier", "flag") for key in rows.keys]
    if not (plain and all(plain)) or rows.filters or rows.held_out:
        return None
    key, *others = rows.keys
    for other in others:
        key = build.call("cross", key, other)
    return key


def _is_plain(build: Builder, value: Value, *roles: str, described: bool = True) -> bool:
    if not isinstance(leaf := value.node, Column):
        return False
    is_known = build.catalog.is_described(leaf.name) or not described
    return is_known and build.catalog.role(leaf) in roles


def _window(rows: RowSet, how: str, value: Value) -> str:
    periods = [note.days for key in rows.keys for note in key.noted(Truncated)]
    periods += [note.days for note in value.noted(Lasting)]
    if how == "sum" and not rows.frame and periods:
        months = min(periods) / DAYS["month"]
        return f"{months:.0f} months" if months % 1 == 0 else f"{min(periods):g} days"
    if how == "count" and rows.unit != "events":
        return "all"  # Over a length of time it would be a rate.
    start, end = rows.frame or (-math.inf, math.inf)
    length = end - start + (rows.unit == "events")
    return f"{max(math.ceil(length), 1)} {rows.unit}" if abs(length) < 1e6 else "all"
