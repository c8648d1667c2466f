"""Holdouts under other losses, and of features that read the target."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import mean_poisson_deviance
from sklearn.preprocessing import StandardScaler

import kgfe
from kgfe.report import Report
from kgfe.review import Review, curate, evaluate

INPUTS = ["age", "power", "years"]


@pytest.fixture(scope="module")
def policies():
    """Claims per year are highest for the young and the old."""
    random, rows = np.random.default_rng(0), 3_000
    table = pd.DataFrame({"age": random.uniform(18, 80, rows), "power": random.normal(size=rows)})
    table["years"] = random.uniform(0.1, 1, rows)
    rate = np.exp(((table["age"] - 49) / 22) ** 2 + 0.2 * table["power"] - 1)
    return table.assign(claims=random.poisson(rate * table["years"]))


def test_the_deviance_is_that_of_a_glm_with_an_offset(policies):
    train, holdout = policies[:2_000], policies[2_000:]
    made = kgfe.FeatureSet({"far": "(age - 49) ** 2"}).fit(train[INPUTS])
    glm = PoissonRegressor(alpha=1e-9)
    result = evaluate(made, train, holdout, target="claims", exposure="years", estimator=glm)
    X = made.transform(policies[INPUTS]).drop(columns="years")
    X, rate = StandardScaler().fit_transform(X), policies["claims"] / policies["years"]
    predicted = glm.fit(X[:2_000], rate[:2_000], train["years"]).predict(X[2_000:])
    expected = mean_poisson_deviance(rate[2_000:], predicted, sample_weight=holdout["years"])
    assert (result.loss, result.metric) == ("poisson", "deviance")
    assert result.gain.after == pytest.approx(expected, rel=1e-3)
    assert result.model_gap.raw.percent > 5
    text = Report.of(made, evaluation=result).to_markdown()
    assert "under the Poisson loss and the exposure years" in text and "| Exposure |" in text


def test_a_change_refits_the_shapes_that_a_holdout_then_scores(policies):
    train, holdout = policies[:2_000], policies[2_000:]
    empty = kgfe.FeatureSet([], {"age": "Age of the driver, in years"}).fit(train[INPUTS])
    review = Review(empty, train, "claims", exposure="years", estimator="linear")
    assert "excluded" in review.judge("years * 2").reason
    both = curate(empty, add={"line": "curve(age)", "bands": "bins(age)"}, review=review)
    alone = curate(both, train, drop="bands")
    direct = curate(empty, add={"line": "curve(age)"}, review=review)
    assert alone.state_.shapes == direct.state_.shapes != {"line": both.state_.shapes["line"]}
    result = evaluate(alone, train, holdout)
    assert result.gain.percent > 5 and result.findings == []


@pytest.mark.parametrize("fitted_rows", [900, 1_800])
def test_supervised_features_gain_nothing_on_a_shuffled_target(fitted_rows):
    """Also if the set was fitted on the holdout too."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"a": random.normal(size=1_800), "b": random.normal(size=1_800)})
    table["shop"] = random.integers(0, 60, 1_800).astype(str)
    table["y"] = random.permutation(table["a"] + table["shop"].astype(int) % 2 > 0.5)
    formulas = ["woe(a)", "category_woe(shop)", "surface(a, b)", "target_mean(shop)"]
    known = table[:fitted_rows]
    made = kgfe.FeatureSet(formulas).fit(known.drop(columns="y"), known["y"])
    result = evaluate(made, table[:900], table[900:], target="y", estimator="linear")
    assert result.gain.percent < 0.1 + result.gain.standard_error
    assert any("Learned again" in each for each in result.findings) == (fitted_rows > 900)
