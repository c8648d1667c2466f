"""Formulas and columns as SQL expressions."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import sqlglot
from sqlglot import exp

from kgfe.errors import InputError
from kgfe.features.export.sql_dialects import DIALECTS, Sql
from kgfe.features.export.writer import Writer
from kgfe.features.feature import unique
from kgfe.features.fitted_state import FittedState
from kgfe.formula import Numbers, Operator
from kgfe.formula.operators.declaration import Template
from kgfe.formula.shape_table import Axis, ShapeTable

LONG_LOOK_UP = 500  # keys, from which a database that limits a query's length gets arrays
NUMBER_LABEL = """CASE
    WHEN ABS(CAST({x} AS DOUBLE)) >= 9e18 THEN CAST({x} AS TEXT)
    WHEN {x} = FLOOR({x}) THEN CAST(CAST({x} AS BIGINT) AS TEXT)
    ELSE CAST(CAST({x} AS DOUBLE) AS TEXT) END"""
BETWEEN_POINTS = "{low} + ({x} - {start}) / {width} * ({high} - {low})"
ON_A_SLOPE = "{low} + {share} * {rise}"
POSITION = """(SELECT place FROM UNNEST({keys}) AS each_key WITH OFFSET AS place
    WHERE each_key = {key})"""
AT_POSITION = "IFNULL({values}[SAFE_OFFSET({place})], {default})"


class SqlWriter(Writer[Sql]):
    """`steps` gathers the named expressions. Each step reads only the table and earlier steps."""

    def __init__(self, state: FittedState, taken: list[str], dialect: str) -> None:
        super().__init__(state)
        self.dialect = dialect
        self.taken = taken
        """The names of columns. All the writers of a query share this list."""
        self.steps: list[dict[str, Sql]] = []
        self.floor = 0
        """How many steps take no more expressions."""
        self._levels: dict[str, int] = {}
        self._reading = ""
        self._arrays: dict[tuple, Sql] = {}

    def template(self, operator: Operator) -> Template:
        return operator.sql

    def fill(self, template: str, written_in: str = "duckdb", **parts: Any) -> Sql:
        root = exp.Paren(this=_parsed(template, written_in).copy())
        for hole in list(root.find_all(exp.Placeholder)):
            if not isinstance(part := parts[hole.name], dict):
                part = part.copy() if hasattr(part, "sql") else self.constant(part, bare=False)
                is_negative = part.is_number and "-" in part.name
                loose = is_negative or isinstance(part, exp.Binary | exp.Neg | exp.In)
                nested = isinstance(hole.parent, exp.Binary | exp.Neg | exp.Between | exp.Not)
                hole.replace(exp.Paren(this=part) if loose and nested else part)
        if isinstance(code := root.this, exp.Anonymous) and code.name == "LOOK_UP":
            key, _, default = code.expressions
            return self.double(self.look_up(key, parts["groups"], default))
        return code

    def look_up(self, key: Sql, found: dict[str, Any], default: Sql) -> Sql:
        if DIALECTS[self.dialect].longest and len(found) >= LONG_LOOK_UP:
            return self._by_position(key, found, default)
        cases = [
            exp.If(this=self.constant(text, bare=True), true=self.constant(value, bare=True))
            for text, value in found.items()
        ]
        return exp.Case(this=key, ifs=cases, default=default) if cases else default

    def _by_position(self, key: Sql, found: dict[str, Any], default: Sql) -> Sql:
        """In BigQuery. Lookups on one column share their array of keys."""
        keys = sorted(found)
        place = self.fill(POSITION, "bigquery", keys=self._array(keys), key=self.bind(key, "key"))
        values, place = self._array([found[text] for text in keys]), self.bind(place, "place")
        return self.fill(AT_POSITION, "bigquery", values=values, place=place, default=default)

    def _array(self, values: list[Any]) -> Sql:
        if (listed := tuple(values)) not in self._arrays:
            self._arrays[listed] = self.bind(exp.Array(expressions=[self._line(values)]), "list")
        return self._arrays[listed]

    def among(self, text: Sql, values: list[str]) -> Sql:
        if DIALECTS[self.dialect].longest and len(values) >= LONG_LOOK_UP:
            array = self._array(values).copy()
            return exp.In(this=text.copy(), unnest=exp.Unnest(expressions=[array]))
        return exp.In(this=text.copy(), expressions=[self._line(values)])

    def _line(self, values: list[Any]) -> Sql:
        """Quoted constants on one line, where sqlglot would give each a line of its own."""
        write = sqlglot.Dialect.get_or_raise(self.dialect).generator(pretty=True).sql
        return exp.Var(this=", ".join(write(self.constant(value, bare=True)) for value in values))

    def constant(self, value: float | str | None, bare: bool) -> Sql:
        if value is None:
            return exp.cast(exp.null(), "TEXT")
        if isinstance(value, str):
            return self._text(value)
        if not math.isfinite(value):
            return self.double(exp.null())
        text = repr(float(value) + 0.0).removesuffix(".0")
        # A long number without an exponent would be read as a decimal, and rounded.
        text += "e0" if len(text) > 9 and "e" not in text else ""
        number = exp.Literal(this=text, is_string=False)
        return number if bare else self.double(number)

    def double(self, code: Sql) -> Sql:
        return exp.Cast(this=code, to=exp.DataType.build("DOUBLE"))

    def _text(self, text: str) -> Sql:
        if "\0" in text:
            raise InputError(f"SQL cannot hold the category {text!r}.")
        if self.dialect == "spark" and "${" in text:  # it fills in ${...} even inside quotes
            pieces = map(exp.Literal.string, re.split(r"(?<=\$)(?=\{)", text))
            return exp.Anonymous(this="CONCAT", expressions=list(pieces))
        return exp.Literal.string(text)

    def identifier(self, name: str) -> Sql:
        too_long = self.dialect == "postgres" and len(name.encode(errors="replace")) > 63
        unsafe = any(mark in name for mark in ("\0", *DIALECTS[self.dialect].unsafe))
        if not name or unsafe or (too_long and name in self.state.formulas):
            raise InputError(f"{self.dialect} cannot take the name {name!r}. Rename it.")
        return exp.Identifier(this=name, quoted=True)

    def column_name(self, name: str) -> str:
        return name.translate(dict.fromkeys(map(ord, DIALECTS[self.dialect].replaced), "_"))

    def bind(self, code: Sql, name: str) -> Sql:
        operands = code.find_all(exp.Column)
        level = max([self.floor, *(self._levels.get(each.name, 0) for each in operands)])
        name = self.new_name(name)
        if level == len(self.steps):
            self.steps.append({})
        self.steps[level][name], self._levels[name] = code, level + 1
        return self.column(name)

    def new_name(self, name: str) -> str:
        self.taken.append(unique("_" + name.encode()[:52].decode(errors="ignore"), self.taken))
        return self.taken[-1]

    def column(self, name: str) -> Sql:
        return exp.Column(this=self.identifier(self.column_name(name)))

    def listed(self, named: dict[str, Sql]) -> list[Sql]:
        """Each expression AS its name."""
        return [exp.Alias(this=code, alias=self.column(name).this) for name, code in named.items()]

    def step(self, code: Sql, name: str) -> Sql:
        """As `bind`, and named after the column that is being read."""
        return self.bind(code, f"{self._reading}_{name}")

    def shaped(self, table: ShapeTable, operands: list[Sql], name: str) -> Sql:
        """With two axes, each slot of the first is a step that reads the second."""
        values = table.grid.tolist()
        if len(table.axes) == 2:
            rows = self._across(table.axes[1], operands[1], table.grid, name[:40])
            values = [self.bind(row, f"{name[:40]}_slot_{at}") for at, row in enumerate(rows, 1)]
        return self._along(table.axes[0], operands[0], values)

    def _across(self, axis: Axis, x: Sql, grid: Numbers, name: str) -> Iterator[Sql]:
        """Each row of a table, at one position along its axis, which is found only once."""
        position = self._along(axis, x, list(map(float, range(len(axis)))))
        position = self.bind(position, f"{name}_position")
        slot = self.bind(self.fill("FLOOR({x})", x=position), f"{name}_slot")
        share = self.bind(self.fill("{x} - {slot}", x=position, slot=slot), f"{name}_share")
        sloping = len(axis.points) - 1 if axis.kind == "line" else 0
        rises = np.diff(grid, append=0) * (np.arange(len(axis)) < sloping)

        def cell(value: float, rise: float) -> Sql:
            low, step = (self.constant(each, bare=True) for each in (value, float(f"{rise:.12g}")))
            return self.fill(ON_A_SLOPE, low=low, share=share, rise=step) if rise else low

        for row, steps in zip(grid.tolist(), rises, strict=True):
            cells = enumerate(map(cell, row, steps))
            cases = [exp.If(this=exp.Literal.number(at), true=code) for at, code in cells]
            yield self.double(exp.Case(this=slot.copy(), ifs=cases))

    def _along(self, axis: Axis, x: Sql, values: list[Any]) -> Sql:
        """One CASE over the slots of an axis. Their values are numbers or columns."""

        def code(value: Any) -> Sql:
            return self.constant(value, bare=True) if isinstance(value, float) else value.copy()

        if axis.kind == "levels":
            found = dict(zip(axis.labels, values, strict=False))
            return self.double(self.look_up(x.copy(), found, code(values[-1])))
        cases: list[tuple[str, Any, Sql]] = [("{x} IS NULL", None, code(values[-1]))]
        special = zip(axis.codes, values[axis.ordinary :], strict=False)
        cases += [("{x} = {at}", at, code(value)) for at, value in special]
        for slot, at in enumerate(axis.points):
            then = code(values[slot])
            if axis.kind == "line" and slot:
                ends = {"start": code(float(axis.points[slot - 1])), "low": code(values[slot - 1])}
                width = code(float(at - axis.points[slot - 1]))
                then = self.fill(BETWEEN_POINTS, x=x, width=width, high=then, **ends)
            cases.append(("{x} < {at}", at, then))
        tests = [
            exp.If(this=self.fill(test, x=x, at=self.constant(at, bare=True)), true=then)
            for test, at, then in cases
        ]
        return self.double(exp.Case(ifs=tests, default=code(values[axis.ordinary - 1])))

    def labels(self, numbers: Sql) -> Sql:
        return self.fill(NUMBER_LABEL, x=numbers)

    def pooled(self, keys: Sql, levels: list[str]) -> Sql:
        keys = self.bind(keys, "category")
        known = self.among(keys, levels[:-1] or levels)
        pooling = "CASE WHEN {known} THEN {x} WHEN {x} IS NOT NULL THEN {other} END"
        return self.fill(pooling, known=known, x=keys, other=levels[-1])


@cache
def _parsed(template: str, dialect: str) -> Sql:
    def as_placeholder(node: Sql) -> Sql:
        is_hole = isinstance(node, exp.Column) and node.name.startswith("hole_")
        return exp.Placeholder(this=node.name.removeprefix("hole_")) if is_hole else node

    tree = sqlglot.parse_one(re.sub(r"\{(\w+)\}", r"hole_\1", template), read=dialect)
    return tree.transform(as_placeholder)
