"""Learns the tables of shapes: those of one set together, beside the model's other inputs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from kgfe.engine import axes
from kgfe.engine.additive import AdditiveModel, Mask, Terms, slopes
from kgfe.engine.binning import merged, monotone, thinned, weigh_evidence
from kgfe.engine.design import Design, complete
from kgfe.engine.objective import Objective
from kgfe.engine.shape_bases import MOST_LEVELS, basis_of, codes_of
from kgfe.engine.turns import Curve, Straightener
from kgfe.formula import MIN_GROUP_ROWS, Call, Numbers, Rows, columns_of, operators_of
from kgfe.formula.shape_table import Axis, ShapeTable
from kgfe.formula.tree import is_map, is_single, shape_of

Tables = dict[Call, ShapeTable]

DIGITS, FINE_BINS = 4, 30
RESTATING = {"unless", "within", "if", "or", "==", "category"}
"""The operators of masks, under which a column is still itself."""


def covered(shapes: Iterable[Call]) -> set[str]:
    """The columns whose whole effect one of the shapes holds."""
    whole = (node for node in shapes if is_single(node) or is_map(node))
    held = (x for node in whole for x in node.args[: len(shape_of(node).axes)])
    names = (columns_of(x) for x in held if operators_of(x) <= RESTATING)
    return {each[0] for each in names if len(each) == 1}


class EvidenceShape:
    """A weight of evidence, which is learned alone. All arguments hold the learning rows only."""

    def __init__(
        self, node: Call, operand: Any, target: Numbers, weights: Numbers, objective: Objective
    ) -> None:
        self.node, self.operands = node, {node: [operand]}
        self.target, self.weights, self.objective = target, weights, objective
        if shape_of(node).axes == ("steps",):
            self.axis = axes.steps(operand, FINE_BINS, codes_of(node))
        else:
            self.axis = axes.levels(operand, MOST_LEVELS)
        self.slots = self.axis.locate(operand)[0]

    def tables(self) -> Tables:
        axis, values, information = self._weighed(slice(None))
        slots = axis.locate(self.operands[self.node][0])[0]
        facts = _facts(axis, slots, self.target, self.weights)
        information = information and round(information, DIGITS)
        return {self.node: ShapeTable((axis,), _rounded(values), *facts, information)}

    def without(self, rows: Mask, quick: bool) -> Tables:
        """What is learned without the targets of those rows."""
        axis, values, _ = self._weighed(np.flatnonzero(~rows))
        return {self.node: ShapeTable((axis,), _rounded(values))}

    def _weighed(self, rows: Rows | slice) -> tuple[Axis, Numbers, float | None]:
        known = self.target[rows], self.weights[rows], self.objective
        return weigh_evidence(self.axis, self.slots[rows], shape_of(self.node).direction, *known)


class JointShapes:
    """Shapes as the terms of one additive model. All arguments hold the learning rows only."""

    def __init__(
        self,
        operands: Mapping[Call, Sequence[Any]],
        others: Design,
        target: Numbers,
        weights: Numbers,
        objective: Objective,
    ) -> None:
        self.operands, self.target, self.objective = operands, target, objective
        self.bases = {node: basis_of(node, values) for node, values in operands.items()}
        plain = complete(others.without(covered(operands)), one_hot=True)[0]
        self.terms = Terms([*(b.term() for b in self.bases.values()), slopes(plain.T)], weights)

    @cached_property
    def model(self) -> AdditiveModel:
        return AdditiveModel(self.terms, self.target, self.objective)

    @cached_property
    def straight(self) -> Straightener:
        return self._straightener(self.model, slice(None))

    def tables(self) -> Tables:
        tables = self._read(self.model, self.straight(self.model.coefficients), slice(None))
        for node, table in tables.items():
            if len(table.axes) == 1:
                slots = table.axes[0].nearest(self.operands[node][0])
                known = slots, self.target, self.terms.weights
                tables[node] = ShapeTable(table.axes, table.values, *_facts(table.axes[0], *known))
        return tables

    def without(self, rows: Mask, quick: bool) -> Tables:
        """What is learned without the targets of those rows, or if `quick`, nearly that."""
        if quick:
            return self._read(self.model, self.straight(self.model.without(rows)), slice(None))
        model = AdditiveModel(self.terms.without(rows), self.target[~rows], self.objective)
        return self._read(model, self._straightener(model, ~rows)(model.coefficients), ~rows)

    def _straightener(self, model: AdditiveModel, rows: Mask | slice) -> Straightener:
        curves = [
            Curve(
                span,
                side.waves[: side.axis.ordinary, basis.picks[0]],
                shape_of(node).direction,
                side.slots[rows],
                self.operands[node][0][rows],
            )
            for (node, basis), span in zip(self.bases.items(), model.spans, strict=False)
            for side in basis.sides
            if is_single(node) and side.axis.kind != "levels" and side.axis.ordinary > 1
        ]
        return Straightener(model, curves)

    def _read(self, model: AdditiveModel, coefficients: Numbers, rows: Mask | slice) -> Tables:
        tables = {}
        for (node, basis), span in zip(self.bases.items(), model.spans, strict=False):
            values, along = basis.values(coefficients[span]), [side.axis for side in basis.sides]
            if len(along) == 1 and along[0].kind != "levels":
                sizes = np.bincount(basis.sides[0].slots[rows], model.curvature, len(along[0]))
                along[0], values = _tidied(node, along[0], values, sizes / model.dispersion)
            tables[node] = ShapeTable(tuple(along), _rounded(values))
        return tables


def _tidied(node: Call, axis: Axis, values: Numbers, precisions: Numbers) -> tuple[Axis, Numbers]:
    """Makes the values monotone if the shape is, and drops the points that say nothing."""
    count = axis.ordinary
    values[:count] = monotone(values[:count], precisions[:count], shape_of(node).direction)
    if axis.kind == "line":
        return thinned(axis, values, precisions, codes_of(node) * shape_of(node).jumps)
    axis, slots = merged(axis, values, precisions)
    precisions = precisions + 1e-12
    return axis, np.bincount(slots, precisions * values) / np.bincount(slots, precisions)


def _facts(
    axis: Axis, slots: Rows, target: Numbers, weights: Numbers
) -> tuple[tuple[int, ...], tuple[float | None, ...]]:
    """The rows and the mean target of each slot, unless it is small."""
    rows, sizes, sums = (
        np.bincount(slots, w, len(axis)) for w in (None, weights, weights * target)
    )
    rows[rows < MIN_GROUP_ROWS] = 0
    pairs = zip(rows, sums / (sizes + 1e-300), strict=True)
    return tuple(rows.tolist()), tuple(float(f"{m:.{DIGITS}g}") if n else None for n, m in pairs)


def _rounded(values: Numbers) -> tuple[float, ...]:
    """To as many digits as matter beside the greatest."""
    places = DIGITS - 1 - int(np.floor(np.log10(np.abs(values).max() or 1)))
    return tuple(round(value, places) + 0.0 for value in values.ravel().tolist())
