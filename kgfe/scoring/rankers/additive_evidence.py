"""The ranker for linear models with shapes: by the evidence of each term of the screen's model."""

from collections.abc import Collection, Sequence

import numpy as np

from kgfe.formula import Column, Node, Numbers, Rows, reads_events
from kgfe.formula.tree import core
from kgfe.scoring.pruning import pruned
from kgfe.scoring.rankers.ranker import Hurdle, Ranker, fold_shares
from kgfe.scoring.screens.additive_screen import AdditiveScreen, is_interaction
from kgfe.scoring.screens.class_screen import ClassScreen
from kgfe.scoring.screens.screen import Scores

CUTS = ((1, 20.0), (8, 10.0), (None, -float("inf")))
"""The most formulas in each cut, and the evidence that each needs."""
FAVOUR = 2.0
LEAST_RECURRENCE = 1.0
"""Forward in time, a pattern must recur between periods by this many standard errors."""
NEGLIGIBLE_SHARE, DISPUTED_SHARE = 0.002, 0.02
"""The share of its fold's gain that any formula needs, and an interaction that a fold left out."""
HURDLE, NO_HURDLE = Hurdle(1.5, 1.5, generous=True), Hurdle(-1, -1)
"""Shapes shrink to nothing where there is nothing to find, so a needless one costs little."""


class AdditiveRanker(Ranker):
    def __init__(self, screen: AdditiveScreen | ClassScreen, limit: int) -> None:
        self.screen, self.limit = screen, limit
        self.evidence: Scores = {}
        self.hurdle = NO_HURDLE if screen.alone else HURDLE
        self.needs_agreement = not screen.dataset.table.events

    def add(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        return self.screen.accept(nodes, favoured)

    def ranking(self) -> Scores:
        found = self.screen.ranked(self.limit)
        self.evidence = {node: each.evidence for node, each in found.items()}
        splitter = self.screen.dataset.splitter
        if splitter.is_dependent:
            # Evidence assumes independent rows. This assumes only independent periods or entities.
            blocks = splitter.blocks(self.screen.sample.rows)[-1]
            for node in list(found) if np.ptp(blocks) else ():
                recurs = self.screen.recurrence(node, blocks)
                self.evidence[node] = min(self.evidence[node], 2 * max(recurs, 0) ** 2)
                if splitter.times is not None and recurs < LEAST_RECURRENCE:
                    del found[node]
        least = NEGLIGIBLE_SHARE * sum(each.explained for each in found.values())
        return {node: each.explained for node, each in found.items() if each.explained >= least}

    def merge(
        self, rankings: Sequence[Scores], favoured: Collection[Node], rows: Rows, baseline: Numbers
    ) -> Scores:
        """Named formulas and the shapes of columns come first, and the rest must add to them.

        Two folds must agree on a formula's columns, but aggregates stand in for each other.
        """
        share = fold_shares(rankings)

        def is_agreed(node: Node, part: float) -> bool:
            is_weak = is_interaction(node) and part < DISPUTED_SHARE
            return share(node) == 1 or (share(node) > 1 / len(rankings) and not is_weak)

        nodes = dict.fromkeys(
            node
            for ranking in rankings
            for node, score in ranking.items()
            if is_agreed(node, score / sum(ranking.values())) or reads_events(node)
        )
        first = [node for node in nodes if node in favoured or isinstance(core(node), Column)]
        self.add(first, favoured)
        self.add([node for node in nodes if node not in first], ())
        return self.ranking()

    def cuts(self, ranking: Scores) -> list[list[Node]]:
        if self.screen.alone:
            return [list(ranking)]
        favoured = self.screen.favoured
        evidence = {n: self.evidence[n] * (FAVOUR if n in favoured else 1) for n in ranking}
        return [[n for n in ranking if evidence[n] >= least][:size] for size, least in CUTS]

    def credit(self, chosen: Scores) -> Scores:
        return chosen if self.screen.alone else pruned(self.screen.dataset, chosen)
