"""Counts what a formula is made of, so that the search keeps only what can be defended."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.formula import Call, Column, Node, columns_of, is_window
from kgfe.knowledge.columns import Grounding

MAX_INGREDIENTS = 2
OF_PLACES = ("distance", "bearing", "cell")
SHAPING = (
    *("shape", "comparison", "equality", "logarithm", "exponential", "root", "reciprocal"),
    *("trigonometric", "cycle", "remainder", "power"),
)
"""Unit rules of the operators that bend their one operand. Bounds, fills and factors do not."""


class Recipe(NamedTuple):
    shapes: dict[Node, set[Node]]
    """Each ingredient, with the parts of the formula that shape it."""

    @classmethod
    def of(cls, formula: Node, grounding: Grounding, is_named: Callable[[Node], bool]) -> "Recipe":
        """A column, place, family's summary, aggregate or named formula is one ingredient."""
        shapes: dict[Node, set[Node]] = defaultdict(set)

        def is_whole(node: Call) -> bool:
            if is_window(node):
                return cls.of(_without_filter(node.args[0]), grounding, is_named).is_simple
            names = {arg.name if isinstance(arg, Column) else "" for arg in node.args}
            is_summary = len(names) > 2 and any(names <= {*f.members} for f in grounding.families)
            return is_summary or unit_rule(node) in OF_PLACES or is_named(node)

        def visit(node: Node, above: frozenset[Node]) -> None:
            if isinstance(node, Call) and not is_whole(node):
                for arg in node.args:
                    visit(arg, above | {node} if _shapes(node) else above)
            elif columns_of(node):
                shapes[node] |= above

        visit(formula, frozenset())
        return cls(dict(shapes))

    @property
    def is_simple(self) -> bool:
        """Whether it has at most two ingredients, each shaped at most once."""
        are_plain = all(len(shapes) <= 1 for shapes in self.shapes.values())
        return len(self.shapes) <= MAX_INGREDIENTS and are_plain


def _shapes(node: Call) -> bool:
    has_one_operand = sum(bool(columns_of(arg)) for arg in node.args) == 1
    is_bend = unit_rule(node) in SHAPING or node.operator in ("hinge", "abs", "min", "max")
    return unit_rule(node) == "shape" or (has_one_operand and is_bend)


def _without_filter(node: Node) -> Node:
    return node.args[0] if isinstance(node, Call) and node.operator == "only_if" else node
