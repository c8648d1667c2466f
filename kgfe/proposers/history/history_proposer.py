"""Takes a first look at every series of events, and then a closer one at those that help."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from kgfe.errors import FormulaError
from kgfe.formula import Column, Node, call, columns_of, operators_of, windows_of
from kgfe.formula.window_checks import check_lineage
from kgfe.proposers.history.event_series import EventSeries, series_of
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext, with_defaults
from kgfe.proposers.transformations import Nodes, round_robin

MAX_EVENT_FORMULAS = 12
UNSCREENED = 30
"""How many of the graph's named history features skip the screen."""
COMBINED, PARTNERS = 2, 4
"""How many of the best amounts are tried within conditions and against other money, and with
how many of each."""


class Survey:
    """What the related tables offer. No target is read here, so the folds share one."""

    def __init__(self, context: SearchContext, budget: int) -> None:
        self.context, self.inference = context, context.operands.inference
        self.evaluate, self.links = context.operands.evaluate, context.grounding.links
        self.lock = threading.Lock()
        self.usable = {*context.columns, *context.related}
        self.series = {each.node: each for table in self.links for each in self._series(table)}
        named = (node for node in self.inference.history_instances() if self._is_sound(node))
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
        related = self.context.grounding.related
        columns = [related[name] for name in events.columns if name in self.usable]
        series = list(series_of(events, columns, self.evaluate, self.context.columns))
        yield from series
        by_column = {name: each for each in series for name in columns_of(each.node)}
        for node in self.inference.event_formulas(table)[:MAX_EVENT_FORMULAS]:
            if by_column.keys() >= set(names := columns_of(node)):
                yield replace(by_column[names[0]], node=node, kind="amount", sparse=False, now=None)


class HistoryProposer(Proposer):
    name = "history"

    def __init__(self, survey: Survey, budget: int, beam: int) -> None:
        self.survey, self.budget, self.width = survey, budget, beam
        self.scores: defaultdict[Node, float] = defaultdict(float)
        """Of each series, summed over its aggregates."""
        self.refined: set[Node] = set()

    def propose(self, round: int) -> list[Proposal]:
        if round == 0:
            ranks = enumerate(self.survey.named)
            named = [Proposal(node, direct=at < UNSCREENED, favoured=True) for at, node in ranks]
            return named + [Proposal(node) for node in self.survey.first_look]
        ranked = [
            self.survey.series[node]
            for node in sorted(self.scores, key=self.scores.__getitem__, reverse=True)
        ]
        beam = [each for each in ranked if each.node not in self.refined][: self.width // round]
        self.refined.update(each.node for each in beam)
        looks = [each.closer_look() for each in beam] + [self._combined(ranked)] * (round == 1)
        return [Proposal(node) for node in self.survey.checked(round_robin(looks), self.budget)]

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        for outcome in (each for each in outcomes if each.score):
            for operand in {window.args[0] for window in windows_of(outcome.formula)}:
                if operand in self.survey.series:
                    self.scores[operand] += outcome.score or 0.0

    def _combined(self, ranked: Sequence[EventSeries]) -> Nodes:
        """The best amounts with other series of their table: the best first, then the commonest."""
        every = dict.fromkeys([*ranked, *self.survey.series.values()])
        amounts = (each for each in ranked if each.kind == "amount" and not each.sparse)
        for amount in islice(amounts, COMBINED):
            others = [each for each in every if each.clock == amount.clock and each is not amount]
            flags = [each for each in others if each.kind == "flag"]
            alike = [each for each in others if self._are_money(amount, each)]
            yield from chain(*map(amount.within, flags[:PARTNERS]))
            yield from chain(*map(amount.against, alike[: PARTNERS // 2]))

    def _are_money(self, *series: EventSeries) -> bool:
        return all(self.survey.inference.quantity(each.node).role == "money" for each in series)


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
