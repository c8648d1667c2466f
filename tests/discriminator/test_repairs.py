"""Wrong conversions are made at random, and each repair is held against the units' definitions."""

import random
from itertools import permutations

import pandas as pd
import pytest

from kgfe.discriminator.judge import Discriminator
from kgfe.engine.values import Evaluator
from kgfe.formula import Table, call, parse, to_infix
from kgfe.knowledge.grounding import ground

YEAR = 365.25
SIZES = {
    "mass": {"kg": 1, "g": 1e-3, "lb": 0.45359237, "oz": 0.028349523125},
    "length": {"m": 1, "cm": 0.01, "km": 1000, "inch": 0.0254, "ft": 0.3048, "mile": 1609.344},
    "time": {
        "min": 1 / 1440,
        "hour": 1 / 24,
        "day": 1,
        "week": 7,
        "month": YEAR / 12,
        "year": YEAR,
    },
    "flow": {"USD/day": YEAR, "USD/week": YEAR / 7, "USD/month": 12, "USD/year": 1},
    "money": {"USD": 1, "1000*USD": 1e3, "1000000*USD": 1e6},
    "energy": {"kWh": 3.6e6, "MJ": 1e6, "Wh": 3600},
}
KELVIN = {"K": (1, 0), "degC": (1, 273.15), "degF": (1 / 1.8, 459.67 / 1.8)}
MEETINGS = {
    "a - {}": lambda a, b: a - b,
    "{} - a": lambda a, b: b - a,
    "a + {}": lambda a, b: a + b,
    "max(a, {})": max,
    "abs({} - a)": lambda a, b: abs(a - b),
    "hinge(a, {})": lambda a, b: max(a - b, 0),
}
QUOTIENTS = {
    "1 - {} / a": lambda a, b: 1 - b / a,
    "min({} / a, 2.5)": lambda a, b: min(b / a, 2.5),
}
SLIPS = (
    "b; (b + 273.15); (b - 273.15); (b - 273); (b + 32); (b - 32); b * 1.8; b / 1.8; "
    "(b * 1.8 + 32); (b * 9 / 5 - 32); (b + 32) / 1.8; (b - 32) * 1.8; (b - 32) * 5 / 9; "
    "(b / 1.8 - 32)"
)


def value(node, **row):
    return Evaluator(Table(pd.DataFrame([row])))(node)[0]


def repairs(grounded, units, texts):
    roles = ["money" if "USD" in unit else "measure" for unit in units]
    columns = {name: f"{role} {unit}" for name, role, unit in zip("ab", roles, units, strict=True)}
    discriminator = Discriminator(grounded(columns))
    verdicts = discriminator.judge([parse(text) for text in texts])
    assert all(v.accepted for v in discriminator.judge([v.repair for v in verdicts if v.repair]))
    return verdicts


def slips(chance, factor, sizes):
    """No conversion, the wrong direction, another unit's factor, and a wrong power of ten."""
    others = [one / other for one, other in permutations(sizes, 2)]
    wrong = [1 / factor, chance.choice(others), factor * chance.choice([0.1, 10, 1000])]
    wrong = [k for k in wrong if abs(k / factor - 1) > 0.05 and not 0.01 <= k <= 6]
    return ["b", *(f"(b * {k:.4g})" if k > 1 else f"(b / {1 / k:.4g})" for k in wrong)]


@pytest.mark.parametrize("kind", SIZES)
def test_every_repair_is_accepted_and_physically_right(grounded, kind):
    chance, sizes, outcomes = random.Random(kind), SIZES[kind], []
    pairs = list(permutations(sizes, 2))
    for units in chance.sample(pairs, min(len(pairs), 8)):
        factor = sizes[units[1]] / sizes[units[0]]
        cases = [
            (shape.format(slip), truth)
            for shape, truth in (MEETINGS | QUOTIENTS).items()
            for slip in slips(chance, factor, sizes.values())
        ]
        verdicts = repairs(grounded, units, [text for text, _ in cases])
        for (text, truth), verdict in zip(cases, verdicts, strict=True):
            outcomes.append(verdict.repair is not None)
            if verdict.repair:
                a = chance.uniform(50, 100)
                b = a / factor * chance.uniform(0.3, 2)
                # With no constant to say which unit was meant, the first operand's is.
                unit = factor if text.replace("abs(", "").startswith("b ") else 1
                wanted = pytest.approx(truth(a, b * factor) / unit, rel=1e-6)
                assert value(verdict.repair, a=a, b=b) == wanted, (units, text)
    assert sum(outcomes) > 0.8 * len(outcomes)


@pytest.mark.parametrize("units", list(permutations(KELVIN, 2)), ids=" and ".join)
def test_a_temperature_is_converted_once_and_with_the_right_sign(grounded, units):
    (size, zero), (other_size, other_zero) = KELVIN[units[0]], KELVIN[units[1]]
    truth = 70 - (other_size * 40 + other_zero - zero) / size
    texts = [f"a - {slip}" for slip in SLIPS.split("; ")]
    for verdict in repairs(grounded, units, texts):
        right = verdict.formula if verdict.accepted else verdict.repair
        assert value(right, a=70, b=40) == pytest.approx(truth, abs=0.3), to_infix(verdict.formula)


@pytest.mark.parametrize(
    "text",
    [
        "kg - lb / 2",
        "usd_year - 4 * usd_month",
        "(kg + lb) * 0.4536",
        "(1 - pct) / 100",
        "usd_month / usd_year > 0.4 * 12",
    ],
)
def test_a_constant_that_may_be_a_weight_or_a_conversion_gets_no_repair(table, text):
    [verdict] = Discriminator(table).judge([parse(text)])
    assert (verdict.rule, verdict.repair) == ("unconverted-units", None)


@pytest.mark.parametrize("key", ["region", "hr", "hr + 1", "yr"])
@pytest.mark.parametrize("readings", ["c * 1.8 - 32", "(c + 32) * 1.8", "max(c, f)"])
def test_a_group_key_takes_no_part_in_the_repair_of_its_value(table, readings, key):
    alone, grouped = Discriminator(table).judge(
        [parse(readings), parse(f"group_mean({readings}, {key})")]
    )
    assert not grouped.accepted
    assert grouped.repair == (alone.repair and call("group_mean", alone.repair, parse(key)))


@pytest.mark.parametrize(
    ("text", "repair"),
    [("a / 12 / 12 - b", "a / 12 - b"), ("b * 12 * 12 - a", "12 * b - a"), ("b * 2 * 2 - b", None)],
)
def test_a_conversion_that_is_made_twice_is_no_weight(text, repair):
    columns = {"a": "Income, in EUR per year", "b": "Rent, in EUR per month"}
    [verdict] = Discriminator(ground(None, columns)).judge([parse(text)])
    assert (verdict.accepted, verdict.repair) == (not repair, repair and parse(repair))
