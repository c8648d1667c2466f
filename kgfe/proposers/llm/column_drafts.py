"""A model's descriptions of the columns that grounding left unknown. Each is marked as a guess."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pandas as pd

from kgfe.engine.design import as_typed
from kgfe.formula import Table
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.concepts import ROLES
from kgfe.knowledge.grounding import Annotation, entries, ground
from kgfe.knowledge.grounding.declarations import UNKNOWN, Entries, Entry, merged
from kgfe.knowledge.retrieval import count_tokens
from kgfe.proposers.llm.client import ModelError, read_settings
from kgfe.proposers.llm.column_statistics import summary
from kgfe.proposers.llm.conversation import Conversation
from kgfe.proposers.llm.replies import objects_with
from kgfe.proposers.llm.schema import Schema, array, choice, record, text
from kgfe.proposers.llm.text import MAX_DESCRIPTION, one_line, prefix_within, render
from kgfe.tables.dtypes import with_dates, with_numbers
from kgfe.tables.frames import as_frame

TOKENS_PER_ANSWER = 55
MAX_COLUMNS = 40
"""In one call."""
NAMES_SHARE = 0.15
"""The share of the context for the names of the other columns."""


@dataclass
class Drafter:
    conversation: Conversation
    grounding: Grounding
    description: str
    """What the table is about."""
    known: Sequence[str]
    """The other columns that may be named, by which a model can place an abbreviation."""

    def drafts(self, cells: Mapping[str, pd.Series], calls: int) -> Entries:
        """An entry for each column that the model answers on. It is empty if it settles nothing."""
        found = {}
        for batch in islice(self._batches(cells), calls):
            self.conversation.send(*self._request(batch), TOKENS_PER_ANSWER * len(batch))
            for answer in self.conversation.receive(lambda r: objects_with(("column",), r.text)):
                if isinstance(name := answer["column"], str) and name in batch:
                    found[name] = self._draft(self.grounding.columns[name], cells[name], answer)
        return found

    def _batches(self, cells: Mapping[str, pd.Series]) -> Iterator[dict[str, str]]:
        lines = {name: self._line(name, cells[name]) for name in cells}
        room = self.conversation.settings.context - count_tokens(self._request({})[0])
        while lines:
            costs = (count_tokens(f"{n} {n} {lines[n]}") + TOKENS_PER_ANSWER for n in lines)
            names = prefix_within(list(lines), costs, room) or list(lines)[:1]
            yield {name: lines.pop(name) for name in names[:MAX_COLUMNS]}

    def _line(self, name: str, cells: pd.Series) -> str:
        said = one_line(self.grounding.columns[name].description, MAX_DESCRIPTION)
        return "; ".join(filter(None, [said, summary(as_typed(Table(cells.to_frame()), name))]))

    def _request(self, lines: dict[str, str]) -> tuple[str, Schema]:
        budget = NAMES_SHARE * self.conversation.settings.context
        form = {key: f"<{key}>" for key in ("column", "description", "role", "unit")}
        prompt = render(
            "annotate",
            description=one_line(self.description, 600),
            known=prefix_within(self.known, (count_tokens(n) + 1 for n in self.known), budget),
            columns=lines,
            roles=ROLES,
            example=json.dumps({"columns": [form]}),
        )
        answer = record(
            column=choice(list(lines)),
            description=text(MAX_DESCRIPTION),
            role=choice(ROLES),
            unit=text(20),
        )
        return prompt, record(columns=array(answer, len(lines)))

    def _draft(self, column: GroundedColumn, cells: pd.Series, answer: Mapping[str, Any]) -> Entry:
        """The model's words, and its role and unit where the words alone do not settle them."""
        graph, model = self.grounding.graph, self.conversation.settings.model
        words, role, unit = (_field(answer, key) for key in ("description", "role", "unit"))
        if role not in ROLES:
            return {}
        said = {"description": words} if words and not column.description else {}
        measured = {"unit": unit} if unit and not column.unit and graph.find_unit(unit) else {}

        def read(draft: Entry) -> GroundedColumn:
            entry = {"description": column.description} | draft | {"guessed": list(draft)}
            table = cells.to_frame(), {column.name: entry}, graph
            return ground(*table, description=self.description).columns[column.name]

        draft, found = said, read(said)
        if not (found.unit_in_words or found.protected):
            draft = said | measured | ({} if found.concept else {"role": role})
            found = read(draft)
        if found.role == UNKNOWN and not found.protected:
            return {}
        draft |= {"role": found.role} | ({"protected": found.protected} if found.protected else {})
        evidence = f"model-labelled by {model}: confirm or correct it"
        return draft | {"guessed": list(draft), "evidence": [evidence]}


def _field(answer: Mapping[str, Any], key: str) -> str:
    said = one_line(answer[key], MAX_DESCRIPTION) if isinstance(answer.get(key), str) else ""
    return "" if said.lower().rstrip(".") == UNKNOWN else said


def is_unknown(column: GroundedColumn) -> bool:
    """Whether a model may be asked what it means."""
    is_open = column.role == UNKNOWN and "role" not in column.declared
    return is_open and not (column.exclude or column.protected)


def with_drafts(stated: Entries, drafts: Entries) -> Entries:
    """The entries, with the drafts in place of their gaps and guesses."""
    found = merged(stated, drafts)
    return found | {name: found[name] | {"evidence": drafts[name]["evidence"]} for name in drafts}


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
    columns = dict(grounding.columns)
    unknown = {name: frame[name] for name in columns if is_unknown(columns[name])}
    known = [
        name
        for name, column in columns.items()
        if column.role not in (UNKNOWN, "identifier") and not (column.exclude or column.protected)
    ]
    with closing(Conversation(settings)) as conversation:
        drafter = Drafter(conversation, grounding, description, known)
        answers = drafter.drafts(unknown, settings.max_calls)
    note = conversation.facts().get("note", "")
    if unknown and not answers:
        raise ModelError(f"{settings.agent} drafted no column. {note}".strip())

    drafts = {name: draft for name, draft in answers.items() if draft}
    stated = entries(grounding)
    for name in drafts:
        # A guess that the unit or the concept is unknown would hold against the new words.
        stated[name] = {key: value for key, value in stated[name].items() if value != UNKNOWN}
    drafted = ground(frame, with_drafts(stated, drafts), grounding.graph, description=description)
    columns |= {name: drafted.columns[name] for name in drafts}
    silence = f"{settings.model} gave no answer. {note}".strip()
    columns |= {name: columns[name].because(silence) for name in unknown.keys() - answers.keys()}
    return replace(annotation, grounding=replace(grounding, columns=columns))
