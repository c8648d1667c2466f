"""Checks a feature against the unit that its name promises, as `weight_kg` and `bmi` do."""

from collections.abc import Sequence

from kgfe.discriminator.algebra.factors import Factors
from kgfe.discriminator.algebra.opaque_units import opaque_terms
from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.algebra.repairs import convert
from kgfe.discriminator.algebra.tolerances import MAX_WEIGHT, is_decimal, is_period, near
from kgfe.discriminator.mixed_units import Unconverted
from kgfe.discriminator.unit_inference import Inference
from kgfe.formula import Call, Node, columns_of
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.units import Unit

ENDINGS = dict(pair.partition("=")[::2] for pair in w.DATA["names"]["units"].split())
NO_UNIT_BESIDE = frozenset(w.DATA["names"]["no_unit_beside"].split())
WHOLE_MONEY = frozenset(w.DATA["names"]["whole_money"].split())


def against_names(
    formula: Node, names: Sequence[list[str]], inference: Inference
) -> Unconverted | None:
    """The conversion that a formula lacks, if it is plainly in no unit that its names promise."""
    quantity = inference.quantity(formula)
    if quantity.scale != "amount" or quantity.all_faults:
        return None
    factors = Factors.of(formula, inference.quantity)
    promised = [unit for words in names for unit in _promised(formula, words, factors, inference)]
    found = [(unit, pair[0]) for unit in promised if (pair := factors.unit.conversion_to(unit))]
    if not found or any(near(k, 1) or factors.include([k]) for _, k in found):
        return None
    unit, factor = found[0]
    if not (_are_stated(factors, inference) and _only_convert(factors, factor, inference)):
        return None
    reason = f"Its name says {unit}, which needs a factor of {factor:,.6g}"
    reason += f", and it has {factors.coefficient:,.6g}" if factors.constants else ""
    bare = _without_constants(formula)
    rest = Factors.of(bare, inference.quantity).coefficient
    return Unconverted(reason, convert(bare, factor / rest, digits=6))


def _promised(
    formula: Node, words: list[str], factors: Factors, inference: Inference
) -> list[Unit]:
    """The unit that ends the name, its period, or the units of the concept that it names."""
    graph, unit = inference.table.graph, factors.unit
    *others, last = words or [""]
    if not NO_UNIT_BESIDE.isdisjoint(words) or any(word.isdigit() for word in others):
        return []
    if last in ENDINGS:
        is_alone = others and ENDINGS.keys().isdisjoint(others)
        return [graph.unit(ENDINGS[last] or last)] if is_alone else []
    if unit.currency:
        periods = [graph.unit(w.PERIODS[word]) for word in words if word in w.PERIODS]
        if len(periods) == 1 and factors.constants and all(map(is_period, factors.constants)):
            return [graph.unit(unit.currency).times(unit.scale or 1) / periods[0]]
        return [unit.times(1 / (unit.scale or 1))] if last in WHOLE_MONEY else []
    for concept, *_ in inference.matches(formula)[:1]:
        labels = (concept.label, *concept.labels, *concept.abbreviations)
        if any(set(w.split(label)) <= set(words) for label in labels):
            return [usual for usual in graph.usual_units(concept) if usual.dimension]
    return []


def _are_stated(factors: Factors, inference: Inference) -> bool:
    """Whether each factor's unit is stated, and holds no constant of its own."""
    parts = [part for part, _ in factors.parts]
    columns = [inference.table.grounding.columns[name] for part in parts for name in part.columns]
    # With no constant, a difference of dates may be a span that the code converts later.
    return not any(part.rescalings or opaque_terms(part.measure) for part in parts) and all(
        bool(factors.constants) if c.role == "time" else c.unit_in_words or "unit" in c.declared
        for c in columns
    )


def _only_convert(factors: Factors, needed: float, inference: Inference) -> bool:
    """Whether each constant can only be meant as a conversion, unlike the 8 of a working day."""

    def converts(constant: float) -> bool:
        size = max(constant, 1 / constant)
        if is_decimal(size) or (is_period(size) and size > MAX_WEIGHT):
            return True
        if any(near(constant**power, needed) for power in (-1, 2, 3)):  # Feet, for square feet.
            return True
        measures = (part.measure for part, _ in factors.parts)
        return size % 1 != 0 and any(inference.table.converts(m, constant) for m in measures)

    return all(map(converts, factors.constants))


def _without_constants(node: Node) -> Node:
    """A product or quotient without its constant factors."""
    if not (isinstance(node, Call) and unit_rule(node) in ("product", "quotient")):
        return node
    args = tuple(map(_without_constants, node.args))
    if not columns_of(args[1]):
        return args[0]
    is_factor = unit_rule(node) == "product" and not columns_of(args[0])
    return args[1] if is_factor else Call(node.operator, args)
