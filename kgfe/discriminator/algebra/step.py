"""One operator applied to its operands: the checks and unit arithmetic that rules share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from kgfe.discriminator.algebra.column_quantities import ColumnQuantities
from kgfe.discriminator.algebra.opaque_units import opaque_terms
from kgfe.discriminator.algebra.quantity import (
    FRACTION,
    UNKNOWN,
    Fact,
    Fault,
    Quantity,
    Scale,
    amount,
    unit_rule,
)
from kgfe.discriminator.algebra.tolerances import ROUNDING, near
from kgfe.formula import Call, Column, Constant, Node
from kgfe.knowledge.units import Unit
from kgfe.knowledge.units.unit import TIME, any_currency

INTERVAL = ("temperature", "level", "time")
"""Scales with an arbitrary zero. Their values, called readings, can be subtracted and averaged."""
AS_AMOUNT: dict[Scale, Fact] = {
    "temperature": "TemperatureAsAmount",
    "level": "LevelAsAmount",
    "time": "TimePointAsAmount",
    "coordinate": "CoordinateAsAmount",
    "code": "CodeAsAmount",
}
MAX_BASE = 200
ABSOLUTE_ZEROS = (273.15, 459.67)
KEEPS_STEPS = ("choice", "remainder")
STRICT_KINDS = {"angle", "level", "score", "logarithm"}
"""Kinds that cannot be added even to a plain number."""
HEADS = {"mH2O": "m", "ftH2O": "ft"}
"""A head of water is a pressure, and is a height where it meets one."""


@dataclass
class Step:
    table: ColumnQuantities
    node: Call
    operands: list[Quantity]
    quantity: Callable[[Node], Quantity]
    faults: list[Fault] = field(default_factory=list)
    conversions: list[tuple[int, float, float]] = field(default_factory=list)

    @property
    def known(self) -> list[int]:
        """The positions of the operands that vary and whose meaning is known."""
        return [i for i, q in enumerate(self.operands) if q.scale not in ("constant", "unknown")]

    def fault(self, fact: Fact, *positions: int, detail: str = "") -> Fault:
        culprits = [(self.node.args[i], self.operands[i]) for i in positions]
        return Fault(fact, self.node, tuple(culprits), detail)

    def state(self, fact: Fact, *positions: int, detail: str = "") -> Quantity:
        """Records a fault, and returns the unknown quantity."""
        self.faults.append(self.fault(fact, *positions, detail=detail))
        return UNKNOWN

    def misconverted(self, fact: Fact, position: int, factor: float, detail: str = "") -> None:
        """Records a fault that multiplying one operand would mend."""
        self.state(fact, position, detail=detail)
        self.conversions = [(position, factor, 0.0)]

    def only(self, *scales: str, at: tuple[int, ...] | None = None) -> bool:
        """Whether the operands are amounts, constants or on these scales, stating any that is not.

        An operand of unknown meaning states nothing, and the answer is no.
        """
        fine = True
        for i in range(len(self.operands)) if at is None else at:
            scale = self.operands[i].scale
            if scale in AS_AMOUNT and scale not in scales:
                self.state(AS_AMOUNT[scale], i)
                return False
            fine = fine and scale != "unknown"
        return fine

    def keys(self, *positions: int) -> None:
        """Records a fault for each of these operands that is continuous, and so is no key."""
        for i in positions:
            is_amount = self.operands[i].role in ("measure", "money", "ratio", "coordinate")
            if is_amount and not self._has_steps(self.node.args[i]):
                self.state("AmountAsKey", i)

    def _has_steps(self, node: Node) -> bool:
        """Whether it takes whole values, or is rounded down to bands as `x - x % 10` is."""
        match node:
            case Column(name):
                return self.table.is_whole(name)
            case Call("-", (value, Call("%", (same, Constant())))) if value == same:
                return True
            case Call(name, args) if name in ("+", "-") or unit_rule(node) in KEEPS_STEPS:
                return all(map(self._has_steps, args))
        return self.quantity(node).role == "calendar" or isinstance(node, Constant)

    def align(self) -> Quantity:
        """The operands' common unit: that of the first reading, or else the first operand.

        A constant takes that unit. If there is no common unit, a fault is recorded.
        """
        if not (known := self.known):
            return UNKNOWN
        operands = self.operands = _with_periods(self.operands, known)
        for i in known:
            text = HEADS.get(operands[i].measure.text or "")
            height = text and self.table.graph.unit(text)
            if height and any(operands[k].measure.like(height) for k in known):
                operands[i] = amount(height, rescalings=operands[i].rescalings)
        first = next((i for i in known if operands[i].weight), known[0])
        target, conversions = operands[first], {}
        for i in known:
            found = _conversion(operands[i], target) if i != first else (1.0, 0.0)
            if isinstance(found, str):
                return self.state(found, *sorted([first, i]))
            conversions[i] = found
            if target.measure.currency == "money" != operands[i].measure.currency:
                measure = self.table.in_currency_of(operands[i].measure, target.measure)
                target = target._replace(measure=measure)
        return self._meet(first, target.bare(), conversions)

    def _meet(
        self, first: int, target: Quantity, conversions: dict[int, tuple[float, float]]
    ) -> Quantity:
        def unconverted(rescaling: float) -> list[int]:
            return [
                i
                for i, (factor, offset) in conversions.items()
                if offset or not _is_converted(self.operands[i], factor, rescaling)
            ]

        shared = [k for k in (1.0, *target.rescalings) if not unconverted(k)]
        if not shared:
            self.conversions = [(i, *conversions[i]) for i in unconverted(1.0)]
            self.state("ScalesDiffer", *sorted([first, unconverted(1.0)[0]]))
            return target._replace(rescalings=())
        if shared[0] != 1:
            restated = self.table.restated(target.measure, shared[0])
            measure = restated[0] if restated else target.measure.times(1 / shared[0])
            target = target._replace(measure=measure)
        return target._replace(rescalings=tuple([k / shared[0] for k in shared[1:]]))


def _with_periods(operands: list[Quantity], known: list[int]) -> list[Quantity]:
    """The operands with each rate as a share per period, if that makes their units agree."""

    def agree(quantities: list[Quantity]) -> bool:
        return all(quantities[i].measure.like(quantities[known[0]].measure) for i in known)

    periods = {operands[i].period for i in known} - {None}
    if not periods:
        return _with_margins(operands, known)
    if len(periods) == 1 and agree(operands):
        return operands
    rates = [
        q._replace(measure=q.measure / q.period, period=None) if q.period else q for q in operands
    ]
    return rates if agree(rates) else operands


def _with_margins(operands: list[Quantity], known: list[int]) -> list[Quantity]:
    """The operands with a rate in % a year as a plain percentage, where it meets one."""
    for i in known:
        match operands[i].measure.terms:
            case ((share, 1), (span, -1)) if (share.kind, span.name) == ("fraction", "year"):
                year = span.as_unit()
                plain = replace(operands[i].measure * year, kind="fraction")
                rate = operands[i]._replace(role="ratio", measure=plain, period=year)
                if any(not operands[k].measure.dimension for k in known):
                    return [*operands[:i], rate, *operands[i + 1 :]]
    return operands


def _is_converted(operand: Quantity, factor: float, rescaling: float) -> bool:
    """Whether it is in the target's unit, or holds a constant that puts it there."""
    wanted = factor * rescaling
    gap = abs(math.log(factor))
    # A bar is within rounding of an atmosphere, and is still another unit.
    tolerance = min(ROUNDING, gap / 2) if gap > 1e-6 else 1e-6
    return any(abs(math.log(k / wanted)) <= tolerance for k in (1.0, *operand.rescalings))


def _conversion(source: Quantity, target: Quantity) -> tuple[float, float] | Fact:
    both_points = bool(source.weight and target.weight) or source.scale == "coordinate"
    if both_points and source.origin != target.origin and source.measure.like(target.measure):
        return AS_AMOUNT[source.scale] if source.scale in ("time", "coordinate") else "KindsDiffer"
    has_flag = "flag" in (source.role, target.role)
    if has_flag and FRACTION.measure in (source.measure, target.measure):
        return 1.0, 0.0  # A flag is a share of one row, so it may meet its mean.
    if source.weight and target.weight and source.scale != "time":
        return unit_conversion(source.measure, target.measure)
    return unit_conversion(source.measure.difference(), target.measure.difference())


@lru_cache(maxsize=1 << 14)
def unit_conversion(source: Unit, target: Unit) -> tuple[float, float] | Fact:
    """The factor and offset between two units, or the reason why there are none."""
    if source.clashes(target):
        return "CurrenciesDiffer" if source.prices else "KindsDiffer"
    if not source.like(target):
        return _unlike(source, target)
    kinds = {source.kind, target.kind}
    if len(kinds) == 2 and (None not in kinds or (kinds & STRICT_KINDS and not source.dimension)):
        return "KindsDiffer"
    if apart := opaque_terms(source) ^ opaque_terms(target):
        return "KindsDiffer" if any(a.kind == "score" for a, _ in apart) else "ScalesUnknown"
    return source.conversion_to(target) or "KindsDiffer"


def _unlike(source: Unit, target: Unit) -> Fact:
    one, other = (dict(any_currency(unit.dimension)) for unit in (source, target))
    if one == other:
        return "CurrenciesDiffer"
    periods = {one.pop(TIME, 0), other.pop(TIME, 0)}
    is_held = source.currency or "count" in (source.kind, target.kind)
    is_stock_and_flow = is_held and one == other and periods == {0, -1}
    return "DifferByPeriod" if is_stock_and_flow else "DimensionsDiffer"


def transformed(step: Step, position: int, factor: float, offset: float) -> Quantity:
    """A reading, or something made of readings, times a constant plus a constant."""
    operand = step.operands[position]
    reading, earlier_factor, earlier_offset = operand.affine or (operand.bare(), 1.0, 0.0)
    affine = reading, earlier_factor * factor, earlier_offset * factor + offset
    if converted := _other_scale(step, *affine):
        return converted
    if _is_wrong_conversion(step, *affine):
        detail = f"the constants do not convert {reading.words()} to another scale"
        step.state("ScalesDiffer", position, detail=detail)
    weight = operand.weight * factor
    # A constant on either side of a subtraction is a reading too, so this is a difference.
    is_reference = step.node.operator == "-" or (weight == -1 and step.node.operator == "+")
    # So is a fitted offset, as in `celsius + 17.8`, which measures from a base below zero.
    is_fitted = reading.scale == "temperature" and 1 < offset < MAX_BASE and offset % 1 != 0
    if (is_reference or is_fitted) and abs(weight) == 1:
        weight = 0.0
    return weighted(step, operand.bare(), weight)._replace(affine=affine)


def _other_scale(step: Step, reading: Quantity, factor: float, offset: float) -> Quantity | None:
    """The reading in the unit that this factor and offset convert it to, if there is one."""
    if reading.weight != 1 or factor <= 0:
        return None
    for unit in step.table.graph.scales(reading.origin):
        exact_factor, exact_offset = reading.measure.conversion_to(unit) or (1.0, 0.0)
        shift = exact_offset / exact_factor
        if (
            (exact_factor, exact_offset) != (1, 0)
            and abs(factor / exact_factor - 1) < 0.01
            and abs(offset / factor - shift) <= (ROUNDING * abs(shift) if unit.zero else 0.5)
            and reading.unit == reading.measure
        ):
            if unit.zero:
                return reading._replace(measure=unit)
            return reading._replace(measure=unit, scale="temperature" if unit.offset else "amount")
    return None


def _is_wrong_conversion(step: Step, reading: Quantity, factor: float, offset: float) -> bool:
    """Whether the offset has the wrong sign, or the constants are those of another scale."""
    if factor <= 0 or not offset:
        return False
    for unit in step.table.graph.scales(reading.origin):
        exact_factor, exact_offset = reading.measure.conversion_to(unit) or (1.0, 0.0)
        if near(factor, exact_factor) and near(offset / factor, -exact_offset / exact_factor, 1e-3):
            return True
    if reading.origin == "Temperature" and factor == 1:
        return any(near(abs(offset), zero, 1e-4) for zero in ABSOLUTE_ZEROS)
    has_32 = any(near(abs(k), 32, 1e-3) for k in (offset, offset / factor))
    return reading.origin == "Temperature" and has_32 and near(max(factor, 1 / factor), 1.8)


def weighted(step: Step, common: Quantity, weight: float) -> Quantity:
    """The quantity of a combination of readings whose coefficients add up to `weight`."""
    if abs(weight) < 1e-9:
        return common.difference()
    rounding = 0.011 if len(frozenset().union(*[q.columns for q in step.operands])) > 1 else 1e-9
    if abs(weight - 1) < rounding:
        return common._replace(weight=1.0)
    if common.scale == "amount":
        return common._replace(weight=weight)
    earlier = next((operand.pending for operand in step.operands if operand.pending), None)
    readings = [i for i, operand in enumerate(step.operands) if operand.weight]
    pending = earlier or step.fault(AS_AMOUNT[common.scale], *readings)
    return common._replace(weight=weight, pending=pending)
