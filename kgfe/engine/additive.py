"""An additive model: a penalised GLM in which each term's smoothness is chosen from the data.

Each coefficient has a normal prior. Its variance is a sum over components, each a fixed spectrum
times a strength, and the strengths maximise the marginal likelihood (Fellner-Schall updates).
"""

from collections.abc import Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag, cho_solve, cholesky, lapack

from kgfe.engine.objective import LogLoss, Objective
from kgfe.formula import Numbers

Matrix = NDArray[np.float32]
Mask = NDArray[np.bool_]

PASSES = 6
REACH = 0.7
"""Where residuals are clipped. For normal errors, this is Huber's usual bound."""
STALE = 0.15
"""A GLM's normal equations are computed afresh once its curvature has moved by this share."""
SHORTEST, FARTHEST = 1e-3, 20.0
"""The least share of a step that is taken, and the most by which one row asks to move its score."""
ROUNDING = 1e-5
"""The relative error of a sum of products in single precision, with room to spare."""
SIZE_COST = 0.01
"""A shape's penalty on its own size, or near copies would grow huge and cancel each other."""
START, WEAKEST, STRONGEST = 0.01, 1e-8, 10.0
"""Strengths, as shares of the variance of a score."""


class Smooth(NamedTuple):
    columns: Matrix
    """A row for each coefficient, and a column for each row of the table."""
    spectra: Numbers
    """A row for each coefficient. The first component is that of all plain slopes in the model,
    and the others are the term's own."""


def slopes(columns: np.ndarray) -> Smooth:
    return Smooth(columns.astype(np.float32), np.ones((len(columns), 1)))


class Terms:
    """The columns of an intercept and of several terms, on rows with weights."""

    def __init__(self, terms: Sequence[Smooth], weights: Numbers) -> None:
        self.weights = weights / weights.mean()
        ones = np.ones((1, len(weights)), dtype=np.float32)
        self.columns = np.vstack([ones, *(term.columns for term in terms)])
        ends = np.cumsum([1, *(len(term.columns) for term in terms)])
        self.spans = [slice(start, end) for start, end in pairwise(ends)]
        shared = np.concatenate([term.spectra[:, 0] for term in terms])
        self.spectra = np.column_stack([shared, block_diag(*(t.spectra[:, 1:] for t in terms))])
        self.gram = gram_of(self.columns, self.weights)

    def without(self, rows: Mask) -> "Terms":
        rest = copy(self)
        rest.columns, rest.weights = self.columns.compress(~rows, axis=1), self.weights[~rows]
        rest.gram = self.gram - gram_of(self.columns.compress(rows, axis=1), self.weights[rows])
        # What is left of a column that only those rows had is rounding error.
        rest.gram[np.diag_indices_from(rest.gram)] += ROUNDING * np.diag(self.gram)
        return rest


class AdditiveModel:
    def __init__(
        self,
        terms: Terms,
        target: Numbers,
        objective: Objective,
        passes: int = PASSES,
        size_cost: float = SIZE_COST,
    ) -> None:
        self.target, self.objective, self.size_cost = target, objective, size_cost
        self.columns, self.weights = terms.columns, terms.weights
        self.spans, self.spectra = terms.spans, terms.spectra
        mean = np.array([np.average(target, weights=self.weights)])
        self.level, self.coefficients = objective.link(mean)[0], np.zeros(len(self.columns))
        self._unit = (float(np.var(target)) or 1.0) if objective.quadratic else 1.0
        self.strengths = np.full(self.spectra.shape[1], START * self._unit)
        self.dispersion = 0.0
        self.curvature = self._linearise(1, robust=False)
        self.gram = terms.gram * (self.curvature.sum() / self.weights.sum())
        self._fit(passes)

    @property
    def variances(self) -> Numbers:
        """Of each coefficient's prior, the intercept first."""
        return np.r_[1e4 * self._unit, self.spectra @ self.strengths]

    @property
    def _penalties(self) -> Numbers:
        """Of each coefficient's square: by its prior, and for a shape's by its size too."""
        of_shape = np.r_[False, self.spectra[:, 1:].any(axis=1)]
        return self.dispersion / self.variances + self.size_cost * of_shape * np.diag(self.gram)

    def predicted(self, coefficients: Numbers) -> Numbers:
        """A column for the mean, or one for each of two classes."""
        scores = coefficients.astype(np.float32) @ self.columns
        return self.objective.inverse_link(self.level + scores.astype(float)[:, None])

    def without(self, rows: Mask) -> Numbers:
        """The coefficients if those rows were left out, by one Newton step from the whole fit."""
        columns = self.columns.compress(rows, axis=1)
        gram = self.gram - gram_of(columns, self.curvature[rows])
        pull = columns @ self.pull[rows].astype(np.float32)
        return self.coefficients - cho_solve((self.factor(gram), True), pull, check_finite=False)

    def factor(self, gram: Numbers | None = None) -> Numbers:
        """The Cholesky factor of the penalised normal equations."""
        system = (self.gram if gram is None else gram).copy()
        ridge = self._penalties + ROUNDING * np.abs(np.diag(self.gram))
        system[np.diag_indices_from(system)] += ridge
        return cholesky(system.T, lower=True, overwrite_a=True, check_finite=False)

    def deviances(self) -> tuple[float, float]:
        """What the model leaves and what it explains, both as chi-squares."""
        before, after = (
            float(self.weights @ self.objective.deviance(self.target, self.predicted(each)))
            for each in (0 * self.coefficients, self.coefficients)
        )
        left = min(after / self.dispersion, len(self.target))
        return left, left * np.log(max(before / (after + 1e-300), 1))

    def covariance(self) -> Numbers:
        """Of the coefficients, given the data."""
        lower = lapack.dpotri(self.factor(), lower=1, overwrite_c=1)[0]
        return self.dispersion * (lower + np.tril(lower, -1).T)

    def _fit(self, passes: int) -> None:
        degrees = 1.0
        for step in range(1, passes + 1):
            factor, variances = self.factor(), self.variances
            slope = self.columns @ self.pull.astype(np.float32)
            slope = slope - self._penalties * self.coefficients
            self._move(cho_solve((factor, True), slope, check_finite=False))
            if step < passes:
                inverse = lapack.dtrtri(factor, lower=1, overwrite_c=1)[0]
                unsure = self.dispersion * np.einsum("ij,ij->j", inverse, inverse)
                learned = (1 - unsure / variances).clip(1e-12)
                degrees = learned.sum()
                seen = (self.coefficients / variances)[1:] ** 2 @ self.spectra
                self.strengths *= seen / ((learned / variances)[1:] @ self.spectra + 1e-300)
                self.strengths = self.strengths.clip(WEAKEST * self._unit, STRONGEST * self._unit)
            curvature = self._linearise(degrees, robust=True)
            if np.abs(curvature - self.curvature).sum() > STALE * curvature.sum():
                self.curvature, self.gram = curvature, gram_of(self.columns, curvature)

    def _linearise(self, degrees: float, robust: bool) -> Numbers:
        """Sets each row's pull on its score, and the dispersion. Returns each row's curvature.

        The dispersion is the variance of the pulls over their curvature, which allows for weights.
        """
        objective, fitted = self.objective, self.predicted(self.coefficients)[:, -1]
        residuals = -objective.gradient(self.target, fitted)
        self.pull = self.weights * (objective.clipped(residuals, REACH) if robust else residuals)
        curvature = self.weights * (objective.curvature(fitted) + 1e-12)
        # For classes it depends on the weights alone, so the first estimate stands.
        if not (self.dispersion and isinstance(objective, LogLoss)):
            spare = max(1 - degrees / len(fitted), 0.2)
            self.dispersion = max(
                self.pull @ self.pull / curvature.sum() / spare, 1e-6 * self._unit
            )
        if objective.quadratic:
            return curvature
        # A confidently wrong row has almost no curvature, so its Newton step would be unbounded.
        return np.maximum(curvature, np.abs(self.pull) / FARTHEST)

    def _move(self, step: Numbers) -> None:
        """Halves the step while that lowers the penalised deviance: a rare flag overshoots far."""
        penalties = self._penalties

        def loss(length: float) -> float:
            coefficients = self.coefficients + length * step
            deviance = self.objective.deviance(self.target, self.predicted(coefficients))
            return self.weights @ deviance + coefficients**2 @ penalties

        length = 1.0
        if not self.objective.quadratic:
            least = loss(length)
            while length > SHORTEST and (halved := loss(length / 2)) < least:
                length, least = length / 2, halved
        self.coefficients = self.coefficients + length * step


def gram_of(columns: Matrix, weights: Numbers) -> Numbers:
    scaled = columns * np.sqrt(weights).astype(np.float32)
    return (scaled @ scaled.T).astype(float)
