"""Follows the periods that no unit shows: that of a day's takings, or of a month's interest."""

import math
from functools import cache

from kgfe.discriminator.algebra.factors import Factors, powers
from kgfe.discriminator.algebra.quantity import Fault, unit_rule
from kgfe.discriminator.algebra.tolerances import MAX_WEIGHT, is_decimal, is_period
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.discriminator.algebra.window_units import is_rate, windows_of
from kgfe.formula import Call, Column, Node, is_window, to_infix
from kgfe.knowledge.units import DIMENSIONLESS, Unit

KEEP_PERIOD = ("window_typical", "window_value", "sum", "difference", "choice", "magnitude",
               "branch", "fallback")  # fmt: skip
"""A total over rows covers another period, and the largest day's takings are one amount."""


class CoveredPeriods:
    def __init__(self, algebra: Algebra) -> None:
        self.table, self.quantity = algebra.table, algebra.quantity
        self.per = cache(self._per)

    def _per(self, node: Node) -> Unit | None:
        """What its unit leaves unsaid: 1/day, for "Takings on the day". None if that is unclear."""
        quantity = self.quantity(node)
        if isinstance(node, Column):
            span = not is_rate(quantity.measure) and self.table.span(node.name)
            period = self.table.graph.unit(span) if span else quantity.period
            return period**-1 if period else DIMENSIONLESS
        if not isinstance(node, Call):
            return DIMENSIONLESS
        if exponents := powers(node, self.quantity):
            found = [u**p for u, p in zip(map(self.per, node.args), exponents, strict=True) if u]
            return math.prod(found, start=DIMENSIONLESS) if len(found) == len(exponents) else None
        if not (quantity.measure.dimension or quantity.period or quantity.role == "count"):
            return DIMENSIONLESS  # As `1 + rate` is.
        has_one = is_window(node) or node.operator == "only_if"
        operands = node.args[:1] if has_one else node.args[node.operator == "if" :]
        values = [arg for arg in operands if self.quantity(arg).columns]
        if (units := set(map(self.per, values))) == {DIMENSIONLESS}:
            return DIMENSIONLESS
        constants = (k for arg in values for k in Factors.of(arg, self.quantity).constants)
        is_kept = unit_rule(node) in KEEP_PERIOD and all(map(is_decimal, constants))
        return units.pop() if is_kept and len(units) == 1 else None

    def lacking(self, node: Node) -> float | None:
        """The factor that a product lacks, if it is a plain number but for two unlike periods."""
        is_timed = any(self.per(Column(n)) != DIMENSIONLESS for n in self.quantity(node).columns)
        if not (is_timed and (per := self.per(node))):
            return None
        factors = Factors.of(node, self.quantity)
        unit, parts = factors.unit * per, [part for part, _ in factors.parts]
        if unit.dimension or not unit.factor or windows_of(unit).terms or not _convert(factors):
            return None
        if any(p.role == "count" or (p.rescalings and p.measure.dimension) for p in parts):
            return None
        size = unit.factor / factors.coefficient
        return next((k for k in (size, 100 * size) if is_period(k)), None)

    def clash(self, node: Call) -> Fault | None:
        """The fault of a year's profit less a month's interest, or of days plus a turnover."""
        terms = node.args if node.operator in ("+", "-") else ()
        units = [unit for unit in map(self.per, terms) if unit and unit.dimension]
        if not len(units) == len(terms) == 2:
            return None
        one, other = (Factors.of(term, self.quantity) for term in terms)
        if not (_convert(one) and _convert(other)):
            return None
        both = " and ".join(map(to_infix, terms))
        if not (units[0] * units[1]).dimension:
            detail = f"one of {both} is a length of time, and the other a turnover"
            return Fault("DimensionsDiffer", node, (), detail)
        found = (one.unit * units[0]).conversion_to(other.unit * units[1])
        # Two totals may be a part and its whole, so one term must be interest or an instalment.
        if not found or bool(one.period) == bool(other.period):
            return None
        differ = is_period(found[0] * other.coefficient / one.coefficient)
        return Fault("PeriodsDiffer", node, (), f"{both} cover unlike periods") if differ else None


def _convert(factors: Factors) -> bool:
    """Whether each constant is a power of ten, a period but no small weight, or such as 1,200."""
    return all(
        is_decimal(size) or (size > MAX_WEIGHT and (is_period(size) or is_period(size / 100)))
        for size in (max(k, 1 / k) for k in factors.constants)
    )
