"""Ground one column: its entry, over what its words, its values and its table suggest."""

from dataclasses import replace
from typing import Any

from kgfe.errors import InputError
from kgfe.knowledge.columns import LIKE, GroundedColumn
from kgfe.knowledge.grounding import default_units, protected_attributes
from kgfe.knowledge.grounding.concept_units import suits
from kgfe.knowledge.grounding.declarations import MEANING, UNKNOWN, Entry, declared
from kgfe.knowledge.grounding.guess import LABELS, QUANTITIES, Guess, TableContext, role_of
from kgfe.knowledge.grounding.meanings import TableMeanings
from kgfe.knowledge.grounding.noun_phrases import Phrases
from kgfe.knowledge.grounding.plausibility import doubt
from kgfe.knowledge.grounding.value_summary import Values

Statement = dict[str, Any]
"""Any of role, concept, and unit as a pair: the unit, and whether its scale is known."""


def ground_column(name: str, entry: Entry, meanings: TableMeanings, strict: bool) -> GroundedColumn:
    description, context = entry.get("description", ""), meanings.context
    said, values = meanings.said[name], meanings.values[name]
    own = meanings.guess(name)
    own = default_units.completed(own, _as_read(said, own), values, context)
    try:
        guess = _as_stated(own, name, entry, meanings, strict)
    except InputError as error:
        raise InputError(f"Column {name!r}: {error}") from None
    warnings = _doubts(guess, own, values, context)
    if _lacks_numbers(guess, values):
        guess = Guess() if strict else own
    protected, guess = _protection(guess, own, entry, said, values, context)
    if protected and entry.get("protected") is False:
        warnings.append("It stays protected until `protected` is taken out of `guessed`.")
    unit, limits = guess.unit, entry.get("valid_range")
    return GroundedColumn(
        name=name,
        role=guess.role,
        unit=unit.unscaled() if unit and not guess.scale_known else unit,
        concept=guess.concept,
        description=description,
        protected=protected,
        declared=declared(entry),
        evidence=tuple(entry.get("evidence", dict.fromkeys(guess.evidence))),
        missing_values=tuple(entry.get("missing_values", ())),
        valid_range=(limits[0], limits[1]) if limits else None,
        exclude=entry.get("exclude", False),
        unit_like=unit.text if unit and not guess.scale_known else None,
        unit_in_words=guess.unit_in_words,
        role_in_words=meanings.is_firm(name, guess.role),
        warnings=tuple(warnings),
    )


def _as_read(said: Phrases, guess: Guess) -> Phrases:
    """The phrases, with the header in the spelling that won."""
    return [*said[:-1], guess.phrase] if guess.phrase and guess.phrase.is_header else said


def _as_stated(own: Guess, name: str, entry: Entry, meanings: TableMeanings, strict: bool) -> Guess:
    said, values, context = meanings.said[name], meanings.values[name], meanings.context
    stated = _statement(entry, own, context, strict)
    if strict:
        # Like protection, this guess only withholds a column.
        is_key = not stated and entry.get("role", own.role) == "identifier"
        guess = _overlaid(Guess("identifier") if is_key else Guess(), stated, entry, context)
        return guess if "unit" in stated else default_units.with_unit(guess, [], Values(), context)
    if not stated:
        return own
    unit = stated.get("unit", (None,))[0]
    guess = _overlaid(meanings.guess(name, unit), stated, entry, context)
    return default_units.completed(guess, said, values, context, settled=stated)


def _lacks_numbers(guess: Guess, values: Values) -> bool:
    numeric = guess.role in (*QUANTITIES, "score", "coordinate")
    return numeric and values.form in ("labels", "times", "spans")


def _doubts(guess: Guess, own: Guess, values: Values, context: TableContext) -> list[str]:
    if _lacks_numbers(guess, values):
        return ["It is stated to hold amounts, but its values are not numbers."]
    if guess.role == "time" and values.form == "numbers":
        return ["It is stated to be a time, but holds plain numbers. Turn them into dates."]
    if guess.unit is None or not guess.scale_known:
        return []
    doubts = [guess.concept and doubt(guess.concept, guess.unit, values, context.graph)]
    worded = own.unit if own.unit_in_words else None
    if worded and not guess.unit.currency and worded.conversion_to(guess.unit) != (1, 0):
        doubts.append(f"Its unit is given as {guess.unit}, but its wording says {worded}.")
    return [text for text in doubts if text]


def _protection(
    guess: Guess, own: Guess, entry: Entry, said: Phrases, values: Values, context: TableContext
) -> tuple[str | None, Guess]:
    """The column's protected attribute. Only a declared `protected: false` removes it."""
    stated = entry.get("protected")
    if isinstance(stated, str):
        return protected_attributes.attribute_named(stated), guess
    if stated is False and "protected" in declared(entry):
        return None, _unprotected(guess)
    # Such an entry was written by a grounding that saw the values, and settled doubtful words.
    is_settled = entry.keys() >= {"evidence", "concept"} and values.form == "absent"
    if is_settled or protected_attributes.has_another_sense(own, said, values, context):
        own = _unprotected(own)
        if "concept" not in entry:
            guess = replace(_unprotected(guess), evidence=())
    readings = [reading for reading in (guess, own) if reading.role != "unknown" or reading.concept]
    for reading in readings or [own]:
        found = protected_attributes.protected_attribute(reading, said, values, context)
        if found and (found.is_sure or not is_settled or stated):
            return found.attribute, guess.because(found.evidence)
    if stated is True:
        concept = guess.concept or own.concept
        return "age" if concept and concept.is_a("Age") else said[-1].text, guess
    return None, guess


def _unprotected(guess: Guess) -> Guess:
    reveals = guess.concept is not None and guess.concept.is_a("ProtectedAttribute")
    return replace(guess, concept=None) if reveals else guess


def _statement(entry: Entry, own: Guess, context: TableContext, strict: bool) -> Statement:
    """The entry's role, unit and concept, resolved in the graph.

    In a conflict a declared field beats a guessed one. Among guessed fields, one that differs from
    our `own` guess is someone's correction, and wins.
    """
    given = {field: _resolved(field, entry[field], context) for field in MEANING if field in entry}
    ours = {"role": own.role, "unit": (own.unit, own.scale_known), "concept": own.concept}
    found = {field: value for field, value in given.items() if field in declared(entry)}
    if conflict := _conflict(found, context):
        raise InputError(conflict)
    for field in () if strict else sorted(given, key=lambda field: given[field] == ours[field]):
        more = found | {field: given[field]}
        if not _conflict(more, context) and not _is_at_odds(more):
            found = more
    return {field: found[field] for field in MEANING if field in found}


def _overlaid(guess: Guess, stated: Statement, entry: Entry, context: TableContext) -> Guess:
    """The guess, overridden by what is stated."""
    unit, scale_known = stated.get("unit", (None, True))
    concept = stated.get("concept")
    implied = (concept and concept.role) or (unit and role_of(unit))
    if unit and guess.concept and "concept" not in stated and suits(guess.concept, unit, context):
        implied = guess.concept.role or implied
    if concept and concept.is_a("ProtectedAttribute") and guess.role == "unknown":
        implied = implied or "category"
    role = stated.get("role") or implied or guess.role
    if role != guess.role:
        # A postcode is a postcode, and banned as one, whichever kind of label it is called.
        guess = Guess(role, guess.concept if {role, guess.role} <= set(LABELS) else None)
    if "unit" in stated:
        guess = replace(guess, unit=unit, scale_known=scale_known)
    if "concept" in stated:
        guess = replace(guess, concept=concept)
    if guess.concept and guess.unit and not suits(guess.concept, guess.unit, context):
        if "unit" not in stated:
            guess = replace(guess, unit=None, unit_in_words=False, evidence=())
        elif "concept" not in stated:
            guess = replace(guess, concept=None, evidence=())
    vouched = [field for field in stated if field in declared(entry)]
    guessed = [field for field in stated if field not in vouched]
    notes = [f"declared: {', '.join(vouched)}"] if vouched else []
    notes += [f"given as a guess: {', '.join(guessed)}"] if guessed else []
    return replace(guess, evidence=(*notes, *guess.evidence))


def _resolved(field: str, text: str, context: TableContext) -> Any:
    if field == "role":
        return text
    if field == "concept":
        return None if text.lower() == UNKNOWN else context.graph.concept(text)
    if text.lower() == UNKNOWN:
        return None, True
    return context.graph.unit(text.removeprefix(LIKE)), not text.startswith(LIKE)


def _parts(stated: Statement) -> tuple[Any, Any, Any]:
    return stated.get("role"), stated.get("unit", (None,))[0], stated.get("concept")


def _conflict(stated: Statement, context: TableContext) -> str | None:
    role, unit, concept = _parts(stated)
    if unit and role and role not in (*QUANTITIES, "coordinate"):
        return f"a column with the role {role} has no unit, but {unit} is given."
    if unit and concept and not suits(concept, unit, context):
        usual = f"units such as {concept.unit}" if concept.unit else "no unit"
        return f"{concept.name} has {usual}, but {unit} is given."
    return None


def _is_at_odds(stated: Statement) -> bool:
    """Whether the role disagrees with the concept or unit, as only declared fields may."""
    role, unit, concept = _parts(stated)
    if role and concept and concept.role and role != concept.role:
        return not {role, concept.role} <= set(LABELS)
    return bool(role and unit and not concept and (role == "money") != bool(unit.currency))
