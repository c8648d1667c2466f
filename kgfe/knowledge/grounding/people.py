"""Decide whether an age, a weight or a height is a person's, and infer its unit."""

from dataclasses import replace
from itertools import product

import numpy as np

from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.declarations import Entry
from kgfe.knowledge.grounding.guess import Guess, TableContext
from kgfe.knowledge.grounding.noun_phrases import Phrase
from kgfe.knowledge.grounding.plausibility import believable
from kgfe.knowledge.grounding.value_summary import Values
from kgfe.knowledge.units import Unit

_OF_A_PERSON = {
    ("Age", "age"): "PersonAge",
    ("Mass", "weight"): "BodyWeight",
    ("Length", "height"): "BodyHeight",
    ("Temperature", "temperature"): "BodyTemperature",
}
_OF_BODIES = frozenset({"weight", "height", "sex", "gender"})
_SYSTEMS = (("kg", "m"), ("kg", "cm"), ("lb", "inch"), ("lb", "ft"))
_TYPICAL_BMI = (18, 36)
_ADULT_METRES = (1.45, 1.95)


def personal(
    found: list[Guess], phrase: Phrase, values: Values, context: TableContext
) -> list[Guess]:
    """For a plain age, weight, height or temperature, a person's, if there is a sign that it is."""
    more = []
    for guess, noun in product(found, phrase.nouns):
        if name := _OF_A_PERSON.get((guess.concept.name if guess.concept else "", noun)):
            name, reason = _owner(
                name, phrase, set(phrase.nouns[:4]) - {noun} - w.EVENTS, values, context
            )
            concept = context.graph.concepts[name]
            if reason and believable(concept, values, context.graph):
                more.append(
                    replace(guess, role=concept.role or guess.role, concept=concept).plus(
                        1.5, reason
                    )
                )
    return more


def _owner(
    name: str, phrase: Phrase, others: set[str], values: Values, context: TableContext
) -> tuple[str, str]:
    """The concept, and the sign of it or "". `others` are the phrase's other nouns."""
    is_number = values.form == "numbers"
    are_adults = (
        values.whole and values.within(15, 105) and values.distinct >= 15 and values.high > 45
    )
    of_bodies = "age" in context.words and context.mentions(_OF_BODIES, 2)
    if name == "BodyWeight" and is_number:
        is_wide = values.quantile(0.99) > 5 * values.quantile(0.01)
        if phrase.words == ("final", "weight") and is_wide and context.mentions(w.PERSONAL):
            return "SamplingWeight", "among people, these weights vary too widely to be masses"
        if values.quantile(0.5) < 25 and not context.mentions(w.YOUNG):
            return name, ""
    if others & w.PEOPLE:
        return name, f"the {phrase.source} speaks of a person"
    if name != "PersonAge":
        is_body = not others and (of_bodies or context.mentions(w.BODIES))
        return name, "the table is about people's bodies" * is_body
    among_people = "the table is about people" * (of_bodies or context.mentions(w.PEOPLE))
    if others:
        return "HumanAge", among_people * (are_adults or phrase.words[1:2] in (("at",), ("when",)))
    return name, among_people or "the values are those of adults' ages" * are_adults


def unit_of_ages(values: Values, context: TableContext) -> str | None:
    """The unit in which these are the ages of adults. Children's may be in months or years."""
    if values.form != "numbers" or values.rows < 5 or context.mentions(w.YOUNG):
        return None
    young, old = values.quantile(0.05), values.quantile(0.99)
    if old <= 110:
        return "year" if young >= 15 or old > 61 else None
    return "day" if young >= 15 * 365 and old <= 110 * 365 else None


def body_units(
    columns: dict[str, GroundedColumn],
    entries: dict[str, Entry],
    values: dict[str, Values],
    graph: KnowledgeGraph,
) -> dict[str, GroundedColumn]:
    """Infer the units of weight and height, if only one system gives a typical adult's BMI."""
    pair = [[c for c in columns.values() if c.is_a(name)] for name in ("BodyWeight", "BodyHeight")]
    if any(len(found) != 1 or values[found[0].name].rows < 20 for found in pair):
        return {}
    body = [found[0] for found in pair]
    medians = [values[column.name].quantile(0.5) for column in body]
    fitting = [
        units
        for units in ([graph.unit(text) for text in system] for system in _SYSTEMS)
        if all(c.unit_like or c.unit == unit for c, unit in zip(body, units, strict=True))
        and _is_typical(medians, units)
    ]
    if len(fitting) != 1:
        return {}
    reason = "only in {} do weight and height give a typical body mass index"
    return {
        column.name: column.because(reason.format(unit), unit=unit, unit_like=None)
        for column, unit in zip(body, fitting[0], strict=True)
        if column.unit_like and "unit" not in entries.get(column.name, {})
    }


def _is_typical(medians: list[float], units: list[Unit]) -> bool:
    kilos, metres = np.multiply(medians, [unit.factor or 0 for unit in units])
    if not _ADULT_METRES[0] <= metres <= _ADULT_METRES[1]:
        return False
    return _TYPICAL_BMI[0] <= kilos / metres**2 <= _TYPICAL_BMI[1]
