"""Dates and numbers that a frame holds as text or as objects, given their own types."""

import datetime
from collections.abc import Mapping
from contextlib import suppress

import pandas as pd

from kgfe.errors import InputError
from kgfe.formula.values import as_numbers
from kgfe.tables.dates import COMPACT, holds_compact_dates, parse_dates, settle_format

FEW = 12  # distinct numbers that may be the levels of a category


def with_dates(
    frame: pd.DataFrame, formats: Mapping[str, str] | None = None, dayfirst: bool | None = None
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The frame with its dates as timestamps, and the format of those that were text or numbers.

    Given the `formats` of an earlier call, it replays them and looks for no others.
    """
    dated, settled = frame.copy(deep=False), dict(formats or {})
    for name, column in frame.items():
        if holds_dates(column):
            dated[name] = as_timestamps(column)
            continue
        if formats is None and (format := _date_format(column, dayfirst)):
            settled[name] = format
        if name in settled:
            dated[name] = parse_dates(column, settled[name])
    return dated, settled


def _date_format(column: pd.Series, dayfirst: bool | None) -> str | None:
    if holds_compact_dates(column):
        return COMPACT
    return settle_format(column, dayfirst) if column.dtype.kind in "OU" else None


def with_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with text such as "72.5" as numbers. Whole numbers stay text: they may be codes."""
    result = frame.copy(deep=False)
    for name, column in frame.items():
        if not isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.kind in "OU":
            with suppress(ValueError, TypeError, OverflowError):
                values = as_numbers(column)
                if (values % 1 > 0).any() and len(pd.unique(values)) > FEW:
                    result[name] = values
    return result


def holds_dates(column: pd.Series) -> bool:
    """Whether the values are periods, or Python's dates in a column of objects or categories."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return True
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.categories
        return column.dtype.kind == "M" or holds_dates(pd.Series(column))
    if column.dtype != object:
        return False
    first = next((value for value in column if pd.isna(value) is not True), None)
    return isinstance(first, datetime.date)


def as_timestamps(column: pd.Series) -> pd.Series:
    """Date objects as timestamps. Several time zones in one column become UTC."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    column = column.astype(object)
    zones = {getattr(value, "tzinfo", None) for value in column.dropna()}
    try:
        return pd.to_datetime(column, utc=len(zones) > 1, format="ISO8601")
    except (ValueError, TypeError) as error:
        raise InputError(f"Column {column.name!r} mixes dates with other values.") from error
