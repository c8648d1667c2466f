"""A holdout cut into periods."""

import numpy as np
import pandas as pd

from kgfe.engine.clock import times_of
from kgfe.formula.arrays import Rows, Table

MAX_PERIODS = 12
MIN_ROWS = 20
"""In a period, on average."""


def periods(times: pd.Series) -> dict[str, Rows]:
    """Each period's rows: by the finest calendar unit that gives few periods, or in equal parts."""
    most = int(np.clip(len(times) // MIN_ROWS, 2, MAX_PERIODS))
    if times.dtype.kind not in "Miuf":
        times = pd.Series(times_of(Table(times.to_frame("time")), ["time"]))
    if times.dtype.kind == "M":
        times = times.dt.tz_localize(None)
        for unit in ("D", "W", "M", "Q", "Y"):
            if 1 < (calendar := times.dt.to_period(unit)).nunique() <= most:
                return {str(key): rows for key, rows in calendar.groupby(calendar).indices.items()}
    distinct = times.nunique()
    parts = times if distinct <= most else pd.qcut(times.rank(), min(most, 6), duplicates="drop")
    found = times.groupby(parts, observed=True).indices
    return {span(times.iloc[found[key]]): found[key] for key in sorted(found)}


def span(times: pd.Series) -> str:
    """The first and the last time, in words."""
    spec = ".12g" if times.dtype.kind in "iuf" else ""
    if times.dtype.kind == "M":
        spec = "%Y-%m-%d" + " %H:%M" * bool((times != times.dt.normalize()).any())
    times = times if spec else times.dropna().astype(str)
    return " to ".join(dict.fromkeys(format(end, spec) for end in (times.min(), times.max())))
