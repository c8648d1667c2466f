"""Checks a feature against the unit that its name promises, as `weight_kg` and `bmi` do."""

import math
from collections.abc import Iterator, Sequence

from kgfe.discriminator.aggregated import LEVELS
from kgfe.discriminator.algebra.factors import MAX_CONSTANTS, Factors
from kgfe.discriminator.algebra.opaque_units import opaque_terms
from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.algebra.repairs import convert
from kgfe.discriminator.algebra.tolerances import MAX_WEIGHT, is_decimal, is_period, near
from kgfe.discriminator.algebra.window_units import DURATION, windows_of
from kgfe.discriminator.mixed_units import Unconverted
from kgfe.discriminator.unit_inference import Inference
from kgfe.formula import Call, Column, Node, columns_of, walk
from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.feature_names import Promise, promise_of
from kgfe.knowledge.grounding.noun_phrases import sentence
from kgfe.knowledge.units import DIMENSIONLESS, Unit

PERIODS = frozenset(w.TIME_UNITS) - {"day"}
CLOCKS = frozenset({"epoch", "unix", "seconds", "milliseconds"})
"""A time with such a word, or named for a period, may be a number of other things than days."""
AVERAGES = frozenset({"avg", "average", "mean"})


def name_words(name: str, formula: Node) -> list[str]:
    """The words of a feature's name, without a "min" that stands for its minimum."""
    has_minimum = any(isinstance(part, Call) and "min" in part.operator for part in walk(formula))
    return [word for word in w.split(name) if not (has_minimum and word == "min")]


def against_names(
    formula: Node, names: Sequence[list[str]], inference: Inference
) -> Unconverted | None:
    """The conversion that a formula lacks, if it is plainly in no unit that its names promise."""
    quantity = inference.quantity(formula)
    if not names or quantity.scale != "amount" or quantity.all_faults:
        return None
    if isinstance(formula, Call) and _keeps_unit(formula):
        first, *others = formula.args
        inner = against_names(first, names, inference)
        return inner and inner._replace(repair=Call(formula.operator, (inner.repair, *others)))
    factors = Factors.of(formula, inference.quantity)
    if not _are_stated(factors, inference) or _may_count_periods(factors):
        return None
    found = [pair for words in names for pair in _needed(formula, words, factors, inference)]
    right = [k for _, factor in found for k in (factor, _in_turns(factor, factors))]
    if not found or any(near(k, 1) for k in right) or factors.include(right):
        return _converted_again(formula, names, factors, inference)
    unit, factor = found[0]
    has_time = any(atom.dimension == DURATION for atom, _ in (*unit.terms, *factors.unit.terms))
    is_per_row = len(factors.parts) > 1 and not (has_time or unit.currency or is_period(factor))
    shape = [
        k for k in factors.constants if _is_geometric(k, factors) or (is_per_row and is_period(k))
    ]
    if not all(
        _converts(k, factor, factors, inference) for k in factors.constants if k not in shape
    ):
        return None
    if any(k * 4 % 1 for k in shape):  # Its own 2 pi stands for the turn.
        factor = _in_turns(factor, factors)
    reason = f"Its name says {unit}, which needs a factor of {factor:,.6g}"
    has = factors.coefficient / math.prod(shape)
    reason += "" if near(has, 1, 1e-9) else f", and it has {has:,.6g}"
    bare = formula if shape else _without_constants(formula)
    rest = Factors.of(bare, inference.quantity).coefficient / math.prod(shape)
    return Unconverted(reason, convert(bare, factor / rest, digits=6))


def _keeps_unit(node: Call) -> bool:
    """Whether it only bounds, fills in or averages its first operand."""
    is_bounded = unit_rule(node) == "choice" and not any(map(columns_of, node.args[1:]))
    return is_bounded or unit_rule(node) in LEVELS


def _may_count_periods(factors: Factors) -> bool:
    """Whether it has a rate, and a count or days a week that may stand for its periods."""
    parts = [part for part, _ in factors.parts]
    rates = [
        part.measure
        for part in parts
        for atom, power in part.measure.terms
        if atom.dimension == DURATION and power < 0 and atom.kind != "window"
    ]
    has_count = any(part.role == "count" for part in parts)
    is_timetable = len(parts) > 1 and any(not rate.dimension for rate in rates)
    return is_timetable or (has_count and bool(rates or factors.period))


def _needed(
    formula: Node, words: list[str], factors: Factors, inference: Inference
) -> Iterator[tuple[Unit, float]]:
    """Each unit that a name promises, with the factor that puts the formula in it."""
    if (promise := promise_of(words, inference.table.graph)) is None:
        return
    own = factors.unit / windows_of(factors.unit)
    if promise.above or promise.below:
        # A total over a stated span is a rate, where only that gives what the name says.
        rate = own * (inference.mixed_units.periods.per(formula) or DIMENSIONLESS)
        whole = promise.above and promise.above / (promise.below or DIMENSIONLESS)
        own = rate if whole and rate.like(whole) and not own.like(whole) else own
        units = _spelt_out(promise, own, factors)
    elif own.currency:
        units = _per_period(words, own, factors, inference)
        own = own / factors.period if factors.period else own
    else:
        units = _of_concept(formula, words, inference)
    for unit in units:
        if conversion := own.conversion_to(unit.on(own.basis) if own.substance else unit):
            yield unit, conversion[0]


def _spelt_out(promise: Promise, own: Unit, factors: Factors) -> list[Unit]:
    """The promised unit. What the name leaves out is as the formula has it."""
    above, below = promise.above, promise.below
    if above and below:
        # Where units cancel, as in days over days, none is left to compare.
        if not any(atom.dimension for atom, _ in own.terms):
            return []
        # The span of a row may be left unsaid, as in `ml_kg_h = ml / kg / 24`.
        timeless = Unit(tuple(t for t in below.terms if t[0].dimension != DURATION), below.scale)
        return [above / below, *[above / timeless] * bool(timeless.terms and timeless != below)]
    if above and own.currency and not above.currency and above.dimension not in ((), DURATION):
        above, below = None, above  # As in `price_m2`.
    if above:
        return [above] * bool(above.dimension or factors.percentage != 1)
    assert below is not None
    if factors.percentage != 1 or any(p < 0 and q.measure.scale != 1 for q, p in factors.parts):
        return []
    if not below.dimension:
        return [own / below] * any(power < 0 for _, power in factors.parts)
    kept = Unit(tuple(term for term in own.terms if term[1] > 0), own.scale)
    period = Unit(tuple(t for t in own.terms if t[1] < 0 and t[0].dimension == DURATION))
    return [kept / below, kept * period / below]  # A monthly cost per km is monthly still.


def _per_period(words: list[str], own: Unit, factors: Factors, inference: Inference) -> list[Unit]:
    """The money per period that a name such as `monthly_rent` promises."""
    graph, periods = inference.table.graph, [word for word in words if word in w.PERIODS]
    # Further on, the period may be that of one term, as in `pay_after_annual_fee`.
    if len(periods) != 1 or not own.currency or not (factors.constants or words[0] in periods):
        return []
    others = [k for k in factors.constants if not near(k, factors.percentage)]
    if not (factors.period or all(map(is_period, others))):
        return []
    size = (own.scale or 1) / math.prod(q.measure.scale or 1 for q, _ in factors.parts if q.period)
    return [
        graph.unit(own.currency).times(k) / graph.unit(w.PERIODS[periods[0]]) for k in (size, 1)
    ]


def _of_concept(formula: Node, words: list[str], inference: Inference) -> list[Unit]:
    """The units of the formula's concept, if the name is that concept's."""
    graph = inference.table.graph
    for concept, *_ in inference.matches(formula)[:1]:
        labels = (concept.label, *concept.labels, *concept.abbreviations)
        if any(set(w.split(label)) <= set(words) for label in labels):
            return [unit for unit in graph.usual_units(concept) if unit.dimension]
    # An abbreviation such as `bmi` is enough, whatever is known of the columns.
    named = [
        c
        for c in graph.concepts.values()
        if c.formulas and "".join(words) in map(str.lower, c.abbreviations)
    ]
    return [unit for c in named for unit in graph.usual_units(c) if len(unit.dimension) > 1]


def _converted_again(
    formula: Node, names: Sequence[list[str]], factors: Factors, inference: Inference
) -> Unconverted | None:
    """The needless conversion of `height_m = metres / 100`."""
    size, unit = factors.coefficient, factors.unit
    if len(factors.parts) != 1 or near(size, 1) or not unit.dimension:
        return None
    if unit.currency and unit_rule(formula) != "quotient":  # As in a fee of `0.01 * price`.
        return None
    roles = {inference.quantity(Column(name)).role for name in factors.parts[0][0].columns}
    is_elapsed, step = roles - {"identifier", "category"} == {"time"}, max(size, 1 / size)
    # Hours over 24 or 7 may be those of one day, and a tenth may be a share.
    steps = (60, 3600) if unit.dimension == DURATION else (100, 1000)
    if not (is_period(step) and step > MAX_WEIGHT if is_elapsed else step in steps):
        return None
    for words in names:
        promise = promise_of(words, inference.table.graph)
        if not (promise and promise.above and (promise.is_last or is_elapsed)) or promise.below:
            return None
        is_share = any(word in w.PERIODS or word in AVERAGES for word in words)
        if is_share or unit.conversion_to(promise.above) != (1, 0):
            return None
    reason = f"Its name says {unit}, which it is in before the factor of {size:,.6g}"
    return Unconverted(reason, _without_constants(formula))


def _are_stated(factors: Factors, inference: Inference) -> bool:
    """Whether each factor's unit is stated, and holds no constant of its own."""
    parts = [part for part, _ in factors.parts]
    columns = [
        inference.table.grounding.columns.get(name) for part in parts for name in part.columns
    ]
    is_plain = not any(part.rescalings or opaque_terms(part.measure) for part in parts)
    return is_plain and len(factors.constants) <= MAX_CONSTANTS and all(map(_is_stated, columns))


def _is_stated(column: GroundedColumn | None) -> bool:
    if column is None:
        return False
    if column.role == "time":
        heads = {sentence(column.description).head, *w.split(column.name)[-1:]}
        return PERIODS.isdisjoint(heads) and CLOCKS.isdisjoint(w.split(column.description))
    has_no_unit = column.role in ("count", "flag", "category", "identifier")
    return has_no_unit or column.unit_in_words or "unit" in column.declared


def _in_turns(factor: float, factors: Factors) -> float:
    """The factor for code that counts turns, and not radians."""
    return factor / math.tau ** sum(atom.radians * power for atom, power in factors.unit.terms)


def _is_geometric(constant: float, factors: Factors) -> bool:
    """Whether it is pi, a 2 or a 4 beside pi, or the 2 of a formula such as `p * d / (2 * t)`."""

    def is_one_of(k: float, *sizes: float) -> bool:
        return any(near(max(k, 1 / k), size, 1e-3) for size in sizes)

    has_pi = any(is_one_of(k, math.pi, math.tau) for k in factors.constants)
    if has_pi:
        return is_one_of(constant, math.pi, math.tau, 2, 4)
    return len(factors.parts) > 2 and is_one_of(constant, 2)


def _converts(constant: float, needed: float, factors: Factors, inference: Inference) -> bool:
    """Whether a constant can only be meant as a conversion, unlike the 8 of a working day."""
    size = max(constant, 1 / constant)
    if is_decimal(size) or (is_period(size) and size > MAX_WEIGHT):
        return True
    if any(near(constant**power, needed) for power in (-1, 2, 3)):  # Feet, for square feet.
        return True
    measures = (part.measure for part, _ in factors.parts)
    return size % 1 != 0 and any(inference.table.converts(m, constant) for m in measures)


def _without_constants(node: Node) -> Node:
    """A product or quotient without its constant factors."""
    if not (isinstance(node, Call) and unit_rule(node) in ("product", "quotient")):
        return node
    args = tuple(map(_without_constants, node.args))
    if not columns_of(args[1]):
        return args[0]
    is_factor = unit_rule(node) == "product" and not columns_of(args[0])
    return args[1] if is_factor else Call(node.operator, args)
