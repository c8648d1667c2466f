"""Follows Python's expressions on their syntax tree. Nothing is compiled, imported or run."""

import ast
import builtins
import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from kgfe.auditing.readers.python import library_functions, python_literals
from kgfe.auditing.readers.python.frame_methods import FrameMethods
from kgfe.auditing.readers.python.frame_operations import (
    each_column,
)
from kgfe.auditing.readers.python.library_functions import USUAL_NAMES, LibraryCall
from kgfe.auditing.readers.python.python_follower import MISFITS, Follower, column
from kgfe.auditing.readers.python.python_members import attribute, taken_for
from kgfe.auditing.readers.python.python_objects import (
    Closure,
    ColumnNames,
    Conditional,
    Deferred,
    Frame,
    Given,
    Imported,
    Names,
    Opaque,
    UserClass,
    Vector,
    flattened,
)
from kgfe.auditing.readers.python.python_operators import operated
from kgfe.auditing.readers.python.series_methods import SeriesMethods, looked_up
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import Location, Value
from kgfe.auditing.translation.relation import Relation
from kgfe.errors import InputError

MAX_STEPS = 200_000
_DEFINING = ("assign", "with_columns", "insert", "eval")
_SAVING = re.compile(r"to_(csv|parquet|feather|pickle|sql|excel)|(write|sink)_\w+")
_QUERY = re.compile(r"\s*(--.*\n\s*)*(select\s[\s\S]*\sfrom\s|with\s+\w+\s+as\s*\()", re.I)


class ExpressionFollower(Follower):
    """A subclass follows the statements."""

    def __init__(self, build: Builder, locate: Callable[[int], Location]) -> None:
        self.build, self.locate = build, locate
        self.names: Names = ChainMap({})
        self.steps_left = MAX_STEPS
        self.elsewhere: dict[str, Value] = {}

    @contextmanager
    def scope(self, names: Names, context: Frame | None) -> Iterator[None]:
        before = self.names, self.context
        self.names, self.context = names, context
        try:
            yield
        finally:
            self.names, self.context = before

    def force(self, thing: Any, frame: Frame) -> Any:
        if isinstance(thing, list | tuple):
            return [self.force(each, frame) for each in thing]
        if not isinstance(thing, Deferred):
            return thing
        with self.scope(thing.names, frame):
            return self.evaluate(thing.node)

    # Expressions

    def step(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise InputError("Its loops and calls take too many steps to follow.")

    def evaluate(self, node: ast.expr) -> Any:
        self.step()
        found = self._evaluated(node)
        if self.context:
            found = self.force(found, self.context) if isinstance(found, Deferred) else found
        if isinstance(found, Vector):
            self.build.spelt(found.value, node)
            return found if isinstance(node, ast.Name) and found.form else replace(found, form=node)
        return found

    def _evaluated(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value if python_literals.is_plain(value) else None
            case ast.Name(name):
                return self.look_up(name)
            case ast.List(items) | ast.Set(items):
                return self._listed(items)
            case ast.Tuple(items):
                return tuple(self._listed(items))
            case ast.Lambda():
                return Closure(node, self.names)
            case ast.NamedExpr(target, value):
                self.bind(target, found := self.evaluate(value))
                return found
            case ast.IfExp(test, one, other):
                if isinstance(holds := self.truth(test), bool):
                    return self.evaluate(one if holds else other)
                return self.either(holds, self.evaluate(one), self.evaluate(other))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Dict(keys, values):
                found = {}
                for key, each in zip(keys, map(self.evaluate, values), strict=True):
                    found |= (
                        {_hashable(self.evaluate(key)): each}
                        if key
                        else each
                        if isinstance(each, dict)
                        else {}
                    )
                return found
            case ast.Call():
                return self._call(node)
        parts = [self.evaluate(child) for child in _operands(node)]
        if any(isinstance(part, Deferred) for part in parts):
            return self._deferred(node)
        is_col = isinstance(node, ast.Attribute) and getattr(parts[0], "path", "") == "polars.col"
        if is_col and not self.context:  # `pl.col.name` waits for its frame.
            return self._deferred(node)
        try:
            return operated(self, node, parts)
        except MISFITS:
            return self.unknown(ast.unparse(node), parts)

    def _deferred(self, node: ast.expr) -> Deferred:
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        return Deferred(
            node, ChainMap({name: self.names[name] for name in used if name in self.names})
        )

    def look_up(self, name: str) -> Any:
        if name in self.names:
            found = self.names[name]
            return found.frame or found if isinstance(found, Opaque) else found
        if name in USUAL_NAMES or (hasattr(builtins, name) and not self.build.catalog.find(name)):
            return Imported(USUAL_NAMES.get(name, f"builtins.{name}"))
        return self.names.maps[-1].setdefault(name, Opaque(name))

    def truth(self, test: ast.expr) -> Any:
        """True or False if the test is settled, or else what it depends on."""
        found = self.evaluate(test)
        if isinstance(found, Opaque) and found.is_given and self.named_column(found.name):
            return self.vector(found)
        return (
            bool(found)
            if found is None or isinstance(found, int | float | str | list | tuple | dict)
            else found
        )

    def _listed(self, nodes: list[ast.expr]) -> list[Any]:
        found: list[Any] = []
        for node in nodes:
            is_starred = isinstance(node, ast.Starred)
            found += self.items(self.evaluate(node.value)) if is_starred else [self.evaluate(node)]  # type: ignore[attr-defined]
        return found[: python_literals.MAX_ITEMS]

    def _comprehension(self, node: Any) -> Any:
        def each(loops: list[ast.comprehension]) -> Iterator[None]:
            for item in self.items(self.evaluate(loops[0].iter)):
                self.step()
                self.bind(loops[0].target, item)
                if all(self.truth(test) is not False for test in loops[0].ifs):
                    yield from each(loops[1:]) if loops[1:] else [None]

        with self.scope(self.names.new_child(), self.context):
            if isinstance(node, ast.DictComp):
                return {
                    _hashable(self.evaluate(node.key)): self.evaluate(node.value)
                    for _ in each(node.generators)
                }
            return [self.evaluate(node.elt) for _ in each(node.generators)]

    # Calls

    def _call(self, node: ast.Call) -> Any:
        if not isinstance(node.func, ast.Attribute):
            if isinstance(function := self.evaluate(node.func), Closure):
                # A helper builds an expression, which it may put in a window of its own.
                with self.scope(self.names, None):
                    return self.apply(function, self._given(node))
            return self._query(given := self._given(node)) or self.apply(function, given)
        name = node.func.attr
        if name == "over" and self.context:
            return self._over(node.func.value, self._given(node), self.context)
        owner = self.evaluate(node.func.value)
        if isinstance(owner, Deferred):
            return self._deferred(node)
        given = self._given(node)
        if isinstance(owner, Opaque | Imported) and (queried := self._query(given)):
            return queried
        if name == "ref" and getattr(owner, "name", "") == "dbt":
            return Frame(Relation.unread(self.build, "dbt.ref() in a Python model"))
        if name == "withColumn" and given.args:  # PySpark's, whose expressions are not read.
            self.define(given.args[0], self.unknown("PySpark's withColumn()", given.args[1:]), node)
            return owner
        owner = (
            taken_for(self, owner, name)
            if isinstance(owner, Opaque) and name not in owner.attributes
            else owner
        )
        if name == "alias" and isinstance(owner, Opaque | Imported):
            # An expression that cannot be read keeps its name, and so its row.
            unread = self.unknown("the expression before alias()", [owner])
            return Vector(self.value(unread), name=given.get(0, "name"))
        try:
            return self._method(owner, name, given)
        except MISFITS as error:
            if isinstance(error, InputError):
                raise
            if isinstance(owner, Opaque) and name.startswith("fit"):
                owner.lineage += tuple(self.lineage(given.everything))
            found = self._unknown_call(f"{name}()", [owner, *given.everything], given)
            # Taken as a table, the result is recorded as unread even if no later code uses it.
            if isinstance(owner, Frame) and name in _DEFINING:
                return self.as_frame(found)
            if _SAVING.fullmatch(name) and _is_from_import(owner):
                self.as_frame(owner)
            return found

    def _query(self, given: Given) -> Frame | None:
        """The table of a query that the code hands to a database as text."""
        text, start = given.get(0, "sql", "query"), self.build.location
        if not (isinstance(text, str) and _QUERY.match(text)):
            return None
        from kgfe.auditing.readers.sql.sql_parsing import dialects_for
        from kgfe.auditing.readers.sql.sql_queries import ScriptReader

        text = re.sub(r"%\((\w+)\)s", r":\1", text)
        found = ScriptReader(self.build, {}, text, lambda _: start).read(
            dialects_for(text, None), False
        )
        self.build.location = start
        return (
            Frame(Relation({}, lambda name, certainty: found.find(name.lower(), certainty)))
            if found
            else None
        )

    def _over(self, inner: ast.expr, given: Given, frame: Frame) -> Any:
        def values(names: Any) -> tuple[Value, ...]:
            return tuple(
                self.value(column(self, frame, x) if isinstance(x, str) else x)
                for x in flattened(names)
            )

        rows = replace(frame.rows, keys=values([given.args, given.named.get("partition_by")]))
        if order := values(given.named.get("order_by")):
            rows = replace(rows, order=order, descending=bool(given.named.get("descending")))
        with self.scope(self.names, replace(frame.on(rows), stays_grouped=True)):
            found = self.evaluate(inner)
        if isinstance(found, Frame):
            return replace(found.on(frame.rows), stays_grouped=frame.stays_grouped)
        return frame.vector(self.value(found), getattr(found, "name", None))

    def _given(self, node: ast.Call) -> Given:
        named, forms = {}, {}
        args = tuple(self._listed(node.args))
        for keyword in node.keywords:
            found = self.evaluate(keyword.value)
            if keyword.arg:
                named[keyword.arg], forms[keyword.arg] = found, keyword.value
            else:
                named |= (
                    found if isinstance(found, dict) else {f"**{ast.unparse(keyword.value)}": found}
                )
        return Given(args, named, forms, node)

    def _method(self, owner: Any, name: str, given: Given) -> Any:
        match owner:
            case Frame() if self.context and name in ("prefix", "suffix"):
                names = {
                    old: (given.args[0] + old if name == "prefix" else old + given.args[0])
                    for old in owner.relation.columns
                }
                return owner.holding(owner.relation.renamed(self.build, names))
            case Frame() if self.context:
                return each_column(
                    self, owner, lambda vector: SeriesMethods(self, vector, name, given).result()
                )
            case Frame():
                return FrameMethods(self, owner, name, given).result()
            case Vector():
                return SeriesMethods(self, owner, name, given).result()
            case Conditional():
                return library_functions.conditional_method(self, owner, name, given)
            case dict() if name == "get" and self.varies(given.args[0]):
                return self.result(looked_up(self, given.args[0], owner, given.get(1)), given.args)
            case ColumnNames():
                return (
                    self.items(owner)
                    if name in ("tolist", "to_list", "to_flat_index", "ravel")
                    else [self.call(given.args[0], each) for each in self.items(owner)]
                )
            case str() | list() | dict():
                return python_literals.method(owner, name, given)
            case Opaque() if name not in owner.attributes or isinstance(
                owner.attributes[name], Opaque
            ):
                return library_functions.estimator_method(self, owner, name, given)
        return self.apply(attribute(self, owner, name), given)

    def apply(self, function: Any, given: Given) -> Any:
        match function:
            case Closure():
                return self.enter(function, given)
            case UserClass():
                instance = self.instance(function)
                if "__init__" in instance.attributes:
                    self.enter(instance.attributes["__init__"], given)
                else:
                    instance.attributes |= given.named
                return instance
            case Imported(path):
                return self._library_call(path, given)
        return self._unknown_call(
            f"{getattr(function, 'name', 'a function')}()", [function, *given.everything], given
        )

    def instance(self, kind: UserClass) -> Opaque:
        instance = Opaque("self")
        for name, member in kind.members.items():
            is_method = isinstance(member, Closure) and not _is_static(member.node)
            instance.attributes[name] = replace(member, bound=(instance,)) if is_method else member
        return instance

    def _library_call(self, path: str, given: Given) -> Any:
        name = path.rpartition(".")[2]
        is_expression = path.startswith(
            "polars"
        ) and library_functions.POLARS_EXPRESSIONS.fullmatch(name)
        has_deferred = any(isinstance(each, Deferred) for each in given.args) and name not in (
            "list",
            "print",
        )
        if (is_expression or has_deferred) and not self.context and given.node:
            return self._deferred(given.node)
        if path == "builtins.map" and len(given.args) == 2:
            return [self.call(given.args[0], each) for each in self.items(given.args[1])]
        if path == "functools.reduce" and len(given.args) in (2, 3):
            listed = [*given.args[2:], *self.items(given.args[1])] or [None]
            return reduce(partial(self.call, given.args[0]), listed)
        with suppress(*MISFITS):
            return python_literals.builtin(name, given, self.items)
        try:
            return LibraryCall(self, path, given).result()
        except MISFITS as error:
            if isinstance(error, InputError):
                raise
            return self._unknown_call(
                f"{path.removeprefix('builtins.')}()", given.everything, given
            )

    def _unknown_call(self, construct: str, operands: list[Any], given: Given) -> Opaque:
        found = self.unknown(construct, operands)
        found.made_from = next((each for each in operands if isinstance(each, Frame)), None)
        found.made_from = found.made_from or next(
            (each.made_from for each in operands if isinstance(each, Opaque)), None
        )
        found.options = given.named | {"location": self.build.location}
        return found


def _operands(node: ast.expr) -> list[ast.expr]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def _hashable(key: Any) -> Any:
    return (
        key
        if isinstance(key, Vector | Opaque)
        or (python_literals.is_plain(key) and not isinstance(key, list))
        else Opaque("a key")
    )


def _is_from_import(thing: Any) -> bool:
    """Whether it is what an imported function made of a table."""
    return isinstance(thing, Opaque) and thing.made_from is not None and "." in thing.name


def _is_static(node: ast.FunctionDef | ast.Lambda) -> bool:
    return any(
        getattr(each, "id", "") == "staticmethod" for each in getattr(node, "decorator_list", [])
    )
