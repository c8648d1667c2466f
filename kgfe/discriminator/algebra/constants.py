"""Checks of a constant against the scale of what it meets: `1 - percent`, `ratio > 0.43`."""

import math

from kgfe.discriminator.algebra.factors import Factors
from kgfe.discriminator.algebra.opaque_units import opaque_terms
from kgfe.discriminator.algebra.quantity import Quantity, unit_rule
from kgfe.discriminator.algebra.step import Step
from kgfe.discriminator.algebra.tolerances import ROUNDING, is_decimal, is_period, near
from kgfe.discriminator.algebra.window_units import DURATION
from kgfe.formula import Call, Node, to_infix

MEETING_RULES = ("sum", "difference", "average", "choice", "comparison", "remainder")
GUARD = 1e-4
"""A constant below this is an epsilon that avoids zero, and needs no unit."""
MAX_SLOPE = 5
"""In `1 + k * percent`, a `k` of up to this many hundredths may be a fitted coefficient."""


def checked(step: Step, result: Quantity) -> Quantity:
    """Checks a step's constants, recording any fault on the step, and returns its result."""
    operator = step.node.operator
    if step.faults or result.scale == "unknown":
        return result
    if unit_rule(step.node) == "power":
        _check_compounding(step)
    elif unit_rule(step.node) == "exponential":
        _check_hidden(step, 0)
        _check_share(step, 0)
    elif lone := against_constants(step.node, step.operands):
        position, values = lone
        if any(abs(value) > GUARD for value in values):
            _check_hidden(step, position)
        if operator == "+" or (operator == "-" and position == 1):
            return _from_whole(step, position, values[0], result)
    elif operator in ("+", "-"):
        _check_needless(step)
    return result


def against_constants(node: Call, operands: list[Quantity]) -> tuple[int, list[float]] | None:
    """The position of the one operand that varies, and the constants that take its unit."""
    varying = [i for i, operand in enumerate(operands) if operand.scale != "constant"]
    meets = unit_rule(node) in MEETING_RULES and node.operator != "unless"
    if not meets or len(varying) != 1 or len(operands) == 1:
        return None
    return varying[0], [operand.value for operand in operands if operand.scale == "constant"]


def _check_hidden(step: Step, position: int) -> None:
    factor = step.operands[position].hidden
    others = [arg for i, arg in enumerate(step.node.args) if i != position]
    if factor != 1 and not any(_converts(step, other, factor) for other in others):
        part = to_infix(step.node.args[position])
        step.misconverted("HiddenFactorMeetsConstant", position, factor, hides(part, factor))


def hides(part: str, factor: float) -> str:
    verb, size = ("multiplied", factor) if factor > 1 else ("divided", 1 / factor)
    return f"{part} hides a factor: for its units to cancel, it must be {verb} by {size:,.6g}"


def _converts(step: Step, constant: Node, factor: float) -> bool:
    """Whether the constant is written with its own conversion, as `0.43 / 12` is."""
    sizes = Factors.of(constant, step.quantity).constants
    return len(sizes) > 1 and any(near(size * factor, 1) for size in sizes)


def _check_needless(step: Step) -> None:
    """Records a fault for a conversion that is not needed, as in `monthly - 12 * monthly`."""
    left, right = (operand.measure.difference() for operand in step.operands)
    factor, _ = right.conversion_to(left) or (1.0, 0.0)
    if near(factor, 1, 2 * ROUNDING) or is_decimal(factor):
        return
    for arg, operand in zip(step.node.args, step.operands, strict=True):
        factors = Factors.of(arg, step.quantity)
        size = factors.coefficient
        is_weight = size < 1 and unit_rule(arg) == "product"
        is_restated = step.table.restated(factors.unit, size) and operand.measure != factors.unit
        if is_restated and not (is_weight or is_decimal(size)):
            units = str(step.fault("ScalesDiffer", 0, 1))
            return step.misconverted("ScalesDiffer", 1, factor, units)


def _from_whole(step: Step, position: int, whole: float, result: Quantity) -> Quantity:
    """Checks that `1 + x` and `1 - x` are given a fraction, and `100 - x` a percentage."""
    share, factors = step.operands[position], Factors.of(step.node.args[position], step.quantity)
    if step.faults or not _is_share(share, factors):
        return result
    is_complement, part = step.node.operator == "-", to_infix(step.node.args[position])
    if whole == 100 and is_complement and factors.percentage == factors.coefficient == 1:
        step.misconverted("ShareMeetsWhole", position, 100, f"{part} is a fraction of 1")
    if whole != 1:
        return result
    if is_complement and factors.percentage == 1 and factors.coefficient == 100:
        step.misconverted("ShareMeetsWhole", position, 0.01, f"{part} is in percent")
    if len(share.columns) == 1 and factors.percentage == 1 and factors.constants == [0.01]:
        step.misconverted("ShareMeetsWhole", position, 100, f"{part} divides a fraction by 100")
    _check_share(step, position)
    rate = factors.unit / factors.period if share.period and factors.period else factors.unit
    if (rate**-1).dimension != DURATION or not rate.factor:
        return result
    return Quantity("ratio", "amount", compounds=factors.coefficient / rate.factor)


def _is_share(operand: Quantity, factors: Factors) -> bool:
    measure = operand.measure
    has_known_size = measure.factor is not None and not opaque_terms(measure)
    if operand.scale != "amount" or operand.weight or not has_known_size:
        return False
    if measure.dimension:
        return (measure**-1).dimension == DURATION and factors.percentage != 1
    return measure.kind == "fraction" or factors.percentage != 1


def _check_share(step: Step, position: int) -> None:
    """State a fault if a percentage stands where a fraction is needed."""
    factors = Factors.of(step.node.args[position], step.quantity)
    size, coefficient = factors.percentage, factors.coefficient
    if step.faults or size == 1 or factors.include([size]):
        return
    if coefficient > MAX_SLOPE * size or is_decimal(coefficient) or is_period(coefficient):
        detail = f"{to_infix(step.node.args[position])} is not a fraction of 1"
        step.misconverted("ShareMeetsWhole", position, size, detail)


def _check_compounding(step: Step) -> None:
    """Checks that in `(1 + rate) ** n`, the exponent counts the rate's periods."""
    base, exponent = step.operands
    factors = Factors.of(step.node.args[1], step.quantity)
    counted = [part.compounds for part, power in factors.parts if power == 1]
    if exponent.measure.dimension == DURATION:
        seconds = factors.unit.factor
    else:
        seconds = counted[0] if exponent.role == "count" and len(counted) == 1 else None
    if not (base.compounds and seconds):
        return
    factor = seconds / factors.coefficient / base.compounds
    if math.isfinite(factor) and not near(factor, 1):
        growth, count = map(to_infix, step.node.args)
        detail = f"{count} does not count the periods over which {growth} grows"
        step.misconverted("PeriodsDiffer", 1, factor, detail)
