"""The formulas to audit, from a list, a mapping, a fitted set or a file."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from kgfe.auditing.readers.code_sources import CODE, is_code
from kgfe.auditing.readers.source_files import in_file, read_text, shown
from kgfe.auditing.translation.builder import MAX_FEATURES
from kgfe.engine.run_record import RunRecord
from kgfe.errors import InputError
from kgfe.features import load
from kgfe.formula import Node, to_infix
from kgfe.formula.spellings import NAME
from kgfe.tables.documents import DOCUMENTS, read_document
from kgfe.tables.reading import Reading

TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
FEATURES = "features.json"
MAX_BYTES = 100_000_000

_QUOTED = r"""`[^`]*`|"[^"]*"|'[^']*'"""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|(?!\s#\s).)*")
_NAMED = re.compile(
    rf"(?P<name>{NAME}(?:[ -]\w+)*|`[^`]+`)"
    r"(?:\s*(?P<equals>=)(?!=)|\s*:(?!\d+( |$))|\t(?=[^\t]+$)(?![-+*/%<>=!]+\s))"
)


class Item(NamedTuple):
    name: str | None
    text: str


@dataclass(frozen=True)
class FormulaList:
    items: list[Item]
    columns: Mapping[str, Any] = field(default_factory=dict)
    """The descriptions that came with the formulas."""
    run: RunRecord = field(default_factory=RunRecord)
    reading: Mapping[str, Any] = field(default_factory=dict)
    file: str = ""
    lines: Sequence[int] = ()
    """Of each item, in a text file."""


def code_paths(formulas: Any) -> list[Path]:
    """The files and folders of code that were given. None were, if this is a list of formulas."""
    if _is_path(formulas):
        path = Path(formulas)
        return [path] if not (path / FEATURES).is_file() and is_code(path) else []
    is_listed = isinstance(formulas, list | tuple)
    are_paths = is_listed and all(isinstance(each, os.PathLike) for each in formulas)
    return list(map(Path, formulas)) if are_paths else []


def read_formulas(formulas: Any) -> FormulaList:
    listing = _from_file(Path(formulas)) if _is_path(formulas) else _from_object(formulas)
    if len(listing.items) > MAX_FEATURES:
        raise InputError(f"An audit takes at most {MAX_FEATURES:,} formulas.")
    return listing


def split_name(item: Item, columns: Collection[str]) -> Item:
    """Splits the name off `burden = debt / income`, but not off the test `region = north`."""
    if item.name is not None or not (named := _NAMED.match(item.text)):
        return item
    name, rest = named["name"].strip("`"), item.text[named.end() :].strip()
    is_test = named["equals"] and (rest in columns or re.fullmatch(r"-?[\w .]+(-\w+)*", rest))
    return item if name in columns and is_test else Item(name, rest)


def _is_path(formulas: Any) -> bool:
    if isinstance(formulas, str):
        is_project = os.path.isfile(os.path.join(formulas, "dbt_project.yml"))
        endings = (".txt", *DOCUMENTS, *TABLES, *CODE)
        return is_project or os.path.isfile(formulas) or formulas.lower().endswith(endings)
    return isinstance(formulas, os.PathLike)


def _from_object(formulas: Any) -> FormulaList:
    formulas = getattr(formulas, "feature_set_", formulas)
    if hasattr(formulas, "state_"):
        items = [Item(each.name, to_infix(each.formula)) for each in formulas.features_]
        run = RunRecord.read(formulas.run_)
        return FormulaList(items, formulas.columns_, run, formulas.reading_)
    if isinstance(formulas, str):
        return _from_text(formulas)
    if isinstance(formulas, pd.DataFrame):
        formulas = formulas.rename(columns=lambda name: str(name).strip().lower())
        if "formula" not in formulas:
            raise InputError("A table of formulas needs a column headed 'formula'.")
        formulas = formulas.astype(object).where(formulas.notna(), None).to_dict("records")
    if isinstance(formulas, Mapping):
        return FormulaList([Item(str(name), _item(each).text) for name, each in formulas.items()])
    if not isinstance(formulas, Iterable):
        raise InputError(f"formulas must be a list, a mapping or a file, not {formulas!r}.")
    return FormulaList(list(map(_item, formulas)))


def _item(formula: Any) -> Item:
    """One entry of a list. Anything that is not a formula becomes text, to be rejected later."""
    if isinstance(formula, Node):
        return Item(None, to_infix(formula))
    if isinstance(formula, Mapping):
        if "formula" not in formula and len(formula) == 1:
            [(name, text)] = formula.items()
        else:
            name, text = formula.get("name"), formula.get("formula")
        return Item(_text(name).strip() or None, _text(text))
    return Item(None, _text(formula))


def _text(value: Any) -> str:
    # The aliases in a small YAML file can stand for a list too large to print.
    return "" if value is None else "[...]" if isinstance(value, list | dict) else str(value)


def _from_text(text: str) -> FormulaList:
    lines = enumerate((line.strip() for line in text.splitlines()), 1)
    kept = {number: line for number, line in lines if line and not line.startswith(("#", "```"))}
    items = [Item(None, _BEFORE_COMMENT.findall(line)[0].strip()) for line in kept.values()]
    return FormulaList(items, lines=list(kept))


def _from_file(path: Path) -> FormulaList:
    path = path / FEATURES if path.is_dir() else path
    if path.suffix.lower() in DOCUMENTS:
        listing = _from_document(path)
    elif path.suffix.lower() in TABLES:
        listing = _from_table(path)
    else:
        with in_file(path):
            listing = _from_text(read_text(path, MAX_BYTES))
    if not listing.items and not listing.run.saved:
        raise InputError(f"{path} holds no formula.")
    return replace(listing, file=shown(path))


def _from_document(path: Path) -> FormulaList:
    document = read_document(path)
    if not isinstance(document, Mapping):
        return _from_object(document or [])
    if "format" in document and "features" in document:
        return _from_object(load(path))
    for key in ("formulas", "features"):
        if isinstance(document.get(key), list | Mapping):
            if stray := document.keys() - {key, "columns", "description"}:
                raise InputError(f"{path}: {min(stray)!r} stands outside {key!r}. Indent it.")
            return FormulaList(_from_object(document[key]).items, document.get("columns") or {})
    return _from_object(document)


def _from_table(path: Path) -> FormulaList:
    from kgfe.tables.files import open_source

    with open_source(path, Reading(header=True, totals=False), Reading(names=("formula",))) as file:
        return _from_object(pd.concat([chunk.to_pandas() for chunk in file.chunks]))
