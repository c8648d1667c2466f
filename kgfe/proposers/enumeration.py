"""Typed enumeration: single columns, then pairs, then a beam of the best so far."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from kgfe.formula import Call, Column, Constant, Node, call
from kgfe.proposers import transformations as make
from kgfe.proposers.operands import Operand
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext, with_defaults
from kgfe.proposers.target_patterns import cutoff_flags, ordering_statistics
from kgfe.proposers.transformations import MAX_OPERATORS, Nodes, round_robin

MAX_BARRED_SHOWN = 20
INGREDIENTS = ("concepts", "history")
"""The agents whose formulas serve as operands."""
CYCLES = {"HourOfDay": 24, "DayOfWeek": 7, "MonthOfYear": 12, "DayOfYear": 365.25}
CYCLES_OF_PARTS = {"hour": 24, "weekday": 7, "month": 12, "day_of_year": 365.25, "bearing": 360}


class Enumerator(Proposer):
    name = "enumeration"

    def __init__(self, context: SearchContext, budget: int, beam: int) -> None:
        self.context, self.budget, self.width = context, budget, beam
        self.operands, self.linear = context.operands, context.linear
        self.columns = [self.operands[Column(name)] for name in context.relevance]
        self.known: list[Operand] = []
        """The graph's best formulas, which serve as operands beside the columns."""
        self.scores: dict[Node, float] = {}
        self.extended: set[Node] = set()
        self.seen: set[Node] = set()

    def propose(self, round: int) -> list[Proposal]:
        if self.context.shapes:
            # Shapes do the rest, and pairs are tried again on what the shapes leave.
            streams = [self._pairs(), self._groups()] * (round == 1)
        elif round == 0:
            streams = [self._singles(self.columns), self._landmarks(), self._unit_free()]
        elif round == 1:
            pairs = [self._pairs(), self._groups(), self._interactions()]
            streams = [self._singles(self.known), *pairs]
        else:
            streams = [self._extensions(operand) for operand in self._beam()]
        room = self.context.max_size
        fresh = (node for node in round_robin(streams) if node.size <= room and self._is_new(node))
        proposals = [Proposal(node) for node in islice(fresh, self.budget)]
        favoured = (node for node in self._favoured(round) if node.size <= MAX_OPERATORS)
        proposals += [Proposal(node, direct=True, favoured=True) for node in favoured]
        return proposals + (self._barred() if round == 0 else [])

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        scored = [each for each in outcomes if each.score is not None]
        scored.sort(key=lambda each: -(each.score or 0))
        self.scores.update((each.formula, each.score) for each in scored if each.score)
        concepts = [self.operands[each.formula] for each in scored if each.agent in INGREDIENTS]
        self.known += concepts[: 2 * self.width]

    def _favoured(self, round: int) -> Nodes:
        """Formulas that passed a test of their own, and whose gain the screen would miss."""
        if round == 0 and not self.linear:
            yield from ordering_statistics(self.columns, self.context.sample)
        if round == 1 and not self.context.shapes:
            yield from cutoff_flags(self._inputs[:40], self.context.sample)

    def _is_new(self, node: Node) -> bool:
        new = node not in self.seen
        self.seen.add(node)
        return new and isinstance(node, Call) and node.operator in self.context.operators

    def _barred(self) -> list[Proposal]:
        """One formula on each barred column, so that the record shows what the rules refuse."""
        barred = self.context.barred[:MAX_BARRED_SHOWN]
        return [Proposal(self._refused(name), direct=True) for name in barred]

    def _refused(self, name: str) -> Node:
        a = self.operands[Column(name)]
        if self.operands.inference.is_plain_number(name):  # which may be cut at a threshold
            return call("**", a.node, 2)
        if a.knots:
            return call(">", a.node, a.knots[len(a.knots) // 2])
        return call("frequency", a.node)

    @property
    def _inputs(self) -> list[Operand]:
        return list(round_robin([self.columns, self.known]))

    def _best(self) -> list[Node]:
        """The scored formulas, best first, without outer clips: an extension is clipped anew."""
        ranked = sorted(self.scores, key=lambda node: -self.scores[node])
        bare = [n.args[0] if isinstance(n, Call) and n.operator == "clip" else n for n in ranked]
        return list(filter(make.can_build_on, bare))

    def _beam(self) -> list[Operand]:
        unused = (node for node in self._best() if node not in self.extended and node.size < 4)
        beam = list(islice(unused, self.width))
        self.extended.update(beam)
        return [self.operands[node] for node in beam]

    def _singles(self, operands: Sequence[Operand]) -> Nodes:
        for a in operands:
            yield from make.frequency(a)
            if self.linear:
                yield from make.shapes(a)
                yield from chain(make.categories(a), self._cycles(a))
                yield from a.indicators if a.kind == "calendar" else ()

    def _unit_free(self) -> Nodes:
        """For linear models: hinges and steps of the columns whose meaning is unknown."""
        names = filter(self.operands.inference.is_plain_number, self.context.barred)
        for a in (self.operands[Column(name)] for name in names if self.linear):
            yield from chain(make.hinges(a), make.thresholds(a))

    def _cycles(self, a: Operand) -> Nodes:
        if isinstance(a.node, Column):
            column = self.context.grounding.columns[a.node.name]
            period = next((length for name, length in CYCLES.items() if column.is_a(name)), None)
        else:
            period = CYCLES_OF_PARTS.get(getattr(a.node, "operator", ""))
        if period:
            yield from (call(wave, a.node, period) for wave in ("cycle_sin", "cycle_cos"))

    def _landmarks(self) -> Nodes:
        for place in self.context.places:
            yield from make.landmark_distances(place, self.operands.table)
            yield from make.map_squares(place, self.operands.table) if self.linear else ()

    def _pairs(self) -> Nodes:
        numeric = [a for a in self._inputs if a.numeric and (a.plain or not self.context.shapes)]
        for index, b in enumerate(numeric):
            for a in numeric[:index]:
                if a.columns.isdisjoint(b.columns):
                    yield from self._joined(a, b)

    def _joined(self, a: Operand, b: Operand) -> Nodes:
        if self.linear or "flag" not in (a.kind, b.kind):
            yield from make.product(a, b)
        yield from make.ratio(a, b, always_defined=self.linear)
        if self.linear or b.least <= 0:
            yield from make.ratio(b, a, always_defined=self.linear)
        if "flag" not in (a.kind, b.kind) and self.operands.comparable(a, b):
            if self.linear:
                yield from make.extremes(a, b)
            else:
                yield from chain(make.difference(a, b), make.total(a, b))

    def _groups(self) -> Nodes:
        squares = [s for p in self.context.places for s in make.map_squares(p, self.operands.table)]
        keys = [self.operands[square] for square in squares]
        inputs = self._inputs
        keys += [a for a in inputs if a.kind in ("key", "calendar") and a.levels > 2]
        for key, a in _by_rank(keys, inputs):
            yield from make.group_profile(a, key)
            if not self.linear or key.levels > 8:
                yield from make.against_group(a, key)
            if a is inputs[0]:
                yield from make.frequency(key)

    def _interactions(self) -> Nodes:
        """For linear models: crosses of categories, and slopes within one category."""
        if not self.linear:
            return
        keys = [a for a in self._inputs if a.levels > 1]
        flags = list(round_robin([a.indicators[:4] for a in keys if a.kind == "key"]))
        amounts = [a for a in self._inputs if a.kind == "amount"]
        crosses = (make.cross(a, b) for at, b in enumerate(keys) for a in keys[:at])
        slopes = (Call("*", (a.node, flag)) for flag, a in _by_rank(flags, amounts))
        yield from round_robin([islice(chain.from_iterable(crosses), 60), slopes])

    def _extensions(self, a: Operand) -> Nodes:
        """Longer formulas on `a`. No column is used twice, so that they stay readable."""
        best = [self.operands[node] for node in self._best()[: 2 * self.width * self.linear]]
        partners = [b for b in round_robin([self._inputs, best]) if a.columns.isdisjoint(b.columns)]
        if not self.linear:
            return (node for b in partners if b.numeric for node in self._joined(a, b))
        combined = (node for b in partners for node in self._combined(a, b))
        shapes = () if a.reshaped else make.shapes(a, 3)
        return round_robin([combined, combined, shapes, self._refinements(a)])

    def _combined(self, a: Operand, b: Operand) -> Nodes:
        yield from make.product(a, b)
        yield from make.ratio(a, b, always_defined=True)
        if a.kind in ("amount", "flag") and b.kind == "key":
            yield from (Call("*", (a.node, flag)) for flag in b.indicators[: min(b.levels, 3)])
        if a.kind in ("amount", "flag") and b.kind in ("reading", "calendar"):
            yield from (Call("*", (a.node, hinge)) for hinge in make.hinges(b, 5))

    def _refinements(self, a: Operand) -> Nodes:
        """The same product, with a threshold, curve or hinge applied to one factor."""
        if isinstance(a.node, Call) and a.node.operator == "*":
            for factor, other in (a.node.args, a.node.args[::-1]):
                if Constant in (type(factor), type(other)) or (b := self.operands[factor]).reshaped:
                    continue
                shapes = chain(make.thresholds(b), make.curves(b), make.hinges(b, 2))
                yield from (Call("*", (shape, other)) for shape in shapes)


def _by_rank(firsts: Sequence[Any], seconds: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Every pair, in order of the sum of its two ranks."""
    for reach in range(len(firsts) + len(seconds)):
        for index in range(max(0, reach - len(seconds) + 1), min(reach + 1, len(firsts))):
            yield firsts[index], seconds[reach - index]


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    return Enumerator(context, **with_defaults("Enumeration", settings, budget=800, beam=8))
