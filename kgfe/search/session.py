"""Sets up a run on a table, in the same way for `fit`, `Review` and `evaluate`."""

import numbers
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from typing import Any

import pandas as pd

from kgfe.diagnostics.leaks import LeakCheck
from kgfe.discriminator.judge import Discriminator
from kgfe.engine.dataset import Dataset, make_dataset, masked_table
from kgfe.engine.events import RelatedTables
from kgfe.engine.folds import FOLDS, leaves_split_open, read_cv
from kgfe.engine.run_record import LeftOut, RunRecord, Structure
from kgfe.engine.target import Target, per_row
from kgfe.engine.values import Origin
from kgfe.errors import InputError
from kgfe.formula import OPERATORS, Rows, Table, parse, to_infix
from kgfe.formula.operators.shapes import DIRECTIONS
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.grounding.declarations import Entry
from kgfe.knowledge.grounding.missing_codes import plain_codes
from kgfe.models.choosing import NAMED_MODELS, Model, make_model
from kgfe.scoring.metrics import CUSTOM_SCORER, Metric, make_metric
from kgfe.scoring.validation import Validator
from kgfe.scoring.workers import workers
from kgfe.search.gate import Gate


@dataclass(frozen=True)
class Session:
    """A run's description with a table. Each part is built when it is first needed."""

    run: RunRecord
    target: Target
    """Of all rows of the user's table, as `groups` and the folds in `cv` are."""
    rows: Rows
    """The rows to work on."""
    frame: pd.DataFrame
    """The input columns in those rows."""
    grounding: Grounding

    # What a record cannot hold, or what the user gives in place of the recorded.
    groups: Any = None
    cv: Any = None
    estimator: Any = None
    scoring: Any = None
    structure: Structure | None = None
    n_jobs: int | None = -1
    read_all: Callable[[], pd.DataFrame] | None = None
    """Gives `frame` for all rows of the user's table, which hold the history of those sampled."""
    events: RelatedTables | None = None

    @cached_property
    def model(self) -> Model:
        if self.estimator is None and self.run.model not in NAMED_MODELS:
            raise InputError(
                f"The run's model was {self.run.model}, which a saved set does not hold. Pass it "
                f"as estimator= in Python, or choose one of {', '.join(NAMED_MODELS)}."
            )
        estimator = self.run.model if self.estimator is None else self.estimator
        return make_model(estimator, self.target, self.run.seed)

    @cached_property
    def metric(self) -> Metric:
        if self.scoring is None and self.run.metric == CUSTOM_SCORER:
            raise InputError("The run had a scorer of your own. Pass it again, or name a metric.")
        return make_metric(self.run.metric if self.scoring is None else self.scoring, self.target)

    @property
    def fold_count(self) -> int:
        return int(self.cv) if isinstance(self.cv, numbers.Integral) else max(self.run.folds, FOLDS)

    @cached_property
    def dataset(self) -> Dataset:
        """With the columns that the run's model had, and no others."""
        run, dataset = self._swept_run, self._whole_dataset
        leaking: dict[str, LeftOut] = dict.fromkeys(sorted(run.leaking_columns), "leak")
        dataset = dataset.without({**leaking, **run.left_out})
        if (read := self.read_all) and len(self.rows) < len(self.target):
            whole = cache(lambda: masked_table(Table(read()), self.grounding, self.events))
            dataset = replace(dataset, origin=Origin(whole, self.rows))
        return dataset.with_timestamps() if run.timestamps_left_out == [] else dataset

    def gate(self, enforce: bool = True, operators: Iterable[str] = OPERATORS) -> Gate:
        """A new gate with the run's floor, bans and leaks. Only this starts the reasoner."""
        discriminator = Discriminator(self.grounding.merged, self.run.min_grade, self.run.allowed)
        return Gate(
            self.dataset,
            self.grounding,
            discriminator,
            enforce,
            frozenset(operators).difference(self.run.banned),
            # Any model must already cope with missing values if the table has some.
            allows_gaps=self.model.takes_missing or bool(self.frame.isna().any(axis=None)),
            allowed_leaks=self.run.allowed_leaks,
            max_association=self.run.max_association,
            monotone={name: DIRECTIONS[way] for name, way in self.run.monotone.items()},
            leaks=list(map(parse, self._swept_run.leaks or ())),
        )

    @contextmanager
    def validator(self, estimator: Any = None) -> Iterator[Validator]:
        """For the run's model, or another one."""
        seed = self.run.seed
        model = self.model if estimator is None else make_model(estimator, self.target, seed)
        with workers(self.n_jobs) as pool:
            yield Validator(self.dataset, model, self.metric, pool)

    def record(self, run: RunRecord, gate: Gate) -> RunRecord:
        """`run`, with how this session validated, and what `gate` kept from the model."""
        dataset, tables = gate.dataset, self.events.tables if self.events else {}
        related = {name: asdict(e.link) | {"rows": len(e.frame)} for name, e in tables.items()}
        return run.updated(
            target=self.run.target,
            task=self.target.task,
            classes=list(self.target.classes),
            loss=self.target.loss,
            exposure=self.run.exposure,
            related={**run.related, **related},
            model=self.model.name,
            metric=self.metric.name,
            rows=len(self.target),
            searched_rows=len(self.rows),
            weighted=self.run.weighted,
            grouped=self.groups is not None,
            split=dataset.splitter.describe(),
            own_cv=dataset.splitter.cv is not None,
            structure=dataset.structure,
            time=next(iter(dataset.structure.clock), None),
            left_out=dict(dataset.left_out),
            leaks=list(map(to_infix, gate.leaks)),
        )

    @cached_property
    def _whole_dataset(self) -> Dataset:
        count, groups = len(self.target), self.groups
        user_splits = groups is not None or not leaves_split_open(self.cv)
        return make_dataset(
            self.frame,
            self.target.take(self.rows),
            self.grounding,
            seed=self.run.seed,
            groups=None if groups is None else per_row(groups, count, "The groups").iloc[self.rows],
            structure=self.structure or self.run.known_structure(user_splits),
            cv=read_cv(self.cv, self.rows, count),
            events=self.events,
        )

    @cached_property
    def _swept_run(self) -> RunRecord:
        """The run with its leaks, which for a set made by hand are looked for here."""
        if self.run.leaks is not None:
            return self.run
        leaks = LeakCheck(self._whole_dataset).sweep(self._whole_dataset.inputs.names)
        return self.run.updated(leaks=list(map(to_infix, leaks)))


def target_codes(target: Target, entry: Entry, strict: bool) -> list[float]:
    """The target's codes for an unknown value: those declared, or else plain ones such as -999."""
    if target.classes or (strict and "missing_values" not in entry):
        return []
    if "missing_values" in entry:
        return list(map(float, entry["missing_values"]))
    return list(plain_codes(pd.Series(target.values), entry.get("description", "")))
