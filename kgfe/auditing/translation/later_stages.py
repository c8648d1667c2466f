"""Finds reads of a row that began before the cut-off, in a state that it reached only later."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from kgfe.auditing.translation.builder import ORDERINGS, is_test
from kgfe.auditing.translation.catalog import Leak, stems, table_of
from kgfe.auditing.translation.chronology import TODAY, Chronology
from kgfe.auditing.translation.date_order import comes_first, counted_from, days_ahead
from kgfe.auditing.translation.description_timing import Timing
from kgfe.auditing.translation.lineage import Doubt, Ended, StillEmpty, TimeReach, Upcoming, Value
from kgfe.auditing.translation.present_state import PRESENT_DAY, present_words
from kgfe.auditing.translation.running_cases import PERIODS
from kgfe.auditing.translation.time_phrases import AFTER, MAY_BE_EMPTY
from kgfe.auditing.translation.time_phrases import EARLIER as SAYS_EARLIER
from kgfe.formula import Call, Column, Node, columns_of
from kgfe.formula.links import EARLIER
from kgfe.formula.tree import outside_windows, reads_events

_OF_OTHERS = re.compile(r"lag|group_\w+|\w+_over")
"""The operators that read other rows."""
_DATES_EVENT = re.compile(r"(time|date|day|when) (the|an?) (\w+ ){1,3}(was|were) ")
_EMPTY_IF_NONE = re.compile(
    r"\b(null|blank|empty|missing|nat|nan) (if|when|where|for)( \w+){0,4} (never|not|none|no)\b"
)
_KEPT_AS_OF = re.compile(r"\b(as (of|at)|up to|so far|by then|known)\b")
_CLOSING = re.compile(r"\b(clos(ed|ure|es|ing)|settle\w+|resol(ved|ution)|complet(ed|ion))\b")
_SET_AT_CLOSING = re.compile(
    r"\b(known|recorded|set|fixed|entered|filled in|final\w*)( only)? (at|on|upon|when|once|after)"
    rf" (\w+ ){{0,3}}{_CLOSING.pattern}"
)
_DEVELOPS = re.compile(
    r"\b(ultimate|eventual|final(ly)?|paid to date|(latest|current|most recent) (\w+ )?"
    r"(valuation|estimate|reserve|load|refresh))\b"
)
"""What a case goes on changing after the date of its row."""
_OCCURS = re.compile(
    r"\b(occur\w+|happened|incident|accident|loss|offen[cs]e|onset|collected|drawn|sampled"
    r"|(period|quarter|year) end)\b"
)
"""What comes before an event is known, unlike its payment or its closing."""
_MADE_KNOWN = re.compile(
    r"\b(reported|notified|filed|published|resulted|(became|made) (available|known))\b"
)


class LaterStages:
    """Judges each value, given all the values that the code defines."""

    def __init__(self, chronology: Chronology, values: list[Value]) -> None:
        self.chronology, self.catalog = chronology, chronology.catalog
        of_others = [each for each in values if reads_events(each.node) or not _is_own_row(each)]
        self.of_history = {name for each in of_others for name in _own(each)}
        """The columns that the code reads in other rows than the one that is scored."""
        known, words = self.catalog.known, self.catalog.words
        self.closings = {
            name
            for name in known
            if _CLOSING.search(words(name)) and chronology.is_filled_later(name)
        }
        """The dates on which cases close."""
        self.reports = [
            name
            for name in known
            if _MADE_KNOWN.search(words(name)) and chronology.is_date(name)
            if not chronology.is_past_or_planned(name)
        ]
        """The dates on which events become known."""
        self._formulas = [each.node for each in values if _is_own_row(each)]
        chronology.counted_from = counted_from(chronology, self._formulas)
        self._doubt = cache(self._find_doubt)

    def heed_code(self) -> None:
        """Takes what the code shows of the order of events. That proves no leak, and hides none."""
        chronology = self.chronology
        chronology.adopt_anchor()
        if chronology.adopted:
            chronology.counted_from = counted_from(chronology, self._formulas)
        chronology.reconsider()
        self._doubt.cache_clear()

    def leaks(self, value: Value) -> Iterator[Leak]:
        if not self.chronology.has_cut_off:
            return
        for name in columns_of(value.node):
            if self._is_untested(name, value):
                yield _filled_later(_own_name(name))
        for name in self._of_open_cases(value):
            if words := present_words(self.chronology.own_description(name)):
                why = f'{name} changes after the cut-off in earlier rows too: it is "{words}"'
                yield Leak(why, "Take the value that it had at the cut-off.", "column")
        for date in self._ended_dates(value) if Ended() in value.notes else ():
            for name in (note.column for note in value.noted(StillEmpty)):
                if name in self.closings and self._is_of_same_event(name, date):
                    yield _filled_later(name)
            reports = [each for each in self.reports if self._is_of_same_event(each, date)]
            is_occurrence = _OCCURS.search(self.catalog.words(date))
            if reports and is_occurrence and not _own(value).intersection(self.reports):
                why = f"The rows end by {date}, and are known only from {reports[0]}"
                yield Leak(why, f"Keep only the rows whose {reports[0]} is before the cut-off.")

    def doubts(self, value: Value) -> Iterator[Doubt]:
        """The columns of the scored row that neither their words nor the code show to be known."""
        chronology = self.chronology
        own = _in_scored_row(value)
        for name in value.names if chronology.is_moment_stated else ():
            if chronology.is_date(name):
                is_bare = isinstance(value.node, Column)  # A key, or the column of a later step.
                is_read = name in own and not (is_bare or self._meets_cut_off(name, value))
            else:  # A window with no end holds the row's own value, or one that is yet to come.
                is_read = name in own or _is_own_row(value) or Upcoming() in value.notes
            is_read |= name in chronology.anchors and not self._meets_cut_off(name, value)
            if is_read and (why := self._doubt(name)):
                yield Doubt(name, why)
        is_stated = chronology.moments if chronology.adopted else chronology.is_moment_stated
        for name in own if self.catalog.target and not is_stated else ():
            found = _SET_AT_CLOSING.search(chronology.description(name))
            if found and chronology.placement(name) != (Timing.EARLY, "past"):
                yield Doubt(name, f'it is "{found[0]}", and no time of prediction is stated')
        for name in () if chronology.milestones.is_periodic else self._of_open_cases(value):
            if found := _DEVELOPS.search(chronology.own_description(name)):
                yield Doubt(name, f'it is "{found[0]}", and an earlier case may still be open')

    def _find_doubt(self, name: str) -> str | None:
        """Why a column of the scored row may not be known at the cut-off."""
        chronology, text = self.chronology, self.chronology.own_description(name)
        timing, words = chronology.placement(name)
        is_key = self.catalog.role(Column(name)) == "identifier"
        if is_key or (timing is Timing.EARLY and words) or chronology.is_exempt(name):
            return None
        is_date = chronology.is_date(name) or _DATES_EVENT.match(text)
        is_dated = is_date or re.match(r"(calendar )?year (the|of|in which)", text)
        if is_dated and not present_words(text):
            is_first = comes_first(chronology, name)
            is_set = chronology.is_past_or_planned(name) and not re.search(r"\b(today|now)\b", text)
            if is_set or (is_first and not words.startswith(AFTER)):
                return None
            if is_date and not is_first:
                return "nothing shows that this date comes first"
        return f'its description says "{words}"' if words and not self._refers_back(text) else None

    def _refers_back(self, text: str) -> bool:
        """Whether another column puts "that survey", or "the time of peak load", in the past."""
        that = r"that|those|the same|the time of (?:the )?(?:peak|max\w*|min\w*)"
        found = re.search(rf"\b(?:at|in|over|on|during) (?:{that}) (\w+)", text)
        noun = stems(found[1]) - PERIODS - self.chronology.milestones.case if found else frozenset()
        said = map(self.chronology.own_description, self.catalog.known if noun else ())
        return any(noun & stems(each) and SAYS_EARLIER.search(each) for each in said)

    def _of_open_cases(self, value: Value) -> list[str]:
        """The columns that it reads in earlier rows, unless it picks those that have closed."""
        own, chronology = _own(value), self.chronology
        dates = " ".join(map(self.catalog.words, filter(chronology.is_date, own)))
        if _CLOSING.search(dates) or Ended() not in value.notes or not chronology.is_cut_off_stated:
            return []
        read = set(map(_own_name, columns_of(value.node))).difference(_in_scored_row(value))
        return [name for name in sorted(read) if not chronology.is_exempt(name)]

    def is_masked(self, name: str, value: Value) -> bool:
        """Whether a date, however late it may be, is only asked whether it has passed."""
        chronology = self.chronology
        is_kept = chronology.is_date(name) and not present_words(chronology.own_description(name))
        return is_kept and is_test(value.node) and self._meets_cut_off(name, value)

    def _meets_cut_off(self, name: str, value: Value) -> bool:
        """Whether the code compares the date with the cut-off."""
        chronology, parts = self.chronology, (value.node, *value.beside)
        tests = [each for part in parts for each in _orderings(part) if name in columns_of(each)]
        if any(days_ahead(each, name) > chronology.milestones.delay + 1 for each in tests):
            return False
        return any(
            each == TODAY or each in chronology.sources or chronology.is_cut_off(each)
            for test in tests
            for each in columns_of(test)
        ) or bool(tests and chronology.fixed)

    def _is_untested(self, name: str, value: Value) -> bool:
        chronology, read, own = self.chronology, columns_of(value.node), _own_name(name)
        is_tested = own in [each.column for each in value.noted(TimeReach)] or any(
            {name, own}.intersection(columns_of(test))
            for part in (value.node, *value.beside)
            for test in _orderings(part)
        )
        # In earlier rows, a late column has a leaf of its own.
        if name != own or self._is_set_at_closing(own):
            return not is_tested and self._awaits_closing(own, value)
        reads_cut_off = any(map(chronology.is_cut_off, read))
        if not (value.is_column or name in self.of_history):
            if self._is_later_step(name, read):  # Only a test against the cut-off hides it.
                return not (is_tested and reads_cut_off)
            is_open = chronology.is_filled_later(name) and chronology.is_cut_off_stated
            if is_open or self._may_happen_later(name):
                return not is_tested
        if name in _in_scored_row(value) and not value.is_column and self._is_yet_to_come(name):
            return not is_tested
        if chronology.is_filled_later(name):
            is_read = Ended() in value.notes or reads_cut_off or chronology.names_outcome(name)
        else:
            is_read = reads_cut_off and _is_own_row(value) and chronology.ends_case(name)
        return is_read and not is_tested

    def _awaits_closing(self, name: str, value: Value) -> bool:
        """Whether a column of earlier cases is set as they close, which they may not have yet."""
        if Ended() not in value.notes or _is_shifted(value.node):
            return False
        if name in self.closings:
            return True
        dates = filter(self.chronology.is_date, _own(value))
        return self._is_set_at_closing(name) and not any(
            map(self.chronology.follows_cut_off, dates)
        )

    def _is_set_at_closing(self, name: str) -> bool:
        if table_of(name) not in map(table_of, self.closings) or self.chronology.is_date(name):
            return False
        is_late = _CLOSING.search(self.chronology.late_words(name) or "")
        return bool(is_late or _SET_AT_CLOSING.search(self.chronology.description(name)))

    def _is_later_step(self, name: str, beside: Iterable[str]) -> bool:
        """Whether it dates a step of a case that is yet to run. `beside` are read with it."""
        chronology, row = self.chronology, self.chronology.milestones
        if not (row.running and chronology.is_date(name)) or row.delay or row.is_periodic:
            return False
        is_relied_on = chronology.is_cut_off(name) or name in chronology.sources
        if is_relied_on or chronology.is_past_or_planned(name):
            return False
        words = self.catalog.words(name)
        has_plan = any(chronology.is_date(each) and chronology.is_planned(each) for each in beside)
        is_actual = has_plan and "actual" in words
        return is_actual or row.ends_case(words) or row.is_step(chronology.description(name))

    def _may_happen_later(self, name: str) -> bool:
        """Whether it dates an event that may never happen, and is not kept as of the cut-off."""
        chronology, text = self.chronology, self.chronology.description(name)
        if not (found := _EMPTY_IF_NONE.search(text)) or chronology.is_past_or_planned(name):
            return False
        is_lifelong = chronology.milestones.is_periodic and "never" in found[0]
        is_open = PRESENT_DAY.search(text) or (is_lifelong and not _KEPT_AS_OF.search(text))
        return bool(is_open and (chronology.is_date(name) or chronology.stored_period(name)))

    def _is_yet_to_come(self, name: str) -> bool:
        """Whether it dates the end of the row's open case, or what may never happen in it."""
        chronology, row = self.chronology, self.chronology.milestones
        if not (chronology.is_cut_off_stated and chronology.is_date(name) and self._doubt(name)):
            return False
        text = chronology.own_description(name)
        is_of_case = stems(text) & row.case or " this " in text
        is_possible = row.opens and is_of_case and MAY_BE_EMPTY.search(text)
        return bool(is_possible) or row.ends_case(self.catalog.words(name))

    def _ended_dates(self, value: Value) -> Iterator[str]:
        """The dates that a condition puts before the cut-off, with no margin."""
        for part in value.beside:
            match part:
                case Call("<" | "<=", (Column(name), Column(end))) | Call(
                    ">" | ">=", (Column(end), Column(name))
                ) if self.chronology.is_cut_off(end) and not self.chronology.is_cut_off(name):
                    yield name

    def _is_of_same_event(self, later: str, name: str) -> bool:
        """Whether both dates are of one thing, as "date of the loss" and "loss was reported"."""
        if table_of(later) != table_of(name) or self.chronology.is_cut_off(later):
            return False
        return bool(stems(self.catalog.words(later)) & stems(self.catalog.words(name)))


def _filled_later(name: str) -> Leak:
    why = f"{name} may be filled in after the cut-off, and nothing tests whether it was"
    return Leak(why, "Treat it as missing if it is after the cut-off.", "column")


def _own_name(name: str) -> str:
    return name.removeprefix(f"{EARLIER}.")


def _own(value: Value) -> set[str]:
    """The columns in its lineage, in whichever rows they are read."""
    return set(map(_own_name, value.names))


def _is_own_row(value: Value) -> bool:
    return Ended() not in value.notes and not value.noted(TimeReach)


def _is_shifted(node: Node) -> bool:
    return isinstance(node, Call) and (
        node.operator in ("lag", "last_over") or any(map(_is_shifted, node.args))
    )


def _in_scored_row(value: Value) -> list[str]:
    """The columns that it reads in the scored row. Other rules judge the rows of a dated join."""
    if value.noted(TimeReach):
        return []
    if _is_own_row(value) and not reads_events(value.node):
        return value.names
    parts = outside_windows(value.node, lambda call: bool(_OF_OTHERS.fullmatch(call.operator)))
    return [each.name for each in parts if isinstance(each, Column)]


def _orderings(node: Node) -> Iterator[Node]:
    """The parts that set one value against another, by a test or by their minimum."""
    if isinstance(node, Call):
        if node.operator in (*ORDERINGS, "min", "clip"):
            yield node
        else:
            for each in node.args:
                yield from _orderings(each)
