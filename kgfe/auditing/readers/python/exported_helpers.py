"""The helper functions that kgfe copies into an exported module, read by their names."""

import ast
from functools import cache
from typing import Any

from kgfe.auditing.readers.python.python_follower import Follower
from kgfe.auditing.readers.python.python_objects import Given, Imported, UnknownForm
from kgfe.auditing.translation.lineage import Value
from kgfe.formula import OPERATORS

LIBRARY = "kgfe"
READ_A_COLUMN = ("finite", "as_numbers", "read_numbers", "read_times", "timestamps")
LABEL_A_COLUMN = ("labels", "number_labels", "text_labels")
RENAMED = {"choose": "if", "all_true": "and", "any_true": "or", "power": "**", "pooled": "category"}
COMPARISONS = {"greater": ">", "greater_equal": ">=", "less": "<", "less_equal": "<="}
COMPARISONS |= {"equal": "==", "not_equal": "!="}


def without_helpers(body: list[ast.stmt]) -> tuple[list[ast.stmt], dict[str, Any]]:
    """An exported module's own statements, and the names of the helpers that are as kgfe has them.

    Any other helper is left undefined, and so is an unknown function.
    """
    docstring = ast.get_docstring(ast.Module(body, [])) or ""
    if not docstring.startswith("Features exported by kgfe"):
        return body, {}
    copied = [each for each in body if isinstance(each, ast.FunctionDef | ast.ClassDef)]
    helpers = {each.name: each for each in copied if each.name != "add_features"}
    same = [name for name, each in helpers.items() if ast.unparse(each) in _copies(name)]
    own = [each for each in body if each not in helpers.values()]
    return own, {name: Imported(f"{LIBRARY}.{name}") for name in same}


@cache
def _copies(name: str) -> list[str]:
    from kgfe.features.export import copying, runtime

    return copying.copies(name, runtime.FUNCTIONS)[1]


def helper_call(code: Follower, name: str, given: Given) -> Value:
    build, (first, *others) = code.build, given.args
    if name in (*READ_A_COLUMN, *LABEL_A_COLUMN):
        return code.value(first)
    if name == "compare":
        return build.call(COMPARISONS[first.path.rpartition(".")[2]], *map(code.value, others))
    if name == "calendar":
        return build.function(others[0], code.value(first))
    if (operator := RENAMED.get(name, name)) not in OPERATORS:
        raise UnknownForm
    return build.call(operator, *map(code.value, given.args[: 1 if name == "pooled" else None]))
