"""Infer what a table's columns mean, from the evidence of words, values and other columns."""

from dataclasses import replace

import numpy as np

from kgfe.knowledge.concepts import KGFE, Concept, Role
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.concept_units import suits
from kgfe.knowledge.grounding.declarations import Entries
from kgfe.knowledge.grounding.guess import AGAINST, LABELS, QUANTITIES, Guess, TableContext
from kgfe.knowledge.grounding.languages import languages_of
from kgfe.knowledge.grounding.lexicon import is_ours, lexicon_of
from kgfe.knowledge.grounding.noun_phrases import Phrase, Phrases, phrase, sentence
from kgfe.knowledge.grounding.resolver import ENOUGH, resolve
from kgfe.knowledge.grounding.table_evidence import TableEvidence
from kgfe.knowledge.grounding.value_evidence import from_values, weighed
from kgfe.knowledge.grounding.value_summary import Values
from kgfe.knowledge.grounding.word_evidence import DESCRIBED, NOUN, UNIT, from_words
from kgfe.knowledge.units import Unit

OUTRIGHT = 12
"""The points of wording that states a role, such as a list of codes."""
_SIDES = {side: f"Object{side.title()}" for side in ("length", "width", "height", "depth")}


class TableMeanings:
    """The candidates of each column of a table, and the choice among them."""

    def __init__(
        self,
        entries: Entries,
        values: dict[str, Values],
        amounts: dict[str, np.ndarray],
        graph: KnowledgeGraph,
        description: str,
    ) -> None:
        lexicon = lexicon_of(tuple(graph.concepts.values()))
        headers = frozenset(map(str.lower, values))
        context = TableContext(graph, lexicon, frozenset(), headers, languages_of(values, lexicon))
        self.values, self.said = values, {}
        words = set(w.stems(w.split(description or "")))
        for name in values:
            text = entries.get(name, {}).get("description", "")
            self.said[name] = [*([sentence(text)] if text else []), context.phrases(name, True)[0]]
            words |= {*w.stems(w.split(f"{name} {text}")), *self.said[name][-1].words}
        self.context = replace(context, words=frozenset(words))
        self.candidates = {name: self._candidates(name) for name in values}
        found = self.candidates
        for _ in range(2):  # What the table settles is evidence in its turn.
            best = {name: max(own, key=lambda guess: guess.score) for name, own in found.items()}
            self.table = TableEvidence(best, values, amounts, self.context)
            found = {name: self.table.weigh(name, own) for name, own in self.candidates.items()}
        self.weighed = found

    def guess(self, name: str, unit: Unit | None = None) -> Guess:
        """The column's likeliest meaning, or an unknown one. `unit` is one that is declared."""
        graph = self.context.graph
        own = self.table.weigh(name, self._candidates(name, unit)) if unit else self.weighed[name]
        guess = resolve(own, graph)
        is_length = guess.concept and guess.concept.name == "Length"
        if is_length and guess.phrase and not guess.phrase.has(frozenset({"above", "below"})):
            guess = replace(guess, concept=graph.concepts[_SIDES.get(guess.phrase.head, "Length")])
        likely = [each for each in self.context.phrases(name, True)[1:] if each.cost <= 1.25]
        return _named_loosely(guess, [*self.said[name], *likely], self.context)

    def is_firm(self, name: str, role: Role) -> bool:
        """Whether the description gives the role outright, or by a head noun of one sense.

        A plural may as well be counted: "Refunds issued". A name such as `sold_at` casts doubt.
        """
        said, own = self.said[name][0], self.candidates[name]
        if any(g.source == "header" and g.role != role and g.score >= OUTRIGHT for g in own):
            return False
        is_counted = role != "count" and said.head in said.plurals
        least = OUTRIGHT if is_counted else NOUN + DESCRIBED
        return any(g.source == "description" and g.role == role and g.score >= least for g in own)

    def _candidates(self, name: str, unit: Unit | None = None) -> list[Guess]:
        values, context = self.values[name], self.context
        if len(self.said[name]) == 1:
            worded = list(from_words(name, True, values, context, unit))
        else:
            worded = _with_description(self.said[name][0], name, values, context, unit)
        kept = [each for guess in worded for each in weighed(guess, values, context.graph)]
        return [*kept, *from_values(values)]


def _with_description(
    description: Phrase, header: str, values: Values, context: TableContext, unit: Unit | None
) -> list[Guess]:
    """The candidates of both texts. A unit that one of them states holds for the other."""
    described = list(from_words(description.text, False, values, context, unit))
    stated = next((each.unit for each in described if each.unit and each.score > ENOUGH), unit)
    headed = list(from_words(header, True, values, context, stated))
    own = next((each for each in headed if each.unit and each.score > NOUN + UNIT - 1), None)
    if own and own.unit and not stated:
        for at, guess in enumerate(described):
            if suits(guess.concept, own.unit, context) if guess.concept else guess.role == own.role:
                described[at] = guess.because(own.evidence[-1], unit=own.unit, unit_in_words=True)
    if stated and not unit:  # The description states it, whichever text names the concept.
        headed = [replace(each, unit_in_words=each.unit is not None) for each in headed]
    headed = [each.plus(AGAINST * _contradicts(description, each)) for each in headed]
    if _names_an_amount(description, values):
        described.append(Guess("measure").plus(ENOUGH, "the description names an amount"))
    return described + headed


def _contradicts(description: Phrase, header: Guess) -> bool:
    """Whether the description speaks of something else, as "Home runs" does beside `hr`."""
    if description.head in w.MODIFYING - w.SPANS:
        return header.role in ("measure", "money") and not header.unit
    if not (header.shortened and header.concept and header.role in QUANTITIES):
        return False
    names = " ".join((*header.concept.abbreviations, header.concept.label, *header.concept.labels))
    said = set(w.stems(w.split(description.text))) - w.LINKS
    return len(description.content) > 1 and said.isdisjoint(w.stems(w.split(names)))


def _names_an_amount(description: Phrase, values: Values) -> bool:
    """Whether it names something, in numbers that are no codes."""
    words = set(w.stems(w.split(description.text)))
    is_sized = not values.whole or words & {"total", "mean", "maximum", "amount", "sum"}
    is_named = any(word[3:] for word in set(description.content) - w.CARRIERS)
    return bool(len(values.counts) >= 10 and is_sized and is_named and not words & w.OPAQUE)


def _named_loosely(guess: Guess, said: Phrases, context: TableContext) -> Guess:
    """Attach a concept with no role, or another categorical one, so that its bans apply."""
    has_bans = any(not iri.startswith(KGFE) for iri in context.graph.rules)
    if guess.concept and not (has_bans and is_ours(guess.concept)):
        return guess
    if guess.role == "count":
        said = [
            *said,
            *(phrase(p.source, p.text, ("number", "of", *p.spelt), p.cost) for p in said),
        ]
    for each in said:
        matches = [
            match
            for match in context.lexicon.matches(each)
            if not (match.abbreviated and len(match.label) < 3)
            if not ((guess.concept or match.aside) and is_ours(match.concept))
            if not each.is_guessed or match.concept.is_a("ProtectedAttribute")
            if _is_loose_label(match.concept, guess.role, has_bans)
        ]
        if match := max(matches, key=lambda m: (not is_ours(m.concept), m.strength), default=None):
            protected = guess.role == "unknown" and match.concept.is_a("ProtectedAttribute")
            guess = replace(guess, role="category") if protected else guess
            return guess.because(
                each.says(match.label), concept=match.concept, shortened=each.is_guessed
            )
    return guess


def _is_loose_label(concept: Concept, role: Role, has_bans: bool) -> bool:
    """Whether the concept may label this role. A flag is no city, unless cities may be banned."""
    if concept.role is None or concept.role == role != "flag":
        return concept.role is None or role in ("count", *LABELS)
    is_guarded = has_bans or role != "flag" or concept.is_a("ProtectedAttribute")
    return role in LABELS and concept.role == "category" and is_guarded
