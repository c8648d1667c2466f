"""Repairs a formula by adding the unit conversions that it lacks, and removing wrong ones.

A constant beside a missing conversion is either a weight, which is kept, or a failed attempt at the
conversion, which is removed. If it could be either, no repair is offered.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kgfe.discriminator.algebra.column_quantities import ColumnQuantities
from kgfe.discriminator.algebra.factors import Factors, Lookup, powers, size_of
from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.algebra.tolerances import MAX_WEIGHT, is_decimal, is_period, near
from kgfe.discriminator.algebra.window_units import DURATION
from kgfe.formula import Call, Node, call

ROUGH = 0.15
"""A constant this close to a factor may be a rough form of it, as 2 is of 2.2."""
MIN_PERCENTAGE = 5
"""A ratio that is compared with at least this much is taken to be in percent."""
TEMPERATURE_CONSTANTS = (1.8, 5 / 9, 32, 160 / 9, 273.15, 459.67)
KEEPS_UNIT = ("sum", "difference", "average", "magnitude", "choice", "spread")
READS_ROWS = ("group_typical", "earlier_value", "window_typical", "window_extreme", "window_value")
"""Unit rules whose result has the first operand's unit. The other operands only pick rows."""


class Ambiguous(Exception):
    """A constant may be a weight or a wrong conversion."""


class Conversion(NamedTuple):
    """A conversion that an operand lacks."""

    factor: float
    """The factor that the operand needs once its own constants are removed."""
    weights: Collection[float] = ()
    """Constants that are known to be weights."""


class Repairer:
    def __init__(self, table: ColumnQuantities, quantity: Lookup) -> None:
        self.table = table
        self.quantity = quantity
        self._written: list[float] = []
        self._shifts: list[float] = []
        """The factors and the offsets of the conversions so far."""

    def repaired(self, node: Node) -> Node:
        """The formula with every conversion that a fault asks for. Other faults may remain."""
        if not isinstance(node, Call) or not self.quantity(node).all_faults:
            return node
        if replacement := self.quantity(node).replacement:
            return replacement
        start, first_shift = len(self._written), len(self._shifts)
        node = Call(node.operator, tuple(map(self.repaired, self._plain_readings(node))))
        constants = Factors.of(node, self.quantity).constants
        if any(near(k, factor) for k in constants for factor in self._written[start:]):
            raise Ambiguous  # As in (1 - percent) / 100, the conversion is in the wrong place.
        shift = abs(self.quantity(node.args[-1]).value) if node.operator in ("+", "-") else 0
        if shift and any(near(shift, each) for each in self._shifts[first_shift:]):
            return node.args[0]  # As in celsius - kelvin - 273.15, it was meant as the offset.
        if not self.quantity(node).conversions:
            return node
        weights = self._shared_weights(node)
        node = Call(node.operator, tuple([self.written_out(a, weights) for a in node.args]))
        return self._converted(self._without_attempts(node, weights))

    def written_out(self, node: Node, weights: Collection[float] = (100,)) -> Node:
        """The formula times its hidden factor. A 100 in it is kept, as making a percentage."""
        if self.quantity(node).hidden == 1:
            return node
        bare = self._stripped(node, Conversion(self.quantity(node).hidden, weights))
        factor = self.quantity(bare).hidden
        self._written.append(factor)
        scaled = convert(bare, factor, digits=9)
        match scaled:
            case Call("*", (constant, Call("/", (above, below)))) if factor != 1:
                return call("/", call("*", constant, above), below)
        return scaled

    def _shared_weights(self, node: Call) -> list[float]:
        """The constants to keep: those in every operand, or the 100 of `100 * a / b > 80`."""
        operands = [self.quantity(arg) for arg in node.args]
        each = [
            Factors.of(arg, self.quantity).constants
            for arg, operand in zip(node.args, operands, strict=True)
            if operand.columns
        ]
        if len(each) > 1:
            return [k for k in each[0] if all(k in constants for constants in each)]
        if all(operand.hidden == 1 for operand in operands):
            return []
        threshold = max(abs(operand.value) for operand in operands)
        is_computed = sum(isinstance(arg, Call) for arg in node.args) > 1  # As 0.43 * 12 is.
        if is_computed or (100 in each[0] and 1 < threshold < MIN_PERCENTAGE):
            raise Ambiguous
        return [100] if threshold > 1 else []

    def _without_attempts(self, node: Call, weights: list[float]) -> Call:
        args, conversions = list(node.args), self.quantity(node).conversions
        for i, factor, _ in conversions:
            args[i] = self._stripped(args[i], self._conversion(node, i, factor, weights))
        others = [i for i, arg in enumerate(args) if self.quantity(arg).columns]
        if len(args) == len(others) == 2 and conversions and node.operator != "**":
            [(position, factor, _)] = conversions
            target = args[1 - position]
            is_bare = args[position] == node.args[position]
            factors = Factors.of(target, self.quantity)
            if is_bare or not self.table.restated(factors.unit, factors.coefficient):
                need = self._conversion(node, 1 - position, 1 / factor, weights)
                args[1 - position] = self._stripped(target, need)
            if is_bare and args[1 - position] != target:
                return self._first_converted(node.operator, args)
        return Call(node.operator, tuple(args))

    def _conversion(
        self, node: Call, position: int, factor: float, weights: list[float]
    ) -> Conversion:
        """The conversion that an operand needs if none of its constants is read as one."""
        if node.operator == "**":
            factor *= Factors.of(node.args[1], self.quantity).coefficient
        elif sum(bool(self.quantity(arg).columns) for arg in node.args) > 1:
            sizes = [self._restatement(arg) for arg in node.args]
            factor *= sizes.pop(position) / math.prod(sizes)
        return Conversion(factor, weights)

    def _restatement(self, node: Node) -> float:
        """The part of its constants that was read as a conversion."""
        quantity, unit = self.quantity(node), Factors.of(node, self.quantity).unit
        found = unit.conversion_to(quantity.measure.difference())
        return found[0] if found else 1.0

    def _first_converted(self, operator: str, args: Sequence[Node]) -> Call:
        """Converts the first operand to the second's unit, as the author tried to."""
        return Call(operator, self._converted(Call(operator, tuple(args[::-1]))).args[::-1])

    def _converted(self, node: Call) -> Call:
        args = list(node.args)
        for i, factor, offset in self.quantity(node).conversions:
            self._written.append(factor)
            self._shifts += [abs(offset), abs(offset / factor)]
            args[i] = self._restated(args[i], factor, offset)
        return Call(node.operator, tuple(args))

    def _restated(self, node: Node, factor: float, offset: float) -> Node:
        """Converts an operand. In `0.5 * reading`, the offset is applied to the reading."""
        quantity = self.quantity(node)
        if isinstance(node, Call) and quantity.weight not in (0, 1):
            return call(node.operator, *[self._restated(a, factor, offset) for a in node.args])
        if quantity.scale == "constant":
            return node
        return convert(node, factor, offset if quantity.weight or quantity.affine else 0.0)

    def _stripped(self, node: Node, need: Conversion, power: float = 1.0) -> Node:
        """Removes the constants that are failed attempts at the conversion."""
        if not isinstance(node, Call) or not self.quantity(node).columns:
            return node
        inner = powers(node, self.quantity)
        if inner is None:
            return self._stripped_terms(node, need, power)
        for i, arg in enumerate(node.args):
            is_scaling = node.operator == "*" or (node.operator == "/" and i == 1)
            if is_scaling and not self.quantity(arg).columns:
                rest = node.args[1 - i]
                if self._is_attempt(self.quantity(arg).value, power * inner[i], rest, need):
                    rest = self._stripped(rest, need, power)
                    return call("neg", rest) if self.quantity(arg).value < 0 else rest
        args = [self._stripped(a, need, power * p) for a, p in zip(node.args, inner, strict=True)]
        return Call(node.operator, tuple(args))

    def _stripped_terms(self, node: Call, need: Conversion, power: float) -> Node:
        """Removes a failed conversion from the terms of a sum, if every term has it."""
        quantity = self.quantity(node)
        if unit_rule(node) not in KEEPS_UNIT + READS_ROWS or not quantity.rescalings:
            return node
        count = 1 if unit_rule(node) in READS_ROWS else len(node.args)
        terms, rest = node.args[:count], node.args[count:]
        stripped = [self._stripped(term, need, power) for term in terms]
        varying = [i for i, term in enumerate(terms) if self.quantity(term).columns]
        if any(stripped[i] == terms[i] for i in varying):
            return node
        if any(self.quantity(term).value for term in terms):
            raise Ambiguous  # Its constant term is in one unit or the other.
        return self.repaired(Call(node.operator, (*stripped, *rest)))

    def _is_attempt(self, value: float, power: float, rest: Node, need: Conversion) -> bool:
        [size] = size_of(value, power) or [1.0]
        written, factor = abs(value), need.factor
        if size == 1 or any(near(size, weight) for weight in need.weights):
            return False
        if unit_rule(rest) == "sum" and near(size * len(self.quantity(rest).columns), 1):
            return False  # It makes a sum a mean.
        factors = Factors.of(rest, self.quantity)
        if factors.period and is_decimal(factor) and is_period(size):
            return False  # It makes a yearly rate a monthly one.
        if near(size * factor, 1):
            return True
        is_rough = near(size, factor, ROUGH) or near(size * factor, 1, ROUGH)
        is_tens = any(map(is_decimal, (size / factor, size * factor)))
        if written <= MAX_WEIGHT and near(written, round(written, 1 + (written < 1)), 1e-9):
            is_whole_period = written % 1 == 0 and is_period(written) and is_period(factor)
            if is_rough or is_whole_period or (is_decimal(written) and is_tens):
                raise Ambiguous
            return False
        if is_rough or is_tens or self._converts(factors, size, written, factor):
            return True
        raise Ambiguous

    def _converts(self, factors: Factors, size: float, written: float, factor: float) -> bool:
        """Whether the constant is the factor of some other unit, or of a length in an area."""
        unit = factors.unit
        has_time = any(atom.dimension == DURATION for atom, _ in unit.terms) or is_period(factor)
        return (
            unit.substance is not None
            or (has_time and is_period(written))
            or (factors.percentage != 1 and is_decimal(written))
            or self.table.converts(unit, size)
            or any(near(size ** (sign * p), factor) for _, p in unit.terms for sign in (1, -1))
        )

    def _plain_readings(self, node: Call) -> Sequence[Node]:
        """The operands, without failed conversions between readings with different zeros."""
        peeled = [self._peeled(arg) for arg in node.args]
        readings = [self.quantity(base) for base, _ in peeled if self.quantity(base).weight == 1]
        meets = unit_rule(node) in (*KEEPS_UNIT, "comparison")
        if not meets or len(readings) < 2 or readings[0].scale == "time":
            return node.args
        factor, offset = readings[1].measure.conversion_to(readings[0].measure) or (1.0, 0.0)
        known = [factor, 1 / factor, abs(offset), abs(offset / factor)]
        known += TEMPERATURE_CONSTANTS if readings[0].origin == "Temperature" else ()
        args = list(node.args)
        for i, (base, constants) in enumerate(peeled):
            if {5, 9} <= set(constants):
                constants = [1.8, *(k for k in constants if k not in (5, 9))]
            attempts = [any(near(k, each) for each in known) for k in constants]
            is_sound = i == 0 and self.quantity(args[i]).weight == 1
            if any(attempts) and not (is_sound and not self.quantity(args[i]).affine):
                if not all(attempts):
                    raise Ambiguous
                args[i] = base
        if len(args) == 2 and args[0] != node.args[0] and args[1] == node.args[1]:
            return self._first_converted(node.operator, args).args
        return args

    def _peeled(self, node: Node) -> tuple[Node, list[float]]:
        """The node without the constants that scale and shift it, and those constants."""
        constants: list[float] = []
        while isinstance(node, Call) and node.operator in ("+", "-", "*", "/"):
            left, right = map(self.quantity, node.args)
            if not right.columns:
                node, constants = node.args[0], [*constants, abs(right.value)]
            elif not left.columns and node.operator in ("+", "*"):
                node, constants = node.args[1], [*constants, abs(left.value)]
            else:
                break
        return node, constants


def convert(node: Node, factor: float, offset: float = 0.0, digits: int = 12) -> Node:
    """`factor * node + offset`, in the spelling with the shortest constants."""

    def tidy(number: float) -> float:
        return float(f"{number:.{digits}g}")

    def length(number: float) -> int:
        return len(f"{number:.{digits}g}".strip("-0."))

    def shifted(node: Node, by: float) -> Node:
        return call("+" if by > 0 else "-", node, tidy(abs(by))) if by else node

    def scaled(node: Node) -> Node:
        if tidy(factor) == 1:
            return node
        if length(1 / factor) + (3 if factor > 1 else 0) <= length(factor):
            return call("/", node, tidy(1 / factor))
        return call("*", tidy(factor), node)

    if length(offset / factor) < length(offset):
        return scaled(shifted(node, offset / factor))
    return shifted(scaled(node), offset)
