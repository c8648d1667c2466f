"""Tables that scikit-learn ships, and a generated one, with a description of each column."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from kgfe.errors import InputError

SHIPPED = ", as scikit-learn ships it"


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    source: str
    frame: pd.DataFrame
    """Every column, the target among them."""
    target: str
    columns: dict[str, Any]
    model: str
    """The estimator that the demo uses."""
    unsound: str
    """A formula that a search by numbers alone might choose, and that the reasoner rejects."""
    related: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The arguments of `Related` for each related table."""
    time: str | None = None
    horizon: str | None = None

    @property
    def X(self) -> pd.DataFrame:
        return self.frame.drop(columns=self.target)

    @property
    def y(self) -> pd.Series:
        return self.frame[self.target]


def load_sample(name: str) -> Sample:
    """Load a sample table, with its target and the descriptions of its columns.

    Parameters
    ----------
    name : {"cholesterol", "tumours", "irises", "loans"}
        Which table. The loans are generated, and have a related table.

    Examples
    --------
    >>> sample = load_sample("irises")
    >>> sample.X.shape, sample.target
    ((150, 4), 'species')
    """
    if name not in (known := SAMPLES | WITH_HISTORY):
        raise InputError(f"There is no sample {name!r}. Choose among {', '.join(known)}.")
    return known[name]()


def _cholesterol() -> Sample:
    from sklearn.datasets import load_diabetes

    # The documentation names the serum tests, and their values fit only the usual American units.
    # The triglycerides stay out: they need a fasting sample, and with them LDL is a plain sum.
    columns = {
        "age": ("age", "Age of the patient, in years"),
        "sex": ("sex", "Sex of the patient, coded 1 or 2"),
        "bmi": ("bmi", "Body mass index, in kg/m^2"),
        "bp": ("blood_pressure", "Mean arterial blood pressure, in mmHg"),
        "s1": ("cholesterol", "Total serum cholesterol, in mg/dL"),
        "s3": ("hdl", "HDL cholesterol, in mg/dL"),
        "s6": ("glucose", "Blood glucose, in mg/dL"),
        "s2": ("ldl", "LDL cholesterol, in mg/dL"),
    }
    described = dict(columns.values())
    frame = load_diabetes(as_frame=True, scaled=False).frame[list(columns)]
    return Sample(
        "Cholesterol",
        "Patients with diabetes, whose LDL cholesterol is to be estimated from simpler tests.",
        "Efron, Hastie, Johnstone and Tibshirani, Least Angle Regression (2004)" + SHIPPED,
        frame.set_axis(list(described), axis=1),
        "ldl",
        described,
        "lightgbm",
        "cholesterol + blood_pressure",
    )


def _tumours() -> Sample:
    from sklearn.datasets import load_breast_cancer

    # The documentation gives no units. The sizes were measured on an image, so they are in pixels.
    measures = {
        "radius": ("Radius of a cell nucleus", {"unit": "pixel"}),
        "perimeter": ("Perimeter of a cell nucleus", {"unit": "pixel"}),
        "area": ("Area of a cell nucleus", {"unit": "pixel**2"}),
        "texture": ("Variation of the grey levels in a nucleus", {"role": "score"}),
        "smoothness": ("Relative unevenness of the radii of a nucleus", {"role": "ratio"}),
        "compactness": ("Departure of a nucleus from a compact shape", {"role": "ratio"}),
        "concavity": ("Relative depth of the dents in the outline", {"role": "ratio"}),
        "concave points": ("Share of the outline that lies in dents", {"role": "ratio"}),
        "symmetry": ("Relative difference between the halves of a nucleus", {"role": "ratio"}),
        "fractal dimension": ("Fractal dimension of the outline, less one", {"role": "ratio"}),
    }
    summaries = {
        "mean {}": "mean over the image",
        "{} error": "standard error",
        "worst {}": "mean of the three largest",
    }
    columns: dict[str, Any] = {
        pattern.format(name): {"description": f"{words}: {summary}", **stated}
        for pattern, summary in summaries.items()
        for name, (words, stated) in measures.items()
    }
    data = load_breast_cancer(as_frame=True)
    return Sample(
        "Breast tumours",
        "Cell nuclei in images of breast biopsies, to tell malignant tumours from benign ones.",
        "Wolberg, Street and Mangasarian, Breast Cancer Wisconsin (Diagnostic)" + SHIPPED,
        data.data.assign(malignant=1 - data.target),
        "malignant",
        columns | {"malignant": "1 if the tumour is malignant, else 0"},
        "lightgbm",
        "`worst area` - `worst perimeter`",
    )


def _irises() -> Sample:
    from sklearn.datasets import load_iris

    columns = {
        f"{part}_{size}": f"{size.title()} of the {part}, in cm"
        for part in ("sepal", "petal")
        for size in ("length", "width")
    }
    data = load_iris(as_frame=True)
    frame = data.data.set_axis(list(columns), axis=1)
    return Sample(
        "Irises",
        "Flowers of three species of iris.",
        "Fisher, The use of multiple measurements in taxonomic problems (1936)" + SHIPPED,
        frame.assign(species=data.target_names[data.target]),
        "species",
        columns | {"species": "Species of the flower"},
        "lightgbm",
        "petal_length * petal_width + sepal_length",
    )


def _loans(count: int = 4000) -> Sample:
    """A third of the customers get into trouble at some time, before they apply or after.

    From then on they pay fees more often and their balance falls, and they are likelier to default.
    """
    random, start = np.random.default_rng(0), pd.Timestamp("2022-01-01")
    applied = random.integers(365, 1000, count)
    trouble = applied + random.uniform(-200, 60, count) + 9999 * (random.random(count) > 1 / 3)
    income, savings = random.lognormal(8, 0.35, count), random.lognormal(7.5, 0.7, count)
    loan = random.lognormal(9, 0.6, count)
    odds = np.exp(-3.2 + 4 * (trouble < applied) + 0.6 * np.log(loan / income / 3))
    loans = {
        "account": 10_000 + np.arange(count),
        "applied_at": start + pd.to_timedelta(applied, "D"),
        "income": income.round(-1),
        "loan_amount": loan.round(-2),
        "defaulted": (random.random(count) < odds / (1 + odds)).astype(int),
    }
    owner = np.repeat(np.arange(count), random.poisson(70, count))
    booked = applied[owner] + random.uniform(-365, 90, len(owner))
    strain = np.clip((booked - trouble[owner]) / 60, 0, 1)
    is_fee = random.random(len(owner)) < 0.04 + 0.35 * strain
    amount = np.where(is_fee, 12, income[owner] / 20) * random.lognormal(0, 0.5, len(owner))
    balance = savings[owner] * (1 - 0.5 * strain + random.normal(0, 0.35, len(owner)))
    payments = {
        "account": 10_000 + owner,
        "paid_at": start + pd.to_timedelta(np.floor(booked * 1440), "min"),
        "kind": np.where(is_fee, "fee", random.choice(["card", "cash", "transfer"], len(owner))),
        "amount": amount.round(2),
        "balance": balance.round(2),
    }
    described = {
        "kind": "Type of payment",
        "amount": "Amount paid, in EUR",
        "balance": "Account balance after the payment, in EUR",
    }
    data = pd.DataFrame(payments).sort_values("paid_at", ignore_index=True)
    return Sample(
        "Loans",
        "Loan applications and the payments on each account, to predict default within 90 days.",
        "a generator in kgfe.samples. No real customer is in it",
        pd.DataFrame(loans).sort_values("applied_at", ignore_index=True),
        "defaulted",
        {
            "account": "Account number",
            "applied_at": "Date of the application",
            "income": "Income, in EUR per month",
            "loan_amount": "Loan amount, in EUR",
            "defaulted": "1 if the loan defaulted within 90 days, else 0",
        },
        "lightgbm",
        'sum_over(payments.balance, "90 days")',
        {"payments": {"data": data, "on": "account", "time": "paid_at", "columns": described}},
        "applied_at",
        "90 days",
    )


WITH_HISTORY: dict[str, Callable[[], Sample]] = {"loans": _loans}
SAMPLES: dict[str, Callable[[], Sample]] = {
    "cholesterol": _cholesterol,
    "tumours": _tumours,
    "irises": _irises,
}
