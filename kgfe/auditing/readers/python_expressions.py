"""Follows Python's expressions on their syntax tree. Nothing is compiled, imported or run."""

import ast
import builtins
import re
from abc import abstractmethod
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from kgfe.auditing.foreign_syntax import SYMBOLS
from kgfe.auditing.readers import frame_methods, library_functions, python_literals
from kgfe.auditing.readers.frame_methods import FrameMethods, column, each_column, restricted
from kgfe.auditing.readers.library_functions import CONSTANTS, USUAL_NAMES, LibraryCall
from kgfe.auditing.readers.python_objects import (
    Closure,
    ColumnNames,
    Conditional,
    Deferred,
    FoldIndex,
    Follower,
    Frame,
    Given,
    Imported,
    Names,
    Opaque,
    UnknownForm,
    UserClass,
    Vector,
    flattened,
)
from kgfe.auditing.readers.series_methods import ACCESSORS, SeriesMethods, looked_up
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import Location, Value
from kgfe.auditing.translation.relation import KNOWN, Relation
from kgfe.errors import InputError

MAX_STEPS = 1_000_000
OPERATORS = SYMBOLS | {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "!=", ast.FloorDiv: "//"}
MISFITS = (UnknownForm, TypeError, ValueError, LookupError, AttributeError, ArithmeticError)
"""What arguments of a form that a reader does not expect lead to. The call is then unknown."""
_SETTINGS = re.compile(r"cfg|conf|param|setting|option|args|environ|json|yaml|toml", re.I)


class ExpressionFollower(Follower):
    """A subclass follows the statements."""

    def __init__(self, build: Builder, locate: Callable[[int], Location]) -> None:
        self.build, self.locate = build, locate
        self.names: Names = ChainMap({})
        self.steps = 0
        self.elsewhere: dict[str, Value] = {}
        """The columns of other functions, for a function whose caller is not in the file."""

    @abstractmethod
    def bind(self, target: ast.expr, thing: Any, form: ast.expr | None = None) -> None: ...

    @abstractmethod
    def enter(self, function: Closure, given: Given) -> Any: ...

    @abstractmethod
    def either(self, test: Any, one: Any, other: Any) -> Any:
        """What a name holds after two branches."""

    # Things as values and tables

    def value(self, thing: Any) -> Value:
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
                return self._named_column(name) or build.parameter(thing.name)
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

    def _named_column(self, name: str) -> Value | None:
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
                named = each.is_given and self._named_column(each.name)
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
            found for word in words if isinstance(word, str) and (found := self._named_column(word))
        ]

    def source(self, table: str) -> Frame:
        outside = Relation.source(self.build, table)

        def look_up(name: str, certainty: int) -> Value | None:
            return (
                outside.find(name, min(certainty, KNOWN))
                or self.elsewhere.get(name)
                or outside.find(name, certainty)
            )

        return Frame(Relation({}, look_up))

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
                names = frame_methods.listed_columns(self, frame)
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

    def evaluate(self, node: ast.expr) -> Any:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise InputError(f"Its loops and calls take more than {MAX_STEPS:,} steps to follow.")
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
        try:
            return self._operated(node, parts)
        except MISFITS:
            return self.unknown(ast.unparse(node), parts)

    def _deferred(self, node: ast.expr) -> Deferred:
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        return Deferred(
            node, ChainMap({name: self.names[name] for name in used if name in self.names})
        )

    def unknown(self, construct: str, operands: Any) -> Opaque:
        return Opaque(construct, tuple(self.lineage(operands)), is_given=False)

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
        if isinstance(found, Opaque) and found.is_given and self._named_column(found.name):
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

    def _operated(self, node: ast.expr, parts: list[Any]) -> Any:
        match node, parts:
            case ast.BinOp(op=sign), [left, right]:
                return self.binary(sign, left, right)
            case ast.UnaryOp(sign), [int() | float() as number] if not isinstance(sign, ast.Invert):
                return {ast.USub: -number, ast.UAdd: number}.get(type(sign), not number)
            case ast.UnaryOp(ast.Not()), [None | str() | list() | tuple() | dict() as whole]:
                return not whole
            case ast.UnaryOp(sign), [operand] if self._varies(operand):
                operator = "neg" if isinstance(sign, ast.USub) else "not"
                return operand if isinstance(sign, ast.UAdd) else self._each(operator, operand)
            case ast.BoolOp(word), _:
                return self._connected(isinstance(word, ast.And), parts)
            case ast.Compare(ops=signs), _:
                tests = [
                    self._compared(*test) for test in zip(signs, parts, parts[1:], strict=False)
                ]
                return tests[0] if len(tests) == 1 else self._connected(True, tests)
            case ast.Attribute(attr=name), [owner]:
                return self.attribute(owner, name)
            case ast.Subscript(), [owner, key]:
                return self.item(owner, key)
            case ast.Slice(lower, upper, step), _:
                ends = iter(parts)
                return slice(*[next(ends) if end else None for end in (lower, upper, step)])
            case ast.JoinedStr(), _ if any(isinstance(part, Vector) for part in parts):
                return self.result(self.build.label("joined text", *map(self.value, parts)), parts)
            case ast.JoinedStr(), _:
                return python_literals.bounded("".join(parts))
            case ast.FormattedValue(), [thing, *spec]:
                return (
                    thing
                    if isinstance(thing, Vector)
                    else python_literals.formatted(thing, "".join(spec))
                )
        raise UnknownForm

    def _varies(self, thing: Any) -> bool:
        if isinstance(thing, Opaque):
            return bool(self.lineage(thing))
        return isinstance(thing, Vector | Frame | Conditional)

    def binary(self, sign: ast.operator, left: Any, right: Any) -> Any:
        if all(isinstance(each, int | float | str | list | tuple | dict) for each in (left, right)):
            return python_literals.combined(sign, left, right)
        if any(isinstance(each, str | list) for each in (left, right)) and not (
            self._varies(left) or self._varies(right)
        ):
            raise UnknownForm
        return self._each(OPERATORS[type(sign)], left, right)

    def _each(self, operator: str, *operands: Any) -> Any:
        """An operator on columns, or on each column of a frame."""
        if not (frames := [each for each in operands if isinstance(each, Frame)]):
            return self.operate(operator, *operands)

        def operated(own: Vector) -> Vector:
            position = [*frames[0].relation.columns, own.name].index(own.name)
            return self.operate(
                operator,
                *[own if x is frames[0] else self.part_of(x, own.name, position) for x in operands],
            )

        return each_column(self, frames[0], operated)

    def part_of(self, thing: Any, name: Any, position: int) -> Any:
        """The column of a frame that goes with another's, by name or else by position."""
        if not isinstance(thing, Frame):
            return thing
        names = list(thing.relation.columns)
        is_named = thing.relation.others or name in names or position >= len(names)
        return column(self, thing, name if is_named else names[position])

    def _connected(self, is_and: bool, parts: list[Any]) -> Any:
        if any(map(self._varies, parts)):
            if (
                not is_and
                and isinstance(parts[-1], int | float | str)
                and not isinstance(parts[-1], bool)
            ):
                return self.operate("coalesce", *parts)  # As in `value or 0`.
            return self.operate("and" if is_and else "or", *parts)
        for part in parts[:-1]:
            if isinstance(part, Opaque):
                return part if is_and and parts[-1] is not False else parts[-1]
            if bool(part) != is_and:
                return part
        return parts[-1]

    def _compared(self, sign: ast.cmpop, left: Any, right: Any) -> Any:
        negated = isinstance(sign, ast.NotIn | ast.IsNot)
        if isinstance(sign, ast.In | ast.NotIn) and isinstance(right, ColumnNames | Frame):
            relation = (right if isinstance(right, Frame) else right.frame).relation
            if isinstance(left, str) and relation.find(left, KNOWN):
                return not negated
            raise UnknownForm
        if not (self._varies(left) or self._varies(right)):
            if any(isinstance(each, Opaque | Imported) for each in flattened([left, right])):
                raise UnknownForm
            return python_literals.COMPARISONS[type(sign)](left, right)
        if isinstance(sign, ast.Is | ast.IsNot):
            if isinstance(left, Frame) or right is not None:
                return (
                    negated
                    if isinstance(left, Frame)
                    else self.operate("!=" if negated else "==", left, right)
                )
            found = self.operate("is_missing", left)
        elif isinstance(sign, ast.In | ast.NotIn):
            is_listed = isinstance(right, list | tuple | dict) and right
            found = (
                self.operate("in", left, *right)
                if is_listed
                else self.result(
                    self.build.test("in", self.value(left), self.value(right)), left, right
                )
            )
        else:
            return self._each(OPERATORS[type(sign)], left, right)
        return self.operate("not", found) if negated else found

    def attribute(self, owner: Any, name: str) -> Any:
        match owner:
            case Imported(path):
                is_constant = name in CONSTANTS and path in ("numpy", "math", "pandas")
                if path == "polars.col" and self.context:
                    return column(self, self.context, name)
                return CONSTANTS[name] if is_constant else Imported(f"{path}.{name}")
            case UserClass():
                return owner.members[name]
            case Opaque() if name in owner.attributes:
                found = owner.attributes[name]
                return found.frame or found if isinstance(found, Opaque) else found
            case Opaque():
                if (owner := self._taken_for(owner, name)) and not isinstance(owner, Opaque):
                    return self.attribute(owner, name)
                part = replace(owner, name=f"{owner.name}.{name}", attributes={}, made_from=None)
                return owner.attributes.setdefault(name, part)
            case Frame() if self.context and name in ACCESSORS:
                return owner
            case Frame() | Vector() if name in ("shape", "height"):
                count = self.call(Imported("builtins.len"), owner)
                return (count, None) if name == "shape" else count
            case Frame() if name in ("loc", "iloc", "at", "iat", "values", "columns", "index"):
                return FrameMethods(self, owner, name, Given()).result()
            case Frame() if owner.relation.find(name, KNOWN) or name not in _FRAME_PROPERTIES:
                return column(self, owner, name)
            case Vector() if name == "index":
                return owner.holding(
                    owner.index[-1][1] if owner.index else Value(self.build.catalog.any_row())
                )
            case Vector():
                return SeriesMethods(self, owner, name, Given()).result()
            case ColumnNames() | list() if name == "values":
                return owner
        raise UnknownForm

    def _taken_for(self, thing: Opaque, member: str) -> Any:
        """A column or a table, if the thing's name or its use says that it is one."""
        if thing.is_given and (value := self._named_column(thing.name.rpartition(".")[2])):
            return Vector(value, name=thing.name)
        is_table = frame_methods.is_frame_method(member) or self.build.catalog.find(member)
        if _SETTINGS.search(thing.name) or thing.name == "self" or thing.attributes:
            return thing
        if (
            thing.made_from
            and is_table
            and member not in ("astype", "values", "round", "clip", "fillna", "replace")
        ):
            return self.as_frame(thing)
        if thing.lineage or thing.made_from:
            return self.vector(thing) if member in ("dt", "str") else thing
        return self.as_frame(thing) if is_table and member != "transform" else thing

    def item(self, owner: Any, key: Any) -> Any:
        key = self.items(key) if isinstance(key, ColumnNames) else key
        is_names = isinstance(key, str) or (
            isinstance(key, list) and all(isinstance(k, str) for k in key)
        )
        match owner:
            case dict() if self._varies(key):
                return self.result(looked_up(self, key, owner, None), key)
            case list() | tuple() | dict() | str():
                return owner[key]
            case ColumnNames():
                return self.items(owner)[key]
            case Opaque() if _SETTINGS.search(owner.name) and isinstance(key, str):
                return self.attribute(owner, key)
            case Opaque() if (is_names or self._varies(key)) and (
                owner.made_from or not self.lineage(owner)
            ):
                return self.item(self.as_frame(owner), key)
            case Opaque() if owner.is_given and self._named_column(owner.name):
                return self.item(self.vector(owner), key)
            case Opaque():
                return (
                    owner
                    if isinstance(key, FoldIndex) and owner.is_given
                    else replace(owner, lineage=(*owner.lineage, *self.lineage(key)), frame=None)
                )
            case Vector() if owner.accessor == "str":
                return owner.holding(self.build.label("part of a text", owner.value))
            case Vector() if is_names and not owner.index:
                return self.item(
                    self.source(owner.name or ""), key
                )  # It was one of several tables.
            case Vector() if isinstance(key, int):
                how = "last" if key < 0 else "first"
                return SeriesMethods(self, owner, how, Given()).result()
            case Vector():
                return replace(owner, rows=restricted(self, owner.rows, key))
            case Frame() if (
                isinstance(key, tuple) and len(key) == 2 and key not in owner.labels.values()
            ):
                rows = (
                    self.item(owner, key[0])
                    if not isinstance(key[0], int | str | Opaque | None)
                    else owner
                )
                return (
                    self.item(rows, key[1])
                    if not isinstance(key[1], int)
                    else self.part_of(rows, None, key[1])
                )
            case Frame() if isinstance(key, str | tuple):
                return column(self, owner, key)
            case Frame() if is_names:
                return frame_methods.selected(self, owner, key)
            case Frame() if isinstance(key, Closure):
                return self.item(owner, self.call(key, owner))
            case Frame() if not isinstance(key, Opaque | list):
                return owner.on(restricted(self, owner.rows, key))
        raise UnknownForm

    # Calls

    def _call(self, node: ast.Call) -> Any:
        if not isinstance(node.func, ast.Attribute):
            return self.apply(self.evaluate(node.func), self._given(node))
        name = node.func.attr
        if name == "over" and self.context:
            return self._over(node.func.value, self._given(node), self.context)
        owner = self.evaluate(node.func.value)
        if isinstance(owner, Deferred):
            return self._deferred(node)
        given = self._given(node)
        owner = (
            self._taken_for(owner, name)
            if isinstance(owner, Opaque) and name not in owner.attributes
            else owner
        )
        try:
            return self._method(owner, name, given)
        except MISFITS as error:
            if isinstance(error, InputError):
                raise
            if isinstance(owner, Opaque) and name.startswith("fit"):
                owner.lineage += tuple(self.lineage(given.everything))
            return self._unknown_call(f"{name}()", [owner, *given.everything], given)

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
            case dict() if name == "get" and self._varies(given.args[0]):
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
        return self.apply(self.attribute(owner, name), given)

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


_FRAME_PROPERTIES = ("shape", "empty", "dtypes", "T", "size", "height", "width", "schema", "plot")


def _operands(node: ast.expr) -> list[ast.expr]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def _hashable(key: Any) -> Any:
    return (
        key
        if isinstance(key, Vector | Opaque)
        or (python_literals.is_plain(key) and not isinstance(key, list))
        else Opaque("a key")
    )


def _is_static(node: ast.FunctionDef | ast.Lambda) -> bool:
    return any(
        getattr(each, "id", "") == "staticmethod" for each in getattr(node, "decorator_list", [])
    )
