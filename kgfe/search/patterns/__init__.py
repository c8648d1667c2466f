"""Says in words what each shape's fitted table, and each condition, does to the target."""

from kgfe.search.patterns.features import add_patterns

__all__ = ["add_patterns"]
