"""Read the wording of codes, scales, periods and parts of dates."""

import re
from collections.abc import Iterator

from kgfe.knowledge.concepts import Role
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.guess import Guess, TableContext
from kgfe.knowledge.grounding.noun_phrases import Phrase, sentence
from kgfe.knowledge.grounding.stated_units import period
from kgfe.knowledge.grounding.value_summary import Values

_CODE = re.compile(
    r"(?:^|[:,;(]|\band|\bor)\s*(-?\d{1,2}(?:\.5)?)"
    r"\s*(?:[=:]\s*|\s(?:is |for )?)(?=([^\s\d]\w*|\d+%))"
)
_CHOICES = re.compile(r"(^|:\s*)[\w/ -]{1,25}(,[\w/ -]{1,25})*,? or [\w/ -]{1,25}\.?$")
_GRADED = re.compile(r"\d (to|-) ?\d+ \w+ of|\bscale\b|\bout of (5|10|100)\b", re.I)
_FROM_ONE_TO = re.compile(r"[,:(]\s*(from )?[01]\s*(\(\w+\) )?(to|-|–)\s*(\d+)\b(?! ?[%a-z])", re.I)
_MISSING = re.compile(r"\b(missing|unknown|not (recorded|measured|known|available)|never)\b", re.I)
_WHOLE = re.compile(r"\b(whole|integer|completed|rounded to|to the nearest)\b", re.I)
_GROWTH = re.compile(r"(?<![a-z])(interest|growth|return|yield|inflation|apr|rate)(?![a-z])", re.I)
_ORDER = re.compile(
    r"\b(ordered|rank(ed|ing)?|band(ed)?|bucket|stage|grade|tier|level|rating|priority|acuity"
    r"|severity|(risk|functional|damage|triage|insurance|protection) (class|category|group)"
    r"|(physical|performance) status)\b",
    re.I,
)
_DEGREE = re.compile(
    r"\b(none|never|low|mild|poor|bad|worst|normal|small|primary|rarely|sometimes|medium|moderate"
    r"|fair|average|raised|secondary|school|often|always|high|severe|good|excellent|best|large"
    r"|university|(?:dis)?agree|above|below|under|over|most|least|lowest|highest|minor|major"
    r"|critical|weak|strong|healthy)\b",
    re.I,
)
_SAYS_ORDER = re.compile(
    r"\b(ordinal|(higher|lower|larger) (is|are|means?|values?|numbers?))\b", re.I
)
_SAYS_NO_ORDER = re.compile(r"\b(unordered|not (ordered|ordinal)|no (\w+ )?order)\b", re.I)
_RANGE = re.compile(r"(?<![\d.])([01])\s*(?:\([^()]*\)\s*)?(?:to|-|–)\s*(\d+)\b")
_POLES = re.compile(
    r"(?<![\d.])[01](\s*\([^()]*\)\s*(to|-|–)\s*\d|( =)?( [a-z-]+){1,3} to \d+( =)? [a-z])", re.I
)
"""A range with named ends: "1 (best) to 9", "1 immediate to 5 routine"."""
_EXAMPLE = re.compile(r"(\d*\.?\d+) ?(?:=|means|is|for) ?(\d*\.?\d+) ?(?:%|per ?cent)")
_ROMAN = re.compile(r"\bI ?(to|-|–) ?(III|IV|V|VI)\b")
_PLACING = re.compile(r"\b(rank|ranking|position|place)\b", re.I)


def from_codes(phrase: Phrase, values: Values, has_unit: bool) -> Iterator[Guess]:
    """The role of a column whose description lists its codes or its categories."""
    text = "" if phrase.is_header else phrase.text
    codes = {code for code, word in _CODE.findall(text) if word not in ("to", "or", "and", "-")}
    few = values.form != "numbers" or values.distinct <= max(20, 2 * len(codes))
    amounts = phrase.words[:2] == ("number", "of") or (has_unit and _MISSING.search(text))
    role: Role = "category"
    if len(codes) > 1 and few and not amounts:
        if codes == {"0", "1"} or re.search(r"\byes\b.*\bno\b|\bno\b.*\byes\b", text, re.I):
            role = "flag" if len(codes) == 2 else role
        elif _GRADED.search(text) or w.ROLE_NOUNS.get(phrase.head) == "score":
            role = "score"
        yield Guess(role).plus(15.5, "the description lists codes")
    listed = _CHOICES.search(text) and (":" in text or len(text.split()) <= 3)
    if listed and values.form != "numbers" and not has_unit:
        yield Guess("category").plus(12, "the description lists categories")


def from_calendar(phrase: Phrase, values: Values, context: TableContext) -> Iterator[Guess]:
    """The parts of a date that the phrase names, as `YrSold` does, if the values can be such."""
    for name, part in w.CUES["calendar"].items():
        found = re.search(rf"(?<!per )(?<!\d )\b({part['words']})\b", " ".join(phrase.spelt))
        if not found:
            continue
        low, typical, high = part["values"]
        points = 6.5 if phrase.head in found[0].split() else 1.5
        if values.form != "numbers":
            points -= 3.25 * (phrase.is_header and bool(set(phrase.nouns) - w.EVENTS - w.TRADE))
        elif low <= values.quantile(0) and values.high <= high and values.high > 1:
            points += 6 * (name == "CalendarYear") + (3 if values.high >= typical else -2.5)
            points -= 7 * (not values.whole and phrase.nouns != ())
        else:
            name, points = (
                "",
                3.5 * (phrase.head == "year" and values.within(0, 99) and not phrase.nouns),
            )
        guess = Guess("calendar", context.graph.concepts.get(name))
        yield guess.plus(points, f"the {phrase.source} names a part of a date, {found[0]!r}")


def runs_to(phrase: Phrase) -> int | None:
    """The upper end of a stated range, such as the 100 of "0 to 100"."""
    found = _FROM_ONE_TO.search(phrase.text) or re.search(r"between 0 and (\d+)\b", phrase.text)
    return int(found.groups()[-1]) if found else None


def whole_of(phrase: Phrase) -> int | None:
    """What stands for the whole of a share, by its range or by an example: "0.05 means 5%"."""
    if (found := _EXAMPLE.search(phrase.text)) and float(found[2]):
        return round(100 * float(found[1]) / float(found[2]))
    return runs_to(phrase)


def stated_scale(description: str) -> str:
    """A key that scores on the same scale share: "1 to 5", or "rank" for places in an order."""
    if found := _RANGE.search(description):
        return f"{found[1]} to {found[2]}"
    return "rank" if _PLACING.search(description) else ""


def ranking(description: str) -> str:
    """A key that categories with the same ordered codes share, or "" if they have no order."""
    subject, _, legend = description.rpartition(":")
    is_graded = len(_DEGREE.findall(legend)) > max(1, len(_CODE.findall(description)) / 2)
    span = _RANGE.search(description)
    is_coded = span or _ROMAN.search(description) or len(re.findall(r"\b\d\d?\b", description)) > 1
    is_ordered = _ORDER.search(subject or legend) or is_graded or _POLES.search(description)
    is_ordered = is_ordered or _ROMAN.search(description)
    if _SAYS_NO_ORDER.search(description):
        return ""
    if not ((is_coded and is_ordered) or _SAYS_ORDER.search(description)):
        return ""
    return stated_scale(description) if span and not subject else legend.strip().lower()


def says_whole(description: str) -> bool:
    return bool(_WHOLE.search(description))


def counted_period(description: str) -> str | None:
    """The period that is counted: month, in "Number of monthly payments"."""
    words = w.split(description)
    return w.PERIODS.get(words[2]) if list(words[:2]) == ["number", "of"] and words[2:] else None


def rate_period(text: str, is_interest: bool) -> str | None:
    """The period of a rate: month, in "Monthly growth". Interest is yearly by default."""
    if not (is_interest or _GROWTH.search(text)):
        return None
    return period(sentence(text.replace("_", " "))) or ("year" if is_interest else None)
