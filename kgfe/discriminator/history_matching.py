"""Matches the graph's history features to related tables, and recognises them in formulas."""

import math
from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from kgfe.discriminator import normal_form
from kgfe.discriminator.algebra.tolerances import ROUNDING
from kgfe.discriminator.algebra.window_units import span_of
from kgfe.discriminator.concept_formulas import Definition
from kgfe.discriminator.matching import (
    MAX_NESTING,
    MAX_TRIED,
    FormulaMatch,
    InputChoice,
    Matcher,
    bindings,
)
from kgfe.errors import FormulaError
from kgfe.formula import Call, Column, Constant, Node, columns_of, is_window, windows_of
from kgfe.formula.links import ALL, SECONDS_A_MONTH
from kgfe.formula.window_checks import check_lineage

MAX_PER_FORMULA = 3
TRANSACTION = "TransactionAmount"
"""What money of no known kind is taken for, in a table of events."""

Lengths = Mapping[Node, Node]


class HistoryMatcher:
    """A history feature's inputs are columns, or the graph's formulas on them."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.algebra = matcher, matcher.algebra
        self.grounding = matcher.grounding
        self._written = cache(self._write)

    def instances(self) -> list[Node]:
        """Each history feature that the tables allow, over its field's usual window."""
        found: dict[normal_form.Form, Node] = {}
        for definition in self._definitions if self.grounding.links else ():
            for columns in self._sources(definition):
                for node in self._computable(definition, columns):
                    node = self.matcher.converted(definition, node)
                    found.setdefault(normal_form.normal(node)[1], node)
        return list(found.values())

    def recognise(self, node: Node, columns: frozenset[str]) -> list[FormulaMatch]:
        """The history features that this formula is, over any window."""
        windows = _in_order(node)
        for definition in self._by_operators.get(_operators(windows), ()) if windows else ():
            if not all(columns & self._reach[name] for name in definition.inputs):
                continue
            if (lengths := _matched_lengths(_in_order(definition.formula), windows)) is None:
                continue
            for written in self._written(definition, columns, every_way=True):
                written = _over(written, lengths)
                factor = normal_form.ratio(_with_means(node), _with_means(written), ROUNDING) or 0
                quantity, usual = self.algebra.quantity(written), definition.concept.unit
                fits = not usual or quantity.measure.like(self.grounding.graph.unit(usual))
                if 0 < factor < math.inf and fits:
                    return [FormulaMatch(definition.concept, quantity, factor)]
        return []

    @cached_property
    def _reach(self) -> dict[str, frozenset[str]]:
        """The columns that each concept might be read from."""
        reach = self.matcher.reach()
        return reach | {TRANSACTION: reach.get(TRANSACTION, frozenset()) | self._transactions}

    @cached_property
    def _transactions(self) -> frozenset[str]:
        links = self.grounding.links
        return frozenset(
            name
            for table, names in self.matcher.event_columns.items()
            for name in names
            if (column := self.grounding.columns[name]).role == "money" and not links[table].own
            if not column.concept or column.concept.name == "Money"
        )

    @cached_property
    def _definitions(self) -> list[Definition]:
        return [
            Definition.of(concept, formula)
            for concept in self.grounding.graph.histories
            for formula in concept.history_formulas()
            if all(map(self._reach.get, columns_of(formula)))
        ]

    @cached_property
    def _by_operators(self) -> dict[tuple[str, ...], list[Definition]]:
        found: dict[tuple[str, ...], list[Definition]] = {}
        for definition in self._definitions:
            found.setdefault(_operators(_in_order(definition.formula)), []).append(definition)
        return found

    def _sources(self, definition: Definition) -> list[frozenset[str]]:
        """The columns of each table of events, and for several windows, those of all together."""
        tables = list(self.matcher.event_columns.values())
        if len(tables) > 1 and len(set(windows_of(definition.formula))) > 1:
            tables.append(frozenset().union(*tables))
        return tables

    def _computable(self, definition: Definition, columns: frozenset[str]) -> Iterator[Node]:
        """Where the clock has no known unit, a single window becomes all events."""
        lengths = {window.args[-1] for window in windows_of(definition.formula)}
        keeps_meaning = len(lengths) == 1 and not definition.concept.unit
        for node in self._written(definition, columns, every_way=False):
            if keeps_meaning and not self._is_computable(node):
                node = _over(node, dict.fromkeys(lengths, Constant(ALL)))
            if self._is_computable(node):
                yield node

    def _is_computable(self, node: Node) -> bool:
        try:
            check_lineage(node, self.grounding.links)
        except FormulaError:
            return False
        return True

    def _write(
        self, definition: Definition, columns: frozenset[str], every_way: bool
    ) -> list[Node]:
        inside = {name for window in windows_of(definition.formula) for name in columns_of(window)}
        outside = columns if every_way else self.matcher.row_columns
        choices = [
            self._choices(definition, name, columns if name in inside else outside, every_way)
            for name in definition.inputs
        ]
        found = bindings(choices)[:MAX_TRIED]
        if not every_way:
            found = self.matcher.ranker.best(found, MAX_PER_FORMULA, every_pair=False)
        nodes = (definition.write(self.algebra, [choice.node for choice in each]) for each in found)
        return [node for node in nodes if node]

    def _choices(
        self, definition: Definition, kind: str, columns: frozenset[str], every_way: bool
    ) -> list[InputChoice]:
        unnamed = sorted(columns & self._transactions) if kind == TRANSACTION else []
        return self.matcher.choices(definition, kind, columns, MAX_NESTING - 1, every_way) + [
            InputChoice(Column(name), frozenset([name]), 1) for name in unnamed
        ]


def _with_means(node: Node) -> Node:
    """A share of events is the mean of a flag."""
    if not isinstance(node, Call):
        return node
    operator = "mean_over" if node.operator == "share_over" else node.operator
    return Call(operator, tuple(map(_with_means, node.args)))


def _in_order(node: Node) -> list[Call]:
    """The formula's windows, by operator and then from short to long."""

    def size(window: Call) -> float:
        span = span_of(window)
        return span.amount * (SECONDS_A_MONTH if span.unit == "months" else 1) if span else 0.0

    windows = dict.fromkeys(windows_of(_with_means(node)))
    return sorted(windows, key=lambda window: (window.operator, size(window)))


def _operators(windows: list[Call]) -> tuple[str, ...]:
    return tuple(window.operator for window in windows)


def _matched_lengths(usual: list[Call], given: list[Call]) -> Lengths | None:
    """The length that stands for each usual window. None if two stand for the same.

    How long ago a value was is no window, and must be as the graph has it.
    """
    both = [(a, b) for a, b in zip(usual, given, strict=True) if a.operator != "value_ago"]
    pairs = {(a.args[1], b.args[1]) for a, b in both if len(a.args) > 1}
    return dict(pairs) if len(dict(pairs)) == len(pairs) else None


def _over(node: Node, lengths: Lengths) -> Node:
    """The same formula over other windows."""
    if not isinstance(node, Call):
        return node
    if is_window(node):
        return Call(node.operator, (node.args[0], *[lengths.get(a, a) for a in node.args[1:]]))
    return Call(node.operator, tuple([_over(arg, lengths) for arg in node.args]))
