"""Tell when a column is about people: protected attributes, and whose age or weight it is."""

import re

from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.guess import Context, Guess
from kgfe.knowledge.grounding.phrases import Phrase
from kgfe.knowledge.grounding.plausibility import MOSTLY, believable, share_within
from kgfe.knowledge.grounding.values import Values

_ATTRIBUTES = w.DATA["protected"]
_WORDS = {name: re.compile(rf"\b({cue['words']})\b") for name, cue in _ATTRIBUTES.items()}
_VALUES = {name: re.compile(cue["values"]) for name, cue in _ATTRIBUTES.items()}
_PAIRS = {"sex": {"m", "f"}, "race": {"white", "black"}}
_NOT_PEOPLE = {"red", "blue", "green", "silver", "grey", "gray", "l", "s", "a", "b", "c"}
_OF_A_PERSON = {
    "Age": "PersonAge",
    "Mass": "BodyWeight",
    "Length": "BodyHeight",
    "Temperature": "BodyTemperature",
}


def protected_attribute(
    guess: Guess, phrases: list[Phrase], values: Values, context: Context
) -> tuple[str, str] | None:
    """The attribute that the column reveals, and the evidence. In doubt, it is protected."""
    if guess.concept and guess.concept.is_a("ProtectedAttribute"):
        return attribute_of(guess.concept), f"{guess.concept.name} is a protected attribute"
    # The income of a wife, or the length of a race, reveals nothing of the kind.
    if guess.role in ("money", "time", "coordinate") or (guess.role == "measure" and guess.concept):
        return _in_words(phrases, ("marital_status",)) if _is_duration(guess) else None
    if found := _in_words(phrases, tuple(_ATTRIBUTES)) or _in_values(values):
        return found
    if context.mentions(w.PEOPLE) and (colour := _colour_of_people(guess, phrases)):
        return "race", f"it says {colour!r} in a table about people"
    origin = any({"country", "origin"} <= set(phrase.words) for phrase in phrases)
    if origin and context.mentions(w.PEOPLE):
        return "national_origin", "it is a country of origin in a table about people"
    return None


def attribute_of(concept: Concept) -> str:
    named = (name for name, cue in _ATTRIBUTES.items() if concept.is_a(cue["concept"]))
    return next(named, "_".join(w.split(concept.name)))


def attribute_named(text: str) -> str:
    """Our name for an attribute that the user calls "gender" or "Marital status"."""
    words = " ".join(w.split(text))
    return next((name for name, cue in _WORDS.items() if cue.fullmatch(words)), text)


def _is_duration(guess: Guess) -> bool:
    return guess.concept is not None and guess.concept.is_a("Duration")


def _in_words(phrases: list[Phrase], attributes: tuple[str, ...]) -> tuple[str, str] | None:
    for phrase in phrases:
        text = " ".join((*phrase.spelt, ";", *w.split(phrase.text)))
        for name in attributes:
            if found := _WORDS[name].search(text):
                return name, f"the {phrase.source} says {found[0]!r}, which is protected"
    return None


def _colour_of_people(guess: Guess, phrases: list[Phrase]) -> str | None:
    """The last word of "1 if black", but not a word of "white collar" or "black or red"."""
    if guess.role not in ("flag", "ratio", "count", "unknown"):
        return None
    ends = [word for p in phrases for word in (*p.words[-1:], *w.split(p.text)[-1:])]
    return next((word for word in ends if word in ("black", "white", "asian")), None)


def _in_values(values: Values) -> tuple[str, str] | None:
    if not 0 < len(values.labels) <= 60:
        return None
    labels = {" ".join(w.split(label[:80])) for label in values.labels}
    for name, cue in _VALUES.items():
        paired = name in _PAIRS and _PAIRS[name] <= labels and not labels & _NOT_PEOPLE
        if paired or sum(map(bool, map(cue.fullmatch, labels))) >= _ATTRIBUTES[name]["needs"]:
            return name, f"the categories are those of {name.replace('_', ' ')}"
    return None


def personalised(
    guess: Guess, phrase: Phrase, header: Phrase, values: Values, context: Context
) -> Guess:
    """A bare age, weight or height is a person's only with evidence."""
    general = guess.concept.name if guess.concept else ""
    personal = context.graph.concepts.get(_OF_A_PERSON.get(general, ""))
    nouns = [word for word in phrase.content if word in ("age", "weight", "height", "temperature")]
    if personal is None or not nouns:
        return guess
    others = set(phrase.content[: None if phrase.is_header else 4]) - {*nouns, *w.EVENTS}
    others -= {word for word in others if context.graph.find_unit(word)}
    if phrase.has(w.PEOPLE) and others & w.PEOPLE:
        reason = f"the {phrase.source} speaks of a person"
    elif general == "Age" and others:
        return _someones_age(guess, phrase, header, values, context)
    elif others:
        return guess
    elif general == "Age" and (context.mentions(w.PEOPLE) or _is_about_bodies(context)):
        reason = "the table is about people"
    elif general == "Age" and _are_adults(guess, values):
        reason = "the values are those of adults' ages"
    elif general != "Age" and (context.mentions(w.BODIES) or _is_about_bodies(context)):
        reason = "the table is about people's bodies"
    else:
        return _unowned(guess, phrase, values)
    if _fits(personal, guess, values, context) and _is_grown(personal, values, context):
        return guess.because(reason, concept=personal)
    return guess


def _someones_age(
    guess: Guess, phrase: Phrase, header: Phrase, values: Values, context: Context
) -> Guess:
    """An age at some event, or of someone unknown to us. Headed `age`, it is the row's own."""
    at_an_event = phrase.words[:2] in (("age", "at"), ("age", "when"))
    if not (context.mentions(w.PEOPLE) and (at_an_event or _are_adults(guess, values))):
        return guess
    concept = context.graph.concepts["PersonAge" if header.words == ("age",) else "HumanAge"]
    return guess.because("the table is about people", concept=concept)


def _is_about_bodies(context: Context) -> bool:
    return "age" in context.words and len(context.words & {"weight", "height", "sex", "gender"}) > 1


def _unowned(guess: Guess, phrase: Phrase, values: Values) -> Guess:
    """A bare header "age" over fractional values may be any measure of oldness."""
    bare = phrase.is_header and phrase.words == ("age",) and guess.unit is None
    return Guess() if bare and values.form == "numbers" and not values.whole else guess


def unit_of_ages(values: Values, context: Context) -> str | None:
    """The unit in which these are the ages of adults. Children's may be in months or years."""
    if values.form != "numbers" or values.rows < 5 or context.mentions(w.YOUNG):
        return None
    young, old = values.quantile(0.05), values.quantile(0.99)
    if old <= 110:
        return "year" if young >= 15 or old > 61 else None
    return "day" if young >= 15 * 365 and old <= 110 * 365 else None


def _are_adults(guess: Guess, values: Values) -> bool:
    if guess.unit is not None and guess.unit.text != "year":
        return False
    return values.whole and values.within(15, 105) and values.distinct >= 15 and values.high > 45


def _fits(personal: Concept, guess: Guess, values: Values, context: Context) -> bool:
    if guess.unit is None:
        return believable(personal, values, context.graph)
    # Beside a wrong unit it is still a body, so that the unit is called into doubt.
    share = share_within(personal, guess.unit, values, context.graph)
    return share is None or share >= MOSTLY or believable(personal, values, context.graph)


def _is_grown(personal: Concept, values: Values, context: Context) -> bool:
    """Keeps out sampling weights, which lie near one."""
    light = values.form == "numbers" and values.quantile(0.5) < 25
    return personal.name != "BodyWeight" or not light or context.mentions(w.YOUNG)
