"""What the exports share of a related table: the value that each of its events gives a window."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any

from kgfe.engine.masks import Entries, masked
from kgfe.features.export.writer import Code, Writer
from kgfe.features.feature import name_for, unique
from kgfe.features.input_columns import Input
from kgfe.formula import OPERATORS, Call, Column, Node, columns_of, gives_keys, substitute
from kgfe.formula.links import Link


class EventWriter(Writer[Code]):
    """Writes row formulas on one related table. An item is missing in the rows of other items."""

    def __init__(self, table: str, entries: Entries, *others: Any) -> None:
        super().__init__(*others)
        self.table, self.entries = table, entries
        self.link: Link = self.state.links[table]
        self.state = replace(self.state, inputs=dict(self.state.inputs))
        self._operands: dict[tuple[Node, str], Code] = {}
        self._means: dict[str, Column] = {}

    @abstractmethod
    def mean_of_repeats(self, values: Code) -> Code:
        """For each event, the mean of the values with its key and time."""

    @abstractmethod
    def only_with(self, items: list[str], values: Code) -> Code:
        """The values in one item's rows, or once for each key and time that has all of several."""

    def write(self, node: Node, how: str, *, named: bool = False, bare: bool = False) -> Code:
        if how == "keys" and node in self._means.values():
            return self.labels(self.write(node, "numbers"))
        return super().write(node, how, named=named, bare=bare)

    def operand(self, window: Call) -> Code:
        """A reference to what the window aggregates."""
        if (wanted := (window.args[0], self._reading_of(window))) not in self._operands:
            self._operands[wanted] = self._operand(*wanted)
        return self._operands[wanted]

    def items_of(self, node: Node) -> list[str]:
        return [name for name in columns_of(node) if self.link.is_item(name.partition(".")[2])]

    def _operand(self, node: Node, how: str) -> Code:
        items = self.items_of(node)
        means = {item: self._mean(item) for item in items} if len(items) > 1 else {}
        values = self.write(substitute(node, means), how, named=True)
        if items and not isinstance(node, Column):
            return self.bind(self.only_with(items, values), f"{name_for(node)}_event")
        return values

    def _mean(self, item: str) -> Column:
        """A column that stands for an item where it meets others."""
        if item not in self._means:
            mean = self._means[item] = Column(unique(f"{item} mean", self.state.inputs))
            values = self.write(masked(Column(item), self.entries), "numbers")
            self.state.inputs[mean.name] = Input("number", missing=())
            self._written[mean, "numbers"] = self.bind(self.mean_of_repeats(values), name_for(mean))
        return self._means[item]

    def _reading_of(self, window: Call) -> str:
        operand = window.args[0]
        if not OPERATORS[window.operator].takes_keys(0):
            return "numbers"
        if not isinstance(operand, Column):
            return "keys" if gives_keys(operand) else "numbers"
        kind = self.state.inputs[operand.name].kind
        has_long_codes = kind == "number" and window.operator == "distinct_over"
        return "keys" if kind == "text" or has_long_codes else "numbers"
