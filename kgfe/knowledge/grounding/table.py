"""Ground a whole table."""

import pandas as pd

from kgfe.errors import InputError
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.graph import KnowledgeGraph, load_graph
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.bodies import body_units
from kgfe.knowledge.grounding.column import ground_column
from kgfe.knowledge.grounding.declarations import Columns, Entry, read_entries
from kgfe.knowledge.grounding.families import find_families
from kgfe.knowledge.grounding.guess import Context
from kgfe.knowledge.grounding.lexicon import lexicon_of
from kgfe.knowledge.grounding.places import find_places
from kgfe.knowledge.grounding.values import Values, look_at, sample_of


def ground(
    frame: pd.DataFrame | None,
    columns: Columns = None,
    graph: KnowledgeGraph | None = None,
    *,
    description: str = "",
    strict: bool = False,
) -> Grounding:
    """Give each column a role, a unit and a concept, with the evidence for them.

    Without a frame, the columns are those described. If `strict`, nothing is guessed but which
    columns are protected, and which are identifiers.
    """
    graph = graph or load_graph()
    entries = read_entries(columns, None if frame is None else frame.columns)
    values = dict.fromkeys(entries, Values()) if frame is None else _values(frame, entries)
    texts = [description or "", *values, *(e.get("description", "") for e in entries.values())]
    lexicon = lexicon_of(graph)
    written = [word for text in texts for word in w.split(text)]
    written += [
        part for name in values for word in w.split(name) for part in w.unglue(word, lexicon.known)
    ]
    words = frozenset(map(w.stem, w.spelt_out(written)))
    context = Context(graph, lexicon, words, frozenset(map(str.lower, values)))
    grounded = {
        name: ground_column(name, entries.get(name, {}), seen, context, strict)
        for name, seen in values.items()
    }
    if not strict:
        grounded |= body_units(grounded, entries, values, graph)
    families = find_families(grounded, entries, strict)
    return Grounding(graph, grounded, families, find_places(grounded))


def is_count(name: str | None, description: str, graph: KnowledgeGraph) -> bool:
    """Whether its words alone say that a column counts something."""
    return (
        name is not None and ground(None, {name: description}, graph).columns[name].role == "count"
    )


def _values(frame: pd.DataFrame, entries: dict[str, Entry]) -> dict[str, Values]:
    values = {}
    for (label, column), (_, sample) in zip(frame.items(), sample_of(frame).items(), strict=True):
        if (name := str(label)) in values:
            raise InputError(f"The table has two columns named {name!r}.")
        missing = tuple(entries.get(name, {}).get("missing_values", ()))
        values[name] = look_at(column, sample, missing)
    return values
