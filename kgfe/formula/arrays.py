"""What operators compute on: float arrays with NaN for missing, and coded categories."""

import datetime
import math
import numbers
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kgfe.errors import InputError, suggestion

Numbers = NDArray[np.float64]
Rows = NDArray[np.intp]

WHOLE_WITH_POINT = re.compile(r"(-?[0-9]+)\.0*")
WORDS = {"": np.nan, "true": 1.0, "false": 0.0}
MICROSECONDS_A_DAY = 86_400e6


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
    if isinstance(value, str):
        whole = WHOLE_WITH_POINT.fullmatch(value)
        return whole[1] if whole else str(value)
    if isinstance(value, numbers.Integral | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating | Decimal):
        return str(int(value)) if float(value).is_integer() else repr(float(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ")[:19].removesuffix(" 00:00:00")
    return str(value)


def is_undefined(value: Any) -> bool:
    return isinstance(value, float) and not math.isfinite(value)


def as_keys(values: Any, spell: Callable[[Any], str | None] = label) -> Keys:
    if isinstance(values, Keys):
        return values
    codes, distinct = pd.factorize(values)
    positions: dict[str, int] = {}
    texts = [None if is_undefined(value) else spell(value) for value in distinct.tolist()]
    merged = [-1 if text is None else positions.setdefault(text, len(positions)) for text in texts]
    return Keys(np.array([*merged, -1], dtype=np.intp)[codes], list(positions))


def as_numbers(column: pd.Series) -> Numbers:
    """Timestamps become days since 1970, in UTC if they have a zone. Durations become days."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        values = np.asarray(column.to_numpy(), dtype=float)
        return finite(values) if column.dtype.kind == "f" else values
    if isinstance(column.dtype, pd.CategoricalDtype):
        used = column.cat.remove_unused_categories().cat
        return np.append(as_numbers(pd.Series(used.categories)), np.nan)[used.codes]
    if column.dtype.kind in "OU":
        codes, distinct = pd.factorize(column)
        return finite(np.array([*map(as_number, distinct.tolist()), np.nan])[codes])
    if column.dtype.kind in "Mm":
        if not isinstance(column.dtype, pd.ArrowDtype):
            column = column.dt.as_unit("us")  # much faster than NumPy's conversion
        moments = column.to_numpy(f"{column.dtype.kind}8[us]", na_value=np.datetime64("NaT"))
        days = moments.view(np.int64) / MICROSECONDS_A_DAY
        days[np.isnat(moments)] = np.nan
        return days
    return finite(column.to_numpy(dtype=float, na_value=np.nan))


def as_number(value: Any) -> float:
    """One value that is not missing, as `as_numbers` reads it."""
    if isinstance(value, str):
        word = value.strip().lower()
        try:
            return WORDS[word] if word in WORDS else float(word)
        except ValueError:
            raise ValueError(f"{value!r} is no number.") from None
    if isinstance(value, datetime.date | np.datetime64):
        return int(pd.Timestamp(value).as_unit("us").asm8.view(np.int64)) / MICROSECONDS_A_DAY
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return int(pd.Timedelta(value).as_unit("us").asm8.view(np.int64)) / MICROSECONDS_A_DAY
    return float(value)


def finite(values: Numbers) -> Numbers:
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def with_missing(result: Numbers, *operands: Any) -> Numbers:
    """Marks the result missing wherever an operand is."""
    for operand in operands:
        if (missing := np.isnan(operand)).any():
            np.copyto(result, np.nan, where=missing)
    return result


def as_decimals(values: Numbers) -> Numbers:
    """Numbers of 32 bits as the shortest decimals that name them: 0.1, and not 0.10000000149."""
    with np.errstate(all="ignore"):
        single = values.astype(np.float32)
        result = single.astype(float)
        sizes = np.abs(result)
        # Powers of ten are exact in this range. NumPy's own conversion is twenty times slower.
        usual = (sizes >= 1e-13) & (sizes < 2**24)
        rows = np.flatnonzero(usual & (result != np.rint(result)))
        scales = 10.0 ** np.arange(24)
        places = np.maximum(5 - np.floor(np.log10(sizes[rows])), 0).astype(int)
        for _ in range(4):  # six to nine digits
            rounded = np.rint(result[rows] * scales[places]) / scales[places]
            found = rounded.astype(np.float32) == single[rows]
            result[rows[found]] = rounded[found]
            rows, places = rows[~found], places[~found] + 1
        others = ~usual & (sizes > 0)
        result[others] = single[others].astype(str).astype(float)
    return finite(result)


def _holds_datetimes(column: pd.Series) -> bool:
    return column.dtype == object and pd.api.types.infer_dtype(column) == "datetime"


class Table:
    """A frame's columns by name, each converted once, when a formula first asks for it."""

    events: Any = None

    def __init__(self, frame: pd.DataFrame, events: Any = None) -> None:
        self.frame, self.events = frame, events
        """The related tables that its rows look back on, as `kgfe.engine.events.RelatedTables`."""
        self.aggregates: dict[Any, Numbers] = {}
        self.placed: dict[Any, Any] = {}
        """What `events` has worked out for these rows."""
        self._numbers: dict[str, Numbers] = {}
        self._keys: dict[str, Keys] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def take(self, rows: Rows) -> "Table":
        return Table(self.frame.iloc[rows], self.events)

    def numbers(self, name: str) -> Numbers:
        if name not in self._numbers:
            column = self._column(name)
            try:
                self._numbers[name] = self._as_numbers(column)
            except (ValueError, TypeError, OverflowError) as error:
                raise InputError(f"Column {name!r} should hold numbers: {error}") from error
        return self._numbers[name]

    def keys(self, name: str) -> Keys:
        if name not in self._keys:
            column = self._column(name)
            try:
                self._keys[name] = self._as_keys(column)
            except TypeError as error:
                raise InputError(f"Column {name!r} should hold single values: {error}") from error
        return self._keys[name]

    def holds_numbers(self, name: str) -> bool:
        """Whether floats tell the column's values apart: not text, nor very long codes."""
        column = self._column(name)
        if column.dtype.kind in "iu":
            return not (np.abs(self.numbers(name)) >= 2**53).any()
        return column.dtype.kind in "bf"

    def holds_times(self, name: str) -> bool:
        """Dates or durations."""
        return self.holds_dates(name) or self._column(name).dtype.kind == "m"

    def holds_dates(self, name: str) -> bool:
        column = self._column(name)
        return column.dtype.kind == "M" or _holds_datetimes(column)

    def clock_offset(self, name: str) -> Numbers | None:
        """The days by which the column's wall clock is ahead of UTC, if it has a time zone."""
        column = self._column(name)
        if _holds_datetimes(column):  # each with its own offset
            return np.nan_to_num(as_numbers(column.map(datetime.datetime.utcoffset, "ignore")))
        if column.dtype.kind != "M" or column.dt.tz is None:
            return None
        return as_numbers(column.dt.tz_localize(None)) - self.numbers(name)

    def _as_numbers(self, column: pd.Series) -> Numbers:
        return as_numbers(column)

    def _as_keys(self, column: pd.Series) -> Keys:
        return as_keys(column)

    def _column(self, name: str) -> pd.Series:
        if name not in self.frame.columns:
            raise InputError(f"The table has no column {name!r}.{suggestion(name, self.frame)}")
        return self.frame[name]
