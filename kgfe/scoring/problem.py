"""The rows that a search works on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kgfe.errors import InputError, suggestion
from kgfe.features.masks import mask_frame
from kgfe.formula.values import Keys, Numbers, Rows, Table
from kgfe.knowledge.columns import Grounding
from kgfe.scoring.design import Design
from kgfe.scoring.folds import Splitter, copies
from kgfe.scoring.target import Target

SEARCH_ROWS = 40_000
MAX_SEARCH_ROWS = 200_000
RARE_CLASS_ROWS = 500


@dataclass(frozen=True)
class Problem:
    table: Table
    """What formulas read: the columns with their declared masks applied."""
    inputs: Design
    """What the model reads before any feature is added."""
    target: Target
    splitter: Splitter
    seed: int

    @property
    def rows(self) -> Rows:
        return np.arange(len(self.target))


def make_problem(
    frame: pd.DataFrame,
    target: Target,
    grounding: Grounding,
    *,
    seed: int = 0,
    groups: pd.Series | None = None,
    time: str | None = None,
    cv: Any = None,
) -> Problem:
    """`cv` is as `read_cv` gives it."""
    codes = None if groups is None else pd.factorize(groups, use_na_sentinel=False)[0]
    raw = Table(frame)
    inputs = model_inputs(raw, grounding)
    clusters = copies(inputs.matrix) if codes is None else codes
    if time is not None and cv is not None:
        raise InputError("Give either a time column or a splitter of your own, not both.")
    times = None if time is None else read_times(raw, str(time))
    masks = {
        name: {"missing_values": column.missing_values, "valid_range": column.valid_range}
        for name, column in grounding.columns.items()
        if column.missing_values or column.valid_range
    }
    table = Table(mask_frame(frame, masks)) if masks else raw
    splitter = Splitter(target, clusters, seed, codes, times, cv)
    return Problem(table, inputs, target, splitter, seed)


def model_inputs(table: Table, grounding: Grounding) -> Design:
    """Every column but identifiers and excluded ones, as its type says."""
    names = [
        name
        for name, column in grounding.columns.items()
        if column.role != "identifier" and not column.exclude
    ]
    return Design.of([(name, as_typed(table, name)) for name in names], len(table))


def as_typed(table: Table, name: str) -> Numbers | Keys:
    column = table.frame[name]
    if column.dtype == object:
        kind = pd.api.types.infer_dtype(column)
        numeric = kind in ("floating", "integer", "mixed-integer-float", "decimal", "date")
    else:
        numeric = column.dtype.kind in "biufmM"
    return table.numbers(name) if numeric else table.keys(name)


def search_rows(target: Target, seed: int) -> Rows:
    """The rows with any weight, or a sample of them that is large enough for the rarest class."""
    rows = np.flatnonzero(target.weights > 0)
    wanted = SEARCH_ROWS
    if target.classes:
        rarest = np.bincount(target.codes).min() / len(target)
        wanted = int(np.clip(RARE_CLASS_ROWS / max(rarest, 1e-9), SEARCH_ROWS, MAX_SEARCH_ROWS))
    if len(rows) <= wanted:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, wanted, replace=False))


def read_times(table: Table, name: str) -> Numbers:
    if name not in table.frame:
        raise InputError(f"There is no time column {name!r}.{suggestion(name, table.frame)}")
    times = table.numbers(name)
    if missing := int(np.isnan(times).sum()):
        raise InputError(f"The time column {name!r} is missing in {missing} rows: drop them.")
    return times
