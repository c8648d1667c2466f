"""A shape as a term of an additive model, with a prior that favours low frequencies.

A wave is one basis function along an axis: a cosine, the straight line, a step or an indicator.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from kgfe.engine import axes
from kgfe.engine.additive import Matrix, Smooth
from kgfe.errors import FormulaError
from kgfe.formula import MIN_GROUP_ROWS, Call, Constant, Numbers, Rows, to_infix
from kgfe.formula.shape_table import Axis, AxisKind
from kgfe.formula.tree import is_map, shape_of

MOST_POINTS, MOST_PAIRED_POINTS, MOST_STEPS = 32, 9, 20
MOST_LEVELS, MOST_PAIRED_LEVELS = 400, 80
PAIRED_LEVEL_ROWS = 3 * MIN_GROUP_ROWS
MOST_PAIRED_WAVES = 80
FASTEST_PAIR = 12
"""The greatest product of two waves' frequencies."""
MOST_MAP_POINTS, ROWS_A_MAP_WAVE = 40, 10
MOST_MAP_WAVES, MOST_CLASS_MAP_WAVES = 600, 120
"""A class's map is coarser, since each class may need one."""
DECAYS = np.array([4.0, 2.0])
"""How fast a wave's prior variance falls with its frequency: for a smooth and a rough component."""


class Side(NamedTuple):
    """The waves along one axis. Each has a mean of zero over the learning rows."""

    axis: Axis
    waves: Numbers
    """A row for each slot, and a column for each wave."""
    frequencies: Numbers
    """0 for the straight line, and 1 for a jump or a slot that stands apart."""
    columns: Matrix
    """A row for each wave, and a column for each learning row."""
    slots: Rows
    """The slot nearest to each learning row."""


def side_of(
    kind: AxisKind,
    operand: Any,
    paired: bool,
    codes: tuple[float, ...] = (),
    jumps: tuple[float, ...] = (),
    most_points: int = MOST_POINTS,
) -> Side:
    if kind == "levels":
        limits = (MOST_PAIRED_LEVELS, PAIRED_LEVEL_ROWS) if paired else (MOST_LEVELS,)
        axis = axes.levels(operand, *limits)
    elif kind == "steps":
        axis = axes.steps(operand, MOST_STEPS, codes)
    elif paired:
        axis = axes.line(operand, int(np.clip(len(operand) ** 0.25, 4, MOST_PAIRED_POINTS)))
    else:
        axis = axes.line(operand, int(np.clip(len(operand) ** 0.4, 6, most_points)), codes)
        axis, jumps = axes.with_jumps(axis, operand, jumps)
    slots, shares = axis.locate(operand)
    counts = np.bincount(slots, minlength=len(axis))
    mass = counts - np.diff(np.bincount(slots, shares, len(axis)), prepend=0)
    ordered = 0 if kind == "levels" else axis.ordinary
    apart = ordered + np.flatnonzero(counts[ordered:] >= MIN_GROUP_ROWS)
    frequencies = np.arange(ordered if ordered > 1 else 0)
    waves = np.zeros((len(axis), len(frequencies) + len(apart) + len(jumps)))
    if len(frequencies):
        along = np.cos(np.pi * np.outer((frequencies + 0.5) / ordered, frequencies)) * 2**0.5
        along[:, 0] = axis.points if kind == "line" else frequencies
        weights = mass[:ordered] + 1e-9
        along -= np.average(along, axis=0, weights=weights)
        along[:, 0] /= np.sqrt(np.average(along[:, 0] ** 2, weights=weights))
        waves[:ordered, : len(frequencies)] = along
    waves[apart, len(frequencies) + np.arange(len(apart))] = 1
    for wave, jump in enumerate(jumps, 1):
        waves[:ordered, -wave] = np.array(axis.points) > jump
    waves -= mass @ waves / len(slots)
    # A slot with few rows says nothing.
    waves[np.setdiff1d(np.arange(ordered, len(axis)), apart)] = 0
    columns = axis.spread(operand, np.ascontiguousarray(waves.T, np.float32))
    return Side(
        axis,
        waves,
        np.r_[frequencies, np.ones(len(apart) + len(jumps))],
        columns,
        slots + (shares > 0.5),
    )


class Basis:
    """The waves of a shape: those of its one side, or products of a wave from each of two."""

    def __init__(self, *sides: Side) -> None:
        self.sides = sides
        speeds = [side.frequencies.clip(1) for side in sides]
        product = speeds[0] if len(sides) == 1 else np.outer(*speeds)
        fastest = np.inf
        if len(sides) == 2:
            fastest = min(FASTEST_PAIR, *np.sort(product, None)[MOST_PAIRED_WAVES:][:1] - 1, np.inf)
        self.picks = np.nonzero(product <= max(fastest, 1))
        self.spectra = np.column_stack(
            [np.zeros(len(self.picks[0])), product[self.picks][:, None] ** -DECAYS]
        )
        if len(sides) == 1:
            self.spectra[sides[0].frequencies == 0, 0] = 1
            apart = np.arange(len(product)) >= sides[0].axis.ordinary * (0 in sides[0].frequencies)
            self.spectra[apart] = 0
            self.spectra = np.column_stack([self.spectra, apart])

    def term(self) -> Smooth:
        first, *second = (s.columns[at] for s, at in zip(self.sides, self.picks, strict=True))
        return Smooth(first * second[0] if second else first, self.spectra)

    def values(self, coefficients: Numbers) -> Numbers:
        """The shape's value in each slot, or each pair of slots."""
        first, *second = (s.waves[:, at] for s, at in zip(self.sides, self.picks, strict=True))
        return (first * coefficients) @ second[0].T if second else first @ coefficients


class MapBasis(Basis):
    """The slowest products of two sides' waves, of which either may be constant."""

    def __init__(self, coordinates: Sequence[Numbers], most_waves: int) -> None:
        sides = (side_of("line", each, False, most_points=MOST_MAP_POINTS) for each in coordinates)
        self.sides = first, second = tuple(map(_with_constant, sides))
        speeds = np.hypot.outer(first.frequencies, second.frequencies)
        count = min(len(first.slots) // ROWS_A_MAP_WAVE, most_waves)
        self.picks = np.nonzero((speeds > 0) & (speeds <= np.sort(speeds, None)[: count + 1][-1]))
        speeds = speeds[self.picks][:, None]
        self.spectra = np.column_stack([np.zeros(len(speeds)), speeds**-DECAYS])
        self.means = (first.columns @ second.columns.T)[self.picks] / len(first.slots)

    def term(self) -> Smooth:
        return Smooth(super().term().columns - self.means[:, None], self.spectra)

    def values(self, coefficients: Numbers) -> Numbers:
        known = np.outer(*(side.waves[:, 0] for side in self.sides))
        return super().values(coefficients) - known * (self.means @ coefficients)


def _with_constant(side: Side) -> Side:
    """A constant takes the place of the straight line, which would magnify stray positions."""
    constant = side.waves.any(axis=1) | (np.arange(len(side.axis)) < side.axis.ordinary)
    kept = side.frequencies > 0
    return side._replace(
        waves=np.column_stack([constant, side.waves[:, kept]]),
        frequencies=np.r_[0, side.frequencies[kept]],
        columns=np.vstack([constant[side.slots].astype(np.float32), side.columns[kept]]),
    )


def basis_of(node: Call, operands: Sequence[Any]) -> Basis:
    """For a shape, given the values along its axes."""
    kinds, codes = shape_of(node).axes, codes_of(node)
    pairs = zip(kinds, operands, strict=True)
    if is_map(node):
        return MapBasis(
            operands, MOST_CLASS_MAP_WAVES if shape_of(node).of_class else MOST_MAP_WAVES
        )
    if shape_of(node).jumps:
        return Basis(side_of("line", operands[0], False, jumps=codes))
    return Basis(*(side_of(kind, values, len(kinds) > 1, codes) for kind, values in pairs))


def codes_of(node: Call) -> tuple[float, ...]:
    """The special codes or the jumps that a shape names after its operand."""
    codes = []
    for arg in node.args[shape_of(node).arity :]:
        if not isinstance(arg, Constant) or isinstance(arg.value, str):
            raise FormulaError(
                f"In {to_infix(node)}, each operand after the first must be a number."
            )
        codes.append(float(arg.value))
    return tuple(dict.fromkeys(codes))
