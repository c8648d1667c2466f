"""Transforms a Dask frame. Rows and their events meet in partitions by key.

Each such partition gives the aggregates of its rows. They then go back to the partitions that the
rows came from, so the result has the frame's own order and index.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from kgfe.engine.events import RelatedTables
from kgfe.features.histories import given_tables, later_history, narrowed
from kgfe.features.replay import Replay
from kgfe.formula import Call, Numbers, as_numbers
from kgfe.formula.links import Link
from kgfe.formula.window_checks import read_window
from kgfe.tables import frames

BUCKET, PART, ROW = "\0bucket", "\0part", "\0row"


def transform_partitions(
    replay: Replay, X: Any, held: RelatedTables | None, related: Mapping[str, Any] | None
) -> Any:
    """As `FeatureSet.transform`, lazily."""
    state = replay.state
    state.refuse_history("the partitions of a Dask frame")
    given = given_tables(related, state.links, held)
    spread = {
        name: link
        for name, link in state.links.items()
        if link.on and not link.lookup and (link.own or isinstance(given.get(name), dd.DataFrame))
    }
    if not state.links:
        return X.map_partitions(
            _extended, replay, None, {}, meta=_extended(X._meta, replay, None, {})
        )
    # The other tables are sorted once, and every partition reads them whole.
    has_one_series = state.has_own_history and not any(link.own for link in spread.values())
    own = replay.own_events(X) if has_one_series else None
    whole: dict[str, Any] = given | {name: [] for name in spread}
    shared = later_history(state.links, state.inputs, replay.entries, held, whole, own)
    meta = _extended(X._meta, replay, shared, {})
    parts, found = X.to_delayed(), {}
    with dask.config.set({"dataframe.convert-string": False}):
        for name in spread:
            events = given.get(name, held.tables[name].frame if held else None)
            found[name] = _aggregates(replay, name, X, parts, events)
        once = dask.delayed(shared, traverse=False)
        extended = [
            dask.delayed(_extended)(part, replay, once, {name: found[name][at] for name in found})
            for at, part in enumerate(parts)
        ]
        return dd.from_delayed(extended, meta, X.divisions, verify_meta=False)


def _aggregates(replay: Replay, name: str, X: Any, parts: list, events: Any) -> list:
    """For each of the frame's partitions, the windows on one table, as a delayed frame."""
    state, count = replay.state, len(parts)
    link = state.links[name]
    if events is not None:
        events = narrowed(frames.in_memory(events), name, link, state.inputs)
        if not isinstance(events, dd.DataFrame):
            events = dd.from_pandas(frames.as_frame(events), count)
        count = max(count, events.npartitions)
        events = events.map_partitions(_bucketed, link.keys, count)
    rows = [dask.delayed(_numbered)(part, at, replay, link, count) for at, part in enumerate(parts)]
    rows = dd.from_delayed(rows, _numbered(X._meta, 0, replay, link, count), verify_meta=False)
    buckets = [None] * count if events is None else _regrouped(events, BUCKET, count)
    found = [
        dask.delayed(_aggregated)(some, theirs, replay, name)
        for some, theirs in zip(_regrouped(rows, BUCKET, count), buckets, strict=True)
    ]
    meta = dict.fromkeys(map(str, range(len(_windows(replay, name)))), "f8")
    found = dd.from_delayed(found, meta | {PART: "i8", ROW: "i8"}, verify_meta=False)
    return _regrouped(found, PART, len(parts))


def _regrouped(frame: Any, by: str, count: int) -> list:
    """A delayed frame for each value of a column, from 0 up to `count`."""
    return frame.set_index(by, divisions=[*range(count), count - 1]).to_delayed()


def _bucketed(frame: pd.DataFrame, keys: tuple[str, ...], count: int) -> pd.DataFrame:
    """The frame with a number for each key. Keys that match get the same, whatever their types."""
    frame, hashes = frames.as_frame(frame), np.zeros(len(frame), np.uint64)
    for name in keys:
        codes, distinct = pd.factorize(frame[name])
        values = pd.Series(np.asarray(distinct)).infer_objects()
        if pd.api.types.infer_dtype(values).startswith(("string", "mixed")):
            plain = values.astype(str).str.strip().to_numpy(object)
        else:
            plain = as_numbers(values) + 0.0
        hashes += np.append(pd.util.hash_array(plain), np.uint64(0))[codes]
    return frame.assign(**{BUCKET: (hashes % np.uint64(count)).astype(np.int64)})


def _numbered(part: Any, at: int, replay: Replay, link: Link, count: int) -> pd.DataFrame:
    rows = replay.own_events(part)
    rows = rows if link.own else rows[list(dict.fromkeys(filter(None, [*link.on, link.cutoff])))]
    return _bucketed(rows, link.on, count).assign(**{PART: at, ROW: np.arange(len(rows))})


def _windows(replay: Replay, name: str) -> list[Call]:
    links = replay.state.links
    return [node for node in replay.state.windows if read_window(node, links).table == name]


def _aggregated(rows: pd.DataFrame, events: Any, replay: Replay, name: str) -> pd.DataFrame:
    state, rows = replay.state, rows.reset_index(drop=True)
    link = state.links[name]
    own = rows if link.own else None
    related = later_history({name: link}, state.inputs, replay.entries, None, {name: events}, own)
    table, windows = state.table(rows, replace(related, threads=1)), _windows(replay, name)
    table.events.aggregate(windows, table)
    found = pd.DataFrame({str(at): table.aggregates[node] for at, node in enumerate(windows)})
    return found.assign(**{PART: rows[PART], ROW: rows[ROW]})


def _extended(
    part: pd.DataFrame,
    replay: Replay,
    events: RelatedTables | None,
    aggregates: Mapping[str, pd.DataFrame],
) -> pd.DataFrame:
    known: dict[Call, Numbers] = {}
    for name, found in aggregates.items():
        found = found.sort_values(ROW)
        known |= {x: found[str(at)].to_numpy() for at, x in enumerate(_windows(replay, name))}
    new = replay.compute(part, events, aggregates=known, is_whole=False)
    return replay.beside(part, new)
