"""Formulas: one immutable tree, two spellings, one table of operators."""

from kgfe.formula.arrays import Keys, Numbers, Rows, Table, as_keys, as_numbers, label
from kgfe.formula.operators import MIN_GROUP_ROWS, OPERATORS, Operator
from kgfe.formula.spellings import (
    canonical,
    parse,
    parse_infix,
    parse_rpn,
    to_crpn,
    to_infix,
    to_words,
)
from kgfe.formula.tree import (
    Call,
    Column,
    Constant,
    Node,
    call,
    columns_of,
    gives_keys,
    is_category,
    is_shape,
    is_window,
    operators_of,
    reads_events,
    reads_history,
    reads_target,
    substitute,
    walk,
    windows_of,
)

__all__ = [
    "MIN_GROUP_ROWS", "OPERATORS", "Call", "Column", "Constant", "Keys", "Node", "Numbers",
    "Operator", "Rows", "Table", "as_keys", "as_numbers", "call", "canonical", "columns_of",
    "gives_keys", "is_category", "is_shape", "is_window", "label", "operators_of", "parse",
    "parse_infix", "parse_rpn", "reads_events", "reads_history", "reads_target", "substitute",
    "to_crpn", "to_infix", "to_words", "walk", "windows_of",
]  # fmt: skip
