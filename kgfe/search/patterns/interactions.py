"""Tells an interaction as a change in one operand's effect, and what the data say of it.

A single cell would mislead, since the table holds only what the two operands' own effects leave.
"""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from kgfe.engine import axes
from kgfe.engine.additive import Mask
from kgfe.engine.shape_bases import MOST_PAIRED_LEVELS
from kgfe.formula import MIN_GROUP_ROWS, Call, Node, Numbers, label
from kgfe.formula.shape_table import Axis, ShapeTable
from kgfe.search.patterns.observation import HIDDEN, Band, Observation
from kgfe.search.patterns.scale import share_of_rows

SMALL_GROUP = 0.05
"""A contrast with a smaller share of the rows in one group is told only if it is far clearer."""
CONTRAST = np.array([1, -1, -1, 1])


def tell_two_way(node: Call, table: ShapeTable, seen: Observation) -> str:
    both = seen.evaluate.axes_of(node)
    return _tell(node, table.look_up(*both), _sides(node.args[:2], table.axes, both, seen), seen)


def tell_cross(node: Call, table: ShapeTable, seen: Observation) -> str:
    cross = node.args[0]
    assert isinstance(cross, Call)
    both = list(map(seen.evaluate.keys, cross.args))
    sides = _sides(cross.args, [axes.levels(key, MOST_PAIRED_LEVELS) for key in both], both, seen)
    return _tell(node, table.look_up(*seen.evaluate.axes_of(node)), sides, seen)


def _sides(
    operands: Sequence[Node], along: Sequence[Axis], values: Sequence[Any], seen: Observation
) -> list[list[Band]]:
    names = list(map(seen.wording.brief, operands))
    names = names if all(names) else ["the first", "the second"]
    return list(map(_halves, along, values, names, map(seen.wording.unit, operands)))


def _halves(axis: Axis, operand: Any, name: str, unit: str) -> list[Band]:
    """The ways to cut the rows in two along one axis."""
    if axis.kind == "levels":
        slots = axis.locate(operand)[0]
        cuts = {f'"{text}"': slots == slot for slot, text in enumerate(axis.names())}
    else:
        cuts = {f"{label(point)}{unit} or more": operand >= point for point in axis.points[1:]}
        cuts["missing"] = np.isnan(operand)
    return [Band(f"{name} is {text}", rows) for text, rows in cuts.items()]


def _tell(node: Call, values: Numbers, sides: Sequence[Sequence[Band]], seen: Observation) -> str:
    model, scale = seen.model, seen.scale
    if not (cuts := _clearest(values, sides, seen)):
        return "it adds next to nothing to what the two do apart."

    def gap(band: Band) -> float:
        return model.mean(band.rows) - model.mean(~band.rows)

    other, main = sorted(cuts, key=lambda band: abs(gap(band)))
    way = 1 if gap(main) > 0 else -1
    groups = [a & b for a in (other.rows, ~other.rows) for b in (main.rows, ~main.rows)]
    wider = way * CONTRAST @ [values[rows].mean() for rows in groups]
    in_raw = way * CONTRAST @ model.scores(groups)
    shown = "show this too" if wider * in_raw > 0 else "do not show this"
    means = seen.means(groups)
    return (
        f"it changes how much one of the two matters. On the whole, {scale.subject} "
        f"{'are' if scale.event else 'is'} {'higher' if way > 0 else 'lower'} if {main.words}. "
        f"The table {_change(wider, seen, 's')} where {other.words}. The raw data "
        f"{shown}: there, {means[0]} if {main.words}, "
        f"against {means[1]} if not; elsewhere, {means[2]} against {means[3]}."
        f"{_reconciled(node, groups, way, seen)} The smallest of these four groups has "
        f"{share_of_rows(min(rows.mean() for rows in groups))}."
    )


def _change(wider: float, seen: Observation, ending: str = "") -> str:
    return f"{'widen' if wider > 0 else 'narrow'}{ending} that gap by {seen.scale.size(wider)}"


def _reconciled(node: Call, groups: Sequence[Mask], way: int, seen: Observation) -> str:
    """If the four raw means hide the interaction: why, and its size beside the other inputs."""
    model = seen.model
    own = CONTRAST @ [model.adjusted_score(node, rows) for rows in groups]
    raw = CONTRAST @ model.scores(groups)
    if (own - raw) * own <= HIDDEN * own**2:
        return ""
    lower, higher = (list(compress(groups, CONTRAST * own * s > 0)) for s in (1, -1))
    return f"{seen.allowing_for(model.confounder(node, lower, higher))}{_change(way * own, seen)}."


def _clearest(values: Numbers, sides: Sequence[Sequence[Band]], seen: Observation) -> list[Band]:
    """A cut of each side. Of those that show the table clearly, the data agree most at these.

    `values` are by row.
    """
    model = seen.model
    first, second = (np.array([band.rows for band in side], dtype=float) for side in sides)
    corners = [(a, b) for a in (first, 1 - first) for b in (second, 1 - second)]
    counts, fitted, sizes, sums = (
        np.array([(a * each) @ b.T for a, b in corners]) + 1e-9
        for each in (1, values, model.weights, model.weights * model.target)
    )
    scores = model.shrunken_scores(sums, sizes)
    contrasts, raw = (np.tensordot(CONTRAST, each, 1) for each in (fitted / counts, scores))
    precision = (1 / counts).sum(axis=0) ** -0.5 * (counts.min(axis=0) >= MIN_GROUP_ROWS)
    clarity = precision * np.abs(contrasts)
    broad = clarity * (counts.min(axis=0) >= SMALL_GROUP * len(values))
    clarity = broad if broad.max() > clarity.max() / 2 else clarity
    shared = precision * (raw * np.sign(contrasts)).clip(0, np.abs(contrasts))
    shared *= clarity > clarity.max() / 2
    clarity = shared if shared.any() else clarity
    at = np.unravel_index(clarity.argmax(), clarity.shape)
    return [sides[0][at[0]], sides[1][at[1]]] if clarity.any() else []
