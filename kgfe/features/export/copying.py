"""Copies the source of the functions, classes and constants that exported Python calls."""

import ast
import inspect
import math
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

GIVEN = {"np", "pd"}


def copies(code: str, scope: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """The imports and the definitions that the code needs of the names in `scope`."""
    imports, constants, sources = set[str](), dict[str, str](), dict[str, str]()
    met = set(GIVEN)

    def gather(tree: ast.AST, scope: Mapping[str, Any]) -> None:
        for name in _names(tree):
            if name in met or name not in scope:
                continue
            met.add(name)
            found = scope[name]
            if inspect.ismodule(found):
                imports.add(f"import {name}")
            elif not callable(found):
                imports.update(["import re"] * isinstance(found, re.Pattern))
                constants[name] = f"{name} = {ast.unparse(literal(found))}"
            elif found.__module__.startswith("kgfe."):
                gather(_source(found), _globals_of(found))
                sources[name] = ast.unparse(_source(found))  # after its base classes
            else:
                imports.add(f"from {_public_module(found)} import {name}")

    gather(ast.parse(code), scope)
    definitions = ["\n".join(constants.values())] * bool(constants) + list(sources.values())
    return sorted(imports, key=lambda line: (line[0] == "f", line)), definitions


def literal(value: Any) -> ast.expr:
    if isinstance(value, ast.expr):
        return value
    if is_dataclass(value):
        stated = [(each.name, getattr(value, each.name), each.default) for each in fields(value)]
        keywords = [ast.keyword(name, literal(x)) for name, x, default in stated if x != default]
        return ast.Call(ast.Name(type(value).__name__), [], keywords)
    if isinstance(value, dict):
        return ast.Dict(list(map(literal, value)), list(map(literal, value.values())))
    if isinstance(value, list | tuple):
        return ast.List(list(map(literal, value)))
    if isinstance(value, float):
        return ast.parse(repr(float(value)) if math.isfinite(value) else "np.nan", mode="eval").body
    return ast.Constant(value)


def _names(tree: ast.AST) -> Iterator[str]:
    return (node.id for node in ast.walk(tree) if isinstance(node, ast.Name))


def _globals_of(found: Any) -> dict[str, Any]:
    local = found.__code__.co_varnames if inspect.isfunction(found) else ()
    return {name: x for name, x in vars(sys.modules[found.__module__]).items() if name not in local}


def _public_module(found: Any) -> str:
    module = found.__module__.lstrip("_")
    return "pandas.api.types" if module.startswith("pandas._") else module


@cache
def _source(found: Any) -> ast.AST:
    """Without the annotations, whose names the module would lack."""
    tree = ast.parse(inspect.getsource(found))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):  # it declares a field
            node.annotation = ast.Name("object")
    return tree
