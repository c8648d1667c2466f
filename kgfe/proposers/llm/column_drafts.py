"""A model's draft of the columns that grounding left unknown, for the user to confirm."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from kgfe.engine.design import as_typed
from kgfe.formula import Table
from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.concepts import ROLES, Concept
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import Annotation, entries, ground
from kgfe.knowledge.grounding.declarations import UNKNOWN, Entry
from kgfe.knowledge.retrieval import count_tokens
from kgfe.proposers.llm.client import ModelError, read_settings
from kgfe.proposers.llm.column_statistics import summary
from kgfe.proposers.llm.conversation import Conversation
from kgfe.proposers.llm.replies import objects_with
from kgfe.proposers.llm.schema import Schema, array, choice, record
from kgfe.proposers.llm.text import one_line, prefix_within, render
from kgfe.tables.dtypes import with_dates, with_numbers
from kgfe.tables.frames import as_frame

COLUMNS_PER_CALL = 8
TOKENS_PER_COLUMN = 50
CONCEPTS_SHARE = 0.3
"""The share of the context for the list of concepts."""


def draft_columns(
    annotation: Annotation, X: Any, model: str | Mapping[str, Any], description: str = ""
) -> Annotation:
    """Ask a model about an annotation's unknown columns, and return a copy with its guesses.

    Each guess is marked model-labelled. Names, descriptions and summaries are sent, but no rows.

    Parameters
    ----------
    annotation : Annotation
        What `kgfe.annotate` returned for `X`.
    X : data frame
        The table.
    model : str or mapping
        A model's name, or its settings, as in an entry of `FeatureEngineer(llms=...)`.
    description : str, optional
        What the table is about.

    Examples
    --------
    When every column is known, as here, no call is made.

    >>> import kgfe, pandas as pd
    >>> X = pd.DataFrame({"ht": [1.62, 1.75, 1.81]})
    >>> annotation = kgfe.annotate(X, {"ht": "Body height, in m"})
    >>> draft_columns(annotation, X, "my-model") == annotation
    True
    """
    settings, grounding = read_settings(model), annotation.grounding
    frame = with_dates(with_numbers(as_frame(X)))[0][list(grounding.columns)]
    unknown = {name: column for name, column in grounding.columns.items() if _is_unknown(column)}
    table = Table(frame)
    lines = {name: _line(each, summary(as_typed(table, name))) for name, each in unknown.items()}
    with closing(Conversation(settings)) as conversation:
        answers = dict(_answers(conversation, lines, description, grounding.graph))
    note = conversation.facts().get("note", "")
    if unknown and not answers:
        raise ModelError(f"{settings.agent} drafted no column. {note}".strip())

    graph, written, columns = grounding.graph, entries(grounding), dict(grounding.columns)
    drafts = {name: _draft(answers.get(name, {}), each, graph) for name, each in unknown.items()}
    written = {name: entry | drafts.get(name, {}) for name, entry in written.items()}
    drafted = ground(frame, written, graph, description=description).columns
    for name, column in unknown.items():
        if _is_consistent(drafts[name], drafted[name]):
            evidence = f"model-labelled by {settings.model}: confirm or correct it"
            columns[name] = replace(drafted[name], evidence=(evidence,))
        elif name not in answers:
            evidence = f"{settings.model} gave no answer. {note}".strip()
            columns[name] = replace(column, evidence=(*column.evidence, evidence))
    return replace(annotation, grounding=replace(grounding, columns=columns))


def _answers(
    conversation: Conversation, lines: dict[str, str], description: str, graph: KnowledgeGraph
) -> Iterator[tuple[str, dict[str, Any]]]:
    names = list(lines)
    for start in range(0, len(names), COLUMNS_PER_CALL):
        batch = {name: lines[name] for name in names[start : start + COLUMNS_PER_CALL]}
        request = _request(batch, description, graph, conversation.settings.context)
        conversation.send(*request, TOKENS_PER_COLUMN * len(batch))
        for answer in conversation.receive(lambda reply: objects_with(("column",), reply.text)):
            if isinstance(answer["column"], str) and answer["column"] in batch:
                yield answer["column"], answer


def _is_unknown(column: GroundedColumn) -> bool:
    return column.role == UNKNOWN and "role" not in column.declared and not column.exclude


def _line(column: GroundedColumn, values: str) -> str:
    return "; ".join(filter(None, [one_line(column.description, 140), values]))


def _request(
    lines: dict[str, str], description: str, graph: KnowledgeGraph, context: int
) -> tuple[str, Schema]:
    texts = [description, *(f"{name} {line}" for name, line in lines.items())]
    concepts = _nearest(graph, texts, CONCEPTS_SHARE * context)
    names = [concept.name for concept in concepts]
    units = sorted({unit for each in concepts for unit in (each.unit, *each.also_in) if unit})
    form = {"column": "<column>", "concept": "<concept>", "role": "<role>", "unit": "<unit>"}
    prompt = render(
        "annotate",
        description=one_line(description, 600),
        columns=lines,
        roles=ROLES,
        concepts=names,
        units=units,
        example=json.dumps({"columns": [form]}),
    )
    answer = record(
        column=choice(list(lines)),
        concept=choice([*names, UNKNOWN]),
        role=choice(ROLES),
        unit=choice([*units, UNKNOWN]),
    )
    return prompt, record(columns=array(answer, len(lines)))


def _nearest(graph: KnowledgeGraph, texts: list[str], budget: float) -> list[Concept]:
    """The concepts that fit the budget: the closest by trigrams first, then the most general."""
    wanted = [_trigrams([text]) for text in texts]

    def distance(concept: Concept) -> tuple[float, int]:
        own = _trigrams([concept.label, *concept.abbreviations])
        shared = max(len(own & each) for each in wanted) / max(len(own), 1)
        return -shared * (shared > 0.3), len(concept.ancestors)

    ranked = sorted((c for c in graph.concepts.values() if c.labels), key=distance)
    return prefix_within(ranked, (count_tokens(each.name) + 1 for each in ranked), budget)


def _trigrams(texts: Iterable[str]) -> set[str]:
    return {text.lower()[at : at + 3] for text in texts for at in range(len(text) - 2)}


def _draft(answer: Mapping[str, Any], column: GroundedColumn, graph: KnowledgeGraph) -> Entry:
    """The answer's terms that the graph knows. They only fill gaps, so that no ban is lifted."""
    role, concept, unit = (str(answer.get(key)) for key in ("role", "concept", "unit"))
    known = {
        "role": role in ROLES and role,
        "concept": concept in graph.concepts and not column.concept and concept,
        "unit": graph.find_unit(unit) is not None and not column.unit and unit,
    }
    return {key: value for key, value in known.items() if value and key not in column.declared}


def _is_consistent(draft: Entry, column: GroundedColumn) -> bool:
    """Whether grounding kept the whole draft. If it dropped a part, the rest is suspect too."""
    concept = column.concept and column.concept.name
    whole = draft.get("concept", concept) == concept and ("unit" not in draft or column.unit)
    return bool(draft and whole and column.role != UNKNOWN)
