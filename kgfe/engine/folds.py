"""How rows are split, at every stage."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit

from kgfe.engine.target import Target
from kgfe.errors import InputError
from kgfe.formula.arrays import Numbers, Rows

FOLDS = 3
MIN_DISTINCT_ROWS = 50
SHUFFLED = "shuffled"
"""The `cv` that takes rows for independent, whatever they look like."""
JACKKNIFE_BLOCKS = 30
PERIODS = (3, 12)


class Fold(NamedTuple):
    train: Rows
    test: Rows


@dataclass(frozen=True)
class Splitter:
    """Splits any subset of the rows, always in the same way."""

    target: Target
    clusters: Rows
    """Rows that share a number stay together: a group, or copies of one row."""
    seed: int
    groups: Rows | None = None
    times: Numbers | None = None
    cv: Any = None
    """The user's scikit-learn splitter, or a list of their folds."""
    together: str = "duplicate rows"
    """What the clusters are, in words."""
    gap: float = 0.0
    """How long until a row's target is known. No fold trains on one that is not."""

    @property
    def is_dependent(self) -> bool:
        """Whether rows share entities or periods, and so say less than their number suggests."""
        return self.groups is not None or self.times is not None

    def split(self, rows: Rows, count: int) -> list[Fold]:
        if self.cv is not None:
            folds = self._users(rows)
            self._refuse_split_groups(folds)
        elif self.times is not None:
            folds = self._forward(rows, count)
        else:
            part = self._parts(rows, count)
            folds = [Fold(rows[part != index], rows[part == index]) for index in range(count)]
        return [fold for fold in folds if len(fold.train) > 1 and len(fold.test)]

    def describe(self) -> str:
        if self.cv is not None:
            return "as given" if isinstance(self.cv, list) else f"by {type(self.cv).__name__}"
        order = "forward in time" if self.times is not None else SHUFFLED
        if self.gap and self.times is not None:
            order += " with a gap for the horizon"
        return f"{order}, {self.together} kept together" if self.together else order

    def blocks(self, rows: Rows) -> list[Rows]:
        """Blocks of rows for a jackknife, cut in several ways: by cluster, and by period."""
        ways = [np.unique(self.clusters[rows], return_inverse=True)[1] % JACKKNIFE_BLOCKS]
        if self.times is not None:
            shares = pd.Series(self.times[rows]).rank(method="min", na_option="top") - 1
            ways += [(shares.to_numpy() * count / len(rows)).astype(np.intp) for count in PERIODS]
        return ways

    def _parts(self, rows: Rows, count: int) -> Rows:
        """A random part for each row's cluster, with the classes shared out evenly."""
        _, first, member = np.unique(self.clusters[rows], return_index=True, return_inverse=True)
        order = np.random.default_rng(self.seed).permutation(len(first))
        if self.target.classes:
            order = order[np.argsort(self.target.codes[rows[first]][order], kind="stable")]
        return (np.argsort(order) % count)[member]

    def _forward(self, rows: Rows, count: int) -> list[Fold]:
        """The later half is cut into periods, each predicted from all that came before it.

        A group with rows on both sides of a period's start is tested in one fold, which then does
        not train on it, and is only trained on in the others.
        """
        assert self.times is not None
        times, shares = self.times[rows], np.linspace(0.5, 1, count + 1)[:-1]
        starts = np.unique(np.nanquantile(times, shares, method="higher"))
        part, folds = self._parts(rows, max(len(starts), 2)), []
        for index, (start, end) in enumerate(zip(starts, [*starts[1:], np.inf], strict=True)):
            train = (times < start) & (times + self.gap <= start + 1e-9 * self.gap)
            test = (times >= start) & (times < end)
            if self.groups is not None:
                groups = self.groups[rows]
                on_both = np.isin(groups, np.intersect1d(groups[train], groups[test]))
                train &= ~(on_both & (part == index))
                test &= ~(on_both & (part != index))
            folds.append(Fold(rows[train], rows[test]))
        return folds

    def _users(self, rows: Rows) -> list[Fold]:
        if isinstance(self.cv, list):
            folds = [Fold(*(np.intersect1d(part, rows) for part in fold)) for fold in self.cv]
            if any(len(fold.train) and len(fold.test) for fold in folds):
                return folds
            # Given folds cannot be cut again. Row order is the cut that is safe for time series.
            first_seen = pd.factorize(self.clusters)[0].astype(float)
            return Splitter(self.target, self.clusters, self.seed, times=first_seen).split(rows, 1)
        groups = {} if self.groups is None else {"groups": self.groups[rows]}
        try:
            parts = self.cv.split(rows[:, None], self.target.values[rows], **groups)
            return [Fold(rows[train], rows[test]) for train, test in parts]
        except ValueError as error:
            name = type(self.cv).__name__
            raise InputError(f"{name} cannot split {len(rows)} rows: {error}") from error

    def _refuse_split_groups(self, folds: list[Fold]) -> None:
        groups = self.groups
        if groups is not None and any(np.isin(groups[b], groups[a]).any() for a, b in folds):
            raise InputError(
                f"The folds {self.describe()} put rows of one group in both training and test, "
                "so the gain would be too high. Use a splitter that takes groups, such as "
                "GroupKFold, or leave cv out."
            )


def copies(inputs: Numbers | pd.DataFrame) -> Rows:
    """A number for each row, shared by its duplicates."""
    codes, distinct = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(inputs), index=False))
    # With so few distinct rows, repeats are natural, and keeping them together would spoil folds.
    return codes if len(distinct) >= MIN_DISTINCT_ROWS else np.arange(len(inputs))


def leaves_split_open(cv: Any) -> bool:
    """Whether `cv` says at most how many folds there are, and not how they are cut."""
    return cv is None or isinstance(cv, int | np.integer)


def read_cv(cv: Any, kept: Rows, rows: int) -> Any:
    """The user's `cv` for a Splitter over the `kept` rows of the table."""
    if isinstance(cv, int | np.integer) and cv < 2:
        raise InputError(f"cv needs at least 2 folds, not {cv}.")
    if leaves_split_open(cv) or (isinstance(cv, str) and cv == SHUFFLED):
        return None
    if isinstance(cv, PredefinedSplit):
        cv = cv.split()
    if isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
        raise InputError(
            f"cv is a number of folds, {SHUFFLED!r}, a scikit-learn splitter or a list of folds."
        )
    if hasattr(cv, "split"):
        return cv
    everything = np.arange(rows)
    return [[np.flatnonzero(np.isin(kept, everything[part])) for part in fold] for fold in cv]
