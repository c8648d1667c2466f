"""A fitted state at work on a later table in memory, or on one partition of it."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from kgfe.engine.events import RelatedTables
from kgfe.engine.masks import Entries
from kgfe.features.column_source import ColumnSource, named
from kgfe.features.coverage import HistoryWarning
from kgfe.features.fitted_state import FittedState
from kgfe.features.histories import later_history
from kgfe.features.learning import supervision_for
from kgfe.formula import Call, Numbers
from kgfe.formula.links import EARLIER
from kgfe.tables import frames
from kgfe.tables.reading import match_names


class Replay:
    """`columns` are those of the table at fit. It holds no events, so a worker gets it cheaply."""

    def __init__(self, state: FittedState, entries: Entries, columns: list[str]) -> None:
        self.state, self.entries, self.columns = state, entries, columns

    def select(self, X: Any, names: list[str]) -> Any:
        X = frames.in_memory(X)
        if isinstance(X, np.ndarray):
            frames.check_width(X, len(self.columns))
        return ColumnSource(X, self.columns).select(names)

    def inputs(self, X: Any) -> pd.DataFrame:
        """The columns that formulas read."""
        X, names = frames.in_memory(X), self.state.own_columns
        if not names:
            return pd.DataFrame(index=pd.RangeIndex(len(X)))
        return named(self.select(X, names), names)

    def own_events(self, X: Any) -> pd.DataFrame:
        """The inputs, and the target too if later rows read it and X has it."""
        X, link = frames.in_memory(X), self.state.links.get(EARLIER)
        wanted = [link.target] if link and link.own and link.target else []
        found = match_names(
            wanted, [name for name in frames.names_of(X) if name not in self.columns]
        )
        targets = (
            named(ColumnSource(X, []).select(list(found.values())), list(found)) if found else {}
        )
        return self.inputs(X).assign(**targets)

    def events(self, X: Any, held: RelatedTables | None, related: Any) -> RelatedTables | None:
        """The tables that X's rows look back on: the `related` ones, or those `held` from fit."""
        state = self.state
        if not state.links:
            return None
        if related is None and held and not state.has_own_history:
            return held
        own = self.own_events(X) if state.has_own_history else None
        return later_history(state.links, state.inputs, self.entries, held, related, own)

    def compute(
        self,
        X: Any,
        events: RelatedTables | None,
        y: Any = None,
        aggregates: Mapping[Call, Numbers] | None = None,
        is_whole: bool = True,
    ) -> pd.DataFrame:
        """The new columns. It warns of history that is absent, too short or stale."""
        state = self.state
        evaluate = state.evaluator(self.inputs(X), supervision_for(state, y), events, aggregates)
        if events and (found := state.history_findings(evaluate.table, is_whole)):
            warnings.warn(" ".join(each.sentence for each in found), HistoryWarning, stacklevel=3)
        return state.compute(evaluate)

    def beside(self, X: Any, new: pd.DataFrame) -> Any:
        """The fitted columns of X and then the new ones, in X's kind of frame."""
        return frames.with_columns(self.select(X, self.columns), self.columns, new)
