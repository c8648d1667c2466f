import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgfe
from kgfe.auditing import foreign_functions
from kgfe.auditing.foreign_syntax import FormulaReader
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.catalog import Catalog
from kgfe.formula import Column, columns_of, to_infix
from kgfe.knowledge.graph import load_graph


def reader(names):
    return FormulaReader(Builder(Catalog({}, names, load_graph())))


COLUMNS = ["a", "b", "a-b", "capital-gain", "Torque [Nm]", "model year", "x,y", "2nd floor", "体重"]
OTHERS = ["class", "region", "customer_id", "amount", "sex", "when", "max", "2019", "2020"]
READER = reader([*COLUMNS, *OTHERS])


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("a b - log", "log(a - b)"),
        ("a-b", "a - b"),
        # OpenFE
        ("(capital-gain/model year)", "`capital-gain` / `model year`"),
        ("min(x,y,Torque [Nm])", "min(`x,y`, `Torque [Nm]`)"),
        ("GroupByThenMean(Torque [Nm],class)", "group_mean(`Torque [Nm]`, class)"),
        ("CombineThenFreq(region,class)", "frequency(cross(region, class))"),
        ("sigmoid(square(体重))", "1 / (1 + exp(-体重 ** 2))"),
        ("residual(max)", "`max` % 1"),
        ("max(model year,max)", "max(`model year`, `max`)"),
        ("(2020-2019)", "`2020` - `2019`"),
        ("GroupByThenMean(2019,region)", "group_mean(`2019`, region)"),
        ("(a - 2019)", "a - 2019"),
        # autofeat
        ("a*cat_region_north", 'a * (region == "north")'),
        ("TorqueNm**3/modelyear", "`Torque [Nm]` ** 3 / `model year`"),
        ("Abs(x2ndfloor)*exp(-capitalgain)", "abs(`2nd floor`) * exp(-`capital-gain`)"),
        ("a**(3/2)*b**(-2)", "a ** (3 / 2) * b ** -2"),
        # Featuretools
        ("NATURAL_LOGARITHM(model year)", "log(`model year`)"),
        ("<Feature: IS_WEEKEND(when)>", "weekday(when) >= 5"),
        ("region = North East", 'region == "North East"'),
        ("a = b", "a == b"),
        ("region is unknown", "is_missing(region)"),
        ("customers.amount", "amount"),
        ("region != North East", 'region != "North East"'),
        ("customers.MEAN(orders.amount)", 'mean_over(amount, "all")'),
        ("customers.TREND(orders.amount, when)", 'slope_over(amount, "all")'),
        ("MAX(orders.amount WHERE sex = F)", 'max_over(only_if(amount, sex == "F"), "all")'),
        ("region.COUNT(orders)", 'count_over(`(rows)`, "all")'),
        ("region.LAST(orders.MONTH(when))", 'last_over(month(when), "all")'),
        # From a document
        ("(a – b) × 2 ≥ 1", "(a - b) * 2 >= 1"),
        ("region == “north”", 'region == "north"'),
        ("log(gro\u0308ße)", "log(größe)"),
        # pandas and SQL
        ('np.log(df["model year"] / df.a)', "log(`model year` / a)"),
        ("MAX(a, b)", "max(a, b)"),
    ],
)
def test_reads_each_tools_spelling(text, meant):
    assert to_infix(READER.read(text).node) == meant


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a +",
        "a ^ 2",
        "a // b",
        "a < b < 3",
        "a if b else 1",
        "lambda: a",
        "open('notes.txt').read()",
        "sex.log(a)",
        "a[0]",
        "log(a) by sex",
        "log(a, base=2)",
        "square(a, b)",
        "nothing(a)",
        "(" * 500 + "model year" + ")" * 500,
        "-" * 15_000 + "model year",
        "floor(" * 40 + "a" + ")" * 40,
        "a + " * 10_000 + "a",
    ],
    ids=lambda text: text[:20],
)
def test_refuses_what_is_no_formula(text):
    assert READER.read(text).gaps


def test_a_renamed_column_is_not_guessed_among_two():
    assert reader(["a b", "a.b"]).read("log(ab)").node.args == (Column("ab"),)


@pytest.mark.parametrize("name", [*foreign_functions.SAME, *foreign_functions.LIKE])
def test_a_translation_keeps_the_lineage(name):
    operands = ["b", "a"][: 1 + bool(foreign_functions.template(name, 2))]
    value = READER.build.function(name, *map(READER.column, operands))
    assert set(columns_of(value.node)) >= set(operands)
    assert bool(value.notes) == (name in foreign_functions.LIKE)


def test_featuretools_aggregates_have_their_units():
    columns = {
        "amount": "Amount paid, in EUR",
        "balance": "Balance of the account, in EUR",
        "status": "Status of the order",
        "placed": "Time of the order",
        "age": "Age of the buyer, in years",
        "sex": "Sex of the buyer",
    }
    sound = {
        "LAST(orders.status)": None,
        "MODE(orders.status)": None,
        "NUM_UNIQUE(orders.amount)": "count",
        "TREND(orders.amount, placed)": "EUR/day",
        "TIME_SINCE_LAST(orders.placed)": "s",
        "SUM(orders.amount WHERE status = paid)": "EUR",
        "SUM(accounts.balance)": "EUR",
    }
    assert {
        row.formula: row.unit for row in kgfe.audit(list(sound), columns).rows if not row.rule
    } == sound
    unsound = ["SUM(orders.age)", "MEAN(orders.status)", "sex.MEAN(orders.amount)"]
    rules = [row.rule for row in kgfe.audit(unsound, columns).rows]
    assert rules == ["intensive-group-sum", "code-arithmetic", "protected-attribute"]


WORDS = [*COLUMNS, *"(),.[]=+-*1`\\\0 ", "==", "**", "'x'", "WHERE", "by", "MEAN", "log", "if"]


@given(st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=12).map("".join)))
def test_any_text_gives_a_value(text):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert to_infix(READER.read(text).node)
