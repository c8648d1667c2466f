"""Choose the concept that a phrase names, or none."""

from dataclasses import replace

from kgfe.knowledge.concepts import Concept, Role
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.guess import QUANTITIES, Context, role_of
from kgfe.knowledge.grounding.lexicon import Match
from kgfe.knowledge.grounding.phrases import Phrase
from kgfe.knowledge.grounding.plausibility import believable, usual_units
from kgfe.knowledge.grounding.values import Values
from kgfe.knowledge.units import Unit


def choose(
    matches: list[Match],
    phrase: Phrase,
    unit: Unit | None,
    values: Values,
    context: Context,
    roles: tuple[Role, ...] | None = None,
) -> Match | None:
    """The longest label whose concept suits the unit, the roles and the values."""
    fitting = [
        match
        for match in matches
        if (roles is None or match.concept.role in (*roles, None))
        and (
            suits(match.concept, unit, context) if unit else _may_be(match, phrase, values, context)
        )
    ]
    if not fitting:
        return None
    strongest = max(match.strength for match in fitting)
    return _settled([match for match in fitting if match.strength == strongest], context)


def suits(concept: Concept, unit: Unit, context: Context) -> bool:
    if concept.role == "money":
        return unit.currency is not None
    units = usual_units(concept, context.graph)
    if concept.role == "ratio" and not units:
        return role_of(unit) == "ratio"
    return any(_same_kind(unit, usual) for usual in units)


def kind_of(unit: Unit, context: Context) -> Concept | None:
    """The general concept that a unit alone implies: anything in psi is a pressure."""
    kinds = [context.graph.concepts[name] for name in w.KINDS]
    found = [kind for kind in kinds if suits(kind, unit, context)]
    return found[0] if len(found) == 1 and "delta_" not in str(unit) else None


def _same_kind(unit: Unit, other: Unit) -> bool:
    if not unit.like(other):
        return False
    if not unit.dimension and role_of(unit) != role_of(other):
        return False
    return None in (unit.kind, other.kind) or unit.kind == other.kind


def _may_be(match: Match, phrase: Phrase, values: Values, context: Context) -> bool:
    concept = match.concept
    if concept.role not in (*QUANTITIES, "score", "coordinate", "calendar"):
        return not match.abbreviated or len(match.label) > 2
    if concept.role == "count" and values.form == "numbers" and phrase.is_header:
        averaged = phrase.has(frozenset({"mean", "median"}))
        return (values.whole or averaged) and values.quantile(0.1) >= 0
    if not believable(concept, values, context.graph):
        return False
    if not match.abbreviated:
        return True
    # Two letters mean many things, so the values must bear them out.
    borne_out = values.form == "numbers" and None not in concept.plausible and not values.coded
    return borne_out or (len(match.label) > 2 and match.words >= set(phrase.content))


def _settled(tied: list[Match], context: Context) -> Match | None:
    """Where one label names several concepts, only what they share is known."""
    concepts = {match.concept.name: match for match in tied}
    if len({match.words for match in tied}) > 1:
        for match in tied:
            if all(map(match.concept.is_a, concepts)):
                return match
    for name in tied[0].concept.ancestors:
        shared = context.graph.concepts.get(name)
        if shared and shared.role and all(match.concept.is_a(name) for match in tied):
            return replace(tied[0], concept=shared)
    return tied[0] if len(concepts) == 1 else None
