"""What kgfe asks of a model, and the model for a name or a scikit-learn estimator."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.linear_model import TweedieRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from kgfe.engine.design import Design, complete
from kgfe.engine.folds import Fold
from kgfe.engine.objective import POWERS, objective_for
from kgfe.engine.target import Target
from kgfe.errors import InputError, suggestion
from kgfe.formula.arrays import Numbers
from kgfe.models.boosting import Boosting
from kgfe.models.linear import Linear

NAMED_MODELS = ("lightgbm", "forest", "linear")


class Model(Protocol):
    name: str
    linear: bool
    boosted: bool
    """Whether a quick LightGBM makes much the same errors, and so can stand in for it."""
    takes_missing: bool
    clips_inputs: bool
    """Whether it clips its inputs to the training range, and so extrapolates no trend."""

    def predict(self, train: Design, known: Target, test: Design, unseen: Target, /) -> Numbers:
        """A row for each test row: the value, or the probability of each class.

        `unseen` only tunes the number of trees or the penalty, with and without new features
        alike. That adds less noise to the comparison than a further split would.
        """

    def fit_predict(
        self, train: Design, known: Target, test: Design, tuning: list[Fold], /
    ) -> Numbers:
        """The same for a true holdout: it is tuned on folds of the training rows."""


@dataclass
class Estimator:
    """Any scikit-learn estimator, as the model to help."""

    estimator: Any
    name: str
    linear: bool = False
    one_hot: bool = True
    boosted = clips_inputs = takes_missing = False

    def predict(self, train: Design, known: Target, test: Design, _: object) -> Numbers:
        if known.classes and np.ptp(known.codes) == 0:
            return np.tile(known.average(), (len(test.matrix), 1))
        if self.linear:
            train, test = train.undated(), test.undated()
        model = clone(self.estimator)
        steps = model.steps if isinstance(model, Pipeline) else [("", model)]
        if any(hasattr(step, "transformers") for _, step in steps):
            fitting, testing = train.to_frame(), test.to_frame()
        else:
            fitting, testing = complete(train, test, one_hot=self.one_hot)
        (last, final), y = steps[-1], known.codes if known.classes else known.values
        try:
            model.fit(fitting, y, **_weighting(last, final, known.weights))
        except (ValueError, TypeError) as error:
            raise InputError(f"{self.name} could not be fitted: {error}") from error
        if not known.classes:
            return np.reshape(model.predict(testing), (-1, 1))
        predicted = np.zeros((len(test.matrix), len(known.classes)))
        predicted[:, model.classes_] = _probabilities(model, testing)
        return predicted

    fit_predict = predict


def _weighting(step: str, final: Any, weights: Numbers) -> dict[str, Numbers]:
    if np.all(weights == 1):
        return {}
    if not has_fit_parameter(final, "sample_weight"):
        raise ValueError("it takes no sample weights")
    return {f"{step}__sample_weight" if step else "sample_weight": weights}


def _probabilities(model: Any, matrix: Any) -> Numbers:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(matrix)
    if hasattr(model, "decision_function"):
        margins = model.decision_function(matrix).reshape(len(matrix), -1)
        return objective_for(len(model.classes_)).inverse_link(margins)
    return model.predict(matrix)[:, None] == model.classes_


def _forest(task: str, seed: int) -> Estimator:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    kind, leaf = (RandomForestRegressor, 1) if task == "regression" else (RandomForestClassifier, 3)
    forest = kind(50, min_samples_leaf=leaf, max_features=0.5, random_state=seed)
    return Estimator(forest, "forest", one_hot=False)


def task_of(estimator: Any) -> str:
    """The task that an estimator object implies, or "auto" for a name."""
    if isinstance(estimator, str):
        return "auto"
    if not isinstance(estimator, type) and hasattr(estimator, "__sklearn_tags__"):
        if is_classifier(estimator):
            return "classification"
        if is_regressor(estimator):
            return "regression"
    raise InputError(f"The estimator {estimator!r} is no scikit-learn classifier or regressor.")


def loss_of(estimator: Any) -> str:
    """The loss that an estimator object minimises, if it is one of `POWERS`, or else "auto"."""
    final = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    if isinstance(final, TweedieRegressor):
        named = {power: name for name, power in POWERS.items()}
        return named.get(final.power, "tweedie" if final.power else "squared")
    words = [type(final).__name__, *(getattr(final, key, "") for key in ("loss", "objective"))]
    return next((loss for loss in POWERS if loss in f"{words}".lower()), "auto")


def make_model(estimator: Any, target: Target, seed: int) -> Model:
    if estimator == "lightgbm":
        return Boosting(seed)
    if estimator == "linear":
        return Linear()
    if estimator == "forest":
        return _forest(target.task, seed)
    if isinstance(estimator, str):
        hint = suggestion(estimator, NAMED_MODELS)
        raise InputError(f"The model is lightgbm, forest or linear, not {estimator!r}.{hint}")
    final = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    name = type(final).__name__
    if task_of(estimator) != target.task:
        raise InputError(f"{name} does not fit the task, which is {target.task}.")
    unseeded = [
        key
        for key, value in estimator.get_params().items()
        if key.endswith("random_state") and value is None
    ]
    seeded = clone(estimator).set_params(**dict.fromkeys(unseeded, seed))
    return Estimator(seeded, name, _is_linear(final))


def _is_linear(estimator: Any) -> bool:
    """Whether it is one of scikit-learn's linear models, or like them has `coef_` once fitted."""
    if any(base.__module__.startswith("sklearn.linear_model.") for base in type(estimator).mro()):
        return True
    X = np.random.default_rng(0).random((30, 2))
    with suppress(Exception):  # what cannot fit these rows is left to the general search
        y = (X[:, 0] > 0.5).astype(int) if is_classifier(estimator) else X.sum(axis=1)
        return hasattr(clone(estimator).fit(X, y), "coef_")
    return False
