"""For trees: rank what the screen let through in one joint fit."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from kgfe.formula import Node
from kgfe.formula.values import Numbers, Rows
from kgfe.scoring.boosting import Boosting, gain_shares
from kgfe.scoring.design import Design
from kgfe.scoring.histograms import binned, split_gains
from kgfe.scoring.screen import Sample, rank_profiles
from kgfe.scoring.selectors.base import Scores, best_first
from kgfe.scoring.selectors.binned import ENTRY, NEAR_COPY, BinnedScreen
from kgfe.scoring.target import Target

COPY = 0.9995
FAVOUR = 2.0
JOINT_ROWS = 10_000
MAX_FAVOURED = 10


class JointSelector(BinnedScreen):
    def score(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        self.favoured.update(favoured)
        if fresh := self._distinct(nodes, self.taken, COPY):
            self.pool += fresh
            self.taken = np.vstack([self.taken, rank_profiles(self.sample.matrix(fresh))])
        scores = self.estimate(fresh) | {node: 100 * use for node, use in self.use.items()}
        return {node: scores.get(node, 0.0) for node in nodes}

    def ranking(self) -> Scores:
        known = [node for node, use in best_first(self.use).items() if use > 0][:MAX_FAVOURED]
        rest = [node for node in self.pool if node not in self.use]
        found = [node for node in rest if node in self.favoured or self.estimates[node] > ENTRY]
        if not found:
            return self._best({node: self.use[node] for node in known})
        rows = np.union1d(self.sample.rows, self.rows[:: 1 + len(self.rows) // JOINT_ROWS])
        design = self.validator.design(known + found, self.rows).take(rows)
        target = self.target.take(rows)
        fit = self.validator.pool.submit(_importances, design, target, self.problem.seed)
        credit = fit.result()[-len(known + found) :]
        credit *= [FAVOUR if node in self.favoured else 1 for node in known + found]
        # A jump adds no split that its column lacks, so it may go unused here and still help.
        credit += [1e-4 * (node in self.favoured) for node in known + found]
        return self._best(dict(zip(known + found, credit.tolist(), strict=True)))

    def merge(self, rankings: Sequence[Scores], favoured: Collection[Node]) -> Scores:
        """A formula that several folds chose outranks one that a single fold loved."""
        self.favoured.update(favoured)
        roots: defaultdict[Node, float] = defaultdict(float)
        for ranking in rankings:
            for node, share in ranking.items():
                roots[node] += share**0.5
        return self._best({node: total**2 for node, total in roots.items()})

    def cuts(self, ranking: Scores, favoured: Collection[Node]) -> list[list[Node]]:
        """The graph's formulas have a prior, so the others must earn a place beside them."""
        known = [node for node in ranking if node in favoured][:MAX_FAVOURED]
        found = [node for node in ranking if node not in favoured]
        cuts = [{*known, *found[:count]} for count in (0, 4, self.limit)]
        return [[node for node in ranking if node in cut][: self.limit] for cut in cuts]

    def credit(self, chosen: Scores, rows: Rows, baseline: Numbers) -> Scores:
        """Trees split much on a formula that only restates a column. Credit goes to what is new."""
        predicted = np.zeros((len(self.problem.target), baseline.shape[1]))
        predicted[rows] = baseline
        sample = Sample(self.problem, np.unique(rows))
        bins, seen = binned(sample.matrix(list(chosen))), predicted[sample.rows]
        news = split_gains(
            bins, sample.residuals(seen), sample.target.weights, sample.screened(seen)
        )
        pairs = zip(chosen.items(), news.clip(1).tolist(), strict=True)
        return best_first({node: share**0.5 * new for (node, share), new in pairs})

    def _best(self, credit: Scores) -> Scores:
        used = [node for node, share in best_first(credit).items() if share > 0]
        favoured_first = sorted(used, key=lambda node: node not in self.favoured)
        distinct = set(self._distinct(favoured_first, self.taken[:0], NEAR_COPY))
        return {node: credit[node] for node in used if node in distinct}


def _importances(design: Design, target: Target, seed: int) -> Numbers:
    """Each column's share of the split gain in a small boosted model."""
    booster = Boosting(seed, learning_rate=0.15).start(
        design, target, max_bin=63, num_leaves=15, feature_fraction=0.5
    )
    for _ in range(50):
        booster.update()
    return gain_shares(booster)
