"""One of the graph's formulas, written out over a table's columns in the units that it needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kgfe.discriminator.algebra.rules import Algebra, convert
from kgfe.discriminator.algebra.step import unit_conversion
from kgfe.formula import Call, Column, Constant, Node, columns_of, substitute, walk
from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.units import Unit


@dataclass(frozen=True, eq=False)
class Recipe:
    concept: Concept
    formula: Node
    inputs: tuple[str, ...]
    """Concept names. One stands twice in a formula such as `Temperature - Temperature`."""

    @classmethod
    def of(cls, concept: Concept, formula: Node) -> "Recipe":
        inputs = columns_of(formula)
        twice = isinstance(formula, Call) and formula.args == (Column(inputs[0]),) * 2
        return cls(concept, formula, tuple(inputs * 2 if twice else inputs))

    @property
    def is_pair(self) -> bool:
        return len(set(self.inputs)) < len(self.inputs)

    @property
    def is_empirical(self) -> bool:
        """Its constants carry units, or it adds up the points of a score."""
        return bool(self.concept.assumes) or self.concept.role == "score"

    def write(self, algebra: Algebra, inputs: Sequence[Node]) -> Node | None:
        """None if the columns' units do not allow it."""
        if self.is_empirical:
            return self._empirical(algebra, inputs)
        node = self._physical(algebra, inputs)
        if "TemperatureAsAmount" in algebra.quantity(node).facts:
            kelvin = algebra.table.graph.unit("K")
            absolute = [_in_unit(algebra, part, kelvin) or part for part in inputs]
            node = self._physical(algebra, absolute)
        quantity = algebra.quantity(node)
        usual = algebra.table.usual_unit(self.concept)
        # Whether a sum of money is per month or per year often goes unsaid.
        has_money = any(algebra.quantity(part).measure.currency for part in inputs)
        fits = usual is None or has_money or quantity.measure.like(usual)
        return node if fits and not quantity.all_faults and quantity.scale != "unknown" else None

    def _filled(self, inputs: Sequence[Node]) -> Node:
        if self.is_pair and isinstance(self.formula, Call):
            return Call(self.formula.operator, tuple(inputs))
        return substitute(self.formula, dict(zip(self.inputs, inputs, strict=True)))

    def _physical(self, algebra: Algebra, inputs: Sequence[Node]) -> Node:
        """In `1 - Share`, the share must be a fraction. All else is repaired where it meets."""
        from_one = {
            arg.name
            for part in walk(self.formula)
            if isinstance(part, Call) and part.operator in "+-" and Constant(1.0) in part.args
            for arg in part.args
            if isinstance(arg, Column)
        }
        fractions = [
            (_in_unit(algebra, part, Unit()) or part) if name in from_one else part
            for name, part in zip(self.inputs, inputs, strict=True)
        ]
        return algebra.repair(self._filled(fractions))

    def _empirical(self, algebra: Algebra, inputs: Sequence[Node]) -> Node | None:
        converted = []
        for name, part in zip(self.inputs, inputs, strict=True):
            quantity, assumed = algebra.quantity(part), self.concept.assumes.get(name)
            has_own_scale = quantity.unit is None or quantity.is_scored
            if assumed and (quantity.scale == "unknown" or not has_own_scale):
                unit = algebra.table.graph.find_unit(assumed)
                converted.append(_in_unit(algebra, part, unit) if unit else None)
            else:
                converted.append(None if quantity.scale == "unknown" else part)
        if not all(converted):
            return None
        node = self._filled([part for part in converted if part])
        algebra.declare(node, algebra.table.declared(self.concept))
        return node

    def tidied(self, algebra: Algebra, node: Node) -> Node:
        """In the concept's usual unit, unless it is in an everyday one already."""
        quantity, usual = algebra.quantity(node), algebra.table.usual_unit(self.concept)
        if usual is None or quantity.scale != "amount" or self.is_empirical:
            return node
        found = unit_conversion(quantity.measure, usual.difference())
        units = [algebra.quantity(Column(name)).measure for name in quantity.columns]
        is_plain = quantity.measure.factor in [unit.factor for unit in units if unit.like(usual)]
        if isinstance(found, str) or is_plain or algebra.table.restated(quantity.measure, 1.0):
            return node
        return node if math.isclose(found[0], 1) else convert(node, found[0], digits=6)


def _in_unit(algebra: Algebra, node: Node, unit: Unit) -> Node | None:
    quantity = algebra.quantity(node)
    found = unit_conversion(quantity.measure, unit if quantity.weight else unit.difference())
    if isinstance(found, str) or quantity.scale == "unknown":
        return None
    return convert(node, *found, digits=9)
