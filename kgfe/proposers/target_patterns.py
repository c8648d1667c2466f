"""Formulas that are found from the target itself, each by a test of its own.

Flags mark its discontinuities, such as at a cut-off, a tariff band or a physical limit. Numeric
encodings order a category's levels, so that a tree can split many at once.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kgfe.formula import MIN_GROUP_ROWS, Call, Node, Numbers, call
from kgfe.proposers.operands import Operand
from kgfe.scoring.rounding import rounded
from kgfe.scoring.row_sample import RowSample, quantiles

LEAVES = 12
NEIGHBOURS = 20
"""How many rows on each side of a threshold are compared."""
MIN_EVIDENCE = 6.0
"""In standard errors. A tree puts each threshold where chance helps most, so this is high."""
MAX_SLOPE = 0.15
"""How much of the step the trend on either side may explain."""
MIN_LEVELS = 5
"""With fewer, a tree tries each level by itself."""
MAX_KEYS = 6
MAX_MEASURES = 12
PER_KEY = 2
MIN_CHI_SQUARE = 10.0
"""A chi-square that the best of a dozen useless orders seldom reaches."""

Mask = NDArray[np.bool_]


def cutoff_flags(operands: Sequence[Operand], sample: RowSample) -> Iterator[Node]:
    """Fit a small tree, and yield a flag for each split at which the target is discontinuous."""
    from sklearn.tree import DecisionTreeRegressor

    nodes = [a.node for a in operands if a.numeric and a.kind != "flag"]
    gradual = {a.node for a in operands if not a.levels}
    opposites = {
        flag: _opposite(flag, a)
        for a in operands
        if a.kind in ("key", "flag")
        for flag in a.indicators[:3]
    }
    flags = list(opposites)
    if not gradual.intersection(nodes):
        return
    values, y = sample.matrix(nodes + flags), sample.screened(sample.target.matrix())[:, 0]
    model = DecisionTreeRegressor(
        max_leaf_nodes=LEAVES, min_samples_leaf=MIN_GROUP_ROWS, random_state=0
    )
    filled = np.where(np.isnan(values), np.nan_to_num(quantiles(values, [0.5])[0]), values)
    tree = model.fit(filled.T, y, sample.target.weights).tree_
    pending: list[tuple[int, Mask, dict[Node, Mask]]] = [(0, np.ones(len(y), dtype=bool), {})]
    while pending:
        at, rows, path = pending.pop()
        if tree.children_left[at] < 0:
            continue
        threshold = tree.threshold[at]
        node, x = (nodes + flags)[tree.feature[at]], values[tree.feature[at]]
        below, above = rows & (x <= threshold), rows & (x > threshold)
        if min(below.sum(), above.sum()) < MIN_GROUP_ROWS:
            continue
        if node in flags:
            sides: list[Node] = [opposites[node], node]
        else:
            gap = np.sort(np.abs(x[below | above] - threshold))[MIN_GROUP_ROWS // 2]
            spread = np.ptp(np.nanquantile(x, [0.25, 0.75]))
            # Between two whole numbers, the lower one is the knot.
            knot = rounded(np.nextafter(threshold, -np.inf), float(max(4 * gap, spread / 100)))
            sides = [call("<=", node, knot), call(">", node, knot)]
        masks = [sample.evaluate.numbers(side) == 1 for side in sides]
        if node in gradual and node not in flags and _is_discontinuity(x, y, below, above):
            side = int(abs(y[above].mean() - y.mean()) > abs(y[below].mean() - y.mean()))
            yield _conditioned(sides[side], masks[side], path, y)
        children = tree.children_left[at], tree.children_right[at]
        for child, inside, flag, mask in zip(children, (below, above), sides, masks, strict=True):
            pending.append((child, inside, {**path, flag: mask}))


def _opposite(flag: Node, operand: Operand) -> Node:
    if operand.levels == len(operand.indicators) == 2:
        return next(other for other in operand.indicators if other != flag)
    if isinstance(flag, Call) and flag.operator == "==":
        return Call("!=", flag.args)
    return call("==", flag, 0)


def _is_discontinuity(x: np.ndarray, y: Numbers, below: Mask, above: Mask) -> bool:
    """Whether the step at the threshold is significant, and too large for the local trend."""
    (left, far_left), (right, far_right) = (
        np.array_split(y[side][np.argsort(nearness[side], kind="stable")[: 2 * NEIGHBOURS]], 2)
        for side, nearness in ((below, -x), (above, x))
    )
    step = right.mean() - left.mean()
    slope = (far_right.mean() - far_left.mean() - step) / 2
    error = np.sqrt(left.var() / len(left) + right.var() / len(right))
    return bool(abs(step) > MIN_EVIDENCE * error and slope * step < MAX_SLOPE * step**2)


def _conditioned(flag: Node, mask: Mask, path: dict[Node, Mask], y: Numbers) -> Node:
    """The flag, times one condition above it in the tree if that adds 10% to its contrast."""

    def contrast(rows: Mask) -> float:
        return abs(y[rows].mean() - y.mean()) * np.sqrt(rows.sum()) if rows.any() else 0.0

    best = max(path, key=lambda other: contrast(mask & path[other]), default=None)
    if best is None or contrast(mask & path[best]) < 1.1 * contrast(mask):
        return flag
    return Call("*", (flag, best))


def ordering_statistics(operands: Sequence[Operand], sample: RowSample) -> Iterator[Node]:
    """For each category, the frequency or group means that correlate most with the target."""
    keys = [a.node for a in operands if a.kind == "key" and a.levels >= MIN_LEVELS]
    measures = [a.node for a in operands if a.kind in ("amount", "reading", "flag")]
    target, weights = sample.residuals(sample.target.average()), sample.target.weights
    for key in keys[:MAX_KEYS]:
        nodes = [call("frequency", key)]
        nodes += [call("group_mean", measure, key) for measure in measures[:MAX_MEASURES]]
        values = np.nan_to_num(sample.matrix(nodes)).astype(float)
        values = (values - np.average(values, axis=1, weights=weights)[:, None]) * weights
        evidence = ((values @ target) ** 2 / (values**2 @ target**2 + 1e-300)).sum(axis=1)
        evidence -= target.shape[1] - 1
        best = np.argsort(-evidence, kind="stable")[:PER_KEY]
        yield from (nodes[index] for index in best if evidence[index] > MIN_CHI_SQUARE)
