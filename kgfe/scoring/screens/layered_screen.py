"""The screen for linear models on history: many plain aggregates, and shapes on top of them.

Aggregates are noisy readings of a few things, so a penalised model gains from having many. Forward
selection alone would stop at a few.
"""

from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from kgfe.engine.dataset import Dataset
from kgfe.formula import Node, Rows, gives_keys, reads_events, reads_target
from kgfe.scoring.screens.additive_screen import AdditiveScreen
from kgfe.scoring.screens.joint_screen import JointScreen
from kgfe.scoring.screens.linear_screen import Candidates
from kgfe.scoring.screens.screen import Scores

SHAPED = 8
"""How many of the best aggregates are reported as helping, and so are offered as shapes too."""


class LayeredScreen(AdditiveScreen):
    def __init__(self, dataset: Dataset, rows: Rows, room: int) -> None:
        self.joint, self.room = JointScreen(dataset, rows), room
        super().__init__(dataset, rows, sample=self.joint.sample)
        self.aggregates: Scores = {}
        """The plain ones that the shapes are fitted beside, each with its share of the credit."""
        self._columns = self.plain

    def estimate(self, nodes: Sequence[Node]) -> Scores:
        plain, others = _parted(nodes)
        return (self.joint.estimate(plain) if plain else {}) | super().estimate(others)

    def shortlist(self, estimates: Scores, count: int) -> list[Node]:
        plain, others = ({node: estimates[node] for node in part} for part in _parted(estimates))
        return self.joint.shortlist(plain, count) + super().shortlist(others, count // 4)

    def accept(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        plain, others = _parted(nodes)
        if plain:
            self.joint.accept(plain, favoured)
            self.aggregates = dict(islice(self.joint.above_chance().items(), self.room))
            columns = Candidates(self.sample, list(self.aggregates)).matrix
            self.plain = np.hstack([self._columns, columns.T])
            for name in ("model", "_current"):
                vars(self).pop(name, None)
        best = {node: 100 * share for node, share in islice(self.aggregates.items(), SHAPED)}
        return {node: best.get(node, 0.0) for node in plain} | super().accept(others, favoured)


def _parted(nodes: Collection[Node]) -> tuple[list[Node], list[Node]]:
    """The plain formulas on events, and the others."""
    is_plain = {n: reads_events(n) and not (reads_target(n) or gives_keys(n)) for n in nodes}
    return [n for n in nodes if is_plain[n]], [n for n in nodes if not is_plain[n]]
