"""`missing_values` and `valid_range`, written into the formulas that read a column."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kgfe.errors import InputError
from kgfe.features.feature import Feature
from kgfe.formula import Column, Evaluator, Node, Table, call, columns_of, substitute
from kgfe.tables.dtypes import with_dates

Entries = Mapping[str, Any]


def masked(node: Node, entries: Entries) -> Node:
    """The formula with each column missing wherever its entry rules a value out."""
    return substitute(node, {name: _masked(name, entries.get(name)) for name in columns_of(node)})


def masked_formulas(features: Sequence[Feature], entries: Entries) -> dict[str, Node]:
    return {feature.name: masked(feature.formula, entries) for feature in features}


def has_mask(name: str, entries: Entries) -> bool:
    return _masked(name, entries.get(name)) != Column(name)


def mask_frame(frame: pd.DataFrame, entries: Entries) -> pd.DataFrame:
    """The frame as formulas see it. The caller's frame is left alone."""
    result, evaluate = frame.copy(deep=False), Evaluator(Table(frame))
    for name in frame.columns:
        if has_mask(name, entries):
            mask = _masked(name, as_stored(frame[name], entries[name]))
            result[name] = evaluate.numbers(mask, remember=False)
    return result


def as_stored(column: pd.Series, entry: Mapping[str, Any]) -> Mapping[str, Any]:
    """The entry of a masked column, made to fit its type: in 32 bits, 99.9 is 99.9000015."""
    name = str(column.name)
    if with_dates(column.to_frame(), dayfirst=True)[0][name].dtype.kind == "M":
        raise InputError(f"Column {name!r} holds dates, so it takes no mask. Leave bad ones blank.")
    if column.dtype.kind != "f" or column.dtype.itemsize != 4:
        return entry
    codes = _codes(name, entry.get("missing_values"))
    low, high = _bounds(name, entry.get("valid_range"))
    with np.errstate(over="ignore"):
        *twins, under, over = np.array([*codes, low, high], np.float32).tolist()
    ends = [end if math.isfinite(end) else None for end in (min(low, under), max(high, over))]
    fitting = {"missing_values": _codes(name, codes + twins), "valid_range": ends}
    return {key: fitting.get(key, value) if value else value for key, value in entry.items()}


def _masked(name: str, entry: Any) -> Node:
    column = Column(name)
    if not isinstance(entry, Mapping):
        return column
    node: Node = column
    low, high = _bounds(name, entry.get("valid_range"))
    if math.isfinite(low) or math.isfinite(high):
        # On an open side, the column is its own bound.
        node = call("within", node, *[end if math.isfinite(end) else column for end in (low, high)])
    for code in _codes(name, entry.get("missing_values")):
        node = call("unless", node, code)
    return node


def _bounds(name: str, stated: Any) -> tuple[float, float]:
    try:
        low, high = (None, None) if stated is None else stated
        low, high = float("-inf" if low is None else low), float("inf" if high is None else high)
        if low <= high and not isinstance(stated, str):
            return low, high
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"Column {name!r}: valid_range must be [low, high], not {stated!r}.")


def _codes(name: str, stated: Any) -> list[float]:
    listed = stated if isinstance(stated, list | tuple | set) else [stated]
    try:
        codes = [float(code) for code in listed if code is not None]
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"Column {name!r}: missing_values must be numbers, not {stated!r}."
        ) from None
    return sorted(set(filter(math.isfinite, codes)))
