"""Find the noun that a header, a description or a label is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from kgfe.knowledge.grounding import words as w

BRACKETS = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\]")
_END_OF_CLAUSE = re.compile(r"[,;:=]|\.\s(?![a-z])|\s[-–—]\s|\srelative to\s")
_NUMBER_OF = re.compile(r"^(?:#|no\.|nr\.)\s*(?:of\s)?(?=\w)", re.I)
_COMPOUND = re.compile(rf"[a-z]+-of-[a-z]+ (?!({'|'.join(sorted(w.LINKS))})\b)", re.I)
"""Qualifies the noun that follows it, as in "end-of-day balance"."""
_PLURAL_DOING = re.compile(r"[A-Za-z]{3,}[^su]s (need|requir|involv|result|caus|last|exceed)ing ")
"""The first word is the head, as in "Falls needing treatment"."""
_PREAMBLE = re.compile(
    r"^(?:an? )?(?:(?:factor|integer|numeric|character|logical)(?: vector| variable)?"
    r"(?:[.:,;]| (?:denoting|giving|indicating|representing))|estimate of) (?=\w)",
    re.I,
)


@dataclass(frozen=True)
class Phrase:
    source: str
    """"header" or "description"."""
    text: str
    written: tuple[str, ...]
    """The words of the first clause, before short forms are spelt out."""
    spelt: tuple[str, ...]
    words: tuple[str, ...]
    """Those of `spelt`, in the singular."""
    heads: tuple[str, ...]
    """The head noun, then the noun that it refers to: level and glucose in "level of glucose"."""
    cost: float = 0
    """The points that this spelling of a header costs."""

    @property
    def is_header(self) -> bool:
        return self.source == "header"

    @property
    def is_guessed(self) -> bool:
        """Whether this spelling expands an abbreviation, or leaves letters out."""
        return self.cost > 0.7

    @property
    def head(self) -> str:
        return self.heads[0] if self.heads else ""

    @cached_property
    def content(self) -> tuple[str, ...]:
        """The words without prepositions and qualifiers."""
        return tuple(word for word in self.words if word not in w.LINKS and not is_aside(word))

    @property
    def nouns(self) -> tuple[str, ...]:
        """The content, without the names of units."""
        return tuple(word for word in self.content if word[1:] and word not in w.UNIT_WORDS)

    @property
    def plurals(self) -> set[str]:
        return {w.stem(word) for word in self.spelt if w.is_plural(word) and len(word) > 3}

    @property
    def is_respelt(self) -> bool:
        """Whether it has words that the text does not have as they stand."""
        return not set(self.written) <= set(w.split(self.text))

    def says(self, word: str) -> str:
        """A line of evidence, which shows any spelling that is not plain."""
        read = f", read as {' '.join(self.spelt)!r}," if self.is_header and self.is_respelt else ""
        return f"the {self.source}{read} says {word!r}"

    def without(self, word: str) -> "Phrase":
        written = tuple(own for own in self.written if own != word)
        return phrase(self.source, self.text, written, self.cost) if word else self

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)


Phrases = list[Phrase]
"""A column's description, if it has one, and then its header."""


def sentence(text: str, without: str = "") -> Phrase:
    rest = "".join(text.rsplit(without, 1)) if without else text
    rest = _NUMBER_OF.sub("number of ", _PREAMBLE.sub("", rest))
    clause = _END_OF_CLAUSE.split(BRACKETS.sub(" ", rest), maxsplit=1)[0]
    found = phrase("description", text, w.split(clause))
    heads = _heads(list(found.words[3:])) if _COMPOUND.match(clause) else ()
    if not heads and _PLURAL_DOING.match(clause):
        heads = _heads(list(found.words[:1]))
    return replace(found, heads=heads) if set(heads) - w.CARRIERS else found


@lru_cache(maxsize=20_000)
def is_aside(word: str) -> bool:
    participle = word in w.PARTICIPLES or (word.endswith("ed") and word not in w.NOUNS_IN_ED)
    return participle or word in w.QUALIFIERS or word in w.MONTH_NUMBERS or word.isdigit()


def phrase(source: str, text: str, written: Sequence[str], cost: float = 0) -> Phrase:
    spelt = w.spelt_out(written)
    words = [w.stem(word) for word in spelt]
    return Phrase(source, text, tuple(written), tuple(spelt), tuple(words), _heads(words), cost)


def _heads(words: list[str]) -> tuple[str, ...]:
    nouns, rest = _first_group(words)
    if len(nouns) > 1 and nouns[0] in w.OPENERS:
        return (nouns[0], nouns[-1])
    if words[:3] == ["number", "of", "time"]:
        return ("number", "time")
    heads = []
    while nouns:
        heads.append(nouns.pop())
        if heads[-1] not in w.CARRIERS and heads[-1] not in w.CHANGES:
            break
        if not nouns and rest[:1] in (["of"], ["in"] if heads[-1] in w.CHANGES else None):
            nouns, rest = _first_group(rest)
    return tuple(heads)


def _first_group(words: list[str]) -> tuple[list[str], list[str]]:
    """The nouns before the first link word that follows one, and the words from there on."""
    nouns: list[str] = []
    for position, word in enumerate(words):
        if word in w.LINKS:
            if nouns:
                return nouns, words[position:]
        elif not is_aside(word) and not _is_window(words, position):
            nouns.append(word)
    return nouns, []


def _is_window(words: list[str], position: int) -> bool:
    """Whether a word of time gives a window, as in `sales_30_days` and `sales_last_month`."""
    if position == 0 or words[position] not in (*w.TIME_UNITS, "d", "m", "h", "w", "t", "q"):
        return False
    before, after = words[position - 1], "".join(words[position + 1 : position + 2])
    return before.isdigit() or after.isdigit() or before in ("last", "previous", "next", "past")
