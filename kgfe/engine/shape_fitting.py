"""Learns the tables of shapes: those of one set together, beside the model's other inputs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from kgfe.engine.additive import AdditiveModel, slopes
from kgfe.engine.binning import merged, monotone, weigh_evidence
from kgfe.engine.design import Design, complete
from kgfe.engine.objective import Objective
from kgfe.engine.shape_bases import Basis, codes_of, shape_of, side_of
from kgfe.formula import MIN_GROUP_ROWS, Call, Node, Numbers, columns_of, operators_of
from kgfe.formula.shape_table import Axis, ShapeTable
from kgfe.formula.tree import is_shape, reads_target

DIGITS = 4
RESTATING = {"unless", "within", "category"}
"""Operators under which a column is still itself."""


def is_joint(node: Node) -> TypeGuard[Call]:
    """Whether it is a shape that is learned together with the others of its set."""
    return is_shape(node) and not shape_of(node).alone and not any(map(reads_target, node.args))


def covered(shapes: Iterable[Call]) -> set[str]:
    """The columns whose whole effect one of the shapes holds."""
    singles = (node.args[0] for node in shapes if len(shape_of(node).axes) == 1)
    return {name for x in singles if operators_of(x) <= RESTATING for name in columns_of(x)}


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
        self.operands, self.bases = operands, {}
        for node, values in operands.items():
            kinds, codes = shape_of(node).axes, codes_of(node)
            pairs = zip(kinds, values, strict=False)
            self.bases[node] = Basis(*(side_of(*pair, len(kinds) > 1, codes) for pair in pairs))
        plain = complete(others.without(covered(operands)), one_hot=True)[0]
        terms = [*(basis.term for basis in self.bases.values()), slopes(plain.T)]
        self.model = AdditiveModel(terms, target, weights, objective)

    def tables(self, without: NDArray[np.bool_] | None = None) -> dict[Call, ShapeTable]:
        """With `without`, nearly what would be learned if those rows were left out."""
        model, tables = self.model, {}
        coefficients = model.coefficients if without is None else model.without(without)
        for (node, basis), span in zip(self.bases.items(), model.spans, strict=False):
            values, axes = basis.values(coefficients[span]), [side.axis for side in basis.sides]
            if len(axes) == 1:
                axes[0], values = self._tidied(node, axes[0], values)
            tables[node] = ShapeTable(tuple(axes), _rounded(values))
            if len(axes) == 1 and without is None:
                facts = _facts(axes[0], self.operands[node][0], model.target, model.weights)
                tables[node] = ShapeTable(tuple(axes), _rounded(values), *facts)
        return tables

    def _tidied(self, node: Call, axis: Axis, values: Numbers) -> tuple[Axis, Numbers]:
        """Makes the values monotone if the shape is, and merges steps that are alike."""
        direction, count = shape_of(node).direction, axis.ordinary
        if not direction and axis.kind != "steps":
            return axis, values
        slots = _nearest(axis, self.operands[node][0])
        precisions = np.bincount(slots, self.model.curvature, len(axis)) / self.model.dispersion
        values[:count] = monotone(values[:count], precisions[:count], direction)
        if axis.kind != "steps":
            return axis, values
        axis, slots = merged(axis, values, precisions)
        return axis, np.bincount(slots, precisions * values) / np.bincount(
            slots, precisions + 1e-12
        )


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
