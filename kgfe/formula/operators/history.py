"""Operators that read earlier rows: of the table itself, or of a related one through a window."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from kgfe.formula import windows
from kgfe.formula.arrays import Numbers
from kgfe.formula.operators.declaration import VALUE, Key, Length, Number, Operator

WINDOW = Length("window")
EMPTY = "skips missing values; {} if the window has none"


class History(Operator):
    """Its `compute` gets whole columns, and its `sql` may use window functions."""


class Windowed(Operator):
    """Aggregates a row formula of one related table, over the events that each row may see.

    Its `compute` takes a `Series` and `Windows`. Its `sql` aggregates the events of one window,
    with {0} for their values, {age} for the time from each value to the cut-off, and {is_first} and
    {is_last} for whether an event is at the time of the first value or the last.
    """


def _over(
    compute: Callable[..., Numbers],
    unit_rule: str,
    words: str,
    sql: str,
    phrase: str,
    empty: str = "missing",
    *,
    name: str = "",
    arguments: tuple[Number | Key, ...] = (*VALUE, WINDOW),
    obscurity: int = 0,
) -> Windowed:
    return Windowed(
        name or compute.__name__, arguments, compute, unit_rule, words, sql, compute.__name__,
        phrase=phrase, missing=EMPTY.format(empty), obscurity=obscurity,
    )  # fmt: skip


def lag(value: Numbers, by: Any, time: Numbers) -> Numbers:
    """The value at the latest earlier time of the same `by`, or the mean of rows that tie."""
    rows = pd.DataFrame({"value": value, "by": by, "time": time})
    earlier = rows.groupby(["by", "time"])["value"].mean().groupby(level="by").shift()
    wanted = pd.MultiIndex.from_frame(rows[["by", "time"]])
    return earlier.reindex(wanted).to_numpy(float, copy=True)


# fmt: off
DECLARED = [
    History(
        "lag",
        (*VALUE, Key("by"), Number("time")),
        lambda value, by, time: lag(value, np.where(by.codes < 0, np.nan, by.codes), time),
        "earlier_value",
        "{0} at the latest earlier {2} of the same {1}",
        (
            "DENSE_RANK() OVER (PARTITION BY {1} ORDER BY {2})",
            "CASE WHEN {1} IS NOT NULL AND {2} IS NOT NULL THEN AVG({0}) OVER "
            "(PARTITION BY {1} ORDER BY {3} NULLS FIRST RANGE BETWEEN 1 PRECEDING AND 1 PRECEDING)"
            " END",
        ),
        "lag({all})",
        phrase="previous {0}",
        helpers=(lag,),
        missing="missing in the first row of a key, and where the earlier value is",
        obscurity=1,
    ),
    _over(windows.count_over, "window_count", "the number of values of {0} over {1}",
          "COUNT({0})", "count {0} {1}", "zero", arguments=(Key("value"), WINDOW)),
    _over(windows.distinct_over, "window_distinct", "the number of different {0} over {1}",
          "COUNT(DISTINCT {0})", "distinct {0} {1}", "zero", arguments=(Key("value"), WINDOW)),
    _over(windows.sum_over, "window_total", "the total of {0} over {1}",
          "COALESCE(SUM({0}), 0)", "total {0} {1}", "zero"),
    _over(windows.mean_over, "window_typical", "the mean of {0} over {1}",
          "AVG({0})", "mean {0} {1}"),
    _over(windows.mean_over, "window_share", "the share of events with {0} over {1}",
          "AVG({0})", "share {0} {1}", name="share_over"),
    _over(windows.min_over, "window_extreme", "the least {0} over {1}", "MIN({0})", "min {0} {1}"),
    _over(windows.max_over, "window_extreme", "the greatest {0} over {1}",
          "MAX({0})", "max {0} {1}"),
    _over(windows.spread_over, "window_spread", "the standard deviation of {0} over {1}",
          "STDDEV_SAMP({0})", "spread {0} {1}", obscurity=1),
    _over(windows.slope_over, "window_slope", "the trend in {0} over {1}",
          "CASE WHEN MAX({age}) > MIN({age}) THEN -COVAR_POP({0}, {age}) / VAR_POP({age}) END",
          "trend {0} {1}", obscurity=1),
    _over(windows.first_over, "window_value", "the first {0} over {1}",
          "AVG(CASE WHEN {is_first} THEN {0} END)", "first {0} {1}"),
    _over(windows.last_over, "window_value", "the last {0} over {1}",
          "AVG(CASE WHEN {is_last} THEN {0} END)", "last {0} {1}"),
    _over(windows.last_over, "window_value", "{0}, {1} before",
          "AVG(CASE WHEN {is_last} THEN {0} END)", "{0} {1} ago", name="value_ago",
          arguments=(*VALUE, Length("period"))),
    _over(windows.time_since_first, "window_age", "the time since the first {0}",
          "MAX({age})", "time since first {0}", arguments=(Key("value"),)),
    _over(windows.time_since_last, "window_age", "the time since the last {0}",
          "MIN({age})", "time since last {0}", arguments=(Key("value"),)),
]
# fmt: on
