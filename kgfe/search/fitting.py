"""One fit, from the user's table and settings to a fitted FeatureSet and its Study."""

import hashlib
import platform
import time
import uuid
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import date
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from kgfe import __version__
from kgfe.diagnostics.exposure import likely_exposure
from kgfe.diagnostics.feature_evidence import with_evidence
from kgfe.discriminator.verdict import GRADES
from kgfe.engine.cutoffs import history_structure
from kgfe.engine.dataset import Dataset, search_rows, stated_clock
from kgfe.engine.design import Design
from kgfe.engine.folds import leaves_split_open
from kgfe.engine.run_record import RunRecord, Structure
from kgfe.engine.target import read_target
from kgfe.engine.values import Supervision
from kgfe.errors import InputError, suggestion
from kgfe.features import Feature, FeatureSet
from kgfe.features.column_source import ColumnSource, named
from kgfe.features.histories import clock_unit, event_entries, open_history
from kgfe.features.related import SECONDS_A_DAY, lateness
from kgfe.formula import Table, is_shape, to_infix
from kgfe.formula.links import EARLIER, Link, Span
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import entries, ground, read_entries
from kgfe.knowledge.grounding.count_targets import is_count
from kgfe.knowledge.grounding.declarations import Entries, Entry
from kgfe.models.choosing import loss_of, task_of
from kgfe.proposers.llm.column_drafts import with_drafts
from kgfe.scoring.metrics import scorer_loss
from kgfe.search.control import Control
from kgfe.search.lineup import Lineup, load_lineup
from kgfe.search.nested import Search
from kgfe.search.patterns import add_patterns
from kgfe.search.related_columns import with_related
from kgfe.search.session import Session, target_codes
from kgfe.search.settings import SearchSettings, check_settings, listed, seed_of
from kgfe.search.study import Kept, Study
from kgfe.search.unknown_columns import model_drafts
from kgfe.search.wording import Wording, free_name
from kgfe.tables.dtypes import with_dates, with_numbers, with_own_offsets
from kgfe.tables.frames import names_of, refuse_empty, take_rows
from kgfe.tables.reading import match_names

MAX_COLUMNS = 5_000
LIBRARIES = ("numpy", "pandas", "scikit-learn", "lightgbm", "owlready2", "pint", "rdflib")


def fit_study(
    settings: SearchSettings, X: Any, y: Any, groups: Any, weights: Any, control: Control
) -> tuple[FeatureSet, Study]:
    started = time.monotonic()
    _check_table(X)
    check_settings(settings)
    control.deadline = started + (settings.time_budget or float("inf"))
    lineup = load_lineup(settings.agents, settings.llms)
    for seat in lineup.seats:
        seat.start()
    control.progress("Reading the columns", 0.02)
    session, target_words, date_formats = _start(settings, lineup, X, y, groups, weights, {})
    run_id, memory = uuid.uuid4().hex[:12], dict[str, Any]()
    if drafts := model_drafts(session, lineup, control, run_id, memory):
        session = _start(settings, lineup, X, y, groups, weights, drafts)[0]
    model, metric = session.model, session.metric
    gate = session.gate(lineup.enforce, lineup.operators)
    target = ": ".join(filter(None, [session.run.target, target_words]))
    with session.validator() as validator:
        search = Search(
            validator, gate, lineup, control, settings, session.fold_count, target, run_id, memory
        )
        found = control.run(search.run)
    run = session.record(session.run, gate).updated(
        id=search.id,
        date=date.today().isoformat(),
        gain=found.gain and asdict(found.gain),
        baseline=found.baseline and asdict(found.baseline),
        refusal=found.refusal,
        cut_short=found.cut_short,
        folds=len(found.folds),
        timestamps_left_out=list(gate.dataset.inputs.timestamps) if model.linear else None,
        allowed=gate.discriminator.allowed,
        required=list(map(to_infix, search.required)),
        max_features=search.limit,
        data_hash=_hash(gate.dataset),
        versions={"kgfe": __version__, "python": platform.python_version()}
        | {library: version(library) for library in LIBRARIES},
        seconds=round(time.monotonic() - started, 2),
    )
    study = Study(run, session.grounding, found, gate.dataset, model, metric)
    return _feature_set(study, X, session, date_formats), study


def open_session(settings: SearchSettings, X: Any, y: Any, groups: Any, weights: Any) -> Session:
    """The run as `fit_study` would set it up, with no search."""
    lineup = load_lineup(settings.agents, settings.llms)
    return _start(settings, lineup, X, y, groups, weights, {})[0]


def _start(
    settings: SearchSettings,
    lineup: Lineup,
    X: Any,
    y: Any,
    groups: Any,
    weights: Any,
    drafts: Entries,
) -> tuple[Session, str, dict[str, str]]:
    """Reads the table. Also returns the target's description, and the formats of dates."""
    seed, strict = seed_of(settings.random_state), settings.strict
    declared, name, target_entry = _without_target(settings.columns, names_of(X), y)
    words, graph = target_entry.get("description", ""), load_graph(listed(settings.ontologies))
    implied = task_of(settings.estimator)
    task = implied if settings.task == "auto" else settings.task
    loss, exposure = _loss(settings), _exposure(settings, X)
    if task == "auto" and (loss not in ("auto", "squared") or exposure is not None):
        task = "regression"
    counts = task == "auto" and (settings.loss != "auto" or is_count(name, words, graph))
    target = read_target(y, len(X), task, weights, settings.positive, counts)
    codes = target_codes(target, target_entry, strict)
    coded_rows = int(np.isin(target.values, codes).sum())
    target = target.ignoring(codes).under(loss, exposure)
    rows = search_rows(target, seed)
    cells = with_numbers(written := take_rows(X, rows))
    frame, date_formats = with_dates(cells)
    own_drafts = {key: draft for key, draft in drafts.items() if key in frame}
    declared = with_drafts(read_entries(declared, frame), own_drafts)
    grounding = ground(frame, declared, graph, description=settings.description, strict=strict)
    if exposure is not None:
        offset = grounding.columns[str(settings.exposure)].because("the exposure", exclude=True)
        grounding = replace(grounding, columns=grounding.columns | {offset.name: offset})
    frame = with_own_offsets(frame, cells, date_formats)
    seconds = clock_unit(grounding, settings.time)
    if events := open_history(settings, X, y, name, seconds):
        described = event_entries(settings.related, events, {})
        if (own := events.links.get(EARLIER)) and own.target:
            described[f"{EARLIER}.{own.target}"] = target_entry | {"missing_values": codes}
        described = with_drafts(described, drafts)
        grounding, events = with_related(
            grounding, events, described, description=settings.description, strict=strict
        )
        # Keys are matched as they were written, however like a date or a decimal they look.
        keys = {key for link in events.links.values() for key in link.on} - {settings.time}
        frame = frame.assign(**{key: written[key] for key in keys})
    attributes, leaking = _split_allowed(settings.allow, grounding.merged)
    floor, clock = settings.min_grade, settings.time
    run = RunRecord().updated(
        description=settings.description or "",
        target=name,
        target_codes=codes,
        coded_rows=coded_rows,
        likely_exposure=None
        if exposure is not None
        else likely_exposure(Table(frame), grounding, target.take(rows)),
        exposure=None if exposure is None else str(settings.exposure),
        weighted=weights is not None,
        time=None if clock is None else stated_clock(Table(frame), str(clock))[0],
        horizon=lateness(settings.horizon),
        seed=seed,
        agents=lineup.name,
        enforced=lineup.enforce,
        min_grade=max(floor, lineup.min_grade, key=GRADES.index) if floor in GRADES else floor,
        strict=strict,
        allowed=attributes,
        allowed_leaks=leaking,
        leaks=[],  # the search looks for them, once it knows that there are enough rows
        banned=sorted(set(lineup.operators).intersection(listed(settings.ban))),
        monotone=_monotone(settings, Table(frame)),
        max_association=settings.max_association,
        protection_warning=grounding.protection_warning,
        ontologies=graph.hashes,
    )
    table = Table(frame, events)
    structure = history_split(table, grounding, clock, settings.horizon, settings.cv, groups)
    given = {key: getattr(settings, key) for key in ("cv", "estimator", "scoring", "n_jobs")}

    def read_all() -> pd.DataFrame:
        cells = with_numbers(take_rows(X, np.arange(len(X))))
        return with_own_offsets(with_dates(cells, date_formats)[0], cells, date_formats)

    given |= {"structure": structure, "read_all": read_all, "events": events}
    return Session(run, target, rows, frame, grounding, groups, **given), words, date_formats


def _loss(settings: SearchSettings) -> str:
    """The loss that the user named, or that their estimator or scorer implies, or "auto"."""
    if settings.loss != "auto":
        return settings.loss
    if isinstance(settings.estimator, str):
        return scorer_loss(settings.scoring) or "auto"
    is_plain = settings.exposure is None and task_of(settings.estimator) == "regression"
    loss = loss_of(settings.estimator)
    return "squared" if loss == "auto" and is_plain else loss


def _monotone(settings: SearchSettings, table: Table) -> dict[str, str]:
    ways = {str(name): way for name, way in (settings.monotone or {}).items()}
    for name in ways:
        if name not in table.frame:
            hint = suggestion(name, table.frame)
            raise InputError(f"There is no column {name!r} to make monotone.{hint}")
        if not table.holds_numbers(name):
            raise InputError(f"Column {name!r} cannot be monotone: it does not hold numbers.")
    return ways


def _exposure(settings: SearchSettings, X: Any) -> pd.Series | None:
    if settings.exposure is None:
        return None
    if not isinstance(settings.exposure, str | int):
        raise InputError("exposure is the name of a column of X, not its values.")
    if (name := str(settings.exposure)) not in (names := names_of(X)):
        raise InputError(f"There is no exposure column {name!r}.{suggestion(name, names)}")
    return with_numbers(named(ColumnSource(X, names).select([name]), [name]))[name]


def history_split(
    table: Table, grounding: Grounding, time: Any, horizon: Any, cv: Any, groups: Any
) -> Structure | None:
    """How rows with history or a horizon are split. None leaves it to the session."""
    if time is None or not (table.events or horizon is not None):
        return None
    if table.events and not leaves_split_open(cv):
        return Structure()
    time, seconds = str(time), clock_unit(grounding, time)
    found = Structure(clock=(time,))
    if table.events:
        found = history_structure(table, grounding, time, groups is not None)
    dated = table.holds_times(time)
    clock = Link(cutoff=time, dated=dated, seconds=SECONDS_A_DAY if dated else seconds)
    wait = Span.of(lateness(horizon) or 0)
    longest = 31 * wait.amount if dated and wait.unit == "months" else clock.length(wait)
    return replace(found, gap=longest)


def _check_table(X: Any) -> None:
    refuse_empty(X)
    if len(X) == 1:
        raise InputError("The table has 1 sample (row), which is too few to learn from.")
    if (width := len(names_of(X))) > MAX_COLUMNS:
        raise InputError(f"The table has {width:,} columns; the limit is {MAX_COLUMNS:,}.")


def _split_allowed(allow: Any, grounding: Grounding) -> tuple[list[str], list[str]]:
    """The protected attributes that the user allows, and the columns that may leak."""
    attributes: list[str] = []
    leaking: list[str] = []
    for word in map(str, listed(allow)):
        column = grounding.columns.get(word)
        if word == "leaks":
            leaking += grounding.columns
        elif column and not column.protected:
            leaking.append(word)
        else:
            attributes.append(column.protected if column and column.protected else word)
    return attributes, leaking


def _hash(dataset: Dataset) -> str:
    inputs = pd.DataFrame(dataset.inputs.matrix)
    # pandas 3.0 cannot hash a frame with no column, except by its index.
    rows = pd.util.hash_pandas_object(inputs, index=inputs.empty)
    return hashlib.sha256(rows.to_numpy().tobytes() + dataset.target.values.tobytes()).hexdigest()


def _without_target(columns: Any, names: list[str], y: Any) -> tuple[Any, str | None, Entry]:
    """Splits `columns` into the inputs' entries, and the target's name and entry.

    If `y` has no name, the one entry that matches no input is taken to describe it.
    """
    name = getattr(y, "name", None) if not isinstance(y, pd.DataFrame) else y.columns[0]
    name = None if name is None or name == "" else str(name)
    if columns is None or isinstance(columns, list | tuple):
        return columns, name, {}
    if name is None:
        strangers = [key for key in read_entries(columns) if not match_names([key], names)]
        name = strangers[0] if len(strangers) == 1 and not suggestion(strangers[0], names) else None
    declared = read_entries(columns, names if name is None else [*names, name])
    return declared, name, {} if name in names else declared.pop(name or "", {})


def _feature_set(
    study: Study, X: Any, session: Session, date_formats: Mapping[str, str]
) -> FeatureSet:
    """The kept features, fitted on all rows of X, though the search may have seen a sample."""
    wording = Wording(
        study.grounding.merged, (o.verdict for o in study.record.outcomes if o.verdict)
    )
    features: list[Feature] = []
    for feature in (_feature(kept, wording) for kept in study.record.kept):
        features.append(replace(feature, name=free_name(feature, [f.name for f in features])))
    assert study.dataset is not None
    fitted = FeatureSet(with_evidence(features, study.dataset), entries(study.grounding))
    inputs = study.dataset.inputs.undated()
    if not any(is_shape(feature.formula) for feature in features):
        seen = Supervision.of(session.target)
    elif session.read_all and len(session.rows) < len(session.target):
        whole = Design.from_table(Table(session.read_all()), inputs.names)
        seen = Supervision.of(session.target, inputs=whole)
    else:
        seen = Supervision.of(session.target, inputs=inputs)
    fitted.fit(X, seen, date_formats=date_formats, events=study.dataset.table.events)
    add_patterns(fitted, wording, study.dataset, study.run)
    columns = study.grounding.merged.columns
    doubts = {name: [*c.warnings] for name, c in columns.items() if c.warnings}
    codes = {name: c.masked for name, c in columns.items() if c.masked}
    run = study.run.updated(masked_rows=fitted.masked_rows(X), guessed_codes=codes, doubts=doubts)
    fitted.run_ = run.to_dict()
    return fitted


def _feature(kept: Kept, wording: Wording) -> Feature:
    outcome = kept.outcome
    assert outcome.verdict is not None
    return wording.feature(
        outcome.verdict,
        outcome.proposal.name,
        gain=kept.gain,
        agent=outcome.agent,
        claim=outcome.proposal.claim,
        evidence={} if outcome.agent == "user" else {"fold_share": kept.fold_share},
    )
