"""The checks on a formula that a model wrote."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from kgfe.errors import FormulaError
from kgfe.formula import OPERATORS, Call, Column, Constant, Node, columns_of, walk
from kgfe.formula.tree import is_category
from kgfe.proposers.llm.text import one_line


@dataclass(frozen=True)
class Grammar:
    """Some servers do not enforce a schema, so every formula is checked against this."""

    numeric: Mapping[str, bool]
    """For each column that a reply may name, whether it holds numbers."""
    operators: Collection[str]
    max_operators: float = math.inf

    def check(self, node: Node) -> None:
        if problem := next(self._problems(node), None):
            raise FormulaError(problem)

    def _problems(self, node: Node) -> Iterator[str]:
        for name in columns_of(node):
            if name not in self.numeric:
                yield f"There is no column {one_line(name, 60)!r}."
        if not node.size or not columns_of(node):
            yield "A feature needs a column and an operator."
        if node.size > self.max_operators:
            yield f"It has more than {self.max_operators} operators."
        for part in walk(node):
            if isinstance(part, Constant) and not str(part.value).isprintable():
                yield "Its category cannot be printed."
            if isinstance(part, Call):
                yield from self._misuses(part)

    def _misuses(self, call: Call) -> Iterator[str]:
        if call.operator not in self.operators:
            yield f"The operator {call.operator} is not allowed."
        for position, operand in enumerate(call.args):
            if not OPERATORS[call.operator].takes_keys(position) and not self._is_number(operand):
                yield f"The operator {call.operator} needs a number, and got a category."

    def _is_number(self, node: Node) -> bool:
        return self.numeric[node.name] if isinstance(node, Column) else not is_category(node)
