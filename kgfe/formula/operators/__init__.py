"""The operators. Each is declared once, in the file of its kind."""

from kgfe.formula.operators import (
    calendar_parts,
    conditions,
    fitted,
    geography,
    history,
    row,
    shapes,
    supervised,
)
from kgfe.formula.operators.declaration import Date, Key, Length, Number, Operator
from kgfe.formula.operators.fitted import MIN_GROUP_ROWS, Fitted
from kgfe.formula.operators.history import History, Windowed
from kgfe.formula.operators.shapes import Shape
from kgfe.formula.operators.supervised import Supervised

OPERATORS: dict[str, Operator] = {
    operator.name: operator
    for module in (row, conditions, calendar_parts, geography, fitted, supervised, shapes, history)
    for operator in module.DECLARED
}

__all__ = [
    "MIN_GROUP_ROWS", "OPERATORS", "Date", "Fitted", "History", "Key", "Length", "Number",
    "Operator", "Shape", "Supervised", "Windowed",
]  # fmt: skip
