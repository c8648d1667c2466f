"""Weka's ARFF files, dense or sparse. SciPy's reader refuses text attributes and sparse rows."""

import re
from collections.abc import Iterable

import pyarrow as pa

from kgfe.errors import InputError

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.I)
_CELL = re.compile(rf"{_QUOTED}|%.*|[^,\s%]+")


def read_arff(lines: Iterable[str]) -> pa.Table:
    """The cells as text, with a nominal attribute as a dictionary, so that it stays a category."""
    numbered = ((at, line.strip()) for at, line in enumerate(lines, 1))
    filled = ((at, line) for at, line in numbered if line and not line.startswith("%"))
    names, kinds = [], []
    for _, line in filled:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.fullmatch(line):
            names.append(_unquoted(found[1]))
            kinds.append(found[2])
    if not names or any(kind.lower().startswith("relational") for kind in kinds):
        raise InputError("Expected a flat ARFF table: lines with @attribute, and then @data.")
    # A sparse row leaves out each 0, and each first category.
    defaults = [(_cells(kind.strip("{}")) or ["?"])[0] if kind[0] == "{" else "0" for kind in kinds]
    rows = [_row(line, defaults, at) for at, line in filled]
    columns = [
        pa.array([None if row[at] == "?" else _unquoted(row[at]) for row in rows], pa.string())
        for at in range(len(names))
    ]
    pairs = zip(columns, kinds, strict=True)
    return pa.table([c.dictionary_encode() if kind[0] == "{" else c for c, kind in pairs], names)


def _row(line: str, defaults: list[str], number: int) -> list[str]:
    if not line.startswith("{"):
        if len(cells := _cells(line)) != len(defaults):
            raise InputError(f"Line {number} has {len(cells)} values, not {len(defaults)}.")
        return cells
    row, cells = list(defaults), _cells(line[1:].removesuffix("}"))
    try:
        for position, cell in zip(cells[::2], cells[1::2], strict=True):
            row[int(position)] = cell
    except (ValueError, IndexError):
        raise InputError(f"Line {number} is no sparse row, such as {{0 1.5, 3 yes}}.") from None
    return row


def _cells(text: str) -> list[str]:
    return [cell for cell in _CELL.findall(text) if cell[0] != "%"]


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell[0] in "'\"" else cell
