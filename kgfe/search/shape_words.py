"""Says in words what each shape's fitted table, and each condition, does to the target."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.engine import axes
from kgfe.engine.additive import Mask
from kgfe.engine.dataset import Dataset
from kgfe.engine.objective import Objective
from kgfe.engine.run_record import RunRecord
from kgfe.engine.shape_bases import codes_of
from kgfe.engine.values import Evaluator
from kgfe.features import FeatureSet
from kgfe.features.feature import with_pattern
from kgfe.formula import MIN_GROUP_ROWS, Call, Numbers, is_shape, label, operators_of
from kgfe.formula.shape_table import Axis, ShapeTable
from kgfe.formula.tree import class_of, shape_of
from kgfe.scoring.rounding import rounded
from kgfe.search.wording import Wording

SLIGHT, LEVEL = 0.2, 0.05
"""As shares of a curve's range: a move that is not told, and a stretch that counts as level."""
MOST_MOVES = 3
SMALL_GROUP = 0.05
"""A contrast with a smaller share of the rows in one group is told only if there is no other."""
SAMPLE_ROWS = 10_000


def add_patterns(fitted: FeatureSet, wording: Wording, dataset: Dataset, run: RunRecord) -> None:
    """Adds what each shape or condition does to its explanation, and how many folds chose it."""
    tables, rows = fitted.state_.shapes, dataset.sample(SAMPLE_ROWS)
    evaluate, target = dataset.evaluator(rows=rows), dataset.target.take(rows)
    capped = target.objective.winsorised(target.values, np.arange(len(target)))
    is_capped = bool((capped != target.values).any())
    for at, feature in enumerate(fitted.features_):
        node = feature.formula
        event = class_of(node) or "".join(target.classes[-1:])
        scale = Scale(run.target or "the target", event, target.objective, is_capped)
        values = 1.0 * (target.codes == target.classes.index(event)) if event else capped
        seen = Observed(values, target.weights)
        if is_shape(node) and (table := tables.get(feature.name)):
            told = _table(node, table, evaluate, wording, seen, scale)
        elif unit_rule(node) in ("comparison", "logic") and len(target.classes) <= 2:
            told = _condition(evaluate.numbers(node), seen, scale)
        else:
            continue
        if run.folds > 1 and (share := feature.evidence.get("fold_share")):
            which = "every fold" if share == 1 else f"{share:.0%} of the folds"
            told += f" A feature on the same columns was chosen in {which} of the cross-validation."
        fitted.features_[at] = with_pattern(feature, told)


class Observed(NamedTuple):
    """The target by row: its values, or 1 for an event."""

    values: Numbers
    weights: Numbers

    def mean(self, rows: Mask) -> float:
        return float(np.average(self.values[rows], weights=self.weights[rows] + 1e-300))


@dataclass(frozen=True)
class Scale:
    """Turns a difference of scores into words about the target."""

    target: str
    event: str
    objective: Objective
    is_capped: bool
    """Whether outliers are clipped in the target's means, as they are in the fit."""

    @property
    def subject(self) -> str:
        if self.event:
            return f'the odds that {self.target} is "{self.event}"'
        return f"the expected value of {self.target}"

    def size(self, change: float) -> str:
        if self.objective.quadratic:
            return _short(abs(change))
        if abs(change) >= np.log(2):
            return f"a factor of {_short(np.exp(abs(change)))}"
        return f"{_short(100 * abs(np.expm1(change)))}%"

    def observed(self, means: Iterable[float]) -> list[str]:
        """The target's means, of which the first comes with its subject."""
        first, *rest = (f"{_short(100 * m)}%" if self.event else _short(m, 3) for m in means)
        verb = f'is "{self.event}" in' if self.event else "averages"
        verb = f"(outliers capped) {verb}" if self.is_capped else verb
        return [f"{self.target} {verb} {first}", *rest]

    def effect(self, change: float, told: bool = True) -> str:
        """As in "raises it by 35%". `told` is whether the subject has been named already."""
        subject = ("them" if self.event else "it") if told else self.subject
        return f"{'raises' if change > 0 else 'lowers'} {subject} by {self.size(change)}"


def _condition(values: Numbers, seen: Observed, scale: Scale) -> str:
    """How often it holds, and the target on either side, unless one side has few rows."""
    holds, fails = values == 1, values == 0
    told = f"It holds in {_share(holds.mean())}."
    if min(holds.sum(), fails.sum()) < MIN_GROUP_ROWS:
        return told
    there, elsewhere = scale.observed(map(seen.mean, (holds, fails)))
    return f"{told} There, {there}, against {elsewhere} where it does not hold."


def _table(
    node: Call,
    table: ShapeTable,
    evaluate: Evaluator,
    wording: Wording,
    seen: Observed,
    scale: Scale,
) -> str:
    operands = node.args[: len(table.axes)]
    units = list(map(wording.unit, operands))
    if len(operands) == 2:
        both = evaluate.axes_of(node)
        values = table.look_up(*both)
        if wording.is_place(operands):
            told = _map(values, scale)
        else:
            sides = list(map(_bands, table.axes, both, wording.pair(operands), units))
            told = _two_way(values, sides, seen, scale)
    elif (axis := table.axes[0]).kind == "levels":
        told = _groups(table, "grid" not in operators_of(node), scale)
    else:
        operand = evaluate.numbers(operands[0])
        if axis.kind == "steps":
            told = _course([f'"{b}"' for b in axis.names()], table.grid[: axis.ordinary], "", scale)
        else:
            told = _line(table, operand, codes_of(node) * shape_of(node).jumps, units[0], scale)
        told += _raw(operand, axis.codes, units[0], seen, scale) + _apart(table, scale)
    return f"As fitted{'' if shape_of(node).alone else ' beside the other inputs'}, {told}"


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


def _raw(
    operand: Numbers, codes: tuple[float, ...], unit: str, seen: Observed, scale: Scale
) -> str:
    """The target between the round quartiles, with nothing held fixed."""
    known = ~(np.isnan(operand) | np.isin(operand, codes))
    ordered, points, start = np.sort(operand[known]), list[float](), 0
    if len(ordered) < 2 * MIN_GROUP_ROWS:
        return ""
    marks = np.quantile(ordered, [0, 0.25, 0.5, 0.75], method="lower")
    for before, mark in pairwise(marks):
        point = rounded(mark, (mark - before) / 3) if mark > before else mark
        end = int(np.searchsorted(ordered, point, side="right"))
        if min(end - start, len(ordered) - end) >= MIN_GROUP_ROWS:
            points, start = [*points, point], end
    if not points:
        return ""
    bands = np.where(known, np.searchsorted(points, operand), -1)
    *means, last = scale.observed(seen.mean(bands == at) for at in range(len(points) + 1))
    told = ", then ".join(
        f"{m} up to {label(at)}{unit}" for m, at in zip(means, points, strict=True)
    )
    return f" In the raw data, {told}, and {last} above that."


def _apart(table: ShapeTable, scale: Scale) -> str:
    """What the special codes and the missing values get."""
    axis = table.axes[0]
    names = [*(f"The value {label(code)}" for code in axis.codes), "A missing value"]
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


class Band(NamedTuple):
    words: str
    rows: Mask


def _map(values: Numbers, scale: Scale) -> str:
    change = scale.effect(np.ptp(np.quantile(values, [0.05, 0.95])), told=False)
    return (
        "it is a smooth map. Going from its lowest to its highest places, "
        f"without a twentieth of the rows at either end, {change}."
    )


def _two_way(values: Numbers, sides: Sequence[Sequence[Band]], seen: Observed, scale: Scale) -> str:
    """Tells an interaction as a change in one operand's effect, and what the raw data say of it.

    A single cell would mislead, since the table holds only what the two operands' own effects
    leave. The cuts are those at which table and data agree most clearly. `values` are by row.
    """
    first, second = (np.array([band.rows for band in side], dtype=float) for side in sides)
    corners = [(a, b) for a in (first, 1 - first) for b in (second, 1 - second)]
    weights, everywhere = seen.weights / seen.weights.mean(), np.ones(len(values), dtype=bool)
    counts, fitted, sizes, sums = (
        np.array([(a * each) @ b.T for a, b in corners]) + 1e-9
        for each in (1, values, weights, weights * seen.values)
    )
    # One row at the overall mean keeps the logarithm of an empty corner finite.
    scores = scale.objective.link((sums + seen.mean(everywhere)) / (sizes + 1))
    contrasts, raw = (np.tensordot([1, -1, -1, 1], each, 1) for each in (fitted / counts, scores))
    precision = (1 / counts).sum(axis=0) ** -0.5 * (counts.min(axis=0) >= MIN_GROUP_ROWS)
    shared = precision * (raw * np.sign(contrasts)).clip(0, np.abs(contrasts))
    broad = shared * (counts.min(axis=0) >= SMALL_GROUP * len(values))
    clarity = next(filter(np.any, (broad, shared)), precision * np.abs(contrasts))
    if not clarity.any():
        return "it adds next to nothing to what the two do apart."
    at = np.unravel_index(clarity.argmax(), clarity.shape)

    def gap(band: Band) -> float:
        return seen.mean(band.rows) - seen.mean(~band.rows)

    other, main = sorted((sides[0][at[0]], sides[1][at[1]]), key=lambda band: abs(gap(band)))
    wider, verb = contrasts[at] * np.sign(gap(main)), "are" if scale.event else "is"
    groups = [a & b for a in (other.rows, ~other.rows) for b in (main.rows, ~main.rows)]
    means = scale.observed(map(seen.mean, groups))
    return (
        f"it changes how much one of the two matters. On the whole, {scale.subject} {verb} "
        f"{'higher' if gap(main) > 0 else 'lower'} if {main.words}. The table "
        f"{'widens' if wider > 0 else 'narrows'} that gap by {scale.size(wider)} where "
        f"{other.words}. The raw data {'show this too' if shared.any() else 'do not show this'}: "
        f"there, {means[0]} if {main.words}, against {means[1]} if not; elsewhere, {means[2]} "
        f"against {means[3]}. The smallest of these four groups has "
        f"{_share(min(rows.mean() for rows in groups))}."
    )


def _bands(axis: Axis, operand: Any, name: str, unit: str) -> list[Band]:
    """The ways to cut the rows in two along one axis."""
    if axis.kind == "levels":
        slots = axis.locate(operand)[0]
        cuts = {f'"{text}"': slots == slot for slot, text in enumerate(axis.names())}
    else:
        cuts = {f"{label(point)}{unit} or more": operand >= point for point in axis.points[1:]}
        cuts["missing"] = np.isnan(operand)
    return [Band(f"{name} is {text}", rows) for text, rows in cuts.items()]


def _short(value: float, digits: int = 2) -> str:
    return np.format_float_positional(float(f"{value:.{digits}g}"), trim="-")


def _share(share: float) -> str:
    return f"{share:.0%} of rows" if share >= 0.01 else "under 1% of rows"
