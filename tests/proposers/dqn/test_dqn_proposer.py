import sys

import numpy as np
import pytest

from kgfe import FeatureEngineer
from kgfe.errors import InputError, KgfeError
from kgfe.formula import columns_of, parse
from kgfe.proposers import dqn
from kgfe.proposers.dqn import network
from kgfe.proposers.dqn.network import Network


def test_weights_survive_saving(weights, tmp_path):
    Network.load(weights).save(tmp_path / "copy.json")
    before, after = Network.load(weights).weights, Network.load(tmp_path / "copy.json").weights
    assert all(map(np.array_equal, before, after))


def test_other_files_are_refused(weights, tmp_path):
    layers = Network.load(weights).weights
    Network([layers[0][:, :5], *layers[1:]]).save(tmp_path / "older.json")
    np.savez(tmp_path / "arrays", *layers)
    (tmp_path / "named.json").write_text('{"weights": {"action": [1]}}')
    (tmp_path / "list.json").write_text('{"weights": [1, 2]}')
    (tmp_path / "text.json").write_text("weights")
    (tmp_path / "cut.json").write_bytes(weights.read_bytes()[:500])
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="holds no weights"):
            Network.load(path)
    with pytest.raises(InputError, match="cannot be read"):
        Network.load(tmp_path / "absent.json")


def test_without_torch_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(network, "_spare", [])
    for begin in network.start, lambda: network.Learner({}):
        with pytest.raises(InputError, match=r'pip install "\.\[dqn\]"'):
            begin()


def test_a_helper_that_dies_gives_one_line(needs_torch):
    agent_process = network.AgentProcess()
    agent_process.process.kill()
    with pytest.raises(KgfeError, match="process ended with code"):
        agent_process.call("learn", [])
    agent_process.close()


def test_a_dropped_helper_leaves_no_process(needs_torch):
    process = network.AgentProcess().process
    assert process.poll() is not None


def test_the_helper_ends_when_its_parent_lets_go_of_the_pipe(needs_torch):
    agent_process = network.AgentProcess()
    agent_process.process.stdin.close()
    assert agent_process.process.wait(timeout=300) == 0


def fit(planted, **settings):
    X, y, columns = planted
    return FeatureEngineer(columns=columns, **settings).fit(X, y)


def test_two_steps_find_the_planted_formula_whatever_n_jobs_is(planted, alone):
    one, two = (fit(planted, agents=alone, n_jobs=jobs) for jobs in (1, 2))
    assert one.candidates_.equals(two.candidates_)
    best = one.features_.iloc[0]
    assert best["agent"] == "dqn"
    assert set(columns_of(parse(best["formula"]))) == {"mass", "stroke"}


def test_kraft_learns_from_cross_validation_and_keeps_coherent_features(planted, needs_torch):
    engineer = fit(planted, agents="kraft", estimator="linear")
    facts, candidates = engineer.study_.record.proposers["dqn"], engineer.candidates_
    assert facts["updates"] > 10
    assert sum(facts["rewards"]) > np.log1p(candidates["score"].clip(lower=0)).sum() > 0
    assert len(engineer.features_) > 0
    assert set(engineer.features_["grade"]) <= {"coherent", "named"}
    assert set(candidates["agent"]) == {"dqn"}
    assert any(len(columns_of(parse(text))) > 2 for text in candidates["formula"])
    assert "torch" not in sys.modules


def test_kraft_builds_on_the_aggregates_of_related_tables(payments, needs_torch):
    X, y, settings = payments
    kept = FeatureEngineer(agents="kraft", estimator="linear", **settings).fit(X, y).features_
    read = {name for text in kept.formula[kept.agent == "dqn"] for name in columns_of(parse(text))}
    assert {"paid.amount", "paid.kind", "paid.balance"} <= read


def test_acting_needs_no_torch_and_repeats_nothing(proposers, weights, monkeypatch):
    monkeypatch.setattr(network, "find_spec", lambda name: None)
    earlier = proposers["lightgbm"]
    proposer = dqn.build(earlier.context, {"budget": 16, "weights": str(weights)})
    proposer.observe(earlier.outcomes)
    assert not proposer.propose(0)
    nodes = {each.formula for each in proposer.propose(1)}
    assert len(nodes) >= 16 and nodes.isdisjoint(earlier.seen)
    assert "torch" not in sys.modules


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "ships no trained DQN"),
        ({"budgit": 5}, "Did you mean 'budget'"),
        ({"budget": 0}, "whole number above zero"),
        ({"learn": "yes"}, "true or false"),
        ({"learn": True, "budget": 5}, "no setting 'budget'"),
        ({"weights": "absent.npz"}, "cannot be read"),
    ],
)
def test_bad_settings_are_named(proposers, settings, words):
    with pytest.raises(InputError, match=words):
        dqn.build(proposers["lightgbm"].context, settings)
