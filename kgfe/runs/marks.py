"""The unit that a sign in a file's cells shows, as in $1,200 or 12%."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import ground
from kgfe.knowledge.grounding.declarations import Entry
from kgfe.knowledge.grounding.guess import role_of
from kgfe.knowledge.grounding.statements import LIKE
from kgfe.knowledge.units import Unit
from kgfe.tables.reading import Reading


def with_marks(
    frame: pd.DataFrame,
    entries: dict[str, Entry],
    reading: Reading,
    ontologies: Sequence[str | Path] = (),
    description: str = "",
) -> dict[str, Entry]:
    """`entries`, with each column's sign as its guessed unit where the user states none."""
    signs = {name: spelling.symbol for name, spelling in reading.columns.items() if spelling.symbol}
    if not (marked := [name for name in frame.columns if name in signs]):
        return entries
    graph, entries = load_graph(ontologies), dict(entries)
    present = {name: entry for name, entry in entries.items() if name in frame}
    columns = ground(frame, present, graph, description=description).columns
    for name in marked:
        column, entry = columns[name], entries.get(name, {})
        if unit := _unit(column, entry, graph.unit(signs[name])):
            # The reasons for a guess that the sign overrules would now mislead.
            kept = column.evidence if column.role == "money" and signs[name] != "%" else ()
            evidence = [line for line in kept if not line.startswith("no currency")]
            entries[name] = entry | {
                "unit": unit,
                "guessed": [*entry.get("guessed", ()), "unit"],
                "evidence": [*evidence, f"its cells are written with {signs[name]}"],
            }
    return entries


def _unit(column: GroundedColumn, entry: Entry, mark: Unit) -> str | None:
    """None leaves the column as it is. A currency keeps the period and scale that words gave."""
    contradicted = column.declared & {"role", "concept"} and column.role != role_of(mark)
    if "unit" in column.declared or contradicted:
        return None
    own = LIKE + column.unit_like if column.unit_like else column.unit and column.unit.text
    if mark.currency and own and "money" in own:
        return own.replace("money", mark.currency)
    worded = any("states the unit" in line for line in column.evidence)
    return None if worded or (own and own == entry.get("unit")) else mark.text
