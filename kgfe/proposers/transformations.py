"""The typed transformations that enumeration and the DQN draw on.

Each gives the formulas worth trying for its operands or its place, or none where they do not fit.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from kgfe.formula import MIN_GROUP_ROWS, Call, Column, Node, Numbers, Table, call
from kgfe.knowledge.columns import Place
from kgfe.proposers.operands import Operand
from kgfe.scoring.rounding import rounded

Nodes = Iterator[Node]

MAX_OPERATORS = 5
MAX_CROSS_LEVELS = 50
LANDMARKS = 24
CELLS_ACROSS = (12, 40, 120)


def curves(a: Operand) -> Nodes:
    if a.kind != "amount":
        return
    if a.least > 0:
        yield from (call("log", a.node), call("reciprocal", a.node))
    elif a.least == 0:
        yield call("log1p", a.node)
    if a.least >= 0:
        yield call("sqrt", a.node)
    yield call("**", a.node, 2)


def hinges(a: Operand, stride: int = 1) -> Nodes:
    if a.numeric and a.kind != "flag":
        for knot in a.knots[stride // 2 :: stride]:
            if knot > a.least:
                yield from (call("hinge", a.node, knot), call("hinge", knot, a.node))


def thresholds(a: Operand, stride: int = 1) -> Nodes:
    if a.numeric and a.kind != "flag":
        yield from (call(">", a.node, knot) for knot in a.knots[stride // 2 :: stride])


def shapes(a: Operand, stride: int = 1) -> Nodes:
    return chain(curves(a), hinges(a, stride), thresholds(a, stride))


def product(a: Operand, b: Operand) -> Nodes:
    if {a.kind, b.kind} <= {"amount", "flag"}:
        yield Call("*", (a.node, b.node))


def ratio(a: Operand, b: Operand, *, always_defined: bool) -> Nodes:
    """a / b for a b that is never negative. `always_defined` adds 1 to a b that can be zero."""
    if a.kind == b.kind == "amount" and b.least >= 0:
        if b.least > 0 or not always_defined:
            yield Call("/", (a.node, b.node))
        elif b.can_add_one:
            yield call("/", a.node, call("+", b.node, 1))


def difference(a: Operand, b: Operand) -> Nodes:
    yield Call("-", (a.node, b.node))


def total(a: Operand, b: Operand) -> Nodes:
    if a.kind == b.kind and a.kind in ("amount", "flag"):
        yield Call("+", (a.node, b.node))


def extremes(a: Operand, b: Operand) -> Nodes:
    if a.kind == b.kind and a.kind in ("amount", "reading"):
        yield from (Call("min", (a.node, b.node)), Call("max", (a.node, b.node)))


def against_group(a: Operand, key: Operand) -> Nodes:
    """A value relative to its group's mean: a ratio if it is positive, else a difference."""
    if a.kind in ("amount", "reading") and key.levels > 1 and a is not key:
        typical = Call("group_mean", (a.node, key.node))
        yield Call("/" if a.kind == "amount" and a.least > 0 else "-", (a.node, typical))


def can_build_on(node: Node) -> bool:
    """False for a result of `against_group`, which is too hard to read inside another formula."""
    match node:
        case Call("-" | "/", (value, Call("group_mean", (same, _)))):
            return value != same
    return True


def group_profile(a: Operand, key: Operand) -> Nodes:
    """The group's mean, for keys with too many levels for the model to learn one by one."""
    if a.kind in ("amount", "reading", "flag") and key.levels > 8 and a is not key:
        yield Call("group_mean", (a.node, key.node))


def frequency(key: Operand) -> Nodes:
    if key.kind == "key" and key.levels > 8:
        yield call("frequency", key.node)


def categories(a: Operand) -> Nodes:
    if a.levels > 2 and a.numeric:
        yield call("category", a.node)


def cross(a: Operand, b: Operand) -> Nodes:
    if min(a.levels, b.levels) > 1 and a.levels * b.levels <= MAX_CROSS_LEVELS:
        yield Call("cross", (a.node, b.node))


def round_robin(streams: Iterable[Iterable[Any]]) -> Iterator[Any]:
    """Interleave the streams, so that a budget cuts them all alike."""
    return (item for items in zip_longest(*streams) for item in items if item is not None)


def landmark_distances(place: Place, table: Table) -> Nodes:
    """Distances to rounded cluster centres, and to eight points on a circle around the data."""
    points, span = _points(place, table)
    if not span:
        return
    middle = np.median(points, axis=0)
    turns = np.linspace(0, 2 * np.pi, 8, endpoint=False) + np.pi / 8
    around = middle + span * np.column_stack([np.sin(turns), np.cos(turns)])
    for point in [*_centres(points), *around]:
        lat, lon = (rounded(angle, span / 50) for angle in point)
        if abs(lat) <= 90:
            yield call("haversine", Column(place.latitude), Column(place.longitude), lat, lon)


def map_squares(place: Place, table: Table) -> Nodes:
    _, span = _points(place, table)
    for cells in CELLS_ACROSS if span else ():
        side = float(f"{span / cells:.1g}")
        yield call("grid", Column(place.latitude), Column(place.longitude), side)


def _points(place: Place, table: Table) -> tuple[Numbers, float]:
    """The known positions, and the range of their central 98%, in degrees."""
    points = np.column_stack([table.numbers(n) for n in (place.latitude, place.longitude)])
    points = points[~np.isnan(points).any(axis=1)]
    if len(points) < 2 * MIN_GROUP_ROWS:
        return points, 0.0
    return points, float(np.ptp(np.quantile(points, [0.01, 0.99], axis=0), axis=0).max())


def _centres(points: Numbers) -> list[Numbers]:
    """Cluster by repeatedly bisecting the widest cluster, which is quick and needs no seed."""
    parts = [points]
    while len(parts) < LANDMARKS:
        parts.sort(key=lambda part: len(part) * part.std(axis=0).max())
        widest = parts.pop()
        along = widest[:, widest.std(axis=0).argmax()]
        halves = [widest[along <= along.mean()], widest[along > along.mean()]]
        parts += [half for half in halves if len(half) >= MIN_GROUP_ROWS]
        if min(map(len, halves)) == 0 or not parts:
            break
    return [np.median(part, axis=0) for part in parts]
