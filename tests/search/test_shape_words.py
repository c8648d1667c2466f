"""An explanation tells what the fitted table does, with figures that the table bears out."""

import re

import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureEngineer

ROWS = 4_000


def told(formula, X, y):
    engineer = FeatureEngineer(estimator="linear", require=[formula]).fit(X, y)
    return engineer.features_.set_index("formula").explanation[formula]


def test_a_valley_is_told_as_a_fall_and_a_rise_of_the_true_size():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"q": rng.uniform(0, 20, ROWS)})
    y = (X.q - 10).abs().rename("cost") + rng.normal(0, 0.1, ROWS)
    found = re.search(
        r"to (\S+) lowers the expected value of cost by (\S+); going .* raises it by (\S+)\.",
        told("curve(q)", X, y),
    )
    assert list(map(float, found.groups())) == pytest.approx([10, 10, 10], abs=1)


def test_groups_are_told_by_their_extremes_as_a_factor_of_the_odds():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"kind": rng.choice(["a", "b", "c"], ROWS)})
    y = pd.Series(np.where(rng.logistic(X.kind.map({"a": 0, "b": -1, "c": 1})) > 0, "yes", "no"))
    found = re.search(
        r'\(b\) to the highest \(c\) raises the odds that late is "yes" by a factor of (\S+)\.',
        told("category_woe(kind)", X, y.rename("late")),
    )
    assert float(found[1]) == pytest.approx(np.exp(2), rel=0.2)


@pytest.mark.parametrize(("sign", "way"), [(1, "widens"), (-1, "narrows")])
def test_a_two_way_table_is_told_as_a_change_in_the_stronger_effect(sign, way):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(0, 10, (ROWS, 2)), columns=["p", "q"])
    y = (X.p * (10 + sign * (X.q - 5)) / 10).rename("cost") + rng.normal(0, 0.1, ROWS)
    found = re.search(
        r"cost is higher if p is .* The table (\w+) that gap by (\S+) where q is \S+ or more",
        told("surface(p, q)", X, y),
    )
    # The two sides of any cut of either column differ by 5 on average.
    assert (found[1], float(found[2])) == (way, pytest.approx(5 * 5 / 10, rel=0.1))


def test_a_two_way_table_is_set_beside_the_four_means_of_the_raw_data():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(0, 10, (ROWS, 2)), columns=["p", "q"])
    y = (X.p * (X.q + 5)).rename("cost") + rng.normal(0, 0.1, ROWS)
    q, first, p, *means = re.search(
        r"where q is (\S+) or more. The raw data show this too: there, cost averages (\S+) if p is "
        r"(\S+) or more, against (\S+) if not; elsewhere, (\S+) against (\S+)\. ",
        told("surface(p, q)", X, y),
    ).groups()
    true = y.groupby([X.q < float(q), X.p < float(p)]).mean()
    assert list(map(float, [first, *means])) == pytest.approx(true.tolist(), rel=0.01)


def test_a_curve_is_set_beside_raw_data_that_run_the_other_way():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"q": rng.uniform(0, 20, ROWS)})
    X["p"] = X.q + rng.normal(0, 2, ROWS)
    y = (3 * X.p - X.q).rename("cost") + rng.normal(0, 1, ROWS)
    text = told("curve(q)", X, y)
    bands = np.array(re.findall(r"(\S+) up to ([\d.]+)", text), dtype=float)
    true = y.groupby(np.searchsorted(bands[:, 1], X.q)).mean()
    fall = re.search(r"lowers the expected value of cost by (\d+)", text)
    assert float(fall[1]) == pytest.approx(19, abs=2)
    assert bands[:, 1].tolist() == [5, 10, 15]
    assert bands[:, 0] == pytest.approx(true[:3], rel=0.01)


def test_the_raw_data_of_few_rows_are_not_told():
    X = pd.DataFrame(
        {"q": np.r_[np.zeros(ROWS - 9), np.linspace(0.3, 9.1, 9)], "p": np.arange(ROWS) % 7}
    )
    y = X.p.rename("cost") + np.random.default_rng(0).normal(size=ROWS)
    assert "raw data" not in told("curve(q)", X, y)


def test_a_table_of_a_place_is_told_as_a_map():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"latitude": rng.uniform(50, 52, ROWS), "longitude": rng.uniform(3, 5, ROWS)})
    part = 10 * (X.latitude - 51) * (X.longitude - 4)
    text = told("surface(latitude, longitude)", X, part.rename("cost") + rng.normal(0, 0.1, ROWS))
    found = re.search(r"a smooth map\. .* of cost by (\S+)\.", text)
    assert float(found[1]) == pytest.approx(np.ptp(part.quantile([0.05, 0.95])), rel=0.1)


def test_a_condition_is_told_by_how_often_it_holds_and_the_target_on_either_side():
    X = pd.DataFrame({"q": np.arange(ROWS) % 100, "p": np.arange(ROWS) % 7})
    y = pd.Series(np.arange(ROWS) // 100 % 10 < np.where(X.q > 74, 6, 1), name="late").astype(int)
    assert (
        'It holds in 25% of rows. There, late is "1" in 60%, against 10% where it does not hold.'
        in told("q > 74", X, y)
    )


def test_a_condition_that_few_rows_meet_does_not_tell_their_target():
    X = pd.DataFrame({"q": np.arange(ROWS) % 1000 * 1.5, "p": np.arange(ROWS) % 7})
    y = X.p.rename("cost") + np.random.default_rng(0).normal(size=ROWS)
    text = told("q > 1498", X, y)
    assert "It holds in under 1% of rows." in text and "averages" not in text
