"""The quantities that inference starts from: a table's columns, and the graph's concepts."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

from kgfe.discriminator.algebra.opaque_units import opaque, opaque_terms, or_opaque, own_scale
from kgfe.discriminator.algebra.quantity import COUNT, FLAG, UNKNOWN, Quantity, amount
from kgfe.discriminator.algebra.tolerances import ROUNDING
from kgfe.discriminator.algebra.window_units import windows_of
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.grounding import role_words, stated_units
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.money_words import span_of
from kgfe.knowledge.grounding.noun_phrases import sentence
from kgfe.knowledge.units import DIMENSIONLESS, Unit
from kgfe.knowledge.units.unit import TIME, Dimension, any_currency

YEARLY_RATES = ("InterestRate", "ReferenceRate", "InflationRate")
INSTRUMENT = re.compile(
    r"([A-Z]\w+ ){1,3}(Scale|Index|Inventory|Questionnaire)\b|[A-Z]{3,}(-\d+)?\b"
)

CALENDAR_UNITS = {
    "CalendarYear": "year",
    "MonthOfYear": "month",
    "WeekOfYear": "week",
    "DayOfYear": "day",
    "DayOfMonth": "day",
    "DayOfWeek": "day",
    "HourOfDay": "hour",
    "MinuteOfHour": "minute",
}


class ColumnQuantities:
    def __init__(self, grounding: Grounding) -> None:
        self.grounding = grounding
        self.graph = grounding.graph
        self.families = {name: f for f in grounding.families for name in f.members}

    def column(self, name: str) -> Quantity:
        column = self.grounding.columns.get(name)
        if column is None:
            return UNKNOWN._replace(columns=frozenset([name]))
        quantity = self._quantity(column)
        period = self._period(column) if quantity.measure.kind == "fraction" else None
        if column.role == "count" and (step := role_words.counted_period(column.description)):
            quantity = quantity._replace(compounds=self.graph.unit(step).factor or 0.0)
        accrues = quantity.role == "flag" or _accrues(column, quantity)
        return quantity._replace(columns=frozenset([name]), period=period, accrues=accrues)

    def is_whole(self, name: str) -> bool:
        """Whether a measure is in whole numbers, as an age in years or a term in months is."""
        column, day = self.grounding.columns[name], self.graph.unit("day")
        in_days = column.unit.conversion_to(day) if column.unit else None
        return role_words.says_whole(column.description) or bool(in_days and in_days[0] >= 1)

    def is_water(self, name: str) -> bool:
        """Whether a column is a volume of water, or of a liquid that weighs the same."""
        column = self.grounding.columns.get(name)
        if not (column and column.unit):
            return False
        is_volume = any(p > 0 and a.dimension == (("[length]", 3),) for a, p in column.unit.terms)
        return is_volume and sentence(column.description or name).has(w.LISTS["watery"])

    def span(self, name: str) -> str | None:
        """The span of time that a column is the total or the limit of, if it states one."""
        column = self.grounding.columns.get(name)
        if column and (said := sentence(column.description)).head in w.LISTS["ceilings"]:
            return stated_units.period(said)
        return span_of(column.description) if column and self.column(name).accrues else None

    def recurs(self, name: str) -> str | None:
        """The period of a count such as "Number of payments a year"."""
        column = self.grounding.columns.get(name)
        return stated_units.period(sentence(column.description or name)) if column else None

    def declared(self, concept: Concept) -> Quantity:
        """The quantity of an empirical formula, as its concept declares it."""
        role, unit = concept.role or "measure", self.usual_unit(concept)
        quantity = self._quantity(column := GroundedColumn(concept.name, role, unit, concept))
        return quantity._replace(accrues=_accrues(column, quantity))

    def usual_unit(self, concept: Concept) -> Unit | None:
        return self.graph.find_unit(concept.unit) if concept.unit else None

    def conventional_unit(self, concept: Concept) -> Unit | None:
        """The concept's unit, if it is a dimensionless ratio of two units such as mg/kg."""
        unit = self.usual_unit(concept)
        is_mixed = unit and not unit.dimension and any(atom.dimension for atom, _ in unit.terms)
        return unit if is_mixed else None

    def calendar(self, part: str) -> Quantity:
        step = self.graph.unit(CALENDAR_UNITS.get(part, "day"))
        measure = step if part in CALENDAR_UNITS else or_opaque(step.unscaled(), part)
        return Quantity("calendar", "time", measure, weight=1, origin=part)

    def restated(self, measure: Unit, factor: float) -> tuple[Unit, float] | None:
        """The everyday unit that multiplying by `factor` converts to, and the exact factor."""
        if opaque_terms(measure) or not 0 < factor < math.inf:
            return None
        best, least_error = None, min(ROUNDING, abs(math.log(factor)) / 2 + 1e-9)
        for unit in self._everyday_units(measure):
            exact, _ = measure.conversion_to(unit) or (0, 0)
            if exact and (error := abs(math.log(factor / exact))) < least_error - 1e-12:
                best, least_error = (self.in_currency_of(measure, unit), exact), error
        return best

    def converts(self, measure: Unit, factor: float) -> bool:
        """Whether the factor, or its inverse, converts the unit to another everyday one."""
        return any(self.restated(measure, k) for k in (factor, 1 / factor))

    def in_currency_of(self, measure: Unit, unit: Unit) -> Unit:
        if measure.currency and measure.currency != unit.currency:
            currency = Unit(tuple((a, 1.0) for a, _ in measure.terms if a.name == measure.currency))
            return unit * currency / currency
        return unit

    def _everyday_units(self, measure: Unit) -> list[Unit]:
        if measure.basis:
            plain = self._everyday_units(measure.on(None))
            return [*(unit.on(measure.basis) for unit in plain), *self.graph.units_of(measure)]
        if measure.dimension:
            known = self._by_dimension.get(any_currency(measure.dimension), [])
            return known + self._other_totals(measure)
        if measure.kind == "angle":
            return [self.graph.unit("degree"), self.graph.unit("radian")]
        is_plain = measure.kind in (None, "fraction")
        return [Unit(kind=measure.kind), self.graph.unit("percent")] if is_plain else []

    def _other_totals(self, measure: Unit) -> list[Unit]:
        """For a window's total, the same in another unit, or per day, week or month."""
        window = windows_of(measure)
        if window.dimension != ((TIME, -1),):
            return []
        total = measure / window
        units = [total / self.graph.unit(period) for period in ("day", "week", "month")]
        units += [unit * window for unit in self._everyday_units(total) if total.dimension]
        return [unit for unit in units if measure.conversion_to(unit) != (1, 0)]

    @cached_property
    def _by_dimension(self) -> dict[Dimension, list[Unit]]:
        texts = [text for c in self.graph.concepts.values() for text in (c.unit, *c.also_in)]
        units = [column.unit for column in self.grounding.columns.values()]
        units += map(self.graph.find_unit, dict.fromkeys(filter(None, texts)))
        found: dict[Dimension, list[Unit]] = {}
        for unit in dict.fromkeys(units):
            if unit and unit.factor and unit.currency in (None, "money"):
                found.setdefault(unit.dimension, []).append(unit.difference().on(None))
        return found

    def _quantity(self, column: GroundedColumn) -> Quantity:
        match column.role:
            case "unknown":
                return UNKNOWN
            case "category":
                return Quantity(column.role, "code", origin=role_words.ranking(column.description))
            case "identifier":
                return Quantity(column.role, "code")
            case "flag":
                return FLAG
            case "time":
                return Quantity("time", "time", self.graph.unit("day"), weight=1, origin="Time")
            case "calendar":
                own = column.concept.name if column.concept else "Calendar"
                return self.calendar(next(filter(column.is_a, CALENDAR_UNITS), own))
            case "coordinate":
                axis = next(filter(column.is_a, ["Latitude", "Longitude"]), "")
                measure = or_opaque(column.unit or self.graph.unit("degree"), "coordinate")
                return Quantity("coordinate", "coordinate", measure, origin=axis)
        if column.is_a("Level") or (column.unit and column.unit.kind == "level"):
            return self._level(column)
        if column.role == "score":
            return amount(own_scale(self._scoring(column)))
        return self._measured(column)

    def _level(self, column: GroundedColumn) -> Quantity:
        unit = column.unit
        if column.is_a("Gain"):
            return amount(self.graph.unit("dB"))
        if not (unit and unit.factor and unit.kind == "level"):
            name = "Acidity" if column.is_a("Acidity") else self._scoring(column)
            unit = own_scale(name, "level")
        origin = unit.zero.quantity if unit.zero else str(unit)
        return Quantity(column.role, "level", unit, weight=1, origin=origin)

    def _measured(self, column: GroundedColumn) -> Quantity:
        unit = self._unit(column)
        if unit is None:
            # With no dimension to go by, it is like a score: on a scale of its own.
            written = stated_units.closing_words(column.description)
            return amount(opaque(written or self._family_of(column), "score"))
        measure = or_opaque(unit, self._family_of(column))
        if unit.zero:  # Like kelvin, it is an amount and a reading at once.
            return Quantity(column.role, "amount", measure, weight=1, origin=unit.zero.quantity)
        is_temperature = unit.like(self.graph.unit("K"))
        if not is_temperature or column.is_a("TemperatureDifference") or "delta" in str(unit):
            extensive = self._is_extensive(column, unit)
            return Quantity(column.role, "amount", measure.difference(), extensive=extensive)
        # Kelvin has a true zero. A temperature on an unknown scale may not.
        is_reading = unit.is_reading or unit.factor is None
        reading = Quantity(column.role, "temperature", measure, weight=1, origin="Temperature")
        return reading if is_reading else reading._replace(scale="amount")

    def _unit(self, column: GroundedColumn) -> Unit | None:
        concept, unit = column.concept, column.unit
        usual = self.usual_unit(concept) if concept else None
        if unit is None and column.role == "count":
            return COUNT.measure
        if unit is None and column.role == "money" and not usual:
            return self.graph.unit("money")
        if unit is None and (usual or column.role == "ratio"):
            unit = (usual or DIMENSIONLESS).unscaled()
        if unit is None:
            return None
        if usual and usual.kind in ("torque", "energy") and usual.like(unit):
            return replace(unit, kind=usual.kind)
        if not (unit.dimension or unit.kind) and column.role in ("ratio", "count"):
            unit = replace(unit, kind="fraction" if column.role == "ratio" else "count")
        return self.graph.unit_for(concept, unit)

    def _period(self, column: GroundedColumn) -> Unit | None:
        """The period of a rate of interest or growth. Interest is yearly by default."""
        is_interest = any(map(column.is_a, YEARLY_RATES))
        period = role_words.rate_period(column.description or column.name, is_interest)
        return self.graph.find_unit(period) if period else None

    def _family_of(self, column: GroundedColumn) -> str:
        family = self.families.get(column.name)
        return f"family {family.members[0]}" if family else f"column {column.name}"

    def _scoring(self, column: GroundedColumn) -> str:
        """Names a score's scale: by its concept, its instrument, its stated range or its family."""
        family = self.families.get(column.name)
        names = family.members if family else [column.name]
        members = [self.grounding.columns.get(name, column) for name in names]
        concept, *others = {member.concept for member in members}
        if concept and not others and concept.name not in ("Score", "Level"):
            return concept.name
        if (instrument := _instrument(column)) and self._instruments[instrument] > 1:
            return instrument
        scales = {role_words.stated_scale(member.description) for member in members}
        return (scales.pop() if len(scales) == 1 else "") or self._family_of(column)

    @cached_property
    def _instruments(self) -> Counter[str]:
        return Counter(map(_instrument, self.grounding.columns.values()))

    def _is_extensive(self, column: GroundedColumn, unit: Unit) -> bool:
        if column.concept and column.concept.extensive is not None:
            return column.concept.extensive
        if column.role == "ratio" or not unit.dimension:
            return column.role == "count" or unit.kind == "count"
        if unit.currency:
            return all(base in (unit.currency, "[time]") for base, _ in unit.dimension)
        return unit.dimension in self._extensive_dimensions

    @cached_property
    def _extensive_dimensions(self) -> set[Dimension]:
        kinds = [c for c in self.graph.concepts.values() if c.parents[:1] == ("Measure",)]
        units = [self.usual_unit(kind) for kind in kinds if "Extensive" in kind.parents]
        return {unit.dimension for unit in units if unit}


def _instrument(column: GroundedColumn) -> str:
    """The named scale or questionnaire that a score is an item of, such as SOFA or PHQ-9."""
    found = INSTRUMENT.match(column.description) if column.role == "score" else None
    return found[0] if found else ""


def _accrues(column: GroundedColumn, quantity: Quantity) -> bool:
    """Whether a column totals over time: by its concept if that tells, else by its unit."""
    measure = quantity.measure
    is_rate = dict(measure.dimension).get(TIME, 0) < 0
    if column.is_a("Flow"):
        return not (is_rate and _is_yearly(measure))
    if column.is_a("Stock"):
        return False
    bases = {base for base, _ in measure.dimension}
    is_energy = dict(measure.dimension) == {"[length]": 2, "[mass]": 1, TIME: -2}
    is_momentary = (is_rate and not is_energy) or "[current]" in bases or measure.kind == "torque"
    return quantity.extensive and (
        not _is_yearly(measure) if measure.currency else not is_momentary
    )


def _is_yearly(measure: Unit) -> bool:
    """A yearly figure in a table of events is a rate, where a monthly one is that month's."""
    return any(atom.name == "year" for atom, _ in measure.terms)
