"""Finds history that is absent, too short for a window or stale, by how it was at fit.

An empty window is no fault: a new customer has no payments. So the rows are judged together, and
the fewer keys they have, the more is put down to chance.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgfe.engine.events import Events, placed
from kgfe.engine.timeline import ticks
from kgfe.errors import InputError
from kgfe.features.drift import DriftFinding
from kgfe.formula import Column, Node, Numbers, Table, call, columns_of, windows_of
from kgfe.formula.arrays import MICROSECONDS_A_DAY
from kgfe.formula.links import ALL, Link
from kgfe.formula.window_checks import read_window

CHANCE = 0.01
SLACK = 1.5
MANY_KEYS = 20
MORE_EMPTY = 0.25
SHARES = (0, 0.01, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.99)


class HistoryWarning(UserWarning):
    """The events given are absent, too short for a window or stale, so features may be wrong."""


@dataclass(frozen=True)
class Coverage:
    """How far one kind of event reached at fit. Times are in days, or the clock's own unit."""

    empty: float
    """The share of rows that had no event."""
    recency: tuple[float, ...] = ()
    """Quantiles of the time since a row's last event."""
    pause: float = 0.0
    """The longest usual time since the last event of any row."""
    ages: tuple[float, ...] = ()
    """Quantiles of the time since a row's first event."""
    start: float = 0.0

    @property
    def age(self) -> float:
        return self.ages[SHARES.index(0.5)]


class Reach(NamedTuple):
    """How far formulas look back on one kind of event."""

    length: float = 0.0
    to_last: bool = False
    """Whether some want the last events, however long ago those were."""


class Seen(NamedTuple):
    """What rows see of one kind of event."""

    keys: int
    cutoffs: Numbers
    recency: Numbers
    age: Numbers

    @property
    def matched(self) -> int:
        """About how many of the keys have an event."""
        return max(round(self.keys * float(np.mean(~np.isnan(self.recency)))), 1)


def watched(formulas: Iterable[Node], links: Mapping[str, Link]) -> dict[str, Reach]:
    """A column for each kind of event that formulas read, with how far they look back.

    A table is one kind, named by its time. Each item of a long one is another, and so is a target.
    """
    longest: dict[str, Reach] = {}
    for node in (node for formula in formulas for node in windows_of(formula)):
        window = read_window(node, links)
        link = links[window.table]
        own = [
            name
            for name in columns_of(node)
            if link.long or name == f"{window.table}.{link.target}"
        ]
        is_latest = window.span.unit == "all" and node.operator in ("last_over", "time_since_last")
        to_last = is_latest or window.span.unit == "events"
        reach = Reach(0.0 if to_last else link.length(window.span), to_last)
        for name in [f"{window.table}.{link.time or link.keys[0]}", *own]:
            longest[name] = Reach._make(map(max, longest.get(name, reach), reach))
    return longest


def probes(name: str, links: Mapping[str, Link]) -> list[Node]:
    """The aggregates from which `Seen` is read."""
    if links[name.partition(".")[0]].time is None:
        return [call("count_over", Column(name), ALL)]
    return [call(since, Column(name)) for since in ("time_since_last", "time_since_first")]


def _seen(name: str, table: Table) -> Seen:
    events, nodes = table.events.tables[name.partition(".")[0]], probes(name, table.events.links)
    table.events.aggregate(nodes, table)
    rows, codes, _ = placed(events, table)
    found = [table.aggregates[node][rows] for node in nodes]
    unmatched = rows[codes == len(events.timeline.keys)]
    strangers = table.frame[list(events.link.on)].iloc[unmatched[:10_000]].drop_duplicates()
    keys = int(np.count_nonzero(np.diff(codes, prepend=-1))) + max(len(strangers) - 1, 0)
    if events.link.cutoff is None:
        never = np.where(found[0] > 0, 0.0, np.nan)
        return Seen(keys, np.zeros(len(rows)), never, never)
    return Seen(keys, table.numbers(events.link.cutoff)[rows], *found)


def coverage_of(name: str, table: Table) -> Coverage:
    _, cutoffs, recency, age = _seen(name, table)
    known = ~np.isnan(recency)
    if not known.any():
        return Coverage(1.0)
    order = np.flatnonzero(known)[np.argsort(cutoffs[known])]
    latest = np.maximum.accumulate((cutoffs - recency)[order])
    pauses = cutoffs[order] - latest[np.searchsorted(cutoffs[order], cutoffs[order], "right") - 1]
    since_last, since_first, (pause,) = (
        tuple(float(f"{each:.2g}") for each in np.quantile(times, shares))
        for times, shares in [(recency[known], SHARES), (age[known], SHARES), (pauses, [0.99])]
    )
    start = float(np.ceil(np.nanmin(cutoffs - age)))
    return Coverage(round(1 - float(known.mean()), 3), since_last, pause, since_first, start)


def findings(name: str, table: Table, usual: Coverage, reach: Reach) -> list[DriftFinding]:
    """What is wrong with one kind of event, for the rows of a table."""
    seen, (own, _, column) = _seen(name, table), name.partition(".")
    events, cutoffs, empty = table.events.tables[own], seen.cutoffs, np.isnan(seen.recency)
    if not len(cutoffs) or not usual.recency:
        return []
    is_table = column == (events.link.time or events.link.keys[0])
    what, unit = own if is_table else name, " days" * events.link.dated
    keys, start, end = _extent(seen, events if is_table else None)
    if empty.all() and (usual.empty**seen.keys < CHANCE or (is_table and np.isinf(end))):
        said = f"The history is absent: no row has an earlier event in {what}."
        return [DriftFinding("absent", what, 1.0, said)]
    found = []
    # Three standard errors, since the rows of a key are empty together.
    noise = 3 * np.sqrt(usual.empty * (1 - usual.empty) / seen.keys) + 1 / seen.keys
    if empty.mean() > usual.empty + max(MORE_EMPTY, noise):
        said = (
            f"The history is partly absent: {empty.mean():.0%} of rows have no earlier event in "
            f"{what}, and {usual.empty:.0%} had none at fit."
        )
        found.append(DriftFinding("absent", what, float(empty.mean()), said))
    if np.isinf(end):
        return found
    # All the keys fall in a tail of this share of the distribution at fit with probability CHANCE.
    share = CHANCE ** (1 / keys)
    tolerance = SLACK * max(usual.pause, float(np.interp(1 - share, SHARES, usual.recency)))
    if count := int(((gaps := cutoffs - end) > tolerance).sum()):
        said = (
            f"The history is stale for {count:,} of {len(gaps):,} rows: {what} ends up to "
            f"{gaps.max():.3g}{unit} before their cut-offs, and over {tolerance:.3g} is unusual."
        )
        found.append(DriftFinding("stale", what, count / len(gaps), said))
    wanted = max(reach.length, usual.recency[SHARES.index(0.95)] * reach.to_last)
    needed = min(wanted, float(np.interp(min(share, 0.5), SHARES, usual.ages)))
    count = int((cutoffs - start < needed - tolerance).sum())
    if count and start > usual.start + tolerance:
        said = (
            f"The history is too short for {count:,} of {len(gaps):,} rows: {what} starts only "
            f"{max(cutoffs.min() - start, 0):.3g}{unit} before the first cut-off, and the features "
            f"look back {needed:.3g} or more."
        )
        found.append(DriftFinding("short", what, count / len(gaps), said))
    return found


def _extent(seen: Seen, events: Events | None) -> tuple[int, float, float]:
    """How many keys have events before the last cut-off, and when those start and end.

    Given the whole table, the keys of other rows count too. With no event, both are infinite.
    """
    if events and len(times := events.timeline.times):
        if not events.link.time:
            return len(events.timeline.keys), 0.0, 0.0
        unit = MICROSECONDS_A_DAY if events.link.dated else 1.0
        last = ticks(seen.cutoffs.max(keepdims=True), events.link)[0]
        firsts = times[events.timeline.firsts[:-2]]
        end = times.max(where=times < last, initial=-np.inf)
        return int((firsts < last).sum()), firsts.min() / unit, end / unit
    start = np.fmin.reduce(seen.cutoffs - seen.age, initial=np.inf)
    return seen.matched, start, np.fmax.reduce(seen.cutoffs - seen.recency, initial=-np.inf)


def unmatched_share(name: str, table: Table) -> float:
    """The share of rows with a key that a lookup table lacks."""
    events = table.events.tables[name]
    codes = placed(events, table)[1]
    return round(float((codes == len(events.timeline.keys)).mean()), 3) if len(codes) else 0.0


def unmatched(table: Table, usual: Mapping[str, Coverage]) -> list[DriftFinding]:
    """The lookup tables that lack far more keys than they did at fit."""
    found = []
    for name in (name for name in usual if "." not in name):
        share, before = unmatched_share(name, table), usual[name].empty
        if share == 1 or share > before + min(MORE_EMPTY, 3 * np.sqrt(before / max(len(table), 1))):
            said = f"{share:.0%} of rows are absent from {name}, and {before:.0%} were at fit."
            found.append(DriftFinding("absent", name, share, said))
    return found


def require_overlap(name: str, table: Table, usual: Mapping[str, Coverage]) -> None:
    """Raises an error if many keys find nothing in a table, where at fit they mostly did."""
    link = table.events.links[name]
    if link.lookup:
        keys, empty = len(table), usual[name].empty
        is_apart = unmatched_share(name, table) == 1
    else:
        seen = _seen(kind := f"{name}.{link.time or link.keys[0]}", table)
        keys, empty, is_apart = seen.keys, usual[kind].empty, bool(np.isnan(seen.recency).all())
    if is_apart and keys >= MANY_KEYS and empty**keys < CHANCE:
        raise no_overlap(name, link)


def no_overlap(name: str, link: Link) -> InputError:
    keys = " and ".join(link.on)
    causes = [f"the values of {keys} are written alike in both tables"] * bool(keys)
    causes += [f"{link.time} comes before {link.cutoff}"] * bool(link.time)
    return InputError(
        f"No row finds anything in {name!r}. Check that {', and that '.join(causes)}."
    )
