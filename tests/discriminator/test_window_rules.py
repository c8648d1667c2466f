"""The unit rules of windows and conditions, and the uses of a column that need no unit."""

from dataclasses import replace

import pytest

from kgfe.discriminator.judge import Discriminator
from kgfe.formula import parse, to_infix
from kgfe.formula.links import Link

MAIN = {
    "income": "money USD",
    "yearly": "money USD/year",
    "monthly": "money USD/month",
    "debt": "money USD Debt",
    "kg": "measure kg BodyWeight",
    "days": "measure day",
    "c": "measure degC",
    "yes": "flag",
    "region": "category",
    "zone": "category",
    "t": "time",
    "x": "unknown",
    "y": "unknown",
    "code": "unknown",
}
RELATED = {
    "p.amount": "money USD",
    "p.spend": "money USD/month",
    "p.salary": "money USD/year Income",
    "p.balance": "money USD Balance",
    "p.rate": "ratio percent",
    "p.stars": "score",
    "p.kind": "category",
    "p.id": "identifier",
    "p.late": "flag",
    "p.at": "time",
    "p.due": "time",
    "p.x": "unknown",
    "p.y": "unknown",
    "p.code": "unknown",
    "v.pulse": "measure 1/min HeartRate",
    "v.c": "measure degC",
    "v.kw": "measure kW",
    "v.kwh": "measure kWh",
    "v.ml": "measure mL",
    "s.n": "count",
    "accounts.balance": "money USD Balance",
    "accounts.rate": "ratio percent",
    "earlier.x": "unknown",
}
LINKS = {
    "p": Link(time="at", dated=True, seconds=86_400),
    "v": Link(time="at", seconds=3600),
    "s": Link(time="cycle"),
    "accounts": Link(),
    "earlier": Link(time="t", dated=True, seconds=86_400, own=True),
}
UNITS = {
    'sum_over(p.amount, "90 days")': "USD/(90*day)",
    'sum_over(p.amount, "all")': "USD",
    'sum_over(p.amount, "5 events")': "USD",
    'sum_over(p.spend, "3 months")': "USD/(3*month)",
    'sum_over(p.amount * (p.kind == "fee"), "90 days") / income': "1/(90*day)",
    'sum_over(p.amount, "90 days") - sum_over(p.amount, "30 days")': "USD/(60*day)",
    'sum_over(p.amount, "30 days") - sum_over(p.amount, "90 days") / 3': "USD/(30*day)",
    'sum_over(p.amount, "30 days") / sum_over(p.amount, "90 days")': "dimensionless",
    'sum_over(p.amount, "30 days") / sum_over(p.amount, "90 days") > 0.5': None,
    'sum_over(p.amount, "30 days") / count_over(p.id, "30 days")': "USD",
    'sum_over(p.amount, "12 months") - yearly': "USD/(1*year)",
    'sum_over(p.late, "6 months")': "1/(6*month)",
    'sum_over(p.at - p.due, "all")': "day",
    "sum_over(v.ml, 6) / kg": "mL/kg/(6*hour)",
    "sum_over(v.kwh, 24)": "kWh/(1*day)",
    'sum_over(hinge(v.c, 10), "all")': "delta_degC",
    'sum_over(accounts.balance, "all") - debt': "USD",
    "sum_over(s.n, 10) - sum_over(s.n, 20) / 2": None,
    'distinct_over(p.kind, "30 days") - distinct_over(p.kind, "90 days")': "count",
    'mean_over(p.balance, "30 days") - mean_over(p.balance, "90 days")': "USD",
    'share_over(p.kind == "fee", "5 events")': "dimensionless",
    't - max_over(p.due, "all")': "day",
    'last_over(p.kind, "all") == "fee"': None,
    "max_over(v.c, 24) - c": "delta_degC",
    "spread_over(v.c, 24)": "delta_degC",
    "slope_over(v.c, 24)": "delta_degC/hour",
    'slope_over(p.balance, "90 days")': "USD/day",
    "time_since_last(p.id) - days": "day",
    "time_since_first(v.pulse)": "hour",
    "income - if(yes, 500, 800)": "USD",
    "income * if(yes, 0.9, if(kg > 90, 1, 1.1))": "USD",
    "income - (if(yes, 5, 0) + if(kg > 90, 10, 0))": "USD",
    "group_mean(income, if(yes, 2, 3))": "USD",
    "group_sum(p.salary, region)": "USD/year",
    "kg * if(yes, 1, 0)": "kg",
    "coalesce(c, -999)": "degC",
    "if(yes, income, debt)": "USD",
    "only_if(t, yes) - t": "day",
    "frequency(if(yes, region, zone))": "dimensionless",
    'frequency(coalesce(region, "other"))': "dimensionless",
    'income * and(yes, not(in(region, "a", "b")))': "USD",
    "cycle_sin(time_of_day(t), 24)": "dimensionless",
}
BROKEN = {
    'sum_over(p.balance, "90 days")': "non-flow-sum",
    'sum_over(p.balance * p.late, "all")': "non-flow-sum",
    'sum_over(p.salary, "90 days")': "non-flow-sum",
    'sum_over(p.rate, "90 days")': "non-flow-sum",
    'sum_over(p.stars, "90 days")': "non-flow-sum",
    "sum_over(v.pulse, 24)": "non-flow-sum",
    "sum_over(v.c, 24)": "non-flow-sum",
    "sum_over(v.kw, 24)": "non-flow-sum",
    'sum_over(accounts.rate, "all")': "intensive-group-sum",
    'sum_over(p.kind, "all")': "code-arithmetic",
    'mean_over(p.kind, "all")': "code-arithmetic",
    'max_over(p.id, "all")': "code-arithmetic",
    'debt + sum_over(p.amount, "30 days")': "stock-plus-flow",
    "max_over(v.c, 24) / min_over(v.c, 24)": "temperature-arithmetic",
    "time_since_last(s.n) - days": "unknown-scale",
    "if(yes, income, kg)": "dimension-mismatch",
    "if(yes, region, zone) * 2": "code-arithmetic",
    "log(coalesce(yes, 0))": "code-arithmetic",
    "time_of_day(kg)": "wrong-operand",
}
REPAIRS = {
    'sum_over(p.amount, "30 days") - sum_over(p.amount, "90 days")': (
        'sum_over(p.amount, "30 days") - sum_over(p.amount, "90 days") / 3'
    ),
    'sum_over(p.amount, "3 months") / yearly > 0.4': (
        '4 * sum_over(p.amount, "3 months") / yearly > 0.4'
    ),
    "days - time_since_last(v.pulse)": "days - time_since_last(v.pulse) / 24",
    "coalesce(monthly, yearly)": "coalesce(monthly, yearly / 12)",
    "if(yes, monthly, yearly)": "if(yes, monthly, yearly / 12)",
}
UNIT_FREE = [
    *(f'{how}_over(p.x, "30 days")' for how in ("mean", "last", "min", "max", "spread", "slope")),
    'value_ago(p.x, "7 days")',
    'count_over(p.code, "30 days")',
    "time_since_last(p.code)",
    'last_over(p.x, "all") - mean_over(p.x, "90 days")',
    'x - mean_over(earlier.x, "5 events")',
    'coalesce(mean_over(only_if(p.x, p.kind == "fee"), "all"), 0)',
    'share_over(p.x > 3, "all")',
    "x > 3",
    "hinge(x, 3)",
    "clip(x, 1, 3)",
    "income * (x > 3)",
]
UNVERIFIED = [
    "p.x",
    'sum_over(p.x, "30 days")',
    'mean_over(p.code, "30 days")',
    'mean_over(p.x, "all") - mean_over(p.y, "all")',
    'mean_over(p.x, "all") - slope_over(p.x, "all")',
    'max_over(p.x, "all") / min_over(p.x, "all")',
    'mean_over(p.x, "all") / income',
    'mean_over(only_if(p.x, p.x > p.y), "all")',
    "code > 3",
    "x > y",
    "x > income",
    "income * hinge(x, 3)",
    "absent > 3",
]


@pytest.fixture(scope="module")
def history(grounded):
    grounding = grounded(MAIN | RELATED, links=LINKS)
    coded = {n: replace(grounding.columns[n], looks_coded=True) for n in ("code", "p.code")}
    return replace(grounding, columns=grounding.columns | coded)


@pytest.fixture(scope="module")
def judged(history):
    texts = [*UNITS, *BROKEN, *REPAIRS, *UNIT_FREE, *UNVERIFIED]
    return dict(zip(texts, Discriminator(history).judge([parse(t) for t in texts]), strict=True))


@pytest.mark.parametrize("text", UNITS)
def test_sound_formulas_pass_with_their_unit(judged, text):
    assert (judged[text].reason, judged[text].unit) == (None, UNITS[text])


@pytest.mark.parametrize("text", BROKEN)
def test_each_misuse_breaks_its_rule(judged, text):
    assert judged[text].rule == BROKEN[text]


@pytest.mark.parametrize("text", REPAIRS)
def test_unlike_periods_are_converted(judged, text):
    assert judged[text].rule == "unconverted-units"
    assert to_infix(judged[text].repair) == REPAIRS[text]


def test_the_unit_of_a_rate_can_be_read_back(history, judged):
    unit = history.graph.unit(judged['sum_over(p.amount, "90 days")'].unit)
    assert unit.conversion_to(history.graph.unit("USD/day"))[0] == pytest.approx(1 / 90)


@pytest.mark.parametrize("text", UNIT_FREE)
def test_a_statistic_or_threshold_of_one_unknown_column_is_sound(judged, text):
    assert (judged[text].accepted, judged[text].grade) == (True, "sound")


@pytest.mark.parametrize("text", UNVERIFIED)
def test_other_uses_of_an_unknown_column_are_not(judged, text):
    assert (judged[text].rule, judged[text].grade) == ("unknown-column", "unverified")


def test_a_higher_floor_still_asks_for_the_meaning(history):
    [verdict] = Discriminator(history, "coherent").judge([parse("x > 3")])
    assert (verdict.rule, verdict.grade) == ("unknown-column", "sound")
    assert verdict.reason.endswith("Unknown: x.")
