"""Names and sentences of aggregates, conditions and shapes."""

from dataclasses import replace

import pytest

from kgfe.discriminator.judge import Discriminator
from kgfe.formula import Call, Column, Constant, parse
from kgfe.formula.links import Link
from kgfe.formula.operators import OPERATORS, Windowed
from kgfe.knowledge.grounding import ground
from kgfe.search.wording import Wording

MAIN = {
    "applied": "Date of the application",
    "income": "Annual income, in EUR",
    "ht": "Body height, in m",
    "load": "Electric load, in kW",
    "loan": "Loan amount, in EUR",
    "value": "Property value, in EUR",
    "region": {"role": "category"},
    "smokes": {"role": "flag"},
}
RELATED = {
    "payments": {
        "amount": "Amount paid, in EUR",
        "kind": {"role": "category"},
        "at": {"role": "time"},
        "dpd": "Days past due",
        "v1": {},
        "late": {"role": "flag"},
    },
    "vitals": {
        "hr": "Heart rate, per minute",
        "sbp": "Systolic blood pressure, in mmHg",
        "wt": "Body weight, in kg",
    },
    "earlier": {"load": "Electric load, in kW"},
    "regions": {"rent": "Monthly rent, in EUR"},
    "sensor": {"s1": {}, "cycle": {}},
}
DATED = Link(("id",), ("id",), "at", "applied", dated=True, seconds=86_400)
LINKS = {
    "payments": DATED,
    "vitals": Link(time="hour", cutoff="hour", long=("item", "value"), seconds=3600),
    "earlier": replace(DATED, own=True, on=("meter",), delay="1 day"),
    "regions": Link(lookup=True),
    "sensor": Link(time="cycle", cutoff="cycle"),
}
TOLD = {
    'sum_over(payments.amount * (payments.kind == "fee"), "90 days")': (
        "payments_amount_if_fee_total_90d",
        'The total amount paid across payments whose kind is "fee", in the 90 days before the '
        "application.",
    ),
    'share_over(payments.kind == "fee", "5 events")': (
        "payments_kind_is_fee_share_last5",
        'The share of payments whose kind is "fee", among the last 5 before the application.',
    ),
    'sum_over(payments.late, "6 months")': (
        "payments_late_count_6m",
        "The number of payments flagged as late, in the 6 months before the application.",
    ),
    "time_since_last(payments.at)": (
        "payments_days_since_last",
        "The number of days since the last payment.",
    ),
    'mean_over(payments.v1, "7 days") - mean_over(payments.v1, "90 days")': (
        "payments_v1_mean_7d_minus_90d",
        "The mean v1 across payments in the 7 days before the application, minus the same in the "
        "90 days before it.",
    ),
    'coalesce(slope_over(payments.amount, "90 days"), 0)': (
        "payments_amount_trend_90d_filled",
        "The change per day in amount paid in the 90 days before the application, or 0 if that is "
        "missing.",
    ),
    'max_over(payments.dpd, "6 months")': (
        "payments_dpd_max_6m",
        "Worst arrears: the highest days past due in the 6 months before the application. The",
    ),
    "mean_over(vitals.hr / vitals.sbp, 6)": (
        "vitals_shock_index_mean_6",
        "The mean shock index in the 6 hours before the cut-off. A fast pulse",
    ),
    'last_over(vitals.wt, "all") / ht ** 2': (
        "body_mass_index_from_vitals",
        "Body mass index: X divided by Y, where X is the latest body weight before the cut-off;",
    ),
    'load - mean_over(earlier.load, "24 hours")': (
        "load_minus_earlier_load_mean_24h",
        "Electric load minus the mean electric load across earlier rows of the same meter in the "
        "24 hours before the application. Earlier rows count only once 1 day old.",
    ),
    "spread_over(sensor.s1, 20) > 3": (
        "sensor_s1_std_20_above_3",
        "Whether the standard deviation of s1 across sensor records in the 20 units of cycle "
        "before the cut-off is above 3.",
    ),
    "regions.rent / income": (
        "regions_rent_per_income",
        "Monthly rent (from regions) divided by annual income.",
    ),
    "curve(loan / value)": (
        "loan_to_value_curve",
        "The fitted effect of loan to value ratio on the target, as a curve.",
    ),
    "woe(income, -7, -8)": (
        "income_woe",
        "The weight of evidence of annual income, in bands, with an entry each for -7 and -8.",
    ),
    "effect(cross(region, smokes))": (
        "region_by_smokes_effect",
        "The fitted effect of the combination of region and smokes on the target, "
        "with a shrunken value for each group.",
    ),
    'only_if(income, smokes and region in ("N", "S"))': (
        "income_if_smokes_and_region_in_n",
        'Annual income if smokes is true and region is one of "N", "S", else missing.',
    ),
    "if(loan > 5 or (ht < 2 and smokes), loan, 0)": (
        "loan_if_loan_above_5_or_ht_below_2_and_smokes",
        "Loan amount if loan amount is above 5 or X is true, else 0, where X is whether body "
        "height is below 2 and smokes is true.",
    ),
}


@pytest.fixture(scope="module")
def say():
    related = {
        f"{table}.{name}": replace(column, name=f"{table}.{name}")
        for table, entries in RELATED.items()
        for name, column in ground(None, entries).columns.items()
    }
    grounding = replace(ground(None, MAIN), related=related, links=LINKS)
    wording, discriminator = Wording(grounding), Discriminator(grounding.merged)
    return lambda nodes: [(wording.name(v), wording.explain(v)) for v in discriminator.judge(nodes)]


def test_names_and_sentences(say):
    for found, (name, start) in zip(say([*map(parse, TOLD)]), TOLD.values(), strict=True):
        assert (found[0], found[1][: len(start)]) == (name, start)


def test_no_two_aggregates_share_a_name_or_a_sentence(say):
    operands = ["payments.v1", "payments.amount", 'only_if(payments.v1, payments.kind == "fee")']
    lengths = [Constant(text) for text in ("7 days", "7 hours", "7 months", "7 events")]
    nodes = {
        Call(name, (operand, length)[: operator.arity])
        for name, operator in OPERATORS.items()
        if isinstance(operator, Windowed)
        for operand in [*map(parse, operands), Column("earlier.load")]
        for length in lengths
    }
    names, sentences = zip(*say(list(nodes)), strict=True)
    assert len(set(names)) == len(set(sentences)) == len(nodes)
