"""What a related table offers to aggregate, and the aggregates worth trying. Reads no target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kgfe.engine.design import as_typed
from kgfe.engine.events import Events
from kgfe.engine.values import Evaluator
from kgfe.features.histories import as_found
from kgfe.formula import Column, Keys, Node, call
from kgfe.formula.arrays import as_keys
from kgfe.formula.links import ALL
from kgfe.knowledge.columns import GroundedColumn
from kgfe.proposers.history.window_choice import Spacing
from kgfe.proposers.operands import common_labels
from kgfe.proposers.transformations import Nodes

GLANCE_EVENTS = 20_000
MAX_LEVELS = 8
MIN_LEVEL_SHARE = 0.02
SUMMARIES = ("mean_over", "sum_over", "max_over", "min_over", "spread_over", "slope_over")


@dataclass(frozen=True)
class EventSeries:
    """A row formula on one related table."""

    node: Node
    kind: Literal["amount", "flag", "key", "time"]
    """A flag is 1 or 0. The time stands for the events themselves."""
    spacing: Spacing
    clock: Column
    """The column that every event has."""
    sparse: bool = False
    """Whether it is measured at times of its own, so that being measured says something."""
    now: Column | None = None
    """The main table's column for the same quantity."""

    def first_look(self) -> Nodes:
        """A few aggregates of each kind, the likeliest first."""
        x, spacing = self.node, self.spacing
        few = spacing.few(4)
        short, middle = few[0], few[(len(few) - 1) // 2]
        spread = (*few, *spacing.counts[1:2])
        if self.kind == "time":
            yield from (call(since, x) for since in ("time_since_last", "time_since_first"))
            yield from (call("count_over", x, window) for window in few)
            yield from (call("distinct_over", x, window) for window in few * spacing.tied)
        elif self.kind == "key":
            yield from (call("distinct_over", x, window) for window in (middle, ALL))
        elif self.kind == "flag":
            yield from (call("share_over", x, window) for window in spread)
            yield from (call("sum_over", x, window) for window in (middle, ALL))
        else:
            yield (last := call("last_over", x, ALL))
            yield from (call(how, x, window) for window in spread for how in SUMMARIES[:2])
            yield from (call(how, x, window) for how in SUMMARIES[2:] for window in (middle, ALL))
            usual = call("mean_over", x, ALL)
            yield call("-", call("mean_over", x, middle), usual)
            yield call("-", last, call("first_over", x, ALL))
            if self.now:
                yield from (call("-", self.now, other) for other in (last, usual))
                yield call("-", self.now, call("mean_over", x, short))
        if self.sparse:
            yield from (call("count_over", x, ALL), call("time_since_last", x))
        if self.kind in ("amount", "flag"):
            yield from (call("value_ago", x, period) for period in spacing.periods)

    def closer_look(self) -> Nodes:
        """Every aggregate over every window, and how the recent differs from the usual."""
        x, every, few = self.node, self.spacing.every, self.spacing.few(5)
        if self.kind == "key":
            yield from (call("distinct_over", x, window) for window in self.spacing.few(7))
            return
        level = {"time": "count_over", "flag": "share_over", "amount": "mean_over"}[self.kind]
        others = SUMMARIES[1:] if self.kind == "amount" else ["sum_over"] * (self.kind == "flag")
        yield from (call(level, x, window) for window in every)
        yield from (call(how, x, w) for w in (*few, *self.spacing.counts[::2]) for how in others)
        pairs = [
            (a, b) for at, a in enumerate(few) for b in dict.fromkeys([*few[at + 2 : at + 3], ALL])
        ]
        for recent, usual in (pair for pair in pairs if pair[0] != ALL):
            yield call(
                "/" if self.kind == "time" else "-", call(level, x, recent), call(level, x, usual)
            )
        if self.kind == "flag":
            yield from (
                call("last_over", x, ALL),
                call("time_since_last", self.where(self.clock, x)),
            )
        if self.kind == "amount":
            yield call("first_over", x, ALL)
            yield from (call("-", call("last_over", x, ALL), call(level, x, w)) for w in few)
            yield from (call("-", self.now, call(level, x, w)) for w in few if self.now)

    def within(self, condition: "EventSeries") -> Nodes:
        """Totals and means of the events that meet a condition."""
        chosen = self.where(self.node, condition.node)
        return (
            call(how, chosen, window) for window in self.spacing.few(3) for how in SUMMARIES[:2]
        )

    def against(self, other: "EventSeries") -> Nodes:
        """How it compares with a like amount of the same event, as a payment does with a bill."""
        for node in (call(sign, self.node, other.node) for sign in "-/"):
            yield call("last_over", node, ALL)
            yield from (call("mean_over", node, window) for window in self.spacing.few(3))
            yield from (call(how, node, ALL) for how in ("min_over", "max_over"))

    @staticmethod
    def where(value: Node, condition: Node) -> Node:
        return call("only_if", value, condition)


def series_of(
    events: Events, columns: Sequence[GroundedColumn], evaluate: Evaluator, main: Sequence[str]
) -> Iterator[EventSeries]:
    """The series of these columns of a table. `main` names the usable columns of the main one."""
    link = events.link
    clock = Column(f"{events.name}.{link.time or link.keys[0]}")
    yield EventSeries(clock, "time", usual := Spacing.of(clock, evaluate), clock)
    for column in columns:
        node, own = Column(column.name), column.name.partition(".")[2]
        if own in (*link.keys, link.time) or column.role in ("calendar", "coordinate"):
            continue
        if column.role == "time":  # such as a due date, of which the days late are wanted
            yield from [EventSeries(call("-", clock, node), "amount", usual, clock)] * link.dated
            continue
        cells = events.cells(column.name)
        values = as_typed(
            as_found(cells.iloc[:: 1 + len(cells) // GLANCE_EVENTS].to_frame()), column.name
        )
        sparse = len(cells) < len(events.frame) or cells.isna().mean() > 0.2
        spacing = Spacing.of(node, evaluate) if sparse or own == link.target else usual
        now = Column(own) if own in main else None
        if isinstance(values, Keys) or column.role in ("category", "identifier"):
            keys = as_keys(values)
            labels = common_labels(keys, MIN_LEVEL_SHARE) * (column.role != "identifier")
            if len(keys.labels) > 2:
                yield EventSeries(node, "key", spacing, clock, sparse)
            for label in labels[: 1 if len(keys.labels) == 2 else MAX_LEVELS] * (
                len(keys.labels) > 1
            ):
                yield EventSeries(call("==", node, label), "flag", spacing, clock)
        elif len(distinct := np.unique(values[~np.isnan(values)])) > 1:
            is_flag = distinct.tolist() == [0, 1]
            yield EventSeries(node, "flag" if is_flag else "amount", spacing, clock, sparse, now)
        elif sparse and len(distinct):
            yield EventSeries(node, "time", spacing, clock)
