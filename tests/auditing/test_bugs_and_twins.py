"""Faults of units that only descriptions and names show, each beside its sound twin."""

import pytest

from kgfe.knowledge.grounding import ground

INSTALMENT = "(loan * (rate / 12) / (1 - power(1 + rate / 12, -term)))"
IN_PERCENT = INSTALMENT.replace("rate / 12", "apr / 1200")
BUSINESS = {
    "sales": "Sales for the last financial year, GBP",
    "costs": "Cost of goods sold in the last financial year, GBP",
    "takings": "Card takings on the day, GBP",
    "wages": "Wage bill for the week, GBP",
    "stock": "Inventory at year end, GBP",
    "debtors": "Trade debtors at year end, GBP",
    "loan": "Amount requested, GBP",
    "rate": "Annual interest rate, decimal",
    "apr": "Note rate, percent",
    "term": "Term, months",
    "rent": "Rent, GBP per month",
    "income": "Income, GBP per year",
    "premium": "Premium per instalment, GBP",
    "payments": "Number of instalments per year",
    "excess": "Compulsory excess, pence",
    "extra": "Voluntary excess, pence",
    "assets": "Current assets, GBP thousands",
    "owed": "Current liabilities, GBP thousands",
    "roof": "Age of the roof, years",
    "life": "Expected life of the covering, months",
}
HEALTH = {
    "glucose": "Plasma glucose, mmol/L",
    "lactate": "Arterial lactate, mg/dL",
    "sodium": "Serum sodium, mmol/L",
    "urine": "Urine output over the first 24 hours, mL",
    "weight": "Weight at admission, kg",
}
MACHINES = {
    "speed": "Top speed on the trip, metres per second",
    "braking": "Number of harsh braking events",
    "humidity": "Relative humidity, %",
    "energy": "Electricity used on the day, kWh",
    "peak": "Peak demand, kW",
    "wind": "Wind direction, degrees",
    "yaw": "Nacelle heading, degrees clockwise from north",
    "pitch": "Blade pitch angle, degrees",
    "oil": "Oil temperature, degrees C",
    "air": "Air temperature along the routes, daily maximum, degrees F",
}
TWINS = [
    (BUSINESS, "surplus", f"takings - {INSTALMENT}", f"30 * takings - {INSTALMENT}"),
    (BUSINESS, "residual", f"income - {IN_PERCENT}", f"income - 12 * {IN_PERCENT}"),
    (BUSINESS, "spare", "takings - rent", "30 * takings - rent"),
    (BUSINESS, "dscr", f"sales / {INSTALMENT}", f"sales / (12 * {INSTALMENT})"),
    (BUSINESS, "dti", "rent / income", "12 * rent / income"),
    (BUSINESS, "wage_share", "wages / sales", "52 * wages / sales"),
    (BUSINESS, "debtor_days", "debtors / sales", "365 * debtors / sales"),
    (BUSINESS, "cycle", "365 * debtors / sales + costs / stock", "debtors / sales + stock / costs"),
    (BUSINESS, "left_over", "income - premium", "income - premium * payments"),
    (BUSINESS, "total", "excess + extra / 100", "excess / 100 + extra / 100"),
    (BUSINESS, "current_ratio", "1000 * assets / owed", "assets / owed"),
    (BUSINESS, "life_used", "roof / life", "12 * roof / life"),
    (BUSINESS, "dear", "rate > 7", "rate > 0.07"),
    (HEALTH, "low", "glucose < 70", "glucose < 3.9"),
    (HEALTH, "raised", "lactate > 2", "lactate > 18"),
    (HEALTH, "tonicity", "2 * sodium + glucose / 18", "2 * sodium + glucose"),
    (HEALTH, "glucose_mgdl", "glucose / 18", "glucose * 18"),
    (HEALTH, "urine_ml_kg_h", "urine / weight", "urine / weight / 24"),
    (HEALTH, "loss_pct", "100 * urine / weight", "100 * urine / 1000 / weight"),
    (MACHINES, "fast", "speed > 130", "speed * 3.6 > 130"),
    (MACHINES, "humid", "humidity > 0.85", "humidity > 85"),
    (MACHINES, "load_factor", "energy / peak", "energy / (24 * peak)"),
    (MACHINES, "middle", "(wind + yaw) / 2", "cos(radians(wind - yaw))"),
    (MACHINES, "usual", "avg(wind) over ()", "avg(pitch) over ()"),
    (MACHINES, "rise", "oil - air", "oil - (air - 32) / 1.8"),
]


@pytest.mark.parametrize(("columns", "name", "bug", "twin"), TWINS, ids=[t[1] for t in TWINS])
def test_only_the_bug_is_rejected(audited, columns, name, bug, twin):
    sources = (f"select {formula} as {name} from t" for formula in (bug, twin))
    verdicts = [audited("f.sql", text, columns=columns).rows[0].verdict for text in sources]
    assert verdicts == ["rejected", "accepted"]


def test_the_name_of_a_part_does_not_excuse_the_whole(audited):
    text = "select loan / term as monthly_due, (loan / term + rent) / income as dti from t"
    assert [r.rule for r in audited("f.sql", text, columns=BUSINESS).rows] == [
        None,
        "unconverted-units",
    ]


def test_a_feature_has_the_range_of_the_ratio_that_it_is_named_after(audited):
    text = "select loan / least(stock, debtors) as ltv, ltv > 80 as a, ltv > 0.8 as b from t"
    rules = [row.rule for row in audited("f.sql", text, columns=BUSINESS).rows]
    assert rules == [None, "implausible-threshold", None]


@pytest.mark.parametrize(
    ("description", "attribute"),
    [
        ("State cap on weekly disability benefits, USD", None),
        ("Maximum state disability benefit received, USD", "disability"),
        ("Whether the policy includes maternity cover", None),
        ("Number of outer race defects found", None),
        ("Spend at religious organisations, USD", "religion"),
        ("Tax filing status", "marital_status"),
    ],
)
def test_protection_is_of_persons_and_not_of_terms(description, attribute):
    assert ground(None, {"x1": description}).columns["x1"].protected == attribute
