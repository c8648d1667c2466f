"""For trees: screen on what the model gets wrong, then rank the survivors in one joint fit."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from kgfe.formula import Node
from kgfe.formula.values import Numbers, Rows
from kgfe.scoring.design import Design
from kgfe.scoring.models import Boosting, parts
from kgfe.scoring.screen import Matrix, binned, rank_profiles, split_gains
from kgfe.scoring.selectors.base import Scores, Selector, best_first
from kgfe.scoring.target import Target
from kgfe.scoring.validation import Validator

BATCH = 128
NEAR_COPY = 0.97
COPY = 0.9995
FAVOUR = 2.0
JOINT_ROWS = 10_000


class JointSelector(Selector):
    def __init__(self, validator: Validator, rows: Rows, limit: int) -> None:
        super().__init__(validator, rows, limit)
        self.pool: list[Node] = []
        self.favoured: set[Node] = set()
        self.estimates: Scores = {}

    @cached_property
    def target(self) -> Target:
        """With wild values pulled in, or the ranking would go to what isolates them."""
        target = self.problem.target
        if target.classes:
            return target
        low, high = np.quantile(target.values[self.rows], [0.01, 0.99])
        reach = (high - low) / 2 or np.inf
        return replace(target, values=target.values.clip(low - reach, high + reach))

    @cached_property
    def residuals(self) -> Numbers:
        """Out-of-fold errors of the raw columns, from folds inside this exploration's rows."""
        # Rows that no fold predicts, such as the earliest, count as explained.
        predicted = self.problem.target.matrix().copy()
        quick = Boosting(self.problem.seed, learning_rate=0.2, max_trees=100)
        for fold in self.problem.splitter.split(self.sample.rows_in_order, 2)[-3:]:
            given = parts(self.problem.inputs, self.target, fold)
            predicted[fold.test] = self.validator.pool.submit(quick.predict, *given).result()
        return self.sample.residuals(predicted[self.sample.rows])

    @cached_property
    def taken(self) -> Matrix:
        """The rank profiles of what the model has already."""
        inputs = self.sample.inputs
        return rank_profiles(np.delete(inputs.matrix, inputs.categorical, axis=1).T)

    def warm_up(self) -> None:
        _ = self.residuals

    def estimate(self, nodes: Sequence[Node]) -> Scores:
        new = [node for node in nodes if node not in self.estimates]
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            bins = binned(self.sample.matrix(batch))
            gains = split_gains(bins, self.residuals, self.sample.target.weights)
            self.estimates.update(zip(batch, gains.tolist(), strict=True))
        return {node: self.estimates[node] for node in nodes}

    def shortlist(self, estimates: Scores, count: int) -> list[Node]:
        leading = list(best_first(estimates))[: 6 * count]
        return self._distinct(leading, self.taken, NEAR_COPY)[:count]

    def score(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        self.estimate(nodes)
        self.favoured.update(favoured)
        if fresh := self._distinct(nodes, self.taken, COPY):
            self.pool += fresh
            self.taken = np.vstack([self.taken, rank_profiles(self.sample.matrix(fresh))])
        return {node: self.estimates[node] if node in fresh else 0.0 for node in nodes}

    def ranking(self) -> Scores:
        if not self.pool:
            return {}
        rows = np.union1d(self.sample.rows, self.rows[:: 1 + len(self.rows) // JOINT_ROWS])
        design = self.validator.design(self.pool, self.rows).take(rows)
        target = self.target.take(rows)
        fit = self.validator.pool.submit(_importances, design, target, self.problem.seed)
        credit = fit.result()[-len(self.pool) :]
        credit *= [FAVOUR if node in self.favoured else 1 for node in self.pool]
        return self._best(dict(zip(self.pool, credit.tolist(), strict=True)))

    def merge(self, rankings: Sequence[Scores], favoured: Collection[Node]) -> Scores:
        """A formula that several folds chose outranks one that a single fold loved."""
        credit: Counter[Node] = Counter()
        for ranking in rankings:
            credit.update({node: np.sqrt(share) for node, share in ranking.items()})  # type: ignore[misc]
        return self._best({node: total**2 for node, total in credit.items()})

    def sizes(self) -> list[int]:
        return sorted({min(size, self.limit) for size in (4, 12)})

    def _best(self, credit: Scores) -> Scores:
        used = [node for node, share in best_first(credit).items() if share > 0]
        distinct = self._distinct(used, self.taken[:0], 0.99)
        return {node: credit[node] for node in distinct[: self.limit]}

    def _distinct(self, nodes: Sequence[Node], taken: Matrix, limit: float) -> list[Node]:
        """Those whose ranks follow neither a taken profile nor an earlier node's."""
        if not nodes:
            return []
        profiles = rank_profiles(self.sample.matrix(nodes))
        free = np.abs(profiles @ taken.T).max(axis=1, initial=0) < limit
        alike = np.abs(profiles @ profiles.T) >= limit
        for index in range(len(nodes)):
            if free[index]:
                free[index + 1 :] &= ~alike[index, index + 1 :]
        return [nodes[index] for index in np.flatnonzero(free)]


def _importances(design: Design, target: Target, seed: int) -> Numbers:
    """Each column's share of the split gain in a small boosted model."""
    booster = Boosting(seed, learning_rate=0.15).start(
        design, target, max_bin=63, num_leaves=15, feature_fraction=0.5
    )
    for _ in range(50):
        booster.update()
    gains = booster.feature_importance("gain")
    return gains / max(gains.sum(), 1e-300)
