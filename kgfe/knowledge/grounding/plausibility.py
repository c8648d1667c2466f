"""Compare a column's values with a concept's plausible range."""

import math

from kgfe.knowledge.concepts import Concept, Range
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding.value_summary import Values
from kgfe.knowledge.units import Unit

MOSTLY = 0.9
RULED_OUT = 0.7
WIDEST_TELLING_RANGE = 2500


def bounds(
    concept: Concept, unit: Unit | None, graph: KnowledgeGraph, limits: Range | None = None
) -> tuple[float, float] | None:
    """The plausible range, or another of the concept's, in this unit. None if it is not known."""
    low, high = limits or concept.plausible
    if low is None and high is None:
        return None
    conversion: tuple[float, float] | None = (1.0, 0.0)
    if concept.unit is not None:
        usual = graph.unit_for(concept, graph.unit(concept.unit))
        conversion = usual.conversion_to(graph.unit_for(concept, unit)) if unit else None
    if conversion is None:
        return None
    factor, offset = conversion
    return (
        -math.inf if low is None else factor * low + offset,
        math.inf if high is None else factor * high + offset,
    )


def share_within(
    concept: Concept, unit: Unit | None, values: Values, graph: KnowledgeGraph
) -> float | None:
    limits = bounds(concept, unit, graph)
    if limits is None or values.form != "numbers" or not values.numbers.any():
        return None
    return float(((limits[0] <= values.readings) & (values.readings <= limits[1])).mean())


def believable(concept: Concept, values: Values, graph: KnowledgeGraph) -> bool:
    """Whether the values could be this concept in any of its usual units."""
    units: list[Unit | None] = [*graph.listed_units(concept)] or [None]
    shares = [share_within(concept, unit, values, graph) for unit in units]
    return any(share is None or share >= MOSTLY for share in shares)


def range_points(concept: Concept, values: Values, graph: KnowledgeGraph) -> float:
    """How far the values speak for a concept. A narrow range that they fit speaks most."""
    if not believable(concept, values, graph):
        return -9
    low, high = concept.plausible
    if low is None or high is None or values.form != "numbers" or values.coded:
        return 0
    return 1.5 if 0 < high <= 50 * low else 1 if low else 0.5


def only_fitting_unit(concept: Concept, values: Values, graph: KnowledgeGraph) -> Unit | None:
    """The only usual unit that the values fit, if the plausible range is narrow enough to tell."""
    units = graph.listed_units(concept)
    if concept.valence == 1:  # Its mEq/L and mmol/L are one unit.
        units = list(dict.fromkeys(unit.in_moles(1) for unit in units))
    low, high = concept.plausible
    if not units or low is None or high is None or values.distinct < 5:
        return None
    if not (units[0].is_reading or 0 < high <= WIDEST_TELLING_RANGE * low):
        return None
    shares = {unit: share_within(concept, unit, values, graph) for unit in units}
    left = [unit for unit, share in shares.items() if share is None or share > RULED_OUT]
    return left[0] if len(left) == 1 and (shares[left[0]] or 0) >= MOSTLY else None


def doubt(concept: Concept, unit: Unit, values: Values, graph: KnowledgeGraph) -> str | None:
    share = share_within(concept, unit, values, graph)
    if share is None or share >= 0.5:
        return None
    fitting = [
        str(other)
        for other in graph.listed_units(concept)
        if (share_within(concept, other, values, graph) or 0) >= MOSTLY
    ]
    hint = f" Is it in {' or '.join(fitting)}?" if fitting else ""
    return f"A typical value, {values.quantile(0.5):g} {unit}, is no {concept.label}.{hint}"
