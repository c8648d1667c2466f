"""A visitor's settings for a table. A change makes a new Setup."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from kgfe.app.related_upload import RelatedUpload
from kgfe.app.uploads import Upload
from kgfe.engine.folds import SHUFFLED
from kgfe.engine.run_record import RunRecord, Structure
from kgfe.engine.target import Target
from kgfe.engineer import FeatureEngineer
from kgfe.errors import InputError
from kgfe.features import FeatureSet, Related
from kgfe.knowledge.grounding import Annotation, annotate
from kgfe.knowledge.grounding.declarations import Entries
from kgfe.runs.training import Training, read_training
from kgfe.search.fitting import open_session
from kgfe.search.session import Session
from kgfe.tables.reading import Reading

ROLES = ("target", "groups", "time", "weights", "exposure")
"""The choices that each name one column."""
READ = ("path", "options", "target", "drop", "groups", "weights", "related", "history")
"""The choices that decide how the files are read."""
MAX_RELATED = MAX_ONTOLOGIES = 10


@dataclass(frozen=True)
class Setup:
    path: Upload
    options: Reading
    target: str | None = None
    task: str = "auto"
    drop: tuple[str, ...] = ()
    groups: str | None = None
    time: str | None = None
    weights: str | None = None
    description: str = ""
    columns: Entries = field(default_factory=dict)
    ontologies: Annotated[tuple[Upload, ...], Field(max_length=MAX_ONTOLOGIES)] = ()
    exposure: str | None = None
    loss: str = "auto"
    shuffled: bool = False
    """Whether the rows are taken for independent, whatever they look like."""
    related: Annotated[tuple[RelatedUpload, ...], Field(max_length=MAX_RELATED)] = ()
    history: str | bool | None = None
    horizon: str | None = None
    stamp: str = field(default_factory=lambda: secrets.token_hex(4), init=False, compare=False)
    """Tells which setup a form was drawn from."""

    def said(self) -> dict[str, Any]:
        """The fields that make it."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.init}

    @property
    def choices(self) -> dict[str, Any]:
        """What the first step asks."""
        return {key: getattr(self, key) for key in (*ROLES, "drop", "task", "loss", "description")}

    @cached_property
    def training(self) -> Training:
        assert self.target is not None
        aside: dict[str, Any] = {"drop": self.drop, "groups": self.groups, "weights": self.weights}
        aside |= {
            "related": {each.name: each.file for each in self.related},
            "history": self.history,
        }
        return read_training(self.path, self.target, reading=self.options, **aside)

    @cached_property
    def session(self) -> Session:
        """The run as a search would set it up."""
        engineer = self.engineer()
        return open_session(engineer, *self.training.arguments(engineer))

    @property
    def outcome(self) -> Target:
        return self.session.target

    @cached_property
    def events(self) -> dict[str, Related] | None:
        """The related tables, and with `history`, the rows that have no target."""
        self.training.arguments(engineer := self.engineer())
        return engineer.related

    @cached_property
    def inputs(self) -> tuple[pd.DataFrame, Entries]:
        """The columns that the model reads, and what was said of them."""
        engineer = self.engineer()
        X = self.training.arguments(engineer)[0]
        return X, {name: entry for name, entry in engineer.columns.items() if name in X}

    @cached_property
    def annotation(self) -> Annotation:
        """Annotate the columns that features may use. One that only splits the rows is left out."""
        X, columns = self.inputs
        X = X.drop(columns=self.training.aside, errors="ignore")
        columns = {name: entry for name, entry in columns.items() if name in X}
        return annotate(X, columns, self.ontologies, self.description)

    def changed(self, **said: Any) -> "Setup":
        """Return a changed copy. Only a change to what is read rereads the file."""
        other = replace(self, **said)
        if said.keys().isdisjoint(READ):
            vars(other)["training"] = self.training
        return other

    def on(self, path: Path, options: Reading, names: Mapping[str, str]) -> "Setup":
        """Copy this setup to another table. `names` maps each shared column to its new name."""
        roles: dict[str, Any] = {key: names.get(getattr(self, key)) for key in ROLES}
        drop = tuple(names[name] for name in self.drop if name in names)
        columns = {names[name]: entry for name, entry in self.columns.items() if name in names}
        history = names.get(self.history) if isinstance(self.history, str) else self.history
        related = tuple(filter(None, (each.renamed(names) for each in self.related)))
        roles |= {"history": history, "related": related}
        if roles["time"] is None:
            lookups = tuple(each for each in related if not each.time)
            roles |= {"history": None, "horizon": None, "related": lookups}
        return replace(self, path=path, options=options, drop=drop, columns=columns, **roles)

    def check(self) -> None:
        """Raise now what a search would raise about the target, the columns or the tables."""
        if self.shuffled and (self.groups or self.time):
            raise InputError("Rows cannot be independent and have groups or a time too.")
        _ = self.session, self.annotation

    def engineer(self, **settings: Any) -> FeatureEngineer:
        said = ("task", "loss", "exposure", "description", "columns", "ontologies")
        settings |= {key: getattr(self, key) for key in (*said, "time", "history", "horizon")}
        return FeatureEngineer(cv=SHUFFLED if self.shuffled else None, **settings)

    def empty_set(self) -> FeatureSet:
        """Return an empty fitted set, to which features are added by hand if no search has run."""
        (X, columns), y = self.inputs, self.training.frame[self.target]
        history = {key: getattr(self, key) for key in ("time", "history", "horizon")}
        empty = FeatureSet([], columns, self.ontologies, related=self.events, **history).fit(X, y)
        said = {key: getattr(self, key) for key in ("target", "time", "exposure", "description")}
        run = RunRecord().updated(**said, task=self.outcome.task, loss=self.outcome.loss)
        empty.run_ = (run.updated(structure=Structure()) if self.shuffled else run).to_dict()
        self.training.record(empty)
        return empty
