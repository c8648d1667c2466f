"""Unit rules of the operators that need a true zero."""

import math
from dataclasses import replace

from kgfe.discriminator.algebra.factors import MAX_POWER
from kgfe.discriminator.algebra.opaque_units import opaque, own_scale
from kgfe.discriminator.algebra.quantity import FLAG, FRACTION, UNKNOWN, Quantity, amount
from kgfe.discriminator.algebra.step import INTERVAL, Step, transformed
from kgfe.discriminator.algebra.tolerances import MAX_WEIGHT, is_period, near
from kgfe.discriminator.algebra.window_units import without_windows
from kgfe.formula import Call, Constant
from kgfe.knowledge.units import DIMENSIONLESS, Unit
from kgfe.knowledge.units.basis import CURRENT
from kgfe.knowledge.units.unit import MONEY, TIME

MAX_RESCALINGS = 8
LOGARITHM = amount(own_scale("log", "logarithm"))
EXPONENTIAL = amount(opaque("exp", "score"))


def product(step: Step) -> Quantity:
    left, right = step.operands
    if "constant" in (left.scale, right.scale):
        return _scaled(step, int(left.scale == "constant"), left.value + right.value)
    if not step.only():
        return UNKNOWN
    if "flag" in (left.role, right.role):
        other = right if left.role == "flag" else left
        return FLAG if other.role == "flag" else other.bare()._replace(weight=0.0)
    result = _multiplied(step, left.measure * right.measure, 1, left.extensive or right.extensive)
    # Power times a duration accrues, and so does a balance times a rate of interest.
    return result._replace(accrues=any(q.accrues or q.period for q in step.operands))


def quotient(step: Step) -> Quantity:
    left, right = step.operands
    if right.scale == "constant":
        return _scaled(step, 0, 1 / right.value if right.value else math.nan)
    if not _are_amounts(step, 1):
        return UNKNOWN
    if left.scale == "constant":
        return _times(step, _raised(right, -1), left.value)
    if len({left.measure.zero, right.measure.zero} - {None}) > 1:  # As in psig over psia.
        return step.state("KindsDiffer", 0, 1)
    measure = without_windows(left.measure / right.measure)
    if left.measure.dimension and not measure.dimension and not measure.kind:
        measure = replace(measure, kind="fraction")
    result = _multiplied(step, measure, -1, left.extensive and not right.extensive)
    return result._replace(accrues=left.accrues and not right.accrues and result.role != "ratio")


def power(step: Step) -> Quantity:
    base, exponent = step.operands
    if base.scale == "constant" and exponent.scale == "level":  # Back from decibels or pH.
        return amount(opaque(exponent.origin))
    if not _are_amounts(step, 0):
        return UNKNOWN
    if exponent.scale == "constant":
        return _raised(base, exponent.value)
    if base.measure.dimension:
        return step.state("DimensionsDiffer", 0)
    if exponent.measure.dimension not in ((), ((TIME, 1),)):  # Growth compounds over periods.
        return step.state("DimensionsDiffer", 1)
    return amount(DIMENSIONLESS)


def root(step: Step) -> Quantity:
    return _raised(step.operands[0], 0.5) if _are_amounts(step, 0) else UNKNOWN


def reciprocal(step: Step) -> Quantity:
    return _raised(step.operands[0], -1) if _are_amounts(step, 0) else UNKNOWN


def logarithm(step: Step) -> Quantity:
    return LOGARITHM if _are_amounts(step, 0) else UNKNOWN


def exponential(step: Step) -> Quantity:
    if not _are_amounts(step, 0):
        return UNKNOWN
    if step.operands[0].measure.dimension:
        return step.state("DimensionsDiffer", 0)
    return EXPONENTIAL


def trigonometric(step: Step) -> Quantity:
    [angle] = step.operands
    if angle.scale == "time" and angle.weight != 1:  # A phase, as in sin(6.283 * hour / 24).
        return FRACTION
    if not _are_amounts(step, 0):
        return UNKNOWN
    if angle.measure.dimension:
        return step.state("DimensionsDiffer", 0)
    if angle.measure.kind == "angle":
        if not (radians := angle.unit and angle.unit.factor):
            return step.state("ScalesUnknown", 0)
        if not any(near(k, radians, 0.01) for k in (1, *angle.rescalings)):
            step.misconverted("ScalesDiffer", 0, radians)
    return FRACTION


def rescale(step: Step) -> Quantity:
    return FRACTION if step.only(*INTERVAL) else UNKNOWN


def _are_amounts(step: Step, position: int) -> bool:
    """Whether all operands are amounts. The one at `position` must not be a flag either."""
    if step.operands[position].role == "flag":
        step.state("CodeAsAmount", position)
        return False
    return step.only()


def _multiplied(step: Step, measure: Unit, sign: int, extensive: bool) -> Quantity:
    left, right = step.operands
    most = max(1, _currencies(left.measure), _currencies(right.measure))
    years = {left.measure.prices, right.measure.prices} - {None, CURRENT}
    if _currencies(measure) > most or len(years) > 1:
        return step.state("CurrenciesDiffer", 0, 1)
    if measure.prices and {left.role, right.role} & {"ratio", "score"}:
        measure = measure.on(None)  # The other factor may be a price index.
    rescalings = [a * b**sign for a in (1, *left.rescalings) for b in (1, *right.rescalings)]
    return amount(measure, extensive, _few(rescalings[1:]))


def _currencies(measure: Unit) -> int:
    return sum(not base.startswith("[") and base != MONEY for base, _ in measure.dimension)


def _raised(base: Quantity, exponent: float) -> Quantity:
    if not abs(exponent) < MAX_POWER:  # Its factor would leave the range of floating point.
        return amount(opaque(f"{base.measure}**{exponent}", "score"))
    rescalings = _few([k**exponent for k in base.rescalings])
    return amount(base.measure**exponent, base.extensive and exponent >= 1, rescalings)


def _scaled(step: Step, position: int, factor: float) -> Quantity:
    operand = step.operands[position]
    if not step.only(*INTERVAL):
        return UNKNOWN
    if not operand.weight and not operand.affine:
        match step.node:  # In `x / 12 / 12`, it is not one conversion and one weight.
            case Call(sign, (Call(same, (inner, Constant(first))), Constant(second))):
                if (sign, first) == (same, second) and 1e-15 < abs(factor) < 1e15:
                    return _times(step, step.quantity(inner), factor**2)
        return _times(step, operand, factor)
    result = transformed(step, position, factor, 0.0)
    if operand.weight or result.weight:
        return result
    return _times(step, operand, factor)._replace(affine=result.affine)


def _times(step: Step, operand: Quantity, factor: float) -> Quantity:
    """Multiplies by a constant, keeping both of its possible meanings: weight and conversion."""
    size = abs(factor)
    if factor == 1:  # It only casts, as in SQL's `1.0 * flag`.
        return operand.bare()
    result = operand.bare()._replace(role="count" if operand.role == "flag" else operand.role)
    if size == 1 or not 1e-15 < size < 1e15:
        return result
    with_size = [k * size for k in (1.0, *operand.rescalings)]
    rescalings = [*with_size, *operand.rescalings]
    if not _is_weight(size, operand):
        found = (step.table.restated(operand.measure, k) for k in with_size if k != 1)
        restated = next(filter(None, found), None)
        for share in (1e-2, 1e-4) if operand.period else ():  # As in percent / 1200.
            if restated is None and is_period(size / share):
                restated = step.table.restated(operand.measure, share)
        if restated is None and (math.log10(size) % 3 == 0 or size == operand.measure.scale):
            restated = operand.measure.times(1 / size), size
        if restated:
            measure, exact = restated
            rescalings = [k / exact for k in (1.0, *rescalings)]
            result = result._replace(measure=replace(measure, kind=operand.measure.kind))
        elif operand.measure.prices:  # The constant may be the inflation between two years.
            result = result._replace(measure=operand.measure.on(None))
    return result._replace(rescalings=_few(rescalings))


def _is_weight(size: float, operand: Quantity) -> bool:
    """Whether the constant is a small whole number, one over such, or makes a sum a mean."""
    whole = max(size, 1 / size)
    is_small = abs(whole - round(whole)) < 1e-9 and whole <= MAX_WEIGHT and not operand.rescalings
    return is_small or (len(operand.columns) > 2 and math.isclose(1 / size, len(operand.columns)))


def _few(rescalings: list[float]) -> tuple[float, ...]:
    sane = [k for k in dict.fromkeys(rescalings) if 1e-15 < k < 1e15 and k != 1]
    return tuple(sane[:MAX_RESCALINGS])
