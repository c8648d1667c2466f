"""Reads Excel's operators and functions into values."""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace

from kgfe.auditing.readers.excel.excel_syntax import CellPart
from kgfe.auditing.translation.builder import ORDERINGS, Builder
from kgfe.auditing.translation.lineage import NULL, TimeReach, Value
from kgfe.auditing.translation.row_sets import RowSet, condition_notes, statistic
from kgfe.auditing.translation.time_leaks import top_row, with_leaks
from kgfe.formula import Call, Column, Node

OPERATORS = {"=": "==", "<>": "!=", "^": "**"} | {
    each: each for each in (*ORDERINGS, *"+-*/", "neg")
}
STATISTICS = {
    **{"SUM": "sum", "AVERAGE": "mean", "MEDIAN": "median", "MIN": "min", "MAX": "max"},
    **{"COUNT": "count", "COUNTA": "count", "COUNTBLANK": "count", "STDEV": "std", "STDEVP": "std"},
    **{"VAR": "var", "VARP": "var", "MODE": "mode", "SKEW": "skew", "KURT": "kurt"},
}
WITH_SETTING = {"PERCENTILE": "quantile", "QUARTILE": "quantile", "LARGE": "max", "SMALL": "min"}
ACROSS = {
    "sum": "total",
    "mean": "mean",
    "median": "mean",
    "std": "spread",
    "min": "min",
    "max": "max",
}
DATEDIF_UNITS = {"Y": "year", "M": "month", "YM": "month", "D": "day", "MD": "day", "YD": "day"}
MAX_LOOK_UP = 60


@dataclass(frozen=True)
class Cells:
    """A range: a value for each of its columns, and the rows that it spans."""

    values: list[Value]
    rows: RowSet | None = None
    """None if it lies in the formula's own row, or is a list of constants."""
    grid: list[list[Value]] = field(default_factory=list)
    """Its cells column by column, if it is a small table of constants."""


class FormulaEvaluator(ABC):
    """Reads one cell's formula. A subclass knows what its references mean."""

    def __init__(self, build: Builder) -> None:
        self.build = build
        self.locals: dict[str, Value] = {}

    @abstractmethod
    def reference(self, text: str) -> Cells: ...

    def value(self, part: CellPart) -> Value:
        return self.build.spelt(self._value(part), part.text)

    def cells(self, part: CellPart) -> Cells:
        if part.kind == "range" and part.text.lower() not in self.locals:
            found = self.reference(part.text)
            if len(found.values) == 1:
                self.build.spelt(found.values[0], part.text)
            return found
        if part.kind == "{":
            return Cells(listed := list(map(self.value, part.operands)), None, [listed])
        # An expression of ranges, as in SUMPRODUCT, spans the rows of its ranges.
        spans = [
            self.cells(each).rows for each in part.operands if part.kind in (*OPERATORS, "(", "IF(")
        ]
        return Cells([self.value(part)], next(filter(None, spans), None))

    def _value(self, part: CellPart) -> Value:
        build = self.build
        match part.kind:
            case "number":
                return build.constant(float(part.text))
            case "text":  # An empty text is how a sheet shows a missing value.
                return build.constant(part.text[1:-1].replace('""', '"') or None)
            case "logical":
                return build.constant(float(part.text == "TRUE"))
            case "empty" | "error":
                return NULL if part.text != "#REF!" else build.unread("the broken reference #REF!")
            case "range":
                first, *others = (
                    [self.locals[part.text.lower()]]
                    if part.text.lower() in self.locals
                    else self.cells(part).values
                )
                return build.unread(f"the range {part.text}", first, *others) if others else first
            case "(" if len(part.operands) == 1:
                return self.value(part.operands[0])
            case "%":
                value = self.value(part.operands[0])
                return (
                    build.constant(value.number / 100)
                    if value.number
                    else build.call("/", value, 100)
                )
            case "&":
                return build.label("joined text", *map(self.value, part.operands))
            case kind if kind in OPERATORS:
                return self._operated(OPERATORS[kind], *map(self.value, part.operands))
        name = re.sub(r"\.(S|P|INC|EXC|EQ|AVG|SNGL)$", "", part.kind.removesuffix("("))
        try:
            found = self._over_ranges(name, part.operands) or self._of_cells(name, part.operands)
        except (IndexError, ValueError, KeyError):
            found = None
        return found or build.unread(
            f"{name}()", *[v for each in part.operands for v in self.cells(each).values]
        )

    def _operated(self, operator: str, *operands: Value) -> Value:
        if operator in ("==", "!=") and operands[-1].is_null:
            return self.build.function("isnull" if operator == "==" else "notnull", operands[0])
        return self.build.call(operator, *operands)

    def _of_cells(self, name: str, parts: tuple[CellPart, ...]) -> Value | None:
        build = self.build
        if name == "LET":
            for variable, meaning in zip(parts[:-1:2], parts[1::2], strict=True):
                self.locals[variable.text.lower()] = self.value(meaning)
            return self.value(parts[-1])
        values = (
            [value for part in parts for value in self.cells(part).values]
            if name in ("AND", "OR", "CONCAT", "TEXTJOIN")
            else list(map(self.value, parts))
        )
        match name, values:
            case "IF", [test, then, *otherwise] if len(otherwise) < 2:
                return build.cases([(test, then)], *(otherwise or [build.constant(0)]))
            case "IFS", _:
                return build.cases(list(zip(values[::2], values[1::2], strict=True)))
            case "SWITCH" | "CHOOSE", [subject, *rest]:
                if name == "CHOOSE":
                    rest = [
                        each
                        for i, result in enumerate(rest, 1)
                        for each in (build.constant(i), result)
                    ]
                return build.switch(subject, rest)
            case "IFERROR" | "IFNA", _:
                return build.call("coalesce", *values)
            case "N" | "VALUE" | "NUMBERVALUE" | "SINGLE", [value, *_]:
                return value
            case "NA" | "PI" | "TRUE" | "FALSE", []:
                return build.constant({"NA": None, "PI": math.pi}.get(name, float(name == "TRUE")))
            case "TODAY" | "NOW", []:
                return build.now()
            case "LOG", [value, *base]:
                return (
                    build.call("/", build.call("log", value), build.call("log", *base))
                    if base and base[0].number != 10
                    else build.call("log10", value)
                )
            case "ATAN2", [x, y]:
                return build.function(name, y, x)
            case "STANDARDIZE", [value, mean, spread]:
                return build.call("/", build.call("-", value, mean), spread)
            case "PMT", [rate, periods, principal]:
                growth = build.call("**", build.call("+", 1, rate), build.call("neg", periods))
                return build.call(
                    "neg",
                    build.call("/", build.call("*", principal, rate), build.call("-", 1, growth)),
                )
            case "ISNUMBER" | "ISERROR", [value]:
                return build.test(name, value)
        return self._of_dates(name, values) or (
            build.function(name, *values) if build.knows(name, len(values)) else None
        )

    def _of_dates(self, name: str, values: list[Value]) -> Value | None:
        build = self.build
        match name, values:
            case "DATE", [year, month, day] if year.number and month.number and day.number:
                return build.date(
                    build.constant(f"{year.number:04.0f}-{month.number:02.0f}-{day.number:02.0f}")
                )
            case "DATE", _:
                return build.made_date(name, *values)
            case "DATEVALUE", [text]:
                return build.date(text)
            case "DATEDIF", [start, end, unit]:
                return build.in_unit(
                    build.elapsed(end, start), DATEDIF_UNITS[str(unit.literal).upper()]
                )
            case "YEARFRAC", [start, end, *_]:
                return build.in_unit(build.elapsed(end, start), "year")
            case "DAYS", [end, start]:
                return build.elapsed(end, start)
            case "NETWORKDAYS" | "DAYS360", [start, end, *_]:
                return build.like(name, build.elapsed(end, start))
            case "EOMONTH", [start, count] if count.number == 0:
                return build.truncated(start, "month")
            case "EDATE" | "EOMONTH" | "WORKDAY", [start, count, *_]:
                return build.like(
                    name,
                    build.call(
                        "+",
                        build.as_date(start),
                        build.duration(count, "day" if name == "WORKDAY" else "month"),
                    ),
                )
            case "WEEKDAY" | "WEEKNUM", [date, *_]:
                return build.like(name, build.function(name, date))
        return None

    def _over_ranges(self, name: str, parts: tuple[CellPart, ...]) -> Value | None:
        build, cells = self.build, self.cells
        if name in STATISTICS:
            return self._statistic(STATISTICS[name], list(map(cells, parts)), name)
        if name in WITH_SETTING:
            return build.like(name, self._statistic(WITH_SETTING[name], [cells(parts[0])], name))
        if conditional := re.fullmatch(r"(SUM|AVERAGE|COUNT|MAX|MIN)IF(S?)", name):
            how, several = STATISTICS[conditional[1]], conditional[2]
            if how == "count":
                return self._conditional(how, None, parts, name)
            if several:
                return self._conditional(how, cells(parts[0]), parts[1:], name)
            return self._conditional(how, cells(parts[2 if parts[2:] else 0]), parts[:2], name)
        match name:
            case "RANK" | "PERCENTRANK":
                ranked = cells(parts[name == "RANK"])
                how = "rank" if name == "RANK" else "percentile"
                return statistic(
                    build, how, ranked.values[0], ranked.rows or RowSet(), name
                ).reading(self.value(parts[name != "RANK"]))
            case "SUMPRODUCT":
                ranges = list(map(cells, parts))
                terms = [
                    _product(build, each)
                    for each in zip(*[each.values for each in ranges], strict=True)
                ]
                rows = next((each.rows for each in ranges if each.rows), None)
                return self._statistic("sum", [Cells(terms, rows)], name)
            case "VLOOKUP":
                table, position = cells(parts[1]), int(self.value(parts[2]).number or 0) - 1
                is_sorted = not parts[3:] or bool(self.value(parts[3]).number)
                results = Cells([table.values[position]], table.rows, table.grid[position:][:1])
                return self._looked_up(parts[0], table, results, is_sorted)
            case "LOOKUP" | "XLOOKUP":
                is_sorted = name == "LOOKUP" or (
                    bool(parts[4:]) and bool(self.value(parts[4]).number)
                )
                found = self._looked_up(
                    parts[0], cells(parts[1]), cells(parts[min(2, len(parts) - 1)]), is_sorted
                )
                if parts[5:] and self.value(parts[5]).number == -1:
                    found = self._from_last_row(found, cells(parts[1]).rows, name)
                return build.call("coalesce", found, self.value(parts[3])) if parts[3:] else found
            case "INDEX" if parts[1].kind == "MATCH(" and len(parts) == 2:
                key, among, *kind = parts[1].operands
                return self._looked_up(
                    key, cells(among), cells(parts[0]), not kind or bool(self.value(kind[0]).number)
                )
            case "MATCH":
                keys = cells(parts[1])
                edges = (
                    keys.grid[0][1:]
                    if keys.grid and (not parts[2:] or self.value(parts[2]).number)
                    else []
                )
                return build.bands(name, self.value(parts[0]), edges, numbered=True)
        return None

    def _statistic(self, how: str, ranges: list[Cells], name: str) -> Value:
        build, values = self.build, []
        for each in ranges:
            if each.rows:
                reach = " over later rows" * bool(each.rows.frame and each.rows.frame[1] > 0)
                same = [key for value in each.values for key in _matched_columns(value.node)]
                rows = each.rows.where(frozenset(same))
                values += [statistic(build, how, one, rows, name + reach) for one in each.values]
            else:
                values += [cell for column in each.grid for cell in column] or each.values
        if len(values) == 1 and ranges[0].rows:
            return values[0]
        if how == "count":
            return build.call("total", *[build.function("notna", value) for value in values])
        found = build.call(ACROSS["mean" if how == "quantile" else how], *values)
        return found if how in ("sum", "mean", "min", "max") else build.like(name, found)

    def _conditional(
        self, how: str, summed: Cells | None, parts: tuple[CellPart, ...], name: str
    ) -> Value:
        """SUMIFS and its kin. A range that is matched with the row's own cell is a key."""
        build, tests = self.build, []
        rows = RowSet(table=(self.cells(parts[0]).rows or RowSet()).table)
        for part, criterion in zip(parts[::2], parts[1::2], strict=True):
            tested, (operator, other) = self.cells(part), self._criterion(criterion)
            if not tested.rows:
                tests.append([self._operated(operator, value, other) for value in tested.values])
                continue
            rows, [value] = replace(rows, frame=rows.frame or tested.rows.frame), tested.values
            if operator == "==" and other.literal is None:
                rows = replace(
                    rows,
                    keys=(*rows.keys, value, other)[
                        : len(rows.keys) + 1 + (value.node != other.node)
                    ],
                )
            elif value.node == other.node and operator in ORDERINGS and build.is_date(value):
                reach = {"<": (-math.inf, -1), "<=": (-math.inf, 0)}.get(operator, (0, math.inf))
                frame = reach if not rows.frame or reach[1] < rows.frame[1] else rows.frame
                rows = replace(rows, frame=frame)
            else:
                rows = rows.where(condition_notes(build, self._operated(operator, value, other)))
        if tests:  # Its ranges lie in the row itself.
            flags = [build.call("and", *each) for each in zip(*tests, strict=True)]
            kept = (
                [build.call("only_if", *pair) for pair in zip(summed.values, flags, strict=True)]
                if summed
                else flags
            )
            return build.like(name, build.call(ACROSS.get(how, "total"), *kept))
        if rows.frame and rows.frame[1] <= 0:  # That is the end of any start among the criteria.
            starts = [n for n in rows.filters if isinstance(n, TimeReach) and n.days > 0]
            rows = replace(rows, filters=rows.filters.difference(starts))
        return statistic(build, how, summed.values[0] if summed else None, rows, name)

    def _criterion(self, part: CellPart) -> tuple[str, Value]:
        is_joined = part.kind == "&" and part.operands[0].kind == "text"
        value = self.value(part.operands[0] if is_joined else part)
        if not isinstance(value.literal, str):
            return "==", value
        sign, rest = re.fullmatch(r"(<>|[<>]=?|=?)(.*)", value.literal, re.S).groups()  # type: ignore[union-attr]
        if is_joined and not rest:
            return OPERATORS[sign or "="], self.value(part.operands[1])
        is_number = re.fullmatch(r"-?\d+\.?\d*", rest)
        return OPERATORS[sign or "="], self.build.constant(
            float(rest) if is_number else rest or None
        )

    def _from_last_row(self, found: Value, rows: RowSet | None, name: str) -> Value:
        """A search from the bottom of a dated sheet finds the latest row of all."""
        date = rows and not rows.frame and self.build.chronology.date_of(rows.table)
        reaches = top_row(self.build, self.build.column(date), True, name) if date else ()
        return with_leaks(self.build, found, reaches)

    def _looked_up(self, part: CellPart, keys: Cells, results: Cells, is_sorted: bool) -> Value:
        build, key = self.build, self.value(part)
        if not (keys.grid and results.grid):
            return results.values[-1].reading(key)
        pairs = list(zip(keys.grid[0], results.grid[-1], strict=True))
        if is_sorted:
            return build.cases(
                [(build.call(">=", key, low), result) for low, result in pairs[:0:-1]], pairs[0][1]
            )
        return build.cases([(build.call("==", key, each), result) for each, result in pairs])


def _matched_columns(node: Node) -> list[Node]:
    """The keys in a product such as `(A:A = A2) * C:C`, or in the like with `IF`."""
    match node:
        case Call("==", (Column() as key, Column())):
            return [key]
        case Call("*" | "neg" | "only_if" | "if" | "coalesce", factors):
            return [key for each in factors for key in _matched_columns(each)]
    return []


def _product(build: Builder, factors: tuple[Value, ...]) -> Value:
    return (
        factors[0]
        if len(factors) == 1
        else build.call("*", factors[0], _product(build, factors[1:]))
    )
