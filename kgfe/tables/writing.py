"""Chunks of Arrow columns into a CSV, TSV, Parquet or Excel file."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kgfe.errors import InputError
from kgfe.tables.atomic import replacing
from kgfe.tables.numbers import holds, matches
from kgfe.tables.sources import PARQUET
from kgfe.tables.streams import COMPRESSIONS

SEPARATORS = {".csv": ",", ".txt": ",", ".tsv": "\t", ".tab": "\t"}
SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_576, 16_384, 32_767
_FORMULA = r"^\s*[=+\-@]"
_HARMLESS = r"(?i)^\s*[+-](?:[$€£]?[\d.,'\pZ]*(?:\de[+-]?\d+)?\pZ?[%€]?|inf|infinity)\s*$"
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:(?P<mark>[.,])\d*[1-9])?")


def write_table(path: str | Path, chunks: Iterable[pa.Table], decimal: str = ".") -> None:
    """All or nothing. `decimal` is the mark that numbers have in the chunks' text."""
    ending = format_of(path)
    with replacing(Path(path)) as temporary:
        if ending in PARQUET:
            _write_parquet(temporary, iter(chunks))
        elif ending in SEPARATORS:
            separator = SEPARATORS[ending].replace(decimal, ";")
            _write_text(temporary, iter(chunks), separator, decimal)
        else:
            _write_sheet(temporary, iter(chunks), decimal)


def format_of(path: str | Path) -> str:
    """The ending that chooses the format, without that of a compression."""
    ending = Path(path).suffix.lower()
    inner = Path(Path(path).stem).suffix.lower() if ending in COMPRESSIONS else ending
    if inner not in SEPARATORS and ending not in (*PARQUET, ".xlsx"):
        raise InputError(
            f"Cannot write {path}: use the ending .csv or .tsv (.gz, .bz2 or .xz may follow), "
            ".parquet or .xlsx."
        )
    return inner


def _write_parquet(path: Path, chunks: Iterator[pa.Table]) -> None:
    import pyarrow.parquet

    first = next(chunks)
    with path.open("wb") as stream, pyarrow.parquet.ParquetWriter(stream, first.schema) as writer:
        writer.write_table(first)
        for chunk in chunks:
            writer.write_table(chunk)


def _write_text(path: Path, chunks: Iterator[pa.Table], separator: str, decimal: str) -> None:
    ending = path.suffix.lower()
    effort = {".gz": {"compresslevel": 3}, ".xz": {"preset": 1}}.get(ending, {})
    with COMPRESSIONS.get(ending, open)(path, "wb", **effort) as stream:
        for position, chunk in enumerate(chunks):
            if position == 0:
                stream.write(_lines([pa.array([name]) for name in chunk.column_names], separator))
            if len(chunk):
                columns = [_marked(part.combine_chunks(), decimal) for part in chunk.columns]
                stream.write(_lines(columns, separator))


def _marked(column: pa.Array, decimal: str) -> pa.Array:
    if decimal == "." or not pa.types.is_floating(column.type):
        return column
    return pc.replace_substring(_as_text(column), ".", decimal)


def _lines(columns: list[pa.Array], separator: str) -> pa.Buffer:
    """Arrow's own writer would put every text in quotes."""
    cells = [_csv_cells(column, separator) for column in columns]
    cells[-1] = pc.binary_join_element_wise(cells[-1], "\n", "")
    lines = pc.binary_join_element_wise(*cells, separator)
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer()


def _csv_cells(column: pa.Array, separator: str) -> pa.Array:
    texts = _as_text(column).fill_null("")
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return texts
    if holds(texts, "=+-@") and (risky := matches(texts, _FORMULA)).true_count:
        risky = pc.and_not(risky, matches(texts, _HARMLESS))
        texts = pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)
    # A spreadsheet may split at ; or a tab as well, and so start a cell in the middle of a text.
    if holds(texts, f'{separator}"\r\n;\t'):
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
        texts = pc.if_else(matches(texts, f'[{separator}"\r\n;\t]'), quoted, texts)
    return texts


def _as_text(column: pa.Array) -> pa.Array:
    try:
        if pa.types.is_duration(column.type):
            raise pa.ArrowInvalid("a cast would drop the unit")
        texts = column.cast(pa.string())
    except pa.ArrowException:
        values = column.to_pylist()
        return pa.array([None if value is None else str(value) for value in values], pa.string())
    if pa.types.is_temporal(column.type):
        return pc.replace_substring_regex(texts, r"\.0+($|[Z+-])", r"\1")
    return texts


def _write_sheet(path: Path, chunks: Iterator[pa.Table], decimal: str) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    options = {
        **dict.fromkeys(("strings_to_formulas", "strings_to_urls"), False),
        **dict.fromkeys(("constant_memory", "remove_timezone", "use_zip64"), True),
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    try:
        with Workbook(path, options) as book:
            sheet = book.add_worksheet()
            for row, cells in enumerate(_sheet_rows(chunks, decimal)):
                for at, cell in enumerate(cells):
                    write = sheet.write_string if isinstance(cell, str) else sheet.write
                    if cell not in (None, "") and write(row, at, cell):
                        raise _too_large()
    except FileCreateError as error:
        raise error.args[0] from error


def _sheet_rows(chunks: Iterator[pa.Table], decimal: str) -> Iterator[Iterable[Any]]:
    rows = 1
    for position, chunk in enumerate(chunks):
        if (rows := rows + len(chunk)) > SHEET_ROWS:
            raise _too_large()
        if position == 0:
            yield chunk.column_names
        columns = ([_sheet_cell(v, decimal) for v in part.to_pylist()] for part in chunk.columns)
        yield from zip(*columns, strict=True)


def _sheet_cell(value: Any, decimal: str) -> Any:
    """Text becomes a number only if a spreadsheet will show it as it was written."""
    if isinstance(value, str):
        number = len(value) <= 11 and _PLAIN_NUMBER.fullmatch(value)
        is_plain = number and number["mark"] in (None, decimal)
        return float(value.replace(decimal, ".")) if is_plain else value
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    too_long = isinstance(value, int) and abs(value) >= 10**15
    return str(value) if too_long or isinstance(value, bytes | list | dict) else value


def _too_large() -> InputError:
    return InputError(
        f"A sheet holds {SHEET_ROWS:,} rows, {SHEET_COLUMNS:,} columns and {SHEET_CELL:,} "
        "characters in a cell. Write .csv or .parquet."
    )
