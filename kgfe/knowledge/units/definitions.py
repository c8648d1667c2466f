"""Asks Pint what a unit is in base units. A cached graph never gets here."""

from functools import cache
from typing import Any

BASES = {
    "meter": "[length]",
    "gram": "[mass]",
    "second": "[time]",
    "ampere": "[current]",
    "kelvin": "[temperature]",
    "mole": "[substance]",
    "candela": "[luminosity]",
    "pixel": "[pixel]",
    "bit": "[information]",
}


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def reduced(name: str, definition: str) -> list:
    """The fields of an atom: name, dimension, factor, offset and power of the radian."""
    registry = _registry()
    factor, root = registry.get_root_units(definition, check_nonmult=False)
    powers = dict(registry.Quantity(1, root).unit_items())
    dimension = sorted([BASES[base], float(p)] for base, p in powers.items() if base in BASES)
    offset = 0.0
    if powers == {"kelvin": 1}:
        offset = registry.Quantity(0, definition).m_as("kelvin")
    factor *= 1e-3 ** powers.get("gram", 0)
    return [name, dimension, float(factor), float(offset), powers.get("radian", 0)]
