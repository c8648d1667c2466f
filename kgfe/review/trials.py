"""Formulas made by hand, judged and scored under the conditions of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from kgfe.engine.dataset import search_rows
from kgfe.engine.design import Design
from kgfe.engine.folds import Fold
from kgfe.engine.run_record import RunRecord
from kgfe.engine.values import Supervision
from kgfe.errors import InputError
from kgfe.features import Feature, FeatureSet
from kgfe.features.column_source import require_columns
from kgfe.features.feature import Formulas, read_features
from kgfe.features.feature_set import fitted_set
from kgfe.features.saving import plain
from kgfe.formula import Node, Numbers, Table, columns_of, parse, to_infix, walk
from kgfe.formula.links import tables_of
from kgfe.review import restoring
from kgfe.review.reopening import reopened, with_history
from kgfe.scoring.metrics import Gain, make_metric
from kgfe.scoring.validation import Validator
from kgfe.search.gate import LeakFound, Ruling
from kgfe.search.session import Session
from kgfe.search.study import SearchRecord, Study
from kgfe.search.wording import Wording
from kgfe.tables.frames import as_frame


@dataclass(frozen=True)
class Trial:
    """What became of one formula. `feature` holds its name, unit, grade and explanation."""

    feature: Feature
    accepted: bool
    """It passed the reasoner, and the checks for leaks, bans, proxies and undefined values."""
    rule: str | None = None
    reason: str | None = None
    remedy: str | None = None
    repair: str | None = None
    gain: Gain | None = None

    def to_dict(self) -> dict[str, Any]:
        outcome = {key: value for key, value in vars(self).items() if key != "feature"}
        outcome["gain"] = self.gain and asdict(self.gain)
        verdict = "accepted" if self.accepted else "rejected"
        return plain(self.feature.to_dict() | outcome | {"verdict": verdict})


class Review:
    """Judges and scores formulas under the floor, bans, split, model and metric of a set's run.

    Keep one Review for many questions, since it remembers its predictions.

    Parameters
    ----------
    feature_set : FeatureSet or FeatureEngineer
    X : table
        The training table.
    y, groups, sample_weight : array or column name, optional
        By default, the columns of X that the run names.
    related : dict of str to table, optional
        The events by table, as in `transform`. By default those of `fit`, which a loaded set lacks.
    ontologies, loss, exposure, cv, estimator, scoring, n_jobs
        As in `FeatureEngineer`. Files and objects that the run had must be given again.

    Examples
    --------
    >>> from kgfe import FeatureSet, samples
    >>> sample = samples.load_sample("cholesterol")
    >>> review = Review(FeatureSet([], sample.columns).fit(sample.X), sample.X, sample.y)
    >>> review.judge(sample.unsound).accepted
    False
    """

    def __init__(
        self,
        feature_set: FeatureSet,
        X: Any,
        y: Any = None,
        *,
        related: Mapping[str, Any] | None = None,
        ontologies: Sequence[str | Path] = (),
        groups: Any = None,
        sample_weight: Any = None,
        loss: str | None = None,
        exposure: str | None = None,
        cv: Any = None,
        estimator: Any = None,
        scoring: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.feature_set = feature_set = fitted_set(feature_set)
        self.table = as_frame(X, feature_set.table_columns_)
        run = restoring.under(restoring.run_on(feature_set, self.table), loss, exposure)
        y = self._given(y, "target", run.target, True)
        groups = self._given(groups, "groups", run.groups, run.was_grouped)
        weights = self._given(sample_weight, "weights", run.weights, run.weighted)
        if cv is None and run.own_cv:
            raise InputError(f"The run was split {run.split}. Pass that as cv= again.")
        name = y.name if isinstance(getattr(y, "name", None), str) else run.target
        run = run.updated(target=name, weighted=weights is not None)
        sizes = run.exposure and restoring.column_of(self.table, run.exposure, "exposure")
        target = restoring.target_of(run, y, len(self.table), weights, estimator, sizes)
        rows = search_rows(target, run.seed)
        frame = restoring.fitted_columns(feature_set, self.table.iloc[rows], run)[0]
        self.events = events = reopened(feature_set, self.table, y, related)
        if related is not None and feature_set.state_.links:
            with_history(feature_set, events).compute(
                self.table, related={}
            )  # warns if it is stale
        self.grounding = restoring.grounding_of(feature_set, run, frame, ontologies, events)
        split = restoring.history_structure_of(
            run, Table(frame, events), self.grounding, groups, cv
        )
        session = Session(run, target, rows, frame, self.grounding, groups, cv, estimator, scoring)
        self.session = session = replace(
            session,
            n_jobs=n_jobs,
            structure=split,
            events=events,
            read_all=lambda: restoring.fitted_columns(feature_set, self.table, run)[0],
        )
        self.dataset, self.model, self.metric = session.dataset, session.model, session.metric
        self.gate = session.gate()
        self._predictions: dict[tuple[str, tuple[Node, ...]], Numbers] = {}

    def try_formula(self, formula: str | Node, beside: Formulas = ()) -> Trial:
        """The verdict and, if it passes, its gain over the raw columns and those `beside` them."""
        trial = self.judge(formula)
        if not trial.accepted:
            return trial
        others = _nodes(beside)
        gain = self.gain([*others, trial.feature.formula], others)
        return replace(trial, feature=replace(trial.feature, gain=gain.percent), gain=gain)

    def judge(self, formula: str | Node) -> Trial:
        """As `try_formula`, with no model fitted."""
        node = parse(formula) if isinstance(formula, str) else formula
        grounding = self.grounding.merged
        for name in columns_of(node):
            if name in self.table and name not in grounding.columns:
                raise InputError(f"No feature may use {name!r}: it was not an input of the run.")
        require_columns(columns_of(node), list(grounding.columns))
        for table in tables_of(columns_of(node), grounding.links):
            if not self.events or table not in self.events.tables:
                raise InputError(
                    f"The formula reads the related table {table!r}, which was not given.",
                    f'Give it, as in related={{"{table}": frame}}, or with --related.',
                )
        verdict, fate, reason = self._ruling(node)
        parts = self.gate.discriminator.judge([part for part in walk(node) if part.size])
        feature = Wording(grounding, parts).feature(verdict, agent="user")
        if fate == "rejected":
            repair = to_infix(verdict.repair) if verdict.repair else None
            return Trial(feature, False, verdict.rule, verdict.reason, verdict.remedy, repair)
        return Trial(feature, fate is None, fate, reason)

    def gain(self, formulas: Sequence[Node], over: Sequence[Node] = ()) -> Gain:
        with self.session.validator() as validator:
            before, after = (self.predict(validator, each) for each in (over, formulas))
            return validator.lasting_gain(before, after, self.folds)

    def compare(
        self,
        sets: Mapping[str, FeatureSet | Formulas],
        models: Sequence[Any] = (None,),
        metrics: Sequence[Any] = (None,),
    ) -> pd.DataFrame:
        """A row per set, model and metric, on the same folds. An empty set is the raw columns.

        A set that was searched for on these rows scores higher here than it will on new ones.
        """
        rows, target = [], self.dataset.target
        for estimator in models:
            with self.session.validator(estimator) as validator:
                before = self.predict(validator, [])
                for name, formulas in sets.items():
                    after = self.predict(validator, nodes := _nodes(formulas))
                    for scoring in metrics:
                        metric = self.metric if scoring is None else make_metric(scoring, target)
                        gain = replace(validator, metric=metric).gain(before, after, self.folds)
                        labels = (name, len(nodes), validator.model.name, metric.name)
                        rows.append((*labels, gain.after, gain.percent, gain.standard_error))
        columns = ["set", "features", "model", "metric", "value", "gain", "standard_error"]
        return pd.DataFrame(rows, columns=columns)

    def study(self, feature_set: FeatureSet | None = None) -> Study:
        """What `Report.of` needs for the plots and evidence of a set, such as a curated one."""
        chosen = feature_set or self.feature_set
        with self.session.validator() as validator:
            before, after = (self.predict(validator, _nodes(each)) for each in ((), chosen))
        record = SearchRecord(folds=self.folds, before=before, after=after)
        run = RunRecord.read(chosen.run_)
        return Study(run, self.grounding, record, self.dataset, self.model, self.metric)

    def supervision(self) -> Supervision:
        """What supervised features learn from, in all rows of the table."""
        session, inputs = self.session, self.dataset.inputs.undated()
        if session.read_all and len(session.rows) < len(session.target):
            inputs = Design.from_table(Table(session.read_all()), inputs.names)
        return Supervision.of(session.target, inputs=inputs)

    @cached_property
    def folds(self) -> list[Fold]:
        if not (folds := self.dataset.splitter.split(self.dataset.rows, self.session.fold_count)):
            raise InputError("The rows, groups or times given leave nothing to validate on.")
        return folds

    def _ruling(self, node: Node) -> Ruling:
        try:
            ruling = self.gate.rule([node])[0]
        except LeakFound:
            verdict = self.gate.discriminator.judge([node])[0]
            return Ruling(verdict, "withheld", "It reproduces the target almost exactly: a leak.")
        columns = self.grounding.merged.columns
        excluded = [name for name in columns_of(node) if columns[name].exclude]
        if excluded and not ruling.fate:
            return Ruling(ruling.verdict, "withheld", f"The column {excluded[0]} is excluded.")
        return ruling

    def predict(self, validator: Validator, formulas: Sequence[Node]) -> Numbers:
        key = repr(validator.model), tuple(dict.fromkeys(formulas))
        if key not in self._predictions:
            self._predictions[key] = validator.predict(key[1], self.folds)
        return self._predictions[key]

    def _given(self, values: Any, what: str, column: str | None, needed: bool) -> Any:
        """The values given, or else those of the run's column."""
        if values is None and needed and column is None:
            raise InputError(f"The run's {what} cannot be found by name, and must be given again.")
        values = column if values is None else values
        return restoring.column_of(self.table, values, what) if isinstance(values, str) else values


def _nodes(formulas: FeatureSet | Formulas) -> list[Node]:
    given = formulas.features_ if isinstance(formulas, FeatureSet) else read_features(formulas, ())
    return [feature.formula for feature in given]
