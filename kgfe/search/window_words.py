"""Words for an aggregate of events: "the total amount paid in the 90 days before the visit"."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from kgfe.discriminator.algebra.window_units import clock_unit, span_of
from kgfe.formula import Call, Column, Constant, Node, columns_of
from kgfe.formula.links import Span, tables_of
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.grounding import words as w

STATISTICS = {
    "sum_over": "the total",
    "mean_over": "the mean",
    "min_over": "the lowest",
    "max_over": "the highest",
    "first_over": "the earliest",
    "last_over": "the latest",
    "spread_over": "the standard deviation of",
    "slope_over": "the change per {tick} in",
    "distinct_over": "the number of different values of",
}
MOMENT = re.compile(
    r"(?:the )?(?:date|time|day|moment)(?: and time)? (?:of|when|[ao][tn] which) |when "
)
"""How the description of a cut-off may begin."""


class Reader(NamedTuple):
    """How the sentence around a window words the window's parts."""

    value: Callable[[Node], str]
    condition: Callable[[Node], str]
    is_condition: Callable[[Node], bool]


class WindowWords:
    def __init__(
        self, window: Call, grounding: Grounding, labels: Mapping[str, str], read: Reader
    ) -> None:
        self.window, self.read, self.span = window, read, span_of(window) or Span.of("all")
        self.table = tables_of(columns_of(window), grounding.links)[0]
        self.link = grounding.links[self.table]
        self.value, self.filter = split_filter(window, read.is_condition)
        tick, clock = tick_of(window, grounding), self.link.time
        self.tick, self.ticks = (
            (tick, f"{tick}s") if tick else (f"unit of {clock}", f"units of {clock}")
        )
        self.cutoff = _cutoff(self.link.cutoff, grounding, labels)
        self.is_clock = stands_for_events(self.value, grounding)
        names = columns_of(self.value)
        # A label that is more than a header, and that no other table has, says whose it is.
        is_plain = all(labels[n] not in (n, n.partition(".")[2]) for n in names)
        is_shared = any(labels[a] == labels[b] for a in names for b in labels if a != b)
        self.needs_table = self.link.own or is_shared or not (is_plain or self.link.long)

    def phrase(self, again: bool = False) -> str:
        """With `again`, the cut-off has been named already."""
        operator, before = self.window.operator, "before it" if again else f"before {self.cutoff}"
        is_flag = self.read.is_condition(self.value)
        if operator.startswith("time_since"):
            return self._age(operator.removeprefix("time_since_"))
        if operator == "value_ago":
            return self._ago(before)
        if operator == "count_over" or (
            is_flag and operator in ("sum_over", "mean_over", "share_over")
        ):
            kind = "number" if operator in ("count_over", "sum_over") else "share"
            return self._tally(kind, before, is_flag and operator != "count_over")
        if operator == "share_over":
            return self._tally("share", before, True)
        if operator == "distinct_over" and self.is_clock:
            return f"the number of different times of {self._events(before)}"
        what = f"{STATISTICS[operator].format(tick=self.tick)} {self.read.value(self.value)}"
        if self.needs_table or self.filter or self.span.unit == "events":
            return f"{what} across {self._events(before)}"
        return f"{what} {self.when(before)}".strip()

    def when(self, before: str, alone: bool = False) -> str:
        if not self.link.time:
            return ""
        if self.span.unit == "all":
            return f"over all time {before}" if alone else before
        if self.span.unit == "events":
            return f"among the last {self.span.amount:g} {before}"
        return f"in the {self._length().removeprefix('1 ')} {before}"

    def _events(self, before: str) -> str:
        events = f"{self._noun(plural=True)}{self._whose(self.filter)}"
        if self.span.unit == "events":
            return f"the last {self.span.amount:g} {events} {before}"
        when = self.when(before)
        if self.span.unit == "all":
            return f"all {events}{',' * bool(self.filter and when)} {when}".strip()
        return f"{events}{',' * bool(self.filter)} {when}"

    def _tally(self, kind: str, before: str, is_test: bool) -> str:
        if is_test:
            whose = self._whose(self.value)
            among = f" among those{self._whose(self.filter)}" if self.filter else ""
            events = f"{self._noun(plural=True)}{whose}{among}"
        elif self.is_clock:
            events = f"{self._noun(plural=True)}{self._whose(self.filter)}"
        else:
            events = f"{self._known(plural=True)}{self._whose(self.filter)}"
        has_clause = is_test or self.filter or self.span.unit == "events"
        when = self.when(before)
        return f"the {kind} of {events}{',' * bool(has_clause and when)} {when}".strip()

    def _age(self, which: str) -> str:
        event = self._noun(plural=False) if self.is_clock else self._known(plural=False)
        return f"the number of {self.ticks} since the {which} {event}{self._whose(self.filter)}"

    def _ago(self, before: str) -> str:
        value = self.read.value(self.value)
        if self.span.unit == "events":
            events = f"{self._noun(plural=True)}{self._whose(self.filter)}"
            return f"{value} at the earliest of the last {self.span.amount:g} {events} {before}"
        source = f" in {self._noun(plural=True)}" if self.needs_table or self.filter else ""
        return f"{value}{source}{self._whose(self.filter)}, as it was {self._length()} {before}"

    def _length(self) -> str:
        length = self.window.args[-1]
        stated = length.value if isinstance(length, Constant) else ""
        if self.span.unit != "ticks":
            return str(stated).strip().lower()
        return f"{self.span.amount:g} {self.tick if self.span.amount == 1 else self.ticks}"

    def _whose(self, condition: Node | None) -> str:
        if condition is None:
            return ""
        if isinstance(condition, Column):
            return f" flagged as {self.read.value(condition)}"
        opens_with_column = isinstance(condition, Call) and isinstance(condition.args[0], Column)
        is_test = isinstance(condition, Call) and condition.operator not in ("not", "and", "or")
        opener = "whose" if opens_with_column and is_test else "where"
        return f" {opener} {self.read.condition(condition)}"

    def _known(self, plural: bool) -> str:
        if self.link.long:
            return f"record{'s' * plural} of {self.read.value(self.value)}"
        return f"{self._noun(plural)} with a known {self.read.value(self.value)}"

    def _noun(self, plural: bool) -> str:
        """What the table's rows are: "payments", or "weather records" if its name is no plural."""
        if self.link.own:
            whose = f" of the same {' and '.join(self.link.on)}" if self.link.on else ""
            return f"earlier row{'s' * plural}{whose}"
        *first, last = w.split(self.table) or [self.table]
        if w.is_plural(last) and not self.link.long:
            return " ".join([*first, last if plural else w.stem(last)])
        return " ".join([*first, w.stem(last), "record" + "s" * plural])


def split_filter(window: Call, is_condition: Callable[[Node], bool]) -> tuple[Node, Node | None]:
    """What a window aggregates, and the condition that picks its events."""
    match window.args[0]:
        case Call("only_if", (value, condition)):
            return value, condition
        case Call("*", sides) if (
            window.operator == "sum_over" and sum(map(is_condition, sides)) == 1
        ):
            value, condition = sorted(sides, key=is_condition)
            return value, condition
    return window.args[0], None


def stands_for_events(node: Node, grounding: Grounding) -> bool:
    """Whether it is a related table's time or key, which every event has."""
    table, _, name = node.name.partition(".") if isinstance(node, Column) else ("", "", "")
    link = grounding.links.get(table)
    return bool(link and name in (link.time, *link.keys))


def tick_of(window: Call, grounding: Grounding) -> str | None:
    """The name of the unit of a window's clock, if it has one."""
    unit = clock_unit(window, grounding)
    return unit.text if unit.scale == 1 and len(unit.terms) == 1 else None


def _cutoff(name: str | None, grounding: Grounding, labels: Mapping[str, str]) -> str:
    column = grounding.columns.get(name or "")
    if column is None or column.role != "time":
        return "the cut-off"
    label = labels[column.name]
    if label == column.name or MOMENT.match(label):
        return MOMENT.sub("", label, count=1)
    return f"the {label.removeprefix('the ')}"
