"""Spell a header out: part words that run together, and expand abbreviations and foreign words.

A header has several spellings, each at a cost in points. The resolver chooses among what they name.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.languages import (
    Words,
    dictionary,
    in_english_order,
    tokens_of,
    translations,
)
from kgfe.knowledge.grounding.lexicon import Lexicon

SYMBOLS: dict[str, str] = w.DATA["symbols"]
KEPT = 12
"""How many spellings of a word or a header are followed up."""
LONGEST = 32
CUT = 0.2
"""The cost of parting two words."""
PLAIN_WORD = 1.75
"""The cost of taking an English word for anything else."""
_BY_LETTERS = {1: 1.25, 2: 1, 3: 2, 4: 1.1}
"""The cost of an abbreviation by its length. One or two letters count only within a label."""
_BESIDE = {3: 2, 4: 1.5}
"""The cost of unread letters, by the length of the word beside them."""
_VOWELS = re.compile("[aeiou]")


class Respelling(NamedTuple):
    cost: float
    words: Words


@lru_cache(maxsize=20_000)
def spellings(text: str, lexicon: Lexicon, languages: Words = ()) -> list[Respelling]:
    """The ways to read a header, the plainest first, at no cost."""
    tokens = tokens_of(text)
    found = [Respelling(0, ())]
    for token in tokens:
        readings = _readings(token, lexicon, languages)
        if token in SYMBOLS and any(other[1:].isalpha() for other in tokens):
            readings = [*readings, Respelling(2.25, (SYMBOLS[token],))]
        found = _cheapest(_joined(found, readings))
    found = [Respelling(cost, in_english_order(words, tokens, languages)) for cost, words in found]
    if not all(x[2:] and (x in lexicon.known or (x[3:] and lexicon.is_word(x))) for x in tokens):
        found += _cheapest(_as_labels(tuple(tokens), lexicon))
    return found


def _cheapest(found: Iterable[Respelling]) -> list[Respelling]:
    by_words = {each.words: each for each in sorted(found, reverse=True)}
    return sorted(by_words.values())[:KEPT]


def _joined(
    firsts: list[Respelling], seconds: list[Respelling], cost: float = 0
) -> Iterator[Respelling]:
    return (Respelling(a.cost + b.cost + cost, a.words + b.words) for a in firsts for b in seconds)


@lru_cache(maxsize=20_000)
def _readings(token: str, lexicon: Lexicon, languages: Words) -> list[Respelling]:
    """The readings of one run of letters: as it stands, translated, misspelt, or in parts."""
    plain, stem = Respelling(0, (token,)), w.stem(token)
    if foreign := translations(token, languages):
        return [*(Respelling(0, words) for words in foreign), Respelling(0.5, (token,))]
    is_known = stem in lexicon.known and stem not in w.SHORT_FORMS
    if is_known or token.isdigit() or len(token) > LONGEST:
        return [plain]
    parted = _parted(token, lexicon, languages)
    if stem in w.SHORT_FORMS:
        parted = [Respelling(cost + 0.75, words) for cost, words in parted]
    elif stem in w.english():  # It may be a compound or a stub, as "payload" and "pass" are.
        parted = [each for each in parted if each.cost < 0.7 or len(each.words) == 1]
        parted = [Respelling(c + PLAIN_WORD, ws) for c, ws in parted if min(map(len, ws)) > 3]
    elif parted and parted[0].cost <= max(0.65, 0.1 * len(token)):
        return [Respelling(0, parted[0].words), Respelling(0.5, (token,)), *parted[1:]]
    elif len(token) > 5:
        alike = get_close_matches(stem, lexicon.by_initial.get(token[0], ()), 2, 0.82)
        parted += [Respelling(1, (word,)) for word in alike]
    return _cheapest([plain, *parted])


def _parted(token: str, lexicon: Lexicon, languages: Words) -> list[Respelling]:
    """The token as a run of words and abbreviations. Beside a known word, a part may be unread."""

    def part(text: str) -> list[Respelling]:
        return _part(text, lexicon, languages)

    def whole(text: str) -> list[Respelling]:
        return [each for each in part(text) if each.cost <= CUT and len(text) > 2]

    upto = [[Respelling(-CUT, ())]]
    for end in range(1, len(token) + 1):
        pairs = ((upto[at], part(token[at:end])) for at in range(end) if upto[at])
        upto.append(_cheapest(each for pair in pairs for each in _joined(*pair, CUT)))
    found = upto[-1]
    for first, last in ((token[:cut], token[cut:]) for cut in range(1, len(token))):
        found += _joined(whole(first), [Respelling(0, (last,))], _BESIDE.get(len(first), 1))
        found += _joined([Respelling(0, (first,))], whole(last), _BESIDE.get(len(last), 1))
    for cost, (*rest, last) in part(token[1:]) if token[0] == "n" else ():  # "number of"
        if w.is_plural(last) or last in w.COUNTABLE:
            found.append(Respelling(cost + CUT, ("n", *rest, last)))
    return _cheapest(found)


@lru_cache(maxsize=100_000)
def _part(text: str, lexicon: Lexicon, languages: Words) -> list[Respelling]:
    """What some of a token's letters may stand for."""
    if len(text) < 2:
        return []
    found = [Respelling(0, words) for words in translations(text, languages) if len(text) > 2]
    if w.stem(text) in lexicon.known:
        is_word = len(text) > 2 or text in (*w.SHORT_FORMS, *w.SUFFIXES, "id", "is", "of", "to")
        found.append(Respelling(CUT * (len(text) < 4) if is_word else 1.25, (text,)))
        if text not in w.SHORT_FORMS:
            return found
    elif w.stem(text) in w.english():
        found.append(Respelling(0.25 if len(text) > 3 else 1, (text,)))
    for short, ending in {(text, ""), (w.stem(text), "s" * w.is_plural(text))}:
        expansions = _expansions(text[0], lexicon, languages).get(short, ())
        found += [Respelling(cost, (*words[:-1], words[-1] + ending)) for cost, words in expansions]
    return found


@lru_cache(maxsize=256)
def _expansions(initial: str, lexicon: Lexicon, languages: Words) -> dict[str, list[Respelling]]:
    """The known words with this initial, by their abbreviations of three letters or more."""
    senses: list[tuple[str, Words]] = [(x, (x,)) for x in lexicon.by_initial.get(initial, ())]
    for word, own in (pair for name in languages for pair in dictionary(name).items()):
        senses += [(word, sense) for sense in own if word[0] == initial]
    found = defaultdict(list)
    for word, sense in senses:
        for short, cost in _abbreviations(word).items():
            if 2 < len(short) < len(word):
                found[short].append(Respelling(cost, sense))
    return found


@cache
def _abbreviations(word: str) -> dict[str, float]:
    """The ways to shorten a word, with their costs: dia, diast, dstlc, pt for point, wgt."""
    found = {word[:end]: 0.0 for end in range(1, len(word) + 1)}
    for kept in range(1, len(word) - 1):
        rest = _VOWELS.sub("", word[kept:])
        forms = {word[:kept] + rest[:end]: 0.25 if end == len(rest) else 0.5 for end in range(1, 9)}
        forms |= {word[:kept] + rest[:end] + rest[-1:]: 0.75 for end in range(3) if kept < 3}
        forms |= {word[:kept] + rest: 0.25, word[:kept] + word[kept + 1 :]: 0.25}
        found = {form: min(cost, found.get(form, cost)) for form, cost in (found | forms).items()}
    costs = {form: cost + _BY_LETTERS.get(len(form), 0.75) for form, cost in found.items()}
    return costs | {short: 0.5 for short, full in w.SHORT_FORMS.items() if full == word} | {word: 0}


def _as_labels(tokens: Words, lexicon: Lexicon) -> Iterator[Respelling]:
    """The labels that the header abbreviates word by word, as `TB` and `dewpt` do.

    The fewer its letters, the more it costs, since more labels would fit by chance.
    """
    tokens = tuple(token for token in tokens if not token.isdigit())
    bare = tuple(token for token in tokens if token not in w.QUALIFIERS | w.CARRIERS)
    for text in {" ".join(tokens), " ".join(bare)}:
        letters = len(text.replace(" ", ""))
        if not 0 < letters <= 20:
            continue
        chance = max(5.5 - 1.25 * letters, 0) + PLAIN_WORD * (w.stem(text) in w.english())
        for words in lexicon.with_initials(text):
            if words[1:] and (cost := _fit(text, words, in_order=letters < 5)) < 9:
                yield Respelling(cost + chance, words)


def _fit(text: str, words: Words, in_order: bool) -> float:
    """The least cost of reading the text as abbreviations of all these words."""
    if not (text and words):
        return 99 * bool(text or words)
    costs = [
        cost
        + 0.25 * bool(at)
        + _fit(text[len(form) :].lstrip(), words[:at] + words[at + 1 :], in_order)
        for at, word in enumerate(words[: 1 if in_order else None])
        if word[0] == text[0]
        for form, cost in _in_a_label(word).items()
        if text.startswith(form)
    ]
    return min(costs, default=99)


@cache
def _in_a_label(word: str) -> dict[str, float]:
    """The costs of a word's forms beside the other words of a label, which vouch for it."""
    costs = _abbreviations(word).items()
    forms = {form: cost if len(form) < 3 else cost / 2 for form, cost in costs}
    return forms | {word + "s": 0}
