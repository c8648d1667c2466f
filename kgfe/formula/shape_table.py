"""What a shape stores: one or two axes, and a value for each of their slots."""

from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, Literal

import numpy as np
import pandas as pd

from kgfe.formula.arrays import Keys, Numbers, Rows, label

AxisKind = Literal["line", "steps", "levels"]


@dataclass(frozen=True)
class Axis:
    """The slots of one operand: the ordinary ones, one for each code, and last the missing values.

    A line has a slot for each point. It runs straight between them, and flat beyond the ends.
    Steps have one slot more than points, and a point belongs to the step above it. Levels have a
    slot for each label, and all other categories count as missing.
    """

    kind: AxisKind
    points: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()
    codes: tuple[float, ...] = ()

    @property
    def ordinary(self) -> int:
        return len(self.labels) + len(self.points) + (self.kind == "steps")

    def __len__(self) -> int:
        return self.ordinary + len(self.codes) + 1

    def locate(self, operand: Any) -> tuple[Rows, Numbers]:
        """Each row's slot, and how far it lies towards the next one, from 0 to 1."""
        if self.kind == "levels":
            slots = {text: slot for slot, text in enumerate(self.labels)}
            places = operand.look_up(slots, len(self) - 1)
        else:
            if self.kind == "line":
                places = np.interp(operand, self.points, np.arange(self.ordinary))
            else:
                places = np.searchsorted(self.points, operand, side="right").astype(float)
            places[np.isnan(operand)] = len(self) - 1
            for slot, code in enumerate(self.codes, self.ordinary):
                places[operand == code] = slot
        whole = places.astype(np.intp)
        return whole, places - whole

    def nearest(self, operand: Any) -> Rows:
        """The slot nearest to each row."""
        slots, shares = self.locate(operand)
        return slots + (shares > 0.5)

    def spread(self, operand: Any, by_slot: np.ndarray) -> np.ndarray:
        """For each row, its slot's entry on the last axis of `by_slot`, or a blend of two."""
        slots, shares = self.locate(operand)
        found = by_slot.take(slots, axis=-1)
        if self.kind == "line":
            rises = np.diff(by_slot, append=by_slot[..., -1:]).take(slots, axis=-1)
            rises *= shares.astype(by_slot.dtype)
            found += rises
        return found

    def names(self) -> list[str]:
        """Each slot in words."""
        points = list(map(label, self.points))
        if self.kind == "levels":
            return [*self.labels, "other or missing"]
        if self.kind == "steps":
            inner = [f"{low} to under {high}" for low, high in pairwise(points)]
            points = [f"under {points[0]}", *inner, f"{points[-1]} or more"] if points else ["any"]
        return [*points, *(f"code {label(code)}" for code in self.codes), "missing"]


@dataclass(frozen=True)
class ShapeTable:
    axes: tuple[Axis, ...]
    values: tuple[float, ...]
    """One for each slot, or with two axes for each pair of slots, the second changing faster."""
    rows: tuple[int, ...] = ()
    """With one axis, the learning rows in or nearest to each slot. 0 for a small group."""
    means: tuple[float | None, ...] = ()
    """The mean target of those rows. None for a small group."""
    information_value: float | None = None
    """Of a weight of evidence, if the target has two classes."""

    @property
    def grid(self) -> Numbers:
        """`values`, with a dimension for each axis."""
        return np.reshape(self.values, [len(axis) for axis in self.axes]).astype(float)

    def look_up(self, *operands: Numbers | Keys) -> Numbers:
        if len(self.axes) == 1:
            return self.axes[0].spread(operands[0], self.grid)
        first, second = self.axes
        (down, low), (across, side) = first.locate(operands[0]), second.locate(operands[1])
        grid = np.pad(self.grid, (0, 1))
        near, far = (
            grid[row, across] + side * (grid[row, across + 1] - grid[row, across])
            for row in (down, down + 1)
        )
        return near + low * (far - near)

    def to_frame(self, *operands: str) -> pd.DataFrame:
        """A row for each value. `operands` head the columns that name its slots."""
        heads = operands or ("operand", "second operand")[: len(self.axes)]
        slots = pd.DataFrame(product(*(axis.names() for axis in self.axes)), columns=heads)
        facts = {"value": self.values, "rows": self.rows, "mean target": self.means}
        known = pd.DataFrame({name: pd.to_numeric(each) for name, each in facts.items() if each})
        return pd.concat([slots, known], axis=1)
