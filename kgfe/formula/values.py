"""What operators compute on: float arrays with NaN for missing, and coded categories."""

import datetime
import numbers
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kgfe.errors import InputError, suggestion

Numbers = NDArray[np.float64]
Rows = NDArray[np.intp]

WHOLE_WITH_POINT = re.compile(r"(-?\d+)\.0*")


class Keys(NamedTuple):
    """Categories as positions in `labels`. A missing value has the code -1."""

    codes: Rows
    labels: list[str]

    def take(self, rows: Rows) -> "Keys":
        return Keys(self.codes[rows], self.labels)

    def look_up(self, by_label: Mapping[str, float], default: float) -> Numbers:
        found = [by_label.get(label, default) for label in self.labels]
        return np.array([*found, default], dtype=float)[self.codes]

    def counts(self) -> Rows:
        return np.bincount(self.codes + 1, minlength=len(self.labels) + 1)[1:]


def label(value: Any) -> str:
    """One spelling for a category: 1, 1.0, "1.0" and True are all "1"."""
    if isinstance(value, numbers.Integral | np.bool_):
        return str(int(value))
    text = str(value)
    whole = WHOLE_WITH_POINT.fullmatch(text)
    return whole[1] if whole else text


def as_keys(values: Any) -> Keys:
    if isinstance(values, Keys):
        return values
    codes, distinct = pd.factorize(values)
    positions: dict[str, int] = {}
    merged = [positions.setdefault(label(value), len(positions)) for value in distinct.tolist()]
    return Keys(np.array([*merged, -1], dtype=np.intp)[codes], list(positions))


def as_numbers(column: pd.Series) -> Numbers:
    """Timestamps become days since 1970 on their own wall clock, and durations become days."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        used = column.cat.remove_unused_categories().cat
        return np.append(as_numbers(pd.Series(used.categories)), np.nan)[used.codes]
    if column.dtype.kind == "O":
        present = column.dropna()
        dates = len(present) and isinstance(present.iloc[0], datetime.date)
        column = pd.to_datetime(column) if dates else pd.to_numeric(column)
    if column.dtype.kind == "M":
        column = pd.to_datetime(column).dt.tz_localize(None) - pd.Timestamp(0).as_unit("s")
    if column.dtype.kind == "m":
        column = column.dt.total_seconds() / 86_400
    return finite(column.to_numpy(dtype=float, na_value=np.nan))


def finite(values: Numbers) -> Numbers:
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


class Table:
    """A frame's columns by name, each converted once, when a formula first asks for it."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self._numbers: dict[str, Numbers] = {}
        self._keys: dict[str, Keys] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def numbers(self, name: str) -> Numbers:
        if name not in self._numbers:
            column = self._column(name)
            try:
                self._numbers[name] = as_numbers(column)
            except (ValueError, TypeError) as error:
                raise InputError(f"Column {name!r} should hold numbers: {error}") from error
        return self._numbers[name]

    def keys(self, name: str) -> Keys:
        if name not in self._keys:
            self._keys[name] = as_keys(self._column(name))
        return self._keys[name]

    def _column(self, name: str) -> pd.Series:
        if name not in self.frame.columns:
            raise InputError(f"The table has no column {name!r}.{suggestion(name, self.frame)}")
        return self.frame[name]
