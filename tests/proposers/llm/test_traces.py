import pytest

from kgfe.formula import parse
from kgfe.proposers.llm.traces import edit_distance, trace
from kgfe.proposers.protocol import Outcome, Proposal


@pytest.mark.parametrize(
    ("a", "b", "distance"),
    [
        ("a / b", "a / b", 0),
        ("a / b", "a - b", 1),
        ("a / b", "log(a / b)", 1),
        ("a / b", "b / a", 2),
        ("a / b", "a / (b - c)", 2),
        ("(a - b) - c", "a - (b - c)", 2),
    ],
)
def test_edit_distance(a, b, distance):
    assert edit_distance(parse(a), parse(b)) == edit_distance(parse(b), parse(a)) == distance


def test_distance_is_the_mean_share_of_nodes_over_the_last_five():
    nodes = [parse(text) for text in ["log(z)", *["a / b"] * 5, "log(a / b)"]]
    steps = trace([Outcome("llm:m", Proposal(n), 0, n, "not selected", score=1.0) for n in nodes])
    assert steps[0]["distance"] is None
    assert steps[-1]["order"] == 2 and steps[-1]["distance"] == pytest.approx(1 / 7)
