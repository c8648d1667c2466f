"""Describes related tables to a model: how each joins, how its events are spaced, its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from kgfe.engine.design import as_typed
from kgfe.engine.events import Events, placed
from kgfe.engine.masks import mask_frame
from kgfe.formula import MIN_GROUP_ROWS, Keys, Table
from kgfe.formula.arrays import MICROSECONDS_A_DAY
from kgfe.formula.links import SECONDS, Link, tables_of
from kgfe.formula.windows import bisect
from kgfe.proposers.llm.column_statistics import MIN_ROWS
from kgfe.proposers.llm.schema import Schema, choice
from kgfe.proposers.protocol import SearchContext

SAMPLE_EVENTS = 20_000
TIME_UNITS = "seconds|minutes|hours|days|weeks|months|years"
KINDS = {"category": "key", "flag": "flag", "coordinate": "coordinate"}


class RelatedDescription:
    def __init__(self, context: SearchContext, names: Sequence[str], blind: bool) -> None:
        """`names` are the related columns that the rules let a model see."""
        self.context, self.blind = context, blind
        self.main = context.operands.table
        self.tables = self.main.events.tables if self.main.events else {}
        names = [name for name in names if is_common(self._events(name), name)]
        self.values = {name: as_typed(sample_of(self._events(name), name), name) for name in names}
        shown = tables_of(names, context.grounding.links)
        self._table_aliases = {name: f"t{i}" if blind else name for i, name in enumerate(shown, 1)}
        self.aliases = {
            name: f"{self._table_aliases[self._events(name).name]}.x{i}" if blind else name
            for i, name in enumerate(names, 1)
        }

    @property
    def links(self) -> dict[str, Link]:
        """By alias, for checks whose messages go back to the model."""
        return {
            alias: replace(self.tables[name].link, cutoff="The row's time")
            for name, alias in self._table_aliases.items()
        }

    def is_event(self, name: str) -> bool:
        return name in self.aliases and not self._events(name).link.lookup

    def is_target(self, name: str) -> bool:
        return any(name == f"{table}.{each.link.target}" for table, each in self.tables.items())

    def kind(self, name: str) -> str:
        """As an `Operand`'s kind."""
        role = self.context.grounding.related[name].role
        if isinstance(self.values[name], Keys):
            return "key"
        return "time" if role == "time" else KINDS.get(role, "amount")

    def windows(self) -> list[Schema]:
        """The ways to write a window that some table takes."""
        timed = [link for link in self.links.values() if link.time]
        units = f"events|{TIME_UNITS}" if any(link.seconds for link in timed) else "events"
        spans = [{"type": "string", "pattern": f"^[1-9][0-9]{{0,3}} ({units})$"}] if timed else []
        numbers = [{"type": "number"}] if not all(link.dated for link in timed) else []
        return [choice(["all"]), *spans, *numbers]

    def lines(self, shown: Sequence[str], own: Mapping[str, str]) -> list[str]:
        """A line for each table of these columns. Of the main table's, only `own` may be named."""
        tables = tables_of(filter(self.aliases.__contains__, shown), self.context.grounding.links)
        return [f"{self._table_aliases[t]}: {self._line(self.tables[t], own)}" for t in tables]

    def _events(self, name: str) -> Events:
        return self.tables[name.partition(".")[0]]

    def _line(self, events: Events, own: Mapping[str, str]) -> str:
        link = events.link
        keys = " and ".join(dict.fromkeys(own.get(key, "identifier") for key in link.on))
        joined = f"with the row's {keys}" if keys else "that all rows share"
        if link.lookup:
            return f"the one record {joined}. Its columns need no window."
        what = "this table's own earlier rows" if link.own else "events"
        if not link.time:
            return f'{what} {joined}. They have no time, so the only window is "all".'
        parts = [f"{what} {joined}, from before {own.get(link.cutoff or '', 'its time')}."]
        if link.long:
            parts.append("Each column is an item, and is recorded at its own times.")
        if link.delay:
            parts.append(f"An event is known only {link.delay} later, so a window must be longer.")
        if target := self.aliases.get(f"{events.name}.{link.target}"):
            parts.append(f"{target} is the target, which is known only {link.horizon} later.")
        return " ".join([*parts, *_spacing(events, self.main), _window_forms(link)])


def sample_of(events: Events, name: str) -> Table:
    """Some values of a column or an item, with its masks applied."""
    cells = events.cells(name)
    table = events.read(cells.iloc[:: 1 + len(cells) // SAMPLE_EVENTS].to_frame())
    return Table(mask_frame(table.frame, events.entries))


def is_common(events: Events, name: str) -> bool:
    """Whether many keys have it. An item's name is a cell, and a rare one could identify a key."""
    if not events.link.long:
        return True
    counts, keys = np.diff(events.stream([name]).firsts), len(events.timeline.keys)
    enough = np.count_nonzero(counts) >= min(MIN_GROUP_ROWS, keys / 2)
    return bool(enough and counts.sum() >= MIN_GROUP_ROWS)


def _spacing(events: Events, main: Table) -> list[str]:
    """Medians over the rows that have a history: its events, their spacing and its length."""
    timeline = events.timeline
    _, codes, cutoffs = placed(events, main)
    start = timeline.firsts[codes]
    end = bisect(timeline.times, start, timeline.firsts[codes + 1], cutoffs, False)
    if np.count_nonzero(seen := end > start) < MIN_ROWS:
        return []
    start, end, cutoffs = start[seen], end[seen], cutoffs[seen]
    lengths = cutoffs - timeline.times[start]
    told = f"A row typically sees {_about(np.median(end - start))} events"
    told += f" over {_duration(np.median(lengths), events.link)}"
    # The gap before the last time that each row sees. Events at one time count once.
    last = timeline.moments[end - 1]
    gaps = (timeline.times[last] - timeline.times[last - 1])[last > start]
    if len(gaps) >= MIN_ROWS:
        told += f", at times {_duration(np.median(gaps), events.link)} apart"
    return [told + "."]


def _about(number: float) -> str:
    return f"{float(f'{number:.2g}'):.12g}"


def _duration(ticks: float, link: Link) -> str:
    if not link.seconds:
        return f"{_about(ticks)} units of time"
    seconds = ticks * link.seconds / (MICROSECONDS_A_DAY if link.dated else 1)
    unit = next((u for u in ("day", "hour", "minute") if seconds >= 2 * SECONDS[u]), "second")
    return f"{_about(seconds / SECONDS[unit])} {unit}s"


def _window_forms(link: Link) -> str:
    length = 'a length such as "12 hours" or "90 days"' if link.seconds else "a number of units"
    return f'A window is {length}, a count such as "5 events", or "all".'
