"""Has a line-up's first language model describe the unknown columns, before the search."""

from typing import Any

import pandas as pd

from kgfe.formula import Column
from kgfe.formula.links import table_of
from kgfe.knowledge.grounding.declarations import UNKNOWN, Entries
from kgfe.proposers.llm.client import read_settings
from kgfe.proposers.llm.column_drafts import Drafter, is_unknown
from kgfe.proposers.llm.conversation import Conversation
from kgfe.proposers.llm.related_tables import is_common, sample_of
from kgfe.search.control import Control
from kgfe.search.gate import Gate
from kgfe.search.lineup import Lineup
from kgfe.search.nested import MIN_ROWS
from kgfe.search.session import Session

STRUCTURAL = ("identifier", "time")
"""Roles that change the folds or the scoring model's inputs, which a model's guess may not."""


def model_drafts(
    session: Session, lineup: Lineup, control: Control, run: str, memory: dict[str, Any]
) -> Entries:
    """Guessed entries, by the names that formulas use. The conversation is left in `memory`."""
    models = [read_settings(seat.settings) for seat in lineup.seats if seat.kind == "llm"]
    model = next((each for each in models if each.describe and not each.blind), None)
    grounding = session.grounding.merged
    columns = grounding.columns
    if not model or session.run.strict or not lineup.enforce or len(session.rows) < MIN_ROWS:
        return {}
    if not any(map(is_unknown, columns.values())):
        return {}
    cells = _sendable(session.gate())
    unknown = {name: each for name, each in cells.items() if is_unknown(columns[name])}
    known = [name for name in cells if columns[name].role != UNKNOWN]
    control.progress(f"Asking {model.model} about unknown columns", 0.05)
    conversation = memory[model.agent] = Conversation(model, control.stopped, run)
    drafter = Drafter(conversation, grounding, session.run.description, known)
    answers = drafter.drafts(unknown, model.max_calls // 2)
    drafts = {n: each for n, each in answers.items() if each and each["role"] not in STRUCTURAL}
    # A column is read in the light of its neighbours, so new words could lift its protection.
    guarded = {
        name: {"protected": each.protected, "guessed": ["protected"], "evidence": [*each.evidence]}
        for name, each in columns.items()
        if each.protected
    }
    return drafts and drafts | guarded


def _sendable(gate: Gate) -> dict[str, pd.Series]:
    """The cells of the columns that break no rule and give no target away."""
    gate.sweep()
    table, links = gate.dataset.table, gate.grounding.links
    cells = {name: table.frame[name] for name in gate.dataset.inputs.names}
    for name in gate.related_columns():
        assert table.events
        events = table.events.tables[str(table_of(name, links))]
        is_key = gate.grounding.related[name].role == "identifier"
        if not (is_key or events.link.own) and is_common(events, name):
            cells[name] = sample_of(events, name).frame[name]
    verdicts = gate.discriminator.judge(list(map(Column, cells)))
    return {
        name: cells[name] for name, verdict in zip(cells, verdicts, strict=True) if verdict.grade
    }
