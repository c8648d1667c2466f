"""The table of unit rules, and the inference that applies them from the leaves up."""

import math
from collections.abc import Callable
from inspect import getmembers, getmodule, isfunction

import numpy as np

from kgfe.discriminator.algebra import aggregates, condition_rules, products, sums, window_rules
from kgfe.discriminator.algebra.coefficients import Coefficients, is_linear
from kgfe.discriminator.algebra.column_quantities import ColumnQuantities
from kgfe.discriminator.algebra.constants import checked
from kgfe.discriminator.algebra.factors import (
    Factors,
    hidden_factor,
    one_sided_factor,
    over_time,
    powers,
)
from kgfe.discriminator.algebra.quantity import CATEGORY, UNKNOWN, Quantity, role_of, unit_rule
from kgfe.discriminator.algebra.repairs import Ambiguous, Repairer
from kgfe.discriminator.algebra.step import Step
from kgfe.formula import OPERATORS, Call, Column, Constant, Node, call
from kgfe.formula.operators import Fitted, History, Key
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.graph import KnowledgeGraph

UNIT_RULES: dict[str, Callable[[Step], Quantity]] = {
    name.removesuffix("_"): rule
    for module in (sums, products, aggregates, condition_rules, window_rules)
    for name, rule in getmembers(module, isfunction)
    if getmodule(rule) is module and not name.startswith("_")
}
"""Each public function of these modules is a rule, which an operator names as its `unit_rule`."""


class Algebra:
    """Infers quantities by the unit rules alone, without the graph's formulas."""

    def __init__(self, grounding: Grounding) -> None:
        self.table = ColumnQuantities(grounding)
        self._coefficients = Coefficients(self.table, self.quantity)
        self._known: dict[Node, Quantity] = {}

    def quantity(self, node: Node) -> Quantity:
        found = self._known.get(node)
        if found is None:
            found = self._known[node] = self._infer(node)
        return found

    def declare(self, node: Node, quantity: Quantity) -> None:
        """Sets the node's quantity, overriding what the rules infer."""
        self._known[node] = quantity._replace(columns=self.quantity(node).columns)

    def repair(self, node: Node) -> Node:
        """The formula with its missing conversions, or unchanged if those do not mend it."""
        try:
            repaired = Repairer(self.table, self.quantity).repaired(node)
        except Ambiguous:
            return node
        return node if self.quantity(repaired).all_faults else repaired

    def written_out(self, node: Node) -> Node:
        """The formula times its hidden factor, as in `12 * monthly / yearly`."""
        try:
            return Repairer(self.table, self.quantity).written_out(node)
        except Ambiguous:
            return node

    def _infer(self, node: Node) -> Quantity:
        if isinstance(node, Column):
            return self.table.column(node.name)
        if isinstance(node, Constant):
            return CATEGORY if isinstance(node.value, str) else _constant(node.value)
        operands = [self.quantity(arg) for arg in node.args]
        columns = frozenset().union(*[operand.columns for operand in operands])
        if not columns:
            return _folded(node, operands)
        if inner := _plus_one(node):
            return self.quantity(call("log1p", inner))
        if all(q.scale == "constant" for q in operands) and _is_arithmetic(node):
            below = [fault for operand in operands for fault in operand.faults]
            return condition_rules.CHOSEN_CONSTANT._replace(columns=columns, faults=tuple(below))
        step = Step(self.table, node, operands, self.quantity)
        below = [fault for operand in operands for fault in operand.faults]
        for i, operand in enumerate(operands):
            if operand.pending and not _may_undo(node, operands, operand):
                below.append(operand.pending)
                operands[i] = UNKNOWN._replace(columns=operand.columns)
        result = UNIT_RULES[OPERATORS[node.operator].unit_rule](step)
        if result.scale == "amount" and powers(node, self.quantity):
            factors = Factors.of(node, self.quantity)
            result = _as_product(factors, result, self.table.graph)
            if result.hidden == 1 and unit_rule(node) == "quotient":
                result = result._replace(hidden=one_sided_factor(factors, *operands))
        result = checked(step, result)
        faults = (*below, *step.faults)
        if faults or result.pending:
            reading = self._regrouped(node) or self._coefficients.infer(node)
            if reading:
                return reading._replace(columns=columns)
        return result._replace(columns=columns, faults=faults, conversions=tuple(step.conversions))

    def _regrouped(self, node: Call) -> Quantity | None:
        """Reads `celsius - kelvin + 273.15` as `celsius - (kelvin - 273.15)`."""
        match node:
            case Call("+" | "-", (Call("-", (one, other)), Constant() as shift)):
                shifted = call("-" if node.operator == "+" else "+", other, shift)
                quantity = self.quantity(call("-", one, shifted))
                is_converted = self.quantity(shifted).weight == 1 and not quantity.all_faults
                return quantity if is_converted else None
        return None


def _as_product(factors: Factors, result: Quantity, graph: KnowledgeGraph) -> Quantity:
    """Adds the hidden factor and the rate's period, which depend on all factors together."""
    period = factors.period
    if timed := over_time(result.measure, period):
        result = result._replace(measure=timed, role=role_of(timed))
    if over_time(factors.unit, period):
        period = None
    for shorter in map(graph.unit, ("month", "week", "day")) if period else ():
        # A yearly rate over 12 is a monthly one.
        size, _ = (period and shorter.conversion_to(period)) or (1, 0)
        if size < 1 and factors.include([size, size * factors.percentage]):
            period = shorter
    return result._replace(hidden=hidden_factor(factors), period=period, compounds=0.0)


def _plus_one(node: Call) -> Node | None:
    """The `x` of `log(1 + x)`, where the 1 only avoids log(0) and needs no unit."""
    match node:
        case Call(operator, (Call("+", (Constant(1.0), x) | (x, Constant(1.0))),)):
            return x if unit_rule(node) == "logarithm" and operator != "log1p" else None
    return None


def _is_arithmetic(node: Call) -> bool:
    rule = UNIT_RULES[OPERATORS[node.operator].unit_rule]
    is_test = rule in (sums.comparison, sums.equality, sums.presence)
    return getmodule(rule) in (sums, products) and not is_test


def _may_undo(node: Call, operands: list[Quantity], pending: Quantity) -> bool:
    """Whether the operator may resolve a pending fault, as `/ 2` does for `t1 + t2`."""
    constants = [operand.scale == "constant" for operand in operands]
    match unit_rule(node):
        case "product":
            return any(constants)
        case "quotient":
            return constants[1]
        case "power":
            return constants[0] and pending.scale == "level"
        case "trigonometric":
            return pending.scale == "time"
    return is_linear(node)


def _constant(value: float) -> Quantity:
    return Quantity(scale="constant", value=value)


def _folded(node: Call, operands: list[Quantity]) -> Quantity:
    operator = OPERATORS[node.operator]
    has_keys = operator.gives_keys or operator.takes(Key) or CATEGORY in operands
    if has_keys or isinstance(operator, Fitted | History):
        return _constant(math.nan)
    return _constant(computed(node.operator, [operand.value for operand in operands]))


def computed(operator: str, numbers: list[float]) -> float:
    with np.errstate(all="ignore"):
        return float(OPERATORS[operator].compute(*np.array(numbers, dtype=float)[:, None])[0])
