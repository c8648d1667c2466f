"""What names and descriptions say of time: the cut-off, the target's horizon, and late columns."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from kgfe.auditing.translation.catalog import Catalog, bare_name, stems, table_of
from kgfe.auditing.translation.clauses import split_asides
from kgfe.auditing.translation.late_descriptions import Lateness, is_foreseen
from kgfe.auditing.translation.lineage import FixedBound, FromLast
from kgfe.auditing.translation.milestones import Milestones, head, open_period
from kgfe.auditing.translation.time_phrases import (
    AHEAD,
    DAYS,
    EARLIER,
    LENGTH,
    PLANNED,
    UNIT,
    Horizon,
    calendar_periods,
    length,
)
from kgfe.formula import Column

TODAY = "(today)"
CUT_OFF = "(cut-off)"
"""Stands, in a test of time, for a value that the code names as the cut-off."""
NO_SIGN, USUAL_NAME, STARTS_HORIZON, IN_COMMENTS, STATED = range(5)
"""How sure it is that a date is the cut-off."""

_HORIZON = re.compile(
    rf"\b(?:within|next|following|coming|subsequent|first|(?:in|over|during)(?: the)?) {LENGTH}"
    rf"(?! (?:past|or more|overdue|late|in arrears|before))|{LENGTH} (?:after|from|ahead|later)"
)
_HORIZON_START = re.compile(rf"{UNIT}s? (?:after|from|of|following) ([\w ]+)")
_ADVERBS = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week"}
_ADVERBS |= {"monthly": "month", "quarterly": "quarter", "yearly": "year", "annual": "year"}
_ADVERBS |= {"billing cycle": "month"}
_NAMED_AS_DATE = re.compile(r"(^|_)(date|ts|timestamp|datetime|dt|at|on)$|^date_", re.I)
_USUAL_CUT_OFF = re.compile(
    r"\b(app|applied|application|as ?of|snapshot|observation|obs|decision|cut ?off|scoring"
    r"|prediction|origination|anchor|quote|(score|reference|ref|index) (date|dt|time|ts|at))\b"
)
_NAMES_CUT_OFF = re.compile(
    r"(\w_)?(as_?of|cut_?off|snapshot|(observation|obs|scoring|score|prediction|pred|reference|ref"
    r"|index|anchor)(?=_?[dt]))(_?(date|dt|day|time|ts|at))?",
    re.I,
)
_DELAY = re.compile(rf"{LENGTH} (?:later|after|into)\b|\b(?:after|of|on) the first {LENGTH}")
_PREDICTS = re.compile(
    r"\b(scored|scoring|predictions?|predicted|rated|priced|underwritten|cut-?off"
    r"|decision(ed| (point|time|date|is|(was )?(made|taken)))"
    r"|(model|score)s? (is |are )?(runs?|computed|calculated|produced|made|applied|used)"
    r"|forecasts? (is|are) (made|issued|run)|features are)\b"
)
_MOST_READ = 100_000
_SAYS_MOMENT = re.compile(
    r"\b(?:(?:scored|predicted|(?:prediction|score|decision)s? (?:is |are )?(?:made|computed)"
    r"|(?:scores?|scoring|rates|ranks) (?:each|every|an?|new)(?: [\w-]+){1,3}?"
    r"|scoring (?:happens|is done)|we (?:predict|score)|must be known"
    r"|model,? (?:which |that )?(?:is )?(?:runs?|applied|called|used|fires))"
    r"(?:,? (?:once|only|just|right|\w+ly|(?:per|for each) \w+)){0,3},?"
    r" (?:at|on|upon|when|as of|as soon as|the (?:day|evening|morning|night|moment))"
    r"|(?:score|predict(?:ion)?)s? at the (?:moment|time|point)(?: of| when)?"
    r"|(?:(?:prediction|scoring) (?:time|point|moment)|the cut-off)(?::| is| =)(?= [a-z]))"
    r" ((?:[\w-]+ ?){1,8}(?:\(\w+\))?)|\b(\w+)-time (?:features|model|scor)"
)
_SAYS_DELAY = re.compile(
    r"\b(?:scored|predicted|fires|model runs|(?:prediction|score)s? (?:is |are )?(?:made|computed)"
    r"|prediction(?: time| point)?(?::| is)?|(?:predict|score)s?(?= at))(?:,? (?:once|at))*,?"
    rf" {LENGTH} (?:after|into) ((?:\w+ ?){{0,4}})"
)
_NUMBERED = re.compile(
    rf"\b(?:at|on) (\w+ )?{UNIT} (\d+)\b(?! of \w+ {UNIT})(?: (?:of|after) ((?:\w+ ?){{1,4}}))?"
)
"""As in "at ICU hour 24", which is 24 hours into the ICU. A day of the month is no delay."""
_PERIOD_END = re.compile(
    r"(the )?((mon|tues|wednes|thurs|fri|satur|sun)day|(first|last) day) (that|on which|of)\b"
    r"|(the )?(week|month|quarter|year)[ -]end( (at|on) which\b|$|[,;.])"
)
_RELATIVE = re.compile(
    r"\b(before|after|prior to|earlier than|later than|until|up to|as of|known at|ahead of)\b"
    r"( [\w-]+){1,5}"
)
_ENDING = re.compile(
    r"\b(end(s|ed)?|until|clos(e|ed|ure|ing)|settle\w*|discharged?|resol\w+|outcome|slot"
    r"|depart\w*|deliver\w*|extract\w*|export\w*)\b| to$"
)
_EMPTY_SO_FAR = re.compile(
    r"\b(null|blank|empty|missing|nat) (while|until|(if|when|for)( \w+){0,3}"
    r" (still|not yet|open|active|ongoing|outstanding|unpaid|unresolved|unsettled))\b"
)
_LATER_STAGE = re.compile(r"\b(resolved|resolution|returned|(was|is) (closed|settled))\b")
_SUMMARY = re.compile(
    r"\b(average|mean|total|highest|lowest|max\w*|min(imum)?|peak|observed|actual|realised)\b"
    rf"|\b(in|over|during|for) (the|that) (whole |calendar )*{UNIT}\b"
)


class Chronology:
    """Answers questions about time from the catalog, and from what the code has shown so far."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.read_from: defaultdict[str, set[str]] = defaultdict(set)
        """The columns that the code is seen to read from each table."""
        self.series: set[str] = set()
        """The keys whose rows the code follows through time."""
        self.rescored: set[str] = set()
        """Those of them whose rows are predictions, each at a cut-off of its own."""
        self.picking: set[FromLast] = set()
        """The ranks from the last row that the code uses to pick rows."""
        self.bounds: set[FixedBound] = set()
        """The fixed days with which the code compares dates."""
        self.fixed: set[float] = set()
        """The days since 1970 that the code names as the cut-off."""
        self.renamed = {CUT_OFF}
        """The columns to which the code gives the name of the cut-off."""
        self.is_named = False
        """Whether the code names any value as the cut-off."""
        self.moments: dict[frozenset[str], float] = {}
        """The events, as stems, at which comments say that rows are scored, or so many days on."""
        self._fixed_uses: set[tuple[float, str]] = set()
        self.keys: set[str] = set()
        """The names, in lower case, on which the code joins tables."""
        self.anchors: set[str] = set()
        """The dates at which the code ends the rows of a joined table."""
        self.sources: set[str] = set()
        """The dates from which the code derives the cut-off."""
        self._signs: dict[tuple[str, str], int] = {}
        self._best: tuple[int, list[str]] = (-1, [])
        self._milestones: tuple[int, Milestones] | None = None
        self._late: dict[tuple[str, str], str | None] = {}

    def description(self, name: str) -> str:
        return str(self.catalog.entries.get(name, {}).get("description", "")).lower()

    def own_description(self, name: str) -> str:
        """The description without its sentences about other things."""
        return split_asides(bare_name(name), self.description(name))[0]

    # Dates

    def is_date(self, name: str) -> bool:
        if name in self.renamed:
            return True
        is_said = re.match(
            r"[^,;]*\b(date|day|time|timestamp|moment|when|start)\b", self.description(name)
        )
        is_named = _NAMED_AS_DATE.search(bare_name(name))
        if _PERIOD_END.match(self.description(name)):
            return True
        return bool(is_said and is_named) or self.catalog.role(Column(name)) == "time"

    def has_time_of_day(self, name: str) -> bool:
        words = self.catalog.words(name)
        is_day = re.match(r"(the )?(date|day)\b(?! and time)", self.description(name))
        return not is_day and bool(re.search(r"\b(\w*time\w*|ts|at|moment|hour\w*)\b", words))

    def is_planned(self, name: str) -> bool:
        """Whether it is known ahead of its date, as a due date or a forecast is."""
        return bool(PLANNED.search(self.catalog.words(name)))

    def follows_cut_off(self, name: str) -> bool:
        """Whether a date in the row of a prediction lies after that prediction."""
        words = self.catalog.words(name)
        if self.is_cut_off(name) or not self.cut_offs or re.search(r"\b(last|latest)\b", words):
            return False
        if self.says_earlier(name):
            return False
        is_late = self.late_words(name) or self.is_filled_later(name)
        # One end may come before another, as that of an operation does before the discharge.
        is_end = _ENDING.search(words) and (self.milestones.is_periodic or not self._is_at_an_end)
        return bool(is_end or AHEAD.search(words) or is_late)

    def is_of_loading(self, name: str) -> bool:
        """Whether the date tells only when a row was copied into its table."""
        return bool(
            re.search(r"\b(load|ingest|sync|insert|etl|batch)\w*", self.catalog.words(name))
        )

    def is_filled_later(self, name: str) -> bool:
        """Whether it is the date of a row's later stage: "resolved", or "null if still open"."""
        text = self.own_description(name)
        is_stage = _EMPTY_SO_FAR.search(text) or _LATER_STAGE.search(self.catalog.words(name))
        if not is_stage or re.search(r"\b(last|latest|as (of|at))\b", text):
            return False
        is_known = self.says_earlier(name) or self.is_planned(name) or self.is_cut_off(name)
        return self.is_date(name) and not is_known

    def is_past_or_planned(self, name: str) -> bool:
        """Whether it is said to be of an earlier event, or set in advance."""
        is_latest = re.search(r"\b(last|latest|recent|prev)\b", self.catalog.words(name))
        return bool(is_latest) or self.says_earlier(name) or self.is_planned(name)

    def stored_period(self, name: str) -> float:
        """The days of the period that a column such as `fiscal_year` numbers, or else 0."""
        if self.catalog.role(Column(name)) != "calendar":
            return 0.0
        return min(
            (DAYS[word] for word in self.catalog.words(name).split() if word in DAYS), default=0.0
        )

    def says_earlier(self, name: str) -> bool:
        return bool(EARLIER.search(self.description(name)))

    def sums_up_period(self, name: str) -> bool:
        """Whether it is known only once its row's period is over, as a monthly mean is."""
        text = self.description(name)
        is_ahead = PLANNED.search(text) or self.says_earlier(name) or "start of" in text
        return bool(_SUMMARY.search(text)) and not is_ahead

    # The cut-off

    def read_comments(self, text: str) -> None:
        """Notes where a source says when it predicts, as in "scored at discharge"."""
        plain = re.sub(r"(\s|--|[#*`])+", " ", text[:_MOST_READ].lower())
        spelt = _NUMBERED.sub(r"at \3 \2s into \1\5.", plain)
        for said in _SAYS_DELAY.finditer(re.sub(r"(?<=\d) ?(h|hrs?)\b", " hours", spelt)):
            self.moments[stems(said[3])] = length(said).days
        for said in _SAYS_MOMENT.finditer(plain):
            self.moments.setdefault(stems(_RELATIVE.sub("", said[1] or said[2])), 0.0)

    def note_fixed_use(self, day: float, use: str) -> None:
        """With no other cut-off, a day at which code ends rows and to which it counts is one."""
        self._fixed_uses.add((day, use))
        if not self.has_cut_off and {(day, "end"), (day, "count")} <= self._fixed_uses:
            self.fixed.add(day)
            self.is_named = True

    @property
    def cut_offs(self) -> list[str]:
        """The dates with the surest sign of being the time at which a prediction is made."""
        known = self.catalog.known
        if self._best[0] != len(known):
            signs = {name: self._sign(name) for name in known}
            best = max(signs.values(), default=NO_SIGN)
            self._best = len(known), [name for name in known if best and signs[name] == best]
        return [self.catalog.time] if self.catalog.time else self._best[1]

    @property
    def is_cut_off_stated(self) -> bool:
        return bool(self.catalog.time) or any(self._sign(n) > USUAL_NAME for n in self.cut_offs)

    @property
    def _is_at_an_end(self) -> bool:
        """Whether the cut-off is the end of something, as a discharge is."""
        return any(_ENDING.search(self.catalog.words(each)) for each in self.cut_offs)

    @property
    def is_moment_stated(self) -> bool:
        """Whether the source says when it predicts, even if no column holds that time."""
        return self.milestones.is_stated or self.is_named or bool(self.moments)

    def is_cut_off(self, name: str) -> bool:
        if name in self.renamed:
            return True
        if time := self.catalog.time:
            return time.lower() in (name.lower(), bare_name(name).lower())
        if name in self.catalog.known or self.is_cut_off_stated:
            return name in self.cut_offs
        return bool(self._sign(name))

    @property
    def has_cut_off(self) -> bool:
        return bool(self.cut_offs) or self.is_named or any(self.moments.values())

    @property
    def first_cut_off(self) -> float:
        """The fixed day before which the code scores no row, or else minus infinity."""
        own = [(each.day, not each.is_end) for each in self.bounds if self.is_cut_off(each.column)]
        day, is_start = min(own, default=(0.0, False))
        return day if is_start else -math.inf

    def names_cut_off(self, name: str) -> bool:
        """Whether a variable or a new column of this name holds the cut-off.

        It does not where each row has an event of its own for that, such as an application.
        """
        own = [bare_name(each).lower() for each in self.cut_offs]
        if name.lower() in own or not _NAMES_CUT_OFF.fullmatch(name):
            return name.lower() in own
        return not self.is_cut_off_stated or any(map(_NAMES_CUT_OFF.fullmatch, own))

    def is_said_to_be_scored(self, name: str) -> bool:
        return self.is_cut_off(name) if self.catalog.time else self._sign(name) >= IN_COMMENTS

    def delay(self, name: str) -> float:
        """The days from this cut-off to the prediction, as in "scored 24 hours later"."""
        for clause in re.split(r"[;.(]", f"{self.description(name)};{self.of_target}"):
            if (said := _PREDICTS.search(clause)) and (found := _DELAY.search(clause, said.end())):
                return length(found).days
        return max(self._said_delays(name), default=0.0) or self._days_to_horizon(name)

    def is_within_delay(self, name: str, number: float) -> bool:
        """Whether the column counts time into the case, and this much has passed at the cut-off."""
        words = self.catalog.words(name)
        delays = [days for said, days in self.moments.items() if not said or said & stems(words)]
        unit = re.search(rf"\b{UNIT}s?\b", words)
        return bool(unit and any(delays) and number * DAYS[unit[1]] <= max(delays) + 1e-3)

    def _said_delays(self, name: str) -> list[float]:
        """The delay that goes with each event in the comments of which this is the date."""
        own = stems(bare_name(name)), stems(re.split(r"[,;.(]", self.description(name))[0])
        return [days for said, days in self.moments.items() if any(e and e <= said for e in own)]

    def _days_to_horizon(self, name: str) -> float:
        """The days from a date to the start of the target's horizon, if an aside gives them."""
        start = _HORIZON_START.search(self.of_target)
        for aside in split_asides(bare_name(name), self.description(name))[1] if start else ():
            found = _DELAY.search(aside)
            if start and found and head(start[2]) & stems(aside[: found.start()]):
                return length(found).days
        return 0.0

    def names_prediction(self, name: str) -> bool:
        """Whether it is named like the key of an application or a quote."""
        return bool(_USUAL_CUT_OFF.match(self.catalog.words(name)))

    def shares_cut_off(self, key: str) -> bool:
        """Whether rows with this key may share a cut-off, as an order's lines do."""
        own = stems(bare_name(key))
        named = any(own & stems(self.catalog.words(name)) for name in self.cut_offs)
        return named and key not in self.series and not self.spacing(self.cut_offs)

    def _sign(self, name: str) -> int:
        text = self.description(name)
        if (name, text) not in self._signs:
            words = self.catalog.words(name)
            sign = USUAL_NAME if _USUAL_CUT_OFF.search(words) else NO_SIGN
            is_start = self._starts_horizon(name) or self._days_to_horizon(name)
            if is_start and not AHEAD.search(words):
                sign = STARTS_HORIZON
            if self._said_delays(name):
                sign = IN_COMMENTS
            if _PREDICTS.search(_RELATIVE.sub("", text)):
                sign = STATED
            is_time = sign and (self.is_date(name) or (sign == STATED and self.stored_period(name)))
            self._signs[name, text] = sign if is_time else NO_SIGN
        return self._signs[name, text]

    def _starts_horizon(self, name: str) -> bool:
        """Whether the target is counted from it, as in "within 30 days of discharge"."""
        start = _HORIZON_START.search(self.of_target)
        if not start or (own := bare_name(name).lower()) in start[2].split():
            return bool(start)
        event = stems(start[2])
        return bool(event) and event in (stems(own), stems(self.description(name).split(",")[0]))

    # The target, and columns that are known as late

    @property
    def of_target(self) -> str:
        catalog, name = self.catalog, self.catalog.target
        found = name and (catalog.find(name) or next(iter(catalog.alike(name)), name))
        return self.description(found) if found else ""

    @property
    def horizon(self) -> Horizon | None:
        if found := _HORIZON.search(self.of_target):
            return length(found)
        if found := re.search(rf"\b(?:next|following|coming) {UNIT}\b", self.of_target):
            return Horizon(1, found[1])
        name = (self.catalog.target or "").lower()
        if found := re.search(
            r"[_ ](\d{1,4})_?([hdwmy])(?:ours?|ays?|eeks?|o|onths?|ears?)?$", name
        ):
            units = {unit[0]: unit for unit in ("hour", "day", "week", "month", "year")}
            return Horizon(int(found[1]), units[found[2]])
        return None

    def spacing(self, dates: Iterable[str]) -> float | None:
        """The days from one row to the next, if the description of one of these dates says it."""
        for text in (f"{self.description(name)}; {self.catalog.words(name)}" for name in dates):
            if found := re.search(rf"\b(\d+)-{UNIT}\b", text):
                return int(found[1]) * DAYS[found[2]]
            if found := re.search(rf"\b({'|'.join(_ADVERBS)})\b", text):
                return DAYS[_ADVERBS[found[1]]]
            period = rf"\b{UNIT}[ -](?:end|start)|(?:day|end|start) of (?:the|each|this) {UNIT}\b"
            if found := re.search(rf"{period}|\b(?:per|each|every) {UNIT}\b|^{UNIT}\b", text):
                return DAYS[next(filter(None, found.groups()))]
        return None

    @property
    def milestones(self) -> Milestones:
        known = self.catalog.known
        if not self._milestones or self._milestones[0] != len(known):
            self._milestones = len(known), self._read_milestones()
        return self._milestones[1]

    def _read_milestones(self) -> Milestones:
        dates, target = self.cut_offs, bare_name(self.catalog.target or "")
        is_snapshot = any(_NAMES_CUT_OFF.fullmatch(bare_name(name)) for name in dates)
        said = ". ".join(map(self.description, dates))
        return Milestones.of(
            " ".join([*map(self.catalog.words, dates), *map(self._said_moment, dates)]),
            f"{target}: {self.of_target}",
            max(map(self.delay, dates) if dates else self.moments.values(), default=0.0),
            self.is_cut_off_stated or self._is_decided_once,
            is_snapshot or bool(self.spacing(dates)) or any(map(self.stored_period, dates)),
            open_period(said, self.of_target) if self.is_cut_off_stated else "",
        )

    @property
    def _is_decided_once(self) -> bool:
        """Whether the cut-off is an application or the like, and no date recurs by a calendar."""
        words = " ".join(map(self.catalog.words, self.cut_offs))
        if not re.search(r"\b(app|applied|application|decision|quote)\b", words):
            return False
        return not self.spacing(name for name in self.catalog.known if self.is_date(name))

    def _said_moment(self, name: str) -> str:
        """The event in a date's description such as "the model runs at triage"."""
        said = _SAYS_MOMENT.search(self.description(name))
        return (said[1] or said[2]) if said else ""

    def late_words(self, name: str) -> str | None:
        """The words of a column's description by which it is not known at the cut-off."""
        if not (text := self.description(name)) or self._is_relied_on(name):
            return None
        if (name, text) not in self._late:
            is_asked = (self.catalog.target or self.cut_offs) and not self.is_exempt(name)
            self._late[name, text] = self._find_late_words(name) if is_asked else None
        return self._late[name, text]

    def _find_late_words(self, name: str) -> str | None:
        own = self.own_description(name)
        return Lateness(self.milestones).late_words(own) or self._in_target_period(name, own)

    def _in_target_period(self, name: str, text: str) -> str | None:
        """The words by which a value reaches into the calendar period that the target names."""
        periods = calendar_periods(self.of_target)
        if not (periods and self.is_moment_stated) or self.is_date(name) or is_foreseen(text):
            return None
        start = max(first for _, first, _ in periods)
        return next((words for words, _, last in calendar_periods(text) if last >= start), None)

    def is_exempt(self, name: str) -> bool:
        """Whether its timing is not in question, as that of the cut-off or of a key is not."""
        if name in self.catalog.made_up or self.catalog.is_target(name) or self.is_cut_off(name):
            return True
        return self._is_relied_on(name) or (self._starts_horizon(name) and self.is_date(name))

    def _is_relied_on(self, name: str) -> bool:
        """Whether the code uses it as a key or for the cut-off, which outweighs its words."""
        if bare_name(name).lower() in self.keys:
            return self.catalog.role(Column(name)) == "identifier"
        return name in self.sources or (name in self.anchors and not self.is_cut_off_stated)

    def names_outcome(self, name: str) -> bool:
        """As "cancelled_on" does, where the target is "1 if the account cancels"."""
        return bool(stems(bare_name(name)) & self.milestones.outcome)

    def ends_case(self, name: str) -> bool:
        """Whether it is the date of the outcome or the closing of the row's own case."""
        if not self.is_date(name) or self.is_cut_off(name) or self.is_past_or_planned(name):
            return False
        words = self.catalog.words(name)
        return self.milestones.ends_case(words) or bool(stems(words) & self.milestones.outcome)

    # Tables

    def may_be_dated(self, names: Iterable[str]) -> bool:
        """False if the table of these columns is described by name, and has no date."""
        listed = [
            name for each in set(map(table_of, names)) for name in self.catalog.of_table(each)
        ]
        return not listed or any(map(self.is_date, listed))

    def is_of_scored_row(self, name: str) -> bool:
        """Whether a date is read from the cut-off's table, or opens the case that it closes."""
        beside = [each for own in self.read_from.values() if name in own for each in own]
        is_start = re.search(r"\b(admi[st]|start|open)", self.catalog.words(name))
        return bool(is_start and self._is_at_an_end) or any(map(self.is_cut_off, beside))

    def date_of(self, table: str) -> str | None:
        """A date of the table's rows: one that is read from it, or is described with its name."""
        own = [*sorted(self.read_from[table]), *self.catalog.of_table(table)]
        if not self.catalog.qualifies:
            own += [name for name in self.catalog.known if self.catalog.suggests(name, table)]
        dates = (name for name in own if table and self.is_date(name) and name != TODAY)
        return next((name for name in dates if "birth" not in self.catalog.words(name)), None)
