"""Inference from the leaves up, by each operator's unit rule."""

import math
from collections.abc import Callable

import numpy as np

from kgfe.discriminator.algebra import products, summaries, sums
from kgfe.discriminator.algebra.quantity import CATEGORY, UNKNOWN, Quantity, constant
from kgfe.discriminator.algebra.step import Step
from kgfe.discriminator.algebra.table import Table
from kgfe.formula import OPERATORS, Call, Column, Constant, Node, call
from kgfe.knowledge.columns import Grounding

UNIT_RULES: dict[str, Callable[[Step], Quantity]] = {
    "sum": sums.add,
    "difference": sums.subtract,
    "average": sums.average,
    "magnitude": sums.magnitude,
    "choice": sums.choice,
    "comparison": sums.comparison,
    "equality": sums.equality,
    "spread": sums.spread,
    "remainder": sums.remainder,
    "product": products.product,
    "quotient": products.quotient,
    "power": products.power,
    "root": products.root,
    "reciprocal": products.reciprocal,
    "logarithm": products.logarithm,
    "exponential": products.exponential,
    "trigonometric": products.trigonometric,
    "rescale": products.rescale,
    "presence": summaries.presence,
    "key": summaries.key,
    "frequency": summaries.frequency,
    "group_typical": summaries.group_typical,
    "group_spread": summaries.group_spread,
    "group_total": summaries.group_total,
    "tally": summaries.tally,
    "trend": summaries.trend,
    "calendar_part": summaries.calendar_part,
    "elapsed": summaries.elapsed,
    "cycle": summaries.cycle,
    "distance": summaries.distance,
    "bearing": summaries.bearing,
    "cell": summaries.cell,
}


class Algebra:
    """Knows the unit rules, and nothing of the graph's formulas."""

    def __init__(self, grounding: Grounding) -> None:
        self.table = Table(grounding)
        self._known: dict[Node, Quantity] = {}

    def quantity(self, node: Node) -> Quantity:
        found = self._known.get(node)
        if found is None:
            found = self._known[node] = self._infer(node)
        return found

    def declare(self, node: Node, quantity: Quantity) -> None:
        """Take this as the node's quantity, whatever the rules make of its inside."""
        self._known[node] = quantity._replace(columns=self.quantity(node).columns)

    def repair(self, node: Node) -> Node:
        """With conversions written out. The node itself if none is needed, or none is enough."""
        repaired = self._converted(node)
        return node if self.quantity(repaired).all_faults else repaired

    def _converted(self, node: Node) -> Node:
        if not isinstance(node, Call) or not self.quantity(node).faults:
            return node
        args = [self._converted(arg) for arg in node.args]
        for i, factor, offset in self.quantity(Call(node.operator, tuple(args))).conversions:
            args[i] = self._restated(args[i], factor, offset)
        return Call(node.operator, tuple(args))

    def _restated(self, node: Node, factor: float, offset: float) -> Node:
        """In `0.5 * reading`, the offset belongs to the reading."""
        quantity = self.quantity(node)
        if isinstance(node, Call) and quantity.weight not in (0, 1):
            return Call(
                node.operator, tuple([self._restated(a, factor, offset) for a in node.args])
            )
        if quantity.scale == "constant":
            return node
        return convert(node, factor, offset if quantity.weight else 0.0)

    def _infer(self, node: Node) -> Quantity:
        if isinstance(node, Column):
            return self.table.column(node.name)
        if isinstance(node, Constant):
            return CATEGORY if isinstance(node.value, str) else constant(node.value)
        operands = [self.quantity(arg) for arg in node.args]
        columns = frozenset().union(*[operand.columns for operand in operands])
        if not columns:
            return _folded(node, operands)
        step = Step(self.table, node, operands)
        below = [fault for operand in operands for fault in operand.faults]
        for i, operand in enumerate(operands):
            if operand.pending and not _may_undo(node, operands, operand):
                below.append(operand.pending)
                operands[i] = UNKNOWN._replace(columns=operand.columns)
        result = UNIT_RULES[OPERATORS[node.operator].unit_rule](step)
        faults = (*below, *step.faults)
        return result._replace(columns=columns, faults=faults, conversions=tuple(step.conversions))


def _may_undo(node: Call, operands: list[Quantity], pending: Quantity) -> bool:
    """Whether the operator can make sense of a weighted sum of readings."""
    constants = [operand.scale == "constant" for operand in operands]
    match node.operator:
        case "*":
            return any(constants)
        case "/":
            return constants[1]
        case "**":
            return constants[0] and pending.scale == "level"
        case "sin" | "cos":
            return pending.scale == "time"
    return node.operator in ("+", "-", "neg", "total", "mean")


def _folded(node: Call, operands: list[Quantity]) -> Quantity:
    operator = OPERATORS[node.operator]
    if operator.learn or operator.gives_keys or "k" in operator.takes or CATEGORY in operands:
        return constant(math.nan)
    with np.errstate(all="ignore"):
        values = [np.array([operand.value], dtype=float) for operand in operands]
        return constant(float(operator.compute(*values)[0]))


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
