"""What an attribute or a subscript gives: a column, some rows, or a part of an object."""

import re
from dataclasses import replace
from typing import Any

from kgfe.auditing.readers.python import frame_methods
from kgfe.auditing.readers.python.frame_methods import FrameMethods
from kgfe.auditing.readers.python.frame_operations import restricted, selected
from kgfe.auditing.readers.python.library_functions import CONSTANTS
from kgfe.auditing.readers.python.python_follower import Follower, column
from kgfe.auditing.readers.python.python_objects import (
    Closure,
    ColumnNames,
    FoldIndex,
    Frame,
    Given,
    Imported,
    Opaque,
    UnknownForm,
    UserClass,
    Vector,
)
from kgfe.auditing.readers.python.series_methods import ACCESSORS, SeriesMethods, looked_up
from kgfe.auditing.translation.builder import is_test
from kgfe.auditing.translation.lineage import Value
from kgfe.auditing.translation.relation import KNOWN

_SETTINGS = re.compile(r"cfg|conf|param|setting|option|args|environ|json|yaml|toml", re.I)
_FRAME_PROPERTIES = ("empty", "dtypes", "T", "size", "width", "schema", "plot")


def attribute(code: Follower, owner: Any, name: str) -> Any:
    match owner:
        case Imported(path):
            is_constant = name in CONSTANTS and path in ("numpy", "math", "pandas")
            if path == "polars.col" and code.context:
                return column(code, code.context, name)
            return CONSTANTS[name] if is_constant else Imported(f"{path}.{name}")
        case UserClass():
            return owner.members[name]
        case Opaque() if name in owner.attributes:
            found = owner.attributes[name]
            return found.frame or found if isinstance(found, Opaque) else found
        case Opaque():
            if (owner := taken_for(code, owner, name)) and not isinstance(owner, Opaque):
                return attribute(code, owner, name)
            part = replace(owner, name=f"{owner.name}.{name}", attributes={}, made_from=None)
            return owner.attributes.setdefault(name, part)
        case Frame() if code.context and name in ACCESSORS:
            return owner
        case Frame() | Vector() if name in ("shape", "height"):
            count = code.call(Imported("builtins.len"), owner)
            return (count, None) if name == "shape" else count
        case Frame() if name in ("loc", "iloc", "at", "iat", "values", "columns", "index"):
            return FrameMethods(code, owner, name, Given()).result()
        case Frame() if owner.relation.find(name, KNOWN) or name not in _FRAME_PROPERTIES:
            return column(code, owner, name)
        case Vector() if name == "index":
            return owner.holding(
                owner.index[-1][1] if owner.index else Value(code.build.catalog.any_row())
            )
        case Vector():
            return SeriesMethods(code, owner, name, Given()).result()
        case ColumnNames() | list() if name == "values":
            return owner
    raise UnknownForm


def taken_for(code: Follower, thing: Opaque, member: str) -> Any:
    """A column or a table, if the thing's name or its use says that it is one."""
    if thing.is_given and (value := code.named_column(thing.name.rpartition(".")[2])):
        return Vector(value, name=thing.name)
    listed = thing.made_from.relation.columns if thing.made_from else ()
    is_table = (
        frame_methods.is_frame_method(member) or member in listed or code.build.catalog.find(member)
    )
    if _SETTINGS.search(thing.name) or thing.name == "self" or thing.attributes:
        return thing
    if (
        thing.made_from
        and is_table
        and member not in ("astype", "values", "round", "clip", "fillna", "replace")
    ):
        return code.as_frame(thing)
    if thing.lineage or thing.made_from:
        return code.vector(thing) if member in ("dt", "str") else thing
    return code.as_frame(thing) if is_table and member != "transform" else thing


def _is_unknown_position(key: Any) -> bool:
    """Whether it is computed from a loop's counter, as `i + 1` is, and so may be any row."""
    return isinstance(key, Vector) and bool(key.value.gaps) and not is_test(key.value.node)


def item(code: Follower, owner: Any, key: Any) -> Any:
    key = code.items(key) if isinstance(key, ColumnNames) else key
    is_names = isinstance(key, str) or (
        isinstance(key, list) and all(isinstance(k, str) for k in key)
    )
    if isinstance(owner, Vector) and _is_unknown_position(key):
        return owner.holding(owner.value.reading(key.value))
    if isinstance(owner, Frame) and _is_unknown_position(key):
        return owner.holding(owner.relation.mapped(lambda value: value.reading(key.value)))
    match owner:
        case dict() if code.varies(key):
            return code.result(looked_up(code, key, owner, None), key)
        case list() | tuple() | dict() | str():
            return owner[key]
        case ColumnNames():
            return code.items(owner)[key]
        case Opaque() if _SETTINGS.search(owner.name) and isinstance(key, str):
            return attribute(code, owner, key)
        case Opaque() if (is_names or code.varies(key)) and (
            owner.made_from or not code.lineage(owner)
        ):
            return item(code, code.as_frame(owner), key)
        case Opaque() if owner.is_given and code.named_column(owner.name):
            return item(code, code.vector(owner), key)
        case Opaque():
            return (
                owner
                if isinstance(key, FoldIndex) and owner.is_given
                else replace(owner, lineage=(*owner.lineage, *code.lineage(key)), frame=None)
            )
        case Vector() if owner.accessor == "str":
            return owner.holding(code.build.label("part of a text", owner.value))
        case Vector() if is_names and not owner.index:
            return item(code, code.source(owner.name or ""), key)  # It was one of several tables.
        case Vector() if isinstance(key, int):
            how = "last" if key < 0 else "first"
            return SeriesMethods(code, owner, how, Given()).result()
        case Vector():
            return replace(owner, rows=restricted(code, owner.rows, key))
        case Frame() if (
            isinstance(key, tuple) and len(key) == 2 and key not in owner.labels.values()
        ):
            rows = (
                item(code, owner, key[0])
                if not isinstance(key[0], int | str | Opaque | None)
                else owner
            )
            return (
                item(code, rows, key[1])
                if not isinstance(key[1], int)
                else code.part_of(rows, None, key[1])
            )
        case Frame() if isinstance(key, str | tuple):
            return column(code, owner, key)
        case Frame() if is_names:
            return selected(code, owner, key)
        case Frame() if isinstance(key, Closure):
            return item(code, owner, code.call(key, owner))
        case Frame() if not isinstance(key, Opaque | list):
            return owner.on(restricted(code, owner.rows, key))
    raise UnknownForm
