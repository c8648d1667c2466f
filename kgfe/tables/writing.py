"""Write chunks of Arrow columns to a CSV, TSV, Parquet or Excel file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from kgfe.errors import InputError
from kgfe.tables.arrow_types import to_text
from kgfe.tables.atomic import replacing
from kgfe.tables.delimited import COMPRESSIONS
from kgfe.tables.files import PARQUET
from kgfe.tables.numbers import holds, matches
from kgfe.tables.workbook_writing import write_workbook

SEPARATORS = {".csv": ",", ".txt": ",", ".tsv": "\t", ".tab": "\t"}
_FORMULA = r"^\s*[=+\-@]"
_HARMLESS = r"(?i)^\s*[+-](?:[$€£]?[\d.,'\pZ]*(?:\de[+-]?\d+)?\pZ?[%€]?|inf|infinity)\s*$"


def write_table(path: str | Path, chunks: Iterable[pa.Table], decimal: str = ".") -> None:
    """Write a table atomically. `decimal` is the mark that numbers have in the chunks' text."""
    ending = format_of(path)
    with replacing(Path(path)) as temporary:
        if ending in PARQUET:
            _write_parquet(temporary, iter(chunks))
        elif ending in SEPARATORS:
            separator = SEPARATORS[ending].replace(decimal, ";")
            _write_text(temporary, iter(chunks), separator, decimal)
        else:
            write_workbook(temporary, chunks)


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
    return pc.replace_substring(to_text(column), ".", decimal)


def _lines(columns: list[pa.Array], separator: str) -> pa.Buffer:
    """Join columns into CSV lines. Arrow's own writer would put every text in quotes."""
    cells = [_csv_cells(column, separator) for column in columns]
    cells[-1] = pc.binary_join_element_wise(cells[-1], "\n", "")
    lines = pc.binary_join_element_wise(*cells, separator)
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]  # they lie end to end


def _csv_cells(column: pa.Array, separator: str) -> pa.Array:
    if column.type == pa.float64() and len(column[:1000].unique()) < 100:
        column = column.dictionary_encode()  # each of the few values is formatted once
        return to_text(column.dictionary).take(column.indices).fill_null("")
    texts = to_text(column).fill_null("")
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
