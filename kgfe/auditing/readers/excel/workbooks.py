"""Reads a workbook. Each different formula in a column is a feature, named by the header."""

import math
import re
import warnings
import zipfile
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string, get_column_letter

from kgfe.auditing.readers.excel.excel_functions import MAX_LOOK_UP, Cells, FormulaEvaluator
from kgfe.auditing.readers.excel.excel_syntax import parse_cell
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import JoinNote, Language, Location, Value
from kgfe.auditing.translation.row_sets import RowSet, shift, without_prior
from kgfe.auditing.translation.time_leaks import joined
from kgfe.errors import FormulaError, InputError

EXCEL = Language("{}^{}", spaced=False)
MAX_UNPACKED = 100_000_000
MAX_ROWS, MAX_COLUMNS, HEADER_ROWS = 1_048_576, 2_000, 30
_CELL = r"(\$?)([A-Z]{1,3})(?:(\$?)(\d+))?"
_RANGE = re.compile(rf"{_CELL}(?::{_CELL})?")
_RELATIVE_ROW = re.compile(r'"[^"]*"|(?<![\w.])(\$?[A-Z]{1,3})(\d+)(?![\w(])')


@dataclass(eq=False)
class Worksheet:
    title: str
    cells: dict[tuple[int, int], Any]
    """By row and column. A formula is its text, with the equals sign."""
    header_row: int = 0
    headers: dict[int, str] = field(default_factory=dict)
    formulas: dict[int, list[int]] = field(default_factory=dict)
    """For each column, the first row of each different formula, the commonest first."""
    typed: set[int] = field(default_factory=set)
    """The columns that hold more constants than formulas."""

    def __post_init__(self) -> None:
        texts = Counter(
            row for (row, _), cell in self.cells.items() if row <= HEADER_ROWS and _is_label(cell)
        )
        self.header_row = min(texts, key=lambda row: (-texts[row], row), default=0)
        forms: dict[int, dict[str, list[int]]] = {}
        constants = Counter[int]()
        for (row, column), cell in self.cells.items():
            if row == self.header_row and not _is_formula(cell):
                self.headers[column] = " ".join(str(cell).split())
            elif row > self.header_row and _is_formula(cell):
                forms.setdefault(column, {}).setdefault(_relative(cell, row), []).append(row)
            elif row > self.header_row:
                constants[column] += 1
        for column, found in forms.items():
            own = re.compile(
                rf"=\w+\((\d+,)?\$?{get_column_letter(column)}\$?\d+:\$?{get_column_letter(column)}\$?\d+\)"
            )
            kept = [
                rows for rows in found.values() if not own.fullmatch(self.cells[rows[0], column])
            ]
            self.formulas[column] = [rows[0] for rows in sorted(kept, key=len, reverse=True)]
            if constants[column] > sum(map(len, kept)) or not kept:
                self.typed.add(column)
        self.last_row = max((row for row, _ in self.cells), default=0)


def lists_formulas(path: Path) -> bool:
    """Whether the workbook is a list, with its formulas as text under the header `formula`."""
    sheets, _ = _loaded(path, path.stat().st_mtime_ns)
    headed = any("formula" in map(str.lower, sheet.headers.values()) for sheet in sheets.values())
    return headed and not any(sheet.formulas for sheet in sheets.values())


def read_workbook(build: Builder, path: Path, file: str) -> None:
    sheets, names = _loaded(path, path.stat().st_mtime_ns)
    _loaded.cache_clear()
    reader = WorkbookReader(build, sheets, names, file)
    for sheet in sheets.values():
        for column in sorted(sheet.formulas):
            try:
                for row in sheet.formulas[column]:
                    reader.cell(sheet, row, column)
            except RecursionError:
                build.skip("formulas that refer to each other too deeply")


@lru_cache(maxsize=1)
def _loaded(path: Path, version: int) -> tuple[dict[str, Worksheet], dict[str, str]]:
    """The sheets by their names in lower case, and the workbook's named ranges."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(
                each.file_size for each in archive.infolist() if each.filename.endswith(".xml")
            )
        if size > MAX_UNPACKED:
            raise InputError("Unpacked, the workbook is over 100 MB. Keep its first few rows only.")
        with warnings.catch_warnings(), path.open("rb") as stream:
            warnings.simplefilter("ignore")  # Of styles and extensions that are dropped.
            book = load_workbook(stream, read_only=True, keep_links=False)
            sheets = {
                each.title.lower(): Worksheet(each.title, _cells_of(each))
                for each in book.worksheets
            }
            scopes = [
                book.defined_names,
                *(getattr(each, "defined_names", {}) for each in book.worksheets),
            ]
            return sheets, {
                name.lower(): each.attr_text for scope in scopes for name, each in scope.items()
            }
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(
            "This is not an Excel workbook, or it is damaged or has a password."
        ) from error


def _cells_of(sheet: Any) -> dict[tuple[int, int], Any]:
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    return {
        (row, column): getattr(cell, "text", cell)  # An array formula has its text apart.
        for row, cells in rows
        for column, cell in enumerate(cells, 1)
        if cell is not None
    }


class WorkbookReader:
    def __init__(
        self, build: Builder, sheets: dict[str, Worksheet], names: dict[str, str], file: str
    ) -> None:
        self.build, self.sheets, self.names, self.file = build, sheets, names, file
        self._read: dict[tuple[Worksheet, int, int], Value | None] = {}

    def cell(self, sheet: Worksheet, row: int, column: int) -> Value:
        """A cell's own constant or formula."""
        build, content = self.build, sheet.cells.get((row, column), math.nan)
        if not _is_formula(content):
            if isinstance(content, date):
                return build.date(build.constant(content.isoformat()))
            return build.constant(content if isinstance(content, int | float | str) else None)
        address = f"{get_column_letter(column)}{row}"
        if (sheet, row, column) in self._read:
            return self._read[sheet, row, column] or build.unread(
                f"the circular reference to {address}"
            )
        self._read[sheet, row, column], outer = None, (build.location, build.parts)
        build.location, build.parts = Location(self.file, 0, f"{sheet.title}!{address}"), []
        try:
            value = _CellReader(self, sheet, row).value(parse_cell(content))
        except FormulaError as error:
            value = build.unread(str(error))
        if row in sheet.formulas.get(column, ()) and (self._reads_own_row(content) or value.gaps):
            name = sheet.headers.get(column, address)
            value = build.define(name, without_prior(build, value), content, EXCEL)
        self._read[sheet, row, column], (build.location, build.parts) = value, outer
        return value

    def _reads_own_row(self, formula: str) -> bool:
        """Whether it is filled down a column, and is no single statistic or setting."""
        return "[" in formula or any(hit[1] for hit in _RELATIVE_ROW.finditer(formula))

    def column(self, sheet: Worksheet, column: int, in_other_rows: bool = True) -> Value:
        """What a column holds in any row."""
        rows = [] if column in sheet.typed else sheet.formulas.get(column, [])
        # A running total reads its own column, and so takes the formula that starts it.
        usable = [row for row in rows if self._read.get((sheet, row, column), True)] or rows[
            : not in_other_rows
        ]
        if usable:
            usual, *others = [self.cell(sheet, row, column) for row in usable[:MAX_LOOK_UP]]
            return usual.reading(*others)
        if rows:
            return self.build.like("a running total", self.build.constant(0))
        if column not in sheet.headers:
            return self.build.unread(f"the column {get_column_letter(column)}, which has no header")
        header = sheet.headers[column]
        snake = re.sub(r"\W+", "_", header).strip("_")
        is_known = self.build.catalog.find
        return self.build.column(
            snake if is_known(snake, sheet.title) and not is_known(header, sheet.title) else header,
            sheet.title,
        )

    def is_described(self, sheet: Worksheet, column: int) -> bool:
        is_computed = column in sheet.formulas and column not in sheet.typed
        leaves = (
            [] if is_computed or column not in sheet.headers else self.column(sheet, column).names
        )
        return is_computed or any(leaf in self.build.catalog.known for leaf in leaves)


class _CellReader(FormulaEvaluator):
    def __init__(self, book: WorkbookReader, sheet: Worksheet, row: int) -> None:
        super().__init__(book.build)
        self._joins: dict[Worksheet, JoinNote] = {}
        self.book, self.sheet, self.row = book, sheet, row

    def reference(self, text: str) -> Cells:
        spelt, text = text, self.book.names.get(text.lower(), text)
        if re.fullmatch(r"-?[\d.]+", text):
            return Cells([self.build.constant(float(text))])
        if structured := re.fullmatch(r"[\w.]*\[(.*)\]", text):
            return self._structured(structured[1], spelt)
        title, _, address = text.rpartition("!")
        sheet = (
            self.book.sheets.get(title.strip("'").replace("''", "'").lower())
            if title
            else self.sheet
        )
        if not (sheet and (found := _RANGE.fullmatch(address.upper()))) or not (
            found[4] or found[6]
        ):
            return Cells([self.build.unread(f"the reference {spelt}")])
        _, left, top_fixed, top, _, right, bottom_fixed, bottom = found.groups()
        if not right:
            right, bottom_fixed, bottom = left, top_fixed, top
        columns = range(column_index_from_string(left), column_index_from_string(right) + 1)
        rows = range(int(top or 1), min(int(bottom or MAX_ROWS), MAX_ROWS) + 1)
        if not (rows and 0 < len(columns) <= MAX_COLUMNS):
            return Cells([self.build.unread(f"the range {spelt}")])
        return self._range(
            sheet,
            columns,
            rows,
            (bool(top_fixed or not top), bool(bottom_fixed or not bottom)),
            spelt,
        )

    def _range(
        self, sheet: Worksheet, columns: range, rows: range, fixed: tuple[bool, bool], spelt: str
    ) -> Cells:
        book, is_own = self.book, sheet is self.sheet
        if len(rows) == 1 and (all(fixed) or rows[0] < sheet.header_row):
            return Cells([book.cell(sheet, rows[0], column) for column in columns])
        if len(rows) == 1 and not any(fixed):
            steps = self.row - rows[0] if is_own else 0
            reach = f"{spelt}, a later row"
            return Cells(
                [
                    shift(self.build, book.column(sheet, c, bool(steps)), steps, RowSet(), reach)
                    for c in columns
                ]
            )
        rows = range(rows[0], min(rows[-1], sheet.last_row) + 1)
        is_data = (is_own and self.row in rows) or any(
            book.is_described(sheet, c) for c in columns[-1:]
        )
        grid = []
        if 0 < len(rows) <= MAX_LOOK_UP and not is_data:
            body = [
                row
                for row in rows
                if row != sheet.header_row or not book.is_described(sheet, columns[0])
            ]
            grid = [[book.cell(sheet, row, column) for row in body] for column in columns]
            if (
                not book.build.catalog.known
                or not book.is_described(sheet, columns[0])
                or len(columns) > 1
            ):
                return Cells([cells[-1] for cells in grid], None, grid)
        start = -math.inf if fixed[0] else rows.start - self.row
        end = math.inf if fixed[1] else rows.stop - 1 - self.row
        is_whole = (
            all(fixed)
            or not is_own
            or (rows.start <= sheet.header_row + 1 and rows.stop > sheet.last_row > self.row + 5)
        )
        return replace(
            self._over_rows(sheet, columns, None if is_whole else (start, end)), grid=grid
        )

    def _over_rows(
        self, sheet: Worksheet, columns: range, frame: tuple[float, float] | None
    ) -> Cells:
        """Columns over many rows. Whole ones are joined to the formula's own row."""
        build, table = self.build, sheet.title.lower()
        values = [self.book.column(sheet, column) for column in columns]
        if sheet not in self._joins:
            self._joins[sheet] = build.join(table, self.sheet.title.lower(), (), True)
            headers = (build.catalog.find(each, table) or each for each in sheet.headers.values())
            build.chronology.read_from[table].update(headers)
        values = values if frame else [joined(value, self._joins[sheet]) for value in values]
        return Cells(values, RowSet(frame=frame, table=table))

    def _structured(self, inside: str, spelt: str) -> Cells:
        """A reference to a table's columns by name, as in `Loans[@debt]`."""
        is_own_row = "@" in inside or "#this row" in inside.lower()
        names = re.findall(r"\[([^\[\]#][^\[\]]*)\]", inside) or [inside.lstrip("@")]
        for sheet in (self.sheet, *self.book.sheets.values()):
            by_name = {header.lower(): column for column, header in sheet.headers.items()}
            ends = [
                by_name.get(" ".join(name.replace("'", "").lower().split()), 0) for name in names
            ]
            if all(ends):
                columns = range(ends[0], ends[-1] + 1)
                if is_own_row:
                    return Cells([self.book.column(sheet, column) for column in columns])
                return self._over_rows(sheet, columns, None)
        return Cells([self.build.unread(f"the reference {spelt}")])


def _is_formula(cell: Any) -> bool:
    return isinstance(cell, str) and cell.startswith("=") and len(cell) > 1


def _is_label(cell: Any) -> bool:
    return isinstance(cell, str) and not _is_formula(cell)


def _relative(formula: str, row: int) -> str:
    """The formula with its rows counted from its own, which filling down leaves the same."""
    return _RELATIVE_ROW.sub(
        lambda hit: f"{hit[1]}[{int(hit[2]) - row}]" if hit[1] else hit[0], formula
    )
