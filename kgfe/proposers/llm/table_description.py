"""Describes a table to a model, a page of columns at a time, with facts from the graph."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from kgfe.discriminator.judge import Discriminator
from kgfe.engine.design import as_typed
from kgfe.formula import OPERATORS, Column, Keys, Node, call, columns_of, operators_of, substitute
from kgfe.formula.arrays import Numbers, as_keys
from kgfe.formula.links import ALL
from kgfe.formula.operators import Key
from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.graph import Rule
from kgfe.knowledge.retrieval import Fact, Retriever, count_tokens
from kgfe.proposers.llm.client import ModelSettings
from kgfe.proposers.llm.column_statistics import common_categories, summary
from kgfe.proposers.llm.grammar import Grammar
from kgfe.proposers.llm.related_tables import RelatedDescription
from kgfe.proposers.llm.schema import Vocabulary
from kgfe.proposers.llm.text import MAX_DESCRIPTION, one_line, prefix_within
from kgfe.proposers.protocol import SearchContext

COLUMNS_SHARE = 0.65
"""The share of a page's tokens for columns. Facts take the rest."""
ANCHORS_SHARE = 0.2
"""The share of those tokens for the most relevant columns, which are on every page."""
MAX_COLUMNS = 150
MAX_CATEGORIES = 100
KEY_PROBES = 20
MAX_NAME_LENGTH = 120


@dataclass(frozen=True)
class ColumnPage:
    lines: list[str]
    formulas: list[str]
    rules: list[str]
    vocabulary: Vocabulary
    tables: list[str]
    """How each related table with a column on the page joins the main one."""


class TableDescription:
    def __init__(self, context: SearchContext, settings: ModelSettings) -> None:
        self.context, self.blind = context, settings.blind
        self.reads_target = settings.scores
        """Whether the pages may be chosen by it. Else every fold can judge the replies."""
        self.retrieves = settings.retrieval and not settings.blind
        known = [*context.columns, *context.barred]
        self.aliases = {name: f"x{i}" if self.blind else name for i, name in enumerate(known, 1)}
        """What the model calls each column."""
        self.grounding = context.grounding.merged
        self.related = RelatedDescription(context, self._readable(context.related), self.blind)
        self.aliases |= self.related.aliases
        self._groups = any(OPERATORS[name].takes(Key) for name in context.operators)
        self.columns = list(filter(self._is_usable, [*context.columns, *self.related.aliases]))

    def grammar(self, max_operators: int) -> Grammar:
        """For replies, which call columns and tables by their aliases."""
        numeric = {alias: self.holds_numbers(name) for name, alias in self.aliases.items()}
        return Grammar(numeric, self.context.operators, max_operators, self.related.links)

    def aliased(self, node: Node) -> Node:
        return substitute(node, {name: Column(alias) for name, alias in self.aliases.items()})

    def unaliased(self, node: Node) -> Node:
        return substitute(node, {alias: Column(name) for name, alias in self.aliases.items()})

    def holds_numbers(self, name: str) -> bool:
        """Codes count as numbers only where no operator takes a category."""
        if not isinstance(values := self._cells(name), Keys):
            return True
        return not self._groups and all(label.isdecimal() for label in values.labels)

    def pages(self, budget: int) -> list[ColumnPage]:
        budget -= sum(count_tokens(line) + 2 for line in self._tables(self.columns))
        room = int(budget * COLUMNS_SHARE) if self.retrieves else budget
        lines = {name: self._line(name) for name in self.columns}
        least = room // MAX_COLUMNS
        costs = {name: max(count_tokens(line) + 2, least) for name, line in lines.items()}
        pages = []
        for chosen in self._paginate(costs, room):
            shown = [name for name in self.columns if name in chosen]
            left = budget - sum(costs[name] for name in shown)
            facts = self._retriever.retrieve(shown, left) if self.retrieves else {}
            told = list(dict.fromkeys(fact for each in facts.values() for fact in each))
            columns = ["; ".join([lines[n], *_inline_facts(facts.get(n, ()))]) for n in shown]
            formulas = [fact.text for fact in told if fact.kind == "formula"]
            rules = [fact.text for fact in told if fact.kind in ("rule", "unit rule")]
            pages.append(
                ColumnPage(columns, formulas, rules, self.vocabulary(shown), self._tables(shown))
            )
        return pages

    def _paginate(self, costs: dict[str, int], room: int) -> Iterator[set[str]]:
        if sum(costs.values()) <= room:
            yield set(costs)
            return
        ranked = [*(self.context.relevance if self.reads_target else ()), *costs]
        if self.retrieves:
            ranked = [each for name in ranked for each in (name, *self._retriever.partners(name))]
        ranked = [name for name in dict.fromkeys(ranked) if costs.get(name, room) < room // 2]
        anchors = prefix_within(ranked, (costs[name] for name in ranked), int(room * ANCHORS_SHARE))
        others, room = ranked[len(anchors) :], room - sum(costs[name] for name in anchors)
        start = 0
        while not start or start < len(others):
            # The last page is filled from the first, so that all are of one size.
            rotated = others[start:] + others[:start]
            page = prefix_within(rotated, (costs[name] for name in rotated), room)
            yield {*anchors, *page}
            start += len(page) or 1

    def _tables(self, shown: list[str]) -> list[str]:
        return self.related.lines(
            shown, {name: self.aliases[name] for name in self.context.columns}
        )

    def _readable(self, names: tuple[str, ...]) -> list[str]:
        """The related columns that may be sent: no identifier, and none that the reasoner bars.

        An aggregate needs no unit, so a description makes up for an unknown role.
        """
        columns = [
            each
            for each in map(self.grounding.columns.__getitem__, names)
            if each.role != "identifier"
        ]
        if not (names := tuple(c.name for c in columns if c.role != "unknown" or c.description)):
            return []
        verdicts = self._discriminator.judge(list(map(Column, names)))
        return [name for name, verdict in zip(names, verdicts, strict=True) if verdict.accepted]

    def _is_usable(self, name: str) -> bool:
        nameable = self.blind or len(name) <= MAX_NAME_LENGTH
        return nameable and (self._groups or self.holds_numbers(name))

    def _kind(self, name: str) -> str:
        if name in self.related.aliases:
            return self.related.kind(name)
        return self.context.operands[Column(name)].kind

    def _sort(self, name: str) -> str:
        return {"key": "category", "time": "date", "flag": "flag"}.get(self._kind(name), "number")

    def _cells(self, name: str) -> Numbers | Keys:
        if name in self.related.aliases:
            return self.related.values[name]
        return as_typed(self.context.operands.table, name)

    def _values(self, name: str) -> Numbers | Keys:
        values = self._cells(name)
        return as_keys(values) if self._sort(name) == "category" else values

    def _tells_values(self, name: str) -> bool:
        sorts = ("number",) if self.blind else ("number", "category")
        return self._sort(name) in sorts and not self.related.is_target(name)

    def _line(self, name: str) -> str:
        sort, description = self._sort(name), self.grounding.columns[name].description
        told = self._tells_values(name)
        parts = [
            "" if self.blind else one_line(description, MAX_DESCRIPTION).removesuffix("."),
            sort,
            summary(self._values(name)) if told else "",
        ]
        return f"{self.aliases[name]}: " + "; ".join(filter(None, parts))

    def vocabulary(self, shown: list[str]) -> Vocabulary:
        events = list(filter(self.related.is_event, shown))
        own = self._sorted([name for name in shown if name not in events])
        inside = self._sorted(events) if events else None
        return replace(own, events=inside, windows=self.related.windows())

    def _sorted(self, shown: list[str]) -> Vocabulary:
        codes = [name for name in shown if self._kind(name) == "key"]
        common = [
            label
            for name in filter(self._tells_values, codes)
            for label in common_categories(as_keys(self._values(name)))
        ]
        sorts = (
            [n for n in shown if self.holds_numbers(n) and not (self._groups and n in codes)],
            shown,
            [n for n in shown if self._kind(n) == "time"],
            [n for n in shown if self._kind(n) == "coordinate"],
        )
        numbers, keys, dates, places = ([self.aliases[name] for name in each] for each in sorts)
        categories = list(dict.fromkeys(common))[:MAX_CATEGORIES]
        return Vocabulary(numbers, keys, dates, places, categories)

    @cached_property
    def _discriminator(self) -> Discriminator:
        """It enforces its verdicts in any line-up, and allows what the usable columns reveal."""
        allowed = {self.grounding.columns[name].protected or "" for name in self.context.columns}
        return Discriminator(self.grounding, "unverified", allowed - {""})

    @cached_property
    def _retriever(self) -> Retriever:
        """Finds the rules to quote by asking HermiT about squares, totals and usual faults."""
        grounding, judge = self.grounding, self._discriminator.judge
        by_name = {rule.name: rule for rule in grounding.graph.rules.values()}

        def broken(nodes: list[Node]) -> list[list[Rule]]:
            return [[by_name[v.rule]] if v.rule in by_name else [] for v in judge(nodes)]

        squares = broken([call("*", Column(name), Column(name)) for name in self.columns])
        rules = dict(zip(self.columns, squares, strict=True))
        amounts = [
            n for n in self.columns if self.related.is_event(n) and self._kind(n) == "amount"
        ]
        totals = broken([call("sum_over", Column(name), ALL) for name in amounts])
        for name, found in zip(amounts, totals, strict=True):
            rules[name] = list(dict.fromkeys(rules[name] + found))
        general = [found[0] for found in broken(self._usual_faults()) if found]
        return Retriever(grounding, self._known_formulas(), rules, general)

    def _known_formulas(self) -> list[tuple[Concept, Node]]:
        """The graph's accepted formulas on these columns, less those that only name an operator."""
        inference, usable = self.context.operands.inference, set(self.columns)
        named = [*inference.matcher.instances()]
        named += [
            each
            for table in self.related.tables
            for each in inference.matcher.event_formulas(table)
        ]
        concepts = {node: concept for concept, node in named}
        nodes = [
            node
            for node in [*concepts, *inference.history_instances()]
            if usable.issuperset(columns_of(node))
            and not any(OPERATORS[name].reads_clock for name in operators_of(node))
        ]
        # One window stands for all that a history feature is tried with.
        found: dict[tuple[str, ...], tuple[Concept, Node]] = {}
        for node, verdict in zip(nodes, self._discriminator.judge(nodes), strict=True):
            if verdict.accepted and (concept := concepts.get(node) or verdict.concept):
                found.setdefault((concept.name, *columns_of(node)), (concept, node))
        return list(found.values())

    def _usual_faults(self) -> list[Node]:
        """A sum of two amounts of different dimensions, and amounts as the keys of groups."""
        by_dimension = {
            unit.dimension: Column(name)
            for name in self.columns
            if (unit := self.grounding.columns[name].unit) and self._kind(name) == "amount"
        }
        unlike = list(by_dimension.values())[:2]
        sums = [call("+", *unlike)] if len(unlike) == 2 else []
        amounts = [Column(name) for name in self.columns if self._kind(name) == "amount"]
        return [*sums, *(call("frequency", each) for each in amounts[:KEY_PROBES])]


def _inline_facts(facts: Iterable[Fact]) -> Iterator[str]:
    for fact in facts:
        if fact.kind == "rule":
            yield f"rule {fact.text.partition(':')[0]}"
        elif not fact.shared:
            yield fact.text
