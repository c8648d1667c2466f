"""`Guess`, a candidate meaning of one column, and the context that its table gives."""

from dataclasses import dataclass, replace
from typing import Any

from kgfe.knowledge.concepts import Concept, Role
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.lexicon import Lexicon
from kgfe.knowledge.grounding.noun_phrases import BRACKETS, Phrase, phrase, sentence
from kgfe.knowledge.grounding.spelling import spellings
from kgfe.knowledge.units import Unit

QUANTITIES: tuple[Role, ...] = ("measure", "money", "count", "ratio")
"""The roles that have a unit."""
AMOUNTS: tuple[Role, ...] = ("measure", "money", "count")
LABELS: tuple[Role, ...] = ("category", "flag", "identifier")
AGAINST = -4
"""The points of evidence that all but rules a candidate out."""


@dataclass(frozen=True)
class Guess:
    role: Role = "unknown"
    concept: Concept | None = None
    unit: Unit | None = None
    scale_known: bool = True
    """If false, `unit` gives only the dimension."""
    evidence: tuple[str, ...] = ()
    unit_in_words: bool = False
    """Whether the header or the description states the unit."""
    score: float = 0
    """The points of its evidence."""
    phrase: Phrase | None = None
    """The words that suggest it, if any do."""
    shortened: bool = False
    """Whether the concept was named by an abbreviation."""

    @property
    def source(self) -> str:
        return self.phrase.source if self.phrase else "values"

    @property
    def is_guessed(self) -> bool:
        return self.phrase is not None and self.phrase.is_guessed

    def because(self, reason: str, **changes: Any) -> "Guess":
        return replace(self, evidence=(*self.evidence, reason), **changes)

    def plus(self, points: float, reason: str = "") -> "Guess":
        evidence = (*self.evidence, reason) if reason else self.evidence
        return replace(self, score=self.score + points, evidence=evidence)

    def recast(self, role: Role, points: float, reason: str) -> "Guess":
        """The same words in another role."""
        return replace(self, role=role, concept=None, unit=None, unit_in_words=False).plus(
            points, reason
        )


@dataclass(frozen=True)
class TableContext:
    graph: KnowledgeGraph
    lexicon: Lexicon
    words: frozenset[str]
    """The words of all headers and descriptions, and of the table's description."""
    headers: frozenset[str]
    """The headers, in lower case."""
    languages: tuple[str, ...] = ()
    """Those of the headers, beside English."""

    def mentions(self, words: frozenset[str], least: int = 1) -> bool:
        return len(words & self.words) >= least

    @property
    def is_about_trade(self) -> bool:
        return self.mentions(w.MONEY | w.TRADE)

    def phrases(self, text: str, is_header: bool, without: str = "") -> list[Phrase]:
        """Each spelling of a text, the plainest first. `without` is the part that names a unit."""
        if not is_header:
            return [sentence(text, without)]
        rest = BRACKETS.sub(" ", "".join(text.rsplit(without, 1)) if without else text)
        found = spellings(rest, self.lexicon, self.languages)
        return [phrase("header", text, words, cost) for cost, words in found]


def role_of(unit: Unit) -> Role:
    if unit.currency:
        return "money"
    if unit.dimension or unit.kind not in (None, "fraction", "count"):
        return "measure"
    return "count" if unit.kind == "count" else "ratio"
