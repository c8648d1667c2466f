"""Which units and concepts go together."""

from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.guess import TableContext, role_of
from kgfe.knowledge.units import Unit

_CONCENTRATIONS = ("MassConcentration", "MolarConcentration")


def is_analyte(concept: Concept) -> bool:
    """Whether a laboratory measures it in a sample."""
    return any(map(concept.is_a, (*_CONCENTRATIONS, "Density", "EnzymeActivity")))


def suits(concept: Concept, unit: Unit, context: TableContext) -> bool:
    if concept.role is None:
        return True
    if any(map(concept.is_a, _CONCENTRATIONS)) and unit.dimension:
        kinds = (context.graph.concepts[name] for name in _CONCENTRATIONS)
        if any(unit.like(context.graph.listed_units(kind)[0]) for kind in kinds):
            return True
    if concept.role == "money":
        return unit.currency is not None
    units = context.graph.listed_units(concept)
    if not units:
        return concept.role == role_of(unit) and not concept.is_a("Acidity")
    return any(_same_kind(unit, usual) for usual in units)


def kind_of(unit: Unit, context: TableContext) -> Concept | None:
    """The general concept that a unit alone implies: anything in psi is a pressure."""
    kinds = [context.graph.concepts[name] for name in w.KINDS]
    found = [kind for kind in kinds if suits(kind, unit, context)]
    if len(found) > 1 and found[0].name == "Frequency":
        found = found[1:] if unit.kind == "rotation" else found[:1]
    if len(found) != 1 or "delta_" in str(unit):
        return None
    # Litres per kilometre have the dimension of an area, and are none.
    return found[0] if "/" not in str(unit) or "Speed" in found[0].name else None


def _same_kind(unit: Unit, other: Unit) -> bool:
    if not unit.like(other):
        return False
    if not unit.dimension and role_of(unit) != role_of(other):
        return False
    return None in (unit.kind, other.kind) or unit.kind == other.kind
