"""Follows assignments, and records each column that they define."""

import ast
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from kgfe.auditing.readers.python.frame_operations import (
    renamed,
)
from kgfe.auditing.readers.python.python_expressions import ExpressionFollower
from kgfe.auditing.readers.python.python_follower import MISFITS, column
from kgfe.auditing.readers.python.python_objects import (
    ColumnNames,
    FoldIndex,
    Frame,
    Imported,
    Opaque,
    Vector,
    flattened,
)
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import NULL, Language, Location, Value
from kgfe.auditing.translation.relation import KNOWN
from kgfe.auditing.translation.row_sets import RowSet, in_own_fold, without_prior
from kgfe.auditing.translation.time_leaks import is_by_period, reaches_of, with_leaks
from kgfe.errors import InputError

PYTHON = Language()


@dataclass
class Activation:
    """One call of a function, or the module."""

    tests: list[Any] = field(default_factory=list)
    """The conditions of the branches that the code is in, as far as they are not settled."""
    returned: list[tuple[list[Any], Any]] = field(default_factory=list)


class AssignmentFollower(ExpressionFollower):
    def __init__(self, build: Builder, locate: Callable[[int], Location]) -> None:
        super().__init__(build, locate)
        self.calls = [Activation()]
        self.entered: set[ast.AST] = set()
        self.writes = 0
        """How many columns were set in a frame that had a name."""
        self.variables: list[tuple[str, Vector]] = []
        self.forms: dict[int, set[int]] = {}
        self._assigned: ast.expr | None = None
        """The right side of the assignment at hand, whose line is the statement's."""

    def define(self, name: Any, thing: Any, form: ast.expr | None = None) -> Value:
        value, build = without_prior(self.build, self.value(thing)), self.build
        rows = thing.rows if isinstance(thing, Vector) else RowSet()
        # Rows that only have a start may yet be given an end, but a row that is picked stays.
        found = reaches_of(value, [note for note in rows.filters if not is_by_period(note)])
        reaches = [each for each in found if each.picks or each.by_period]
        value = with_leaks(build, value, [each for each in reaches if each.sides])
        own = getattr(thing, "form", None)
        form = (own if isinstance(form, ast.Name) else form) or own or form
        if not isinstance(name, str | int):
            value = build.unread("a column whose name is not known", value)
            name = getattr(name, "name", "?")
        if form is None:
            return build.define(str(name), value, str(name), PYTHON)
        location = build.location
        build.location = self.locate(form.lineno) if form is not self._assigned else location
        within = self.forms.setdefault(id(form), set(map(id, ast.walk(form))))
        parts, build.parts = (
            build.parts,
            [part for part in build.parts[-5_000:] if id(part[1]) in within],
        )
        value = build.define(str(name), value, form, PYTHON, ast.unparse)
        build.location, build.parts = location, parts[-5_000:]
        return value

    def within_frame(self, body: list[ast.stmt], frame: Frame, at: ast.expr | None) -> Any:
        names = {
            node.id
            for each in body
            for node in ast.walk(each)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        }
        found = None
        for statement in body:
            for node in ast.walk(statement):
                node.lineno = getattr(at, "lineno", 1)  # type: ignore[attr-defined]
            own: dict[str, Any] = {
                name: column(self, frame, name)
                for name in names
                if frame.relation.find(name, KNOWN) or name not in self.names
            }
            own |= {
                name: Imported(f"numpy.{name}") for name in ("log", "abs", "sqrt", "exp", "log1p")
            }
            with self.scope(ChainMap(own | {"_frame": frame}, self.names), None):
                found = self.evaluate(statement.value)  # type: ignore[attr-defined]
                if isinstance(statement, ast.Assign):
                    self._set_columns(frame, statement.targets[0].id, found, statement.value)  # type: ignore[attr-defined]
                    found = None
        return found

    def bind(self, target: ast.expr, thing: Any, form: ast.expr | None = None) -> None:
        match target:
            case ast.Name(name):
                self.names[name] = thing = self.named(name, thing)
                if isinstance(thing, Vector) and form and len(self.calls) == 1:
                    self.variables.append((name, thing))
            case ast.Tuple(targets) | ast.List(targets):
                things = self.items(thing)
                if len(things) != len(targets):
                    things = [
                        replace(things[0])
                        if things and isinstance(things[0], Opaque)
                        else self.unknown("unpacking", thing)
                        for _ in targets
                    ]
                for each, part in zip(targets, things, strict=True):
                    self.bind(each, part)
            case ast.Attribute(owner, name):
                self._set_attribute(self.evaluate(owner), name, thing, form)
            case ast.Subscript(owner, key):
                try:
                    self._set_item(owner, self.evaluate(key), thing, form)
                except MISFITS as error:
                    if isinstance(error, InputError):
                        raise
                    self.build.skip(
                        f"the assignment to {ast.unparse(target)}", "", *self.lineage(thing)
                    )

    def _set_attribute(self, owner: Any, name: str, thing: Any, form: ast.expr | None) -> None:
        if isinstance(owner, Opaque):
            owner.attributes[name] = thing
        elif isinstance(owner, Frame) and name == "columns":
            olds, news = list(owner.relation.columns), self.items(thing)
            if not owner.relation.others and all(isinstance(new, str) for new in news):
                names = dict(zip(reversed(olds), reversed(news), strict=False))
                owner.relation, owner.labels = (
                    renamed(self, owner, names).relation,
                    {},
                )
        elif isinstance(owner, Frame) and name != "index":
            self._set_columns(owner, name, thing, form)

    def _set_item(self, node: ast.expr, key: Any, thing: Any, form: ast.expr | None) -> None:
        owner = self.evaluate(node)
        if isinstance(owner, Vector):  # Some cells of an array or a Series.
            changed = owner.holding(self._in_rows(key, self.value(thing), owner.value))
            is_indexer = isinstance(node, ast.Attribute) and node.attr in (
                "loc",
                "iloc",
                "at",
                "iat",
            )
            self.bind(node.value if is_indexer else node, changed)  # type: ignore[attr-defined]
        elif isinstance(owner, dict | list):
            is_feature = (
                isinstance(thing, Vector)
                and isinstance(key, str)
                and not thing.rows.collapses
                and not thing.index
            )
            owner[key] = thing.holding(self.define(key, thing, form)) if is_feature else thing
        elif (
            isinstance(owner, Opaque)
            and not (self.lineage(thing) or isinstance(thing, Vector))
            and not owner.made_from
            and owner.frame is None
            and "." in owner.name
        ):
            owner.attributes[str(key)] = thing
        elif isinstance(key, tuple) and len(key) == 2:
            self._set_columns(self.as_frame(owner), key[1], thing, form, key[0])
        else:
            self._set_columns(self.as_frame(owner), key, thing, form)

    def _set_columns(
        self, frame: Frame, key: Any, thing: Any, form: ast.expr | None, mask: Any = None
    ) -> None:
        names = self.items(key) if isinstance(key, ColumnNames) else flattened(key)
        self.writes += 1
        tests = [test for test in self.calls[-1].tests if not isinstance(test, bool)]
        for position, name in enumerate(names):
            part = (
                self.part_of(thing, name, position)
                if isinstance(key, list | ColumnNames)
                else thing
            )
            before = frame.relation.find(name, KNOWN) if isinstance(name, str) else None
            value = self._in_rows(mask, self.picked(part, frame), before or NULL)
            for test in tests:
                value = self.value(
                    self.either(test, Vector(value), Vector(before) if before else None)
                )
            if before and value.literal is not None and tests:
                continue  # A default for a column that may be absent.
            defined = self.define(
                name, Vector(value, frame.rows, form=getattr(part, "form", None)), form
            )
            if isinstance(name, str | int):
                frame.relation.columns[str(name)] = defined

    def _in_rows(self, mask: Any, new: Value, old: Value) -> Value:
        """The new value in the rows that are picked, and the old one in the others."""
        if mask is None or mask == slice(None):
            return new
        if mask == FoldIndex(True) or (isinstance(mask, Vector) and mask.rows.held_out):
            new = in_own_fold(self.build, new)
        if isinstance(mask, Vector) and self.build.catalog.role(mask.value.node) != "identifier":
            return self.build.cases([(mask.value, new)], old)
        return self.build.like("an assignment to some rows", new, old)
