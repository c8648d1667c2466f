"""Parses phrases and lengths of time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

DAYS = {
    **{"nanosecond": 1 / 864e11, "microsecond": 1 / 864e8, "millisecond": 1 / 864e5},
    **{"second": 1 / 86_400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1.0, "week": 7.0},
    **{"month": 30.4375, "quarter": 91.3125, "year": 365.25},
}
UNIT = "(minute|hour|day|week|month|quarter|year)"
_ONE_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: number for number, word in enumerate(_ONE_TO_TWELVE.split(), 1)}
_NUMBERS |= {"fourteen": 14, "twenty-four": 24, "thirty": 30, "sixty": 60, "ninety": 90}
LENGTH = rf"(\d+|{'|'.join(_NUMBERS)})(?:[ -](?:calendar |full )?{UNIT}s?|[ -]?h(?:rs?)?)\b"
HORIZON_START = re.compile(rf"{UNIT}s? (?:after|from|of|following) ([\w ]+)")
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
MAY_BE_EMPTY = re.compile(r"\b(null|blank|empty|missing|nat|nan) (if|when|where|unless|otherwise)")
EVENT_ENDS = re.compile(
    r" (?:from|in|to|of|on|at|by|with|and|or|as|within|during|if|for|after|since|being) "
)
AFTER = ("after", "following", "post", "since")
AT = ("as of", "as at", "at", "on", "upon", "when", "once", "by the time")
BEFORE = ("before", "prior to")
DURING = ("during", "throughout", "while", "in", "within", "over", "across", "for")
UNTIL = ("until", "up to", "through", "between", "by", "to")
_PHRASE = re.compile(
    r"\b(?:(?P<span>between|from)(?= (?P<start>[\w' -]+?) (?:and|to|until) (?P<end>\w[\w' -]*))"
    rf"|(?P<word>{'|'.join([*AFTER, *AT, *BEFORE, *DURING, *UNTIL])}|from|unless|of(?= the )"
    r"|only(?: \w+)? (?:for|if))(?: |(?<=post)-)(?!or |there |which )"
    r"(?=(?:(?:the |(?=(?:time|date) of (?!day)))"
    r"(?P<edge>time|point|date|moment|end|close|start)(?: of| (?=the|it)) ?)?"
    r"(?P<event>\w[\w' -]*)))"
)


class TimePhrase(NamedTuple):
    """A preposition and its event, as in "at the end of the stay"."""

    lead: str
    """The text before it."""
    words: str
    word: str
    event: str
    whole: str
    """The event with what qualifies it."""
    edge: str
    """The part of the event that is meant, such as its "end"."""
    start: str
    """Of a span, such as "from booking to the visit", whose end is the event."""


def phrases(text: str) -> Iterator[TimePhrase]:
    for found in _PHRASE.finditer(text):
        part = "end" if found["span"] else "event"
        word, whole = found["span"] or found["word"], found[part]
        event = EVENT_ENDS.split(re.split(r" (?:that|which)\b", whole)[0])[0]
        event = event.split()[0] if word == "post" else event
        lead, words = text[: found.start()], text[found.start() : found.start(part) + len(event)]
        word = "after" if word == "from" and re.search(f"{LENGTH} $", lead) else word
        word = "only" if word.startswith("only") else word
        yield TimePhrase(lead, words, word, event, whole, found["edge"] or "", found["start"] or "")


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
    number, unit, *_ = *filter(None, found.groups()), "hour"  # As in "24 h".
    return Horizon(_NUMBERS.get(number) or int(number), unit)


def finest_period(words: str) -> float:
    """The days of the shortest unit of time among the words, or else 0."""
    return min((DAYS[word] for word in words.split() if word in DAYS), default=0.0)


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
