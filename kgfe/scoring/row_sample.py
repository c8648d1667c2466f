"""A bounded sample of rows, and the values of many formulas on it as one matrix."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kgfe.engine.dataset import Dataset
from kgfe.engine.target import Target
from kgfe.formula import Keys, Node, Numbers, Rows

Matrix = NDArray[np.float32]

SCREEN_ROWS = 5_000
GLANCE_ROWS = 400
MAX_CLASSES, MIN_CLASS_ROWS = 8, 20
RARE_SHARE = 0.125
"""The share of a sample that the rarer of two classes gets, if it has rows enough."""


def balanced_sample(
    target: Target, rows: Rows, size: int, seed: int, rare_share: float = RARE_SHARE
) -> tuple[Rows, Numbers]:
    """About `size` rows at most, with rare classes oversampled, and weights that correct that."""
    if len(rows) <= size:
        return rows, np.ones(len(rows))
    chance = np.full(len(rows), size / len(rows))
    if (strata := target.strata) is not None:
        counts = np.bincount(strata[rows])
        least = 2 * rare_share * size / len(counts) / counts[strata[rows]]
        chance = np.maximum(0.75 * chance, least)
    drawn = np.random.default_rng(seed).random(len(rows)) < chance
    weights = 1 / chance[drawn].clip(max=1)
    return rows[drawn], weights / weights.mean()


class RowSample:
    """Some of the rows that one exploration may see, in random order."""

    def __init__(
        self, dataset: Dataset, rows: Rows, size: int = SCREEN_ROWS, rare_share: float = RARE_SHARE
    ) -> None:
        drawn, weights = balanced_sample(dataset.target, rows, size, dataset.seed, rare_share)
        order = np.random.default_rng(dataset.seed).permutation(len(drawn))
        self.rows_in_order, self.rows = drawn, drawn[order]
        target = dataset.target.take(self.rows)
        self.target = replace(target, weights=target.weights * weights[order])
        self.inputs = dataset.inputs.take(self.rows)
        self.evaluate = dataset.evaluator(rows=self.rows)

    @cached_property
    def classes(self) -> list[str]:
        """The commonest class, and the next ones if they have rows enough for a shape."""
        names, counts = self.target.classes, np.bincount(self.target.codes)
        least = min(MIN_CLASS_ROWS, counts.max())
        commonest = np.argsort(-counts, kind="stable")[:MAX_CLASSES]
        return [names[code] for code in commonest if counts[code] >= least]

    def of_class(self, name: str) -> "RowSample":
        """The same rows, with a target that sets one class against the others."""
        other, is_named = copy(self), self.target.codes == self.target.classes.index(name)
        other.target = replace(self.target, values=is_named.astype(float), classes=("", name))
        return other

    def matrix(self, nodes: Sequence[Node]) -> Matrix:
        """A row for each formula, with a category as its code."""
        matrix = np.empty((len(nodes), len(self.rows)), dtype=np.float32)
        with np.errstate(over="ignore"):
            for row, node in zip(matrix, nodes, strict=True):
                values = self.evaluate(node, remember=False)
                row[:] = values.codes if isinstance(values, Keys) else values
        matrix[np.abs(matrix) > 1e18] = np.nan
        return matrix

    def distinct(
        self, nodes: Sequence[Node], limit: float, taken: Matrix | None = None
    ) -> dict[Node, Matrix]:
        """The formulas, with their rank profiles, that follow no earlier or `taken` profile."""
        if not nodes:
            return {}
        profiles = rank_profiles(self.matrix(nodes))
        taken = profiles[:0] if taken is None else taken
        free = np.abs(profiles @ taken.T).max(axis=1, initial=0) < limit
        alike = np.abs(profiles @ profiles.T) >= limit
        for index in range(len(nodes)):
            if free[index]:
                free[index + 1 :] &= ~alike[index, index + 1 :]
        return {nodes[index]: profiles[index] for index in np.flatnonzero(free).tolist()}

    def residuals(self, predicted: Numbers) -> Numbers:
        """The negative gradient of the loss for each screened column, with outliers clipped."""
        objective = self.target.objective
        gradient = objective.gradient(self.target.matrix(), predicted)
        return objective.clipped(self.screened(-gradient))

    def screened(self, matrix: Numbers) -> Numbers:
        """The columns that the screen looks at: one of two classes, or the commonest of many."""
        if matrix.shape[1] <= 2:
            return matrix[:, -1:]
        return matrix[:, np.argsort(-self.target.average(), kind="stable")[:MAX_CLASSES]]


def quantiles(matrix: Matrix, shares: Sequence[float]) -> list[Matrix]:
    """Each row's quantiles, estimated from its first values. NaN for a row with no values."""
    ordered = np.sort(matrix[:, :GLANCE_ROWS], axis=1)
    last = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1, 0)
    return [np.take_along_axis(ordered, np.rint(share * last).astype(int), 1) for share in shares]


def rank_profiles(matrix: Matrix | Numbers) -> Matrix:
    """Normalised ranks of each row's first values: their dot products are rank correlations."""
    from scipy.stats import rankdata

    ranks = rankdata(np.nan_to_num(matrix[:, :GLANCE_ROWS], nan=np.inf), axis=1)
    ranks -= ranks.mean(axis=1, keepdims=True)
    return (ranks / (np.linalg.norm(ranks, axis=1, keepdims=True) + 1e-9)).astype(np.float32)
