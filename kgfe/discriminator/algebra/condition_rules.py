"""Unit rules of the operators that choose between values, and that combine conditions."""

import math

from kgfe.discriminator.algebra import sums
from kgfe.discriminator.algebra.quantity import CATEGORY, COUNT, FLAG, Quantity
from kgfe.discriminator.algebra.step import Step

CHOSEN_CONSTANT = Quantity(scale="constant", value=math.nan)
"""One of several constants. Like any constant, it takes the unit of what it meets."""


def logic(step: Step) -> Quantity:
    return FLAG


def branch(step: Step) -> Quantity:
    if step.node.operator == "only_if":
        value = step.operands[0]
        return value.bare()._replace(affine=value.affine)
    step.operands[0] = Quantity(scale="constant")  # The condition only picks rows.
    return fallback(step)


def fallback(step: Step) -> Quantity:
    """Any operand may be the result, so all need one unit. A constant takes that unit."""
    varying = [q for q in step.operands if q.columns and q.scale != "constant"]
    fixed = [q for q in step.operands if q not in varying]
    are_truths = all(q.scale == "constant" and q.value in (0, 1) for q in fixed)
    if all(q.role == "flag" for q in varying):
        if any(q.scale == "code" for q in fixed):
            return CATEGORY
        return FLAG if are_truths else COUNT if varying else CHOSEN_CONSTANT
    if len(varying) == 1 or (all(q.scale == "code" for q in varying) and _are_alike(varying)):
        return varying[0].bare()
    if all(q.scale == "code" for q in varying):
        return CATEGORY
    return sums.choice(step)._replace(accrues=all(q.accrues for q in varying))


def _are_alike(codes: list[Quantity]) -> bool:
    return len({(code.role, code.origin) for code in codes}) == 1
