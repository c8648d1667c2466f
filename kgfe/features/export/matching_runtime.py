"""What an exported module calls to read related tables. The engine's own code does the work."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from kgfe.engine.events import Lookback
from kgfe.engine.timeline import Timeline, ticks
from kgfe.features.histories import once_each
from kgfe.formula.arrays import MICROSECONDS_A_DAY, Numbers, Rows
from kgfe.formula.links import Link, Span
from kgfe.formula.windows import Series, Windows

Frames = Mapping[str, pd.DataFrame] | None


def related_table(related: Frames, name: str, columns: Sequence[str]) -> pd.DataFrame:
    if related is None or name not in related:
        raise ValueError(f"The features read a related table. Give related={{{name!r}: frame}}.")
    frame = related[name].rename(columns=str)
    if lacking := [column for column in columns if column not in frame]:
        raise ValueError(f"The table {name!r} has no column {lacking[0]!r}.")
    return frame[columns]


def with_earlier_rows(
    data: pd.DataFrame, related: Frames, name: str, link: Link, columns: Sequence[str]
) -> pd.DataFrame:
    """The rows of `data`, after any earlier ones. The index says which are new."""
    parts = {True: data.filter(columns)}
    if name in (related or {}):
        parts = {False: related_table(related, name, columns)} | parts
    elif link.target in columns and link.target not in data:
        raise ValueError(
            f"The features read earlier values of {link.target!r}. Give that column too, or the "
            f"earlier rows as related={{{name!r}: frame}}."
        )
    return pd.concat(parts)


def timed_once_each(rows: pd.DataFrame, times: Numbers, link: Link) -> pd.DataFrame:
    """The rows that have a time. One that is both earlier and new counts once."""
    rows, times = rows[~np.isnan(times)], times[~np.isnan(times)]
    kept = once_each(rows.assign(**{str(link.time): times}), link)
    return kept.assign(**{str(link.time): rows[link.time].array[kept.index]})


class Matching:
    """The events of a related table, and those that each row of the main table may see."""

    def __init__(
        self,
        name: str,
        link: Link,
        events: pd.DataFrame,
        data: pd.DataFrame,
        times: Numbers | None = None,
        cutoffs: Numbers | None = None,
    ) -> None:
        times = np.zeros(len(events)) if times is None else ticks(times, link)
        cutoffs = np.ones(len(data)) if cutoffs is None else ticks(cutoffs, link)
        if np.isnan(times).any():
            raise ValueError(f"An event in {name!r} has no time.")
        self.link, self.events, self.count = link, events, len(data)
        self.timeline = timeline = Timeline.of(name, link, events, times)
        if link.lookup and len(timeline.order) > len(timeline.keys):
            raise ValueError(f"The lookup table {name!r} has several rows for one key.")
        self.rows, codes, cutoffs = timeline.place(data, cutoffs)
        start, end = timeline.firsts[codes], timeline.firsts[codes + 1]
        self.lookback = Lookback(link, timeline.times, start, end, cutoffs)

    def found(self, values: np.ndarray) -> np.ndarray:
        """A lookup table's values, for each row of the main table."""
        found = np.full(self.count, missing_among(values))
        matched = self.lookback.end > self.lookback.start
        found[self.rows[matched]] = values[self.timeline.order[self.lookback.start[matched]]]
        return found

    def series(self, values: np.ndarray, coded: bool) -> Series:
        if coded or values.dtype == object:
            values = np.where(pd.isna(values), np.nan, pd.factorize(values)[0])
        values = values[self.timeline.order]
        tick = MICROSECONDS_A_DAY if self.link.dated else 1.0
        return Series(values, self.timeline.times, self.timeline.firsts, tick)

    def over(
        self,
        aggregate: Callable[[Series, Windows], Numbers],
        series: Series,
        length: str | float,
        ago: bool = False,
        reads_target: bool = False,
    ) -> Numbers:
        """An aggregate of each row's window."""
        found = np.full(self.count, np.nan)
        windows = self.lookback.windows(series, Span.of(length), ago, reads_target)
        found[self.rows] = aggregate(series, windows)
        return np.where(np.isinf(found), np.nan, found)

    @cached_property
    def _items(self) -> tuple[Rows, pd.Index]:
        assert self.link.long
        return pd.factorize(self.events[self.link.long[0]])

    def has_item(self, name: str) -> np.ndarray:
        codes, items = self._items
        return np.array([*(str(item).strip() == name for item in items), False])[codes]

    @cached_property
    def _moments(self) -> Rows:
        """For each event, the row of the first one with its key and time."""
        moments = np.arange(len(self.events))
        moments[self.timeline.order] = self.timeline.order[self.timeline.moments]
        return moments

    def mean_of_repeats(self, values: Numbers) -> Numbers:
        return pd.Series(values).groupby(self._moments).transform("mean").to_numpy()

    def only_with(self, items: Sequence[np.ndarray], values: np.ndarray) -> np.ndarray:
        """The values in one item's rows, or once for each key and time that has all of several."""
        if len(items) > 1:
            items = [np.bincount(self._moments, each, len(each)) > 0 for each in items]
        return np.where(np.all(items, axis=0), values, missing_among(values))


def missing_among(values: np.ndarray) -> Any:
    return None if values.dtype == object else np.nan
