"""Columns as a model takes them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kgfe.engine.folds import Fold
from kgfe.engine.target import Target
from kgfe.formula.arrays import Keys, Numbers, Rows, Table

MAX_LEVELS = 50
NUMERIC_OBJECTS = {"floating", "integer", "mixed-integer-float", "decimal", "date", "datetime"}


@dataclass(frozen=True)
class Design:
    """A matrix in which a category is the position of its label, and NaN is missing."""

    matrix: Numbers
    names: tuple[str, ...]
    labels: tuple[list[str] | None, ...]
    timestamps: tuple[str, ...] = ()
    """The columns that date the rows, whose trend would mislead a linear model on later ones."""

    @classmethod
    def of(cls, columns: Sequence[tuple[str, Numbers | Keys]], rows: int) -> "Design":
        matrix = np.empty((rows, len(columns)))
        labels: list[list[str] | None] = []
        for index, (_, values) in enumerate(columns):
            if isinstance(values, Keys):
                ordered = sorted(values.labels)
                labels.append(ordered)
                values = values.look_up({text: at for at, text in enumerate(ordered)}, np.nan)
            else:
                labels.append(None)
            matrix[:, index] = values
        # Beyond this, models that compute in single precision overflow.
        matrix[np.abs(matrix) > 1e30] = np.nan
        return cls(matrix, tuple(name for name, _ in columns), tuple(labels))

    @classmethod
    def from_table(cls, table: Table, names: Iterable[str]) -> "Design":
        return cls.of([(name, as_typed(table, name)) for name in names], len(table))

    @property
    def categorical(self) -> list[int]:
        return [index for index, labels in enumerate(self.labels) if labels is not None]

    def take(self, rows: Rows) -> "Design":
        return replace(self, matrix=self.matrix[rows])

    def without(self, names: Collection[str]) -> "Design":
        kept = [at for at, name in enumerate(self.names) if name not in names]
        if len(kept) == len(self.names):
            return self
        left, labels = tuple(self.names[at] for at in kept), tuple(self.labels[at] for at in kept)
        return Design(self.matrix[:, kept], left, labels, self.timestamps)

    def undated(self) -> "Design":
        """Without the timestamps, as a linear model gets it."""
        return self.without(self.timestamps)

    def beside(self, other: "Design") -> "Design":
        matrix = np.hstack([self.matrix, other.matrix])
        return Design(matrix, self.names + other.names, self.labels + other.labels, self.timestamps)

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.matrix, columns=self.names)
        for index in self.categorical:
            codes = np.nan_to_num(self.matrix[:, index], nan=-1).astype(int)
            frame[self.names[index]] = pd.Categorical.from_codes(codes, self.labels[index])
        return frame


def as_typed(table: Table, name: str) -> Numbers | Keys:
    """A column as numbers if it holds numbers or dates, and otherwise as categories."""
    column = table.frame[name]
    kind = pd.api.types.infer_dtype(column) if column.dtype == object else None
    numeric = column.dtype.kind in "biufmM" or kind in NUMERIC_OBJECTS
    return table.numbers(name) if numeric else table.keys(name)


def complete(train: Design, *others: Design, one_hot: bool) -> list[Numbers]:
    """Standardised matrices without gaps: medians and indicators, learned from `train`."""
    rows = len(train.matrix)
    stacked = np.vstack([part.matrix for part in (train, *others)])
    columns: list[np.ndarray] = [np.zeros(len(stacked))] * (not train.names)
    for column, labels in zip(stacked.T, train.labels, strict=True):
        gaps = np.isnan(column)
        if labels is not None:
            codes = np.where(gaps, 0, column + 1).astype(np.intp)
            columns += [codes == code for code in commonest(codes[:rows])] if one_hot else [codes]
        elif gaps.any():
            known = column[:rows][~gaps[:rows]]
            columns.append(np.where(gaps, np.median(known) if len(known) else 0, column))
            columns += [gaps] * (len(known) < rows)
        else:
            columns.append(column)
    matrix = np.array(columns, dtype=float).T
    spread = matrix[:rows].std(axis=0)
    matrix = (matrix - matrix[:rows].mean(axis=0)) / np.where(spread > 1e-12, spread, np.inf)
    return np.split(matrix, np.cumsum([len(part.matrix) for part in (train, *others)])[:-1])


def complete_each(design: Design) -> list[Numbers]:
    """For each column, its own part of the one-hot matrix of `complete`."""
    columns = zip(design.matrix.T, design.names, design.labels, strict=True)
    return [
        complete(Design(column[:, None], (name,), (labels,)), one_hot=True)[0]
        for column, name, labels in columns
    ]


def commonest(codes: Rows) -> Rows:
    counts = np.bincount(codes)
    return np.argsort(-counts, kind="stable")[: min(MAX_LEVELS, np.count_nonzero(counts))]


def parts(design: Design, target: Target, fold: Fold) -> tuple[Design, Target, Design, Target]:
    """What `Model.predict` takes for a fold."""
    train, test = fold
    return design.take(train), target.take(train), design.take(test), target.take(test)
