"""Grounds the columns of related tables, each table as the main one is."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kgfe.engine.events import Events, RelatedTables
from kgfe.features.histories import as_found
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.grounding import entries, ground
from kgfe.knowledge.grounding.declarations import Entry

SAMPLE_ROWS = 5_000


def with_related(
    grounding: Grounding, history: RelatedTables, declared: dict[str, Entry], **settings: Any
) -> tuple[Grounding, RelatedTables]:
    """The grounding with the related tables' columns, and the tables with those columns' masks.

    `declared` has the user's entries under the names that formulas use.
    """
    found: dict[str, GroundedColumn] = {}
    for table, events in history.tables.items():
        own = grounding.columns if events.link.own else {}
        frame = as_found(_sample(events, own)).frame
        described = {name: declared.get(f"{table}.{name}", {}) for name in frame}
        for name in set(events.link.keys).intersection(frame):
            described[name] = described[name] or {"role": "identifier"}
        columns = {**ground(frame, described, grounding.graph, **settings).columns, **own}
        for name, column in columns.items():
            found[f"{table}.{name}"] = replace(
                column,
                name=f"{table}.{name}",
                parts=frozenset(f"{table}.{part}" for part in column.parts),
            )
    grounding = replace(grounding, related=found, links=history.links)
    masks = entries(grounding)
    tables = {name: replace(events, entries=masks) for name, events in history.tables.items()}
    return grounding, replace(history, tables=tables)


def _sample(events: Events, known: Any) -> pd.DataFrame:
    """Some values of each column that is not `known`. A long table's items stand side by side."""
    parts = {}
    for name in events.columns:
        if (own := name.partition(".")[2]) not in known:
            cells = events.cells(name)
            rows = np.random.default_rng(0).choice(len(cells), min(len(cells), SAMPLE_ROWS), False)
            parts[own] = cells.take(np.sort(rows)).reset_index(drop=True)
    return pd.DataFrame(parts)
