"""Cut text into words, and the everyday words of `ontologies/words.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from kgfe.folders import bundled

DATA = tomllib.loads((bundled("ontologies") / "words.toml").read_text(encoding="utf-8"))
CUES = tomllib.loads((bundled("ontologies") / "cues.toml").read_text(encoding="utf-8"))
SHORT_FORMS: dict[str, str] = DATA["short_forms"]
PERIODS: dict[str, str] = DATA["periods"]
TIME_UNITS = ("second", "minute", "hour", "day", "week", "month", "quarter", "year")
MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september",
          "october", "november", "december")  # fmt: skip
MONTH_NUMBERS = {name: n for n, month in enumerate(MONTHS, 1) for name in (month, month[:3])}
MONTH_NUMBERS["sept"] = 9

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Za-z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]+|\d+")


def split(text: str) -> list[str]:
    """Lower-case words and numbers: `annualInc2` gives annual, inc and 2."""
    return _WORD.findall(uncamel(text).replace("'s ", " ").lower())


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def uncamel(text: str) -> str:
    if text.islower():
        return text
    return _CAMEL.sub(" ", re.sub("^ID(?=[a-z])", "ID ", text))


def spelt_out(words: Iterable[str]) -> list[str]:
    return [part for word in words for part in SHORT_FORMS.get(word, word).split()]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """One form for singular and plural, and for -ise and -ize."""
    word = re.sub(r"(?<=\w{3})iz(?=e|ation)", "is", word)
    if len(word) <= 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and word not in ("calories", "movies", "series", "species"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def stems(words: Iterable[str]) -> list[str]:
    """The words with short forms spelt out, each in the singular."""
    return [stem(word) for word in spelt_out(words)]


def is_plural(word: str) -> bool:
    return word.endswith("s") and len(stem(word)) < len(word)


@cache
def english() -> frozenset[str]:
    """Common English words, in the singular."""
    text = (bundled("ontologies") / "english.txt").read_text(encoding="utf-8")
    return frozenset(text.partition("\n\n")[2].split())


class Topic(NamedTuple):
    words: frozenset[str]
    senses: dict[str, str]
    """The concept that a bare noun names in a table on this topic."""


def _set(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def _by_word(table: str) -> dict:
    return {word: key for key, words in DATA[table].items() for word in _set(words)}


ROLE_NOUNS, KIND_NOUNS, OPENERS = _by_word("roles"), _by_word("kinds"), _by_word("openers")
VAGUE = {role: _set(nouns) for role, nouns in DATA["vague"].items()}
TOPICS = {name: Topic(_set(t["words"]), t.get("senses", {})) for name, t in DATA["topics"].items()}
LISTS = {name: _set(words) for name, words in DATA["lists"].items()}
LINKS, QUALIFIERS, CARRIERS = LISTS["links"], LISTS["qualifiers"], LISTS["carriers"]
PARTICIPLES, NOUNS_IN_ED = LISTS["participles"], LISTS["nouns_in_ed"]
CHANGES, CHANGED, TRADE = LISTS["changes"], LISTS["changed"], LISTS["trade"]
PEOPLE, BODIES, YOUNG = LISTS["people"], LISTS["bodies"], LISTS["young"]
PERSONAL, ENGLISH, OPAQUE = LISTS["personal"], LISTS["english"], LISTS["opaque"]
ORIGINS, DESTINATIONS = LISTS["origins"], LISTS["destinations"]
THINGS, EVENTS, SPANS = LISTS["things"], LISTS["events"], LISTS["spans"]
MODIFYING, DIVIDENDS, DIVISORS = LISTS["modifying"], LISTS["dividends"], LISTS["divisors"]
LABORATORY, ELEMENTS = LISTS["laboratory"], LISTS["elements"]
COUNTABLE, TARIFFS = LISTS["countable"], LISTS["tariffs"]
BEFORE_A_UNIT = frozenset(DATA["lists"]["before_a_unit"].split())
MOMENTS = EVENTS | ORIGINS | DESTINATIONS | {"of", "date", "local", "utc"}
MONEY = frozenset(word for word, role in ROLE_NOUNS.items() if role == "money")
SUFFIXES = frozenset(DATA["lists"]["suffixes"].split())
UNIT_WORDS = frozenset(map(stem, (*SUFFIXES, *TIME_UNITS)))
KINDS: list[str] = DATA["lists"]["kinds"].split()
FIGURATIVE: list[str] = DATA["lists"]["figurative"].split()
SELDOM_SMALL: list[str] = DATA["lists"]["seldom_small"].split()
EVERYDAY = frozenset().union(
    ROLE_NOUNS, KIND_NOUNS, *VAGUE.values(), QUALIFIERS, CARRIERS, PARTICIPLES, CHANGES, TRADE,
    PEOPLE, ORIGINS, DESTINATIONS, COUNTABLE, SUFFIXES, SHORT_FORMS, TIME_UNITS, LISTS["scaled"],
    LISTS["transformed"], ("per", "since", "number", "is", "has", "of", "to"),
)  # fmt: skip
