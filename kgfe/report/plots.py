"""Lays out the report's pictures. The templates draw them as SVG, and escape their labels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kgfe.formula import (
    Call,
    Column,
    Constant,
    Node,
    Numbers,
    columns_of,
    is_shape,
    parse_infix,
    to_infix,
    walk,
)
from kgfe.formula.tree import is_map, is_window
from kgfe.report import phrases
from kgfe.report.related_summary import window_words

WIDTH, LEFT, TOP, BOTTOM = 340, 52, 8, 118
MAX_TICKS = 12
MAP_SIDE, MAP_TICKS = 280, 4
ROW, LETTER = 30, 6.7
MAX_LEAVES, MAX_DEPTH, MAX_LABEL = 8, 3, 26
CUTOFF = 80
"""Where the cut-off stands on a time line, in percent."""
SIGNS = {"*": "×", "/": "÷", "-": "−", "**": "^"}


@dataclass(frozen=True)
class Box:
    kind: str
    label: str
    title: str
    x: float
    y: float
    width: float


@dataclass
class Lineage:
    """Raw columns on the left, and the steps that lead from them to the feature."""

    boxes: list[Box] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    leaves: int = 0

    @property
    def width(self) -> float:
        return round(max(box.x + box.width for box in self.boxes) + 1)

    @property
    def height(self) -> float:
        return max(self.leaves, 1) * ROW

    def leaf(self, name: str, width: float) -> Box:
        self.leaves += 1
        y = (self.leaves - 0.5) * ROW
        self.boxes.append(Box("raw", shortened(name, MAX_LABEL), name, 1, y, width))
        return self.boxes[-1]

    def step(self, kind: str, label: str, title: str, sources: list[Box]) -> Box:
        x = max((box.x + box.width for box in sources), default=0) + 20
        y = float(np.mean([box.y for box in sources] or [ROW / 2]))
        for box in sources:
            start = box.x + box.width
            self.links.append(f"M{start:.0f} {box.y:.0f}H{x - 20:.0f}C{x - 8:.0f} {box.y:.0f} "
                              f"{x - 12:.0f} {y:.0f} {x:.0f} {y:.0f}")  # fmt: skip
        self.boxes.append(Box(kind, label, title, x, y, _width(label)))
        return self.boxes[-1]


def lineage(feature: dict[str, Any]) -> Lineage:
    root, picture = parse_infix(feature["formula"]), Lineage()
    names = columns_of(root)
    width = max((_width(shortened(name, MAX_LABEL)) for name in names), default=0)

    def place(node: Node) -> Box:
        if not isinstance(node, Call):
            return picture.leaf(node.name if isinstance(node, Column) else to_infix(node), width)
        sources = [place(arg) for arg in node.args if not isinstance(arg, Constant)]
        return picture.step("step", _operation(node), to_infix(node), sources)

    leaves = sum(isinstance(node, Column) for node in walk(root))
    if root.depth <= MAX_DEPTH and leaves <= MAX_LEAVES:
        last = place(root)
    else:
        if len(names) > MAX_LEAVES:
            names = [*names[: MAX_LEAVES - 1], f"{len(names) - MAX_LEAVES + 1} more"]
        sources = [picture.leaf(name, max(width, _width("999 more"))) for name in names]
        last = picture.step("step", phrases.count(root.size, "step"), feature["formula"], sources)
    picture.step("new", "feature", feature["name"], [last])
    return picture


def _operation(node: Call) -> str:
    sign = SIGNS.get(node.operator, node.operator)
    constants = ", ".join(to_infix(arg) for arg in node.args if isinstance(arg, Constant))
    parts = [constants, sign] if isinstance(node.args[0], Constant) else [sign, constants]
    if node.operator == "hinge" and constants:
        parts = ["short of" if isinstance(node.args[0], Constant) else "excess over", constants]
    if is_shape(node):
        parts = [sign.replace("_", " ")]
    if is_window(node):
        parts = [sign.removesuffix("_over"), constants.strip('"')]
    return shortened(" ".join(parts).strip(), 20)


def _width(label: str) -> float:
    return round(sum(2 if letter > "\u2e7f" else 1 for letter in label) * LETTER + 14)


def shortened(text: str, most: int) -> str:
    """Cut in the middle, since long names tend to differ at their ends."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most + most // 2 :]}"


def time_line(windows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each window on one scale, in percent of the width. One with no start runs off the left."""
    reach = max(each["start"] or 4 * each["end"] for each in windows) or 1.0

    def length(time: float) -> float:
        return round(max(0.85 * CUTOFF * time / reach, 1.0 if time else 0.0), 1)

    spans = []
    for each in windows:
        end = CUTOFF - length(each["end"])
        start = min(CUTOFF - length(each["start"]), end - 1) if each["start"] else 0
        spans.append(
            {
                "formula": each["formula"],
                "words": window_words(each),
                "cutoff": each["cutoff"] and CUTOFF,
                "x": round(start, 1),
                "width": round(end - start, 1),
                "open": not each["start"],
                "unseen": length(each["unseen"]),
            }
        )
    return spans


def plot(feature: dict[str, Any]) -> dict[str, Any] | None:
    """The target's mean in each bin, with a whisker of two standard errors."""
    profile = feature["evidence"].get("plot")
    words = {"0": "no", "1": "yes"} if feature["kind"] == "yes or no" else {}
    bins = list(filter(None, [*profile["bins"], profile["missing"]])) if profile else []
    if not bins:
        return None
    means, errors = (np.array([each[key] for each in bins]) for key in ("mean", "standard_error"))
    is_share = profile["of_class"] is not None
    least, most = (0, 1) if is_share else (-np.inf, np.inf)
    lows, highs = np.clip([means - 2 * errors, means + 2 * errors], least, most)
    labels = [words.get(each["label"], each["label"]) for each in bins]
    written = (lambda value: f"{100 * value:.3g}%") if is_share else _number
    picture = _chart(labels, means, lows, highs, len(profile["bins"]), written)
    for point, each in zip(picture["points"], bins, strict=True):
        point["title"] += f" in {each['rows']:,} rows"
    return picture if profile["ordered"] else picture | {"line": ""}


def heat_map(feature: dict[str, Any]) -> dict[str, Any] | None:
    """A map with north at the top. Each point has a square, so crowded parts are enlarged."""
    if not (shape := feature.get("shape")) or not is_map(parse_infix(feature["formula"])):
        return None
    down, across = (axis["slots"][: axis["ordinary"]] for axis in shape["axes"])
    grid = np.reshape(shape["values"], (len(shape["axes"][0]["slots"]), -1))
    grid = grid[len(down) - 1 :: -1, : len(across)]
    side, reach = MAP_SIDE // max(grid.shape), np.abs(grid).max() or 1
    squares = [
        (LEFT + side * x, side * y, "high" if value > 0 else "low", round(abs(value) / reach, 2))
        for (y, x), value in np.ndenumerate(grid)
    ]
    return {
        "side": side,
        "squares": squares,
        "left": LEFT,
        "bottom": side * len(down),
        "down": [(side * (at + 0.8), text) for at, text in enumerate(down[::-1])][::MAP_TICKS],
        "across": [(LEFT + side * (at + 1), text) for at, text in enumerate(across)][::MAP_TICKS],
        "least": _number(grid.min()),
        "most": _number(grid.max()),
        "width": WIDTH,
    }


def curve(feature: dict[str, Any]) -> dict[str, Any] | None:
    """A shape of one operand: a line to scale, bins of equal width, or the commonest levels."""
    if not (shape := feature.get("shape")) or len(shape["axes"]) > 1:
        return None
    [axis], values = shape["axes"], np.array(shape["values"])
    labels, points, ordinary = list(axis["slots"]), axis["points"], axis["ordinary"]
    if axis["kind"] == "line":
        places = _to_scale(points, len(values) - ordinary)
        return _chart(labels, values, values, values, ordinary, _number, places)
    if axis["kind"] == "levels":
        common = sorted(range(ordinary), key=lambda at: -shape["rows"][at])[: MAX_TICKS - 1]
        slots = [*sorted(common, key=values.__getitem__), -1]
        labels, values = [labels[at] for at in slots], values[slots]
        return _chart(labels, values, values, values, len(common), _number) | {"line": ""}
    if points:
        labels[:ordinary] = [*(f"< {point:,.12g}" for point in points), f"≥ {points[-1]:,.12g}"]
    picture = _chart(labels, values, values, values, ordinary, _number)
    half, steps = (WIDTH - LEFT) / len(labels) / 2, picture["points"][:ordinary]
    ends = (f"{p['x'] - half:.1f},{p['y']} {p['x'] + half:.1f},{p['y']}" for p in steps)
    return picture | {"line": " ".join(ends)}


def _to_scale(points: list[float], apart: int) -> Numbers:
    """Places from 0 to 1: the points to scale, and then `apart` codes and missing values."""
    slots = max(MAX_TICKS, 2 * apart)
    along = np.interp(points, [points[0], points[-1]], [0.5, slots - apart - 0.5])
    return np.r_[along, np.arange(slots - apart, slots) + 0.5] / slots


def _chart(
    labels: list[str],
    values: Numbers,
    lows: Numbers,
    highs: Numbers,
    ordinary: int,
    written: Callable[[float], str],
    places: Numbers | None = None,
) -> dict[str, Any]:
    """Points with whiskers. A line joins the `ordinary` ones, and the rest are codes or missing."""
    places = (np.arange(len(labels)) + 0.5) / len(labels) if places is None else places
    ticks, labelled = _ticks(lows.min(), highs.max()), _with_room(places, ordinary)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    points = [
        {
            "x": round(LEFT + (WIDTH - LEFT) * places[at], 1),
            "y": y(values[at]),
            "low": y(lows[at]),
            "high": y(highs[at]),
            "label": shortened(label, 14) if at in labelled else "",
            "title": f"{label}: {written(values[at])}",
            "missing": at >= ordinary,
        }
        for at, label in enumerate(labels)
    ]
    return {
        "width": WIDTH,
        "left": LEFT,
        "bottom": BOTTOM,
        "points": points,
        "line": " ".join(f"{point['x']},{point['y']}" for point in points[:ordinary]),
        "ticks": [(y(tick), written(tick)) for tick in ticks],
    }


def _with_room(places: Numbers, ordinary: int) -> list[int]:
    """The points that get a label: each with room for one, the ends and the codes first."""
    chosen: list[int] = []
    for at in *range(len(places) - 1, max(ordinary - 2, -1), -1), *range(ordinary):
        if all(abs(places[at] - places[other]) > 0.9 / MAX_TICKS for other in chosen):
            chosen.append(at)
    return chosen


def _number(value: float) -> str:
    return phrases.number(value + 0.0)


def _ticks(low: float, high: float) -> list[float]:
    span = (high - low) or abs(high) or 1.0
    power = 10 ** np.floor(np.log10(span / 4))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= span / 4)
    first = np.floor(low / step)
    return [float(at * step) for at in np.arange(first, max(np.ceil(high / step), first + 1) + 1)]
