"""Ground a whole table."""

from dataclasses import replace

import pandas as pd

from kgfe.errors import InputError
from kgfe.knowledge.columns import Code, GroundedColumn, Grounding
from kgfe.knowledge.graph import KnowledgeGraph, load_graph
from kgfe.knowledge.grounding.column_groups import find_families, find_places
from kgfe.knowledge.grounding.declarations import Columns, Entries, Entry, read_entries
from kgfe.knowledge.grounding.guess import AMOUNTS
from kgfe.knowledge.grounding.meanings import TableMeanings
from kgfe.knowledge.grounding.missing_codes import OPEN, Range, counted, guessed_codes
from kgfe.knowledge.grounding.one_column import ground_column
from kgfe.knowledge.grounding.people import body_units
from kgfe.knowledge.grounding.plausibility import bounds
from kgfe.knowledge.grounding.protected_attributes import protected_recodings, unread_warning
from kgfe.knowledge.grounding.relations import amounts_of
from kgfe.knowledge.grounding.value_summary import FEW_LEVELS, Values, look_at, sample_of


def ground(
    frame: pd.DataFrame | None,
    columns: Columns = None,
    graph: KnowledgeGraph | None = None,
    *,
    description: str = "",
    strict: bool = False,
) -> Grounding:
    """Give each column a role, a unit and a concept, with the evidence for them.

    Parameters
    ----------
    frame : DataFrame or None
        The table. Without one, the columns are those described.
    columns : mapping, list or path, optional
        A description or an entry for each column: by name, by position or in a file.
    graph : KnowledgeGraph, optional
        From `load_graph`. By default, the bundled ontologies.
    description : str
        What the table is about.
    strict : bool
        Guess only which columns are protected or identifiers, and no code for a missing value.

    Examples
    --------
    >>> column = ground(None, {"ht": "Body height, in cm"}).columns["ht"]
    >>> column.role, column.unit.text, column.concept.name
    ('measure', 'cm', 'BodyHeight')
    """
    graph = graph or load_graph()
    entries = read_entries(columns, None if frame is None else frame.columns)
    values, codes = dict.fromkeys(entries, Values()), {}
    if frame is not None:
        if not strict:
            codes = {str(n): _codes(cells, entries.get(str(n), {})) for n, cells in frame.items()}
        values = _values(frame, entries, codes)
    amounts = {} if frame is None else amounts_of(sample_of(frame))
    meanings = TableMeanings(entries, values, amounts, graph, description)
    grounded = {n: ground_column(n, entries.get(n, {}), meanings, strict) for n in values}
    if not strict:
        grounded |= body_units(grounded, entries, values, graph)
    if frame is not None:
        sums = [
            trio for trio in meanings.table.sums if all(grounded[n].role in AMOUNTS for n in trio)
        ]
        for name, (_, cells) in zip(values, frame.items(), strict=True):
            concept, unit = grounded[name].concept, grounded[name].unit
            if not strict and concept and (plausible := bounds(concept, unit, graph)):
                codes[name] = _codes(cells, entries.get(name, {}), plausible)
            column = _masking(grounded[name], cells, codes.get(name, ()))
            levels = values[name].labels[:FEW_LEVELS]
            column = replace(column, highest=float(values[name].readings.max(initial=0)))
            parts = frozenset(part for total, *own in sums if total == name for part in own)
            grounded[name] = replace(
                column, levels=levels, parts=parts, looks_coded=values[name].looks_coded
            )
    grounded |= protected_recodings(grounded, values)
    families = find_families(grounded, entries, strict)
    warning = unread_warning(grounded, meanings.context)
    return Grounding(graph, grounded, families, find_places(grounded), warning)


def _codes(cells: pd.Series, entry: Entry, plausible: Range = OPEN) -> tuple[Code, ...]:
    """The plain codes of a column, if its entry leaves them open."""
    if "missing_values" in entry or entry.get("role") in ("category", "identifier"):
        return ()
    found = guessed_codes(cells, entry.get("description", ""), plausible)
    return tuple(code for code in found if not _is_vouched(code, *entry.get("valid_range", ())))


def _is_vouched(code: Code, low: float | None = None, high: float | None = None) -> bool:
    """Whether a `valid_range` with two ends takes the number in."""
    return not (isinstance(code, str) or low is None or high is None) and low <= code <= high


def _masking(column: GroundedColumn, cells: pd.Series, codes: tuple[Code, ...]) -> GroundedColumn:
    if not codes or column.role == "identifier":
        return column
    masked = counted(cells, codes)
    reason = f"masked as missing, since far from the other values: {masked}"
    return column.because(reason, missing_values=codes, masked=masked)


def _values(
    frame: pd.DataFrame, entries: Entries, codes: dict[str, tuple[Code, ...]]
) -> dict[str, Values]:
    values = {}
    for (label, column), (_, sample) in zip(frame.items(), sample_of(frame).items(), strict=True):
        if (name := str(label)) in values:
            raise InputError(f"The table has two columns named {name!r}.")
        missing = entries.get(name, {}).get("missing_values", codes.get(name, ()))
        values[name] = look_at(column, sample, missing)
    return values
