"""What the rest of a table says of a column: its topic, like columns and related values."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from kgfe.formula import columns_of
from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.guess import AMOUNTS, LABELS, Guess, TableContext
from kgfe.knowledge.grounding.plausibility import range_points
from kgfe.knowledge.grounding.relations import find_logarithms, find_sums
from kgfe.knowledge.grounding.value_evidence import RESCALED
from kgfe.knowledge.grounding.value_summary import Values

FIRM = 4.5
"""With these points a column's best candidate is evidence for others, and needs none."""
TOPIC = 2.5
"""For a shortened concept that is on the table's topic."""
PARTNER = 1
"""For one that shares a formula with another column's concept."""
SIBLINGS = 2.25
"""For the role of the columns with like values and a word in common."""
PEERS = 1.1
"""For the role of most columns with like values."""
_NUMBERS = ("whole", "large", "continuous", "fractions")


class TableEvidence:
    def __init__(
        self,
        best: dict[str, Guess],
        values: dict[str, Values],
        amounts: dict[str, np.ndarray],
        context: TableContext,
    ) -> None:
        """`best` holds each column's best candidate, before this evidence."""
        self.values, self.context = values, context
        self.firm = {name: g for name, g in best.items() if g.phrase and g.score >= FIRM}
        self.sums, self.logarithms = find_sums(amounts), find_logarithms(amounts)
        self.scales = Counter(seen.scale for seen in values.values())
        self.votes: dict[str, dict[str, float]] = defaultdict(dict)
        """For each topic, the columns that speak for it. Two doubtful ones count as one."""
        self.partners: dict[str, dict[str, Concept]] = defaultdict(dict)
        self.roles: dict[tuple[str, str], Counter] = defaultdict(Counter)
        for name, guess in best.items():
            for topic in _topics_of(guess.concept) if guess.score >= 2 else ():
                self.votes[topic][name] = 1 if name in self.firm else 0.5
        for name, guess in self.firm.items():
            for key in ("", *_stems(name)):
                self.roles[values[name].shape, key][guess.role] += 1
            if guess.concept:
                for partner in _partners(context.graph).get(guess.concept.name, ()):
                    self.partners[partner][name] = guess.concept
        small = [(g, values[n]) for n, g in self.firm.items() if values[n].below_one]
        exact = {
            g.concept for g, seen in small if g.role in AMOUNTS and seen.low == 0 < seen.high == 1
        }
        self.is_normalised = len(exact) > 2 or any(RESCALED in g.evidence for g, _ in small)

    def weigh(self, name: str, candidates: list[Guess]) -> list[Guess]:
        """The column's candidates with this evidence, and those that it adds."""
        topics = [
            topic
            for topic, own in w.TOPICS.items()
            if self.context.mentions(own.words, 2)
            or sum(self.votes[topic].values()) - self.votes[topic].get(name, 0) >= 1
        ]
        support = dict(self._like_columns(name))
        weighed = []
        for guess in candidates:
            if guess.role in AMOUNTS and guess.source == "header" and self._is_normalised(name):
                guess = guess.recast("score", 1, RESCALED).because("so do others of the table")
            elif guess.concept and guess.shortened and guess.role not in LABELS:
                guess = self._in_company(name, guess, guess.concept, topics)
            elif guess.role in support and guess.score < FIRM:
                guess = guess.plus(*support[guess.role])
            weighed += [guess, *self._senses(name, guess, topics)]
        return [*weighed, *self._from_relations(name)]

    def _is_normalised(self, name: str) -> bool:
        return self.is_normalised and self.values[name].below_one

    def _in_company(self, name: str, guess: Guess, concept: Concept, topics: list[str]) -> Guess:
        if topic := next((topic for topic in topics if topic in _topics_of(concept)), None):
            share = (
                1 if guess.score < FIRM else 0.25
            )  # A firm reading must not outweigh a plain one.
            guess = guess.plus(share * TOPIC, f"the table is about {topic}")
            if other := next(
                (c for n, c in self.partners[concept.name].items() if n != name), None
            ):
                guess = guess.plus(share * PARTNER, f"it goes with the table's {other.label}")
        return guess

    def _senses(self, name: str, guess: Guess, topics: list[str]) -> Iterator[Guess]:
        """The sense that a topic gives a bare noun: among weather data, the air's temperature."""
        graph, noun = self.context.graph, " ".join(guess.phrase.nouns if guess.phrase else ())
        is_bare = guess.concept and noun in (*guess.concept.labels, *guess.concept.abbreviations)
        for topic in topics if is_bare else ():
            sense = graph.concepts.get(w.TOPICS[topic].senses.get(noun, ""))
            if sense and sense.role == guess.role:
                points = 0.75 + min(range_points(sense, self.values[name], graph), 0)
                yield replace(guess, concept=sense).plus(points, f"the table is about {topic}")

    def _like_columns(self, name: str) -> Iterator[tuple[str, tuple[float, str]]]:
        """The points for the role that the columns with like values agree on."""
        shape, stems = self.values[name].shape, _stems(name)
        if shape not in _NUMBERS or name in self.firm or not stems - w.OPAQUE:
            return
        for key in ("", *sorted(stems)):
            roles = self.roles[shape, key]
            for role, count in roles.most_common(1):
                if key and count == roles.total():
                    yield role, (SIBLINGS, f"so are the like columns with {key!r} in their names")
                elif not key and count >= max(2, 0.75 * roles.total()):
                    yield role, (PEERS, "so are most like columns of the table")

    def _from_relations(self, name: str) -> Iterator[Guess]:
        if name in self.logarithms:
            yield Guess("score").plus(9, f"it is the logarithm of {self.logarithms[name]}")
        for trio in (trio for trio in self.sums if name in trio):
            roles = {
                self.firm[other].role for other in trio if other != name and other in self.firm
            }
            if len(roles) == 1 and roles <= set(AMOUNTS):
                yield Guess(roles.pop()).plus(4, "{} is {} plus {} in every row".format(*trio))
        if (scale := self.values[name].scale) and self.scales[scale] > 2:
            yield Guess("score").plus(4, f"it shares the scale {scale} with other columns")


def _stems(name: str) -> set[str]:
    return {word for word in w.stems(w.split(name)) if word[2:] and word.isalpha()} - w.QUALIFIERS


@cache
def _topics_of(concept: Concept | None) -> list[str]:
    words = w.stems(w.split(" ".join((concept.label, *concept.labels)))) if concept else []
    return [topic for topic, own in w.TOPICS.items() if own.words.intersection(words)]


@lru_cache(maxsize=4)
def _partners(graph: KnowledgeGraph) -> dict[str, set[str]]:
    """For each concept, those that stand in a formula with it."""
    found: dict[str, set[str]] = defaultdict(set)
    for concept in graph.concepts.values():
        for formula in concept.formulas:
            for name in (names := {concept.name, *columns_of(formula)}):
                found[name] |= names - {name}
    return found
