"""What `fit` learns: how each input is written, the statistics, and the references for drift."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kgfe.engine.events import RelatedTables
from kgfe.engine.masks import Entries, missing_days, no_dates
from kgfe.engine.target import read_target
from kgfe.engine.values import Evaluator, Supervision
from kgfe.errors import InputError
from kgfe.features import coverage
from kgfe.features.cell_values import folded
from kgfe.features.column_source import ColumnSource, named, require_columns
from kgfe.features.coverage import Coverage
from kgfe.features.drift import reference_for, sizes_of
from kgfe.features.fitted_state import FittedState, learners
from kgfe.features.histories import as_fitted
from kgfe.features.input_columns import Input, dated, learn_input, quoted_beside, uses
from kgfe.features.related import clock_of
from kgfe.formula.links import table_of
from kgfe.formula.tree import class_of, is_shape, walk
from kgfe.formula.window_checks import check_lineage
from kgfe.tables.dates import numeric_format

GLANCE_EVENTS = 200_000


def learn(
    state: FittedState,
    source: ColumnSource,
    entries: Entries,
    events: RelatedTables | None,
    y: Any,
    date_formats: Mapping[str, str] | None = None,
    dayfirst: bool | None = None,
) -> RelatedTables | None:
    """Fills in what the state lacks, and returns the events as it reads them."""
    for formula in state.formulas.values():
        check_lineage(formula, events.links if events else state.links)
    require_columns(own := state.own_columns, source.fitted)
    if events:
        tables = {n: as_fitted(each, state.inputs, entries) for n, each in events.tables.items()}
        events = replace(events, tables=tables)
    elif state.links:
        raise InputError(f"A new feature needs the related table {next(iter(state.links))!r} too.")
    if source.lazy:
        state.refuse_history("the partitions of a Dask frame")
    _learn_inputs(state, source, entries, events, date_formats or {}, dayfirst)
    _learn_statistics(state, source, events, supervision_for(state, y))
    if state.formulas:
        frame = named(source.select(own), own) if state.history else source.sample(own)
        _learn_references(state, state.evaluator(frame, events=events))
    return events


def supervision_for(state: FittedState, y: Any) -> Supervision | None:
    if y is None or not state.supervised or isinstance(y, Supervision):
        return y if state.supervised else None
    if any(class_of(part) for each in state.formulas.values() for part in walk(each)):
        return Supervision.of(read_target(y, len(y), "classification"))
    values = np.asarray(y)
    is_number = values.dtype.kind in "iuf" and not np.isin(values, (0, 1)).all()
    return Supervision.of(read_target(y, len(y), "regression" if is_number else "auto"))


def _learn_inputs(
    state: FittedState,
    source: ColumnSource,
    entries: Entries,
    events: RelatedTables | None,
    date_formats: Mapping[str, str],
    dayfirst: bool | None,
) -> None:
    formulas = list(state.formulas.values())
    (as_key, as_number), as_date = uses(formulas), dated(formulas)
    clocks = {link.cutoff for link in state.links.values()}
    for name in [name for name in state.reads if name not in state.inputs]:
        days, quoted = missing_days(entries.get(name)), quoted_beside(name, formulas)
        is_date = name in as_date or bool(days)
        if events and (table := table_of(name, state.links)):
            cells = events.tables[table].cells(name)
            is_clock = name == f"{table}.{state.links[table].time}"
            read = (
                clock_of(cells)
                if is_clock
                else _event_input(cells, is_date, name in as_number, quoted)
            )
        elif name in clocks and name not in date_formats:
            read = clock_of(named(source.select([name]), [name])[name])
        else:
            format = date_formats.get(name)
            if is_date:
                format = numeric_format(source.sample([name])[name], least=1) or format
            counted = is_date or name in as_number
            read = learn_input(
                source.column(name), name in as_key, counted, format, dayfirst, quoted
            )
        if days and read.kind != "date":
            raise no_dates(name)
        state.inputs[name] = replace(read, missing_days=days)


def _event_input(cells: pd.Series, is_date: bool, is_number: bool, quoted: list[str]) -> Input:
    """How a related table's column is written. It keeps only the categories that are quoted."""
    glance = cells.iloc[:: 1 + len(cells) // GLANCE_EVENTS]
    format = numeric_format(glance, least=1) if is_date else None
    read = learn_input(glance, bool(quoted), is_date or is_number, format, None, quoted)
    wanted = set(map(folded, quoted))
    spellings, padded = (
        tuple(text for text in each if folded(text) in wanted)
        for each in (read.spellings, read.padded)
    )
    return replace(read, spellings=spellings, padded=padded)


def _learn_statistics(
    state: FittedState,
    source: ColumnSource,
    events: RelatedTables | None,
    supervision: Supervision | None,
) -> None:
    """From all rows. No value is kept, so none is cross-fitted."""
    formulas, own = tuple(state.formulas.values()), state.own_columns
    lacking = [node for node in learners(formulas) if node not in state.statistics]
    whole = bool(lacking) and bool(state.links or any(map(is_shape, lacking)))
    supervision = supervision and supervision._replace(formulas=formulas, clusters=None)
    passes = [(named(source.select(own), own), lacking)] if whole else source.passes(lacking)
    for frame, nodes in passes:
        evaluate = Evaluator(state.table(frame, events), supervision=supervision)
        evaluate.statistics = state.statistics
        evaluate.prepare(nodes)
        for node in nodes:
            evaluate(node, remember=False)


def _learn_references(state: FittedState, evaluate: Evaluator) -> None:
    """From a sample."""
    table, formulas = evaluate.table, state.formulas.values()
    for formula in formulas:
        state.bins.setdefault(formula, reference_for(evaluate(formula)))
    for name in coverage.watched(formulas, state.links):
        state.coverage.setdefault(name, coverage.coverage_of(name, table))
    for name in (name for name, link in state.links.items() if link.lookup):
        state.coverage.setdefault(name, Coverage(coverage.unmatched_share(name, table)))
    as_key, as_number = uses(formulas)
    for name, read in state.inputs.items():
        if table_of(name, state.links):
            continue
        if name in as_number and read.kind == "number":
            state.sizes.setdefault(name, sizes_of(table.numbers(name)))
        if name in as_key:
            state.categories.setdefault(name, reference_for(table.keys(name)))
