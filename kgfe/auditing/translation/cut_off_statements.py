"""Reads the sentences in which a source says when it predicts.

Such a sentence has a word of predicting and a phrase of time: "scored at discharge", or
"30 days after the report, the model is run".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgfe.auditing.translation.time_phrases import LENGTH, UNIT, length

_PREDICTS = (
    r"scored|scoring|predict(?:s|ing|ions?)?|(?<!^)predicted|inference|cut-?off|by the model"
    r"|(?:as-of|index|anchor) (?:date|time)|(?:decision|observation|reference) point|anchor for"
    r"|(?:we|model) (?:scores?|stand)|(?:sees|gets|receives|given) (?:an?|the) (?:\w+ )?score"
    r"|(?:rows|features|inputs) are frozen"
    r"|(?:scores|rates|ranks) (?:each|every|new)"
    r"|(?:model|scorecard|alert)s?,? (?:which |that )?(?:(?:is|are) \w+|runs?|fires|applied|used)"
    r"|(?<!bureau )(?<!credit )(?:score|forecast|risk|decision)s? (?:is|are)"
    r" (?:\w+ed|made|run|shown)|scores?(?= at the (?:moment|time|point))"
    r"|scores? (?:computed|calculated|produced|used)"
    r"|(?:features?|inputs?|information|everything)\b[\w ,-]{0,30}?(?:known|available|(?= as of))"
)
_IN_DESCRIPTION = re.compile(
    rf"\b(?:{_PREDICTS}|rated|priced|underwritten|features are|the model(?! was| year)"
    r"|estimate is made|later (?:may|can) be used"
    r"|decision(?:ed| (?:point|time|date|is|(?:was )?(?:made|taken))))\b"
)
_IN_PROSE = re.compile(
    rf"\b(?:{_PREDICTS}|fires|triaged?(?= (?:takes|is|at|on|when))|^scores?(?= (?:an?|at|the) )"
    r"|^runs?|^point in time|^features use|row per [\w ,]{1,30}?(?=,? as of)|must be known"
    r"|(?:goal|aim|objective)(?::| is to) (?:flag|identify|detect|catch|spot))\b"
)
_HINT = re.compile(
    "scor|predict|infer|cut-?off|index date|model|fires|alert|forecast|risk|decision|triage|run"
    "|anchor|point|stand|frozen|as.of|known|available|features use|goal|aim|objective"
)
"""Spares most sentences the other patterns."""
_COMMENT = re.compile(r'(?:(?:--|#).*\s*)+|/\*(?s:.{0,4000}?)\*/|"""(?s:.*?)"""|description.*')
_SENTENCE_END = re.compile(r"[.;!?](?:\s|$)|\"\"\"|\*/|\n\s*\n|\n[ -]*\w+:(?=\s)|description:")
_EVENT = r"((?:[\w'-]+ ?){1,8}(?:\(\w+\))?)"
_MOMENT = re.compile(
    r"(?:\b(?:at|on(?! \w+ (?:data|rows))|upon|when|once|as (?:of|at|soon as)|as(?= the)|the moment"
    r"|(?:(?:right|just|immediately) after)|(?=(?:the|each) (?:day|evening|morning|night) ))"
    rf"|^(?: (?:time|point|moment|date))? ?(?::|=|is(?! \w+ed| made)))(?: |\b){_EVENT}"
    rf"|({LENGTH} (?:before|ahead of) [\w ]+)"
)
_DELAY = re.compile(
    rf"(?:\b(?P<first>first )|\b){LENGTH}(?: (?:after|from|post|following|into|since)[ -]"
    r"(?P<event>(?:[\w-]+ ?){0,5})| (?:later|afterwards|on(?=,))|(?(first)|(?!)))"
)
_OF_A_SPAN = re.compile(r"\b(within|next|last|past|prior|previous|(in|over|during) the) $")
_NUMBERED = re.compile(
    rf"\b(?:at|on) (\w+ )?{UNIT} (\d+)\b(?! of \w+ {UNIT})(?: (?:of|after|from) |\b)"
)
"""As in "at ICU hour 24", which is 24 hours into the ICU. A day of the month is no delay."""
_SUM = re.compile(rf"(\w+(?: date)?) (?:\+|plus) (\d+ {UNIT}s?)")
_OTHER_CLAUSE = re.compile(r" (?:and|to|so|which) (?:predict|flag|rank|the target)| whether | if ")
_RELATIVE = re.compile(
    r"\b(before|after|prior to|earlier than|later than|until|up to|as of|known at|ahead of)\b"
    r"( [\w-]+){1,5}"
)
_NO_MOMENT = r"\b(next|extract\w*|refresh\w*)\b|^(\w+ )?risk\b(?! \w+(ment|ing))"
_MOST_READ, _LONGEST_SENTENCE = 100_000, 600


class Statement(NamedTuple):
    """A prediction is made at an event, or so many days after it."""

    words: str
    days: float = 0.0
    may_be_of_target: bool = False
    """True for "predict the cost after 30 days", where that may be the time of the cost."""
    before: str = ""
    """The event that is next, as in "once the form is in, before the patient is seen"."""

    @property
    def event(self) -> str:
        """The words without what is still to come, as the visit is in "the day before a visit"."""
        return _RELATIVE.sub("", self.words)


def says_scored(description: str) -> bool:
    """Whether a date's description says that the prediction is made then, or counted from it."""
    is_delayed = any(each.days for each in statements(description))
    return is_delayed or bool(_IN_DESCRIPTION.search(_RELATIVE.sub("", description)))


def prose(source: str, ending: str) -> str:
    """The comments of code, or all of a notebook or of dbt's descriptions, in lower case."""
    text = source[:_MOST_READ].lower()
    if ending == ".ipynb":
        text = re.sub(r'(\\n)?",?\n\s*"?', "\n", text)
    elif ending in (".sql", ".py"):
        text = "\n\n".join(_COMMENT.findall(text))
    return re.sub(r"--|/\*|\*(?!/)|[#`]", "", text)


def statements(text: str) -> Iterator[Statement]:
    for sentence in filter(_HINT.search, _SENTENCE_END.split(text)):
        sentence = _spelt_out(sentence[:_LONGEST_SENTENCE])
        for cue in _IN_PROSE.finditer(sentence):
            rest = _OTHER_CLAUSE.split(sentence[cue.end() :])[0]
            has_object = re.fullmatch("predict(s|ing)?", cue[0]) and not _MOMENT.match(rest[1:])
            fronted = re.match(r"[^,:]*,(?=[\w ]*$)", sentence[: cue.start()])
            if found := _time_in(rest) or (fronted and _fronted(fronted[0])):
                before = rest.partition(", before ")[2]
                yield found._replace(may_be_of_target=bool(has_object), before=before)


def delays(text: str) -> Iterator[Statement]:
    """Each length that is counted from an event, whatever is said to happen then."""
    for found in _DELAY.finditer(text):
        if not _OF_A_SPAN.search(text, max(found.start() - 20, 0), found.start()):
            days = length(re.search(LENGTH, found[0]) or found).days
            yield Statement(found["event"] or "", days)


def _spelt_out(sentence: str) -> str:
    """The sentence with each way of giving a delay as "so many hours after"."""
    sentence = re.sub(r"(?<=\d) ?(h|hrs?)\b", " hours", " ".join(sentence.strip(' \n"').split()))
    sentence = re.sub(rf"(\d+)(?:st|nd|rd|th) {UNIT}", r"\1 \2s", sentence)
    sentence = _NUMBERED.sub(r"at \3 \2s after \1", re.sub(r"(?<= \d\d)d\b", " days", sentence))
    return _SUM.sub(r"\2 after \1", re.sub(r" at \d\d?:\d\d( utc)?", "", sentence))


def _time_in(text: str) -> Statement | None:
    """The first time that is given. A length in a later clause is about something else."""
    first = re.split(r"[,(]| and ", text)[0]
    return next(delays(text if not _moment(first) else first), None) or _moment(text)


def _moment(text: str) -> Statement | None:
    found = _MOMENT.search(text)
    if not found or len(text[: found.start()].split()) > 7:
        return None
    words = re.split(" (?:and|so|to(?! the)|using|with|from) ", found[1] or found[2])[0]
    return None if re.search(_NO_MOMENT, words) else Statement(words)


def _fronted(text: str) -> Statement | None:
    is_of_time = re.match(rf"(at|on|when|once|upon|after the first|{LENGTH})\b", text)
    return _time_in(text) if is_of_time else None
