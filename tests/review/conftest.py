import numpy as np
import pandas as pd
import pytest

import kgfe

COLUMNS = {
    "loan": "Loan amount, in USD",
    "value": "Value of the property, in USD",
    "income": "Annual income, in USD",
    "term": "Term of the loan, in months",
    "job": "Time in the present job, in years",
    "height": "Body height, in cm",
    "sex": "Sex of the applicant",
    "opened": "Date of the application",
    "id": {"role": "identifier"},
}


@pytest.fixture(scope="session")
def loans():
    """In time order. Default follows loan over value, and height follows sex."""
    random, rows = np.random.default_rng(0), 1_600
    male = random.random(rows) < 0.5
    table = pd.DataFrame(
        {
            "loan": random.lognormal(11, 0.7, rows).round(),
            "income": random.lognormal(11, 0.4, rows).round(),
            "term": random.choice([120, 240, 360], rows),
            "job": random.gamma(2, 3, rows).round(1),
            "height": random.normal(163 + 15 * male, 6).round(),
            "sex": np.where(male, "M", "F"),
            "opened": pd.date_range("2021-01-01", periods=rows, freq="12h").strftime("%Y-%m-%d"),
            "id": np.arange(rows),
        }
    )
    ratio = random.uniform(0.3, 1.2, rows)
    table.insert(1, "value", (table["loan"] / ratio).round())
    bad = random.random(rows) < 1 / (1 + np.exp(-9 * (ratio - 0.9)))
    return table.assign(status=np.where(bad, "default", "repaid"))


@pytest.fixture(scope="session")
def train(loans):
    return loans.iloc[:1_000]


@pytest.fixture(scope="session")
def holdout(loans):
    return loans.iloc[1_000:]


@pytest.fixture(scope="session")
def found(train):
    engineer = kgfe.FeatureEngineer(
        estimator="linear",
        columns=COLUMNS,
        positive="default",
        require=["loan / value", "loan / income"],
        ban=["sqrt"],
        max_association=0.4,
        max_features=2,
    )
    return engineer.fit(train.drop(columns="status"), train["status"]).feature_set_
