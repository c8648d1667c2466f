"""The transformer that computes given formulas."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from narwhals.dependencies import is_dask_dataframe
from sklearn import get_config
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError

from kgfe.engine.events import RelatedTables
from kgfe.engine.masks import as_stored, has_mask, masked
from kgfe.engine.values import Evaluator
from kgfe.errors import InputError, KgfeError, suggestion
from kgfe.features.column_source import ColumnSource, named, positions_of
from kgfe.features.drift import Drift
from kgfe.features.feature import (
    Formulas,
    features_frame,
    masked_formulas,
    read_entries,
    read_features,
    with_pattern,
    with_units,
)
from kgfe.features.fitted_state import FittedState
from kgfe.features.histories import (
    clock_unit,
    event_entries,
    open_history,
)
from kgfe.features.learning import learn, supervision_for
from kgfe.features.replay import Replay
from kgfe.features.saving import save
from kgfe.formula import Call, Column, to_infix
from kgfe.tables import frames
from kgfe.tables.reading import Reading


class UnfittedError(KgfeError, NotFittedError):
    """A set that is used before `fit`."""


class FeatureSet(TransformerMixin, BaseEstimator):
    """Adds a column for each formula, with statistics that `fit` learns and freezes.

    No reasoner runs here: `kgfe.audit` gives verdicts.

    Parameters
    ----------
    formulas : list or mapping
        Infix or cRPN text, trees or Features. A mapping gives each its name.
    columns : mapping, list or path, optional
        Describes the table. Its `missing_values` and `valid_range` hold inside every formula.
    ontologies : list of paths, optional
        Your own ontologies, where `columns` names their concepts or units.
    related, time, history, horizon : optional
        The related tables and earlier rows that formulas read, as in `FeatureEngineer`.

    Examples
    --------
    >>> import pandas as pd
    >>> loans = pd.DataFrame({"debt": [10.0, 30.0], "income": [100.0, 0.0]})
    >>> FeatureSet({"burden": "debt / income"}).fit(loans).transform(loans)
       debt  income  burden
    0  10.0   100.0     0.1
    1  30.0     0.0     NaN
    """

    def __init__(
        self,
        formulas: Formulas = (),
        columns: Any = None,
        ontologies: Sequence[str | Path] = (),
        *,
        related: Any = None,
        time: str | None = None,
        history: Any = None,
        horizon: Any = None,
    ) -> None:
        self.formulas = formulas
        self.columns = columns
        self.ontologies = ontologies
        self.related, self.time, self.history, self.horizon = related, time, history, horizon

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        date_formats: Mapping[str, str] | None = None,
        dayfirst: bool | None = None,
        events: RelatedTables | None = None,
    ) -> "FeatureSet":
        """Where text leaves a date in doubt, `dayfirst` or a format by column settles it.

        `events` are the related tables, if a search has already opened them.
        """
        X = frames.in_memory(X)
        names = frames.names_of(X)
        frames.refuse_empty(X)
        entries, source = read_entries(self.columns, names), ColumnSource(X, names)
        for name in names:
            if has_mask(name, entries):
                entries[name] = as_stored(source.column(name), entries[name])
        if events is None and (self.related or self.history):
            from kgfe.knowledge.grounding import ground

            clock = {str(self.time): entries.get(str(self.time)) or {}}
            seconds = clock_unit(ground(None, clock), self.time)
            events = open_history(self, X, y, getattr(y, "name", None), seconds)
            entries |= event_entries(self.related, events, entries)
        features = list(map(with_pattern, read_features(self.formulas, names)))
        state = FittedState().keeping(masked_formulas(features, entries), events)
        self.events_ = learn(state, source, entries, events, y, date_formats, dayfirst)
        self.features_ = with_units(features, entries, self.ontologies)
        self.columns_, self.state_ = entries, state
        self.run_: dict[str, Any] = {}
        self.reading_: dict[str, Any] = {}
        self.set_table(names, has_names=not isinstance(X, np.ndarray))
        return self

    def fit_transform(self, X: Any, y: Any = None, **settings: Any) -> Any:
        """As `fit` and `transform`, but no row's own target enters its features."""
        return self.fit(X, y, **settings).transform_training(X, y)

    def transform_training(self, X: Any, y: Any) -> Any:
        """As `transform`, for the rows that the set was fitted on, cross-fitted against `y`."""
        X = self._replay.select(X, self.table_columns_)
        if is_dask_dataframe(X):
            if supervised := self.state_.supervised:
                raise InputError(
                    f"The feature {supervised[0]!r} cannot be cross-fitted on partitions."
                )
            return self.transform(X)
        seen = supervision_for(self.state_, y)
        new = self.state_.compute(self.state_.evaluator(self._replay.inputs(X), seen, self.events_))
        return frames.with_columns(X, self.table_columns_, new)

    def set_table(self, names: list[str], has_names: bool) -> None:
        """Records which columns the tables that it transforms must have."""
        self.table_columns_, self.n_features_in_ = names, len(names)
        if has_names:
            self.feature_names_in_ = np.array(names, dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)

    def remember(self, reading: Reading) -> None:
        """How the files at fit were written, which holds for later files, frames and exports."""
        self.reading_ = reading.to_dict()
        self.state_.remember(reading)

    def transform(self, X: Any, related: Mapping[str, Any] | None = None) -> Any:
        """The fitted columns in fit order, untouched, then the new ones, in X's kind of frame.

        `related` has fresh events by table. Without them, those of `fit` are read.
        """
        self._check_fitted()
        if isinstance(X, Mapping) and not any(map(pd.api.types.is_list_like, X.values())):
            row = self.transform_row(X, related)
            return pd.DataFrame([row]) if self._gives_frames() else row
        X, replay = frames.in_memory(X), self._replay
        own = replay.select(X, self.table_columns_)
        if is_dask_dataframe(own):
            from kgfe.features.partitions import transform_partitions

            return transform_partitions(replay, X, self.events_, related)
        return replay.beside(own, replay.compute(own, self.events_for(X, related)))

    def events_for(self, X: Any, related: Mapping[str, Any] | None = None) -> RelatedTables | None:
        """The related tables that X's rows look back on, sorted and ready."""
        return self._replay.events(X, self.events_, related)

    @property
    def _replay(self) -> Replay:
        self._check_fitted()
        return Replay(self.state_, self.columns_, self.table_columns_)

    def _gives_frames(self) -> bool:
        chosen = getattr(self, "_sklearn_output_config", {})  # by `set_output`
        return chosen.get("transform", get_config()["transform_output"]) != "default"

    def compute(
        self, X: Any, y: Any = None, related: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """Only the new columns, on X's index. X needs only the columns that formulas read.

        With `y`, features that read the target are cross-fitted, as training rows need.
        """
        new = self._replay.compute(X, self.events_for(X, related), y)
        if isinstance(X, pd.DataFrame):
            new.index = X.index
        return new

    def transform_row(
        self, row: Mapping[Any, Any], related: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """As `transform`, for one row of plain values. A missing result is NaN."""
        self._check_fitted()
        self.state_.refuse_history("one row")
        names, values = self.table_columns_, list(row.values())
        positions = positions_of(names, list(map(str, row)), names)
        own = {name: values[position] for name, position in zip(names, positions, strict=True)}
        if self.state_.links:
            return (
                own | self.compute(pd.DataFrame([{**row}]), related=related).to_dict("records")[0]
            )
        return own | self.state_.compute_row(own)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        self._check_fitted()
        names = self.table_columns_
        if input_features is not None:
            given = list(map(str, input_features))
            if hasattr(self, "feature_names_in_") and given != names:
                raise InputError("input_features is not equal to feature_names_in_.")
            if len(given) != len(names):
                raise InputError(f"input_features should have length equal to {len(names)}.")
            names = given
        return np.array([*names, *self.state_.formulas], dtype=object)

    def to_frame(self) -> pd.DataFrame:
        self._check_fitted()
        return features_frame(self.features_)

    def shape_table(self, name: str) -> pd.DataFrame:
        """The look-up table of a feature that is a shape. `attrs` has its information value."""
        self._check_fitted()
        if name not in (shapes := self.state_.shapes):
            raise InputError(f"No feature named {name!r} is a shape.{suggestion(name, shapes)}")
        formula, table = next(f.formula for f in self.features_ if f.name == name), shapes[name]
        assert isinstance(formula, Call)
        frame = table.to_frame(*map(to_infix, formula.args[: len(table.axes)]))
        frame.attrs["information_value"] = table.information_value
        return frame

    def masked_rows(self, X: Any) -> dict[str, int]:
        """For each masked column that formulas read, how many of X's values it rules out."""
        self._check_fitted()

        def count(name: str) -> int:
            frame, read = named(self._replay.select(X, [name]), [name]), self.state_.inputs[name]
            numbers = Evaluator(self.state_.table(frame)).numbers
            ruled_out = np.isnan(numbers(masked(Column(name), self.columns_)))
            if read.missing_days:
                return int((ruled_out & ~np.isnat(read.written_times(frame[name])[0])).sum())
            return int((ruled_out & ~np.isnan(numbers(Column(name)))).sum())

        read = [name for name in self.state_.own_columns if name in self.state_.inputs]
        return {name: count(name) for name in read if has_mask(name, self.columns_)}

    def with_features(
        self, features: Formulas, X: Any = None, y: Any = None, events: RelatedTables | None = None
    ) -> "FeatureSet":
        """A new fitted set. What this one learned stays frozen; X is needed for new formulas."""
        self._check_fitted()
        other, events = copy.deepcopy(self), events or self.events_
        other.features_ = read_features(features, self.table_columns_)
        other.formulas = list(other.features_)
        formulas = masked_formulas(other.features_, self.columns_)
        other.state_ = other.state_.keeping(formulas, events)
        if new := [name for name, formula in formulas.items() if formula not in self.state_.bins]:
            if X is None:
                raise InputError(f"The feature {new[0]!r} is new, so it needs the training table.")
            other.features_ = [with_pattern(f) if f.name in new else f for f in other.features_]
            source = ColumnSource(frames.in_memory(X), self.table_columns_)
            other.events_ = learn(other.state_, source, self.columns_, events, y)
            if self.reading_:
                other.remember(Reading.from_dict(self.reading_))
        return other

    def drift(self, X: Any, related: Mapping[str, Any] | None = None) -> Drift:
        """How X differs from the table at fit. The results for chunks add up with `+`."""
        frame = self._replay.inputs(X)
        return self.state_.drift(self.state_.evaluator(frame, None, self.events_for(X, related)))

    def save(self, path: str | Path) -> None:
        self._check_fitted()
        save(
            path,
            self.features_,
            self.state_,
            run=self.run_,
            table=self.table_columns_,
            named=hasattr(self, "feature_names_in_"),
            columns=self.columns_,
            reading=self.reading_,
        )

    def to_sql(
        self, dialect: str = "duckdb", table: str = "data", related: Mapping[str, str] | None = None
    ) -> str:
        """A query that gives every column of `table`, then the new ones.

        Related tables go by their names, unless `related` maps those to others in the database.
        """
        from kgfe.features.export.sql import to_sql

        self._check_fitted()
        return to_sql(self.state_, self.table_columns_, self.columns_, dialect, table, related)

    def to_python(self) -> str:
        """A module whose `add_features(data, related)` needs pandas and NumPy, and not kgfe."""
        from kgfe.features.export.python import to_python

        self._check_fitted()
        return to_python(self.state_, self.columns_)

    def _check_fitted(self) -> None:
        if not hasattr(self, "state_"):
            raise UnfittedError("This FeatureSet is not fitted yet. Call fit first.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def fitted_set(fitted: Any) -> FeatureSet:
    """The set itself, or that of a FeatureEngineer."""
    found = getattr(fitted, "feature_set_", fitted)
    if not isinstance(found, FeatureSet):
        raise InputError(f"Expected a fitted FeatureSet or FeatureEngineer, not {fitted!r:.60}.")
    found._check_fitted()
    return found


def load(path: str | Path) -> FeatureSet:
    """Reads a set that `FeatureSet.save` wrote. A newer or damaged file is refused.

    Parameters
    ----------
    path : str or Path
        A `features.json` of this release or an earlier one.

    Examples
    --------
    >>> import pandas as pd, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     FeatureSet(["2 * x"]).fit(pd.DataFrame({"x": [1]})).save(f"{folder}/features.json")
    ...     list(load(f"{folder}/features.json").transform_row({"x": 4}).values())
    [4, 8.0]
    """
    from kgfe.features.loading import read

    saved, features, state = read(path)
    loaded = FeatureSet(list(features), copy.deepcopy(saved.columns))
    loaded.features_, loaded.state_, loaded.columns_ = features, state, saved.columns
    loaded.run_, loaded.reading_, loaded.events_ = saved.run, saved.reading, None
    loaded.set_table(saved.table, saved.named)
    return loaded
