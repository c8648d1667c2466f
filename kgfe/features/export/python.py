"""A fitted set as a Python module."""

import ast
import builtins
import inspect
import keyword
import math
import re
from collections.abc import Iterator
from typing import Any

from kgfe.features.export import runtime
from kgfe.features.export.stamp import stamped
from kgfe.features.export.writer import Writer
from kgfe.features.feature import unique
from kgfe.features.fitted_state import FittedState
from kgfe.features.input_columns import Input
from kgfe.formula import Operator, gives_keys
from kgfe.formula.operators.declaration import Template
from kgfe.tables.dates import ISO, without_zone

MODULE = '''"""Features exported by kgfe, with the statistics that were frozen at fit."""

{imports}import numpy as np
import pandas as pd


@np.errstate(all="ignore")
def add_features(data):
    """The columns of `data`, then the new ones. Undefined results are missing."""
    data = data.rename(columns=str)
    new = {{}}
{body}
    return pd.concat([data, pd.DataFrame(new, index=data.index)], axis=1, verify_integrity=True)
{helpers}'''
RESERVED = ["data", "new", "np", "pd", *runtime.FUNCTIONS, *keyword.kwlist, *dir(builtins)]


def to_python(state: FittedState) -> str:
    writer = PythonWriter(state)
    for name, formula in state.formulas.items():
        code = writer.feature(formula)
        if not (gives_keys(formula) or ast.unparse(code).startswith("finite(")):
            code = _call("finite", code)
        writer.lines.append(f"new[{name!r}] = {ast.unparse(code)}")
    needed: dict[str, Any] = {}
    _gather(ast.parse("\n".join(writer.lines)), runtime.FUNCTIONS, needed)
    imports = "".join(sorted({*_imports(needed)}, key=lambda line: (line[0] == "f", line)))
    module = MODULE.format(
        imports=imports and f"{imports}\n",
        body="\n".join(f"    {line}" for line in writer.lines),
        helpers="".join(f"\n\n{text}\n" for text in _definitions(needed)),
    )
    return stamped(module, state.formulas, "#")


class PythonWriter(Writer[ast.expr]):
    def __init__(self, state: FittedState) -> None:
        super().__init__(state)
        self.lines: list[str] = []
        self.taken = list(RESERVED)
        self._lists: dict[frozenset[str], ast.expr] = {}

    def template(self, operator: Operator) -> Template:
        return operator.pandas

    def fill(self, template: str, **parts: Any) -> ast.expr:
        tree = ast.parse(re.sub(r"\{(\w+)\}", r"hole_\1", template), mode="eval")
        return _Filler(parts).visit(tree).body

    def bind(self, code: ast.expr, name: str) -> ast.expr:
        self.taken.append(unique(name if name.isascii() else "column", self.taken))
        self.lines.append(f"{self.taken[-1]} = {ast.unparse(code)}")
        return ast.Name(self.taken[-1])

    def read(self, name: str, how: str) -> ast.expr:
        column, read = self.fill("data[{name}]", name=name), self.state.inputs[name]
        if read.legacy:
            return self._read_legacy(column, read, how)
        if read.kind == "date":
            format = without_zone(read.format or ISO)
            spelling = (self._words(read.words), format, read.zone, read.missing_days)
            column = _call("read_times", column, *spelling, clock=how != "numbers")
            return self.labels(column) if how == "keys" else _call("as_numbers", column)
        if how == "keys" and read.kind == "text":
            known = [read.by_folded, read.by_trimmed, read.by_number]
            return _call("text_labels", column, self._words(read.words), *known)
        reader = "number_labels" if how == "keys" else "read_numbers"
        return _call(reader, column, self._words(read.number_words), read.notation, read.bits)

    def _words(self, words: frozenset[str]) -> ast.expr:
        if words not in self._lists:
            self._lists[words] = self.bind(_literal(sorted(words)), "missing_words")
        return self._lists[words]

    def _read_legacy(self, column: ast.expr, read: Input, how: str) -> ast.expr:
        if read.kind == "date":
            format = read.format or ISO
            column = _call("timestamps", column, format, read.zone, clock=how != "numbers")
        if how != "keys":
            return _call("as_numbers", column)
        return _call("labels", column, read.by_folded) if read.spellings else self.labels(column)

    def labels(self, numbers: ast.expr) -> ast.expr:
        return _call("labels", numbers)

    def constant(self, value: float | str | None, bare: bool) -> ast.expr:
        if bare or isinstance(value, float):
            return _literal(value)
        return self.fill("np.full(len(data), {x}, object)", x=value)

    def pooled(self, keys: ast.expr, levels: list[str]) -> ast.expr:
        return _call("pooled", keys, levels)


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any]) -> None:
        self.parts = parts

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return _literal(self.parts[node.id[5:]]) if node.id.startswith("hole_") else node


def _call(function: str, *args: Any, **named: Any) -> ast.expr:
    keywords = [ast.keyword(name, _literal(value)) for name, value in named.items()]
    return ast.Call(ast.Name(function), list(map(_literal, args)), keywords)


def _literal(value: Any) -> ast.expr:
    if isinstance(value, ast.expr):
        return value
    if isinstance(value, dict):
        return ast.Dict(list(map(_literal, value)), list(map(_literal, value.values())))
    if isinstance(value, list | tuple):
        return ast.List(list(map(_literal, value)))
    if isinstance(value, float):
        return ast.parse(repr(float(value)) if math.isfinite(value) else "np.nan", mode="eval").body
    return ast.Constant(value)


def _gather(tree: ast.AST, scope: dict[str, Any], needed: dict[str, Any]) -> None:
    """Collect the global names that the code uses, and those that our functions among them use."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in scope.keys() - needed.keys() - {"np", "pd"}:
            found = needed[node.id] = scope[node.id]
            if inspect.isfunction(found):
                used = {name: found.__globals__[name] for name in _globals_of(found)}
                _gather(_source(found), used, needed)


def _globals_of(function: Any) -> set[str]:
    names = {node.id for node in ast.walk(_source(function)) if isinstance(node, ast.Name)}
    return (names - set(function.__code__.co_varnames)) & function.__globals__.keys()


def _source(function: Any) -> ast.AST:
    """Without the annotations, whose names the module would lack."""
    tree = ast.parse(inspect.getsource(function))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return tree


def _imports(needed: dict[str, Any]) -> Iterator[str]:
    for name, found in needed.items():
        if inspect.ismodule(found) or isinstance(found, re.Pattern):
            yield f"import {name if inspect.ismodule(found) else 're'}\n"
        elif callable(found) and not inspect.isfunction(found):
            yield f"from {found.__module__.lstrip('_')} import {name}\n"


def _definitions(needed: dict[str, Any]) -> Iterator[str]:
    data = {name: x for name, x in needed.items() if not (callable(x) or inspect.ismodule(x))}
    if data:
        yield "\n".join(f"{name} = {ast.unparse(_literal(x))}" for name, x in data.items())
    yield from (ast.unparse(_source(x)) for x in needed.values() if inspect.isfunction(x))
