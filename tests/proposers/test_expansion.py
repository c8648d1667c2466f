import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureEngineer, KgfeError


@pytest.fixture(scope="module")
def table():
    """A target that follows a difference which makes no sense."""
    random, rows = np.random.default_rng(0), 600
    X = pd.DataFrame(
        {
            "weight_kg": random.uniform(50, 110, rows),
            "height_cm": random.uniform(140, 200, rows),
            "region": random.choice(["north", "south", "east"], rows),
            "visit": pd.Timestamp("2022-01-01")
            + pd.to_timedelta(random.integers(900, size=rows), "D"),
        }
    )
    return X, X.height_cm - X.weight_kg + random.normal(0, 4, rows)


def test_it_expands_without_regard_to_meaning_and_marks_what_it_keeps(table):
    engineer = FeatureEngineer(agents="expansion").fit(*table)
    assert set(engineer.candidates_.formula) >= {
        "height_cm + weight_kg",
        "height_cm / weight_kg",
        "weight_kg / height_cm",
        "group_std(height_cm, region)",
        "frequency(region)",
        "weekday(visit)",
    }
    best = engineer.features_.iloc[0]
    assert best.formula in ("height_cm - weight_kg", "weight_kg - height_cm")
    assert (best.agent, best.verdict, best.rule) == ("expansion", "rejected", "dimension-mismatch")


def test_the_budget_cuts_every_kind_alike(table, tmp_path):
    lineup = tmp_path / "small.toml"
    lineup.write_text('rounds = 1\nenforce = false\n[[proposers]]\nkind = "expansion"\nbudget = 3')
    engineer = FeatureEngineer(agents=lineup, estimator="linear").fit(*table)
    proposed = {each.proposal.formula.operator for each in engineer.study_.record.outcomes}
    assert proposed == {"year", "+", "frequency"}


def test_a_misspelt_setting_is_named(table, tmp_path):
    (lineup := tmp_path / "odd.toml").write_text('[[proposers]]\nkind = "expansion"\nbudjet = 3')
    with pytest.raises(KgfeError, match="Did you mean 'budget'"):
        FeatureEngineer(agents=lineup, estimator="linear").fit(*table)
