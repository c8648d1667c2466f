"""Row operators that choose and combine conditions. Any number but zero is true.

`and`, `or` and `not` follow SQL: a missing operand matters only if the others leave it open.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from kgfe.formula.arrays import Keys, Numbers, with_missing
from kgfe.formula.operators.declaration import PAIR, VALUE, Key, Number, Operator
from kgfe.formula.operators.row import equals, flag

CONDITION = Number("condition")


def coalesce(*columns: Numbers) -> Numbers:
    return reduce(lambda first, other: np.where(np.isnan(first), other, first), columns)


def choose(condition: Numbers, then: Numbers, otherwise: Numbers) -> Numbers:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, then, otherwise))


def all_true(*columns: Numbers) -> Numbers:
    truths = np.abs(np.sign(np.broadcast_arrays(*columns)))
    return np.where((truths == 0).any(axis=0), 0.0, truths.min(axis=0))


def any_true(*columns: Numbers) -> Numbers:
    truths = np.abs(np.sign(np.broadcast_arrays(*columns)))
    return np.where((truths == 1).any(axis=0), 1.0, truths.max(axis=0))


def _connective(name: str, words: str, compute: Callable[..., Numbers]) -> Operator:
    return Operator(
        name, PAIR, compute, "logic", words,
        lambda operands: flag(f" {name.upper()} ".join(f"{each} <> 0" for each in operands)),
        f"{compute.__name__}({{all}})", phrase=f"{{0}} {name} {{1}}", helpers=(compute,),
        variadic=True, commutative=True, missing="missing unless the other operands settle it",
    )  # fmt: skip


def _is_among(value: Keys, *others: Keys) -> Numbers:
    return any_true(*[equals(value, other) for other in others])


def _among_sql(operands: list[str]) -> str:
    return flag(f"{operands[0]} IN ({', '.join(operands[1:])})")


def _among_pandas(operands: list[str]) -> str:
    tests = (f"compare(np.equal, {operands[0]}, {each})" for each in operands[1:])
    return f"any_true({', '.join(tests)})"


# fmt: off
DECLARED = [
    Operator("coalesce", PAIR, coalesce, "fallback", "the first of {all} that is known",
             "COALESCE({all})", "coalesce({all})", phrase="{0} filled", helpers=(coalesce,),
             variadic=True, missing="missing only if every operand is"),
    Operator("if", (CONDITION, Number("then"), Number("otherwise")), choose, "branch",
             "{1} if {0}, else {2}", "CASE WHEN {0} <> 0 THEN {1} WHEN {0} = 0 THEN {2} END",
             "choose({all})", phrase="{1} if {0}", helpers=(choose,),
             missing="missing if the condition or the chosen operand is"),
    Operator("only_if", (*VALUE, CONDITION), lambda x, holds: np.where(abs(holds) > 0, x, np.nan),
             "branch", "{0}, only if {1}", "CASE WHEN {1} <> 0 THEN {0} END",
             "np.where(abs({1}) > 0, {0}, np.nan)", phrase="{0} if {1}",
             missing="missing unless the condition holds"),
    _connective("and", "whether all of {all} hold", all_true),
    _connective("or", "whether any of {all} holds", any_true),
    Operator("not", (CONDITION,), lambda x: with_missing(1.0 * (x == 0), x), "logic",
             "the opposite of {0}", flag("{0} = 0"), "compare(np.equal, {0}, 0)"),
    Operator("in", (Key("value"), Key("member")), _is_among, "equality",
             "whether {0} is one of {rest}", _among_sql, _among_pandas, phrase="{0} in {1}",
             helpers=(any_true,), variadic=True),
]
# fmt: on
