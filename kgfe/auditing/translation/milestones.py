"""The milestones of a row's life: its prediction, its outcome, and what is still running."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kgfe.auditing.translation.catalog import stems
from kgfe.auditing.translation.time_phrases import (
    EARLIER,
    EVENT_ENDS,
    HORIZON_START,
    LENGTH,
    PLANNED,
    UNIT,
)

ENDED = (
    "(?:clos(?:e|es|ed|ing|ure|e-out)|end(?:s|ed)?|complet(?:ed|es|ion)|finished|expir(?:y|ed)"
    "|leaving)"
)
END = re.compile(rf"\b({ENDED}|discharged?|settle(d|ment)|resol(ved|ution)|maturity|exit)\b")
_WINDOW = (
    r"\bduring (?:the |this |that )?([\w ]+)"
    r"|\b(?:in|over|within) (?:the|this) ((?:policy|plan|cover|contract) (?:year|period|term))"
)
_OWN_PERIOD = re.compile(
    r"\b(?:in|during|within|over) (?:(?:the|this|that) (?:same |calendar )?|(?!next)[a-z]+_)"
    r"(week|month|quarter|year)(?=$|[,;.(])"
)
_START_OF = rf"(?:the )?(?:start|beginning|first day) of (?:the|each|this|that) {UNIT}\b"
_OPENS_PERIOD = re.compile(
    rf"\b(?:made|scored|runs?|issued) (?:at|on) {_START_OF}|^{_START_OF},? (?:when|on which) "
)
_COUNTED_ON = re.compile(rf"\b(next|following|subsequent|coming|after|ahead|{LENGTH})\b")
ANOTHER = re.compile(
    r"\b(other|old|last|latest|recent|past|existing|expiring|emergency)\b|\bof (?!th)"
)
_PREDICTION = stems("prediction scoring scored cutoff snapshot")
_APPLYING = stems("application applied quote underwriting underwritten")
_GRANTING = stems("origination disbursement disbursed funding funded drawdown booking approval")
_ADMITTING = stems("admission admitted arrival triage surgery")
_SAME_EVENTS = [
    _APPLYING,
    *map(stems, ["admission admitted", "notice notification notified reported fnol"]),
    *map(stems, ["departure departed dispatch sailed", "inception incepted", "bound binding"]),
    *map(stems, ["decision decided", "enrolment enrolled enrols", "surgery operation"]),
]
OPENING = stems(
    """start begins began opened raised created booked ordered issued placed submitted requested
    received bound purchased referral arrival arrived triage effective
    signed baseline randomised randomized"""
).union(_GRANTING, *_SAME_EVENTS[:-1])
ORIGINS = stems(
    """birth born dob founded incorporation established built constructed manufactured installed
    installation commissioned hired joined registered registration enrolled enrolment onboarding
    licence license opened opening inception activated new oldest original baseline laid
    erected planted drilled fitted launched"""
)
"""The beginnings of a person, a thing or a contract, which come before any prediction about it."""
_REQUESTS = stems(
    """application applied quote offer booked booking ordered requested referral listed submitted
    submission created issued purchase"""
)
_INCIDENTS = stems("loss incident accident crash collision injury onset reported notified")
_STARTS = stems("start began begins effective admit admitted admission arrival intake origination")
_IN_SURGERY = stems(
    "surgery operation theatre incision induction anaesthesia anesthesia skin wound"
)
_TERM = stems("term year cover policy")
_REVIEWS = re.compile(r"\b(renew|review|assess|valuation|anniversar|in.force)")
_FILLERS = stems("moment point being has have been they are each timestamp")
_DISCHARGE = stems("discharge")
_CARRIERS = stems("truck lorry tanker")
"""What these discharge is delivered. A ship's cargo has further to go."""
_CLOSING = stems("closure settlement settled resolution resolved") | _DISCHARGE
_CLOSED_THINGS = stems("case claim loan account hospital patient final")
_OUTCOMES = [
    stems(kin)
    for kin in (
        *("default", "churn", "lapse", "cancel", "readmission", "fraud", "attrition"),
        *(
            "drop dropout withdraw",
            "fail failure breakdown",
            "dies died death mortality",
            "convert conversion",
            "burst",
        ),
    )
]
"""Usual outcomes, each with its other words."""


class Case(NamedTuple):
    """A kind of thing that a row may stand for, and that goes on after the prediction."""

    nouns: frozenset[str]
    later: str = ""
    """Words that apply to it only once it is under way."""
    is_episode: bool = True
    """Whether it takes place, so that a thing can come after it. A contract only lasts."""
    steps: frozenset[str] = frozenset()
    """The events in its course."""


STAY = Case(
    stems("stay visit encounter admission hospitalisation hospitalization hospital"),
    "drg discharge_(destination|disposition|diagnosis|status) hospital_acquired",
    steps=stems("extubation extubated discharge"),
)
SURGERY = Case(
    stems("surgery operation procedure"),
    "(post|intra)-?op(erative(ly)?)? recovery_room under_an(a)?esthe\\w+",
)
_LOAN = Case(
    stems("loan facility mortgage lease agreement repayment"),
    "on_book repossessed servicing_(system|team|status) dunning forbearance",
    is_episode=False,
    steps=stems("instalment installment repayment repaid payment arrears delinquent prepaid"),
)
KINDS = [
    STAY,
    SURGERY,
    _LOAN,
    Case(
        stems("repair job ticket work"),
        "root_cause reassigned returned_to_service",
        steps=stems("completed finished fixed response escalated"),
    ),
    Case(
        stems("trip journey flight voyage shipment delivery"),
        "en_route in_transit",
        steps=stems("delivered landed unloaded"),
    ),
    Case(stems("appointment")),
    Case(stems("project construction")),
    Case(stems("trial study randomisation randomization")),
    Case(stems("pregnancy antenatal")),
    Case(stems("policy term cover"), "mid_term audited", is_episode=False),
    Case(
        stems("claim case"),
        "reopened salvage subrogation",
        is_episode=False,
        steps=stems("payment paid payout repaired repudiated investigation"),
    ),
]
CASES = stems("patient order invoice account").union(*[kind.nouns for kind in KINDS])
OCCASIONS = stems(
    "audit inspection review exam test survey scan session hearing harvest auction sale handover"
).union(*[kind.nouns for kind in KINDS if kind.is_episode]) - stems("hospital work ticket")


class CutOff(NamedTuple):
    """What a source says of the time at which it predicts."""

    words: str
    """The name of its date, and the event that this is the date of."""
    description: str
    comments: str
    delay: float
    is_stated: bool
    is_periodic: bool
    passed: frozenset[str]
    """The events from whose dates the code counts time up to it."""


@dataclass(frozen=True)
class Milestones:
    """The events of a row's life against which a description is read, as stems of their words."""

    now: frozenset[str]
    """The cut-off, and the start of the target's horizon."""
    outcome: frozenset[str]
    running: frozenset[str]
    """The case or period that the cut-off opens, or over which the target is counted."""
    delay: float
    """The days from the cut-off's event to the prediction."""
    is_stated: bool
    """Whether the cut-off is stated, and not guessed from its name."""
    is_periodic: bool
    """Whether rows are snapshots, by which time some of an entity's cases have closed."""
    window: str
    """The target's own, as "within 30 days of discharge"."""
    is_staged: bool
    """Whether the target is taken at an age of the case, as in "at week 52"."""
    period: str
    """The row's own period, such as "month", if that is still to run."""
    closes: str
    """The row's own period, if the prediction is said to be made at its end."""
    opens: bool
    """Whether the row's case or period may still be running."""
    is_renewed: bool
    """Whether the case has a past of its own, as one that is renewed or reviewed has."""
    over: frozenset[str]
    """The spans that the cut-off closes, such as the visit at which it is."""
    inside: frozenset[str]
    """The events within those."""
    early: frozenset[str]
    """The events that do not come after the cut-off."""
    passed: frozenset[str]
    """Those that only the code shows to have taken place. What follows them may be late."""
    case: frozenset[str]
    """The words for what the row stands for."""

    @classmethod
    def of(cls, cut_off: CutOff, target: str) -> "Milestones":
        words, said, target = map(_plain, (cut_off.words, cut_off.description, target))
        comments, is_periodic = _plain(cut_off.comments), cut_off.is_periodic
        now, period = _now(words, target), _open_period(said, target) if cut_off.is_stated else ""
        running = stems(period)
        if cut_off.is_stated and not is_periodic:
            running |= _running(words, target, now, bool(cut_off.delay))
        # "During the next month" says nothing of "the month", which is the row's own.
        if (window := re.search(_WINDOW, target)) and not _COUNTED_ON.search(window[0]):
            running |= head(window[1] or window[2])
        outcome = _outcome(target) | stems("default" if running & _LOAN.nouns else "")
        moment = re.sub(rf"\b({ENDED}\b|(before|ahead of) .*)", "", comments)
        now |= stems(moment) - running - outcome
        now -= OCCASIONS if now & _REQUESTS else set()  # The visit that is booked is still to come.
        is_ahead = re.search(r"\b(before|ahead of)\b", f"{said} {comments}")
        is_opening = (now & OPENING or "first day" in said) and not END.search(said)
        inside = _IN_SURGERY if now & _IN_SURGERY and END.search(words) else frozenset()
        is_first = running or cut_off.delay or is_ahead or is_opening or inside
        is_over = is_periodic or END.search(f"{words} {said}") or re.match(r"(\w+ )?day\b", said)
        over = inside if is_first else now | set(re.findall(UNIT, said))
        over |= stems(comments) - running if re.search(r"\bends?\b", comments) else set()
        early = ORIGINS | _REQUESTS | (_INCIDENTS if (now | stems(said)) & _INCIDENTS else set())
        if said and not (is_ahead or (is_first and now & _REQUESTS)):
            early |= _STARTS  # A case starts after it is asked for.
        early |= stems("sale") if running & _LOAN.nouns else set()  # It is what the loan is for.
        closed = re.search(rf"\b(?:end|close) of (?:the |each )?{UNIT}\b", f"{said}; {comments}")
        step = re.search(rf"\b{UNIT} \d+\b|\b(?:at|\w+ed|broken|strength) \d+ {UNIT}s\b", target)
        window = re.search(rf"\bwithin {LENGTH} of (the )?\w+", target)
        return cls(
            now=now,
            outcome=outcome - now,
            running=running,
            delay=cut_off.delay,
            is_stated=cut_off.is_stated,
            is_periodic=is_periodic,
            window=window[0] if window else "",
            is_staged=bool(step),
            period=period,
            closes=closed[1] if closed and not is_first else "",
            opens=bool(is_first or (words and not is_over)),
            is_renewed=bool(_REVIEWS.search(words)) and running <= _TERM,
            over=over,
            inside=inside,
            early=early,
            passed=cut_off.passed - outcome - running,
            case=running | now | CASES & stems(target),
        )

    def ends_case(self, words: str) -> bool:
        """Whether the words name the closing of the row's own case, such as its discharge."""
        own = stems(re.sub(r"\bclose[ds]\b", "closure", words))
        if not self.is_stated or not own & _CLOSING or own & _CLOSING & self.now:
            return False
        if own & _DISCHARGE:  # A pump has one too.
            return bool(self.now & _ADMITTING)
        return own <= _CLOSING | _CLOSED_THINGS | self.now and not self.is_periodic

    def is_step(self, text: str) -> bool:
        """Whether a date's description names an event in the course of the running case."""
        event = re.sub(
            r"^(the )?(date|day|time)( and time)? (of )?", "", re.split("[,;.(]", text)[0]
        )
        if ANOTHER.search(event) or re.search(r"\b(down|deposit|bureau|fee|salary)\b", text):
            return False
        steps = [kind.steps for kind in KINDS if kind.nouns & self.running]
        return any(stems(event) & each - self.now for each in steps)

    def is_running(self, words: str) -> bool:
        words = re.sub(r"^[io]n | (was|is) .*", "", words)
        is_other = EARLIER.search(words) or ANOTHER.search(words)
        # In "the repayment period" and "the term of the loan", either noun may name it.
        own = head(words) | head(words.split(" period")[0]) | head(words.split(" of ")[-1])
        # With a delay, the words may not say which case it is that has begun.
        return bool(own & self.running or (self.delay and is_episode(words))) and not is_other


def _now(cut_off: str, target: str) -> frozenset[str]:
    now = stems(cut_off) - _FILLERS | _PREDICTION
    if start := HORIZON_START.search(target):
        now |= head(start[2]) if not PLANNED.search(start[2]) else set()
    now = now.union(*[kin for kin in _SAME_EVENTS if now & kin])
    if now & _DISCHARGE and now & _CARRIERS:
        now |= stems("delivery delivered unloading")
    return now | _GRANTING if now & _APPLYING or "decision" in cut_off else now


def _outcome(target: str) -> frozenset[str]:
    verb = re.search(
        r"\b(?:if|whether) the \w+ (?:was |is )?(\w{4,}(?:ed|s))"
        r"(?= (?:within|in|during|for) |\W*$)",
        target,
    )
    verb = verb or re.search(r"\b(?:has|had) an? (\w+)(?= within| in | during|\W*$)", target)
    usual = [kin for kin in _OUTCOMES if kin & stems(_in_usual_words(target))]
    return stems(f"outcome {verb[1] if verb else ''}").union(*usual)


def _running(cut_off: str, target: str, now: frozenset[str], is_delayed: bool) -> frozenset[str]:
    """The nouns for what starts at the cut-off or after it."""
    own = stems(re.sub(r"\bpre[ -]?\w+", "", cut_off))
    if own & _CLOSING or re.search(rf"\b({ENDED}|after)\b", cut_off):
        return frozenset()
    subject = stems(" ".join(re.findall(r"\b(?:the|this) (\w+(?: \w+)?)", target)))
    named = now | subject
    named |= STAY.nouns if now & _ADMITTING else set()
    named |= _LOAN.nouns if now & (_APPLYING | _GRANTING) else set()
    kinds = [kind for kind in KINDS if kind.nouns & named]
    # What the cut-off does not open has a past of its own, as a contract that is renewed has.
    if not (own & OPENING or is_delayed):
        kinds = [kind for kind in kinds if kind.is_episode and not kind.nouns & own]
        kinds += [Case(STAY.nouns - own)] * (SURGERY in kinds)
    elif "renew" in cut_off + target:
        kinds = [kind for kind in kinds if kind.is_episode]
    else:
        kinds += [Case(own & subject - OPENING)]
    period = re.search(r"\b(?:start|first)(?: \w+)? of (?:the |this )?([\w ]+)", cut_off)
    return head(period[1] if period else "").union(*[kind.nouns for kind in kinds])


def _open_period(cut_off: str, target: str) -> str:
    """The period that starts at a stated cut-off, or over which the target is counted."""
    if re.search(rf"\b({ENDED}|last)\b", cut_off):
        return ""
    found = _OPENS_PERIOD.search(cut_off) or _OWN_PERIOD.search(target)
    return found[found.lastindex or 0] if found else ""


def _plain(text: str) -> str:
    """The text with one name for the end of an operation, and none for what only resembles it."""
    theatre = r"(the )?(operating (room|theatre)|theat(re|er))"
    text = re.sub(rf"\b(left|leav\w+|out of) {theatre}|\bskin closure", "surgery end", text)
    return re.sub(r"\boperat(ing|or)\b ?", "", re.sub(rf"\b{theatre}", " theatre", text))


def is_episode(words: str) -> bool:
    return any(head(words) & kind.nouns for kind in KINDS if kind.is_episode)


def starts_stay(words: str) -> bool:
    """Whether the words name an admission or a time in an operation."""
    return bool(stems(_plain(words)) & (_ADMITTING | _IN_SURGERY))


def _in_usual_words(text: str) -> str:
    text = re.sub(r"\b(charge[ds]?|write|written)[ -]off\b", "default", text)
    text = re.sub(r"\b(going home|leaving (the )?hospital)\b", "discharge", text)
    text = re.sub(r"^(this|that) (day|date|reading|row)\b", "cutoff", text)
    return re.sub(r" (was|is|were) (sent|made|taken|issued|produced|given)$", "", text)


def head(event: str) -> frozenset[str]:
    """The stem that names an event: "opening" in "account opening", or "funded" in a clause."""
    event = _in_usual_words(event)
    words = [found for word in EVENT_ENDS.split(event)[0].split() if (found := stems(word))]
    return words[-1] if words else frozenset()


def event_stems(words: str) -> frozenset[str]:
    """The stems of the words, with one for all the names of an event."""
    own = stems(_in_usual_words(_plain(words.lower()))) - _FILLERS
    return frozenset(next((min(kin) for kin in _SAME_EVENTS if e in kin), e) for e in own)
