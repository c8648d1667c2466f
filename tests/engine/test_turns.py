"""A curve turns where the data insist, and nowhere else."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureSet
from kgfe.engine.turns import directions, doubts


def turns(values):
    """Changes of direction, without steps of under 1% of the range."""
    steps = np.diff(values)
    return np.count_nonzero(np.diff(np.sign(steps[np.abs(steps) > 0.01 * np.ptp(values)])))


def curve(x, y):
    return FeatureSet({"f": "curve(x)"}).fit(pd.DataFrame({"x": x}), y).shape_table("f").value[:-1]


def test_a_dip_is_a_turn_only_if_it_is_many_standard_errors_deep():
    values = np.array([0.0, 5, 4, 9])
    assert directions(values, np.eye(4), least=3).tolist() == [1, 1, 1]
    assert directions(values, np.eye(4) / 100, least=3).tolist() == [1, -1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_noise_adds_no_turn_and_hides_none(seed):
    rng = np.random.default_rng(seed)
    x, noise = rng.uniform(0, 10, 2_000), rng.normal(0, 0.5, 2_000)
    assert turns(curve(x, 2 * (x > 5) + noise)) == 0
    assert turns(curve(x, np.sin(x) + noise)) == 3


def test_the_repeated_rows_of_entities_add_few_turns():
    found = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        x, own = (np.repeat(each, 30) for each in (rng.uniform(0, 10, 150), rng.normal(size=150)))
        found.append(turns(curve(x, x / 5 + own + rng.normal(0, 0.3, len(x)))))
    assert sum(found) <= 2


def test_a_move_is_doubted_if_it_is_narrow_or_the_raw_means_do_not_show_it():
    slots = np.repeat(np.arange(4), [5, 5, 45, 45])
    model = SimpleNamespace(weights=np.ones(100), target=slots.astype(float))
    found = doubts(slots, 4, model)
    assert [found[0, 3], found[3, 0], found[0, 1], found[1, 0]] == [1, 2, 2, 4]
    dip = np.array([1.0, 0, 5, 9])
    assert directions(dip, np.eye(4) / 50, least=3).tolist() == [-1, 1, 1]
    assert directions(dip, np.eye(4) / 50, least=3 * found).tolist() == [1, 1, 1]
