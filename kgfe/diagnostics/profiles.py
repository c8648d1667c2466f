"""What a feature's values say with no model fitted: its shape against the target, and its VIF."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kgfe.engine.dataset import Dataset
from kgfe.engine.target import Target
from kgfe.features.drift import reference_for
from kgfe.formula import (
    MIN_GROUP_ROWS,
    OPERATORS,
    Call,
    Keys,
    Node,
    Numbers,
    Rows,
    columns_of,
    is_shape,
)
from kgfe.scoring.row_sample import balanced_sample

CELLS = 90_000
"""Rows times features that are looked at."""
MIN_ROWS = 2_000
MAX_CATEGORIES = 10
SIGNIFICANT = 2.5
"""Standard errors."""
VIF_ROWS, VIF_COLUMNS, MAX_VIF = 2_000, 120, 1_000


@dataclass(frozen=True)
class Bin:
    label: str
    rows: int
    weight: float
    mean: float
    standard_error: float


@dataclass(frozen=True)
class Profile:
    """The target's mean in bins of a feature. No bin has under ten rows."""

    bins: list[Bin]
    missing: Bin | None
    ordered: bool
    of_class: str | None
    """The class whose share is the mean."""

    @property
    def direction(self) -> str | None:
        """The trend: rising, falling, mixed or flat. None for a category."""
        if not self.ordered or len(self.bins) < 2:
            return None
        weights, means, errors = _arrays(self.bins)
        middles = np.cumsum(weights) - weights / 2
        contrast = weights * (middles - np.average(middles, weights=weights))
        slope, noise = contrast @ means, np.linalg.norm(contrast * errors)
        if abs(slope) > SIGNIFICANT * noise:
            return "rising" if slope > 0 else "falling"
        return "mixed" if self._turns(1) and self._turns(-1) else "flat"

    @property
    def monotonic(self) -> bool | None:
        """Whether no later bin goes against the direction by more than noise."""
        sign = {"rising": 1, "falling": -1, "mixed": 1}.get(self.direction or "")
        return None if sign is None else not self._turns(sign)

    @property
    def from_missingness(self) -> float:
        """The share of the spread between bins that lies between missing and present."""
        if self.missing is None or not self.bins:
            return float(self.missing is not None)
        weights, means, errors = _arrays([*self.bins, self.missing])
        present = np.average(means[:-1], weights=weights[:-1])
        if abs(means[-1] - present) <= SIGNIFICANT * errors[-1]:
            return 0.0
        spread = weights @ (means - np.average(means, weights=weights)) ** 2
        return round(float(1 - weights[:-1] @ (means[:-1] - present) ** 2 / spread), 3)

    def _turns(self, sign: int) -> bool:
        _, means, errors = _arrays(self.bins)
        fall = sign * (means[:, None] - means)
        return bool(np.triu(fall > SIGNIFICANT * np.hypot(errors[:, None], errors), 1).any())


class Profiler:
    """Profiles formulas on a sample of the rows, which is the same for the same formulas."""

    def __init__(self, dataset: Dataset, formulas: Sequence[Node]) -> None:
        size = max(MIN_ROWS, CELLS // max(len(formulas), 3))
        self.rows, weights = balanced_sample(dataset.target, dataset.rows, size, dataset.seed)
        target = dataset.target.take(self.rows)
        self.target = replace(target, weights=target.weights * weights)
        self.dataset, self.formulas = dataset, formulas
        self.evaluate = dataset.evaluator(rows=self.rows, formulas=formulas)
        self.evaluate.prepare(formulas)

    def profiles(self) -> list[Profile]:
        return [profile(self._profiled(node), self.target) for node in self.formulas]

    def _profiled(self, node: Node) -> Numbers | Keys:
        """A shape follows the target by construction, so its first operand stands for it."""
        if not is_shape(node):
            return self.evaluate(node)
        assert isinstance(node, Call)
        read = self.evaluate.keys if OPERATORS[node.operator].takes_keys(0) else self.evaluate
        return read(node.args[0])

    def evidence(self) -> list[dict[str, Any]]:
        found = zip(self.formulas, self.profiles(), self._inflation(), strict=True)
        return [
            {
                "direction": shape.direction,
                "monotonic": shape.monotonic,
                "of_class": shape.of_class,
                "from_missingness": 1.0 if _is_indicator(node) else shape.from_missingness,
                "vif": vif,
            }
            for node, shape, vif in found
        ]

    def _inflation(self) -> list[float | None]:
        """Each feature's VIF against the others and the numeric raw columns, its own first."""
        inputs, step = self.dataset.inputs, -(-len(self.rows) // VIF_ROWS)
        read = {name for node in self.formulas for name in columns_of(node)}
        numeric = [at for at, labels in enumerate(inputs.labels) if labels is None]
        raw = sorted(numeric, key=lambda at: inputs.names[at] not in read)[:VIF_COLUMNS]
        values = list(map(self.evaluate, self.formulas))
        new = [each[::step] for each in values if not isinstance(each, Keys)]
        matrix = np.column_stack([*new, inputs.matrix[self.rows[::step]][:, raw]])
        factors = iter(variance_inflation(matrix).tolist())
        return [None if isinstance(each, Keys) else round(next(factors), 1) for each in values]


def variance_inflation(matrix: Numbers) -> Numbers:
    """The variance inflation factor of each column, capped at MAX_VIF."""
    known = np.abs(matrix) < 1e100
    filled = np.where(known, matrix, 0)
    centred = (filled - filled.sum(axis=0) / known.sum(axis=0).clip(1)) * known
    scaled = centred / np.linalg.norm(centred, axis=0).clip(1e-100)
    correlations = scaled.T @ scaled
    np.fill_diagonal(correlations, 1 + 1e-9)
    return np.diag(np.linalg.inv(correlations)).clip(1, MAX_VIF)


def profile(values: Numbers | Keys, target: Target) -> Profile:
    """The target's mean by bin. Of many classes, it takes the one whose share varies most."""
    codes, labels = _categories(values) if isinstance(values, Keys) else _ranges(values)
    wanted = target.matrix()[:, target.objective.scored]

    def summed(weights: Numbers) -> Numbers:
        return np.bincount(codes, weights, len(labels) + 2).astype(float)

    rows, weight = summed(np.ones(len(codes))), summed(target.weights).clip(1e-12)
    means = np.array([summed(target.weights * column) for column in wanted.T]) / weight
    chosen = int(((means - (means @ weight / weight.sum())[:, None]) ** 2 @ weight).argmax())
    squares = (wanted[:, chosen] - means[chosen][codes]) ** 2
    # A bin of one value only would seem certain, so the spread within all bins counts as one row.
    pooled = np.average(squares, weights=target.weights) * summed(target.weights**2) / rows.clip(1)
    errors = np.sqrt(summed(target.weights**2 * squares) + pooled) / weight
    figures = np.column_stack([weight, means[chosen], errors]).tolist()
    bins = {
        at: Bin(label, int(rows[at]), *figures[at])
        for at, label in enumerate([*labels, "(other)", "missing"])
        if rows[at] >= MIN_GROUP_ROWS
    }
    missing = bins.pop(len(labels) + 1, None)
    of_class = target.classes[-1 if len(wanted.T) == 1 else chosen] if target.classes else None
    return Profile(list(bins.values()), missing, not isinstance(values, Keys), of_class)


def _categories(keys: Keys) -> tuple[Rows, list[str]]:
    counts = keys.counts()
    common = np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]
    labels = sorted(keys.labels[at] for at in common if counts[at] >= MIN_GROUP_ROWS)
    codes = keys.look_up({text: at for at, text in enumerate(labels)}, len(labels))
    return np.where(keys.codes < 0, len(labels) + 1, codes).astype(np.intp), labels


def _ranges(values: Numbers) -> tuple[Rows, list[str]]:
    edges = reference_for(values).edges
    codes = np.where(np.isnan(values), len(edges) + 2, np.searchsorted(edges, values))
    labels = [*(f"≤ {edge:,g}" for edge in edges), f"> {edges[-1]:,g}" if edges else "all"]
    for at in range(len(labels)):
        if len(inside := values[codes == at]) and inside.min() == inside.max():
            labels[at] = f"{inside[0]:,.4g}"
    return codes, labels


def _arrays(bins: Sequence[Bin]) -> Numbers:
    return np.array([(each.weight, each.mean, each.standard_error) for each in bins]).T


def _is_indicator(node: Node) -> bool:
    return isinstance(node, Call) and node.operator == "is_missing"
