"""Metrics, and the gain between two sets of predictions with its uncertainty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from kgfe.engine.objective import POWERS
from kgfe.engine.target import Target
from kgfe.errors import InputError, suggestion
from kgfe.formula.arrays import Numbers, Rows

CUSTOM_SCORER = "custom scorer"

Measure = Callable[[Target, Numbers], float]


@dataclass(frozen=True)
class Metric:
    name: str
    value: Measure
    best: float = 0.0
    """The value of a perfect model. The error is the distance from it."""

    def error(self, target: Target, predicted: Numbers) -> float:
        return abs(self.value(target, predicted) - self.best)


@dataclass(frozen=True)
class Gain:
    """The percentage by which the error fell, and the metric's value before and after."""

    percent: float
    standard_error: float
    before: float
    after: float
    overall: float | None = None
    """The percentage over all periods, if the other fields describe the weakest period."""


@dataclass(frozen=True)
class Baseline:
    """The metric of the model on the raw columns, beside that of the best constant."""

    value: float
    constant: float
    is_worse: bool

    @classmethod
    def of(
        cls, metric: Metric, target: Target, predicted: Numbers, constants: Sequence[Numbers]
    ) -> "Baseline":
        constant = min(constants, key=lambda each: metric.error(target, each))
        value, level = (float(metric.value(target, each)) for each in (predicted, constant))
        return cls(value, level, bool(abs(value - metric.best) > abs(level - metric.best)))


def _mae(target: Target, predicted: Numbers) -> float:
    return float(np.average(np.abs(target.values - predicted[:, 0]), weights=target.weights))


def _relative_error(target: Target, predicted: Numbers) -> float:
    return target.error(predicted) / target.error(target.average()[None])


def _auc(target: Target, predicted: Numbers) -> float:
    wanted = target.matrix()
    present = [code for code in range(wanted.shape[1]) if 0 < wanted[:, code].sum() < len(target)]
    areas = [
        metrics.roc_auc_score(wanted[:, code], predicted[:, code], sample_weight=target.weights)
        for code in (present[-1:] if wanted.shape[1] == 2 else present)
    ]
    return float(np.mean(areas)) if areas else 0.5


def _ks(target: Target, predicted: Numbers) -> float:
    false, true, _ = metrics.roc_curve(target.codes, predicted[:, 1], sample_weight=target.weights)
    return float(np.abs(true - false).max())


def _f1(target: Target, predicted: Numbers) -> float:
    average = "binary" if len(target.classes) == 2 else "macro"
    guessed = predicted.argmax(axis=1)
    return metrics.f1_score(
        target.codes, guessed, average=average, sample_weight=target.weights, zero_division=0
    )


class _ReplayedRegressor(RegressorMixin, BaseEstimator):
    """Hands predictions that are already made to a scikit-learn scorer, in place of X."""

    def predict(self, predicted: Numbers) -> Numbers:
        return predicted[:, 0]


class _ReplayedClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classes_: Rows) -> None:
        self.classes_ = classes_

    def predict(self, predicted: Numbers) -> Rows:
        return predicted.argmax(axis=1)

    def predict_proba(self, predicted: Numbers) -> Numbers:
        return predicted


def scorer_loss(scoring: Any) -> str | None:
    """The loss that one of scikit-learn's deviance scorers measures, by name or as an object."""
    text = f"{scoring}"
    return next((loss for loss in POWERS if f"mean_{loss}_deviance" in text), None) or (
        "tweedie" if "d2_tweedie_score" in text else None
    )


def _scored_by(scoring: Any, sign: int = 1) -> Measure:
    scorer = metrics.get_scorer(scoring)

    def value(target: Target, predicted: Numbers) -> float:
        weights = {} if np.all(target.weights == 1) else {"sample_weight": target.weights}
        if scorer_loss(scoring):  # which is undefined for a prediction of zero or less
            predicted = predicted.clip(1e-12)
        if not target.classes:
            return sign * scorer(_ReplayedRegressor(), predicted, target.values, **weights)
        replay = _ReplayedClassifier(np.arange(len(target.classes)))
        return sign * scorer(replay, predicted, target.codes, **weights)

    return value


FOR_TWO_CLASSES = [
    Metric("gini", lambda target, predicted: 2 * _auc(target, predicted) - 1, 1),
    Metric("ks", _ks, 1),
    Metric("pr_auc", _scored_by("average_precision"), 1),
]
METRICS = [
    Metric("mae", _mae),
    Metric("rmse", _scored_by("neg_root_mean_squared_error", -1)),
    Metric("rae", _relative_error),
    Metric("deviance", Target.error),
    Metric("d2", lambda target, predicted: 1 - _relative_error(target, predicted), 1),
    Metric("r2", _scored_by("r2"), 1),
    Metric("log_loss", Target.error),
    Metric("auc", _auc, 1),
    Metric("accuracy", _scored_by("accuracy"), 1),
    Metric("f1", _f1, 1),
]


def metrics_for(target: Target) -> dict[str, Metric]:
    """The metrics with short names that fit a target, the default first."""
    named = {metric.name: metric for metric in METRICS + FOR_TWO_CLASSES}
    return {name: named[name] for name in target.objective.metrics}


def make_metric(scoring: Any, target: Target) -> Metric:
    """`scoring` is None, a short name, a scikit-learn scorer or the name of one."""
    named = metrics_for(target)
    if scoring is None:
        return next(iter(named.values()))
    if isinstance(scoring, str):
        if (short := scoring.lower().replace("-", "_")) in named:
            return named[short]
        if scoring not in metrics.get_scorer_names():
            raise InputError(
                f"The metric for this target is one of {', '.join(named)} or a scikit-learn "
                f"scorer, not {scoring!r}.{suggestion(scoring, named)}"
            )
    name = scoring if isinstance(scoring, str) else CUSTOM_SCORER
    try:
        value = _scored_by(scoring)
        return Metric(name, value, best=value(target, target.matrix()))
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"The metric {name!r} does not fit this target: {error}") from error


def gain(
    metric: Metric, target: Target, before: Numbers, after: Numbers, blocks: Sequence[Rows]
) -> Gain:
    """The fall in error. Its standard error is the largest jackknife over the given `blocks`."""

    def percent(rows: Rows) -> float:
        part = target.take(rows)
        baseline = metric.error(part, before[rows])
        return 100 * (1 - metric.error(part, after[rows]) / baseline) if baseline else 0.0

    def jackknife(block: Rows) -> float:
        without = [percent(np.flatnonzero(block != each)) for each in np.unique(block)]
        return float(np.sqrt((len(without) - 1) * np.var(without)))

    uncertainty = max((jackknife(block) for block in blocks if np.ptp(block)), default=np.inf)
    values = (float(metric.value(target, predicted)) for predicted in (before, after))
    return Gain(percent(np.arange(len(target))), uncertainty, *values)


def constants(known: Target, rows: int) -> list[Numbers]:
    """What a model with no inputs would predict: the mean, and for a squared loss the median."""
    levels = [known.average()] + [np.median(known.matrix(), axis=0)] * known.objective.quadratic
    return [np.tile(level, (rows, 1)) for level in levels]


def scorecard_metrics(target: Target, before: Numbers, after: Numbers) -> dict[str, Any] | None:
    """Gini, KS and PR-AUC, if the target has two classes and these rows hold both."""
    events = count_events(target)
    if events is None or not 0 < events < len(target):
        return None
    predictions = {"before": before, "after": after}
    values = {
        metric.name: {when: float(metric.value(target, each)) for when, each in predictions.items()}
        for metric in FOR_TWO_CLASSES
    }
    positive = target.classes[-1]
    return {"positive": positive, "rows": len(target), "events": events, "metrics": values}


def count_events(target: Target) -> int | None:
    return int(target.codes.sum()) if len(target.classes) == 2 else None
