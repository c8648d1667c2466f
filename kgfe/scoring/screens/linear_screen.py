"""The screen for linear models: greedy forward selection on the residuals."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from kgfe.engine.dataset import Dataset
from kgfe.engine.design import MAX_LEVELS, complete
from kgfe.formula import (
    Keys,
    Node,
    Numbers,
    Rows,
    call,
    columns_of,
    gives_keys,
    is_shape,
    operators_of,
)
from kgfe.models.linear import fit_glm, predict_glm
from kgfe.scoring.rounding import rounded
from kgfe.scoring.row_sample import Matrix, RowSample, quantiles
from kgfe.scoring.screens.screen import Scores

TAIL, HEAVY = 0.005, 1.5
"""A tail of this share is heavy if it reaches this many times the bulk's range beyond it."""
ENTRY, FAVOURED_ENTRY = 4.0, 2.0
"""The chi-square that a formula must pass, since it is the best of very many."""
PER_OPERATOR = 0.04
"""The share of its evidence that each operator costs a formula, so that the simpler one wins."""
STEPS_PER_REFIT = 4
RIDGE, GLM_RIDGE = 0.3, 2.0
FINALISTS = 12
MAX_LEVERAGE = 0.2
"""The largest share of a candidate's variance that may come from one row."""
LEVEL_COST = 2.2
"""The chi-square that each level of a category costs: a little more than in the AIC."""
SHAPING = {"hinge", ">", "<=", "log", "log1p", "sqrt", "reciprocal", "**", "clip", "category"}


class Candidates:
    """The numeric formulas, clipped and standardised, and then the categorical ones as codes."""

    def __init__(self, sample: RowSample, nodes: Sequence[Node]) -> None:
        self.nodes = sorted(nodes, key=gives_keys)
        self.codes = [_levels(sample.evaluate.keys(node)) for node in nodes if gives_keys(node)]
        numeric = [node for node in nodes if not gives_keys(node)]
        self.matrix = matrix = sample.matrix(numeric)
        heavy, low, high = _tails(matrix)
        # A shape's far values are fitted ones, and no outliers.
        rows = [row for row in np.flatnonzero(heavy) if not is_shape(numeric[row])]
        matrix[rows] = matrix[rows].clip(low[rows], high[rows])
        matrix -= quantiles(matrix, [0.5])[0]
        matrix[np.isnan(matrix)] = 0
        matrix /= np.abs(matrix).max(axis=1, keepdims=True) + np.float32(1e-30)
        matrix -= matrix.mean(axis=1, keepdims=True)
        matrix /= np.sqrt(_squares(matrix) / matrix.shape[1] + np.float32(1e-20))[:, None]


def _levels(key: Keys) -> Rows:
    """Codes by falling frequency, with the rare ones pooled as a one-hot encoder pools them."""
    order = np.argsort(-np.bincount(key.codes + 1), kind="stable")
    return np.argsort(order)[key.codes + 1].clip(max=MAX_LEVELS - 1)


def _squares(matrix: Matrix) -> Matrix:
    return np.einsum("ij,ij->i", matrix, matrix)


class ResidualFit:
    """A linear model's fit, as the weighted least squares problem of its last Newton step."""

    def __init__(self, sample: RowSample, design: Numbers, start: Numbers | None = None) -> None:
        target, objective = sample.target, sample.target.objective
        self.sample, self.design, self.coefficients = sample, design, None
        self.ridge, curvature = RIDGE, np.ones(len(target))
        if not objective.quadratic:
            self.ridge, self.coefficients = GLM_RIDGE, fit_glm(design, target, GLM_RIDGE, start)
            fitted = predict_glm(design, target, self.coefficients)
            curvature = objective.curvature(fitted).mean(axis=1) + 1e-4
        self.scale = np.sqrt(target.weights * curvature)
        scaled = np.column_stack([np.ones(len(target)), design]) * self.scale[:, None]
        ridge = np.diag(np.r_[1e-6, np.full(design.shape[1], self.ridge)])
        factor = np.linalg.cholesky(scaled.T @ scaled + ridge)
        basis = solve_triangular(factor, scaled.T, lower=True)
        if objective.quadratic:
            fitted = self._robust_fit(basis)
        residuals = sample.residuals(fitted) * (self.scale / curvature)[:, None]
        residuals -= basis.T @ (basis @ residuals)
        self.noise = objective.dispersion(residuals)
        self.residuals = (residuals / np.sqrt(self.noise)).astype(np.float32)
        self.basis = basis.astype(np.float32)

    def _robust_fit(self, basis: Numbers) -> Numbers:
        """A Huber regression, so that outliers in the target do not pass for structure."""
        fitted = np.full((len(self.scale), 1), np.median(self.sample.target.values))
        for _ in range(4):
            step = self.sample.residuals(fitted) * self.scale[:, None]
            fitted += basis.T @ (basis @ step) / self.scale[:, None]
        return fitted


class ForwardStep(NamedTuple):
    explained: float
    """The sum of squares that the candidate took from the residuals."""
    by_row: Numbers
    """Each row's part of its chi-square."""


class Walk:
    """Forward steps from one fit, each by a projection and with no refit."""

    def __init__(self, fit: ResidualFit, candidates: Candidates) -> None:
        self.fit, self.candidates = fit, candidates
        self.basis, self.residuals = fit.basis, fit.residuals
        self.scale = fit.scale.astype(np.float32)
        self.matrix = candidates.matrix * self.scale
        self.unexplained = _squares(self.matrix) - _squares(self.matrix @ self.basis.T)
        self.floor = fit.ridge + 1e-4 * float(self.scale @ self.scale)
        self.added: list[Numbers] = []

    def evidence(self) -> Numbers:
        """The chi-square of each candidate."""
        numeric = _squares(self.matrix @ self.residuals) / (self.unexplained.clip(0) + self.floor)
        numeric -= self.residuals.shape[1] - 1
        return np.r_[numeric, [self._level_evidence(codes) for codes in self.candidates.codes]]

    def best(self, plainness: Numbers, entry: Numbers) -> int | None:
        """The candidate whose evidence, times `plainness`, most exceeds its `entry`."""
        merit = self.evidence() * plainness - entry
        finalists = np.argsort(-merit, kind="stable")[:FINALISTS]
        finalists = finalists[merit[finalists] > 0]
        numeric = finalists[finalists < len(self.matrix)]
        robust = self._robust_evidence(numeric) * plainness[numeric] - entry[numeric]
        # Fragile candidates stay out, or they would fill the finalists at every step.
        entry[numeric[robust <= 0]] = np.inf
        merit[numeric] = np.minimum(merit[numeric], robust + 0.5 * (merit[numeric] - robust))
        merit[numeric[robust <= 0]] = 0
        best = max(finalists.tolist(), key=merit.__getitem__, default=None)
        if best is not None and merit[best] > 0:
            return best
        return self.best(plainness, entry) if (merit > 0).any() else None

    def take(self, index: int) -> ForwardStep:
        if index < len(self.matrix):
            columns = self.candidates.matrix[index : index + 1]
        else:
            codes = self.candidates.codes[index - len(self.matrix)]
            columns = 2 * np.eye(codes.max() + 1, dtype=np.float32)[:, codes]
        self.added.append(columns.T.astype(float))
        new = self._beyond_basis(columns * self.scale)
        strengths, axes = np.linalg.eigh(new @ new.T)
        directions = (axes / np.sqrt(strengths.clip(0) + np.float32(self.fit.ridge))).T @ new
        explained = directions @ self.residuals
        fitted = directions.T @ explained
        by_row = (fitted * self.residuals).sum(axis=1).astype(float)
        self.residuals = self.residuals - fitted
        self.unexplained -= _squares(self.matrix @ directions.T)
        self.basis = np.vstack([self.basis, directions])
        return ForwardStep(float(by_row.sum() * self.fit.noise), by_row)

    def refitted(self) -> ResidualFit:
        if not self.added:
            return self.fit
        design = np.hstack([self.fit.design, *self.added])
        return ResidualFit(self.fit.sample, design, self.fit.coefficients)

    def _beyond_basis(self, rows: Matrix) -> Matrix:
        return rows - (rows @ self.basis.T) @ self.basis

    def _robust_evidence(self, indices: Rows) -> Numbers:
        """A chi-square that is robust to uneven noise, or zero if one row has too much leverage."""
        new = self._beyond_basis(self.matrix[indices])
        squares = new**2
        total = squares.sum(axis=1)
        variance = np.maximum(squares @ self.residuals**2, 0.5 * total[:, None]) + self.floor
        evidence = ((new @ self.residuals) ** 2 / variance).sum(axis=1)
        evidence -= self.residuals.shape[1] - 1
        own = self.matrix[indices] ** 2
        return np.where(own.max(axis=1) > MAX_LEVERAGE * own.sum(axis=1), 0, evidence)

    def _level_evidence(self, codes: Rows) -> float:
        sizes = np.bincount(codes, self.scale**2) + self.fit.ridge
        sums = [np.bincount(codes, self.scale * column) for column in self.residuals.T]
        return float((np.square(sums) / sizes).sum() - LEVEL_COST * len(sums) * (len(sizes) - 1))


class LinearScreen:
    def __init__(self, dataset: Dataset, rows: Rows, sample: RowSample | None = None) -> None:
        self.dataset, self.sample = dataset, sample or RowSample(dataset, rows)
        self.favoured: set[Node] = set()

    @cached_property
    def _raw(self) -> ResidualFit:
        return ResidualFit(self.sample, complete(self.sample.inputs.undated(), one_hot=True)[0])

    @cached_property
    def _current(self) -> ResidualFit:
        return self._raw

    def estimate(self, nodes: Sequence[Node]) -> Scores:
        self._screened = Candidates(self.sample, nodes)
        evidence = Walk(self._current, self._screened).evidence()
        return dict(zip(self._screened.nodes, evidence.tolist(), strict=True))

    def shortlist(self, estimates: Scores, count: int) -> list[Node]:
        walk = Walk(self._current, self._screened)
        return list(self._forward(walk, count, estimates, refit=False)[0])

    def prepare(self, node: Node) -> Node:
        """Clips a heavy tail in the formula itself, since the user's model will not."""
        if gives_keys(node):
            return node
        values = self.sample.matrix([node])
        heavy, low, high = (float(each[0, 0]) for each in _tails(values))
        if not heavy:
            return node
        inner, outer = (float(each[0, 0]) for each in quantiles(values, [0.25, 0.75]))
        step = (outer - inner or high - low) / 4
        return call("clip", node, rounded(low, min(step, abs(low) / 4)), rounded(high, step))

    def accept(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        self.favoured.update(favoured)
        walk = Walk(self._current, Candidates(self.sample, nodes))
        steps, walk = self._forward(walk, len(nodes), nodes)
        self._current = walk.refitted()
        return {node: steps[node].explained if node in steps else 0.0 for node in nodes}

    def select(self, nodes: Sequence[Node], count: int) -> dict[Node, ForwardStep]:
        """Forward selection from the raw columns, whatever was accepted before."""
        return self._forward(Walk(self._raw, Candidates(self.sample, nodes)), count, nodes)[0]

    def _forward(
        self, walk: Walk, count: int, allowed: Collection[Node], refit: bool = True
    ) -> tuple[dict[Node, ForwardStep], Walk]:
        nodes = walk.candidates.nodes
        favoured = np.array([node in self.favoured for node in nodes], dtype=bool)
        entry = np.where(favoured, FAVOURED_ENTRY, ENTRY)
        entry[[node not in allowed for node in nodes]] = np.inf
        plainness = np.where(favoured, 1.1, (1 - PER_OPERATOR) ** np.array([n.size for n in nodes]))
        steps: dict[Node, ForwardStep] = {}
        while len(steps) < count and (best := walk.best(plainness, entry)) is not None:
            entry[best] = np.inf
            if refit and (shaped := _shaped_column(nodes[best])):
                entry[[_shaped_column(node) == shaped for node in nodes]] = np.inf
            steps[nodes[best]] = walk.take(best)
            if refit and len(steps) % STEPS_PER_REFIT == 0:
                walk = Walk(walk.refitted(), walk.candidates)
        return steps, walk


def _shaped_column(node: Node) -> str | None:
    """The column, if the formula is a curve or step of that alone. A set has one for each."""
    names = columns_of(node)
    return names[0] if len(names) == 1 and operators_of(node) <= SHAPING else None


def _tails(matrix: Matrix) -> tuple[np.ndarray, Matrix, Matrix]:
    """Which rows have values far beyond their bulk, and the bounds of that bulk."""
    low, high = quantiles(matrix, [TAIL, 1 - TAIL])
    reach = HEAVY * (high - low)
    least, most = (extreme.reduce(matrix, 1, keepdims=True) for extreme in (np.fmin, np.fmax))
    return (reach > 0) & ((most > high + reach) | (least < low - reach)), low, high
