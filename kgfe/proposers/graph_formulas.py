"""Proposes the graph's named formulas, time spans, bearings and summaries of column families."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

from kgfe.discriminator.matching import MAX_PLACES
from kgfe.formula import Column, Node, call, columns_of
from kgfe.knowledge.columns import Family
from kgfe.proposers.protocol import Proposal, Proposer, SearchContext

MAX_DATES = 6


class ConceptProposer(Proposer):
    name = "concepts"

    def __init__(self, context: SearchContext) -> None:
        self.context = context
        self.grounding = context.grounding

    def propose(self, round: int) -> list[Proposal]:
        if round:
            return []
        # No target is read here, so the folds share one list.
        memory, key = self.context.memory, f"concepts of {self.context.columns}"
        if key not in memory:
            memory[key] = self._proposals()
        return memory[key]

    def _proposals(self) -> list[Proposal]:
        named = [node for _, node in self.context.operands.inference.matcher.instances()]
        named += [*self._spans(), *self._places()]
        families = [node for family in self.grounding.families for node in self._family(family)]
        known = {*self.context.columns, *self.context.barred}
        return [
            Proposal(node, direct=node in named, favoured=node in named)
            for node in named + families
            if known.issuperset(columns_of(node))
        ]

    def _spans(self) -> Iterator[Node]:
        operands = self.context.operands
        columns = self.grounding.columns
        dates = [Column(name) for name in self.context.columns if columns[name].role == "time"]
        yield from (call("elapsed", date) for date in dates[:MAX_DATES])
        for start, end in combinations(dates[:MAX_DATES], 2):
            gap = call("-", end, start)
            yield gap if sum(operands[gap].knots) >= 0 else call("-", start, end)

    def _places(self) -> Iterator[Node]:
        places = self.grounding.places[:MAX_PLACES]
        points = [(Column(place.latitude), Column(place.longitude)) for place in places]
        yield from (call("bearing", *start, *end) for start, end in combinations(points, 2))
        if not self.context.shapes:  # a table over the map needs no arbitrary centre
            yield from (call("distance_to_centre", *point) for point in points)

    def _family(self, family: Family) -> Iterator[Node]:
        members = [Column(name) for name in family.members if name in self.context.columns]
        if len(members) < 2 or not all(self.context.operands[each].numeric for each in members):
            return
        summaries = ["mean", "max", "min", "spread", "count_positive"]
        if family.ordered and len(members) == len(family.members):
            summaries.append("trend")
            yield call("-", members[-1], members[0])
        yield from (call(summary, *members) for summary in summaries)


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    return ConceptProposer(context)
