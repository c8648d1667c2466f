import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kgfe import KgfeError
from kgfe.engine.values import Evaluator
from kgfe.formula import OPERATORS, Table, parse
from kgfe.formula.operators import Shape, Windowed

NAN = np.nan


def values(formula, **columns):
    return Evaluator(Table(pd.DataFrame(columns))).numbers(parse(formula))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a / b", [NAN, -2, 0, NAN]),
        ("a % 3", [1, 2, 0, NAN]),
        ("a ** 0", [1, 1, 1, NAN]),
        ("1 / (1 / b)", [NAN, 2, 1, 1]),
        ("log(a)", [np.log(4), NAN, NAN, NAN]),
        ("min(a, b)", [0, -4, 0, NAN]),
        ("hinge(a, 1)", [3, 0, 0, NAN]),
        ("a >= 0", [1, 0, 1, NAN]),
        ("a == 4", [1, 0, 0, NAN]),
        ("is_missing(a)", [0, 0, 0, 1]),
        ("min_max(a)", [1, 0, 0.5, NAN]),
        ("trend(b, 2 * b, 3 * b)", [0, 2, 1, 1]),
        ("spread(a, b)", [2, 3, 0.5, NAN]),
        ("count_positive(a, b)", [1, 1, 1, NAN]),
    ],
)
def test_known_values(formula, expected):
    np.testing.assert_allclose(values(formula, a=[4, -4, 0, np.inf], b=[0, 2, 1, 1]), expected)


def test_constants_in_any_position():
    operands = {"a": [2.0, NAN], "c": [2.0, 2.0]}
    for name, operator in OPERATORS.items():
        if operator.arity > 1 and not (
            operator.gives_keys or isinstance(operator, Windowed | Shape)
        ):
            for position in range(operator.arity):
                words = ["a" if each == position else "c" for each in range(operator.arity)]
                spelt = " ".join(words)
                got = values(f"{spelt.replace('c', '2')} {name}", **operands)
                np.testing.assert_array_equal(got, values(f"{spelt} {name}", **operands))


def test_places():
    assert values("haversine(0, 0, 0, x)", x=[1]) == pytest.approx(111.195, abs=1e-3)
    assert values("bearing(0, 0, 0, x)", x=[1, -1]) == pytest.approx([90, 270])


@pytest.mark.parametrize("step", ["173h", "20min"])
@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_calendar_parts_agree_with_pandas(zone, step):
    t = pd.Series(pd.date_range("1969-12-20", periods=3000, freq=step, tz=zone))
    t[5] = pd.NaT
    for part in ["year", "month", "day", "weekday", "hour", "day_of_year"]:
        expected = getattr(t.dt, part.replace("weekday", "day_of_week"))
        np.testing.assert_array_equal(values(f"{part}(t)", t=t), expected)


def test_elapsed_time_is_true_across_zones_and_clock_changes():
    start = pd.Series(pd.date_range("2021-03-13", periods=48, freq="h", tz="America/New_York"))
    end = (start + pd.Timedelta(hours=6)).dt.tz_convert("Europe/London")
    np.testing.assert_allclose(values("(end - start) * 24", start=start, end=end), 6)


def test_small_groups_get_the_overall_statistic():
    columns = {"x": [1.0] * 10 + [12.0], "k": ["big"] * 10 + ["small"]}
    np.testing.assert_allclose(values("group_mean(x, k)", **columns)[-2:], [1, 2])
    np.testing.assert_allclose(values("group_sum(x, k)", **columns)[-2:], [10, NAN])
    np.testing.assert_allclose(values("frequency(k)", **columns)[-2:], [10 / 11, 0])


def test_long_codes_are_told_apart():
    assert values("a == b", a=[2**60], b=[2**60 + 1]).tolist() == [0]


@pytest.mark.parametrize("formula", ["k + 1", "x + 'a'", "category(k) * 2", "y"])
def test_operands_of_the_wrong_kind(formula):
    with pytest.raises(KgfeError):
        values(formula, x=[1], k=["a"])


def test_the_docs_list_every_operator_with_its_rule_for_missing_values():
    page = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text()
    section = page.split("## Operators")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(.+?)` \|.*\| (.*?) ?\|$", section, re.MULTILINE)
    listed = {parse(example).operator: missing for example, missing in rows}
    usual = OPERATORS["+"].missing
    assert listed == {name: each.missing.replace(usual, "") for name, each in OPERATORS.items()}
