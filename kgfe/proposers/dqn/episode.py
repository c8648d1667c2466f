"""The DQN's decision process: its state, its choice of actions, and their rewards."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from kgfe.formula import Numbers
from kgfe.scoring.row_sample import Matrix

BATCH = 8
"""Actions in a step."""
USES = 2
"""How often one operand may appear in a step."""
NOISE = 4.0
"""A rise in chi-square that chance often gives. It sets the scale of the reward."""
RESULTS = 7
"""How many of an action's features describe the results so far."""

Policy = Callable[["Episode"], Numbers]
"""Gives every action a value."""


class Episode:
    """One run on a table: `choose` some actions, screen their formulas, `record`, and again.

    `features` and `table` are those of `Actions`. `alone` has each operand's own chi-square, with
    a column for each set of rows. The agent sees the first column only.
    """

    def __init__(self, features: Matrix, table: NDArray[np.intp], alone: Numbers) -> None:
        self.features = np.hstack([features, np.zeros((len(table), RESULTS), np.float32)])
        self.table, self.alone = table, alone.clip(0)
        self.best = self.alone.copy()
        """For each operand, the best chi-square of any formula with it."""
        self.uses = np.zeros(len(alone))
        self.open = np.ones(len(table), dtype=bool)
        self._paired = np.zeros((len(alone), len(alone)), dtype=bool)

    def choose(
        self, values: Numbers, usable: Callable[[int], object] = lambda _: True
    ) -> list[int]:
        """The open actions of the highest value. Those that are not `usable` are closed."""
        chosen, uses = list[int](), Counter[int]()
        for action in self.ranked(values).tolist():
            operands = set(self.table[action, 1:].tolist())
            if all(uses[each] < USES for each in operands):
                self.open[action] = False
                if usable(action):
                    chosen.append(action)
                    uses.update(operands)
            if len(chosen) == BATCH:
                break
        return chosen

    def ranked(self, values: Numbers) -> NDArray[np.intp]:
        return np.flatnonzero(self.open)[np.argsort(-values[self.open])]

    def record(self, actions: Sequence[int], chi_squares: Numbers) -> Numbers:
        """Rewards each action for beating, on every set of rows, all that its operands gave."""
        rises = []
        for (a, b), found in zip(self.table[actions, 1:], chi_squares, strict=True):
            rises.append((found - self.best[[a, b]].max(axis=0)).min())
            self.best[[a, b]] = np.maximum(self.best[[a, b]], found)
            self.uses[[a, b]] += 1
            self._paired[[a, b], [b, a]] = True
        best, (_, a, b) = np.log1p(self.best[:, 0]), self.table.T
        own = np.column_stack([best / 2, best - np.log1p(self.alone[:, 0]), np.log1p(self.uses)])
        self.features[:, -RESULTS:] = np.column_stack([own[a], own[b], self._paired[a, b]])
        return np.log1p(np.maximum(rises, 0) / NOISE)
