"""Finds features that only identify the training period, and so will fail on later rows."""

from functools import cached_property

import numpy as np

from kgfe.diagnostics.association import association
from kgfe.engine.clock import MOVES_WITH, find_clock, moving_with, times_of
from kgfe.engine.dataset import Dataset
from kgfe.engine.design import as_typed
from kgfe.formula import Call, Column, Keys, Node, columns_of, reads_events
from kgfe.formula.tree import is_window
from kgfe.knowledge.columns import Grounding

CYCLE_DAYS = {
    "time_of_day": 1,
    "hour": 1,
    "weekday": 7,
    "day": 31,
    "month": 365,
    "day_of_year": 365,
}
MIN_CYCLES = 1.5
"""With fewer, a month is one stretch of the training period and not a season."""
LATEST = 1 / 6
GLANCE_ROWS = 500
PICKS = ("first_over", "last_over", "min_over", "max_over", "mean_over", "value_ago")
"""The windows that give a time, if they are of times."""


class DateCheck:
    def __init__(self, dataset: Dataset, grounding: Grounding) -> None:
        self.dataset, self.table, self.columns = dataset, dataset.table, grounding.columns
        self.links = grounding.links
        self.clock = dataset.structure.clock or self._idle_clock(grounding)
        self.times = times_of(self.table, self.clock) if self.clock else np.empty(0)

    def _idle_clock(self, grounding: Grounding) -> tuple[str, ...]:
        """A date column that the folds ignore. Later rows will still have later dates."""
        clock = find_clock(self.table, grounding, self.dataset.splitter.groups).columns
        return clock if clock and self.table.holds_dates(clock[0]) else ()

    def reads_the_date(self, node: Node) -> bool:
        """Whether a formula reads the date itself, and not a season or a gap between dates."""
        if not self.clock:
            return False
        if not isinstance(node, Call):
            return isinstance(node, Column) and node.name in self._dates
        if is_window(node):
            return self._is_moment(node)
        if node.operator in CYCLE_DAYS and self.reads_the_date(node.args[0]):
            span = np.nanmax(self.times) - np.nanmin(self.times)
            return bool(span < MIN_CYCLES * CYCLE_DAYS[node.operator])
        if node.operator == "-" and all(map(self._is_moment, node.args)):
            return False
        return any(map(self.reads_the_date, node.args))

    def is_dated(self, node: Node) -> bool:
        return bool(self.clock) and (self.reads_the_date(node) or self._has_expired(node))

    def _has_expired(self, node: Node) -> bool:
        """Whether a formula is constant in the latest rows, and reads a column that trends.

        History expires too if it only moves with the clock, as a count of all earlier days does.
        """
        values = self.dataset.evaluator()(node)
        latest = (values.codes if isinstance(values, Keys) else values)[self._latest]
        if reads_events(node) and not isinstance(values, Keys):
            some = slice(None, None, 1 + len(values) // GLANCE_ROWS)
            trend = association(values[some], self.times[some])
            return trend > MOVES_WITH or bool((latest == latest[0]).all() or np.isnan(latest).all())
        return len(np.unique(latest)) == 1 and any(
            association(as_typed(self.table, name), self.times) > MOVES_WITH
            for name in columns_of(node)
            if name in self.table.frame
        )

    def _is_moment(self, node: Node) -> bool:
        if isinstance(node, Call) and node.operator in PICKS:
            return node.args[0] in [Column(f"{name}.{to.time}") for name, to in self.links.items()]
        if isinstance(node, Call):
            return node.operator == "year"
        if isinstance(node, Column) and node.name in (to.cutoff for to in self.links.values()):
            return True
        column = self.columns.get(node.name) if isinstance(node, Column) else None
        return bool(column and (column.role == "time" or column.is_a("CalendarYear")))

    @cached_property
    def _dates(self) -> set[str]:
        """The clock, and the dates and years that move with it."""
        moments = [name for name in self.columns if self._is_moment(Column(name))]
        moments = [n for n in moments if self.table.holds_dates(n) or self.table.holds_numbers(n)]
        return {*self.clock[:1], *moving_with(self.table, self.clock, moments)}

    @cached_property
    def _latest(self) -> np.ndarray:
        return self.times >= np.nanquantile(self.times, 1 - LATEST, method="lower")
