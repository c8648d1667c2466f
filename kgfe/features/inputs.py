"""How each column that formulas read was written at fit, so that later tables are read alike."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from kgfe.formula import OPERATORS, Call, Column, Node, Table, walk
from kgfe.formula.kernels import MIN_GROUP_ROWS
from kgfe.formula.values import as_number, label
from kgfe.tables.dates import (
    COMPACT,
    ENDS_IN_ZONE,
    ISO,
    parse_dates,
    settle_format,
)
from kgfe.tables.dtypes import as_timestamps, holds_dates
from kgfe.tables.kinds import unpadded

Kind = Literal["number", "flag", "text", "date", "duration"]

PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal", "empty"], "number"),
    "boolean": "flag",
    "timedelta": "duration",
    "timedelta64": "duration",
}


@dataclass(frozen=True)
class Input:
    kind: Kind
    format: str | None = None
    """Of dates that came as text or as numbers."""
    zone: str | None = None
    spellings: tuple[str, ...] = ()
    """The common categories of a text column, unless some differ only in case or outer spaces."""

    @cached_property
    def by_folded(self) -> dict[str, str]:
        return unpadded(self.spellings) | {folded(text): text for text in self.spellings}

    @cached_property
    def _by_number(self) -> dict[float, str | None]:
        found: dict[float, str | None] = {}
        for text in self.spellings:
            with suppress(ValueError):
                found[as_number(text)] = None if as_number(text) in found else text
        return found

    def label(self, value: Any) -> str | None:
        """A category as it was spelt at fit: "YES" for "yes", 7 for "007", "true" for True."""
        text = label(value)
        if self.kind == "text":
            if isinstance(value, str):
                return self.by_folded.get(folded(text), text)
            return self._by_number.get(value) or text
        if isinstance(value, str) and not text.isdigit():
            with suppress(ValueError):
                return label(number) if np.isfinite(number := as_number(text)) else None
        return (text.lstrip("0") or "0") if text.isdigit() else text

    def timestamps(self, column: pd.Series) -> pd.Series:
        """On the clock that the column had at fit."""
        if holds_dates(column) or (isinstance(column.dtype, pd.ArrowDtype) and _is_date(column)):
            column = as_timestamps(column)
        if not _is_date(column):
            parsed = parse_dates(column, self.format or ISO)
            if self.zone is None:
                return parsed
            in_utc = column.astype(str).str.contains(ENDS_IN_ZONE, na=False)
            converted = parsed.dt.tz_localize("UTC").dt.tz_convert(self.zone)
            return converted.where(in_utc, self.timestamps(parsed))
        if column.dt.tz is not None:
            if self.zone or self.format:  # text with offsets was read as UTC
                return column.dt.tz_convert(self.zone)
            return column.dt.tz_localize(None)
        summer = np.ones(len(column), dtype=bool)
        return column.dt.tz_localize(self.zone, ambiguous=summer, nonexistent="shift_forward")

    def timestamp(self, value: Any, name: str) -> datetime:
        """One value as `timestamps` reads it, without pandas' overhead in the plain cases."""
        moment = value
        if isinstance(value, str):
            with suppress(ValueError):
                if self.format not in (None, ISO, COMPACT) and "%y" not in str(self.format):
                    moment = datetime.strptime(value, str(self.format))
                elif PLAIN_ISO.match(value):
                    moment = datetime.fromisoformat(value)
        elif type(value) is date:
            moment = datetime(value.year, value.month, value.day)
        if isinstance(moment, datetime) and moment.tzinfo is None and self.zone is None:
            return moment
        if isinstance(moment, datetime) and moment.tzinfo and self.zone:
            return pd.Timestamp(moment).tz_convert(self.zone)
        return self.timestamps(pd.Series([value], name=name)).iloc[0]


def folded(text: str) -> str:
    return text.strip(" ").lower()


def _is_date(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def learn_input(
    column: pd.Series, as_key: bool, as_number: bool, format: str | None, dayfirst: bool | None
) -> Input:
    if holds_dates(column):
        column = as_timestamps(column)
    if _is_date(column):
        import pyarrow as pa

        zone = getattr(pa.array(column.iloc[:0]).type, "tz", None)
        return Input("date", format, zone)
    if format:
        return Input("date", format)
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    if kind := _KINDS.get(pd.api.types.infer_dtype(values, skipna=True)):
        return Input(kind)
    if as_number and (format := settle_format(column, dayfirst)):
        return Input("date", format)
    return Input("text", spellings=_spellings(column) if as_key else ())


def _spellings(column: pd.Series) -> tuple[str, ...]:
    keys = Table(column.to_frame()).keys(column.name)
    if len(set(map(folded, keys.labels))) < len(keys.labels):
        return ()
    common = np.flatnonzero(keys.counts() >= MIN_GROUP_ROWS)
    return tuple(sorted(keys.labels[code] for code in common))


def uses(formulas: Iterable[Node]) -> tuple[set[str], set[str]]:
    """The columns whose categories are read, and the columns that are read as numbers."""
    as_key, as_number = set[str](), set[str]()
    for formula in formulas:
        if isinstance(formula, Column):
            as_number.add(formula.name)
        for node in walk(formula):
            if isinstance(node, Call) and node.operator != "is_missing":
                for position, arg in enumerate(node.args):
                    if isinstance(arg, Column):
                        keyed = OPERATORS[node.operator].takes_keys(position)
                        (as_key if keyed else as_number).add(arg.name)
    return as_key, as_number


def dated(formulas: Iterable[Node]) -> set[str]:
    """The columns read as dates: `month(x)` makes one of 20240131, and `x - 1` does not."""
    return {
        arg.name
        for formula in formulas
        for node in walk(formula)
        if isinstance(node, Call) and OPERATORS[node.operator].takes_date
        for arg in node.args
        if isinstance(arg, Column)
    }
