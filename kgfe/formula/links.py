"""How a related table joins the main one, and the lengths of time that formulas name.

A column of a related table is a `Column` whose name is the table's, a dot, and its own.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from kgfe.errors import FormulaError

EARLIER = "earlier"
"""The name under which formulas read the main table's own earlier rows."""
ALL = "all"
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
MONTHS = {"month": 1, "quarter": 3, "year": 12}
SECONDS_A_MONTH = 2_629_800
MAX_MONTHS = 2_400
SHORT_FORMS = {"s": "second", "sec": "second", "min": "minute", "h": "hour", "d": "day"}
SPAN = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+) *([a-z]*)")


class Span(NamedTuple):
    """The length of a window, a delay or a horizon."""

    amount: float
    unit: Literal["seconds", "months", "events", "ticks", "all"]
    """Ticks are units of a time column that holds numbers."""

    @classmethod
    def of(cls, stated: Any) -> "Span":
        """Reads "90 days", "6 months", "5 events", "all", a number or a timedelta."""
        if isinstance(stated, timedelta | np.timedelta64):
            stated = f"{pd.Timedelta(stated).total_seconds():f} seconds"
        text = stated.strip().lower() if isinstance(stated, str) else _plain(stated)
        if text == ALL:
            return cls(math.inf, "all")
        if found := SPAN.fullmatch(text):
            amount, word = float(found[1]), SHORT_FORMS.get(found[2], found[2].removesuffix("s"))
            if word in SECONDS:
                return cls(amount * SECONDS[word], "seconds")
            if word in MONTHS and (months := amount * MONTHS[word]) % 1 == 0 <= MAX_MONTHS - months:
                return cls(months, "months")
            if not word or (word == "event" and amount % 1 == 0):
                return cls(amount, "events" if word else "ticks")
        raise FormulaError(
            f'{stated!r} is no length of time. Write it as in "90 days", "6 months", "5 events" '
            'or "all", or as a number where time is a number.'
        )


def _plain(number: Any) -> str:
    is_number = isinstance(number, int | float | np.number) and not isinstance(number, bool)
    return np.format_float_positional(float(number)) if is_number else ""


@dataclass(frozen=True)
class Link:
    """How the rows of a related table are matched with those of the main table. It has no data."""

    on: tuple[str, ...] = ()
    """The main table's key columns. With none, all rows share one series."""
    keys: tuple[str, ...] = ()
    """The related table's names for them."""
    time: str | None = None
    cutoff: str | None = None
    """The main table's time column. A row sees only events strictly before it."""
    long: tuple[str, str] | None = None
    """The column that names a measurement, and the one that holds it."""
    plain: tuple[str, ...] = ()
    """The other columns of a long table. Every name that is not among them is an item."""
    delay: str | float | None = None
    lookup: bool = False
    """Whether a key has at most one row, whose columns formulas read with no window."""
    dated: bool = False
    """Whether its times are timestamps, and not numbers."""
    seconds: float | None = None
    """The unit in which its times are counted: a day for timestamps. None if it is unknown."""
    own: bool = False
    """Whether it holds the main table's own rows."""
    target: str | None = None
    """A column that is known only once `horizon` has passed since its row's time."""
    horizon: str | float | None = None

    def is_item(self, name: str) -> bool:
        """Takes a name without the table's in front."""
        return self.long is not None and name not in self.plain

    def length(self, span: Span) -> float:
        """A span in the unit of the table's times. A month has its mean length."""
        if span.unit in ("events", "all"):
            return math.inf
        if span.unit == "ticks" and self.dated and span.amount:
            raise FormulaError(
                f'{self.cutoff} holds timestamps, so {span.amount:g} needs a unit, as in "30 days".'
            )
        if span.unit == "ticks":
            return span.amount
        if not self.seconds:
            raise FormulaError(
                f"{self.cutoff} holds numbers in no known unit of time. Give lengths of time as "
                f'numbers too, or describe the column, as in "Time since admission, in hours".'
            )
        return span.amount * (SECONDS_A_MONTH if span.unit == "months" else 1) / self.seconds


def table_of(name: str, links: Mapping[str, Link]) -> str | None:
    """The related table that a column belongs to, or None for the main table."""
    table, dot, _ = name.partition(".")
    return table if dot and table in links else None


def tables_of(names: Iterable[str], links: Mapping[str, Link]) -> list[str]:
    return list(dict.fromkeys(filter(None, (table_of(name, links) for name in names))))
