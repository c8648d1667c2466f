"""The search for linear models: shapes, scorecards and tariffs, and what they may not learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import GammaRegressor, LogisticRegression, PoissonRegressor
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from kgfe import FeatureEngineer, FeatureSet, KgfeError
from kgfe.engineer import LeakWarning
from kgfe.formula import columns_of, is_shape
from kgfe.review import evaluate

WORDS = {
    "loan": "Loan amount, in EUR",
    "value": "Value of the property, in EUR",
    "tenure": "Time with the bank, in years",
}
SUPERVISED = {
    "rate": "target_mean(branch)",
    "effect": "effect(branch)",
    "evidence": "category_woe(branch)",
    "bands": "woe(loan)",
    "curve": "curve(value)",
    "both": "surface(tenure, loan)",
}


def mortgages(seed=0, rows=3_000):
    """Risk rises steeply with loan to value, and is higher where the tenure is missing."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"value": rng.lognormal(12, 0.6, rows).round(-2)})
    X["loan"] = (X.value * rng.uniform(0.2, 1.1, rows)).round(-2)
    X["tenure"] = pd.Series(rng.uniform(0, 30, rows).round()).mask(rng.random(rows) < 0.1)
    X["branch"] = rng.integers(100, size=rows).astype(str).astype(object) + "b"
    score = 5 * (X.loan / X.value) ** 3 - 0.08 * X.tenure.fillna(-10) - 2.5
    return X, pd.Series(1 * (rng.logistic(score) > 0), name="default")


def policies(seed=0, rows=6_000):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"x1": rng.uniform(18, 80, rows), "years": rng.uniform(0.1, 1, rows)})
    rate = np.exp(((X.x1 - 49) / 22) ** 2 - 2)
    return X, pd.Series(rng.poisson(rate * X.years), name="claims"), rate


def formulas(engineer):
    return [each.formula for each in engineer.feature_set_.features_]


def test_an_unknown_column_gets_one_curve_with_round_points():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"q7": rng.uniform(-3, 9, 1_500), "z2": rng.normal(size=1_500)})
    engineer = FeatureEngineer(estimator="linear").fit(
        X, np.sin(X.q7) + 0.2 * X.z2.to_numpy()[::-1]
    )
    assert engineer.features_[["formula", "grade"]].to_numpy().tolist() == [["curve(q7)", "sound"]]
    name = engineer.features_.name[0]
    assert np.corrcoef(engineer.transform(X)[name], np.sin(X.q7))[0, 1] > 0.99
    points = engineer.feature_set_.shape_table(name)["q7"][:-1].astype(float)
    assert np.allclose(points, points.round(2))


def test_with_three_classes_an_unknown_column_gets_a_curve_for_a_class():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"q7": rng.uniform(-9, 9, 1_500), "z2": rng.normal(size=1_500)})
    y = pd.cut(X.q7.abs() + rng.normal(size=1_500), [-99, 3, 6, 99], labels=list("abc"))
    features = FeatureEngineer(estimator="linear").fit(X, y).features_
    assert features.formula.str.startswith("class_curve(q7, ").all() and features.gain.sum() > 30
    assert features.formula.is_unique and "the odds that" in features.explanation[0]


def test_a_sum_is_named_only_with_all_of_its_parts_that_the_table_has():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(50, 300, (600, 4)), columns=["cement", "slag", "fly ash", "water"])
    words = {name: f"{name} in the concrete mix, in kg/m3" for name in X}
    y = X.water / X.iloc[:, :3].sum(axis=1) + rng.normal(0, 0.02, 600)
    tried = FeatureEngineer(columns=words).fit(X, y).candidates_.query("agent == 'concepts'")
    with_slag = tried.formula[tried.formula.str.contains("slag")]
    assert len(with_slag) > 1 and with_slag.str.contains("fly ash").all()


def test_a_rare_condition_that_decides_the_class_leaves_the_curves_their_share():
    rng, rows = np.random.default_rng(0), 6_000
    X = pd.DataFrame(rng.uniform(0, 100, (rows, 3)).round(1), columns=["a", "b", "c"])
    y = ((X.a > 90) & (X.b > 85)) | (rng.logistic(((X.c - 50) / 20) ** 2 - 7) > 0)
    y = y ^ (rng.random(rows) < 0.002)
    features = FeatureEngineer(estimator="linear").fit(X, y).features_.set_index("formula")
    assert features.gain["curve(c)"] > features.gain.sum() / 10


def test_the_shapes_of_near_copies_do_not_grow_to_cancel_each_other():
    rng, rows = np.random.default_rng(0), 5_000
    a, gap = rng.normal(size=rows), rng.normal(size=rows)
    X, y = pd.DataFrame({"a": a, "b": a + gap / 100}), a**2 + gap + rng.normal(0, 0.1, rows)
    shapes = FeatureSet(["curve(a)", "curve(b)"]).fit(X, y).compute(X)
    assert shapes.std().max() < 10 * y.std()


def test_a_named_jump_stays_in_its_table_and_the_column_gets_no_second_shape():
    X, y = mortgages()
    required = "stepped_curve(tenure, 10)"
    engineer = FeatureEngineer(estimator="linear", require=[required]).fit(X, y)
    table = engineer.feature_set_.shape_table(engineer.features_.name[0])
    assert {"10", "11"} <= set(table["tenure"])
    assert [columns_of(each) for each in formulas(engineer)].count(["tenure"]) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_scorecard_has_monotone_bins_of_columns_and_named_ratios(seed):
    X, y = mortgages(seed)
    engineer = FeatureEngineer(estimator="linear", agents="scorecard", columns=WORDS).fit(X, y)
    features = engineer.features_
    assert all(map(is_shape, formulas(engineer)))
    assert (features.formula[0], features.concept[0]) == ("rising_woe(loan / value)", "LoanToValue")
    assert "Loan to value ratio: loan amount divided by" in features.explanation[0]
    table = engineer.feature_set_.shape_table(features.name[0])
    assert (table.value[:-1].diff()[1:] > 0).all() and table.attrs["information_value"] > 0.5
    tenure = engineer.feature_set_.shape_table(features.name[1]).set_index("tenure")
    assert tenure.value.idxmax() == "missing"


def test_a_weight_of_evidence_is_the_log_ratio_of_the_two_shares():
    X = pd.DataFrame({"kind": np.repeat(["a", "b", "rare"], [2_000, 1_000, 5])})
    y = np.r_[np.arange(2_000) < 200, np.arange(1_000) < 400, np.ones(5)].astype(int)
    made = FeatureSet({"w": "category_woe(kind)"}).fit(X, y)
    table = made.shape_table("w").set_index("kind").value
    assert table["a"] == pytest.approx(np.log(200 / 605 / (1_800 / 2_400)), abs=0.02)
    assert table["other or missing"] == 0 and "rare" not in made.to_sql("duckdb")


def test_a_monotone_column_never_turns_and_is_in_no_other_feature():
    X, y, _ = policies()
    engineer = FeatureEngineer(estimator="linear", monotone={"x1": "rising"}).fit(X, y)
    (name,) = engineer.features_.name[engineer.features_.formula.str.contains("x1")]
    assert engineer.transform(X).sort_values("x1")[name].is_monotonic_increasing
    with pytest.raises(KgfeError, match="monotone needs shapes"):
        FeatureEngineer(monotone={"x1": "rising"}).fit(X, y)


@pytest.mark.parametrize("estimator", ["linear", PoissonRegressor(alpha=1e-4)])
def test_a_tariff_learns_the_rate_and_never_reads_the_exposure(estimator):
    X, y, rate = policies()
    engineer = FeatureEngineer(estimator=estimator, exposure="years").fit(X, y)
    assert engineer.feature_set_.run_["loss"] == "poisson"
    assert list(engineer.features_.formula) == ["curve(x1)"]
    assert np.corrcoef(engineer.transform(X).iloc[:, -1], np.log(rate))[0, 1] > 0.97


@pytest.mark.parametrize(
    ("loss", "settings"),
    [
        ("gamma", {"estimator": GammaRegressor(alpha=1e-4)}),
        ("tweedie", {"estimator": "linear", "loss": "tweedie"}),
        ("poisson", {"estimator": "linear", "scoring": "neg_mean_poisson_deviance"}),
    ],
)
def test_each_loss_finds_the_curve_on_the_log_scale(loss, settings):
    X, claims, rate = policies()
    amounts = np.random.default_rng(1).gamma(2, 500, len(X))
    y = {"gamma": amounts * rate, "tweedie": amounts * claims, "poisson": claims}[loss]
    engineer = FeatureEngineer(**settings).fit(X[["x1"]], y)
    assert engineer.feature_set_.run_["loss"] == loss
    assert np.corrcoef(engineer.transform(X[["x1"]]).iloc[:, -1], np.log(rate))[0, 1] > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_on_a_shuffled_target_no_route_gains_from_supervised_features(seed):
    X, y = mortgages(seed)
    y = y.sample(frac=1, random_state=seed).reset_index(drop=True)
    assert FeatureEngineer(estimator="linear", columns=WORDS).fit(X, y).features_.empty

    forced = FeatureEngineer(estimator="linear", require=list(SUPERVISED.values()))
    new = forced.fit_transform(X, y).iloc[:, X.shape[1] :]
    gain = forced.feature_set_.run_["gain"]
    assert gain["percent"] < 2 * gain["standard_error"] + 0.1
    assert max(roc_auc_score(y, column) for _, column in new.items()) < 0.54
    # The same rates are far from idle where each row sees its own target.
    assert roc_auc_score(y, forced.transform(X)[new.columns[0]]) > 0.58

    numbers = X.assign(branch=pd.factorize(X.branch)[0]).fillna(0)
    model = make_pipeline(FeatureSet(SUPERVISED), StandardScaler(), LogisticRegression())
    assert cross_val_score(model, numbers, y, cv=3, scoring="roc_auc").mean() < 0.54

    table = X.assign(default=y)
    made = FeatureSet(SUPERVISED).fit(X[:2_000], y[:2_000])
    held = evaluate(made, table[:2_000], table[2_000:], target="default", estimator="linear").gain
    assert held.percent < 2 * held.standard_error + 0.1


def test_a_scorecard_of_a_shuffled_target_is_empty():
    X, y = mortgages()
    y = y.sample(frac=1, random_state=0).to_numpy()
    assert FeatureEngineer(estimator="linear", agents="scorecard").fit(X, y).features_.empty


def test_the_length_of_follow_up_is_a_leak_of_whether_the_event_came():
    rng, rows = np.random.default_rng(0), 1_500
    X = pd.DataFrame({"age": rng.uniform(30, 80, rows)})
    event, end = rng.exponential(150_000 / X.age), rng.uniform(100, 1_500, rows)
    X["days"], y = np.minimum(event, end).round(), pd.Series(1 * (event < end), name="died")
    words = {"days": "Follow-up time, in days"}
    with pytest.warns(LeakWarning, match="days"):
        engineer = FeatureEngineer(estimator="linear", columns=words).fit(X, y)
    assert not engineer.features_.formula.str.contains("days").any()


def test_a_curve_of_rare_claims_turns_though_it_explains_little():
    rng, rows = np.random.default_rng(0), 60_000
    X = pd.DataFrame({"x1": rng.uniform(18, 90, rows)})
    rate = 0.1 * np.exp(((X.x1 - 65) / 50) ** 2 + (X.x1 > 80) * 0.2)
    made = FeatureEngineer(estimator="linear").fit(X, rng.poisson(rate)).feature_set_
    middle, old = made.compute(pd.DataFrame({"x1": [62, 88]})).iloc[:, 0]
    assert old - middle > 0.2


def test_an_impossible_zero_gets_a_slot_of_its_own():
    rng, rows = np.random.default_rng(0), 1_500
    true = rng.normal(125, 15, rows).round()
    X = pd.DataFrame({"sbp": np.where(rng.random(rows) < 0.05, 0, true)})
    y = ((true - 125) / 15) ** 2 + rng.normal(0, 0.3, rows)
    words = {"sbp": "Systolic blood pressure, in mmHg"}
    engineer = FeatureEngineer(estimator="linear", columns=words).fit(X, y)
    assert list(engineer.features_.formula) == ["curve(sbp, 0)"]
    unmeasured, low, usual = engineer.transform(pd.DataFrame({"sbp": [0, 95, 125]})).iloc[:, 1]
    assert usual < unmeasured < low


def test_a_scorecard_follows_the_direction_in_which_the_bins_fit_and_not_the_rank_correlation():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x1": rng.uniform(0, 100, 8_000), "x2": rng.normal(size=8_000)})
    chance = np.where(X.x1 < 4, 0.7, 0.1 + X.x1 / 500)
    y = pd.Series(1 * (rng.random(8_000) < chance))
    assert X.x1.corr(y, method="spearman") > 0
    engineer = FeatureEngineer(estimator="linear", agents="scorecard").fit(X, y)
    assert list(engineer.features_.formula) == ["falling_woe(x1)"]


def test_a_table_just_past_the_limit_of_rows_is_fitted_on_as_many_as_the_limit(monkeypatch):
    monkeypatch.setattr("kgfe.engine.values.MAX_JOINT_ROWS", 2_900)
    fitted = FeatureSet({"shape": "curve(value)"}).fit(*mortgages())
    assert fitted.shape_table("shape").rows.sum() == pytest.approx(2_900, abs=20)
