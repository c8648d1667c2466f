"""Proposes shapes: first of each column and named formula, and then of the pairs that interact."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, combinations, islice, permutations
from typing import Any

import numpy as np

from kgfe.engine import axes
from kgfe.engine.binning import monotone
from kgfe.engine.design import MAX_LEVELS
from kgfe.engine.shape_bases import MOST_STEPS
from kgfe.formula import Call, Column, Node, call, canonical, operators_of
from kgfe.formula.operators.shapes import PER_CLASS, directed
from kgfe.formula.tree import core, is_shape
from kgfe.knowledge.columns import Place
from kgfe.proposers import transformations as make
from kgfe.proposers.operands import Operand
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext, with_defaults
from kgfe.proposers.target_patterns import cutoff_flags
from kgfe.proposers.transformations import Nodes, round_robin
from kgfe.scoring.screens.histograms import strengths
from kgfe.scoring.screens.screen import best_first

MAX_SINGLES = 60
MAX_CROSS_LEVELS = 150
FORMULAS_A_ROUND = 6
"""How many ratios, products and differences get a curve in a round."""


class ShapeProposer(Proposer):
    name = "shapes"

    def __init__(self, context: SearchContext, paired: int, pairs: int, binned: bool) -> None:
        self.context, self.operands = context, context.operands
        self.paired, self.pairs, self.binned = paired, pairs, binned
        plain = filter(self.operands.inference.is_plain_number, context.barred)
        names = strengths(context.sample, [*context.columns, *plain])
        columns = (self.operands[Column(name)] for name in names)
        self.columns = [a for a in columns if a.kind != "time" and a.levels != 1]
        self.formulas: dict[Node, bool] = {}
        """Those of the graph and of history, and whether each is favoured."""
        self.scores: dict[Node, float] = {}
        self.offered: set[Node] = set()

    def propose(self, round: int) -> list[Proposal]:
        if not self.context.shapes:
            return []
        jumps = self._new(self._jumps()) if round == 1 and not self.binned else []
        shape = self._bins if self.binned else self._single
        nodes = self._new(node for a in self._inputs() for node in shape(a))
        nodes = nodes if len(nodes) <= MAX_SINGLES else self._best(nodes, MAX_SINGLES)
        if round and not self.binned:
            nodes += self._best(self._new(self._tables()), self.pairs)
            nodes += self._best(self._new(self._curved_pairs()), FORMULAS_A_ROUND)
        self.offered.update(nodes)
        return [Proposal(node, direct=True, favoured=True) for node in jumps] + [
            Proposal(node, favoured=self.formulas.get(core(node), False)) for node in nodes
        ]

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        for each in outcomes:
            if each.score is None:
                continue
            node, favoured = core(each.formula), each.proposal.favoured
            self.scores[node] = self.scores.get(node, 0.0) + each.score
            if self.binned:
                is_ingredient = bool(self.operands.inference.matches(node))
            else:
                is_ingredient = each.agent == "concepts"
            if is_ingredient or (each.agent == "history" and each.score):
                self.formulas.setdefault(node, favoured)

    def _new(self, nodes: Iterable[Node]) -> list[Node]:
        forms = (form for node in nodes for form in self._forms(canonical(node)))
        allowed = (node for node in forms if node.operator in self.context.operators)
        return [node for node in dict.fromkeys(allowed) if node not in self.offered]

    def _forms(self, node: Node) -> list[Call]:
        """The formula itself, or if it is a shape and the classes are many, one for each class."""
        if not isinstance(node, Call):
            return []
        sample = self.context.sample
        if not is_shape(node) or len(sample.target.classes) <= 2:
            return [node]
        classes = sample.classes * (node.operator in PER_CLASS)
        return [call(f"class_{node.operator}", *node.args, name) for name in classes]

    def _best(self, nodes: Sequence[Node], count: int) -> list[Node]:
        ranked = best_first(self.context.estimate(nodes))
        return [node for node in ranked if ranked[node] > 0][:count]

    def _inputs(self) -> list[Operand]:
        """Columns and formulas: by turns the strongest alone, and those that helped most."""
        formulas = [self.operands[node] for node in self.formulas]
        helped = [a for a in chain(self.columns, formulas) if self.scores.get(a.node)]
        helped.sort(key=lambda a: -self.scores[a.node])
        return list(dict.fromkeys(chain(round_robin([self.columns, helped]), formulas)))

    def _single(self, a: Operand) -> Nodes:
        if a.kind == "key":
            # The model has a coefficient for each level already, unless it reads them as numbers.
            if a.levels > (MAX_LEVELS if self._is_one_hot(a) else 2):
                yield call("effect", a.node)
        elif place := self._place(a):
            yield call("place_map", Column(place.latitude), Column(place.longitude))
        elif not _is_key(a):
            yield call(directed("curve", self.context.direction(a.node)), *self._coded(a))

    def _place(self, a: Operand) -> Place | None:
        """The place of which it is a coordinate, unless one of the two must be monotone."""
        for place in self.context.places:
            names = {place.latitude, place.longitude}
            if a.node in set(map(Column, names)) and names.isdisjoint(self.context.monotone):
                return place
        return None

    def _jumps(self) -> Nodes:
        """Where the target jumps: in a column's own curve, or if in one group only, as a flag."""
        inputs = [a for a in self._inputs() if a.kind != "coordinate"][:MAX_SINGLES]
        jumps = defaultdict[Node, set[Node]](set)
        for flag in cutoff_flags(inputs, self.context.sample):
            match flag:
                case Call("*", conditions):
                    yield Call("and", conditions)
                case Call(_, (operand, threshold)) if not self.context.direction(operand):
                    jumps[operand].add(threshold)
        for operand, found in jumps.items():
            self.offered.add(call("curve", operand))
            yield call(
                "stepped_curve", operand, *sorted(found, key=lambda at: getattr(at, "value", 0))
            )

    def _bins(self, a: Operand) -> Nodes:
        """Weights of evidence for two classes, and otherwise bands that are fitted together."""
        classes = self.context.sample.target.classes
        if a.kind == "key":
            yield call("category_woe" if classes else "effect", a.node)
        else:
            direction = self.context.direction(a.node) or self._trend(a.node)
            yield call(directed("woe" if classes else "bins", direction), *self._coded(a))

    def _coded(self, a: Operand) -> list[Node | float]:
        """The operand, and the values that get a slot of their own unless it must be monotone."""
        is_free = a.columns.isdisjoint(self.context.monotone)
        return [a.node, *self.operands.possible_codes(a.node) * is_free]

    def _trend(self, node: Node) -> int:
        """The direction in which monotone bins explain more of the target."""
        sample = self.context.sample
        values, target = sample.evaluate.numbers(node), sample.target
        axis = axes.steps(values, MOST_STEPS)
        slots = axis.locate(values)[0]
        sizes, sums = (
            np.bincount(slots, each, len(axis))[: axis.ordinary]
            for each in (target.weights, target.weights * target.values)
        )
        means = sums / (sizes + 1e-300)
        return min((1, -1), key=lambda way: sizes @ (means - monotone(means, sizes, way)) ** 2)

    def _is_one_hot(self, a: Operand) -> bool:
        inputs = self.context.sample.inputs
        names = [inputs.names[at] for at in inputs.categorical]
        return not isinstance(a.node, Column) or a.node.name in names

    def _leading_pairs(self) -> list[tuple[Operand, Operand]]:
        """A monotone column is in none."""
        free = (a for a in self._inputs() if a.columns.isdisjoint(self.context.monotone))
        pairs = combinations(islice(filter(self._can_pair, free), self.paired), 2)
        return [(a, b) for a, b in pairs if a.columns.isdisjoint(b.columns)]

    def _tables(self) -> Nodes:
        for a, b in self._leading_pairs():
            if not (_is_key(a) or _is_key(b)):
                yield call("surface", a.node, b.node)
            elif _is_key(a) != _is_key(b):
                yield call("curve_by", *(x.node for x in sorted((a, b), key=_is_key)))
            elif a.levels * b.levels <= MAX_CROSS_LEVELS:
                yield call("effect", call("cross", a.node, b.node))

    def _curved_pairs(self) -> Nodes:
        """Curves of two columns' ratio, product and difference, as far as units allow."""
        for a, b in self._leading_pairs():
            if all(self._is_known_number(x) for x in (a, b)):
                ratios = (make.ratio(*pair, always_defined=True) for pair in permutations((a, b)))
                joined = [*islice(chain(*ratios), 1), *make.product(a, b)]
                joined += make.difference(a, b) if self.operands.comparable(a, b) else ()
                yield from (call("curve", node) for node in joined)

    def _is_known_number(self, a: Operand) -> bool:
        return a.plain and not _is_key(a) and a.columns.isdisjoint(self.context.barred)

    def _can_pair(self, a: Operand) -> bool:
        """A coordinate is left to its map. The day of the month would only name dates."""
        columns = self.context.grounding.columns
        is_day = "day" in operators_of(a.node) or any(
            columns[name].is_a("DayOfMonth") for name in a.columns & columns.keys()
        )
        return a.kind != "coordinate" and not is_day


def _is_key(a: Operand) -> bool:
    return a.kind in ("key", "flag") or a.levels == 2


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    chosen = with_defaults("Shapes", settings, paired=18, pairs=20, binned=False)
    return ShapeProposer(context, **chosen)
