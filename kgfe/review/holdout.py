"""A saved set, scored on rows that took no part in the search."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kgfe.diagnostics.model_gap import ModelGap
from kgfe.engine.dataset import make_splitter, search_rows, stated_clock
from kgfe.engine.design import Design, as_typed
from kgfe.engine.events import RelatedTables
from kgfe.engine.folds import Fold, Splitter
from kgfe.engine.run_record import RunRecord, Structure
from kgfe.engine.target import Target
from kgfe.errors import InputError
from kgfe.features import FeatureSet
from kgfe.features.feature_set import fitted_set
from kgfe.features.fitted_table import FittedTable
from kgfe.features.input_columns import learn_input
from kgfe.features.saving import plain
from kgfe.formula import Keys, Numbers, Rows, Table
from kgfe.knowledge.grounding import ground
from kgfe.models.choosing import Model, make_model
from kgfe.review import restoring
from kgfe.review.caveats import lapses, overlaps
from kgfe.review.holdout_features import holdout_features, training_supervision
from kgfe.review.periods import periods
from kgfe.review.reopening import keys_of, links_of, reopened, with_history
from kgfe.scoring.metrics import (
    Baseline,
    Gain,
    Metric,
    constants,
    count_events,
    gain,
    scorecard_metrics,
)
from kgfe.scoring.workers import workers
from kgfe.search.session import Session
from kgfe.tables.dtypes import with_dates, with_numbers
from kgfe.tables.frames import as_frame, refuse_empty

OWN_GAIN_ROWS = 10_000
"""How many training rows each feature's own model is fitted on."""
MIN_PERIOD_ROWS = 10
SMALL_TABLE_ROWS = 2_000


@dataclass(frozen=True)
class Period:
    label: str
    rows: int
    events: int | None
    gain: Gain | None
    """None if the period has too few rows, or one class only."""


@dataclass(frozen=True)
class Evaluation:
    target: str
    task: str
    model: str
    metric: str
    loss: str | None
    exposure: str | None
    train_rows: int
    holdout_rows: int
    gap_rows: int
    """The training rows left out, since their target is not yet known when the holdout starts."""
    weighted: bool
    gain: Gain
    baseline: Baseline
    model_gap: ModelGap | None
    """For a linear model: how far LightGBM on the raw columns is ahead of it."""
    left_out: dict[str, str]
    yardsticks: dict[str, Any] | None
    time: str | None
    periods: list[Period]
    own_gains: dict[str, Gain]
    drift: dict[str, Any]
    findings: list[str]

    def to_dict(self) -> dict[str, Any]:
        return plain(asdict(self))


@dataclass(frozen=True)
class _Scoring:
    """Fits and scores on one design, which holds the training rows and then the holdout's."""

    raw: Design
    splitter: Splitter
    model: Model
    metric: Metric
    test: Rows

    def submit(self, pool: Executor, new: pd.DataFrame, train: Rows) -> Future[Numbers]:
        table = Table(new)
        added = Design.of([(name, as_typed(table, name)) for name in new], len(new))
        design, known = self.raw.beside(added), self.splitter.target.take(train)
        folds = self.splitter.split(train, 4)
        if not folds:
            raise InputError("The training table has too few rows, groups or times to fit on.")
        # One small fold may ask for twice the trees that the others do.
        used = folds[-3:] if len(train) < SMALL_TABLE_ROWS else folds[-1:]
        tuning = [Fold(*(np.searchsorted(train, part) for part in fold)) for fold in used]
        fitting, testing = design.take(train), design.take(self.test)
        return pool.submit(self.model.fit_predict, fitting, known, testing, tuning)

    def gain(self, before: Numbers, after: Numbers, part: Rows | slice = slice(None)) -> Gain:
        rows = self.test[part]
        target, blocks = self.splitter.target.take(rows), self.splitter.blocks(rows)
        return gain(self.metric, target, before[part], after[part], blocks)

    def own_gains(
        self, pool: Executor, new: pd.DataFrame, train: Rows, before: Numbers
    ) -> dict[str, Gain]:
        if len(train) > OWN_GAIN_ROWS and new.shape[1] > 1:
            generator = np.random.default_rng(self.splitter.seed)
            train = np.sort(generator.choice(train, OWN_GAIN_ROWS, replace=False))
            before = self.submit(pool, new[[]], train).result()
        fits = {name: self.submit(pool, new[[name]], train) for name in new}
        return {name: self.gain(before, fit.result()) for name, fit in fits.items()}

    def model_gap(
        self, pool: Executor, train: Rows, before: Numbers, after: Numbers
    ) -> ModelGap | None:
        if not (self.model.linear and self.raw.names):
            return None
        trees = replace(
            self, model=make_model("lightgbm", self.splitter.target, self.splitter.seed)
        )
        nothing = pd.DataFrame(index=range(len(self.raw.matrix)))
        predicted = trees.submit(pool, nothing, train).result()
        return ModelGap.of(self.gain, trees.model.name, predicted, before, after)

    def baseline(self, predicted: Numbers, train: Rows) -> Baseline:
        known, unseen = map(self.splitter.target.take, (train, self.test))
        return Baseline.of(self.metric, unseen, predicted, constants(known, len(unseen)))

    def period(self, label: str, part: Rows, before: Numbers, after: Numbers) -> Period:
        target = self.splitter.target.take(self.test[part])
        enough = len(part) >= MIN_PERIOD_ROWS and np.ptp(target.values[target.weights > 0]) > 0
        found = self.gain(before, after, part) if enough else None
        return Period(label, len(part), count_events(target), found)


def evaluate(
    feature_set: FeatureSet,
    train: Any,
    holdout: Any,
    *,
    related: Any = None,
    target: str | None = None,
    time: str | None = None,
    weights: str | None = None,
    groups: str | None = None,
    loss: str | None = None,
    exposure: str | None = None,
    estimator: Any = None,
    scoring: Any = None,
    n_jobs: int | None = -1,
) -> Evaluation:
    """Fits the model on `train` with and without the features, and scores both on `holdout`.

    It needs neither the run's ontologies nor the reasoner.

    Parameters
    ----------
    feature_set : FeatureSet or FeatureEngineer
    train, holdout : tables
        Each holds the target too. The holdout's is read to score, and by `history` once the
        horizon has passed.
    related : dict of str to table, optional
        The events of both tables, as in `transform`. By default those of `fit`, which a loaded
        set lacks.
    target, time, weights, groups, exposure : str, optional
        Columns of both tables. By default, the run's.
    loss, estimator, scoring, n_jobs
        As in `FeatureEngineer`. The loss, the model and the metric are by default the run's.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from kgfe import FeatureSet
    >>> table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=[*"aby"])
    >>> table["y"] += 3 * table["a"] * table["b"]
    >>> made = FeatureSet("a * b").fit(table[["a", "b"]])
    >>> evaluate(made, table[:200], table[200:], target="y", estimator="linear").gain.percent > 30
    True
    """
    feature_set = fitted_set(feature_set)
    parts = [as_frame(table, feature_set.table_columns_) for table in (train, holdout)]
    for part in parts:
        refuse_empty(part)
    run = restoring.under(restoring.run_on(feature_set, *parts), loss, exposure)
    target = restoring.target_name(run, target)
    run = run.updated(target=target, weights=weights or run.weights, groups=groups or run.groups)
    known, labelled, test = _read_target(run, parts, estimator)
    frame, formats = restoring.fitted_columns(feature_set, parts[0], run)
    later, _ = restoring.fitted_columns(feature_set, parts[1], run, formats)
    if time:
        stated_clock(_split_columns(parts, Structure(clock=(time,)), []), time)

    events = reopened(feature_set, parts[0], parts[0][target], related)
    session, structure = _training_session(feature_set, run, known, frame, time, events)
    session = replace(session, estimator=estimator, scoring=scoring)
    raw, keys = _raw_inputs(session.dataset.inputs, frame, later), keys_of(links_of(feature_set))
    table = Table(_split_columns(parts, structure, keys).frame, events)
    grouping = _both(parts, run.groups, "group")
    splitter = make_splitter(table, raw, known, structure, run.seed, grouping)
    scorer = _Scoring(raw, splitter, session.model, session.metric, test)

    fitting = _known_by_then(splitter, labelled, test)
    # A run learns its shapes beside the raw columns, and a set made by hand without them.
    seen = training_supervision(splitter, fitting, len(frame), raw.undated() if run.id else None)
    new, drift, findings = holdout_features(with_history(feature_set, events), parts, target, seen)
    findings += overlaps(raw, splitter, labelled, test, [table.keys(key).codes for key in keys])
    with workers(n_jobs) as pool:
        fits = [scorer.submit(pool, columns, fitting) for columns in (new[[]], new)]
        before, after = (fit.result() for fit in fits)
        gap = scorer.model_gap(pool, fitting, before, after)
        own = scorer.own_gains(pool, new, fitting, before)
    time = next(iter(structure.clock), None)
    by_period = periods(table.frame[time].iloc[test].reset_index(drop=True)) if time else {}
    return Evaluation(
        target=target,
        task=known.task,
        model=session.model.name,
        metric=scorer.metric.name,
        loss=known.loss,
        exposure=run.exposure,
        train_rows=len(fitting),
        holdout_rows=len(test),
        gap_rows=len(labelled) - len(fitting),
        weighted=run.weights is not None,
        gain=scorer.gain(before, after),
        baseline=scorer.baseline(before, fitting),
        model_gap=gap,
        left_out=dict(session.dataset.left_out),
        yardsticks=scorecard_metrics(known.take(test), before, after),
        time=time,
        periods=[scorer.period(*each, before, after) for each in by_period.items()],
        own_gains=own,
        drift=drift.to_dict(),
        findings=findings + lapses(feature_set, run, len(frame)),
    )


def _read_target(
    run: RunRecord, parts: Sequence[pd.DataFrame], estimator: Any
) -> tuple[Target, Rows, Rows]:
    """The target of both tables, and the rows of each that have any weight."""
    y, weights = _both(parts, run.target, "target"), _both(parts, run.weights, "weight")
    exposure = _both(parts, run.exposure, "exposure")
    target = restoring.target_of(run, y, sum(map(len, parts)), weights, estimator, exposure)
    rows = np.flatnonzero(target.weights > 0)
    train, test = rows[rows < len(parts[0])], rows[rows >= len(parts[0])]
    for own, table in (train, "training table"), (test, "holdout"):
        if len(np.unique(target.values[own])) < 2:
            raise InputError(f"The target has one value only in the {table}.")
    return target, train, test


def _training_session(
    fitted: FeatureSet,
    run: RunRecord,
    both: Target,
    train: pd.DataFrame,
    time: str | None,
    events: RelatedTables | None,
) -> tuple[Session, Structure]:
    """The run on the training table alone, which decides the model's raw columns, and its split."""
    rows = search_rows(both.take(np.arange(len(train))), run.seed)
    own, frame = train.filter(fitted.table_columns_), train.iloc[rows]
    grounding = ground(own, {name: _role(restoring.entry_of(fitted, run, name)) for name in own})
    split = restoring.history_structure_of(run, Table(frame, events), grounding, run.groups)
    split = split or run.known_structure(user_splits=bool(time or run.groups))
    if time and not (split and split.clock == (time,)):
        split = Structure(clock=(time,))
    # A time column that is no input only splits the rows.
    inner = replace(split, clock=()) if split and not set(split.clock) <= set(train) else split
    session = Session(run, both, rows, frame, grounding, structure=inner, events=events)
    return session, split or session.dataset.structure


def _known_by_then(splitter: Splitter, train: Rows, test: Rows) -> Rows:
    """The training rows whose target is known when a later holdout starts."""
    if (times := splitter.times) is None or not splitter.gap:
        return train
    start = np.nanmin(times[test])
    if start < np.nanmax(times[train]):  # no later holdout, which is a finding
        return train
    known = train[times[train] + splitter.gap <= start + 1e-9 * splitter.gap]
    if len(np.unique(splitter.target.values[known])) < 2:
        raise InputError(
            "Too few training targets are known when the holdout starts, given the horizon. "
            "Start the holdout later."
        )
    return known


def _both(parts: Sequence[pd.DataFrame], name: str | None, what: str) -> pd.Series | None:
    if name is None:
        return None
    tables = zip(parts, ("training table", "holdout"), strict=True)
    columns = [restoring.column_of(part, name, what, table) for part, table in tables]
    return pd.concat(columns, ignore_index=True)


def _raw_inputs(inputs: Design, train: pd.DataFrame, holdout: pd.DataFrame) -> Design:
    """The raw columns of both tables, chosen and typed as in the training table's `inputs`."""
    # Categories are spelt as in training, or only the features would know "NORTH" for "North".
    spelt = {name: learn_input(train[name], True, False, None, None) for name in inputs.names}
    both = FittedTable(pd.concat([train, holdout], ignore_index=True), spelt)
    columns: list[tuple[str, Numbers | Keys]] = [
        (name, both.numbers(name) if labels is None else both.keys(name))
        for name, labels in zip(inputs.names, inputs.labels, strict=True)
    ]
    return replace(Design.of(columns, len(both)), timestamps=inputs.timestamps)


def _role(entry: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a column's entry that decides if the model reads it. It needs no ontology."""
    return {key: entry[key] for key in ("description", "role", "exclude") if key in entry}


def _split_columns(parts: Sequence[pd.DataFrame], structure: Structure, keys: list[str]) -> Table:
    kinds = dict.fromkeys([*structure.series, *keys], "key")
    kinds |= dict.fromkeys(structure.entity, "group") | dict.fromkeys(structure.clock, "time")
    frame = pd.DataFrame({name: _both(parts, name, what) for name, what in kinds.items()})
    return Table(with_dates(with_numbers(frame))[0])
