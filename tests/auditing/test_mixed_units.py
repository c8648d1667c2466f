"""Hidden factors in an audit: missing conversions, and units that are mixed on purpose."""

import pytest

import kgfe
from kgfe.discriminator.judge import Discriminator
from kgfe.formula import parse, to_infix
from kgfe.knowledge.grounding import ground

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
    "rebuild": "Rebuild cost, in USD per m2",
    "commission": "Commission, as a fraction of the price",
    "speed": "Speed, in km/h",
    "trip": "Trip distance, in miles",
    "height": "Body height, in cm",
    "term": "Term of the lease, in months",
    "pressure": "Working pressure, in kPa",
    "bore": "Bore, in inches",
    "wall": "Wall thickness, in mm",
    "driven": "Distance driven, in km",
    "declared": "Declared distance, in miles per year",
    "profit": "Profit for the year, in USD",
    "output": "Energy produced, in MWh",
    "rated": "Rated power, in kW",
    "fuel": "Fuel used, in litres",
    "stopped": "Time stopped, in hours",
    "urine": "Urine passed, in mL",
    "pounds": "Body weight, in lb",
}


def audited(line):
    """The verdict on a formula that code defines, given as `formula` or `name = formula`."""
    name, _, text = line.rpartition(" = ")
    formula = parse(text)
    return Discriminator(ground(None, COLUMNS), authored=[(name, formula)]).judge([formula])[0]


@pytest.mark.parametrize(
    ("line", "repair"),
    [
        ("debt_ratio = pay / income", "12 * pay / income"),
        ("52 * pay / income", "12 * pay / income"),
        ("log(fees / price)", "log(fees / price / 100)"),
        ("coalesce(fees / price, 0)", "coalesce(fees / price, 0) / 100"),
        ("fees / price", "fees / price / 100"),
        ("fees / (owed / 100)", "fees / (owed / 100) / 100"),
        ("price / cover", "price / cover / 1000"),
        ("floor / plot", "0.09290304 * floor / plot"),
        ("term / tenure", "term / tenure / 12"),
        ("idle / runtime", "idle / runtime / 60"),
        ('sum_over(fees, "90 days") / price', 'sum_over(fees, "90 days") / price / 100'),
        ('sum_over(idle, "7 days") / runtime', 'sum_over(idle, "7 days") / runtime / 60'),
        ("floor * rebuild", "0.09290304 * (floor * rebuild)"),
        ("speed * idle", "speed * idle / 60"),
        ("trip / speed", "1.609344 * trip / speed"),
        ("price * commission / 100", "price * commission"),
        ("pay * tenure", "12 * (pay * tenure)"),
        ("load_ratio = parcel / payload", "parcel / payload / 1000"),
        ("saved = price * discount", "price * discount / 100"),
        ("cost_per_year = fees / price", "fees / price / 100"),
    ],
)
def test_a_missing_conversion_is_rejected_and_repaired(line, repair):
    row = audited(line)
    assert (row.rule, to_infix(row.repair)) == ("unconverted-units", repair)
    assert "hides a factor" in row.reason and audited(repair).accepted


@pytest.mark.parametrize(
    "line",
    [
        "pay / income",
        "pay / (income / 12)",
        "(pay / income) * 12",
        "100 * fees / owed",
        "(fees / 100) / (owed / 100)",
        "100 * (fees / 100) / price",
        "dose_ratio = dose / weight",
        "parcel / payload",
        "runtime / tenure",
        "10 * cover * discount",
        "fees * commission / 100",
        "tenure_years = term / 12",
        "working_hours = sick * 8",
        "radius_cm = height / 2",
        "idle_last_90_days = idle",
        "monthly_saving = 0.1 * income / 12",
        "price_usd = fees / 100",
        "bmi = weight / (height / 100) ** 2",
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
    assert audited(line).accepted


@pytest.mark.parametrize(
    ("line", "repair"),
    [
        ("sick_years = sick / 12", "sick / 365.25"),
        ("idle_hours = idle / 100", "idle / 60"),
        ("trip_km = trip / 1.609", "1.60934 * trip"),
        ("floor_sqm = floor * 0.3048", "0.092903 * floor"),
        ("fees_usd = fees / 1000", "fees / 100"),
        ("annual_pay = 52 * pay", "12 * pay"),
        ("bmi = weight / height ** 2", "10000 * (weight / height ** 2)"),
    ],
)
def test_a_feature_is_in_the_unit_that_its_name_says(line, repair):
    row = audited(line)
    assert (row.rule, to_infix(row.repair)) == ("unconverted-units", repair)
    assert "Its name says" in row.reason


def test_a_listed_formula_may_hide_a_factor():
    [row] = kgfe.audit(["burden = pay / income"], COLUMNS).rows
    assert row.verdict == "accepted" and "multiplied by 12" in row.findings[0]


def test_a_named_rate_stays_one_in_the_features_that_use_it(tmp_path):
    text = "select sick / tenure as days_per_year, days_per_year > 10 as often_away from staff"
    (path := tmp_path / "f.sql").write_text(text)
    assert kgfe.audit(path, COLUMNS).passed


def test_the_repair_is_in_the_language_of_the_source(tmp_path):
    (path := tmp_path / "f.sql").write_text(
        "select pay / nullif(income, 0) as debt_ratio from loans"
    )
    [row] = kgfe.audit(path, COLUMNS).rows
    assert row.repair == "12 * pay / NULLIF(income, 0)"


@pytest.mark.parametrize(
    ("line", "repair"),
    [
        ("pressure * bore / (2 * wall)", "25.4 * (pressure * bore / (2 * wall))"),
        ("driven * 365 / sick / declared", "driven * 365 / sick / declared / 1.609344"),
        ("debt_cover = profit / pay", "profit / pay / 12"),
        ("burden = pay / profit", "12 * (pay / profit)"),
        ("output / (rated * 24)", None),
        ("stopped / 60 / runtime", "stopped / runtime"),
        ("driven * 1.609 / runtime", None),
        ("weight / 2.2", None),
        ("idle_share = (idle / 60) / (idle / 3600)", None),
        ("wall_ratio = bore * 25.4 / bore", None),
        ("cost_per_km = pay / trip", "0.621371 * (pay / trip)"),
        ("price_m2 = price / floor", "10.7639 * (price / floor)"),
        ("stress_mpa = pressure * height / (2 * height)", None),
        ("urine_ml_kg_h = urine / pounds / 24", "2.20462 * (urine / pounds / 24)"),
        ("years_since_last_visit = sick / 12", "sick / 365.25"),
        ("litres_per_100km = only_if(100 * fuel / trip, trip > 0)", None),
        ("bmi = coalesce(pounds / (height / 100) ** 2, 0)", None),
        ("fees / max(owed / 100, 1)", None),
        ("fees / (owed / 100 + 1e-9)", None),
        ('speed_kmh = sum_over(trip, "7 days") / sum_over(idle / 60, "7 days")', None),
    ],
)
def test_other_factors_and_guards_hide_no_wrong_unit(line, repair):
    row = audited(line)
    assert row.rule == "unconverted-units"
    assert repair is None or to_infix(row.repair) == repair
    assert row.repair is None or audited(to_infix(row.repair)).accepted


@pytest.mark.parametrize(
    "line",
    [
        "pressure * bore * 25.4 / (2 * wall)",
        "pressure * bore * 0.0254 / wall",
        "driven * 365 / sick / (declared * 1.609)",
        "debt_cover = profit / (12 * pay)",
        "months_of_cover = profit / pay",
        "payback = price / pay",
        "1000 * output / (rated * 24)",
        "60 * stopped / runtime",
        "dose / weight / runtime",
        "trip * 1.609 / runtime",
        "0.45 * weight",
        "payments / payments / 1000",
        "cost_per_km = pay / driven",
        "idle_ratio = stopped / (runtime / 12)",
        "urine_ml_kg_h = urine / weight / 24",
        "stress_mpa = pressure * bore * 25.4 / (2 * wall) / 1000",
        "litres_per_100km = only_if(100 * fuel / driven, driven > 0)",
        "days_per_year = coalesce(sick, 0) / max(tenure, 1)",
        'speed_kmh = sum_over(driven, "7 days") / sum_over(idle / 60, "7 days")',
    ],
)
def test_their_sound_forms_are_accepted(line):
    assert audited(line).accepted


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Miles driven", "Distance planned, in km"),
        ("Kilometres to the depot", "Range of the van, in miles"),
        ("Litres dispensed in the week", "Tank size, in gallons"),
        ("Fee in cents (USD)", "Balance, in USD"),
        ("Monthly repayment, GBP", "Last year's turnover, GBP"),
        ("Monthly repayment, GBP", "Income declared for the tax year, GBP"),
        ("Monthly repayment, GBP", "Sales over the last 12 months, GBP"),
    ],
)
def test_a_unit_counts_however_it_is_worded(tmp_path, above, below):
    (path := tmp_path / "f.sql").write_text("select a / b as burden from t")
    [row] = kgfe.audit(path, {"a": above, "b": below}).rows
    assert row.rule == "unconverted-units"


def test_a_plural_with_another_sense_is_no_unit():
    assert ground(None, {"a": "Meters installed"}).columns["a"].role != "measure"
