"""Takes a first look at every series of events, and then a closer one at those that help."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from kgfe.errors import FormulaError
from kgfe.formula import Column, Node, call, columns_of, operators_of, windows_of
from kgfe.formula.links import ALL
from kgfe.formula.window_checks import check_lineage
from kgfe.proposers.history.event_series import EventSeries, series_of
from kgfe.proposers.history.window_choice import Spacing
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext, with_defaults
from kgfe.proposers.transformations import Nodes, round_robin

MAX_EVENT_FORMULAS = 12
FILTERED = 2
"""How many of a table's best amounts are tried within each of its best conditions."""


class Survey:
    """What the related tables offer. No target is read here, so the folds share one."""

    def __init__(self, context: SearchContext, budget: int) -> None:
        self.context, self.inference = context, context.operands.inference
        self.evaluate, self.links = context.operands.evaluate, context.grounding.links
        self.lock = threading.Lock()
        self.usable = {*context.columns, *context.related}
        self.series = {each.node: each for table in self.links for each in self._series(table)}
        named = (node for node in list[Node]() if self._is_sound(node))
        self.named = self.checked(named, budget)
        looks = [self._lookups(), *(each.first_look() for each in self.series.values())]
        self.first_look = self.checked(round_robin(looks), budget)

    def checked(self, nodes: Iterable[Node], budget: int) -> list[Node]:
        """The formulas whose units are sound, with their windows computed."""
        with self.lock:
            found = list(islice(filter(self._is_sound, dict.fromkeys(nodes)), budget))
            self.evaluate.prepare(found)
        return found

    def _is_sound(self, node: Node) -> bool:
        if not (
            self.usable.issuperset(columns_of(node))
            and operators_of(node) <= self.context.operators
        ):
            return False
        try:
            check_lineage(node, self.links)
        except FormulaError:
            return False
        return not (self.inference.quantity(node).facts or self.inference.unknown_columns(node))

    def _lookups(self) -> Nodes:
        table = self.evaluate.table
        for name in self.context.related:
            own, _, column = name.partition(".")
            if (link := self.links[own]).lookup and column not in link.keys:
                if table.holds_dates(name):
                    dates = [each for each in self.context.columns if table.holds_dates(each)]
                    yield from (call("-", Column(date), Column(name)) for date in dates[:3])
                elif (operand := self.context.operands[Column(name)]).numeric:
                    yield operand.node
                else:
                    yield from (*operand.indicators, call("frequency", operand.node))

    def _series(self, table: str) -> Iterable[EventSeries]:
        events, link = self.evaluate.table.events.tables[table], self.links[table]
        if link.lookup:
            return
        spacing, clock = Spacing(), Column(f"{table}.{link.time or link.keys[0]}")
        if link.time:
            probes = [call("time_since_last", clock), call("time_since_first", clock)]
            probes.append(call("count_over", clock, ALL))
            self.evaluate.prepare(probes)
            spacing = Spacing.of(events, *map(self.evaluate.numbers, probes))
        related = self.context.grounding.related
        columns = [related[name] for name in events.columns if name in self.usable]
        yield from series_of(events, columns, spacing, self.context.columns)
        formulas = list[Node]()
        formulas = [node for node in formulas if self.usable.issuperset(columns_of(node))]
        yield from (
            EventSeries(node, "amount", spacing, clock) for node in formulas[:MAX_EVENT_FORMULAS]
        )


class HistoryProposer(Proposer):
    name = "history"

    def __init__(self, survey: Survey, budget: int, beam: int) -> None:
        self.survey, self.budget, self.width = survey, budget, beam
        self.scores: defaultdict[Node, float] = defaultdict(float)
        """Of each series, summed over its aggregates."""
        self.refined: set[Node] = set()

    def propose(self, round: int) -> list[Proposal]:
        if round == 0:
            named = [Proposal(node, favoured=True) for node in self.survey.named]
            return named + [Proposal(node) for node in self.survey.first_look]
        ranked = [
            self.survey.series[node]
            for node in sorted(self.scores, key=self.scores.__getitem__, reverse=True)
        ]
        beam = [each for each in ranked if each.node not in self.refined][: self.width // round]
        self.refined.update(each.node for each in beam)
        looks = [each.closer_look() for each in beam] + [self._filtered(ranked)] * (round == 1)
        return [Proposal(node) for node in self.survey.checked(round_robin(looks), self.budget)]

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        for outcome in (each for each in outcomes if each.score):
            for operand in {window.args[0] for window in windows_of(outcome.formula)}:
                if operand in self.survey.series:
                    self.scores[operand] += outcome.score or 0.0

    def _filtered(self, ranked: Sequence[EventSeries]) -> Nodes:
        """The best amounts, within the best conditions of their table and then its commonest."""
        every = dict.fromkeys([*ranked, *self.survey.series.values()])
        for amount in islice(
            (each for each in ranked if each.kind == "amount" and not each.sparse), FILTERED
        ):
            flags = (each for each in every if each.kind == "flag" and each.clock == amount.clock)
            yield from chain.from_iterable(map(amount.within, islice(flags, 2 * FILTERED)))


class _Idle(Proposer):
    name = "history"

    def propose(self, round: int) -> list[Proposal]:
        return []


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    chosen = with_defaults("History", settings, budget=1000, beam=8)
    if not context.grounding.links:
        return _Idle()
    with context.memory.setdefault("history lock", threading.Lock()):
        if (key := f"survey of {context.columns} {context.related}") not in context.memory:
            context.memory[key] = Survey(context, chosen["budget"])
    return HistoryProposer(context.memory[key], **chosen)
