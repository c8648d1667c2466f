"""Finds the uses of a column that need no knowledge of what it means.

A threshold, a shape or a statistic of one column says no more than the column itself does.
"""

from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.formula import OPERATORS, Call, Column, Node, columns_of
from kgfe.formula.links import table_of

READS_NO_VALUE = ("presence", "window_count", "window_distinct", "window_age")
"""Unit rules that ask only whether there is a value, or whether two are the same."""
OWN_SCALE = ("comparison", "equality")
"""Unit rules whose result has one scale whatever the operand's unit."""
KEEPS_SCALE = (
    *("choice", "fallback", "branch", "earlier_value"),
    *("window_typical", "window_extreme", "window_value", "window_spread"),
)


class UnitFree:
    """Tells the unknown columns that a formula depends on from those that it may use freely."""

    def __init__(self, algebra: Algebra) -> None:
        self.quantity = algebra.quantity
        self.grounding = algebra.table.grounding

    def needed(self, formula: Node) -> list[str]:
        """The columns of unknown meaning without which the formula cannot be checked."""
        if not any(map(self._is_unknown, self.quantity(formula).columns)):
            return []
        is_statistic = isinstance(formula, Call) and self._source(formula)
        return list(dict.fromkeys(self._beside(formula) if is_statistic else self._within(formula)))

    def is_number(self, name: str) -> bool:
        """Whether the column's meaning is unknown, and its values do not look like codes."""
        column = self.grounding.columns.get(name)
        return bool(column and not (column.looks_coded or column.levels) and self._is_unknown(name))

    def _within(self, node: Node) -> list[str]:
        if not isinstance(node, Call):
            return [node.name] if isinstance(node, Column) and self._is_unknown(node.name) else []
        if unit_rule(node) == "shape":
            return [name for i in range(len(node.args)) for name in self._under_shape(node, i)]
        values = self._values(node)
        if unit_rule(node) in READS_NO_VALUE:
            is_free = all(map(self._is_plain, values))
        else:
            sources = set(map(self._source, values))
            is_free = unit_rule(node) in OWN_SCALE and len(sources) == 1 and None not in sources
        if is_free:
            return self._beside(node)
        return [name for arg in node.args for name in self._within(arg)]

    def _under_shape(self, node: Call, position: int) -> list[str]:
        operand = node.args[position]
        if OPERATORS[node.operator].takes_keys(position):
            return self._in_key(operand)
        return self._beside(operand) if self._source(operand) else self._within(operand)

    def _in_key(self, node: Node) -> list[str]:
        if isinstance(node, Call) and unit_rule(node) == "key":
            return [name for arg in node.args for name in self._in_key(arg)]
        return self._beside(node) if self._is_plain(node) else self._within(node)

    def _beside(self, node: Node) -> list[str]:
        """The needed columns among the conditions and keys that pick a statistic's rows."""
        if not isinstance(node, Call):
            return []
        values = self._values(node)
        return [n for a in node.args for n in (self._beside if a in values else self._within)(a)]

    def _source(self, node: Node) -> tuple[str, int] | None:
        """The one column of numbers on whose scale the formula is, and how often it is a slope."""
        if not isinstance(node, Call):
            return self._number(node.name) if isinstance(node, Column) else None
        sources = set(map(self._source, self._values(node)))
        source = sources.pop() if len(sources) == 1 else None
        if source and unit_rule(node) == "window_slope":
            return source[0], source[1] + 1
        keeps = unit_rule(node) in KEEPS_SCALE or node.operator in ("-", "hinge", "abs")
        return source if keeps else None

    def _number(self, name: str) -> tuple[str, int] | None:
        if not self.is_number(name):
            return None
        table = table_of(name, self.grounding.links)
        is_own = table and self.grounding.links[table].own
        return name.partition(".")[2] if is_own else name, 0

    def _is_plain(self, node: Node) -> bool:
        """Whether it is a column, perhaps on some rows only."""
        if isinstance(node, Call) and node.operator == "only_if":
            return self._is_plain(node.args[0])
        return isinstance(node, Column) and node.name in self.grounding.columns

    def _values(self, node: Call) -> list[Node]:
        """The operands that vary, without the conditions and keys that only pick rows."""
        picks_rows = node.operator == "only_if" or unit_rule(node) == "earlier_value"
        args = node.args[:1] if picks_rows else node.args[node.operator == "if" :]
        return [arg for arg in args if columns_of(arg)]

    def _is_unknown(self, name: str) -> bool:
        return self.quantity(Column(name)).scale == "unknown"
