"""The words for lengths of time, and for what is earlier or planned."""

import re
from typing import NamedTuple

DAYS = {
    **{"nanosecond": 1 / 864e11, "microsecond": 1 / 864e8, "millisecond": 1 / 864e5},
    **{"second": 1 / 86_400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1.0, "week": 7.0},
    **{"month": 30.4375, "quarter": 91.3125, "year": 365.25},
}
UNIT = "(minute|hour|day|week|month|quarter|year)"
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
LENGTH = rf"(\d+|{_NUMBERS})[ -](?:calendar |full )?{UNIT}s?\b"
YEAR = r"\b((?:19|20)\d\d)\b"
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_CALENDAR_PERIOD = re.compile(
    r"\b(?:in|during|for|over|from|to|through|until|end of) (?:the )?(?:calendar |year )*"
    rf"(?:({_MONTHS})[a-z]* )?{YEAR}(?! (?:prices|dollars|euros|pounds|terms))"
)
AHEAD = re.compile(
    r"\b((?<!past )due|matur\w*|expir\w*|schedul\w*|planned|expected|predicted|projected"
    r"|booked for|payable)\b"
)
"""What is said of a date that has yet to come."""
PLANNED = re.compile(
    rf"{AHEAD.pattern}|\b(plan(?! {UNIT})|forecast\w*|holiday\w*|budget\w*|contract(ed|ual)"
    r"|in advance|requested|quoted|declared)\b"
)
EARLIER = re.compile(r"\b(before|prior|previous|preceding|earlier|ago)\b")


class Horizon(NamedTuple):
    """A length of time, such as that after which the target becomes known."""

    number: int
    unit: str

    @property
    def days(self) -> float:
        return self.number * DAYS[self.unit]

    def __str__(self) -> str:
        return f"{self.number} {self.unit}" + "s" * (self.number != 1)


def length(found: re.Match[str]) -> Horizon:
    """The length that a pattern with `LENGTH` matched."""
    number, unit, *_ = filter(None, found.groups())
    return Horizon(int(number) if number.isdigit() else _NUMBERS.split("|").index(number) + 1, unit)


def days_to_window(target: str) -> float:
    """The days until a target's window opens, as in "between 24 and 72 hours after"."""
    found = re.search(rf"\b(?:between|from) (\d+)(?: {UNIT}s?)? (?:and|to) \d+ {UNIT}s\b", target)
    return int(found[1]) * DAYS[found[2] or found[3]] if found else 0.0


def calendar_periods(text: str) -> list[tuple[str, int, int]]:
    """The years and months that a text names: their words, and their first and last month."""
    found = []
    for each in _CALENDAR_PERIOD.finditer(text):
        first = 12 * int(each[2]) + (_MONTHS.split("|").index(each[1]) if each[1] else 0)
        found.append((each[0], first, first if each[1] else first + 11))
    return found


def any_of(words: str) -> str:
    """A pattern for any of these words, in which "_" is a space."""
    return rf"\b(?:{'|'.join(words.split()).replace('_', '[ -]')})\b"
