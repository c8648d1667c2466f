"""LightGBM, with early stopping."""

import sys
from dataclasses import dataclass
from statistics import median_low
from typing import Any

import numpy as np

from kgfe.engine.design import Design, parts
from kgfe.engine.folds import Fold
from kgfe.engine.target import Target
from kgfe.errors import KgfeError
from kgfe.formula.arrays import Numbers

STRIDE = 4
"""How many trees are added between two looks at the test error."""
OPENMP_REMEDIES = {
    "darwin": "It needs OpenMP: run `brew install libomp`.",
    "linux": "It needs OpenMP: run `apt-get install libgomp1`, or install your system's libgomp.",
    "win32": "It needs OpenMP: install the Microsoft Visual C++ Redistributable.",
}


@dataclass
class Boosting:
    seed: int
    learning_rate: float = 0.11
    max_trees: int = 160
    name = "lightgbm"
    boosted = takes_missing = True
    linear = clips_inputs = False

    def predict(self, train: Design, known: Target, test: Design, unseen: Target) -> Numbers:
        return self.explain(train, known, test, unseen)[0]

    def fit_predict(
        self, train: Design, known: Target, test: Design, tuning: list[Fold]
    ) -> Numbers:
        trees = median_low(self._tuned(*parts(train, known, fold))[1] for fold in tuning)
        booster = self.start(train, known)
        for grown in range(STRIDE, trees + 1, STRIDE):
            self._grow(booster, grown)
        return _predictions(booster, trees, test, known)

    def explain(
        self, train: Design, known: Target, test: Design, unseen: Target
    ) -> tuple[Numbers, Numbers]:
        """Predictions, and each column's share of the split gain."""
        booster, trees = self._tuned(train, known, test, unseen)
        return _predictions(booster, trees, test, known), gain_shares(booster)

    def _tuned(self, train: Design, known: Target, test: Design, unseen: Target) -> tuple[Any, int]:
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
        """Adds a stride of trees, and raises the learning rate as trees are added."""
        if trees % (8 * STRIDE) == 0 and trees <= 24 * STRIDE:
            booster.reset_parameter({"learning_rate": self.learning_rate + trees / 480})
        for _ in range(STRIDE):
            booster.update()

    def trained(self, train: Design, known: Target, trees: int, **changes: Any) -> Any:
        """A booster with that many trees, at a constant learning rate and with no early stop."""
        booster = self.start(train, known, **changes)
        for _ in range(trees):
            booster.update()
        return booster

    def start(self, train: Design, known: Target, **changes: Any) -> Any:
        """A LightGBM booster with no trees yet. One thread, so that `n_jobs` changes nothing."""
        settings = {
            **known.objective.lightgbm,
            "learning_rate": self.learning_rate,
            "min_data_in_leaf": 10,
            "bagging_fraction": 0.8,
            "bagging_freq": 1,
            # No columns are sampled, or a mere copy of a strong one would seem to help.
            "bin_construct_sample_cnt": 5_000,
            "force_col_wise": True,
            "num_threads": 1,
            "seed": self.seed,
            "verbosity": -1,
            **changes,
        }
        return import_lightgbm().Booster(settings, _dataset(train, known, params=settings))


def import_lightgbm() -> Any:
    """Imports LightGBM, whose wheels need the system's OpenMP library and do not bring it."""
    try:
        import lightgbm
    except OSError as error:
        cause = str(error).partition("\n")[0]
        remedy = OPENMP_REMEDIES.get(sys.platform, "It needs the system's OpenMP library.")
        raise KgfeError(f"LightGBM cannot load ({cause}). {remedy}") from error
    return lightgbm


def importances(design: Design, target: Target, seed: int) -> Numbers:
    """Each column's share of the split gain in a small boosted model."""
    small = {"max_bin": 63, "num_leaves": 15, "feature_fraction": 0.5}
    return gain_shares(Boosting(seed, learning_rate=0.15).trained(design, target, 50, **small))


def gain_shares(booster: Any) -> Numbers:
    gains = booster.feature_importance("gain")
    return gains / max(gains.sum(), 1e-300)


def _predictions(booster: Any, trees: int, test: Design, known: Target) -> Numbers:
    scores = booster.predict(test.matrix, num_iteration=trees, raw_score=True, num_threads=1)
    return known.objective.inverse_link(scores.reshape(len(test.matrix), -1))


def _dataset(design: Design, target: Target, reference: Any = None, params: Any = None) -> Any:
    return import_lightgbm().Dataset(
        design.matrix,
        target.values,
        weight=None if np.all(target.weights == 1) else target.weights,
        categorical_feature=list(design.categorical),
        reference=reference,
        params=params or reference.params,
    )
