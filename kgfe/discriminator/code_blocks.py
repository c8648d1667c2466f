"""Formulas that pick blocks of numeric codes, as lists of industries and diagnoses are built."""

import re

from kgfe.discriminator.algebra.quantity import Fault, unit_rule
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.formula import Call, Column, Constant

BLOCK_SIZES = (10, 100, 1000, 10_000)
BLOCK = re.compile(r"\b\d+(?:0s| ?(?:-|–|to) ?\d+) [a-z]")
"""As in "100-199 supply" and "3000s drivetrain"."""


def are_block_bounds(faults: tuple[Fault, ...], algebra: Algebra) -> bool:
    """Whether the faults are only tests of categories that have two bounds, or listed blocks."""
    bounds: dict[str, set[float | str]] = {}
    for fault in faults:
        match fault.node:
            case Call(_, (Column(code), Constant(bound)) | (Constant(bound), Column(code))) if (
                unit_rule(fault.node) == "comparison" and _is_code(code, algebra)
            ):
                bounds.setdefault(code, set()).add(bound)
            case _:
                return False
    columns = algebra.table.grounding.columns
    return all(
        len(own) > 1 or len(BLOCK.findall(columns[code].description)) > 1
        for code, own in bounds.items()
    )


def is_leading_digits(node: Call, algebra: Algebra) -> bool:
    """Whether it is `code // 100`. The readers of code leave the rounding out."""
    match node:
        case Call("/", (Column(code), Constant(size))):
            return size in BLOCK_SIZES and _is_code(code, algebra)
    return False


def _is_code(name: str, algebra: Algebra) -> bool:
    return algebra.quantity(Column(name)).role == "category"
