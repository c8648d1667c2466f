"""`missing_values` and `valid_range`.

Numbers are written into the formulas that read a column. Dates are left out as it is read.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np
import pandas as pd

from kgfe.engine.values import Evaluator
from kgfe.errors import InputError
from kgfe.formula import (
    Call,
    Column,
    Constant,
    Node,
    Table,
    call,
    columns_of,
    is_shape,
    substitute,
)
from kgfe.formula.arrays import as_decimals
from kgfe.formula.tree import shape_of
from kgfe.tables.dates import ISO, numeric_format
from kgfe.tables.dtypes import clock_and_offsets, is_float32, with_dates
from kgfe.tables.offsets import on_days

Entries = Mapping[str, Any]


def masked(node: Node, entries: Entries) -> Node:
    """The formula with each column missing wherever its entry rules a value out."""
    if is_shape(node) and shape_of(node).takes_codes and isinstance(node.args[0], Column):
        return _with_codes(node, node.args[0], entries.get(node.args[0].name))
    return substitute(node, {name: _masked(name, entries.get(name)) for name in columns_of(node)})


def _with_codes(shape: Call, column: Column, entry: Any) -> Node:
    """A column's shape, in which each of its codes for a missing value has a slot of its own."""
    if not isinstance(entry, Mapping):
        return shape
    codes = _codes(column.name, entry.get("missing_values"))
    value = _masked(column.name, {"valid_range": entry.get("valid_range")})
    if codes and value != column:
        tests = [call("==", column, code) for code in codes]
        value = call("if", call("or", *tests) if tests[1:] else tests[0], column, value)
    more = [code for code in codes if Constant(code) not in shape.args]
    return call(shape.operator, value, *shape.args[1:], *more)


def has_mask(name: str, entries: Entries) -> bool:
    entry = entries.get(name)
    return _masked(name, entry) != Column(name) or bool(missing_days(entry))


def missing_days(entry: Any) -> tuple[str, ...]:
    """The dates among an entry's `missing_values`, as in 9999-12-31."""
    stated = entry.get("missing_values") if isinstance(entry, Mapping) else None
    return tuple(sorted(set(filter(None, map(_day, _listed(stated))))))


def mask_frame(frame: pd.DataFrame, entries: Entries) -> pd.DataFrame:
    """The frame as formulas see it. The caller's frame is left alone."""
    result = frame.copy(deep=False)
    for name, column in frame.items():
        if not has_mask(name, entries):
            continue
        mask = _masked(name, as_stored(column, entries[name]))
        if days := missing_days(entries[name]):
            known = {name: digits} if (digits := numeric_format(column, least=1)) else None
            dated, formats = with_dates(column.to_frame(), known, dayfirst=True)
            if dated[name].dtype.kind != "M":
                raise no_dates(name)
            times = clock_and_offsets(column, formats.get(name, ISO))
            result[name] = column.mask(on_days(*times, days))
        else:
            table = Table(column.to_frame())
            if is_float32(column):
                table = Table(pd.DataFrame({name: as_decimals(table.numbers(name))}))
            result[name] = Evaluator(table).numbers(mask)
    return result


def no_dates(name: object) -> InputError:
    return InputError(f"Column {name!r} has a date among its missing_values, but holds no dates.")


def as_stored(column: pd.Series, entry: Mapping[str, Any]) -> Mapping[str, Any]:
    """The entry of a masked column, made to fit its type: in 32 bits, 99999999 is 1e8."""
    name = str(column.name)
    if _masked(name, entry) == Column(name):
        return {**entry, "missing_values": list(missing_days(entry))}
    if with_dates(column.to_frame(), dayfirst=True)[0][name].dtype.kind == "M":
        raise InputError(
            f"Column {name!r} holds dates, so it takes no mask of numbers. Its missing_values "
            "may be dates, such as 9999-12-31."
        )
    if not is_float32(column):
        return entry
    codes = _codes(name, entry.get("missing_values"))
    low, high = _bounds(name, entry.get("valid_range"))
    *twins, under, over = as_decimals(np.array([*codes, low, high])).tolist()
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
    try:
        codes = [float(code) for code in _listed(stated) if code is not None and not _day(code)]
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"Column {name!r}: missing_values must be numbers, or dates such as 9999-12-31, "
            f"not {stated!r}."
        ) from None
    return sorted(set(filter(math.isfinite, codes)))


def _listed(stated: Any) -> list[Any]:
    return list(stated) if isinstance(stated, list | tuple | set) else [stated]


def _day(code: Any) -> str | None:
    if isinstance(code, date) or (isinstance(code, str) and code[4:5] == "-"):
        with suppress(ValueError):
            return datetime.fromisoformat(str(code)).date().isoformat()
    return None
