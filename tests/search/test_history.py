"""The search on tables with history: what it finds, how it splits, and what it may not see."""

import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureEngineer, KgfeError, Related
from kgfe.engine.run_record import RunRecord
from kgfe.formula import columns_of, reads_events

START, DAY = pd.Timestamp("2022-01-01"), pd.Timedelta(days=1)
WORDS = {"amount": "Amount paid, in EUR", "balance": "Account balance, in EUR", "kind": "Kind"}


def loans(seed=0, rows=900):
    """The target follows the fees paid in the last 90 days."""
    rng, count = np.random.default_rng(seed), 40 * rows
    X = pd.DataFrame({"account": range(rows), "income": rng.uniform(20, 90, rows)})
    X["applied_at"] = START + rng.integers(400, 700, rows) * DAY
    paid = pd.DataFrame({"account": rng.integers(rows, size=count)})
    paid["paid_at"] = START + rng.integers(0, 730, count) * DAY
    paid["amount"], paid["balance"] = rng.uniform(5, 50, count), rng.uniform(0, 900, count)
    paid["kind"] = rng.choice(["fee", "interest"], count)
    age = (X.applied_at[paid.account].to_numpy() - paid.paid_at) / DAY
    fees = (paid.amount * (paid.kind == "fee") * age.between(1, 90)).groupby(paid.account).sum()
    return X, fees + rng.normal(0, 10, rows), paid


def fitted(X, y, paid, columns=WORDS, **settings):
    related = {"payments": Related(paid, on="account", time="paid_at", columns=columns)}
    return FeatureEngineer(related=related, time="applied_at", **settings).fit(X, y)


def read(engineer):
    return {name for each in engineer.feature_set_.features_ for name in columns_of(each.formula)}


@pytest.mark.parametrize("estimator", ["lightgbm", "linear"])
def test_a_planted_window_is_found_and_explained(estimator):
    X, y, paid = loans()
    engineer = fitted(X, y, paid, estimator=estimator)
    features = engineer.features_
    assert engineer.feature_set_.run_["gain"]["percent"] > 50
    assert '"90 days"' in features.formula[0] and len(features) <= 50
    assert (features.verdict == "accepted").all() and features.explanation.all()
    assert not engineer.candidates_.formula.str.contains(
        "sum_over(payments.balance", regex=False
    ).any()
    if estimator == "linear":
        assert engineer.transform(X).notna().all(axis=None)


@pytest.mark.parametrize("estimator", ["lightgbm", "linear"])
def test_nothing_is_kept_for_a_shuffled_target(estimator):
    X, y, paid = loans(1)
    assert fitted(X, y.sample(frac=1, random_state=0), paid, estimator=estimator).features_.empty


@pytest.mark.parametrize("estimator", ["lightgbm", "linear"])
def test_idle_events_add_nothing_where_the_main_table_predicts(estimator):
    X, _, paid = loans(1)
    y = X.income + np.random.default_rng(0).normal(0, 15, len(X))
    assert fitted(X, y, paid, estimator=estimator).features_.empty


def test_an_event_at_the_cutoff_cannot_give_the_target_away():
    X, y, paid = loans(2)
    y = y.sample(frac=1, random_state=0).to_numpy()
    telling = X.assign(paid_at=X.applied_at, amount=y, balance=y, kind="fee")[list(paid)]
    assert fitted(X, y, pd.concat([paid, telling])).features_.empty


def test_an_outcome_that_is_dated_too_early_is_a_leak():
    X, y, paid = loans(2)
    telling = X.assign(paid_at=X.applied_at - DAY / 2, amount=1.0, balance=y, kind="fee")
    engineer = fitted(X, y, pd.concat([paid, telling[list(paid)]]))
    assert "payments.balance" in engineer.feature_set_.run_["leaks"][0]
    assert "payments.balance" not in read(engineer)


def test_a_protected_column_of_a_related_table_is_not_read():
    X, y, paid = loans(3)
    paid["gender"] = paid.kind.map({"fee": "F", "interest": "M"})
    engineer = fitted(X, y, paid.drop(columns="kind"), {"amount": WORDS["amount"]})
    assert "payments.amount" in read(engineer) and "payments.gender" not in read(engineer)


def panel(seed=0, restarts=False):
    """Sales that follow a shop's own earlier sales."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(15, 40, 40) if restarts else np.full(40, 30)
    X = pd.DataFrame({"shop": np.repeat(range(40), lengths)})
    step = X.groupby("shop").cumcount() + 1
    X["step"], X["s1"] = step if restarts else START + step * DAY, rng.normal(size=len(X))
    walk = pd.Series(rng.normal(size=len(X))).groupby(X.shop).cumsum()
    return X, (walk + 50).rename("sales")


def test_earlier_targets_are_read_only_with_a_horizon_and_folds_leave_its_gap():
    X, y = panel()
    assert "earlier.sales" not in read(FeatureEngineer(time="step", history="shop").fit(X, y))
    engineer = FeatureEngineer(time="step", history="shop", horizon="3 days").fit(X, y)
    assert "earlier.sales" in read(engineer)
    for train, test in engineer.study_.record.folds:
        assert X.step[test].min() - X.step[train].max() == 3 * DAY
    known = X.step <= (last := START + 20 * DAY) - 3 * DAY
    told, retold = (X.assign(sales=each) for each in (y, y.where(known, 999)))
    now = [engineer.transform(each)[X.step <= last] for each in (told, retold)]
    pd.testing.assert_frame_equal(*now)


def test_folds_go_by_entity_where_the_clock_restarts_or_all_cutoffs_are_the_same():
    X, _ = panel(restarts=True)
    y = X.s1.groupby(X.shop).shift().fillna(0) + np.random.default_rng(1).normal(0, 0.3, len(X))
    engineer = FeatureEngineer(time="step", history="shop").fit(X, y)
    assert all(set(X.shop[a]).isdisjoint(X.shop[b]) for a, b in engineer.study_.record.folds)
    assert reads_events(engineer.feature_set_.features_[0].formula) and "shop" not in read(engineer)
    X, y, paid = loans(rows=200)
    run = RunRecord.read(fitted(X.assign(applied_at=START + 500 * DAY), y, paid).feature_set_.run_)
    assert run.structure.entity == ("account",) and not run.structure.clock


def test_a_lookup_gives_features():
    X, _, _ = loans(rows=400)
    limits = pd.DataFrame({"account": X.account, "limit": X.income.to_numpy()[::-1] * 90})
    related = {
        "cards": Related(limits[::-1], on="account", columns={"limit": "Credit limit, in EUR"})
    }
    y = limits.limit + np.random.default_rng(0).normal(0, 900, 400)
    assert "cards.limit" in read(FeatureEngineer(related=related).fit(X, y))


def test_a_horizon_needs_a_time_with_a_unit():
    X, y = panel(restarts=True)
    with pytest.raises(KgfeError, match="needs `time`"):
        FeatureEngineer(horizon=3).fit(X, y)
    with pytest.raises(KgfeError, match="no known unit"):
        FeatureEngineer(time="step", history="shop", horizon="3 days").fit(X, y)
