import json

import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureSet


def people(seed, rows=2000):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "weight": rng.normal(75, 12, rows),
            "income": rng.lognormal(10, 1, rows),
            "temp": rng.normal(15, 6, rows),
            "town": rng.choice(list("abcd"), rows),
        }
    )


@pytest.fixture(scope="module")
def features():
    formulas = ["income / weight", "group_mean(temp, town)", "weight > 55", "category(town)"]
    return FeatureSet(formulas).fit(people(0))


def found(drift):
    return {(finding.kind, finding.name) for finding in drift.findings}


@pytest.mark.parametrize("rows", [0, 1, 40, 100, 5000])
def test_the_same_population_raises_nothing(features, rows):
    assert not any(features.drift(people(seed, rows)).sentences for seed in range(1, 11))


@pytest.mark.parametrize(
    ("column", "factor", "offset", "words"),
    [
        ("weight", 2.2046, 0, "pounds in place of kilograms"),
        ("income", 0.001, 0, "thousands in place of units"),
        ("temp", 1.8, 32, "Fahrenheit in place of degrees Celsius"),
    ],
)
def test_another_unit_is_named(features, column, factor, offset, words):
    X = people(1)
    first = features.drift(X.assign(**{column: X[column] * factor + offset})).findings[0]
    assert (first.kind, first.name) == ("unit", column)
    assert words in first.sentence


def test_a_shift_is_no_change_of_unit(features):
    X = people(1)
    assert found(features.drift(X.assign(weight=X.weight - 15))) == {("shift", "weight_above_55")}


def test_missing_values_and_unseen_categories(features):
    X = people(1)
    X.loc[:199, "income"], X.loc[:399, "town"] = np.nan, "z"
    drift = features.drift(X)
    assert {("missing", "income_per_weight"), ("unseen", "town")} <= found(drift)
    assert drift.to_frame().missing_now[0] == 0.1
    assert json.loads(json.dumps(drift.to_dict(), allow_nan=False))["rows"] == 2000


def test_the_index_is_the_textbook_one():
    features = FeatureSet("x").fit(pd.DataFrame({"x": [0] * 50 + [1] * 50}))
    psi = features.drift(pd.DataFrame({"x": [0] * 20 + [1] * 80})).to_frame().psi[0]
    assert psi == pytest.approx(-0.3 * np.log(0.4) + 0.3 * np.log(1.6))


def test_chunks_add_up_to_the_whole(features):
    X = people(1).assign(weight=lambda X: X.weight * 1000)
    chunks = sum(features.drift(X[start : start + 300]) for start in range(0, len(X), 300))
    assert chunks.to_dict() == features.drift(X).to_dict()
