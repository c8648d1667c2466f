"""Holdouts, trials and curation of sets that read related tables and earlier rows."""

import json

import numpy as np
import pandas as pd
import pytest

import kgfe
from kgfe.errors import InputError
from kgfe.features.coverage import HistoryWarning
from kgfe.models.linear import Linear
from kgfe.report import Report
from kgfe.review import Review, curate, evaluate

PAID = 'sum_over(payments.amount, "30 days")'
CALLS = 'count_over(calls.day, "60 days")'
LAST = 'last_over(earlier.load, "all")'
START = pd.Timestamp("2023-01-01")


def days(numbers):
    return (START + pd.to_timedelta(numbers, unit="D")).strftime("%Y-%m-%d")


@pytest.fixture(scope="module")
def bank():
    """Loans in time order, whose loss follows the payments of the last 30 days."""
    random = np.random.default_rng(0)
    key, day = random.integers(0, 100, 4_000), random.integers(0, 400, 4_000)
    amount = random.gamma(2, 50, 4_000).round(2)
    account, applied = random.integers(0, 100, 500), np.sort(random.integers(60, 400, 500))
    seen = (key == account[:, None]) & (day < applied[:, None] - 2) & (day >= applied[:, None] - 30)
    loans = pd.DataFrame({"account": [f"{each:04}" for each in account], "applied": days(applied)})
    loans["income"] = random.lognormal(10, 0.3, 500).round()
    loans["loss"] = seen @ amount + random.normal(0, 40, 500)
    events = pd.DataFrame({"account": [f"{each:04}" for each in key], "day": days(day)})
    return (
        loans[:350],
        loans[350:],
        {"payments": events.assign(amount=amount), "calls": events[::3]},
    )


def related_of(frames):
    paid = {"amount": "Amount paid, in EUR"}
    return {
        "payments": kgfe.Related(
            frames["payments"], "account", "day", columns=paid, delay="2 days"
        ),
        "calls": kgfe.Related(frames["calls"], "account", "day"),
    }


@pytest.fixture(scope="module")
def engineer(bank):
    train, _, frames = bank
    return kgfe.FeatureEngineer(
        estimator="linear",
        columns={"income": "Annual income, in EUR"},
        related=related_of(frames),
        time="applied",
        horizon="20 days",
        require=[PAID],
        max_features=1,
    ).fit(train.drop(columns="loss"), train["loss"])


@pytest.fixture(scope="module")
def loaded(engineer, tmp_path_factory):
    engineer.feature_set_.save(path := tmp_path_factory.mktemp("set") / "features.json")
    return kgfe.load(path)


def test_a_loaded_set_with_its_events_scores_as_the_engineer_does(engineer, loaded, bank):
    train, holdout, frames = bank
    result = evaluate(engineer, train, holdout)
    assert result.gain.percent > 60
    assert result.findings == []
    assert evaluate(loaded, train, holdout, related=frames).to_dict() == result.to_dict()
    with pytest.raises(InputError, match="related table 'payments'"):
        evaluate(loaded, train, holdout)


def test_the_model_is_trained_only_on_targets_known_when_the_holdout_starts(engineer, bank):
    train, holdout, frames = bank
    waited = pd.Timestamp(holdout["applied"].min()) - pd.to_datetime(train["applied"])
    late = waited < pd.Timedelta(days=20)
    by_hand = kgfe.FeatureSet(PAID, related=related_of(frames), time="applied", horizon="20 days")
    for each in engineer, by_hand.fit(train.drop(columns="loss")):
        result = evaluate(each, train, holdout, target="loss", estimator="linear")
        assert (result.gap_rows, result.train_rows) == (late.sum(), (~late).sum())
        assert result.gap_rows > 0


def test_the_report_lists_the_tables_and_names_stale_history(loaded, bank):
    train, holdout, frames = bank
    old = frames["payments"][frames["payments"]["day"] < train["applied"].max()]
    with pytest.warns(HistoryWarning, match="stale"):
        result = evaluate(loaded, train, holdout, related={"payments": old})
    report = Report.of(loaded, evaluation=result)
    said = [each["text"] for each in report.summary["findings"] if each["topic"] == "History"]
    assert "stale" in said[0]
    assert [(each["name"], each["rows"]) for each in report.summary["related"]] == [
        ("payments", 4_000),
        ("calls", 1_334),
    ]
    again = Report(json.loads(report.to_json()))
    for text in again.to_html(), again.to_markdown():
        assert "with its account whose day is before its applied, less a delay of 2 days" in text
        assert "the 30 days before applied, less the delay of 2 days" in text
        assert "Amount paid, in EUR" in text


def test_a_loaded_set_is_curated_with_a_table_that_it_did_not_read(engineer, loaded, bank):
    train, holdout, frames = bank
    with pytest.raises(InputError, match="related table 'calls', which was not given"):
        Review(loaded, train, related={"payments": frames["payments"]}).judge(CALLS)
    review = Review(loaded, train, related=frames)
    assert review.dataset.structure == engineer.study_.dataset.structure
    assert review.try_formula(PAID).gain == Review(engineer, train).try_formula(PAID).gain
    assert not review.judge(f"{PAID} + {CALLS}").accepted
    curated = curate(loaded, add={"calls_made": CALLS}, review=review)
    direct = kgfe.FeatureSet(CALLS, related=related_of(frames), time="applied").fit(train)
    np.testing.assert_array_equal(
        curated.compute(holdout, related=frames)["calls_made"], direct.compute(holdout).iloc[:, 0]
    )
    assert "What it reads, in time" in Report.of(curated, review.study(curated)).to_html()
    renamed = curate(curated, rename={"calls_made": "rung"})
    assert [each.verdict for each in renamed.features_] == ["accepted"] * 2


@pytest.fixture(scope="module")
def machines():
    """Twelve machines over 60 days, each with a load that wanders."""
    random = np.random.default_rng(1)
    load = random.normal(size=(60, 12)).cumsum(axis=0).ravel()
    table = pd.DataFrame({"machine": np.tile(np.arange(12), 60), "day": np.arange(720) // 12})
    table = table.assign(heat=random.normal(size=720), load=load)
    made = kgfe.FeatureSet(LAST, time="day", history="machine", horizon=3)
    return made.fit(table.drop(columns="load")[:480], table["load"][:480]), table


def fits_of(monkeypatch, made, train, holdout, **more):
    """The training and test values of the last column, and the predictions, with the feature."""
    seen, original = [], Linear.fit_predict

    def spy(model, fitting, known, testing, *rest):
        predicted = original(model, fitting, known, testing, *rest)
        seen.append((fitting.matrix[:, -1], testing.matrix[:, -1], predicted))
        return predicted

    with monkeypatch.context() as patch:
        patch.setattr(Linear, "fit_predict", spy)
        evaluate(made, train, holdout, target="load", estimator="linear", n_jobs=1, **more)
    return seen[1]


def test_an_earlier_target_of_the_holdout_is_read_once_the_horizon_has_passed(
    machines, monkeypatch, tmp_path
):
    made, table = machines
    made.save(tmp_path / "features.json")
    train, holdout = table[:480], table[480:]
    _, values, before = fits_of(monkeypatch, made, train, holdout)
    np.testing.assert_array_equal(values, table["load"].shift(3 * 12)[480:])
    changed = holdout.assign(load=holdout["load"] + 50 * (holdout["day"] >= 50))
    after = fits_of(monkeypatch, kgfe.load(tmp_path / "features.json"), train, changed)[2]
    assert holdout["day"][(before != after).ravel()].min() == 53


def test_earlier_rows_that_are_given_count_once(machines, monkeypatch):
    made, table = machines
    late, holdout = table[240:480], table[480:]
    values = fits_of(monkeypatch, made, late, holdout, related={"earlier": table[:300]})[0]
    np.testing.assert_array_equal(values, table["load"].shift(3 * 12)[240 : 240 + len(values)])


@pytest.mark.filterwarnings("ignore:The history is stale")
def test_no_training_row_reads_a_target_of_the_holdout(machines, monkeypatch):
    made, table = machines
    train, holdout = (table[table["day"] % 2 == odd] for odd in (0, 1))
    values = fits_of(monkeypatch, made, train, holdout)[0]
    assert not np.isin(values, holdout["load"]).any()
    assert np.isin(values, train["load"]).mean() > 0.9
