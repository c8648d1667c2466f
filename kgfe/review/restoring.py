"""Reads a table, its target and its grounding as the run of a saved set did."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from kgfe.engine.design import Design
from kgfe.engine.folds import copies
from kgfe.engine.run_record import RunRecord
from kgfe.engine.structure import entity_codes
from kgfe.engine.target import Target, code_classes, per_row, read_target
from kgfe.engine.values import Supervision
from kgfe.errors import InputError, suggestion
from kgfe.features import FeatureSet
from kgfe.features.column_source import ColumnSource, named
from kgfe.formula import Table
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import ground
from kgfe.models.choosing import task_of
from kgfe.search.session import target_codes
from kgfe.search.settings import listed
from kgfe.tables.dtypes import with_dates, with_numbers, with_own_offsets
from kgfe.tables.frames import as_frame


def run_on(feature_set: FeatureSet, *tables: pd.DataFrame) -> RunRecord:
    """The set's run, less its split if that rests on a dropped column which a table lacks."""
    run = RunRecord.read(feature_set.run_)
    whole = all(name in table for name in _split_aside(feature_set, run) for table in tables)
    return run if whole else run.updated(structure=None, time=None)


def _split_aside(feature_set: FeatureSet, run: RunRecord) -> list[str]:
    """The columns that split the run's rows, and are no part of the set."""
    names = (*run.structure.entity, *run.structure.clock) if run.structure else ()
    return [name for name in dict.fromkeys(names) if name not in feature_set.table_columns_]


def target_name(run: RunRecord, given: str | None) -> str:
    if not (name := given or run.target):
        raise InputError("The set does not say what it predicts. Name the target column.")
    return name


def grounding_of(
    feature_set: FeatureSet, frame: pd.DataFrame | None, ontologies: Sequence[str | Path]
) -> Grounding:
    """The run's grounding. It needs each ontology of the run, or bans would silently lapse."""
    run = RunRecord.read(feature_set.run_)
    graph = load_graph(listed(ontologies or feature_set.ontologies))
    ours = load_graph().hashes
    for name, digest in run.ontologies.items():
        if name not in ours and digest not in graph.hashes.values():
            state = "has changed since" if name in graph.hashes else "was not given"
            raise InputError(
                f"The run used the ontology {name} (sha256 {digest[:12]}), which {state}. "
                "Give that file again, so that its rules still hold."
            )
    names = [name for name in feature_set.table_columns_ if frame is None or name in frame]
    described = {name: feature_set.columns_.get(name) or {} for name in names}
    # A run's entries are complete, and other rows must not change what they say.
    frame = None if run.id else frame
    # Nor may a guessed mask change the values of a set that was made by hand.
    described = {name: {"missing_values": []} | as_entry(each) for name, each in described.items()}
    return ground(frame, described, graph, description=run.description, strict=run.strict)


def as_entry(described: Any) -> dict[str, Any]:
    return dict(described) if isinstance(described, Mapping) else {"description": described or ""}


def is_input(described: Any) -> bool:
    """Whether a column's entry lets the model read it."""
    entry = as_entry(described)
    return entry.get("role") != "identifier" and not entry.get("exclude")


def fitted_columns(
    feature_set: FeatureSet, table: Any, run: RunRecord, formats: Mapping[str, str] | None = None
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The columns that the set was fitted or split on, less the target, and their date formats."""
    if run.target in feature_set.state_.inputs:
        raise InputError(f"The features are computed from the target {run.target!r}.")
    names = [name for name in feature_set.table_columns_ if name != run.target]
    names += _split_aside(feature_set, run)
    frame = named(ColumnSource(table, feature_set.table_columns_).select(names), names)
    inputs = feature_set.state_.inputs
    known = {name: read.format for name, read in inputs.items() if read.format}
    # What the formulas read as a number or a category stays one, however like a date it looks.
    undated = [name for name, read in inputs.items() if read.kind != "date"]
    dated, found = with_dates(with_dates(frame.drop(columns=undated), known)[0], formats)
    frame = frame.assign(**with_own_offsets(dated, frame, found | known))
    return with_numbers(frame) if formats is None else frame, found | known


def column_of(frame: pd.DataFrame, name: object, what: str, table: str = "table") -> pd.Series:
    if name not in frame.columns:
        raise InputError(f"The {table} has no {what} column {name!r}.{suggestion(name, frame)}")
    return frame[name]


def target_of(
    run: RunRecord, y: Any, rows: int, weights: Any, estimator: Any = None, exposure: Any = None
) -> Target:
    """The target, with the run's task, loss and positive class. An unseen class is an error."""
    if run.classes:
        code_classes(per_row(y, rows, "The target").dropna(), tuple(run.classes))
    task = run.task or task_of(estimator if estimator is not None else "")
    target = read_target(y, rows, task, weights, run.classes[-1] if len(run.classes) == 2 else None)
    codes = run.target_codes
    target = target.ignoring(target_codes(target, {}, run.strict) if codes is None else codes)
    if run.exposure and exposure is None:
        raise InputError(f"The run had the exposure {run.exposure!r}, which is needed here too.")
    return target.under(run.loss, exposure)


def supervision_of(
    fitted: FeatureSet, X: Any, y: Any, groups: Any, weights: Any
) -> Supervision | None:
    """The training target, for cross-fitting. Rows stay together as they do in the run's folds."""
    run, table = RunRecord.read(fitted.run_), as_frame(X, fitted.table_columns_)
    if groups is not None:
        clusters = pd.factorize(per_row(groups, len(table), "The groups"))[0]
    elif run.structure and run.structure.entity:
        clusters = entity_codes(Table(table), run.structure.entity)
    else:
        clusters = copies(table[[name for name in table if is_input(fitted.columns_.get(name))]])
    frame = fitted_columns(fitted, table, run)[0]
    unread = {*run.left_out, *(run.timestamps_left_out or ())}
    names = [n for n in fitted.table_columns_ if n in frame and is_input(fitted.columns_.get(n))]
    inputs = Design.from_table(Table(frame), [name for name in names if name not in unread])
    exposure = frame[run.exposure] if run.exposure else None
    return Supervision.of(target_of(run, y, len(table), weights, None, exposure), clusters, inputs)


def column_names(feature_set: FeatureSet) -> list[str]:
    """The columns of the user's table: the fitted ones, and those that the run set aside."""
    run = RunRecord.read(feature_set.run_)
    aside = [run.target, run.groups, run.weights, *run.dropped]
    return [*feature_set.table_columns_, *filter(None, aside)]
