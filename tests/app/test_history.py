"""Related tables, losses and the split, through the workbench's forms."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import kgfe


@pytest.fixture
def banker(user, bank):
    user.open(bank[0], "loss")
    user.upload("/related/upload", bank[1].to_csv(index=False), "Payments.csv")
    return user


def test_a_run_with_a_related_table_gives_what_python_gives(banker, bank):
    loans, payments = bank
    table = banker.bench.joining
    assert (table.name, table.on, table.time) == ("payments", {"account": "acct"}, "paid_at")
    page = banker.submit("/related", "/related/join", {"about.0": "Amount paid, in EUR"})
    assert "with its account (there acct) whose paid_at is before its applied" in page.text
    banker.submit("/related", "/related/history", horizon="10 days")
    assert "forward in time with a gap for the horizon" in banker.get("/search").text
    banker.wait_for("search", model="linear", max_features="2")

    paid = kgfe.Related(
        payments, {"account": "acct"}, "paid_at", columns={"amount": "Amount paid, in EUR"}
    )
    engineer = kgfe.FeatureEngineer(
        estimator="linear",
        max_features=2,
        related={"payments": paid},
        time="applied",
        horizon="10 days",
    ).fit(loans.drop(columns="loss"), loans["loss"])
    saved = json.loads(banker.get("/download/features", set="default").text)
    assert [each["formula"] for each in saved["features"]] == list(engineer.features_["formula"])
    assert "payments.amount" in saved["features"][0]["formula"]
    table = pd.read_csv(io.BytesIO(banker.get("/download/table", set="default").data))
    name = saved["features"][0]["name"]
    np.testing.assert_allclose(table[name], engineer.transform(loans)[name])


def test_a_window_is_picked_before_any_search(banker):
    banker.submit("/related", "/related/join", {"about.0": "Amount paid, in EUR"})
    pick = {"operator": "sum_over", "A": "payments.amount", "B": '"', "B.typed": "30 days"}
    assert "Accepted" in banker.post("/build/pick", pick).text
    assert banker.bench.trial[1].gain.percent > 20


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"event_time": ""}, "several rows for the key"),
        ({"cutoff": ""}, "Choose the cut-off"),
        ({"key.0": ""}, "each key in both tables"),
        ({"delay": "soon"}, "no length of time"),
        ({"name": "my table"}, "letters, digits"),
    ],
)
def test_a_join_that_cannot_work_says_why_and_stays_open(banker, fields, words):
    response = banker.submit("/related", "/related/join", fields)
    assert words in banker.problem(response) and "Use this table" in response.text
    assert banker.bench.setup.related == ()


def test_an_ambiguous_related_file_asks_how_to_read_it(banker):
    text = "acct,paid_at\nA001,01/02/2023\nA001,03/02/2023\n"
    assert "“Day first”" in banker.problem(banker.upload("/related/upload", text, "calls.csv"))
    assert "2023-02-01" in banker.submit("/related", "/related/read", dayfirst="yes").text


def test_own_history_needs_a_cut_off(user, bank):
    user.open(bank[0], "loss")
    assert "cut-off" in user.problem(user.submit("/related", "/related/history", history="0"))
    user.submit("/related", "/related/history", history="0", time="1", horizon="5 days")
    assert "Accepted" in user.post("/build/type", formula='mean_over(earlier.loss, "all")').text


def test_the_split_is_shown_before_the_search_and_can_be_changed(user):
    random, customer = np.random.default_rng(0), np.arange(400) // 8
    level = random.normal(size=50)[customer]
    frame = pd.DataFrame({"customer_id": customer, "debt_usd": 100 + level + random.random(400)})
    user.open(
        frame.assign(loss=random.normal(size=50)[customer] + random.normal(0, 0.1, 400)), "loss"
    )
    assert "rows of one customer_id kept together. kgfe chose" in user.get("/search").text
    assert "and have groups" in user.problem(
        user.submit("/search", "/search/split", shuffled="on", groups="0")
    )
    page = user.submit("/search", "/search/split", shuffled="on").text
    assert "3 folds, shuffled" in page and "kgfe chose" not in page
    assert user.bench.draft.review.dataset.splitter.groups is None


def test_an_exposure_and_a_loss_reach_the_search_and_formulas_by_hand(user):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"age": random.uniform(18, 80, 600), "years": random.uniform(0.1, 1, 600)})
    frame["claims"] = random.poisson(np.exp(((frame["age"] - 49) / 20) ** 2 - 1) * frame["years"])
    assert "under the Poisson loss" in user.open(frame, "claims", exposure="years").text
    assert "deviance" in user.post("/build/type", formula="curve(age)").text
    assert "Poisson GLM and the exposure years" in user.wait_for("search", model="linear").text
    assert "gamma loss cannot" in user.problem(user.submit("/", "/table/target", loss="gamma"))


def test_the_sample_with_history_comes_with_its_payments(user):
    user.post("/table/sample", sample="loans")
    assert "payments.balance" in user.get("/related").text
    assert "a gap for the horizon" in user.get("/search").text
