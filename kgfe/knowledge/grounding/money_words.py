"""Read what a description says of a sum of money beyond its unit."""

import re
from typing import Literal

from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.noun_phrases import sentence

_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "nine": 9, "twelve": 12}
_SPAN = re.compile(
    r"\b(?:(?:in|for|over|during) (?:the|that|this)|(?:on the|(?:on )?that)(?= day\b(?! of))) "
    r"(?:(?:last|past|previous|prior|preceding|trailing|latest|most recent|first) )?"
    r"(?:(?:full|complete|calendar|financial|fiscal|tax|accounting|policy|statement|billing) )?"
    rf"(?:(\d{{1,3}}|{'|'.join(_NUMBERS)})[ -])?(hour|day|week|month|quarter|year)s?\b"
    r"(?![ -](to|end|so))",
    re.I,
)
_A_YEAR = re.compile(
    r"^(last|prior|previous|full)[ -]year('s)? (?!end|of)|\btrailing (twelve|12) months\b", re.I
)
_CURRENCY = re.compile(r"\b(?:in|to|into) ((?:\S+ ){1,4}?)currency\b( of\b)?", re.I)
_COMMON = frozenset({"billing", "reporting", "base", "group", "home", "functional", "common"})
_UNSAID = frozenset({"the", "a", "one", "same", "single", "of", "unit", "units", "minor", "major"})


def span_of(description: str) -> str | None:
    """The span that a total covers: "12 month", in "Sales over the last twelve months"."""
    found, words = _SPAN.search(description), w.stems(w.spelt_out(w.split(description)))
    if not w.LISTS["no_total"].union(w.PERIODS).isdisjoint(words):
        return None
    if not found:
        return "1 year" if _A_YEAR.search(description) else None
    number = (found[1] or "1").lower()
    return f"{_NUMBERS.get(number) or max(int(number), 1)} {found[2].lower()}"


def subject_of(description: str) -> set[str]:
    """The words that say what is totalled, without those of the span."""
    return set(sentence(_A_YEAR.sub("", _SPAN.split(description)[0])).content)


def currency_side(description: str) -> Literal["own", "common"] | None:
    """Whether it is in each row's own currency, or in the one that all rows share."""
    if not (found := _CURRENCY.search(description)):
        return None
    words = set(w.split(found[1])) - _UNSAID
    return "common" if words & _COMMON else "own" if words or found[2] else None
