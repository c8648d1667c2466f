"""The DQN as a proposer. It learns on the table, as in KRAFT, or acts from trained weights."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from kgfe.errors import InputError
from kgfe.formula import OPERATORS, Call, Node, Numbers
from kgfe.proposers.dqn.actions import Actions, choose_operands
from kgfe.proposers.dqn.episode import Episode, Policy
from kgfe.proposers.dqn.network import Learner, Network
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext, with_defaults
from kgfe.scoring.screens.screen import Scores

TRAINED_DEFAULTS = {"budget": 64, "last_rounds": 1}
HISTORY_ROUNDS = 2
"""How long a learning agent waits for aggregates to work with."""

Step = dict[int, list[Node]]
"""Some actions, each with its new formulas."""


@dataclass
class _DQNProposer(Proposer):
    name = "dqn"
    deep = False

    context: SearchContext
    named_units: bool
    outcomes: list[Outcome] = field(default_factory=list, init=False)
    seen: set[Node] = field(default_factory=set, init=False)
    taken: Counter[str] = field(default_factory=Counter, init=False)

    @cached_property
    def operands(self) -> list[Node]:
        """Fixed for an episode."""
        return choose_operands(self.context, self.outcomes, self.deep)

    @cached_property
    def actions(self) -> Actions:
        return Actions(self.context, self.operands, self.deep)

    @cached_property
    def episode(self) -> Episode:
        actions = self.actions
        return Episode(actions.features, actions.table, actions.alone[:, None])

    def step(self, policy: Policy) -> Step:
        step: Step = {}

        def has_formulas(action: int) -> bool:
            if nodes := [*filter(self._is_wanted, self.actions.formulas(action))]:
                step[action] = nodes
                self.seen.update(nodes)
                self.taken[self.actions.name(action)] += 1
            return bool(nodes)

        if self.operands:
            self.episode.choose(policy(self.episode), has_formulas)
        return step

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        self.outcomes += outcomes
        self.seen.update(each.proposal.formula for each in outcomes)

    def close(self) -> Mapping[str, Any]:
        screened = sum(each.agent == self.name for each in self.outcomes)
        return {"screened": screened, "actions": dict(self.taken.most_common())}

    def _is_wanted(self, node: Node) -> bool:
        """Swapped operands count as seen where a model cannot tell them apart, as in b - a."""
        assert isinstance(node, Call)
        mirrors = ("-",) if self.context.linear else ("-", "/")
        symmetric = OPERATORS[node.operator].commutative or node.operator in mirrors
        if node in self.seen or (symmetric and Call(node.operator, node.args[::-1]) in self.seen):
            return False
        if not self.named_units:
            return True
        quantity = self.context.operands.inference.quantity(node)
        return not quantity.is_scored and self.context.grounding.graph.names_unit(quantity.measure)


def _best_of(step: Step, scores: Scores) -> Numbers:
    """For each action, the best score among its formulas."""
    return np.array([max(scores.get(node, 0.0) for node in nodes) for nodes in step.values()])


@dataclass
class TrainedProposer(_DQNProposer):
    """Acts in the last rounds, with many screened steps in each.

    It withdraws formulas that do no better than their operands, since they would fill the
    shortlist with longer versions of the same features.
    """

    policy: Policy
    budget: int
    last_rounds: int

    def propose(self, round: int) -> list[Proposal]:
        context, proposals = self.context, list[Proposal]()
        if round < context.rounds - self.last_rounds:
            return []
        while len(proposals) < self.budget and not context.stopped():
            if not (step := self.step(self.policy)):
                break
            nodes = [node for nodes in step.values() for node in nodes]
            context.operands.evaluate.prepare(nodes)
            estimates = context.estimate(nodes)
            self.episode.record(list(step), _best_of(step, estimates)[:, None])
            for action, nodes in step.items():
                bar = self.actions.alone[self.actions.table[action, 1:]].max()
                proposals += [
                    Proposal(node, withdrawn=None if estimates[node] > bar else estimates[node])
                    for node in nodes
                ]
        return proposals


@dataclass
class LearningProposer(_DQNProposer):
    """Learns on this table, as in KRAFT: one step a round, also rewarded by cross-validation.

    A feature that stays becomes an operand, in a new episode.
    """

    deep = True

    learner: Learner
    pending: Step = field(default_factory=dict)
    rewards: list[float] = field(default_factory=list)

    def propose(self, round: int) -> list[Proposal]:
        if self.context.related and round < HISTORY_ROUNDS:
            return []
        self.pending = self.step(self.learner)
        return [Proposal(node) for nodes in self.pending.values() for node in nodes]

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        super().observe(outcomes)
        if step := self.pending:
            estimates = _best_of(step, {o.proposal.formula: o.estimate or 0 for o in outcomes})
            gains = _best_of(step, {o.proposal.formula: o.score or 0 for o in outcomes}).clip(0)
            rewards = self.learner.remember(
                self.episode, list(step), estimates[:, None], np.log1p(gains)
            )
            self.learner.learn()
            self.rewards.append(float(rewards.sum()))
            if gains.any():
                del self.operands, self.actions, self.episode

    def close(self) -> Mapping[str, Any]:
        self.learner.agent.close()
        return {**super().close(), "updates": self.learner.updates, "rewards": self.rewards}


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    own: dict[str, Any] = {"agent": {}} if settings.get("learn") else TRAINED_DEFAULTS
    chosen = with_defaults("The DQN", settings, learn=False, named_units=False, weights="", **own)
    network = Network.load(chosen["weights"]) if chosen["weights"] else None
    if chosen["learn"]:
        learner = Learner({"seed": context.seed, **chosen["agent"]}, network)
        return LearningProposer(context, chosen["named_units"], learner)
    if network is None:
        raise InputError(
            "kgfe ships no trained DQN. Remove the dqn proposer from the line-up, or give it "
            "learn = true or your own weights."
        )
    return TrainedProposer(
        context, chosen["named_units"], network, chosen["budget"], chosen["last_rounds"]
    )
