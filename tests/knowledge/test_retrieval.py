import pytest

from kgfe.discriminator.matching import Matcher
from kgfe.knowledge.graph import Rule
from kgfe.knowledge.grounding import ground
from kgfe.knowledge.retrieval import Retriever, count_tokens

COLUMNS = {"wt": "Body weight, in kg", "ht": "Body height, in cm", "q": ""}


@pytest.fixture(scope="module")
def retriever():
    grounding = ground(None, COLUMNS)
    return Retriever(
        grounding, Matcher(grounding).instances(), {"wt": [Rule("", "ours", "Mind it.", "")]}
    )


def test_a_neighbourhood_is_ranked_from_the_unit_outwards(retriever):
    facts = retriever.neighbourhood("wt")
    kinds = list(dict.fromkeys(fact.kind for fact in facts))
    assert kinds == ["unit", "concept", "formula", "rule", "parent"]
    assert "a kind of mass" in [fact.text for fact in facts]
    assert retriever.neighbourhood("q") == [] and retriever.partners("wt") == ["ht"]


@pytest.mark.parametrize("budget", [0, 12, 40, 100, 1000])
def test_the_budget_holds(retriever, budget):
    found = retriever.retrieve(list(COLUMNS), budget)
    assert (
        sum(count_tokens(f.text) for f in {f for facts in found.values() for f in facts}) <= budget
    )


def test_every_column_gets_a_fact_before_any_gets_two(retriever):
    found = retriever.retrieve(["wt", "ht"], 9)
    assert [[fact.text for fact in facts] for facts in found.values()] == [["unit kg"], ["unit cm"]]


def test_a_formula_is_told_only_with_all_its_columns(retriever):
    assert all(fact.kind != "formula" for fact in retriever.retrieve(["wt"], 1000)["wt"])
