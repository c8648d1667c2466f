"""A place gets one feature: a smooth map of its whole effect."""

import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureEngineer, FeatureSet

MAP = "place_map(latitude, longitude)"


def towns(seed=0, rows=3_000):
    """Prices rise to the north, and around two towns."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"latitude": rng.uniform(50, 52, rows), "longitude": rng.uniform(3, 5, rows)})
    near = [np.hypot(X.latitude - a, X.longitude - b) for a, b in [(50.5, 3.5), (51.4, 4.6)]]
    truth = X.latitude + 4 * sum(np.exp(-((each / 0.25) ** 2)) for each in near)
    return X, truth + rng.normal(0, 0.5, rows), truth


@pytest.fixture(scope="module")
def engineer():
    return FeatureEngineer(estimator="linear").fit(*towns()[:2])


def test_one_map_holds_the_whole_effect_of_a_place_on_new_rows(engineer):
    assert engineer.features_.formula.tolist() == [MAP]
    X, _, truth = towns(seed=1)
    found = engineer.feature_set_.compute(X).iloc[:, 0]
    assert (found - (truth - truth.mean())).abs().mean() < 0.15


def test_the_report_draws_it_with_north_at_the_top(engineer):
    from kgfe.report import plots

    report = engineer.report()
    picture = plots.heat_map(report.summary["features"][0])
    squares = pd.DataFrame(picture["squares"], columns=["x", "y", "kind", "depth"])
    highest = squares[squares.kind == "high"].nlargest(1, "depth").iloc[0]
    assert highest.y < squares.y.mean() and highest.x > squares.x.mean()
    assert report.to_html().count('<rect class="high"') == (squares.kind == "high").sum()


def test_a_missing_place_gets_the_average_unless_many_rows_had_none():
    X, y, _ = towns()
    unknown, lacks = X[:1] * np.nan, X.index < 300
    assert FeatureSet([MAP]).fit(X, y).compute(unknown).iloc[0, 0] == 0
    learned = FeatureSet([MAP]).fit(X.mask(pd.Series(lacks), axis=0), y + 5 * lacks)
    assert learned.compute(unknown).iloc[0, 0] == pytest.approx(0.9 * 5, abs=0.3)


def test_a_monotone_coordinate_gets_a_curve_and_no_map():
    engineer = FeatureEngineer(estimator="linear", monotone={"latitude": "rising"})
    found = engineer.fit(*towns()[:2]).features_.formula.tolist()
    assert MAP not in found and "curve(longitude)" in found
