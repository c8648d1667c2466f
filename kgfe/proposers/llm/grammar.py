"""Checks a model's formula, since some servers do not enforce the schema."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from kgfe.errors import FormulaError
from kgfe.formula import OPERATORS, Call, Column, Constant, Node, columns_of, is_category, walk
from kgfe.formula.links import Link
from kgfe.formula.window_checks import check_lineage
from kgfe.proposers.llm.text import one_line


@dataclass(frozen=True)
class Grammar:
    numeric: Mapping[str, bool]
    """For each column that a reply may name, whether it holds numbers."""
    operators: Collection[str]
    max_operators: float = math.inf
    links: Mapping[str, Link] = field(default_factory=dict)

    def check(self, node: Node) -> None:
        for name in columns_of(node):
            if name not in self.numeric:
                raise FormulaError(f"There is no column {one_line(name, 60)!r}.")
        if not node.size or not columns_of(node):
            raise FormulaError("A feature needs a column and an operator.")
        if node.size > self.max_operators:
            raise FormulaError(f"It has more than {self.max_operators} operators.")
        for part in walk(node):
            if isinstance(part, Constant) and not str(part.value).isprintable():
                raise FormulaError("Its category cannot be printed.")
            if isinstance(part, Call):
                self._check_call(part)
        check_lineage(node, self.links)

    def _check_call(self, call: Call) -> None:
        if call.operator not in self.operators:
            raise FormulaError(f"The operator {call.operator} is not allowed.")
        for position, operand in enumerate(call.args):
            if not OPERATORS[call.operator].takes_keys(position) and not self._is_number(operand):
                raise FormulaError(
                    f"The operator {call.operator} needs a number, and got a category."
                )

    def _is_number(self, node: Node) -> bool:
        return self.numeric[node.name] if isinstance(node, Column) else not is_category(node)
