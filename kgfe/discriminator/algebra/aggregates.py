"""Unit rules of the operators over groups, families, time and place."""

from itertools import pairwise

from kgfe.discriminator.algebra import sums
from kgfe.discriminator.algebra.opaque_units import own_scale
from kgfe.discriminator.algebra.quantity import CATEGORY, COUNT, FRACTION, UNKNOWN, Quantity, amount
from kgfe.discriminator.algebra.step import INTERVAL, Step
from kgfe.formula import OPERATORS

TARGET_SCALE = amount(own_scale("target"))._replace(role="measure")
CALENDAR_PARTS = {
    "year": "CalendarYear",
    "month": "MonthOfYear",
    "day": "DayOfMonth",
    "weekday": "DayOfWeek",
    "hour": "HourOfDay",
    "day_of_year": "DayOfYear",
}


def key(step: Step) -> Quantity:
    step.keys(*range(len(step.operands)))
    names_rows = any(operand.role == "identifier" for operand in step.operands)
    return CATEGORY._replace(role="identifier") if names_rows else CATEGORY


def frequency(step: Step) -> Quantity:
    step.keys(0)
    return FRACTION


def group_typical(step: Step) -> Quantity:
    step.keys(1)
    if not step.only(*INTERVAL, "coordinate", at=(0,)):
        return UNKNOWN
    typical = step.operands[0].bare()._replace(extensive=False)
    return FRACTION if typical.role == "flag" else typical


def group_spread(step: Step) -> Quantity:
    step.keys(1)
    if not step.only(*INTERVAL, at=(0,)):
        return UNKNOWN
    return step.operands[0].difference()._replace(extensive=False)


def group_total(step: Step) -> Quantity:
    step.keys(1)
    operand = step.operands[0]
    if not step.only("temperature", at=(0,)):
        return UNKNOWN
    if operand.scale == "constant":
        return COUNT
    return operand.difference() if operand.extensive else step.state("TotalsIntensive", 0)


def target_typical(step: Step) -> Quantity:
    """The target's unit is not known here, so its mean is on a scale of its own."""
    step.keys(0)
    return TARGET_SCALE


def shape(step: Step) -> Quantity:
    """A look-up table needs no unit, only operands that are in order or that form groups."""
    for i, operand in enumerate(step.operands):
        if OPERATORS[step.node.operator].takes_keys(i):
            step.keys(i)
        elif operand.scale == "code" and not operand.is_rank:
            step.state("CodeAsAmount", i)
    return TARGET_SCALE


def earlier_value(step: Step) -> Quantity:
    """The operands are a value, a key, and a time or other number that orders the rows."""
    value, _, time = step.operands
    step.keys(1)
    if time.scale in ("code", "coordinate", "constant") or time.role == "flag":
        return step.state("OperandMisfits", 2)
    return value.bare()._replace(affine=value.affine)


def tally(step: Step) -> Quantity:
    step.only("temperature", "level")
    return COUNT


def trend(step: Step) -> Quantity:
    change = sums.spread(step)
    if not step.faults and not _follow_in_order(step):
        return step.state("OrderUnknown")
    return change


def _follow_in_order(step: Step) -> bool:
    """Whether the operands step evenly through one family, from older to newer."""
    for family in step.table.grounding.families:
        own = [operand.columns.intersection(family.members) for operand in step.operands]
        if family.ordered and all(len(names) == 1 for names in own):
            positions = [family.members.index(name) for [name] in own]
            strides = {later - earlier for earlier, later in pairwise(positions)}
            if len(strides) == 1 and strides.pop() > 0:
                return True
    return False


def calendar_part(step: Step) -> Quantity:
    part = CALENDAR_PARTS.get(step.node.operator, step.node.operator)
    part = "HourOfDay" if part == "time_of_day" else part
    return step.table.calendar(part) if _is_timestamp(step) else UNKNOWN


def elapsed(step: Step) -> Quantity:
    return step.operands[0].difference() if _is_timestamp(step) else UNKNOWN


def _is_timestamp(step: Step) -> bool:
    if step.operands[0].role not in ("time", "unknown"):
        step.state("OperandMisfits", 0)
    return step.operands[0].role == "time"


def cycle(step: Step) -> Quantity:
    phase, period = step.operands
    is_duration = phase.measure.like(step.table.graph.unit("s"))
    if not step.only("time") and (step.faults or period.scale == "constant"):
        return UNKNOWN
    if not (is_duration or phase.measure.kind == "angle" or phase.scale == "unknown"):
        return step.state("OperandMisfits", 0)
    if period.scale not in ("constant", "unknown"):
        step.align()
    return FRACTION


def distance(step: Step) -> Quantity:
    _are_places(step, len(step.operands))
    return amount(step.table.graph.unit("km"), extensive=True)


def bearing(step: Step) -> Quantity:
    _are_places(step, 4)
    return amount(step.table.graph.unit("degree"))


def cell(step: Step) -> Quantity:
    _are_places(step, 2)
    if step.operands[2].scale not in ("constant", "unknown"):
        step.state("OperandMisfits", 2)
    return CATEGORY


def _are_places(step: Step, count: int) -> None:
    for i in range(0, count, 2):
        latitude, longitude = step.operands[i : i + 2]
        if not (_is_axis(latitude, "Latitude", 90) and _is_axis(longitude, "Longitude", 360)):
            step.state("OperandMisfits", i, i + 1)
        elif _are_crossed(step, latitude, longitude):
            step.state("CoordinateAsAmount", i, i + 1)


def _is_axis(operand: Quantity, axis: str, limit: float) -> bool:
    if operand.scale == "coordinate":
        return operand.origin in (axis, "") and operand.measure.text == "degree"
    return operand.scale in ("constant", "unknown") and abs(operand.value) <= limit


def _are_crossed(step: Step, latitude: Quantity, longitude: Quantity) -> bool:
    """Whether the two belong to different places."""
    places = step.table.grounding.places
    of_latitude = {place for place in places if place.latitude in latitude.columns}
    of_longitude = {place for place in places if place.longitude in longitude.columns}
    return bool(of_latitude and of_longitude and not of_latitude & of_longitude)
