"""Read the descriptions of columns from dbt's `schema.yml`."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from kgfe.errors import InputError, suggestion
from kgfe.tables.documents import once
from kgfe.tables.reading import match_names

Tables = dict[str, dict[str, dict[str, Any]]]
_SECTIONS = ("models", "seeds", "snapshots", "sources")
_META_KEYS = ("unit", "protected", "missing_values", "valid_range")
"""Read straight from `meta`. Other keys, such as `role`, may be another tool's."""
_DOC_CALL = re.compile(r"""\{\{-?\s*doc\([^()]*?["'](\w+)["']\s*\)\s*-?\}\}""")
_DOC_BLOCK = re.compile(r"\{%-?\s*docs\s+(\w+)\s*-?%\}(.*?)\{%-?\s*enddocs\s*-?%\}", re.S)


def is_schema(data: Any) -> bool:
    """Whether a YAML document has dbt's form."""
    return isinstance(data, Mapping) and any(_named(data, section) for section in _SECTIONS)


def tables_in(schema: Any, path: Path) -> Tables:
    """The column entries of each model, seed, snapshot and source table of the file at `path`."""
    blocks = cache(lambda: _doc_blocks(path))

    def entry(column: Mapping) -> dict[str, Any]:
        text = str(column.get("description") or "")
        text = _DOC_CALL.sub(lambda call: blocks().get(call[1], ""), text)
        meta = _part(column, "meta") | _part(_part(column, "config"), "meta")
        stated = {key: meta[key] for key in _META_KEYS if key in meta}
        return {"description": " ".join(text.split())} | stated | _part(meta, "kgfe")

    found: Tables = {}
    for table in _tables(schema):
        columns = once((column["name"], entry(column)) for column in _named(table, "columns"))
        found[str(table["name"])] = columns | found.get(str(table["name"]), {})
    return found


def entries_for(tables: Tables, names: list[str] | None, model: str = "") -> dict[str, Any]:
    """The entries of the named model, or else of the models that share the most of these columns.

    Other models fill in the columns that those leave out.
    """
    if model:
        if model not in tables:
            raise InputError(f"There is no model {model!r}.{suggestion(model, tables)}")
        return tables[model]
    shared = {table: len(match_names(columns, names or ())) for table, columns in tables.items()}
    found: dict[str, Any] = {}
    owners: dict[str, str] = {}
    for table in sorted(tables, key=lambda table: -shared[table]):
        wanted = tables[table] if names is None else match_names(tables[table], names)
        for column in wanted:
            name = column if names is None else wanted[column]
            entry, owner = tables[table][column], owners.get(str(name))
            if entry == {"description": ""}:
                continue
            if owner is None:
                found[str(name)], owners[str(name)] = entry, table
            elif shared[owner] == shared[table] and found[str(name)] != entry:
                raise InputError(
                    f"The models {owner!r} and {table!r} describe {column!r} differently. "
                    f"Name one after the path, as in schema.yml#{owner}."
                )
    if not any(shared.values()) and names is not None:
        raise InputError("No model has a column of the table.")
    return found


def _tables(schema: Any) -> Iterator[Mapping]:
    for section in _SECTIONS:
        for item in _named(schema, section):
            yield from _named(item, "tables") if section == "sources" else [item]


def _named(data: Any, key: str) -> list[Mapping]:
    items = data.get(key) if isinstance(data, Mapping) else None
    listed = items if isinstance(items, list) else []
    return [item for item in listed if isinstance(item, Mapping) and "name" in item]


def _part(data: Mapping, key: str) -> dict[str, Any]:
    return dict(data[key]) if isinstance(data.get(key), Mapping) else {}


def _doc_blocks(path: Path) -> dict[str, str]:
    """The `docs` blocks in the Markdown files of the dbt project, or else of the file's folder."""
    roots = [folder for folder in path.resolve().parents if (folder / "dbt_project.yml").is_file()]
    files = roots[0].rglob("*.md") if roots else path.parent.glob("*.md")
    texts = (file.read_text("utf-8", "replace") for file in sorted(files) if file.is_file())
    return {name: text for whole in texts for name, text in _DOC_BLOCK.findall(whole)}
