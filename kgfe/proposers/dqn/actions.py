"""The DQN's actions. Each is a transformation with its operands, and is described by one vector."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from kgfe.formula import Call, Column, Node, Numbers, call, is_window, operators_of, reads_target
from kgfe.formula.links import table_of
from kgfe.proposers import transformations as make
from kgfe.proposers.operands import Operand
from kgfe.proposers.protocol import Outcome, SearchContext
from kgfe.proposers.transformations import Nodes
from kgfe.scoring.row_sample import GLANCE_ROWS, Matrix, RowSample, quantiles
from kgfe.scoring.screens.histograms import binned, split_gains

Mask = NDArray[np.bool_]

FILTERED = ("mean_over", "sum_over", "max_over")
TRAITS = (
    *("money", "count", "ratio", "score", "amount", "flag", "key"),
    *("Extensive", "Intensive", "Stock", "Flow", "Duration", "Length", "Mass"),
    *("mean_over", "sum_over", "count_over", "share_over", "last_over", "spread_over"),
)
"""Roles, kinds of operand, upper classes of core.ttl, and aggregates."""


def within(a: Operand, b: Operand) -> Nodes:
    """The aggregate `a`, of only those events that meet the condition inside `b`."""
    assert isinstance(a.node, Call) and isinstance(b.node, Call)
    value, window = a.node.args
    yield call(a.node.operator, call("only_if", value, b.node.args[0]), window)


TRANSFORMATIONS: dict[str, Callable[[Operand, Operand], Nodes]] = {
    "product": make.product,
    "ratio": partial(make.ratio, always_defined=False),
    "difference": make.difference,
    "total": make.total,
    "filter": within,
    "against group": make.against_group,
    "defined ratio": partial(make.ratio, always_defined=True),
    "extremes": make.extremes,
    "curves": lambda a, _: make.curves(a),
    "hinges": lambda a, _: make.hinges(a, 4),
}
"""Trained weights depend on this order, and on that of the features."""
FEATURES = len(TRANSFORMATIONS) + 1 + 2 * (9 + len(TRAITS)) + 3 + 11
"""The transformation, the model, each operand, what the two share, and their joint statistics."""
MAX_OPERANDS = 64


def choose_operands(
    context: SearchContext, outcomes: Sequence[Outcome], deep: bool = False
) -> list[Node]:
    """In turn: the strongest columns, the accepted features, and each series' best aggregates.

    Unless `deep`, an operand has one ingredient.
    """
    ranked = sorted(outcomes, key=lambda each: (-(each.score or 0), -(each.estimate or 0)))
    accepted = (each.proposal.formula for each in ranked if (each.score or 0) > 0)
    aggregates: dict[tuple[str, Node], Node] = {}
    for each in ranked:
        if each.fate in ("not selected", "screened out") and is_window(
            node := each.proposal.formula
        ):
            aggregates.setdefault((node.operator, node.args[0]), node)
    streams = map(Column, context.relevance), accepted, aggregates.values()
    usable = (
        node
        for node in dict.fromkeys(make.round_robin(streams))
        if not reads_target(node)
        and (deep or len(context.operands.inference.ingredients(node)) == 1)
        and context.operands[node].kind != "time"
    )
    return list(islice(usable, MAX_OPERANDS))


class Actions:
    """All that can be done with some operands, which are kept in order of strength."""

    def __init__(self, context: SearchContext, nodes: Sequence[Node], deep: bool = False) -> None:
        self.context, self.inference, sample = context, context.operands.inference, context.sample
        self.deep = deep
        """Whether a formula may have more than two ingredients."""
        values = np.array([_values(sample, context.operands[node]) for node in nodes])
        mean = sample.target.average()
        predictions = mean, context.predicted() if context.predicted else mean
        targets = list(map(sample.residuals, predictions))
        gains = np.array([split_gains(binned(values), y, sample.target.weights) for y in targets])
        order = np.argsort(-gains[0], kind="stable")
        values, gains = values[order], gains[:, order]
        self.operands = [context.operands[nodes[at]] for at in order]
        estimates = context.estimate([a.node for a in self.operands if a.numeric])
        self.alone = np.array([estimates.get(a.node, 0.0) for a in self.operands])
        """The screen's chi-square for each operand."""
        masks = self._masks()
        none = np.zeros_like(masks["product"])
        self.table = np.argwhere([masks.get(name, none) for name in TRANSFORMATIONS])
        """A row for each action: its transformation, and its two operands."""
        kind, a, b = self.table.T
        own = np.hstack([_statistics(values, gains), list(map(self._traits, self.operands))])
        alike = np.dstack([_same(keys) for keys in zip(*map(_origin, self.operands), strict=True)])
        joint = _pair_statistics(values, targets, sample.target.weights, self.table)
        model = np.full(len(kind), context.linear)
        columns = [np.eye(len(TRANSFORMATIONS))[kind], model, own[a], own[b], alike[a, b], joint]
        self.features: Matrix = np.column_stack(columns).astype(np.float32)

    def name(self, action: int) -> str:
        return list(TRANSFORMATIONS)[self.table[action, 0]]

    def formulas(self, action: int) -> list[Node]:
        """Those that are allowed, have sound units, and are simple enough."""
        name, (a, b) = self.name(action), (self.operands[at] for at in self.table[action, 1:])
        operands = self.context.operands
        if name in ("difference", "total", "extremes") and not operands.comparable(a, b):
            return []
        return [
            node
            for node in TRANSFORMATIONS[name](a, b)
            if node.size <= self.context.max_size
            and operators_of(node) <= self.context.operators
            and operands.promising(node)
            and (self.deep or self.inference.is_defensible(node))
        ]

    def _masks(self) -> dict[str, Mask]:
        """For each transformation that helps this model, the pairs of operands that it takes."""

        def having(test: Callable[[Operand], bool]) -> Mask:
            return np.array([[test(a)] for a in self.operands])

        def both(mask: Mask) -> Mask:
            return mask & mask.T

        one, operands = np.eye(len(self.operands), dtype=bool), self.operands
        # A column is used once, so that formulas stay readable. Its aggregates may be compared.
        apart = np.array([[a.columns.isdisjoint(b.columns) for b in operands] for a in operands])
        apart |= both(having(lambda a: is_window(a.node))) & ~one
        once = np.triu(apart)
        amount, flag = having(lambda a: a.kind == "amount"), having(lambda a: a.kind == "flag")
        number, positive = having(lambda a: a.numeric) & ~flag, having(lambda a: a.least >= 0)
        ratio = both(amount) & positive.T & apart
        like = both(number) & once & _same([self._dimension(a.node) for a in operands])
        links = self.context.grounding.links
        table = _same([table_of(min(a.columns), links) for a in operands])
        inner = [a.node.args[0] if is_window(a.node) else None for a in operands]
        condition = np.array([[isinstance(x, Call) and x.operator == "==" for x in inner]])
        condition |= having(lambda a: _aggregate(a) == "share_over").T
        plain = having(lambda a: _aggregate(a) in FILTERED and a.node.size == 1)
        key = having(lambda a: a.kind == "key" and a.levels > 2)
        masks = {
            "filter": plain & condition & table & ~_same(inner),
            "against group": number & key.T & apart,
        }
        if self.context.linear:
            masks |= {"product": both(amount | flag) & once, "defined ratio": ratio}
            return masks | {"extremes": like, "curves": amount & one, "hinges": number & one}
        # A tree splits a / b as it does b / a.
        masks |= {"product": both(amount) & once, "ratio": ratio & (once | ~ratio.T)}
        return masks | {"difference": like, "total": like & both(amount)}

    def _dimension(self, node: Node) -> Hashable:
        """The dimension, or else the role. Operands that differ in it are never comparable."""
        quantity = self.inference.quantity(node)
        unit = quantity.unit
        return (unit.dimension, unit.kind) if unit and quantity.role != "money" else quantity.role

    def _traits(self, a: Operand) -> list[float]:
        """KRAFT's semantic vector, of one operand. It is scaled down, since it tends to overfit."""
        columns = self.context.grounding.merged.columns
        classes = (concept.ancestors for n in a.columns if (concept := columns[n].concept))
        traits = {self.inference.quantity(a.node).role, a.kind, _aggregate(a), *chain(*classes)}
        return [0.3 * (trait in traits) for trait in TRAITS]


def _values(sample: RowSample, a: Operand) -> Matrix:
    if a.numeric:
        return sample.matrix([a.node])[0]
    return sample.evaluate.keys(a.node).codes.astype(np.float32)


def _aggregate(a: Operand) -> str:
    return a.node.operator if is_window(a.node) else ""


def _origin(a: Operand) -> tuple[Hashable, ...]:
    """Its columns, its aggregate and its window. Two columns have none of these in common."""
    if is_window(a.node):
        return a.columns, a.node.operator, a.node.args[-1]
    return a.columns, a.node, a.node


def _same(keys: Sequence[Hashable]) -> Mask:
    codes: dict[Hashable, int] = {}
    numbered = np.array([codes.setdefault(key, len(codes)) for key in keys])
    return numbered[:, None] == numbered


def _statistics(values: Matrix, gains: Numbers) -> Numbers:
    """Of each operand: its chi-squares on the target and on the residuals, and its distribution.

    Here and below, constants only bring the features to about the same range.
    """
    strength, residual = np.log1p(gains.clip(0))
    behind, rank = strength - strength.max(), np.log1p(np.arange(len(values)))
    low, middle, high = (np.nan_to_num(each[:, 0]) for each in quantiles(values, [0.05, 0.5, 0.95]))
    spread = high - low + 1e-20
    variation, skew = spread / (spread + np.abs(middle)), (high + low - 2 * middle) / spread
    distinct = (np.diff(np.sort(values[:, :GLANCE_ROWS]), axis=1) > 0).mean(axis=1)
    shape = variation, skew, distinct**0.5, np.isnan(values).mean(1), (values == 0).mean(1)
    return np.column_stack([strength / 3 - 1, behind / 2, rank / 2 - 1, residual - 1.5, *shape])


def _pair_statistics(
    values: Matrix, targets: Sequence[Numbers], weights: Numbers, table: NDArray[np.intp]
) -> Numbers:
    """What inner products of its operands say of each action, without computing its formula.

    To first order a formula is a sum or a difference: of its operands, or of their logarithms.
    Its variance follows from theirs, and so does its linear chi-square on each of `targets`.
    """
    kind, a, b = table.T
    names = np.array(list(TRANSFORMATIONS))[kind]
    scale = np.isin(names, ("product", "ratio", "defined ratio")).astype(int)
    z, size = _normalised(values)
    correlation = (z @ z.transpose(0, 2, 1))[scale, a, b]
    first = size[scale, a] / (size[scale, a] + size[scale, b])
    second = np.where(np.isin(names, ("product", "total")), 1, -1) * (1 - first)
    variance = first**2 + second**2 + 2 * first * second * correlation + 1e-4
    balance = 2 * first - 1
    columns = [correlation, np.abs(correlation), balance, 1 - balance**2, np.log(variance) / 2]
    logs = z[1]
    cross_variance = logs**2 @ logs.T**2 + 1e-30
    for target in targets:
        y = weights[:, None] * (target - np.average(target, axis=0, weights=weights))
        y = (y * np.sqrt(len(y) / ((y**2).sum(axis=0) + 1e-30))).astype(np.float32)
        slopes = z @ y
        along = first[:, None] * slopes[scale, a] + second[:, None] * slopes[scale, b]
        joined, alone = np.log1p((along**2).sum(1) / variance), np.log1p((slopes**2).sum(axis=2))
        lift = joined - np.maximum(alone[scale, a], alone[scale, b])
        interaction = sum(((logs * each) @ logs.T) ** 2 for each in y.T) / cross_variance
        columns += [joined / 2, lift.clip(-2), np.log1p(interaction[a, b]) / 2]
    return np.column_stack(columns)


def _normalised(values: Matrix) -> tuple[Matrix, Numbers]:
    """The rows and their logarithms, clipped, centred and of length 1, and their former lengths."""
    clipped = values.clip(*quantiles(values, [0.01, 0.99])).astype(float)
    floor = np.nan_to_num(np.abs(clipped)).mean(axis=1, keepdims=True) / 20 + 1e-30
    x, known = np.array([clipped, np.log(np.abs(clipped) + floor)]), ~np.isnan(clipped)
    x = np.nan_to_num(x - np.nansum(x, 2, keepdims=True) / known.sum(1, keepdims=True).clip(1))
    size = np.sqrt((x**2).sum(axis=2)) + 1e-30
    return (x / size[:, :, None]).astype(np.float32), size
