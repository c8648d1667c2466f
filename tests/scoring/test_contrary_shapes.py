"""A shape is contrary if the raw data, or its stated direction, contradict its fitted table."""

import numpy as np
import pytest

from kgfe.engine.additive import AdditiveModel, Terms, slopes
from kgfe.engine.objective import BinaryLogLoss, SquaredError
from kgfe.engine.shape_bases import Basis, side_of
from kgfe.scoring.screens.contrary_shapes import is_contrary

ROWS = 6_000
pytestmark = pytest.mark.parametrize("objective", [SquaredError(), BinaryLogLoss()])


def contrary(operands, other, score, objective, direction=0):
    noisy = score + np.random.default_rng(1).logistic(size=ROWS)
    basis = Basis(*(side_of("line", each, len(operands) > 1) for each in operands))
    terms = Terms([basis.term(), slopes(np.array(other))], np.ones(ROWS))
    model = AdditiveModel(terms, noisy if objective.quadratic else 1.0 * (noisy > 0), objective)
    return is_contrary(basis, direction, model, model.spans[0])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_curve_that_only_corrects_a_near_copy(objective, sign):
    x, noise = np.random.default_rng(0).normal(size=(2, ROWS))
    copy = x + 0.5 * noise
    assert contrary([x], [copy], 2 * copy + sign * x, objective) == (sign < 0)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_monotone_curve_whose_missing_values_hide_that_it_runs_the_wrong_way(
    objective, direction
):
    x, other = np.random.default_rng(0).normal(size=(2, ROWS))
    score = np.where(other > 1, 4, -0.3 * x)
    x[other > 1] = np.nan
    assert contrary([x], [np.zeros(ROWS)], score, objective, direction) == (direction > 0)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_table_that_only_corrects_another_interaction(objective, sign):
    p, q, noise = np.random.default_rng(0).normal(size=(3, ROWS))
    copy = p * q + 0.5 * noise
    score = p + q + copy + sign * 0.5 * p * q
    assert contrary([p, q], [p, q, copy], score, objective) == (sign < 0)
