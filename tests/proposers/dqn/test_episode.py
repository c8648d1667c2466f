from collections import Counter

import numpy as np
import pytest

from kgfe.proposers.dqn.episode import BATCH, NOISE, USES, Episode

PAIRS = np.array([(0, a, b) for b in range(12) for a in range(b)])


def episode(halves=1):
    return Episode(np.zeros((len(PAIRS), 2), np.float32), PAIRS, np.full((12, halves), 5.0))


@pytest.mark.parametrize("seed", range(3))
def test_steps_take_each_usable_action_once_and_spread_over_operands(seed):
    played, values, taken = episode(), np.random.default_rng(seed).random(len(PAIRS)), []
    while step := played.choose(values, lambda action: action % 3):
        assert len(step) <= BATCH
        assert max(Counter(PAIRS[step, 1:].ravel()).values()) <= USES
        taken += step
    assert sorted(taken) == [action for action in range(len(PAIRS)) if action % 3]
    assert values[taken[0]] == values[taken].max()


def test_a_reward_is_for_beating_all_that_the_operands_gave():
    played = episode()
    found = np.array([[5 + NOISE], [5 + NOISE], [3]])
    assert played.record([0, 1, 9], found) == pytest.approx([np.log(2), 0, 0])
    assert (played.features[2] != played.features[-1]).any()


def test_the_unseen_half_limits_the_reward_and_stays_out_of_the_state():
    lucky, real = episode(2), episode(2)
    assert lucky.record([0], np.array([[50.0, 4.0]])) == 0 < real.record([0], np.full((1, 2), 50.0))
    assert (lucky.features == real.features).all()
