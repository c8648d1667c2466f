"""Unit inference over a grounded table. It states facts; only the axioms judge them."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import combinations

from kgfe.discriminator import normal_form
from kgfe.discriminator.aggregated import LEVELS
from kgfe.discriminator.algebra.coefficients import added_terms
from kgfe.discriminator.algebra.constants import against_constants
from kgfe.discriminator.algebra.factors import Factors, hidden_factor, powers
from kgfe.discriminator.algebra.quantity import CATEGORY, Fault, Quantity, statement, unit_rule
from kgfe.discriminator.algebra.tolerances import near
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.discriminator.code_blocks import are_block_bounds, is_leading_digits
from kgfe.discriminator.history_matching import HistoryMatcher
from kgfe.discriminator.ingredients import Recipe
from kgfe.discriminator.matching import FormulaMatch, Matcher
from kgfe.discriminator.mixed_units import MixedUnits
from kgfe.discriminator.stated_bases import converted_on_one_side, exchanged, unlike_bases
from kgfe.discriminator.unit_free import UnitFree
from kgfe.formula import Call, Column, Constant, Node, is_window, reads_events
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.plausibility import bounds
from kgfe.knowledge.grounding.value_summary import SENTINELS
from kgfe.knowledge.outcomes import direction_of, outcome_of
from kgfe.knowledge.units import Unit
from kgfe.knowledge.units.unit import MONEY

FAR = 2
"""A threshold is implausible if it lies this many times beyond its concept's range."""
FAR_READING = 0.25
"""The margin for a temperature, as a share of the range's width."""
COLDEST = 120
"""In kelvin. Only cryogenic plant is tested against less."""
LEAST_FRACTION = 0.2
"""A lower threshold on a percentage may be a test for values near zero."""
SHARE = Concept("", "Share", "a share", role="ratio", unit="dimensionless", plausible=(0, 1))
KEEPS_ORDER = (*LEVELS, "window_total", "logarithm", "root")
"""Unit rules of the operators that rise with their first operand."""

Pair = tuple[float, float]


class Inference(Algebra):
    """The unit rules, and what the graph's concepts add: their formulas, units and ranges."""

    def __init__(self, grounding: Grounding, names: Iterable[tuple[str, Node]] = ()) -> None:
        super().__init__(grounding)
        self.mixed_units = MixedUnits(self, names := list(names))
        self._is_code = bool(names)
        self._names = {formula: name for name, formula in names}
        self.matcher = Matcher(grounding)
        self.histories = HistoryMatcher(self.matcher)
        self._unit_free = UnitFree(self)
        self.matches = cache(self._recognised)

    def repair(self, node: Node) -> Node:
        repaired = super().repair(node)
        return repaired if self.quantity(repaired).all_faults else self.written_out(repaired)

    def unknown_columns(self, node: Node) -> list[str]:
        """The columns of unknown meaning without which the formula cannot be checked."""
        return self._unit_free.needed(node)

    def is_plain_number(self, name: str) -> bool:
        """Whether a column of unknown meaning may be shaped, cut and aggregated all the same."""
        return self._unit_free.is_number(name)

    def history_instances(self) -> list[Node]:
        """The graph's history features that the related tables allow."""
        return self.histories.instances()

    def event_formulas(self, table: str) -> list[Node]:
        """The graph's row formulas on the columns of one table of events."""
        return [node for _, node in self.matcher.event_formulas(table)]

    def ingredients(self, node: Node) -> list[Node]:
        """The columns, places, summaries of families, aggregates and named formulas in it."""
        return list(self._recipe(node).shapes)

    def is_defensible(self, node: Node) -> bool:
        """Whether it is named, or has at most two ingredients, each shaped at most once."""
        return self._recipe(node).is_simple

    def direction(self, node: Node, target: str) -> int:
        """1 if the target is known to rise with the formula, -1 if to fall, and otherwise 0.

        `target` is its name and description, which must speak of a bad outcome that the graph has.
        """
        outcome = outcome_of(target, self.table.graph)
        return self._direction(node, outcome) if outcome else 0

    def _direction(self, node: Node, outcome: Concept) -> int:
        if not isinstance(node, Call):
            column = isinstance(node, Column) and self.table.grounding.columns.get(node.name)
            return direction_of(column.concept, outcome) if column and column.concept else 0
        known = (direction_of(match.concept, outcome) for match in self.matches(node))
        keeps_order = unit_rule(node) in KEEPS_ORDER or node.operator in normal_form.GUARDS
        inner = self._direction(node.args[0], outcome) if keeps_order else 0
        return next(filter(None, known), inner)

    def _recipe(self, node: Node) -> Recipe:
        return Recipe.of(node, self.table.grounding, lambda part: bool(self.matches(part)))

    def _recognised(self, node: Node) -> list[FormulaMatch]:
        """The graph's formulas that this one is."""
        quantity = self.quantity(node)
        if not isinstance(node, Call) or quantity.all_faults:
            return []
        found = self.matcher.recognise(node, quantity.columns)
        if reads_events(node):
            return self.histories.recognise(normal_form.unguarded(node), quantity.columns) + found
        return found

    def unit(self, node: Node) -> Unit | None:
        """The formula's unit. A named formula's constant factor is read as a unit conversion."""
        for concept, written, factor in self.matches(node)[:1]:
            if written.unit and written.unit.text and written.scale == "amount":
                unit = written.unit
                if not math.isclose(factor, 1, rel_tol=0.005):
                    restated = self.table.restated(unit, factor)
                    unit = restated[0] if restated else unit.times(1 / factor)
                if unit.scale == 1 or unit.currency:
                    return unit
                # Its concept may have a name for that size: pg, not 1e-12*g.
                usual = self.table.graph.usual_units(concept)
                return next((u for u in usual if unit.conversion_to(u) == (1, 0)), unit)
        return self.quantity(node).unit

    def _infer(self, node: Node) -> Quantity:
        quantity = super()._infer(node)
        if not isinstance(node, Call):
            return quantity
        if concept := self.matcher.empirical(node, quantity.columns):
            return self.table.declared(concept)._replace(columns=quantity.columns)
        if unconverted := self.matcher.unconverted(node, quantity.columns):
            concept, written = unconverted
            units = " and ".join(dict.fromkeys(concept.assumes.values()))
            detail = f"the constants are those of {concept.label} for inputs in {units}"
            fault = Fault("InputsUnconverted", node, (), detail)
            return Quantity(columns=quantity.columns, faults=(fault,), replacement=written)
        if converted := exchanged(node, self):
            return converted
        if self._is_code and is_leading_digits(node, self):
            return CATEGORY._replace(columns=quantity.columns)
        if self._is_code and quantity.all_faults and (score := self._with_points(node)):
            return score._replace(columns=quantity.columns)
        if quantity.all_faults:
            is_block = are_block_bounds(quantity.all_faults, self)
            return quantity._replace(faults=()) if is_block else quantity
        if unlike := unlike_bases(node, self) or (self._is_code and self._in_code(node)):
            return quantity._replace(faults=(unlike,))
        if powers(node, self.quantity):
            adjusted = self._without_percent if quantity.hidden == 1 else self._by_convention
            return adjusted(node, quantity)
        has_threshold = unit_rule(node) in ("comparison", "choice") or node.operator == "hinge"
        return self._in_range(node, quantity) if has_threshold else quantity

    def _in_code(self, node: Call) -> Fault | None:
        """The faults that are looked for only in code, where a value is read for what it says."""
        return (
            self.mixed_units.periods.clash(node)
            or converted_on_one_side(node, self)
            or self._averaged_bearings(node)
        )

    def _averaged_bearings(self, node: Call) -> Fault | None:
        match node:
            case Call("/" | "*", (Call("+", values), Constant())):
                pass
            case Call(name, (value, *_)) if "mean" in name:
                values = node.args if unit_rule(node) == "average" else (value,)
            case _:
                return None
        known = self.table.grounding.columns
        columns = [known.get(each.name) if isinstance(each, Column) else None for each in values]
        are_bearings = all(column and _is_bearing(column) for column in columns)
        return Fault("BearingsAveraged", node, ()) if are_bearings else None

    def _with_points(self, node: Call) -> Quantity | None:
        """A score with a point added for each condition that holds."""
        terms = list(map(self.quantity, added_terms(node))) if node.operator == "+" else []
        others = [term for term in terms if term.columns and term.role != "flag"]
        is_score = len(others) == 1 and others[0].role == "score"
        return others[0].bare() if is_score and not any(t.all_faults for t in terms) else None

    def _by_convention(self, node: Call, quantity: Quantity) -> Quantity:
        """Clears the hidden factor of a ratio whose units are mixed by convention, as mg/kg is."""
        if self.mixed_units.is_named_rate(node):
            return quantity._replace(hidden=1.0)
        factors = Factors.of(node, self.quantity)
        for match in self.matcher.recognise(node, quantity.columns):
            usual = self.table.conventional_unit(match.concept)
            return quantity._replace(hidden=hidden_factor(factors, usual)) if usual else quantity
        units = [part.measure for part, _ in factors.parts]
        is_mixed = any(one.clashes(other) for one, other in combinations(units, 2))
        return quantity._replace(hidden=1.0) if is_mixed else quantity

    def _without_percent(self, node: Call, quantity: Quantity) -> Quantity:
        """Finds the hidden 100 of a named formula with a percentage, as in haemoglobin / hct."""
        factors = Factors.of(node, self.quantity)
        if factors.percentage == 1 or not factors.unit.dimension or factors.unit.currency:
            return quantity
        for concept, written, factor in self.matcher.recognise(node, quantity.columns)[:1]:
            found = map(written.measure.conversion_to, self.table.graph.usual_units(concept))
            needed = [conversion[0] / factor for conversion in found if conversion]
            if needed and not any(near(size, 1) for size in needed):
                return quantity._replace(hidden=needed[0])
        return quantity

    def _in_range(self, node: Call, quantity: Quantity) -> Quantity:
        """Adds a fault if a threshold is far outside the plausible range of its concept."""
        lone = against_constants(node, [self.quantity(arg) for arg in node.args])
        columns = self.table.grounding.columns
        # The range is no guide for a column whose values contradict its stated unit.
        if not lone or any(n not in columns or columns[n].warnings for n in quantity.columns):
            return quantity
        position, thresholds = lone
        # Amounts in no stated currency may be in thousands, so that any ratio of them is possible.
        currencies = {self.quantity(Column(name)).measure.currency for name in quantity.columns}
        for concept, unit in self._concepts(node.args[position]):
            if self._is_code and (other := self._unit_of_test(node, thresholds, concept, unit)):
                said = statement(node.args[position], f"{concept.label} in {unit}")
                fault = Fault("ThresholdOutOfRange", node, (), f"{said}, and the threshold is not")
                return quantity._replace(faults=(fault,), conversions=((position, *other),))
            limits = bounds(concept, unit, self.table.graph)
            if not limits:
                continue
            conversion = next(self._implausible(node, thresholds, concept, unit, limits), None)
            if conversion is not None and (conversion or MONEY not in currencies):
                said = statement(node.args[position], f"{concept.label} in {unit}")
                detail = f"{said}, from {limits[0]:.3g} to {limits[1]:.3g}"
                conversions = ((position, *conversion),) if conversion else ()
                fault = Fault("ThresholdOutOfRange", node, (), detail)
                return quantity._replace(faults=(fault,), conversions=conversions)
        wrong = self._on_other_scale(node, position, thresholds)
        return quantity._replace(faults=(wrong,)) if wrong else quantity

    def _unit_of_test(
        self, node: Call, thresholds: list[float], concept: Concept, unit: Unit
    ) -> Pair | None:
        """The conversion to another unit, if the threshold is a usual cut-off only in that one."""
        graph, value = self.table.graph, thresholds[0]
        if unit_rule(node) != "comparison" or value in SENTINELS or None in concept.cut_offs:
            return None

        def fits(each: Unit) -> bool:
            low, high = bounds(concept, each, graph, concept.cut_offs) or (-math.inf, math.inf)
            return low <= value <= high

        others = [] if fits(unit) else filter(fits, graph.usual_units(concept))
        return next(map(graph.unit_for(concept, unit).conversion_to, others), None)

    def _on_other_scale(self, node: Call, position: int, thresholds: list[float]) -> Fault | None:
        """The fault of a threshold in kelvin on another scale, or of an everyday one on kelvin."""
        reading, table = self.quantity(node.args[position]), self.table.grounding
        if reading.origin != "Temperature" or reading.weight != 1 or not reading.measure.factor:
            return None
        if reading.measure == table.graph.unit("K"):
            said = " ".join(f"{name} {each.description}" for name, each in table.columns.items())
            is_cold = not w.LISTS["cryogenic"].isdisjoint(w.split(said))
            is_test = unit_rule(node) != "choice"
            is_wrong = is_test and not is_cold and any(0 < k <= COLDEST for k in thresholds)
        else:
            is_wrong = any(k > 2 * COLDEST and near(k % 1, 0.15, 1e-6) for k in thresholds)
        detail = f"{statement(node.args[position], reading.words())}, and the threshold is not"
        return Fault("ThresholdOutOfRange", node, (), detail) if is_wrong else None

    def _implausible(
        self, node: Call, thresholds: list[float], concept: Concept, unit: Unit, limits: Pair
    ) -> Iterator[Pair | tuple[()]]:
        """For each threshold far outside the limits, the conversion that explains it, or ()."""
        (low, high), is_test = limits, unit_rule(node) != "choice"
        is_reading = unit.like(self.table.graph.unit("K")) and "delta" not in str(unit)
        margin = FAR_READING * (high - low)
        top = high + margin if is_reading else FAR * high if high > 0 else math.inf
        for position, value in enumerate(thresholds):
            is_below = value < low - margin if is_reading else 0 < value < low / FAR
            is_floor = node.operator == "max" or (len(thresholds) == 2 and position == 0)
            # A substance's units may differ by less than the margin, so its tests get none.
            is_outside = concept.substance and is_test and value > 0 and not low <= value <= high
            is_outside = is_outside or (is_test and _is_meant_as_fraction(value, concept, unit))
            if value in SENTINELS or not (is_outside or value > top or (is_below and not is_floor)):
                continue
            conversion = self._to_plausible_unit(value, concept, unit)
            # A wide bound, and a test for values near zero, are guards against bad data.
            if conversion or (value > top and (is_floor or is_test)):
                yield conversion or ()

    def _to_plausible_unit(self, value: float, concept: Concept, unit: Unit) -> Pair | None:
        """The factor and offset to a unit of the concept in which the value is plausible."""
        graph = self.table.graph
        is_ratio = not unit.dimension and concept.role == "ratio"
        for other in graph.usual_units(concept) + [graph.unit("percent")] * is_ratio:
            limits = bounds(concept, other, graph)
            if limits and limits[0] <= value <= limits[1]:
                return unit.conversion_to(other)
        return None

    def _concepts(self, node: Node) -> list[tuple[Concept, Unit]]:
        """What a formula, a column or a multiple of a column is, with the unit that it is in."""
        if is_window(node) and unit_rule(node) in LEVELS:
            return self._concepts(node.args[0])
        quantity = self.quantity(node)
        if len(quantity.columns) == 1:
            [name] = quantity.columns
            column, own = self.table.grounding.columns[name], self.quantity(Column(name))
            concept = SHARE if _is_share(column) else column.concept
            factor = normal_form.ratio(node, Column(name), 0) or 0
            if concept and own.unit and own.unit.factor and factor > 0:
                return [(concept, own.unit if factor == 1 else own.unit.times(1 / factor))]
        unit = self.unit(node)
        found = [match.concept for match in self.matches(node)[:1]]
        # Its name may say what it is, as `ltv` does. With a constant, it may be in percent.
        if not found and node in self._names and not Factors.of(node, self.quantity).constants:
            found = self._ratios.get(" ".join(w.split(self._names[node])), [])
            found = found if unit_rule(node) == "quotient" and not quantity.rescalings else []
        return [(concept, unit) for concept in found if unit and unit.factor]

    @cached_property
    def _ratios(self) -> dict[str, list[Concept]]:
        ratios = (c for c in self.table.graph.concepts.values() if c.role == "ratio")
        return {text.lower(): [c] for c in ratios for text in (*c.labels, *c.abbreviations)}


def _is_meant_as_fraction(value: float, concept: Concept, unit: Unit) -> bool:
    """Whether a percentage that runs to 100 and beyond, as a loan to value does, meets 0.8."""
    runs_past_one = concept.unit == "dimensionless" and (concept.plausible[1] or 0) > 1
    return runs_past_one and unit.factor == 0.01 and LEAST_FRACTION <= value < 1


def _is_bearing(column: GroundedColumn) -> bool:
    is_named = any(map(column.is_a, ("WindDirection", "Heading", "TripBearing")))
    words = set(w.split(column.description))
    is_angle = column.is_a("Angle") and words.isdisjoint(w.CHANGES | w.LISTS["relative"])
    return is_angle and (is_named or not words.isdisjoint({"compass", "north", "heading"}))


def _is_share(column: GroundedColumn) -> bool:
    """Whether its words make it a fraction of a whole, with no range or values to say otherwise."""
    text = " ".join(w.spelt_out(w.split(column.description or column.name)))
    says, denies = (re.search(w.DATA["shares"][key], text, re.X) for key in ("words", "unless"))
    has_range = column.concept and column.concept.plausible[1] is not None
    is_fraction = column.role == "ratio" and column.unit and column.unit.factor == 1
    return bool(is_fraction and says and not (denies or has_range) and column.highest <= FAR)
