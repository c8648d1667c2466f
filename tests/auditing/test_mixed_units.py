"""Hidden factors in an audit: missing conversions, and units that are mixed on purpose."""

import pytest

import kgfe

COLUMNS = {
    "pay": "Monthly debt payment, in USD",
    "income": "Annual income, in USD",
    "wage": "Pay, in USD per hour",
    "payments": "Number of payments",
    "fees": "Fees paid, in US cents",
    "owed": "Balance owed, in US cents",
    "price": "Price, in USD",
    "cover": "Sum insured, in thousands of USD",
    "discount": "Discount, in percent",
    "floor": "Floor area, in sq ft",
    "plot": "Plot area, in m2",
    "dose": "Dose, in mg",
    "weight": "Body weight, in kg",
    "parcel": "Weight of the parcel, in grams",
    "payload": "Payload of the van, in kg",
    "runtime": "Running time, in hours",
    "idle": "Idle time, in minutes",
    "sick": "Sick leave taken, in days",
    "tenure": "Tenure, in years",
    "term": "Term of the lease, in months",
}


def audited(line):
    [row] = kgfe.audit([line], COLUMNS).rows
    return row


@pytest.mark.parametrize(
    ("line", "repair"),
    [
        ("pay / income", "12 * pay / income"),
        ("52 * pay / income", "12 * pay / income"),
        ("log(pay / income)", "log(12 * pay / income)"),
        ("coalesce(pay / income, 0)", "12 * coalesce(pay / income, 0)"),
        ("fees / price", "fees / price / 100"),
        ("fees / (owed / 100)", "fees / (owed / 100) / 100"),
        ("price / cover", "price / cover / 1000"),
        ("floor / plot", "0.09290304 * floor / plot"),
        ("term / tenure", "term / tenure / 12"),
        ("idle / runtime", "idle / runtime / 60"),
        ('sum_over(fees, "90 days") / price', 'sum_over(fees, "90 days") / price / 100'),
        ('sum_over(idle, "7 days") / runtime', 'sum_over(idle, "7 days") / runtime / 60'),
        ("pay * tenure", "12 * (pay * tenure)"),
        ("load_ratio = parcel / payload", "parcel / payload / 1000"),
        ("saved = price * discount", "price * discount / 100"),
        ("cost_per_year = pay / income", "12 * pay / income"),
    ],
)
def test_a_missing_conversion_is_rejected_and_repaired(line, repair):
    row = audited(line)
    assert (row.verdict, row.rule, row.repair) == ("rejected", "unconverted-units", repair)
    assert "hides a factor" in row.reason and audited(repair).verdict == "accepted"


@pytest.mark.parametrize(
    "line",
    [
        "pay / (income / 12)",
        "(pay / income) * 12",
        "100 * fees / owed",
        "(fees / 100) / (owed / 100)",
        "100 * (fees / 100) / price",
        "dose_ratio = dose / weight",
        "parcel / payload",
        "runtime / tenure",
        "sick_days_per_year = sick / tenure",
        "annual_absence = sick / tenure",
        "over_10_days_a_year = sick / tenure > 10",
        "idle_per_running_hour = idle / runtime",
        "rate_per_mille = price / cover",
        "price_x_discount = price * discount",
        "2080 * wage / income",
        "pay * payments / income",
        "pay / income > 0",
        'sum_over(fees, "90 days") / 100 / income',
    ],
)
def test_what_is_converted_or_plainly_meant_is_accepted(line):
    assert audited(line).verdict == "accepted"


def test_a_named_rate_stays_one_in_the_features_that_use_it():
    lines = ["sick_days_per_year = sick / tenure", "often_away = sick_days_per_year > 10"]
    assert kgfe.audit(lines, COLUMNS).passed


def test_the_repair_is_in_the_language_of_the_source(tmp_path):
    (path := tmp_path / "f.sql").write_text("select pay / nullif(income, 0) as burden from loans")
    [row] = kgfe.audit(path, COLUMNS).rows
    assert row.repair == "12 * pay / NULLIF(income, 0)"
