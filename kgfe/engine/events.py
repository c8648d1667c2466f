"""The related tables of a run, and the windows that each row sees of them.

A row sees the events of its key that came strictly before its cut-off, less the table's delay.
`Lookback.windows` is the only place that decides it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kgfe.engine.masks import Entries, has_mask, masked
from kgfe.engine.timeline import Timeline, back, ticks
from kgfe.engine.values import Evaluator
from kgfe.errors import InputError, suggestion
from kgfe.formula import OPERATORS, Call, Column, Node, columns_of, gives_keys, windows_of
from kgfe.formula.arrays import MICROSECONDS_A_DAY, Keys, Numbers, Rows, Table, as_keys
from kgfe.formula.links import Link, Span
from kgfe.formula.window_checks import read_window
from kgfe.formula.windows import Series, Windows, bisect

CHUNK_EVENTS = 200_000
"""Keys are worked on in chunks of about this many events, which fit the processor's cache."""


class Stream(NamedTuple):
    """Events in order of key and time, each a row of the `tables`."""

    times: Numbers
    firsts: Rows
    tables: dict[str, Table]
    """The one that holds each column."""
    rows: Rows


@dataclass(eq=False)
class Events:
    """One related table."""

    name: str
    link: Link
    frame: pd.DataFrame
    timeline: Timeline
    read: Callable[[pd.DataFrame], Table]
    """How the cells of a frame are read, once its columns have the table's name in front."""
    entries: Entries = field(default_factory=dict)
    """Of the columns that have masks."""

    def __post_init__(self) -> None:
        self._streams: dict[frozenset[str], Stream] = {}
        self._whole = Stream(self.timeline.times, self.timeline.firsts, {}, self.timeline.order)

    def __reduce__(self) -> tuple[Any, ...]:
        return Events, (self.name, self.link, self.frame, self.timeline, self.read, self.entries)

    @cached_property
    def columns(self) -> list[str]:
        """The names that formulas may read. Of a long table, its items, keys and time."""
        own = [name for name in self.frame if name not in (self.link.long or ())]
        return [f"{self.name}.{name}" for name in own] + list(self._items)

    def cells(self, name: str) -> pd.Series:
        """A column or an item as the user gave it, under its name in formulas."""
        if not self._is_item(name):
            if name not in self.columns:
                own, hint = name.partition(".")[2], suggestion(name, self.columns)
                raise InputError(f"The table {self.name!r} has no column {own!r}.{hint}")
            return self.frame[name.partition(".")[2]].rename(name)
        assert self.link.long
        rows = self.timeline.order[self._items.get(name, np.arange(0))]
        return self.frame[self.link.long[1]].take(rows).rename(name).reset_index(drop=True)

    def stream(self, names: Iterable[str]) -> Stream:
        """The events of a formula on these columns. Items meet where key and time are the same."""
        if (wanted := frozenset(names)) not in self._streams:
            items = sorted(filter(self._is_item, wanted))
            if not items:
                found = self._whole
                for name in wanted.difference(found.tables):
                    found.tables[name] = self.read(self.cells(name).to_frame())
            elif len(items) == 1:
                positions, frame = self._items.get(items[0], np.arange(0)), self.cells(items[0])
                others = self._cells_at(positions, wanted.difference(items))
                found = self._at(positions, self.read(frame.to_frame().assign(**others)))
            else:
                found = self._joined(items, sorted(wanted.difference(items)))
            self._streams[wanted] = found
        return self._streams[wanted]

    def _is_item(self, name: str) -> bool:
        return self.link.is_item(name.partition(".")[2])

    @cached_property
    def _items(self) -> dict[str, Rows]:
        """The positions in the timeline of each item's events."""
        if self.link.long is None:
            return {}
        keys = as_keys(self.frame[self.link.long[0]], lambda item: str(item).strip())
        codes = (keys.codes[self.timeline.order] + 1).astype(np.min_scalar_type(len(keys.labels)))
        ends = np.bincount(codes, minlength=len(keys.labels) + 1).cumsum()
        parts = np.split(np.argsort(codes, kind="stable"), ends[:-1])[1:]
        return {f"{self.name}.{item}": at for item, at in zip(keys.labels, parts, strict=True)}

    def _at(self, positions: Rows, table: Table) -> Stream:
        firsts = np.searchsorted(positions, self.timeline.firsts)
        tables = dict.fromkeys(table.frame, table)
        return Stream(self.timeline.times[positions], firsts, tables, np.arange(len(positions)))

    def _joined(self, items: Sequence[str], others: Sequence[str]) -> Stream:
        """One event for each key and time that all the items have, with the mean of any repeats."""
        means = {}
        for item in items:
            values = pd.Series(_Chunk(self.stream([item]), self.entries).numbers(item))
            moments = self.timeline.moments[self._items.get(item, np.arange(0))]
            means[item] = values.groupby(moments, sort=False).mean()
        frame = pd.concat(means, axis=1, join="inner")
        positions = frame.index.to_numpy(np.intp)
        return self._at(positions, Table(frame.assign(**self._cells_at(positions, others))))

    def _cells_at(self, positions: Rows, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.cells(name).take(self.timeline.order[positions]).array for name in names}


class _Chunk(Table):
    """The columns of a stream's events, in their order and with their masks applied."""

    def __init__(self, stream: Stream, entries: Entries) -> None:
        super().__init__(pd.DataFrame(index=pd.RangeIndex(len(stream.rows))))
        self._tables, self._rows, self._entries = stream.tables, stream.rows, entries

    def numbers(self, name: str) -> Numbers:
        if name not in self._numbers:
            self._numbers[name] = self._tables[name].numbers(name)[self._rows]
            self._numbers[name] = Evaluator(self).numbers(masked(Column(name), self._entries))
        return self._numbers[name]

    def keys(self, name: str) -> Keys:
        if name not in self._keys:
            is_masked = has_mask(name, self._entries) and self.holds_numbers(name)
            whole = None if is_masked else self._tables[name].keys(name)
            self._keys[name] = whole.take(self._rows) if whole else as_keys(self.numbers(name))
        return self._keys[name]

    def holds_numbers(self, name: str) -> bool:
        return self._tables[name].holds_numbers(name)

    def holds_times(self, name: str) -> bool:
        return self._tables[name].holds_times(name)

    def clock_offset(self, name: str) -> Numbers | None:
        offsets = self._tables[name].clock_offset(name)
        return None if offsets is None else offsets[self._rows]


class Lookback:
    """Rows in order of key and cut-off, and the events of their keys."""

    def __init__(
        self, link: Link, times: Numbers, start: Rows, end: Rows, cutoffs: Numbers
    ) -> None:
        self.link, self.times, self.start, self.end, self.cutoffs = link, times, start, end, cutoffs
        self._bounds: dict[tuple[Span, int, bool], Rows] = {}

    def before(self, span: Span, inclusive: bool = False, repeats: int = 1) -> Rows:
        """The position after the events that came before each cut-off less the span."""
        if (key := (span, repeats, inclusive)) not in self._bounds:
            moments = back(self.cutoffs, span._replace(amount=span.amount * repeats), self.link)
            self._bounds[key] = bisect(self.times, self.start, self.end, moments, inclusive)
        return self._bounds[key]

    def known(self, reads_target: bool) -> Rows:
        """The position after the last event that each row may see."""
        known = self.before(Span.of(self.link.delay or 0))
        if reads_target:
            return np.minimum(known, self.before(Span.of(self.link.horizon), inclusive=True))
        return known

    def windows(self, series: Series, span: Span, ago: bool, reads_target: bool) -> Windows:
        """The span before each cut-off. With `ago`, the one that ends a span before it."""
        start, end = self.start, self.known(reads_target)
        if span.unit not in ("all", "events"):
            if ago:
                end = np.minimum(end, self.before(span, inclusive=True))
            start = np.minimum(self.before(span, inclusive=ago, repeats=1 + ago), end)
        start, end = series.positions(start), series.positions(end)
        if span.unit == "events" and len(series.values):
            nth = end - int(min(span.amount, len(series.values) + 1))
            tied = series.tied_with(nth.clip(0))
            if ago:
                start, end = (np.where(nth >= start, each, start) for each in tied)
            else:
                start = np.maximum(start, tied[0])
        return Windows(start, end, self.cutoffs)


@dataclass(frozen=True)
class RelatedTables:
    """The related tables, by name."""

    tables: Mapping[str, Events]
    threads: int = 1

    def __deepcopy__(self, memo: Any) -> "RelatedTables":
        return self

    @cached_property
    def links(self) -> dict[str, Link]:
        return {name: events.link for name, events in self.tables.items()}

    def with_lookups(self, frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
        """The frame with those of the named columns that lookup tables hold."""
        found, wanted = {}, list(names)
        for table, events in self.tables.items():
            own = [name for name in wanted if name.startswith(f"{table}.")]
            if own and events.link.lookup:
                codes = events.timeline.codes_of(frame)
                rows = np.append(events.timeline.order, -1)[codes]
                for name in own:
                    cells = events.cells(name).reset_index(drop=True)
                    cells = cells.convert_dtypes() if cells.dtype.kind in "iub" else cells
                    found[name] = cells.reindex(rows).array
        return frame.assign(**found) if found else frame

    def aggregate(self, formulas: Iterable[Node], table: Table) -> None:
        """Computes the formulas' windows for the table's rows, into `table.aggregates`."""
        grouped: dict[Any, dict[Node, list[Call]]] = defaultdict(lambda: defaultdict(list))
        wanted = dict.fromkeys(node for formula in formulas for node in windows_of(formula))
        for node in (node for node in wanted if node not in table.aggregates):
            events = self.tables[read_window(node, self.links).table]
            stream = events.stream(columns_of(node))
            grouped[events, id(stream)][node.args[0]].append(node)
        found: dict[Call, Numbers] = {}
        jobs = []
        for (events, _), by_operand in grouped.items():
            stream = events.stream(columns_of(next(iter(by_operand))))
            for nodes in by_operand.values():
                found |= {node: np.full(len(table), np.nan) for node in nodes}
            jobs += [
                (events, *chunk, by_operand, found) for chunk in _chunks(events, stream, table)
            ]
        if len(jobs) > 1 < self.threads:
            with ThreadPoolExecutor(self.threads) as pool:
                list(pool.map(_aggregate, *zip(*jobs, strict=True)))
        else:
            for job in jobs:
                _aggregate(*job)
        table.aggregates |= found


def placed(events: Events, table: Table) -> tuple[Rows, Rows, Numbers]:
    """The rows that have a key and a cut-off, sorted by both, with their keys' codes and cut-offs.

    A key with no events has the last code.
    """
    if (events.timeline, events.link) not in table.placed:
        link = events.link
        cutoffs = ticks(table.numbers(link.cutoff), link) if link.cutoff else np.ones(len(table))
        table.placed[events.timeline, link] = events.timeline.place(table.frame, cutoffs)
    return table.placed[events.timeline, events.link]


def _chunks(
    events: Events, stream: Stream, table: Table
) -> Iterator[tuple[Stream, Rows, Lookback]]:
    """The events of some of the rows' keys at a time, with the rows that have those keys."""
    rows, codes, cutoffs = placed(events, table)
    heads = np.append(np.flatnonzero(np.diff(codes, prepend=-1)), len(codes))
    starts, ends = (stream.firsts[codes[heads[:-1]] + step] for step in (0, 1))
    batches = np.cumsum(ends - starts) // CHUNK_EVENTS
    for low, high in pairwise([*np.flatnonzero(np.diff(batches, prepend=-1)), len(batches)]):
        sizes = ends[low:high] - starts[low:high]
        firsts = np.append(0, np.cumsum(sizes))
        wanted: Any = slice(starts[low], ends[high - 1])
        if wanted.stop - wanted.start > firsts[-1]:  # keys that no row has lie between
            wanted = np.arange(firsts[-1]) + np.repeat(starts[low:high] - firsts[:-1], sizes)
        chunk = Stream(stream.times[wanted], firsts, stream.tables, stream.rows[wanted])
        keys = np.repeat(np.arange(high - low), np.diff(heads[low : high + 1]))
        own = slice(heads[low], heads[high])
        lookback = Lookback(events.link, chunk.times, firsts[keys], firsts[keys + 1], cutoffs[own])
        yield chunk, rows[own], lookback


def _aggregate(
    events: Events,
    chunk: Stream,
    rows: Rows,
    lookback: Lookback,
    by_operand: Mapping[Node, Sequence[Call]],
    found: Mapping[Call, Numbers],
) -> None:
    evaluate = Evaluator(_Chunk(chunk, events.entries))
    links, tick = {events.name: events.link}, MICROSECONDS_A_DAY if events.link.dated else 1.0
    for operand, nodes in by_operand.items():
        series: dict[str, Series] = {}
        windows: dict[tuple[str, Span, bool], Windows] = {}
        for node in nodes:
            window, how = read_window(node, links), _reading(node, evaluate.table, events)
            if how not in series:
                values = _values(operand, how, evaluate, chunk.times)
                series[how] = Series(values, chunk.times, chunk.firsts, tick)
            if (key := (how, window.span, window.ago)) not in windows:
                windows[key] = lookback.windows(series[how], *key[1:], window.reads_target)
            with np.errstate(all="ignore"):
                values = OPERATORS[node.operator].compute(series[how], windows[key])
            found[node][rows] = np.where(np.isinf(values), np.nan, values)


def _reading(node: Call, table: Table, events: Events) -> str:
    """How an aggregate reads its operand: as "numbers", "keys", the numbers' "codes", or "times".

    The last are codes for the table's own time, which is then not read again.
    """
    operand = node.args[0]
    if not OPERATORS[node.operator].takes_keys(0):
        return "numbers"
    if isinstance(operand, Column):
        name = operand.name
        if name == f"{events.name}.{events.link.time}" and not has_mask(name, events.entries):
            return "times"
        if not (table.holds_numbers(operand.name) or table.holds_times(operand.name)):
            return "keys"
    elif gives_keys(operand):
        return "keys"
    return "codes" if node.operator == "distinct_over" else "numbers"


def _values(operand: Node, how: str, evaluate: Evaluator, times: Numbers) -> Numbers:
    if how == "times":
        return np.cumsum(np.diff(times, prepend=0) != 0, dtype=float)
    if how == "numbers":
        return evaluate.numbers(operand, remember=False)
    numbers = None if how == "keys" else evaluate.numbers(operand, remember=False)
    codes = evaluate.keys(operand).codes if numbers is None else pd.factorize(numbers)[0]
    return np.where(codes < 0, np.nan, codes)
