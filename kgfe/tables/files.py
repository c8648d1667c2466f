"""Read any table file: whole into a DataFrame, or as Arrow chunks of its cells as written."""

import datetime
import lzma
import stat
import zipfile
import zlib
from collections.abc import Container, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from kgfe.errors import InputError, suggestion
from kgfe.tables import header_rows
from kgfe.tables.arff import read_arff
from kgfe.tables.cells import Interpreter
from kgfe.tables.delimited import Opened, find_encoding, open_delimited, open_text
from kgfe.tables.header_rows import HEAD, TAIL, Layout, Row
from kgfe.tables.labelled import STATISTICAL, Described, field_descriptions, statistical_table
from kgfe.tables.reading import Reading, match_names
from kgfe.tables.totals import find_totals

PARQUET = (".parquet", ".pq", ".parq")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
CHUNK_CELLS = 1_000_000
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


def read_table(
    path: str | Path,
    options: Reading | None = None,
    *,
    fitted: Reading | None = None,
    spare: Container[str] = (),
    keys: Iterable[str] = (),
) -> tuple[pd.DataFrame, Reading]:
    """Read a table file. Return the DataFrame, and the options that were used.

    Parameters
    ----------
    path : str or Path
        Its ending gives the format: Parquet, Excel, SAS, Stata, SPSS, ARFF, or else delimited text,
        which may be compressed.
    options : Reading, optional
        What the content leaves in doubt. An `InputError` names the option that is needed.
    fitted : Reading, optional
        The reading of an earlier file, whose columns keep their names and kinds.
    spare : container of str, optional
        Columns that stay text, instead of raising an error, if they cannot be converted.
    keys : iterable of str, optional
        Columns that join tables. Their text stays as written: 001Ab is not 001aB.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "loans.csv").write_text("zip;debt\\n01234;1.250,5\\n")
    ...     loans, reading = read_table(f"{folder}/loans.csv")
    >>> loans.to_dict("list"), reading.decimal
    ({'zip': ['01234'], 'debt': [1250.5]}, ',')
    """
    fitted = fitted or Reading()
    with open_source(path, options or Reading(), fitted) as source:
        table = pa.concat_tables(source.chunks)
        if not len(table):
            raise InputError("The table has a header but no rows.")
        known = match_names([*fitted.columns, *fitted.names], table.column_names)
        renamed = {name: old for old, name in known.items()}
        names = {
            renamed.get(name, name): name
            for name in table.column_names
            if not name.startswith("__index_level_")  # pandas' row labels in Parquet
        }
        interpreter = Interpreter(source.reading, fitted, keys=keys)
        return interpreter.frame(table, names, spare), interpreter.settled()


@dataclass(frozen=True)
class TableFile:
    reading: Reading
    headings: Row  # as written; the chunks' columns have the tidy `reading.names`
    chunks: Iterator[pa.Table]  # at least one, which is empty if the table has no rows


@contextmanager
def open_source(path: str | Path, options: Reading, fitted: Reading) -> Iterator[TableFile]:
    """Open a table file. Any InputError, also from the `with` block, gets the path in front."""
    path = Path(path)
    try:
        with _named_damage():
            if not stat.S_ISREG(path.stat().st_mode):  # the start of a file is read twice
                raise InputError("This is a folder or a pipe, not a file.")
            if not path.stat().st_size:
                raise InputError("The file is empty.")
            openers = dict.fromkeys(PARQUET, _parquet) | dict.fromkeys(WORKBOOKS, _workbook)
            openers |= dict.fromkeys(STATISTICAL, _statistical)
            is_arff = ".arff" in map(str.lower, path.suffixes[-2:])
            opener = openers.get(path.suffix.lower(), _arff if is_arff else open_delimited)
            reading, layout, chunks = opener(path, options, fitted)
        names = tuple(layout.names)
        reading = replace(reading, header=layout.header, names=names, headings=layout.replaced)
        distinct = len(set(layout.headings)) == len(names)
        totals = fitted.totals if options.totals is None else options.totals
        body = _body(chunks, layout, options.totals, totals)
        try:
            yield TableFile(reading, layout.headings if distinct else layout.names, body)
        finally:
            body.close()
    except InputError as error:
        raise error.in_file(path) from error


@contextmanager
def _named_damage() -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
        raise InputError(f"Cannot read the file: {cause.rstrip('.')}.") from error


def _body(
    chunks: Iterable[pa.Table], layout: Layout, stated: bool | None, expected: bool | None
) -> Generator[pa.Table, None, None]:
    """Yield the chunks without the rows of totals, or raise an error that asks about them."""
    held = pa.table([pa.array([], pa.string())] * len(layout.names), layout.names)
    with _named_damage():
        for chunk in chunks:
            if not len(held):
                held = chunk
            elif len(chunk) < min(len(held), TAIL):  # the end is judged with the rows above it
                held = pa.concat_tables([held, chunk])
            else:
                yield held
                held = chunk
    rows = [] if expected is False else find_totals(held)
    if rows and expected is None:
        row = [str(column[rows[-1]].as_py() or "") for column in held.columns[:8]]
        which = "The last row" if rows == [len(held) - 1] else "The row"
        others = f", like {len(rows) - 1} more" * (len(rows) > 1)
        raise InputError(
            f"{which} {header_rows.preview(row)} seems to hold totals{others}.",
            "Pass --totals to leave it out, or --no-totals if it is data.",
            ["totals", "no-totals"],
        )
    if stated and not rows and not layout.notes:
        rows = [len(held) - 1]
    yield held.filter(pa.array(~np.isin(np.arange(len(held)), rows))) if rows else held


def _parquet(path: Path, options: Reading, fitted: Reading) -> Opened:
    import pyarrow.parquet

    def chunks() -> Iterator[pa.Table]:
        yield schema.empty_table()
        with path.open("rb") as stream:
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
            rows = max(CHUNK_CELLS // len(schema.names), 1)
            yield from map(pa.table, file.iter_batches(rows, use_threads=False))

    with path.open("rb") as stream:
        schema = pyarrow.parquet.read_schema(stream)
    return _named(schema.names, chunks(), field_descriptions(schema), options, fitted)


def _statistical(path: Path, options: Reading, fitted: Reading) -> Opened:
    table, described = statistical_table(path)
    return _named(table.column_names, [table], described, options, fitted)


def _arff(path: Path, options: Reading, fitted: Reading) -> Opened:
    with open_text(path, options.encoding or find_encoding(path, fitted)) as lines:
        table = read_arff(lines)
    return _named(table.column_names, [table], {}, replace(options, decimal="."), fitted)


def _named(
    own: Row, chunks: Iterable[pa.Table], described: Described, options: Reading, fitted: Reading
) -> Opened:
    """Open a file whose format names its columns, under those names or the ones given."""
    renamed = options.names or (fitted.names if tuple(own) == fitted.headings else ())
    headings = list(renamed or own)
    if not own or len(headings) != len(own):
        raise InputError(f"The table has {len(own)} columns, and {len(headings)} names.")
    names = header_rows.unique_names(headings)
    layout = Layout(0, True, own, names, tuple(own if renamed else ()))
    described = {
        new: described[old] for old, new in zip(own, names, strict=True) if old in described
    }
    reading = replace(options, separator=None, described=described)
    return reading, layout, (chunk.rename_columns(names) for chunk in chunks)


def _workbook(path: Path, options: Reading, fitted: Reading) -> Opened:
    sheet, cells = _sheet(path, options, fitted)
    cells = cells[options.skip :]
    filled = [at for at, row in enumerate(cells) if not header_rows.is_blank(list(map(str, row)))]
    if not filled:
        raise InputError(f"Sheet {sheet!r} is empty.")
    left = min(next(at for at, cell in enumerate(cells[row]) if cell != "") for row in filled)

    def texts(rows: Iterable[int]) -> list[Row]:
        return [list(map(_cell_text, cells[row][left:])) for row in rows]

    layout = header_rows.find_layout(texts(filled[:HEAD]), options, fitted)
    filled, width = filled[layout.top + layout.header :], len(layout.names)
    tail = texts(range(filled[-TAIL:][0], filled[-1] + 1) if filled else ())
    notes = header_rows.count_notes(tail, width)
    layout.notes.extend(tail[len(tail) - notes :])
    body = [cells[row][left:] for row in filled if row <= filled[-1] - notes]
    if stray := next((cell for row in body for cell in row[width:] if str(cell).strip()), None):
        raise InputError(f"{stray!r} stands in a column that has no name. Name it or remove it.")
    columns = [_sheet_column([row[at] for row in body]) for at in range(width)]
    return replace(options, sheet=sheet, separator=None), layout, [pa.table(columns, layout.names)]


def _sheet(path: Path, options: Reading, fitted: Reading) -> tuple[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            names, wanted = book.sheet_names, options.sheet or fitted.sheet or ""
            chosen = list(match_names([wanted], names).values())
            if options.sheet and not chosen:
                raise InputError(f"There is no sheet {wanted!r}.{suggestion(wanted, names)}")
            load = partial(book.get_sheet_by_name, load_merged_cells=False)
            chosen = chosen or _sheets_with_tables(map(load, names))
            if len(chosen) > 1:
                raise InputError(
                    f"Several sheets hold data: {chosen}.", "Choose one with --sheet.", ["sheet"]
                )
            return chosen[0], load(chosen[0]).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"Cannot read the workbook: {error}.") from error


def _sheets_with_tables(sheets: Iterable[Any]) -> list[str]:
    """List the sheets that hold a table or, if none does, those with a single row or column."""
    extent = {sheet.name: min(sheet.width, sheet.height, 2) for sheet in sheets}
    most = max(extent.values())
    return [name for name in extent if extent[name] == most][: None if most else 1]


def _cell_text(cell: Any) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _sheet_column(cells: list[Any]) -> pa.Array:
    """Build a typed column if all its cells have one type, and else a column of text."""
    types = {type(cell) for cell in cells if cell != ""}
    if types == {datetime.date, datetime.datetime}:
        return pa.array([str(cell) or None for cell in cells]).cast(pa.timestamp("us"))
    if types == {int, float} or (len(types) == 1 and types != {str}):
        return pa.array([None if cell == "" else cell for cell in cells])
    return pa.array(list(map(_cell_text, cells)), pa.string())
