"""What a formula is made of, which way it moves a risk, and when its unit is coherent."""

from dataclasses import replace

import pytest

from kgfe.discriminator.judge import Discriminator
from kgfe.discriminator.unit_inference import Inference
from kgfe.formula import parse
from kgfe.knowledge.graph import load_graph

LENDING = {
    "loan": "money USD LoanAmount",
    "value": "money USD PropertyValue",
    "income": "money USD/year AnnualIncome",
    "fico": "score - CreditScore",
    "age": "measure year PersonAge",
    "p.late": "measure day DaysPastDue",
    "p.kind": "category",
}


@pytest.mark.parametrize(
    ("text", "count", "is_defensible"),
    [
        ("clip(log(kg) * 10, 0, 5)", 1, True),
        ("curve(kg / m)", 2, True),
        ("surface(kg, m)", 2, True),
        ("(kg > 3) * log(m)", 2, True),
        ("kg - group_mean(kg, region)", 2, True),
        ("mean(w1, w2, w3) / kg", 2, True),
        ("effect(grid(lat, lon, 0.1))", 1, True),
        ("kg / m * 10 * yes * usd", 4, False),
        ("log(kg) > 3", 1, False),
        ("hinge(kg, 1) + hinge(kg, 2)", 1, False),
        ("curve(log(kg) / m)", 2, False),
    ],
)
def test_ingredients_and_their_shapes_are_counted(table, text, count, is_defensible):
    inference, node = Inference(table), parse(text)
    assert (len(inference.ingredients(node)), inference.is_defensible(node)) == (
        count,
        is_defensible,
    )


def test_a_named_formula_and_an_aggregate_are_one_ingredient_each(grounded):
    window = 'mean_over(only_if(p.late, p.kind == "fee"), "all")'
    found = Inference(grounded(LENDING)).ingredients(parse(f"(loan / value) * {window}"))
    assert found == [parse("loan / value"), parse(window)]


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("loan / value", "defaulted", 1),
        ("log(income)", "is_bad", -1),
        ("fico", "y: whether the loan was charged off", -1),
        ('max_over(p.late, "1 year")', "default", 1),
        ("age", "in-hospital death", 1),
        ("age", "default", 0),
        ("value / loan", "default", 0),
        ("fico", "churn", 0),
        ("fico", "y", 0),
        ("fico", "no_default", 0),
        ("fico", "status: 1 = good, 0 = bad", 0),
        ("age", "days to death", 0),
    ],
)
def test_a_direction_is_known_only_for_its_own_outcome(grounded, text, target, expected):
    assert Inference(grounded(LENDING)).direction(parse(text), target) == expected


def test_the_outcomes_name_known_concepts_and_no_concept_twice():
    graph = load_graph()
    for outcome in graph.outcomes:
        graph.check(outcome)
        assert set(outcome.rises_with).isdisjoint(outcome.falls_with)


def test_a_unit_that_mixes_two_of_a_kind_is_not_coherent(table):
    texts = {"ft ** 4 / km": "sound", "ft * km": "sound", "ft ** 4 / ft2": "coherent"}
    verdicts = Discriminator(table).judge([parse(text) for text in texts])
    assert [verdict.grade for verdict in verdicts] == list(texts.values())


def test_a_shape_needs_no_unit_but_takes_no_code_for_a_number(table):
    columns = table.columns | {"y": replace(table.columns["y"], looks_coded=True)}
    rules = {
        **dict.fromkeys(["woe(x, -7)", "surface(x, c)", "curve(hr)", "curve(lat)"]),
        **dict.fromkeys(["curve_by(x, y)", "effect(cross(y, region))", "bins(kg / m)"]),
        "curve(y)": "unknown-column",
        "curve(x / kg)": "unknown-column",
        "curve(region)": "code-arithmetic",
        "effect(kg)": "continuous-key",
    }
    verdicts = Discriminator(replace(table, columns=columns)).judge([parse(t) for t in rules])
    assert [verdict.rule for verdict in verdicts] == list(rules.values())
    assert {verdict.grade for verdict in verdicts if verdict.accepted} == {"sound"}
