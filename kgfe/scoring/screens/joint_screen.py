"""The screen for trees on history: many candidates are judged together, in one model.

The raw columns say little there, so hundreds of aggregates are strong alone, and mostly alike.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kgfe.engine.dataset import Dataset
from kgfe.engine.design import Design
from kgfe.formula import Node, Numbers, Rows, columns_of, gives_keys, is_window
from kgfe.models.boosting import Boosting, gain_shares
from kgfe.scoring.row_sample import SCREEN_ROWS, Matrix, RowSample
from kgfe.scoring.screens.histograms import BATCH, BINS, binned, split_gains
from kgfe.scoring.screens.screen import Scores, best_first

FINALISTS = 300
TREES = 50
SMALL_TREES = {
    "extra_trees": True,  # or a formula would gain from merely having many values
    "max_bin": 31,
    "num_leaves": 12,
    "min_data_in_leaf": 20,
    "bagging_fraction": 1,
    "bin_construct_sample_cnt": 1000,
}
RIDGE = 0.03
"""The share of a candidate's variance that must be new, for it to count as half new."""
ENTRY, MIXED_ENTRY = 4.0, 25.0
COPY = 0.9995
PROBES = 6


class JointScreen:
    def __init__(self, dataset: Dataset, rows: Rows) -> None:
        # The ranking on all rows is made once and is final, so it sees more of them.
        self.dataset, size = dataset, SCREEN_ROWS * (1 + (len(rows) == len(dataset.rows)))
        self.sample = sample = RowSample(dataset, rows, size)
        target = sample.target
        values = target.objective.winsorised(target.values, np.arange(len(target)))
        self.target = replace(target, values=values)
        self.predicted = np.tile(target.average(), (len(target), 1))
        self.shares: Scores = {}
        """Each accepted formula's share of the split gain, in a model with them all."""
        self.chance = np.zeros(PROBES)
        """The same for shuffled copies of some."""
        self.favoured: set[Node] = set()
        self._bins: dict[Node, np.ndarray] = {}
        self._inputs = binned(sample.inputs.matrix.T.astype(np.float32))

    def estimate(self, nodes: Sequence[Node]) -> Scores:
        bins, residuals = self._binned(nodes), self.sample.residuals(self.predicted)
        batches = (bins[start : start + BATCH] for start in range(0, len(bins), BATCH))
        gains = [
            gain for each in batches for gain in split_gains(each, residuals, self.target.weights)
        ]
        return dict(zip(nodes, map(float, gains), strict=True))

    def shortlist(self, estimates: Scores, count: int) -> list[Node]:
        """Half by forward selection, which finds what is new, and half by split gain."""
        leading = [node for node, gain in best_first(estimates).items() if gain > self._entry(node)]
        if not leading:
            return []
        chosen = self._forward(leading, count // 2)
        finalists = list(dict.fromkeys(chosen + leading))[:FINALISTS]
        if len(finalists) > count:
            ranked = self.split_gains([*finalists, *self.shares], 0.15)
            finalists = [node for node in ranked if node in estimates]
        return list(dict.fromkeys(chosen + finalists))[:count]

    def prepare(self, node: Node) -> Node:
        return node

    def accept(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        self.favoured.update(favoured)
        every = sorted(
            dict.fromkeys([*self.shares, *nodes]), key=lambda n: (n not in self.favoured, n.size)
        )
        every = list(self.sample.distinct(every, COPY))
        matrix = self.sample.matrix(every)
        random = np.random.default_rng(self.dataset.seed)
        probes = random.permuted(matrix[random.integers(len(every), size=PROBES)], axis=1)
        gains, predict = self._fit(np.vstack([matrix, probes]), 0.4)
        self.predicted = self.target.objective.inverse_link(predict().reshape(len(self.target), -1))
        self.shares = best_first(dict(zip(every, gains.tolist(), strict=False)))
        self.chance = gains[len(every) :]
        return {node: 100 * self.shares.get(node, 0.0) for node in nodes}

    def above_chance(self) -> Scores:
        """The accepted formulas whose shares beat those of the shuffled copies, on average."""
        return {node: share for node, share in self.shares.items() if share > self.chance.mean()}

    def _entry(self, node: Node) -> float:
        """Trees split on any mix of strong columns, so one must first explain what they miss."""
        quantities = {name.rpartition(".")[2] for name in columns_of(node)}
        return ENTRY if len(quantities) == 1 or is_window(node) else MIXED_ENTRY

    def _binned(self, nodes: Sequence[Node]) -> np.ndarray:
        if new := [node for node in nodes if node not in self._bins]:
            self._bins.update(zip(new, binned(self.sample.matrix(new)), strict=True))
        bins = np.array([self._bins[node] for node in nodes], np.uint8)
        return bins.reshape(-1, len(self.target))

    def split_gains(self, nodes: Sequence[Node], fraction: float, **settings: Any) -> Scores:
        """The formulas' shares of the split gain, if each tree sees a `fraction` of them."""
        gains = self._fit(self.sample.matrix(nodes), fraction, **settings)[0]
        return best_first(dict(zip(nodes, gains.tolist(), strict=True)))

    def _fit(self, matrix: Matrix, fraction: float, **settings: Any) -> tuple[Numbers, Any]:
        """Each row's share of the split gain in a small model, and a function for its scores."""
        inputs, count = self.sample.inputs, len(matrix)
        design = inputs.beside(Design(matrix.T.astype(float), ("",) * count, (None,) * count))
        settings["feature_fraction"] = max(fraction, min(1, 15 / len(design.names)))
        boosting = Boosting(self.dataset.seed, learning_rate=0.14)
        booster = boosting.trained(design, self.target, TREES, **SMALL_TREES | settings)
        predict = partial(booster.predict, design.matrix, raw_score=True, num_threads=1)
        return gain_shares(booster)[len(inputs.names) :], predict

    def _forward(self, nodes: Sequence[Node], count: int) -> list[Node]:
        """Forward selection on the bins, beyond the raw columns and the accepted formulas."""
        nodes = [node for node in nodes if not gives_keys(node)]
        known = np.vstack([self._inputs[:100], self._binned(list(self.shares))])
        scale = np.sqrt(self.target.weights).astype(np.float32)
        basis, candidates = (_standardised(each) * scale for each in (known, self._binned(nodes)))
        residuals = (
            self.sample.residuals(np.tile(self.target.average(), (len(scale), 1))).T * scale
        ).T.astype(np.float32)
        ridge = RIDGE * float(scale @ scale)
        basis = np.linalg.solve(
            np.linalg.cholesky(basis @ basis.T + ridge * np.eye(len(basis), dtype=np.float32)),
            basis,
        )
        residuals -= basis.T @ (basis @ residuals)
        loadings = candidates @ basis.T
        unexplained = np.einsum("ij,ij->i", candidates, candidates) - (loadings**2).sum(axis=1)
        products, noise = candidates @ residuals, float((residuals**2).mean())
        chosen: list[int] = []
        while len(chosen) < min(count, len(nodes)):
            evidence = (products**2).sum(axis=1) / (unexplained.clip(0) + ridge)
            evidence[chosen] = 0
            if evidence[best := int(evidence.argmax())] < ENTRY * noise:
                break
            size = np.sqrt(max(unexplained[best], 0) + ridge)
            new = (candidates @ candidates[best] - loadings @ loadings[best]) / size
            products = products - np.outer(new, products[best] / size)
            loadings, unexplained = np.column_stack([loadings, new]), unexplained - new**2
            chosen.append(best)
        return [nodes[at] for at in chosen]


def _standardised(bins: np.ndarray) -> Matrix:
    """Bins as numbers, with the bin of missing values in the middle."""
    matrix = np.where(bins == BINS - 1, np.uint8(BINS // 2 - 1), bins).astype(np.float32)
    matrix -= matrix.mean(axis=1, keepdims=True)
    matrix /= np.sqrt(np.einsum("ij,ij->i", matrix, matrix) / matrix.shape[1])[:, None] + 1e-9
    return matrix
