"""Units: their algebra, and how people spell them."""

from kgfe.knowledge.units.unit import DIMENSIONLESS, Unit

__all__ = ["DIMENSIONLESS", "Unit"]
