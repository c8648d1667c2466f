"""The inferred type of a formula's value: its role, scale, unit and faults."""

from functools import lru_cache
from typing import Literal, NamedTuple

from kgfe.discriminator.algebra.opaque_units import opaque_terms, without_opaque
from kgfe.formula import OPERATORS, Call, Node, to_infix
from kgfe.knowledge.concepts import Role
from kgfe.knowledge.units import DIMENSIONLESS, Unit
from kgfe.knowledge.units.unit import Atom

Scale = Literal[
    "amount", "temperature", "level", "time", "coordinate", "code", "constant", "unknown"
]

CLOCK = "ClockTime"
"""The origin of a time written as HHMM, which is in order but skips from 59 to 100."""

Fact = Literal[
    "DimensionsDiffer",
    "DifferByPeriod",
    "CurrenciesDiffer",
    "KindsDiffer",
    "ScalesDiffer",
    "HiddenFactorMeetsConstant",
    "ShareMeetsWhole",
    "PeriodsDiffer",
    "InputsUnconverted",
    "ThresholdOutOfRange",
    "ScalesUnknown",
    "TemperatureAsAmount",
    "LevelAsAmount",
    "TimePointAsAmount",
    "ClockAsAmount",
    "CoordinateAsAmount",
    "BearingsAveraged",
    "CodeAsAmount",
    "AmountAsKey",
    "TotalsIntensive",
    "TotalsNonFlow",
    "OrderUnknown",
    "OperandMisfits",
]
"""Each is a class in reasoner/facts.ttl."""


class Fault(NamedTuple):
    fact: Fact
    node: Node
    operands: tuple[tuple[Node, "Quantity"], ...]
    """The operands at fault."""
    detail: str = ""
    """What is wrong, where the operands' units do not tell."""

    def __str__(self) -> str:
        units = (statement(node, what.words()) for node, what in self.operands)
        return self.detail or " and ".join(units)


class Quantity(NamedTuple):
    role: Role = "unknown"
    scale: Scale = "unknown"
    measure: Unit = DIMENSIONLESS
    """The unit, with an opaque term for each unknown scale."""
    rescalings: tuple[float, ...] = ()
    """Constants in the formula that may be conversions: the unit might be `measure / constant`."""
    weight: float = 0.0
    """The sum of its readings' coefficients: 1 in a reading or a mean, 0 in a difference."""
    origin: str = ""
    """Identifies the scale's zero: which calendar, level or axis of the globe."""
    affine: "tuple[Quantity, float, float] | None" = None
    """Set if it is `reading * factor + offset`, with a constant factor and offset."""
    value: float = 0.0
    """Of a constant."""
    hidden: float = 1.0
    """What it must be multiplied by for its units to cancel: 12 for monthly over yearly."""
    period: Unit | None = None
    """Of a rate such as interest, which is read as a plain share or as a share per period."""
    compounds: float = 0.0
    """The length in seconds of the period of `1 + rate`, or of the periods that a count counts."""
    extensive: bool = False
    """Whether it totals over things at one moment, as balances do."""
    accrues: bool = False
    """Whether it totals over time, as payments do."""
    columns: frozenset[str] = frozenset()
    faults: tuple[Fault, ...] = ()
    pending: Fault | None = None
    """A fault that an outer operator may resolve, as halving does for a sum of readings."""
    conversions: tuple[tuple[int, float, float], ...] = ()
    """The position, factor and offset of each operand that is in the wrong unit."""
    replacement: Node | None = None
    """The graph's formula, where this one is the same with its inputs in the wrong units."""

    @property
    def all_faults(self) -> tuple[Fault, ...]:
        return (*self.faults, self.pending) if self.pending else self.faults

    @property
    def facts(self) -> frozenset[str]:
        """The faults stated at or below this node."""
        return frozenset([fault.fact for fault in self.all_faults])

    @property
    def unit(self) -> Unit | None:
        if self.scale in ("code", "time", "constant", "unknown") or self.role == "flag":
            return None
        return without_opaque(self.measure)

    @property
    def is_scored(self) -> bool:
        """Whether a score or a logarithm, which has no unit to name, is one of its factors."""
        return any(atom.kind == "score" for atom, _ in opaque_terms(self.measure))

    @property
    def is_rank(self) -> bool:
        """Whether it is a code whose levels are in order. Its origin names those levels."""
        return self.scale == "code" and bool(self.origin)

    def bare(self) -> "Quantity":
        """The same kind of value, without the history of its formula."""
        return self._replace(
            affine=None, columns=frozenset(), faults=(), pending=None, replacement=None
        )

    def difference(self) -> "Quantity":
        """The quantity of the difference between two such values."""
        if self.scale in ("unknown", "constant"):
            return self.bare()
        measure = self.measure.difference()
        role = self.role if self.scale == "amount" and self.role != "flag" else role_of(measure)
        gap = Quantity(role, "amount", measure, self.rescalings, extensive=self.extensive)
        accrues = self.accrues or self.role == "time"
        return gap._replace(hidden=self.hidden, period=self.period, accrues=accrues)

    def words(self) -> str:
        if self.origin == CLOCK:
            return "a time written as HHMM"
        if self.scale in ("code", "constant", "unknown", "time") or self.role == "flag":
            return _NOUNS.get(self.role, "a constant" if self.scale == "constant" else "unknown")
        if self.scale == "coordinate":
            return f"a {self.origin.lower() or 'coordinate'}"
        if self.measure.kind in _KINDS and not self.measure.dimension:
            return _KINDS[self.measure.kind]
        unit = without_opaque(self.measure)
        if self.scale == "level":
            return f"a level in {unit}" if unit.text else "a level"
        if self.scale == "temperature":
            return f"a reading in {unit}" if unit.text else "a temperature of unknown scale"
        if unit.text == "dimensionless":
            return "a plain number"
        if unit.substance:
            return f"{unit.substance.name} in {unit}"
        return f"in {unit}" + (f" ({unit.kind})" if unit.kind in ("torque", "energy") else "")


_NOUNS = {
    "category": "a category",
    "identifier": "an identifier",
    "flag": "a flag",
    "time": "a timestamp",
    "calendar": "a part of the calendar",
}
_KINDS = {"count": "a count", "score": "a score", "logarithm": "a logarithm"}


def statement(node: Node, words: str) -> str:
    """Says what a formula is, without repeating its name: "glucose is in mg/dL"."""
    name = to_infix(node)
    noun, link, unit = words.partition(" in ")
    repeats = link and noun.lower() == name.strip("`").replace("_", " ").lower()
    return f"{name} is in {unit}" if repeats else f"{name} is {words}"


def unit_rule(node: Node) -> str | None:
    """The name of the unit rule of the node's operator. None for a column or a constant."""
    return OPERATORS[node.operator].unit_rule if isinstance(node, Call) else None


@lru_cache(maxsize=1 << 14)
def role_of(measure: Unit) -> Role:
    if measure.currency:
        return "money" if dict(measure.dimension)[measure.currency] == 1 else "measure"
    if measure.dimension or measure.kind in ("angle", "level", "logarithm"):
        return "measure"
    return "count" if measure.kind == "count" else "score" if measure.kind == "score" else "ratio"


def amount(measure: Unit, extensive: bool = False, rescalings: tuple[float, ...] = ()) -> Quantity:
    return Quantity(role_of(measure), "amount", measure, rescalings, extensive=extensive)


UNKNOWN = Quantity()
CATEGORY = Quantity("category", "code")
_COUNTED = Unit(((Atom("count", kind="count"), 1.0),), kind="count")
COUNT = amount(_COUNTED, extensive=True)._replace(accrues=True)
FLAG = COUNT._replace(role="flag")
FRACTION = amount(Unit(kind="fraction"))
