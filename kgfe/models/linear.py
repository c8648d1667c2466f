"""Penalised generalised linear models: ridge, logistic, Poisson, Gamma and Tweedie."""

from dataclasses import dataclass
from statistics import median_low

import numpy as np

from kgfe.engine.design import Design, complete, parts
from kgfe.engine.folds import Fold
from kgfe.engine.target import Target
from kgfe.formula.arrays import Numbers


@dataclass
class Linear:
    name = "linear"
    linear = clips_inputs = True
    boosted = takes_missing = False

    def predict(self, train: Design, known: Target, test: Design, unseen: Target) -> Numbers:
        if known.objective.quadratic:
            return _ridge(train, known, test)
        return _tuned(train, known, test, unseen)[1]

    def fit_predict(
        self, train: Design, known: Target, test: Design, tuning: list[Fold]
    ) -> Numbers:
        if known.objective.quadratic:
            return _ridge(train, known, test)
        penalty = median_low(_tuned(*parts(train, known, fold))[0] for fold in tuning)
        fitting, testing = _matrices(train, test)
        return predict_glm(testing, known, fit_glm(fitting, known, penalty))


def _matrices(train: Design, test: Design) -> tuple[Numbers, Numbers]:
    fitting, testing = complete(train.undated(), test.undated(), one_hot=True)
    # Clipped to the training range, so that one extreme row cannot decide a comparison.
    return fitting, testing.clip(fitting.min(axis=0), fitting.max(axis=0))


def _ridge(train: Design, known: Target, test: Design) -> Numbers:
    from sklearn.linear_model import RidgeCV

    fitting, testing = _matrices(train, test)
    ridge = RidgeCV(np.logspace(-3, 3, 7)).fit(fitting, known.values, known.weights)
    return ridge.predict(testing)[:, None]


def _tuned(train: Design, known: Target, test: Design, unseen: Target) -> tuple[float, Numbers]:
    """Lowers the penalty while the test error falls. Returns it, with its predictions."""
    fitting, testing = _matrices(train, test)
    best, least, coefficients = (0.0, np.empty(0)), np.inf, None
    for penalty in (300, 30, 3, 0.3):
        coefficients = fit_glm(fitting, known, penalty, coefficients)
        predicted = predict_glm(testing, known, coefficients)
        if (error := unseen.error(predicted)) >= least:
            break
        best, least = (penalty, predicted), error
    return best


def predict_glm(matrix: Numbers, known: Target, coefficients: Numbers) -> Numbers:
    return known.objective.inverse_link(matrix @ coefficients[1:] + coefficients[0])


def fit_glm(
    matrix: Numbers, known: Target, penalty: float, start: Numbers | None = None
) -> Numbers:
    """Ridge-penalised coefficients, the intercept first, by Newton steps for one score at a time.

    scikit-learn cannot continue from a fit with fewer columns, which forward selection needs,
    and warns from worker threads where a fold lacks a class.
    """
    objective, truth, weights = known.objective, known.matrix(), known.weights
    ones = np.column_stack([np.ones(len(matrix)), matrix])
    ridge = np.r_[1e-2, np.full(matrix.shape[1], penalty)]
    coefficients = np.zeros((ones.shape[1], len(objective.scored)))
    if not (known.classes or objective.quadratic):
        # The penalty must mean the same in any unit of the target.
        mean = known.average()
        coefficients[0], ridge[0] = objective.link(mean), 0
        spread = weights @ objective.gradient(known.values, mean) ** 2 / objective.curvature(mean)
        weights = weights * len(known) / (spread[0] + 1e-300)
    if start is not None:
        coefficients[: len(start)] = start

    def state(trial: Numbers) -> tuple[float, Numbers]:
        fitted = predict_glm(matrix, known, trial)
        deviance = weights @ objective.deviance(known.values, fitted)
        return (deviance + (ridge @ trial**2).sum()) / 2, fitted

    loss, fitted = state(coefficients)
    for _ in range(20):
        before = loss
        for score, column in enumerate(objective.scored):
            slope = ones.T @ (weights * objective.gradient(truth[:, column], fitted[:, column]))
            slope += ridge * coefficients[:, score]
            scaled = ones * np.sqrt(weights * objective.curvature(fitted[:, column]))[:, None]
            step = np.linalg.solve(scaled.T @ scaled + np.diag(ridge), slope)
            for length in 0.5 ** np.arange(8):
                trial = coefficients.copy()
                trial[:, score] -= length * step
                if (tried := state(trial))[0] <= loss:
                    coefficients, (loss, fitted) = trial, tried
                    break
        if before - loss < 1e-3 * loss:
            break
    return coefficients
