"""The functions of SQL, pandas, Excel, OpenFE, autofeat and Featuretools, in kgfe's operators.

Names are in lower case. `x`, `y` and `z` stand for the operands.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from kgfe.formula import Node, columns_of, parse_infix

_GROUPED = ("min", "max", "mean", "median", "std")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _each(names: str, formula: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), formula)


SAME = {
    # Arithmetic
    **_each("add plus", "x + y"),
    **_each("subtract sub", "x - y"),
    **_each("multiply mul", "x * y"),
    **_each("divide div truediv true_divide safe_divide try_divide", "x / y"),
    **_each("power pow float_power", "x ** y"),
    **_each("mod pmod remainder", "x % y"),
    **_each("absolute fabs", "abs(x)"),
    **_each("negative negate", "-x"),
    **_each("natural_logarithm ln", "log(x)"),
    **_each("radians deg2rad", "x * 0.017453292519943295"),
    **_each("degrees rad2deg", "x * 57.29577951308232"),
    **_each("tangent tan", "sin(x) / cos(x)"),
    **_each("sigmoid expit", "1 / (1 + exp(-x))"),
    "logit": "log(x / (1 - x))",
    "square": "x ** 2",
    "square_root": "sqrt(x)",
    "hypot": "sqrt(x ** 2 + y ** 2)",
    "log2": "log(x) / log(2)",
    "expm1": "exp(x) - 1",
    "sine": "sin(x)",
    "cosine": "cos(x)",
    "sign": "(x > 0) - (x < 0)",
    "residual": "x % 1",
    "minimum": "min(x, y)",
    "maximum": "max(x, y)",
    # Missing values and conditions
    **_each("is_null isnull isna isnan is_nan isblank isnat", "is_missing(x)"),
    **_each("is_not_null notnull notna isfinite is_finite is_not_nan", "not is_missing(x)"),
    **_each("nan_to_num zeroifnull", "coalesce(x, 0)"),
    "nullifzero": "unless(x, 0)",
    "logical_and": "x and y",
    "logical_or": "x or y",
    **_each("logical_not invert not_", "not x"),
    "xor": "(not x) != (not y)",
    # Categories
    "freq": "frequency(x)",
    "combine": "cross(x, y)",
    "combinethenfreq": "frequency(cross(x, y))",
    **{f"groupbythen{how}": f"group_{how}(x, y)" for how in _GROUPED},
    # Dates
    "is_weekend": "weekday(x) >= 5",
    **_each("dayofweek day_of_week", "weekday(x)"),
    **_each("dayofyear ordinal_day", "day_of_year(x)"),
    **_each("dayofmonth day_of_month", "day(x)"),
}

# kgfe cannot compute these. Each is judged as a formula that reads its columns in the same way.
LIKE = {
    "cbrt": "x ** (1 / 3)",
    **_each("tanh erf", "exp(x)"),
    **_each("arcsinh asinh", "log1p(x)"),
    **_each("floordiv floor_divide quotient", "x / y"),
    **_each("isinf is_infinite iserror iserr isnumber istext", "is_missing(x)"),
    "isclose": "x == y",
    "groupbythenrank": "x > group_median(x, y)",
    **_each("groupbythennunique groupbythenfreq", "frequency(cross(x, y))"),
    "percentile": "min_max(x)",
    **_each("time_since age", "elapsed(x)"),
    **_each("length len len_chars", 'count_positive(x == "…", 0)'),
    **_each("quarter season", "month(x)"),
    **_each("minute second part_of_day", "hour(x)"),
    **_each("week weekofyear week_of_year weeknum isoweeknum", "day_of_year(x)"),
    **_each("days_in_month daysinmonth", "x - x"),
    **_each("day_name dayname", "category(weekday(x))"),
    **_each("month_name monthname", "category(month(x))"),
    "is_leap_year": "year(x) % 4 == 0",
    **{
        f"is_{period}_{edge}": "day(x) == 1"
        for period in ("month", "quarter", "year")
        for edge in ("start", "end")
    },
}

# Rounding, tidying text and the like. The result is judged as the first operand is.
KEEP_MEANING = words(
    """round around rint floor ceil ceiling trunc fix int roundup rounddown mround floor.math
    ceiling.math upper lower title capitalize casefold initcap proper trim ltrim rtrim strip lstrip
    rstrip strip_chars to_uppercase to_lowercase zfill lpad rpad clean normalize truncate to_period
    to_timestamp start_time end_time month_start month_end last_day"""
)
# The result is a category.
TEXT = words(
    """concat concatenate concat_ws concat_str textjoin cat substring substr left right mid slice
    split split_part extract regexp_extract regexp_substr regexp_replace replace replace_all
    substitute strftime text format md5 sha sha2 hash farm_fingerprint typeof pg_typeof chr get
    factorize"""
)
PARTS_OF_TEXT = TEXT - {"concat", "concatenate", "concat_ws", "concat_str", "cat", "factorize"}
# The result is a flag.
TEXT_TESTS = words(
    """like ilike contains startswith endswith starts_with ends_with match fullmatch regexp_like
    regexp_i_like regexp_full_match regexp_matches similar_to isdigit isnumeric isalpha exact search
    find str_position array_contains duplicated is_duplicated"""
)
ARCS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(["asin", "arcsin"], np.arcsin),
    **dict.fromkeys(["acos", "arccos"], np.arccos),
    **dict.fromkeys(["atan", "arctan"], np.arctan),
    **dict.fromkeys(["atan2", "arctan2"], np.arctan2),
}
ANY_OPERANDS = KEEP_MEANING | TEXT | TEXT_TESTS | ARCS.keys()

# Featuretools' aggregates of a related table, `x` being one of its columns.
AGGREGATES = {
    **{how: f'{how}_over(x, "all")' for how in ("count", "sum", "mean", "min", "max")},
    **{how: f'{how}_over(x, "all")' for how in ("first", "last")},
    "std": 'spread_over(x, "all")',
    "trend": 'slope_over(x, "all")',
    "num_unique": 'distinct_over(x, "all")',
    "num_true": 'sum_over(x, "all")',
    "percent_true": 'share_over(x, "all")',
    "any": 'max_over(x, "all")',
    "all": 'min_over(x, "all")',
    "time_since_first": "86400 * time_since_first(x)",
    "time_since_last": "86400 * time_since_last(x)",
}
# Its other primitives over rows, by the statistic that each is judged as.
OVER_ROWS = {
    **{how: how for how in ("median", "mode", "skew", "entropy")},
    **{f"cum_{how}": how for how in ("min", "max", "mean", "sum", "count")},
    "n_most_common": "mode",
    "lag": "last",
    **dict.fromkeys(["diff", "absolute_diff", "time_since_previous", "avg_time_between"], "std"),
}


def template(name: str, operands: int) -> Node | None:
    """The formula of a function, if it is listed with that many operands."""
    found = parsed(text) if (text := SAME.get(name) or LIKE.get(name)) else None
    return found if found and len(columns_of(found)) == operands else None


parsed = cache(parse_infix)
