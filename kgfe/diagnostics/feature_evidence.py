"""The evidence for each feature of a set: its profile, its own gain and its SHAP share."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from kgfe.diagnostics.association import tracking
from kgfe.diagnostics.profiles import Profiler
from kgfe.engine.dataset import Dataset
from kgfe.engine.design import Design, as_typed, complete_each
from kgfe.engine.folds import Fold
from kgfe.engine.target import Target
from kgfe.features import Feature
from kgfe.formula import Node, Numbers
from kgfe.models.boosting import Boosting
from kgfe.models.choosing import Model
from kgfe.models.linear import fit_glm
from kgfe.scoring.validation import Validator, gathered, tested

OWN_GAIN_FITS = 24
"""Beyond this, fewer folds are used, down to one."""
FIT_ROWS = 4_000
EXPLAINED_ROWS = 300
TREES = 60
PENALTY = 3.0


def noting(feature: Feature, **evidence: Any) -> Feature:
    return replace(feature, evidence=feature.evidence | evidence)


def with_evidence(features: Sequence[Feature], dataset: Dataset) -> list[Feature]:
    """Adds the evidence that needs no model fit, which every `features.json` keeps."""
    found = Profiler(dataset, [each.formula for each in features]).evidence() if features else []
    return [noting(each, **more) for each, more in zip(features, found, strict=True)]


def with_full_evidence(
    features: Sequence[Feature],
    validator: Validator,
    folds: Sequence[Fold],
    baseline: Numbers | None,
    protected: Sequence[str],
) -> tuple[list[Feature], dict[str, Any]]:
    """Adds plots, own gains and tracking of `protected` columns. Also returns SHAP shares."""
    dataset, formulas = validator.dataset, [feature.formula for feature in features]
    evaluate = dataset.evaluator(formulas=formulas)
    evaluate.prepare(formulas)
    new = Design.of([(f.name, evaluate(f.formula)) for f in features], len(dataset.target))
    shap = validator.pool.submit(contributions, dataset, new, validator.model)
    unscored = [each.formula for each in features if "own_gain" not in each.evidence]
    gains = iter(own_gains(validator, unscored, folds, baseline))
    columns = {name: as_typed(dataset.table, name) for name in protected}
    profiler = Profiler(dataset, formulas)
    return [
        noting(
            each,
            plot=asdict(profile) | {"rows": len(profiler.rows)},
            tracks=tracking(evaluate(each.formula), columns),
            own_gain=each.evidence["own_gain"] if "own_gain" in each.evidence else next(gains),
        )
        for each, profile in zip(features, profiler.profiles(), strict=True)
    ], shap.result()


def own_gains(
    validator: Validator, formulas: Sequence[Node], folds: Sequence[Fold], baseline: Numbers | None
) -> list[dict[str, Any]]:
    """Each formula's Gain when added alone to the raw columns, with the `rows` and `folds` scored.

    `baseline` holds the raw columns' predictions for all of `folds`, if they are at hand.
    """
    if not formulas or not folds:
        return [{} for _ in formulas]
    sample = validator.dataset.sample(FIT_ROWS)
    count = max(OWN_GAIN_FITS // len(formulas), 1)
    used = [Fold(*(np.intersect1d(part, sample) for part in fold)) for fold in folds[-count:]]
    if len(sample) == len(validator.dataset.target) or min(len(p) for f in used for p in f) < 2:
        used = list(folds[-count:])
    else:
        baseline = None
    fits = [[validator.submit([node], fold) for fold in used] for node in formulas]
    rows = len(tested(used))
    before = validator.predict([], used) if baseline is None else baseline[-rows:]
    basis = {"rows": rows, "folds": len(used)}
    return [asdict(validator.gain(before, gathered(each), used)) | basis for each in fits]


def contributions(dataset: Dataset, new: Design, model: Model) -> dict[str, Any]:
    """Each input's share of the mean absolute SHAP values, the largest first."""
    rows = dataset.sample(FIT_ROWS)
    raw = dataset.inputs.undated() if model.linear else dataset.inputs
    design, target = raw.take(rows).beside(new.take(rows)), dataset.target.take(rows)
    if model.linear:
        sizes, kind = _linear_shap(design, target), "linear"
        words = f"Exact SHAP values of a {target.objective.regression} regression"
    else:
        sizes, kind = _tree_shap(design, target, dataset.seed), "lightgbm"
        words = f"Tree SHAP values of a LightGBM model of {TREES} trees"
    stand_in = "" if model.name == kind else f", which stands in for {model.name}"
    shares = pd.Series(sizes / max(sizes.sum(), 1e-300)).sort_values(ascending=False, kind="stable")
    return {
        "method": f"{words}{stand_in}, fitted on {len(rows):,} rows.",
        "inputs": [
            {"name": design.names[at], "new": at >= len(raw.names), "share": share}
            for at, share in shares.items()
        ],
    }


def _tree_shap(design: Design, target: Target, seed: int) -> Numbers:
    booster = Boosting(seed).trained(design, target, TREES)
    count = EXPLAINED_ROWS // max(len(target.classes) // 2, 1) + 20
    shown = np.random.default_rng(seed).permutation(len(target))[:count]
    values = booster.predict(design.matrix[shown], pred_contrib=True, num_threads=1)
    by_class = np.abs(values).reshape(len(shown), -1, len(design.names) + 1)[:, :, :-1]
    return np.average(by_class.sum(axis=1), axis=0, weights=target.weights[shown])


def _linear_shap(design: Design, target: Target) -> Numbers:
    """Mean absolute SHAP values of a linear model. An input's is summed over its dummies."""
    from sklearn.linear_model import Ridge

    blocks = complete_each(design)
    if not target.objective.quadratic:
        slopes = fit_glm(np.hstack(blocks), target, PENALTY)[1:]
    else:
        slopes = Ridge(PENALTY).fit(np.hstack(blocks), target.values, target.weights).coef_[:, None]
    parts = np.split(slopes, np.cumsum([block.shape[1] for block in blocks])[:-1])
    sizes = [np.abs(block @ part).sum(axis=1) for block, part in zip(blocks, parts, strict=True)]
    return np.average(sizes, axis=1, weights=target.weights)
