"""How rows are split, at every stage."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit

from kgfe.errors import InputError
from kgfe.formula.values import Numbers, Rows
from kgfe.scoring.target import Target

MIN_DISTINCT_ROWS = 50


class Fold(NamedTuple):
    train: Rows
    test: Rows


@dataclass(frozen=True)
class Splitter:
    """Splits any subset of the rows in the way that the user asked for."""

    target: Target
    clusters: Rows
    """Rows that share a number stay together: a group, or copies of one row."""
    seed: int
    groups: Rows | None = None
    times: Numbers | None = None
    cv: Any = None
    """The user's scikit-learn splitter, or a list of their folds."""

    def split(self, rows: Rows, count: int) -> list[Fold]:
        if self.cv is not None:
            folds = self._users(rows)
        elif self.times is not None:
            folds = self._forward(rows, count)
        else:
            folds = self._shuffled(rows, count)
        return [fold for fold in folds if len(fold.train) > 1 and len(fold.test)]

    def describe(self) -> str:
        if self.cv is not None:
            return "as given" if isinstance(self.cv, list) else f"by {type(self.cv).__name__}"
        order = "forward in time" if self.times is not None else "shuffled"
        return f"{order}, {'duplicate rows' if self.groups is None else 'groups'} kept together"

    def _shuffled(self, rows: Rows, count: int) -> list[Fold]:
        _, first, member = np.unique(self.clusters[rows], return_index=True, return_inverse=True)
        order = np.random.default_rng(self.seed).permutation(len(first))
        if self.target.classes:
            order = order[np.argsort(self.target.codes[rows[first]][order], kind="stable")]
        part = (np.argsort(order) % count)[member]
        return [Fold(rows[part != index], rows[part == index]) for index in range(count)]

    def _forward(self, rows: Rows, count: int) -> list[Fold]:
        """The later half is cut into periods, each predicted from all that came before it."""
        assert self.times is not None
        times = self.times[rows]
        starts = np.unique(np.quantile(times, np.linspace(0.5, 1, count + 1)[:-1], method="higher"))
        folds = []
        for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
            train, test = rows[times < start], rows[(times >= start) & (times < end)]
            if self.groups is not None:
                test = test[~np.isin(self.groups[test], self.groups[train])]
            folds.append(Fold(train, test))
        return folds

    def _users(self, rows: Rows) -> list[Fold]:
        if isinstance(self.cv, list):
            folds = [Fold(*(np.intersect1d(part, rows) for part in fold)) for fold in self.cv]
            if any(len(fold.train) and len(fold.test) for fold in folds):
                return folds
            # Given folds cannot be cut again. Row order is the cut that is safe for time series.
            ordered = Splitter(self.target, self.clusters, self.seed, None, self._first_seen())
            return ordered.split(rows, 1)
        groups = {} if self.groups is None else {"groups": self.groups[rows]}
        try:
            parts = self.cv.split(rows[:, None], self.target.values[rows], **groups)
            return [Fold(rows[train], rows[test]) for train, test in parts]
        except ValueError as error:
            name = type(self.cv).__name__
            raise InputError(f"{name} cannot split {len(rows)} rows: {error}") from error

    def _first_seen(self) -> Numbers:
        return pd.factorize(self.clusters)[0].astype(float)


def copies(inputs: Numbers) -> Rows:
    """A number for each row, shared by its duplicates."""
    codes, distinct = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(inputs), index=False))
    # With so few distinct rows, repeats are the population and not an accident of the file.
    return codes if len(distinct) >= MIN_DISTINCT_ROWS else np.arange(len(inputs))


def read_cv(cv: Any, kept: Rows, rows: int) -> Any:
    """The user's `cv` for a Splitter over the `kept` rows of the table."""
    if cv is None or isinstance(cv, int | np.integer):
        if cv is not None and cv < 2:
            raise InputError(f"cv needs at least 2 folds, not {cv}.")
        return None
    if isinstance(cv, PredefinedSplit):
        cv = cv.split()
    if isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
        raise InputError("cv is a number of folds, a scikit-learn splitter or a list of folds.")
    if hasattr(cv, "split"):
        return cv
    everything = np.arange(rows)
    return [[np.flatnonzero(np.isin(kept, everything[part])) for part in fold] for fold in cv]
