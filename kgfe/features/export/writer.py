"""What the exports share: a walk over the formulas that fills in each operator's template.

Code is built as syntax trees. A user's name or value is only ever a leaf, never part of a template.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from string import Formatter
from typing import Any, Generic, TypeVar

import pandas as pd

from kgfe.engine.values import Evaluator
from kgfe.features.feature import name_for
from kgfe.features.fitted_state import FittedState
from kgfe.formula import OPERATORS, Call, Column, Keys, Node, Operator, Table, columns_of
from kgfe.formula.operators.declaration import Template
from kgfe.formula.shape_table import ShapeTable
from kgfe.formula.tree import gives_keys, is_category, is_shape, is_window, reads_history

Code = TypeVar("Code")

INLINE_DEPTH = 4  # deeper operands get a name of their own


class Writer(ABC, Generic[Code]):
    def __init__(self, state: FittedState) -> None:
        self.state = state
        self._written: dict[tuple[Node, str], Code] = {}

    @abstractmethod
    def template(self, operator: Operator) -> Template: ...

    @abstractmethod
    def fill(self, template: str, **parts: Any) -> Code:
        """The template with each placeholder replaced by code or by a plain value."""

    @abstractmethod
    def bind(self, code: Code, name: str) -> Code:
        """A reference to the code, which is then computed once. `name` is a suggestion."""

    @abstractmethod
    def read(self, name: str, how: str) -> Code:
        """A column as "numbers" or "keys", or as the days on its wall "clock"."""

    @abstractmethod
    def labels(self, numbers: Code) -> Code: ...

    @abstractmethod
    def constant(self, value: float | str | None, bare: bool) -> Code:
        """`bare` if it stands once beside a column, which gives it its type and length."""

    @abstractmethod
    def pooled(self, keys: Code, levels: list[str]) -> Code: ...

    @abstractmethod
    def shaped(self, table: ShapeTable, operands: list[Code], name: str) -> Code:
        """The value that a shape's table has for its operands."""

    def window(self, node: Call) -> Code:
        """A reference to an aggregate of a related table. Only the main table's writer has any."""
        raise NotImplementedError

    def feature(self, formula: Node) -> Code:
        if gives_keys(formula):
            return self.pooled(self.write(formula, "keys"), self.state.levels(formula))
        return self.write(formula, "numbers")

    def write(self, node: Node, how: str, *, named: bool = False, bare: bool = False) -> Code:
        if not columns_of(node):
            return self.constant(self._folded(node, how), bare)
        if (node, how) in self._written:
            return self._written[node, how]
        if isinstance(node, Column):
            code = self.read(node.name, how)
        elif how == "keys" and not gives_keys(node):
            code = self.labels(self.write(node, "numbers", named=True))
        elif is_window(node):
            return self._written.setdefault((node, how), self.window(node))
        else:
            assert isinstance(node, Call)
            code = self._call(node)
        # A window function may not stand inside another.
        named = named or reads_history(node)
        if named or isinstance(node, Column) or (node.depth % INLINE_DEPTH == 0):
            suffix = "" if how == "numbers" else f"_{how}"
            code = self._written[node, how] = self.bind(code, name_for(node) + suffix)
        return code

    def _folded(self, node: Node, how: str) -> float | str | None:
        evaluate = Evaluator(Table(pd.DataFrame(index=[0])), self.state.statistics)
        values = evaluate.keys(node) if how == "keys" else evaluate.numbers(node)
        if isinstance(values, Keys):
            return values.labels[values.codes[0]] if values.codes[0] >= 0 else None
        return float(values[0])

    def _call(self, node: Call) -> Code:
        operator = OPERATORS[node.operator]
        if is_shape(node):
            table = self.state.statistics[node]["table"]
            ways = ["keys" if axis.kind == "levels" else "numbers" for axis in table.axes]
            pairs = zip(node.args, ways, strict=False)
            operands = [self.write(arg, how, named=True) for arg, how in pairs]
            return self.shaped(table, operands, name_for(node))
        if operator.on_numbers and self._compares_numbers(node):
            operator = operator.on_numbers
        steps = _steps(self.template(operator), len(node.args))
        uses = Counter(_placeholders(steps))
        parts: dict[str, Any] = {}
        for position, arg in enumerate(node.args):
            if count := uses[f"_{position}"]:
                how = "keys" if operator.takes_keys(position) else "numbers"
                bare = count == 1 and not operator.name.isidentifier()
                parts[f"_{position}"] = self.write(arg, how, named=count > 1, bare=bare)
        if operator.reads_clock:
            parts["_0"] = self._on_clock(node.args[0], parts["_0"])
        parts |= self.state.statistics.get(node, {})
        for position, step in enumerate(steps[:-1], len(node.args)):
            parts[f"_{position}"] = self.bind(self.fill(step, **parts), f"{name_for(node)}_step")
        return self.fill(steps[-1], **parts)

    def _compares_numbers(self, node: Call) -> bool:
        def is_number(arg: Node) -> bool:
            if isinstance(arg, Column):
                kind = self.state.inputs[arg.name].kind
                return kind != "text" if len(node.args) == 1 else kind in ("number", "flag")
            return not is_category(arg)

        # Two columns may hold codes that are too long for floats to tell apart.
        return all(map(is_number, node.args)) and not (node.size == 1 < len(columns_of(node)))

    def _on_clock(self, node: Node, days: Code) -> Code:
        zoned = [Column(name) for name in columns_of(node) if self.state.inputs[name].zone]
        if not zoned:
            return days
        clock, instant = self.write(zoned[0], "clock"), self.write(zoned[0], "numbers")
        if node == zoned[0]:
            return clock
        return self.fill("{days} + ({clock} - {instant})", days=days, clock=clock, instant=instant)


def _steps(template: Template, count: int) -> list[str]:
    """The template's steps, with {0} renamed {_0} so that every placeholder is a name."""
    operands = [f"{{{position}}}" for position in range(count)]
    steps = template(operands) if callable(template) else template
    listed = [steps] if isinstance(steps, str) else steps
    renamed = [f"{{_{position}}}" for position in range(count + len(listed))]
    others = {name: f"{{{name}}}" for name in _placeholders(listed)}
    others["all"] = ", ".join(renamed[:count])
    return [step.format(*renamed, **others) for step in listed]


def _placeholders(steps: Iterable[str]) -> list[str]:
    return [name for step in steps for _, name, _, _ in Formatter().parse(step) if name]
