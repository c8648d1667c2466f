import numpy as np
import pandas as pd
import pytest

import kgfe
from kgfe.diagnostics.expiry import DateCheck
from kgfe.formula import parse
from kgfe.search.fitting import open_session


@pytest.fixture(scope="module")
def check():
    days = pd.date_range("2022-01-01", periods=900)
    paid = pd.DataFrame({"account": np.arange(900) % 30, "paid_at": days, "amount": 1.0})
    X = pd.DataFrame({"account": paid["account"], "applied": days})
    engineer = kgfe.FeatureEngineer(
        time="applied", related={"paid": kgfe.Related(paid, "account", "paid_at")}
    )
    session = open_session(engineer, X, np.random.default_rng(0).normal(size=900), None, None)
    return DateCheck(session.dataset, session.grounding)


@pytest.mark.parametrize(
    ("formula", "reads"),
    [
        ('last_over(paid.paid_at, "all")', True),
        ('year(max_over(paid.paid_at, "all"))', True),
        ('weekday(last_over(paid.paid_at, "all"))', False),
        ('applied - last_over(paid.paid_at, "all")', False),
        ('count_over(paid.paid_at, "90 days")', False),
        ("time_of_day(applied)", False),
    ],
)
def test_an_events_date_is_a_date_and_its_age_is_not(check, formula, reads):
    assert check.reads_the_date(parse(formula)) == reads
