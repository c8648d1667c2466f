"""What the readers of pandas, NumPy and Polars share: things as values, tables and lists."""

import ast
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from kgfe.auditing.readers.python.python_objects import (
    Closure,
    ColumnNames,
    Conditional,
    Deferred,
    Frame,
    Given,
    Imported,
    Opaque,
    UnknownForm,
    Vector,
    flattened,
)
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import Value
from kgfe.auditing.translation.relation import KNOWN, Relation
from kgfe.auditing.translation.row_sets import RowSet, membership
from kgfe.formula import Column

MISFITS = (UnknownForm, TypeError, ValueError, LookupError, AttributeError, ArithmeticError)
"""What arguments of a form that a reader does not expect lead to. The call is then unknown."""


class Follower(ABC):
    """Follows code on its syntax tree. Subclasses follow the expressions and the statements."""

    build: Builder
    elsewhere: dict[str, Value]
    """The columns of other functions, for a function whose caller is not in the file."""
    context: Frame | None = None
    """The frame that Polars expressions are being read for."""

    @abstractmethod
    def apply(self, function: Any, given: Given) -> Any: ...

    @abstractmethod
    def force(self, thing: Any, frame: Frame) -> Any:
        """The thing, with its Polars expressions read for this frame."""

    @abstractmethod
    def within_frame(self, body: list[ast.stmt], frame: Frame, at: ast.expr | None) -> Any:
        """Follows statements in which a name is a column of the frame."""

    @abstractmethod
    def define(self, name: Any, thing: Any, form: ast.expr | None = None) -> Value: ...

    def call(self, function: Any, *args: Any) -> Any:
        return self.apply(function, Given(args))

    def vector(self, thing: Any) -> Vector:
        return thing if isinstance(thing, Vector) else Vector(self.value(thing))

    def result(self, value: Value, *operands: Any) -> Vector:
        """A value that lies in the rows of the first operand that has any."""
        first = next((each for each in flattened(operands) if isinstance(each, Vector)), None)
        return first.holding(value) if first else Vector(value)

    def operate(self, operator: str, *operands: Any) -> Vector:
        """An operator. In NumPy and pandas, a comparison with a missing value is not missing."""
        values = list(map(self.value, operands))
        if operator == "//":
            return self.result(self.build.function("floordiv", *values), operands)
        value = self.build.call(operator, *values)
        if operator in ("<", "<=", ">", ">=", "==", "!=", "in") and self.context is None:
            value = self.build.settled(value, float(operator == "!="))
        return self.result(value, operands)

    def among(self, thing: Any, members: Any) -> Vector:
        """Whether the thing is in a list, or among the values of a column."""
        if isinstance(members, list) and len(members) == 1 and isinstance(members[0], Vector):
            members = members[0]  # A column that was made a set or a list.
        if isinstance(members, list | tuple | dict) and members:
            return self.operate("in", thing, *[self.picked(each, thing) for each in members])
        rows = members.rows if isinstance(members, Vector) else RowSet()
        if rows.table == getattr(thing, "rows", rows).table:
            rows = RowSet()
        test = membership(self.build, self.value(thing), self.picked(members, thing), rows, "isin")
        return self.result(test, thing, members)

    def picked(self, thing: Any, beside: Any) -> Value:
        """The thing's value, with the filters that picked its rows and not those of `beside`."""
        own, shared = (getattr(each, "rows", RowSet()).filters for each in (thing, beside))
        return self.value(thing).noting(*own - shared)

    @abstractmethod
    def bind(self, target: ast.expr, thing: Any, form: ast.expr | None = None) -> None: ...

    @abstractmethod
    def enter(self, function: Closure, given: Given) -> Any: ...

    @abstractmethod
    def either(self, test: Any, one: Any, other: Any) -> Any:
        """What a name holds after two branches."""

    def value(self, thing: Any) -> Value:
        """The thing as a number, a text or a column of them."""
        build = self.build
        match thing:
            case Vector():
                return thing.value
            case Value():
                return thing
            case None | int() | float() | str():
                return build.constant(thing)
            case Conditional():
                return build.cases(thing.branches)
            case Opaque(is_given=True):
                name = thing.name.rpartition(".")[2]
                return self.named_column(name) or build.parameter(thing.name)
            case Opaque():
                return build.unread(thing.name, *thing.lineage)
            case Imported():
                return build.parameter(thing.path)
            case Frame() if len(thing.relation.columns) == 1 and not thing.relation.others:
                return next(iter(thing.relation.columns.values()))
            case [_, *_] if all(isinstance(each, Vector) for each in thing):
                return thing[-1].value.reading(*self.lineage(thing[:-1]))
        kind = {Frame: "a table", Deferred: "a Polars expression"}.get(type(thing), "an object")
        return build.unread(f"{kind} where one column is expected", *self.lineage(thing))

    def named(self, name: str, thing: Any) -> Any:
        """What a variable holds, marked if its name says that it is the cut-off."""
        if not self.build.chronology.names_cut_off(name):
            return thing
        if isinstance(thing, Opaque) and not self.lineage(thing):
            return Opaque(name)
        if isinstance(thing, str):
            self.build.named(name, self.value(thing))
        if isinstance(thing, Vector):
            return replace(thing, value=self.build.named(name, thing.value))
        return thing

    def named_column(self, name: str) -> Value | None:
        is_known = self.build.catalog.find(name)
        return self.build.column(name) if is_known else self.elsewhere.get(name)

    def lineage(self, thing: Any) -> list[Value]:
        """The values within a thing that an unknown function is given."""
        found: list[Value] = []
        for each in flattened([*thing.values()] if isinstance(thing, dict) else thing):
            if isinstance(each, Vector):
                found += [each.value.noting(*each.rows.filters), *each.rows.keys]
            elif isinstance(each, Frame):
                found += [] if each.relation.others else each.relation.columns.values()
            elif isinstance(each, Opaque):
                named = each.is_given and self.named_column(each.name)
                found += [named] if named else each.lineage
            elif isinstance(each, Conditional | Value):
                found.append(self.value(each))
            elif isinstance(each, Closure | Deferred) or (isinstance(each, str) and each):
                found += self._mentioned(each)
        return found

    def _mentioned(self, thing: Closure | Deferred | str) -> list[Value]:
        """The columns that a text names, or that code names which is not followed."""
        words = [thing] if isinstance(thing, str) else []
        for node in () if isinstance(thing, str) else ast.walk(thing.node):
            words += [getattr(node, "attr", None) or getattr(node, "value", None)]  # type: ignore[list-item]
        return [
            found for word in words if isinstance(word, str) and (found := self.named_column(word))
        ]

    def source(self, table: str) -> Frame:
        outside = Relation.source(self.build, table)

        def look_up(name: str, certainty: int) -> Value | None:
            return (
                outside.find(name, min(certainty, KNOWN))
                or self.elsewhere.get(name)
                or outside.find(name, certainty)
            )

        return Frame(Relation({}, look_up, outside.rows))

    def as_frame(self, thing: Any) -> Frame:
        if isinstance(thing, Frame):
            return thing
        if not isinstance(thing, Opaque):
            return self.source(getattr(thing, "name", None) or "")
        if thing.frame is None and thing.made_from:
            # What it did to the table is not known. The columns keep their lineage.
            location, self.build.location = self.build.location, thing.options["location"]
            self.build.skip(thing.name)
            self.build.location = location
            inner, outside = thing.made_from.relation.copy(), self.source("").relation
            thing.frame = Frame(replace(inner, others=inner.others or outside.others))
        thing.frame = thing.frame or self.source(thing.name.rpartition(".")[2])
        return thing.frame

    def items(self, thing: Any) -> list[Any]:
        """What a loop takes from the thing. Where that is unknown, one item stands for all."""
        match thing:
            case list() | tuple() | dict():
                return list(thing)
            case ColumnNames(frame):
                names = listed_columns(self, frame)
                return [
                    frame.labels.get(name, (name, "") if frame.labels else name) for name in names
                ]
            case Frame() if thing.rows.keys:
                return [(Opaque("key"), replace(thing, stays_grouped=True))]
            case Frame():
                return self.items(ColumnNames(thing))
            case Vector():
                return [thing]
        return [
            Opaque(f"each of {getattr(thing, 'name', 'a list')}", tuple(self.lineage(thing)), False)
        ]

    def unknown(self, construct: str, operands: Any) -> Opaque:
        return Opaque(construct, tuple(self.lineage(operands)), is_given=False)

    def varies(self, thing: Any) -> bool:
        if isinstance(thing, Opaque):
            return bool(self.lineage(thing))
        return isinstance(thing, Vector | Frame | Conditional)

    def part_of(self, thing: Any, name: Any, position: int) -> Any:
        """The column of a frame that goes with another's, by name or else by position."""
        if not isinstance(thing, Frame):
            return thing
        names = list(thing.relation.columns)
        is_named = thing.relation.others or name in names or position >= len(names)
        return column(self, thing, name if is_named else names[position])


def listed_columns(code: Follower, frame: Frame) -> list[str]:
    """The frame's columns. Those that the code does not list are taken from the descriptions."""
    unlisted = code.build.catalog.own_names if frame.relation.others else []
    return list(dict.fromkeys([*unlisted, *frame.relation.columns]))


def column(code: Follower, frame: Frame, name: Any) -> Vector:
    name = "_".join(name) if isinstance(name, tuple) else str(name)
    value = frame.relation.get(code.build, name)
    if isinstance(value.node, Column) and not frame.rows.joined:
        code.build.chronology.read_from[frame.rows.table].add(value.node.name)
    return frame.vector(value, name)
