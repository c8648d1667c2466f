"""What constants mean: conversions, thresholds, wholes and coefficients."""

import pytest

from kgfe.discriminator.judge import Discriminator
from kgfe.formula import parse, to_infix
from kgfe.knowledge.grounding import ground

COLUMNS = {
    "term": "Term of the loan, in months",
    "years": "Time since payout, in years",
    "salary": "Annual income, in EUR",
    "wage": "Monthly income, in EUR",
    "pay": "Monthly debt payment, in EUR",
    "savings": "Savings, in EUR",
    "loan": "Loan amount, in EUR",
    "loan_k": "Loan amount, in thousands of EUR",
    "home": "Property value, in EUR",
    "vat": "VAT rate, in percent",
    "rate": "Annual interest rate, in percent",
    "monthly_rate": "Monthly interest rate, in percent",
    "churn": "Monthly churn rate, as a fraction",
    "payments": "Number of monthly payments",
    "plot": "Plot area, in m2",
    "floor": "Floor area, in sq ft",
    "nyha": "NYHA class, from 1 (no symptoms) to 4 (symptoms at rest)",
    "margin": "Margin, in basis points per year",
    "used": "Share of the limit in use, from 0 to 1",
    "kg": "Body weight, in kg",
    "lb": "Earlier body weight, in lb",
    "cm": "Body height, in cm",
    "waist": "Waist circumference, in inches",
    "dose": "Dose, in mg",
    "age": "Age of the patient, in years",
    "sbp": "Systolic blood pressure, in mmHg",
    "peak": "Maximum heart rate, in bpm",
    "body": "Body temperature, in °C",
    "glucose": "Fasting glucose, in mg/dL",
    "glucose_si": "Earlier fasting glucose, in mmol/L",
    "chol": "Total cholesterol, in mg/dL",
    "smoker": "Whether the patient smokes",
    "air": "Air temperature, in °C",
    "air_k": "Inlet temperature, in kelvin",
    "air_f": "Outlet temperature, in °F",
    "wind": "Wind speed, in m/s",
    "humidity": "Relative humidity, in percent",
    "gauge": "Outlet pressure, in psig",
    "absolute": "Inlet pressure, in psia",
    "left": "Time at which the train left, as HHMM",
    "due": "Time at which it was due, written HHMM",
    "wait": "Waiting time, in minutes",
    "h": "Hour of the day",
    "m": "Minute of the hour",
    "pain": "Pain: 0 none, 1 mild, 2 moderate, 3 severe",
    "nausea": "Nausea: 0 none, 1 mild, 2 moderate, 3 severe",
    "area": "Region: 1 north, 2 south, 3 east",
    "food": "Rating of the food, from 1 to 5",
    "service": "Rating of the service, from 1 to 5",
}
CHILL = "13.12 + 0.6215 * air - 11.37 * {v} ** 0.16 + 0.3965 * air * {v} ** 0.16"

REPAIRS = {
    "years / 12 - term": "12 * years - term",
    "salary - (pay / 12 + wage / 12)": "salary - 12 * (pay + wage)",
    "salary / 52 - pay": "salary / 12 - pay",
    "salary / 12 - 12 * pay": "salary / 12 - pay",
    "wage - 12 * pay": "wage - pay",
    "pay > 0.35 * salary": "pay > 0.35 * salary / 12",
    "air - air_k - 273.15": "air - (air_k - 273.15)",
    "glucose - glucose_si / 18": "glucose - 18.016 * glucose_si",
    "pay / salary > 0.36": "12 * pay / salary > 0.36",
    "52 * pay / salary > 0.36": "12 * pay / salary > 0.36",
    "12 * pay / wage > 0.36": "pay / wage > 0.36",
    "clip(loan_k / home, 0, 1)": "clip(1000 * loan_k / home, 0, 1)",
    "loan_k / salary > 4": "1000 * loan_k / salary > 4",
    "hinge(waist / cm, 0.5)": "hinge(2.54 * waist / cm, 0.5)",
    "1 - years / term": "1 - 12 * years / term",
    "loan / (1 + vat)": "loan / (1 + vat / 100)",
    "loan * (1 - vat / 10)": "loan * (1 - vat / 100)",
    "100 - used": "100 - 100 * used",
    "rate - monthly_rate": "rate - 12 * monthly_rate",
    "rate + margin": "rate + margin / 100",
    "(1 + rate) ** term": "(1 + rate / 100) ** (term / 12)",
    "(1 + rate / 1200) ** years": "(1 + rate / 1200) ** (12 * years)",
    "(1 + monthly_rate / 100) ** years": "(1 + monthly_rate / 100) ** (12 * years)",
    "loan + loan * rate / 100 * term": "loan + loan * rate * term / 1200",
    "(1 + rate / 100) ** payments": "(1 + rate / 100) ** (payments / 12)",
    "(1 - churn) ** years": "(1 - churn) ** (12 * years)",
    "plot - 0.3048 * floor": "plot - 0.09290304 * floor",
    "exp(rate * years)": "exp(rate * years / 100)",
    "kg / (cm / 10) ** 2 > 25": "10000 * (kg / cm ** 2) > 25",
    "cm > 1.8": "cm / 100 > 1.8",
    "body > 100.4": "1.8 * body + 32 > 100.4",
    CHILL.format(v="wind"): CHILL.format(v="(3.6 * wind)"),
}

SOUND = [
    "1200 * pay / salary > 36",
    "pay / salary > 0.36 / 12",
    "pay / salary > 0",
    "dose / kg > 5",
    "log(1 + vat)",
    "air - air_k + 273.15",
    "gauge - absolute + 14.7",
    "loan * (rate / 1200) / (1 - (1 + rate / 1200) ** -term) / wage > 0.4",
    "wage - loan * rate / 1200",
    "loan * (1 + rate / 100 * years)",
    "(1 + margin / 10000) ** years",
    "savings > 3 * pay",
    "clip(cm, 1, 1000)",
    "age < 999",
    "age + 10 * smoker",
    "peak - (208 - 0.7 * age)",
    "peak - (220 - age)",
    "peak < 0.85 * (220 - age)",
    "kg - 25 * (cm / 100) ** 2",
    "loan * exp(-term / 18)",
    "2 ** ((air - 20) / 10)",
    "0.6108 * exp(17.27 * air / (air + 237.3))",
    "10 ** (8.07 - 1730.63 / (233.426 + air))",
    "0.81 * air + 0.01 * humidity * (0.99 * air - 14.3) + 46.3",
    "group_mean(loan, term)",
    "group_mean(kg, age - age % 10)",
    "pain >= 2",
    "nyha >= 3",
    "clip(glucose_si, 0, 140)",
    "age > 130",
    "331.3 * sqrt(1 + air / 273.15)",
    "log(humidity / 100) + 17.62 * air / (243.12 + air)",
    "max(pain, nausea)",
    "food > service",
    "left > 1700",
    "0.6 * (left - left % 100) + left % 100",
    "cycle_sin(h + m / 60, 24)",
]

SCORES = [
    "0.03 * age + 0.01 * term + 0.02 * sbp",
    "(sbp - 120) / 15 + (age - 50) / 10 + smoker",
    "0.02 * salary - 0.01 * loan",
    "max(chol / 200, glucose / 126)",
    "0.3 * air + 0.1 * humidity",
]

BROKEN = {
    "unconverted-units": "0.5 * kg + 0.3 * lb; 0.5 * salary - 0.3 * pay; gauge - 14.7 - absolute",
    "dimension-mismatch": "age + 2 * sbp; kg / 2.2 + cm / 100; 0.04 * age + kg - 2.2 * lb",
    "stock-plus-flow": "savings + 12 * pay",
    "kind-mismatch": "chol - 2 * glucose",
    "temperature-arithmetic": "6.112 * exp(17.62 * air_f / (243.12 + air_f))",
    "implausible-threshold": "sbp > 5000; glucose_si > 140; hinge(glucose_si, 200)",
    "clock-arithmetic": "left - due; left + wait; hinge(left, due); mean(left, due)",
    "time-point-sum": "h + m; h + m / 100",
    "code-arithmetic": "area > 2; pain + nausea; 0.1 * age + 0.2 * area",
    "continuous-key": "group_mean(sbp, kg); frequency(wait)",
}


@pytest.fixture(scope="module")
def judge():
    discriminator = Discriminator(ground(None, COLUMNS))
    broken = [text for texts in BROKEN.values() for text in texts.split("; ")]
    discriminator.judge([parse(text) for text in [*REPAIRS, *SOUND, *SCORES, *broken]])
    return lambda text: discriminator.judge([parse(text)])[0]


@pytest.mark.parametrize("text", REPAIRS)
def test_a_unit_bug_is_rejected_and_repaired(judge, text):
    assert not judge(text).accepted
    assert to_infix(judge(text).repair) == REPAIRS[text]


@pytest.mark.parametrize("text", SOUND)
def test_a_sound_formula_passes(judge, text):
    assert judge(text).reason is None


@pytest.mark.parametrize("text", SCORES)
def test_a_weighted_score_is_sound_and_no_more(judge, text):
    assert (judge(text).accepted, judge(text).grade) == (True, "sound")


@pytest.mark.parametrize("rule", BROKEN)
def test_constants_excuse_no_other_fault(judge, rule):
    texts = BROKEN[rule].split("; ")
    assert {text: judge(text).rule for text in texts} == dict.fromkeys(texts, rule)


def test_a_hidden_factor_is_a_finding_and_forfeits_the_name(judge):
    hidden, written = judge("pay / salary"), judge("12 * pay / salary")
    assert (hidden.accepted, hidden.grade, hidden.concept) == (True, "coherent", None)
    assert "multiplied by 12" in hidden.notes[0] and "12 * pay / salary" in hidden.notes[0]
    assert (written.concept.name, written.notes) == ("DebtToIncome", ())
    assert judge("dose / kg").grade == "named"


def test_a_hidden_factor_is_below_the_highest_floor():
    [verdict] = Discriminator(ground(None, COLUMNS), "named").judge([parse("loan_k / home")])
    assert verdict.rule == "unnamed-unit" and "1,000" in verdict.reason
    assert to_infix(verdict.repair) == "1000 * loan_k / home"


@pytest.mark.parametrize(
    ("formula", "sound"),
    [
        ("loan * rate / 100 / 12 + tax / 12", True),
        ("loan * (rate / 1200) / (1 - (1 + rate / 1200) ** -term) + tax / 12", True),
        ("loan * rate / 100 + tax", True),
        ("loan * rate / 100 / 12 + tax", False),
        ("tax + loan * rate / 1200", False),
    ],
)
def test_a_yearly_rate_over_twelve_is_a_monthly_one(formula, sound):
    columns = {
        "loan": "Loan amount, in USD",
        "rate": "Annual interest rate, in percent",
        "tax": "Property tax, in USD per year",
        "term": "Term, in months",
    }
    assert Discriminator(ground(None, columns)).judge([parse(formula)])[0].accepted == sound
