"""Finds a published formula by its constants, and checks the units of the columns that it is given.

Code seldom writes such a formula as the graph does: it drops a bound, or the term for sex.
"""

from collections.abc import Iterable

from kgfe.discriminator.algebra.repairs import convert
from kgfe.discriminator.algebra.tolerances import MAX_WEIGHT, is_decimal, near
from kgfe.discriminator.concept_formulas import Definition
from kgfe.discriminator.mixed_units import Unconverted
from kgfe.discriminator.unit_inference import Inference
from kgfe.formula import Column, Constant, Node, columns_of, substitute, walk

MIN_SHARED = 2
"""The fewest telling constants that identify a formula. They must be half of its own, too."""


def against_published(formula: Node, inference: Inference) -> Unconverted | None:
    """The conversions that a formula lacks, if its constants were fitted in other units."""
    written = _constants(formula)
    if sum(map(_is_telling, written)) < MIN_SHARED or inference.matches(formula):
        return None
    found = []
    concepts = (each for each in inference.table.graph.concepts.values() if each.assumes)
    for definition in (each for concept in concepts for each in Definition.all_of(concept)):
        own = set(filter(_is_telling, _constants(definition.formula)))
        if len(own & written) >= max(MIN_SHARED, len(own) / 2):
            factors = _factors(definition, formula, inference)
            if factors is not None:
                found.append((definition.concept, _lacking(factors, own, written)))
    if not found or not all(lacking for _, lacking in found):
        return None
    concept, lacking = found[0]
    units = " and ".join(dict.fromkeys(concept.assumes.values()))
    converted = {name: convert(Column(name), k, digits=6) for name, k in lacking.items()}
    reason = f"The constants are those of {concept.label} for inputs in {units}"
    return Unconverted(reason, substitute(formula, converted))


def _constants(formula: Node) -> set[float]:
    values = (part.value for part in walk(formula) if isinstance(part, Constant))
    return {abs(value) for value in values if not isinstance(value, str) and value}


def _is_telling(constant: float) -> bool:
    return not (is_decimal(constant) or (constant <= MAX_WEIGHT and constant % 0.5 == 0))


def _factors(
    definition: Definition, formula: Node, inference: Inference
) -> dict[str, float] | None:
    """What takes each input's column to the assumed unit. None if an input has no column."""
    graph, factors = inference.table.graph, {}
    columns = [inference.table.grounding.columns.get(name) for name in columns_of(formula)]
    for kind in definition.concept.assumes.keys() & definition.inputs:
        if not (own := [column for column in columns if column and column.is_a(kind)]):
            return None
        assumed = graph.unit_for(graph.concepts[kind], graph.unit(definition.concept.assumes[kind]))
        for column in own:
            found = inference.quantity(Column(column.name)).measure.conversion_to(assumed)
            if found and not found[1] and not near(found[0], 1):
                factors[column.name] = found[0]
    return factors


def _lacking(
    factors: dict[str, float], own: Iterable[float], written: set[float]
) -> dict[str, float]:
    """The factors that the formula has neither as they are, nor folded into a constant."""
    return {
        name: factor
        for name, factor in factors.items()
        if not any(
            near(constant, k * factor**power)
            for constant in written.difference(own)
            for k in (1, *own)
            for power in (1, -1, 2, -2)
        )
    }
