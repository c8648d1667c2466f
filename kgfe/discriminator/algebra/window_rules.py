"""Unit rules of the aggregates over a window of events."""

from kgfe.discriminator.algebra.quantity import CLOCK, COUNT, FRACTION, UNKNOWN, Quantity, amount
from kgfe.discriminator.algebra.step import INTERVAL, Step
from kgfe.discriminator.algebra.window_units import clock_unit, link_of, per_window, window_unit
from kgfe.formula import Call, Constant, Node


def window_count(step: Step) -> Quantity:
    return _as_rate(step, COUNT)


def window_distinct(step: Step) -> Quantity:
    """No rate: twice the window does not hold twice the different values."""
    return COUNT._replace(accrues=False)


def window_total(step: Step) -> Quantity:
    value = step.operands[0]
    if not step.only("temperature", at=(0,)):
        return UNKNOWN
    if value.scale == "constant" or value.role == "flag":
        return _as_rate(step, COUNT)
    link = link_of(step.node, step.table.grounding)
    if link and link.time is None:  # Its rows are things held at once, such as accounts.
        return value.difference() if value.extensive else step.state("TotalsIntensive", 0)
    if not (value.accrues or _is_excess_temperature(step, step.node.args[0])):
        return step.state("TotalsNonFlow", 0)
    return _as_rate(step, value.difference())


def window_typical(step: Step) -> Quantity:
    value = step.operands[0]
    if not step.only(*INTERVAL, "coordinate", at=(0,)):
        return UNKNOWN
    if value.role == "flag":
        return FRACTION
    return value.bare()._replace(extensive=False)


def window_share(step: Step) -> Quantity:
    return window_typical(step)


def window_extreme(step: Step) -> Quantity:
    value = step.operands[0]
    is_ordered = value.is_rank or step.only(*INTERVAL, "coordinate", at=(0,))
    return value.bare() if is_ordered else UNKNOWN


def window_value(step: Step) -> Quantity:
    value = step.operands[0]
    return value.bare()._replace(affine=value.affine)


def window_spread(step: Step) -> Quantity:
    if not step.only(*INTERVAL, "coordinate", at=(0,)):
        return UNKNOWN
    if step.operands[0].origin == CLOCK:
        return step.state("ClockAsAmount", 0)
    return step.operands[0].difference()._replace(extensive=False)


def window_slope(step: Step) -> Quantity:
    change = window_spread(step)
    if change.scale != "amount":
        return change
    measure = change.measure / clock_unit(step.node, step.table.grounding)
    return amount(measure, rescalings=change.rescalings)._replace(hidden=change.hidden)


def window_age(step: Step) -> Quantity:
    return amount(clock_unit(step.node, step.table.grounding))


def _as_rate(step: Step, total: Quantity) -> Quantity:
    """A total over a length of time is a rate. One over all events, or some of them, is not."""
    window = window_unit(step.node, step.table.grounding)
    return total._replace(measure=per_window(total.measure, window)) if window else total


def _is_excess_temperature(step: Step, node: Node) -> bool:
    """Whether it is how far a temperature passes a base, which adds up to degree days."""
    match node:
        case Call("hinge", sides) | Call("max", (Call("-", sides), Constant(0))):
            return any(step.quantity(side).origin == "Temperature" for side in sides)
    return False
