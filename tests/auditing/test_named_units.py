"""Conversions that only a feature's name or the columns' descriptions show to be missing."""

import pytest

import kgfe
from kgfe.discriminator.judge import Discriminator
from kgfe.formula import parse, to_infix
from kgfe.knowledge.grounding import ground

COLUMNS = {
    "today": "Date of scoring",
    "hired": "Date of hiring",
    "ended": "End, as a Unix timestamp",
    "balance": "Drawn balance, USD",
    "apr": "Annual interest rate, percent",
    "spread": "Annual spread over the reference rate, basis points",
    "rent": "Monthly rent, USD",
    "payroll": "Annual payroll, USD",
    "wage": "Weekly wage, USD",
    "staff": "Number of employees",
    "fees": "Fees, in US cents",
    "billed": "Invoice value, in the invoice currency",
    "fx": "Exchange rate to EUR",
    "ceiling": "Credit limit, EUR",
    "power": "Mean power, kW",
    "run": "Running time, minutes",
    "idle": "Idle time, seconds",
    "volume": "Volume pumped, m3",
    "fuel": "Fuel used, litres",
    "trip": "Distance, km",
    "floor": "Floor area, sq ft",
    "length": "Length, m",
    "feed": "Feed rate, mm/min",
    "spindle": "Spindle speed, rpm",
    "mass": "Mass, kg",
}


def judged(line):
    name, _, text = line.rpartition(" = ")
    formula = parse(text)
    return Discriminator(ground(None, COLUMNS), authored=[(name, formula)]).judge([formula])[0]


@pytest.mark.parametrize(
    ("line", "repair"),
    [
        ("years_in_job = today - hired", "(today - hired) / 365.25"),
        ("days_in_job = (today - hired) * 24", "today - hired"),
        ("run_hours = min(run, 8)", "min(run / 60, 8)"),
        ("energy_kwh_m3 = power * run / volume", "power * run / volume / 60"),
        ("l_per_100km = fuel / trip", "100 * (fuel / trip)"),
        ("debt_per_sqm = balance / floor", "10.7639 * (balance / floor)"),
        ("length_m = length / 100", "length"),
        ("annual_rent = rent", "12 * rent"),
        ("monthly_interest = balance * apr / 100", "balance * apr / 1200"),
        ('fees_usd_12m = sum_over(fees, "12 months")', 'sum_over(fees, "12 months") / 100'),
        ("tip_speed_ms = 3.14159 * length * spindle", "3.14159 * length * spindle / 60"),
    ],
)
def test_a_name_shows_the_missing_conversion(line, repair):
    verdict = judged(line)
    assert (verdict.rule, to_infix(verdict.repair)) == ("unconverted-units", repair)
    assert judged(f"{line.split()[0]} = {repair}").accepted


@pytest.mark.parametrize(
    "line",
    [
        "gap_seconds = ended - hired",
        "minutes_share = idle / 86400",
        "gap_min = min(idle, 600)",
        "fee_usd = 0.01 * balance",
        "daily_minutes = run / 60",
        "hourly_pay = payroll / 2080",
        "debt_usd_k = fees / 100000",
        "cut_mm_rev = feed / spindle",
        "months_left = balance / (balance * apr / 1200 + balance * spread / 120000)",
        "billed * fx / ceiling",
        "billed * 1.17 / ceiling",
        "52 * wage / (payroll / staff)",
        "run + 5 * staff",
    ],
)
def test_what_may_be_meant_is_accepted(line):
    assert judged(line).rule in (None, "unnamed-unit")


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("billed / ceiling", "currency-mismatch"),
        ('sum_over(billed, "all") / (1000 * ceiling)', "currency-mismatch"),
        ("payroll / staff / wage", "unconverted-units"),
        ('sum_over(idle, "7 days") / sum_over(run, "7 days")', "unconverted-units"),
        ("mass + 2 * staff", "dimension-mismatch"),
        ("exp(1 / mass)", "dimension-mismatch"),
    ],
)
def test_a_count_a_window_or_a_constant_hides_no_clash(line, rule):
    assert judged(line).rule == rule


def test_a_step_may_be_converted_later_under_its_name(tmp_path):
    (path := tmp_path / "f.py").write_text(
        'import pandas as pd\ndf = pd.read_csv("t.csv")\n'
        'df["years"] = df.today - df.hired\ndf["years"] = df.years.dt.days / 365.25\n'
    )
    assert kgfe.audit(path, COLUMNS).passed


@pytest.mark.parametrize(
    ("description", "unit"),
    [
        ("Insulation resistance, kilo-ohms", "kohm"),
        ("Weight, in tenths of a kilogram", "0.1*kg"),
        ("Semi-annual coupon, USD", "USD/(6*month)"),
        ("Pay each fortnight, AUD", "AUD/(2*week)"),
        ("Feed, grams per bird per day", "g/day"),
        ("Price, p/kWh", "GBP/(100*kWh)"),
        ("String current (A)", "A"),
        ("Drawn revolving credit, USD", "USD"),
    ],
)
def test_a_stated_unit_is_known_as_stated(description, unit):
    [column] = ground(
        None, {"revolving_balance" if unit == "USD" else "x": description}
    ).columns.values()
    assert (column.unit_text, column.unit_in_words) == (unit, True)
