"""The column to predict, checked and coded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from kgfe.engine.objective import LOSSES, POWERS, Objective, objective_for
from kgfe.errors import InputError, suggestion
from kgfe.formula.arrays import Numbers, Rows, as_numbers, label

TASKS = ("auto", "regression", "classification")
POSITIVE_WORDS = ("1", "true", "t", "yes", "y", "positive")
MAX_CLASSES = 100
MAX_CLASSES_GUESSED = 10
MAX_TYPICAL_COUNT = 20
"""Whole numbers whose median, zeros apart, is greater are taken for amounts."""


@dataclass(frozen=True)
class Target:
    """Classes are coded as positions in `classes`; of two, the positive one is the last."""

    values: Numbers
    weights: Numbers
    classes: tuple[str, ...] = ()
    loss: str | None = None

    @property
    def task(self) -> str:
        return "classification" if self.classes else "regression"

    @property
    def objective(self) -> Objective:
        return objective_for(len(self.classes), self.loss)

    @property
    def codes(self) -> Rows:
        return self.values.astype(np.intp)

    @property
    def strata(self) -> Rows | None:
        """Each row's class, or under a loss for rare events, whether it has any."""
        if self.loss in ("poisson", "tweedie") and not self.values.all():
            return (self.values > 0).astype(np.intp)
        return self.codes if self.classes else None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Rows) -> "Target":
        return replace(self, values=self.values[rows], weights=self.weights[rows])

    def ignoring(self, codes: Sequence[float]) -> "Target":
        """With no weight on the rows whose value is a code for unknown."""
        unknown = np.isin(self.values.astype(np.float32), np.array(codes, np.float32))
        return replace(self, weights=self.weights * ~unknown)

    def under(self, loss: str | None, exposure: Any = None) -> "Target":
        """With one of `LOSSES`, and with each row's exposure as an offset.

        The values become rates, and the weights make that the same model as an offset does.
        """
        if loss not in (*LOSSES, None):
            raise InputError(f"The loss is one of {', '.join(LOSSES)}, not {loss!r}.")
        if self.classes:
            if loss not in ("auto", None) or exposure is not None:
                raise InputError("A loss or an exposure needs a target of numbers, not classes.")
            return self
        values = self.values[self.weights > 0]
        loss = _usual_loss(values, exposure is not None) if loss == "auto" else loss or "squared"
        if loss in POWERS and (bad := int(np.sum(values <= 0 if loss == "gamma" else values < 0))):
            what = "zero or negative" if loss == "gamma" else "negative"
            raise InputError(f"The {loss} loss cannot take a target that is {what} in {bad} rows.")
        if exposure is None:
            return replace(self, loss=loss)
        if loss not in POWERS:
            raise InputError(f"An exposure needs one of the losses {', '.join(POWERS)}.")
        sizes = _numbers(per_row(exposure, len(self), "The exposure"), "The exposure")
        if bad := int(np.sum((sizes < 0) | (sizes == 0) & (self.values * self.weights > 0))):
            raise InputError(
                f"The exposure is negative, or zero though the target is not, in {bad} rows."
            )
        weights = _weights(self.weights * (sizes > 0) * sizes ** (2 - POWERS[loss]), len(self))
        rates = np.where(weights > 0, self.values / np.where(sizes > 0, sizes, 1), 0)
        return replace(self, values=rates, weights=weights, loss=loss)

    def matrix(self) -> Numbers:
        """What a model predicts: the value, or an indicator for each class."""
        return np.eye(len(self.classes))[self.codes] if self.classes else self.values[:, None]

    def average(self) -> Numbers:
        return np.average(self.matrix(), axis=0, weights=self.weights)

    def error(self, predicted: Numbers) -> float:
        """The objective's default metric: log loss, deviance or mean absolute error."""
        errors = self.objective.errors(self.values, predicted)
        return float(np.average(errors, weights=self.weights))


def read_target(
    y: Any,
    rows: int,
    task: str = "auto",
    weights: Any = None,
    positive: Any = None,
    counts: bool = False,
) -> Target:
    """Checks and codes `y`. If it holds `counts`, a few whole numbers are not taken for classes."""
    if task not in TASKS:
        raise InputError(f"The task is one of {', '.join(TASKS)}, not {task!r}.")
    if y is None:
        raise InputError("kgfe requires y to be passed, but the target y is None.")
    column = per_row(y, rows, "The target")
    if missing := int(column.isna().sum()):
        raise InputError(f"The target is missing (NaN) in {missing} of {rows} rows: drop them.")
    if column.nunique() < 2:
        raise InputError("The target has 1 class or value only, so there is nothing to predict.")
    guessed = task == "auto" and _looks_like_classes(column, counts)
    classes = _classes(column) if task == "classification" or guessed else ()
    if positive is not None:
        classes = _positive_last(classes, positive)
    what = "The target of a regression"
    values = code_classes(column, classes) if classes else _numbers(column, what)
    return Target(values, _weights(weights, rows), classes)


def per_row(values: Any, rows: int, what: str) -> pd.Series:
    """One value for each row, matched by position."""
    if isinstance(values, str):
        raise InputError(f"{what} must be a column's values, not the name {values!r}.")
    if hasattr(values, "npartitions"):
        values = values.compute()
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if not isinstance(values, pd.Series):
        array = np.asarray(values, dtype=object if isinstance(values, list) else None)
        if array.dtype.names:
            raise InputError(f"{what} must be one column, not {' and '.join(array.dtype.names)}.")
        if array.ndim == 0 or array.size != len(array):
            raise InputError(f"{what} must be one column of values, not of shape {array.shape}.")
        values = pd.Series(array.ravel())
    if len(values) != rows:
        raise InputError(f"{what} has {len(values)} values, but the table has {rows} rows.")
    values = values.reset_index(drop=True).infer_objects()
    return pd.Series(as_numbers(values)) if infer_dtype(values) == "decimal" else values


def code_classes(column: pd.Series, classes: tuple[str, ...]) -> Numbers:
    codes, distinct = pd.factorize(column)
    if unknown := [value for value in distinct if label(value) not in classes]:
        raise InputError(f"The target has the class {label(unknown[0])!r}, unseen at fit.")
    return np.array([classes.index(label(value)) for value in distinct], dtype=float)[codes]


def _usual_loss(values: Numbers, exposed: bool) -> str:
    """Poisson for a count that is mostly zero or has an exposure. Tweedie for an exposed amount."""
    whole = values.min() >= 0 and values.any() and not np.any(values % 1)
    if exposed:
        return "poisson" if whole and _is_small(values) else "tweedie"
    return "poisson" if whole and np.mean(values == 0) > 0.5 and _is_small(values) else "squared"


def _is_small(values: Numbers) -> bool:
    rare = np.mean(values == 0) > 0.5
    return not rare or bool(np.median(values[values > 0]) <= MAX_TYPICAL_COUNT)


def _looks_like_classes(column: pd.Series, counts: bool) -> bool:
    if column.dtype.kind not in "iuf":
        return column.dtype.kind not in "mM"
    distinct = column.unique()
    few = not counts and len(distinct) <= min(MAX_CLASSES_GUESSED, len(column) / 5)
    return len(distinct) == 2 or (few and all(float(value).is_integer() for value in distinct))


def _classes(column: pd.Series) -> tuple[str, ...]:
    distinct = pd.factorize(column, sort=column.dtype.kind in "biuf")[1]
    if len(distinct) > min(MAX_CLASSES, max(len(column) / 2, 10)):
        raise InputError(
            f"The target has {len(distinct):,} classes in {len(column):,} rows, such as "
            f"{label(distinct[0])!r}. Is it an identifier, or a number for a regression?"
        )
    classes = tuple(dict.fromkeys(map(label, distinct)))
    if column.dtype.kind in "biuf":
        return classes
    if len(classes) != 2:
        return tuple(sorted(classes))
    # Unless a label such as "yes" names the event, it is the rarer class.
    named = [text for text in sorted(classes) if text.lower() in POSITIVE_WORDS]
    rarer = column.value_counts().loc[lambda n: n > 0].idxmin()
    return _positive_last(classes, named[0] if named else rarer)


def _positive_last(classes: tuple[str, ...], positive: Any) -> tuple[str, ...]:
    if len(classes) != 2:
        raise InputError("A positive class needs a target with two classes.")
    if (chosen := label(positive)) not in classes:
        raise InputError(f"The target has no class {chosen!r}.{suggestion(chosen, classes)}")
    return tuple(sorted(classes, key=chosen.__eq__))


def _numbers(column: pd.Series, what: str) -> Numbers:
    try:
        values = as_numbers(column)
    except (ValueError, TypeError) as error:
        raise InputError(f"{what} must hold numbers: {error}") from error
    if bad := int(np.isnan(values).sum()):
        raise InputError(f"{what} is missing or infinite in {bad} rows.")
    return values


def _weights(weights: Any, rows: int) -> Numbers:
    if weights is None:
        return np.ones(rows)
    values = _numbers(per_row(weights, rows, "The sample weight"), "The sample weight")
    if values.min() < 0 or not values.any():
        raise InputError("Sample weights cannot be negative, or all zero.")
    return values / values[values > 0].mean()
