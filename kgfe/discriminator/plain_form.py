"""Strips a formula of what leaves its unit alone, so that all its factors can be seen."""

from kgfe.discriminator.aggregated import LEVELS
from kgfe.discriminator.algebra.constants import GUARD
from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.formula import Call, Constant, Node, call, columns_of


def plain_form(node: Node) -> Node:
    """The formula without its bounds, fills and epsilons, and with no constant in a window."""
    if not isinstance(node, Call):
        return node
    if (guarded := _guarded(node)) is not None:
        return plain_form(guarded)
    rule = unit_rule(node)
    if rule in (*LEVELS, "window_total"):
        return _aggregated(node, plain_form(node.args[0]))
    if rule in ("product", "quotient", "power", "root", "logarithm"):
        return Call(node.operator, tuple(map(plain_form, node.args)))
    return node


def _guarded(node: Call) -> Node | None:
    """The one operand that it bounds, fills in, or keeps away from zero."""
    match node:
        case Call("abs" | "only_if", (value, *_)):
            return value
        case Call("+", (value, Constant(float(k))) | (Constant(float(k)), value)):
            return value if abs(k) <= GUARD else None
    values = [arg for arg in node.args[node.operator == "if" :] if columns_of(arg)]
    is_choice = node.operator in ("if", "coalesce") or unit_rule(node) == "choice"
    return values[0] if is_choice and len(values) == 1 else None


def _aggregated(window: Call, operand: Node) -> Node:
    """The window on this operand. The total of `x / 60` is the total of `x`, over 60."""
    match operand:
        case Call("*" | "/" as sign, (value, Constant() as k)):
            return call(sign, _aggregated(window, value), k)
        case Call("*", (Constant() as k, value)):
            return call("*", k, _aggregated(window, value))
    return Call(window.operator, (operand, *window.args[1:]))
