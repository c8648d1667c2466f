"""Chooses a shape's axes from its operands alone: round points, and levels with rows enough."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kgfe.formula import MIN_GROUP_ROWS, Keys, Numbers
from kgfe.formula.shape_table import Axis

ROUND_STEPS = np.array([1, 2, 5])
TAIL_REACH = 3
"""A line ends at most this many times its inner range beyond its last inner point."""


def levels(key: Keys, most: int, least_rows: int = MIN_GROUP_ROWS) -> Axis:
    counts = key.counts()
    ranked = sorted(np.flatnonzero(counts >= least_rows), key=lambda c: (-counts[c], key.labels[c]))
    return Axis("levels", labels=tuple(sorted((key.labels[c] for c in ranked[:most]), key=_order)))


def steps(values: Numbers, count: int, codes: tuple[float, ...] = ()) -> Axis:
    ordered = _ordinary(values, codes)
    return Axis("steps", tuple(_inner_points(ordered, count, MIN_GROUP_ROWS)), codes=codes)


def line(values: Numbers, count: int, codes: tuple[float, ...] = ()) -> Axis:
    ordered = _ordinary(values, codes)
    if len(ordered) < MIN_GROUP_ROWS or ordered[0] == ordered[-1]:
        return Axis("line", (0.0,), codes=codes)
    inner = _inner_points(ordered, count - 1, MIN_GROUP_ROWS)
    low, high = float(ordered[0]), float(ordered[-1])
    if len(inner) > 2:
        reach = TAIL_REACH * (inner[-1] - inner[0])
        low, high = max(low, inner[0] - reach), min(high, inner[-1] + reach)
    inside = [point for point in inner if low < point < high]
    first, last = (inside or [high])[0], (inside or [low])[-1]
    ends = _end(ordered, low, first), _end(ordered, high, last)
    return Axis("line", tuple(sorted({*ends, *inside})), codes=codes)


def usual_range(values: Numbers, codes: tuple[float, ...] = ()) -> Numbers | None:
    """Two round values that have about 1% of the rows beyond each, if there are two."""
    if len(ordered := _ordinary(values, codes)) < MIN_GROUP_ROWS:
        return None
    beyond = len(ordered) // 100
    low, high, middle = ordered[[beyond, -1 - beyond, len(ordered) // 2]].tolist()

    def end(value: float) -> float:
        gap = max(min(abs(value - middle), abs(value)) / 5, _is_whole(ordered))
        return value if _is_common(ordered, value) or not gap else round_to(value, gap)

    return np.array([end(low), end(high)]) if end(low) < end(high) else None


def with_jumps(
    axis: Axis, values: Numbers, jumps: Sequence[float]
) -> tuple[Axis, tuple[float, ...]]:
    """The line with a point at each jump and one just above, and the jumps with rows enough."""
    kept = [at for at in jumps if min(np.sum(values <= at), np.sum(values > at)) >= MIN_GROUP_ROWS]
    points = set(axis.points)
    for at in kept:
        gap = 1.0 if _is_whole(np.r_[at, values[~np.isnan(values)]]) else 1e-6 * (abs(at) or 1)
        points |= {at, round_to(at + gap, gap, np.ceil)}
    return replace(axis, points=tuple(sorted(points))), tuple(kept)


def round_to(value: float, gap: float, how: np.ufunc = np.rint) -> float:
    """To a multiple of 1, 2 or 5 times a power of ten: the greatest that is no more than `gap`."""
    sizes = ROUND_STEPS * 10.0 ** np.floor(np.log10(gap))
    step = sizes[sizes <= gap * (1 + 1e-9)].max(initial=sizes[0])
    return float(f"{how(value / step) * step:.12g}") + 0.0


def _order(text: str) -> tuple[float, str]:
    return float(text) if text.removeprefix("-").isdecimal() else np.inf, text


def _ordinary(values: Numbers, codes: tuple[float, ...]) -> Numbers:
    return np.sort(values[~(np.isnan(values) | np.isin(values, codes))])


def _is_common(ordered: Numbers, value: float) -> bool:
    """Whether it is short, and so many rows have it that it is nobody's own."""
    rows = np.searchsorted(ordered, value, "right") - np.searchsorted(ordered, value)
    return int(rows) >= MIN_GROUP_ROWS and float(f"{value:.4g}") == value


def _end(ordered: Numbers, value: float, neighbour: float) -> float:
    if _is_common(ordered, value):
        return value
    gap = max(abs(value - neighbour) / 2, _is_whole(ordered))
    return round_to(value, gap, np.ceil if value > neighbour else np.floor)


def _is_whole(ordered: Numbers) -> bool:
    return not np.any(ordered[:: 1 + len(ordered) // 500] % 1)


def _inner_points(ordered: Numbers, parts: int, least_rows: int) -> list[float]:
    """Round values that cut the rows into about as many `parts`, which are finer in the tails."""
    distinct, counts = np.unique(ordered, return_counts=True)
    if len(distinct) < 2:
        return []
    if len(distinct) > parts + 1:
        # A value that many rows share takes one part, however many they are.
        shares = counts.astype(float)
        for _ in range(8):
            shares = np.minimum(counts, shares.sum() / parts)
        even = np.linspace(0, 1, parts + 1)
        marks = 0.3 * even + 0.7 * (1 - np.cos(np.pi * even)) / 2
        at = np.searchsorted(shares.cumsum(), marks * shares.sum()).clip(max=len(distinct) - 1)
        tied = np.flatnonzero(counts[:-1] > len(ordered) / parts)
        distinct = distinct[np.unique([0, *at, *tied, *(tied + 1)])]
    gaps = np.diff(distinct)
    gaps = np.minimum(gaps, np.r_[gaps[1:], np.inf]).clip(_is_whole(ordered))
    exact = len(counts) == len(distinct)
    points: list[float] = []
    below = 0
    for value, gap in zip(distinct[1:].tolist(), gaps.tolist(), strict=True):
        tie = _is_common(ordered, value) and (exact or np.mean(ordered == value) > 1 / parts)
        point = value if tie else round_to(value, max(gap, 1e-11 * abs(value)))
        rows = int(np.searchsorted(ordered, point))
        if min(rows - below, len(ordered) - rows) >= least_rows:
            points.append(point)
            below = rows
    return points
