"""Cut text into words, and the everyday words of `ontologies/words.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from kgfe.folders import bundled

DATA = tomllib.loads((bundled("ontologies") / "words.toml").read_text(encoding="utf-8"))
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
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def stems(words: Iterable[str]) -> list[str]:
    """The words with short forms spelt out, each in the singular."""
    return [stem(word) for word in spelt_out(words)]


def split_header(text: str, known: frozenset[str]) -> list[str]:
    """As `split`, and also parts known words that are written as one."""
    return [part for word in split(text) for part in unglue(word, known)]


def is_plural(word: str) -> bool:
    return word.endswith("s") and len(stem(word)) < len(word)


def _listed(name: str) -> frozenset[str]:
    return frozenset(map(stem, DATA["lists"][name].split()))


def _roles(table: str) -> dict:
    return {stem(word): role for role, words in DATA[table].items() for word in words.split()}


ROLE_NOUNS, OPENERS = _roles("roles"), _roles("openers")
LINKS, QUALIFIERS, CARRIERS = _listed("links"), _listed("qualifiers"), _listed("carriers")
PARTICIPLES, NOUNS_IN_ED = _listed("participles"), _listed("nouns_in_ed")
CHANGES, SCALED, TRANSFORMED = _listed("changes"), _listed("scaled"), _listed("transformed")
BANDED, TRADE, ROW_NUMBERS = _listed("banded"), _listed("trade"), _listed("row_numbers")
PEOPLE, BODIES, YOUNG = _listed("people"), _listed("bodies"), _listed("young")
PERSONAL, ENGLISH = _listed("personal"), _listed("english")
ORIGINS, DESTINATIONS = _listed("origins"), _listed("destinations")
THINGS, EVENTS, SPANS = _listed("things"), _listed("events"), _listed("spans")
MODIFYING, DIVIDENDS, DIVISORS = _listed("modifying"), _listed("dividends"), _listed("divisors")
LASTING, ABSTRACT, LABORATORY = _listed("lasting"), _listed("abstract"), _listed("laboratory")
FIGURATIVE: list[str] = DATA["lists"]["figurative"].split()
LEVIES, COUNTABLE = _listed("levies"), _listed("countable")
CHANGED, TARIFFS, ELEMENTS = _listed("changed"), _listed("tariffs"), _listed("elements")
MEASURABLE, OPAQUE = _listed("measurable"), _listed("opaque")
MONEY = frozenset(word for word, role in ROLE_NOUNS.items() if role == "money")
SUFFIXES = frozenset(DATA["lists"]["suffixes"].split())
KINDS: list[str] = DATA["lists"]["kinds"].split()
EVERYDAY = frozenset().union(
    ROLE_NOUNS, QUALIFIERS, CARRIERS, PARTICIPLES, CHANGES, TRADE, PEOPLE, ORIGINS, DESTINATIONS,
    SUFFIXES, SHORT_FORMS, TIME_UNITS, ("per", "since", "number"),
)  # fmt: skip


def unglue(word: str, known: frozenset[str], parts: int = 3) -> list[str]:
    """`windspeed` as wind and speed, if it is made of known words and of nothing else."""
    if stem(word) in known or parts == 1 or len(word) > 40:
        return [word]
    for cut in range(len(word) - 2, 1, -1):
        first, rest = word[:cut], word[cut:]
        if _is_part(first, known) and not _is_an_ending(first, rest):
            others = unglue(rest, known, parts - 1)
            if all(_is_part(other, known) or other == "id" for other in others):
                return [first, *others]
    return [word]


def _is_part(word: str, known: frozenset[str]) -> bool:
    return stem(word) in known and (len(word) > 2 or word in SHORT_FORMS or word in SUFFIXES)


def _is_an_ending(first: str, rest: str) -> bool:
    """Whether the second part is only a suffix, as in "mileage" and "valid"."""
    owner = SHORT_FORMS.get(first, first)
    if rest in ("age", "id"):
        return owner not in PEOPLE and owner not in TRADE and owner not in QUALIFIERS
    return rest in ("ms", "mi", "int", "ind", "cat", "ts", "ht", "ave")
