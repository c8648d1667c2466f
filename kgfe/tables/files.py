"""A whole table file as a DataFrame."""

from collections.abc import Container
from pathlib import Path

import pandas as pd
import pyarrow as pa

from kgfe.errors import InputError
from kgfe.tables.cells import Interpreter
from kgfe.tables.reading import Reading, match_names
from kgfe.tables.sources import open_source


def read_table(
    path: str | Path,
    options: Reading | None = None,
    *,
    fitted: Reading | None = None,
    spare: Container[str] = (),
) -> tuple[pd.DataFrame, Reading]:
    """The table, and the options with all that was settled filled in.

    With `fitted`, an earlier file's reading, its columns get the same names and kinds as then.
    A `spare` column that cannot be read stays text.
    """
    fitted = fitted or Reading()
    with open_source(path, options or Reading(), fitted) as source:
        table = pa.concat_tables(source.chunks)
        if not len(table):
            raise InputError("The table has a header but no rows.")
        known = match_names([*fitted.columns, *fitted.names], table.column_names)
        renamed = {name: old for old, name in known.items()}
        names = {
            renamed.get(name, name): name
            for name in table.column_names
            if not name.startswith("__index_level_")  # pandas' row labels in Parquet
        }
        interpreter = Interpreter(source.reading, fitted)
        return interpreter.frame(table, names, spare), interpreter.settled()
