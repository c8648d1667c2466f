"""The user's model, behind one call: fit on some rows, and predict others."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from kgfe.errors import InputError, suggestion
from kgfe.formula.values import Numbers
from kgfe.scoring.design import Design, complete
from kgfe.scoring.folds import Fold
from kgfe.scoring.logistic import chances, fit_logistic
from kgfe.scoring.metrics import usual_error
from kgfe.scoring.target import Target

STRIDE = 4


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def linear(self) -> bool: ...

    def predict(self, train: Design, known: Target, test: Design, unseen: Target) -> Numbers:
        """A row per test row: the value, or each class's chance.

        `unseen` only tunes the model's own size (trees, or a penalty), with and without new
        features alike. That takes less noise into the comparison than a further split would.
        """

    def fit_predict(self, train: Design, known: Target, test: Design, tuning: Fold) -> Numbers:
        """The same for a true holdout: the size is tuned on a fold of the training rows."""


def parts(design: Design, target: Target, fold: Fold) -> tuple[Design, Target, Design, Target]:
    """What `Model.predict` takes for a fold."""
    train, test = fold
    return design.take(train), target.take(train), design.take(test), target.take(test)


@dataclass(frozen=True)
class Boosting:
    seed: int
    learning_rate: float = 0.11
    max_trees: int = 160
    name = "lightgbm"
    linear = False

    def predict(self, train: Design, known: Target, test: Design, unseen: Target) -> Numbers:
        booster, trees = self._grown(train, known, test, unseen)
        return _boosted(booster, trees, test, known)

    def fit_predict(self, train: Design, known: Target, test: Design, tuning: Fold) -> Numbers:
        _, trees = self._grown(*parts(train, known, tuning))
        booster = self.start(train, known)
        for grown in range(STRIDE, trees + 1, STRIDE):
            self._grow(booster, grown)
        return _boosted(booster, trees, test, known)

    def explain(
        self, train: Design, known: Target, test: Design, unseen: Target
    ) -> tuple[Numbers, Numbers]:
        """Predictions, and each column's share of the split gain."""
        booster, trees = self._grown(train, known, test, unseen)
        return _boosted(booster, trees, test, known), gain_shares(booster)

    def _grown(self, train: Design, known: Target, test: Design, unseen: Target) -> tuple[Any, int]:
        booster = self.start(train, known)
        booster.add_valid(_dataset(test, unseen, booster.train_set), "unseen")
        best, least = 0, np.inf
        for trees in range(STRIDE, self.max_trees + 1, STRIDE):
            self._grow(booster, trees)
            error = booster.eval_valid()[0][2]
            if error < least * (1 - 5e-4):
                best, least = trees, error
            elif trees - best >= 12:
                break
        return booster, best

    def _grow(self, booster: Any, trees: int) -> None:
        """Steps lengthen: a noisy target stops while they are short, and a deep one gets far."""
        if trees % (8 * STRIDE) == 0 and trees <= 24 * STRIDE:
            booster.reset_parameter({"learning_rate": self.learning_rate + trees / 480})
        for _ in range(STRIDE):
            booster.update()

    def start(self, train: Design, known: Target, **changes: Any) -> Any:
        """A LightGBM booster with no trees yet. One thread, so that `n_jobs` changes nothing."""
        import lightgbm

        classes = len(known.classes)
        settings = {
            "objective": {0: "regression", 2: "binary"}.get(classes, "multiclass"),
            "metric": {0: "l1", 2: "binary_logloss"}.get(classes, "multi_logloss"),
            "num_class": classes if classes > 2 else 1,
            "learning_rate": self.learning_rate,
            "min_data_in_leaf": 10,
            "bagging_fraction": 0.8,
            "bagging_freq": 1,
            "feature_fraction": 0.8,
            "bin_construct_sample_cnt": 5_000,
            "force_col_wise": True,
            "num_threads": 1,
            "seed": self.seed,
            "verbosity": -1,
            **changes,
        }
        return lightgbm.Booster(settings, _dataset(train, known, params=settings))


def gain_shares(booster: Any) -> Numbers:
    gains = booster.feature_importance("gain")
    return gains / max(gains.sum(), 1e-300)


def _boosted(booster: Any, trees: int, test: Design, known: Target) -> Numbers:
    predicted = booster.predict(test.matrix, num_iteration=trees, num_threads=1)
    if len(known.classes) == 2:
        return np.column_stack([1 - predicted, predicted])
    return predicted.reshape(len(test.matrix), -1)


def _dataset(design: Design, target: Target, reference: Any = None, params: Any = None) -> Any:
    import lightgbm

    return lightgbm.Dataset(
        design.matrix,
        target.values,
        weight=None if np.all(target.weights == 1) else target.weights,
        categorical_feature=list(design.categorical),
        reference=reference,
        params=params or reference.params,
    )


@dataclass(frozen=True)
class Linear:
    """Ridge or logistic regression."""

    name = "linear"
    linear = True

    def predict(self, train: Design, known: Target, test: Design, unseen: Target) -> Numbers:
        if known.classes:
            return self._tuned(train, known, test, unseen)[1]
        return self._ridge(train, known, test)

    def fit_predict(self, train: Design, known: Target, test: Design, tuning: Fold) -> Numbers:
        if not known.classes:
            return self._ridge(train, known, test)
        penalty, _ = self._tuned(*parts(train, known, tuning))
        fitting, testing = self._matrices(train, test)
        return chances(testing, fit_logistic(fitting, known, penalty))

    def _matrices(self, train: Design, test: Design) -> tuple[Numbers, Numbers]:
        fitting, testing = complete(train, test, one_hot=True)
        # One extreme row must not decide a comparison of thousands.
        return fitting, testing.clip(fitting.min(axis=0), fitting.max(axis=0))

    def _ridge(self, train: Design, known: Target, test: Design) -> Numbers:
        from sklearn.linear_model import RidgeCV

        fitting, testing = self._matrices(train, test)
        ridge = RidgeCV(np.logspace(-3, 3, 7)).fit(fitting, known.values, known.weights)
        return ridge.predict(testing)[:, None]

    def _tuned(
        self, train: Design, known: Target, test: Design, unseen: Target
    ) -> tuple[float, Numbers]:
        fitting, testing = self._matrices(train, test)
        best, least, coefficients = (0.0, np.empty(0)), np.inf, None
        for penalty in (300, 30, 3, 0.3):
            coefficients = fit_logistic(fitting, known, penalty, coefficients)
            predicted = chances(testing, coefficients)
            if (error := usual_error(unseen, predicted)) >= least:
                break
            best, least = (penalty, predicted), error
        return best


@dataclass(frozen=True)
class Estimator:
    """Any scikit-learn estimator."""

    estimator: Any
    name: str
    linear: bool = False
    one_hot: bool = True

    def predict(self, train: Design, known: Target, test: Design, unseen: Target) -> Numbers:
        return self._predict(train, known, test)

    def fit_predict(self, train: Design, known: Target, test: Design, tuning: Fold) -> Numbers:
        return self._predict(train, known, test)

    def _predict(self, train: Design, known: Target, test: Design) -> Numbers:
        if known.classes and np.ptp(known.codes) == 0:
            return np.tile(known.average(), (len(test.matrix), 1))
        model = clone(self.estimator)
        steps = model.steps if isinstance(model, Pipeline) else [("", model)]
        if any(hasattr(step, "transformers") for _, step in steps):
            fitting, testing = train.to_frame(), test.to_frame()
        else:
            fitting, testing = complete(train, test, one_hot=self.one_hot)
        (last, final), y = steps[-1], known.codes if known.classes else known.values
        try:
            model.fit(fitting, y, **self._weighting(last, final, known.weights))
        except (ValueError, TypeError) as error:
            raise InputError(f"{self.name} could not be fitted: {error}") from error
        if not known.classes:
            return np.reshape(model.predict(testing), (-1, 1))
        predicted = np.zeros((len(test.matrix), len(known.classes)))
        predicted[:, model.classes_] = _class_chances(model, testing)
        return predicted

    def _weighting(self, step: str, final: Any, weights: Numbers) -> dict[str, Numbers]:
        if np.all(weights == 1):
            return {}
        if not has_fit_parameter(final, "sample_weight"):
            raise ValueError("it takes no sample weights")
        return {f"{step}__sample_weight" if step else "sample_weight": weights}


def _class_chances(model: Any, matrix: Any) -> Numbers:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(matrix)
    if hasattr(model, "decision_function"):
        margins = model.decision_function(matrix).reshape(len(matrix), -1)
        return chances(margins, np.eye(margins.shape[1] + 1, margins.shape[1], -1))
    return model.predict(matrix)[:, None] == model.classes_


def _forest(classify: bool, seed: int) -> Estimator:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    kind = RandomForestClassifier if classify else RandomForestRegressor
    leaf = 3 if classify else 1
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


def make_model(estimator: Any, target: Target, seed: int) -> Model:
    if estimator == "lightgbm":
        return Boosting(seed)
    if estimator == "linear":
        return Linear()
    if estimator == "forest":
        return _forest(bool(target.classes), seed)
    if isinstance(estimator, str):
        hint = suggestion(estimator, ["lightgbm", "forest", "linear"])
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
    return Estimator(seeded, name, "linear" in f"{type(final).__module__}{name}".lower())
