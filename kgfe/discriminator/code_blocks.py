"""Formulas that pick blocks of numeric codes, as lists of industries and diagnoses are built."""

from kgfe.discriminator.algebra.factors import Lookup
from kgfe.discriminator.algebra.quantity import Fault, unit_rule
from kgfe.formula import Call, Column, Constant, Node

BLOCK_SIZES = (10, 100, 1000, 10_000)


def are_block_bounds(faults: tuple[Fault, ...], quantity: Lookup) -> bool:
    """Whether the faults are only tests of categories, each of which has two bounds or more."""
    bounds: dict[Node, set[float | str]] = {}
    for fault in faults:
        match fault.node:
            case Call(_, (code, Constant(bound)) | (Constant(bound), code)) if unit_rule(
                fault.node
            ) == "comparison" and _is_code(code, quantity):
                bounds.setdefault(code, set()).add(bound)
            case _:
                return False
    return bool(bounds) and all(len(own) > 1 for own in bounds.values())


def is_leading_digits(node: Call, quantity: Lookup) -> bool:
    """Whether it is `code // 100`. The readers of code leave the rounding out."""
    match node:
        case Call("/", (code, Constant(size))):
            return size in BLOCK_SIZES and _is_code(code, quantity)
    return False


def _is_code(node: Node, quantity: Lookup) -> bool:
    return quantity(node).role == "category" and isinstance(node, Column)
