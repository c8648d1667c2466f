"""Splits a product into factors, and finds the hidden factor left when its units cancel."""

import math
from collections.abc import Callable, Iterable
from itertools import permutations
from typing import NamedTuple

from kgfe.discriminator.algebra.opaque_units import opaque_terms
from kgfe.discriminator.algebra.quantity import Quantity, unit_rule
from kgfe.discriminator.algebra.tolerances import MAX_WEIGHT, PERIODS, is_decimal, is_period, near
from kgfe.discriminator.algebra.window_units import DURATION, windows_of, without_windows
from kgfe.formula import Call, Node
from kgfe.knowledge.units import DIMENSIONLESS, Unit
from kgfe.knowledge.units.unit import TIME

Lookup = Callable[[Node], Quantity]

POWERS = {"product": [1.0, 1.0], "quotient": [1.0, -1.0], "reciprocal": [-1.0], "root": [0.5]}
MAX_CONSTANTS = 6
MAX_POWER = 20


def powers(node: Node, quantity: Lookup) -> list[float] | None:
    """The power to which a product, quotient or root raises each operand. None for any other."""
    if not isinstance(node, Call):
        return None
    rule = unit_rule(node)
    if rule == "power" and (exponent := quantity(node.args[1])).scale == "constant":
        return [exponent.value, 0.0] if abs(exponent.value) < MAX_POWER else None
    return [1.0] if node.operator == "neg" else POWERS.get(rule or "")


class Factors(NamedTuple):
    constants: list[float]
    """The size by which each multiplies the whole."""
    parts: list[tuple[Quantity, float]]
    """Each factor that varies, with its power."""

    @classmethod
    def of(cls, node: Node, quantity: Lookup) -> "Factors":
        found = cls([], [])
        waiting = [(node, 1.0)]
        while waiting:
            part, power = waiting.pop()
            inner = powers(part, quantity)
            # The node itself may be the one whose quantity is being inferred.
            if (part is not node or not inner) and not quantity(part).columns:
                found.constants.extend(size_of(quantity(part).value, power))
            elif inner and isinstance(part, Call):
                waiting += [(a, power * p) for a, p in zip(part.args, inner, strict=True) if p]
            else:
                found.parts.append((quantity(part), power))
        return found

    @property
    def coefficient(self) -> float:
        return math.prod(self.constants)

    @property
    def unit(self) -> Unit:
        """The product's unit, ignoring its constants."""
        unit = DIMENSIONLESS
        for part, power in sorted(self.parts, key=lambda pair: -pair[1]):
            measure = part.measure.difference()
            unit = unit / measure if power == -1 else unit * measure**power
        return without_windows(unit)

    @property
    def period(self) -> Unit | None:
        """The period of the rate among the factors, if there is exactly one."""
        rates = [(part.period, power) for part, power in self.parts if part.period]
        return rates[0][0] if len(rates) == 1 and rates[0][1] == 1 else None

    @property
    def percentage(self) -> float:
        """The size of the shares among the factors: 0.01 for one in percent."""
        return math.prod(_share_size(part) ** power for part, power in self.parts)

    def include(self, factors: Iterable[float]) -> bool:
        """Whether some of the constants make up one of these factors. The rest are weights."""
        products = {1.0}
        inner = [k**power for part, power in self.parts for k in part.rescalings[:1]]
        for constant in [*self.constants, *inner][:MAX_CONSTANTS]:
            products |= {constant * product for product in products}
        return any(near(product, factor) for factor in factors for product in products - {1.0})


def size_of(value: float, power: float) -> list[float]:
    """A constant's size when raised to a power, if it is one that could convert a unit."""
    is_sane = 0 < abs(value) < math.inf and abs(math.log10(abs(value)) * power) < 15
    return [abs(value) ** power] if is_sane else []


def _share_size(part: Quantity) -> float:
    atoms = [atom.factor**p for atom, p in part.measure.terms if atom.kind == "fraction"]
    if not atoms or part.measure.currency:
        return 1.0
    return math.prod(atoms) * (part.measure.scale or 1.0)


def over_time(unit: Unit, period: Unit | None) -> Unit | None:
    """The unit of a rate times a duration, with time cancelled. None for any other product."""
    return unit / period if period and DURATION[0] in unit.dimension else None


def hidden_factor(factors: Factors, usual: Unit | None = None) -> float:
    """What a product must be multiplied by, because units cancel in it that are not the same.

    It is 12 for a monthly amount over a yearly one, and 1 if a constant converts them. `usual` is
    the unit of a ratio that has one by convention, such as mg/kg.
    """
    if len(factors.parts) + len(factors.constants) < 2:
        return factors.parts[0][0].hidden if factors.parts else 1.0
    timed = over_time(factors.unit, factors.period)
    unit, share = timed or factors.unit, factors.percentage
    if unit.dimension and unit.dimension == windows_of(unit).dimension:
        unit = unit / windows_of(unit)  # A window's total, over an amount of its own kind.
    if unit.factor is None or opaque_terms(unit) or any(atom.radians for atom, _ in unit.terms):
        return 1.0
    if not unit.dimension and (timed or _divides(factors)):
        factor = unit.factor / share / (usual.factor or 1.0 if usual else 1.0)
        right = [factor, factor * share, 100 * factor * share]
        if near(factor, 1, 1e-6):
            return _needless(factors)
    elif any(part.measure.currency for part, _ in factors.parts):
        factor = _left_by_money(unit, factors)
        right = [factor, factor * (unit.scale or 1.0)]
        if near(factor, 1, 1e-6) and _divides_a_fraction(factors):
            return 100.0
    else:
        factor = _left_by_measures(factors)
        right = [factor]
    for part, power in () if timed else factors.parts:  # A month's interest is a twelfth.
        is_rate = _share_size(part) != 1 and TIME in dict(part.measure.dimension)
        if part.period or (is_rate and TIME in dict(unit.dimension)):
            right += [factor / period**power for period in PERIODS]
    return 1.0 if near(factor, 1, 1e-6) or factors.include(right) else factor


def _divides(factors: Factors) -> bool:
    """Whether it divides by a quantity with a unit, or has a factor that hides one."""
    divisors = [part for part, power in factors.parts if power < 0]
    # The minutes of a window are a share of it, and still have a unit.
    return any(part.hidden != 1 for part, _ in factors.parts) or any(
        part.role == "count" or part.measure.dimension or windows_of(part.measure).dimension
        for part in divisors
    )


def _needless(factors: Factors) -> float:
    """The factor that undoes a needless conversion, as in `12 * monthly / monthly`."""
    size = factors.coefficient
    has_periods = all(TIME in dict(part.measure.dimension) for part, _ in factors.parts)
    if any(atom.kind == "window" for part, _ in factors.parts for atom, _ in part.measure.terms):
        return 1.0
    is_ratio = [part.role for part, _ in factors.parts] == ["measure", "measure"]
    if is_ratio and any(near(size * step, 1) for step in (60, 1000, 3600)):
        return 1 / size  # Its inverse may give minutes an hour, or parts per thousand.
    is_flow = has_periods and all(part.measure.currency for part, _ in factors.parts)
    return 1 / size if is_flow and is_period(size) and max(size, 1 / size) > MAX_WEIGHT else 1.0


def one_sided_factor(factors: Factors, above: Quantity, below: Quantity) -> float:
    """The hidden factor of `cents / (cents / 100)`, where only one side is converted."""
    stored = {part.measure.scale for part, _ in factors.parts}
    top, bottom = above.measure.scale, below.measure.scale
    is_money = above.measure.currency and below.measure.currency
    if not (is_money and top and bottom and len(stored) == 1 and 1 not in stored):
        return 1.0
    return top / bottom if {top, bottom} == {1, *stored} else 1.0


def _left_by_money(unit: Unit, factors: Factors) -> float:
    """The hidden factor of a product with money: from thousands, percentages and periods."""
    factor = math.prod(atom.factor**p for atom, p in unit.terms if atom.kind == "fraction")
    for part, power in factors.parts:
        is_share = _share_size(part) != 1
        scale = part.measure.scale or 1.0
        if is_share:
            factor *= scale**power
        elif part.measure.currency and not unit.currency:
            # The 3 of a quarter and the 2 of a fortnight belong to the period, not to the money.
            factor *= next((k * scale for k in (1, 2, 3) if is_decimal(k * scale)), scale) ** power
    return factor * _cancelled(unit)


def _left_by_measures(factors: Factors) -> float:
    """The hidden factor of a rate in other units: km/h times minutes, or miles over km/h."""
    if len(factors.parts) != 2:
        return 1.0
    (_, power), (span, other) = sorted(factors.parts, key=lambda pair: _is_span(pair[0]))
    unit = factors.unit
    if any(atom.kind == "window" for atom, _ in unit.terms):
        return 1.0
    is_total = power == other == 1 and _is_span(span) and TIME not in dict(unit.dimension)
    is_time = DURATION in (unit.dimension, (unit**-1).dimension)
    is_time_taken = power == -other and not _is_span(span) and is_time
    return _cancelled(unit) if unit.dimension and (is_total or is_time_taken) else 1.0


def _is_span(part: Quantity) -> bool:
    return part.measure.dimension == DURATION


def _cancelled(unit: Unit) -> float:
    """The factor between two units of one dimension that cancel: sq ft in a price per m2."""
    ratios = []
    for (above, p), (below, q) in permutations(unit.terms, 2):
        if p >= 1 and q <= -1 and above.dimension:
            if above.dimension == below.dimension:
                ratios.append((above.factor / below.factor) ** min(p, -q))
            elif not Unit(((above, p), (below, q))).dimension:  # As m**3 and litres do.
                ratios.append(above.factor**p * below.factor**q)
            elif len(unit.terms) == 2 and (hours := _in_hours(unit)) and is_decimal(hours):
                ratios.append(hours)  # As MWh and kW do, but for the hour.
    return min(ratios, key=lambda ratio: abs(math.log(ratio)), default=1.0)


def _in_hours(unit: Unit) -> float | None:
    """The size of a unit of time in hours, or of its inverse per hour."""
    match unit.dimension:
        case ((base, power),) if base == TIME and unit.factor:
            return float(math.prod(atom.factor**p for atom, p in unit.terms) / 3600**power)
    return None


def _divides_a_fraction(factors: Factors) -> bool:
    """Whether money is multiplied by a column of fractions as if it held percentages."""
    if len(factors.parts) != 2 or not any(near(100 * factors.coefficient * k, 1) for k in (1, 12)):
        return False
    (share, power), (money, other) = sorted(factors.parts, key=lambda p: p[0].role == "money")
    is_fraction = share.measure.kind == "fraction" and len(share.columns) == 1
    are_whole = factors.percentage == 1 and money.measure.scale == 1
    return is_fraction and are_whole and power == other == 1 and not share.rescalings
