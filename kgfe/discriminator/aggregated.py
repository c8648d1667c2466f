"""Reads a formula on aggregates as one on the events behind them, and the other way round."""

from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.formula import Call, Column, Node, call, is_window, reads_events, windows_of
from kgfe.formula.links import ALL, Link

LEVELS = ("window_typical", "window_extreme", "window_value")
"""Unit rules of the aggregates that are a value of the same thing as their events."""
TOTAL_WINDOWS = ("12 months", ALL)
"""Over a year, money is a flow to set beside an income. Over all time, it is an amount."""


def is_totalled(algebra: Algebra, node: Node) -> bool:
    """Whether its events are amounts that add up, as payments are and monthly rents are not."""
    quantity = algebra.quantity(node)
    is_per_period = any(atom.dimension and power < 0 for atom, power in quantity.measure.terms)
    return quantity.accrues and quantity.role != "flag" and not is_per_period


def aggregate(algebra: Algebra, column: Column, link: Link, window: str) -> Call | None:
    """What stands for a column of events in a row formula: a flow's total, or the last value."""
    if is_totalled(algebra, column):
        is_timed = link.time and link.seconds and algebra.quantity(column).measure.currency
        return call("sum_over", column, window if is_timed else ALL)
    return call("last_over", column, ALL) if link.time else None


def on_events(algebra: Algebra, node: Node) -> Node | None:
    """The formula without its windows. None if one changes what its operand is, as a slope does."""
    if is_window(node):
        return node.args[0] if unit_rule(node) in (*LEVELS, "window_total") else None
    windows = set(windows_of(node))
    operands = {window.args[0] for window in windows}
    if len(operands) == len(windows) and all(_fits(algebra, window) for window in windows):
        return _unwrapped(node)
    return None


def has_total(node: Node) -> bool:
    return any(unit_rule(window) == "window_total" for window in windows_of(node))


def _fits(algebra: Algebra, window: Call) -> bool:
    if unit_rule(window) == "window_total":
        return True
    return unit_rule(window) in LEVELS and not is_totalled(algebra, window.args[0])


def _unwrapped(node: Node) -> Node:
    if not (isinstance(node, Call) and reads_events(node)):
        return node
    return node.args[0] if is_window(node) else Call(node.operator, (*map(_unwrapped, node.args),))
