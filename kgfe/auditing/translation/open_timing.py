"""Finds the columns whose descriptions place them in time, and not at or before the cut-off.

The rules on late columns need a sign that a column is late. This one needs a sign that it is not.
"""

import re
from collections.abc import Iterator

from kgfe.auditing.translation.catalog import bare_name, stems
from kgfe.auditing.translation.chronology import Chronology
from kgfe.auditing.translation.late_descriptions import AFTER, is_foreseen
from kgfe.auditing.translation.milestones import ENDED, EVENT_ENDS, KINDS, OPENING, SURGERY, head
from kgfe.auditing.translation.present_state import present_words
from kgfe.auditing.translation.running_cases import ACCRUES, PERIODS, PRICES, TERMS, TROUBLE
from kgfe.auditing.translation.time_phrases import EARLIER, LENGTH, UNIT, YEAR, any_of, length
from kgfe.formula import Column

_ORIGINS = stems(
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
_CASES = stems("patient order invoice account").union(*[kind.nouns for kind in KINDS])
_OCCASIONS = stems(
    "audit inspection review exam test survey scan session hearing harvest auction sale handover"
).union(*[kind.nouns for kind in KINDS if kind.is_episode]) - stems("hospital work ticket")
_SPANS = PERIODS | stems("hour cycle life lifetime course")
_END = re.compile(rf"\b({ENDED}|discharged?|settle(d|ment)|resol(ved|ution)|maturity|exit)\b")
_EVENT = re.compile(
    r"\b(time|date|\w+(?<!sta)(?<!loca)(?<!junc)(?<!sec)[st]ion|\w{4,}ment|\w+(ure|ary|ery)"
    r"|\w+(iv|ov|ew|aw|os|rs|err)al|\w{3,}ed|was|were|\w+-(up|out|in|off))\b"
)
"""A noun of action, a point in time or a clause, unlike "the hub" or "tax"."""
_DEDUCTION = re.compile(
    any_of("tax(es)? discounts? deductions? costs? expenses fees? deposit down")
)
_AT = ("at", "as of", "as at")
_PHRASE = re.compile(
    r"\b(?P<word>during|throughout|after|following|post|since|until|up to|upon|once|when|while"
    r"|as of|as at|before|prior to|between|at|on|by|from|to|in|within|over|across|for)[ -]"
    r"(?!or |there |which )"
    r"(?=(?:the (?P<edge>time|point|date|end|close|start)(?: of| (?=the|it)) ?)?"
    r"(?P<event>\w(?:(?! (?:that|which)\b)[\w' -])*))"
)
_PAST = re.compile(
    any_of(r"previous(ly)? preceding earlier ago existing expiring original bureau pre-\w+")
    + r"|\b(prior|past(?! due)|last(?! follow)|just \w+ed)\b"
)
_LATER = re.compile(
    any_of(r"later next subsequent\w* eventual\w* future afterwards the_following today now")
    + rf"|\b(lifetime|follow-up|(?<!for the )(up|forth)?coming|{UNIT}s? ahead(?! of))\b"
    + r"|\b(whole|entire|full|all) (\w+ ){0,3}(record|extract|data ?set|study period)\b"
)
_DONE = (
    r"(?!involved|(?:booked|reserved)(?! \w)|insured|declared|stated|verified|owned|employed)"
    r"(?:\w{3,}ed|taken|made|given|sent|held|drawn|lost|broken|repaid)\b"
)
_RESULTS = re.compile(
    rf"{TROUBLE.pattern}|"
    + any_of(
        """paid incurred recovered spent final(ly)? actual(ly)?(?!_cash) ultimate(ly)? reali[sz]ed
        achieved written_off outcome discharge settle(d|ment) closure resol(ved|ution) to_date
        so_far (result|finding)s?_of_the ever currently updated refreshed set_(when|once)"""
    )
    + rf"|\b\w{{3,}}[a-rtv-z]s {_DONE}(?! (?:at|by|to|as)\b)"
    + rf"|^(?:whether|1 if) (?!.* (?:is|are) ).* {_DONE}|\b(?:delay|deviation|overrun|attempts)\b"
    + r"|\b(?:past|behind|ahead of) (?:the )?(?:schedule|plan|promised|due (?:on|reached))"
)
"""What a case has only once it is under way."""
_REVISED = re.compile(
    rf"{TROUBLE.pattern}|\b(to date|so far|latest|past due|was {_DONE}|actual(ly)?|during the)\b"
)
"""With such a word, a plan is only what the value is measured by."""
_COMPARED = re.compile(
    r"\b(?:compared (?:with|to)|against|versus|less(?! than)|minus|ahead of|behind|out of"
    r"|(?:past|from|after)(?= the (?:planned|scheduled|promised|due)))\b"
)
_DATING = re.compile(
    r"\b(declared )?(when|once|after|following|upon|at|on(?! the \w+ing)) (?!which)([\w-]+ ){0,3}?"
    r"(expir|matur|schedul|planned|expected|due\b|ends?\b)\w*"
)
"""A time that is set in advance. The value at that time is not."""
_PLACE = r"\w+stream|(north|south|east|west)\w*|upper|lower|far|near|front|rear|inlet|outlet|drive"
_IN_RECOVERY = re.compile(
    any_of(r"ward icu intensive_care stay (during|of)_the_admission post-?op\w*")
)
_OF_CASE = re.compile(
    r"\b(?:the|this) (\w+) (?:was|were|has|had|went|got|fell|\w+ed)\b"
    r"|\b(?:(?:length|duration) of|\w+ed (?:on|against|in|this)|current|latest)"
    r" ((?:the |this )?\w+)"
)
"""What became of a case, how long it took, what was done in it, or how it stands."""
MAY_BE_EMPTY = re.compile(r"\b(null|blank|empty|missing|nat|nan) (if|when|where|unless|otherwise)")


class OpenTiming:
    """Reads the description of a column of the scored row."""

    def __init__(self, chronology: Chronology) -> None:
        self.chronology, self.row = chronology, chronology.milestones
        row, said = self.row, " ".join(map(chronology.description, chronology.cut_offs))
        self.now = row.now.union(*chronology.moments)
        if self.now & _REQUESTS:
            self.now -= _OCCASIONS  # The visit that is booked is still to come.
        is_ahead = re.search(r"\b(before|ahead of)\b", said)
        is_opening = (self.now & OPENING or "first day" in said) and not _END.search(said)
        is_first = row.running or row.delay or is_ahead or is_opening
        names = " ".join(map(chronology.catalog.words, chronology.cut_offs))
        is_over = (
            row.is_periodic or _END.search(f"{names} {said}") or re.match(r"(\w+ )?day\b", said)
        )
        self.opens = bool(is_first or (said and not is_over))
        """Whether the row's case or period may still be running."""
        self.over = frozenset() if is_first else self.now | set(re.findall(UNIT, said))
        self.over |= frozenset().union(*[e for e in chronology.moments if "end" in e]) - row.running
        """The spans that the cut-off closes, such as the visit at which it is."""
        self.case = row.running | row.now | _CASES & stems(chronology.of_target)
        """The words for that case."""
        self.early = _ORIGINS | _REQUESTS
        """The events that do not come after the cut-off."""
        if said and not (is_ahead or (is_first and self.now & _REQUESTS)):
            self.early |= _STARTS  # A case starts after it is asked for.
        if (self.now | stems(said)) & _INCIDENTS:
            self.early |= _INCIDENTS  # They precede a claim, and follow the start of a policy.

    def doubt(self, name: str) -> str | None:
        """Why the column may not be known at the cut-off."""
        chronology, text = self.chronology, self.chronology.own_description(name)
        is_key = chronology.catalog.role(Column(name)) == "identifier"
        is_early = self._is_said_early(name, text) or self._refers_back(text)
        today = present_words(text)  # What is last or due today need not have been so then.
        if is_key or (is_early and not today) or chronology.is_exempt(name):
            return None
        if chronology.is_date(name) and not (today or self._is_early_date(name, text)):
            return "nothing shows that this date comes first"
        text = re.sub(rf"\b({_PLACE})[ -]end\b|\bend (node|joint|stop)\b", "side", text)
        words = today or next(self._unplaced(text), None)
        return words and f'its description says "{words.strip()}"'

    def _refers_back(self, text: str) -> bool:
        """Whether another column puts "that survey", or "the time of peak load", in the past."""
        that = r"that|those|the same|the time of (?:the )?(?:peak|max\w*|min\w*)"
        found = re.search(rf"\b(?:at|in|over|on|during) (?:{that}) (\w+)", text)
        noun = stems(found[1]) - _SPANS - self.case if found else frozenset()
        said = map(self.chronology.own_description, self.chronology.catalog.known if noun else ())
        return any(noun & stems(each) and EARLIER.search(each) for each in said)

    def _is_said_early(self, name: str, text: str) -> bool:
        """Whether it is said to be past, planned or as of the cut-off."""
        is_date = self.chronology.is_date(name)
        known = (self.now | self.early if is_date else self.now) - self.row.running
        for each in _PHRASE.finditer(text):
            if each["word"] in ("before", "prior to"):
                return not self._is_late_event(EVENT_ENDS.split(each["event"])[0])
            is_end = each["word"] in (*_AT, "by", "until") and each["edge"] != "end"
            if is_end and head(each["event"]) & known and not _LATER.search(text):
                return True
        # What a value is compared with says nothing of its own time.
        own, *others = _COMPARED.split(text)
        said = f"{_COMPARED.split(self.chronology.catalog.words(name))[0]}; {own}"
        if _PAST.search(said) and "post-" not in own and not _REVISED.search(" ".join(others)):
            return True
        is_set = is_foreseen(re.sub(r"^plan\b", "", own if is_date else _DATING.sub("", own)))
        is_set &= not (self.opens and not is_date and _REVISED.search(text))
        is_set |= is_date and self.chronology.is_past_or_planned(name)
        return is_set and not re.search(r"\b(today|now)\b", text)

    def _is_late_event(self, event: str) -> bool:
        is_end = _END.search(event) and (self.opens or not stems(event) & self.now)
        return bool(is_end or head(event) & self.row.outcome or _LATER.search(event))

    def _is_early_date(self, name: str, text: str) -> bool:
        words = re.sub("instal+ment", "payment", self.chronology.catalog.words(name))
        own, cases = stems(words), self.row.running | _OCCASIONS
        if _END.search(words) or own & self.row.outcome:
            return False
        # The start of something else than the case, such as a job, is an origin.
        is_start = re.search(r"\b(start\w*|began|entered)\b", words) and not own & cases
        if own & _ORIGINS or name.lower().endswith("since") or self.chronology.is_of_loading(name):
            return True
        if re.search(r"\bfirst \w+ed\b|\binto service\b", text) and not self.row.running:
            return not MAY_BE_EMPTY.search(text)
        subject = re.search(r"\b(\w+) (?:was|were|is) ", words)
        is_other = subject and not stems(subject[1]) & (_CASES | _OCCASIONS | self.now | self.early)
        is_other = is_other and not head(bare_name(name).replace("_", " ")) & self.early
        is_origin = is_start and not (self.opens and ACCRUES.search(words))
        is_early = is_origin or (own & self.early and not is_other)
        return bool(is_early) and not MAY_BE_EMPTY.search(text)

    def _unplaced(self, text: str) -> Iterator[str]:
        """The words of time that cannot be put at or before the cut-off."""
        if (found := re.search(LENGTH, text)) and length(found).days <= self.row.delay:
            return
        for each in filter(self._is_open, _PHRASE.finditer(text)):
            yield text[each.start() : each.end("event")]
        yield from (each[0] for each in _LATER.finditer(text))
        if self.now & SURGERY.nouns and not self.now & stems("discharge"):
            yield from (each[0] for each in _IN_RECOVERY.finditer(text))
        if self.opens and not TERMS.search(text):
            yield from (e[0] for e in _RESULTS.finditer(text) if not stems(e[0]) & self.now)
            yield from (e[0] for e in _OF_CASE.finditer(text) if self.row.is_running(e[1] or e[2]))

    def _is_open(self, phrase: re.Match[str]) -> bool:
        """Whether a phrase is of a time, and that time may be after the cut-off."""
        word, edge, event = phrase["word"], phrase["edge"], EVENT_ENDS.split(phrase["event"])[0]
        lead, own = phrase.string[: phrase.start()], stems(event)
        is_latest = re.search(r"\b(latest|most recent)\b", event)
        is_of_accounts = re.fullmatch(r"year[ -]end", event) and not self.row.period
        if re.search(YEAR, event) or is_of_accounts or (edge == "start" and word in _AT):
            return False
        if is_latest:
            return self.opens and word in (*_AT, "from")
        if word in AFTER[:2] and re.search(rf"\b{UNIT}s? $", lead):
            return self.opens or not own & self.early - self.now
        if word == "when" and re.fullmatch(r"(th\w+( \w+){1,2}|it) \w{3,}s", event) and self.opens:
            return not (head(event) & (self.now | self.early) or TERMS.search(lead))
        if word in ("between", "from") and (
            span := re.search(" (and|to|until) (.+)", phrase["event"])
        ):
            is_time = word == "between" or own & self.now or _EVENT.search(event)
            return self.opens and bool(is_time) and not head(span[2]) & (self.now | self.early)
        if own & self.now and word in AFTER:
            is_counted = ACCRUES.search(lead) or (word != "since" and re.search(rf"{UNIT}s", lead))
            return bool(is_counted or (self.opens and not own & self.over))
        if word in ("during", "throughout", "while", "in", "within", "over", "across", "for", "on"):
            return self._is_in_open_span(phrase) or (word != "for" and self._is_late_event(event))
        if word in ("from", "to", "by", "between", "before", "prior to") and not edge:
            return self.opens and bool(self._is_late_event(event) or re.match(rf"{UNIT} \d", event))
        if edge in ("end", "close") or _END.search(event) or re.search(rf"\b{UNIT}s?\b", event):
            is_set = word not in AFTER and TERMS.search(lead)
            return not is_set and (self.opens or not own & (self.now | _SPANS))
        is_event = edge or head(event) & (_SPANS | _OCCASIONS) or _EVENT.search(event)
        is_event = is_event or self._is_late_event(event) or word not in ("at", "when", *AFTER)
        is_event = is_event or (self.opens and word in AFTER and not _DEDUCTION.search(event))
        return bool(is_event) and not own & (self.now - self.row.running | self.early)

    def _is_in_open_span(self, phrase: re.Match[str]) -> bool:
        """Whether a value arises in a span that is still to run. A price for it is set before."""
        word, event, lead = phrase["word"], phrase["event"], phrase.string[: phrase.start()]
        is_done = re.search(f"{_DONE} $", TERMS.sub("", lead))  # As in "fees waived in".
        is_set = bool(TERMS.search(lead) or PRICES.search(lead)) and not is_done
        is_set = is_set or (word in ("for", "on") and "first" not in event)
        own = head(re.sub("instal+ment", "payment", event)) | set(
            re.findall(UNIT, EVENT_ENDS.split(event)[0])
        )
        is_span = stems(event) & _SPANS or own & _OCCASIONS or re.search(rf"{UNIT}|first", event)
        is_own = is_span and (phrase["edge"] or re.match(r"(the|this|that|its) |[a-z]+_", event))
        is_own = is_own or word in ("during", "throughout", "while")
        is_own = (is_own and (ACCRUES.search(lead) or not is_set)) or re.match(rf"{UNIT} \w", event)
        is_own = is_own or (
            word == "on" and re.match(r"\w+(ion|al|ery|ipt)\b", event) and not own & self.now
        )
        is_own = is_own or (not is_set and re.match(rf"(the )?first {LENGTH}|{LENGTH} of ", event))
        return self.opens and bool(is_own) and not own & (self.over | self.early - self.row.running)
