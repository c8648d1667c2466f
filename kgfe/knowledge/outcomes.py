"""Tells from a target's words which bad outcome it is, and which way a concept moves its risk."""

from kgfe.knowledge.concepts import KGFE, Concept
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import words as w

# fmt: off
REVERSING = frozenset(map(w.stem, (
    "no", "non", "not", "never", "without", "free", "good", "repaid", "paid", "alive", "survived",
    "survival", "healthy", "absent", "absence", "negative", "until", "time", "age", "score",
)))
# fmt: on
"""Words with which a high target may be the good end, as in "time to default" or "1 = good"."""


def outcome_of(target: str, graph: KnowledgeGraph) -> Concept | None:
    """The one outcome that a target's name and description speak of. The user's own come first."""
    words = w.stems(w.split(target))
    text = f" {' '.join(words)} "
    named = [
        outcome
        for outcome in graph.outcomes
        for label in (" ".join(w.stems(w.split(each))) for each in outcome.labels)
        if f" {label} " in text and f" to {label} " not in text
    ]
    found = {each for each in named if not each.iri.startswith(KGFE)} or set(named)
    return found.pop() if len(found) == 1 and REVERSING.isdisjoint(words) else None


def direction_of(concept: Concept, outcome: Concept) -> int:
    """1 if the outcome is known to rise with the concept, -1 if to fall, and otherwise 0."""
    for name in concept.ancestors:
        if name in outcome.rises_with or name in outcome.falls_with:
            return (name in outcome.rises_with) - (name in outcome.falls_with)
    return 0
