"""The candidates that a header or a description suggests, with the points of its words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from kgfe.knowledge.concepts import Role
from kgfe.knowledge.grounding import people, role_words, stated_units
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.concept_units import is_analyte, suits
from kgfe.knowledge.grounding.guess import AGAINST, QUANTITIES, Guess, TableContext, role_of
from kgfe.knowledge.grounding.lexicon import LabelMatch, is_ours
from kgfe.knowledge.grounding.noun_phrases import Phrase
from kgfe.knowledge.grounding.stated_units import Stated
from kgfe.knowledge.grounding.value_summary import Values
from kgfe.knowledge.units import Unit

OPENER = 8
"""The points of a first word that gives the role, as in `is_open`."""
LABEL = 6
"""For a concept's label of one word. Each further word adds one."""
NOUN = 4.75
"""For a head noun that gives a role."""
VAGUE = 3.1
"""For each sense of a head noun that has several."""
ASIDE = -1.75
"""For a noun that is not the head."""
UNIT = 2.5
"""For agreeing with a unit that is stated."""
DESCRIBED = 3
"""A description weighs more than a header."""


def from_words(
    text: str, is_header: bool, values: Values, context: TableContext, unit: Unit | None = None
) -> Iterator[Guess]:
    """The candidates of each spelling of the text. `unit` is one that is stated elsewhere."""
    for phrase, stated in stated_units.readings(text, is_header, context):
        found = [
            *(_from_label(match, phrase, context) for match in context.lexicon.matches(phrase)),
            *_from_nouns(phrase, context),
            *_from_cues(phrase, values, context, bool(stated and stated.sure)),
            *role_words.from_codes(phrase, values, bool(stated and stated.sure)),
            *role_words.from_calendar(phrase, values, context),
        ]
        if values.form == "numbers" and stated_units.is_unread(phrase, context):
            found.append(Guess("measure").plus(3.5, "it states a unit that is not known"))
        found += people.personal(found, phrase, values, context)
        if stated := Stated(unit, "") if unit else stated:
            found = list(_in_unit(found, stated, None if unit else phrase, context))
        for guess in found:
            yield replace(guess, score=_credited(guess.score, phrase, context), phrase=phrase)


def _credited(points: float, phrase: Phrase, context: TableContext) -> float:
    """Adds a description's bonus, or subtracts the cost of a header's spelling.

    A guessed spelling earns little more than a label of one word.
    """
    if not phrase.is_header:
        return points + DESCRIBED * (points >= 4)
    if phrase.is_guessed:
        unread = (len(x) < 2 or not context.lexicon.is_word(x) for x in phrase.content)
        points = min(points, LABEL + (points - LABEL) / 8) - any(unread)
    return points - phrase.cost


def _in_unit(
    found: list[Guess], stated: Stated, phrase: Phrase | None, context: TableContext
) -> Iterator[Guess]:
    """The candidates that agree with a unit. A doubtful one counts only with a concept."""
    reason = f"the {phrase.source} states the unit {stated.written!r}" if phrase else ""
    unit, role = stated.unit, role_of(stated.unit)
    is_multiple = bool(phrase) and role in ("count", "ratio") and (unit.scale or 0) >= 100
    for guess in (
        [*found, Guess(role, score=NOUN - 0.5)] if stated.sure and not is_multiple else found
    ):
        if is_multiple and guess.role in ("money", "count"):  # "in thousands"
            unit = context.graph.unit(guess.role).times(stated.unit.scale or 1)
        elif is_multiple or (stated.sure and guess.role not in (*QUANTITIES, "coordinate")):
            yield guess.plus(0 if is_multiple else AGAINST / 2)
            continue
        agrees = (
            suits(guess.concept, unit, context) if guess.concept else guess.role == role_of(unit)
        )
        if agrees and (stated.sure or guess.concept):
            guess = replace(guess, unit=unit, unit_in_words=bool(phrase))
            yield guess.plus(UNIT if stated.sure else 1, reason)


def _from_label(match: LabelMatch, phrase: Phrase, context: TableContext) -> Guess:
    """A concept, by how much of the phrase its label accounts for."""
    concept, left = match.concept, set(phrase.content) - match.words
    role, is_protected = concept.role or "category", concept.is_a("ProtectedAttribute")
    is_short = match.abbreviated or phrase.is_guessed
    is_bare = phrase.is_header and (is_short or len(match.words) == 1 < len(concept.label.split()))
    is_test = is_bare and is_analyte(concept) and not concept.is_a("Pollutant")
    is_analysis = "carbon" in context.words and context.mentions(w.ELEMENTS, 3)
    weights = [
        (ASIDE, match.aside),
        # A user's concept wins a near tie, since the user's bans may hang on it.
        (1.25, not is_ours(concept)),
        ({1: -3, 2: -2.5, 3: -0.75}.get(len(match.label), 0), match.abbreviated),
        (-1, is_short and left - w.THINGS - w.PEOPLE - w.TRADE - w.CARRIERS),
        # A loan's type is no loan, and revenue per employee is no revenue.
        (AGAINST, phrase.head in left and w.ROLE_NOUNS.get(phrase.head, role) != role),
        (AGAINST, role == "count" and phrase.head == "amount" and "of" not in phrase.words),
        (AGAINST, "per" in set(phrase.words) - match.words and not stated_units.period(phrase)),
        (AGAINST, phrase.is_header and stated_units.is_unread(phrase, context)),
        (AGAINST, concept.name in w.FIGURATIVE and phrase.is_header and context.is_about_trade),
        # `sodium` is a blood test only among others, and `copper` a share only in an analysis.
        (-1.5 if phrase.is_guessed else -3 * (not context.mentions(w.LABORATORY)), is_test),
        (2 * AGAINST, concept.is_a("ElementContent") and not is_analysis),
        # `Female` says what 1 means, which a list of codes may say otherwise.
        (2 * AGAINST, is_protected and role == "flag" and re.search(r"\b[012]\b", phrase.text)),
        (2 * AGAINST, not (concept.role or is_protected)),
    ]
    points = LABEL - 2 + match.strength + sum(weight for weight, holds in weights if holds)
    return Guess(role, concept, shortened=is_short).plus(points, phrase.says(match.label))


def _from_nouns(phrase: Phrase, context: TableContext) -> Iterator[Guess]:
    """The roles of the phrase's nouns, and of its first word."""
    for noun in dict.fromkeys(phrase.content):
        kind = context.graph.concepts.get(w.KIND_NOUNS.get(noun, ""))
        senses: list[tuple[Role, float]] = [(r, VAGUE) for r, own in w.VAGUE.items() if noun in own]
        if noun == "time":
            senses = [("measure", 1 if phrase.has(w.MOMENTS) else 3 + (len(phrase.content) > 1))]
            senses += [("count", NOUN - 0.5)] if noun in phrase.plurals else []
        elif role := kind.role if kind else w.ROLE_NOUNS.get(noun):
            senses.append((role, NOUN))
        elif noun == "value" and context.mentions(w.MONEY, 2):
            senses = [("money", VAGUE)]
        elif noun in ("number", "no"):
            senses = [("identifier", 3.75), ("count", 2.9)]
        elif noun in phrase.plurals - w.UNIT_WORDS and context.lexicon.is_word(noun):
            senses.append(("count", NOUN if noun in w.COUNTABLE else VAGUE))
        for role, points in senses:
            concept = kind if kind and kind.role == role else None
            yield Guess(role, concept).plus(points + _by_place(noun, phrase), phrase.says(noun))
    if phrase.words[1:] and phrase.words[1].isalpha() and (role := w.OPENERS.get(phrase.words[0])):
        yield Guess(role).plus(OPENER, phrase.says(phrase.words[0]))


def _by_place(noun: str, phrase: Phrase) -> float:
    """The points that a noun loses if it is not the head. The nearer to it, the fewer."""
    if noun in phrase.heads:
        return 0 if noun == phrase.head else -1 if phrase.head in w.ROLE_NOUNS else -0.5
    later = phrase.content[phrase.content.index(noun) + 1 :]
    if phrase.is_header and phrase.head in later:
        return ASIDE - 0.3 * len(later[1:]) - bool(w.MODIFYING.intersection(later))
    closes = not later and w.LINKS.intersection(phrase.words) <= {"and", "or", "of"}
    return ASIDE + (1 if closes else -1)  # "Food and drink prices"


def _from_cues(
    phrase: Phrase, values: Values, context: TableContext, has_unit: bool
) -> Iterator[Guess]:
    """The wording of `cues.toml`, which counts only in a spelling that is likely."""
    subjects = {"text": w.uncamel(phrase.text), "words": " ".join(phrase.spelt)}
    for cue in w.CUES["cues"] if phrase.cost <= 1.5 else ():
        is_said = any(_pattern(cue[key]).search(subjects[key]) for key in subjects if key in cue)
        fits = "within" not in cue or values.form == "absent" or values.within(*cue["within"])
        fits = fits and cue.get("form", values.shape) == values.shape
        fits = fits and not (has_unit and cue.get("unitless"))
        if is_said and fits and cue.get("only", phrase.source) == phrase.source:
            guess = Guess(cue["role"], context.graph.concepts.get(cue.get("concept", "")))
            yield guess.plus(cue["points"], f"the {phrase.source} {cue['says']}")


@cache
def _pattern(text: str) -> re.Pattern[str]:
    lists = {"money": w.MONEY, "periods": frozenset(w.TIME_UNITS)} | w.LISTS
    filled = re.sub(r"\{([a-z]+)\}", lambda name: "|".join(sorted(lists[name[1]])), text)
    return re.compile(filled.replace("\n", "|"), re.I)
