"""A shape's look-up table, as a report keeps and shows it."""

from collections.abc import Mapping
from typing import Any

from kgfe.formula import Call, Node, to_infix
from kgfe.formula.shape_table import ShapeTable
from kgfe.report import phrases
from kgfe.report.text_table import Grid

Feature = Mapping[str, Any]
LINE = "Straight between the points, and flat beyond the ends. A row counts at its nearest point."


def described(formula: Node, table: ShapeTable) -> dict[str, Any]:
    assert isinstance(formula, Call)
    axes = [
        {
            "operand": to_infix(operand),
            "kind": axis.kind,
            "points": axis.points,
            "slots": axis.names(),
            "ordinary": axis.ordinary,
        }
        for operand, axis in zip(formula.args, table.axes, strict=False)
    ]
    figures = {key: getattr(table, key) for key in ("values", "rows", "means", "information_value")}
    return {"axes": axes, **figures}


def value_heading(feature: Feature) -> str:
    return "Weight of evidence" if "woe" in feature["formula"].partition("(")[0] else "Effect"


def table(feature: Feature, exposure: str | None = None) -> Grid:
    """A row for each slot. With two axes, the one with fewer slots heads the columns."""
    if not (shape := feature.get("shape")):
        return Grid([], "", [])
    values, (first, *others) = list(map(_value, shape["values"])), shape["axes"]
    if others:
        return _two_way(first, others[0], values)
    counts = [f"{rows:,}" if rows else "few" for rows in shape["rows"]] or [""] * len(values)
    means = list(map(phrases.number, shape["means"])) or [""] * len(values)
    notes = [LINE] * (first["kind"] == "line")
    if shape["information_value"] is not None:
        notes.append(f"Information value: {shape['information_value']:.3f}.")
    headers = [
        first["operand"],
        value_heading(feature),
        "Rows",
        "Rate" if exposure else "Mean target",
    ]
    rows = list(zip(first["slots"], values, counts, means, strict=True))
    return Grid(headers, "tnnn", rows, note=" ".join(notes)).compact()


def _two_way(first: Mapping[str, Any], second: Mapping[str, Any], values: list[str]) -> Grid:
    width = len(second["slots"])
    cells = [values[at : at + width] for at in range(0, len(values), width)]
    if width > len(cells):
        first, second, cells = second, first, list(map(list, zip(*cells, strict=True)))
    rows = [(slot, *own) for slot, own in zip(first["slots"], cells, strict=True)]
    note = f"The effect, by {first['operand']} down and {second['operand']} across."
    return Grid([first["operand"], *second["slots"]], "w" + "n" * len(cells[0]), rows, note=note)


def _value(value: float) -> str:
    return phrases.number(value + 0.0)
