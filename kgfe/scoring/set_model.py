"""Sets the shapes of a finished set beside the model's other inputs, as a user's model does."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from kgfe.engine.additive import AdditiveModel, Mask, Terms, slopes
from kgfe.engine.dataset import Dataset
from kgfe.engine.design import Design, complete_each
from kgfe.engine.objective import BinaryLogLoss
from kgfe.engine.shape_fitting import covered
from kgfe.engine.values import Evaluator
from kgfe.formula import Call, Column, Node, Numbers
from kgfe.formula.tree import reads_target

STEPS, LONGEST_STEP = 12, 1.5
PRIOR = 0.1
"""A slight pull towards the table, which keeps the score of a group with no event finite."""


class SetModel:
    """A model of the target: if it has classes, of the `event`, or else of the last.

    `shapes` holds the value of each by row.
    """

    def __init__(
        self,
        dataset: Dataset,
        event: str | None,
        evaluate: Evaluator,
        formulas: Sequence[Node],
        shapes: Mapping[Call, Numbers],
    ) -> None:
        self.evaluate, self.formulas, self.shapes = evaluate, formulas, shapes
        self.inputs, target = dataset.inputs.undated(), dataset.target
        self.event = event = event or "".join(target.classes[-1:])
        self.objective = BinaryLogLoss() if event else target.objective
        values = 1.0 * (target.codes == target.classes.index(event)) if event else target.values
        self.target = self.objective.winsorised(values, dataset.rows)
        self.is_capped = bool((self.target != values).any())
        self.weights = target.weights / target.weights.mean()

    def mean(self, rows: Mask) -> float:
        return float(np.average(self.target[rows], weights=self.weights[rows] + 1e-300))

    def scores(self, groups: Sequence[Mask]) -> Numbers:
        """The raw mean of each group, on the scale of the link."""
        weights = np.array(groups) * self.weights
        return self.shrunken_scores(weights @ self.target, weights.sum(axis=1))

    def shrunken_scores(self, sums: Numbers, sizes: Numbers) -> Numbers:
        """One more row, at the overall mean, keeps the logarithm of an empty group finite."""
        return self.objective.link((sums + np.mean(self.weights * self.target)) / (sizes + 1))

    def adjusted_score(self, shape: Node, rows: Mask) -> float:
        """The score that the data give those rows, if their other inputs are typical.

        A mean over the other inputs would be no check, since it shrinks every ratio of odds.
        """
        objective, weights, (scores, parts) = self.objective, self.weights[rows], self._parts
        others = (scores - parts[shape])[rows]
        shift = own = parts[shape][rows].mean()
        longest = np.inf if objective.quadratic else LONGEST_STEP
        for _ in range(STEPS):
            fitted = objective.inverse_link((others + shift)[:, None])[:, -1]
            pull = weights @ -objective.gradient(self.target[rows], fitted) + PRIOR * (own - shift)
            curvature = weights @ objective.curvature(fitted) + PRIOR
            shift += np.clip(pull / curvature, -longest, longest)
        return float(shift + np.mean(self.weights * (scores - parts[shape])))

    def confounder(self, shape: Node, lower: Sequence[Mask], higher: Sequence[Mask]) -> Node | None:
        """The other input that adds most to the score of the `higher` groups over the `lower`."""
        added = {
            node: sum(part[rows].mean() for rows in higher)
            - sum(part[rows].mean() for rows in lower)
            for node, part in self._parts[1].items()
            if node != shape
        }
        return max((node for node in added if added[node] > 0), key=added.__getitem__, default=None)

    def coefficients(self) -> tuple[Numbers, Numbers]:
        """Each shape's coefficient, and its standard error."""
        columns = np.array(list(self.shapes.values()))
        spread = columns.std(axis=1) + 1e-30
        model = self._fit(columns / spread[:, None], self._plain.values())
        own = model.spans[0]
        return model.coefficients[own] / spread, np.diag(model.covariance())[own] ** 0.5 / spread

    def raw_coefficient(self, shape: Call) -> float:
        """A shape's coefficient in a model with no other input."""
        spread = self.shapes[shape].std() + 1e-30
        return float(self._fit(self.shapes[shape][None] / spread, []).coefficients[1] / spread)

    @cached_property
    def _parts(self) -> tuple[Numbers, dict[Node, Numbers]]:
        """The scores, and each input's part in them. The shapes share one coefficient."""
        total = np.sum(list(self.shapes.values()), axis=0)
        spread = total.std() + 1e-30
        model = self._fit(total[None] / spread, self._plain.values())
        parts: dict[Node, Numbers] = {
            node: values * model.coefficients[1] / spread for node, values in self.shapes.items()
        }
        for node, span in zip(self._plain, model.spans[1:], strict=True):
            parts[node] = model.coefficients[span] @ model.columns[span]
        return model.level + model.coefficients @ model.columns, parts

    @cached_property
    def _plain(self) -> dict[Node, Numbers]:
        """The raw columns that no shape covers, and the formulas that learn from no target."""
        raw = self.inputs.without(covered(self.shapes))
        nodes = [node for node in self.formulas if not reads_target(node)]
        new = Design.of([("", self.evaluate(node)) for node in nodes], len(self.target))
        blocks = complete_each(raw.beside(new))
        return dict(zip([*map(Column, raw.names), *nodes], blocks, strict=True))

    def _fit(self, columns: Numbers, blocks: Iterable[Numbers]) -> AdditiveModel:
        terms = [slopes(columns), *(slopes(block.T) for block in blocks)]
        return AdditiveModel(Terms(terms, self.weights), self.target, self.objective)
