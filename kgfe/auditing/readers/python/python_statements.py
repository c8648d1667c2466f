"""Follows Python's statements: branches, loops, functions and classes."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kgfe.auditing.readers.python.exported_helpers import without_helpers
from kgfe.auditing.readers.python.python_assignments import Activation, AssignmentFollower
from kgfe.auditing.readers.python.python_members import attribute
from kgfe.auditing.readers.python.python_objects import (
    Closure,
    Frame,
    Given,
    Imported,
    Opaque,
    UserClass,
    Vector,
)
from kgfe.auditing.translation.lineage import NULL
from kgfe.formula import columns_of

MAX_CALL_DEPTH, STEPS_A_NODE = 12, 5
GOES_ON, NEXT_ITEM, LEAVES_LOOP, RETURNS = range(4)


class StatementFollower(AssignmentFollower):
    def follow(self, body: list[ast.stmt]) -> None:
        """Follows a module, and then each of its functions that it does not call."""
        start, (body, helpers) = len(self.build.defined), without_helpers(body)
        nodes = [node for each in body for node in ast.walk(each)]
        self.steps_left += STEPS_A_NODE * len(nodes)
        self.names.update(helpers)
        for statement in body:
            self._guarded(partial(self.block, [statement]), statement)
        used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
        things = list(self.names.values())
        for kind in [each for each in things if isinstance(each, UserClass)]:
            things += self.instance(kind).attributes.values()
        functions = [each for each in things if isinstance(each, Closure) and each.name]
        for function in sorted(functions, key=lambda f: (f.name != "__init__", f.name in used)):
            if function.node not in self.entered or function.name == "__init__":
                self._guarded(partial(self._uncalled, function), function.node)
        if len(self.build.defined) == start:  # Code on plain arrays keeps features in variables.
            for name, vector in self.variables:
                self.define(name, vector)

    def _guarded(self, follow: Callable[[], Any], node: Any) -> None:
        try:
            follow()
        except RecursionError:
            self.calls, self.context = [Activation()], None
            self.build.location = self.locate(node.lineno)
            self.build.skip("a statement that is nested too deeply")

    def _uncalled(self, function: Closure) -> None:
        self.elsewhere |= {
            each.name: self.build.as_read(i)
            for i, each in enumerate(self.build.defined)
            if each.name
        }
        before = len(self.build.defined)
        # A caller may turn on what is off by default.
        taken = function.node.args
        pairs = [
            *zip(taken.args[::-1], taken.defaults[::-1], strict=False),
            *zip(taken.kwonlyargs, taken.kw_defaults, strict=True),
        ]
        switches = [
            each.arg
            for each, default in pairs
            if isinstance(getattr(default, "value", 0), bool | None)
        ]
        found = self.enter(function, Given((), {name: Opaque(name) for name in switches}))
        name = function.name
        if isinstance(found, dict | tuple) and len(self.build.defined) == before:
            named = (
                found
                if isinstance(found, dict)
                else {f"{name}[{i}]": x for i, x in enumerate(found)}
            )
        else:
            named = {name: found} if len(self.build.defined) == before else {}
        for name, thing in named.items():
            if hasattr(thing, "node") and not isinstance(thing, Closure):
                thing = self.force(thing, self.source(""))
                name = getattr(thing, "name", None) or name
            known = self.build.catalog.is_described
            if isinstance(thing, Vector) and any(
                known(n)
                for each in (thing.value.node, *thing.value.beside)
                for n in columns_of(each)
            ):
                self.define(name, thing)

    # Statements

    def block(self, body: Sequence[ast.stmt]) -> int:
        for statement in body:
            self.step()
            self.build.location = self.locate(statement.lineno)
            if outcome := self._statement(statement):
                return outcome
        return GOES_ON

    def _statement(self, node: ast.stmt) -> int:
        match node:
            case ast.Assign(targets, value):
                self._assign(targets, value, node)
            case ast.AnnAssign(target, value=value) if value:
                self._assign([target], value, node)
            case ast.AugAssign(target, sign, value):
                self._assign(
                    [target], ast.copy_location(ast.BinOp(target, sign, value), node), node
                )
            case ast.Expr(value):
                self._shown(value)
            case ast.Return(value):
                found = self.evaluate(value) if value else None
                self.calls[-1].returned.append((list(self.calls[-1].tests), found))
                return RETURNS
            case ast.Raise():
                return RETURNS
            case ast.Continue() | ast.Break():
                return NEXT_ITEM if isinstance(node, ast.Continue) else LEAVES_LOOP
            case ast.If(test, body, otherwise):
                return self._branch(self.truth(test), body, otherwise)
            case ast.For(target, listed, body):
                for item in self.items(self.evaluate(listed)):
                    self.bind(target, item)
                    if (outcome := self.block(body)) >= LEAVES_LOOP:
                        return RETURNS if outcome == RETURNS else GOES_ON
            case ast.While(body=body):
                self._branch(Opaque("a loop"), body, [])
            case ast.With(items, body):
                for item in items:
                    found = self.evaluate(item.context_expr)
                    if item.optional_vars:
                        self.bind(item.optional_vars, found)
                return self.block(body)
            case ast.Try(body, handlers, otherwise, last):
                outcome = self.block([*body, *otherwise])
                for handler in handlers:
                    self._branch(Opaque("an error"), [], handler.body)
                return self.block(last) or outcome
            case ast.Match(subject, cases):
                return self.block(_as_branches(subject, cases))
            case _:
                self._declare(node)
        return GOES_ON

    def _declare(self, node: ast.stmt) -> None:
        match node:
            case ast.FunctionDef(name):
                self.names[name] = Closure(node, self.names)
            case ast.ClassDef(name, bases, body=body):
                members: dict[str, Any] = {}
                for base in map(self.evaluate, reversed(bases)):
                    members |= base.members if isinstance(base, UserClass) else {}
                with self.scope(self.names.new_child(members), None):
                    self.block(body)
                self.names[name] = UserClass(name, members)
            case ast.Import(aliases):
                for alias in aliases:
                    top = alias.name.partition(".")[0]
                    self.names[alias.asname or top] = Imported(alias.name if alias.asname else top)
            case ast.ImportFrom(module, aliases):
                for alias in aliases:
                    self.names[alias.asname or alias.name] = attribute(
                        self, Imported(module or ""), alias.name
                    )
            case ast.AsyncFunctionDef() | ast.AsyncFor() | ast.AsyncWith() | ast.TryStar():
                self.build.skip(f"the statement {type(node).__name__}")

    def _assign(self, targets: list[ast.expr], value: ast.expr, statement: ast.stmt) -> None:
        found, self.writes = self.evaluate(value), self.writes + 1
        self.build.location, self._assigned = self.locate(statement.lineno), value
        for target in targets:
            self.bind(target, found, value)
        self._assigned = None

    def _shown(self, value: ast.expr) -> None:
        """An expression by itself. What it computes only to print or plot is no feature."""
        start, writes = len(self.build.defined), self.writes
        keeps = isinstance(value, ast.Call) and any(k.arg == "inplace" for k in value.keywords)
        found = self.evaluate(value)
        name = getattr(getattr(value, "func", None), "attr", "")
        if isinstance(found, Opaque) and _overwrites(found):
            self.build.skip(found.name, "", *self.lineage(found))
        elif keeps and isinstance(found, Vector):
            self.bind(value.func.value, found, value)  # type: ignore[attr-defined]
        elif not (keeps or name.startswith(_KEEPING) or self.writes > writes):
            self.build.forget(start)

    def _branch(self, test: Any, body: Sequence[ast.stmt], otherwise: Sequence[ast.stmt]) -> int:
        if isinstance(test, bool):
            return self.block(body if test else otherwise)
        tests, own = self.calls[-1].tests, self.names.maps[0]
        before = dict(own)
        tests.append(test)
        first, after = self.block(body), dict(own)
        own.clear()
        own.update(before)
        tests[-1] = self.operate("not", test) if isinstance(test, Vector) else test
        if first == RETURNS:  # Its result comes first, so the other needs no condition.
            tests[-1] = True
        second = self.block(otherwise)
        tests.pop()
        if not first:
            for name, thing in after.items():
                own[name] = (
                    thing if second or name not in own else self.either(test, thing, own[name])
                )
        return min(first, second)

    def either(self, test: Any, one: Any, other: Any) -> Any:
        if one is other:
            return one
        if isinstance(test, Vector) and all(map(_is_cell, (one, other))):
            return self.result(
                self.build.cases([(test.value, self.value(one))], self.value(other)),
                one,
                other,
                test,
            )
        if isinstance(one, Vector) and isinstance(other, Vector):
            return replace(one, value=one.value.reading(other.value))
        return (
            other
            if one is None or (isinstance(other, Vector | Frame) and not isinstance(one, Frame))
            else one
        )

    def enter(self, function: Closure, given: Given) -> Any:
        node = function.node
        if len(self.calls) > MAX_CALL_DEPTH:
            return self.unknown(
                f"the recursion of {getattr(node, 'name', 'a lambda')}()", given.everything
            )
        self.entered.add(node)
        location = self.build.location
        with self.scope(function.names.new_child(), self.context):
            self._bind_parameters(node.args, [*function.bound, *given.args], given.named)
            self.calls.append(Activation())
            try:
                if isinstance(node, ast.Lambda):
                    return self.evaluate(node.body)
                self.block(node.body)
            finally:
                returned, self.build.location = self.calls.pop().returned, location
        return self._returned(returned)

    def _returned(self, returned: list[tuple[list[Any], Any]]) -> Any:
        branches, results = [], [thing for _, thing in returned]
        if not all(map(_is_cell, results)) or (len(returned) == 1 and not returned[0][0]):
            return next((thing for thing in reversed(results) if thing is not None), None)
        default, doubtful = NULL, []
        for tests, thing in returned:
            if any(not isinstance(test, Vector | bool) for test in tests):
                doubtful.append(self.value(thing))
            elif varying := [test.value for test in tests if isinstance(test, Vector)]:
                branches.append((self.build.call("and", *varying), self.value(thing)))
            else:
                default = self.value(thing)
        if not branches and not any(isinstance(thing, Vector) for thing in results):
            return results[-1] if results else None
        if default.is_null and doubtful:
            default = doubtful.pop()
        found = self.build.cases(branches, default).reading(*doubtful)
        return self.result(found, results, [tests for tests, _ in returned])

    def _bind_parameters(
        self, taken: ast.arguments, args: list[Any], named: dict[str, Any]
    ) -> None:
        listed = [*taken.posonlyargs, *taken.args]
        defaults = [None] * (len(listed) - len(taken.defaults)) + list(taken.defaults)
        found, named = {}, dict(named)
        for position, (each, default) in enumerate(
            zip([*listed, *taken.kwonlyargs], [*defaults, *taken.kw_defaults], strict=True)
        ):
            if position < min(len(args), len(listed)):
                found[each.arg] = args[position]
            elif each.arg in named:
                found[each.arg] = named.pop(each.arg)
            else:
                found[each.arg] = self.evaluate(default) if default else Opaque(each.arg)
        if taken.vararg:
            found[taken.vararg.arg] = tuple(args[len(listed) :])
        if taken.kwarg:
            found[taken.kwarg.arg] = named
        self.names.maps[0].update({name: self.named(name, each) for name, each in found.items()})


_OVERWRITING = tuple(f"numpy.{name}()" for name in ("putmask", "place", "copyto", "put"))
_KEEPING = (
    "assign",
    "with_col",
    "select",
    "insert",
    "append",
    "extend",
    "update",
    "to_",
    "write_",
    "sink_",
    "pipe",
    "fit",
)


def _overwrites(call: Opaque) -> bool:
    """Whether this unknown call changes an array or a frame in place."""
    return call.name in _OVERWRITING or (call.name == "update()" and call.made_from is not None)


def _is_cell(thing: Any) -> bool:
    return (
        thing is None
        or isinstance(thing, Vector | int | float | str)
        or (isinstance(thing, Opaque) and not thing.made_from)
    )


def _as_branches(subject: ast.expr, cases: list[ast.match_case]) -> list[ast.stmt]:
    """A `match` on constants, as `if` and `elif`."""
    if not cases:
        return []
    first = cases[0]
    members = [node.value for node in ast.walk(first.pattern) if isinstance(node, ast.MatchValue)]
    test = (
        ast.Compare(subject, [ast.In()], [ast.List(members)])
        if members
        else first.guard or ast.Constant(True)
    )
    branch = ast.If(test, first.body, _as_branches(subject, cases[1:]))
    return [ast.fix_missing_locations(ast.copy_location(branch, first.pattern))]
