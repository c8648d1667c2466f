"""Learns the tables of shapes: those of one set together, beside the model's other inputs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgfe.engine.additive import AdditiveModel, Mask, Terms, slopes
from kgfe.engine.binning import merged, monotone, thinned, weigh_evidence
from kgfe.engine.design import Design, complete
from kgfe.engine.objective import Objective
from kgfe.engine.shape_bases import basis_of, codes_of
from kgfe.errors import InputError
from kgfe.formula import MIN_GROUP_ROWS, Call, Numbers, columns_of, operators_of
from kgfe.formula.shape_table import Axis, ShapeTable
from kgfe.formula.tree import shape_of

Tables = dict[Call, ShapeTable]

DIGITS = 4
RESTATING = {"unless", "within", "if", "or", "==", "category"}
"""The operators of masks, under which a column is still itself."""


def covered(shapes: Iterable[Call]) -> set[str]:
    """The columns whose whole effect one of the shapes holds."""
    singles = (node.args[0] for node in shapes if len(shape_of(node).axes) == 1)
    names = (columns_of(x) for x in singles if operators_of(x) <= RESTATING)
    return {each[0] for each in names if len(each) == 1}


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

    def tables(self) -> Tables:
        tables = self._read(self.model, self.model.coefficients, slice(None))
        for node, table in tables.items():
            if len(table.axes) == 1:
                known = self.operands[node][0], self.target, self.terms.weights
                tables[node] = ShapeTable(table.axes, table.values, *_facts(table.axes[0], *known))
        return tables

    def without(self, rows: Mask, quick: bool) -> Tables:
        """What is learned without the targets of those rows, or if `quick`, nearly that."""
        if rows.all():
            raise InputError("A shape cannot be cross-fitted: the rows are all of one group.")
        if quick:
            return self._read(self.model, self.model.without(rows), slice(None))
        model = AdditiveModel(self.terms.without(rows), self.target[~rows], self.objective)
        return self._read(model, model.coefficients, ~rows)

    def _read(self, model: AdditiveModel, coefficients: Numbers, rows: Mask | slice) -> Tables:
        tables = {}
        for (node, basis), span in zip(self.bases.items(), model.spans, strict=False):
            values, axes = basis.values(coefficients[span]), [side.axis for side in basis.sides]
            if len(axes) == 1 and axes[0].kind != "levels":
                sizes = np.bincount(basis.sides[0].slots[rows], model.curvature, len(axes[0]))
                axes[0], values = _tidied(node, axes[0], values, sizes / model.dispersion)
            tables[node] = ShapeTable(tuple(axes), _rounded(values))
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


def evidence_table(
    node: Call, operand: Any, target: Numbers, weights: Numbers, objective: Objective
) -> ShapeTable:
    found = weigh_evidence(shape_of(node), operand, codes_of(node), target, weights, objective)
    axis, values, information = found
    facts = _facts(axis, operand, target, weights)
    return ShapeTable((axis,), _rounded(values), *facts, information and round(information, DIGITS))


def _nearest(axis: Axis, operand: Any) -> NDArray[np.intp]:
    slots, shares = axis.locate(operand)
    return slots + (shares > 0.5)


def _facts(
    axis: Axis, operand: Any, target: Numbers, weights: Numbers
) -> tuple[tuple[int, ...], tuple[float | None, ...]]:
    """The rows and the mean target of each slot, unless it is small."""
    slots = _nearest(axis, operand)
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
