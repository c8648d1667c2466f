"""The table at fit, read a few columns at a time so that a Dask frame is never whole in memory."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from narwhals.dependencies import is_dask_dataframe

from kgfe.errors import InputError, suggestion
from kgfe.formula import Call, columns_of
from kgfe.tables import frames
from kgfe.tables.frames import as_frame, names_of, take_rows

SAMPLE_ROWS = 50_000


def positions_of(wanted: Sequence[str], present: Sequence[str], fitted: Sequence[str]) -> list[int]:
    """Where each wanted column is. A header may differ in case and outer spaces, if unambiguous."""
    exact = {name: position for position, name in enumerate(present)}
    for name in wanted:
        if name not in exact:
            others = [other for other in present if other not in fitted]
            alike = [other for other in others if _header(other) == _header(name)]
            twins = [other for other in fitted if _header(other) == _header(name)]
            if len(alike) != 1 or len(twins) > 1:
                raise InputError(f"The table has no column {name!r}.{suggestion(name, others)}")
            exact[name] = exact[alike[0]]
    return [exact[name] for name in wanted]


def require_columns(
    wanted: Sequence[str], present: Collection[str], table: str = "The table"
) -> None:
    for name in wanted:
        if name not in present:
            raise InputError(f"{table} has no column {name!r}.{suggestion(name, present)}")


def _header(name: str) -> str:
    return name.strip().casefold()


class ColumnSource:
    def __init__(self, table: Any, fitted: Sequence[str]) -> None:
        self.table, self.fitted = table, fitted
        self.lazy = is_dask_dataframe(table)

    def column(self, name: str) -> pd.Series:
        """Load one column. Of a Dask column that is not text, only the dtype is loaded."""
        part = self.select([name])
        if self.lazy and part.dtypes.iloc[0].kind not in "OU":
            part = part._meta
        return named(part, [name])[name]

    def passes(self, nodes: Sequence[Call]) -> Iterator[tuple[pd.DataFrame, list[Call]]]:
        """Yield each set of columns that calls read, with those calls."""
        by_columns: dict[tuple[str, ...], list[Call]] = {}
        for node in nodes:
            by_columns.setdefault(tuple(sorted(columns_of(node))), []).append(node)
        # A call's operands read fewer columns than it does, or the same, so they come first.
        for names in sorted(by_columns, key=len):
            yield named(self.select(names), names), by_columns[names]

    def sample(self, names: Sequence[str]) -> pd.DataFrame:
        part = self.select(names)
        count = len(part)
        if count > SAMPLE_ROWS and self.lazy:
            part = part.sample(frac=SAMPLE_ROWS / count, random_state=0)
        elif count > SAMPLE_ROWS:
            rows = np.sort(np.random.default_rng(0).choice(count, SAMPLE_ROWS, replace=False))
            part = take_rows(part, rows)
        return named(part, names)

    def select(self, names: Sequence[str]) -> Any:
        present = self.fitted if isinstance(self.table, np.ndarray) else names_of(self.table)
        return frames.select(self.table, positions_of(names, present, self.fitted))


def named(part: Any, names: Sequence[str]) -> pd.DataFrame:
    frame = as_frame(part)
    frame.columns = pd.Index(names)
    return frame
