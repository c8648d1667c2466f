"""Statistics over rows, and the two leaks that they can hold: later rows, and the target."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from kgfe.auditing.translation.builder import DAYS, Builder
from kgfe.auditing.translation.idioms import CROSS_FITTED, RUNNING
from kgfe.auditing.translation.lineage import (
    Bounded,
    Gap,
    Lasting,
    Note,
    OpenWindow,
    Truncated,
    Value,
    lineage_of,
)
from kgfe.auditing.translation.time_conditions import (
    condition_of,
    conjuncts,
    is_in_time,
    later,
    may_end_in_time,
    timing,
)
from kgfe.formula import OPERATORS, Call, Column, Node, columns_of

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
    joined: bool = False
    """Whether they come from several tables."""

    def where(self, notes: frozenset[Note]) -> "RowSet":
        return replace(self, filters=self.filters | notes)


def statistic(build: Builder, how: str, value: Value | None, rows: RowSet, spelt: str) -> Value:
    """A statistic of the value, or of the rows themselves. `spelt` is the source's word for it."""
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
        rows = rows.where(timing(build, condition_of(value.node), Bounded() in rows.filters))
    looks = how not in (*RANKS, "percentile") and (how != "first" or rows.descending)
    if looks and _is_open(build, how, value, rows):
        value = value.noting(OpenWindow(build.location, spelt))
    value = _with_lineage(build, value, rows, spelt, looks)
    if how in RANKS:
        return build.like(spelt, build.call("count_over", value, "all"))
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
        found = Value(
            found.node, found.notes - {Bounded(), *found.noted(Lasting), *found.noted(Truncated)}
        )
    if _is_overall(rows) and _targets(build, value):
        # It barely tells one row from another, and is the usual prior of a smoothed encoding.
        prior = build.catalog.make_up(PRIOR, None, "PoolsTarget")
        found = _earlier(build, found).noting(prior)
    return build.call("**", found, 2) if how == "var" else found


def shift(build: Builder, value: Value, steps: float, rows: RowSet, spelt: str) -> Value:
    """The value so many rows before. Negative steps go the other way."""
    if not steps:
        return value
    rows = replace(rows, frame=(-steps, -steps))
    value = _with_lineage(build, value, rows, spelt, looks=True)
    key, is_last = _key(build, rows), steps == (-1 if rows.descending else 1)
    time, *others = rows.order or [value]
    by_time = rows.order and _is_plain(build, time, "time") and set(others) <= set(rows.keys)
    if key and is_last and by_time and build.catalog.quantity(value.node).scale != "code":
        return build.call("lag", value, key, time)
    return build.like(spelt, build.call("last_over", value, f"{math.ceil(abs(steps))} events"))


def earlier(build: Builder, value: Value) -> Value:
    """The value in rows that are known to come before the one at hand."""
    return _earlier(build, value).noting(Bounded())


def condition_notes(build: Builder, condition: Value, keys: bool = True) -> frozenset[Note]:
    """What a filter or a join adds to the lineage of the rows that it keeps.

    Without `keys`, the columns by which a join matches rows are left out.
    """
    notes: set[Note] = set(condition.notes if keys else condition.gaps)
    for part in conjuncts(condition.node):
        match part:
            case Call("is_missing") | Call("not", (Call("is_missing"),)):
                pass  # To drop the rows with no target is no leak.
            case Call("==", sides):
                is_match = all(map(columns_of, sides))
                notes |= lineage_of(map(Value, sides)) if keys or not is_match else set()
            case Call() | Column():
                notes.add(part)
    return frozenset(notes) | timing(build, condition.node)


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


def _with_lineage(build: Builder, value: Value, rows: RowSet, spelt: str, looks: bool) -> Value:
    value = value.reading(*_dividing(build, rows), *rows.order).noting(*rows.filters)
    is_bounded = Bounded() in value.notes
    start, end = rows.frame or (-math.inf, math.inf)
    if rows.descending:
        start, end = -end, -start
    in_time = not rows.order or build.catalog.role(rows.order[0].node) not in NOT_TIMES
    if looks and rows.frame and end > 0 and in_time and not is_bounded:
        return _earlier(build, value).noting(later(build, spelt))
    if (rows.held_out or (end < 0 and in_time)) and _targets(build, value):
        return _earlier(build, value).noting(CROSS_FITTED)
    return value


def _is_open(build: Builder, how: str, value: Value, rows: RowSet) -> bool:
    """Whether it reads all of an entity's rows, which may be later than the row at hand."""
    catalog = build.catalog
    keys = rows.keys or tuple(Value(note) for note in rows.filters if isinstance(note, Column))
    by_entity = any(_is_plain(build, key, "identifier", described=False) for key in keys)
    if rows.frame or rows.held_out or not by_entity:
        return False
    is_sorted = any(is_in_time(build, each.node) for each in rows.order)
    if not (is_sorted or catalog.has_cut_off(value.reading(*keys).names)):
        return False
    is_carried = rows.collapses and value.is_column and catalog.is_cut_off(value.names[0])
    return not (
        is_carried
        or (how == "min" and build.is_date(value))
        or any(_fixes_time(build, key.node, rows) for key in keys)
        or may_end_in_time(build, value.noting(*rows.filters))
    )


def _fixes_time(build: Builder, key: Node, rows: RowSet) -> bool:
    """Whether rows that share the key share a time. Those joined to an application do not."""
    if isinstance(key, Column) and build.catalog.names_prediction(key.name):
        return not rows.joined
    return is_in_time(build, key)


def _earlier(build: Builder, value: Value) -> Value:
    twins: dict[str, Node] = {n: build.catalog.earlier(Column(n)) for n in _targets(build, value)}
    return build.replaced(value, twins) if twins else value


def _targets(build: Builder, value: Value) -> set[str]:
    if "Target" not in (stated := build.catalog.stated).values():
        return set()
    return {name for name in value.names if stated.get(name) == "Target"}


def later_notes(build: Builder, notes: Iterable[Note]) -> frozenset[Note]:
    leaves = [note for note in notes if isinstance(note, Column)]
    return frozenset(leaf for leaf in leaves if build.catalog.stated.get(leaf.name) == "LaterRow")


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
