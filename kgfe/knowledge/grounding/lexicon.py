"""An index of the graph's labels, and the concepts that a phrase may name."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from kgfe.knowledge.concepts import KGFE, ROLES, Concept
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.noun_phrases import Phrase, is_aside, sentence

_ORDERING = frozenset({"to", "per", "over", "ratio"})
_TRAITS = ("extensive", "intensive", "stock", "flow", "level", "protectedattribute")
_OTHER_SPANS = {"year": ("month",), "month": ("year",), "time": ("day", "month", "year")}
_SAME = {"number": "count", "n": "count", "no": "count", "percentage": "percent"}


@dataclass(frozen=True)
class LabelMatch:
    concept: Concept
    label: str
    words: frozenset[str]
    strength: float
    abbreviated: bool = False
    aside: bool = False
    """Whether it names a noun other than the head, as in `temp_inlet`."""


@dataclass(frozen=True)
class _Label:
    concept: Concept
    text: str
    words: tuple[str, ...]
    ordered: bool
    """Whether the order of the words matters, as in "debt to income"."""


class Lexicon:
    def __init__(self, concepts: tuple[Concept, ...]) -> None:
        self._by_word: dict[str, list[_Label]] = defaultdict(list)
        self._by_spelling: dict[str, list[_Label]] = defaultdict(list)
        self._by_abbreviation: dict[str, list[Concept]] = defaultdict(list)
        for concept in concepts:
            names = () if is_ours(concept) else (" ".join(w.split(concept.name)),)
            for text in dict.fromkeys((concept.label, *concept.labels, *names)):
                self._add(concept, text)
                for restated in _in_other_spans(concept, text):
                    self._add(concept, restated)
                if " to " in text and text.endswith(" ratio"):
                    self._add(concept, text.replace(" to ", " "))
            for short in concept.abbreviations:
                self._by_abbreviation["".join(w.split(short))].append(concept)
        labels = [label for alike in self._by_spelling.values() for label in alike]
        self.known = w.EVERYDAY.union(self._by_abbreviation, *(label.words for label in labels))
        self.by_initial: dict[str, list[str]] = defaultdict(list)
        """The whole words that a header may abbreviate."""
        for word in sorted(
            self.known.difference(
                self._by_abbreviation, w.SHORT_FORMS, w.SUFFIXES, w.LISTS["scaled"]
            )
        ):
            self.by_initial[word[0]] += [word] * (len(word) > 3)
        self._by_initials: dict[frozenset[str], set[tuple[str, ...]]] = defaultdict(set)
        for label in labels:
            words = sentence(label.text).words
            self._by_initials[frozenset(word[0] for word in words if word not in w.LINKS)].add(
                words
            )

    def is_word(self, word: str) -> bool:
        return w.stem(word) in self.known or w.stem(word) in w.english()

    def with_initials(self, text: str) -> list[tuple[str, ...]]:
        """The words of the labels whose initials are all in the text."""
        letters = set(text)
        fitting = (
            own for key, own in self._by_initials.items() if text[0] in key and key <= letters
        )
        return [words for own in fitting for words in own]

    def _add(self, concept: Concept, text: str) -> None:
        phrase = sentence(text.replace(",", " "))
        words = _significant(phrase.words)
        if not words or is_a_role(concept):
            return
        label = _Label(concept, text, words, phrase.has(_ORDERING))
        self._by_spelling["".join(phrase.words)].append(label)
        for head in {_SAME.get(head, head) for head in phrase.heads or words[-1:]}:
            self._by_word[head].append(label)

    def matches(self, phrase: Phrase) -> list[LabelMatch]:
        """Labels that name the phrase's main noun, and whose other words all occur in it."""
        words = _significant(_own_words(phrase))
        found = [
            LabelMatch(label.concept, label.text, frozenset(words), len(words) + 1.0)
            for label in self._by_spelling.get("".join(phrase.words), ())
        ]
        for head in phrase.heads or words[-1:]:
            # "Amount" says less than the noun that it points on to.
            bonus = 0 if head in w.CARRIERS else 0.5
            found += self._about(_SAME.get(head, head), words, bonus)
        # A stock option level is no stock level.
        said, last = " ".join(words), set(phrase.heads[-1:]) - w.CARRIERS - set(_SAME)
        found = [m for m in found if last <= m.words or " ".join(w.split(m.label)) in said]
        return found + self._abbreviations(phrase) + self._leading(phrase, words)

    def _leading(self, phrase: Phrase, words: tuple[str, ...]) -> list[LabelMatch]:
        """Labels whose noun does not stand last in a header, as in `temp_inlet`."""
        nouns = [word for word in phrase.content if phrase.is_header and word not in phrase.heads]
        is_noun = phrase.head in self._by_word or phrase.head in phrase.plurals
        is_modified = phrase.head in w.MODIFYING or (is_noun and phrase.head not in w.UNIT_WORDS)
        return [
            replace(match, aside=not is_whole)
            for noun in nouns
            for match in self._about(noun, words, 0.25)
            if (is_whole := match.words >= set(_significant(phrase.content)))
            or (
                not is_modified
                and match.concept.role in ("measure", "money", "ratio", "coordinate", None)
            )
        ]

    def _about(self, head: str, words: tuple[str, ...], bonus: float) -> list[LabelMatch]:
        present = set(words)
        return [
            LabelMatch(
                label.concept, label.text, frozenset(label.words), _weight(label, words) + bonus
            )
            for label in self._by_word.get(head, ())
            if present.issuperset(label.words) and (not label.ordered or _in_order(label, words))
        ]

    def _abbreviations(self, phrase: Phrase) -> list[LabelMatch]:
        bare = [word for word in phrase.written if w.stems([word])[-1] in phrase.content]
        whole = {"".join(phrase.written), "".join(bare)}
        found, months = [], set(phrase.written[-1:]) & set(w.MONTH_NUMBERS)  # such as APR
        # In `lat_pickup` the rest only says which one.
        placed = set(phrase.content[1:]) <= w.ORIGINS | w.DESTINATIONS | w.EVENTS
        for short in dict.fromkeys(
            (*sorted(whole), *phrase.heads, *phrase.content[:placed], *months)
        ):
            words = frozenset(phrase.words if short in whole else (short,))
            strength = len(words.intersection(phrase.content) or words) + 0.3
            concepts = self._by_abbreviation.get(short, ())
            found += [LabelMatch(concept, short, words, strength, True) for concept in concepts]
        return found


def is_ours(concept: Concept) -> bool:
    return concept.iri.startswith(KGFE)


def is_a_role(concept: Concept) -> bool:
    """Whether it is a role or a trait, such as `Count` or `Flow`, which no header names."""
    return is_ours(concept) and concept.name.lower() in (*ROLES, *_TRAITS)


@lru_cache(maxsize=4)
def lexicon_of(concepts: tuple[Concept, ...]) -> Lexicon:
    return Lexicon(concepts)


def _in_other_spans(concept: Concept, label: str) -> list[str]:
    """The label of a duration in other units: "months at address" for "years at address"."""
    span, _, rest = label.partition(" ")
    if span not in _OTHER_SPANS or not rest or not concept.is_a("Duration"):
        return []
    return [f"{other} {rest}" for other in _OTHER_SPANS[span]]


def _significant(words: tuple[str, ...]) -> tuple[str, ...]:
    kept = ("per", "to", "since", "over", "above", "below", "before", "after", "has", "is")
    return tuple(_SAME.get(word, word) for word in words if word not in w.LINKS or word in kept)


def _in_order(label: _Label, words: tuple[str, ...]) -> bool:
    remaining = iter(words)
    return all(word in remaining for word in label.words if word not in w.CARRIERS)


def _weight(label: _Label, words: tuple[str, ...]) -> float:
    """Score a label by its length, with a bonus for adjacent words and less for qualifiers."""
    together = " ".join(label.words) in " ".join(words)
    return len(label.words) + 0.1 * together - 0.05 * sum(map(is_aside, label.words))


def _own_words(phrase: Phrase) -> tuple[str, ...]:
    """The words without a relative clause: "amount" of "amount the policy pays"."""
    words = phrase.words
    if phrase.head in w.CARRIERS:
        end = words.index(phrase.head) + 1
        if words[end : end + 1] in (("the",), ("that",), ("which",)):
            return words[:end]
    return words
