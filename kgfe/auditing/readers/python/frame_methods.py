"""The methods of a pandas or Polars DataFrame."""

import ast
import re
from dataclasses import replace
from typing import Any

from kgfe.auditing.foreign_functions import words
from kgfe.auditing.readers.python.frame_joins import merged
from kgfe.auditing.readers.python.frame_operations import (
    across,
    each_column,
    joinable,
    renamed,
    restricted,
    selected,
)
from kgfe.auditing.readers.python.python_follower import Follower, column, listed_columns
from kgfe.auditing.readers.python.python_objects import (
    Closure,
    ColumnNames,
    Conditional,
    Deferred,
    Frame,
    Given,
    UnknownForm,
    Vector,
    flattened,
)
from kgfe.auditing.readers.python.series_methods import (
    STATISTICS,
    SeriesMethods,
    aggregated,
    as_table,
    how_name,
    moving,
    spread_out,
    time_unit,
)
from kgfe.auditing.translation.lineage import Value, lineage_of
from kgfe.auditing.translation.relation import Relation
from kgfe.auditing.translation.row_sets import group_key, repeated, statistic
from kgfe.auditing.translation.time_leaks import top_row

UNCHANGED = words(
    """copy clone reset_index dropna drop_nulls sample lazy
    collect to_pandas to_polars compute df fetchdf toPandas to_dataframe persist cache sort_index
    reindex convert_dtypes astype cast infer_objects select_dtypes rename_axis droplevel
    with_row_index rechunk set_sorted to_numpy values loc iloc at iat explode
    squeeze to_frame asfreq"""
)
EACH_COLUMN = re.compile(
    r"fill(na|_null|_nan)|[fb]fill|interpolate|replace|clip|abs|round|shift|diff|pct_change|rank"
    r"|cum\w+|transform|map|applymap|is(na|null|in)|not(na|null)|where|mask"
    r"|r?(add|sub|subtract|mul|multiply|div|divide|truediv|pow)|eq|ne|[lg][te]"
)
OWN = words(
    """groupby group_by group_by_dynamic resample rolling expanding ewm sort_values sort set_index
    filter query assign with_columns select insert eval drop rename add_prefix add_suffix merge join
    join_asof agg aggregate apply pipe get get_column pop columns iterrows itertuples to_dict index
    cumcount ngroup pivot_table pivot unstack drop_duplicates unique head tail limit nlargest
    nsmallest join_where"""
)


def is_frame_method(name: str) -> bool:
    return name in UNCHANGED or name in OWN or bool(EACH_COLUMN.fullmatch(name))


class FrameMethods:
    """One call of a method. A property is a call with no arguments."""

    def __init__(self, code: Follower, frame: Frame, name: str, given: Given) -> None:
        self.code, self.build, self.given = code, code.build, given
        self.frame, self.relation, self.rows, self.name = frame, frame.relation, frame.rows, name

    def result(self) -> Any:
        """Raises UnknownForm if no reader knows the method."""
        for reader in (self._rows, self._columns, self._naming, self._joining, self._computing):
            if (found := reader()) is not None:
                if self.given.named.get("inplace") and isinstance(found, Frame):
                    self.frame.relation = found.relation
                return found
        raise UnknownForm

    def _vectors(self, given: Any, frame: Frame | None = None) -> list[Vector]:
        """Columns by name, Series, or Polars expressions."""
        frame = frame or self.frame
        found = []
        for each in flattened(self.code.force(given, frame)):
            if isinstance(each, Frame):
                found += [column(self.code, each, name) for name in each.relation.columns]
            elif (getattr(each, "name", None) or "").endswith("Grouper()"):
                keys = [column(self.code, frame, key) for key in flattened(each.options.get("key"))]
                found += [self._period_of(key, each.options) for key in keys]
            elif isinstance(each, Conditional):
                found.append(Vector(self.code.value(each), name=each.name))
            else:
                found.append(
                    column(self.code, frame, each)
                    if isinstance(each, str)
                    else self.code.vector(each)
                )
        return found

    def _period_of(self, time: Vector, options: dict[str, Any]) -> Vector:
        """A time, rounded down if the options label each period by its start."""
        every = str(options.get("freq")).removeprefix("1")
        is_start = every in ("h", "H", "D", "MS", "QS", "YS") and options.get("label") != "right"
        unit = time_unit(every if every == "MS" else every[:1])
        return time.holding(self.build.truncated(time.value, unit)) if is_start else time

    def _rows(self) -> Any:
        given, frame, rows, name = self.given, self.frame, self.rows, self.name
        match name:
            case "loc" | "iloc" | "at" | "iat" | "values":
                return frame
            case "nlargest" | "nsmallest":
                keys = self._vectors(given.get(1, "columns"))
                return frame.on(rows.where(lineage_of(key.value for key in keys)))
            case "drop_duplicates" | "unique" | "head" | "tail" | "limit":
                return self._picking()
            case "nth" if given.get(0, "n") == -1:
                return FrameMethods(self.code, frame, "tail", Given()).result()
            case _ if name in UNCHANGED:
                return frame.holding(self.relation.copy())
            case "groupby" | "group_by":
                keys = self._vectors(
                    given.args[: 1 if name == "groupby" else None] or given.get(0, "by")
                )
                index = tuple((str(key.name), key.value) for key in keys) or frame.index
                grouped = frame.on(replace(rows, keys=tuple(value for _, value in index)))
                return replace(grouped, index=tuple((key, group_key(v)) for key, v in index))
            case "resample" | "group_by_dynamic":
                extra = self._vectors([given.named.get("on"), given.named.get("group_by")])
                return frame.on(replace(rows, keys=(*rows.keys, *(each.value for each in extra))))
            case "rolling" if "period" in given.named:
                keys = self._vectors(given.get(None, "group_by", "by"))
                [time] = self._vectors(given.get(0, "index_column"))
                rows = replace(rows, keys=tuple(key.value for key in keys), order=(time.value,))
                index = tuple((str(each.name), each.value) for each in (*keys, time))
                return replace(
                    frame.on(moving(self.code, rows, given.named["period"], given)), index=index
                )
            case "rolling":
                return frame.on(moving(self.code, rows, given.get(0, "window"), given))
            case "expanding" | "ewm":
                return frame.on(replace(rows, frame=(float("-inf"), 0)))
            case "sort_values" | "sort":
                keys = self._vectors(
                    given.args[: 1 if name == "sort_values" else None] or given.get(0, "by")
                )
                up, down = (flattened(given.named.get(way)) for way in ("ascending", "descending"))
                is_down = not up[-1] if up else bool(down and down[-1])
                return frame.on(
                    replace(
                        rows, order=tuple(key.value for key in reversed(keys)), descending=is_down
                    )
                )
            case "set_index":
                index = tuple(
                    (str(key.name), key.value) for key in self._vectors(given.get(0, "keys"))
                )
                return replace(frame.holding(self.relation.copy()), index=index)
            case "filter" if {"like", "regex", "items"} & given.named.keys():
                return selected(
                    self.code, frame, filter(self._is_picked, listed_columns(self.code, frame))
                )
            case "filter" | "query":
                for mask in self._vectors(
                    self._parsed(given.args[0]) if name == "query" else given.args
                ):
                    rows = restricted(self.code, rows, mask)
                return frame.on(rows)
            case "iterrows":
                return [(None, frame)]
            case "itertuples" | "to_dict":
                return [frame]
        return None

    def _picking(self) -> Frame:
        """Some rows of each key, from one end of the order."""
        rows, keep = self.rows, self.given.named.get("keep")
        notes, is_last = lineage_of(rows.order), self.name == "tail" or keep == "last"
        is_by_key = rows.keys or (
            self.given.get(0, "subset") and self.name in ("drop_duplicates", "unique")
        )
        if rows.order and is_by_key:
            notes |= top_row(
                self.build, rows.order[0], is_last != rows.descending, f"{self.name}()"
            )
        return self.frame.on(replace(rows.where(notes), keys=rows.keys * self.frame.stays_grouped))

    def _is_picked(self, name: str) -> bool:
        like, items = self.given.named.get("like"), self.given.named.get("items")
        pattern = self.given.named.get("regex", "")
        if not re.fullmatch(r"[\w^$|. -]*(\\d[+*]?|\.[*+])?[\w$|]*", pattern):
            raise UnknownForm  # Only a pattern that is sure to be quick is matched.
        return like in name if like else name in items if items else bool(re.search(pattern, name))

    def _parsed(self, text: str) -> Any:
        """The text of `query` or `eval`, in which a name is a column."""
        text = re.sub(r"`([^`]*)`", lambda name: f"_frame[{name[1]!r}]", text)
        text = text.replace("@", "").replace("&", " and ").replace("|", " or ")
        try:
            body = ast.parse("\n".join(map(str.strip, text.splitlines()))).body
        except SyntaxError:
            raise UnknownForm from None
        return self.code.within_frame(body, self.frame, self.given.node)

    def _columns(self) -> Any:
        code, given, frame, name = self.code, self.given, self.frame, self.name
        match name:
            case "columns":
                return ColumnNames(frame)
            case "index":
                return frame.vector(
                    frame.index[-1][1] if frame.index else Value(self.build.catalog.any_row())
                )
            case "get" | "get_column" | "pop":
                return column(code, frame, given.args[0])
            case "assign":
                frame = frame.holding(self.relation.copy())
                for new, thing in given.named.items():
                    form = (
                        thing.node.body
                        if isinstance(getattr(thing, "node", None), ast.Lambda)
                        else None
                    )
                    thing = code.call(thing, frame) if isinstance(thing, Closure) else thing
                    frame.relation.columns[new] = code.define(
                        new, thing, form or given.forms.get(new)
                    )
                return frame
            case "insert":
                new = given.get(1, "column")
                self.relation.columns[new] = code.define(new, given.get(2, "value"))
                return frame
            case "update":
                other = code.as_frame(given.args[0])
                if other.relation.others:
                    raise UnknownForm
                for old, value in other.relation.columns.items():
                    both = self.build.call("coalesce", value, self.relation.get(self.build, old))
                    picked = both.noting(*other.rows.filters - self.rows.filters)
                    self.relation.columns[old] = code.define(old, picked)
                return frame
            case "eval":
                self.frame = (
                    frame if given.named.get("inplace") else frame.holding(self.relation.copy())
                )
                return self._parsed(given.args[0]) or self.frame
            case "with_columns":
                return frame.holding(
                    replace(self.relation, columns=self.relation.columns | self._expressions(frame))
                )
            case "select":
                return frame.holding(Relation(self._expressions(frame), None, self.rows))
            case "drop":
                names = flattened([given.args, given.named.get("columns")])
                return frame.holding(
                    self.relation.without(each for each in names if isinstance(each, str))
                )
        return None

    def _expressions(self, frame: Frame) -> dict[str, Value]:
        """Polars' expressions, each under its name."""
        found = [(None, each) for each in flattened(self.given.args)] + [*self.given.named.items()]
        columns = {}
        for alias, expression in found:
            for vector in self._vectors(expression, frame):
                name = alias or vector.name or "literal"
                is_own = isinstance(expression, str) and not alias
                form = getattr(expression, "node", None)
                columns[name] = vector.value if is_own else self.code.define(name, vector, form)
        return columns

    def _naming(self) -> Any:
        given, name = self.given, self.name
        change = given.get(0, "columns", "mapping", "prefix", "suffix")
        if name == "set_axis":
            return renamed(
                self.code, self.frame, dict(zip(self.relation.columns, change, strict=True))
            )
        if name not in ("rename", "add_prefix", "add_suffix"):
            return None
        olds = [each for each in self.relation.columns if each not in dict(self.frame.index)]
        if name != "rename":
            change = {old: change + old if name == "add_prefix" else old + change for old in olds}
        elif not isinstance(change, dict):
            change = {old: self.code.call(change, old) for old in olds} if change else {}
        return renamed(self.code, self.frame, change)

    def _joining(self) -> Any:
        if self.name == "join_where":
            pairs = merged(self.code, self.frame, "join", Given(self.given.args[:1]), self._vectors)
            return FrameMethods(self.code, pairs, "filter", self.given.rest).result()
        if self.name not in ("merge", "join", "merge_asof", "join_asof"):
            return None
        return merged(self.code, self.frame, self.name, self.given, self._vectors)

    def _computing(self) -> Any:
        code, given, frame, name = self.code, self.given, self.frame, self.name
        first, by_row = given.get(0, "func"), given.named.get("axis") in (1, "columns")
        if name in STATISTICS and (by_row or first == 1):
            if self.relation.others:
                raise UnknownForm
            values = list(self.relation.columns.values())
            return frame.vector(across(code, name, values, given.named.get("skipna", True)))
        match name:
            case "pipe":
                return code.apply(first, replace(given, args=(frame, *given.args[1:])))
            case "apply" if by_row or self.rows.keys:
                own = {k: v for k, v in given.named.items() if k not in _APPLY_OPTIONS}
                part = replace(frame, stays_grouped=True)
                return self._ungrouped(
                    code.apply(first, Given((part, *flattened(given.named.get("args"))), own))
                )
            case "agg" | "aggregate":
                return self._aggregates()
            case "size" | "len" | "cumcount" | "ngroup" | "value_counts":
                rows = replace(self.rows, collapses=name != "cumcount")
                if given.get(0, "ascending") is False and name == "cumcount":
                    rows = replace(rows, frame=(0, float("inf")))
                how = "rank" if name in ("cumcount", "ngroup") and not rows.frame else "count"
                count = statistic(self.build, how, None, rows, f"{name}()")
                found = frame.vector(count, given.named.get("name", name)).holding(count)
                return as_table(code, found) if name == "len" else found
            case "duplicated":
                keys = tuple(each.value for each in self._vectors(given.get(0, "subset")))
                keep = given.get(1, "keep", default="first")
                return frame.vector(repeated(self.build, keys, self.rows, keep))
            case "pivot_table" | "pivot":
                return self._pivot()
        if name in STATISTICS or name == "apply" or EACH_COLUMN.fullmatch(name):
            new = each_column(code, frame, self._of_column)
            if name in STATISTICS and self.rows.keys and not self.rows.frame:
                new.relation.columns = dict(frame.index) | joinable(code, new).relation.columns
            return new
        return None

    def _of_column(self, vector: Vector) -> Any:
        given = self.given
        if isinstance(first := given.get(0, "value"), dict) and self.name == "fillna":
            given = Given((first.get(vector.name),))
        elif isinstance(first, list | dict) and self.name in ("mul", "multiply", "div", "divide"):
            names = first if isinstance(first, dict) else self.relation.columns
            factors = first.values() if isinstance(first, dict) else first
            given = Given((dict(zip(names, factors, strict=True))[vector.name],))
        elif isinstance(first, Frame):
            given = replace(given, args=(column(self.code, first, vector.name), *given.args[1:]))
        return SeriesMethods(self.code, vector, self.name, given).result()

    def _ungrouped(self, found: Any) -> Any:
        if isinstance(found, dict):
            found = Frame(Relation({str(k): self.code.define(k, v) for k, v in found.items()}))
        if isinstance(found, Frame):
            found = found.on(replace(found.rows, keys=()))
            found.relation.columns = dict(self.frame.index) | found.relation.columns
            return replace(found, stays_grouped=False)
        return self.frame.vector(self.code.value(found)).holding(self.code.value(found))

    def _aggregates(self) -> Frame:
        code, given, frame = self.code, self.given, self.frame
        columns, labels = dict(frame.index), dict[str, tuple[str, ...]]()
        asked = given.get(0, "func")
        if any(isinstance(each, Deferred) for each in given.everything):
            part = replace(frame.on(replace(self.rows, collapses=True)), stays_grouped=True)
            return Frame(Relation(columns | self._expressions(part)))
        if asked is not None and not isinstance(asked, dict):
            if self.relation.others:
                raise UnknownForm
            asked = dict.fromkeys(self.relation.columns, asked)
        for old, hows in (asked or {}).items():
            for how in flattened(hows):
                new = f"{old}_{how_name(how)}" if isinstance(hows, list) else old
                labels |= {new: (old, how_name(how))} if isinstance(hows, list) else {}
                columns[new] = code.define(
                    new, aggregated(code, column(code, frame, old), how), given.node
                )
        for new, (old, how) in given.named.items():
            found = aggregated(code, column(code, frame, old), how)
            columns[new] = code.define(new, found, given.forms.get(new))
        return Frame(Relation(columns), index=frame.index, labels=labels)

    def _pivot(self) -> Frame:
        """Its columns are named by the data, so each that is read is the same statistic."""
        code, named = self.code, self.given.named
        keys = self._vectors([named.get("index"), named.get("columns"), named.get("on")])
        index = tuple((str(key.name), key.value) for key in keys)
        grouped = self.frame.on(replace(self.rows, keys=tuple(key.value for key in keys)))
        how = named.get("aggfunc", named.get("aggregate_function", "mean"))
        value = aggregated(code, column(code, grouped, named["values"]), how)
        return spread_out(code, replace(value, index=index), self.given)


_APPLY_OPTIONS = ("axis", "args", "raw", "result_type", "include_groups", "meta")
