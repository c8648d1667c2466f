"""What an exported module calls. It gets a copy of the source of whichever of these it needs."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from kgfe.features.cell_values import (
    blanked,
    lower_case,
    number_label,
    plain_numbers,
    read_numbers,
    text_label,
)
from kgfe.features.export.matching_runtime import (
    Matching,
    related_table,
    timed_once_each,
    with_earlier_rows,
)
from kgfe.formula.arrays import Numbers, as_keys, as_numbers, finite, is_undefined, label
from kgfe.formula.links import Link
from kgfe.formula.operators import OPERATORS, Windowed
from kgfe.formula.operators.row import CROSS_JOINER
from kgfe.formula.shape_table import Axis, ShapeTable
from kgfe.tables.dates import strict_moments
from kgfe.tables.dtypes import is_float32
from kgfe.tables.offsets import is_offset, microseconds, read_in_zone, split_offsets


def labels(values: Any, known: dict[str, str] | None = None) -> np.ndarray:
    """Categories as text, spelt as at fit, and None where missing."""
    known = known or {}
    return spelt_by(lambda value: known.get(lower_case(label(value)), label(value)), values)


def spelt_by(spell: Callable[[Any], str | None], values: Any) -> np.ndarray:
    codes, distinct = pd.factorize(values)
    texts = [None if is_undefined(value) else spell(value) for value in distinct.tolist()]
    return np.array([*texts, None], dtype=object)[codes]


def number_labels(column: pd.Series, missing: Sequence[str], written: Any, bits: int) -> np.ndarray:
    column = plain_numbers(column, missing, written)
    return spelt_by(lambda value: number_label(value, bits), column)


def text_labels(column: pd.Series, missing: Sequence[str], *known: Any) -> np.ndarray:
    column = plain_numbers(column, ()) if is_float32(column) else column
    return spelt_by(lambda value: text_label(value, missing, *known), column)


def read_times(
    column: pd.Series,
    missing: Sequence[str],
    format: str,
    zone: str | None,
    without: Sequence[str],
    clock: bool,
) -> pd.Series:
    """Instants, or with `clock` what the wall clock showed. The days `without` are missing."""
    column, offsets = split_offsets(blanked(column, missing))
    moments = microseconds(column if column.dtype.kind == "M" else parsed(column, format))
    moments, offsets = read_in_zone(moments, offsets, zone, is_offset(zone), without)
    return pd.Series(moments if clock else moments - offsets)


def parsed(column: pd.Series, format: str) -> pd.Series:
    text = column.astype("string").str.strip().replace("", None)
    text = text.str.removesuffix(".0") if format.startswith("%Y%m%d") else text
    iso = text.str.match("[0-9]{4}-[0-9]{2}-[0-9]{2}", na=False)
    spelt = microseconds(strict_moments(text.mask(iso), format))
    whole = microseconds(pd.to_datetime(text.where(iso).str.slice(0, 26), format="ISO8601"))
    return pd.Series(np.where(iso, whole, spelt))


def timestamps(column: pd.Series, format: str, zone: str | None, clock: bool) -> pd.Series:
    """Instants, or with `clock` the time of day in `zone`, for a set saved by 0.1.0."""
    if column.dtype.kind != "M":
        text = column.astype("string").str.strip().replace("", None)
        text = text.str.removesuffix(".0") if format == "%Y%m%d" else text
        text = text.str.replace("^([0-9]{4}-.*) (UTC|GMT)$", r"\1", regex=True)
        iso = text.str.match("[0-9]{4}-[0-9]{2}-[0-9]{2}", na=False)
        spelt = pd.to_datetime(text.mask(iso), format=format, utc=True)
        column = pd.to_datetime(text.where(iso), format="ISO8601", utc=True).where(iso, spelt)
    elif column.dt.tz is None:
        summer = np.ones(len(column), dtype=bool)
        column = column.dt.tz_localize(zone, ambiguous=summer, nonexistent="shift_forward")
    elif zone is None:
        column = column.dt.tz_localize(None)
    return column.dt.tz_convert(zone).dt.tz_localize(None) if clock and zone else column


def calendar(days: Numbers, part: str) -> Numbers:
    moments = np.rint(np.nan_to_num(days) * 86_400_000).astype("M8[ms]")
    return np.where(np.isnan(days), np.nan, getattr(pd.DatetimeIndex(moments), part))


def compare(test: np.ufunc, a: Any, b: Any) -> Numbers:
    """1 or 0, and missing if either side is."""
    return np.where(pd.isna(a) | pd.isna(b), np.nan, test(a, b))


def look_up(keys: np.ndarray, groups: dict[str, float], default: float) -> Numbers:
    codes, distinct = pd.factorize(keys)
    return np.array([*(groups.get(key, default) for key in distinct), default])[codes]


def shape(table: ShapeTable, *operands: np.ndarray) -> Numbers:
    return table.look_up(*(as_keys(x, str) if x.dtype == object else x for x in operands))


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    pairs = zip(a, b, strict=True)
    return np.array([None if None in pair else CROSS_JOINER.join(pair) for pair in pairs], object)


def pooled(keys: np.ndarray, levels: list[str]) -> pd.Categorical:
    """Rare and unseen categories fall in the last level."""
    codes = look_up(keys, {text: code for code, text in enumerate(levels)}, len(levels) - 1)
    return pd.Categorical.from_codes(np.where(pd.isna(keys), -1, codes).astype(int), levels)


_CALLED: tuple[Any, ...] = (
    *(as_numbers, calendar, compare, cross, finite, labels, look_up, number_labels, pooled),
    *(read_numbers, read_times, reduce, text_labels, timestamps),
    *(Axis, ShapeTable, shape),
    *(Link, Matching, related_table, timed_once_each, with_earlier_rows),
    *(each.compute for each in OPERATORS.values() if isinstance(each, Windowed)),
    *(helper for operator in OPERATORS.values() for helper in operator.helpers),
)
FUNCTIONS = {function.__name__: function for function in _CALLED}
"""All that the body of an exported module may call, by name."""
