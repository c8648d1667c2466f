"""Tells a table of categories, or a map, by its extremes."""

import numpy as np

from kgfe.engine.additive import Mask
from kgfe.formula import MIN_GROUP_ROWS, Call, Numbers, label, operators_of
from kgfe.formula.shape_table import Axis, ShapeTable
from kgfe.search.patterns.observation import Band, Observation
from kgfe.search.patterns.scale import share_of_rows

EXTREME_SHARE = 0.1
"""Of the rows, with the lowest values and with the highest."""


def tell_groups(node: Call, table: ShapeTable, seen: Observation) -> str:
    axis, key = table.axes[0], seen.evaluate.axes_of(node)[0]
    values, slots = table.grid[: axis.ordinary], axis.locate(key)[0]
    rest = (
        f" Missing and unseen groups, and those of under {MIN_GROUP_ROWS} rows, share one entry "
        f"({share_of_rows(np.mean(slots == axis.ordinary))})."
    )
    if len(values) < 2 or not np.ptp(values):
        return f"no group stands out.{rest}"
    low, high = int(values.argmin()), int(values.argmax())
    # The label of a map square says nothing.
    lowest, highest = (
        f" ({axis.labels[at]})" * ("grid" not in operators_of(node)) for at in (low, high)
    )
    return (
        f"going from the lowest of {len(values)} groups{lowest} to the highest{highest} "
        f"{seen.scale.effect(values[high] - values[low], told=False)}."
        f"{_raw(node, table.look_up(key), 'groups', seen)}{rest}"
    )


def tell_map(node: Call, table: ShapeTable, seen: Observation) -> str:
    """Only the points that have rows enough around them count as its lowest and highest."""
    both, (first, second) = seen.evaluate.axes_of(node), table.axes
    counts = np.zeros(table.grid.shape)
    np.add.at(counts, tuple(map(Axis.nearest, table.axes, both)), 1)
    down, across = np.nonzero(counts[: first.ordinary, : second.ordinary] >= MIN_GROUP_ROWS)
    values = table.look_up(*both)
    low, high = (values[rows].mean() for rows in _extremes(values))
    told = (
        "going from the tenth of the rows at its lowest places to the tenth at its highest "
        f"{seen.scale.effect(high - low, told=False)}."
    )
    if len(heights := table.grid[down, across]) > 1:
        lowest, highest = (
            f"({label(first.points[down[at]])}, {label(second.points[across[at]])})"
            for at in (heights.argmin(), heights.argmax())
        )
        told += f" It is lowest around {lowest} and highest around {highest}."
    told += _raw(node, values, "places", seen)
    return (
        f"{told} Nearby places get similar values, and those with few rows follow their neighbours."
    )


def _extremes(values: Numbers) -> tuple[Mask, Mask]:
    low, high = np.quantile(values, [EXTREME_SHARE, 1 - EXTREME_SHARE])
    if low == high:
        low, high = values.min(), values.max()
    return values <= low, values >= high


def _raw(node: Call, values: Numbers, what: str, seen: Observation) -> str:
    low, high = _extremes(values)
    if min(low.sum(), high.sum()) < MIN_GROUP_ROWS or not np.ptp(values):
        return ""
    lowest, highest = seen.means([low, high])
    return (
        f" In the raw data, {lowest} in the lowest {what} ({share_of_rows(low.mean())}), against "
        f"{highest} in the highest ({share_of_rows(high.mean())})."
    ) + seen.reconciled(node, [Band("in the lowest", low), Band("in the highest", high)])
