"""The DQN as a proposer. It acts from trained weights, and in KRAFT goes on learning."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from kgfe.folders import bundled
from kgfe.formula import OPERATORS, Call, Node, Numbers
from kgfe.proposers.dqn.actions import Actions, choose_operands
from kgfe.proposers.dqn.episode import Episode, Policy
from kgfe.proposers.dqn.network import Learner, Network
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext, with_defaults
from kgfe.scoring.screens.screen import Scores

WEIGHTS = bundled("agents") / "dqn.json"
HISTORY_ROUNDS = 2
"""How long a learning agent waits for aggregates to work with."""

Step = dict[int, list[Node]]
"""Some actions, each with its new formulas."""


@dataclass
class _DQNProposer(Proposer):
    name = "dqn"

    context: SearchContext
    named_units: bool
    outcomes: list[Outcome] = field(default_factory=list, init=False)
    seen: set[Node] = field(default_factory=set, init=False)
    taken: Counter[str] = field(default_factory=Counter, init=False)

    @cached_property
    def operands(self) -> list[Node]:
        """Fixed when the agent first acts."""
        return choose_operands(self.context, self.outcomes)

    @cached_property
    def actions(self) -> Actions:
        return Actions(self.context, self.operands)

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
    min_operands: int

    def propose(self, round: int) -> list[Proposal]:
        context, proposals = self.context, list[Proposal]()
        if round < context.rounds - self.last_rounds or len(self.operands) < self.min_operands:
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
    """Learns on this table, as in KRAFT: one step a round, also rewarded by cross-validation."""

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

    def close(self) -> Mapping[str, Any]:
        self.learner.agent.close()
        return {**super().close(), "updates": self.learner.updates, "rewards": self.rewards}


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    trained = {"budget": 64, "last_rounds": 1, "min_operands": 1, "linear": True}
    own: dict[str, Any] = {"agent": {}} if settings.get("learn") else trained
    shared = {"learn": False, "named_units": False, "weights": str(WEIGHTS)}
    chosen = with_defaults("The DQN", settings, **shared, **own)
    if (key := f"network in {chosen['weights']}") not in context.memory:
        context.memory[key] = Network.load(chosen["weights"])
    network, named_units = context.memory[key], chosen["named_units"]
    if chosen["learn"]:
        learner = Learner({"seed": context.seed, **chosen["agent"]}, network)
        return LearningProposer(context, named_units, learner)
    rounds = chosen["last_rounds"] if chosen["linear"] or not context.linear else 0
    return TrainedProposer(
        context, named_units, network, chosen["budget"], rounds, chosen["min_operands"]
    )
