"""A file made ready for `fit`: its target, groups and weights set apart from its inputs."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from kgfe.engine.folds import leaves_split_open
from kgfe.engine.run_record import RunRecord
from kgfe.errors import InputError
from kgfe.features import Feature, FeatureSet, Related, unique
from kgfe.features.applying import read_like
from kgfe.formula.links import EARLIER
from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import ground, read_entries
from kgfe.knowledge.grounding.declarations import Entries, declaring, with_labels
from kgfe.knowledge.grounding.unit_signs import with_signs
from kgfe.review.restoring import target_name
from kgfe.runs.related_files import RelatedFile
from kgfe.search.control import Control, control_for
from kgfe.search.settings import listed
from kgfe.tables.dtypes import with_dates
from kgfe.tables.files import open_source, read_table
from kgfe.tables.reading import Reading, column_named, match_names

if TYPE_CHECKING:
    from kgfe.engineer import FeatureEngineer


@dataclass(frozen=True)
class Training:
    frame: pd.DataFrame
    """Every column of the file, in the rows that have a target."""
    reading: Reading
    target: str
    groups: str | None
    weights: str | None
    dropped: list[str]
    without_target: pd.DataFrame
    """The other rows. They still count as the history of later ones."""
    file: str = ""
    related: Mapping[str, RelatedFile] = field(default_factory=dict)

    @property
    def unlabelled(self) -> int:
        """How many rows were left out for want of a target."""
        return len(self.without_target)

    @property
    def aside(self) -> list[str]:
        """The columns that neither features nor the model may use."""
        return [name for name in (self.groups, self.weights, *self.dropped) if name]

    def fit(
        self,
        engineer: "FeatureEngineer",
        protected: Sequence[str] = (),
        control: Control | None = None,
    ) -> None:
        """Fits the engineer, and records in its set how the file was read, even after Ctrl-C."""
        arguments = self.arguments(engineer, protected)
        engineer.__dict__.pop("feature_set_", None)
        controlled = nullcontext(control) if control else control_for(engineer.verbose)
        try:
            with controlled as under:
                engineer.fit_under(under, *arguments)
        finally:
            if hasattr(engineer, "feature_set_"):
                self.record(found := self._named_apart(engineer.feature_set_))
                engineer.feature_set_ = self.narrow(found)

    def _named_apart(self, feature_set: FeatureSet) -> FeatureSet:
        """Renames each feature that has the name of a column that the search did not see."""
        features: list[Feature] = []
        for feature in feature_set.features_:
            taken = [*self.frame.columns, *(each.name for each in features)]
            features.append(replace(feature, name=unique(feature.name, taken)))
        return feature_set.with_features(features)

    def arguments(self, engineer: "FeatureEngineer", protected: Sequence[str] = ()) -> tuple:
        """X, y, groups and weights. `engineer.columns` is narrowed from the file's to X's.

        Each of `protected` is a column's name, or `column=attribute`.
        """
        names = list(self.frame.columns)
        time = engineer.time and column_named(engineer.time, names, "time column")
        if time == self.target:
            raise InputError(f"The target {time!r} cannot be the time column too.")
        exposure = engineer.exposure and column_named(engineer.exposure, names, "exposure column")
        history, related = _history(engineer.history, names), self._related(engineer)
        keys = {key for table in related.values() for key in _keys(table.on)} | {*_keys(history)}
        if self.target in {exposure, *keys}:
            raise InputError(f"The target {self.target!r} cannot be a key or the exposure too.")
        described = with_labels(read_entries(engineer.columns, names), self.reading)
        described = _protecting(described, protected, names)
        watched, described = self._set_aside(described, engineer) if self.aside else ([], described)
        gone = set(self.aside) - {time, exposure, *keys, *watched}
        for name in set(self.aside) - gone:
            described[name] = declaring(described.get(name, {}), exclude=True)
        X = self.frame.drop(columns=[self.target, *gone])
        if not X.shape[1]:
            raise InputError(f"No column is left to predict {self.target!r} from.")
        columns = {name: entry for name, entry in described.items() if name not in gone}
        if self.reading.signs and not engineer.strict:
            graph = load_graph(listed(engineer.ontologies))
            columns = with_signs(X, columns, self.reading, graph, engineer.description)
        y, positive = self.frame[self.target], engineer.positive
        if y.dtype.kind == "b":  # the file's words were read as flags
            positive = {"true": True, "false": False}.get(str(positive).lower(), positive)
        if history and self.unlabelled:
            earlier = self.without_target.dropna(subset=[time] if time else [])
            related[EARLIER] = Related(earlier[list(X)])
        engineer.set_params(columns=columns, time=time, positive=positive, exposure=exposure)
        engineer.set_params(related=related or None, history=history)
        return X, y, self.frame.get(self.groups), self.frame.get(self.weights)

    def _related(self, engineer: "FeatureEngineer") -> dict[str, Related]:
        """The engineer's tables and those of the files, with keys named as in the main file."""
        tables, names = dict(engineer.related or {}), list(self.frame.columns)
        for name, file in self.related.items():
            table, pairs = file.table, file.table.on or {}
            assert isinstance(pairs, Mapping)
            on = {
                column_named(key, names, "key column in the main table"): pairs[key]
                for key in pairs
            }
            if file.reading.signs and not (engineer.strict or table.long):
                graph = load_graph(listed(engineer.ontologies))
                columns = with_signs(table.data, table.columns, file.reading, graph)
                table = replace(table, columns=columns)
            tables[name] = replace(table, on=on or None)
        return tables

    def _set_aside(self, described: Entries, engineer: Any) -> tuple[list[str], Entries]:
        """The columns set aside that must still decide the split, or the limit on proxies.

        Also returns the entries, in which a protected column's dummies stay protected.
        """
        graph = load_graph(listed(engineer.ontologies))

        def grounded(names: Iterable[str]) -> dict[str, GroundedColumn]:
            frame = with_dates(self.frame[list(dict.fromkeys(names))])[0]
            return ground(frame, {n: described[n] for n in frame if n in described}, graph).columns

        def could_split(name: str, role: str | None) -> bool:
            if role == "time":
                return self.frame[name].notna().all()
            return role == "identifier" and self.frame[name].duplicated().mean() > 0.1

        columns = grounded(self.aside)
        is_open = not (self.groups or engineer.time) and leaves_split_open(engineer.cv)
        watched = [name for name in columns if is_open and could_split(name, columns[name].role)]
        if engineer.max_association is not None:
            watched += [name for name in columns if columns[name].protected]
        if any(column.protected for column in columns.values()):
            for name, column in grounded(self.frame.columns.drop(self.target)).items():
                if column.protected and "protected" not in column.declared:
                    entry = described.get(name, {})
                    guessed = [*entry.get("guessed", ()), "protected"]
                    described[name] = entry | {"protected": column.protected, "guessed": guessed}
        return watched, described

    def record(self, feature_set: FeatureSet) -> None:
        related = {name: file.reading for name, file in self.related.items()}
        feature_set.remember(replace(self.reading, related=related))
        run = RunRecord.read(feature_set.run_).updated(groups=self.groups, weights=self.weights)
        run = run.updated(dropped=self.dropped, unlabelled_rows=self.unlabelled, file=self.file)
        feature_set.run_ = run.to_dict()

    def narrow(self, feature_set: FeatureSet) -> FeatureSet:
        """Take out of the set the columns that were set aside, and only helped to choose folds.

        Later tables then need not have them, and `transform` does not return them.
        """
        run, entries = RunRecord.read(feature_set.run_), feature_set.columns_
        joins = [key for link in run.related.values() for key in (*link["on"], link["cutoff"])]
        spare = set(self.aside).difference([run.exposure, *joins])
        if not (run.structure and run.structure.reason):
            spare.discard(run.time or "")  # the user named it
        if run.max_association is not None:
            spare -= {name for name, entry in entries.items() if entry.get("protected")}
        kept = {name: entry for name, entry in entries.items() if name not in spare}
        feature_set.columns = feature_set.columns_ = kept
        feature_set.set_table([n for n in feature_set.table_columns_ if n not in spare], True)
        return feature_set


def read_training(
    path: str | Path,
    target: str,
    *,
    drop: Iterable[str] = (),
    groups: str | None = None,
    weights: str | None = None,
    reading: Reading | None = None,
    related: Mapping[str, RelatedFile] | None = None,
    history: Any = None,
) -> Training:
    """Reads a file as `kgfe fit` does. The result's `fit(engineer)` searches it.

    Parameters
    ----------
    path : str or Path
    target : str
        The column to predict. Rows where it is missing are left out and counted.
    drop : list of str, optional
        Columns that neither features nor the model may use.
    groups, weights : str, optional
        The columns that hold each row's group and its sample weight.
    reading : Reading, optional
        How the file is written, where that is not to be found from the file.
    related : dict of str to RelatedFile, optional
        The related tables, each from `kgfe.runs.related_files.read_related_file`.
    history : str or list of str, optional
        The engineer's `history`, so that those keys are read exactly as they are written.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     pd.DataFrame({"x": [1, 2, 3], "y": [4, None, 6]}).to_csv(f"{folder}/a.csv", index=False)
    ...     read_training(f"{folder}/a.csv", "y").unlabelled
    1
    """
    reading, dropped = reading or Reading(), listed(drop)
    if dropped:
        with open_source(path, reading, Reading()) as source:
            dropped = columns_named(dropped, source.reading.names, "column to drop named")
    keys = [key for file in (related or {}).values() for key in _keys(file.table.on)]
    frame, reading = read_table(path, reading, spare=dropped, keys=[*keys, *_keys(history)])
    names = list(frame.columns)
    target = column_named(target, names, "target column")
    groups = groups and column_named(groups, names, "groups column")
    weights = weights and column_named(weights, names, "weights column")
    if target in (groups, weights, *dropped):
        raise InputError(f"The target {target!r} cannot be dropped, or hold groups or weights.")
    frame, others = labelled(frame, target)
    file = Path(path).name
    return Training(frame, reading, target, groups, weights, dropped, others, file, related or {})


def read_labelled(
    feature_set: FeatureSet,
    path: str | Path,
    target: str | None = None,
    reading: Reading | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Reads a later file as the one at fit was. Returns what `labelled` does."""
    frame = read_like(feature_set, path, reading)
    target = target_name(RunRecord.read(feature_set.run_), target)
    return labelled(frame, column_named(target, list(frame), f"target column in {path} named"))


def labelled(frame: pd.DataFrame, target: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that have a target, and those that have none."""
    missing = frame[target].isna()
    if missing.all():
        raise InputError(f"The target {target!r} is missing in every row.")
    return (frame[~missing].reset_index(drop=True) if missing.any() else frame), frame[missing]


def columns_named(words: Iterable[str], names: Sequence[str], what: str) -> list[str]:
    """The columns that `words` name. A word may list several, between commas."""
    lists = ([word] if match_names([word], names) else word.split(",") for word in words)
    return list(dict.fromkeys(column_named(name, names, what) for each in lists for name in each))


def _keys(stated: Any) -> list[str]:
    """The main table's columns in an `on` or a `history`."""
    if stated is None or isinstance(stated, bool):
        return []
    return list(map(str, stated if isinstance(stated, Mapping) else listed(stated)))


def _history(stated: Any, names: Sequence[str]) -> Any:
    """The `history` setting, with the file's names. The word true stands for one series."""
    words = _keys(stated)
    if [word.lower() for word in words] == ["true"] and not match_names(words, names):
        return True
    return columns_named(words, names, "history column") or stated or None


def _protecting(described: Entries, protected: Sequence[str], names: list[str]) -> Entries:
    for word in protected:
        has_attribute = "=" in word and not match_names([word], names)
        text, _, attribute = word.rpartition("=") if has_attribute else (word, "", "")
        for name in columns_named([text], names, "column to protect named"):
            entry = described.get(name, {})
            protects = attribute or entry.get("protected") or True
            described[name] = declaring(entry, protected=protects)
    return described
