"""Operators that read only their own row: arithmetic, bounds, categories and families."""

from collections.abc import Callable
from functools import reduce

import numpy as np
import pandas as pd

from kgfe.formula.arrays import Keys, Numbers, with_missing
from kgfe.formula.operators.declaration import PAIR, VALUE, Key, Number, Operator, Steps, Template

CROSS_JOINER = " & "
BOUNDED = (*VALUE, Number("low"), Number("high"))
KEYS = (Key("left"), Key("right"))

POWER = """CASE
    WHEN {0} = 0 AND {1} < 0 OR {0} < 0 AND {1} <> FLOOR({1}) THEN NULL
    WHEN {1} * LN(NULLIF(ABS({0}), 0)) > 709.78 THEN NULL
    WHEN {1} * LN(NULLIF(ABS({0}), 0)) < -708 THEN 0
    ELSE POWER({0}, {1}) END"""
# PostgreSQL and BigQuery have no remainder of doubles. With the divisor split into two halves of
# its digits (Dekker), the products are exact, and 1 % 0.1 comes out as it does in Python.
REMAINDER = (
    "CAST(FLOOR({0} / NULLIF({1}, 0)) AS DOUBLE)",
    "{1} * 134217729 - ({1} * 134217729 - {1})",
    "{0} - {2} * {3} - {2} * ({1} - {3})",
    "CASE WHEN SIGN({4}) = -SIGN({1}) THEN {4} + {1} ELSE {4} END",
)


def power(base: Numbers, exponent: Numbers | float) -> Numbers:
    if isinstance(exponent, float) and abs(exponent) > 0:
        return base**exponent
    # NumPy answers 1 to nan ** 0 and to 1 ** nan.
    return with_missing(base**exponent, base, exponent)


def equals(a: Keys, b: Keys) -> Numbers:
    positions = {text: code for code, text in enumerate(b.labels)}
    return np.where((a.codes < 0) | (b.codes < 0), np.nan, a.look_up(positions, -2) == b.codes)


def cross(a: Keys, b: Keys) -> Keys:
    width, present = len(b.labels), (a.codes >= 0) & (b.codes >= 0)
    codes = np.full(len(present), -1)
    codes[present], pairs = pd.factorize((a.codes * width + b.codes)[present])
    return Keys(codes, [a.labels[p // width] + CROSS_JOINER + b.labels[p % width] for p in pairs])


def mean(*columns: Numbers) -> Numbers:
    return reduce(np.add, columns) / len(columns)


def spread(*columns: Numbers) -> Numbers:
    centre = mean(*columns)
    return np.sqrt(mean(*[(column - centre) ** 2 for column in columns]))


def trend_weights(count: int) -> list[float]:
    """A least-squares slope over even steps is a weighted sum."""
    steps = np.arange(count) - (count - 1) / 2
    return (steps / (steps**2).sum()).tolist()


def trend(*columns: Numbers) -> Numbers:
    return reduce(np.add, map(np.multiply, trend_weights(len(columns)), columns))


def count_positive(*columns: Numbers) -> Numbers:
    return reduce(np.add, [np.heaviside(column, 0) for column in columns])


def flag(test: str) -> str:
    return f"CAST(CAST({test} AS INT) AS DOUBLE)"


def _mean_sql(operands: list[str]) -> str:
    return f"({' + '.join(operands)}) / {len(operands)}"


def _spread_sql(operands: list[str]) -> Steps:
    squares = [f"POWER({each} - {{{len(operands)}}}, 2)" for each in operands]
    return _mean_sql(operands), f"SQRT({_mean_sql(squares)})"


def _trend_sql(operands: list[str]) -> str:
    weights = trend_weights(len(operands))
    return " + ".join(f"{w:.17e} * {each}" for w, each in zip(weights, operands, strict=True))


def _extreme(name: str, pairwise: np.ufunc, word: str) -> Operator:
    def sql(operands: list[str]) -> str:
        # LEAST and GREATEST skip NULL in most databases, and we do not.
        known = " AND ".join(f"{each} IS NOT NULL" for each in operands)
        return f"CASE WHEN {known} THEN {word.upper()}({{all}}) END"

    return Operator(
        name, PAIR, lambda *columns: reduce(pairwise, columns), "choice", f"the {word} of {{all}}",
        sql, f"reduce(np.{pairwise.__name__}, [{{all}}])", variadic=True, commutative=True,
    )  # fmt: skip


def _comparison(symbol: str, test: np.ufunc, words: str = "", phrase: str = "") -> Operator:
    return Operator(
        symbol, PAIR, lambda a, b: with_missing(test(a, b).astype(float), a, b), "comparison",
        f"whether {{0}} is {words} {{1}}", flag(f"{{0}} {symbol} {{1}}"),
        f"compare(np.{test.__name__}, {{all}})", phrase=f"{{0}} {phrase} {{1}}",
    )  # fmt: skip


def _cycle(wave: np.ufunc, words: str) -> Operator:
    return Operator(
        f"cycle_{wave.__name__}", (*VALUE, Number("period")),
        lambda x, period: wave(2 * np.pi * x / period), "cycle",
        f"the {words} of {{0}} on a cycle of {{1}}",
        f"{wave.__name__}({2 * np.pi!r} * {{0}} / NULLIF({{1}}, 0))",
        f"np.{wave.__name__}(2 * np.pi * {{0}} / {{1}})", obscurity=2,
    )  # fmt: skip


def _family(
    summary: Callable[..., Numbers], unit_rule: str, words: str, sql: Template, obscurity: int = 0
) -> Operator:
    return Operator(
        summary.__name__, PAIR, summary, unit_rule, words, sql, f"{summary.__name__}({{all}})",
        helpers=(summary,), variadic=True, commutative=summary is not trend, obscurity=obscurity,
    )  # fmt: skip


# fmt: off
DECLARED = [
    # Arithmetic
    Operator("+", PAIR, np.add, "sum", "{0} plus {1}",
             "{0} + {1}", "{0} + {1}", phrase="{0} plus {1}", commutative=True),
    Operator("-", PAIR, np.subtract, "difference", "{0} minus {1}",
             "{0} - {1}", "{0} - {1}", phrase="{0} minus {1}"),
    Operator("*", PAIR, np.multiply, "product", "{0} times {1}",
             "{0} * {1}", "{0} * {1}", phrase="{0} times {1}", commutative=True),
    Operator("/", PAIR, np.divide, "quotient", "{0} divided by {1}",
             "{0} / NULLIF({1}, 0)", "finite({0} / {1})", phrase="{0} per {1}"),
    Operator("%", PAIR, np.mod, "remainder", "the remainder of {0} divided by {1}",
             REMAINDER, "{0} % {1}", phrase="{0} mod {1}", obscurity=2),
    Operator("**", (Number("base"), Number("exponent")), power, "power", "{0} to the power {1}",
             POWER, "finite(power({all}))", phrase="{0} pow {1}", helpers=(power,), obscurity=1),
    Operator("neg", VALUE, np.negative, "magnitude", "minus {0}", "-{0}", "-{0}"),
    Operator("abs", VALUE, np.abs, "magnitude", "the size of {0}", "ABS({0})", "abs({0})"),
    Operator("sqrt", VALUE, np.sqrt, "root", "the square root of {0}",
             "CASE WHEN {0} >= 0 THEN SQRT({0}) END", "np.sqrt({0})", obscurity=1),
    Operator("reciprocal", VALUE, np.reciprocal, "reciprocal", "one over {0}",
             "1 / NULLIF({0}, 0)", "finite(1 / {0})", obscurity=1),
    Operator("log", VALUE, np.log, "logarithm", "the logarithm of {0}",
             "CASE WHEN {0} > 0 THEN LN({0}) END", "finite(np.log({0}))", obscurity=1),
    Operator("log1p", VALUE, np.log1p, "logarithm", "the logarithm of one plus {0}",
             "CASE WHEN {0} > -1 THEN LN(1 + {0}) END", "finite(np.log1p({0}))", obscurity=1),
    Operator("log10", VALUE, np.log10, "logarithm", "the base-ten logarithm of {0}",
             "CASE WHEN {0} > 0 THEN LOG10({0}) END", "finite(np.log10({0}))", obscurity=1),
    Operator("exp", VALUE, np.exp, "exponential", "e to the power {0}",
             "CASE WHEN {0} < -708 THEN 0 WHEN {0} < 709.78 THEN EXP({0}) END",
             "finite(np.exp({0}))", obscurity=2),
    Operator("sin", VALUE, np.sin, "trigonometric", "the sine of {0}",
             "SIN({0})", "np.sin({0})", obscurity=2),
    Operator("cos", VALUE, np.cos, "trigonometric", "the cosine of {0}",
             "COS({0})", "np.cos({0})", obscurity=2),
    _cycle(np.sin, "sine"),
    _cycle(np.cos, "cosine"),
    # Bounds and thresholds
    _extreme("min", np.minimum, "least"),
    _extreme("max", np.maximum, "greatest"),
    Operator("clip", BOUNDED, lambda x, low, high: np.minimum(np.maximum(x, low), high), "choice",
             "{0}, held between {1} and {2}",
             "CASE WHEN {0} IS NOT NULL AND {1} IS NOT NULL AND {2} IS NOT NULL "
             "THEN LEAST(GREATEST({0}, {1}), {2}) END", "np.minimum(np.maximum({0}, {1}), {2})",
             phrase="{0} clipped"),
    Operator("hinge", PAIR, lambda a, b: np.maximum(a - b, 0), "difference",
             "how far {0} exceeds {1}", "CASE WHEN {0} < {1} THEN 0 ELSE {0} - {1} END",
             "np.maximum({0} - {1}, 0)", phrase="{0} over {1}"),
    _comparison(">", np.greater, "above", "above"),
    _comparison(">=", np.greater_equal, "at least", "from"),
    _comparison("<", np.less, "below", "below"),
    _comparison("<=", np.less_equal, "at most", "up to"),
    Operator("==", KEYS, equals, "equality", "whether {0} is {1}",
             flag("{0} = {1}"), "compare(np.equal, {all})", phrase="{0} is {1}",
             commutative=True, on_numbers=_comparison("==", np.equal)),
    Operator("!=", KEYS, lambda a, b: 1 - equals(a, b), "equality", "whether {0} is not {1}",
             flag("{0} <> {1}"), "compare(np.not_equal, {all})", phrase="{0} is not {1}",
             commutative=True, on_numbers=_comparison("!=", np.not_equal)),
    # Missing values
    Operator("is_missing", (Key("value"),), lambda x: (x.codes < 0).astype(float), "presence",
             "whether {0} is missing", flag("{0} IS NULL"), "1.0 * pd.isna({0})",
             phrase="{0} missing", missing="never missing",
             on_numbers=Operator("is_missing", VALUE, lambda x: 1.0 * np.isnan(x), "presence", "",
                                 flag("{0} IS NULL"), "1.0 * pd.isna({0})")),
    Operator("within", BOUNDED, lambda x, low, high: np.where((x >= low) & (x <= high), x, np.nan),
             "choice", "{0}, where it lies between {1} and {2}",
             "CASE WHEN {0} BETWEEN {1} AND {2} THEN {0} END",
             "np.where(({0} >= {1}) & ({0} <= {2}), {0}, np.nan)", phrase="{0} valid"),
    Operator("unless", (*VALUE, Number("code")), lambda x, code: np.where(x == code, np.nan, x),
             "choice", "{0}, unless it is {1}", "NULLIF({0}, {1})",
             "np.where({0} == {1}, np.nan, {0})", phrase="{0} known",
             missing="missing if the first operand is missing"),
    # Categories
    Operator("category", (Key("key"),), lambda key: key, "key", "{0} as a category",
             "{0}", "{0}", phrase="{0} category", gives_keys=True),
    Operator("cross", KEYS, cross, "key", "the combination of {0} and {1}",
             "{0} || ' & ' || {1}", "cross({all})", phrase="{0} by {1}", gives_keys=True),
    # Families of like columns
    Operator("total", PAIR, lambda *columns: reduce(np.add, columns), "sum", "the total of {all}",
             " + ".join, "sum([{all}])", variadic=True, commutative=True),
    _family(mean, "average", "the mean of {all}", _mean_sql),
    _family(spread, "spread", "the standard deviation of {all}", _spread_sql, obscurity=1),
    _family(trend, "trend", "the change per step across {all}", _trend_sql, obscurity=1),
    _family(count_positive, "tally", "how many of {all} are above zero",
            lambda operands: " + ".join(flag(f"{each} > 0") for each in operands)),
]
# fmt: on
