import numpy as np
import pandas as pd
from planted import BODY, bodies

from kgfe import FeatureEngineer
from kgfe.formula import Call, parse, walk
from kgfe.proposers.transformations import can_build_on

COLUMNS = {
    "depot": "Depot",
    "van": "Make of van",
    "load": "Load, in kg",
    "stops": "Number of stops",
}


def deliveries(rows=1500):
    """The delay follows how heavy a depot's loads usually are, and not the van."""
    rng = np.random.default_rng(0)
    depot = rng.integers(12, size=rows)
    usual = rng.uniform(100, 900, 12)[depot]
    X = pd.DataFrame(
        {
            "depot": [f"d{each}" for each in depot],
            "van": rng.choice(list("abcdefgh"), rows),
            "load": usual + rng.uniform(-90, 90, rows),
            "stops": rng.integers(1, 40, rows),
        }
    )
    return X, usual * X.stops / 2000 + rng.normal(0, 1, rows)


def favoured(estimator):
    record = FeatureEngineer(columns=COLUMNS, estimator=estimator).fit(*deliveries()).study_.record
    return {each.formula for each in record.outcomes if each.proposal.favoured}


def test_trees_get_an_order_for_a_category_that_matters():
    offered = favoured("lightgbm")
    assert parse("group_mean(load, depot)") in offered
    assert not any(parse("van") in walk(node) for node in offered)


def test_a_linear_model_needs_no_order():
    assert parse("group_mean(load, depot)") not in favoured("linear")


def test_a_value_against_its_group_is_not_built_on():
    X, _ = bodies(1500)
    shift = X.clinic.map({"north": 0, "south": 30, "west": 60})
    y = np.sin(X.pulse / 4) * X.age + X.pulse * shift / 30
    engineer = FeatureEngineer(columns=BODY)
    nodes = list(map(parse, engineer.fit(X.assign(pulse=X.pulse + shift), y).candidates_.formula))
    assert not all(map(can_build_on, nodes))
    built = [node for node in nodes if isinstance(node, Call) and node.operator != "clip"]
    assert all(can_build_on(part) for node in built for part in node.args)
