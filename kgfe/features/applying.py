"""Apply a fitted feature set to a file in chunks, reading it as the table at fit was read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kgfe.errors import InputError, suggestion
from kgfe.features.drift import Drift, DriftFinding
from kgfe.features.feature import unique
from kgfe.features.feature_set import FeatureSet
from kgfe.features.fitted_state import FittedState
from kgfe.features.later_files import chunk_frame, fitted_reading, read_like
from kgfe.formula.links import EARLIER
from kgfe.tables.arrow_types import SYMBOL, as_texts
from kgfe.tables.atomic import refuse_overwrite
from kgfe.tables.cells import Interpreter
from kgfe.tables.dates import is_clock
from kgfe.tables.files import PARQUET, TableFile, open_source
from kgfe.tables.numbers import is_number, matches
from kgfe.tables.reading import Reading, match_names
from kgfe.tables.writing import SEPARATORS, format_of, write_table

__all__ = ["Applied", "apply_file", "read_like"]

_CODE = r"^(?:0\d+|[+-]?\d{16,}|\+\d{9,}|0\d+\.\d)$"  # 00123, a long key, a telephone, 038.9
_FRACTIONAL = r"[.,]0{0,2}\D*$|\d[eE]"  # of a whole number: 45.0, 4.5e1
_NANOSECONDS = r"\.\d{6}0*[1-9]"


@dataclass
class Applied:
    rows: int = 0
    columns: dict[str, str] = field(default_factory=dict)
    """Each feature's name in the output, which is numbered if the file already had that column."""
    drift: Drift | None = None
    """Over all rows. None if there were none."""
    masked: Counter[str] = field(default_factory=Counter)
    """For each masked column that formulas read, how many of its values were ruled out."""

    @property
    def history(self) -> tuple[DriftFinding, ...]:
        """Where the events were absent, too short for a window or stale."""
        return self.drift.history if self.drift else ()

    @property
    def findings(self) -> list[str]:
        return self.drift.sentences if self.drift else []


def apply_file(
    feature_set: FeatureSet,
    source: str | Path,
    out: str | Path,
    options: Reading | None = None,
    force: bool = False,
    related: Mapping[str, Any] | None = None,
) -> Applied:
    """Write a file's columns, then the new features, to another file, and return a summary.

    Parameters
    ----------
    feature_set : FeatureSet
        Fitted or loaded.
    source, out : str or Path
        The input, and the output: .csv, .tsv, .parquet or .xlsx. It is written whole or not at all.
    options : Reading, optional
        How to read `source`, where neither its content nor the file at fit settles that.
    force : bool, default False
        Replace an existing output. The input is never replaced.
    related : mapping, optional
        Fresh events by table, as in `transform`. The summary's `history` says if they fall short.

    Examples
    --------
    >>> import tempfile
    >>> features = FeatureSet({"half": "x / 2"}).fit(pd.DataFrame({"x": [1, 2]}))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "new.csv").write_text("x,y\\n3,4\\n")
    ...     apply_file(features, f"{folder}/new.csv", f"{folder}/out.csv").rows
    1
    """
    refuse_overwrite(out, [source], force)
    format_of(out)
    options, fitted, summary = options or Reading(), fitted_reading(feature_set), Applied()
    state, whole = feature_set.state_, None
    keys = [key for link in state.links.values() for key in link.on]
    if state.links:  # all rows at once, so that events are sorted, read and judged only once
        with open_source(source, options, fitted) as opened:
            interpreter = Interpreter(opened.reading, fitted, streaming=True, keys=keys)
            parts = [frame for _, frame in _frames(state, opened, interpreter)]
        whole = _computed(feature_set, pd.concat(parts, ignore_index=True), related, summary)
    with open_source(source, options, fitted) as opened:
        for feature in state.formulas:
            taken = [*opened.headings, *opened.reading.names, *summary.columns.values()]
            summary.columns[feature] = unique(feature, taken)
        interpreter = Interpreter(opened.reading, fitted, streaming=True, keys=keys)
        chunks = _extended(feature_set, opened, interpreter, summary, whole)
        first = next(chunks)
        decimal = "," if interpreter.has_decimal_commas(first) else "."
        write_table(out, _with_types(chain([first], chunks), source, out, options, fitted), decimal)
    return summary


def _columns_read(state: FittedState, fitted: Reading, names: Sequence[str]) -> dict[str, str]:
    """The file's name for each column that formulas read. It may lack the earlier targets."""
    target = state.links[EARLIER].target if state.has_own_history else None
    known = match_names([*fitted.columns, *fitted.names, *state.own_columns], names)
    for name in state.own_columns:
        if name not in known:
            raise InputError(f"There is no column {name!r}.{suggestion(name, names)}")
    read = [name for name in [target] if name in known and f"{EARLIER}.{name}" in state.inputs]
    return {name: known[name] for name in (*state.own_columns, *filter(None, read))}


def _computed(
    feature_set: FeatureSet, frame: pd.DataFrame, related: Any, summary: Applied
) -> pd.DataFrame:
    state, events = feature_set.state_, feature_set.events_for(frame, related)
    evaluate = state.evaluator(frame, events=events)  # shared, so each column is converted once
    new = state.compute(evaluate)
    if len(frame):
        summary.drift = summary.drift + state.drift(evaluate)
    summary.rows += len(frame)
    summary.masked.update(feature_set.masked_rows(frame))
    return new


def _frames(
    state: FittedState, source: TableFile, interpreter: Interpreter
) -> Iterator[tuple[pa.Table, pd.DataFrame]]:
    """Each chunk, with the columns that formulas read of it."""
    names = _columns_read(state, interpreter.fitted, source.reading.names)
    return ((chunk, chunk_frame(state, interpreter, chunk, names)) for chunk in source.chunks)


def _extended(
    feature_set: FeatureSet,
    source: TableFile,
    interpreter: Interpreter,
    summary: Applied,
    whole: pd.DataFrame | None,
) -> Iterator[pa.Table]:
    """`whole` has the new columns of all rows, if they were computed beforehand."""
    state, done = feature_set.state_, 0
    for number, (chunk, frame) in enumerate(_frames(state, source, interpreter)):
        if whole is not None:
            new, done = whole[done : done + len(frame)], done + len(frame)
        else:
            if number:
                state.refuse_history("a file that is read in chunks")
            new = _computed(feature_set, frame, None, summary)
        added = [pa.array(column, from_pandas=True) for _, column in new.items()]
        yield pa.table([*chunk.columns, *added], [*source.headings, *summary.columns.values()])


def _with_types(
    chunks: Iterable[pa.Table], path: str | Path, out: str | Path, options: Reading, fitted: Reading
) -> Iterator[pa.Table]:
    """Convert the chunks' leading columns, those of the file at `path`, to types for `out`.

    The file is read once more, since a column gets a type only if all its cells convert to it.
    """
    if format_of(out) in SEPARATORS or Path(path).suffix.lower() in PARQUET:
        yield from chunks
        return
    with open_source(path, options, fitted) as source:
        names = source.reading.names
        interpreter = Interpreter(source.reading, fitted, streaming=True)
        # A number that is stated to be missing, such as -999, is still written.
        words = pa.array(list(interpreter.missing), pa.string())
        interpreter.missing -= set(words.filter(is_number(words)).to_pylist())
        found: dict[str, set[pa.DataType]] = {name: set() for name in names}
        for chunk in source.chunks:
            for name in names:
                if pa.string() not in found[name]:
                    found[name].add(_type(chunk, name, interpreter))
    types = {name: type for name in names if (type := _common_type(found[name]))}
    for chunk in chunks:
        cells = pa.table(chunk.columns[: len(names)], names)
        for name, type in types.items():
            at, symbol = names.index(name), interpreter.columns[name].symbol
            values = _typed_values(cells, name, interpreter)
            values = pa.nulls(len(values), type) if values.type == pa.null() else values.cast(type)
            metadata = {SYMBOL: symbol} if symbol else {}
            field = pa.field(chunk.field(at).name, type, metadata=metadata)
            chunk = chunk.set_column(at, field, values)
        yield chunk


def _typed_values(chunk: pa.Table, name: str, interpreter: Interpreter) -> pa.Array:
    series = interpreter.values(chunk, name)
    if series.dtype == object:  # text, or times whose offsets differ
        return chunk[name]
    is_time = is_clock(interpreter.columns[name].format)
    values = pa.array(series, from_pandas=True)
    values = values.cast(pa.time64("us")) if is_time else values
    return values if len(values) > values.null_count else pa.nulls(len(values))


def _type(chunk: pa.Table, name: str, interpreter: Interpreter) -> pa.DataType:
    """Return the type that a column converts to, or string if it must stay as it is."""
    if chunk[name].type != pa.string():
        return pa.string()
    try:
        values = _typed_values(chunk, name, interpreter)
    except InputError:
        return pa.string()
    texts, kind = as_texts(chunk[name], name), interpreter.columns[name].kind
    if kind == "text" or matches(texts, _NANOSECONDS if kind == "date" else _CODE).true_count:
        return pa.string()
    if kind != "number" or values.type == pa.null():
        return values.type
    whole = (
        pc.all(pc.equal(pc.floor(values), values)).as_py() and pc.max(pc.abs(values)).as_py() < 1e15
    )
    return pa.int64() if whole and not matches(texts, _FRACTIONAL).true_count else pa.float64()


def _common_type(types: set[pa.DataType]) -> pa.DataType | None:
    types = types - {pa.null()}
    if types == {pa.int64(), pa.float64()}:
        return pa.float64()
    return types.pop() if len(types) == 1 and pa.string() not in types else None
