"""What a name in Python code may stand for, as the reader follows the code without running it.

Numbers, text, None, lists, tuples and dicts stand for themselves.
"""

import ast
from collections import ChainMap
from dataclasses import dataclass, field, replace
from typing import Any

from kgfe.auditing.translation.lineage import Value
from kgfe.auditing.translation.relation import Relation
from kgfe.auditing.translation.row_sets import RowSet

Names = ChainMap[str, Any]


@dataclass(frozen=True, eq=False)
class Vector:
    """A Series, an array, a Polars expression, or one cell of a function that works row by row."""

    value: Value
    rows: RowSet = field(default_factory=RowSet)
    name: str | None = None
    accessor: str = ""
    """Such as `dt` or `str`, just after it was named."""
    stays_grouped: bool = False
    """Whether it is one group's part, as within `transform` or `over`."""
    index: tuple[tuple[str, Value], ...] = ()
    """The keys, by name, that it is grouped or was aggregated by."""
    form: ast.expr | None = None

    def holding(self, value: Value) -> "Vector":
        """The result of a method: other values in the same rows."""
        keys = self.rows.keys if self.stays_grouped else ()
        rows = replace(self.rows, keys=keys, frame=None, unit="events")
        return replace(self, value=value, rows=rows, accessor="", form=None)


@dataclass(eq=False)
class Frame:
    """A DataFrame. It is grouped if its rows have keys."""

    relation: Relation
    stays_grouped: bool = False
    index: tuple[tuple[str, Value], ...] = ()
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The columns that have two levels, as after `agg` with lists."""

    @property
    def rows(self) -> RowSet:
        return self.relation.rows

    def holding(self, relation: Relation) -> "Frame":
        return replace(self, relation=relation, labels=dict(self.labels))

    def on(self, rows: RowSet) -> "Frame":
        return self.holding(replace(self.relation.copy(), rows=rows))

    def vector(self, value: Value, name: str | None = None) -> Vector:
        return Vector(value, self.rows, name, "", self.stays_grouped, self.index)


@dataclass(eq=False)
class Opaque:
    """Anything else: a parameter, an instance, or what an unknown function gave."""

    name: str
    lineage: tuple[Value, ...] = ()
    is_given: bool = True
    """Whether it comes from outside, and not from a call."""
    attributes: dict[str, Any] = field(default_factory=dict)
    frame: Frame | None = None
    """What it is taken for, once the code treats it as a table."""
    made_from: Frame | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """Of the call that made it."""


@dataclass(frozen=True)
class Imported:
    """A module, or something in one, by its full name."""

    path: str


@dataclass(frozen=True, eq=False)
class Closure:
    node: ast.FunctionDef | ast.Lambda
    names: Names
    bound: tuple[Any, ...] = ()

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "")


@dataclass(frozen=True, eq=False)
class UserClass:
    name: str
    members: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Deferred:
    """A Polars expression, which has a meaning only once a frame is given it."""

    node: ast.expr
    names: Names


@dataclass(frozen=True)
class Conditional:
    """Polars' `when` and `then`, so far."""

    branches: tuple[tuple[Value, Value], ...]
    open_test: Value | None = None
    name: str | None = None


@dataclass(frozen=True)
class FoldIndex:
    """The positions of a splitter's training rows, or of its test rows."""

    is_training: bool


@dataclass(frozen=True)
class ColumnNames:
    """A frame's `columns`, which may be known only in part."""

    frame: Frame


@dataclass(frozen=True)
class Given:
    """The arguments of a call."""

    args: tuple[Any, ...] = ()
    named: dict[str, Any] = field(default_factory=dict)
    forms: dict[str, ast.expr] = field(default_factory=dict)
    """Of the named ones."""
    node: ast.expr | None = None

    def get(self, position: int | None, *names: str, default: Any = None) -> Any:
        if position is not None and position < len(self.args):
            return self.args[position]
        return next((self.named[name] for name in names if name in self.named), default)

    @property
    def everything(self) -> list[Any]:
        return flattened([*self.args, *self.named.values()])

    @property
    def rest(self) -> "Given":
        return replace(self, args=self.args[1:])


class UnknownForm(Exception):
    """The reader does not know the function, or these arguments to it."""


def flattened(given: Any) -> list[Any]:
    """The items of nested lists, or else the one thing. None is no item."""
    if isinstance(given, list | tuple):
        return [item for each in given for item in flattened(each)]
    return [] if given is None else [given]
