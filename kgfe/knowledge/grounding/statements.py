"""The role, unit and concept that an entry states, and how they override a guess."""

from dataclasses import replace
from typing import Any

from kgfe.errors import InputError
from kgfe.knowledge.grounding.declarations import UNKNOWN, Entry, declared
from kgfe.knowledge.grounding.guess import QUANTITIES, Context, Guess, role_of
from kgfe.knowledge.grounding.naming import suits

LIKE = "like "
"""`like kg` is some unit of mass."""

Statement = dict[str, Any]
"""Any of role, concept, and unit as a pair: the unit, and whether its scale is known."""


def statement(entry: Entry, context: Context, strict: bool) -> Statement:
    """What is marked as guessed gives way to what is declared."""
    found: Statement = {}
    vouched = declared(entry)
    fields = [field for field in ("concept", "unit", "role") if field in entry]
    for field in sorted(fields, key=lambda field: field not in vouched):
        more = found | {field: _resolved(field, entry[field], context)}
        conflict = _conflict(more, context)
        if conflict and field in vouched:
            raise InputError(conflict)
        if not conflict and (field in vouched or not strict):
            found = more
    return found


def overlaid(guess: Guess, stated: Statement, entry: Entry, context: Context) -> Guess:
    if not stated:
        return guess
    unit, scale_known = stated.get("unit", (None, True))
    concept = stated.get("concept")
    implied = (concept and concept.role) or (unit and role_of(unit))
    if unit and guess.concept and "concept" not in stated and suits(guess.concept, unit, context):
        implied = guess.concept.role
    role = stated.get("role") or implied or guess.role
    if role != guess.role:
        guess = Guess(role)
    if "unit" in stated:
        guess = replace(guess, unit=unit, scale_known=scale_known)
    if "concept" in stated:
        guess = replace(guess, concept=concept)
    if guess.concept and guess.unit and not suits(guess.concept, guess.unit, context):
        if "unit" not in stated:
            guess = replace(guess, unit=None, evidence=())
        elif "concept" not in stated:
            guess = replace(guess, concept=None, evidence=())
    vouched = [field for field in stated if field in declared(entry)]
    guessed = [field for field in stated if field not in vouched]
    notes = [f"declared: {', '.join(vouched)}"] * bool(vouched)
    notes += [f"an earlier guess: {', '.join(guessed)}"] * bool(guessed)
    return replace(guess, evidence=(*notes, *guess.evidence))


def _resolved(field: str, text: str, context: Context) -> Any:
    if field == "role":
        return text
    if field == "concept":
        return None if text.lower() == UNKNOWN else context.graph.concept(text)
    if text.lower() == UNKNOWN:
        return None, True
    return context.graph.unit(text.removeprefix(LIKE)), not text.startswith(LIKE)


def _conflict(stated: Statement, context: Context) -> str | None:
    unit, role, concept = stated.get("unit", (None,))[0], stated.get("role"), stated.get("concept")
    if unit and role and role not in (*QUANTITIES, "coordinate"):
        return f"the role {role} has no unit, but {unit} is given."
    if unit and concept and concept.unit and not suits(concept, unit, context):
        usual = context.graph.unit(concept.unit)
        if not (concept.role == "measure" and (concept.also_in or unit.dimension == ())):
            return f"{concept.name} is measured in units such as {usual}, not in {unit}."
    if role == "unknown" and concept and concept.role:
        return f"the role is unknown, but the concept {concept.name} is given."
    return None
