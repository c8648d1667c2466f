"""An additive model: a penalised GLM in which each term's smoothness is chosen from the data.

Each coefficient has a normal prior. Its variance is a sum over components, each a fixed spectrum
times a strength, and the strengths maximise the marginal likelihood (Fellner-Schall updates).
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag, cho_solve, cholesky, lapack

from kgfe.engine.objective import Objective
from kgfe.formula import Numbers

Matrix = NDArray[np.float32]

PASSES = 8
NEW_CURVATURE = (0, 1, 2, 4)
"""The passes in which a GLM's curvature is computed afresh."""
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


class AdditiveModel:
    def __init__(
        self, terms: Sequence[Smooth], target: Numbers, weights: Numbers, objective: Objective
    ) -> None:
        self.target, self.objective = target, objective
        self.weights = weights / weights.mean()
        ones = np.ones((1, len(target)), dtype=np.float32)
        self.columns = np.vstack([ones, *(term.columns for term in terms)])
        ends = np.cumsum([1, *(len(term.columns) for term in terms)])
        self.spans = [slice(start, end) for start, end in pairwise(ends)]
        shared = np.concatenate([term.spectra[:, 0] for term in terms])
        self.spectra = np.column_stack([shared, block_diag(*(t.spectra[:, 1:] for t in terms))])
        mean = float(np.average(target, weights=weights))
        self.level = objective.link(np.array([mean]))[0]
        self.coefficients = np.zeros(len(self.columns))
        self._unit = (float(np.var(target)) or 1.0) if objective.quadratic else 1.0
        self.strengths = np.full(self.spectra.shape[1], START * self._unit)
        self._fit()

    @property
    def variances(self) -> Numbers:
        """Of each coefficient's prior, the intercept first."""
        return np.r_[1e4 * self._unit, self.spectra @ self.strengths]

    def predicted(self, coefficients: Numbers) -> Numbers:
        """A column for the mean, or one for each of two classes."""
        scores = coefficients.astype(np.float32) @ self.columns
        return self.objective.inverse_link(self.level + scores.astype(float)[:, None])

    def without(self, rows: NDArray[np.bool_]) -> Numbers:
        """The coefficients if those rows were left out, by one Newton step from the whole fit."""
        columns = self.columns[:, rows]
        gram = self.gram - gram_of(columns, self.curvature[rows])
        pull = columns @ self.pull[rows].astype(np.float32)
        return self.coefficients - cho_solve((self._factor(gram), True), pull, check_finite=False)

    def _fit(self) -> None:
        degrees = 1.0
        for step in range(PASSES):
            self._linearise(degrees, robust=step > 0)
            if step == 0 or (step in NEW_CURVATURE and not self.objective.quadratic):
                self.gram = gram_of(self.columns, self.curvature)
            factor, variances = self._factor(self.gram), self.variances
            slope = self.columns @ self.pull.astype(np.float32)
            slope = slope - self.dispersion * self.coefficients / variances
            self._move(cho_solve((factor, True), slope, check_finite=False))
            if step < PASSES - 1:
                inverse = lapack.dtrtri(factor, lower=1)[0]
                unsure = self.dispersion * np.einsum("ij,ij->j", inverse, inverse)
                learned = (1 - unsure / variances).clip(1e-12)
                degrees = learned.sum()
                seen = (self.coefficients / variances)[1:] ** 2 @ self.spectra
                self.strengths *= seen / ((learned / variances)[1:] @ self.spectra + 1e-300)
                self.strengths = self.strengths.clip(WEAKEST * self._unit, STRONGEST * self._unit)
        self._linearise(degrees, robust=True)

    def _linearise(self, degrees: float, robust: bool) -> None:
        """Sets each row's pull on its score, its curvature, and the dispersion."""
        objective, fitted = self.objective, self.predicted(self.coefficients)[:, -1]
        residuals, curvature = -objective.gradient(self.target, fitted), objective.curvature(fitted)
        residuals = objective.clipped(residuals) if robust else residuals
        self.pull, self.curvature = self.weights * residuals, self.weights * curvature
        spare = max(1 - degrees / len(fitted), 0.2)
        pearson = residuals * np.sqrt(self.weights / (curvature + 1e-300) / spare)
        self.dispersion = max(objective.dispersion(pearson), 1e-6 * self._unit)

    def _factor(self, gram: Numbers) -> Numbers:
        # The last part covers the rounding of single precision.
        ridge = self.dispersion / self.variances + 1e-5 * np.abs(np.diag(self.gram))
        return cholesky(gram + np.diag(ridge), lower=True, overwrite_a=True, check_finite=False)

    def _move(self, step: Numbers) -> None:
        """Takes as much of the step as lowers the penalised deviance."""

        def loss(coefficients: Numbers) -> float:
            deviance = self.objective.deviance(self.target, self.predicted(coefficients))
            return self.weights @ deviance + self.dispersion * coefficients**2 @ (1 / variances)

        if not self.objective.quadratic:
            variances = self.variances
            before = loss(self.coefficients)
            lengths = (
                s for s in 0.5 ** np.arange(8) if loss(self.coefficients + s * step) < before
            )
            step = step * next(lengths, 0.0)
        self.coefficients = self.coefficients + step


def gram_of(columns: Matrix, weights: Numbers) -> Numbers:
    scaled = columns * np.sqrt(weights).astype(np.float32)
    return (scaled @ scaled.T).astype(float)
