"""Ground one column: the user's entry first, then the description, the header and the values."""

from dataclasses import replace

from kgfe.errors import InputError
from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.grounding import forms, people, scales
from kgfe.knowledge.grounding.declarations import Entry, declared
from kgfe.knowledge.grounding.guess import QUANTITIES, Context, Guess
from kgfe.knowledge.grounding.naming import kind_of
from kgfe.knowledge.grounding.phrases import Phrase
from kgfe.knowledge.grounding.plausibility import doubt
from kgfe.knowledge.grounding.reading import phrase_of, read
from kgfe.knowledge.grounding.statements import overlaid, statement
from kgfe.knowledge.grounding.values import Values


def ground_column(
    name: str, entry: Entry, values: Values, context: Context, strict: bool
) -> GroundedColumn:
    description = entry.get("description", "")
    said = [phrase_of(name, True, context)]
    if description:
        said.insert(0, phrase_of(description, False, context))
    try:
        stated = statement(entry, context, strict)
    except InputError as error:
        raise InputError(f"Column {name!r}: {error}") from None
    inferred = _infer(said, values, context, stated.get("unit"))
    guess = overlaid(Guess() if strict else inferred, stated, entry, context)
    if "unit" not in stated and not (strict and guess.role == "measure"):
        guess = scales.with_unit(guess, [] if strict else said, values, context)
        guess = guess if "concept" in stated else scales.as_change(guess, said[0], context)
    if guess.role == "measure" and guess.unit and not (guess.concept or "concept" in stated):
        guess = guess if strict else replace(guess, concept=kind_of(guess.unit, context))
    warnings = _doubts(guess, values, context)
    if guess.role in QUANTITIES and values.form in ("labels", "times", "spans"):
        guess = inferred if not strict else Guess()
    protected, guess = _protection(name, entry, guess, said, values, context, inferred)
    known = guess.scale_known or guess.unit is None
    limits = entry.get("valid_range")
    return GroundedColumn(
        name=name,
        role=guess.role,
        unit=guess.unit if known or guess.unit is None else guess.unit.unscaled(),
        concept=guess.concept,
        description=description,
        protected=protected,
        declared=declared(entry),
        evidence=tuple(entry.get("evidence") or dict.fromkeys(guess.evidence)),
        missing_values=tuple(entry.get("missing_values", ())),
        valid_range=(limits[0], limits[1]) if limits else None,
        exclude=entry.get("exclude", False),
        unit_like=None if known else str(guess.unit),
        warnings=warnings,
    )


def _infer(said: list[Phrase], values: Values, context: Context, unit: object) -> Guess:
    header = said[-1]
    known = unit[0] if isinstance(unit, tuple) else None
    guess, phrase = Guess(), header
    for current in said:
        later = read(current.text, current.is_header, values, context, known or guess.unit)
        if guess.role == "unknown":
            guess, phrase = later, current
        else:
            guess = _completed(guess, later, context)
    guess = forms.reconcile(guess, header, values, described=not phrase.is_header)
    if known is not None:
        guess = replace(guess, unit=known)
    for current in said:
        guess = people.personalised(guess, current, values, context)
        if current is phrase:
            break
    bare_age = guess.concept is not None and guess.concept.name == "Age" and guess.unit is None
    if bare_age and phrase.is_header and phrase.words == ("age",) and not values.whole:
        guess = Guess() if values.form == "numbers" else guess
    if guess.role == "unknown" and not guess.evidence:
        return forms.from_numbers(header, values, context)
    return guess


def _completed(guess: Guess, header: Guess, context: Context) -> Guess:
    """What the header adds to the description, where the two agree."""
    if header.role != guess.role or header.role == "unknown":
        takes_unit = guess.role in QUANTITIES and not guess.concept and not guess.unit
        return header if takes_unit and header.unit else guess
    ours, theirs = guess.concept, header.concept
    if theirs and (ours is None or (theirs.is_a(ours.name) and theirs is not ours)):
        guess = replace(guess, concept=theirs, evidence=(*guess.evidence, *header.evidence[:1]))
    if guess.unit is None and header.unit is not None:
        from kgfe.knowledge.grounding.naming import suits

        if guess.concept is None or suits(guess.concept, header.unit, context):
            return guess.because(header.evidence[-1], unit=header.unit)
    return guess


def _doubts(guess: Guess, values: Values, context: Context) -> tuple[str, ...]:
    if guess.role in QUANTITIES and values.form in ("labels", "times", "spans"):
        return ("It is stated to be a quantity, but its values are not numbers.",)
    if guess.concept and guess.unit and guess.scale_known:
        return tuple(filter(None, [doubt(guess.concept, guess.unit, values, context.graph)]))
    return ()


def _protection(
    name: str,
    entry: Entry,
    guess: Guess,
    said: list[Phrase],
    values: Values,
    context: Context,
    inferred: Guess,
) -> tuple[str | None, Guess]:
    stated = entry.get("protected")
    if isinstance(stated, str):
        return people.attribute_named(stated), guess
    if stated is False and "protected" in declared(entry):
        reveals = guess.concept is not None and guess.concept.is_a("ProtectedAttribute")
        return None, replace(guess, concept=None) if reveals else guess
    meaning = guess if guess.concept else replace(guess, concept=inferred.concept)
    if found := people.protected_attribute(meaning, said, values, context):
        return found[0], guess.because(found[1])
    if stated is True:
        return people.attribute_of(meaning.concept) if meaning.concept else name, guess
    return None, guess
