"""Tells a formula that lacks a conversion from one whose units are mixed on purpose."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from kgfe.discriminator.algebra.constants import hides
from kgfe.discriminator.algebra.factors import Factors, hidden_factor
from kgfe.discriminator.algebra.opaque_units import opaque_terms
from kgfe.discriminator.algebra.quantity import Quantity, unit_rule
from kgfe.discriminator.algebra.repairs import convert
from kgfe.discriminator.algebra.tolerances import (
    MAX_WEIGHT,
    is_decimal,
    is_period,
    is_telling,
    near,
)
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.discriminator.algebra.window_units import DURATION, windows_of
from kgfe.discriminator.covered_periods import CoveredPeriods
from kgfe.formula import Call, Node, to_infix, walk
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.money_words import subject_of
from kgfe.knowledge.grounding.noun_phrases import sentence
from kgfe.knowledge.units import DIMENSIONLESS, Unit

CUSTOMARY = w.DATA["ratios"]["customary"].split()
PLAIN, BURDENS, INTERACTIONS, THOUSANDS = (
    frozenset(w.DATA["ratios"][key].split())
    for key in ("plain", "burdens", "interactions", "thousands")
)
PERCENTAGES = frozenset({"pct", "percent", "percentage"})


class Unconverted(NamedTuple):
    """Why a formula lacks a conversion, and the formula with it."""

    reason: str
    repair: Node


class MixedUnits:
    """Judges hidden factors by their units, and by the names that an author gave to formulas."""

    def __init__(self, algebra: Algebra, names: Iterable[tuple[str, Node]]) -> None:
        self.algebra = algebra
        self.periods = CoveredPeriods(algebra)
        self._words: dict[Node, set[str]] = {}
        self._uses: dict[Node, list[tuple[list[str], Node]]] = {}
        """The features that each quotient is a part of, with their names."""
        for name, formula in names:
            words = w.split(name)
            self._words.setdefault(formula, set()).update(words)
            for part in walk(formula) if PLAIN.isdisjoint(words) else ():
                if unit_rule(part) == "quotient":
                    self._uses.setdefault(part, []).append((words, formula))

    def is_named_rate(self, node: Node) -> bool:
        """Whether a name gives the unit of one of its divisors, as `hours_per_year` does."""
        return any(
            self._names_divisor(words, part.args[1])
            # The name of one of its parts explains only the factor that this part hides.
            and (node in walk(formula) or self._hides(part))
            for part in walk(node)
            if isinstance(part, Call)
            for words, formula in self._uses.get(part, ())
        )

    def _hides(self, node: Node) -> bool:
        return hidden_factor(Factors.of(node, self.algebra.quantity)) != 1

    def unconverted(self, formula: Node) -> Unconverted | None:
        """The conversion that the formula, or the operand of its logarithm, lacks."""
        node, logarithms = formula, []
        while isinstance(node, Call) and unit_rule(node) == "logarithm":
            logarithms.append(node.operator)
            node = node.args[0]
        quantity = self.algebra.quantity(node)
        if quantity.all_faults or quantity.scale != "amount":
            return None
        words = self._words.get(formula, set())
        if near(quantity.hidden, 1):
            found = self._in_pairs(node) or self._in_spans(node, words)
            found = found or self._on_one_side(node, words) or self._of_water(node, words)
        elif self._may_be_meant(node, words):
            return None
        elif (repair := self.algebra.written_out(node)) != node:
            found = Unconverted(hides(to_infix(node), quantity.hidden), repair)
        else:
            found = self._in_pairs(node) or self._beside_periods(node)
        for operator in reversed(logarithms):
            found = found and found._replace(repair=Call(operator, (found.repair,)))
        return found

    def _in_pairs(self, node: Node) -> Unconverted | None:
        """The conversion that two of many factors lack, as in `kpa * inches / mm`."""
        factors, graph = Factors.of(node, self.algebra.quantity), self.algebra.table.graph
        if any(part.rescalings or opaque_terms(part.measure) for part, _ in factors.parts):
            return None
        # A constant that is no known conversion may be the author's own: 2,080 hours a year.
        if self.is_named_rate(node) or not all(map(_is_everyday, factors.constants)):
            return None
        for pair in _cancelling(factors):
            size = pair.factor or 1.0
            # A power of ten may make the whole another unit, or be part of any constant.
            if is_decimal(size) or any(pair.text == graph.unit(text).text for text in CUSTOMARY):
                continue
            if not factors.include(size * 10.0**power for power in range(-6, 7)):
                return _lacking(node, size)
        return None

    def _beside_periods(self, node: Node) -> Unconverted | None:
        """The power of ten that no count of periods can stand for, as in `mwh / (kw * 24)`."""
        size = self.algebra.quantity(node).hidden
        constants = Factors.of(node, self.algebra.quantity).constants
        if constants and is_decimal(size) and all(map(is_period, constants)):
            return _lacking(node, size)
        return None

    def _on_one_side(self, node: Node, words: set[str]) -> Unconverted | None:
        """The conversion of one of two like columns, as in `idle_share = s / (s / 3600)`."""
        factors = Factors.of(node, self.algebra.quantity)
        if PLAIN.isdisjoint(words) or sorted(power for _, power in factors.parts) != [-1, 1]:
            return None
        (one, _), (other, _) = factors.parts
        if one.measure != other.measure or one.rescalings or other.rescalings:
            return None
        size, unit = factors.coefficient, one.measure / windows_of(one.measure)
        if unit.dimension == DURATION:
            is_conversion = near(size, 60) or near(size, 3600)
        else:
            is_conversion = is_telling(size) and self.algebra.table.converts(unit, size)
        return _lacking(node, 1 / size) if unit.dimension and is_conversion else None

    def _of_water(self, node: Node, words: set[str]) -> Unconverted | None:
        """The litres that a fluid needs, to be a percentage of a weight."""
        if PERCENTAGES.isdisjoint(words):
            return None
        factors, table = Factors.of(node, self.algebra.quantity), self.algebra.table
        size, _ = factors.unit.conversion_to(table.graph.unit("L/kg")) or (1, 0)
        is_water = any(map(table.is_water, self.algebra.quantity(node).columns))
        is_lacking = not (near(size, 1) or factors.include([size, 100 * size]))
        return _lacking(node, size) if is_water and is_lacking else None

    def _in_spans(self, node: Node, words: set[str]) -> Unconverted | None:
        """The conversion that a year's total lacks, where it is set against a monthly amount."""
        size, table = self.periods.lacking(node), self.algebra.table
        # "Months of cover" is a total over a monthly amount, and is meant.
        if not (size and words) or any(f"{unit}s" in words for unit in w.TIME_UNITS):
            return None
        factors = Factors.of(node, self.algebra.quantity)
        totals = {n: p for part, p in factors.parts for n in part.columns if table.span(n)}
        for name, power in totals.items():  # A total of several periods is an amount.
            span = table.span(name) or ""
            if not (span.startswith("1 ") or (span == "12 month" and power < 0)):
                return None
        above, below = (
            [subject_of(table.grounding.columns[n].description) for n in totals if totals[n] == p]
            for p in (1, -1)
        )
        if any(one <= other or one >= other for one in above for other in below):
            return None  # A part of its whole.
        meets_a_rate = _has_money(factors) and not (above and below)
        return _lacking(node, size) if meets_a_rate or _names_a_ratio(words, factors) else None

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
        factors = Factors.of(node, self.algebra.quantity)
        if quantity.measure.text == "year/month" and not _has_money(factors):
            return False  # Years over months, and not a monthly amount over a yearly one.
        is_meant = is_customary and not _names_a_ratio(words, factors)
        return is_meant and not any(map(is_period, factors.constants))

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


def _has_money(factors: Factors) -> bool:
    return any(part.measure.currency for part, _ in factors.parts)


def _names_a_ratio(words: set[str], factors: Factors) -> bool:
    return bool(words & PLAIN or (words & BURDENS and _has_money(factors)))


def _lacking(node: Node, factor: float) -> Unconverted:
    return Unconverted(hides(to_infix(node), factor), convert(node, factor, digits=9))


def _cancelling(factors: Factors) -> Iterator[Unit]:
    """For each dimension but time that cancels among the factors, the unit that is left."""
    atoms = [(atom, p) for atom, p in factors.unit.terms if atom.dimension not in ((), DURATION)]
    for dimension in dict.fromkeys(atom.dimension for atom, _ in atoms):
        like = (Unit(((atom, p),)) for atom, p in atoms if atom.dimension == dimension)
        if not (left := math.prod(like, start=DIMENSIONLESS)).dimension:
            yield left


def _is_everyday(constant: float) -> bool:
    """Whether it is a power of ten, a period, a small whole number or pi, or one over such."""
    size = max(constant, 1 / constant)
    is_small = size <= MAX_WEIGHT and near(size, round(size), 1e-9)
    return is_small or is_decimal(size) or is_period(size) or near(size, math.pi, 1e-3)
