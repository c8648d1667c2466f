"""Merges neighbouring bins, thins lines, and weighs the evidence in each."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy.optimize import isotonic_regression

from kgfe.engine.objective import BinaryLogLoss, Objective
from kgfe.formula import MIN_GROUP_ROWS, Numbers, Rows
from kgfe.formula.shape_table import Axis

MOST_BINS = 10
SAME = 1.0
"""The chi-square under which two neighbouring bins are one."""
PRIOR_INFORMATION = 1.0
"""A bin's mean is shrunk as if it also held rows at the overall mean that are worth one event."""


def monotone(values: Numbers, weights: np.ndarray, direction: int) -> Numbers:
    """The nearest values that never fall (1) or never rise (-1). 0 leaves them as they are."""
    if not direction or not len(values):
        return values
    return isotonic_regression(values, weights=weights + 1e-9, increasing=direction > 0).x


def merged(axis: Axis, values: Numbers, precisions: Numbers) -> tuple[Axis, Rows]:
    """The axis with fewer steps, and the new slot of each old one. The most alike merge first."""
    count = axis.ordinary
    starts = list(range(count))
    sizes, sums = (precisions[:count] + 1e-300).tolist(), (precisions * values)[:count].tolist()

    def cost(at: int) -> float:
        step = sums[at + 1] / sizes[at + 1] - sums[at] / sizes[at]
        return step * step / (1 / sizes[at] + 1 / sizes[at + 1])

    costs = list(map(cost, range(count - 1)))
    while costs and (min(costs) < SAME or len(starts) > MOST_BINS):
        at = costs.index(min(costs))
        sizes[at] += sizes.pop(at + 1)
        sums[at] += sums.pop(at + 1)
        del starts[at + 1], costs[at]
        for near in range(max(at - 1, 0), min(at + 1, len(costs))):
            costs[near] = cost(near)
    firsts = [*starts, *range(count, len(axis))]
    coarse = replace(axis, points=tuple(axis.points[start - 1] for start in starts[1:]))
    return coarse, np.searchsorted(firsts, np.arange(len(axis)), side="right") - 1


def thinned(
    axis: Axis, values: Numbers, precisions: Numbers, jumps: Collection[float] = ()
) -> tuple[Axis, Numbers]:
    """The line through its jumps, and as few other points as the rows can tell from the whole."""
    count, points = axis.ordinary, np.array(axis.points)
    below = np.flatnonzero(np.isin(points[:-1], list(jumps)))
    kept = sorted({0, count - 1, *below.tolist(), *(below + 1).tolist()})
    while True:
        costs = (np.interp(points, points[kept], values[kept]) - values[:count]) ** 2
        costs *= precisions[:count]
        if costs.sum() <= SAME / 2:
            break
        kept = sorted([*kept, int(costs.argmax())])
    return replace(axis, points=tuple(points[kept].tolist())), np.r_[values[kept], values[count:]]


def weigh_evidence(
    axis: Axis,
    slots: Rows,
    direction: int,
    target: Numbers,
    weights: Numbers,
    objective: Objective,
) -> tuple[Axis, Numbers, float | None]:
    """Merged bins, the weight of evidence of each, and for two classes the information value.

    A bin's weight is the link of its mean less that of the overall mean. For two classes that is
    the logarithm of its share of the events over its share of the others.
    """
    weights = weights / weights.mean()
    overall = np.array([np.average(target, weights=weights)])
    variance = float(np.average((target - overall) ** 2, weights=weights)) or 1.0
    rows, sizes, sums = (
        np.bincount(slots, w, len(axis)) for w in (None, weights, weights * target)
    )
    prior = PRIOR_INFORMATION * (1 if objective.quadratic else max(variance / overall[0] ** 2, 1))

    def shrunken() -> Numbers:
        means = np.where(rows < MIN_GROUP_ROWS, overall, (sums + prior * overall) / (sizes + prior))
        count = axis.ordinary
        means[:count] = monotone(means[:count], sizes[:count], direction)
        return means

    if axis.kind == "steps":
        axis, slots = merged(axis, shrunken(), sizes / variance)
        rows, sizes, sums = (np.bincount(slots, each) for each in (rows, sizes, sums))
    means = shrunken()
    evidence = objective.link(means) - objective.link(overall)
    if not isinstance(objective, BinaryLogLoss) or not 0 < overall[0] < 1:
        return axis, evidence, None
    others = sizes - sums
    return axis, evidence, float((sums / sums.sum() - others / others.sum()) @ evidence)
