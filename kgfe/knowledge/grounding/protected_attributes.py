"""Find protected attributes in a column's words and categories, and the columns that recode one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.guess import QUANTITIES, Guess, TableContext
from kgfe.knowledge.grounding.noun_phrases import Phrase, Phrases
from kgfe.knowledge.grounding.value_summary import FEW_LEVELS, Values

_ATTRIBUTES = w.DATA["protected"]
_PAIRS = (("sex", {"m", "f"}), ("race", {"white", "black"}), ("race", {"white", "asian"}))
_NOT_PEOPLE = {"red", "blue", "green", "silver", "grey", "gray", "l", "s", "a", "b", "c"}
_SHOWN_BY_MONEY = ("pregnancy", "disability", "religion")
_SHOWN_BY_DURATION = ("pregnancy", "disability", "marital_status")
_LEGAL_LIMIT = re.compile(
    r"(?=.*\b(statut\w+|state|law|legal|jurisdiction)\b)(?=.*\b(maximum|minimum|cap|limit)\b)"
    r"(?!.*\b(receiv\w+|claimed|drawn|paid to)\b)",
    re.I,
)
"""A limit that the law sets is the same for everyone."""
_VAGUE = w.OPAQUE | w.CARRIERS | w.LINKS | {"category", "field", "item", "id"}
SLIPS = 0.02
"""The share of a column's rows outside its commonest value that may be miscoded."""
LOG_CHANCE = -12
FEW_AMOUNTS = 12
LEAST_ROWS = 5


class AttributeMatch(NamedTuple):
    attribute: str
    evidence: str
    is_sure: bool = True
    """If false, it rests on an ambiguous word, which the values could rule out."""


def protected_attribute(
    guess: Guess, phrases: Phrases, values: Values, context: TableContext
) -> AttributeMatch | None:
    """The attribute that the column reveals. In doubt, it is protected."""
    if guess.concept and guess.concept.is_a("ProtectedAttribute"):
        is_respelt = guess.shortened or phrases[-1].is_respelt
        found = _in_words(_ATTRIBUTES, phrases, values, context) if is_respelt else None
        reason = f"{guess.concept.name} is a protected attribute"
        return found or AttributeMatch(attribute_of(guess.concept), reason)
    if _rests_on_a_reading(guess):
        guess = Guess()
    # The income of a wife, or the length of a race, reveals nothing. Maternity pay does.
    if guess.role == "money":
        is_limit = _LEGAL_LIMIT.match(phrases[0].text)
        return None if is_limit else _in_words(_SHOWN_BY_MONEY, phrases, values, context)
    if guess.role == "time" or (guess.concept and guess.concept.is_a("Duration")):
        return _in_words(_SHOWN_BY_DURATION, phrases, values, context)
    if guess.role == "coordinate" or (guess.role == "measure" and guess.concept):
        return None
    if found := _in_words(_ATTRIBUTES, phrases, values, context):
        return found
    if found := _in_values(values):
        return None if found.attribute == "sex" and _is_about("connectors", phrases) else found
    if context.mentions(w.PEOPLE | w.PERSONAL) and not _is_about("goods", phrases):
        return _among_people(guess, phrases, values, context)
    return None


def _rests_on_a_reading(guess: Guess) -> bool:
    """Whether a header names its quantity in no plain label, which cannot lift protection."""
    read = guess.phrase
    if not (read and read.is_header and guess.role in QUANTITIES):
        return False
    is_unlabelled = read.spelt != read.written or read.head in w.KIND_NOUNS.keys() - {"time"}
    return read.is_respelt or (guess.role == "measure" and is_unlabelled)


def _is_about(things: str, phrases: Phrases) -> bool:
    """Whether a column names only things of this list: "car is white", but not "car buyer"."""
    words = {word for p in phrases for word in w.stems(w.split(p.text)) if len(word) > 2}
    telling = words - _VAGUE - {"the", "whether", "country", "origin", "black", "white"}
    return bool(telling) and telling <= set(w.stems(w.DATA["lists"][things].split()))


def has_another_sense(
    guess: Guess, phrases: Phrases, values: Values, context: TableContext
) -> bool:
    """Whether a protected concept rests only on a word meant otherwise, as in "horse race"."""
    if not (guess.concept and guess.concept.is_a("ProtectedAttribute")):
        return False
    name = attribute_of(guess.concept)
    if name not in _ATTRIBUTES or not any(_said(name, "ambiguous", p) for p in phrases):
        return False
    return not _in_words([name], phrases, values, context)


def attribute_of(concept: Concept) -> str:
    named = (name for name, cue in _ATTRIBUTES.items() if concept.is_a(cue["concept"]))
    return next(named, "_".join(w.split(concept.name)))


def attribute_named(text: str) -> str:
    """Our name for an attribute that the user calls "gender" or "Marital status"."""
    for name in _ATTRIBUTES:
        if any(_pattern(name, key).fullmatch(_plain(text)) for key in ("words", "ambiguous")):
            return name
    return text


def unread_warning(columns: dict[str, GroundedColumn], context: TableContext) -> str | None:
    """A sentence for the user, if most columns have no word that is known."""
    unread = [name for name, column in columns.items() if not _is_read(column, context)]
    if 2 * len(unread) <= len(columns):
        return None
    return (
        f"Protection could not be checked: kgfe cannot read the names of {len(unread):,} of "
        f"{len(columns):,} columns, such as {unread[0]!r}. Describe them in English, or mark "
        "those that are protected."
    )


def _is_read(column: GroundedColumn, context: TableContext) -> bool:
    if column.protected or column.concept or "protected" in column.declared:
        return True
    known, described = context.lexicon.known, w.split(column.description)
    words = {*context.phrases(column.name, True)[0].words, *w.stems(described)}
    in_english = w.ENGLISH.intersection(described) and w.OPAQUE.isdisjoint(map(w.stem, described))
    telling = (word for word in words - _VAGUE if len(word) > 2)
    return bool(in_english) or any(word in known for word in telling)


def _in_words(
    attributes: Iterable[str], phrases: Phrases, values: Values, context: TableContext
) -> AttributeMatch | None:
    for phrase in phrases:
        for name in attributes:
            word = _said(name, "words", phrase)
            doubtful = None if word else _said(name, "ambiguous", phrase)
            if word or (doubtful and not _is_meant_otherwise(name, phrases, values, context)):
                reason = f"the {phrase.source} says {word or doubtful!r}, which is protected"
                return AttributeMatch(name, reason, is_sure=bool(word))
    return None


def _said(name: str, key: str, phrase: Phrase) -> str | None:
    found = _pattern(name, key).search(f"{_plain(' '.join(phrase.spelt))} ; {_plain(phrase.text)}")
    return found[0] if found else None


def _is_meant_otherwise(name: str, phrases: Phrases, values: Values, context: TableContext) -> bool:
    if any(_said(name, "unless", phrase) for phrase in phrases):
        return True
    numbers = np.unique(values.numbers)[:FEW_LEVELS]
    levels = values.labels[:FEW_LEVELS] or [f"{number:g}" for number in numbers]
    matching = [level for level in levels if _pattern(name, "unless").search(_plain(level[:80]))]
    if 2 * len(matching) > len(levels):
        return True
    setting = frozenset(_ATTRIBUTES[name].get("unless_table", "").split())
    personal = w.PERSONAL.difference(*(phrase.words for phrase in phrases))
    return context.mentions(setting) and not context.mentions(personal)


def _among_people(
    guess: Guess, phrases: Phrases, values: Values, context: TableContext
) -> AttributeMatch | None:
    """Find an attribute from weak words, which count only in a table about people."""
    header = _plain(phrases[-1].text)
    is_coded = values.distinct <= 12 and (
        guess.role == "flag" or all(len(label) < 3 for label in values.labels)
    )
    for name in _ATTRIBUTES if is_coded and len(phrases) == 1 else ():
        if _pattern(name, "weak").fullmatch(header.removeprefix("is ")):
            return AttributeMatch(
                name, f"it says {header!r} in a table about people", is_sure=False
            )
    if not context.mentions(w.PEOPLE):
        return None
    if colour := _colour_of_people(guess, phrases):
        return AttributeMatch("race", f"it says {colour!r} in a table about people")
    if any({"country", "origin"} <= set(phrase.words) for phrase in phrases):
        return AttributeMatch(
            "national_origin", "it is a country of origin in a table about people"
        )
    return None


def _colour_of_people(guess: Guess, phrases: Phrases) -> str | None:
    """A colour that ends the phrase, as in "1 if black" but not "white collar"."""
    if guess.role not in ("flag", "ratio", "count", "unknown"):
        return None
    ends = [word for p in phrases for word in (*p.words[-1:], *w.split(p.text)[-1:])]
    return next((word for word in ends if word in ("black", "white", "asian")), None)


def _in_values(values: Values) -> AttributeMatch | None:
    if not 0 < len(values.labels) <= FEW_LEVELS:
        return None
    labels = {_plain(label[:80]) for label in values.labels}
    paired = [name for name, pair in _PAIRS if pair <= labels and not labels & _NOT_PEOPLE]
    # Male, female and non-binary are the categories of sex.
    for name in sorted(_ATTRIBUTES, key="sex".__ne__):
        alone, together = (
            sum(bool(_pattern(name, key).fullmatch(label)) for label in labels)
            for key in ("values", "paired_values")
        )
        if name in paired or alone or together > 1:
            return AttributeMatch(name, f"the categories are those of {name.replace('_', ' ')}")
    return None


@cache
def _pattern(name: str, key: str) -> re.Pattern[str]:
    """A pattern for an attribute's words. It matches whole words, except in Chinese."""
    lines = _ATTRIBUTES[name].get(key, "(?!)").strip().splitlines()
    either = w.unaccented(re.sub("[äöü]", r"\g<0>e?", "|".join(lines)))  # German writes ä as ae too
    letter = r"[\da-zß-ӿ]"  # Latin, Greek or Cyrillic
    return re.compile(rf"(?<!{letter})(?:{either})(?!{letter})")


def _plain(text: str) -> str:
    """Lower-case words without accents, parted by spaces."""
    return " ".join(w.split(w.unaccented(text)))


@dataclass(frozen=True)
class _Source:
    attribute: str
    names: list[str]
    levels: np.ndarray
    is_amount: bool = False


def protected_recodings(
    columns: dict[str, GroundedColumn], values: dict[str, Values]
) -> dict[str, GroundedColumn]:
    """Mark the columns that a protected one determines: its dummies, groupings and bands."""
    found: dict[str, GroundedColumn] = {}
    for source in _sources(columns, values):
        most = source.levels.max() + 1
        for name, column in columns.items():
            is_settled = column.protected or "protected" in column.declared or name in found
            if is_settled or column.role == "identifier" or not 1 < values[name].distinct <= most:
                continue
            own = _levels(values[name])
            both = (own >= 0) & (source.levels >= 0)
            follows = _is_banded if source.is_amount else _is_determined
            if both.any() and follows(own[both], source.levels[both]):
                reason = f"its values follow from those of {', '.join(source.names)}"
                found[name] = column.because(reason, protected=source.attribute)
    return found


def _sources(columns: dict[str, GroundedColumn], values: dict[str, Values]) -> Iterator[_Source]:
    """Each protected column alone, then the coded columns of each attribute jointly."""
    coded: dict[str, dict[str, np.ndarray]] = {}
    for name, column in columns.items():
        if column.protected and values[name].distinct > 1:
            seen, levels = values[name], _levels(values[name])
            is_measured = column.role in QUANTITIES or (seen.form == "numbers" and not seen.whole)
            is_amount = is_measured and seen.distinct > FEW_AMOUNTS
            yield _Source(column.protected, [name], levels, is_amount)
            if not is_amount:
                coded.setdefault(column.protected, {})[name] = levels
    for attribute, several in coded.items():
        if len(several) > 1:
            joint = pd.DataFrame(several).groupby(list(several)).ngroup().to_numpy()
            yield _Source(attribute, list(several), joint)


def _levels(values: Values) -> np.ndarray:
    """A number for each row's value, in the order of numbers, and -1 where it is missing."""
    column = values.column
    assert column is not None
    if values.form == "labels" and column.dtype == object:
        column = column.map(str, na_action="ignore")  # lists do not hash
    return pd.factorize(column, sort=values.form == "numbers")[0]


def _is_determined(own: np.ndarray, source: np.ndarray) -> bool:
    """Whether each level of the source goes with one value, beyond what chance would give.

    A level with one row proves nothing, and nor does a value that nearly all rows have.
    """
    width, rows = own.max() + 1, np.bincount(own)
    pairs, counts = np.unique(source * width + own, return_counts=True)
    commonest_first = np.argsort(-counts, kind="stable")
    usual = commonest_first[np.unique(pairs[commonest_first] // width, return_index=True)[1]]
    slips = len(own) - counts[usual].sum()
    log_chance = (counts[usual] - 1) @ np.log(rows[pairs[usual] % width] / len(own))
    return slips <= SLIPS * (len(own) - rows.max()) and log_chance < LOG_CHANCE


def _is_banded(own: np.ndarray, source: np.ndarray) -> bool:
    """Whether the column rises or falls with an amount, or cuts it into bands.

    That each amount goes with one value is too little: a town's share of some group is enough to
    tell the town, and so all else about it.
    """
    order = np.argsort(source, kind="stable")
    steps, rises = np.diff(own[order]), np.diff(source[order]) > 0
    if steps[~rises].any() or len(own) - np.bincount(own).max() < LEAST_ROWS:
        return False
    changes = np.count_nonzero(steps)
    in_bands = changes == len(np.unique(own)) - 1 and 3 * changes <= rises.sum()
    return bool(in_bands or (steps >= 0).all() or (steps <= 0).all())
