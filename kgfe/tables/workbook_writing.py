"""Write a table as an Excel workbook.

XlsxWriter writes the package, the styles and the header. The rows are spelt here, a column at a
time, which is many times faster than its cell at a time.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgfe.errors import InputError
from kgfe.tables.arrow_types import SYMBOL, to_text
from kgfe.tables.numbers import matches

ROWS, COLUMNS, CHARACTERS = 1_048_576, 16_384, 32_767  # the limits of a sheet
TOO_LARGE = (
    f"A sheet holds {ROWS:,} rows, {COLUMNS:,} columns and {CHARACTERS:,} characters in a "
    "cell. Write .csv or .parquet."
)
# Excel has no dates before 1900, and counts a 29 February in that year, which others do not.
FIRST_DAY = "1900-03-01"
_MANY_DIGITS = r"[1-9](?:\.?\d){14,}\.?[1-9]|^-?\d{16,}"  # a cell holds 15
_SHEET = "xl/worksheets/sheet1.xml"
_UNWRITABLE = r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]"  # in XML, which also drops a carriage return
_EPOCH, _MICROSECONDS_A_DAY = 25_569, 86_400e6
_BATCH_CELLS = 200_000


def write_workbook(path: Path, chunks: Iterable[pa.Table]) -> None:
    table = pa.concat_tables(_within_limit(chunks))
    columns, formats = zip(*map(_for_cells, table.columns, table.schema), strict=True)
    table = pa.table(list(columns), table.column_names)
    is_huge = 100 * len(table) * len(columns) + 7 * table.nbytes > zipfile.ZIP64_LIMIT
    with (
        zipfile.ZipFile(_with_header(table.column_names, formats)) as outline,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in (name for name in outline.namelist() if name != _SHEET):
            book.writestr(name, outline.read(name))
        top, end, bottom = outline.read(_SHEET).decode().partition("</sheetData>")
        cells = re.findall(r'<c r="([A-Z]+)1"( s="\d+")?', top)
        top = re.sub(
            '<dimension ref="[^"]*', f'<dimension ref="A1:{cells[-1][0]}{len(table) + 1}', top
        )
        with book.open(_SHEET, "w", force_zip64=is_huge) as sheet:
            sheet.write(top.encode())
            step = max(_BATCH_CELLS // len(columns), 1)
            for first in range(0, len(table), step):
                sheet.write(_rows(table.slice(first, step), first + 2, cells))
            sheet.write((end + bottom).encode())


def _with_header(names: Sequence[str], formats: Sequence[str | None]) -> io.BytesIO:
    """A workbook of one row, in which each cell has the style of its column."""
    from xlsxwriter import Workbook

    with Workbook(packed := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, (name, format) in enumerate(zip(names, formats, strict=True)):
            if format:  # a date that does not fit its column shows as ####
                sheet.set_column(at, at, len(format) + 2)
            if sheet.write_string(0, at, name, format and book.add_format({"num_format": format})):
                raise InputError(TOO_LARGE)
    return packed


def _rows(table: pa.Table, first: int, cells: Sequence[tuple[str, str]]) -> pa.Buffer:
    """The rows' XML. `cells` has each column's letters and style."""
    numbers = pa.array(np.arange(first, first + len(table))).cast(pa.string())
    spelt = [
        _joined(f'<c r="{letters}', numbers, f'"{style}', _content(column.combine_chunks()))
        for column, (letters, style) in zip(table.columns, cells, strict=True)
    ]
    rows = _joined('<row r="', numbers, '">', *(each.fill_null("") for each in spelt), "</row>")
    return rows.buffers()[2][: pc.sum(pc.binary_length(rows)).as_py()]  # they lie end to end


def _content(column: pa.Array) -> pa.Array:
    """Each cell from its type on, or null for an empty one."""
    if pa.types.is_boolean(column.type):
        return _joined(' t="b"><v>', to_text(column.cast(pa.int8())), "</v></c>")
    if pa.types.is_temporal(column.type):
        days = pc.divide(
            column.cast(pa.int64()).cast(pa.float64(), safe=False), _MICROSECONDS_A_DAY
        )
        column = pc.add(days, _EPOCH * pa.types.is_timestamp(column.type))
    if column.type != pa.float64():
        return _text(column)
    texts = to_text(pc.if_else(pc.is_nan(column), None, column))
    cells, infinite = _joined("><v>", texts, "</v></c>"), pc.is_inf(column)
    return pc.if_else(infinite, _text(texts), cells) if infinite.true_count else cells


def _text(texts: pa.Array) -> pa.Array:
    if (pc.max(pc.utf8_length(texts)).as_py() or 0) > CHARACTERS:
        raise InputError(TOO_LARGE)
    texts = pc.if_else(pc.equal(texts, ""), None, texts)
    # A workbook spells a character that XML lacks as _x001B_, so text of that form is escaped.
    texts = pc.replace_substring_regex(texts, "_(x[0-9A-Fa-f]{4})", r"_x005F_\1")
    odd = set("".join(texts.filter(matches(texts, _UNWRITABLE)).to_pylist()))
    escapes = {sign: f"_x{ord(sign):04X}_" for sign in odd if sign in "\ufffe\uffff" or sign < " "}
    for sign, escape in ({"&": "&amp;", "<": "&lt;", ">": "&gt;"} | escapes).items():
        texts = texts if sign in "\t\n" else pc.replace_substring(texts, sign, escape)
    return _joined(' t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>")


def _joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def _within_limit(chunks: Iterable[pa.Table]) -> Iterator[pa.Table]:
    rows = 1
    for chunk in chunks:
        if (rows := rows + len(chunk)) > ROWS:
            raise InputError(TOO_LARGE)
        yield chunk


def _for_cells(column: pa.ChunkedArray, field: pa.Field) -> tuple[pa.ChunkedArray, str | None]:
    """The column and its number format. It is text if a cell could not hold one of its values."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    type, symbol = column.type, (field.metadata or {}).get(SYMBOL, b"").decode()
    number_format = f'General"{symbol}"' if symbol else None
    if pa.types.is_boolean(type) or type == pa.float64():
        return column, number_format
    if pa.types.is_duration(type):
        return column.cast(pa.duration("us"), safe=False), "[h]:mm:ss"
    if pa.types.is_time(type):
        return column.cast(pa.time64("us"), safe=False), "hh:mm:ss"
    texts = to_text(column)
    if pa.types.is_timestamp(type) or pa.types.is_date(type):
        has_times = getattr(type, "tz", None) or pc.any(matches(texts, " .*[1-9]")).as_py()
        if getattr(type, "tz", None) or pc.any(pc.less(texts, FIRST_DAY)).as_py():
            return texts if has_times else pc.utf8_slice_codeunits(texts, 0, 10), None
        moments = column.cast(pa.timestamp("us"), safe=False)
        return moments, "yyyy-mm-dd hh:mm:ss" if has_times else "yyyy-mm-dd"
    exact = pa.types.is_integer(type) or pa.types.is_decimal(type)
    if pa.types.is_floating(type) or (exact and not pc.any(matches(texts, _MANY_DIGITS)).as_py()):
        return texts.cast(pa.float64()), number_format
    return texts, None
