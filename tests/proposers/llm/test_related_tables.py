import re

import jsonschema
import numpy as np
import pandas as pd
import pytest

import kgfe
from kgfe.proposers.llm import preview_prompts

DAY = pd.Timedelta(days=1)
COLUMNS = {"account": {"role": "identifier"}, "income": "Yearly income, in EUR"}
FEE = {"op": "==", "a": "payments.kind", "b": "fee"}
FEES = {"op": "sum_over", "a": {"op": "only_if", "a": "payments.amount", "b": FEE}, "b": "90 days"}


@pytest.fixture
def loans():
    """Generated loans, whose loss follows the fees of their last 90 days."""
    random, rows = np.random.default_rng(0), 200
    applied = pd.Timestamp("2024-01-01") + random.integers(0, 300, rows) * DAY
    X = pd.DataFrame({"account": np.arange(rows) + 770_000, "applied_at": applied})
    X["income"] = random.uniform(2e4, 9e4, rows)
    ago = np.tile(np.arange(1, 25) * 7, rows)
    payments = X.loc[X.index.repeat(24), ["account"]].reset_index(drop=True)
    payments["paid_at"] = applied.repeat(24) - ago * DAY
    payments["amount"] = random.uniform(5, 90, len(ago))
    payments["kind"] = random.choice(["fee", "rent"], len(ago))
    fees = (payments.amount * (payments.kind == "fee") * (ago <= 90)).groupby(payments.account)
    return X, pd.Series(fees.sum().to_numpy() + random.normal(0, 60, rows), name="loss"), payments


def related(payments, columns=None, **settings):
    columns = {"amount": "Amount paid, in EUR", "kind": {"role": "category"}} | (columns or {})
    table = kgfe.Related(payments, on="account", time="paid_at", columns=columns, **settings)
    return {"related": {"payments": table}, "time": "applied_at", "columns": COLUMNS}


def test_a_model_is_told_of_a_related_table_and_its_window_is_kept(serve, fit, loans):
    X, y, payments = loans
    chat = serve([FEES])
    settings = related(payments, delay="3 days")
    fitted = fit(chat.model(features_per_call=1), data=(X, y), **settings)
    (prompt,) = chat.prompts
    for told in (
        "payments: events with the row's identifier, from before applied_at",
        "known only 3 days later",
        "24 events over 170 days, at times 7 days apart",
        "payments.amount: Amount paid, in EUR; number; quartiles",
        "unit EUR",
        '"fee"',
        "slope_over",
    ):
        assert told in prompt
    schema = chat.requests[0]["body"]["response_format"]["json_schema"]["schema"]
    jsonschema.validate({"features": [{"name": "", "formula": FEES, "why": ""}]}, schema)
    kept = 'sum_over(only_if(payments.amount, payments.kind == "fee"), "90 days")'
    assert list(fitted.features_.formula) == [kept]


@pytest.mark.parametrize(
    ("formula", "told"),
    [
        ('sum_over(payments.amount, "a while")', "is no length of time"),
        ('sum_over(payments.amount, "2 days")', "within the delay of payments"),
        ("sum_over(payments.amount, 30)", "needs a unit"),
        ("payments.amount / income", "Aggregate it"),
        ('mean_over(payments.amount / income, "all")', "income is no column of a related table"),
    ],
)
def test_a_bad_window_gets_feedback(serve, fit, loans, formula, told):
    X, y, payments = loans
    chat = serve([formula], "")
    fit(chat.model(overlap=False), data=(X, y), **related(payments, delay="3 days"))
    assert told in chat.prompts[1].partition("Rejected")[2]


def test_planted_values_of_related_tables_never_leave(serve, fit, loans):
    X, y, payments = loans
    payments = payments.assign(
        card=payments.index, gender=payments.kind, hush=1, zq=payments.amount
    )
    payments.loc[0, "amount"], payments.loc[1:5, "kind"] = 987.654, "Zanzibar"
    settings = related(payments, {"card": {"role": "identifier"}, "hush": {"exclude": True}})
    labs = payments[["account", "paid_at", "amount"]].assign(test="glucose")
    labs.loc[:47, "test"] = "quixotine"
    items = dict.fromkeys(["glucose", "quixotine"], "Concentration, in mg/dL")
    settings["related"]["labs"] = kgfe.Related(
        labs, on="account", time="paid_at", long=["test", "amount"], columns=items
    )
    chat = serve([FEES], ["log(income)"], "")
    model = chat.model(overlap=False, scores=True, describe=False)
    fit(model, data=(X, y), agents="default", **settings)
    sent = re.sub(r"score \S+", "", " ".join(request["raw"] for request in chat.requests))
    assert "labs.glucose" in sent and "payments.amount" in sent
    for planted in "987", "Zanzibar", "quixotine", "card", "gender", "hush", "account", "7700":
        assert planted not in sent


def test_earlier_targets_are_named_without_their_values(engineer, loans):
    X, y, _ = loans
    X = X.assign(account=X.account % 10)
    columns = COLUMNS | {"loss": "Loss, in EUR"}
    asked = engineer("m", columns=columns, time="applied_at", history="account", horizon="5 days")
    prompt = preview_prompts(asked, X, y)["m"]
    assert "earlier.loss is the target, which is known only 5 days later" in prompt
    assert "quartiles" not in re.search(r"- earlier\.loss:.*", prompt)[0]


def test_a_lookup_needs_no_window_and_a_clock_may_be_a_number(serve, fit, loans):
    X, y, payments = loans
    X = X.assign(applied_at=X.applied_at.dt.day_of_year + 500)
    payments = payments.assign(paid_at=(payments.paid_at - pd.Timestamp("2024")).dt.days + 501)
    settings = related(payments)
    limits = X[["account"]].assign(cap=np.linspace(100, 900, len(X)))
    settings["related"]["terms"] = kgfe.Related(limits, on="account", columns={"cap": "in EUR"})
    chat = serve([{"op": "/", "a": FEES | {"b": 90}, "b": "terms.cap"}])
    fitted = fit(chat.model(), data=(X, y), **settings)
    assert "terms: the one record" in chat.prompts[0] and "7 units of time" in chat.prompts[0]
    assert fitted.facts["accepted"] == 1


def test_a_blinded_model_sees_no_table_by_name(serve, fit, loans):
    X, y, payments = loans
    chat = serve(['sum_over(t1.x2, "90 days")', "sum_over(t1.x2, 3)"], "")
    fitted = fit(chat.model(blind=True, overlap=False), data=(X, y), **related(payments))
    assert 'sum_over(payments.amount, "90 days")' in list(fitted.candidates_.formula)
    sent = " ".join(request["raw"] for request in chat.requests)
    assert not any(word in sent for word in ("payments", "applied", "amount", "EUR", "fee"))


def test_retrieval_has_history_features_and_what_may_not_be_summed(engineer, loans):
    X, y, payments = loans
    payments = payments.assign(balance=payments.amount.cumsum() % 900, place=payments.index % 20)
    columns = {"balance": "Balance of the account, in EUR", "place": "Position in the queue"}
    prompt = preview_prompts(engineer("m", **related(payments, columns)), X, y)["m"]
    assert "rule non-flow-sum" in re.search(r"- payments\.balance:.*", prompt)[0]
    assert "non-flow-sum" not in re.search(r"- payments\.amount:.*", prompt)[0]
    assert "recency = time_since_last(" in prompt and "year(" not in prompt
    assert "- payments.place: Position in the queue" in prompt
