"""A fitted set as a Python module."""

import ast
import builtins
import keyword
import re
from typing import Any

from kgfe.engine.masks import Entries
from kgfe.features.export import runtime
from kgfe.features.export.copying import copies, literal
from kgfe.features.export.event_writer import EventWriter
from kgfe.features.export.stamp import stamped
from kgfe.features.export.writer import Writer
from kgfe.features.feature import name_for, unique
from kgfe.features.fitted_state import FittedState
from kgfe.features.histories import columns_needed
from kgfe.features.input_columns import Input
from kgfe.formula import OPERATORS, Call, Column, Operator, gives_keys
from kgfe.formula.links import ALL, table_of
from kgfe.formula.operators.declaration import Template
from kgfe.formula.shape_table import ShapeTable
from kgfe.formula.window_checks import read_window
from kgfe.tables.dates import ISO, without_zone

MODULE = '''"""Features exported by kgfe, with the statistics that were frozen at fit."""

{imports}import numpy as np
import pandas as pd


@np.errstate(all="ignore")
def add_features(data, related=None):
    """The columns of `data`, then the new ones. Undefined results are missing.

    `related` maps the name of each related table to its frame.
    """
    data = data.rename(columns=str)
    new = {{}}
{body}
    return pd.concat([data, pd.DataFrame(new, index=data.index)], axis=1, verify_integrity=True)
{helpers}'''
RESERVED = [
    "data",
    "related",
    "new",
    "np",
    "pd",
    *runtime.FUNCTIONS,
    *keyword.kwlist,
    *dir(builtins),
]


def to_python(state: FittedState, entries: Entries) -> str:
    writer = MainWriter(state, entries)
    for name, formula in state.formulas.items():
        code = writer.feature(formula)
        if not (gives_keys(formula) or ast.unparse(code).startswith("finite(")):
            code = _call("finite", code)
        writer.lines.append(f"new[{name!r}] = {ast.unparse(code)}")
    imports, definitions = copies("\n".join(writer.lines), runtime.FUNCTIONS)
    module = MODULE.format(
        imports="".join(f"{line}\n" for line in imports) + "\n" * bool(imports),
        body="\n".join(f"    {line}" for line in writer.lines),
        helpers="".join(f"\n\n{text}\n" for text in definitions),
    )
    return stamped(module, state.formulas, "#")


class PythonWriter(Writer[ast.expr]):
    """Writes on one frame. All the writers of a module share the lines of the `main` one."""

    def __init__(self, state: FittedState, main: "PythonWriter | None" = None) -> None:
        super().__init__(state)
        self.frame: ast.expr = ast.Name("data")
        self.lines: list[str] = main.lines if main else []
        self.taken: list[str] = main.taken if main else list(RESERVED)
        self._lists: dict[frozenset[str], ast.expr] = main._lists if main else {}

    def template(self, operator: Operator) -> Template:
        return operator.pandas

    def fill(self, template: str, **parts: Any) -> ast.expr:
        tree = ast.parse(re.sub(r"\{(\w+)\}", r"hole_\1", template), mode="eval")
        return _Filler(parts).visit(tree).body

    def bind(self, code: ast.expr, name: str) -> ast.expr:
        self.taken.append(unique(name if name.isascii() else "column", self.taken))
        self.lines.append(f"{self.taken[-1]} = {ast.unparse(code)}")
        return ast.Name(self.taken[-1])

    def cells(self, name: str) -> ast.expr:
        return self.fill("{frame}[{name}]", frame=self.frame, name=name)

    def read(self, name: str, how: str) -> ast.expr:
        column, read = self.cells(name), self.state.inputs[name]
        if read.legacy:
            return self._read_legacy(column, read, how)
        if read.kind == "date":
            format = without_zone(read.format or ISO)
            spelling = (self._words(read.words), format, read.zone, read.missing_days)
            column = _call("read_times", column, *spelling, clock=how != "numbers")
            return self.labels(column) if how == "keys" else _call("as_numbers", column)
        if how == "keys" and read.kind == "text":
            known = [read.by_folded, read.by_trimmed, read.by_number]
            return _call("text_labels", column, self._words(read.words), *known)
        reader = "number_labels" if how == "keys" else "read_numbers"
        return _call(reader, column, self._words(read.number_words), read.notation, read.bits)

    def _words(self, words: frozenset[str]) -> ast.expr:
        if words not in self._lists:
            self._lists[words] = self.bind(literal(sorted(words)), "missing_words")
        return self._lists[words]

    def _read_legacy(self, column: ast.expr, read: Input, how: str) -> ast.expr:
        if read.kind == "date":
            format = read.format or ISO
            column = _call("timestamps", column, format, read.zone, clock=how != "numbers")
        if how != "keys":
            return _call("as_numbers", column)
        return _call("labels", column, read.by_folded) if read.spellings else self.labels(column)

    def labels(self, numbers: ast.expr) -> ast.expr:
        return _call("labels", numbers)

    def constant(self, value: float | str | None, bare: bool) -> ast.expr:
        if bare or isinstance(value, float):
            return literal(value)
        return self.fill("np.full(len({frame}), {x}, object)", frame=self.frame, x=value)

    def pooled(self, keys: ast.expr, levels: list[str]) -> ast.expr:
        return _call("pooled", keys, levels)

    def shaped(self, table: ShapeTable, operands: list[ast.expr], name: str) -> ast.expr:
        stored = self.bind(literal(ShapeTable(table.axes, table.values)), f"{name}_table")
        return _call("shape", stored, *operands)


class RelatedWriter(EventWriter[ast.expr], PythonWriter):
    """Writes on a related table, and matches its rows with those of the main one."""

    def __init__(self, table: str, entries: Entries, main: PythonWriter) -> None:
        super().__init__(table, entries, main.state, main)
        link, stem = self.link, name_for(Column(table))
        joined_by = self.bind(literal(link), f"{stem}_link")
        names = columns_needed(table, link, self.state.reads)
        related, time = ast.Name("related"), f"{table}.{link.time}"
        if link.own:
            stacked = _call("with_earlier_rows", main.frame, related, table, joined_by, names)
            self.frame = self.bind(stacked, stem)
            rows = _call("timed_once_each", self.frame, self.read(time, "numbers"), joined_by)
        else:
            rows = _call("related_table", related, table, names)
        self.frame = self.bind(rows, stem)
        clocks = []
        if link.cutoff:
            clocks = [
                self.write(Column(time), "numbers"),
                main.write(Column(link.cutoff), "numbers"),
            ]
        matching = _call("Matching", table, joined_by, self.frame, main.frame, *clocks)
        self.matching = self.bind(matching, f"{stem}_matching")
        self._series: dict[tuple[str, bool], ast.expr] = {}
        self._rows: dict[str, ast.expr] = {}

    def cells(self, name: str) -> ast.expr:
        if not self.link.is_item(own := name.partition(".")[2]):
            return super().cells(own)
        assert self.link.long
        return self.fill("{x}.where({at})", x=super().cells(self.link.long[1]), at=self._has(name))

    def _has(self, item: str) -> ast.expr:
        if item not in self._rows:
            rows = self.fill("{m}.has_item({x})", m=self.matching, x=item.partition(".")[2])
            self._rows[item] = self.bind(rows, f"is_{name_for(Column(item))}")
        return self._rows[item]

    def mean_of_repeats(self, values: ast.expr) -> ast.expr:
        return self.fill("{m}.mean_of_repeats({x})", m=self.matching, x=values)

    def only_with(self, items: list[str], values: ast.expr) -> ast.expr:
        rows = list(map(self._has, items))
        return self.fill("{m}.only_with({rows}, {x})", m=self.matching, rows=rows, x=values)

    def aggregate(self, node: Call) -> ast.expr:
        window, values = read_window(node, self.state.links), self.operand(node)
        coded = node.operator == "distinct_over"
        if (wanted := (ast.unparse(values), coded)) not in self._series:
            series = self.fill("{m}.series({x}, {coded})", m=self.matching, x=values, coded=coded)
            self._series[wanted] = self.bind(series, f"{wanted[0]}_series")
        length = getattr(node.args[-1], "value", ALL)
        options = {"ago": window.ago, "reads_target": window.reads_target}
        found = _call(
            f"{ast.unparse(self.matching)}.over",
            *(ast.Name(OPERATORS[node.operator].compute.__name__), self._series[wanted], length),
            **{name: True for name, holds in options.items() if holds},
        )
        return self.bind(found, name_for(node))


class MainWriter(PythonWriter):
    """Writes on the main table, with the values of related ones."""

    def __init__(self, state: FittedState, entries: Entries) -> None:
        super().__init__(state)
        self.related = {table: RelatedWriter(table, entries, self) for table in state.links}

    def read(self, name: str, how: str) -> ast.expr:
        if not (table := table_of(name, self.state.links)):
            return super().read(name, how)
        lookup = self.related[table]
        return self.fill("{m}.found({x})", m=lookup.matching, x=lookup.write(Column(name), how))

    def window(self, node: Call) -> ast.expr:
        return self.related[read_window(node, self.state.links).table].aggregate(node)


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any]) -> None:
        self.parts = parts

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return literal(self.parts[node.id[5:]]) if node.id.startswith("hole_") else node


def _call(function: str, *args: Any, **named: Any) -> ast.expr:
    keywords = [ast.keyword(name, literal(value)) for name, value in named.items()]
    return ast.Call(ast.Name(function), list(map(literal, args)), keywords)
