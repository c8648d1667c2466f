"""What an operator declares: its arguments, values, unit rule, words, name and exported code."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from kgfe.errors import FormulaError

Steps = str | tuple[str, ...]
Template = Steps | Callable[[list[str]], Steps]
"""{0}, {1}... are the operands, {all} lists them, and a statistic goes by its name. The result of
each step is numbered on from the operands. A function writes the steps for any number of them."""


@dataclass(frozen=True)
class Number:
    """An argument that is read as numbers."""

    name: str


class Date(Number):
    """An argument that must be a date. It is read as days since 1970."""


@dataclass(frozen=True)
class Key:
    """An argument that is read as categories."""

    name: str


class Length(Key):
    """An argument that must be a constant length of time, such as "90 days"."""


VALUE = (Number("value"),)
PAIR = (Number("left"), Number("right"))


@dataclass(frozen=True)
class Operator:
    """An operator that reads only its own row. The other kinds are subclasses."""

    name: str
    arguments: tuple[Number | Key, ...]
    compute: Callable[..., Any]
    unit_rule: str
    """The rule by which the discriminator infers the result's unit."""
    words: str
    """{0}, {1}... stand for operands, {all} lists them, and {rest} all but the first."""
    sql: Template
    """In DuckDB's dialect. It guards its own domain: databases raise where NumPy gives NaN."""
    pandas: Template
    """An expression for the exported module."""
    _: KW_ONLY
    phrase: str | None = None
    """The words for a new column's name. By default, the operator's name and its operands."""
    helpers: tuple[Callable[..., Any], ...] = ()
    """The functions that `pandas` calls, which the exported module gets a copy of."""
    variadic: bool = False
    """Whether the last argument may be repeated."""
    commutative: bool = False
    gives_keys: bool = False
    missing: str = "missing if any operand is missing"
    obscurity: int = 0
    """0 for school arithmetic, up to 2 for what needs explaining."""
    on_numbers: "Operator | None" = None
    """A faster form, for where every `Key` is a number."""

    @property
    def arity(self) -> int:
        """The number of operands, or the least number if variadic."""
        return len(self.arguments)

    @property
    def reads_clock(self) -> bool:
        """Whether it reads a timestamp on its own wall clock, and not in UTC."""
        return self.unit_rule == "calendar_part"

    def takes_keys(self, position: int) -> bool:
        return isinstance(self.arguments[min(position, self.arity - 1)], Key)

    def takes(self, kind: type) -> bool:
        return any(isinstance(argument, kind) for argument in self.arguments)

    def check_arity(self, count: int) -> None:
        if count != self.arity and not (self.variadic and count > self.arity):
            wanted = f"at least {self.arity}" if self.variadic else self.arity
            names = ", ".join(argument.name for argument in self.arguments)
            raise FormulaError(f"{self.name!r} takes {wanted} operand(s), not {count}: {names}.")
