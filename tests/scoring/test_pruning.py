"""A chosen set loses the shapes that do not hold, and keeps those that do."""

import numpy as np
import pandas as pd
import pytest

from kgfe.engine.dataset import make_dataset
from kgfe.engine.target import read_target
from kgfe.formula import parse, to_infix
from kgfe.knowledge.grounding import ground
from kgfe.scoring.pruning import pruned


def kept(X, y, credit):
    dataset = make_dataset(X, read_target(y, len(y), "auto"), ground(X))
    return list(map(to_infix, pruned(dataset, {parse(f): part for f, part in credit.items()})))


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
