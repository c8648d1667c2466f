"""The name and the sentence under which a feature meets its reviewer."""

import re
from collections import Counter

from kgfe.discriminator.verdict import Verdict
from kgfe.features import name_for
from kgfe.formula import Call, Node, columns_of, to_words
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.concepts import Concept

MAX_LABEL = 70
MAX_STEPS_READ = 3
"""A longer formula that has a name is told by its inputs."""
ASIDE = re.compile(r"[,;:]\s|\s[(\[]|\.(?:\s|$)|\n")


def plain_name(verdict: Verdict, suggested: str | None = None) -> str:
    """The concept's name, or a language model's if it has any letter, or the formula spelt out."""
    if concept := _formula_concept(verdict):
        return name_for(verdict.formula, concept.name)
    usable = suggested and any(map(str.isalpha, suggested))
    return name_for(verdict.formula, suggested if usable else None)


def explain(verdict: Verdict, grounding: Grounding) -> str:
    node, concept = verdict.formula, _formula_concept(verdict)
    labels = _labels(node, grounding)
    if concept is None:
        words = _read_aloud(node, labels)
        starts_with_header = any(words.startswith(name) for name in labels)
        return f"{words if starts_with_header else _capital(words)}."
    *others, last = labels.values()
    inputs = f"{', '.join(others)} and {last}" if others else last
    how = f": {_read_aloud(node, labels)}" if node.size <= MAX_STEPS_READ else f", from {inputs}"
    return f"{_capital(concept.label)}{how}. {concept.meaning}".strip()


def _formula_concept(verdict: Verdict) -> Concept | None:
    """A calendar part or a distance says more by its columns than by its concept."""
    return verdict.concept if verdict.concept and verdict.concept.formulas else None


def _read_aloud(node: Node, labels: dict[str, str]) -> str:
    if isinstance(node, Call) and node.operator == "clip":
        inner, low, high = (to_words(arg, labels) for arg in node.args)
        return f"{inner}, held between {low} and {high}"
    return to_words(node, labels)


def _labels(node: Node, grounding: Grounding) -> dict[str, str]:
    """Columns that share a label within the table keep their headers beside it."""
    labels = {name: _label(column) for name, column in grounding.columns.items()}
    counts = Counter(labels.values())
    return {
        name: labels[name] if counts[labels[name]] == 1 else f"{labels[name]} [{name}]"
        for name in columns_of(node)
    }


def _label(column: GroundedColumn) -> str:
    """The description up to its first aside, unless that only lists codes ("1 if ...")."""
    opening = ASIDE.split(column.description.strip())[0]
    if opening[:1].isalpha() and len(opening) <= MAX_LABEL:
        return opening[0].lower() + opening[1:] if opening[1:2].islower() else opening
    # Concepts such as "count" or "category" say less than a header does.
    specific = column.concept and column.concept.label.lower() != column.role
    if column.concept and specific and column.role not in ("time", "category", "flag"):
        return column.concept.label
    return column.name


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
