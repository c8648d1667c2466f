"""The loop: propose, screen, discriminate, score, and tell the proposers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kgfe.formula import Node, call, canonical, gives_keys, is_shape, walk
from kgfe.proposers.protocol import Outcome, Proposal, Proposer
from kgfe.scoring.rankers.ranker import Ranker
from kgfe.scoring.rounding import rounded
from kgfe.scoring.screens.screen import Scores, Screen
from kgfe.search.gate import DATED, Gate

REFILLS = 4

Offer = tuple[str, Proposal]


@dataclass
class Exploration:
    """One search, on the rows that its screen and ranker may see."""

    proposers: Sequence[Proposer]
    screen: Screen
    ranker: Ranker
    gate: Gate
    shortlist: int
    outcomes: list[Outcome] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    ranking: Scores = field(default_factory=dict)
    _seen: set[Node] = field(default_factory=set)
    _judged: set[Node] = field(default_factory=set)

    def run(self, rounds: int, go_on: Callable[[], bool]) -> None:
        """Runs the rounds, for as long as `go_on` says after each, and sets `ranking`."""
        try:
            for round in range(rounds):
                self.step(round)
                if not go_on():
                    break
        finally:
            self.facts = {proposer.name: proposer.close() for proposer in self.proposers}
        self.ranking = self.ranker.ranking()

    def advice(self) -> Scores:
        """The scores of the advised formulas that the ranker has any use for."""
        advised = (each for each in self.outcomes if each.proposal.advised)
        return {each.formula: each.score for each in advised if each.score and each.score > 0}

    def step(self, round: int) -> None:
        direct: list[Offer] = []
        bulk: dict[Node, Offer] = {}
        dropped = []
        for proposer in self.proposers:
            for proposal in proposer.propose(round):
                offer = proposal.agent or proposer.name, proposal
                if proposal.withdrawn is not None:
                    node, estimate = proposal.formula, proposal.withdrawn
                    dropped.append(Outcome(*offer, round, node, "screened out", estimate))
                elif proposal.direct:
                    direct.append(offer)
                elif proposal.formula not in self._seen:
                    self._seen.add(proposal.formula)
                    if self.gate.dates.reads_the_date(node := proposal.formula):
                        dropped.append(Outcome(*offer, round, node, "withheld", reason=DATED))
                    else:
                        bulk[node] = offer
        # Only the first of equal formulas is kept. A language model's come first, so that its
        # set stays whole.
        direct.sort(key=lambda offer: not offer[1].advised)
        outcomes = self._scored(self._rule(direct, round, {}))
        outcomes += self._screened(bulk, round) + dropped
        self.outcomes += outcomes
        for proposer in self.proposers:
            proposer.observe(outcomes)

    def _screened(self, offers: dict[Node, Offer], round: int) -> list[Outcome]:
        if not offers:
            return []
        estimates = self.screen.estimate(list(offers))
        open_ = dict(estimates)
        outcomes: list[Outcome] = []
        for refill in range(REFILLS + 1):
            # Each refill takes twice as many, since the rules may reject most of them.
            wanted = self.shortlist - sum(each.fate == "not selected" for each in outcomes)
            chosen = self.screen.shortlist(open_, wanted * 2**refill) if wanted > 0 else []
            ruled = self._rule([offers.pop(node) for node in chosen], round, estimates)
            outcomes += ruled
            refused = [each for each in ruled if each.fate != "not selected"]
            if len(refused) <= len(ruled) // 4:
                break
            offenders = {each.verdict.offender for each in refused if each.verdict} - {None}
            open_ = {n: estimates[n] for n in offers if offenders.isdisjoint(walk(n))}
        return self._scored(outcomes) + [
            Outcome(agent, proposal, round, node, "screened out", estimates[node])
            for node, (agent, proposal) in offers.items()
        ]

    def _rule(self, offers: Sequence[Offer], round: int, estimates: Scores) -> list[Outcome]:
        """Repairs units, and has the gate rule on each formula that is new in that form."""
        repaired: dict[Node, Offer] = {}
        for offer in offers:
            node = offer[1].formula
            if self.gate.enforce:
                node = self.gate.discriminator.inference.repair(node)
            node = canonical(self._prepared(node))
            if node not in self._judged:
                self._judged.add(node)
                repaired[node] = offer
        outcomes, rulings = [], self.gate.rule_proposals(list(repaired))
        for (node, offer), ruling in zip(repaired.items(), rulings, strict=True):
            estimate = estimates.get(offer[1].formula)
            outcome = Outcome(*offer, round, node, ruling.fate or "not selected", estimate)
            outcomes.append(outcome._replace(reason=ruling.reason, verdict=ruling.verdict))
        return outcomes

    def _prepared(self, node: Node) -> Node:
        try:
            node = self._filled(node)
            return self.screen.prepare(node) if "clip" in self.gate.operators else node
        except ValueError:
            # It cannot be computed, and the gate will say why.
            return node

    def _filled(self, node: Node) -> Node:
        """Rows with no events get the median, if the user's model takes no missing values."""
        is_whole = gives_keys(node) or is_shape(node)
        if self.gate.allows_gaps or is_whole or not self.gate.reads_related(node):
            return node
        values = self.screen.sample.evaluate.numbers(node, remember=False)
        gaps = np.isnan(self.gate.dataset.evaluator().numbers(node)).any()
        if not gaps or np.isnan(values).all():
            return node
        low, middle, high = np.nanquantile(values, [0.25, 0.5, 0.75])
        return call("coalesce", node, rounded(middle, (high - low) / 4 or abs(middle) / 4))

    def _scored(self, outcomes: list[Outcome]) -> list[Outcome]:
        passed = [each for each in outcomes if each.fate == "not selected"]
        if not passed:
            return outcomes
        favoured = {each.formula for each in passed if each.proposal.favoured}
        scores = self.ranker.add([each.formula for each in passed], favoured)
        return [each._replace(score=scores.get(each.formula)) for each in outcomes]
