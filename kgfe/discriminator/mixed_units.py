"""Tells a formula that lacks a conversion from one whose units are mixed on purpose."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from kgfe.discriminator.algebra.constants import hides
from kgfe.discriminator.algebra.factors import Factors
from kgfe.discriminator.algebra.quantity import Quantity, unit_rule
from kgfe.discriminator.algebra.tolerances import near
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.discriminator.algebra.window_units import DURATION
from kgfe.formula import Call, Node, to_infix, walk
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.noun_phrases import sentence

CUSTOMARY = w.DATA["ratios"]["customary"].split()
PLAIN, INTERACTIONS, THOUSANDS = (
    frozenset(w.DATA["ratios"][key].split()) for key in ("plain", "interactions", "thousands")
)


class Unconverted(NamedTuple):
    """Why a formula lacks a conversion, and the formula with it."""

    reason: str
    repair: Node


class MixedUnits:
    """Judges hidden factors by their units, and by the names that an author gave to formulas."""

    def __init__(self, algebra: Algebra, names: Iterable[tuple[str, Node]]) -> None:
        self.algebra = algebra
        self._words: dict[Node, set[str]] = {}
        self._uses: dict[Node, list[list[str]]] = {}
        """The names of the features that each quotient is a part of."""
        for name, formula in names:
            words = w.split(name)
            self._words.setdefault(formula, set()).update(words)
            for part in walk(formula) if PLAIN.isdisjoint(words) else ():
                if unit_rule(part) == "quotient":
                    self._uses.setdefault(part, []).append(words)

    def is_named_rate(self, node: Node) -> bool:
        """Whether a name gives the unit of one of its divisors, as `hours_per_year` does."""
        return any(
            self._names_divisor(words, part.args[1])
            for part in walk(node)
            if isinstance(part, Call)
            for words in self._uses.get(part, ())
        )

    def unconverted(self, formula: Node) -> Unconverted | None:
        """The conversion that the formula, or the operand of its logarithm, lacks."""
        node, logarithms = formula, []
        while isinstance(node, Call) and unit_rule(node) == "logarithm":
            logarithms.append(node.operator)
            node = node.args[0]
        quantity = self.algebra.quantity(node)
        if quantity.all_faults or near(quantity.hidden, 1):
            return None
        if self._may_be_meant(node, self._words.get(formula, set())):
            return None
        # A constant that is no known conversion may be the author's own: 2,080 hours a year.
        if (repair := self.algebra.written_out(node)) == node:
            return None
        for operator in reversed(logarithms):
            repair = Call(operator, (repair,))
        return Unconverted(hides(to_infix(node), quantity.hidden), repair)

    def _names_divisor(self, words: list[str], divisor: Node) -> bool:
        measure, graph = self.algebra.quantity(divisor).measure, self.algebra.table.graph
        if measure.scale == 1000 and any(a == "per" and b in THOUSANDS for a, b in pairwise(words)):
            return True
        units = (graph.find_unit(w.PERIODS.get(word, word)) for word in words[1:])
        periods = (graph.unit(w.PERIODS[word]) for word in words[:1] if word in w.PERIODS)
        return not measure.currency and any(
            unit and unit.dimension and unit.conversion_to(measure) == (1, 0)
            for unit in (*units, *periods)
        )

    def _may_be_meant(self, node: Node, words: set[str]) -> bool:
        quantity, graph = self.algebra.quantity(node), self.algebra.table.graph
        terms = quantity.measure.terms
        if self._may_count_periods(node):
            return True
        shares = math.prod(atom.factor**power for atom, power in terms if atom.kind == "fraction")
        if shares < 1 and near(quantity.hidden, shares):  # It may be an interaction.
            return not (quantity.role == "money" and words and INTERACTIONS.isdisjoint(words))
        is_customary = any(quantity.measure.text == graph.unit(text).text for text in CUSTOMARY)
        return is_customary and PLAIN.isdisjoint(words)

    def _may_count_periods(self, node: Node) -> bool:
        """Whether only periods are left, which a window or a count of payments may stand for."""
        quantity, factors = self.algebra.quantity(node), Factors.of(node, self.algebra.quantity)
        times = [(atom, p) for atom, p in quantity.measure.terms if atom.dimension == DURATION]
        has_window = any(atom.kind == "window" for atom, _ in times)
        if not times or not (has_window or any(self._recurs(part) for part, _ in factors.parts)):
            return False
        rest = quantity.hidden / math.prod(atom.factor**p for atom, p in times)
        return near(rest, 1) or factors.include([rest])

    def _recurs(self, part: Quantity) -> bool:
        """Whether it counts things that may come one a period, as people do not."""
        if part.role != "count":
            return False
        known = self.algebra.table.grounding.columns
        said = (sentence(known[n].description or n) for n in part.columns if n in known)
        return not any(phrase.plurals & w.PEOPLE.intersection(phrase.heads) for phrase in said)
