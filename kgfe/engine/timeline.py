"""The events of a related table in order of key and time, and arithmetic on their clock.

Times are floats. Timestamps are whole microseconds since 1970, in UTC if they have a zone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from kgfe.errors import InputError
from kgfe.formula.arrays import MICROSECONDS_A_DAY, Numbers, Rows
from kgfe.formula.links import Link, Span
from kgfe.formula.windows import sort_events

EXACT_DAYS = 2**15
"""Beyond this many days from 1970, a float of days holds no single microseconds."""
KEY_KINDS = {
    **dict.fromkeys(
        ["integer", "floating", "mixed-integer-float", "decimal", "boolean"], "numbers"
    ),
    **dict.fromkeys(["datetime64", "datetime", "date"], "dates"),
    "string": "text",
    "mixed-integer": "numbers mixed with text",
}


@dataclass(eq=False)
class Timeline:
    """Key `k` has the events from `firsts[k]` up to `firsts[k + 1]`. One more key has none."""

    name: str
    on: tuple[str, ...]
    keys: pd.Index
    order: Rows
    """The row of each event."""
    firsts: Rows
    times: Numbers

    @classmethod
    def of(cls, name: str, link: Link, frame: pd.DataFrame, times: Numbers) -> "Timeline":
        """An event with no key belongs to no row, and is left out."""
        codes, keys = _factorized(frame, link.keys)
        keyless = int(np.count_nonzero(codes < 0))
        codes += 1
        order = sort_events(codes, times)[keyless:]
        firsts = np.bincount(codes, minlength=len(keys) + 2).cumsum() - keyless
        return cls(name, link.on, keys, order, firsts, times[order])

    @cached_property
    def moments(self) -> Rows:
        """For each event, the position of the first one with its key and time."""
        new = np.ones(len(self.times) + 1, dtype=bool)
        new[1:-1] = self.times[1:] != self.times[:-1]
        new[self.firsts] = True
        return np.maximum.accumulate(np.arange(len(new)) * new)[:-1]

    def codes_of(self, frame: pd.DataFrame) -> Rows:
        """The code of each row's key: -1 if it is missing, and the last one if it has no events."""
        codes, keys = _factorized(frame, self.on)
        if not (len(keys) and len(self.keys)):
            return np.where(codes < 0, -1, len(self.keys))
        for level, name in enumerate(self.on):
            here, there = (_kind(each.get_level_values(level)) for each in (keys, self.keys))
            if here != there:
                raise InputError(
                    f"The key {name!r} holds {here} in the main table and {there} in "
                    f"{self.name!r}, so no rows would match. Give both the same type."
                )
        found = self.keys.get_indexer(keys)
        return np.append(np.where(found < 0, len(self.keys), found), -1)[codes]

    def place(self, frame: pd.DataFrame, cutoffs: Numbers) -> tuple[Rows, Rows, Numbers]:
        """The rows with a key and a cut-off, sorted by both, and their codes and cut-offs."""
        codes = self.codes_of(frame)
        rows = np.flatnonzero((codes >= 0) & ~np.isnan(cutoffs))
        rows = rows[sort_events(codes[rows], cutoffs[rows])]
        return rows, codes[rows], cutoffs[rows]


def _factorized(frame: pd.DataFrame, names: Sequence[str]) -> tuple[Rows, pd.Index]:
    """A code for each row's key, or -1 if a part is missing. Outer spaces do not count."""
    if not names:
        return np.zeros(len(frame), dtype=np.intp), pd.Index([0])
    parts = []
    for name in names:
        codes, keys = pd.factorize(frame[name])
        keys = pd.Index(keys.tolist()) if keys.dtype in (object, "category") else keys
        trimmed = keys.str.strip() if _kind(keys) == "text" else None
        if trimmed is not None and ("" in keys or not trimmed.equals(keys)):
            merged, keys = pd.factorize(trimmed.where(trimmed != ""))
            codes = np.append(merged, -1)[codes]
        parts.append((codes, pd.to_datetime(keys) if _kind(keys) == "dates" else keys))
    if len(parts) == 1:
        return parts[0]
    levels = np.array([codes for codes, _ in parts])
    complete, codes = (levels >= 0).all(axis=0), np.full(len(frame), -1)
    shape = [max(len(keys), 1) for _, keys in parts]
    codes[complete], cells = pd.factorize(np.ravel_multi_index(tuple(levels[:, complete]), shape))
    return codes, pd.MultiIndex([keys for _, keys in parts], np.unravel_index(cells, shape))


def _kind(keys: pd.Index) -> str:
    inferred = infer_dtype(keys)
    return KEY_KINDS.get(inferred, inferred)


def ticks(numbers: Numbers, link: Link) -> Numbers:
    """A time column, as `Table.numbers` gives it, on the clock of windows."""
    if not link.dated:
        return numbers
    found = np.rint(numbers * MICROSECONDS_A_DAY)
    if (far := np.abs(numbers) >= EXACT_DAYS).any():
        found[far] = np.round(found[far], -2)
    return found


def back(times: Numbers, span: Span, link: Link) -> Numbers:
    """The times less a span. Months are those of the calendar, where times are timestamps."""
    if not link.dated:
        return times - link.length(span)
    if span.unit != "months":
        return times - np.rint(link.length(span) * MICROSECONDS_A_DAY)
    moments = pd.DatetimeIndex(times.astype(np.int64).view("M8[us]"))
    return (moments - pd.DateOffset(months=int(span.amount))).asi8.astype(float)
