"""What a column's values say.

The shape of the values comes from a bounded sample that is the same on every run. Their extremes,
whether they are whole, and their levels if there are few, hold for all rows.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from kgfe.knowledge.columns import Code
from kgfe.tables.dtypes import is_float32

SAMPLE_ROWS = 2000
FEW_LEVELS = 60
FEW_KEYS = 20
_YES_OR_NO = re.compile(r"y(es)?|no?n?|t(rue)?|f(alse)?|[01](\.0)?|ja?|nein|o(ui)?|s[ií]")
SENTINELS = (-1, -9, -99, -999, -9999, -99999, 999, 9999, 99999, 999999, 9999999)
_NUMBER = re.compile(r"\s*[-+]?[$€£]?\s*\d[\d,]*(\.\d+)?\s*%?\s*")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}([ T].*)?")

Form = Literal["absent", "numbers", "labels", "times", "spans"]


@dataclass(frozen=True)
class Values:
    form: Form = "absent"
    numbers: np.ndarray = field(default_factory=lambda: np.empty(0))
    """The finite numbers, sorted."""
    labels: tuple[str, ...] = ()
    """The distinct values of a column of text."""
    rows: int = 0
    """How many sampled rows hold a value."""
    column: pd.Series | None = None
    counts: np.ndarray = field(default_factory=lambda: np.empty(0))
    """How often each distinct number occurs, from the least number up."""

    @property
    def low(self) -> float:
        return float(self.numbers[0])

    @property
    def high(self) -> float:
        return float(self.numbers[-1])

    @property
    def distinct(self) -> int:
        return len(self.labels) or len(self.counts)

    @cached_property
    def whole(self) -> bool:
        return self.form == "numbers" and bool((self.numbers % 1 == 0).all())

    @cached_property
    def readings(self) -> np.ndarray:
        """The numbers, without those that often stand for "unknown"."""
        kept = self.numbers[~np.isin(self.numbers, (0, *SENTINELS))]
        return kept if len(kept) else self.numbers

    def quantile(self, share: float) -> float:
        return float(self.readings[round(share * (len(self.readings) - 1))])

    def within(self, low: float, high: float) -> bool:
        return self.form == "numbers" and low <= self.low and self.high <= high

    @property
    def binary(self) -> bool:
        return self.whole and self.within(0, 1)

    @property
    def coded(self) -> bool:
        """Whether the values are a few small whole numbers that repeat, as codes are."""
        return self.whole and self.within(-3, 12) and self.rows >= max(10, 2 * self.distinct)

    @property
    def standardised(self) -> bool:
        if self.form != "numbers" or self.whole or self.rows < 50 or self.high > 1e3:
            return False
        spread = float(self.numbers.std())
        return abs(float(self.numbers.mean())) < 0.1 * spread and 0.9 < spread < 1.1

    @property
    def scale(self) -> str:
        """The usual rating scale whose steps the values fill, such as "1 to 5", if any."""
        is_full = self.coded and self.distinct == self.high - self.low + 1 and self.low in (0, 1)
        is_rating = (
            is_full and self.high in (4, 5, 7, 10) and self.counts[0] < self.counts[1:].max()
        )
        return f"{self.low:g} to {self.high:g}" if is_rating else ""

    @property
    def below_one(self) -> bool:
        """Whether the values are many fractions, as those of a normalised amount are."""
        return self.within(0, 1) and self.distinct >= 20 and self.high > 0.3

    @property
    def looks_coded(self) -> bool:
        """Whether the values are no amounts. Codes have one length, and no smooth frequencies."""
        if not self.whole or self.coded:
            return self.coded or self.form in ("times", "spans", "labels")
        levels, counts = np.unique(self.numbers, return_counts=True)
        digits = {len(f"{self.quantile(share):.0f}") for share in (0.03, 0.97)}
        is_heaped = (levels[np.argsort(-counts)[:5]] % 5 == 0).all()  # rounded by people
        if len(digits) > 1 or self.quantile(0.03) < 100 or is_heaped or len(levels) < 5:
            return False
        return bool((np.diff(counts) ** 2 / (counts[1:] + counts[:-1])).mean() > 5)

    @cached_property
    def shape(self) -> str:
        """The form of the values, by its name in `cues.toml`."""
        if self.form == "labels":
            return self._shape_of_labels
        if self.form != "numbers":
            return self.form
        shapes = {
            "binary": self.binary and self.rows > 1,
            "constant": self.distinct < 2 or self.rows < 5,
            "row_numbers": self.row_numbers and self.low <= 0.1 * self.high,
            "years": self.whole
            and 1800 <= self.quantile(0) < self.quantile(1)
            and 1970 <= self.high <= 2040,
            "two_codes": self.coded and self.distinct == 2,
            "thinning": self._thins_out,
            "graded": self.coded and self._has_one_peak,
            "few_codes": self.coded and (self.distinct <= 5 or self.low < 0),
            "codes": self.coded,
            "large": self.whole and self.quantile(0.5) > 1000,
            "whole": self.whole,
            "fractions": self.within(0, 1) and self.high > 0.75 and self.distinct >= 20,
        }
        return next((shape for shape, holds in shapes.items() if holds), "continuous")

    @property
    def _shape_of_labels(self) -> str:
        labels = {label.strip().lower() for label in self.labels[:50]}
        if self.column is not None and self.column.dtype != "category":
            for pattern, least in ((_DATE, 1), (_NUMBER, FEW_KEYS + 1)):
                if (
                    len(labels) >= least
                    and np.mean([bool(pattern.fullmatch(x)) for x in labels]) >= 0.9
                ):
                    return "unparsed"
        if self.unique:
            return "unique_labels"
        if len(labels) > 2 or not labels:
            return "labels"
        return "yes_no" if all(map(_YES_OR_NO.fullmatch, labels)) else "two_labels"

    @property
    def _thins_out(self) -> bool:
        """Whether the values are whole numbers that grow rare from zero on, as counts do."""
        if not (self.whole and self.low == 0 and self.high <= 100 and self.distinct >= 3):
            return False
        counts, levels = self.counts, np.unique(self.numbers)
        if counts[-1] > 0.01 * counts.sum():
            return False
        if counts[2:].sum() <= 0.05 * counts.sum():  # so rare that their order is chance
            return levels[2] == 2 and counts[0] > counts[1] > counts[2:].max()
        falling = bool((np.diff(counts[1:5]) < 0).all()) and counts[:2].max() == counts.max()
        return self.distinct >= 6 and levels[4] == 4 and falling

    @property
    def _has_one_peak(self) -> bool:
        """Whether five or more levels rise to one peak and fall again, as ratings do."""
        peak, steps = int(self.counts.argmax()), np.diff(self.counts)
        one_peak = (steps[:peak] > 0).all() and (steps[peak:] < 0).all()
        return self.distinct >= 5 and bool(one_peak or self.low < -1)

    @cached_property
    def is_shared_key(self) -> bool:
        """Whether many rows share each value, so that as a key it is a category."""
        if self.unique or self.column is None:
            return False
        is_text = self.form != "numbers"
        repeats = (
            self.rows / max(self.distinct, 1)
            if is_text
            else self.column.count() / self.column.nunique()
        )
        return repeats >= FEW_KEYS or (self.distinct <= FEW_KEYS and repeats >= 2)

    @property
    def unique(self) -> bool:
        least = 10 if self.labels and re.search(r"\d{3}", self.labels[0]) else 20
        return self.rows >= least and self.distinct >= 0.95 * self.rows

    @property
    def row_numbers(self) -> bool:
        """Whether the values are distinct whole numbers, dense enough to number the rows."""
        if not (self.whole and self.rows >= 30 and self.distinct == self.rows):
            return False
        assert self.column is not None
        return self.low >= 0 and self.high <= 1.5 * len(self.column) and self.column.is_unique


def sample_of(frame: pd.DataFrame) -> pd.DataFrame:
    if len(frame) <= SAMPLE_ROWS:
        return frame
    # A stride would see one hour of an hourly series.
    return frame.take(np.sort(np.random.default_rng(0).choice(len(frame), SAMPLE_ROWS, False)))


def look_at(column: pd.Series, sample: pd.Series, missing: Sequence[Code] = ()) -> Values:
    if sample.dtype.kind in "Mm":
        return Values("times" if sample.dtype.kind == "M" else "spans")
    if not holds_numbers(column):
        labels = _labels(sample)
        if len(labels) <= FEW_LEVELS and len(sample) < len(column):
            labels = tuple(dict.fromkeys(labels + _labels(column)))[: 2 * FEW_LEVELS]
        categorical = isinstance(sample.dtype, pd.CategoricalDtype)
        form: Form = "labels" if labels or categorical else "absent"
        return Values(form, labels=labels, rows=int(sample.count()), column=column)
    every, numbers = (
        finite_numbers(part[~is_among(part, missing)] if missing else part)
        for part in (column, sample)
    )
    levels, counts = np.unique(every, return_counts=True)
    if len(levels) > FEW_LEVELS:
        levels = np.r_[levels[[0, -1]], levels[levels % 1 != 0][:1]]
    numbers = np.sort(np.r_[numbers, np.setdiff1d(levels, numbers)])
    if len(counts) > FEW_LEVELS:
        counts = np.unique(numbers, return_counts=True)[1]
    return Values("numbers" if len(every) else "absent", numbers, (), len(numbers), column, counts)


def _labels(column: pd.Series) -> tuple[str, ...]:
    present = column.dropna()
    distinct = present if present.dtype == object else present.unique()  # lists do not hash
    return tuple(dict.fromkeys(map(str, distinct.tolist())))


def is_among(column: pd.Series, codes: Sequence[Code]) -> np.ndarray:
    """Which rows of a column of numbers or dates hold one of these codes."""
    if column.dtype.kind == "M":
        dates = np.array([code for code in codes if isinstance(code, str)], "datetime64[D]")
        return np.isin(days_of(column), dates)
    width = np.float32 if is_float32(column) else np.float64
    numbers = np.array([code for code in codes if not isinstance(code, str)], width)
    return np.isin(column.to_numpy(width, na_value=np.nan), numbers)


def days_of(column: pd.Series) -> np.ndarray:
    """The day of each timestamp, by its own clock."""
    is_zoned = getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "tz", None)
    local = column.dt.tz_localize(None) if is_zoned else column
    return local.astype("datetime64[us]").to_numpy().astype("datetime64[D]")


def holds_numbers(column: pd.Series) -> bool:
    if column.dtype == object:
        kinds = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")
        return pd.api.types.infer_dtype(column) in kinds
    return column.dtype.kind == "b" or pd.api.types.is_any_real_numeric_dtype(column)


def finite_numbers(column: pd.Series) -> np.ndarray:
    present = column if column.dtype in (np.float64, np.int64) else column.dropna()
    numbers = present.to_numpy(dtype=float)
    return numbers[np.isfinite(numbers)]
