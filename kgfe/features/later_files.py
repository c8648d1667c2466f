"""Reads later files as the tables at fit were read."""

from collections.abc import Container, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from kgfe.engine.run_record import RunRecord
from kgfe.features.cell_values import blanked
from kgfe.features.feature_set import FeatureSet, fitted_set
from kgfe.features.fitted_state import FittedState
from kgfe.features.histories import columns_needed, stored_in
from kgfe.features.input_columns import uses
from kgfe.formula import Constant, walk
from kgfe.formula.links import EARLIER, Link, table_of
from kgfe.tables.arrow_types import stored_kind
from kgfe.tables.cells import Interpreter
from kgfe.tables.dates import ISO, is_dayfirst
from kgfe.tables.files import open_source, read_table
from kgfe.tables.reading import Reading, Spelling


def read_like(
    feature_set: FeatureSet, path: str | Path, options: Reading | None = None
) -> pd.DataFrame:
    """Read a whole file, with the columns that a feature set knows named and typed as at fit.

    Parameters
    ----------
    feature_set, path, options
        As in `apply_file`, where `path` is called `source`.

    Examples
    --------
    >>> import tempfile
    >>> features = FeatureSet({"half": "x / 2"}).fit(pd.DataFrame({"x": [1, 2]}))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "new.csv").write_text("X,y\\n3,4\\n")
    ...     list(read_like(features, f"{folder}/new.csv"))
    ['x', 'y']
    """
    fitted = fitted_reading(feature_set)
    run = RunRecord.read(feature_set.run_)
    keys = [key for link in feature_set.state_.links.values() for key in link.on]
    keys += [key for link in run.related.values() for key in link.get("on", ())]
    frame, reading = read_table(path, options, fitted=fitted, spare=run.dropped, keys=keys)
    return _legacy_in_utc(feature_set.state_, frame, frame if reading.separator else ())


def read_related_like(
    feature_set: FeatureSet, name: str, link: Link, path: str | Path, options: Reading
) -> pd.DataFrame:
    """Read the file of a related table. Columns that no formula reads may hold anything."""
    if link.own:
        return read_like(feature_set, path, options)
    state = feature_set.state_
    saved = Reading.from_dict(feature_set.reading_).related.get(name, Reading())
    stored = {each: stored_in(each, link) for each in state.inputs if table_of(each, {name: link})}
    needed = columns_needed(name, link, state.inputs)
    if link.long and link.long[1] in saved.columns:  # the items need not all be of its kind
        stored = {each: own for each, own in stored.items() if own != link.long[1]}
    fitted = replace(
        saved, columns=_spellings(state, saved, stored), names=saved.names or tuple(needed)
    )
    with open_source(path, options, fitted) as source:
        spare = {*source.reading.names, *fitted.names}.difference(needed)
    keys = [*link.keys, *(link.long or ())[:1]]
    return read_table(path, options, fitted=fitted, spare=spare, keys=keys)[0]


def chunk_frame(
    state: FittedState, interpreter: Interpreter, chunk: pa.Table, names: dict[str, str]
) -> pd.DataFrame:
    """Convert the columns that formulas read. Categories stay as written, for the set to match."""
    texts = {name: own for name, own in names.items() if stored_kind(chunk[own].type) == "text"}
    raw = {
        name: own
        for name, own in texts.items()
        if name in state.inputs
        and interpreter.fitted.columns[name].kind == "text"
        and not state.inputs[name].legacy
    }
    frame = interpreter.frame(chunk, {name: own for name, own in names.items() if name not in raw})
    for name, own in raw.items():
        frame[name] = blanked(chunk[own].to_pandas(), interpreter.reading.missing)
    return _legacy_in_utc(state, frame, texts)


def _legacy_in_utc(state: FittedState, frame: pd.DataFrame, texts: Container[str]) -> pd.DataFrame:
    """Convert times with an offset to UTC, for a set that 0.1.0 saved."""
    for name, read in state.inputs.items():
        if name in texts and read.legacy and read.kind == "date" and not read.zone:
            frame[name] = replace(read, format=ISO).times(frame[name])[0]
    return frame


def fitted_reading(feature_set: FeatureSet) -> Reading:
    """Return the reading of the file at fit, with the column kinds that the formulas need."""
    state, saved = fitted_set(feature_set).state_, Reading.from_dict(feature_set.reading_)
    own = [
        name
        for name in state.inputs
        if state.has_own_history and table_of(name, state.links) == EARLIER
    ]
    stored = {name: name.partition(".")[2] for name in own}
    stored |= {name: name for name in state.inputs if not table_of(name, state.links)}
    columns = _spellings(state, saved, stored)
    run = RunRecord.read(feature_set.run_)
    if run.target in columns and columns[run.target].kind == "text":
        columns[run.target] = replace(columns[run.target], labels=tuple(map(str, run.classes)))
    return replace(saved, columns=columns, names=saved.names or tuple(feature_set.table_columns_))


def _spellings(
    state: FittedState, saved: Reading, stored: Mapping[str, str]
) -> dict[str, Spelling]:
    """A file's columns. `stored` maps the inputs that it holds to its own names for them."""
    as_key, as_number = uses(state.formulas.values())
    nodes = (node for formula in state.formulas.values() for node in walk(formula))
    quoted = [n.value for n in nodes if isinstance(n, Constant) and isinstance(n.value, str)]
    columns = dict(saved.columns)
    for name, own in stored.items():
        read = state.inputs[name]
        kind = "text" if read.kind == "duration" else read.kind
        if read.kind == "text" and name in as_number - as_key:
            kind = "number"
        if own not in columns or columns[own].kind != kind:
            columns[own] = Spelling(kind, dayfirst=is_dayfirst(read.format), format=read.format)
        if kind == "text" and (name in state.categories or name != own):
            known = state.categories[name].labels if name in state.categories else ()
            columns[own] = replace(columns[own], labels=(*known, *quoted, *columns[own].labels))
    return columns
