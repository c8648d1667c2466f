"""Matches the graph's formulas to a table's columns, and recognises them in other formulas."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, islice
from typing import NamedTuple

from kgfe.discriminator import normal_form
from kgfe.discriminator.aggregated import TOTAL_WINDOWS, aggregate, has_total, on_events
from kgfe.discriminator.algebra.aggregates import CALENDAR_PARTS
from kgfe.discriminator.algebra.column_quantities import ColumnQuantities
from kgfe.discriminator.algebra.quantity import Quantity
from kgfe.discriminator.algebra.tolerances import ROUNDING, near
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.discriminator.concept_formulas import Definition, shortest_variants
from kgfe.formula import (
    OPERATORS,
    Call,
    Column,
    Node,
    call,
    is_window,
    reads_events,
    substitute,
    windows_of,
)
from kgfe.formula.links import table_of
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.concepts import Concept

MAX_NESTING = 2
"""An input may be derived, from inputs that are derived in turn."""
MAX_PER_FORMULA = 12
MAX_PLACES = 4
MAX_CHOICES = 24
MAX_BINDINGS = 1500
MAX_TRIED = 120
EMPIRICAL_ROUNDING = 0.005

OPERATOR_CONCEPTS = CALENDAR_PARTS | {
    name: "Distance" for name, operator in OPERATORS.items() if operator.unit_rule == "distance"
}


class InputChoice(NamedTuple):
    """A column, or a formula derived from columns, that can stand for an input."""

    node: Node
    columns: frozenset[str]
    distance: int
    """How far its concept is from the one asked for."""


Binding = tuple[InputChoice, ...]


def bindings(choices: Sequence[Sequence[InputChoice]]) -> list[Binding]:
    """The ways to choose one column or formula for each input, with none chosen twice."""

    def extended(bound: Binding) -> Iterator[Binding]:
        if len(bound) == len(choices):
            yield bound
        elif next(budget, None) is not None:
            for choice in choices[len(bound)][:MAX_CHOICES]:
                if all(choice.node != other.node for other in bound):
                    yield from extended((*bound, choice))

    budget = iter(range(MAX_BINDINGS))
    return list(islice(extended(()), MAX_BINDINGS)) if all(choices) else []


class BindingRanker:
    """Ranks bindings by how well their columns belong together."""

    def __init__(self, table: ColumnQuantities) -> None:
        self.families = table.families
        self.positions = {name: i for i, name in enumerate(table.grounding.columns)}
        self._header_tokens = cache(self._read_header)

    def best(self, found: list[Binding], count: int, every_pair: bool) -> list[Binding]:
        """The best ranked. Unless `every_pair` is set, each must use a column not yet used."""
        kept: list[Binding] = []
        used: set[str] = set()
        for binding in sorted(found, key=self._rank):
            columns = {name for choice in binding for name in choice.columns}
            is_new = not columns <= used and not (columns & used and self._clashes(binding))
            if len(kept) < count and (every_pair or is_new):
                kept.append(binding)
                used |= columns
        return kept

    def is_later(self, one: InputChoice, other: InputChoice) -> bool:
        """Whether `one` follows `other` in their ordered family, or else in the table."""
        first, second = min(one.columns), min(other.columns)
        family = self.families.get(first)
        if family and family.ordered and second in family.members:
            return family.members.index(first) > family.members.index(second)
        return self.positions[first] > self.positions[second]

    def _clashes(self, binding: Binding) -> bool:
        """Whether the headers hold different numbers, as `temp_3pm` and `humidity_9am` do."""
        numbers = [set(filter(str.isdigit, self._tokens(choice))) for choice in binding]
        return any(a and b and a.isdisjoint(b) for a, b in combinations(numbers, 2))

    def _rank(self, binding: Binding) -> tuple[int, ...]:
        tokens = list(map(self._tokens, binding))
        shared = sum(len(one & other) for one, other in combinations(tokens, 2))
        distance = sum(choice.distance for choice in binding)
        return -shared, distance, sum(map(len, tokens)), sum(choice.node.size for choice in binding)

    def _tokens(self, choice: InputChoice) -> set[str]:
        return set().union(*map(self._header_tokens, choice.columns))

    def _read_header(self, name: str) -> set[str]:
        """The words of a column's header, and its position in its family."""
        words = re.findall(r"\d+|[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*", name)
        if family := self.families.get(name):
            words.append(f"{family.members.index(name)} of {len(family.members)} {family.ordered}")
        return {word.lower() for word in words}


class FormulaMatch(NamedTuple):
    concept: Concept
    quantity: Quantity
    """Of the graph's own formula."""
    factor: float
    """What the graph's formula is multiplied by to give the one that matched."""


class Matcher:
    """Finds the formulas of the graph that apply to one table."""

    def __init__(self, grounding: Grounding) -> None:
        self.grounding = grounding
        self.concepts = grounding.graph.concepts
        self.algebra = Algebra(grounding)
        self.ranker = BindingRanker(self.algebra.table)
        self._fitting: dict[str, dict[str, int]] = {}
        for name, column in grounding.columns.items():
            for distance, kind in enumerate(_kinds_of(column)):
                self._fitting.setdefault(kind, {}).setdefault(name, distance)
        self._written = cache(self._write)
        self._over = cache(self._write_all)
        self._definitions_over = cache(self._find_definitions)
        links, tables = grounding.links, dict[str | None, frozenset[str]]()
        for name in (name for name, column in grounding.columns.items() if not column.exclude):
            table = table_of(name, links)
            tables[table] = tables.get(table, frozenset()) | {name}
        self._main_columns = tables.get(None, frozenset())
        self.event_columns = {t: names for t, names in tables.items() if t and not links[t].lookup}
        """The usable columns of each table of events."""
        self.row_columns = frozenset().union(
            *[names for table, names in tables.items() if table not in self.event_columns]
        )
        """Those that have one value for a row: the main table's, and those of lookups."""

    def instances(self) -> list[tuple[Concept, Node]]:
        """Each of the graph's formulas that the tables allow, once, with the user's own first.

        Those on the main table come before those that read a lookup, and then an aggregate.
        """
        found = self._over(self._main_columns) + self._over(self.row_columns)
        found += self._of_time_and_place(self.row_columns)
        return _distinct(found + [each for w in TOTAL_WINDOWS for each in self._on_aggregates(w)])

    def event_formulas(self, table: str) -> list[tuple[Concept, Node]]:
        """The graph's formulas on the columns of one table of events."""
        return _distinct(self._over(self.event_columns.get(table, frozenset())))

    def reach(self) -> dict[str, frozenset[str]]:
        """The columns that each concept might be read or derived from."""
        return self._reach(self.definitions)

    def recognise(self, node: Node, columns: frozenset[str]) -> list[FormulaMatch]:
        """The concepts that this formula is, up to algebra, a positive factor and bounds."""
        inner = normal_form.unguarded(node, (*normal_form.GUARDS, "min", "max"))
        if reads_events(inner):
            return self._recognise_aggregates(inner, columns)
        found = [
            match
            for definition in self._definitions_over(columns)
            for variant in dict.fromkeys([node, inner])
            for match in self._matches(definition, variant, columns)
        ]
        if isinstance(inner, Call) and inner.operator in OPERATOR_CONCEPTS:
            concept = self.concepts[OPERATOR_CONCEPTS[inner.operator]]
            found.append(FormulaMatch(concept, self.algebra.quantity(inner), 1.0))
        return found

    def empirical(self, node: Node, columns: frozenset[str]) -> Concept | None:
        """The concept, if this is an empirical formula with its inputs in the right units."""
        definitions = self._empirical_over(columns)
        if not (definitions and (plain := self._on_levels(node))):
            return None
        return next((d.concept for d in definitions if self._matches(d, plain, columns)), None)

    def unconverted(self, node: Call, columns: frozenset[str]) -> tuple[Concept, Node] | None:
        """The concept and its formula, if this is an empirical one on inputs in other units."""
        for each in self._empirical_over(columns):
            plain = len(each.inputs) == len(columns) and self._on_levels(node)
            windows = {w.args[0].name: w for w in windows_of(node) if isinstance(w.args[0], Column)}
            if not plain or plain.size < 2 or substitute(plain, windows) != node:
                continue
            choices = [self.choices(each, i, columns, 0, True) for i in each.inputs]
            for binding in bindings(choices):
                inputs = [choice.node for choice in binding]
                given = each.as_given(self.algebra, inputs)
                factor = given and each.ratio(self.algebra, plain, given, EMPIRICAL_ROUNDING)
                is_same = near(factor or 0, 1, EMPIRICAL_ROUNDING)
                if is_same and (written := each.write(self.algebra, inputs)):
                    return each.concept, substitute(written, windows)
        return None

    def _on_levels(self, node: Node) -> Node | None:
        """The formula with events in place of aggregates, if each is in its events' unit."""
        return None if is_window(node) or has_total(node) else on_events(self.algebra, node)

    def _recognise_aggregates(self, node: Node, columns: frozenset[str]) -> list[FormulaMatch]:
        """A formula is the same on aggregates that fit, and within one, as it is on events."""
        plain = on_events(self.algebra, node)
        found = self.recognise(plain, columns) if isinstance(plain, Call) else []
        if not has_total(node):
            return found
        quantity = self.algebra.quantity(node)
        return [
            FormulaMatch(concept, quantity, 1.0)
            for concept, _, _ in found
            if is_window(node) or self._has_unit_of(concept, node)
        ]

    def _has_unit_of(self, concept: Concept, node: Node) -> bool:
        quantity, usual = self.algebra.quantity(node), self.algebra.table.usual_unit(concept)
        return bool(usual and quantity.measure.like(usual) and not quantity.all_faults)

    def _write_all(self, columns: frozenset[str]) -> list[tuple[Concept, Node]]:
        found = [
            (definition.concept, self.converted(definition, node))
            for definition in self.definitions
            for node in self._written(definition, columns, MAX_NESTING, every_way=False)
        ]
        return shortest_variants(found)

    def _on_aggregates(self, window: str) -> Iterator[tuple[Concept, Node]]:
        """Formulas that read events, with an aggregate in the place of each such column."""
        links = self.grounding.links
        aggregates = {
            name: found
            for table, names in self.event_columns.items()
            for name in (() if links[table].own else names)
            if (found := aggregate(self.algebra, Column(name), links[table], window))
        }
        for concept, plain in self._over(self.row_columns.union(aggregates)) if aggregates else ():
            node = substitute(plain, aggregates)
            if has_total(node):
                node = self.algebra.written_out(self.algebra.repair(node))
            if reads_events(node) and (not has_total(node) or self._has_unit_of(concept, node)):
                yield concept, node

    def converted(self, definition: Definition, node: Node) -> Node:
        """A written definition in its concept's usual unit, with no hidden factor."""
        node = definition.in_usual_unit(self.algebra, node)
        conventional = self.algebra.table.conventional_unit(definition.concept)
        return node if definition.is_empirical or conventional else self.algebra.written_out(node)

    @cached_property
    def definitions(self) -> dict[Definition, frozenset[str]]:
        """The definitions whose inputs the table has, each with the columns it might read."""
        every = [each for concept in self.concepts.values() for each in Definition.all_of(concept)]
        own = {concept.name for concept in self.grounding.graph.users_concepts}
        every.sort(key=lambda definition: (definition.concept.name not in own, definition.is_pair))
        found: dict[Definition, frozenset[str]] = {}
        for _ in range(MAX_NESTING + 1):
            reach = self._reach(found)
            found = {
                definition: frozenset().union(*[reach[name] for name in definition.inputs])
                for definition in every
                if all(name in reach for name in definition.inputs)
            }
        return found

    def _reach(self, definitions: dict[Definition, frozenset[str]]) -> dict[str, frozenset[str]]:
        reach = {kind: frozenset(names) for kind, names in self._fitting.items()}
        for definition, columns in definitions.items():
            for kind in definition.concept.ancestors:
                reach[kind] = reach.get(kind, frozenset()) | columns
        return reach

    @cached_property
    def _empirical_reach(self) -> frozenset[str]:
        return frozenset().union(*[c for each, c in self.definitions.items() if each.is_empirical])

    def _empirical_over(self, columns: frozenset[str]) -> list[Definition]:
        found = self._definitions_over(columns) if columns <= self._empirical_reach else []
        return [each for each in found if each.is_empirical]

    def _find_definitions(self, columns: frozenset[str]) -> list[Definition]:
        return [each for each, reach in self.definitions.items() if columns and columns <= reach]

    def _matches(
        self, definition: Definition, node: Node, columns: frozenset[str]
    ) -> list[FormulaMatch]:
        tolerance = EMPIRICAL_ROUNDING if definition.is_empirical else ROUNDING
        for written in self._written(definition, columns, MAX_NESTING, every_way=True):
            factor = definition.ratio(self.algebra, node, written, tolerance) or 0
            # An empirical formula that is off by a factor has its inputs in the wrong units.
            is_right = near(factor, 1, tolerance) or not definition.is_empirical
            if 0 < factor < math.inf and is_right:
                return [FormulaMatch(definition.concept, self.algebra.quantity(written), factor)]
        return []

    def _write(
        self, definition: Definition, columns: frozenset[str], nesting: int, every_way: bool
    ) -> list[Node]:
        """The definition applied to these columns, in every way or in the best few ways."""
        if not every_way and self._is_partial(definition, columns, nesting):
            return []
        found = bindings(
            [self.choices(definition, i, columns, nesting, every_way) for i in definition.inputs]
        )
        if definition.is_pair and not every_way:
            found = [pair for pair in found if self.ranker.is_later(*pair)]
        if not every_way:
            found = self.ranker.best(found, MAX_TRIED, definition.is_pair)
        elif nesting == MAX_NESTING:
            found = [b for b in found if columns == frozenset().union(*[c.columns for c in b])]
        nodes = (definition.write(self.algebra, [c.node for c in b]) for b in found[:MAX_TRIED])
        kept = [node for node in nodes if node]
        return kept if every_way else kept[:MAX_PER_FORMULA]

    def _is_partial(self, definition: Definition, columns: frozenset[str], nesting: int) -> bool:
        """Whether the columns allow a total for the same concept, of these parts and more."""
        return any(
            self._written(other, columns, nesting, every_way=False)
            for other in self.definitions
            if other.concept is definition.concept and {*other.inputs} > {*definition.inputs}
            if isinstance(other.formula, Call) and other.formula.operator == "total"
        )

    def choices(
        self, outer: Definition, kind: str, columns: frozenset[str], nesting: int, every_way: bool
    ) -> list[InputChoice]:
        """The columns of this concept. If there are none, the formulas that derive it."""
        fitting = self._fitting.get(kind, {})
        names = sorted(
            columns.intersection(fitting), key=lambda n: (fitting[n], self.ranker.positions[n])
        )
        if not nesting or outer.is_pair or (names and not every_way):
            nesting = 0
        return [InputChoice(Column(name), frozenset([name]), fitting[name]) for name in names] + [
            InputChoice(node, self.algebra.quantity(node).columns, 10)
            for definition in (self.definitions if nesting else ())
            if definition.concept.is_a(kind)
            and definition.concept != outer.concept
            and outer.concept.name not in definition.inputs
            for node in self._written(definition, columns, nesting - 1, every_way)
        ]

    def _of_time_and_place(self, usable: frozenset[str]) -> list[tuple[Concept, Node]]:
        times = [name for name in self._fitting.get("Time", {}) if name in usable]
        nodes = [
            call(part, Column(name))
            for name in times[:MAX_PER_FORMULA]
            for part in CALENDAR_PARTS
            # The weekday on which somebody was born explains nothing.
            if part == "year" or name not in self._fitting.get("DateOfBirth", ())
        ]
        for one, other in combinations(self.grounding.places[:MAX_PLACES], 2):
            names = [one.latitude, one.longitude, other.latitude, other.longitude]
            if usable.issuperset(names):
                nodes.append(call("haversine", *map(Column, names)))
        sound = [node for node in nodes if not self.algebra.quantity(node).all_faults]
        return [(self.concepts[OPERATOR_CONCEPTS[node.operator]], node) for node in sound]


def _distinct(found: list[tuple[Concept, Node]]) -> list[tuple[Concept, Node]]:
    distinct: dict[normal_form.Form, tuple[Concept, Node]] = {}
    for concept, node in found:
        distinct.setdefault(normal_form.normal(node)[1], (concept, node))
    return list(distinct.values())


def _kinds_of(column: GroundedColumn) -> tuple[str, ...]:
    """The concepts that a column belongs to, nearest first. Its role counts as the last."""
    if column.role == "unknown":
        return ()
    return (*(column.concept.ancestors if column.concept else ()), column.role.title())
