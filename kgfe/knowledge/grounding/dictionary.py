"""Read a data dictionary: YAML, JSON, dbt's `schema.yml`, a table, or a data file's own labels."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

from kgfe.errors import InputError
from kgfe.knowledge.grounding import dbt
from kgfe.knowledge.grounding import words as w
from kgfe.tables.documents import DOCUMENTS, once, read_document
from kgfe.tables.reading import Reading, match_names, name_key, tidy_name

Rows = list[list[str]]
_HEADINGS: dict[str, str] = w.DATA["dictionary_headings"]
_GUARDS = {"protected", "exclude", "missing_values", "valid_range"}


def read_dictionary(location: str | PathLike, names: list[str] | None = None) -> Any:
    """The entries of a file. Given the table's column `names`, spare entries are left out."""
    path, model = Path(location), ""
    if not path.exists() and (chosen := re.fullmatch(r"(.+\.ya?ml)#(.+)", str(path))):
        path, model = Path(chosen[1]), chosen[2]

    def interpret(data: Any) -> Any:
        if dbt.is_schema(data):
            return dbt.entries_for(dbt.tables_in(data, path), names, model)
        return _entries_in(data, names)

    is_document = path.suffix.lower() in DOCUMENTS
    entries = read_document(path, interpret) if is_document else _from_table(path, names)
    return _without_spare(entries, names) if names and isinstance(entries, Mapping) else entries


def _without_spare(entries: Mapping[str, Any], names: list[str]) -> Mapping[str, Any]:
    """Leave out entries for other columns. One that looks misspelt stays, to be refused."""
    found = match_names(entries, names)
    described = set(map(name_key, entries))
    bare = [name_key(name) for name in names if name_key(name) not in described]

    def is_spare(name: str, entry: Any) -> bool:
        guards = isinstance(entry, Mapping) and any(map(entry.get, _GUARDS))
        close = get_close_matches(name_key(name), bare, 1, 0.6 if guards else 0.8)
        return not close and name_key(name) not in map(name_key, names)

    return {n: e for n, e in entries.items() if n in found or not (found and is_spare(n, e))}


def _entries_in(data: Any, names: list[str] | None) -> Any:
    """Find the entries: at the top, under a `columns` key, or as records with a `name`."""
    if isinstance(data, Mapping) and isinstance(inner := data.get("columns"), Mapping | list):
        is_an_entry = isinstance(inner, Mapping) and set(inner) <= set(_HEADINGS)
        if not ("columns" in names if names is not None else is_an_entry):
            data = inner
    if data and isinstance(data, list) and all(isinstance(r, dict) and "name" in r for r in data):
        return once((record.pop("name"), record) for record in data)
    if not isinstance(data, Mapping | list):
        raise InputError("Expected a column's name and its description on each line.")
    return data


def _from_table(path: Path, names: list[str] | None) -> dict[str, Any]:
    from kgfe.tables.files import open_source

    with open_source(path, Reading(header=False, totals=False), Reading()) as source:
        if source.reading.described:
            return source.reading.described
        records = [record for chunk in source.chunks for record in chunk.to_pylist()]
        rows = [[tidy_name(str(cell or "")) for cell in record.values()] for record in records]
        rows = [row for row in rows if sum(map(bool, row)) > 1]  # not a title or a section's name
        if source.reading.separator == " " or not rows:
            raise InputError("Expected two columns: a name, and its description.")
        keys, rows = _layout(rows, set(map(name_key, names or ())))
        name = keys.pop("name")
        # Some dictionaries repeat their header, or a row, for each section.
        pairs = dict.fromkeys((row[name], *(row[at] for at in keys.values())) for row in rows)
        return once((own, _entry(list(keys), cells)) for own, *cells in pairs if own)


def _entry(keys: list[str], cells: list[str]) -> dict[str, str]:
    """One row as an entry. A cell such as "n/a" under a key for masks is ignored."""
    return {
        key: cell
        for key, cell in zip(keys, cells, strict=True)
        if key not in ("missing_values", "valid_range") or re.search(r"\d|\[\]", cell)
    }


def _layout(rows: Rows, names: set[str]) -> tuple[dict[str, int], Rows]:
    """The position of each key, and the rows below the header.

    Where the headings do not say, the names stand in the column that holds most of the table's,
    and the descriptions in the column with the most words.
    """
    columns = list(zip(*rows, strict=True))
    known = [len(names.intersection(map(name_key, cells))) for cells in columns]
    headed = [_keys(row) for row in rows[:10]]
    top = next((at for at, keys in enumerate(headed) if "name" in keys and len(keys) > 1), 0)
    keys = headed[top]
    name = known.index(max(known)) if any(known) else keys.get("name", 0)
    is_header = len(keys) > 1 or (keys and name_key(rows[top][name]) not in names)
    if not is_header:
        keys = {}
    keys = {key: at for key, at in keys.items() if at != name} | {"name": name}
    if "description" not in keys and (len(keys) == 1 or "name" not in headed[top]):
        free = [at for at in range(len(columns)) if at not in keys.values()]
        if free:
            keys["description"] = max(free, key=lambda at: len(" ".join(columns[at]).split()))
    return keys, [row for row in rows[top:] if not (is_header and row == rows[top])]


def _keys(row: list[str]) -> dict[str, int]:
    """The first heading of the row that stands for each key."""
    found: dict[str, int] = {}
    for at, cell in enumerate(row):
        text = " ".join(w.split(w.unaccented(cell)))
        for key, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, text, re.VERBOSE):
                found.setdefault(key, at)
                break
    return found
