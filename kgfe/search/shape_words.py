"""Says in words what each shape's fitted table does to the target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from kgfe.engine import axes
from kgfe.engine.dataset import Dataset
from kgfe.engine.run_record import RunRecord
from kgfe.engine.shape_bases import codes_of
from kgfe.features import FeatureSet
from kgfe.features.feature import with_pattern
from kgfe.formula import MIN_GROUP_ROWS, Call, Numbers, label, operators_of
from kgfe.formula.shape_table import Axis, ShapeTable
from kgfe.formula.tree import class_of, shape_of
from kgfe.search.wording import Wording

SLIGHT, LEVEL = 0.2, 0.05
"""As shares of a curve's range: a move that is not told, and a stretch that counts as level."""
MOST_MOVES = 3
SAMPLE_ROWS, LEAST_SHARE = 10_000, 0.01
INNER_BAND = 0.85
"""How much a band with two ends counts beside one with a single end, which is easier to read."""


def add_patterns(fitted: FeatureSet, wording: Wording, dataset: Dataset, run: RunRecord) -> None:
    """Ends each shape's explanation with what its table does, and how many folds chose it."""
    tables, target = fitted.state_.shapes, dataset.target
    evaluate = dataset.evaluator(rows=dataset.sample(SAMPLE_ROWS))
    for at, feature in enumerate(fitted.features_):
        if (table := tables.get(feature.name)) is None:
            continue
        node = feature.formula
        assert isinstance(node, Call)
        event = class_of(node) or "".join(target.classes[-1:])
        scale = Scale(run.target or "the target", event, target.loss)
        operands = node.args[: len(table.axes)]
        units = list(map(wording.unit, operands))
        if len(operands) == 2:
            told = _two_way(table, evaluate.axes_of(node), wording.pair(operands), units, scale)
        elif table.axes[0].kind == "levels":
            told = _groups(table, "grid" not in operators_of(node), scale)
        elif (axis := table.axes[0]).kind == "steps":
            bands = [f'"{band}"' for band in axis.names()]
            told = _course(bands, table.grid[: axis.ordinary], "", scale) + _apart(table, scale)
        else:
            along = evaluate.numbers(operands[0]), codes_of(node) * shape_of(node).jumps, units[0]
            told = _line(table, *along, scale) + _apart(table, scale)
        how = "As fitted" if shape_of(node).alone else "As fitted beside the other inputs"
        if run.folds > 1 and (share := feature.evidence.get("fold_share")):
            which = "every fold" if share == 1 else f"{share:.0%} of the folds"
            told += f" It was chosen in {which} of the cross-validation."
        fitted.features_[at] = with_pattern(feature, f"{how}, {told}")


@dataclass(frozen=True)
class Scale:
    """Turns a difference of scores into words about the target."""

    target: str
    event: str
    loss: str | None

    @property
    def subject(self) -> str:
        if self.event:
            return f'the odds that {self.target} is "{self.event}"'
        return f"the expected value of {self.target}"

    def effect(self, change: float, told: bool = True) -> str:
        """As in "raises it by 35%". `told` is whether the subject has been named already."""
        if self.loss == "squared":
            size = _short(abs(change))
        elif abs(change) >= np.log(2):
            size = f"a factor of {_short(np.exp(abs(change)))}"
        else:
            size = f"{_short(100 * abs(np.expm1(change)))}%"
        subject = ("them" if self.event else "it") if told else self.subject
        return f"{'raises' if change > 0 else 'lowers'} {subject} by {size}"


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


def _apart(table: ShapeTable, scale: Scale) -> str:
    """What the special codes and the missing values get."""
    axis = table.axes[0]
    names = [*(f"The code {label(code)}" for code in axis.codes), "A missing value"]
    told = ""
    for slot, name in enumerate(names, axis.ordinary):
        if (rows := table.rows[slot]) and (value := table.values[slot]):
            share = _share(rows / sum(table.rows))
            told += f" {name} ({share}) has its own entry, which {scale.effect(value)}."
        else:
            told += f" {name} gets the average effect."
    return told


def _groups(table: ShapeTable, named: bool, scale: Scale) -> str:
    """The two extremes. Map squares are not `named`, since their labels say nothing."""
    axis = table.axes[0]
    values = table.grid[: axis.ordinary]
    rest = f"Missing and unseen groups, and those of under {MIN_GROUP_ROWS} rows, share one entry."
    if len(values) < 2 or not np.ptp(values):
        return f"no group stands out. {rest}"
    low, high = int(values.argmin()), int(values.argmax())
    lowest, highest = (f" ({axis.labels[at]})" * named for at in (low, high))
    return (
        f"going from the lowest of {len(values)} groups{lowest} to the highest{highest} "
        f"{scale.effect(values[high] - values[low], told=False)}. {rest}"
    )


def _two_way(
    table: ShapeTable,
    operands: Sequence[Any],
    names: Sequence[str],
    units: Sequence[str],
    scale: Scale,
) -> str:
    """The regions in which the table most clearly raises the target, and lowers it."""
    values = table.look_up(*operands).astype(np.float32)
    (down, first), (across, second) = map(_bands, table.axes, operands, units)
    counts, sums = (first > 0) @ (second > 0).T.astype(np.float32), (first * values) @ second.T
    least = max(MIN_GROUP_ROWS, LEAST_SHARE * len(values))
    clarity = np.where(counts >= least, sums / np.sqrt(counts.clip(1)), 0)
    told: list[str] = []
    for at in sorted({clarity.argmax(), clarity.argmin()}, key=lambda at: -abs(clarity.flat[at])):
        if clarity.flat[at]:
            row, column = np.unravel_index(at, clarity.shape)
            inside = values[first[row] * second[column] > 0]
            told.append(
                f"{scale.effect(inside.mean(), bool(told))} where {names[0]} is {down[row]} and "
                f"{names[1]} is {across[column]} ({_share(len(inside) / len(values))})"
            )
    if not told:
        return "it adds next to nothing to what the two do apart."
    return f"beyond what the two do apart, it {', and '.join(told)}."


def _bands(axis: Axis, operand: Any, unit: str) -> tuple[list[str], np.ndarray]:
    """Sets of rows along one axis, in words and as a row of weights each."""
    if axis.kind == "levels":
        slots = axis.locate(operand)[0]
        bands = {text: 1.0 * (slots == slot) for slot, text in enumerate(axis.names())}
    else:
        bands = {"missing": 1.0 * np.isnan(operand)}
        for point in axis.points[1:]:
            bands[f"under {label(point)}{unit}"] = operand < point
            bands[f"{label(point)}{unit} or more"] = operand >= point
        for low, high in combinations(axis.points[1:-1], 2):
            inside = (operand >= low) & (operand < high)
            bands[f"{label(low)} to under {label(high)}{unit}"] = INNER_BAND * inside
    return list(bands), np.array(list(bands.values()), dtype=np.float32)


def _short(value: float) -> str:
    """To two significant digits."""
    return np.format_float_positional(float(f"{value:.2g}"), trim="-")


def _share(share: float) -> str:
    return f"{share:.0%} of rows" if share >= 0.01 else "under 1% of rows"
