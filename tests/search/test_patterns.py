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


def confounded(effect=-1):
    """`q` lowers the cost, but rises with `p`, which raises it more."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"q": rng.uniform(0, 20, ROWS), "r": rng.normal(size=ROWS)})
    X["p"] = X.q + rng.normal(0, 2, ROWS)
    return X, (3 * X.p + effect * X.q + 9 * X.r).rename("cost") + rng.normal(0, 1, ROWS)


def test_a_curve_is_set_beside_raw_data_that_run_the_other_way():
    X, y = confounded()
    text = told("curve(q)", X, y)
    bands = np.array(re.findall(r"([\d.]+) up to ([\d.]+)", text), dtype=float)
    true = y.groupby(np.searchsorted(bands[:, 1], X.q)).mean()
    fall = re.search(r"lowers the expected value of cost by (\d+)", text)
    assert float(fall[1]) == pytest.approx(19, abs=2)
    assert bands[:, 1] == pytest.approx([5, 10, 15], abs=1)
    assert bands[:, 0] == pytest.approx(true[:3], rel=0.01)


def test_the_confounder_is_named_and_allowed_for():
    X, y = confounded()
    low, cut, *adjusted = re.search(
        r"chiefly in p, which averages (\S+) in the rows up to (\S+) and .* the same data give "
        r"(\S+), (\S+), (\S+) and (\S+)\. ",
        told("curve(q)", X, y),
    ).groups()
    assert float(low) == pytest.approx(X.p[X.q <= float(cut)].mean(), rel=0.01)
    assert np.diff(np.array(adjusted, dtype=float)) == pytest.approx([-5] * 3, abs=1)


def test_raw_data_that_only_overstate_a_curve_need_no_confounder():
    assert "other inputs too" not in told("curve(q)", *confounded(effect=1))


def test_a_missing_value_is_set_beside_its_rows_and_what_else_they_lack():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(0, 10, (2 * ROWS, 2)), columns=["p", "q"])
    luck = rng.random(len(X))
    score = 0.2 * X.q - 2 + 2 * (luck < 0.1) - 2 * (luck < 0.3)
    y = pd.Series(1 * (rng.logistic(score) > 0), name="late")
    text = told("curve(q)", X.assign(q=X.q.mask(luck < 0.1), p=X.p.mask(luck < 0.3)), y)
    raw, *adjusted = re.search(
        r'There, late is "1" in (\d+)%.* chiefly in p, which is missing in 100% there and 2\d% '
        r"elsewhere.* give (\d+)% and (\d+)%",
        text,
    ).groups()
    assert float(raw) == pytest.approx(100 * y[luck < 0.1].mean(), abs=0.5)
    assert float(adjusted[0]) > 2 * float(adjusted[1])


def test_a_cross_is_told_as_an_interaction():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({key: rng.choice(["a", "b"], ROWS) for key in ("kind", "shop")})
    y = ((X.kind == "a") * (5 + 3 * (X.shop == "a"))).rename("cost") + rng.normal(0, 0.1, ROWS)
    found = re.search(r"that gap by (\S+) where shop is", told("effect(cross(kind, shop))", X, y))
    assert float(found[1]) == pytest.approx(3, rel=0.1)


def test_the_raw_data_of_few_rows_are_not_told():
    X = pd.DataFrame(
        {"q": np.r_[np.zeros(ROWS - 9), np.linspace(0.3, 9.1, 9)], "p": np.arange(ROWS) % 7}
    )
    y = X.p.rename("cost") + np.random.default_rng(0).normal(size=ROWS)
    assert "raw data" not in told("curve(q)", X, y)


def test_a_map_is_told_by_its_lowest_and_highest_places():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"latitude": rng.uniform(50, 52, ROWS), "longitude": rng.uniform(3, 5, ROWS)})
    part = -10 * np.hypot(X.latitude - 51.5, X.longitude - 4).rename("cost")
    text = told("place_map(latitude, longitude)", X, part + rng.normal(0, 0.1, ROWS))
    size, *top = re.search(r"cost by (\S+)\. .* highest around \((\S+), (\S+)\)", text).groups()
    ends = part.nlargest(ROWS // 10).mean() - part.nsmallest(ROWS // 10).mean()
    assert float(size) == pytest.approx(ends, rel=0.1)
    assert list(map(float, top)) == pytest.approx([51.5, 4], abs=0.15)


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
