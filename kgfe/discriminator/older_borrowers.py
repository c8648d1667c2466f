"""Finds the tests by which credit code sets older borrowers apart.

Regulation B lets a scoring system use age only if applicants of 62 or more fare no worse for it.
"""

from functools import cache, cached_property

import numpy as np

from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.algebra.window_units import DURATION
from kgfe.formula import OPERATORS, Call, Column, Constant, Node, columns_of
from kgfe.formula.operators import Operator
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.grounding import words as w

AGES = np.arange(19.5, 90)
"""The ages at which a test is tried. A cut outside them checks capacity, or bad data."""
OLD = 55
"""From here on, most of those above a cut are 62 or more."""
YEAR = 365.25
THIS_YEAR = 2025
"""Stands for every other date. It matters only beside a fixed one."""


class OlderBorrowers:
    def __init__(self, grounding: Grounding) -> None:
        self.grounding = grounding
        self._cuts = cache(self._find_cuts)
        self._values = cache(self._find_values)

    def cut(self, formula: Node) -> int | None:
        """The age from which the formula sets borrowers apart, if they are old by then."""
        return min((age for age in self._cuts(formula) if age >= OLD), default=None)

    def cuts_the_young(self, formula: Node) -> bool:
        """Whether it cuts the younger ages too, as a scorecard's bands do."""
        return any(age < OLD for age in self._cuts(formula))

    def _find_cuts(self, node: Node) -> frozenset[int]:
        if not (isinstance(node, Call) and self._ages):
            return frozenset()
        cuts = frozenset().union(*map(self._cuts, node.args))
        is_test = node.operator in ("hinge", "max") or unit_rule(node) == "comparison"
        if not is_test or self._ages.keys().isdisjoint(columns_of(node)):
            return cuts
        with np.errstate(all="ignore"):
            values = self._values(node)
        # `max(age - 65, 0)` moves only among the old. A cap, which is lawful, does not.
        is_cut = np.isfinite(values).all() and values[0] == values[1]
        return cuts.union(map(int, AGES[values != values[0]][:1])) if is_cut else cuts

    @cached_property
    def _ages(self) -> dict[str, np.ndarray]:
        """The value at each age of the columns that tell it, if the table is about lending."""
        found, columns = {}, self.grounding.columns.values()
        for column in columns:
            if column.is_a("DateOfBirth"):
                found[column.name] = (THIS_YEAR - 1970 - AGES) * YEAR
            elif column.is_a("YearOfBirth"):
                found[column.name] = THIS_YEAR - AGES
            elif column.is_a("HumanAge"):
                size = column.unit and self.grounding.graph.unit("year").conversion_to(column.unit)
                found[column.name] = AGES * (size[0] if size else 1)
        said = [set(w.stems(w.split(f"{c.name} {c.description}"))) for c in columns if found]
        lending, other = (
            sum(not words.isdisjoint(w.LISTS[key]) for words in said)
            for key in ("lending", "not_lending")
        )
        return found if lending > other else {}

    def _find_values(self, node: Node) -> np.ndarray:
        """Its value at each age, today and for a loan of no length. NaN if more is needed."""
        value: float | np.ndarray = np.nan
        match node:
            case Constant(float(number)):
                value = number
            case Column(name) if column := self.grounding.columns.get(name):
                if name in self._ages:
                    value = self._ages[name]
                elif column.role == "time":
                    value = (THIS_YEAR - 1970) * YEAR
                elif column.is_a("CalendarYear"):
                    value = THIS_YEAR
                elif column.unit and column.unit.dimension == DURATION and not column.is_a("Age"):
                    value = 0.0
            case Call(name, args) if type(OPERATORS[name]) is Operator:
                value = OPERATORS[name].compute(*map(self._values, args))
        return np.broadcast_to(np.asarray(value, dtype=float), AGES.shape)
