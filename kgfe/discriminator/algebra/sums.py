"""Unit rules of the operators that need their operands in one unit."""

from collections.abc import Sequence

from kgfe.discriminator.algebra.quantity import (
    CLOCK,
    FLAG,
    FRACTION,
    UNKNOWN,
    Quantity,
    amount,
    role_of,
    unit_rule,
)
from kgfe.discriminator.algebra.step import AS_AMOUNT, INTERVAL, Step, transformed, weighted
from kgfe.discriminator.algebra.window_units import WINDOW_RATES, window_unit
from kgfe.formula import Call, Constant
from kgfe.knowledge.units import DIMENSIONLESS


def sum_(step: Step) -> Quantity:
    return _combined(step, [1.0] * len(step.operands))


def difference(step: Step) -> Quantity:
    if step.node.operator == "hinge":
        return _hinge(step)
    match step.node.args:
        case (clock, Call("%", (same, Constant(100)))) if clock == same:
            if step.operands[0].origin == CLOCK:  # Its hours, times 100.
                return amount(DIMENSIONLESS)
        case (Call(name, (value, _)) as outer, Call(other, (same, _)) as inner):
            is_nested = (name, value) == (other, same) and unit_rule(outer) in WINDOW_RATES
            earlier = is_nested and window_unit(outer, step.table.grounding, less=inner)
            if earlier and step.known:  # The total over the earlier part of the longer window.
                whole, window = step.operands[0], window_unit(outer, step.table.grounding)
                return whole.bare()._replace(measure=whole.measure * (window or earlier) / earlier)
    return _combined(step, [1.0, -1.0])


def average(step: Step) -> Quantity:
    mean = _combined(step, [1 / len(step.operands)] * len(step.operands))
    flags = all(operand.role == "flag" for operand in step.operands)
    return FRACTION if flags else mean


def magnitude(step: Step) -> Quantity:
    [operand] = step.operands
    if operand.role == "time":
        return step.state("TimePointAsAmount", 0)
    if not step.only(*INTERVAL):
        return UNKNOWN
    if step.node.operator == "neg" and operand.weight:
        return transformed(step, 0, -1.0, 0.0)
    return operand.difference()  # The size of a reading is its distance from the scale's zero.


def choice(step: Step) -> Quantity:
    first, *others = step.operands
    bounded = all(other.scale == "constant" for other in others)
    if bounded and step.node.operator in ("unless", "within"):  # These only mark values as missing.
        return first.bare()
    common = _comparable(step)
    varying = {operand.role for operand in step.operands if operand.scale != "constant"}
    if "unknown" in varying:
        return UNKNOWN
    return common._replace(role="count") if common.role == "flag" and len(varying) > 1 else common


def comparison(step: Step) -> Quantity:
    _comparable(step)
    return FLAG


def equality(step: Step) -> Quantity:
    is_label = [q.scale == "code" or q.role == "flag" for q in step.operands]
    are_known = all(q.columns and q.role != "unknown" for q in step.operands)
    if are_known and not all(is_label):
        _comparable(step)
    return FLAG


def presence(step: Step) -> Quantity:
    return FLAG


def spread(step: Step) -> Quantity:
    if not step.only(*INTERVAL):
        return UNKNOWN
    if step.operands[0].origin == CLOCK:
        return step.state("ClockAsAmount", 0)
    return _comparable(step).difference()._replace(extensive=False)


def remainder(step: Step) -> Quantity:
    dividend, divisor = step.operands
    if dividend.origin == CLOCK and divisor.value == 100:
        return amount(DIMENSIONLESS)
    if dividend.scale == "time" and divisor.scale == "constant":
        origin = f"{dividend.origin} % {divisor.value}"
        return dividend.bare()._replace(role="calendar", origin=origin)
    return step.align()._replace(extensive=False) if step.only() else UNKNOWN


def _combined(step: Step, coefficients: Sequence[float]) -> Quantity:
    operands = step.operands
    clocks = [i for i, operand in enumerate(operands) if operand.origin == CLOCK]
    if clocks and sum(operand.scale != "constant" for operand in operands) > 1:
        return step.state("ClockAsAmount", *clocks)
    if not step.only(*INTERVAL):
        if not step.faults:
            step.align()
        return UNKNOWN
    varying = [i for i, operand in enumerate(operands) if operand.scale != "constant"]
    if len(varying) == 1 and (operands[varying[0]].weight or operands[varying[0]].affine):
        offset = sum(c * operand.value for c, operand in zip(coefficients, operands, strict=True))
        return transformed(step, varying[0], coefficients[varying[0]], offset)
    if coefficients[-1] < 0:
        if operands[0].value == 1 and operands[1].role == "flag":
            return FLAG
        _read_shifts_as_readings(step)
    common = step.align()
    if common.scale == "unknown":
        return common
    common = common._replace(
        role=role_of(common.measure) if common.role == "flag" else common.role,
        extensive=all(operands[i].extensive for i in varying),
        accrues=all(operands[i].accrues for i in varying),
    )
    if common.origin == "Pressure" and not all(operands[i].weight for i in varying):
        return common.difference()  # The other term may be the atmosphere, so the zero is unknown.
    weight = sum(c * operand.weight for c, operand in zip(coefficients, operands, strict=True))
    return weighted(step, common, weight) if common.weight else common


def _read_shifts_as_readings(step: Step) -> None:
    """Treats `t - 5` as a reading, not a difference, where it meets a reading of its kind."""
    origins = {operand.origin for operand in step.operands if operand.weight}
    for i, operand in enumerate(step.operands):
        if operand.affine and operand.affine[1] == 1 and operand.affine[0].origin in origins:
            step.operands[i] = operand.affine[0]._replace(columns=operand.columns)


def _comparable(step: Step) -> Quantity:
    """The common quantity of compared operands. A reading and a difference have none."""
    varying = [operand for operand in step.operands if operand.scale != "constant"]
    if len({operand.origin for operand in varying}) == 1 and varying[0].is_rank:
        return varying[0].bare()
    step.only(*INTERVAL, "coordinate")
    if step.faults:
        return UNKNOWN
    _read_shifts_as_readings(step)
    common = step.align()
    points = [i for i in step.known if step.operands[i].scale != "amount"]
    if common.scale != "unknown" and points:
        for i in step.known:
            if step.operands[i].scale == "amount" and not step.operands[i].weight:
                return step.state(AS_AMOUNT[step.operands[points[0]].scale], points[0], i)
    return common


def _hinge(step: Step) -> Quantity:
    scales = {operand.scale for operand in step.operands}
    if scales == {"coordinate", "constant"}:
        return step.align().difference()
    if all(operand.origin == CLOCK for operand in step.operands):
        return step.state("ClockAsAmount", 0, 1)
    if scales & set(INTERVAL) and len(scales - {"constant", "unknown"}) == 1:
        step.only(*INTERVAL)
        common = step.align()
        return UNKNOWN if "unknown" in scales else common.difference()
    result = _combined(step, [1.0, -1.0])
    if result.scale in INTERVAL:
        readings = [i for i, operand in enumerate(step.operands) if operand.weight]
        return step.state(AS_AMOUNT[result.scale], *readings)
    return result.bare()
