"""Tells from a description whether a column's value is known only after the cut-off.

A phrase is late by where it lies among the row's milestones.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kgfe.auditing.translation.catalog import stems
from kgfe.auditing.translation.milestones import (
    EVENT_ENDS,
    Milestones,
    head,
)
from kgfe.auditing.translation.present_state import present_words
from kgfe.auditing.translation.running_cases import (
    ACCRUES,
    RECORDED,
    TERMS,
    running_phrases,
)
from kgfe.auditing.translation.time_phrases import EARLIER, LENGTH, PLANNED, UNIT, any_of, length

# What makes a description sound

_PAST = re.compile(
    rf"{EARLIER.pattern}|\b(past(?! due)|so far(?! on this)|expiring|existing|original"
    r"|history(?! is)|historic\w*|bureau (file|report)"
    r"|\w+ (the |their |its )?(last|latest|most recent))\b"
)
_FORESEEN = re.compile(
    rf"{PLANNED.pattern}|"
    + any_of(
        """estimated? agreed intended proposed offered published required needed rated nominal would
        will anticipated specified stated target design(ed)? allowed permitted promised guaranteed
        recommended expects? intends? plans to_be booked_(duration|length|time) roster(ed)?
        price_list"""
    )
)
_BESIDE_PLAN = re.compile(
    r"\b(against|versus|than|beyond|minus|share of|percent of) (the )?\w+"
    r"|\b(after (\w+ ){0,3}|at )expir(y|ed)|\bpayment holiday|\b(term|period|year) being \w+ed"
    r"|\bquoted (policy )?(term|period|year)"
)


def is_foreseen(text: str) -> bool:
    """Whether a description says that its value is planned, due or estimated."""
    return bool(_FORESEEN.search(_BESIDE_PLAN.sub("", text))) and not text.startswith("actual")


# What makes it late

_OTHER_TIMES = stems("first last latest recent past original")
_SAID_LATE = re.compile(
    r"\b(only (be |becomes? )?(known|available)|(known|available) only) (after|once|when|at|on)\b"
    r"|\b(not|un) ?(yet )?(known|available) (until|at|when|before)\b"
    rf"|(^|\b(in|within|over|during|of|on) )(the )?(next|following|subsequent|(?:up)?coming)"
    rf" ({LENGTH}|{UNIT}|term)"
    rf"|\bfor the (next|following) {LENGTH}|\btomorrow's|\b(found|measured|taken) at the next\b"
    r"|\b(performance|outcome|follow-up|prediction|label) (window|period|horizon)\b"
    r"|\b(eventual(ly)?|ultimately|subsequently|afterwards|in hindsight|retrospectively)\b"
    r"|\bultimate (\w+ )?(loss(es)?|cost|incurred|paid|outcome|settlement|amount|recovery|claim)\b"
    r"|\bafter the fact\b|\bback-?filled\b|\b(was|were|is|been) later\b|\blater \w+ed\b"
    r"|^(whether|1 if) .*\blater (?!than|in\b)|\buntil .*\bnext \w+ed\b|\bthat followed\b"
    r"|\b(includ\w+|counting) (later|future|subsequent)\b|\b(added|entered|filled in) later\b"
    r"|\b(until|to|of) (the|its|their) next (missed|late|fail|fault|breakdown|claim|admission)\w*"
)
_LATEST_RUN = re.compile(
    r"\b(at|as of|from|to) (the )?(latest|most recent|current) (\w+ )?"
    r"(month[ -]end|quarter[ -]end|refresh|valuation|load|extract|run|reporting date)\b"
    r"|\bat (the )?(last|latest|most recent) follow-up\b"
    r"|^(latest|most recent|current)\b.*\b(refreshed|updated) (daily|nightly|weekly|monthly)"
)
"""In rows that are snapshots, this is the row's own."""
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
_STAGE = re.compile(rf"\b(at|to|on|by) ({UNIT} [1-9]\d*\b|{LENGTH}(?=$|[,;.(]))")
_THE_EVENT = re.compile(
    r"\b(?:(?:of|on|from|\w+ing) the|reason \w* ?for) (\w+)(?: date)?(?=$|[,;.(])"
)
_NEXT_EVENT = re.compile(
    r"\b(?:at|of|until) the (?:\w+ )?(?:next|following|subsequent|upcoming) (\w+)"
)
AFTER = ("after", "following", "post", "since")


@dataclass(frozen=True)
class Lateness:
    """Reads descriptions against the milestones of their rows."""

    row: Milestones

    def late_words(self, text: str) -> str | None:
        """The words by which a description says that its value is not known at the cut-off."""
        phrases = [] if is_foreseen(text) else [*self._late_phrases(text)]
        found = (each.strip() for each in phrases if each)
        return next((each for each in found if not _PAST.search(text.replace(each, ""))), None)

    def _late_phrases(self, text: str) -> Iterator[str | None]:
        if found := _SAID_LATE.search(text):
            yield found[0]
        yield present_words(text) if self.row.is_stated else None
        # With no event, a length is counted from the cut-off's.
        counted = rf"{LENGTH} later\b" + rf"|\bfirst {LENGTH}(?=$|[,;.(])" * bool(self.row.delay)
        if (found := re.search(counted, text)) and length(found).days > self.row.delay:
            is_repeat = length(found).unit == "minute"  # As a second reading is.
            yield None if is_repeat else found[0]
        if self.row.window and self.row.window in text:
            yield self.row.window
        phrases = list(_PHRASE.finditer(text))
        if any(map(self._is_at_cut_off, phrases)):
            return
        yield from map(self._late_phrase, phrases)
        for pattern, events in (
            (_THE_EVENT, self.row.outcome),
            (_NEXT_EVENT, self.row.now | self.row.outcome),
        ):
            yield from (each[0] for each in pattern.finditer(text) if stems(each[1]) & events)
        is_in_delay = (found := re.search(LENGTH, text)) and length(found).days <= self.row.delay
        if self.row.is_stated and not self.row.is_periodic and not is_in_delay:
            yield from self._after_opening(text)
        if not is_in_delay:
            own = running_phrases(self.row, text)
            yield from (each for each in own if not TERMS.search(text.replace(each, "")))

    def _after_opening(self, text: str) -> Iterator[str]:
        """Phrases that are late where each row is predicted once, and then left to go on."""
        for pattern in (_LATEST_RUN, *[_STAGE] * self.row.is_staged):
            if found := pattern.search(text):
                yield found[0]
        if (found := re.match(r"final \w+", text)) and self.row.ends_case(found[0]):
            yield found[0]

    def _is_at_cut_off(self, phrase: re.Match[str]) -> bool:
        word, event = phrase["word"], EVENT_ENDS.split(phrase["event"])[0]
        is_end = word in ("at", "until", "up to", "before", "prior to", "on", "when")
        is_end &= not re.search(r"\b(next|following|subsequent)\b|^books?\b", event)
        # "On the claim" names the case, and no moment of it.
        return is_end and bool(head(event) & self.row.now - self.row.running)

    def _late_phrase(self, phrase: re.Match[str]) -> str | None:
        word, event = phrase["word"], EVENT_ENDS.split(phrase["event"])[0]
        event = event.split()[0] if word == "post" and event.strip() else event
        lead, named = phrase.string[: phrase.start()], head(event)
        is_recorded = bool(RECORDED.search(lead))
        if EARLIER.search(event) or stems(event) & _OTHER_TIMES - self.row.now:
            return None
        if named & self.row.now:
            is_late = word in AFTER and self._passes_cut_off(lead, word)
        elif named & self.row.outcome:
            is_late = word != "since" and (word != "on" or is_recorded)
        else:
            closes = is_recorded and self.row.is_stated and re.search(r"\bclos(ed|ure|es)\b", event)
            is_time = word not in ("since", "of the", "on") or is_recorded
            is_late = bool(closes) or (is_time and self.row.ends_case(event))
        return (
            phrase.string[phrase.start() : phrase.start("event") + len(event)] if is_late else None
        )

    def _passes_cut_off(self, lead: str, word: str) -> bool:
        """Whether a value from after the cut-off's event is from after the prediction too."""
        if found := re.search(rf"{LENGTH} $", lead):
            return length(found).days > self.row.delay
        if self.row.delay or (word == "since" and re.search(rf"\b({UNIT}s|time|elapsed) $", lead)):
            return False
        return any(each.search(lead) for each in (_HAPPENS, RECORDED, ACCRUES))
