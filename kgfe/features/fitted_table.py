"""A later table, or one row, read as the table at fit was."""

import math
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd

from kgfe.errors import InputError
from kgfe.features.input_columns import Input
from kgfe.formula import Keys, Table
from kgfe.formula.arrays import Numbers, Rows, as_decimals, as_number, as_numbers, is_undefined

TIMES = (date, timedelta, np.datetime64, np.timedelta64)


class FittedTable(Table):
    """A frame whose dates and categories are read as they were at fit."""

    def __init__(self, frame: pd.DataFrame, inputs: dict[str, Input], events: Any = None) -> None:
        super().__init__(frame, events)
        self.inputs = inputs
        self._columns: dict[str, pd.Series] = {}
        self._offsets: dict[str, np.ndarray] = {}

    def take(self, rows: Rows) -> "FittedTable":
        return FittedTable(self.frame.iloc[rows], self.inputs, self.events)

    def holds_numbers(self, name: str) -> bool:
        return self.inputs[name].kind != "text" and super().holds_numbers(name)

    def clock_offset(self, name: str) -> Numbers | None:
        if self.inputs[name].zone is None:
            return None
        return as_numbers(self._column(name)) - self.numbers(name)

    def _as_numbers(self, column: pd.Series) -> Numbers:
        read = self.inputs[column.name]
        return read.numbers(column - self._offsets[column.name] if read.zone else column)

    def _as_keys(self, column: pd.Series) -> Keys:
        return self.inputs[column.name].keys(column)

    def _column(self, name: str) -> pd.Series:
        """Dates are on their wall clock."""
        if name not in self._columns:
            column, read = super()._column(name), self.inputs[name]
            if read.kind == "number" and column.dtype.kind in "Mm" and column.notna().any():
                raise _now_times(name)
            if read.kind == "date":
                clock, self._offsets[name] = read.times(column)
                column = pd.Series(clock, name=name, copy=False)
            self._columns[name] = column
        return self._columns[name]


class FittedRow(Table):
    """One row of plain values, read as `FittedTable` would read it, mostly without pandas."""

    def __init__(self, row: dict[str, Any], inputs: dict[str, Input]) -> None:
        self.inputs = inputs
        self.row = {name: _present(row[name], name, read) for name, read in inputs.items()}

    def __len__(self) -> int:
        return 1

    def numbers(self, name: str) -> Numbers:
        value, read = self.row[name], self.inputs[name]
        try:
            number = math.nan if value is None else as_number(read.plain(value))
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(f"Column {name!r} should hold numbers: {error}") from error
        numbers = np.array([number if math.isfinite(number) else math.nan])
        return as_decimals(numbers) if read.bits == 32 else numbers

    def keys(self, name: str) -> Keys:
        value = self.row[name]
        text = None if value is None else self.inputs[name].label(value)
        return Keys(np.array([-1]), []) if text is None else Keys(np.array([0]), [text])

    def holds_numbers(self, name: str) -> bool:
        return False

    def holds_times(self, name: str) -> bool:
        return self.inputs[name].kind in ("date", "duration")

    def clock_offset(self, name: str) -> Numbers | None:
        moment = self.row[name] if self.inputs[name].zone else None
        return None if moment is None else np.array([as_number(moment.utcoffset())])


def _present(value: Any, name: str, read: Input) -> Any:
    """The value, or None if it is missing."""
    if isinstance(value, list | tuple | dict | set | np.ndarray):
        raise InputError(f"Column {name!r} should hold a single value, not {value!r}.")
    if read.kind == "date" and not pd.isna(value):
        value = read.timestamp(value, name)
    if pd.isna(value) or is_undefined(value):
        return None
    if read.kind == "number" and isinstance(value, TIMES):
        raise _now_times(name)
    return value


def _now_times(name: str) -> InputError:
    return InputError(f"Column {name!r} held numbers at fit, and now holds times.")
