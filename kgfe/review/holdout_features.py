"""Computes the features of a training table and its holdout, without leaking the holdout."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from kgfe.engine.design import Design
from kgfe.engine.folds import Splitter
from kgfe.engine.values import Supervision
from kgfe.features import FeatureSet
from kgfe.features.column_source import ColumnSource, named
from kgfe.features.drift import Drift
from kgfe.features.learning import learn
from kgfe.formula import Rows
from kgfe.formula.links import EARLIER
from kgfe.formula.tree import reads_target
from kgfe.review.reopening import with_history, with_target

SAME = 0.98
"""The correlation from which a feature that is learned again counts as the saved one."""


def training_supervision(
    both: Splitter, fitting: Rows, rows: int, inputs: Design | None
) -> Supervision:
    """For the first `rows` of both tables, in which only the targets of `fitting` are seen."""
    train = np.arange(rows)
    known = both.target.take(train)
    known = replace(known, weights=known.weights * np.isin(train, fitting))
    return Supervision.of(known, both.clusters[train], inputs and inputs.take(train))


def holdout_features(
    feature_set: FeatureSet,
    parts: Sequence[pd.DataFrame],
    target: str,
    seen: Supervision,
) -> tuple[pd.DataFrame, Drift, list[str]]:
    """The new columns of both tables, the holdout's drift, and any findings.

    Supervised features are learned again from what is `seen`, since the set may have been fitted
    on the holdout too.
    """
    state, names = feature_set.state_, feature_set.state_.own_columns
    link = state.links[EARLIER] if state.has_own_history else None
    train, holdout = (
        with_target(_selected(feature_set, part, names), link, part[target]) for part in parts
    )
    saved = with_history(feature_set, feature_set.events_for(train, {}))
    # `lag` finds the holdout's earlier rows in the table that it is given.
    later = pd.concat([train, holdout], ignore_index=True) if state.history else holdout
    fitted, findings = saved, []
    new = saved.compute(later).tail(len(holdout))
    if state.supervised:
        fitted = _learned_again(saved, train, seen)
        frozen, new = new, fitted.compute(later).tail(len(holdout))
        if other := [name for name in state.supervised if _differ(frozen[name], new[name])]:
            findings.append(
                f"Learned again from the training table, {len(other):,} of the features that read "
                f"the target differ from the saved ones, such as {other[0]}. The gain is theirs."
            )
    both = pd.concat([fitted.compute(train, seen), new], ignore_index=True)
    return both, saved.drift(holdout), findings


def _learned_again(saved: FeatureSet, train: pd.DataFrame, seen: Supervision) -> FeatureSet:
    fitted, state = copy.copy(saved), saved.state_
    blind = {call: found for call, found in state.statistics.items() if not reads_target(call)}
    fitted.state_ = replace(state, statistics=blind)
    source = ColumnSource(train, state.own_columns)
    learn(fitted.state_, source, saved.columns_, saved.events_, seen)
    return fitted


def _differ(saved: pd.Series, new: pd.Series) -> bool:
    if saved.dtype.kind != "f" or saved.nunique() < 2 or new.nunique() < 2:
        return not saved.equals(new)
    return bool(saved.corr(new) < SAME)


def _selected(feature_set: FeatureSet, table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    if not names:
        return pd.DataFrame(index=pd.RangeIndex(len(table)))
    return named(ColumnSource(table, feature_set.table_columns_).select(names), names)
