"""Read the unit that the name of a feature promises, as `years_in_job` and `cost_per_100km` do."""

import math
import re
from dataclasses import dataclass

from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.units import DIMENSIONLESS, Unit


def _spellings(key: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in w.DATA["names"][key].split())
    return {word: unit or word for word, _, unit in pairs}


UNITS = _spellings("units")
SYMBOLS = UNITS | _spellings("symbols")
DIVISORS = SYMBOLS | _spellings("divisors")
NUMBERS = {word: float(number) for word, number in _spellings("numbers").items()}
NO_UNIT_BESIDE = frozenset(w.DATA["names"]["no_unit_beside"].split())
_POWER = re.compile(r"\b(m|km|cm|mm|ft) ([23])\b(?! [dwmy]\b)")
_EVENT = re.compile(r"\b(since|until|to|from) (last|prior|previous|next)\b|\bpast (?=due)")
"""In `days_since_last_order`, "last" picks an event and is no window."""
_WINDOW = re.compile(r"(?<!per )\b\d+ ([hdwmy]|(hour|day|week|month|year)s?)\b")


@dataclass(frozen=True)
class Promise:
    """What a name says of its unit. `kg_per_100km` has both parts, and `cost_per_kg` only one."""

    above: Unit | None = None
    below: Unit | None = None
    is_last: bool = False
    """Whether the name ends in it."""


def promise_of(words: list[str], graph: KnowledgeGraph) -> Promise | None:
    """The unit in a name's words. None if they have several, or a word that changes it."""
    text = _WINDOW.sub("", _POWER.sub(r"\1\2", " ".join(words)))
    text = _EVENT.sub(r"\1", text)
    left, per, right = (part.split() for part in f" {text} ".partition(" per "))
    start, end = (0, 1) if per and " ".join(left) in SYMBOLS else _run(left)
    number, right = _number(right)
    divisors = [word for word in right[:2] if word in DIVISORS]
    others = [*left[:start], *left[end:], *(word for word in right if word not in divisors)]
    if any(word in UNITS or word in NO_UNIT_BESIDE or word.isdigit() for word in others):
        return None
    above = graph.unit(SYMBOLS[left[start]]) if start < end else None
    below = [graph.unit(DIVISORS[word]) for word in (*left[start + 1 : end], *divisors)]
    if not (below or number != 1):
        return Promise(above, None, not per and end == len(left))
    return Promise(above, math.prod(below, start=DIMENSIONLESS).times(number))


def _run(words: list[str]) -> tuple[int, int]:
    """Where the units start and end. A symbol, or a unit with divisors, must close the words."""
    for start, word in enumerate(words):
        is_closing = start > 0 and all(other in DIVISORS for other in words[start:])
        if is_closing and word in SYMBOLS:
            return start, len(words)
        if word in UNITS:
            return start, start + 1
    return 0, 0


def _number(words: list[str]) -> tuple[float, list[str]]:
    """The number that the words open with, as "100 k" does, and the words after it."""
    number = 1.0
    while words and (words[0] in NUMBERS or re.fullmatch(r"10{0,6}", words[0])):
        number, words = number * (NUMBERS.get(words[0]) or int(words[0])), words[1:]
    return number, words
