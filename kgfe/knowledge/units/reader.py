"""Reads units as people write them. Only listed spellings count: Pint never sees a user's word."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import mul

from kgfe.knowledge.units.basis import CURRENT, ZEROS, Prices
from kgfe.knowledge.units.unit import DIMENSIONLESS, Unit

MAX_LENGTH = 200
MAX_POWER = 12

PER = {"/", "per", "a", "an", "every"}
POWER_BEFORE = {"square": 2, "sq": 2, "cubic": 3, "cu": 3}
POWER_AFTER = {"squared": 2, "cubed": 3}
MAGNITUDES = {"ten": 10, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6}
MAGNITUDES |= {"crore": 1e7, "billion": 1e9, "trillion": 1e12, "tenth": 0.1, "hundredth": 0.01}
MAGNITUDES |= {"thousandth": 0.001}
BESIDE_MONEY = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "mn": 1e6, "MM": 1e6, "bn": 1e9, "B": 1e9}

SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
LOOKALIKES = str.maketrans({"º": "°", "˚": "°", "−": "-", "×": "*", "⋅": "·", "_": " "})
REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"μ", "u"),
        (r"\b(mg|mcg|ug)s(?=/)", r"\1"),
        (
            r"(?i)\b(kilo|mega|giga|milli|micro|centi)[ -](?=(watt|ohm|volt|joule|pascal|newton|"
            r"amp|gram|metre|meter|litre|liter|bar|calorie|hertz|second|mole|siemens|byte|bit))",
            r"\1",
        ),
        (r"(?i)\b(tenths|hundredths|thousandths) of (an?|one) ", r"\1 of "),
        (r"^p(?=/| per )", "pence"),
        (r"^Ml(?=/d| per day)", "megalitres"),
        (r"(?<=per )six months", "(6 month)"),
        (r"\*\*", "^"),
        (r"^[x*] ?(?=10)", ""),
        (r"\b10\*(?=\d+/)", "10^"),
        (r"(?<=[1-9]),(?=000\b)|(?<=0),(?=000\b)", ""),
        (r"(?<![\d.])'?000'?s?\b", "1000"),
        (r"(?<=00)'?s\b(?! ?[/^])", ""),
        (r"(?<=[^\W\d])(?=-?\d)", "^"),
        (r"(?<=[^\W\d])[.-](?!\d)", " "),
        (r"·", " "),
    ]
]
TOKEN = re.compile(r"(?<=\^)-?\d+(?:\.\d+)?|\d+(?:\.\d+)?|[^\W\d]+|\S")
EXPONENT = re.compile(r"(?<![\d.])([1-9](?:\.\d+)?)[eE]\+?(-?\d+)")
PRICE_BASIS = re.compile(
    r"(,? (at|in) |\()?(\b(constant|real|nominal|current|chained|inflation[- ]adjusted)\s"
    r"|(?<![*/\d.,])(19|20)\d\d([-/–]\d{2,4})?\b(?![*.,]) ?)+(prices)?(?(1)\)?)",
    re.I,
)
PRICE_YEAR = re.compile(r"(19|20)\d\d([-/–]\d{2,4})?")
PRESSURE_ZERO = re.compile(
    r"(.+?)[ ,]*(?:\((g|a|gauge|gage|abs|absolute)\)| (gauge|gage|abs|absolute))"
)
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def tokens(text: str) -> list[str]:
    if not text.isascii():
        text = SUPERSCRIPT.sub(r"^\g<0>", text).translate(LOOKALIKES)
        text = unicodedata.normalize("NFKC", text)
    elif text.isalpha():
        return [text]
    text = EXPONENT.sub(r"(\1*10^\2)", text.translate(LOOKALIKES).strip())
    for pattern, replacement in REWRITES:
        text = pattern.sub(replacement, text)
    return TOKEN.findall(text)


def stem(word: str) -> str:
    word = word.lower()
    return word[:-1] if len(word) > 3 and word.endswith("s") else word


def prices_in(text: str) -> Prices | None:
    """The price basis in words such as "constant 2015" and "nominal"."""
    if year := PRICE_YEAR.search(text):
        return Prices(re.sub("[/–]", "-", year[0]))
    return CURRENT if re.search("nominal|current", text, re.I) else None


def shape(unit: Unit) -> frozenset[object]:
    """The dimensions and powers of a unit's atoms, which are equal for N*m and lbf*ft."""
    return frozenset((atom.dimension, atom.kind, power) for atom, power in unit.terms)


@dataclass
class UnitReader:
    symbols: dict[str, Unit] = field(default_factory=dict)
    """Matched as they are written."""
    words: dict[str, Unit | None] = field(default_factory=dict)
    """Matched in any case, singular or plural. None where that leaves two meanings."""
    kinds: dict[frozenset[object], str] = field(default_factory=dict)
    multiples: dict[Unit, Unit] = field(default_factory=dict)
    """Scaled units that have a name: ten metres are a decameter."""
    identified: dict[str, Unit] = field(default_factory=dict)
    """By IRI."""

    def add_symbol(self, text: str, unit: Unit, overrule: bool = False) -> None:
        key = " ".join(tokens(text))
        if overrule or key not in self.symbols:
            self.symbols[key] = unit
        if len(key) > 1 and self.words.setdefault(key.lower(), unit) != unit:
            self.words[key.lower()] = unit if overrule else None

    def add_word(self, text: str, unit: Unit) -> None:
        self.words[" ".join(map(stem, tokens(text)))] = unit

    def spelt(self, parts: list[str]) -> Unit | None:
        exact = " ".join(parts)
        return (
            self.symbols.get(exact)
            or self.words.get(exact.lower())
            or self.words.get(" ".join(map(stem, parts)))
        )

    def spellings(self) -> list[str]:
        return [word for word, unit in self.words.items() if unit] + list(self.symbols)

    def read(self, text: str) -> Unit | None:
        if len(text) > MAX_LENGTH:
            return None
        # The year of "2010 dollars" dates the prices, and multiplies nothing.
        undated = PRICE_BASIS.sub(" ", text)
        if undated != text and (unit := self.read(undated)) and unit.currency:
            return unit.on(prices_in(" ".join(m[0] for m in PRICE_BASIS.finditer(text))))
        said = PRESSURE_ZERO.fullmatch(text)
        if said and (unit := self.read(said[1])) and unit.like(self.symbols["Pa"]):
            zero = "gauge" if (said[2] or said[3]).startswith("g") else "absolute"
            return unit.on(ZEROS[zero])
        parts = tokens(text)
        if parts == ["1"]:
            return DIMENSIONLESS
        if unit := self.spelt(parts):
            return unit
        parser = _UnitParser(self, parts)
        try:
            unit = parser.quotient()
        except _Unreadable:
            return None
        if parser.ahead or not parser.named or unit.factor is None:
            return None
        return self.named(unit)

    def named(self, unit: Unit) -> Unit:
        """The unit with the name and the kind that it is known by."""
        unit = self.multiples.get(unit, unit)
        kind = unit.kind or self.kinds.get(shape(unit))
        return unit if kind == unit.kind else replace(unit, kind=kind)


class _Unreadable(Exception):
    pass


class _UnitParser:
    """Parses a unit expression. Adjacent units bind tighter than a slash (W/m K); `*` does not."""

    def __init__(self, reader: UnitReader, parts: list[str]) -> None:
        self.reader = reader
        self.ahead = parts
        self.named = self.divided = False
        lead = [stem(part) for part in parts[:3]]
        if lead[:1] == ["in"] and lead[1:2] not in ([], ["/"], ["^"], ["*"]) and self.match() < 2:
            del parts[0], lead[0]
        if lead[:2] in (["unit", "of"], ["multiple", "of"]):
            del parts[:2]

    def peek(self, at: int = 0) -> str:
        return self.ahead[at] if at < len(self.ahead) else ""

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        if found:
            del self.ahead[0]
        return found

    def match(self, at: int = 0) -> int:
        """How many tokens the longest spelling takes."""
        parts = self.ahead[at : at + 7]
        if self.divided and "/" in parts:  # K/uL is thousands of cells, but not in W/K/uL.
            del parts[parts.index("/") :]
        for length in range(len(parts), 0, -1):
            unit = self.reader.spelt(parts[:length])
            # In lb ft^2 the power belongs to the foot alone.
            if unit and not (length > 1 and len(unit.terms) > 1 and self.peek(at + length) == "^"):
                return length
        return 0

    def divides(self) -> bool:
        word = self.peek()
        return (word in PER or word.lower() == "per") and not self.match()

    def quotient(self) -> Unit:
        opens = self.peek() == "/" or (self.peek().lower() == "per" and self.divides())
        unit = DIMENSIONLESS if opens else self.group()
        while True:
            if self.accept("*"):
                unit *= self.group()
            elif self.divides():
                del self.ahead[0]
                self.divided = True
                unit /= self.group()
            else:
                return unit

    def group(self) -> Unit:
        factors = [self.factor(None)]
        while self.peek() not in ("", "*", ")") and not self.divides():
            factors.append(self.factor(factors[-1]))
        units = [unit for unit in factors if unit.terms]
        if len(units) > 1 and not _may_adjoin(units):
            raise _Unreadable
        return reduce(mul, factors)

    def factor(self, previous: Unit | None) -> Unit:
        power: float = 1
        if self.peek().lower() in POWER_BEFORE and not self.match():
            power = POWER_BEFORE[self.ahead.pop(0).lower()]
        unit = self.operand(previous)
        if self.accept("^"):
            power *= self.exponent(MAX_POWER if unit.terms else 30)
        elif self.peek().lower() in POWER_AFTER:
            power *= POWER_AFTER[self.ahead.pop(0).lower()]
        return unit**power

    def exponent(self, limit: float) -> float:
        bracket = self.accept("(")
        sign = -1 if self.accept("-") else 1
        if not NUMBER.fullmatch(self.peek()) or not 0 < abs(float(self.peek())) <= limit:
            raise _Unreadable
        power = sign * float(self.ahead.pop(0))
        if bracket and not self.accept(")"):
            raise _Unreadable
        return power

    def operand(self, previous: Unit | None) -> Unit:
        word = self.peek()
        if word in BESIDE_MONEY and self.beside_money(previous):
            return Unit(scale=BESIDE_MONEY[self.ahead.pop(0)])
        length = self.match()
        if length and not (previous and length == 1 and word.lower() in ("in", "us")):
            unit = self.reader.spelt(self.ahead[:length])
            del self.ahead[:length]
            self.named = True
            return unit or DIMENSIONLESS
        if self.accept("("):
            unit = self.quotient()
            if not self.accept(")") or (previous and previous.terms and unit.terms):
                raise _Unreadable
            return unit
        if stem(word) in MAGNITUDES:
            del self.ahead[0]
            self.accept("of")
            magnitude = Unit(scale=float(MAGNITUDES[stem(word)]))
            if self.named or self.ahead or not word.endswith("s") or word.endswith("ths"):
                return magnitude
            self.named = True
            return magnitude * self.reader.symbols["count"]
        # A number follows only a currency, as in $1000: "m 2" and "1 5 m" are not scales.
        if NUMBER.fullmatch(word) and float(word) > 0 and (not previous or previous.currency):
            del self.ahead[0]
            self.accept("of")
            return Unit(scale=float(word))
        raise _Unreadable

    def beside_money(self, previous: Unit | None) -> bool:
        following = self.reader.spelt(self.ahead[1 : 1 + self.match(1)])
        return any(unit and unit.currency for unit in (previous, following))


def _may_adjoin(units: list[Unit]) -> bool:
    """Whether adjacent units form a product, as "newton metres" do and "days hours" do not."""
    bases = ["money" if unit.currency else unit.terms[0][0].dimension for unit in units]
    odd = any(unit.kind in ("fraction", "level", "angle") for unit in units)
    inverse = any(unit.terms[0][1] < 0 for unit in units)
    return inverse or (len(set(bases)) == len(bases) and not odd)
