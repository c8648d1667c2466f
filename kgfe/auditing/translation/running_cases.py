"""Finds descriptions of what happens in a case or period that is still running at the cut-off."""

import re
from collections.abc import Iterator

from kgfe.auditing.translation.catalog import stems
from kgfe.auditing.translation.milestones import (
    ENDED,
    KINDS,
    STAY,
    SURGERY,
    Milestones,
    head,
    is_episode,
)
from kgfe.auditing.translation.time_phrases import UNIT, any_of

TERMS = re.compile(
    "(?<!-)"
    + any_of(
        """cover(s|ed)? insured in_force appl(y|ies|icable) limits? deductible excess fixed age
        assured residual balloon deposit down_payment up_?front named listed included
        interest_rate co_?pay(ment)? retention"""
    )
    + r"|^(the )?(most|maximum( \w+)?) (that )?the \w+ (pays|(will|would|can) pay)\b"
)
"""What a contract settles in advance."""
_PRICE_RATE = r"(^|\b(annual|hourly|daily|exchange|tax|hire|promotional|teaser) )rate\b"
PRICES = re.compile(
    any_of("rent(als?)? payment instal+ments? premiums? fee interest") + f"|{_PRICE_RATE}"
)
"""Likewise, unless it is said to be paid."""
PERIODS = stems("period term year quarter month week season shift")
TROUBLE = re.compile(
    any_of("""missed unpaid refunds refunded reminders letters calls complaints arrears recoveries
    notes""")
)
"""What only a case that is under way has."""
ACCRUES = re.compile(
    rf"{TROUBLE.pattern}|"
    + any_of(
        """paid received incurred spent consumed used made sent raised processed performed ordered
        given administered recovered collected logged driven worked earned delivered waived granted
        submitted filled issued replaced lodged occurred observed measured actual(ly)? peak worst
        highest lowest cancelled visits payments claims"""
    )
)
"""What builds up as a case goes on."""
_EXTREMES = re.compile(any_of("peak worst highest lowest maximum minimum total billed"))
_BORNE = re.compile(any_of("incurred reali[sz]ed recovered written_off"))
_COUNTS = re.compile(r"\b(number|count|total|days|hours|minutes|mean|average|whether|1 if|any)\b")
_STATE = re.compile(
    r"\b(to date|(current|latest|present) (\w+ ){0,2}"
    r"(status|state|stage|balance|principal|arrears|reserve|bucket))\b"
)
_RESULT = re.compile(
    r"^(total )?(final|actual) (\w+ )?(cost|bill|diagnosis|disposition|outcome|status|duration"
    r"|length|time|hours|spend|loss|payout|invoice)\b|\bfinally\b|\bactually \w+\b"
    r"|^(current|latest) (\w+ )?reserve\b|^reason (\w+ ){0,3}(closed|closure|cancel\w+)\b"
)
RECORDED = re.compile(
    r"\b(known|recorded|set|entered|assigned|coded|filled( in)?|populated|determined|written|raised"
    r"|booked|finali[sz]ed|added|available|completed|established|confirmed|measured|given"
    r"|final\b[^,;]*)( only)?( by [\w ]{1,30})? $"
)
_WITHIN = re.compile(
    r"\b(?P<word>during|over|throughout|across|while|within|in|on|for|of|against)"
    r" (?=(?P<case>(?:(?:the|this|that) |(?<=during )|(?<=while )(?:in|on) |(?=[a-z]+_))"
    r"(?:[\w-]+ ?){1,4}))"
)
_WHOLE = re.compile(
    r"\b(?:(?:whole|entire|full|length|life(?:time)?|course|duration)(?: of)?"
    rf"|first (?:\w+ )?{UNIT}s? of|{UNIT}s into|day ([2-9]|\d\d+) of)"
    r" (?:the |this )?(?P<case>(?:[\w-]+ ?){1,2})"
)
_END = re.compile(
    r"\b(?=(?P<phrase>(?:at|by|after|on|upon|once|when|until|before) "
    rf"(?:(?:the )?(?!closed|completed|finished){ENDED}\b(?: of)?(?P<of>(?: [\w-]+){{0,3}})"
    rf"|(?P<subject>it|the(?: \w+){{1,2}}?) (?:was |is |has |had )?{ENDED}\b)))"
)
_GATHERED = re.compile(rf"{ACCRUES.pattern}|{_COUNTS.pattern}|(s|ed|change) $")
_OWN_PERIOD = re.compile(
    r"\b(?:(?:in|for|during|over) (?:the (?:same )?|[a-z]+_)|this |that )" + UNIT + r"\b(?! of)"
)
_FLOWS = re.compile(
    any_of(
        """cost spend output production usage consumption sales revenue downtime lost reported
        failures faults total mean average maximum minimum"""
    )
)
DONE = (
    r"(?!involved|(?:booked|reserved)(?! \w)|insured|declared|stated|verified|owned|employed"
    r"|financed)(?:\w{3,}ed|taken|made|given|sent|held|drawn|lost|broken|repaid)\b"
)
"""A participle that tells of an event, and not of a state."""
AMENDED = (
    r"\b(?:includ\w+|after|reflect\w+|net of) (?:all |any )?(?:\w+ )?(?:changes|amendments"
    r"|revisions|variations|modifications|extensions|adjustments)|\bas (?:amended|revised|extended)"
)
_RESULTS = re.compile(
    rf"{TROUBLE.pattern}|"
    + any_of(
        """incurred recovered final(ly)? actual(ly)?(?!_cash) ultimate(ly)? reali[sz]ed achieved
        written_off outcome discharge settle(d|ment) closure resol(ved|ution) currently updated
        (result|finding)s?_of_the refreshed set_(when|once) delay overrun attempts
        servicing audit(ed)? refund invoiced revisions (?<!standard_)deviation
        mid_term cancell?(ed|ation)(?!_(fee|policy|terms?|cover)) still_(active|open|in) pod_?\\d"""
    )
    + r"|\b(?:past|behind|ahead of) (?:the )?(?:schedule|plan|promised|due (?:on|reached))"
)
"""What a case has only once it is under way."""
_DEEDS = re.compile(
    any_of("paid spent to_date so_far ever")
    + rf"|\b\w{{2,}}[a-rtv-z]s {DONE}(?! (?:at|by|to|as)\b)"
    + rf"|^(?:whether|1 if) (?!.* (?:is|are) ).* {DONE}"
    + rf"|^(?:{UNIT}s|time|number of times) (?:the|this) \w+ (?:took|was|\w+ed)\b"
)
"""What was done, in the case or else before it."""
_STANDING = re.compile(
    rf"\b((per|each|a) {UNIT}|annual|monthly|weekly|daily|applicant|latest return|on file)\b|^years"
)
"""A rate or a person's record, which the case does not add to."""
IN_THEATRE = re.compile(
    r"\b(intra-?op|(in|during) (the )?(theat|surgery|operat|procedure)|wound closure)"
)
_PREDICTED_TERM = re.compile(
    r"\b(renewal|renewed|new|quoted|predicted) (policy )?(term|year|period)\b"
    r"|\b(term|year|period|season) being \w+ed"
)
_DAYS_OF = re.compile("(total |number of )?(days|nights|hours) (on|in|of) ")
_IN_RECOVERY = re.compile(
    any_of(r"ward icu intensive_care stay recovery (during|of)_the_admission post-?op\w*")
)
_OF_CASE = re.compile(
    r"\b(?:the|this) (\w+) (?:was|were|has|had|went|got|fell|\w+ed)\b"
    r"|\b(?:(?:length|duration) of|\w+ed (?:on|against|in|this)|current|latest"
    r"|(?:changes|updates|amendments) (?:on|to))"
    r" ((?:the |this )?\w+)"
)
"""What became of a case, how long it took, what was done in it, or how it stands."""


def possible_results(row: Milestones, text: str) -> Iterator[str]:
    """The words that may tell of the course of a case that is still running."""
    if row.now & SURGERY.nouns and not row.now & stems("discharge"):
        yield from (each[0] for each in _IN_RECOVERY.finditer(text))
    if row.opens and (found := re.search(AMENDED, text)):
        yield found[0]  # Even the terms of a case may be changed in its course.
    if not row.opens or TERMS.search(text) or (row.inside and IN_THEATRE.search(text)):
        return
    if not PRICES.search(text) or re.search(DONE, text):
        yield from (each[0] for each in _PREDICTED_TERM.finditer(text))
    if row.running & STAY.nouns and (found := _DAYS_OF.match(text)):
        yield found[0]
    has_past = (row.is_renewed and not row.running & stems(text)) or _STANDING.search(text)
    for pattern in (_RESULTS, *[_DEEDS] * (not has_past)):
        yield from (each[0] for each in pattern.finditer(text) if not stems(each[0]) & row.now)
    yield from (e[0] for e in _OF_CASE.finditer(text) if row.is_running(e[1] or e[2]))


def running_phrases(row: Milestones, text: str) -> Iterator[str]:
    """The phrases that put a value in what is still running, or at its end."""
    if row.running:
        yield from _while_running(row, text)
    yield from _in_own_period(row, text)


def _while_running(row: Milestones, text: str) -> Iterator[str]:
    """Phrases about the course or the end of what is still running at the cut-off."""
    own = [kind.later for kind in KINDS if kind.later and kind.nouns & row.running]
    for pattern in (_RESULT.pattern, *[any_of(words) for words in own if not row.delay]):
        if found := re.search(pattern, text):
            yield found[0]
    for found in _WHOLE.finditer(text):
        is_long = not re.match("length|duration|full|first", found[0])
        is_felt = ACCRUES.search(text) or head(found["case"]) & (STAY.nouns | SURGERY.nouns)
        if row.is_running(found["case"]) and (is_long or is_felt):
            yield found[0]
    for found in _WITHIN.finditer(text):
        # A count in a period of the calendar may be a stock, which is known at its start.
        is_stock = row.period and found["word"] == "in"
        if row.is_running(found["case"]) and _builds_up(found) and not is_stock:
            yield found[0] + found["case"]
    for found in _END.finditer(text):
        case = (found["of"] or found["subject"] or "").strip()
        is_recorded = RECORDED.search(text[: found.start()])
        if row.is_running(case) or case == "it" or (is_recorded and not case):
            yield found["phrase"]
    for found in re.finditer(r"\b(?:after|following) (the [\w ]+)", text):
        if row.is_running(found[1]) and is_episode(found[1]):
            yield found[0]


def _in_own_period(row: Milestones, text: str) -> Iterator[str]:
    """Phrases about what flows in the period that the prediction opens."""
    for found in _OWN_PERIOD.finditer(text):
        lead = text[: found.start()]
        if found[1] == row.period and (_FLOWS.search(lead) or ACCRUES.search(lead)):
            yield found[0]


def _builds_up(within: re.Match[str]) -> bool:
    """Whether a value is gathered in the course of a case, and is not a trait of it."""
    word, case, lead = within["word"], within["case"], within.string[: within.start()]
    accrues = ACCRUES.search(lead)
    if _STATE.search(within.string) or (TROUBLE.search(lead) and word != "of"):
        return True
    if word in ("during", "over", "throughout", "across", "while"):
        return bool(accrues or not PRICES.search(lead))
    if word in ("in", "within") and head(case) & (PERIODS | STAY.nouns):
        return bool(accrues or (_GATHERED.search(lead) and not PRICES.search(lead)))
    if word in ("in", "within"):
        return bool(accrues and _COUNTS.search(lead)) and case.startswith("this ")
    if word in ("for", "of") and head(case) & (STAY.nouns | SURGERY.nouns):
        return bool(_EXTREMES.search(lead))
    is_own = is_episode(case) or lead.startswith("total") or case.startswith("this ")
    return word == "on" and bool((accrues and is_own) or _BORNE.search(lead))
