"""The ranker for all but linear models: by split gain in one LightGBM fit with every formula."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from kgfe.formula import Column, Node, Numbers, Rows, columns_of
from kgfe.models.boosting import importances
from kgfe.scoring.rankers.ranker import Ranker
from kgfe.scoring.row_sample import RowSample
from kgfe.scoring.screens.histograms import binned, recurrence, unexplained
from kgfe.scoring.screens.screen import Scores, best_first
from kgfe.scoring.screens.tree_screen import ENTRY, NEAR_COPY, TreeScreen, without_drift

FAVOUR = 2.0
JOINT_ROWS = 10_000
MAX_FAVOURED = 10
FAVOURED_ENTRY = 10.0
STRONG = 24.0
"""A chi-square that the best of thousands of useless formulas seldom reaches."""
BEYOND_PARTS = 1.15


class SplitGainRanker(Ranker):
    def __init__(self, screen: TreeScreen, limit: int) -> None:
        self.screen, self.limit = screen, limit
        self.dataset, self.sample, self.favoured = screen.dataset, screen.sample, screen.favoured
        self.evidence: Scores = {}
        """The chi-square of each ranked formula and of its columns, against a model without it."""

    def add(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        return self.screen.accept(nodes, favoured)

    def ranking(self) -> Scores:
        screen, shares = self.screen, self.screen.shares
        used = [node for node, share in best_first(shares).items() if share > 0][:MAX_FAVOURED]
        rest = [node for node in screen.accepted if node not in shares]
        self.evidence = self._evidence(self.sample, screen.predicted, rest) if rest else {}
        if used:
            # The screen's model has these formulas, so only one without them shows what they add.
            self.evidence |= self._evidence(self.sample, screen.out_of_fold([])[0], used)
        found = [
            node
            for node in rest
            if node in self.favoured or (self.evidence[node] > ENTRY and self._beats_parts(node))
        ]
        credit = self._joint_fit(used + found) if found else {n: shares[n] for n in used}
        return self._ranked(credit)

    def merge(
        self, rankings: Sequence[Scores], favoured: Collection[Node], rows: Rows, baseline: Numbers
    ) -> Scores:
        """Sums the roots of the shares, so that agreement between folds beats one high share."""
        self.favoured.update(favoured)
        roots: defaultdict[Node, float] = defaultdict(float)
        for ranking in rankings:
            for node, share in ranking.items():
                roots[node] += share**0.5
        predicted = np.zeros((len(self.dataset.target), baseline.shape[1]))
        predicted[rows] = without_drift(self.dataset, rows, baseline)
        sample = RowSample(self.dataset, np.unique(rows), 2 * JOINT_ROWS)
        self.evidence = self._evidence(sample, predicted[sample.rows], roots)
        return self._ranked({node: total**2 for node, total in roots.items()})

    def cuts(self, ranking: Scores) -> list[list[Node]]:
        """Favoured formulas with evidence, then other strong ones, and last the weak of both."""
        favoured = [node for node in ranking if node in self.favoured][:MAX_FAVOURED]
        found = [node for node in ranking if node not in self.favoured and self._beats_parts(node)]
        evident = [node for node in favoured if self.evidence[node] > FAVOURED_ENTRY]
        strong = [node for node in found if self.evidence[node] > STRONG]
        # A favoured formula that explains no residuals must at least follow the target.
        mean = np.tile(self.sample.target.average(), (len(self.sample.rows), 1))
        alone = self._chi_squares(self.sample, mean, [n for n in favoured if n not in evident])
        weak = [node for node, score in alone.items() if score > FAVOURED_ENTRY / 2]
        cuts = [evident, evident + strong[:3], evident + strong, evident + weak + found]
        return [[node for node in ranking if node in cut][: self.limit] for cut in cuts]

    def credit(self, chosen: Scores) -> Scores:
        """Weights shares by evidence, since trees also split on what only restates a column."""
        return best_first({n: share**0.5 * max(self.evidence[n], 1) for n, share in chosen.items()})

    def _joint_fit(self, nodes: list[Node]) -> Scores:
        """Each formula's share of the split gain, raised if it is favoured."""
        screen, validator = self.screen, self.screen.validator
        rows = np.union1d(self.sample.rows, screen.rows[:: 1 + len(screen.rows) // JOINT_ROWS])
        design, target = validator.design(nodes, screen.rows).take(rows), screen.target.take(rows)
        shares = validator.pool.submit(importances, design, target, self.dataset.seed).result()
        # A threshold adds no split that its column lacks, so it may go unused and still help.
        return {
            node: FAVOUR * share + 1e-4 if node in self.favoured else share
            for node, share in zip(nodes, shares[-len(nodes) :].tolist(), strict=True)
        }

    def _beats_parts(self, node: Node) -> bool:
        """Whether its evidence is well above that of every formula on a subset of its columns."""
        columns = {*columns_of(node)}
        parts = [score for other, score in self.evidence.items() if {*columns_of(other)} < columns]
        return self.evidence[node] > BEYOND_PARTS * max(parts, default=0) + ENTRY / 2

    def _evidence(self, sample: RowSample, predicted: Numbers, formulas: Iterable[Node]) -> Scores:
        """The chi-squares of the formulas, and of the numeric columns that they read."""
        inputs, nodes = self.dataset.inputs, list(formulas)
        numeric = {name for name, keys in zip(inputs.names, inputs.labels, strict=True) if not keys}
        columns = {Column(name) for node in nodes for name in columns_of(node) if name in numeric}
        nodes += sorted(columns.difference(nodes), key=str)
        return self._chi_squares(sample, predicted, nodes)

    def _chi_squares(self, sample: RowSample, predicted: Numbers, nodes: list[Node]) -> Scores:
        """Where rows are dependent, each is capped by how it recurs across periods or entities."""
        scores, splitter = unexplained(sample, predicted, nodes), self.dataset.splitter
        if not nodes or not splitter.is_dependent:
            return scores
        judged = (predicted != sample.target.matrix()).any(axis=1)
        blocks = splitter.blocks(sample.rows[judged])[-1]
        if not judged.any() or not np.ptp(blocks):
            return scores
        gradients = (sample.target.weights[:, None] * sample.residuals(predicted))[judged]
        gradients -= gradients.mean(axis=0)
        recurs = recurrence(binned(sample.matrix(nodes))[:, judged], gradients, blocks)
        return {n: min(scores[n], 2 * max(z, 0) ** 2) for n, z in zip(nodes, recurs, strict=True)}

    def _ranked(self, credit: Scores) -> Scores:
        """The formulas with any credit, best first. Of near copies, a favoured one is kept."""
        used = [node for node, share in best_first(credit).items() if share > 0]
        kept = self.sample.distinct(sorted(used, key=lambda n: n not in self.favoured), NEAR_COPY)
        return {node: credit[node] for node in used if node in kept}
