"""Tells from a description whether a column is early, late, or not shown to be either.

Each phrase of time is placed among the row's milestones. A late phrase decides, unless the value
is itself planned or of the past. A phrase that cannot be placed leaves the column unknown.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from kgfe.auditing.translation.catalog import stems
from kgfe.auditing.translation.milestones import END, OCCASIONS, Milestones, head
from kgfe.auditing.translation.present_state import present_words
from kgfe.auditing.translation.running_cases import (
    ACCRUES,
    AMENDED,
    DONE,
    PERIODS,
    PRICES,
    RECORDED,
    TERMS,
    TROUBLE,
    possible_results,
    running_phrases,
)
from kgfe.auditing.translation.time_phrases import (
    AFTER,
    AT,
    BEFORE,
    DURING,
    LENGTH,
    PLANNED,
    UNIT,
    UNTIL,
    YEAR,
    TimePhrase,
    any_of,
    length,
    phrases,
)

Timing = Enum("Timing", "EARLY LATE UNKNOWN")


class Placement(NamedTuple):
    timing: Timing
    words: str = ""
    """Those that make it late or unknown. A plain attribute is early, and has none."""


_PAST = re.compile(
    any_of(
        r"prev(\d*|ious(ly)?) preceding earlier ago existing expiring original pre-\w+ historic\w*"
    )
    + r"|\b(prior(?! to)|past(?! due)|(?<!^)last(?! follow)|just \w+ed|history(?! is)"
    r"|bureau(?! (score|refresh))|before(?=$|[,;.(]))\b"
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
_ONLY_DATES = re.compile(
    r"\b(when|once|after|following|upon|at|by|until|through|(?<=[^d] )to|and|on(?! the \w+ing))"
    r" (?!which)([\w-]+ ){0,3}?(expir|matur|schedul|planned|expected|due\b)\w*"
    r"|\b(payment holiday|holidays? (granted|taken))|\b(term|period|year) being \w+ed"
    r"|\b(quoted|predicted) (policy )?(term|period|year)|\bwas declared"
    r"|^plan\b|(?<=\w )plan (flag|status)"
    r"|\b(revised|updated|final|latest) (\w+ )?estimate|\bestimate(?= (made )?(after|following))"
)
"""Words of planning that say when a value arises, and not that the value is planned."""
_COMPARED = re.compile(
    r"\b(?:compared (?:with|to)|relative to|against|versus|less(?! than)|minus|ahead of|behind"
    r"|beyond|out of|(?:share|percent(?:age)?) of(?= the)"
    r"|(?:past|from|after|than)(?= (?:the )?(?:planned|scheduled|promised|expected)| the due))\b"
)
_REVISED = re.compile(
    rf"{TROUBLE.pattern}|{AMENDED}|\b(to date|so far|latest|past due|was {DONE}|actual(ly)?"
    r"|during the)\b"
)
"""With such a word, a plan is only what the value starts from."""
_SAID_LATE = re.compile(
    r"\b(only (be |becomes? )?(known|available)|(known|available) only) (after|once|when|at|on)\b"
    r"|\b(not|un) ?(yet )?(known|available) (until|at|when|before)\b"
    rf"|(^|\b(in|within|over|during|of|on) )(the )?(next|following|subsequent|(?:up)?coming)"
    rf" ({LENGTH}|{UNIT}|term)"
    rf"|\bfor the (next|following) {LENGTH}|\btomorrow's|\b(found|measured|taken) at the next\b"
    r"|\b(performance|outcome|follow-up|prediction|label) (window|period|horizon|year)\b"
    r"|\b(eventual(ly)?|ultimately|subsequently|afterwards|in hindsight|retrospectively)\b"
    r"|\bultimate (\w+ )?(loss(es)?|cost|incurred|paid|outcome|settlement|amount|recovery|claim)\b"
    r"|\bafter the fact\b|\bback-?filled\b|\b(was|were|is|been) later\b|\blater \w+ed\b"
    r"|^(whether|1 if) .*\blater (?!than|in\b)|\buntil .*\bnext \w+ed\b|\bthat follow(ed)?\b"
    r"|\b(includ\w+|counting) (later|future|subsequent)\b|\b(added|entered|filled in) later\b"
    r"|\b(until|to|of) (the|its|their) next (missed|late|fail|fault|breakdown|claim|admission)\w*"
)
_LATER = re.compile(
    any_of(r"later next subsequent\w* eventual\w* future afterwards the_following today now newest")
    + rf"|\b(lifetime|follow-up|(?<!for the )(up|forth)?coming|{UNIT}s? ahead(?! of)|cent(e?re)d)\b"
    + r"|\b(whole|entire|full|all) (\w+ ){0,3}(record|extract|data ?set|study period)\b"
    + rf"|\w+s on(?=$|[,;.(])(?<!days on)|^{UNIT}s until .*ed\b|^final status"
    + r"|\bremaining useful|\b(whole|entire) life(?=$|[,;.(]| of)"
)
_LATEST_RUN = re.compile(
    r"\b(at|as of|from|to) (the )?(latest|most recent|current) (\w+ )?"
    r"(month[ -]end|quarter[ -]end|refresh|valuation|load|extract|run|reporting date)\b"
    r"|\bat (the )?(last|latest|most recent) follow-up\b"
    r"|^(latest|most recent|current)\b.*\b(refreshed|updated) (daily|nightly|weekly|monthly)"
)
"""In rows that are snapshots, this is the row's own."""
_HAPPENS = re.compile(
    rf"(\b\w+ed|\b(made|paid|taken|spent|sent|given|done|drawn|out|morning|night)|\b{UNIT}s?) $"
    rf"|^{UNIT}s of"
    r"|\b(first|next|any|number of|count of|whether|1 if|date)\b"
)
"""What is said of events. "Balance after the payment" is a state, and is known at once."""
_STAGE = re.compile(rf"\b(at|to|on|by) ({UNIT} [1-9]\d*\b|{LENGTH}(?=$|[,;.(]))")
_THE_EVENT = re.compile(
    r"\b(?:(?:of|on|from|\w+ing) the|reason \w* ?for) (\w+)(?: date)?(?=$|[,;.(])"
)
_NEXT = re.compile(r"\b(?:next|following|subsequent|upcoming) (\w+)")
_EVENT = re.compile(
    r"\b(time|date|\w+(?<!sta)(?<!loca)(?<!junc)(?<!sec)[st]ion|\w{4,}ment|\w+(ure|ery|ary$)"
    r"|\w+(iv|ov|ew|aw|os|rs|err)al|\w{3,}ed|was|were|\w+-(up|out|in|off)|\w+down)\b|^\w{3,}ing$"
)
"""A noun of action, a point in time or a clause, unlike "the hub" or "tax"."""
_DEDUCTION = re.compile(
    any_of("tax(es)? discounts? deductions? costs? expenses fees? deposit down")
)
_PLACE = re.compile(
    r"\b(\w+stream|(north|south|east|west)\w*|upper|lower|far|near|front|rear|inlet|outlet|drive)"
    r"[ -]end\b|\bend (node|joint|stop)\b"
)
_COUNTED_FROM = re.compile(rf"{LENGTH} (?:after|of|from|following|before) (?P<event>\w[\w -]*)")
_NOT_FROM_START = re.compile(
    rf"\b(final|second|next|every|(after|beyond)( the)?( first)?) {LENGTH}|{LENGTH}.*{END.pattern}"
)
_SPANS = PERIODS | stems("hour cycle life lifetime course")


def is_foreseen(text: str) -> bool:
    """Whether a description says that its own value is planned, due or estimated."""
    own = _COMPARED.split(text)[0]
    own = own if re.match(r"\w+ (left )?(until|to) ", own) else _ONLY_DATES.sub("", own)
    return bool(_FORESEEN.search(own)) and not text.startswith("actual")


@dataclass(frozen=True)
class DescriptionTiming:
    """Reads descriptions against the milestones of their rows."""

    row: Milestones

    def place(self, text: str, name: str) -> Placement:
        """Where a description puts its value. The words of its name may show it to be past."""
        text = _PLACE.sub("side", text).replace("skin closure", "wound closure")
        placed = [(each, self._place(each)) for each in phrases(text)]
        early = [each for each, timing in placed if timing is Timing.EARLY]
        is_planned = is_foreseen(text)
        late = [*self._always_late(text)]
        if not any(each.word not in DURING and head(each.event) & self.row.now for each in early):
            late += [each.words for each, timing in placed if timing is Timing.LATE]
            late += self._late_in_course(text)
        for words in () if is_planned else late:
            own = _COMPARED.split(text.replace(words, ""))[0]
            if not (_PAST.search(own) or any(each.words in own for each in early)):
                return Placement(Timing.LATE, words.strip())
        if today := self._present_words(text):  # What is last today need not have been so then.
            return Placement(Timing.UNKNOWN, today)
        unknown = [each.words for each, timing in placed if timing not in (None, Timing.EARLY)]
        is_past = self._is_past(text, name, unknown[0] if unknown else None)
        if is_past or (early and not self._is_outweighed(early, text)):
            return Placement(Timing.EARLY, "past")
        is_revised = self.row.opens and _REVISED.search(text)
        if is_planned and not (is_revised or re.search(r"\b(today|now)\b", text)):
            return Placement(Timing.EARLY, "planned")
        unknown += [each[0] for each in _LATER.finditer(text)]
        if not any(each.word == "at" and head(each.event) & self.row.early for each, _ in placed):
            unknown += possible_results(self.row, text)
        if unknown and not self._is_in_delay(text):
            return Placement(Timing.UNKNOWN, unknown[0].strip())
        return Placement(Timing.EARLY)

    def _present_words(self, text: str) -> str | None:
        return None if self.row.now & stems("extract") else present_words(text)

    def _is_outweighed(self, early: list[TimePhrase], text: str) -> bool:
        """Whether the early phrases are only what the value is set against, or precede "next"."""
        own = _COMPARED.split(text)[0]
        is_before = any(each.word in BEFORE for each in early)
        return not is_before and (
            bool(_LATER.search(text)) or all(e.words not in own for e in early)
        )

    def _is_past(self, text: str, name: str, phrase: str | None) -> bool:
        """Whether a word puts the value in the past, by the end of the clause with this phrase."""
        later = re.search("[,;].*", text.partition(phrase)[2]) if phrase else None
        own, *others = _COMPARED.split(text.removesuffix(later[0]) if later else text)
        is_said = _PAST.search(f" {_COMPARED.split(name)[0]}; {own}")
        return bool(is_said) and "post-" not in own and not _REVISED.search(" ".join(others))

    def _is_in_delay(self, text: str) -> bool:
        """Whether its lengths count from the start of the case, and have passed at the cut-off."""
        row, days = self.row, [length(each).days for each in re.finditer(LENGTH, text)]
        if not days or max(days) > row.delay or _NOT_FROM_START.search(text):
            return False
        events = (head(each["event"]) for each in _COUNTED_FROM.finditer(text))
        return all(each & (row.now | row.early | row.running) for each in events)

    # Words that need no phrase

    def _always_late(self, text: str) -> Iterator[str]:
        row = self.row
        if found := _SAID_LATE.search(text):
            yield found[0]
        if row.is_stated and (today := self._present_words(text)):
            yield today
        # With no event, a length is counted from the cut-off's.
        counted = rf"{LENGTH} later\b" + rf"|\bfirst {LENGTH}(?=$|[,;.(])" * bool(row.delay)
        found = re.search(counted, text)
        if found and length(found).days > row.delay and length(found).unit != "minute":
            yield found[0]  # Minutes later, it is a second reading.
        if row.window and row.window in text:
            yield row.window

    def _late_in_course(self, text: str) -> Iterator[str]:
        row = self.row
        yield from (each[0] for each in _THE_EVENT.finditer(text) if stems(each[1]) & row.outcome)
        for each in re.finditer(rf"\b(?:at|of|until) the (?:\w+ )?{_NEXT.pattern}", text):
            if stems(each[1]) & (row.now | row.outcome):
                yield each[0]
        if self._is_in_delay(text):
            return
        if row.is_stated and not row.is_periodic:  # Each row is predicted once, and then goes on.
            patterns = (_LATEST_RUN, *[_STAGE] * row.is_staged)
            yield from (found[0] for each in patterns if (found := each.search(text)))
            if (found := re.match(r"final \w+", text)) and row.ends_case(found[0]):
                yield found[0]
        yield from (e for e in running_phrases(row, text) if not TERMS.search(text.replace(e, "")))

    # Phrases

    def _place(self, phrase: TimePhrase) -> Timing | None:
        """None if the phrase is not one of time, or says nothing of the value's."""
        word, event, row = phrase.word, phrase.event, self.row
        if _PAST.search(f" {event}") and not re.search("latest|recent", event):
            return None
        if re.search(r"\b(latest|most recent)\b", event):
            is_moving = row.opens and word in ("at", "as of", "as at", "from")
            return Timing.UNKNOWN if is_moving and not row.is_renewed else None
        if self._is_late(phrase):
            return Timing.LATE
        if word in BEFORE:
            return Timing.UNKNOWN if self._may_be_late(event) else Timing.EARLY
        if self._is_at_cut_off(phrase):
            return Timing.EARLY
        return Timing.UNKNOWN if self._is_open(phrase) else None

    def _is_at_cut_off(self, phrase: TimePhrase) -> bool:
        word, event, row = phrase.word, phrase.event, self.row
        if phrase.lead.endswith("not "):
            return False
        if (
            phrase.edge in ("end", "close")
            and re.sub("^th(e|at|is) ", "", phrase.whole) == row.closes
        ):
            return word not in AFTER
        if word == "on" and re.match("th(e|is) ", event) and not re.search(" da(te|y)$", event):
            return bool(head(event) & row.now & stems("application quote"))  # On the form.
        is_end = word in (*AT, *UNTIL) and word != "to" and not re.match(r"books?\b", event)
        is_end &= not _NEXT.search(event) and not (phrase.edge == "end" and row.opens)
        # "On the claim" names the case, and no moment of it.
        return is_end and bool(head(event) & row.now - row.running)

    def _is_late(self, phrase: TimePhrase) -> bool:
        word, row = phrase.word, self.row
        event = phrase.whole if word == "only" else phrase.event
        is_recorded = bool(RECORDED.search(phrase.lead))
        is_done = re.search(DONE, phrase.lead) and not TERMS.search(phrase.lead)
        if phrase.start and is_done and row.running and END.search(event) and not row.delay:
            return True
        if word in (*DURING, "from", "by", "to") or "first" in stems(event) - row.now:
            return False
        if head(event) & row.now:
            return word in AFTER and self._passes_cut_off(phrase)
        if head(event) & row.outcome:  # A contract says what applies in that event.
            is_set = word == "when" and TERMS.search(phrase.lead)
            return word != "since" and (word != "on" or is_recorded) and not is_set
        if is_recorded and row.is_stated and re.search(r"\bclos(ed|ure|es)\b", event):
            return True
        return (word not in ("since", "of", "on") or is_recorded) and row.ends_case(event)

    def _passes_cut_off(self, phrase: TimePhrase) -> bool:
        """Whether a value from after the cut-off's event is from after the prediction too."""
        lead = phrase.lead
        if found := re.search(rf"{LENGTH} $", lead):
            return length(found).days > self.row.delay
        is_age = phrase.word == "since" and re.search(rf"\b({UNIT}s|time|elapsed) $", lead)
        is_event = any(each.search(lead) for each in (_HAPPENS, RECORDED, ACCRUES))
        return is_event and not (self.row.delay or is_age)

    def _may_be_late(self, event: str) -> bool:
        row = self.row
        is_end = END.search(event) and (row.opens or not stems(event) & row.now)
        is_home = row.opens and head(event) & stems("discharge") - row.now
        return bool(is_end or is_home or head(event) & row.outcome or _LATER.search(event))

    def _is_open(self, phrase: TimePhrase) -> bool:
        """Whether a phrase is of a time, and that time may be after the cut-off."""
        word, edge, event, lead, row = phrase.word, phrase.edge, phrase.event, phrase.lead, self.row
        own = stems(event)
        is_of_accounts = re.fullmatch(r"year[ -]end", event) and not row.period
        if re.search(YEAR, event) or is_of_accounts or (edge == "start" and word in AT):
            return False
        if word in AT and edge not in ("end", "close") and own and own <= row.passed:
            return bool(_NEXT.search(event))
        if word in ("of", "unless", "only") or (row.opens and own & row.over and word not in AFTER):
            return False
        if word in ("after", "following") and re.search(rf"\b{UNIT}s? $", lead):
            return row.opens or not own & row.early - row.now
        if word == "at" and row.opens and re.match("the (first|second|third) ", event):
            return not own & (row.now | row.early)
        if word in ("when", "once") and (TERMS.search(lead) or _DEDUCTION.search(event)):
            return False
        if word == "when" and re.fullmatch(r"(th\w+( \w+){1,2}|it) \w{3,}s", event) and row.opens:
            return not head(event) & (row.now | row.early)
        if phrase.start:
            start = stems(phrase.start)
            is_time = word == "between" or start & (row.now | row.early) or END.search(event)
            is_time = is_time or _EVENT.search(phrase.start) or re.search(UNIT, phrase.start)
            is_known = head(event) & (row.now | row.early) and not END.search(event)
            return row.opens and bool(is_time) and not is_known
        if own & row.now and word in AFTER:
            is_counted = ACCRUES.search(lead) or (word != "since" and re.search(rf"{UNIT}s", lead))
            return bool(is_counted or (row.opens and not own & row.over))
        if word in (*DURING, "on"):
            return self._is_in_open_span(phrase) or (word != "for" and self._may_be_late(event))
        if word in ("from", "to", "by", "through", "between") and not edge:
            is_late = row.opens and (self._may_be_late(event) or re.match(rf"{UNIT} \d", event))
            return bool(is_late or re.match(r"(its|the) due", event) or head(event) & row.outcome)
        if edge in ("end", "close") or END.search(event) or re.search(rf"\b{UNIT}s?\b", event):
            is_set = word not in AFTER and TERMS.search(lead)
            return not is_set and (row.opens or not (own & row.now or head(event) & _SPANS))
        is_event = edge or head(event) & (_SPANS | OCCASIONS) or _EVENT.search(event)
        is_after = row.opens and word in AFTER and not _DEDUCTION.search(event)
        if is_event or is_after or self._may_be_late(event) or word not in ("at", "when", *AFTER):
            return not own & (row.now - row.running | row.early | row.over)
        return False

    def _is_in_open_span(self, phrase: TimePhrase) -> bool:
        """Whether a value arises in a span that is still to run. A price for it is set before."""
        word, event, lead, row = phrase.word, phrase.event, phrase.lead, self.row
        own = head(re.sub("instal+ment", "payment", event)) | set(re.findall(UNIT, event))
        if not row.opens or own & (row.over | row.early - row.running):
            return False
        is_action = word == "on" and re.match(r"\w+(ion|al|ery|ipt|ing)\b", event)
        if re.match(rf"{UNIT}s? \w", event) or (is_action and not own & row.now):
            return True
        is_done = re.search(f"{DONE} $", TERMS.sub("", lead))  # As in "fees waived in".
        is_set = bool(TERMS.search(lead) or PRICES.search(lead)) and not is_done
        is_set = is_set or (word in ("for", "on") and "first" not in event)
        if re.match(rf"(the )?first {LENGTH}|{LENGTH} of ", phrase.whole) and not is_set:
            return True
        is_span = stems(phrase.whole) & _SPANS or own & OCCASIONS
        is_own = (is_span or re.search(f"{UNIT}|first", event)) and (
            phrase.edge or re.match(r"(the|this|that|its) |[a-z]+_", event)
        )
        is_course = is_own or word in ("during", "throughout", "while")
        return bool(is_course and (ACCRUES.search(lead) or not is_set))
