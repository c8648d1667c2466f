"""Aggregates over windows of events, on arrays alone. Exported modules get a copy of this code.

Events are sorted once by key and time, so that a window is a range of positions.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

BLOCK = 16
ILL_CONDITIONED = 1e-6
"""A variance below this share of the mean square is computed again, from the window's own mean."""
HUGE = 1e150
"""A value whose square would overflow counts as missing."""
MAX_EXPANDED = 2_000_000


class Windows(NamedTuple):
    """For each row, the events from `start` up to but not including `end`."""

    start: np.ndarray
    end: np.ndarray
    cutoffs: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        return self.end - self.start


class Series:
    """The values that are not missing, in order of key and time.

    Key `k` has the events from `firsts[k]` up to `firsts[k + 1]`. `tick` is the unit of results
    in time, as a number of the units of `times`.
    """

    def __init__(self, values: Any, times: np.ndarray, firsts: np.ndarray, tick: float) -> None:
        self.before = None
        if not -HUGE < values.min(initial=0) <= values.max(initial=0) < HUGE:
            known = np.abs(values) < HUGE
            self.before = np.concatenate([[0], np.cumsum(known)])
            values, times, firsts = values[known], times[known], self.before[firsts]
        self.values, self.times, self.firsts, self.tick = values, times, firsts, tick
        self._terms: dict[str, np.ndarray] = {"x": values}
        self._prefixes: dict[str, tuple[np.ndarray, np.ndarray | None, float]] = {}

    def positions(self, among_all: np.ndarray) -> np.ndarray:
        """Positions among all events, as positions among those with a value."""
        return among_all if self.before is None else self.before[among_all]

    @cached_property
    def ties(self) -> np.ndarray | None:
        """The position at which each run of one key and time starts. None if no two events tie."""
        new = np.ones(len(self.times) + 1, dtype=bool)
        new[1:-1] = self.times[1:] != self.times[:-1]
        new[self.firsts] = True
        return None if new.all() else np.flatnonzero(new)

    @cached_property
    def previous(self) -> np.ndarray:
        """The position of the last event before each with its value, or -1. Values are codes."""
        order = sort_events(self.values.astype(np.int64), np.zeros(len(self.values)))
        found = np.full(len(order), -1)
        found[order[1:]] = np.where(np.diff(self.values[order]) == 0, order[:-1], -1)
        return found

    def tied_with(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The range of events that have the key and time of each of these."""
        if self.ties is None:
            return positions, positions + 1
        after = np.searchsorted(self.ties[:-1], positions, "right")
        return self.ties[after - 1], self.ties[after]

    def term(self, name: str) -> np.ndarray:
        """Values (x), values and times less their key's first (y, t), or a product such as "ty"."""
        if name not in self._terms and len(name) == 2:
            return self.term(name[0]) * self.term(name[1])
        if name not in self._terms:
            whole, sizes = self.times if name == "t" else self.values, np.diff(self.firsts)
            self._terms[name] = whole - np.repeat(
                whole[self.firsts[:-1][sizes > 0]], sizes[sizes > 0]
            )
        return self._terms[name]

    def sums(self, name: str, windows: Windows) -> np.ndarray:
        """Each window's sum of a term: from prefix sums if the windows overlap."""
        start, end, _ = windows
        if name not in self._prefixes:
            if (end - start).sum() + 20 * len(start) <= 2 * len(self.values):
                return reduced(np.add, self.term(name), start, end, 0.0)
            self._prefixes[name] = prefix_sums(self.term(name))
        sums, errors, least = self._prefixes[name]
        found = sums[end] - sums[start]
        if errors is not None:
            found += errors[end] - (lost := errors[start])
            # Values that are 10 ** 20 times larger swamp even the errors of those that follow.
            if (swamped := np.abs(lost) > 1e3 * np.maximum(np.abs(found), least)).any():
                found[swamped] = reduced(np.add, self.term(name), start[swamped], end[swamped], 0.0)
        return found

    def comoments(self, a: str, b: str, windows: Windows) -> np.ndarray:
        """The sums of products of two terms' deviations from their means in each window."""
        raw = self.sums(a + b, windows)
        centred = raw - self.sums(a, windows) * self.sums(b, windows) / windows.counts
        doubtful = np.abs(centred) < ILL_CONDITIONED * np.abs(raw)
        centred[windows.counts == 1] = 0
        for rows, members, events in expanded(windows, doubtful & (windows.counts > 1)):
            sizes, deviations = np.bincount(members), []
            for whole in (self.times if name == "t" else self.values for name in (a, b)):
                shifted = whole[events] - whole[windows.start[rows]][members]
                deviations.append(shifted - (np.bincount(members, shifted) / sizes)[members])
            centred[rows] = np.bincount(members, deviations[0] * deviations[1])
        return centred


def sort_events(keys: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The order by key and then time. Keys are whole numbers from 0.

    Sorting numbers is far faster than sorting positions. So the key, the leading bits of the time
    and the position go into one number, and only events that tie in the first two are sorted again.
    """
    if not len(keys):
        return np.arange(0)
    place_bits = len(keys).bit_length()
    time_bits = min(63 - place_bits - int(keys.max()).bit_length(), 40)
    least = times.min()
    packed = keys.astype(np.int64) << time_bits
    packed += ((times - least) * ((2**time_bits - 1) / (times.max() - least or 1))).astype(np.int64)
    packed <<= place_bits
    packed += np.arange(len(keys))
    packed.sort()
    order = packed & (2**place_bits - 1)
    packed >>= place_bits
    tied = np.flatnonzero(packed[1:] == packed[:-1])
    if (times[order[tied]] > times[order[tied + 1]]).any():
        tied = np.union1d(tied, tied + 1)
        order[tied] = order[tied][np.lexsort([times[order[tied]], packed[tied]])]
    return order


def bisect(
    times: np.ndarray, start: np.ndarray, end: np.ndarray, moments: np.ndarray, inclusive: bool
) -> np.ndarray:
    """For each range of sorted times, the position after those before its moment, or at it too."""
    found, comes_first = start.copy(), np.less_equal if inclusive else np.less
    for power in reversed(range(int((end - start).max(initial=0)).bit_length())):
        tried = np.minimum(found + 2**power, end)
        found = np.where(comes_first(times[tried - 1], moments), tried, found)
    return found


def prefix_sums(values: np.ndarray) -> tuple[np.ndarray, np.ndarray | None, float]:
    """Running sums, those of their rounding errors if any, and the least size of a value."""
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, out=sums[1:])
    added = sums[1:] - sums[:-1]
    errors = np.zeros(len(values) + 1)
    np.subtract(values, added, out=errors[1:])
    added -= sums[1:]
    errors[1:] += np.add(added, sums[:-1], out=added)
    if not errors.any():
        return sums, None, 0.0
    sizes = np.abs(values, out=added)
    sizes[sizes == 0] = np.inf
    return sums, np.cumsum(errors, out=errors), sizes.min()


def reduced(
    how: np.ufunc, values: np.ndarray, start: np.ndarray, end: np.ndarray, empty: float
) -> np.ndarray:
    """Reduces each range of values. Long ranges that overlap share the results of whole blocks."""
    if not len(values):
        return np.full(len(start), empty)
    if (end - start).sum() > 2 * len(values) + 20 * BLOCK * len(start):
        blocks = how.reduceat(values, np.arange(0, len(values), BLOCK))
        low = np.minimum(-(-start // BLOCK) * BLOCK, end)
        high = np.maximum(end // BLOCK * BLOCK, low)
        middle = reduced(how, blocks, low // BLOCK, high // BLOCK, empty)
        edges = how(reduced(how, values, start, low, empty), reduced(how, values, high, end, empty))
        return how(middle, edges)
    last = len(values) - 1
    found = how.reduceat(values, np.minimum(np.column_stack([start, end]).ravel(), last))[::2]
    # reduceat takes no position past the end, so the last value is added here.
    found = np.where((end > last) & (start < last), how(found, values[last]), found)
    return np.where(end > start, found, empty)


def expanded(windows: Windows, chosen: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Batches of the chosen rows, with each of their events: its row in the batch, and position."""
    if len(every := np.flatnonzero(chosen)):
        batches = np.cumsum(windows.counts[every]) // MAX_EXPANDED
        for rows in np.split(every, np.flatnonzero(np.diff(batches)) + 1):
            sizes = windows.end[rows] - windows.start[rows]
            members = np.repeat(np.arange(len(rows)), sizes)
            offsets = windows.end[rows] - np.cumsum(sizes)
            yield rows, members, np.arange(len(members)) + offsets[members]


def count_over(series: Series, windows: Windows) -> np.ndarray:
    return windows.counts.astype(float)


def sum_over(series: Series, windows: Windows) -> np.ndarray:
    return series.sums("x", windows)


def mean_over(series: Series, windows: Windows) -> np.ndarray:
    return series.sums("x", windows) / windows.counts


def min_over(series: Series, windows: Windows) -> np.ndarray:
    return reduced(np.fmin, series.values, windows.start, windows.end, np.nan)


def max_over(series: Series, windows: Windows) -> np.ndarray:
    return reduced(np.fmax, series.values, windows.start, windows.end, np.nan)


def spread_over(series: Series, windows: Windows) -> np.ndarray:
    """The sample standard deviation."""
    variance = series.comoments("y", "y", windows) / (windows.counts - 1)
    return np.sqrt(np.where(windows.counts > 1, variance, np.nan))


def slope_over(series: Series, windows: Windows) -> np.ndarray:
    """The least-squares slope against time."""
    spread = series.comoments("t", "t", windows)
    return np.where(spread > 0, series.comoments("t", "y", windows) / spread * series.tick, np.nan)


def value_at(series: Series, positions: np.ndarray, windows: Windows) -> np.ndarray:
    """The mean of the events that tie with each position, so that their order does not matter."""
    found, filled = np.full(len(positions), np.nan), windows.end > windows.start
    if series.ties is None:
        found[filled] = series.values[positions[filled]]
    else:
        start, end = series.tied_with(positions[filled])
        found[filled] = reduced(np.add, series.values, start, end, 0.0) / (end - start)
    return found


def first_over(series: Series, windows: Windows) -> np.ndarray:
    return value_at(series, windows.start, windows)


def last_over(series: Series, windows: Windows) -> np.ndarray:
    return value_at(series, windows.end - 1, windows)


def time_since(series: Series, positions: np.ndarray, windows: Windows) -> np.ndarray:
    found, filled = np.full(len(positions), np.nan), windows.end > windows.start
    found[filled] = (windows.cutoffs[filled] - series.times[positions[filled]]) / series.tick
    return found


def time_since_first(series: Series, windows: Windows) -> np.ndarray:
    return time_since(series, windows.start, windows)


def time_since_last(series: Series, windows: Windows) -> np.ndarray:
    return time_since(series, windows.end - 1, windows)


def distinct_over(series: Series, windows: Windows) -> np.ndarray:
    """An event counts in the windows that hold it and not the last one with its value.

    Where both ends of the windows rise from row to row, those are a range of rows.
    """
    count, rows, previous = len(series.values), len(windows.start), series.previous
    start, end = np.maximum.accumulate(windows.start), np.maximum.accumulate(windows.end)
    started, ended = (np.bincount(each, minlength=count + 1).cumsum() for each in (start, end))
    first = np.maximum(np.append(started, 0)[previous], ended[:count])
    after = np.maximum(started[:count], first)
    steps = np.bincount(first, minlength=rows + 1) - np.bincount(after, minlength=rows + 1)
    found = steps.cumsum()[:rows].astype(float)
    odd = (start != windows.start) | (end != windows.end)
    found[odd] = 0
    for some, members, events in expanded(windows, odd & (windows.counts > 0)):
        found[some] = np.bincount(members, previous[events] < windows.start[some][members])
    return found
