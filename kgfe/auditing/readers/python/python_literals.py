"""Works out what code does with plain numbers, text and lists, such as the names in a loop."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from kgfe.auditing.readers.python.python_objects import Given, UnknownForm

MAX_ITEMS = 10_000
ON_NUMBERS: dict[type, Callable[[Any, Any], Any]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul},
    **{ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod},
    ast.Pow: lambda base, exponent: float(base) ** exponent,
}
COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le},
    **{ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Is: operator.eq, ast.IsNot: operator.ne},
    ast.In: lambda item, whole: item in whole,
    ast.NotIn: lambda item, whole: item not in whole,
}
METHODS: dict[type, str] = {
    str: "lower upper title strip lstrip rstrip split rsplit startswith endswith removeprefix "
    "removesuffix isdigit join replace format",
    list: "append extend insert remove copy index",
    dict: "items keys values get copy update setdefault pop",
}
_WIDE = re.compile(r"[{%][^}]*?(\d{3}|[.\[][A-Za-z_]|\*)|\{[^}]*\{")
"""A format that could make huge text, or read an attribute."""


def is_plain(thing: Any) -> bool:
    if isinstance(thing, list | tuple):
        return all(not isinstance(item, list | dict) and is_plain(item) for item in thing)
    return thing is None or isinstance(thing, int | float | str)


def bounded(found: Any) -> Any:
    """Refuses a result that doubling would make too large for memory."""
    if isinstance(found, complex) or (isinstance(found, int) and abs(found) > 1e30):
        raise UnknownForm
    if isinstance(found, str | list | tuple | dict) and len(found) > MAX_ITEMS:
        raise UnknownForm
    return found


def combined(sign: ast.operator, left: Any, right: Any) -> Any:
    """An operator on two things that stand for themselves."""
    if isinstance(left, int | float) and isinstance(right, int | float):
        return bounded(ON_NUMBERS[type(sign)](left, right))
    match sign, left, right:
        case (ast.Add(), str(), str()) | (ast.Add(), list() | tuple(), list() | tuple()):
            return bounded(left + right if isinstance(left, str) else [*left, *right])
        case ast.BitOr(), dict(), dict():
            return bounded(left | right)
        case ast.Sub(), list(), list():
            return [item for item in left if item not in right]
        case ast.Mult(), list() | str(), int() if len(left) * right <= MAX_ITEMS:
            return left * right
        case ast.Mod(), str(), _ if is_plain(right) and not _WIDE.search(left):
            return bounded(left % right)
    raise UnknownForm


def formatted(thing: Any, spec: str) -> str:
    if not is_plain(thing) or isinstance(thing, list | tuple) or re.search(r"\d{3}", spec):
        raise UnknownForm
    return format(thing, spec)


def method(owner: Any, name: str, given: Given) -> Any:
    if name in ("tolist", "to_list") or (name == "add" and isinstance(owner, list)):
        return owner.append(*given.args) if name == "add" else owner
    if name not in METHODS.get(type(owner), "").split():
        raise UnknownForm
    if isinstance(owner, str):
        sizes = sum(len(str(each)) + 1 for each in given.everything if is_plain(each))
        is_safe = all(map(is_plain, given.everything)) and len(owner) * sizes < 100 * MAX_ITEMS
        if not is_safe or (name == "format" and _WIDE.search(owner)):
            raise UnknownForm
    found = getattr(owner, name)(*given.args, **given.named)
    bounded(owner)
    return bounded(list(found) if name in ("items", "keys", "values") else found)


def builtin(name: str, given: Given, items: Callable[[Any], list[Any]]) -> Any:
    """A built-in function that makes or walks a list. `items` lists what can be iterated over."""
    args = given.args
    match name:
        case "list" | "tuple" | "set" | "frozenset" | "sorted" | "reversed" | "tqdm":
            found = items(args[0]) if args else []
            if name == "sorted" and is_plain(found):
                return sorted(found)
            return found[::-1] if name == "reversed" else found
        case "range" | "arange" if args and all(isinstance(each, int) for each in args):
            return bounded(list(range(*args)[: MAX_ITEMS + 1]))
        case "zip":
            return list(zip(*map(items, args), strict=False))
        case "enumerate":
            return list(enumerate(items(args[0]), given.get(1, "start", default=0)))
        case "dict":
            pairs = args[0] if args else {}
            return dict(pairs if isinstance(pairs, dict) else items(pairs)) | given.named
        case "len" if isinstance(args[0], list | tuple | dict | str):
            return len(args[0])
        case "str" | "int" | "float" | "abs" | "round" | "min" | "max" | "sum" if is_plain(
            given.everything
        ):
            known = {"str": str, "int": int, "float": float, "abs": abs, "round": round}
            known |= {"min": min, "max": max, "sum": sum}
            if name != "round" or abs(given.get(1, default=0)) < 100:
                return bounded(known[name](*args))  # type: ignore[operator]
    raise UnknownForm
