import numpy as np
import pytest

from kgfe.errors import InputError
from kgfe.proposers.dqn import network
from kgfe.proposers.dqn.actions import FEATURES
from kgfe.proposers.dqn.episode import Episode
from kgfe.proposers.dqn.network import AgentProcess, Learner, Network

PAIRS = np.array([(0, at, at + 100) for at in range(100)])


@pytest.fixture(scope="module")
def process(needs_torch):
    """One process for all of these tests, since importing torch is most of their cost."""
    process = AgentProcess()
    yield process
    process.close()


@pytest.fixture
def new_learner(process, monkeypatch):
    def create(start=None, **settings):
        monkeypatch.setattr(network, "_spare", [process])
        return Learner(settings, start)

    return create


def new_task(seed):
    """An episode, and its chi-squares. An action pays if its first feature is high."""
    features = np.random.default_rng(seed).normal(size=(100, FEATURES)).astype(np.float32)
    return Episode(features, PAIRS, np.zeros((200, 1))), 40.0 * (features[:, :1] > 1)


def trained(learner, episodes):
    for seed in range(episodes):
        episode, chi_squares = new_task(seed)
        for _ in range(4):
            actions = episode.choose(learner(episode))
            learner.remember(episode, actions, chi_squares[actions])
        learner.learn()
    return learner.network


def test_what_it_learns_holds_on_a_new_task(new_learner):
    policy = trained(new_learner(warm_up=10, updates_per_step=1), 60)
    episode, chi_squares = new_task(1000)
    assert chi_squares[episode.choose(policy(episode))].mean() > 4 * chi_squares.mean()


def test_values_reach_the_bellman_optimum(process):
    settings = {"gamma": 0.5, "warm_up": 0, "updates_per_step": 200, "weight_decay": 0}
    process.call("create", 4, settings | {"target_every": 20}, None)
    stop, go, good, bad = actions = np.eye(4)
    steps = [([stop], [1], [good, bad], False), ([go], [0], [good, bad], True)]
    answer = process.call("learn", [*steps, ([good, bad], [4, 0], [stop, go], False)])
    assert Network(answer["weights"]).values(actions) == pytest.approx([1, 2, 4, 0], abs=0.1)


def test_epsilon_decays_from_any_action_to_the_best(new_learner):
    learner, (episode, _) = new_learner(epsilon_steps=8, epsilon_end=0), new_task(0)
    assert (learner(episode) != learner.network(episode)).sum() == 8
    trained(learner, 1)
    assert learner.epsilon == 0.5
    trained(learner, 2)
    assert (learner(episode) == learner.network(episode)).all()


def test_it_starts_from_given_weights_and_moves_on(new_learner, weights):
    given, (episode, _) = Network.load(weights), new_task(0)
    learner = new_learner(given, warm_up=0)
    assert (learner.network(episode) == given(episode)).all()
    assert (trained(learner, 1)(episode) != given(episode)).all()


def test_a_seed_gives_the_same_weights(new_learner):
    one, again, other = (trained(new_learner(seed=s, warm_up=0), 1).weights[0] for s in (1, 1, 2))
    assert (one == again).all() and (one != other).any()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"gama": 1}, "no setting 'gama'"),
        ({"gamma": 2}, "gamma is a number from 0 to 1"),
        ({"batch_size": 0}, "batch_size is a whole number"),
        ({"warm_up": "long"}, "warm_up is a whole number"),
    ],
)
def test_bad_settings_are_named(process, settings, words):
    with pytest.raises(InputError, match=words):
        process.call("create", 1, settings, None)
