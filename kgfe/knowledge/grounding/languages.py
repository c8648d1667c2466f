"""German, French and Spanish words in headers, by `ontologies/translations.toml`."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache

from kgfe.folders import bundled
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.lexicon import Lexicon

_LANGUAGES = tomllib.loads((bundled("ontologies") / "translations.toml").read_text("utf-8"))
Words = tuple[str, ...]


def tokens_of(header: str) -> list[str]:
    return w.split(w.unaccented(header).replace("ß", "ss"))


def languages_of(headers: Iterable[str], lexicon: Lexicon) -> Words:
    """The languages of which the headers hold at least half as many words as of English."""
    tokens = {token for text in headers for token in tokens_of(text) if len(token) > 3}
    strange = {token for token in tokens if not lexicon.is_word(token)}
    text = " ".join(strange)

    def is_used(name: str) -> bool:
        own = [word for word in dictionary(name) if len(word) > 4 and word in text]
        own = [word for word in own if not any(k.startswith(word) for k in lexicon.known)]
        hits = [t for t in strange if translations(t, (name,)) or any(word in t for word in own)]
        english = [token for token in tokens - strange if not translations(token, (name,))]
        return 2 * len(hits) >= max(len(english), len(strange) / 3, 1)

    return tuple(filter(is_used, _LANGUAGES)) if strange else ()


@cache
def dictionary(language: str) -> dict[str, list[Words]]:
    pairs = (pair.split("=") for pair in _LANGUAGES[language]["words"].split())
    return {word: [tuple(sense.split("_")) for sense in own.split("|")] for word, own in pairs}


def translations(word: str, languages: Words) -> list[Words]:
    """The English senses of a word in any of its regular forms."""
    found: list[Words] = []
    for name in languages:
        forms = (word, re.sub("(?<=[aou])e", "", word))  # German writes ä as ae too
        bases = (form.removesuffix(end) for form in forms for end in _LANGUAGES[name]["endings"])
        base = next((b for b in bases if b in dictionary(name) and (b == word or b[2:])), "")
        is_plural = _LANGUAGES[name]["head_first"] and word != base and word.endswith("s")
        for *first, last in dictionary(name).get(base, ()):
            found.append((*first, w.stem(last) + "s" if is_plural else last))
    return found


def in_english_order(words: Words, tokens: list[str], languages: Words) -> Words:
    """French and Spanish put the noun first: `prix_vente` is the price of a sale."""
    romance = tuple(name for name in languages if _LANGUAGES[name]["head_first"])
    is_open = len(words) > 1 and w.LINKS.isdisjoint(words[:2]) and words[-1] != "id"
    if is_open and any(translations(token, romance) for token in tokens if len(token) > 2):
        return (words[0], "of", *words[1:])
    return words
