"""A unit is a scale times powers of atoms, each of which Pint has reduced to base units."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

from kgfe.knowledge.units.basis import Basis, Prices, Substance, Zero

MONEY = "money"
TIME = "[time]"
T = TypeVar("T")

Dimension = tuple[tuple[str, float], ...]
"""Powers of base dimensions, which stand in brackets as in Pint, and of currencies."""

memoised = lru_cache(maxsize=1 << 16)


class Atom(NamedTuple):
    name: str
    dimension: Dimension = ()
    factor: float = 1.0
    offset: float = 0.0
    radians: float = 0.0
    kind: str | None = None

    def as_unit(self) -> "Unit":
        return Unit(((self, 1.0),), 1.0, self.kind)


Terms = tuple[tuple[Atom, float], ...]

MASS: Dimension = (("[mass]", 1.0),)
MOLE = Atom("mol", (("[substance]", 1.0),))
ACTIVITY: Dimension = (*MOLE.dimension, (TIME, -1.0))
INTERNATIONAL_UNIT = 1e-6 / 60
"""The size of the enzyme unit U, in mol/s. IU is read as the same unit."""


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    terms: Terms = ()
    scale: float | None = 1.0
    """None if only the dimension is known."""
    kind: str | None = None
    """What the dimension does not tell: count, angle, fraction, level, rotation, torque, energy."""
    basis: Basis | None = None
    dimension: Dimension = field(init=False)
    factor: float | None = field(init=False)
    text: str | None = field(init=False)
    _key: str = field(init=False)

    def __post_init__(self) -> None:
        powers = [(base, p * q) for atom, p in self.terms for base, q in atom.dimension]
        dimension = tuple(sorted(_summed(powers)))
        factor = text = None
        if self.scale is not None:
            factor = self.scale * math.prod(_power(atom.factor, p) for atom, p in self.terms)
            text = _written([(atom.name, p) for atom, p in self.terms], self.scale)
            text += self.basis.suffix if isinstance(self.basis, Prices | Zero) else ""
            if not 0 < factor < math.inf:
                factor = text = None
        object.__setattr__(self, "dimension", dimension)
        object.__setattr__(self, "factor", factor)
        object.__setattr__(self, "text", text)
        key = f"{text}|{dimension}|{factor or 0:.9g}|{self.kind}|{self.basis}"
        object.__setattr__(self, "_key", key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unit) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"Unit({str(self)!r})"

    def __str__(self) -> str:
        if self.text is not None:
            return self.text
        bases = [(base.strip("[]"), p) for base, p in self.dimension]
        return f"{_written(bases, 1.0)} (scale unknown)"

    @property
    def offset(self) -> float:
        return self.terms[0][0].offset if self.terms else 0.0

    @property
    def is_reading(self) -> bool:
        """Whether its zero is arbitrary, as that of degrees Celsius is."""
        return self.offset != 0

    @property
    def currency(self) -> str | None:
        return next((base for base, _ in self.dimension if _is_currency(base)), None)

    @property
    def is_mixed(self) -> bool:
        """Whether two of its parts measure one base dimension and do not cancel, as in ft**4/km."""
        bases = [atom.dimension[0][0] for atom, _ in self.terms if len(atom.dimension) == 1]
        return any(bases.count(base) > 1 for base, _ in self.dimension)

    @property
    def counts_moles(self) -> bool:
        return MOLE.dimension[0] in self.dimension

    @property
    def substance(self) -> Substance | None:
        return self.basis if isinstance(self.basis, Substance) else None

    @property
    def prices(self) -> Prices | None:
        return self.basis if isinstance(self.basis, Prices) else None

    @property
    def zero(self) -> Zero | None:
        """Which of a quantity's scales it is on, as psig, dBm and HbA1c in percent are."""
        return self.basis if isinstance(self.basis, Zero) else None

    def on(self, basis: Basis | None) -> "Unit":
        """The same unit on another basis."""
        return self if basis == self.basis else replace(self, basis=basis)

    def __mul__(self, other: "Unit") -> "Unit":
        return _product(self, other, 1)

    def __truediv__(self, other: "Unit") -> "Unit":
        return _product(self, other, -1)

    def __pow__(self, power: float) -> "Unit":
        return _product(DIMENSIONLESS, self, power)

    def times(self, number: float) -> "Unit":
        """The unit that is `number` times as large."""
        return self * Unit(scale=float(number)) if 0 < number < math.inf else self.unscaled()

    def difference(self) -> "Unit":
        """The unit of the gap between two values."""
        if zero := self.zero:
            return self.on(None if zero.suffix else zero._replace(offset=0.0))
        if not self.is_reading:
            return self
        atom = self.terms[0][0]
        return replace(self, terms=((atom._replace(name=f"delta_{atom.name}", offset=0.0), 1.0),))

    def unscaled(self) -> "Unit":
        terms = tuple((Atom(base, ((base, 1.0),)), p) for base, p in self.dimension)
        return Unit(terms, None, self.kind)

    def in_moles(self, valence: float) -> "Unit":
        """Equivalents restated as moles of an ion. Without a valence the two do not convert."""
        unit = self
        for atom, p in self.terms:
            if atom.kind == "equivalent":
                moles = atom._replace(name=atom.name.replace("Eq", "mol"), kind=None)
                unit = unit * Unit(((moles, 1.0), (atom, -1.0)), 1 / valence) ** p
        return replace(unit, kind=None) if unit.kind == "equivalent" else unit

    def like(self, other: "Unit") -> bool:
        """Whether the dimensions agree. An unstated currency agrees with any."""
        if self.dimension == other.dimension:
            return True
        if self.basis and other.basis and _one_substance(self, other):
            return _molar(self).dimension == _molar(other).dimension
        return _like_money(self.dimension, other.dimension)

    def clashes(self, other: "Unit") -> bool:
        """Whether the two are of different substances, or in the prices of different years."""
        if self.substance and other.substance:
            return not (_one_substance(self, other) or (_charge(self) and _charge(other)))
        return bool(self.prices and other.prices and self.prices != other.prices)

    def conversion_to(self, other: "Unit") -> tuple[float, float] | None:
        """The factor and offset that restate a value in the other unit, if they are known."""
        return _conversion(self, other)


def any_currency(dimension: Dimension) -> Dimension:
    return tuple(sorted(_summed((MONEY if _is_currency(b) else b, p) for b, p in dimension)))


def _is_currency(base: str) -> bool:
    return not base.startswith("[")


@memoised
def _like_money(one: Dimension, other: Dimension) -> bool:
    named = {base for base, _ in one + other if _is_currency(base)} - {MONEY}
    return len(named) <= 1 and any_currency(one) == any_currency(other)


def _summed(powers: Iterable[tuple[T, float]]) -> list[tuple[T, float]]:
    total: dict[T, float] = {}
    for base, power in powers:
        total[base] = total.get(base, 0.0) + power
    return [(base, _rounded(power)) for base, power in total.items() if abs(power) > 1e-9]


def _rounded(number: float) -> float:
    """Without the noise of floating point, so that a year is exactly 12 months."""
    short = float(f"{number:.10g}")
    return short if math.isclose(short, number, rel_tol=1e-14) else number


def _power(base: float, power: float) -> float:
    try:
        return float(base**power)
    except (OverflowError, ZeroDivisionError):
        return math.inf


@memoised
def _product(left: Unit, right: Unit, power: float) -> Unit:
    """left * right**power"""
    if right == DIMENSIONLESS or power == 0:
        return left
    if left == DIMENSIONLESS and power == 1:
        return right
    if power != 1 or (left.terms and right.terms):  # Tenths of a degree are still readings.
        left, right = left.difference(), right.difference()
    if power == -1 and _is_weighed_differently(left, right):
        left, right = _molar(left), _molar(right)
        if left.dimension == right.dimension and left.factor and right.factor:
            return Unit(scale=_rounded(left.factor / right.factor))
    terms = [*left.terms, *((a, p * power) for a, p in right.terms)]
    named = {atom for atom, _ in terms if atom.dimension == ((atom.name, 1),)}
    named = {atom for atom in named if _is_currency(atom.name) and atom.name != MONEY}
    if len(named) == 1:
        terms = [(min(named) if atom.name == MONEY else atom, p) for atom, p in terms]
    terms = _summed(terms)
    kind = _kind(left, right, power)
    if kind != "count":
        terms = [(atom, p) for atom, p in terms if atom.kind != "count"]
    terms.sort(key=lambda term: (term[0].dimension == ((TIME, 1),), term[0].name))
    if left.factor is None or right.factor is None:
        return Unit(tuple(terms), None, kind).unscaled()
    scale = _rounded((left.scale or 1.0) * _power(right.scale or 1.0, power))
    unit = Unit(tuple(terms), scale if 0 < scale < math.inf else None, kind)
    return unit.unscaled() if unit.factor is None else unit.on(_basis(left, right, power))


def _basis(left: Unit, right: Unit, power: float) -> Basis | None:
    """The basis of a product: one factor's, unless the other has a dimension that it concerns."""
    owner, other = (left, right) if left.basis or power != 1 else (right, left)
    if owner.zero:
        return None if other.terms else owner.zero
    if owner.prices:
        return None if other.currency else owner.prices
    has_matter = any(base in ("[mass]", "[substance]") for base, _ in other.dimension)
    return None if has_matter else owner.substance


def _one_substance(one: Unit, other: Unit) -> bool:
    return bool(one.substance and other.substance and one.substance.name == other.substance.name)


def _is_weighed_differently(one: Unit, other: Unit) -> bool:
    """Whether two amounts of one substance can be compared only in moles."""
    return _one_substance(one, other) and (
        one.basis != other.basis or one.dimension != other.dimension
    )


@memoised
def _molar(unit: Unit) -> Unit:
    """The unit with grams or international units converted to moles, if its substance allows."""
    substance = unit.substance or Substance("")
    moles = {
        MASS: substance.molar_mass and 1000 / substance.molar_mass,
        ACTIVITY: substance.moles_per_unit and substance.moles_per_unit / INTERNATIONAL_UNIT,
    }
    for atom, p in unit.terms:
        if p == 1 and (per_base_unit := moles.get(atom.dimension)):
            swap = Unit(((MOLE, 1.0), (atom, -1.0)), atom.factor * per_base_unit)
            return (unit.on(None) * swap).on(unit.basis)
    return unit


def _charge(unit: Unit) -> Unit | None:
    """An ion's moles times its valence. Different ions add up by their charge."""
    valence = unit.substance and unit.substance.valence
    return _molar(unit).on(None).times(valence) if valence and unit.counts_moles else None


def _kind(left: Unit, right: Unit, power: float) -> str | None:
    """The kind of a product. It is kept only when the other factor is a plain number."""
    plain = [None, "fraction", "count"]
    left_plain, right_plain = (not u.dimension and u.kind in plain for u in (left, right))
    if left_plain and right_plain:
        kinds = [left.kind, right.kind if power == 1 else None]
        if left.kind == right.kind and (power != 1 or left.kind == "count"):
            return None
        return max(kinds, key=plain.index)
    if right_plain:
        return left.kind
    return right.kind if left_plain and power == 1 else None


@memoised
def _conversion(source: Unit, target: Unit) -> tuple[float, float] | None:
    if source.factor is None or target.factor is None or not source.like(target):
        return None
    if source.basis or target.basis:
        return _conversion_across_bases(source, target)
    if not source.dimension and source.kind and target.kind and source.kind != target.kind:
        return None
    ratio = source.difference() / target.difference()
    if any(atom.kind == "level" for atom, _ in ratio.terms):
        return None
    if sum(p for atom, p in ratio.terms if atom.kind == "equivalent"):
        return None
    if source.is_reading != target.is_reading and "delta_" in f"{source}{target}":
        return None
    factor = source.factor / target.factor
    if _counts_turns(source, target):
        factor /= _power(math.tau, sum(atom.radians * p for atom, p in ratio.terms))
    return _rounded(factor), round((source.offset - target.offset) / target.factor, 12) + 0.0


def _conversion_across_bases(source: Unit, target: Unit) -> tuple[float, float] | None:
    if source.clashes(target):
        return None
    if _is_weighed_differently(source, target):
        source, target = _molar(source), _molar(target)
    elif source.substance and target.substance:
        source, target = _charge(source) or source, _charge(target) or target
    found = _conversion(source.on(None), target.on(None))
    start, end = source.zero, target.zero
    if not (found and start and end):
        # A level in dBm is no gain in dB.
        return None if source.kind == "level" else found
    if start.quantity != end.quantity:
        return None
    offset = (start.offset - end.offset) / end.stretch / (target.factor or 1.0)
    return _rounded(found[0] * start.stretch / end.stretch), round(offset, 12) + 0.0


def _counts_turns(source: Unit, target: Unit) -> bool:
    """Whether a turn converts as one cycle, as between frequencies, and not as 2 pi radians."""
    bases = {base for atom, _ in source.terms + target.terms for base, _ in atom.dimension}
    return bases == {TIME}


def _written(powers: list[tuple[str, float]], scale: float) -> str:
    def spell(name: str, power: float) -> str:
        return name if power == 1 else f"{name}**{power:.12g}"

    above = [spell(name, p) for name, p in powers if p > 0]
    below = [spell(name, -p) for name, p in powers if p < 0]
    if scale != 1:
        number, inverse = f"{scale:.14g}", f"{_power(scale, -1):.14g}"
        if below and scale < 1 and len(inverse) <= len(number) + 1:
            below[0] = f"({inverse}*{below[0]})"
        else:
            above = [number, *(above or ([] if below else ["dimensionless"]))]
    return "/".join(["*".join(above) or "1", *below]) if above or below else "dimensionless"


DIMENSIONLESS = Unit()
