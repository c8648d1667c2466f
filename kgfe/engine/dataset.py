"""The rows that a search works on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kgfe.engine.clock import moving_with, times_of
from kgfe.engine.design import Design
from kgfe.engine.events import RelatedTables
from kgfe.engine.folds import Splitter, copies
from kgfe.engine.masks import mask_frame
from kgfe.engine.run_record import LeftOut, Structure
from kgfe.engine.structure import entity_codes, find_structure
from kgfe.engine.target import Target
from kgfe.engine.values import Evaluator, Origin, Supervision
from kgfe.errors import InputError, suggestion
from kgfe.formula import Node, Rows, Table
from kgfe.knowledge.columns import Grounding
from kgfe.tables.dtypes import with_dates, with_numbers

SEARCH_ROWS = 40_000
MAX_SEARCH_ROWS = 200_000
RARE_CLASS_ROWS = 500
RARE_EVENT_ROWS = 15_000
"""Of a count or an amount that is mostly zero. A claim is mostly chance, so many are needed."""


@dataclass(frozen=True)
class Dataset:
    table: Table
    """What formulas read: the columns with their masks applied."""
    inputs: Design
    """What the model reads before any feature is added."""
    target: Target
    splitter: Splitter
    seed: int
    structure: Structure
    left_out: Mapping[str, LeftOut]
    """The columns that kgfe took out of `inputs`, and why."""
    origin: Origin | None = None

    @property
    def rows(self) -> Rows:
        return np.arange(len(self.target))

    def evaluator(
        self,
        learn_rows: Rows | None = None,
        rows: Rows | None = None,
        formulas: Sequence[Node] = (),
    ) -> Evaluator:
        """Computes formulas on `rows`, with statistics from `learn_rows`, or else from `rows`.

        The shapes among `formulas` are learned together, and any other by itself.
        """
        seen = Supervision.of(self.target, self.splitter.clusters, self.inputs)
        seen = seen._replace(formulas=tuple(formulas), quick=True)
        return Evaluator(
            self.table, learn_rows=learn_rows, rows=rows, supervision=seen, origin=self.origin
        )

    def sample(self, size: int) -> Rows:
        """Random rows in order: `size`, or up to ten times as many if a class is rare."""
        size = _sample_size(self.target, size, 10 * size, rare_rows=100)
        return np.sort(np.random.default_rng(self.seed).permutation(len(self.target))[:size])

    def with_timestamps(self) -> "Dataset":
        """A copy in which a linear model gets the timestamps too."""
        return replace(self, inputs=replace(self.inputs, timestamps=()))

    def without(self, left_out: Mapping[str, LeftOut]) -> "Dataset":
        more = {name: why for name, why in left_out.items() if name in self.inputs.names}
        return replace(self, inputs=self.inputs.without(more), left_out={**self.left_out, **more})


def make_dataset(
    frame: pd.DataFrame,
    target: Target,
    grounding: Grounding,
    *,
    seed: int = 0,
    groups: pd.Series | None = None,
    structure: Structure | None = None,
    cv: Any = None,
    events: RelatedTables | None = None,
) -> Dataset:
    """Builds the dataset. A missing `structure` is found from the rows; `cv` is from `read_cv`."""
    raw = Table(frame)
    inputs = model_inputs(raw, grounding)
    table = masked_table(raw, grounding, events)
    structure = structure or find_structure(table, inputs, grounding, target)
    splitter = make_splitter(table, inputs, target, structure, seed, groups, cv)
    dates = filter(table.holds_dates, inputs.names)
    inputs = replace(inputs, timestamps=moving_with(table, structure.clock, dates))
    dataset = Dataset(table, inputs, target, splitter, seed, structure, {})
    return dataset.without({structure.key: "entity"} if structure.key else {})


def masked_table(table: Table, grounding: Grounding, events: RelatedTables | None = None) -> Table:
    """The table as formulas read it: with its lookups joined, and its masks applied."""
    frame = table.frame
    if events and (frame := events.with_lookups(frame, grounding.related)) is not table.frame:
        looked_up = frame.drop(columns=table.frame.columns)
        frame = frame.assign(**with_dates(with_numbers(looked_up))[0])
    masks = {
        name: {"missing_values": column.missing_values, "valid_range": column.valid_range}
        for name, column in grounding.merged.columns.items()
        if column.missing_values or column.valid_range
    }
    return Table(mask_frame(frame, masks), events) if masks or events else table


def make_splitter(
    table: Table,
    inputs: Design,
    target: Target,
    structure: Structure,
    seed: int,
    groups: pd.Series | None = None,
    cv: Any = None,
) -> Splitter:
    """The splitter for a structure. The user's `groups` take the place of its entities."""
    if structure.clock and cv is not None:
        raise InputError("Give either a time column or a splitter of your own, not both.")
    times = times_of(table, structure.clock) if structure.clock else None
    gap = structure.gap
    if groups is not None:
        codes = pd.factorize(groups, use_na_sentinel=False)[0]
        return Splitter(target, codes, seed, codes, times, cv, "groups", gap)
    if structure.series:
        return Splitter(
            target, entity_codes(table, structure.series), seed, None, times, cv, "", gap
        )
    if not structure.entity:
        return Splitter(target, _copies(table, inputs), seed, None, times, cv, gap=gap)
    codes = entity_codes(table, structure.entity)
    alone = np.bincount(codes)[codes] == 1
    clusters = np.where(alone, len(codes) + _copies(table, inputs), codes)
    together = f"rows of one {' and '.join(structure.entity)}"
    return Splitter(target, clusters, seed, codes, times, cv, together, gap)


def _copies(table: Table, inputs: Design) -> Rows:
    """Rows with different histories are no copies, however alike their own columns are."""
    if not table.events:
        return copies(inputs.matrix)
    keys = sorted({key for link in table.events.links.values() for key in link.on})
    return copies(np.column_stack([inputs.matrix, *(table.keys(key).codes for key in keys)]))


def model_inputs(table: Table, grounding: Grounding) -> Design:
    """The raw columns that the model reads: all but identifiers and excluded ones."""
    names = [
        name
        for name, column in grounding.columns.items()
        if column.role != "identifier" and not column.exclude
    ]
    return Design.from_table(table, names)


def search_rows(target: Target, seed: int) -> Rows:
    """The rows with any weight, or a sample of them that is large enough for the rarest class."""
    rows = np.flatnonzero(target.weights > 0)
    rare_rows = RARE_CLASS_ROWS if target.classes else RARE_EVENT_ROWS
    wanted = _sample_size(target, SEARCH_ROWS, MAX_SEARCH_ROWS, rare_rows)
    if len(rows) <= wanted:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, wanted, replace=False))


def _sample_size(target: Target, least: int, most: int, rare_rows: int) -> int:
    """A size between the bounds, at which a sample holds `rare_rows` of the rarest class."""
    strata = target.strata
    share = 1 if strata is None else max(np.bincount(strata).min(), 1) / len(target)
    return int(np.clip(rare_rows / share, least, most))


def stated_clock(table: Table, name: str) -> tuple[str]:
    """The time column that the user named, checked."""
    if name not in table.frame:
        raise InputError(f"There is no time column {name!r}.{suggestion(name, table.frame)}")
    if missing := int(np.isnan(times_of(table, [name])).sum()):
        raise InputError(f"The time column {name!r} is missing in {missing} rows: drop them.")
    return (name,)
