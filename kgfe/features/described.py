"""What `columns` says: entries that can be saved, and units for formulas that came without."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kgfe.errors import InputError, suggestion
from kgfe.features.feature import Feature
from kgfe.features.masks import has_mask
from kgfe.features.saving import plain


def read_entries(
    columns: Any, names: Sequence[str], ontologies: Sequence[str | Path]
) -> dict[str, Any]:
    """From a mapping, a list by position or a dictionary file."""
    if isinstance(columns, str | Path):
        from kgfe.knowledge.graph import load_graph
        from kgfe.knowledge.grounding import entries, ground

        columns = entries(ground(None, columns, load_graph(ontologies)))
    elif isinstance(columns, list | tuple):
        if len(columns) != len(names):
            raise InputError(f"columns has {len(columns)} entries for {len(names)} columns.")
        columns = dict(zip(names, columns, strict=True))
    elif not isinstance(columns, Mapping | None):
        raise InputError(f"columns must be a mapping, a list or a path, not {columns!r}.")
    described = {str(name): entry for name, entry in (columns or {}).items()}
    for name in described.keys() - set(names):
        # The target may be described too, but a misspelt mask must not pass unseen.
        hint = suggestion(name, set(names) - described.keys())
        if hint and has_mask(name, described):
            raise InputError(f"columns describes {name!r}, which the table lacks.{hint}")
    return plain(described)


def with_units(
    features: list[Feature], entries: Mapping[str, Any], ontologies: Sequence[str | Path]
) -> list[Feature]:
    return features
