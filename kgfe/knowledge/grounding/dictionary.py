"""Read a data dictionary from a YAML, JSON or CSV file."""

import json
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from kgfe.errors import InputError, suggestion

_NAME = {"column", "name", "variable", "field", "feature", "attribute", "header", "col", "key"}
_MEANING = {"description", "meaning", "definition", "label", "desc", "comment", "explanation"}
_FURTHER = {"unit": "unit", "units": "unit", "role": "role", "concept": "concept"}
_FURTHER |= {key: key for key in ("protected", "exclude", "family", "order")}


def read_dictionary(location: str | PathLike, names: list[str] | None = None) -> Any:
    """Entries as the file has them. The table's column `names` help to tell a CSV's header."""
    path = Path(location)
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        return _from_rows(path, names)
    return read_document(path, lambda data: _entries_in(data, names))


def read_document(path: Path, interpret: Callable[[Any], Any] = lambda data: data) -> Any:
    """A JSON or YAML file, by its ending. Every error names the file."""
    try:
        content = path.read_bytes()
        return interpret(_json(content) if path.suffix.lower() == ".json" else _yaml(content))
    except OSError as error:
        raise InputError(f"{path}: Cannot read the file: {error.strerror}.") from error
    except RecursionError:
        raise InputError(f"{path}: The file is nested too deeply.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _entries_in(data: Any, names: list[str] | None) -> Any:
    """A card holds them under `columns`, and a list of records names a column in each."""
    if isinstance(data, Mapping) and isinstance(inner := data.get("columns"), Mapping | list):
        is_an_entry = isinstance(inner, Mapping) and set(inner) <= {"description", *_FURTHER}
        if not ("columns" in names if names is not None else is_an_entry):
            data = inner
    if data and isinstance(data, list) and all(isinstance(r, dict) and "name" in r for r in data):
        return _once((record.pop("name"), record) for record in data)
    if not isinstance(data, Mapping | list):
        raise InputError("Expected a column's name and its description on each line.")
    return data


def _once(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if str(key) in found:
            raise InputError(f"{key!r} stands twice.")
        found[str(key)] = value
    return found


def _json(content: bytes) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_once)
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
    except UnicodeDecodeError as error:
        raise InputError("The text is not UTF-8. Save it as UTF-8.") from error


def _yaml(content: bytes) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def compose_mapping_node(self, anchor: Any) -> Any:
            """Keys stay as written: a column may be called no, on, 007 or 2024-01-31."""
            node = super().compose_mapping_node(anchor)
            keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
            _once((key.value, None) for key in keys)
            for key in keys:
                key.tag = key.tag if key.tag.endswith(":merge") else "tag:yaml.org,2002:str"
            return node

    try:
        return yaml.load(content, Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise InputError(
            f"Line {mark.line + 1 if mark else 1} is not valid YAML: {error.problem}. "
            "Put text that holds a colon or starts with a sign in quotes."
        ) from error
    except yaml.YAMLError as error:
        raise InputError("The text is not UTF-8, or holds control characters.") from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"Cannot read a value: {error}. Put it in quotes.") from error


def _from_rows(path: Path, names: list[str] | None) -> dict[str, Any]:
    from kgfe.tables.reading import Reading
    from kgfe.tables.sources import open_source

    with open_source(path, Reading(header=False, totals=False), Reading()) as source:
        records = [record for chunk in source.chunks for record in chunk.to_pylist()]
        rows = [[str(cell or "").strip() for cell in record.values()] for record in records]
        if source.reading.separator == " " or not rows or len(rows[0]) < 2:
            raise InputError("Expected two columns: a name, and its description.")
        name, keys, rows = _layout(rows, names)
        return _once((row[name], {key: row[at] for key, at in keys.items()}) for row in rows)


def _layout(
    rows: list[list[str]], names: list[str] | None
) -> tuple[int, dict[str, int], list[list[str]]]:
    """Where the name stands, where each key stands, and the rows below the header."""
    for above, row in enumerate(rows[:10]):  # a title may stand above the header
        if header := _header(row):
            return *header, rows[above + 1 :]
        if sum(map(bool, row)) > 1:
            break
    if any(any(row[2:]) for row in rows):
        raise InputError("Head the columns `column`, `description`, and `unit` or `role` if given.")
    first, second = rows[0][:2]
    stranger = names is not None and first not in names and not suggestion(first, names)
    headed = second.lower() in _MEANING or (stranger and second.isalpha())
    return 0, {"description": 1}, rows[headed and first not in (names or ()) :]


def _header(row: list[str]) -> tuple[int, dict[str, int]] | None:
    headings = [set(cell.lower().replace("_", " ").split()) for cell in row]
    naming = [at for at, words in enumerate(headings) if words and words <= _NAME]
    meaning = [at for at, words in enumerate(headings) if words & _MEANING and len(words) < 3]
    keys = {_FURTHER[cell.lower()]: at for at, cell in enumerate(row) if cell.lower() in _FURTHER}
    keys |= {"description": meaning[0]} if meaning else {}
    return (naming[0], keys) if naming and keys else None
