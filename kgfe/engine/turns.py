"""Straightens the curves of an additive model, so that each turns only where the data insist."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.optimize import nnls

from kgfe.engine.additive import AdditiveModel
from kgfe.formula import Numbers, Rows

TURN_ERRORS, TURN_SHARE = 3.0, 0.001
"""The standard errors that a rise or a fall needs, and its least share of the deviance:
of what is left, or of what is explained if that is less, as it is for rare claims."""
NARROW_SHARE = 0.15
"""A move across a smaller share of the rows may only single out a few entities."""
SLACK = 0.01
"""The share of a curve's range by which it may run the wrong way."""
SWEEPS, JITTER = 8, 1e-6


class Curve(NamedTuple):
    span: slice
    """Its coefficients in the model."""
    waves: Numbers
    """A row for each of its points, in order, and a column for each coefficient."""
    direction: int
    """1 or -1 if it must rise or fall, and else 0."""
    slots: Rows
    """The slot nearest to each of the model's rows."""
    operand: Numbers
    """Its operand on the model's rows."""


class Straightener:
    """Moves coefficients to the likeliest place at which no curve has a doubtful turn."""

    def __init__(self, model: AdditiveModel, curves: Sequence[Curve]) -> None:
        self.curves, factor = curves, model.factor()
        least = max(TURN_ERRORS, (TURN_SHARE * min(model.deviances())) ** 0.5)
        self.hurdles = [least * doubts(each.slots, len(each.waves), model) for each in curves]
        self.covariances = []
        for span, waves, _, _, operand in curves:
            points = np.zeros((len(factor), len(waves)))
            points[span] = waves.T * model.dispersion * design_effect(operand, model.pull)
            self.covariances.append(cho_solve((factor, True), points, check_finite=False))

    def __call__(self, coefficients: Numbers) -> Numbers:
        coefficients = coefficients.copy()
        for _ in range(SWEEPS):
            moved = False
            known = zip(self.curves, self.covariances, self.hurdles, strict=True)
            for (span, waves, way, _, _), crossed, least in known:
                values, own = waves @ coefficients[span], waves @ crossed[span]
                signs = way or directions(values, own, least)
                steps = signs * np.diff(np.eye(len(values)), axis=0).T
                if (values @ steps).clip(max=0).sum() < -SLACK * np.ptp(values):
                    push = _push(values @ steps, steps.T @ own @ steps)
                    coefficients, moved = coefficients + crossed @ (steps @ push), True
            if not moved:
                break
        return coefficients


def design_effect(operand: Numbers, pull: Numbers) -> float:
    """By how much variances grow where rows with one value err alike, as an entity's rows do."""
    by_value = np.bincount(pd.factorize(operand, use_na_sentinel=False)[0], pull)
    return max(float(by_value @ by_value / (pull @ pull + 1e-300)), 1.0)


def doubts(slots: Rows, points: int, model: AdditiveModel) -> Numbers:
    """For a rise from each point to each other, how many times the usual evidence it needs.

    That doubles if the move is narrow, and again if the target's raw means do not rise with it.
    """
    sizes, sums = (
        np.bincount(slots, model.weights * each, points)[:points] for each in (1, model.target)
    )
    below = (sizes.cumsum() - sizes / 2) / (sizes.sum() + 1e-300)
    sums, sizes = (np.convolve(each, [1, 2, 1])[1:-1] for each in (sums, sizes))
    means = sums / (sizes + 1e-300)
    is_narrow, is_unseen = np.abs(below - below[:, None]) < NARROW_SHARE, means <= means[:, None]
    return 2.0**is_narrow * 2.0**is_unseen


def directions(values: Numbers, covariance: Numbers, least: Numbers | float) -> Numbers:
    """1 or -1 for each step. A rise or a fall of under `least` standard errors is no turn."""
    variances = np.diag(covariance)[:, None] + np.diag(covariance) - 2 * covariance
    ups = (values - values[:, None]).clip(0) / np.sqrt(variances.clip(1e-300)) / least
    rises = np.triu(ups - ups.T)
    signs = np.full(len(values) - 1, 1.0 if rises.max() > -rises.min() else -1.0)
    start, way = 0, 0
    for end in range(1, len(values)):
        for other in {1, -1} - {way}:
            if (other * rises[start:end, end]).max() > 1:
                start += int((other * values[start:end]).argmin())
                signs[start * abs(way) :], way = other, other
                break
    return signs


def _push(steps: Numbers, covariance: Numbers) -> Numbers:
    """The Lagrange multipliers of the least move that leaves no step negative."""
    scale = np.sqrt(np.diag(covariance).clip(1e-300))
    root = cholesky(covariance / np.outer(scale, scale) + JITTER * np.eye(len(steps)))
    return nnls(root, -solve_triangular(root, steps / scale, trans="T"))[0] / scale
