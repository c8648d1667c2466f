"""Tells a curve or its bands: the rises and falls, the data along it, and the slots apart."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from kgfe.engine import axes
from kgfe.engine.shape_bases import codes_of
from kgfe.formula import MIN_GROUP_ROWS, Call, Numbers, label
from kgfe.formula.shape_table import ShapeTable
from kgfe.formula.tree import shape_of
from kgfe.scoring.rounding import rounded
from kgfe.search.patterns.observation import Band, Observation
from kgfe.search.patterns.scale import Scale, share_of_rows

SLIGHT, LEVEL = 0.2, 0.05
"""As shares of a curve's range: a move that is not told, and a stretch that counts as level."""
MOST_MOVES = 3
BANDS, BAND_SHARE = 4, 0.05
"""The most bands in which the raw data are told, and the least share of the rows in each."""


def tell_curve(node: Call, table: ShapeTable, seen: Observation) -> str:
    axis, unit = table.axes[0], seen.wording.unit(node.args[0])
    operand = seen.evaluate.numbers(node.args[0])
    if axis.kind == "steps":
        names = [f'"{band}"' for band in axis.names()]
        told = _course(names, table.grid[: axis.ordinary], "", seen.scale)
    else:
        told = _line(table, operand, codes_of(node) * shape_of(node).jumps, unit, seen.scale)
    return told + _raw(node, table, operand, unit, seen) + _apart(node, table, operand, seen)


def _line(
    table: ShapeTable, operand: Numbers, jumps: Sequence[float], unit: str, scale: Scale
) -> str:
    """Its course, its jumps, and the few rows at either end, unless it may jump there."""
    axis = table.axes[0]
    points, values = np.array(axis.points), table.grid[: axis.ordinary]
    usual = axes.usual_range(operand, axis.codes)
    ends = points[[0, -1]] if jumps or usual is None else usual.clip(*points[[0, -1]])
    inner = np.r_[ends[0], points[(points > ends[0]) & (points < ends[1])], ends[1]]
    along = np.asarray(np.interp(inner, points, values))
    names = [label(float(f"{point:.5g}")) + unit for point in inner]
    told = _course(names, along, unit, scale)
    for at in np.flatnonzero(np.isin(points[:-1], jumps) & (np.diff(values) != 0)):
        step = scale.effect(values[at + 1] - values[at])
        told += f" The jump above {label(points[at])}{unit} {step}."
    beyond = [
        f"{'higher' if change > 0 else 'lower'} in the few rows {side} {names[end]}"
        for side, end in (("below", 0), ("above", -1))
        if abs(change := values[end] - along[end]) > SLIGHT * np.ptp(along) + 1e-12
    ]
    return f"{told} The curve goes {' and '.join(beyond)}." if beyond else told


def _course(names: Sequence[str], values: Numbers, unit: str, scale: Scale) -> str:
    """The rises and falls from one named place to the next."""
    if not (moves := list(_moves(values))):
        return f"its usual values make no difference to {scale.subject}."

    def stretch(start: int, end: int) -> str:
        low, high = names[start], names[end]
        return f"passing {low}" if low == high else f"going from {low.removesuffix(unit)} to {high}"

    largest = sorted(moves, key=lambda move: -abs(values[move[1]] - values[move[0]]))[:MOST_MOVES]
    told = [
        f"{stretch(start, end)} {scale.effect(values[end] - values[start], told=at > 0)}"
        for at, (start, end) in enumerate(sorted(largest))
    ]
    rest = " It has smaller rises and falls too." * (len(moves) > MOST_MOVES)
    return f"{'; '.join(told)}.{rest}"


def _moves(values: Numbers) -> Iterator[tuple[int, int]]:
    """The start and end of each rise or fall that is not slight, without its level ends."""
    if not (reach := np.ptp(values)):
        return
    turns = list(range(len(values)))
    while True:
        steps = np.diff(values[turns])
        if len(straight := np.flatnonzero(steps[:-1] * steps[1:] >= 0)):
            del turns[straight[0] + 1]
            continue
        if abs(steps[least := int(np.abs(steps).argmin())]) >= SLIGHT * reach:
            break
        # A slight move at an end loses its outer point, and one in the middle loses both.
        del turns[least + (least == len(steps) - 1) : least + 1 + (least > 0)]
    for start, end in pairwise(turns):
        stretch = values[start : end + 1]
        leaves = np.flatnonzero(np.abs(stretch - stretch[0]) > LEVEL * reach)[0]
        arrives = np.flatnonzero(np.abs(stretch - stretch[-1]) > LEVEL * reach)[-1]
        yield start + leaves - 1, start + arrives + 1


def _raw(node: Call, table: ShapeTable, operand: Numbers, unit: str, seen: Observation) -> str:
    """The target in a few bands, with nothing held fixed."""
    known = ~(np.isnan(operand) | np.isin(operand, table.axes[0].codes))
    if not (points := _cuts(np.sort(operand[known]), table)):
        return ""
    slots, marks = np.where(known, np.searchsorted(points, operand), -1), list(map(label, points))
    inner = (f"from {low} to {high}" for low, high in pairwise(marks))
    names = [f"up to {marks[0]}", *inner, f"above {marks[-1]}"]
    bands = [Band(f"in the rows {name}{unit}", slots == at) for at, name in enumerate(names)]
    *means, last = seen.means([band.rows for band in bands])
    told = ", then ".join(f"{mean} up to {at}{unit}" for mean, at in zip(means, marks, strict=True))
    return f" In the raw data, {told}, and {last} above that.{seen.reconciled(node, bands)}"


def _cuts(ordered: Numbers, table: ShapeTable) -> list[float]:
    """Round values between which the table differs most. The target has no say in them."""
    from sklearn.tree import DecisionTreeRegressor

    least = max(MIN_GROUP_ROWS, round(BAND_SHARE * len(ordered)))
    if len(ordered) < 2 * least:
        return []
    ranks, values = np.searchsorted(ordered, ordered, side="right"), table.look_up(ordered)
    tree = DecisionTreeRegressor(max_leaf_nodes=BANDS, min_samples_leaf=least, random_state=0)
    splits = tree.fit(ranks[:, None], values / (values.std() or 1)).tree_
    points, start = list[float](), 0
    for rank in np.sort(splits.threshold[splits.feature == 0]):
        last = np.searchsorted(ranks, rank, side="right") - 1
        room = ordered[last + least // 2] - ordered[last - least // 2]
        point = rounded(ordered[last], min(room, abs(ordered[last]) or room))
        end = int(np.searchsorted(ordered, point, side="right"))
        if min(end - start, len(ordered) - end) >= MIN_GROUP_ROWS:
            points, start = [*points, point], end
    return points


def _apart(node: Call, table: ShapeTable, operand: Numbers, seen: Observation) -> str:
    """What the special codes and the missing values get."""
    axis, told = table.axes[0], ""
    names = [*(f"The value {label(code)}" for code in axis.codes), "A missing value"]
    for slot, name in enumerate(names, axis.ordinary):
        if not ((count := table.rows[slot]) and (value := table.values[slot])):
            told += f" {name} gets the average effect."
            continue
        share = share_of_rows(count / sum(table.rows))
        told += f" {name} ({share}) has its own entry, which {seen.scale.effect(value)}."
        rows = axis.locate(operand)[0] == slot
        if min(rows.sum(), (~rows).sum()) >= MIN_GROUP_ROWS:
            there, elsewhere = seen.means([rows, ~rows])
            told += f" There, {there}, against {elsewhere} elsewhere."
            told += seen.reconciled(node, [Band("there", rows), Band("elsewhere", ~rows)])
    return told
