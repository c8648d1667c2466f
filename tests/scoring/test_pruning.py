"""A chosen set loses the shapes that do not hold, or on which the folds do not agree."""

import numpy as np
import pandas as pd
import pytest

from kgfe.engine.dataset import make_dataset
from kgfe.engine.target import read_target
from kgfe.formula import parse, to_infix
from kgfe.knowledge.grounding import ground
from kgfe.scoring.pruning import pruned
from kgfe.scoring.rankers.additive_evidence import AdditiveRanker
from kgfe.scoring.screens.additive_screen import AdditiveScreen


def dataset_of(X, y):
    return make_dataset(X, read_target(y, len(y), "auto"), ground(X))


def parsed(credit):
    return {parse(formula): part for formula, part in credit.items()}


def kept(X, y, credit):
    return list(map(to_infix, pruned(dataset_of(X, y), parsed(credit))))


def table(seed, rows=2_000):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.uniform(0, 10, (rows, 3)), columns=["p", "q", "r"])
    return X, 3 * np.sin(X.p) + rng.normal(size=rows)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("classes", [False, True])
def test_shapes_of_noise_go(seed, classes):
    X, y = table(seed)
    credit = {"curve(q)": 1, "curve(p)": 1, "surface(q, r)": 1}
    assert kept(X, y > 0 if classes else y, credit) == ["curve(p)"]


@pytest.mark.parametrize(("part", "stays"), [(1, False), (20, True)])
def test_a_minor_shape_must_show_in_the_raw_data(part, stays):
    X, y = table(0)
    X["r"] += 2 * X.q
    assert ("curve(q)" in kept(X, y + X.r - X.q, {"curve(p)": 100, "curve(q)": part})) == stays


def test_the_last_formula_stays():
    assert len(kept(*table(0), {"curve(q)": 1, "curve(r)": 1})) == 1


@pytest.mark.parametrize(
    ("parts", "stays"),
    [([50, 0, 0], False), ([1, 1, 0], False), ([5, 5, 0], True), ([1, 1, 1], True)],
)
def test_an_interaction_needs_every_fold_or_two_and_a_share_of_the_gain(parts, stays):
    X, y = table(0)
    dataset = dataset_of(X, y + X.q * X.r / 5)
    folds = [{"curve(p)": 100} | ({"surface(q, r)": part} if part else {}) for part in parts]
    ranker = AdditiveRanker(AdditiveScreen(dataset, dataset.rows), 50)
    merged = ranker.merge(list(map(parsed, folds)), (), dataset.rows, np.empty(0))
    assert (parse("surface(q, r)") in merged) == stays
