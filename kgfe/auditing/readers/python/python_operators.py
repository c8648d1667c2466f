"""Python's operators, on literals, columns and frames."""

import ast
from typing import Any

from kgfe.auditing.foreign_syntax import SYMBOLS
from kgfe.auditing.readers.python import python_literals
from kgfe.auditing.readers.python.frame_operations import (
    each_column,
)
from kgfe.auditing.readers.python.python_follower import Follower
from kgfe.auditing.readers.python.python_members import attribute, item
from kgfe.auditing.readers.python.python_objects import (
    ColumnNames,
    Frame,
    Imported,
    Opaque,
    UnknownForm,
    Vector,
    flattened,
)
from kgfe.auditing.translation.relation import KNOWN

OPERATORS = SYMBOLS | {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "!=", ast.FloorDiv: "//"}


def operated(code: Follower, node: ast.expr, parts: list[Any]) -> Any:
    match node, parts:
        case ast.BinOp(op=sign), [left, right]:
            return binary(code, sign, left, right)
        case ast.UnaryOp(sign), [int() | float() as number] if not isinstance(sign, ast.Invert):
            return {ast.USub: -number, ast.UAdd: number}.get(type(sign), not number)
        case ast.UnaryOp(ast.Not()), [None | str() | list() | tuple() | dict() as whole]:
            return not whole
        case ast.UnaryOp(sign), [operand] if code.varies(operand):
            operator = "neg" if isinstance(sign, ast.USub) else "not"
            return operand if isinstance(sign, ast.UAdd) else _each(code, operator, operand)
        case ast.BoolOp(word), _:
            return _connected(code, isinstance(word, ast.And), parts)
        case ast.Compare(ops=signs), _:
            tests = [_compared(code, *test) for test in zip(signs, parts, parts[1:], strict=False)]
            return tests[0] if len(tests) == 1 else _connected(code, True, tests)
        case ast.Attribute(attr=name), [owner]:
            return attribute(code, owner, name)
        case ast.Subscript(), [owner, key]:
            return item(code, owner, key)
        case ast.Slice(lower, upper, step), _:
            ends = iter(parts)
            return slice(*[next(ends) if end else None for end in (lower, upper, step)])
        case ast.JoinedStr(), _ if any(isinstance(part, Vector) for part in parts):
            return code.result(code.build.label("joined text", *map(code.value, parts)), parts)
        case ast.JoinedStr(), _:
            return python_literals.bounded("".join(parts))
        case ast.FormattedValue(), [thing, *spec]:
            return (
                thing
                if isinstance(thing, Vector)
                else python_literals.formatted(thing, "".join(spec))
            )
    raise UnknownForm


def binary(code: Follower, sign: ast.operator, left: Any, right: Any) -> Any:
    if all(isinstance(each, int | float | str | list | tuple | dict) for each in (left, right)):
        return python_literals.combined(sign, left, right)
    if any(isinstance(each, str | list) for each in (left, right)) and not (
        code.varies(left) or code.varies(right)
    ):
        raise UnknownForm
    return _each(code, OPERATORS[type(sign)], left, right)


def _each(code: Follower, operator: str, *operands: Any) -> Any:
    """An operator on columns, or on each column of a frame."""
    if not (frames := [each for each in operands if isinstance(each, Frame)]):
        return code.operate(operator, *operands)

    def operated(own: Vector) -> Vector:
        position = [*frames[0].relation.columns, own.name].index(own.name)
        return code.operate(
            operator,
            *[own if x is frames[0] else code.part_of(x, own.name, position) for x in operands],
        )

    return each_column(code, frames[0], operated)


def _connected(code: Follower, is_and: bool, parts: list[Any]) -> Any:
    if any(map(code.varies, parts)):
        if (
            not is_and
            and isinstance(parts[-1], int | float | str)
            and not isinstance(parts[-1], bool)
        ):
            return code.operate("coalesce", *parts)  # As in `value or 0`.
        return code.operate("and" if is_and else "or", *parts)
    for part in parts[:-1]:
        if isinstance(part, Opaque):
            return part if is_and and parts[-1] is not False else parts[-1]
        if bool(part) != is_and:
            return part
    return parts[-1]


def _compared(code: Follower, sign: ast.cmpop, left: Any, right: Any) -> Any:
    negated = isinstance(sign, ast.NotIn | ast.IsNot)
    if isinstance(sign, ast.In | ast.NotIn) and isinstance(right, ColumnNames | Frame):
        relation = (right if isinstance(right, Frame) else right.frame).relation
        if isinstance(left, str) and relation.find(left, KNOWN):
            return not negated
        raise UnknownForm
    if not (code.varies(left) or code.varies(right)):
        if any(isinstance(each, Opaque | Imported) for each in flattened([left, right])):
            raise UnknownForm
        return python_literals.COMPARISONS[type(sign)](left, right)
    if isinstance(sign, ast.Is | ast.IsNot):
        if isinstance(left, Frame) or right is not None:
            return (
                negated
                if isinstance(left, Frame)
                else code.operate("!=" if negated else "==", left, right)
            )
        found = code.operate("is_missing", left)
    elif isinstance(sign, ast.In | ast.NotIn):
        found = code.among(left, right)
    else:
        return _each(code, OPERATORS[type(sign)], left, right)
    return code.operate("not", found) if negated else found
