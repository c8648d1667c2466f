"""Choose among a column's candidates, or abstain."""

from collections.abc import Iterable
from dataclasses import replace

from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding.guess import Guess
from kgfe.knowledge.grounding.lexicon import is_a_role

ENOUGH = 3
"""The points that a role needs."""
ENOUGH_TO_NAME = 3.75
"""A concept needs more, since formulas and units follow from it, and more again if shortened."""
FAR_FETCHED, ENOUGH_IF_FAR_FETCHED = 3, 4
"""A spelling of this cost, such as initials, fits many labels by chance, and needs more points."""


def resolve(candidates: Iterable[Guess], graph: KnowledgeGraph) -> Guess:
    """The best role, if it has enough points and a lead, with the best concept of that role."""
    best, *others = ranked = sorted(
        candidates, key=lambda guess: (not _has_enough(guess), -guess.score)
    )
    if best.role == "unknown":
        return best
    if not _has_enough(best):
        return Guess(evidence=(_doubt(best),) if best.phrase and best.score > 1.5 else ())
    if rival := next((other for other in others if _is_rival(other, best)), None):
        return Guess(evidence=(_doubt(best), _doubt(rival)))
    named = [
        each
        for each in ranked
        if each.concept and each.role == best.role and best.unit in (None, each.unit)
        if each.score >= ENOUGH_TO_NAME + 0.5 * each.shortened
    ]
    return _narrowed(_common(named, graph), named) if named else replace(best, concept=None)


def _has_enough(guess: Guess) -> bool:
    is_far_fetched = guess.phrase is not None and guess.phrase.cost >= FAR_FETCHED
    return guess.score >= (ENOUGH_IF_FAR_FETCHED if is_far_fetched else ENOUGH)


def _is_rival(other: Guess, best: Guess) -> bool:
    """Whether another role is as likely. A guessed spelling casts no doubt on a plain one.

    Where words and bare values are close, as for a count of 0 or 1, either reading will do.
    """
    is_alike = bool(other.phrase) == bool(best.phrase) and other.is_guessed <= best.is_guessed
    return other.role != best.role and is_alike and _ties(best, other)


def _ties(best: Guess, other: Guess) -> bool:
    """Whether the lead is too small. A guessed spelling needs a greater one."""
    return best.score - other.score < (0.75 if best.is_guessed else 0.25)


def _doubt(guess: Guess) -> str:
    name = guess.concept.label if guess.concept else guess.role
    return f"it may be {name!r} ({guess.score:.1f} points): {', '.join(guess.evidence)}"


def _common(named: list[Guess], graph: KnowledgeGraph) -> Guess:
    """The best concept. In a tie, the most specific, or else what the tied have in common."""
    tied = {each.concept: each for each in named[::-1] if each.concept and _ties(named[0], each)}
    for concept, guess in tied.items():
        if all(concept.is_a(other.name) for other in tied):
            return guess
    above = (graph.concepts.get(n) for n in concept.ancestors if all(c.is_a(n) for c in tied))
    common = next((each for each in above if each and each.role and not is_a_role(each)), None)
    return replace(named[0], concept=common)


def _narrowed(chosen: Guess, named: list[Guess]) -> Guess:
    """The chosen concept, or a narrower one that the header names plainly."""
    for other in named:
        above = other.concept.ancestors[1:] if other.concept else ()
        is_plain = other.source == "header" and not other.is_guessed
        if is_plain and chosen.concept and chosen.concept.name in above:
            return chosen.because(other.evidence[0], concept=other.concept)
    return chosen
