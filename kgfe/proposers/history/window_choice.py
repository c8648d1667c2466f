"""Chooses a table's windows from the spacing of its events, and reads no target."""

from dataclasses import dataclass

import numpy as np

from kgfe.engine.events import Stream
from kgfe.engine.values import Evaluator
from kgfe.formula import Column, Numbers, call
from kgfe.formula.arrays import MICROSECONDS_A_DAY
from kgfe.formula.links import ALL, Link, Span

Length = str | float

ROUND_TIMES = (
    *(f"{count} seconds" for count in (1, 2, 5, 10, 30)),
    *("1 minute", "2 minutes", "5 minutes", "15 minutes", "30 minutes", "1 hour"),
    *(f"{count} hours" for count in (2, 3, 6, 12, 24)),
    *(f"{count} days" for count in (2, 3, 7, 14, 28, 56, 90, 180, 365)),
    *(f"{count} years" for count in (2, 3, 5, 10)),
)
ROUND_MONTHS = tuple(f"{count} months" for count in (2, 3, 6, 12, 24, 36, 60))
ROUND_NUMBERS = tuple(float(f"{step}e{power}") for power in range(-6, 13) for step in (1, 2, 3, 5))
SEASONS = (
    "24 hours",
    *(f"{count} days" for count in (2, 3, 4, 5, 6, 7, 13, 14, 21, 28, 364)),
    "1 year",
)
EVENT_COUNTS = (3, 5, 10, 20, 50)
GLANCE_EVENTS = 10_000
REGULAR = 0.8
MANY_SERIES = 20


@dataclass(frozen=True)
class Spacing:
    """The windows worth trying on one table, each list from short to long."""

    times: tuple[Length, ...] = ()
    counts: tuple[str, ...] = ()
    """Windows of a number of events, where events are irregular."""
    periods: tuple[Length, ...] = ()
    """How long ago to look for a value, where events are regular."""
    tied: bool = False
    """Whether most events share their key and time with another, as the lines of a receipt do."""

    @classmethod
    def of(cls, column: Column, evaluate: Evaluator) -> "Spacing":
        """For the events that have a value in this column."""
        events = evaluate.table.events.tables[column.name.partition(".")[0]]
        if (link := events.link).time is None:
            return cls()
        probes = [call("time_since_last", column), call("time_since_first", column)]
        evaluate.prepare(probes := [*probes, call("count_over", column, ALL)])
        recency, age, counts = map(evaluate.numbers, probes)
        known, steps = ~np.isnan(age), _steps(events.stream([column.name]), link)
        if not known.any() or not len(gaps := steps[steps > 0]):
            return cls()
        gap, late = float(np.median(gaps)), float(np.quantile(recency[known], 0.4))
        regular = (np.abs(gaps - gap) <= 0.1 * gap).mean() >= REGULAR
        reach = float(np.quantile(age[known], 0.75))
        # Over few series, a long window only tells the periods apart.
        share = 0.8 if len(events.timeline.keys) >= MANY_SERIES else 0.2
        shortest, longest = max(late + gap, 2 * gap), share * reach
        ladder = _ladder(link, gap if regular else 0.0)
        times = tuple(each for each, length in ladder.items() if shortest <= length <= longest)
        if regular:
            periods = {gap * steps: gap * steps for steps in (2, 3, 4, 7, 12, 24)}
            lengths = _lengths(link, SEASONS) if link.dated else periods
            fitting = (
                each for each, length in lengths.items() if late + gap / 2 < length <= reach / 2
            )
            return cls(times, periods=tuple(fitting))
        if len(gaps) < len(steps) / 2:
            return cls(times, tied=link.long is None)
        usual = np.quantile(counts[known], 0.75)
        return cls(times, tuple(f"{n} events" for n in EVENT_COUNTS if n < 0.8 * usual))

    @property
    def every(self) -> tuple[Length, ...]:
        return (*self.counts, *self.times, ALL)

    def few(self, count: int) -> tuple[Length, ...]:
        """Windows of time that are spread evenly from the shortest to "all"."""
        lengths = (*self.times, ALL)
        return tuple(
            lengths[at]
            for at in np.unique(np.linspace(0, len(self.times), count).round()).astype(int)
        )


def _steps(stream: Stream, link: Link) -> Numbers:
    """The time from each of some events to the next of its key."""
    positions = np.arange(1, len(stream.times), 1 + len(stream.times) // GLANCE_EVENTS)
    positions = positions[stream.firsts[np.searchsorted(stream.firsts, positions)] != positions]
    steps = stream.times[positions] - stream.times[positions - 1]
    return steps / MICROSECONDS_A_DAY if link.dated else steps


def _ladder(link: Link, regular_gap: float) -> dict[Length, float]:
    """Round lengths, as people would write them for this clock, with their size on it."""
    if not link.seconds:
        return {number: number for number in ROUND_NUMBERS}
    is_monthly = regular_gap * link.seconds / 86_400 >= 29
    return _lengths(link, ROUND_MONTHS if is_monthly else ROUND_TIMES)


def _lengths(link: Link, texts: tuple[str, ...]) -> dict[Length, float]:
    return {text: link.length(Span.of(text)) for text in texts}
