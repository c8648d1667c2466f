"""How each column that formulas read was written at fit, so that later tables are read alike."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timezone
from functools import cached_property
from itertools import chain
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from kgfe.features import cell_values
from kgfe.features.cell_values import blanked, folded, lower_case
from kgfe.formula import (
    OPERATORS,
    Call,
    Column,
    Constant,
    Keys,
    Node,
    Table,
    is_category,
    is_window,
    walk,
)
from kgfe.formula.arrays import Numbers, as_keys, as_number, as_numbers, label
from kgfe.formula.operators import MIN_GROUP_ROWS, Date
from kgfe.tables import dtypes
from kgfe.tables.column_kinds import unpadded
from kgfe.tables.dates import COMPACT, ISO, settle_format
from kgfe.tables.dtypes import has_several_zones, holds_dates, is_float32
from kgfe.tables.numbers import MISSING, NO_VALUE
from kgfe.tables.offsets import is_offset, read_in_zone, split_offsets, zone_of
from kgfe.tables.reading import Reading

Kind = Literal["number", "flag", "text", "date", "duration"]

PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d")
BOOLEAN_WORDS = {"true": {"yes", "y", "t"}, "false": {"no", "n", "f"}}  # as databases load them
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
    """A named zone, to which times are converted, or an offset, beside which they keep theirs."""
    spellings: tuple[str, ...] = ()
    """The common categories of a text column, which other spellings of them become."""
    padded: tuple[str, ...] = ()
    """Common categories with outer spaces, whose case sets them apart from another."""
    missing: tuple[str, ...] | None = None
    """The words for a missing value. None in a set saved by 0.1.0."""
    missing_days: tuple[str, ...] = ()
    decimal: Literal[".", ","] | None = None
    symbol: str = ""
    bits: Literal[32, 64] = 64

    @property
    def legacy(self) -> bool:
        """Saved by 0.1.0, which takes cells as they stand and reads text with an offset in UTC."""
        return self.missing is None

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.missing or ())

    @cached_property
    def number_words(self) -> frozenset[str]:
        """The words for a missing value, where a column is read as numbers."""
        return self.words | NO_VALUE if self.kind == "text" else self.words

    @cached_property
    def notation(self) -> tuple[str, str, str] | None:
        return cell_values.notation(self.decimal, self.symbol) if self.decimal else None

    @cached_property
    def by_folded(self) -> dict[str, str]:
        fold = lower_case if self.legacy else folded
        found = unpadded(self.spellings) | {fold(text): text for text in self.spellings}
        for flag, words in () if self.legacy else BOOLEAN_WORDS.items():
            if len(labels := found.keys() & words) == 1:
                found.setdefault(flag, found[labels.pop()])
        return found

    @cached_property
    def by_trimmed(self) -> dict[str, str]:
        return {text.strip(): text for text in self.padded}

    @cached_property
    def by_number(self) -> dict[float, str | None]:
        found: dict[float, str | None] = {}
        for text in self.spellings:
            with suppress(ValueError):
                found[as_number(text)] = None if as_number(text) in found else text
        return found

    def plain(self, value: Any) -> Any:
        """One cell that is read as a number, without its notation."""
        if self.legacy:
            return value
        return cell_values.plain_number(value, self.number_words, self.notation)

    def numbers(self, column: pd.Series) -> Numbers:
        if self.legacy or self.kind == "date":
            return as_numbers(column)
        return cell_values.read_numbers(column, self.number_words, self.notation, self.bits)

    def keys(self, column: pd.Series) -> Keys:
        if is_float32(column) and not self.legacy:
            column = cell_values.plain_numbers(column, ())
        return as_keys(column, self.label)

    def label(self, value: Any) -> str | None:
        """A category as it was spelt at fit: "YES" for "yes", 7 for "007", "true" for True."""
        if self.kind != "text":
            return cell_values.number_label(self.plain(value), self.bits)
        if self.legacy and isinstance(value, str):
            return self.by_folded.get(lower_case(label(value)), label(value))
        return cell_values.text_label(
            value, self.words, self.by_folded, self.by_trimmed, self.by_number
        )

    def written_times(self, column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """The wall clocks and offsets of a column of dates, as it gives them."""
        rows: Any = slice(None)
        if isinstance(column.dtype, pd.StringDtype):  # each text is read once
            rows, distinct = pd.factorize(column, use_na_sentinel=False)
            column = pd.Series(distinct, name=column.name)
        clock, offsets = dtypes.clock_and_offsets(blanked(column, self.words), self.format or ISO)
        return clock[rows], offsets[rows]

    def times(self, column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """The wall clocks and offsets that formulas see."""
        zone = self.zone
        if self.legacy and (self.format or not _has_one_zone(column)):
            zone = zone or "UTC"
        keep = is_offset(zone) and not self.legacy
        return read_in_zone(*self.written_times(column), zone, keep, self.missing_days)

    def timestamp(self, value: Any, name: str) -> datetime | None:
        """One value as `times` reads it, without pandas' overhead in the plain cases."""
        moment = value
        if isinstance(value, str):
            with suppress(ValueError):
                if self.format not in (None, ISO) and not re.search(f"%y|{COMPACT}", self.format):
                    moment = datetime.strptime(value, str(self.format))
                elif PLAIN_ISO.match(value):
                    moment = datetime.fromisoformat(value)
        elif type(value) is date:
            moment = datetime(value.year, value.month, value.day)
        if isinstance(moment, datetime) and moment.tzinfo is None and self.zone is None:
            return None if moment.date().isoformat() in self.missing_days else moment
        if isinstance(moment, datetime) and moment.tzinfo and self.zone and not self.missing_days:
            keep = is_offset(self.zone) and not self.legacy and moment.utcoffset()
            return moment if keep else pd.Timestamp(moment).tz_convert(self.zone)
        clock, offset = (part.item() for part in self.times(pd.Series([value], name=name)))
        return clock and clock.replace(tzinfo=timezone(offset) if self.zone else None)

    def in_file(self, reading: Reading, name: str) -> "Input":
        """With what only the file at fit shows: its words for missing, and its notation."""
        if (spelling := reading.columns.get(name)) is None:
            return self
        read = self
        if self.kind == "date" and not (self.format or (self.legacy and self.zone)):
            read = replace(read, format=spelling.format)
        if self.legacy:
            return read
        words = self.words.difference(spelling.labels).union(reading.missing)
        read = replace(read, missing=tuple(sorted(words)))
        if spelling.kind != "number":
            return read
        decimal: Any = spelling.decimal or reading.decimal or ("." if spelling.symbol else None)
        return replace(read, decimal=decimal, symbol=spelling.symbol)


def _has_one_zone(column: pd.Series) -> bool:
    return column.dtype.kind == "M" or (holds_dates(column) and not has_several_zones(column))


def learn_input(
    column: pd.Series,
    as_key: bool,
    as_number: bool,
    format: str | None,
    dayfirst: bool | None,
    quoted: Sequence[str] = (),
) -> Input:
    """`quoted` are the categories that formulas compare the column with."""
    no_value = tuple(sorted(NO_VALUE))
    if _has_one_zone(column):
        column = column if column.dtype.kind == "M" else dtypes.as_timestamps(column)
        zone = getattr(pa.array(column.iloc[:0]).type, "tz", None)
        return Input("date", format, zone, missing=no_value)
    if not (format or holds_dates(column)):
        values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
        if kind := _KINDS.get(pd.api.types.infer_dtype(values, skipna=True)):
            return Input(kind, missing=no_value, bits=32 if is_float32(values) else 64)
        format = settle_format(blanked(column, NO_VALUE), dayfirst) if as_number else None
        if as_number and not (format or as_key):
            return Input("text", missing=no_value)
        if not format:
            return _text_input(column, as_key, quoted)
    return Input("date", format, zone_of(split_offsets(column)[1]), missing=no_value)


def _text_input(column: pd.Series, as_key: bool, quoted: Sequence[str]) -> Input:
    """A word such as "?" means missing, unless the table at fit has it as a category."""
    keys = Table(column.to_frame()).keys(column.name)
    first: dict[str, str] = {}
    counts = Counter[str]()
    for text, count in zip(keys.labels, keys.counts().tolist(), strict=True):
        counts[first.setdefault(text.strip(), text)] += count
    missing = {*MISSING, "NA"}.difference(first, quoted) | {""}
    read = Input("text", missing=tuple(sorted(missing)))
    if not as_key:
        return read
    alike = Counter(map(folded, first))
    known = {text for text, count in counts.items() if count >= MIN_GROUP_ROWS}
    known |= {text for text in quoted if text in counts or folded(text) not in alike}
    known = {text for text in known if text.strip()}
    twins = {text for text in known if alike[folded(text)] > 1}
    padded = (text for text in twins if text != text.strip())
    return replace(read, spellings=tuple(sorted(known - twins)), padded=tuple(sorted(padded)))


def _readers(formulas: Iterable[Node]) -> Iterator[tuple[Call, int, str]]:
    """Yield each call that has a column as an operand, with the column's position and name."""
    for node in chain.from_iterable(map(walk, formulas)):
        if isinstance(node, Call):
            for position, arg in enumerate(node.args):
                if isinstance(arg, Column):
                    yield node, position, arg.name


def quoted_beside(name: str, formulas: Iterable[Node]) -> list[str]:
    """The categories that formulas compare a column with."""
    args = [
        arg for call, _, column in _readers(formulas) if column == name for arg in _categories(call)
    ]
    return [label(arg.value) for arg in args if isinstance(arg, Constant) and is_category(arg)]


def _categories(call: Call) -> tuple[Node, ...]:
    return () if is_window(call) else call.args


def uses(formulas: Collection[Node]) -> tuple[set[str], set[str]]:
    """The columns whose categories are read, and the columns that are read as numbers."""
    as_key, as_number = set[str](), {node.name for node in formulas if isinstance(node, Column)}
    for call, position, name in _readers(formulas):
        if call.operator != "is_missing":
            (as_key if OPERATORS[call.operator].takes_keys(position) else as_number).add(name)
    return as_key, as_number


def dated(formulas: Iterable[Node]) -> set[str]:
    """The columns read as dates: `month(x)` makes one of 20240131, and `x - 1` does not."""
    return {name for call, _, name in _readers(formulas) if OPERATORS[call.operator].takes(Date)}
