"""Reads SQL's expressions, as sqlglot parses them, into values."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sqlglot import exp

from kgfe.auditing.foreign_functions import words
from kgfe.auditing.readers.sql.sql_functions import SqlFunction
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import NULL, JoinNote, Value
from kgfe.auditing.translation.row_sets import RowSet, condition_notes, membership, shift, statistic
from kgfe.auditing.translation.time_phrases import DAYS

Sql = Any  # sqlglot's base class differs between its versions
MAX_CALLS = 100
"""Of a script's own functions, within one call of such a function."""
MACRO = "kgfe_macro_"
"""Begins the name of the function that stands for a macro of dbt."""


def _table(**spellings: str) -> dict[str, str]:
    return {word: name for name, words in spellings.items() for word in words.split()}


OPERATORS = {
    **{"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "**", "neg": "neg"},
    **{"gt": ">", "gte": ">=", "lt": "<", "lte": "<=", "eq": "==", "neq": "!="},
    **{"and": "and", "or": "or", "not": "not", "nullif": "unless", "coalesce": "coalesce"},
}
UNCHANGED = words(
    """paren alias ignorenulls respectnulls safefunc try collate tonumber todouble toboolean escape
    attimezone fromtimezone ordered any all where order limit unixdate tochar"""
)
TO_DATE = words(
    """date datetime timestamp tsordstodate tsordstotimestamp tsordstodatetime timestrtotime
    timestrtodate datestrtodate strtodate strtotime parsedatetime to_timestamp to_date"""
)
TODAY = words(
    """currentdate currenttimestamp currentdatetime localtimestamp now today getdate sysdate"""
)
STATISTICS = _table(
    mean="avg mean",
    median="median",
    quantile="quantile percentilecont percentiledisc approxquantile approxquantiles percentile",
    std="stddev stddevpop stddevsamp stdevp mad",
    var="variance variancepop var varp",
    sum="sum countif",
    count="count count_big",
    nunique="approxdistinct",
    min="min",
    max="max",
    any="logicalor",
    all="logicaland",
    first="first firstvalue anyvalue argmin",
    last="last lastvalue nthvalue argmax arrayagg arrayuniqueagg groupconcat",
    mode="mode",
    skew="skewness",
    kurt="kurtosis",
    corr="corr regrr2",
    slope="regrslope",
    entropy="entropy",
    rank="rownumber rank denserank ntile",
    percentile="percentrank cumedist ratio_to_report",
)
UNITS = _table(
    year="y yy yyyy yr yrs years isoyear",
    quarter="q qq qtr quarters",
    month="m mm mon mons months",
    week="w wk ww weeks isoweek weekiso weekofyear",
    day="d dd days dayofmonth",
    hour="h hh hr hrs hours",
    minute="mi n min mins minutes",
    second="s ss sec secs seconds epoch epoch_second",
    millisecond="ms milliseconds epoch_millisecond",
    microsecond="us microseconds epoch_microsecond",
    dayofweek="dow dw weekday",
    dayofweekiso="isodow",
    dayofyear="doy dy",
)
SIZES = ("arraysize", "length", "cardinality")
LOG_IS_DECIMAL = ("duckdb", "postgres", "redshift", "sqlite")
NULL_SPOILS_EXTREMES = ("bigquery", "mysql", "oracle", "snowflake")
_DIFFERENCE = re.compile(r"(date|datetime|time|timestamp|tsords)diff")
_SHIFTED = re.compile(r"(?:date|datetime|time|timestamp|tsords)(add|sub)")


def unit_of(word: str) -> str:
    return UNITS.get(word := word.lower().strip("'\" "), word)


def has_sound_units(tree: Sql) -> bool:
    """Whether each function of dates names a unit. In the wrong dialect, that is a column."""
    dated = [node for node in tree.find_all(exp.Func) if _DIFFERENCE.fullmatch(node.key)]
    units = [node.args.get("unit") for node in dated]
    return all(unit is None or unit_of(unit.name) in DAYS for unit in units)


class ExpressionReader(ABC):
    """Reads the expressions of one SELECT. A subclass knows its tables."""

    def __init__(self, build: Builder, dialect: str, functions: dict[str, SqlFunction]) -> None:
        self.build, self.dialect, self.functions = build, dialect, functions
        self._arguments: list[dict[str, Value]] = []
        """Of the script's own functions that are being read."""
        self._calls = 0
        self.rows = RowSet()
        """What the query's aggregates read."""
        self.windows: dict[str, Sql] = {}

    @abstractmethod
    def column(self, node: Sql) -> Value: ...

    @abstractmethod
    def named(self, word: str) -> Value | None:
        """The column that a word of a macro's argument names, if it is known to name one."""

    @abstractmethod
    def subquery(self, query: Sql) -> tuple[list[Value], RowSet]:
        """The columns and the rows of a query within an expression."""

    @abstractmethod
    def unread(self, node: Sql, construct: str, *operands: Value) -> Value: ...

    def read(self, node: Sql) -> Value:
        return self.build.spelt(self._value(node), node) if node else NULL

    def _value(self, node: Sql) -> Value:
        build, read = self.build, self.read
        name = node.name.lower() if isinstance(node, exp.Anonymous) else node.key
        if self.functions and (called := self._called(node)):
            return called
        if name in OPERATORS:
            return self._operator(node, OPERATORS[name])
        if name in UNCHANGED:
            first, *others = self._operands(node)
            return first.reading(*others)
        if name in TO_DATE and len(node.expressions) < 3:
            value = read(node.expressions[0] if node.expressions else node.this)
            return build.day_of(value) if name in ("date", "tsordstodate") else build.date(value)
        if name in SIZES and (how := _counts(next(_children(node), node))):
            return self._aggregate(next(_children(node)), self.rows, how)
        if name in TODAY:
            return build.now()
        if name in STATISTICS or isinstance(node, exp.Window | exp.Filter | exp.WithinGroup):
            return self._aggregate(node, self.rows)
        match node:
            case exp.Column():
                return (
                    self._arguments[-1][node.name.lower()] if self._arguments else self.column(node)
                )
            case exp.Literal():
                return build.constant(node.this if node.is_string else _number(node.this))
            case exp.National() | exp.RawString():
                return build.constant(node.name)
            case exp.Boolean():
                return build.constant(float(node.this))
            case exp.Null():
                return NULL
            case exp.Pi():
                return build.constant(math.pi)
            case exp.Placeholder() | exp.Parameter():
                return build.parameter(node.name or "?")
            case exp.Cast() if (
                isinstance(joined := node.this.unnest(), exp.DPipe) and node.to.sql() == "INTERVAL"
            ):
                return self._interval(read(joined.this), unit_of(joined.expression.name))
            case exp.Cast():
                return self._cast(read(node.this), node.to)
            case exp.Convert():
                return self._cast(read(node.expression), node.this)
            case exp.Exists():
                listed, _ = self.subquery(node.this)
                rows = RowSet(
                    filters=listed[0].notes,
                    collapses=True,
                    last_join=tuple(listed[0].noted(JoinNote)[-1:]),
                )
                count = statistic(build, "count", None, rows, "EXISTS")
                return build.call(">", count, 0).reading(*listed)
            case exp.Query():
                (first, *others), _ = self.subquery(node)
                return first.reading(*others)
            case exp.Bracket() if node.this.unnest().key in STATISTICS:
                return read(node.this)
            case exp.Bracket(this=exp.IgnoreNulls() | exp.RespectNulls()):
                return read(node.this)
        return self._condition(node) or self._dated(node, name) or self._function(node, name)

    def _called(self, node: Sql) -> Value | None:
        """The result of a function that the script defines."""
        call = node.expression if isinstance(node, exp.Dot) else node
        if not isinstance(call, exp.Func):
            return None
        name = call.name if isinstance(call, exp.Anonymous) else call.sql_name()
        function, given = self.functions.get(name.lower()), list(_children(call))
        self._calls = self._calls + bool(function) if self._arguments else 0
        if not function or len(given) != len(function.parameters) or self._calls > MAX_CALLS:
            return None
        self._arguments.append(dict(zip(function.parameters, map(self.read, given), strict=True)))
        parts, self.build.parts = self.build.parts, []  # A repair must not touch its body.
        try:
            return self.read(function.body)
        finally:
            self._arguments.pop()
            self.build.parts = parts

    def _operands(self, node: Sql) -> list[Value]:
        return [self.read(child) for child in _children(node)] or [NULL]

    def _operator(self, node: Sql, operator: str) -> Value:
        if operator in ("==", "!=") and isinstance(node.expression, exp.Any | exp.All):
            return self.build.test("ANY", *self._operands(node))
        operands = self._operands(node)
        if operator == "unless" and isinstance(operands[-1].literal, str):
            return self.build.like("NULLIF", operands[0])
        return self.build.call(operator, *operands)

    def _cast(self, value: Value, to: Sql) -> Value:
        if not isinstance(to, exp.DataType):
            return value
        if to.is_type(*exp.DataType.TEMPORAL_TYPES):
            return self.build.day_of(value) if to.is_type("date") else self.build.date(value)
        if to.is_type("interval") and isinstance(value.literal, str):
            return self._interval(value, "")
        if isinstance(value.literal, str) and to.is_type(*exp.DataType.NUMERIC_TYPES):
            return self.build.constant(_number(value.literal))
        value = self.build.number(value) if to.is_type(*exp.DataType.NUMERIC_TYPES) else value
        rounds = to.is_type(*exp.DataType.INTEGER_TYPES, "decimal", "boolean")
        return self.build.rounded(f"CAST to {to.sql()}", value) if rounds else value

    def _condition(self, node: Sql) -> Value | None:
        build, read = self.build, self.read
        match node:
            case exp.Case():
                subject = node.this and read(node.this)
                tests = [read(branch.this) for branch in node.args["ifs"]]
                tests = [build.call("==", subject, test) if subject else test for test in tests]
                results = [read(branch.args["true"]) for branch in node.args["ifs"]]
                branches = list(zip(tests, results, strict=True))
                return build.cases(branches, read(node.args.get("default")))
            case exp.If() | exp.Nvl2():
                test = read(node.this)
                test = build.function("notnull", test) if node.key == "nvl2" else test
                return build.cases([(test, read(node.args["true"]))], read(node.args.get("false")))
            case exp.DecodeCase():
                subject, *rest = self._operands(node)
                return build.switch(subject, rest)
            case exp.Is():
                value, other = read(node.this), read(node.expression)
                if other.is_null:
                    test = build.call("is_missing", value)
                else:
                    test = build.settled(value if other.number else build.call("not", value))
                return build.call("not", test) if node.args.get("negate") else test
            case exp.Between():
                return build.between(*map(read, [node.this, node.args["low"], node.args["high"]]))
            case exp.In() if node.expressions and not isinstance(node.this, exp.Tuple):
                return build.call("in", *self._operands(node))
            case exp.In() if query := node.args.get("query"):
                (first, *others), rows = self.subquery(query)
                return membership(build, read(node.this), first.reading(*others), rows, "IN")
            case exp.In():
                return build.test("IN", *self._operands(node))
            case exp.NullSafeEQ() | exp.NullSafeNEQ():
                return build.like("IS DISTINCT FROM", build.call("==", *self._operands(node)))
            case exp.Tuple() | exp.Array() | exp.DPipe():
                return build.label(node.key, *self._operands(node))
        return None

    def _dated(self, node: Sql, name: str) -> Value | None:
        build, read = self.build, self.read
        unit = unit_of(getattr(node.args.get("unit"), "name", "day"))
        if _DIFFERENCE.fullmatch(name):
            return build.periods_between(read(node.this), read(node.expression), unit)
        if name == "monthsbetween":
            return build.in_unit(build.elapsed(read(node.this), read(node.expression)), "month")
        if (shifted := _SHIFTED.fullmatch(name)) or name == "addmonths":
            amount = node.expression
            if isinstance(amount, exp.Interval):
                days = read(amount)
            else:
                days = self._interval(read(amount), unit if shifted else "month")
            return build.call(
                "-" if shifted and shifted[1] == "sub" else "+",
                build.as_date(read(node.this)),
                days,
            )
        match name:
            case "interval":
                return self._interval(read(node.this), unit if node.args.get("unit") else "")
            case "kgfe_interval":
                return self._interval(read(node.expressions[0]), unit_of(node.expressions[1].name))
            case _ if name.startswith("to_") and unit_of(name[3:]) in DAYS and node.expressions:
                return build.duration(read(node.expressions[0]), unit_of(name[3:]))
            case "julianday" if node.expressions:
                return build.date(read(node.expressions[0]))
            case "makeinterval":
                parts = list(node.iter_expressions())
                units = [
                    unit_of(each.this.name if each.key == "kwarg" else each.arg_key)
                    for each in parts
                ]
                amounts = [read(each.expression if each.key == "kwarg" else each) for each in parts]
                return build.call("total", *map(build.duration, amounts, units))
            case "epoch_us" | "epoch_ns" if node.expressions:
                unit = "microsecond" if name == "epoch_us" else "nanosecond"
                return build.in_unit(build.date(read(node.expressions[0])), unit)
            case "extract":
                return self._part(unit_of(node.name), read(node.expression))
            case "date_part" | "datepart" | "datename" if len(node.expressions) == 2:
                return self._part(unit_of(node.expressions[0].name), read(node.expressions[1]))
            case "date_sub" | "datesub" | "kgfe_difference" if len(node.expressions) == 3:
                part, start, end = node.expressions
                return build.periods_between(read(end), read(start), unit_of(part.name))
            case "date_sub" if len(node.expressions) == 2 and node.expressions[1].is_number:
                date, days = map(read, node.expressions)
                return build.call("-", build.as_date(date), build.duration(days, "day"))
            case "age" if len(node.expressions) in (1, 2):
                return build.elapsed(*[build.now(), *self._operands(node)][-2:])
            case "timetounix" | "strtounix" | "unixseconds" | "unixmillis" | "unixmicros":
                scale = {"unixmillis": "millisecond", "unixmicros": "microsecond"}
                return build.in_unit(build.date(read(node.this)), scale.get(name, "second"))
            case "lastday":
                return build.truncated(read(node.this), unit if node.args.get("unit") else "month")
            case "datetrunc" | "timestamptrunc" | "datetimetrunc":
                return build.truncated(read(node.this), unit if "unit" in node.args else "period")
            case "datefromparts" | "timestampfromparts" | "unixtotime":
                return build.made_date(name, *self._operands(node))
            case "year" | "month" | "day" | "hour" | "dayofweek" | "dayofweekiso":
                return self._part(name, read(node.this))
        return None

    def _interval(self, amount: Value, unit: str) -> Value:
        if not isinstance(text := amount.literal, str):
            return self.build.duration(amount, unit or "day")
        terms = re.findall(r"([-+]?\d+\.?\d*)\s*([a-zA-Z]*)", text)
        days = [
            self.build.duration(self.build.constant(float(number)), unit_of(own) or unit)
            for number, own in terms
        ]
        return self.build.call("total", *days) if days else self.build.unread(f"INTERVAL {text!r}")

    def _part(self, part: str, value: Value) -> Value:
        build = self.build
        if part in ("dayofweek", "dayofweekiso"):  # Each database starts the week in its own way.
            return build.like(part, build.call("weekday", value))
        if part in ("second", "millisecond", "microsecond"):
            return build.like(part, build.in_unit(value, part))
        return build.date_part(part, value)

    def _function(self, node: Sql, name: str) -> Value:
        build, operands = self.build, self._operands(node)
        match name, operands:
            case "kgfe_key", _:
                return Value(build.catalog.any_row()).reading(*operands)
            case _ if name.startswith(MACRO):
                named = [self.named(word.name) for word in node.expressions]
                return self.unread(
                    node, f"the macro {node.name.removeprefix(MACRO)}()", *filter(None, named)
                )
            case "least" | "greatest", _:
                operator = "min" if name == "least" else "max"
                if self.dialect in NULL_SPOILS_EXTREMES:
                    return build.call(operator, *operands)
                return build.fold(operator, operands)
            case "log", [value]:
                return build.call("log10" if self.dialect in LOG_IS_DECIMAL else "log", value)
            case "log", [base, value]:
                if base.number == 10:
                    return build.call("log10", value)
                return build.call("/", build.call("log", value), build.call("log", base))
            case "mod", [dividend, divisor]:  # SQL's remainder has the dividend's sign.
                return build.like("MOD", build.call("%", dividend, divisor))
            case "intdiv", _:
                return build.function("floordiv", *operands)
            case "timetostr", [value, pattern, *_]:
                return build.formatted_date(value, str(pattern.literal))
            case "widthbucket", [value, *edges]:
                return build.bands("WIDTH_BUCKET", value, edges[:2], numbered=True)
            case "covarpop" | "covarsamp", _:
                return statistic(build, "mean", build.call("*", *operands), self.rows, name)
        spelt = node.name if isinstance(node, exp.Anonymous) else _sql_name(node)
        if build.knows(spelt, len(operands)):
            return build.function(spelt, *operands)
        return self.unread(node, f"{spelt}()" if isinstance(node, exp.Func) else spelt, *operands)

    def _aggregate(self, node: Sql, rows: RowSet, how: str = "") -> Value:
        build, read = self.build, self.read
        match node:
            case exp.Window():
                return self._aggregate(node.this, self._window(node), how)
            case exp.Filter():
                kept = rows.where(condition_notes(build, read(node.expression)))
                return self._aggregate(node.this, kept)
            case exp.IgnoreNulls() | exp.RespectNulls():
                return self._aggregate(node.this, rows)
            case exp.WithinGroup() if node.this.key in ("percentilecont", "percentiledisc", "mode"):
                ordered = read(node.expression.expressions[0])
                return statistic(build, STATISTICS[node.this.key], ordered, rows, "percentile")
            case exp.WithinGroup():
                return self._aggregate(node.this, rows).reading(read(node.expression))
            case exp.Lag() | exp.Lead():
                return self._shifted(node, rows)
        name = node.name.lower() if isinstance(node, exp.Anonymous) else node.key
        spelt = name.upper() if isinstance(node, exp.Anonymous) else _sql_name(node)
        how, children = how or STATISTICS.get(name, name), list(_children(node))
        if name == "arrayagg" and isinstance(children[0], exp.Limit):
            limit, children[0] = read(children[0].expression), children[0].this
            if limit.number == 1 and isinstance(children[0], exp.Order):  # It picks one row.
                order, children[0], how = children[0].expressions, children[0].this, "first"
                down = bool(order[0].args.get("desc"))
                rows = replace(rows, order=tuple(map(read, order)), descending=down)
        if children and isinstance(children[0], exp.Distinct):
            how, children = "nunique" if how == "count" else how, children[0].expressions
        values = [read(child) for child in children if not child.is_star]
        if how == "slope" and len(values) == 2:
            rise, run = (statistic(build, "std", each, rows, spelt) for each in values)
            return build.call("/", rise, run)
        if how in ("rank", "percentile") and name != "ratio_to_report":
            values = []
        value = values[0].reading(*values[1:]) if values else None
        return statistic(build, how, value, rows, spelt + _frame_words(node))

    def _shifted(self, node: Sql, rows: RowSet) -> Value:
        offset, spelt = node.args.get("offset"), node.key.upper()
        steps = self.read(offset) if offset else self.build.constant(1)
        if steps.number is None:
            return self.unread(node, f"{spelt} by a varying offset", self.read(node.this), steps)
        sign = 1 if node.key == "lag" else -1
        spelt += " in descending order" * rows.descending
        value = shift(self.build, self.read(node.this), sign * steps.number, rows, spelt)
        if (default := self.read(node.args.get("default"))).is_null:
            return value
        return self.build.like(
            f"{spelt} with a default", self.build.call("coalesce", value, default)
        )

    def _window(self, node: Sql) -> RowSet:
        stated: dict[str, Any] = {}
        for _ in range(len(self.windows) + 1):
            stated = {key: value for key, value in node.args.items() if value} | stated
            if not (node := self.windows.get(node.text("alias").lower())):
                break
        order = stated["order"].expressions if "order" in stated else []
        rows = RowSet(
            tuple(map(self.read, stated.get("partition_by", []))),
            tuple(map(self.read, order)),
            bool(order and order[0].args.get("desc")),
            (-math.inf, 0) if order else None,
            filters=self.rows.filters,
            last_join=self.rows.last_join,
            table=self.rows.table,
        )
        if not (spec := stated.get("spec")):
            return rows
        start, end = (self._edge(spec, side) for side in ("start", "end"))
        if end == 0 and spec.text("exclude").upper() in ("CURRENT ROW", "GROUP"):
            end = -1
        if not order and (start, end) == (-math.inf, math.inf):
            return rows
        in_days = any(isinstance(spec.args.get(side), exp.Interval) for side in ("start", "end"))
        return replace(rows, frame=(start, end), unit="days" if in_days else "events")

    def _edge(self, spec: Sql, side: str) -> float:
        edge, way = spec.args.get(side), spec.text(f"{side}_side").lower()
        if not way:
            return 0
        size = None if isinstance(edge, str) else self.read(edge).number
        return (math.inf if size is None else size) * (1 if way == "following" else -1)


def _children(node: Sql) -> Iterator[Sql]:
    """The operands, in the order in which sqlglot declares them."""
    for key in node.arg_types:
        given = node.args.get(key)
        for child in given if isinstance(given, list) else [given]:
            if hasattr(child, "args") and not isinstance(child, _NO_OPERAND):
                yield child


_NO_OPERAND = (exp.Identifier, exp.Var, exp.DataType, exp.TableAlias, exp.JSONPath)


def _counts(node: Sql) -> str | None:
    """The statistic that the size of this collection is, if it gathers a column."""
    inner = node.this if isinstance(node, exp.Window) else node
    return {"arrayagg": "count", "arrayuniqueagg": "nunique"}.get(inner.key)


def _frame_words(node: Sql) -> str:
    window = node.find_ancestor(exp.Window)
    spec = window and window.args.get("spec")
    return f" over {spec.sql().upper()}" if spec and "FOLLOWING" in spec.sql().upper() else ""


def _sql_name(node: Sql) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(node).__name__).upper()
    return node.sql_name() if isinstance(node, exp.Func) else words.replace("I_LIKE", "ILIKE")


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
