"""Any kind of frame as pandas, and back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from kgfe.errors import InputError


def library_of(X: Any) -> str:
    """pandas, polars, pyarrow or dask; anything else is read as numpy."""
    if isinstance(X, pd.DataFrame | Mapping):
        return "pandas"
    library = type(X).__module__.partition(".")[0]
    is_frame = type(X).__name__ in ("DataFrame", "LazyFrame", "Table", "RecordBatch")
    if is_frame and library in ("polars", "pyarrow", "dask"):
        return library
    records = isinstance(X, list) and X and isinstance(X[0], Mapping)
    return "pandas" if records else "numpy"


def in_memory(X: Any) -> Any:
    """The same table as a pandas, Polars, Arrow or Dask frame, or as a 2-D array."""
    if type(X).__module__.startswith("scipy.sparse"):
        raise InputError("Sparse input is not supported. Pass X.toarray().")
    library = library_of(X)
    if library == "numpy":
        return _as_array(X)
    if library == "pandas" and not isinstance(X, pd.DataFrame):
        try:
            return pd.DataFrame(X)
        except (ValueError, TypeError) as error:
            raise InputError(f"Cannot read this as a table: {error}.") from error
    return X.collect() if type(X).__name__ == "LazyFrame" else X


def names_of(X: Any) -> list[str]:
    """The column names, as text, of a table that `in_memory` gave."""
    if isinstance(X, np.ndarray):
        return [f"x{position}" for position in range(X.shape[1])]
    names = list(map(str, X.column_names if library_of(X) == "pyarrow" else list(X.columns)))
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        raise InputError(f"The table has more than one column named {twice!r}.")
    return names


def as_frame(X: Any, names: Sequence[str] | None = None) -> pd.DataFrame:
    """The table in pandas, with text for column names and rows numbered from zero.

    `names` label a bare array. The data may be shared with `X`, so do not write into the result.
    """
    X = in_memory(X)
    own_names = names_of(X)
    if isinstance(X, np.ndarray):
        own_names = own_names if names is None else list(names)
        check_width(X, len(own_names))
        frame = pd.DataFrame(X, copy=False)
        frame = frame.infer_objects() if X.dtype == object else frame
    elif isinstance(X, pd.DataFrame):
        frame = X.copy(deep=False)
    elif library_of(X) == "dask":
        frame = X.compute()
    else:
        arrow = X.to_arrow() if library_of(X) == "polars" else X
        frame = arrow.to_pandas(date_as_object=False, ignore_metadata=True, split_blocks=True)
        for position, column in enumerate(arrow.columns):
            if column.null_count and column.type == "int64":  # floats would round long keys
                frame.isetitem(position, pd.Int64Dtype().__from_arrow__(column))
    frame.columns, frame.index = pd.Index(own_names), pd.RangeIndex(len(frame))
    for name, dtype in zip(own_names, frame.dtypes, strict=True):
        if dtype.kind == "c":
            raise InputError(f"Complex data not supported (column {name!r}).")
    return frame


def _as_array(X: Any) -> np.ndarray:
    if isinstance(X, str | PathLike):
        raise InputError("Expected a table, not a path. Read it with kgfe.tables.files.read_table.")
    try:
        array = np.asarray(X)
        if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
            array = np.asarray(X, dtype=object)  # or numbers beside text would become text
    except ValueError as error:
        raise InputError("The rows of the table differ in length.") from error
    if array.dtype.kind == "c":
        raise InputError("Complex data not supported.")
    if array.dtype.names:
        raise InputError("Pass a structured array as pandas.DataFrame(X).")
    if array.ndim != 2:
        raise InputError(
            f"Expected a table or a 2D array, got {array.ndim}D {type(X).__name__} instead. "
            "Reshape your data into rows and columns."
        )
    if isinstance(X, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(X), np.nan, array)
    return array


def check_width(X: np.ndarray, expected: int) -> None:
    if X.shape[1] != expected:
        raise InputError(
            f"X has {X.shape[1]} features, but kgfe is expecting {expected} features as input."
        )


def refuse_empty(X: Any) -> None:
    rows, columns = len(X), len(names_of(X))
    if not (rows and columns):
        raise InputError(
            f"The table is empty: found 0 {'feature' if rows else 'sample'}(s) "
            f"(shape=({rows}, {columns})) while a minimum of 1 is required."
        )


def select(X: Any, positions: Sequence[int]) -> Any:
    """Some columns of a table that `in_memory` gave, in its own kind."""
    if list(positions) == list(range(len(names_of(X)))):
        return X
    if library_of(X) == "pyarrow":
        return X.select(positions)
    return X.iloc[:, positions] if hasattr(X, "iloc") else X[:, positions]


def with_columns(X: Any, names: Sequence[str], new: pd.DataFrame) -> Any:
    """`X` under `names`, followed by the new columns, in the kind of frame that `X` is.

    An array holds a category as its code. Polars and Arrow hold a missing value as null.
    """
    if isinstance(X, pd.DataFrame):
        own, new = X.copy(deep=False), new.copy(deep=False)
        own.columns, new.index = pd.Index(names), X.index
        return pd.concat([own, new], axis=1) if new.shape[1] else own
    if isinstance(X, np.ndarray):
        own = X if X.dtype.kind in "biufO" else X.astype(object)
        return np.column_stack([own, *[_plain(column) for _, column in new.items()]])
    import pyarrow as pa

    added = {name: pa.array(column, from_pandas=True) for name, column in new.items()}
    if library_of(X) == "polars":
        import polars as pl

        X = X.rename(dict(zip(X.columns, names, strict=True)))
        return X.hstack([pl.Series(name, values) for name, values in added.items()])
    return type(X).from_arrays([*X.columns, *added.values()], names=[*names, *added])


def _plain(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.where(column.isna(), np.nan, column.cat.codes)
    return column.to_numpy()
