"""Reads the phrases by which a description places a value in time, such as "after discharge"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kgfe.auditing.translation.catalog import stems

DAYS = {
    **{"nanosecond": 1 / 864e11, "microsecond": 1 / 864e8, "millisecond": 1 / 864e5},
    **{"second": 1 / 86_400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1.0, "week": 7.0},
    **{"month": 30.4375, "quarter": 91.3125, "year": 365.25},
}
UNIT = "(minute|hour|day|week|month|quarter|year)"
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
LENGTH = rf"(\d+|{_NUMBERS})[ -](?:calendar |full )?{UNIT}s?\b"
AHEAD = re.compile(
    r"\b((?<!past )due|matur\w*|expir\w*|schedul\w*|planned|expected|predicted|projected"
    r"|booked for|payable)\b"
)
"""What is said of a date that has yet to come."""
PLANNED = re.compile(
    rf"{AHEAD.pattern}|\b(plan|forecast\w*|holiday\w*|budget\w*|contract(ed|ual)|in advance"
    r"|requested|quoted|declared)\b"
)
EARLIER = re.compile(r"\b(before|prior|previous|preceding|earlier|ago)\b")

_PAST = re.compile(
    rf"{EARLIER.pattern}|\b(past(?! due)|so far|\w+ (the |their |its )?(last|latest|most recent))\b"
)
_FORESEEN = re.compile(
    rf"{PLANNED.pattern}|\b(estimated?|agreed|intended|proposed|offered|published|required|needed"
    r"|rated|nominal|would|will)\b"
)
_SAID_LATE = re.compile(
    r"\b(only (be |becomes? )?(known|available)|(known|available) only) (after|once|when|at|on)\b"
    r"|\b(not|un) ?(yet )?(known|available) (until|at|when|before)\b"
    rf"|(^|\b(in|within|over|during|of|on) )(the )?(next|following|subsequent)"
    rf" ({LENGTH}|{UNIT}|term)"
    rf"|\bfor the (next|following) {LENGTH}|\btomorrow's|\b(found|measured|taken) at the next\b"
    r"|\b(performance|outcome|follow-up) (window|period)\b"
    r"|\b(eventual(ly)?|ultimate(ly)?|subsequently|afterwards|in hindsight|retrospectively)\b"
    r"|\bafter the fact\b"
)
_OVERWRITTEN = re.compile(
    r"\b(as (of|at)|at|on) (the )?((time|date|day) of (the )?)?"
    r"(today|(data )?extract(ion)?|export)\b"
    r"|\b(?<!never )(?<!not )(overwritten|updated in place)\b"
    r"|^current\b.*\b(refreshed|updated) (daily|nightly|every (day|night))"
)
_RECORDED = re.compile(
    r"\b(known|recorded|set|entered|assigned|coded|filled( in)?|populated|determined|written|raised"
    r"|booked|finali[sz]ed|added|available|completed|final\b[^,;]*)( only)?( by [\w ]{1,30})? $"
)
_HAPPENS = re.compile(
    rf"(\b\w+ed|\b(made|paid|taken|spent|sent|given|done|drawn|out)|\b{UNIT}s?) $"
    r"|\b(first|next|any|number of|count of|whether|1 if|date)\b"
)
"""What is said of events. "Balance after the payment" is a state, and is known at once."""
_PHRASE = re.compile(
    r"\b(?P<word>after|following|post|since|at|on|upon|when|once|until|up to|through|before"
    r"|prior to|by the time|unless|only(?: \w+)? (?:for|if)|between [\w -]+? and|of the)[ -]"
    r"(?=(?:the (?:time|point|date|moment) of )?(?P<event>[\w -]+))"
)
_EVENT_ENDS = re.compile(r" (?:from|in|to|of|on|at|by|with|and|or|as|within|during|if|for|after) ")
_AFTER = ("after", "following", "post", "since")
_PREDICTION = stems("prediction scoring scored cutoff snapshot")
_APPLYING = stems("application applied quote underwriting underwritten")
_GRANTING = stems("origination disbursement disbursed funding funded drawdown booking approval")
_ADMITTING = stems("admission admitted arrival triage surgery")
_DISCHARGE = stems("discharge")
_CLOSING = stems("closure settlement settled resolution resolved") | _DISCHARGE
_CASES = stems("case claim loan account hospital patient final")
_OUTCOMES = [
    stems(kin)
    for kin in (
        *("default", "churn", "lapse", "cancel", "readmission", "fraud", "attrition"),
        *("fail failure breakdown", "dies died death mortality", "convert conversion"),
    )
]
"""Usual outcomes, each with its other words."""
_WHOLE_STAY = re.compile(
    r"\b(whole|entire|full|length of|throughout( the)?|end of( the)?) (\w+ )?"
    r"(stay|admission|encounter|hospitali[sz]ation)\b"
)
_AFTER_SURGERY = re.compile(r"\bpost-?op(erative)?\b")
_WHOLE_LOAN = re.compile(r"\bover the (whole |entire )?life(time)? of the (loan|policy|contract)\b")


class Horizon(NamedTuple):
    """A length of time, such as that after which the target becomes known."""

    number: int
    unit: str

    @property
    def days(self) -> float:
        return self.number * DAYS[self.unit]

    def __str__(self) -> str:
        return f"{self.number} {self.unit}" + "s" * (self.number != 1)


def length(found: re.Match[str]) -> Horizon:
    """The length that a pattern with `LENGTH` matched."""
    number, unit = filter(None, found.groups())
    return Horizon(int(number) if number.isdigit() else _NUMBERS.split("|").index(number) + 1, unit)


@dataclass(frozen=True)
class Milestones:
    """The events of a row's life against which a description is read, as stems of their words."""

    now: frozenset[str]
    """The cut-off, and the start of the target's horizon."""
    outcome: frozenset[str]
    delay: float
    """The days from the cut-off's event to the prediction."""
    is_stated: bool
    """Whether the cut-off is stated, and not guessed from its name."""
    is_periodic: bool
    """Whether rows are snapshots, by which time some of an entity's cases have closed."""
    period: str = ""
    """The target's own, as "during the policy term"."""
    counted: frozenset[str] = frozenset()
    """What the target counts in that period."""

    @classmethod
    def of(
        cls, cut_off: str, target: str, delay: float, is_stated: bool, is_periodic: bool
    ) -> "Milestones":
        """From the words of the cut-off and of the target."""
        now = stems(cut_off) | _PREDICTION
        if start := re.search(rf"{UNIT}s? (?:after|from|of|following) ([\w ]+)", target):
            now |= _head(start[2])
        for kin in (_APPLYING, stems("admission admitted")):
            now |= kin if now & kin else set()
        now |= _GRANTING if now & _APPLYING else set()
        verb = re.search(
            r"\b(?:if|whether) the \w+ (?:was |is )?(\w{4,}(?:ed|s))(?= within| in | during|\W*$)",
            target,
        )
        usual = [kin for kin in _OUTCOMES if kin & stems(target)]
        outcome = stems(f"outcome {verb[1] if verb else ''}").union(*usual)
        period = re.search(r"(\w+)(?: \w+ed| made)? (during the [\w ]+)", target)
        own = (period[2], stems(period[1]) - now) if period else ("", frozenset[str]())
        return cls(now, outcome - now, delay, is_stated, is_periodic, *own)

    def late_words(self, text: str) -> str | None:
        """The words by which a description says that its value is not known at the cut-off."""
        if _FORESEEN.search(text):
            return None
        found = (each for each in self._late_phrases(text) if each)
        return next((each for each in found if not _PAST.search(text.replace(each, ""))), None)

    def ends_case(self, words: str) -> bool:
        """Whether the words name the closing of the row's own case, such as its discharge."""
        own = stems(re.sub(r"\bclose[ds]\b", "closure", words))
        if not self.is_stated or not own & _CLOSING or own & _CLOSING & self.now:
            return False
        if own & _DISCHARGE:  # A pump has one too.
            return bool(self.now & _ADMITTING)
        return own <= _CLOSING | _CASES | self.now and not self.is_periodic

    def _late_phrases(self, text: str) -> Iterator[str | None]:
        patterns = [_SAID_LATE, *[_OVERWRITTEN] * self.is_stated]
        if self.is_stated and not (self.now & _DISCHARGE):
            patterns += [_WHOLE_STAY] * bool(self.now & _ADMITTING)
            patterns += [_WHOLE_LOAN] * bool(self.now & _APPLYING)
            patterns += [_AFTER_SURGERY] * bool(self.now & stems("surgery") and not self.delay)
        # More of what the target counts, in the period in which it counts.
        if self.period and self.period in text and stems(text.split(self.period)[0]) & self.counted:
            yield self.period
        yield from (found[0] for each in patterns if (found := each.search(text)))
        # With no event, a length is counted from the cut-off's.
        counted = rf"{LENGTH} later\b" + rf"|\bfirst {LENGTH}(?=$|[,;.(])" * bool(self.delay)
        if (found := re.search(counted, text)) and length(found).days > self.delay:
            yield found[0]
        if (found := re.match(r"final \w+", text)) and self.ends_case(found[0]):
            yield found[0]
        phrases = list(_PHRASE.finditer(text))
        if not any(map(self._is_at_cut_off, phrases)):
            yield from map(self._late_phrase, phrases)

    def _is_at_cut_off(self, phrase: re.Match[str]) -> bool:
        is_end = phrase["word"] in ("at", "until", "up to", "before", "prior to")
        return is_end and bool(_head(phrase["event"]) & self.now)

    def _late_phrase(self, phrase: re.Match[str]) -> str | None:
        word, event = phrase["word"], _EVENT_ENDS.split(phrase["event"])[0]
        event = event.split()[0] if word == "post" and event.strip() else event
        lead, head = phrase.string[: phrase.start()], _head(event)
        is_recorded = bool(_RECORDED.search(lead))
        if EARLIER.search(event) or re.search(r"\b(first|last|latest|recent|past)\b", event):
            return None
        if head & self.now:
            is_late = word in _AFTER and self._passes_cut_off(lead, word)
        elif head & self.outcome:
            is_late = word != "since" and (word != "on" or is_recorded)
        else:
            closes = is_recorded and self.is_stated and re.search(r"\bclos(ed|ure|es)\b", event)
            is_time = word not in ("since", "of the", "on") or is_recorded
            is_late = bool(closes) or (is_time and self.ends_case(event))
        return (
            phrase.string[phrase.start() : phrase.start("event") + len(event)] if is_late else None
        )

    def _passes_cut_off(self, lead: str, word: str) -> bool:
        """Whether a value from after the cut-off's event is from after the prediction too."""
        if found := re.search(rf"{LENGTH} $", lead):
            return length(found).days > self.delay
        if self.delay or (word == "since" and re.search(rf"\b({UNIT}s|time|elapsed) $", lead)):
            return False
        return bool(_HAPPENS.search(lead) or _RECORDED.search(lead))


def _head(event: str) -> frozenset[str]:
    """The stem that names an event: "opening" in "account opening", or "funded" in a clause."""
    event = re.sub(r"\b(charged?|write|written)[ -]off\b", "default", event)
    words = [found for word in _EVENT_ENDS.split(event)[0].split() if (found := stems(word))]
    return words[-1] if words else frozenset()
