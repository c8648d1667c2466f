"""Finds the conversion of a column that is in the resulting unit already."""

from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.algebra.tolerances import is_decimal, is_telling, near
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.discriminator.mixed_units import Unconverted
from kgfe.formula import Call, Constant, Node, to_infix, walk

EXACT = 0.0025
"""A constant this close to a conversion is no weight: 2.2 for the 2.2046 lb in a kg."""


def converted_backwards(formula: Node, algebra: Algebra) -> Unconverted | None:
    """The fault of `km * 1.609` or `kg / 2.2`. The unit that was meant is unknown: no repair."""
    for part in walk(formula):
        match part:
            case Call("*" | "/", (value, Constant(float(k)))) if k > 0:
                factor = k if part.operator == "*" else 1 / k
            case Call("*", (Constant(float(k)), value)) if k > 0:
                factor = k
            case _:
                continue
        quantity, table = algebra.quantity(value), algebra.table
        is_plain = quantity.scale == "amount" and not (quantity.rescalings or quantity.all_faults)
        # Beside a substance, a whole number tells too: 18 mg/dL of glucose are a mmol/L.
        tells = is_telling(k) or (quantity.measure.substance and k > 10 and not is_decimal(k))
        if not (is_plain and tells) or unit_rule(value) in ("product", "quotient"):
            continue
        source = table.restated(unit := quantity.measure, 1 / factor)
        if source and near(source[1] * factor, 1, EXACT) and not table.restated(unit, factor):
            reason = f"{to_infix(part)} converts from {source[0]}, but {to_infix(value)}"
            return Unconverted(f"{reason} is in {unit} already", formula)
    return None
