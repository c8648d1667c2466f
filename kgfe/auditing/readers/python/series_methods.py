"""The methods of a pandas Series and of a Polars expression."""

import math
import re
from dataclasses import replace
from typing import Any

from kgfe.auditing.foreign_functions import words
from kgfe.auditing.readers.python.python_follower import Follower
from kgfe.auditing.readers.python.python_objects import (
    Closure,
    Frame,
    Given,
    Imported,
    UnknownForm,
    Vector,
    flattened,
)
from kgfe.auditing.translation.idioms import AS_TEXT
from kgfe.auditing.translation.lineage import NULL, StandIn, Truncated, Value
from kgfe.auditing.translation.relation import KNOWN, Relation
from kgfe.auditing.translation.row_sets import RowSet, condition_notes, repeated, shift, statistic
from kgfe.auditing.translation.time_conditions import timing
from kgfe.auditing.translation.time_leaks import from_older_period, joined, later, matched
from kgfe.auditing.translation.time_phrases import DAYS
from kgfe.formula import gives_keys

ARITHMETIC = {
    **{"add": "+", "sub": "-", "subtract": "-", "mul": "*", "multiply": "*", "mod": "%"},
    **{"div": "/", "divide": "/", "truediv": "/", "floordiv": "//", "pow": "**"},
    **{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
    **{"and_": "and", "or_": "or", "eq_missing": "==", "ne_missing": "!="},
}
STATISTICS = {
    **{
        how: how
        for how in [
            "mean",
            "median",
            "quantile",
            "std",
            "var",
            "sem",
            "count",
            "size",
            "sum",
            "min",
            "max",
        ]
    },
    **{
        how: how
        for how in [
            "first",
            "last",
            "mode",
            "prod",
            "nunique",
            "any",
            "all",
            "skew",
            "kurt",
            "corr",
            "entropy",
        ]
    },
    **{"n_unique": "nunique", "len": "count", "null_count": "count", "kurtosis": "kurt"},
    **{"average": "mean", "percentile": "quantile", "amax": "max", "amin": "min", "ptp": "std"},
    **{"nth": "first", "autocorr": "corr", "idxmax": "count", "idxmin": "count"},
}
UNCHANGED = words(
    """copy values to_numpy to_list tolist to_dict array dropna drop_nulls drop_nans squeeze ravel
    flatten reshape item droplevel sort_index reindex reindex_like set_axis infer_objects
    convert_dtypes unique drop_duplicates tz_localize tz_convert replace_time_zone convert_time_zone
    set_index T to_physical to_series shrink_dtype iloc loc at iat head tail add_categories
    as_ordered set_categories isocalendar to_pydatetime"""
)
KEEPS = {"duplicated": "first", "is_first_distinct": "first", "is_last_distinct": "last"}
KEEPS |= dict.fromkeys(["is_duplicated", "is_unique"], "")
"""Tests for repeated values, by the one of each that stands apart."""
ACCESSORS = ("dt", "str", "cat", "name")
TIME_UNITS = {
    **{"ns": "nanosecond", "us": "microsecond", "ms": "millisecond", "s": "second"},
    **{"S": "second", "m": "minute", "min": "minute", "T": "minute", "h": "hour", "H": "hour"},
    **{"d": "day", "D": "day", "w": "week", "W": "week", "M": "month", "mo": "month"},
    **{"ME": "month", "MS": "month", "q": "quarter", "Q": "quarter", "Y": "year", "y": "year"},
}


def time_unit(word: str) -> str:
    return TIME_UNITS.get(word, word.lower().removesuffix("s"))


def days_in(text: str) -> float:
    """The length of "30D", "1h30m" or "2 weeks"."""
    terms = re.findall(r"(-?\d*\.?\d*)\s*([A-Za-z]+)", text)
    if not terms or any(time_unit(unit) not in DAYS for _, unit in terms):
        raise UnknownForm
    return sum(float(number or 1) * DAYS[time_unit(unit)] for number, unit in terms)


def moving(code: Follower, rows: RowSet, size: Any, given: Given) -> RowSet:
    """The rows of a rolling window of this size."""
    if isinstance(size, str):
        length, unit = (float(size[:-1]), "events") if size[-1] == "i" else (days_in(size), "days")
    elif (length := code.value(size).number or math.inf) and not isinstance(size, int | float):
        unit = "days"
    else:
        unit = "events"
    start, end = -length + (unit == "events"), 0.0
    if given.named.get("closed") in ("left", "neither", "none"):
        start, end = start - (unit == "events"), -1.0
    if given.named.get("center") or "Forward" in getattr(size, "name", ""):
        start, end = -length / 2, length / 2
    if isinstance(offset := given.named.get("offset"), str) and unit == "days":
        start, end = days_in(offset), days_in(offset) + length - (end < 0) * 1e-3
    return replace(rows, frame=(start, end), unit=unit)


class SeriesMethods:
    """One call of a method. A property is a call with no arguments."""

    def __init__(self, code: Follower, vector: Vector, name: str, given: Given) -> None:
        self.code, self.build, self.given = code, code.build, given
        self.vector, self.value, self.rows, self.name = vector, vector.value, vector.rows, name

    def result(self) -> Any:
        """Raises UnknownForm if no reader knows the method."""
        readers = {"dt": [self._of_dates], "str": [self._of_text]}.get(self.vector.accessor, [])
        readers += [self._structure, self._arithmetic, self._missing, self._recoding]
        for reader in (*readers, self._over_rows, self._function):
            if (found := reader()) is not None:
                return self.vector.holding(found) if isinstance(found, Value) else found
        raise UnknownForm

    def _operand(self, position: int | None, *names: str, default: Any = None) -> Value:
        given = self.given.get(position, *names, default=default)
        if isinstance(given, Closure):
            given = self.code.call(given, self.vector)
        return self.code.value(given)

    def _column(self, given: Any) -> Value:
        """In most of Polars' methods, text names a column."""
        if isinstance(given, str) and self.code.context:
            return self.code.context.relation.get(self.build, given)
        return self.code.value(given)

    def _structure(self) -> Any:
        vector, given, name = self.vector, self.given, self.name
        match name:
            case _ if vector.accessor == "name" and name in ("suffix", "prefix", "keep"):
                parts = [vector.name or "", given.get(0, name, default="")]
                return replace(
                    vector, name="".join(parts[:: -1 if name == "prefix" else 1]), accessor=""
                )
            case _ if name in ACCESSORS and not given.args:
                return replace(vector, accessor=name)
            case _ if name in UNCHANGED:
                return replace(vector, accessor="")
            case "alias" | "rename":
                new = given.get(0, "name")
                return replace(vector, name=new if isinstance(new, str) else vector.name)
            case "reset_index" if given.named.get("drop") or given.get(1):
                return vector
            case "reset_index" | "to_frame":
                own = given.get(0 if name == "to_frame" else None, "name", default=vector.name)
                return as_table(self.code, replace(vector, name=own))
            case "unstack":
                return spread_out(self.code, vector, self.given)
            case "groupby":
                keys = tuple(map(self.code.value, flattened(given.get(0, "by"))))
                return replace(vector, rows=replace(self.rows, keys=keys or self._index_keys()))
            case "sort_by" | "sort_values" | "sort" | "reverse":
                order = tuple(map(self._column, flattened(given.args))) or self.rows.order
                down = name == "reverse" or any(flattened(given.named.get("descending")))
                return replace(vector, rows=replace(self.rows, order=order, descending=down))
            case "filter":
                tests = [condition_notes(self.build, self.code.value(each)) for each in given.args]
                return replace(vector, rows=self.rows.where(frozenset().union(*tests)))
            case "pipe" | "map_batches":
                return self.code.apply(
                    given.args[0], replace(given, args=(vector, *given.args[1:]))
                )
            case "astype" | "cast":
                return self._cast(given.get(0, "dtype"))
        return None

    def _index_keys(self) -> tuple[Value, ...]:
        return tuple(value for _, value in self.vector.index)

    def _cast(self, kind: Any) -> Value:
        word = (kind if isinstance(kind, str) else getattr(kind, "path", "")).lower()
        if unit := re.search(r"timedelta64\[(\w+)\]", word and str(kind)):
            return self.build.in_unit(self.value, time_unit(unit[1]))
        if re.search("str|utf8|object", word):
            return self.value.noting(AS_TEXT)
        if (
            re.search("int|float", word)
            and gives_keys(self.value.node)
            and StandIn("factorize") not in self.value.notes
        ):
            return self.build.number(self.value)
        if "int" in word and self.build.is_date(self.value):
            return self.build.like(
                "a date as a number", self.build.in_unit(self.value, "nanosecond")
            )
        return (
            self.build.rounded(f"astype({word})", self.value)
            if re.search("int|bool", word)
            else self.value
        )

    def _arithmetic(self) -> Any:
        code, build, given, name = self.code, self.build, self.given, self.name
        if name in ARITHMETIC or (name[0] == "r" and name[1:] in ARITHMETIC):
            operands = [self.vector, given.get(0, "other", "exponent"), *given.args[1:]]
            if (fill := given.named.get("fill_value")) is not None:
                # Where both are missing, pandas leaves the result so.
                filled = [code.value(code.operate("coalesce", each, fill)) for each in operands]
                operands = [self.vector.holding(build.like("fill_value", x)) for x in filled]
            if name not in ARITHMETIC:
                operands, name = operands[::-1], name[1:]
            return code.operate(ARITHMETIC[name], *operands)
        match name:
            case "clip":
                low = self._operand(0, "lower", "lower_bound", "min", "a_min")
                high = self._operand(1, "upper", "upper_bound", "max", "a_max")
                if low.is_null or high.is_null:
                    bounds = [bound for bound in (low, high) if not bound.is_null]
                    return build.call("min" if low.is_null else "max", self.value, *bounds)
                return build.call("clip", self.value, low, high)
            case "between" | "is_between":
                ends = given.get(2, "inclusive", "closed", default="both")
                low, high = (
                    given.get(0, "left", "lower_bound"),
                    given.get(1, "right", "upper_bound"),
                )
                above = code.operate(">=" if ends in ("both", "left") else ">", self.vector, low)
                below = code.operate("<=" if ends in ("both", "right") else "<", self.vector, high)
                return code.operate("and", above, below)
            case "isin" | "is_in":
                members = given.get(0, "values", "other")
                return code.among(self.vector, members)
            case "log" if given.everything:
                return build.call(
                    "/", build.call("log", self.value), build.call("log", self._operand(0, "base"))
                )
            case "cut" | "qcut":
                edges = flattened(given.get(0, "breaks")) if name == "cut" else []
                return build.bands(name, self.value, list(map(code.value, edges)), numbered=False)
        return None

    def _missing(self) -> Any:
        build, given, name = self.build, self.given, self.name
        how = (
            given.named.get("method", given.named.get("strategy"))
            if re.search("fill|interpolate", name)
            else None
        )
        if name in ("bfill", "backfill", "backward_fill") or how in (
            "bfill",
            "backfill",
            "backward",
        ):
            return self._filled(-1)
        if name in ("ffill", "pad", "forward_fill") or how in ("ffill", "pad", "forward"):
            return self._filled(1)
        match name:
            case "interpolate" | "interpolate_by":
                return build.like(name, self.value).noting(later(build, "interpolate()"))
            case "fillna" | "fill_null" | "fill_nan" | "combine_first":
                fill = self._operand(0, "value", "other")
                if how in STATISTICS:
                    fill = statistic(build, STATISTICS[how], self.value, self.rows, how)
                return build.call(
                    "coalesce", self.value, build.constant(0) if how == "zero" else fill
                )
            case "where" | "mask":
                test, other = self._operand(0, "cond"), self._operand(1, "other")
                kept, changed = (self.value, other) if name == "where" else (other, self.value)
                return build.cases([(test, kept)], changed)
        return None

    def _filled(self, steps: int) -> Value:
        neighbour = shift(self.build, self.value, steps, self.rows, f"{self.name}()")
        return self.build.like(self.name, self.value, neighbour)

    def _recoding(self) -> Any:
        given, name = self.given, self.name
        first = given.get(0, "arg", "func", "function", "to_replace", "old")
        match name:
            case "map" | "apply" | "map_elements" | "transform" | "agg" | "aggregate":
                if isinstance(first, dict | Vector) and name == "map":
                    return looked_up(self.code, self.vector, first, None)
                return self._applied(first)
            case "get":
                return looked_up(self.code, first, self.vector, given.get(1))
            case "replace" | "replace_strict":
                new = given.get(1, "value", "new")
                if not isinstance(first, dict):
                    olds = first if isinstance(first, list | tuple) else [first]
                    first = dict(
                        zip(olds, new if isinstance(new, list) else [new] * len(olds), strict=True)
                    )
                strict = name == "replace_strict" or "default" in given.named
                return self._replaced(first, given.named.get("default") if strict else self.vector)
        return None

    def _replaced(self, changes: dict[Any, Any], default: Any) -> Any:
        code, build = self.code, self.build
        if default is not self.vector:
            return looked_up(code, self.vector, changes, default)
        # An infinite result is missing already, and text that becomes missing keeps its meaning.
        pairs = [(code.value(old), code.value(new)) for old, new in changes.items()]
        value = self.value
        if any(isinstance(old.literal, str) and not new.is_null for old, new in pairs):
            return looked_up(code, self.vector, changes, None)
        for old, new in pairs:
            if old.is_null or isinstance(old.literal, str):
                value = (
                    value
                    if new.is_null
                    else build.like("replace", build.call("coalesce", value, new))
                )
            elif new.is_null:
                value = build.call("unless", value, old)
            else:
                value = build.cases([(build.call("==", self.value, old), new)], value)
        return value

    def _applied(self, function: Any) -> Any:
        """A function, or a method's name, for each cell, group or window."""
        code, vector, given = self.code, self.vector, self.given
        is_aggregate = self.name.startswith("agg")
        if is_aggregate and not isinstance(function, str | Closure | Imported):
            named = given.named or {how_name(each): each for each in flattened(function)}
            found = {name: aggregated(code, vector, how) for name, how in named.items()}
            columns = {
                name: code.define(name, each, given.forms.get(name)) for name, each in found.items()
            }
            return Frame(Relation(dict(vector.index) | columns))
        if is_aggregate:
            return aggregated(code, vector, function)
        part = replace(vector, stays_grouped=True)
        if isinstance(function, str):
            found = SeriesMethods(code, part, function, given.rest).result()
        else:
            found = code.apply(function, Given((part, *flattened(given.named.get("args")))))
        return code.value(found)

    def _over_rows(self) -> Any:
        build, given, name, value, rows = self.build, self.given, self.name, self.value, self.rows
        how = re.sub(r"^nan|^(cum_?|rolling_|ewm_)|_by$", "", name)
        how = "last" if name == "nth" and given.get(0, "n") == -1 else how
        if how in STATISTICS:
            return self._statistic(STATISTICS[how])
        match name:
            case "shift" | "diff" | "pct_change":
                steps = self._operand(0, "periods", "n", default=1)
                if steps.number is None:
                    raise UnknownForm
                spelt = f"{name}({steps.number:g})" + " in descending order" * rows.descending
                before = shift(build, value, steps.number, rows, spelt)
                if name == "shift":
                    return build.call("coalesce", before, self._operand(None, "fill_value"))
                change = build.call("-", value, before)
                return change if name == "diff" else build.call("/", change, before)
            case "rolling":
                size = given.get(0, "window", "period")
                return replace(self.vector, rows=moving(self.code, rows, size, given))
            case "expanding" | "ewm":
                return replace(self.vector, rows=replace(rows, frame=(-math.inf, 0)))
            case _ if name in KEEPS:
                return repeated(build, (value,), rows, given.get(0, "keep", default=KEEPS[name]))
            case "rank":
                if build.is_date(value):
                    is_down = given.named.get("descending", given.named.get("ascending") is False)
                    rows = replace(rows, order=(value,), descending=bool(is_down))
                return statistic(
                    build, "percentile" if given.named.get("pct") else "rank", value, rows, name
                )
            case "value_counts":
                groups = replace(rows, keys=(*rows.keys, value))
                count = statistic(build, "count", None, groups, name)
                whole = statistic(build, "count", None, rows, name)
                return build.call("/", count, whole) if given.named.get("normalize") else count
            case "ngroup":
                return build.label(name, *rows.keys)
        return None

    def _statistic(self, how: str) -> Value:
        given, name, rows = self.given, self.name, self.rows
        spelt = f"{name}()"
        if name.startswith(("cum", "ewm_")):
            backwards = given.named.get("reverse")
            rows = replace(rows, frame=(0, math.inf) if backwards else (-math.inf, 0))
        elif name.startswith("rolling_"):
            position = int(name.endswith("_by"))
            rows = moving(self.code, rows, given.get(position, "window_size"), given)
        elif rows.keys and not (rows.frame or self.vector.stays_grouped):
            rows = replace(rows, collapses=True)
        if rows.frame and rows.frame[1] > 0:
            spelt += " over a window that ends after its row"
        others = [self.code.value(each) for each in given.everything if isinstance(each, Vector)]
        found = statistic(self.build, how, self.value.reading(*others), rows, spelt)
        return self.build.rounded(name, found) if name.startswith("idx") else found

    def _of_dates(self) -> Value | None:
        build, name = self.build, self.name
        if name == "days" or name.startswith("total_") or name == "seconds":
            unit = time_unit(name.removeprefix("total_"))
            return build.in_unit(build.as_duration(self.value), unit)
        match name:
            case "strftime" | "to_string":
                return build.formatted_date(self.value, self.given.args[0])
            case "to_period" | "truncate" | "floor":
                unit = time_unit(self.given.get(0, "freq", "every").removeprefix("1"))
                return build.truncated(self.value, unit, numbered=name == "to_period")
            case "date" | "normalize":
                return build.day_of(self.value)
            case "offset_by":
                return build.call("+", self.value, days_in(self.given.args[0]))
            case "epoch" | "timestamp":
                return build.in_unit(
                    self.value, time_unit(self.given.get(0, "time_unit", default="us"))
                )
            case "weekday" if self.code.context:  # Polars counts from 1.
                return build.like(name, build.call(name, self.value))
        return None

    def _of_text(self) -> Value | None:
        if self.name in ("to_date", "to_datetime", "strptime", "to_integer", "to_decimal"):
            return self.value
        if self.name in ("replace", "replace_all", "removeprefix", "removesuffix"):
            return self.build.like(self.name, self.value)  # It tidies a number or a label.
        if self.name == "count":
            return self.build.function("length", self.value)
        return None

    def _function(self) -> Value | None:
        if self.name == "n" and (
            periods := self.value.noted(Truncated)
        ):  # Of a difference of periods.
            return self.build.call("/", self.value, periods[0].days)
        if self.name in ("date", "days", "seconds", "total_seconds", "timestamp"):
            return self._of_dates() or self.build.in_unit(self.value, "second")
        columns = [
            self.code.value(each) for each in self.given.everything if isinstance(each, Vector)
        ]
        name = {"codes": "factorize", "to_string": "strftime", "toordinal": "int"}.get(
            self.name, self.name
        )
        if self.build.knows(name, 1 + len(columns)):
            return self.build.function(name, self.value, *columns)
        return None


def how_name(how: Any) -> str:
    """The name that pandas gives the column of an aggregate."""
    if isinstance(how, Closure):
        return getattr(how.node, "name", "<lambda>")
    return how if isinstance(how, str) else getattr(how, "path", "").rpartition(".")[2]


def aggregated(code: Follower, vector: Vector, how: Any) -> Vector:
    """One value for each group."""
    part = replace(vector, rows=replace(vector.rows, collapses=True), stays_grouped=True)
    try:
        found = SeriesMethods(code, part, how, Given()).result() if isinstance(how, str) else None
    except UnknownForm:
        return vector.holding(code.build.unread(f"{how}()", vector.value, *vector.rows.keys))
    found = found or code.call(how, part)
    return vector.holding(code.value(found).noting(*vector.rows.filters))


def looked_up(code: Follower, key: Any, table: Any, default: Any) -> Value:
    """The entry of a dict, or of a Series of statistics, for each key."""
    build, value = code.build, code.value(key)
    if not isinstance(table, dict):
        found = code.picked(table, key)
        if isinstance(table, Vector) and isinstance(key, Vector):
            join = build.join(table.rows.table, key.rows.table, (), True)
            tests = [build.call("==", joined(own, join), value) for _, own in table.index[-1:]]
            notes = [note for test in tests for note in timing(build, test)]
            found = from_older_period(build, found, key.rows.filters)
            found = matched(build, notes, joined(found, join))
        return build.call("coalesce", found, code.value(default)).reading(value)
    branches = [(build.call("==", value, code.value(k)), code.value(v)) for k, v in table.items()]
    return build.cases(branches, NULL if default is None else code.value(default))


def spread_out(code: Follower, vector: Vector, given: Given) -> Frame:
    """A column for each value of the last key. The data names them, and all are judged as one."""
    *index, (last, _) = vector.index
    defined = code.define(f"{vector.name} by {last}", vector, given.node)
    is_other = code.build.catalog.find
    return Frame(
        Relation(
            dict(index),
            lambda name, certainty: defined if certainty >= KNOWN and not is_other(name) else None,
        )
    )


def as_table(code: Follower, vector: Vector) -> Frame:
    """A Series as a frame, with its index as columns."""
    name = vector.name or "0"
    return Frame(Relation(dict(vector.index) | {name: code.define(name, vector)}))
