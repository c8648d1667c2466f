"""Scorecards, tariffs and the EBM's time, by the split of protocol.py. See docs/benchmarks.md.

    python benchmarks/suite/scorecards.py scorecard TABLES
    PEERS/bin/python benchmarks/suite/scorecards.py optbinning TABLES

The methods are scorecard, optbinning, tariff, linear, stability, ebm and small_ebm.
Seconds are of CPU. The peers' environment needs optbinning and interpret-core.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from protocol import Split, as_numbers, downstream, score, split
from sklearn.linear_model import LogisticRegression, PoissonRegressor
from sklearn.metrics import log_loss, mean_poisson_deviance, roc_auc_score
from sklearn.model_selection import train_test_split

Figures = dict[str, float]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def engineered(data: Split, seed: int, **settings: Any) -> tuple[Any, Any, Figures]:
    """Both tables with kgfe's features, from the headers alone."""
    import kgfe

    engineer = kgfe.FeatureEngineer(
        estimator="linear", task=data.card["task"], random_state=seed, n_jobs=1, **settings
    )
    train, seconds = timed(lambda: engineer.fit_transform(data.X_train, data.y_train))
    facts = {"features": len(engineer.features_), "seconds": seconds}
    return train, engineer.transform(data.X_test), facts


def gini(data: Split, chances: np.ndarray) -> float:
    return 200 * roc_auc_score(data.y_test, chances[:, 1]) - 100


def scorecard(data: Split, seed: int) -> Figures:
    """A logistic regression on the features alone, and one on them and the raw columns."""
    *both, facts = engineered(data, seed, agents="scorecard")
    train, test = (table.drop(columns=data.X_train.columns) for table in both)
    model = LogisticRegression(max_iter=1000).fit(train, data.y_train)
    beside = downstream("linear", as_numbers(both[0]), True).fit(as_numbers(both[0]), data.y_train)
    with_raw = gini(data, beside.predict_proba(as_numbers(both[1])))
    return {"gini": gini(data, model.predict_proba(test)), "with_raw": with_raw, **facts}


def optbinning(data: Split, seed: int) -> Figures:
    from optbinning import BinningProcess, Scorecard

    train, test = as_numbers(data.X_train), as_numbers(data.X_test)
    keys = dict.fromkeys(train.select_dtypes("category"), object)
    binning = BinningProcess(list(train), categorical_variables=list(keys))
    card = Scorecard(binning, LogisticRegression(max_iter=1000))
    fitting = {"metric_missing": "empirical", "metric_special": "empirical"}
    seconds = timed(lambda: card.fit(train.astype(keys), data.y_train, **fitting))[1]
    return {"gini": gini(data, card.predict_proba(test.astype(keys))), "seconds": seconds}


def tariff(data: Split, seed: int) -> Figures:
    """The Poisson deviance of a GLM without and with the features, and of LightGBM."""
    import lightgbm

    name = data.card["exposure"]
    weights, later = data.X_train[name], data.X_test[name]
    rates = data.y_train / weights

    def deviance(model: Any, test: pd.DataFrame) -> float:
        return mean_poisson_deviance(data.y_test, model.predict(test) * later)

    def glm(*tables: pd.DataFrame) -> float:
        train, test = (as_numbers(table.drop(columns=name)) for table in tables)
        model = downstream("linear", train, False)
        model.steps[-1] = "glm", PoissonRegressor(alpha=1e-4, solver="newton-cholesky")
        return deviance(model.fit(train, rates, glm__sample_weight=weights), test)

    # Small trees, and no category of hundreds of levels: LightGBM's defaults lose to the GLM.
    many = [
        key for key in data.X_train.select_dtypes("category") if data.X_train[key].nunique() > 50
    ]
    train, test = (table.drop(columns=[name, *many]) for table in (data.X_train, data.X_test))
    trees = lightgbm.LGBMRegressor(
        objective="poisson", n_estimators=2000, learning_rate=0.05, num_leaves=7,
        min_child_samples=500, colsample_bytree=0.8, random_state=0, verbose=-1, n_jobs=1,
    )  # fmt: skip
    fit, stop = train_test_split(train.index, test_size=0.2, random_state=0)
    trees.fit(
        train.loc[fit], rates[fit], weights[fit], eval_set=[(train.loc[stop], rates[stop])],
        eval_sample_weight=[weights[stop]], callbacks=[lightgbm.early_stopping(50, verbose=False)],
    )  # fmt: skip
    trees.set_params(n_estimators=trees.best_iteration_).fit(train, rates, weights)
    *both, facts = engineered(data, seed, exposure=name)
    raw = glm(data.X_train, data.X_test)
    return {"glm": raw, "kgfe": glm(*both), "lightgbm": deviance(trees, test), **facts}


def _gain(data: Split, error: float) -> float:
    return 100 * (1 - error / score(data, data.X_train, data.X_test, "linear")["error"])


def linear(data: Split, seed: int) -> Figures:
    train, test, facts = engineered(data, seed)
    raw, trees = (
        score(data, data.X_train, data.X_test, m)["error"] for m in ("linear", "lightgbm")
    )
    error = score(data, train, test, "linear")["error"] if facts["features"] else raw
    return {"gain": 100 * (1 - error / raw), "lightgbm": 100 * (1 - trees / raw), **facts}


def stability(data: Split, seed: int) -> Figures:
    """The share of five searches' gain from features whose ingredients five, or four, keep."""
    import kgfe
    from kgfe.formula import columns_of

    gains = []
    for state in range(seed, seed + 5):
        engineer = kgfe.FeatureEngineer(
            estimator="linear", task=data.card["task"], random_state=state, n_jobs=1
        )
        for feature in engineer.fit(data.X_train, data.y_train).feature_set_.features_:
            gains.append((state, str(sorted(columns_of(feature.formula))), feature.gain))
    found = pd.DataFrame(gains, columns=["state", "columns", "gain"])
    counts, total = found.groupby("columns").state.transform("nunique"), found.gain.sum() or np.nan
    shares = {f"in_{least}": 100 * found.gain[counts >= least].sum() / total for least in (5, 4)}
    return shares | {"gain": total / 5}


def ebm(data: Split, seed: int, **settings: Any) -> Figures:
    """With its own defaults, unless `settings` has others."""
    from interpret import glassbox

    kind = "Classifier" if data.classify else "Regressor"
    model = getattr(glassbox, f"ExplainableBoosting{kind}")(n_jobs=1, **settings)
    train, test = as_numbers(data.X_train), as_numbers(data.X_test)
    seconds = timed(lambda: model.fit(train, data.y_train))[1]
    if data.classify:
        error = log_loss(data.y_test, model.predict_proba(test).clip(1e-4, 1 - 1e-4))
    else:
        error = float(np.abs(data.y_test - model.predict(test)).mean())
    return {"gain": _gain(data, error), "seconds": seconds}


def small_ebm(data: Split, seed: int) -> Figures:
    return ebm(data, seed, outer_bags=2, interactions=10, max_rounds=3000)


def main() -> None:
    every = scorecard, optbinning, tariff, linear, stability, ebm, small_ebm
    methods = {method.__name__: method for method in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=methods)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for folder in options.folders:
        for seed in options.seeds:
            figures = methods[options.method](split(folder, seed), seed)
            print(folder.name, seed, *(f"{k}={v:.5g}" for k, v in figures.items()), flush=True)


if __name__ == "__main__":
    main()
