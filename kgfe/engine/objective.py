"""The losses: each one's link, derivatives, deviance and settings for LightGBM."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from kgfe.formula.arrays import Numbers, Rows

POWERS = {"poisson": 1.0, "tweedie": 1.5, "gamma": 2.0}
LOSSES = ("auto", "squared", *POWERS)


class Objective(ABC):
    """A loss. `values` are the target's, and `predicted` has a column for the mean or each class.

    Scores are predictions on the scale of the link, as a linear model gives them.
    """

    name: str | None = None
    """The `loss` that asks for it. None for classes, which have no choice."""
    regression: str
    """What a linear model with this loss is called."""
    lightgbm: Mapping[str, Any]
    metrics: Sequence[str]
    """The short names of the metrics that apply, the default first."""
    scored: Sequence[int] = (0,)
    """The columns of a prediction that have a score of their own."""
    quadratic = False
    """Whether least squares fits it, with no iteration."""

    @abstractmethod
    def link(self, means: Numbers) -> Numbers:
        """The score that predicts each mean. For classes, that is the chance of one of them."""

    @abstractmethod
    def inverse_link(self, scores: Numbers) -> Numbers: ...

    @abstractmethod
    def deviance(self, values: Numbers, predicted: Numbers) -> Numbers:
        """Twice the loss of each row."""

    def gradient(self, truth: Numbers, predicted: Numbers) -> Numbers:
        """The loss's first derivative by each score. The default is that of a canonical link."""
        return predicted - truth

    @abstractmethod
    def curvature(self, predicted: Numbers) -> Numbers:
        """The loss's expected second derivative by each score."""

    @abstractmethod
    def errors(self, values: Numbers, predicted: Numbers) -> Numbers:
        """The default metric of each row, which outliers sway less than the deviance."""

    def dispersion(self, residuals: Numbers) -> float:
        """The variance of Pearson residuals, by which a chi-square is scaled."""
        return np.mean(residuals**2) + 1e-300

    def winsorised(self, values: Numbers, rows: Rows) -> Numbers:
        """The target, with outliers clipped to bounds that are learned from `rows`."""
        return values

    def clipped(self, residuals: Numbers, reach: float = 1.5) -> Numbers:
        """Residuals, with outliers clipped at `reach` times the size that one in twenty exceeds."""
        return residuals

    def levelled(self, values: Numbers, predicted: Numbers, period: Rows) -> Numbers:
        """Predictions with the bias of each period removed, if the target's level can drift."""
        return predicted


class SquaredError(Objective):
    """For a number: the identity link. It is judged by the absolute error."""

    name = "squared"
    regression = "ridge"
    metrics = ("mae", "rmse", "rae", "r2")
    quadratic = True

    def __init__(self) -> None:
        self.lightgbm = {"objective": "regression", "metric": "l1"}

    def link(self, means: Numbers) -> Numbers:
        return means

    def inverse_link(self, scores: Numbers) -> Numbers:
        return scores

    def deviance(self, values: Numbers, predicted: Numbers) -> Numbers:
        return (values - predicted[:, 0]) ** 2

    def curvature(self, predicted: Numbers) -> Numbers:
        return np.ones_like(predicted)

    def errors(self, values: Numbers, predicted: Numbers) -> Numbers:
        return np.abs(values - predicted[:, 0])

    def winsorised(self, values: Numbers, rows: Rows) -> Numbers:
        low, high = np.quantile(values[rows], [0.01, 0.99])
        reach = (high - low) / 2 or np.inf
        return values.clip(low - reach, high + reach)

    def clipped(self, residuals: Numbers, reach: float = 1.5) -> Numbers:
        limit = reach * np.quantile(np.abs(residuals), 0.95)
        return residuals.clip(-limit, limit) if limit else residuals

    def levelled(self, values: Numbers, predicted: Numbers, period: Rows) -> Numbers:
        shifts = np.bincount(period, values - predicted[:, 0]) / np.bincount(period).clip(1)
        return predicted + shifts[period, None]


class PowerDeviance(Objective):
    """For counts and amounts: the log link, and a variance that is a power of the mean."""

    metrics = ("deviance", "d2", "mae", "rmse")

    def __init__(self, name: str) -> None:
        self.name, self.regression, self.power = name, name.capitalize(), POWERS[name]
        self.lightgbm = {"objective": name, "metric": name}
        if name == "tweedie":
            self.lightgbm = {**self.lightgbm, "tweedie_variance_power": self.power}

    def link(self, means: Numbers) -> Numbers:
        return np.log(means.clip(1e-100))

    def inverse_link(self, scores: Numbers) -> Numbers:
        return np.exp(scores.clip(-100, 100))

    def deviance(self, values: Numbers, predicted: Numbers) -> Numbers:
        # A model with another link may predict zero or less.
        means, power = predicted[:, 0].clip(1e-12), self.power
        if power == 1:
            return 2 * (values * np.log((values + (values == 0)) / means) - values + means)
        if power == 2:
            return 2 * (np.log(means / values.clip(1e-12)) + values / means - 1)
        own = values ** (2 - power) / (1 - power) / (2 - power)
        return 2 * (own - means ** (1 - power) * (values / (1 - power) - means / (2 - power)))

    def gradient(self, truth: Numbers, predicted: Numbers) -> Numbers:
        return (predicted - truth) * predicted.clip(1e-12) ** (1 - self.power)

    def curvature(self, predicted: Numbers) -> Numbers:
        return predicted.clip(1e-12) ** (2 - self.power)

    def errors(self, values: Numbers, predicted: Numbers) -> Numbers:
        return self.deviance(values, predicted)

    def levelled(self, values: Numbers, predicted: Numbers, period: Rows) -> Numbers:
        factors = np.bincount(period, values) / (np.bincount(period, predicted[:, 0]) + 1e-300)
        return predicted * factors[period, None]


class LogLoss(Objective):
    """For classes: a score for each, and the softmax."""

    regression = "logistic"
    metrics: Sequence[str] = ("log_loss", "auc", "accuracy", "f1")

    def __init__(self, count: int) -> None:
        self.scored = range(count)
        self.lightgbm = {"objective": "multiclass", "metric": "multi_logloss", "num_class": count}

    def link(self, means: Numbers) -> Numbers:
        chances = means.clip(1e-9, 1 - 1e-9)
        return np.log(chances / (1 - chances))

    def inverse_link(self, scores: Numbers) -> Numbers:
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def deviance(self, values: Numbers, predicted: Numbers) -> Numbers:
        return -2 * np.log(_of_true_class(values, predicted) + 1e-300)

    def curvature(self, predicted: Numbers) -> Numbers:
        return predicted * (1 - predicted)

    def errors(self, values: Numbers, predicted: Numbers) -> Numbers:
        return -np.log(_of_true_class(values, predicted).clip(1e-4))


class BinaryLogLoss(LogLoss):
    """For two classes: one score, the log odds of the second."""

    metrics = (*LogLoss.metrics, "gini", "ks", "pr_auc")

    def __init__(self) -> None:
        self.scored = (1,)
        self.lightgbm = {"objective": "binary", "metric": "binary_logloss"}

    def inverse_link(self, scores: Numbers) -> Numbers:
        return expit(np.hstack([-scores, scores]))

    def dispersion(self, residuals: Numbers) -> float:
        return 1.0


def objective_for(classes: int, loss: str | None = None) -> Objective:
    """The loss for a target with that many classes, or with none, the named loss for a number."""
    if not classes:
        return PowerDeviance(loss) if loss in POWERS else SquaredError()
    return BinaryLogLoss() if classes == 2 else LogLoss(classes)


def _of_true_class(values: Numbers, predicted: Numbers) -> Numbers:
    return predicted[np.arange(len(values)), values.astype(np.intp)]
