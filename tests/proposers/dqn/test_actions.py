from dataclasses import replace

import numpy as np
import pytest

from kgfe.formula import canonical, columns_of, is_window, operators_of, parse, to_infix
from kgfe.knowledge.graph import load_graph
from kgfe.proposers.dqn.actions import FEATURES, TRAITS, Actions


def formulas(actions):
    return [node for action in range(len(actions.table)) for node in actions.formulas(action)]


def test_the_traits_name_classes_of_the_graph():
    assert {trait for trait in TRAITS if trait.istitle()} <= set(load_graph().concepts)


@pytest.mark.parametrize("model", ["lightgbm", "linear"])
@pytest.mark.parametrize("names", [["mass"], ["plant"], ["inlet", "plant", "oiled", "stops"]])
def test_features_have_one_size_whatever_the_operands(proposers, model, names):
    actions = Actions(proposers[model].context, list(map(parse, names)))
    assert actions.features.shape == (len(actions.table), FEATURES)
    assert np.isfinite(actions.features).all()


@pytest.mark.parametrize("model", ["lightgbm", "linear"])
def test_formulas_are_sound_and_have_two_ingredients_at_most(proposers, model):
    actions = proposers[model].actions
    nodes = formulas(actions)
    assert len(nodes) == len(set(map(canonical, nodes))) > 30
    assert all(len(columns_of(node)) <= 2 for node in nodes)
    assert not actions.context.rejections(nodes)
    assert ("hinge" in set().union(*map(operators_of, nodes))) == (model == "linear")


def test_a_banned_operator_is_not_used(proposers):
    proposer = proposers["lightgbm"]
    context = replace(proposer.context, operators=proposer.context.operators - {"/"})
    nodes = formulas(Actions(context, proposer.operands))
    assert nodes and not any("/" in operators_of(node) for node in nodes)


def test_aggregates_are_paired_and_filtered(payments, proposer_of):
    X, y, settings = payments
    actions = proposer_of(X, y, **settings).actions
    nodes = formulas(actions)
    assert np.isfinite(actions.features).all()
    assert any(node.operator == "/" and all(map(is_window, node.args)) for node in nodes)
    assert any("sum_over(only_if(paid.amount, paid.kind ==" in to_infix(node) for node in nodes)
    assert all(len(actions.inference.ingredients(node)) <= 2 for node in nodes)
