"""Columns that give the target away, alone or in pairs."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, compress

import numpy as np
import pandas as pd
from scipy.stats import pearsonr, rankdata

from kgfe.diagnostics.association import GIVES_AWAY, MIN_ROWS, gives_away, reproduction
from kgfe.engine.dataset import Dataset
from kgfe.engine.design import as_typed
from kgfe.formula import Call, Column, Keys, Node, Numbers, reads_events
from kgfe.formula.arrays import Rows
from kgfe.scoring.row_sample import balanced_sample

CHECK_ROWS = 2_000
PRECHECK_ROWS = 120
PAIRED_COLUMNS = 40
SUSPECT = 0.85
NEARLY_SEPARATES = 0.85
"""For two classes, about a Gini of 0.99 from one column."""
NEAR_COPY = 0.994
EXACT = 0.99
"""The limit for a formula in a regression. It is high, since a physical law is no leak."""
PURITY, COVERAGE = 0.97, 0.3
"""The share of a column's filled rows that have the event, and of the events that are filled."""
MIN_EVENTS = 20
MAX_EVENT_SHARE = 0.7


class LeakCheck:
    """Tests columns and formulas against the target, on a sample of the rows."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        # Take one row for each entity and target, or its constant columns would seem to leak.
        repeats = pd.DataFrame({"of": dataset.splitter.clusters, "y": dataset.target.values})
        distinct = dataset.rows[~repeats.duplicated().to_numpy()]
        rows, _ = balanced_sample(dataset.target, distinct, CHECK_ROWS, dataset.seed)
        self.rows = np.random.default_rng(dataset.seed).permutation(rows)
        self.target = dataset.target.values[self.rows]
        self.evaluate = dataset.evaluator(rows=self.rows)
        self.table = self.evaluate.table

    def is_leak(self, node: Node) -> bool:
        """A formula leaks only if it is nearly exact, since a good one may come close."""
        classes = self.dataset.target.classes
        if not isinstance(node, Column):
            values = self.evaluate(node, remember=False)
            exact = gives_away(values, self.target, GIVES_AWAY if classes else EXACT)
            return exact and not (reads_events(node) and self._only_persists(node))
        if node.name in self.dataset.structure.clock:
            return False
        values = as_typed(self.table, node.name)
        limit = NEARLY_SEPARATES if len(classes) == 2 else GIVES_AWAY
        if gives_away(values, self.target, limit) or self._follows_the_event(values):
            return True
        return not classes and (self._is_near_copy(node) or self._is_band(values))

    def _follows_the_event(self, values: Numbers | Keys) -> bool:
        """Whether it is filled in only once the outcome is known, as an amount recovered is."""
        filled = _is_filled(values.codes if isinstance(values, Keys) else values)
        if filled.sum() < MIN_EVENTS or np.ptp(self.target) == 0:
            return False
        event = _is_filled(self.target)
        both = (filled & event).sum()
        return bool(
            max(event.mean(), filled.mean()) <= MAX_EVENT_SHARE
            and both >= PURITY * filled.sum()
            and both >= COVERAGE * event.sum()
        )

    def _is_band(self, values: Numbers | Keys) -> bool:
        """Whether a column is the target cut into bands, as a letter grade is a score's."""
        codes = values.codes if isinstance(values, Keys) else pd.factorize(values)[0]
        count = codes.max(initial=0) + 1
        if not 3 <= count <= len(codes) / MIN_EVENTS:
            return False
        order = np.argsort(self.target[codes >= 0], kind="stable")
        ends = np.flatnonzero(np.diff(codes[codes >= 0][order]))
        if len(ends) != count - 1:
            return False
        ordered = self.target[codes >= 0][order]
        return bool(np.diff(ordered)[ends].sum() < 0.1 * np.ptp(ordered[[ends[0], ends[-1] + 1]]))

    @cached_property
    def _first_in_order(self) -> Rows:
        """The first rows by entity, then by time."""
        splitter = self.dataset.splitter
        entities = splitter.clusters if self.dataset.structure.series else splitter.groups
        keys = [each for each in (splitter.times, entities) if each is not None]
        return np.lexsort([self.dataset.rows, *keys])[:CHECK_ROWS]

    def _only_persists(self, node: Node) -> bool:
        """Whether history is close to the target only because the target seldom changes much."""
        order, splitter = self._first_in_order, self.dataset.splitter
        if not self.dataset.target.classes:
            return not self._is_near_copy(node)
        values = np.nan_to_num(self.dataset.evaluator().numbers(node)[order], nan=-1e300)
        follows = np.diff(splitter.clusters[order]) == 0 if self.dataset.structure.series else True
        changes = follows & (np.diff(self.dataset.target.values[order]) != 0)
        return bool(changes.any() and (np.diff(values)[changes] == 0).mean() > 0.5)

    def _is_near_copy(self, node: Node) -> bool:
        """Whether it changes from row to row as the target does, which a lag of it does not."""
        if isinstance(node, Column) and not self.dataset.table.holds_numbers(node.name):
            return False
        order, values = self._first_in_order, self.dataset.evaluator().numbers(node)
        steps = np.diff([values[order], self.dataset.target.values[order]])
        steps = steps[:, ~np.isnan(steps[0])]
        if steps.shape[1] < max(MIN_ROWS, len(order) / 4) or not steps.std(axis=1).all():
            return False
        # Ranks too, or a few huge values would decide.
        both = steps, rankdata(steps, axis=1)
        return all(abs(pearsonr(*each).statistic) >= NEAR_COPY for each in both)

    def among(self, nodes: Sequence[Node]) -> list[Node]:
        """The formulas that leak. A first check on a few rows clears most of them."""
        values = [self.evaluate(node, remember=False) for node in nodes]
        numeric = [each.codes if isinstance(each, Keys) else each for each in values]
        sample = np.array([each[:PRECHECK_ROWS] for each in numeric])
        return [node for node in self._suspects(nodes, sample) if self.is_leak(node)]

    def sweep(self, names: Sequence[str]) -> list[Node]:
        """Leaks among the columns and their plain pairs, whether or not a search would try them."""
        alone: list[Node] = [Column(name) for name in names if self.is_leak(Column(name))]
        rest = [name for name in names if Column(name) not in alone]
        return alone + list(self._pairs(rest))

    def _pairs(self, names: Sequence[str]) -> Iterator[Node]:
        """The leaks among sums, differences, products and ratios of the strongest columns."""
        names = [name for name in names if not isinstance(as_typed(self.table, name), Keys)]
        if len(names) < 2:
            return
        columns = np.array([self.table.numbers(name) for name in names])
        dated = [self.table.holds_dates(name) for name in names]
        first = np.argsort(-(reproduction(columns, self.target) + dated), kind="stable")
        pairs = np.array(list(combinations(sorted(first[:PAIRED_COLUMNS]), 2)))
        left, right = columns[:, :PRECHECK_ROWS][pairs.T]
        found = set()
        for symbol, join in ("-", np.subtract), ("+", np.add), ("*", np.multiply), ("/", np.divide):
            with np.errstate(all="ignore"):
                sample = join(left, right)
            for a, b in self._suspects(pairs.tolist(), sample):
                node = Call(symbol, (Column(names[a]), Column(names[b])))
                if (a, b) not in found and self.is_leak(node):
                    found.add((a, b))
                    yield node

    def _suspects(self, items: Sequence, sample: np.ndarray) -> list:
        """The items that come close to the target in `sample`, or are often missing there."""
        if not len(items):
            return []
        closeness = reproduction(sample, self.target[:PRECHECK_ROWS])
        allowance = 2 * np.isnan(sample).mean(axis=1)
        return list(compress(items, closeness + allowance > SUSPECT))


def _is_filled(values: np.ndarray) -> np.ndarray:
    """The rows whose value is neither missing nor the commonest one."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    return (codes != np.bincount(codes).argmax()) & ~np.isnan(values)
