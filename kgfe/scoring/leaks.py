"""Columns that give the target away, alone or in pairs."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np

from kgfe.formula import Call, Column, Evaluator, Keys, Node, Table
from kgfe.scoring.association import gives_away, reproduction
from kgfe.scoring.problem import Problem, as_typed
from kgfe.scoring.screen import balanced_sample

CHECK_ROWS = 2_000
GLANCE_ROWS = 120
PAIRED_COLUMNS = 40
SUSPECT = 0.85


class LeakCheck:
    def __init__(self, problem: Problem) -> None:
        rows, _ = balanced_sample(problem.target, problem.rows, CHECK_ROWS, problem.seed)
        rows = np.random.default_rng(problem.seed).permutation(rows)
        self.target = problem.target.values[rows]
        self.table = Table(problem.table.frame.iloc[rows])
        self.evaluate = Evaluator(self.table)

    def __call__(self, node: Node) -> bool:
        if isinstance(node, Column):
            return gives_away(as_typed(self.table, node.name), self.target)
        return gives_away(self.evaluate(node, remember=False), self.target)

    def among(self, nodes: Sequence[Node]) -> list[Node]:
        """The formulas that leak. A glance at a few rows clears nearly all at once."""
        values = [self.evaluate(node, remember=False) for node in nodes]
        numeric = [each.codes if isinstance(each, Keys) else each for each in values]
        glance = np.array([each[:GLANCE_ROWS] for each in numeric])
        return [node for node in self._suspects(nodes, glance) if self(node)]

    def sweep(self, names: Sequence[str]) -> list[Node]:
        """Leaks among the columns and their plain pairs, whether or not a search would try them."""
        alone: list[Node] = [Column(name) for name in names if self(Column(name))]
        rest = [name for name in names if Column(name) not in alone]
        return alone + list(self._pairs(rest))

    def _pairs(self, names: Sequence[str]) -> Iterator[Node]:
        names = [name for name in names if not isinstance(as_typed(self.table, name), Keys)]
        if len(names) < 2:
            return
        columns = np.array([self.table.numbers(name) for name in names])
        dated = [self.table.frame[name].dtype.kind == "M" for name in names]
        first = np.argsort(-(reproduction(columns, self.target) + dated), kind="stable")
        pairs = np.array(list(combinations(sorted(first[:PAIRED_COLUMNS]), 2)))
        left, right = columns[:, :GLANCE_ROWS][pairs.T]
        found = set()
        for symbol, join in ("-", np.subtract), ("+", np.add), ("*", np.multiply), ("/", np.divide):
            with np.errstate(all="ignore"):
                glance = join(left, right)
            for a, b in self._suspects(pairs.tolist(), glance):
                node = Call(symbol, (Column(names[a]), Column(names[b])))
                if (a, b) not in found and self(node):
                    found.add((a, b))
                    yield node

    def _suspects(self, items: Sequence, glance: np.ndarray) -> list:
        if not len(items):
            return []
        closeness = reproduction(glance, self.target[:GLANCE_ROWS])
        allowance = 2 * np.isnan(glance).mean(axis=1)
        return list(compress(items, closeness + allowance > SUSPECT))
