"""Formulas whose constants carry units, as those of a weighted score or a fitted curve do.

The unit rules take a constant for a plain number. These patterns are tried where they find a fault.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations, product
from typing import NamedTuple

from kgfe.discriminator.algebra.column_quantities import ColumnQuantities
from kgfe.discriminator.algebra.factors import Factors, Lookup, powers
from kgfe.discriminator.algebra.opaque_units import own_scale
from kgfe.discriminator.algebra.products import EXPONENTIAL, LOGARITHM
from kgfe.discriminator.algebra.quantity import FLAG, FRACTION, UNKNOWN, Quantity, amount, unit_rule
from kgfe.discriminator.algebra.step import unit_conversion
from kgfe.discriminator.algebra.tolerances import MAX_WEIGHT, is_decimal, is_period, near
from kgfe.discriminator.algebra.window_units import DURATION, is_rate
from kgfe.formula import Call, Constant, Node, columns_of, walk
from kgfe.knowledge.grounding.noun_phrases import sentence
from kgfe.knowledge.units import Unit

SCORE = amount(own_scale("points"))
PLAIN = (FRACTION.measure, LOGARITHM.measure, SCORE.measure)
"""Units whose terms need no coefficient in a score."""
UNLIKE = ("DimensionsDiffer", "KindsDiffer")
MIN_FITTED_CONSTANTS = 4
MIN_INTERCEPT = 100
CURVE_OFFSETS = (200, 280)
"""Where the constant of `T + c` lies in the vapour-pressure curves of Magnus and Antoine."""
PHYSICAL = (
    (9.81, "m/s**2"),  # gravity
    (2 * 9.81, "m/s**2"),  # in a velocity head
    (9810, "N/m**3"),  # water's weight
    (4186, "J/kg/delta_degC"),  # water's heat capacity
    (4.186e6, "J/m**3/delta_degC"),
    (1.225 / 2, "kg/m**3"),  # half of air's density, in a dynamic pressure
)
"""Constants that code writes as bare numbers, with their units."""
WATER = (1, "kg/L")
POLE_PAIR = (120, "rpm/Hz")
"""In the synchronous speed of a motor, `120 * hz / poles`."""


class Term(NamedTuple):
    node: Node
    quantity: Quantity
    is_weighted: bool
    is_converted: bool
    """Its constant turns one everyday unit into another."""
    coefficient: float
    has_flag: bool


class Coefficients:
    def __init__(self, table: ColumnQuantities, quantity: Lookup) -> None:
        self.table = table
        self.quantity = quantity

    def infer(self, node: Call) -> Quantity | None:
        """The formula's quantity, if constants with units make sense of it."""
        rule = unit_rule(node)
        if physical := self._physical(node):
            return physical
        if is_linear(node) and len(node.args) > 1:
            terms = list(map(self._term, self._summands(node)))
            varying = [term for term in terms if term.quantity.columns]
            return (
                _with_allowances(varying)
                or self._score(varying, _is_regression(node))
                or self._correction(varying, has_intercept=len(varying) < len(terms))
                or self._residual(node)
                or self._calendar(varying)
                or _line(terms)
            )
        if node.operator == "hinge":
            return self._residual(node)
        if node.operator in ("min", "max"):
            return self._score([self._term(a) for a in node.args if self.quantity(a).columns])
        if rule == "comparison":
            return self._ratio_test(*map(self._term, node.args))
        has_constant_base = rule == "power" and not self.quantity(node.args[0]).columns
        if rule in ("exponential", "trigonometric") or has_constant_base:
            return self._function(node)
        return self._saturation_curve(node)

    def _physical(self, node: Call) -> Quantity | None:
        """Two terms that a physical constant makes alike, as in `metres + pascals / 9810`."""
        is_test = unit_rule(node) == "comparison"
        if len(node.args) != 2 or not (is_test or node.operator in ("+", "-", "min", "max")):
            return None
        operands = list(map(self.quantity, node.args))
        if any(each.scale != "amount" or each.all_faults for each in operands):
            return None
        for target, term in zip(operands, reversed(node.args), strict=True):
            factors = Factors.of(term, self.quantity)
            for (size, text), power in product(self._constants(factors, operands), (1, -1)):
                unit = factors.unit * self.table.graph.unit(text) ** power
                found = unit.conversion_to(target.measure.difference())
                if found and near(factors.coefficient, found[0] * size**power, 0.03):
                    return FLAG if is_test else target.difference()
        return None

    def _constants(self, term: Factors, operands: list[Quantity]) -> Iterator[tuple[float, str]]:
        """The constants with units that a term may hold."""
        # A power of ten shows no constant, though a millibar is about a cm.
        if any(abs(math.remainder(math.log10(k), 1)) > 1e-9 for k in term.constants):
            yield from PHYSICAL
        in_ppm = any(each.measure.text == "ppm" for each in operands) and self._are_alike(operands)
        if in_ppm or any(self.table.is_water(name) for each in operands for name in each.columns):
            yield WATER
        for each in operands:  # The total of a stated span is a rate too.
            totals = [name for name in each.columns if not is_rate(self.table.column(name).measure)]
            spans = set(map(self.table.span, totals or each.columns))
            if len(spans) == 1 and (span := spans.pop()):
                yield 1, span
        for part, power in term.parts:  # As in `instalment * payments_per_year`.
            if part.role == "count" and power == 1:
                yield from ((1, f"1/{p}") for p in map(self.table.recurs, part.columns) if p)
        if is_period(term.coefficient) and term.coefficient > MAX_WEIGHT and not term.unit.currency:
            yield from ((1, span) for span in ("hour", "day", "week", "year"))  # As in `24 * kw`.
        if term.coefficient == 120 and any(p.role == "count" and k < 0 for p, k in term.parts):
            yield POLE_PAIR

    def _are_alike(self, operands: list[Quantity]) -> bool:
        """Whether their descriptions name one thing, such as chlorine in mg/L and in ppm."""
        columns = self.table.grounding.columns
        said = [columns[n].description for each in operands for n in each.columns if n in columns]
        return len({sentence(text).content[:2] for text in said}) == 1

    def _summands(self, node: Call) -> Iterator[Node]:
        for arg in node.args:
            yield from self._summands(arg) if isinstance(arg, Call) and is_linear(arg) else [arg]

    def _term(self, node: Node) -> Term:
        quantity, factors = self.quantity(node), Factors.of(node, self.quantity)
        size = factors.coefficient
        is_weight = size < 1 and unit_rule(node) == "product"
        is_thousands = factors.unit.currency and any(near(size, k) for k in (1e-3, 1e-6))
        converts = is_thousands or self.table.converts(factors.unit, size)
        is_weighted = bool(factors.constants) or quantity.measure == SCORE.measure
        is_converted = bool(converts) and size != 1 and not is_weight
        has_flag = any(part.role == "flag" for part, _ in factors.parts)
        return Term(node, quantity, is_weighted, is_converted, size, has_flag)

    def _score(self, terms: list[Term], is_regression: bool = False) -> Quantity | None:
        """Unlike quantities, each with a coefficient or over a reference value of its own."""
        weighted = [term for term in terms if term.is_weighted]
        are_usable = all(_is_usable(term, is_regression) for term in terms)
        if not are_usable or all(term.is_converted for term in weighted):
            return None
        for bare in (term.quantity for term in terms if not term.is_weighted):
            is_plain = bare.role == "flag" or bare.measure in PLAIN
            if bare.measure.dimension or bare.weight or not (is_plain or len(weighted) > 1):
                return None
        known = [term.quantity for term in terms if term.quantity.scale != "unknown"]
        if not (
            any(_are_unlike(*pair) for pair in combinations(known, 2))
            or any(term.quantity.faults for term in terms)
            or _are_over_limits(terms)
            or (len(weighted) == len(terms) and _are_stock_and_flow(terms))
        ):
            return None
        is_known = all(term.quantity.scale != "unknown" or term.quantity.faults for term in terms)
        return SCORE if is_known else UNKNOWN

    def _correction(self, varying: list[Term], has_intercept: bool) -> Quantity | None:
        """A quantity and a straight line in others, as in `calcium + 0.02 * (40 - albumin)`."""
        bare = [term.quantity for term in varying if not term.is_weighted]
        if not bare or not all(_is_usable(term) for term in varying):
            return None
        if any(unit_conversion(other.measure, bare[0].measure) != (1, 0) for other in bare):
            return None
        slopes = [term for term in varying if term.is_weighted]
        for term in slopes:
            has_zero = has_intercept or self._is_centred(term.node)
            has_zero = has_zero or (bare[0].scale == "temperature" and _has_own_slope(term))
            is_line = self._is_centred(term.node) and _has_own_slope(term) and not bare[0].weight
            # The constants of an instalment only convert its rate.
            is_interest = term.quantity.period and term.quantity.role == "money"
            if (
                is_interest
                or term.is_converted
                or not (is_line or _are_unlike(term.quantity, bare[0]))
            ):
                return None
            if not (has_zero or _is_allowance(term, bare[0])):
                return None
        if not slopes or (bare[0].weight and bare[0].scale != "amount" and len(bare) > 1):
            return None
        return bare[0].bare() if len(bare) == 1 else bare[0].difference()

    def _residual(self, node: Call) -> Quantity | None:
        """A quantity less the value that another predicts, as in `weight - 25 * height ** 2`."""
        if node.operator not in ("-", "hinge"):
            return None
        for observed, predicted in permutations(map(self._term, node.args)):
            one, other = observed.quantity, predicted.quantity
            if one.all_faults or other.all_faults or not one.scale == other.scale == "amount":
                return None
            if self._is_misconverted_rate(predicted.node, one):
                return None
            is_unlike = unit_conversion(other.measure, one.measure) == "DimensionsDiffer"
            if is_unlike and (_has_own_slope(predicted) or self._is_rule_of_thumb(predicted)):
                return one.difference()
        return None

    def _is_misconverted_rate(self, total: Node, rate: Quantity) -> bool:
        """Whether a total is scaled to a rate's period, and left in another unit than the rate."""
        factors = Factors.of(total, self.quantity)
        found = _timeless(factors.unit).conversion_to(_timeless(rate.measure))
        is_scaled = any(map(is_period, factors.constants))
        return bool(found and is_scaled and not (near(found[0], 1) or factors.include(found[:1])))

    def _is_rule_of_thumb(self, term: Term) -> bool:
        """Whether it is a measure with a large intercept, as `220 - age` and `height - 100` are."""
        node, measure = term.node, term.quantity.measure
        if not (isinstance(node, Call) and node.operator in ("+", "-") and node.depth == 1):
            return False
        is_measure = bool(measure.dimension) and not measure.currency
        return is_measure and any(self.quantity(arg).value >= MIN_INTERCEPT for arg in node.args)

    def _calendar(self, terms: list[Term]) -> Quantity | None:
        """Parts of the calendar that make up a finer one, as in `hour + minute / 60`."""
        parts = [term.quantity for term in terms]
        origins = sorted({part.origin for part in parts})
        are_sound = all(part.role == "calendar" and not part.faults for part in parts)
        if not are_sound or len(origins) < max(2, len(parts)):
            return None
        steps = [(part.measure.factor or math.nan) / (part.weight or math.nan) for part in parts]
        if not all(near(step, steps[0]) for step in steps):
            return None
        measure = parts[0].measure.times(1 / parts[0].weight)
        return Quantity("calendar", "time", measure, weight=1, origin=" and ".join(origins))

    def _is_centred(self, node: Node) -> bool:
        """Whether it measures from a reference value."""
        return any(
            not all(self.quantity(arg).columns for arg in part.args)
            for part in walk(node)
            if isinstance(part, Call) and part.operator in ("-", "hinge")
        )

    def _ratio_test(self, left: Term, right: Term) -> Quantity | None:
        """A comparison with a multiple: `loan > 4.5 * income` means `loan / income > 4.5`."""
        if any(t.quantity.all_faults or t.quantity.scale != "amount" for t in (left, right)):
            return None
        if _are_over_limits([left, right]):
            return FLAG
        reason = unit_conversion(left.quantity.measure, right.quantity.measure)
        for term in (left, right):
            is_multiple = reason == "DifferByPeriod" or (reason in UNLIKE and not term.is_converted)
            if term.is_weighted and is_multiple:
                return FLAG
        return None

    def _function(self, node: Call) -> Quantity | None:
        """A function of a scaled quantity: in `exp(-distance / 5)`, the 5 is a distance."""
        term = self._term(node.args[-1])
        is_plain = not term.quantity.measure.dimension or term.quantity.hidden != 1
        base = self.quantity(node.args[0]).value if unit_rule(node) == "power" else 0
        is_arrhenius = (term.quantity.measure**-1).like(self.table.graph.unit("K"))
        has_constant = term.coefficient != 1 or base % 1 > 0 or is_arrhenius
        if is_plain or not has_constant or not _is_usable(term):
            return None
        return FRACTION if unit_rule(node) == "trigonometric" else EXPONENTIAL

    def _saturation_curve(self, node: Call) -> Quantity | None:
        """`a * T / (T + c)` and `a / (T + c)`, with `T` in Celsius."""
        if not powers(node, self.quantity):
            return None
        parts = sorted(Factors.of(node, self.quantity).parts, key=lambda part: part[1])
        if [power for _, power in parts] not in ([-1], [-1, 1]):
            return None
        celsius, (below, _), (above, _) = self.table.graph.unit("degC"), parts[0], parts[-1]
        reading, factor, offset = below.affine or (below, 0, 0)
        conversion = reading.measure.conversion_to(celsius)
        if below.faults or above.faults or factor != 1 or not conversion or conversion[0] != 1:
            return None
        fits = above is below or (above.measure == celsius and above.columns == below.columns)
        low, high = CURVE_OFFSETS
        return SCORE if fits and low <= offset - conversion[1] <= high else None


def is_linear(node: Call) -> bool:
    """Whether it adds, subtracts or averages its operands."""
    return unit_rule(node) in ("sum", "average") or node.operator in ("-", "neg")


def added_terms(node: Call) -> Iterator[Node]:
    """Its operands, with a sum of sums taken apart."""
    for arg in node.args:
        is_sum = isinstance(arg, Call) and arg.operator == node.operator == "+"
        yield from added_terms(arg) if isinstance(arg, Call) and is_sum else [arg]


def _with_allowances(terms: list[Term]) -> Quantity | None:
    """An amount and so much for each thing counted, as in `hours + 20 * starts`."""
    others = [
        term for term in terms if not (term.quantity.role == "count" and _has_own_slope(term))
    ]
    if len(others) != 1 or len(terms) == 1 or any(term.quantity.all_faults for term in terms):
        return None
    [term] = others
    is_amount = term.quantity.scale == "amount" and term.quantity.measure.dimension
    return (
        term.quantity.bare() if is_amount and (term.is_converted or not term.is_weighted) else None
    )


def _is_allowance(term: Term, base: Quantity) -> bool:
    """Whether it adds so much for a condition, or time or money for each thing counted."""
    if not term.quantity.measure == FLAG.measure != base.measure:
        return False
    is_spent = base.measure.dimension in ((), DURATION) or base.role == "money"
    return is_spent or _has_own_slope(term) or term.has_flag


def _timeless(unit: Unit) -> Unit:
    return replace(unit, terms=tuple(term for term in unit.terms if term[0].dimension != DURATION))


def _line(terms: list[Term]) -> Quantity | None:
    """A straight line in a temperature, as in `331.3 + 0.606 * celsius`."""
    term, *others = sorted(terms, key=lambda term: not term.quantity.columns)
    if any(other.quantity.columns for other in others) or term.quantity.faults:
        return None
    is_conversion = near(max(term.coefficient, 1 / term.coefficient), 1.8, 0.05)
    is_line = term.quantity.scale == "temperature" and _has_own_slope(term) and not is_conversion
    return SCORE if is_line else None


def _is_regression(node: Node) -> bool:
    """Whether it has so many fractional constants that they must have been fitted."""
    numbers = {part.value for part in walk(node) if isinstance(part, Constant)}
    least = 2 if len(columns_of(node)) == 1 else MIN_FITTED_CONSTANTS  # A polynomial needs fewer.
    return sum(isinstance(n, float) and n % 1 != 0 for n in numbers) >= least


def _has_own_slope(term: Term) -> bool:
    """Whether its constant is no conversion, power of ten or small weight."""
    size = max(term.coefficient, 1 / term.coefficient)
    is_weight = size <= MAX_WEIGHT and near(size, round(size), 1e-9)
    return not (is_weight or term.is_converted or is_decimal(size))


def _is_over_limit(term: Term) -> bool:
    """Whether it is divided by a constant that can only be a reference value."""
    is_amount = term.quantity.scale == "amount" and not term.quantity.all_faults
    is_large = term.coefficient * MAX_WEIGHT < 1 and not is_period(term.coefficient)
    return unit_rule(term.node) == "quotient" and is_amount and is_large and _has_own_slope(term)


def _are_over_limits(terms: list[Term]) -> bool:
    """Whether each term is divided by a limit of its own, or is a plain ratio already."""
    others = [term for term in terms if term.quantity.measure != FRACTION.measure]
    limits = {term.coefficient for term in others}
    return len(limits) == len(others) > 0 and all(map(_is_over_limit, others))


def _are_stock_and_flow(terms: list[Term]) -> bool:
    """Whether the terms include a stock and a flow, and no constant that converts units."""
    units = [term.quantity.measure.difference() for term in terms]
    differ = any(unit_conversion(*pair) == "DifferByPeriod" for pair in combinations(units, 2))
    return differ and not any(term.is_converted for term in terms)


def _is_usable(term: Term, is_regression: bool = False) -> bool:
    """Whether it may be a term of a score. Only a regression may multiply temperatures."""
    quantity = term.quantity
    if quantity.faults:
        return is_regression and term.is_weighted and quantity.facts == {"TemperatureAsAmount"}
    return quantity.scale not in ("code", "coordinate") and quantity.role != "time"


def _are_unlike(one: Quantity, other: Quantity) -> bool:
    """Whether no conversion relates them, so that a constant cannot be a wrong one."""
    if one.origin and one.origin == other.origin:
        return False
    return unit_conversion(one.measure.difference(), other.measure.difference()) in UNLIKE
