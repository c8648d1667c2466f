"""Give a quantity its unit where none is stated, or at least its dimension."""

import re
from collections.abc import Container
from dataclasses import replace

from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.grounding import noun_phrases, role_words, stated_units
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.concept_units import kind_of, suits
from kgfe.knowledge.grounding.guess import QUANTITIES, Guess, TableContext
from kgfe.knowledge.grounding.lexicon import is_ours
from kgfe.knowledge.grounding.noun_phrases import Phrase, Phrases
from kgfe.knowledge.grounding.people import unit_of_ages
from kgfe.knowledge.grounding.plausibility import believable, only_fitting_unit
from kgfe.knowledge.grounding.value_summary import Values
from kgfe.knowledge.units import Unit

ASSUMED_CURRENCY = "no currency is stated, so it is taken to be the table's one currency"
_GAINS = w.CHANGES | {"loss", "attenuation", "amplification", "margin", "reduction", "ratio"}
_AS_A_DECIMAL = re.compile(r"as a decimal|(, |\()decimal(\)|\.?$|[;,]| \()", re.I)
_FRACTIONS = frozenset({"fraction", "proportion", "probability"})
_POWER_LEVELS = frozenset({"dbm", "dbw"})


def completed(
    guess: Guess, said: Phrases, values: Values, context: TableContext, settled: Container[str] = ()
) -> Guess:
    """Fill in the unit that the concept implies, and the concept that the unit implies."""
    if "unit" not in settled:
        guess = with_unit(guess, said, values, context)
    if guess.unit and guess.concept and guess.concept.is_a("TemperatureDifference"):
        guess = replace(guess, unit=guess.unit.difference())
    if "concept" in settled:
        return guess
    if _is_a_change(guess, said[0]):
        unit = guess.unit if "unit" in settled else guess.unit and guess.unit.difference()
        guess = replace(guess, concept=None, unit=unit)
        if not (unit and unit.kind == "level"):
            return guess
    if guess.unit and guess.unit.kind == "level" and (name := _level_or_gain(guess, said, context)):
        return replace(guess, concept=context.graph.concepts[name])
    if guess.role == "measure" and guess.unit and not guess.concept:
        return replace(guess, concept=_implied(guess.unit, said[-1], context))
    return guess


def _implied(unit: Unit, header: Phrase, context: TableContext) -> Concept | None:
    """The concept that a unit and a header imply: `lot_sqft` is a lot area."""
    if (kind := kind_of(unit, context)) is None:
        return None
    words = [word for word in header.spelt if not context.graph.find_unit(word)]
    phrase = noun_phrases.sentence(" ".join([*words, kind.label]))
    exact = (
        match.concept
        for match in context.lexicon.matches(phrase)
        if match.concept.is_a(kind.name) and match.words >= set(phrase.words) and words
    )
    return next((concept for concept in exact if suits(concept, unit, context)), kind)


def _level_or_gain(guess: Guess, said: Phrases, context: TableContext) -> str | None:
    """The concept of a column in decibels: a level if it has a reference, or else a gain."""
    if guess.concept and not is_ours(guess.concept):
        return None
    if guess.unit and guess.unit.zero:
        return guess.unit.zero.quantity
    is_gain = any(phrase.has(_GAINS) or "dbi" in phrase.text.lower() for phrase in said)
    return "Gain" if is_gain or (not guess.concept and context.mentions(_POWER_LEVELS)) else None


def with_unit(guess: Guess, said: Phrases, values: Values, context: TableContext) -> Guess:
    if guess.role == "money":
        return _money(guess, said, context)
    if guess.role == "coordinate":
        degrees = context.graph.unit("degree") if guess.concept else None
        return replace(guess, unit=guess.unit or degrees)
    if guess.role not in QUANTITIES:
        return replace(guess, unit=None)
    if guess.unit is not None:
        return guess
    if guess.role == "count":
        return replace(guess, unit=context.graph.unit("count"))
    period = stated_units.period(said[0]) if "per" in said[0].words else None
    if period and guess.concept and guess.concept.is_a("Frequency"):
        return guess.because(f"it is per {period}", unit=context.graph.unit(f"1/{period}"))
    if stated_units.is_unread(said[0], context):
        values = Values()  # They could only vouch for a unit that it is not in.
    if guess.role == "ratio":
        return _ratio(guess, said, values, context)
    return _measure(guess, values, context)


def _is_a_change(guess: Guess, phrase: Phrase) -> bool:
    """Whether the phrase names a change in a quantity, and not the quantity itself."""
    changes = w.CHANGES.intersection(phrase.heads or phrase.content) or (
        w.CHANGES.intersection(phrase.content[:1]) - {"drop"}
    )
    if phrase.content[:1] == (phrase.head,):
        changes |= w.CHANGED.intersection(phrase.words[phrase.words.index(phrase.head) :][:2])
    if guess.role not in QUANTITIES or not changes:
        return False
    labels = () if guess.concept is None else (guess.concept.label, *guess.concept.labels)
    return not any(noun_phrases.sentence(label).has(changes) for label in labels)


def _measure(guess: Guess, values: Values, context: TableContext) -> Guess:
    concept = guess.concept
    if concept is None or not (units := context.graph.listed_units(concept)):
        return guess
    if concept.is_a("HumanAge") and (span := unit_of_ages(values, context)):
        return guess.because(f"the values are ages in {span}s", unit=context.graph.unit(span))
    if unit := only_fitting_unit(concept, values, context.graph):
        return guess.because(f"of its usual units, the values fit only {unit}", unit=unit)
    return guess.because("no unit is stated", unit=units[0], scale_known=False)


def _ratio(guess: Guess, said: Phrases, values: Values, context: TableContext) -> Guess:
    graph = context.graph
    usual = graph.listed_units(guess.concept) if guess.concept else []
    if usual and (usual[0].dimension or (guess.concept and guess.concept.other_scale)):
        return _measure(guess, values, context)
    if guess.concept and _has_one_scale(guess.concept, values, context):
        return guess.because("it is a plain number", unit=usual[0])
    words = {word for phrase in said for word in (*phrase.words, *w.split(phrase.text))}
    top = next(filter(None, map(role_words.whole_of, said)), None)
    below_one = values.within(-1, 1) and values.distinct > 2
    is_decimal = any(_AS_A_DECIMAL.search(phrase.text) for phrase in said)
    if top == 1 or ((words & _FRACTIONS or is_decimal) and not values.distinct):
        return guess.because("it runs from 0 to 1", unit=graph.unit("dimensionless"))
    if top == 100 or (words & {"percent", "percentage"} and not below_one):
        return guess.because("it is a percentage", unit=graph.unit("percent"))
    in_percent = graph.unit("percent") in usual and values.form == "numbers"
    if in_percent and values.quantile(0.5) > 3 and values.quantile(0.95) <= 150:
        return guess.because("the values are percentages", unit=graph.unit("percent"))
    either = in_percent and graph.unit("dimensionless") in usual
    nearly_one = either and values.high > 0.9 and values.quantile(0.5) > 0.2
    if below_one and (nearly_one or words & {"fraction", "proportion", "probability", "share"}):
        return guess.because("the values are fractions", unit=graph.unit("dimensionless"))
    return replace(guess, unit=graph.unit("dimensionless"), scale_known=False)


def _has_one_scale(concept: Concept, values: Values, context: TableContext) -> bool:
    """Whether the concept is always a plain number, as an INR is, and the values fit it."""
    is_plain = (concept.unit, concept.also_in) == ("dimensionless", ())
    return is_plain and None not in concept.plausible and believable(concept, values, context.graph)


def _money(guess: Guess, said: Phrases, context: TableContext) -> Guess:
    graph, concept = context.graph, guess.concept
    if guess.unit is None:
        guess = guess.because(ASSUMED_CURRENCY, unit=graph.unit("money"))
    assert guess.unit is not None
    stock = concept.is_a("Stock") if concept else any("balance" in p.words for p in said)
    if len(guess.unit.dimension) > 1 or stock:
        return guess
    named = [noun_phrases.sentence(concept.label)] if concept else []
    if period := next(filter(None, map(stated_units.period, [*said, *named])), None):
        return guess.because(f"it is per {period}", unit=guess.unit / graph.unit(period))
    for phrase in said:
        divisor = " ".join(phrase.spelt).partition(" per ")[2]
        if (unit := graph.find_unit(divisor)) and unit.dimension:
            return guess.because(f"it is per {divisor}", unit=guess.unit / unit)
    usual = graph.listed_units(concept) if concept else []
    if guess.unit.currency == "money" and usual and len(usual[0].dimension) > 1:
        return guess.because("it does not say per what", unit=usual[0], scale_known=False)
    return guess
