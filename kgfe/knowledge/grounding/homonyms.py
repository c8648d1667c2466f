"""Unit words with several meanings, such as kt, nm and INR. What is measured decides among them."""

import re

from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.graph import Meaning
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.concept_units import suits
from kgfe.knowledge.grounding.guess import TableContext
from kgfe.knowledge.grounding.noun_phrases import Phrase
from kgfe.knowledge.units import Unit

_WORD = re.compile(r"[^\W\d_]+")


def senses(spelling: str, context: TableContext) -> dict[Unit, Meaning]:
    """The units that a spelling may be, if it has a word with several meanings."""
    graph, found = context.graph, {}
    for word in _WORD.findall(spelling):
        meanings = graph.meanings(word)
        # Within a longer unit, such as g/dL, a word has its usual meaning.
        if word == spelling or not any(meaning.is_usual for meaning in meanings):
            for meaning in meanings:
                unit = graph.find_unit(re.sub(rf"\b{word}\b", f"({meaning.unit})", spelling))
                if unit and graph.names_unit(unit):
                    found[unit] = meaning
    return found


def likeliest(senses: dict[Unit, Meaning], rest: Phrase, context: TableContext) -> list[Unit]:
    """Narrow the senses by the concept that the rest of the phrase names, then by cue words."""
    named = _named(rest, context)
    suited = [unit for unit in senses if any(suits(concept, unit, context) for concept in named)]
    cued = [unit for unit in suited or senses if senses[unit].cues & {*rest.words, *rest.spelt}]
    return cued or suited or list(senses)


def is_an_abbreviation(unit: Unit, spelling: str, rest: Phrase, context: TableContext) -> bool:
    """Whether a currency's code is short for a concept here, as INR is among blood tests."""
    if not (unit.currency and spelling.lower() in context.graph.abbreviations):
        return False
    roles = [w.ROLE_NOUNS.get(word) for word in rest.words]
    roles += [concept.role for concept in _named(rest, context)]
    if "money" in roles:
        return False
    signs = context.mentions(w.LABORATORY - {"age", "sex", "gender"}), any(roles)
    # In a table of money, one sign is too little.
    return not rest.content or sum(signs) > context.mentions(w.MONEY, 2)


def _named(phrase: Phrase, context: TableContext) -> list[Concept]:
    """The concepts whose labels cover the most of the phrase."""
    matches = [match for match in context.lexicon.matches(phrase) if match.concept.role]
    best = max((match.strength for match in matches), default=0)
    return [match.concept for match in matches if match.strength == best]
