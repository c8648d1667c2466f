"""What a reader makes of an expression: a formula, and notes on what the formula leaves out."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from kgfe.formula import Call, Column, Constant, Node, columns_of


class Location(NamedTuple):
    file: str = ""
    line: int = 0
    cell: str = ""
    """Of a workbook or a notebook."""

    def __str__(self) -> str:
        if not self.line:
            return ":".join(filter(None, [self.file, self.cell]))
        return f"{self.file}:{self.line}" + (f" ({self.cell})" if self.cell else "")


@dataclass(frozen=True, order=True)
class Gap:
    """A construct that could not be read."""

    location: Location
    construct: str

    def __str__(self) -> str:
        is_placed = self.location.line or self.location.cell
        return f"{self.construct}, at {self.location}" if is_placed else self.construct


@dataclass(frozen=True, order=True)
class OpenWindow:
    """A statistic of an entity's rows that no condition ends in time."""

    location: Location
    function: str
    keys: tuple[str, ...] = ()
    table: str = ""
    """Whose rows it reads. Empty if those may all belong to one prediction."""
    order: str = ""
    """The date by which they are sorted."""
    is_window: bool = False
    is_test: bool = False
    """Whether it asks only if there are any such rows."""
    if_rescored: bool = False
    """Whether it is open only if the code shows that one key is scored at several times."""
    until: float = math.inf
    """The fixed day at which its rows end."""


@dataclass(frozen=True, order=True)
class Doubt:
    """A column of the scored row that is not shown to be known at the cut-off."""

    column: str
    why: str


@dataclass(frozen=True)
class Upcoming:
    """A condition keeps rows that are planned for after the cut-off."""


@dataclass(frozen=True, order=True)
class Presence:
    """A key or a constant of a table with one row for each key. Joined, it tells who has rows."""

    window: OpenWindow
    is_joined: bool = False


@dataclass(frozen=True, order=True)
class StandIn:
    """A function that kgfe lacks. A formula that reads its columns in the same way stands in."""

    function: str


@dataclass(frozen=True, order=True)
class Upstream:
    """An earlier definition that the value uses, by its position."""

    position: int


@dataclass(frozen=True, order=True)
class JoinNote:
    """A value came by this join. Joins are numbered as they are read."""

    number: int
    table: str = field(default="", compare=False)
    is_self: bool = field(default=False, compare=False)
    reads: bool | None = field(default=None, compare=False)
    """True if it brings the rows that are read, False if those that are scored."""
    by_prediction: bool = field(default=False, compare=False)
    """Whether its key is like an application's, whose rows may all be known by then."""


@dataclass(frozen=True, order=True)
class TimeReach:
    """A condition keeps rows that lie up to so many days past the cut-off. At 0 it ends them."""

    days: float
    sides: tuple[int, ...] = ()
    """The joins by which the rows came. The first is the one that the condition is about."""
    words: str = ""
    location: Location = field(default_factory=Location)
    picks: bool = False
    """Whether it picks the latest row. That is a leak only in a table that is joined."""
    by_period: bool = False
    column: str = ""
    """The date that it ends. Empty if it only matches one date with another."""
    is_earlier: bool = False
    """Whether the row at hand is not among them."""
    after: int = field(default=0, compare=False)
    """The number of the last join that was read before the condition."""
    lag: float | None = field(default=None, compare=False)
    """The days by which the rows' own cut-offs come before that of the row at hand."""
    is_match: bool = field(default=False, compare=False)
    """Whether the rows are those of one later day, for which a forecast may be known."""
    doubt: Doubt | None = field(default=None, compare=False)
    """Why it may be no end. Another condition may settle that."""


@dataclass(frozen=True)
class Latest:
    """A rank that starts from the latest row. A filter on it has this reach."""

    reach: TimeReach


@dataclass(frozen=True, order=True)
class FromLast:
    """A place among an entity's predictions that later ones change. It may only pick rows."""

    location: Location
    function: str


@dataclass(frozen=True, order=True)
class FixedBound:
    """A condition keeps the rows whose date is before a fixed day, or else from that day on."""

    column: str
    day: float
    is_end: bool


@dataclass(frozen=True, order=True)
class StillEmpty:
    """A condition keeps the rows in which a column is missing."""

    column: str


TRAINING, TESTING = (FixedBound("(split)", math.inf, is_end) for is_end in (True, False))
"""The two parts of a random split. They share no row, as periods that meet do not."""


@dataclass(frozen=True, order=True)
class Pooled:
    """A statistic of the target, in a table of its own, whose rows have these ends."""

    ends: tuple[FixedBound, ...] = ()


@dataclass(frozen=True)
class Ended:
    """A statistic of rows that end before the one at hand."""


@dataclass(frozen=True, order=True)
class Lag:
    """The target is read so many rows ("events") or days back, and no nearer."""

    size: float
    unit: str
    function: str
    location: Location
    dates: tuple[str, ...] = ()


@dataclass(frozen=True, order=True)
class Lasting:
    """A condition keeps the rows to a period of so many days."""

    days: float


@dataclass(frozen=True, order=True)
class Truncated:
    """A date was rounded to a period of so many days."""

    days: float


Timing = OpenWindow | JoinNote | TimeReach | Latest | Ended | Lag | Lasting | Truncated | Doubt
Use = Presence | FromLast | FixedBound | StillEmpty | Pooled | Upcoming
"""Whether these leak is settled by how the value is used."""
Note = Gap | StandIn | Upstream | Timing | Use | Node
"""A formula as a note is read too: a key, a filter, or an operand of an unknown function."""
Kind = TypeVar("Kind")
CLOCK = StandIn("the clock")


class Making(NamedTuple):
    """The last step by which a value was made. Unlike a formula, it shows joins and rounding."""

    operator: str
    operands: tuple["Value", ...] = ()
    detail: JoinNote | float | None = None


@dataclass(frozen=True)
class Value:
    node: Node
    notes: frozenset[Note] = frozenset()
    made: Making | None = field(default=None, compare=False, repr=False)

    def noting(self, *notes: Note) -> "Value":
        return Value(self.node, self.notes.union(notes), self.made) if notes else self

    def reading(self, *others: "Value") -> "Value":
        """The same formula, with the others in its lineage."""
        return self.noting(*lineage_of(others))

    def noted(self, kind: type[Kind]) -> list[Kind]:
        found: list[Any] = [note for note in self.notes if isinstance(note, kind)]
        return sorted(found)

    @property
    def beside(self) -> list[Node]:
        """The formulas that it reads and does not hold."""
        return [note for note in self.notes if isinstance(note, Column | Call)]

    @cached_property
    def names(self) -> list[str]:
        """Every leaf in its lineage, the formula's own first."""
        others = sorted({name for part in self.beside for name in columns_of(part)})
        return list(dict.fromkeys([*columns_of(self.node), *others]))

    @cached_property
    def gaps(self) -> list[Gap]:
        return self.noted(Gap)

    @property
    def literal(self) -> float | str | None:
        return self.node.value if isinstance(self.node, Constant) else None

    @property
    def number(self) -> float | None:
        return self.literal if isinstance(self.literal, float) else None

    @property
    def is_column(self) -> bool:
        """Whether it is a column of a source as it stands, under whatever name."""
        is_made = any(isinstance(note, Gap | StandIn | Upstream) for note in self.notes)
        return isinstance(self.node, Column) and not is_made

    @property
    def is_null(self) -> bool:
        return self.node is NULL.node


NULL = Value(Constant(math.nan))
"""The missing value. No formula holds it: the builder turns it into `only_if` and the like."""


def lineage_of(values: Iterable[Value]) -> frozenset[Note]:
    notes = {note for value in values for note in (value.node, *value.notes)}
    return frozenset(note for note in notes if not isinstance(note, Constant))


class Language(NamedTuple):
    """How a repair is written in a source's language."""

    power: str = "{} ** {}"
    divisor: str = "{}"
    """How a whole number is written where it divides."""
    spaced: bool = True


@dataclass(frozen=True)
class DefinedColumn:
    """A column that a source defines, or a formula of a list."""

    name: str | None
    text: str
    value: Value
    location: Location = field(default_factory=Location)
    language: Language | None = None
    """None for a list, whose repairs are in infix."""
    parts: Sequence[tuple[Node, Any]] = ()
    """The formula of each expression within it, beside the reader's own form of that."""
    spell: Callable[[Any], str] = str
    """Writes the reader's form as text."""
    passed_on: bool = False
    """Whether the code only hands the column on. It is then listed only if it breaks a rule."""
