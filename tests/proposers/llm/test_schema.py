import json
from dataclasses import replace

import jsonschema
import pytest

from kgfe.formula import OPERATORS, parse
from kgfe.proposers.llm.schema import (
    Vocabulary,
    choice,
    from_tree,
    offered,
    reply_schema,
    signature,
)

EVENTS = Vocabulary(["t.v"], ["t.v", "t.kind"], categories=["fee"])
OWN = Vocabulary(["x"], ["x", "city"], ["day"], ["lat"], ["Rome", "Oslo"])
BOTH = replace(OWN, events=EVENTS, windows=[choice(["all"])])


def op(name, *operands):
    return {"op": name, **dict(zip("abcd", operands, strict=False))}


def admits(formula, vocabulary=BOTH, allowed=OPERATORS):
    schema = json.loads(json.dumps(reply_schema(allowed, vocabulary, 1, True)))
    reply = {"features": [{"name": "", "formula": formula, "why": ""}]}
    return jsonschema.Draft202012Validator(schema).is_valid(reply)


def test_a_signature_has_a_letter_for_each_operand():
    names = "log group_mean == in total year haversine sum_over"
    assert " ".join(map(signature, names.split())) == "n nk kc kC N d pppp nw"


def test_every_operator_is_offered_where_it_has_operands():
    assert offered(OPERATORS, BOTH) == sorted(OPERATORS)
    assert not {"sum_over", "year", "haversine"} & {*offered(OPERATORS, Vocabulary(["x"], ["x"]))}


@pytest.mark.parametrize("name", OPERATORS)
def test_every_operator_can_be_written_and_read_back(name):
    inside = name.endswith("_over") or name.startswith(("time_since", "value_ago"))
    leaves = {"n": "t.v" if inside else "x", "k": "t.kind" if inside else "city", "d": "day"}
    leaves |= {"p": "lat", "c": "Rome", "w": "all", "N": ["x", 2, "x"], "C": ["Rome", 3]}
    tree = op(name, *[leaves[sort] for sort in signature(name)])
    assert admits(tree) and from_tree(tree).operator == name


def test_a_deep_formula_with_a_filtered_window_is_read_as_written():
    fees = op("sum_over", op("only_if", "t.v", op("==", "t.kind", "fee")), "all")
    tree = op("log", op("total", [op("/", fees, op("-", 100, "x")), op("abs", "x"), 1]))
    infix = 'log(total(sum_over(only_if(t.v, t.kind == "fee"), "all") / (100 - x), abs(x), 1))'
    assert admits(tree) and from_tree(tree) == parse(infix)


@pytest.mark.parametrize(
    "tree",
    [
        op("log", "t.v"),
        op("sum_over", "x", "all"),
        op("sum_over", "t.v", "soon"),
        op("sum_over", op("sum_over", "t.v", "all"), "all"),
        op("mean_over", op("group_mean", "t.v", "t.kind"), "all"),
        op("log", op("cross", "city", "x")),
    ],
)
def test_events_stand_in_windows_and_nothing_else_does(tree):
    assert not admits(tree)


def test_a_page_of_events_alone_has_a_schema():
    only = Vocabulary(events=EVENTS, windows=BOTH.windows)
    assert admits(op("log", op("count_over", "t.kind", "all")), only)
    assert not admits(op("log", "x"), only)
