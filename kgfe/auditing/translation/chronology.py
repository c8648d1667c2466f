"""What names and descriptions say of time: the cut-off, the target's horizon, and late columns."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from kgfe.auditing.translation.catalog import Catalog, bare_name, stems, table_of
from kgfe.auditing.translation.clauses import split_asides
from kgfe.auditing.translation.cut_off_statements import (
    Statement,
    delays,
    prose,
    says_scored,
    statements,
)
from kgfe.auditing.translation.description_timing import (
    DescriptionTiming,
    Placement,
    Timing,
    is_foreseen,
)
from kgfe.auditing.translation.lineage import FixedBound, FromLast
from kgfe.auditing.translation.milestones import (
    END,
    CutOff,
    Milestones,
    event_stems,
    head,
    starts_stay,
)
from kgfe.auditing.translation.running_cases import IN_THEATRE
from kgfe.auditing.translation.time_phrases import (
    AFTER,
    AHEAD,
    DAYS,
    EARLIER,
    HORIZON_START,
    LENGTH,
    MAY_BE_EMPTY,
    PLANNED,
    UNIT,
    Horizon,
    calendar_periods,
    days_to_window,
    finest_period,
    length,
    phrases,
)
from kgfe.formula import Column
from kgfe.knowledge.grounding.words import uncamel

TODAY = "(today)"
CUT_OFF = "(cut-off)"
"""Stands, in a test of time, for a value that the code names as the cut-off."""
NO_SIGN, USUAL_NAME, STARTS_HORIZON, IN_COMMENTS, STATED = range(5)
"""How sure it is that a date is the cut-off."""

_HORIZON = re.compile(
    rf"\b(?:within|next|following|coming|subsequent|first|(?:in|over|during)(?: the)?) {LENGTH}"
    rf"(?! (?:past|or more|overdue|late|in arrears|before))|{LENGTH} (?:after|from|ahead|later)"
)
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
_OF_ANY_DATE = stems("end close start hour week month quarter year night morning evening business")
_PERIOD_END = re.compile(
    r"(the )?((mon|tues|wednes|thurs|fri|satur|sun)day|(first|last) day) (that|on which|of)\b"
    r"|(the )?(week|month|quarter|year)[ -]end( (at|on) which\b|$|[,;.])"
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
        self._statements: dict[Statement, None] = {}
        self._lengths: set[float] = set()
        """The days that comments count from any event."""
        self._fixed_uses: set[tuple[float, str]] = set()
        self.keys: set[str] = set()
        """The names, in lower case, on which the code joins tables."""
        self.anchors: set[str] = set()
        """The dates at which the code ends the rows of a joined table."""
        self.sources: set[str] = set()
        """The dates from which the code derives the cut-off."""
        self.counted_from: set[str] = set()
        """The dates from which the code counts time up to the cut-off."""
        self.adopted: str | None = None
        """The anchor that stands for a cut-off."""
        self._signs: dict[tuple[str, str], float] = {}
        self._best: tuple[int, list[str]] = (-1, [])
        self._milestones: tuple[int, Milestones] | None = None
        self._placed: dict[tuple[str, str], Placement] = {}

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
        return finest_period(self.catalog.words(name))

    def says_earlier(self, name: str) -> bool:
        return bool(EARLIER.search(self.description(name)))

    def says_over(self, name: str) -> bool:
        """Whether all of its rows are said to be earlier, or within what the cut-off ends."""
        is_inside = IN_THEATRE.search(self.description(name))
        return self.says_earlier(name) or bool(is_inside and self.milestones.inside)

    def sums_up_period(self, name: str) -> bool:
        """Whether it is known only once its row's period is over, as a monthly mean is."""
        text = self.description(name)
        is_ahead = PLANNED.search(text) or self.says_earlier(name) or "start of" in text
        return bool(_SUMMARY.search(text)) and not is_ahead

    # The cut-off

    def read_comments(self, source: str, ending: str) -> None:
        """Notes where a source says when it predicts, as in "scored at discharge"."""
        text = prose(source, ending)
        self._statements.update(dict.fromkeys(statements(text)))
        self._lengths.update(each.days for each in delays(text) if ending != ".yml")

    @property
    def moments(self) -> list[Statement]:
        """What comments say of the time of prediction, and not of the target's."""
        return [
            each
            for each in self._statements
            if not (each.may_be_of_target and self._is_of_target(each))
        ]

    def _is_of_target(self, said: Statement) -> bool:
        if said.days:
            return self._is_in_horizon(said.days)
        times = [head(each.event) for each in phrases(self.of_target) if each.word not in AFTER]
        return not stems(said.event) or head(said.event) in times

    def _is_in_horizon(self, days: float) -> bool:
        """Whether the target is counted over this many days."""
        lengths = [*map(length, re.finditer(LENGTH, self.of_target)), self.horizon]
        return any(each and math.isclose(each.days, days, rel_tol=0.05) for each in lengths)

    def note_fixed_use(self, day: float, use: str) -> None:
        """With no other cut-off, a day at which code ends rows and to which it counts is one."""
        self._fixed_uses.add((day, use))
        if not self.has_cut_off and {(day, "end"), (day, "count")} <= self._fixed_uses:
            self.fixed.add(day)
            self.is_named = True

    def adopt_anchor(self) -> None:
        """With no other cut-off, takes the one date at which the code ends joined rows.

        If a comment says when it predicts, that must be the date of what it says comes next.
        If none does, the start of a stay will not do: it ends the history whenever the model runs.
        """
        if self.has_cut_off or len(self.anchors) != 1:
            return
        [name] = self.anchors
        words = self.catalog.words(name)
        is_next = any(self._likeness(name, Statement(each.before)) for each in self.moments)
        fits = is_next if self.moments else not starts_stay(words)
        fits &= not (END.search(words) or _ENDING.search(words))  # It would clear the whole case.
        if fits and self.is_date(name) and not self.is_planned(name):
            self._signs[name, self.description(name)] = STARTS_HORIZON
            self.adopted, self._best, self._placed = name, (-1, []), {}

    def reconsider(self) -> None:
        """Reads the milestones and the columns in doubt anew, with all that the code has shown."""
        self._milestones = None
        self._placed = {k: v for k, v in self._placed.items() if v.timing is not Timing.UNKNOWN}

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
    def is_cut_off_tied(self) -> bool:
        """Whether the source says which date is the cut-off, so that `time` would add nothing."""
        return self.is_named or any(map(self.is_said_to_be_scored, self.cut_offs))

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
        return bool(self.cut_offs) or self.is_named or any(e.days for e in self.moments)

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
        words = self.catalog.words(name)
        if _NAMES_CUT_OFF.fullmatch(bare_name(name)) or re.search(r"predict|\bscor", words):
            return 0.0  # In "date of scoring, 30 days after the report", those have passed.
        for said in statements(f"{self.description(name)}; {self.of_target}"):
            is_own = not stems(said.event) or event_stems(said.event) & event_stems(words)
            if said.days and is_own and not said.may_be_of_target:
                return said.days
        said_days = (each.days for each in self.moments if self._likeness(name, each))
        return max(said_days, default=0.0) or self._days_to_horizon(name)

    def may_be_delay(self, name: str, days: float) -> bool:
        """Whether the words leave it open that the prediction is made this long after a date."""
        if days <= days_to_window(self.of_target) + 1e-3:
            return True
        said = {each.days for each in delays(self.description(name))}
        said |= set() if self.is_said_to_be_scored(name) else self._lengths
        return any(abs(days - each) < 1e-3 for each in said) and not self._is_in_horizon(days)

    def is_within_delay(self, name: str, number: float) -> bool:
        """Whether the column counts time into the case, and this much has passed at the cut-off."""
        words = self.catalog.words(name)
        own = [e.days for e in self.moments if not stems(e.event) or stems(e.event) & stems(words)]
        unit = re.search(rf"\b{UNIT}s?\b", words)
        return bool(unit and any(own) and number * DAYS[unit[1]] <= max(own) + 1e-3)

    def _likeness(self, name: str, said: Statement) -> float:
        """From 0 to below 1, how surely this is the date of the event in a comment."""
        if bare_name(name).lower() in re.findall(r"\w+", said.event):
            return 0.9
        event, words = event_stems(said.event), event_stems(self.catalog.words(name))
        described = event_stems(re.split("[,;.(]", self.description(name))[0])
        is_same = any(each and each <= event for each in (event_stems(bare_name(name)), described))
        if not (is_same or self.is_past_or_planned(name)):
            last = next(filter(None, map(event_stems, reversed(said.event.split()))), frozenset())
            is_same = bool(last & words - _OF_ANY_DATE) or len(event & described - _OF_ANY_DATE) > 1
        return 0.8 * len(event & words) / len(event | words) if is_same else 0.0

    def _days_to_horizon(self, name: str) -> float:
        """The days from a date to the start of the target's horizon, if an aside gives them."""
        start = HORIZON_START.search(self.of_target)
        for aside in split_asides(bare_name(name), self.description(name))[1] if start else ():
            for said in delays(aside):
                if start and head(start[2]) & stems(aside) - stems(said.event):
                    return said.days
        return 0.0

    def names_prediction(self, name: str) -> bool:
        """Whether it is named like the key of an application or a quote."""
        return bool(_USUAL_CUT_OFF.match(self.catalog.words(name)))

    def shares_cut_off(self, key: str) -> bool:
        """Whether rows with this key may share a cut-off, as an order's lines do."""
        own = stems(bare_name(key))
        named = any(own & stems(self.catalog.words(name)) for name in self.cut_offs)
        return named and key not in self.series and not self.spacing(self.cut_offs)

    def _sign(self, name: str) -> float:
        text = self.description(name)
        if (name, text) not in self._signs:
            words = self.catalog.words(name)
            sign: float = USUAL_NAME if _USUAL_CUT_OFF.search(words) else NO_SIGN
            is_start = self._starts_horizon(name) or self._days_to_horizon(name)
            if is_start and not AHEAD.search(words):
                sign = STARTS_HORIZON
            if likeness := max((self._likeness(name, each) for each in self.moments), default=0):
                sign = IN_COMMENTS + likeness
            if says_scored(text):
                sign = STATED
            is_time = sign and (self.is_date(name) or (sign == STATED and self.stored_period(name)))
            self._signs[name, text] = sign if is_time else NO_SIGN
        return self._signs[name, text]

    def _starts_horizon(self, name: str) -> bool:
        """Whether the target is counted from it, as in "within 30 days of discharge"."""
        start = HORIZON_START.search(self.of_target)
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
        description = ". ".join(map(self.description, dates))
        said = [*statements(description), *([] if dates else self.moments)]
        words = " ".join([*map(self.catalog.words, dates), *(each.event for each in said)])
        waits = [*map(self.delay, dates), *(e.days for e in said if not e.may_be_of_target)]
        is_snapshot = any(_NAMES_CUT_OFF.fullmatch(bare_name(name)) for name in dates)
        is_snapshot &= not re.search(rf"{LENGTH} (before|ahead|after)", description)
        recurs = self.spacing(dates) and not re.search(r"renew|quot|\bcover\b(?! *[.;]|$)", words)
        cut_off = CutOff(
            words,
            description,
            " ".join(each.event if dates else each.words for each in self.moments),
            max(waits, default=0.0),
            self.is_cut_off_stated or self._is_decided_once or bool(self.moments and not dates),
            bool(is_snapshot or recurs) or any(map(self.stored_period, dates)),
            frozenset().union(*map(self._own_event, self.counted_from)),
        )
        return Milestones.of(cut_off, f"{target}: {self.of_target}")

    def _own_event(self, date: str) -> frozenset[str]:
        """The event that a date is named for, if it happens once and cannot follow the cut-off."""
        words = self.catalog.words(date)
        is_open = _ENDING.search(words) or MAY_BE_EMPTY.search(self.description(date))
        own = stems(uncamel(bare_name(date)))
        return frozenset() if is_open or len(own) > 1 or self.is_past_or_planned(date) else own

    @property
    def _is_decided_once(self) -> bool:
        """Whether the cut-off is an application or the like, and no date recurs by a calendar."""
        words = " ".join(map(self.catalog.words, self.cut_offs))
        if not re.search(r"\b(app|applied|application|decision|quote)\b", words):
            return False
        return not self.spacing(name for name in self.catalog.known if self.is_date(name))

    def late_words(self, name: str) -> str | None:
        """The words of a column's description by which it is not known at the cut-off."""
        if not (self.description(name) and (self.catalog.target or self.cut_offs)):
            return None
        timing, words = self.placement(name)
        return words if timing is Timing.LATE and not self._is_relied_on(name) else None

    def placement(self, name: str) -> Placement:
        """Where a column's description puts it in time."""
        key = name, self.description(name)
        if key not in self._placed:
            text, timing = self.own_description(name), DescriptionTiming(self.milestones)
            if self.is_exempt(name):
                self._placed[key] = Placement(Timing.EARLY, "exempt")
            elif words := self._in_target_period(name, text):
                self._placed[key] = Placement(Timing.LATE, words)
            else:
                self._placed[key] = timing.place(text, self.catalog.words(name))
        return self._placed[key]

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
