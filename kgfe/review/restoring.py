"""Reads a table, its target and its grounding as the run of a saved set did."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from kgfe.engine.design import Design
from kgfe.engine.events import RelatedTables
from kgfe.engine.folds import copies
from kgfe.engine.objective import POWERS
from kgfe.engine.run_record import RunRecord, Structure
from kgfe.engine.structure import entity_codes
from kgfe.engine.target import Target, code_classes, per_row, read_target
from kgfe.engine.values import Supervision
from kgfe.errors import InputError, suggestion
from kgfe.features import FeatureSet
from kgfe.features.column_source import ColumnSource, named
from kgfe.features.related import lateness
from kgfe.formula import Table
from kgfe.formula.links import table_of
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import ground
from kgfe.models.choosing import task_of
from kgfe.review.reopening import keys_of, links_of
from kgfe.search.fitting import history_split
from kgfe.search.related_columns import with_related
from kgfe.search.session import target_codes
from kgfe.search.settings import listed
from kgfe.tables.dtypes import with_dates, with_numbers, with_own_offsets
from kgfe.tables.frames import as_frame


def run_on(feature_set: FeatureSet, *tables: pd.DataFrame) -> RunRecord:
    """The set's run, less its split if that rests on a dropped column which a table lacks."""
    run = RunRecord.read(feature_set.run_)
    if run.structure is None:  # made by hand, with a cut-off and a horizon of its own
        links = links_of(feature_set).values()
        times = [run.time, feature_set.time, *(link.cutoff for link in links)]
        horizons = [run.horizon, lateness(feature_set.horizon), *(link.horizon for link in links)]
        time, horizon = (next(filter(None, each), None) for each in (times, horizons))
        run = run.updated(time=str(time), horizon=horizon) if time else run
    whole = all(name in table for name in _split_aside(feature_set, run) for table in tables)
    return run if whole else run.updated(structure=None, time=None)


def under(run: RunRecord, loss: str | None, exposure: str | None) -> RunRecord:
    """The run with another loss or exposure. A new loss brings its own default metric."""
    if exposure is not None:
        run = run.updated(exposure=exposure, task=run.task or "regression")
        loss = loss or (None if run.loss in POWERS else "auto")
    if loss in (None, run.loss):
        return run
    return run.updated(
        loss=loss, metric=None, task=run.task or (None if loss == "auto" else "regression")
    )


def _split_aside(feature_set: FeatureSet, run: RunRecord) -> list[str]:
    """The columns that split the run's rows, and are no part of the set."""
    split = run.structure or Structure()
    names = (*split.entity, *split.series, *split.clock)
    return [name for name in dict.fromkeys(names) if name not in feature_set.table_columns_]


def target_name(run: RunRecord, given: str | None) -> str:
    if not (name := given or run.target):
        raise InputError("The set does not say what it predicts. Name the target column.")
    return name


def grounding_of(
    feature_set: FeatureSet,
    run: RunRecord,
    frame: pd.DataFrame | None,
    ontologies: Sequence[str | Path],
    events: RelatedTables | None = None,
) -> Grounding:
    """The run's grounding. It needs each ontology of the run, or bans would silently lapse."""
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
    settings: dict[str, Any] = {"description": run.description, "strict": run.strict}

    def described(names: Iterable[str]) -> dict[str, Any]:
        # A guessed mask must not change the values of a set that was made by hand.
        return {n: {"missing_values": []} | entry_of(feature_set, run, n) for n in names}

    # A run's entries are complete, and other rows must not change what they say.
    grounding = ground(None if run.id else frame, described(names), graph, **settings)
    if events and not run.id:
        known = (name for table in events.tables.values() for name in table.columns)
        return with_related(grounding, events, described(known), **settings)[0]
    if not (links := links_of(feature_set)):
        return grounding
    saved = (*feature_set.columns_, *feature_set.state_.reads)
    related = described(name for name in saved if table_of(name, links))
    return replace(grounding, related=ground(None, related, graph, **settings).columns, links=links)


def history_structure_of(
    run: RunRecord, table: Table, grounding: Grounding, groups: Any, cv: Any = None
) -> Structure | None:
    """How a set that was made by hand is split, if it has history or a horizon."""
    if run.structure or run.time not in table.frame:
        return None
    return history_split(table, grounding, run.time, run.horizon, cv, groups)


def as_entry(described: Any) -> dict[str, Any]:
    return dict(described) if isinstance(described, Mapping) else {"description": described or ""}


def entry_of(feature_set: FeatureSet, run: RunRecord, name: str) -> dict[str, Any]:
    """A column's entry. The exposure is an offset, and so never an input."""
    entry = as_entry(feature_set.columns_.get(name))
    return entry | {"exclude": True} if name == run.exposure else entry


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
    inputs, links = feature_set.state_.inputs, links_of(feature_set)
    # Keys are matched as they were written, however like a date or a decimal they look.
    cutoffs = {link.cutoff for link in links.values()}
    keys = {name: frame[name] for name in keys_of(links) if name in frame and name not in cutoffs}
    known = {name: read.format for name, read in inputs.items() if read.format and name in frame}
    # What the formulas read as a number or a category stays one, however like a date it looks.
    undated = [name for name, read in inputs.items() if read.kind != "date" and name in frame]
    dated, found = with_dates(with_dates(frame.drop(columns=undated), known)[0], formats)
    frame = frame.assign(**with_own_offsets(dated, frame, found | known))
    frame = with_numbers(frame) if formats is None else frame
    return frame.assign(**keys), found | known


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


def supervision_of(fitted: FeatureSet, X: Any, y: Any, groups: Any, weights: Any) -> Supervision:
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
