"""Row operators that give a part of a date: its year, month, day, weekday, hour or time of day."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kgfe.formula.arrays import Numbers, with_missing
from kgfe.formula.operators.declaration import Date, Operator

# To the nearest millisecond, so that five o'clock is not read as 4:59:59.999.
HOURS = "CAST(FLOOR(({0} * 86400000 + 0.5) / 3600000) AS DOUBLE)"
DATE = "CAST('1970-01-01' AS DATE) + CAST(FLOOR({1} / 24) AS INT)"


def _part(
    name: str, words: str, read: Callable[[Any], Any], sql: str, attribute: str | None = None
) -> Operator:
    """`read` takes whole days since 1970 as NumPy's dates, or for the hour, whole hours."""
    per_day, unit = (24, "M8[h]") if name == "hour" else (1, "M8[D]")

    def compute(days: Numbers) -> Numbers:
        ticks = np.floor((days + 0.5 / 86_400_000) * per_day)
        first = np.fmin.reduce(ticks, initial=np.inf)
        span = np.fmax.reduce(ticks, initial=-np.inf) - first
        if not 0 <= span < len(ticks) - 1:
            return with_missing(read(ticks.astype(np.int64).view(unit)).astype(float), days)
        # With fewer ticks than rows, a table of them is faster.
        ticks -= first
        ticks[np.isnan(ticks)] = -1
        found = read((np.arange(span + 1, dtype=np.int64) + first.astype(np.int64)).view(unit))
        return np.append(found, np.nan)[ticks.astype(np.intp)]

    return Operator(
        name, (Date("date"),), compute, "calendar_part", f"the {words} of {{0}}",
        (HOURS, f"CAST({sql} AS DOUBLE)"), f"calendar({{0}}, {attribute or name!r})",
        phrase=f"{{0}} {name}",
    )  # fmt: skip


def _count(dates: Any, unit: str) -> Any:
    return dates.astype(f"M8[{unit}]").view(np.int64)


def _day_within(unit: str) -> Callable[[Any], Any]:
    return lambda dates: (dates - dates.astype(f"M8[{unit}]")).view(np.int64) + 1


def time_of_day(days: Numbers) -> Numbers:
    return np.floor(days * 86_400_000 + 0.5) % 86_400_000 / 3_600_000


# fmt: off
DECLARED = [
    _part("year", "year", lambda dates: _count(dates, "Y") + 1970, f"EXTRACT(YEAR FROM {DATE})"),
    _part("month", "month", lambda dates: _count(dates, "M") % 12 + 1,
          f"EXTRACT(MONTH FROM {DATE})"),
    _part("day", "day of the month", _day_within("M"), f"EXTRACT(DAY FROM {DATE})"),
    _part("weekday", "weekday (0 is Monday)", lambda dates: (_count(dates, "D") + 3) % 7,
          "FLOOR({1} / 24) + 3 - 7 * FLOOR(({1} + 72) / 168)", "day_of_week"),
    _part("hour", "hour", lambda hours: _count(hours, "h") % 24, "{1} - 24 * FLOOR({1} / 24)"),
    _part("day_of_year", "day of the year", _day_within("Y"), f"DAYOFYEAR({DATE})"),
    Operator("time_of_day", (Date("date"),), time_of_day, "calendar_part",
             "the time of day of {0}, in hours",
             ("CAST(FLOOR({0} * 86400000 + 0.5) AS DOUBLE)",
              "({1} - 86400000 * FLOOR({1} / 86400000)) / 3600000"),
             "time_of_day({0})", phrase="{0} time of day", helpers=(time_of_day,)),
]
# fmt: on
