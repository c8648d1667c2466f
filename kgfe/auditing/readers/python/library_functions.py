"""The functions of NumPy, pandas, Polars, scikit-learn and the standard library."""

import ast
import math
import re
from dataclasses import replace
from functools import reduce
from typing import Any

from kgfe.auditing.readers.python.exported_helpers import COMPARISONS, LIBRARY, helper_call
from kgfe.auditing.readers.python.frame_methods import FrameMethods
from kgfe.auditing.readers.python.frame_operations import (
    across,
    concatenated,
    each_column,
    selected,
)
from kgfe.auditing.readers.python.python_follower import Follower, column, listed_columns
from kgfe.auditing.readers.python.python_objects import (
    Conditional,
    FoldIndex,
    Frame,
    Given,
    Opaque,
    UnknownForm,
    Vector,
    flattened,
)
from kgfe.auditing.readers.python.series_methods import (
    STATISTICS,
    SeriesMethods,
    days_in,
    time_unit,
)
from kgfe.auditing.translation.lineage import NULL, TESTING, TRAINING, FixedBound, Value
from kgfe.auditing.translation.relation import Relation
from kgfe.auditing.translation.row_sets import shift, statistic
from kgfe.auditing.translation.time_leaks import later
from kgfe.auditing.translation.time_phrases import DAYS

LIBRARIES = ("numpy", "pandas", "polars", "math", "scipy", "datetime", "dateutil", "statistics")
USUAL_NAMES = {"np": "numpy", "pd": "pandas", "pl": "polars", "math": "math"}
CONSTANTS = {"pi": math.pi, "e": math.e, "tau": math.tau, "inf": math.inf}
CONSTANTS |= dict.fromkeys(["nan", "NaN", "NAN", "NA", "NaT"], math.nan)
POLARS_EXPRESSIONS = re.compile(
    r"col|lit|when|len|count|coalesce|duration|date|datetime|concat_str|struct|format|arctan2"
    r"|\w+_horizontal|sum|mean|median|min|max|std|first|last|n_unique|int_range|cum_count|corr"
)
CASTS = re.compile(r"to_numeric|as(any)?array|array|Series|Categorical|float\d*|double|str|copy")
READS_TABLE = re.compile(r"(read|scan)_\w+|from_(pandas|arrow)")
TWO_SIDED = dict.fromkeys(["gradient", "savgol_filter", "medfilt", "gaussian_filter1d"], 0)
TWO_SIDED |= {
    "detrend": 0,
    "uniform_filter1d": 0,
    "median_filter": 0,
    "sosfiltfilt": 1,
    "filtfilt": 2,
}
"""Filters that read both sides of each row, with the position of their series."""
TRANSFORMERS = {
    **dict.fromkeys(["StandardScaler", "MinMaxScaler", "RobustScaler", "MaxAbsScaler"], "min_max"),
    **dict.fromkeys(["QuantileTransformer", "PowerTransformer"], "min_max"),
    **dict.fromkeys(["LabelEncoder", "OrdinalEncoder", "KBinsDiscretizer"], "factorize"),
    "SimpleImputer": "round",
}


class LibraryCall:
    """One call of a function, by its full name."""

    def __init__(self, code: Follower, path: str, given: Given) -> None:
        self.code, self.build, self.given, self.path = code, code.build, given, path
        self.library, self.name = path.partition(".")[0], path.rpartition(".")[2]

    def result(self) -> Any:
        """Raises UnknownForm if no reader knows the function."""
        if self.name == "train_test_split":
            return [_part(each, part) for each in self.given.args for part in (TRAINING, TESTING)]
        if self.library == LIBRARY:
            return self.code.result(helper_call(self.code, self.name, self.given), self.given.args)
        if self.library not in (*LIBRARIES, "builtins"):
            raise UnknownForm
        readers = [self._polars] if self.library == "polars" else []
        for reader in (*readers, self._tables, self._dates, self._choices, self._numbers):
            if (found := reader()) is not None:
                return (
                    self.code.result(found, self.given.everything)
                    if isinstance(found, Value)
                    else found
                )
        raise UnknownForm

    def _value(self, position: int | None, *names: str, default: Any = None) -> Value:
        return self.code.value(self.given.get(position, *names, default=default))

    def _tables(self) -> Any:
        code, given, name, first = (
            self.code,
            self.given,
            self.name,
            self.given.get(0, "data", "objs"),
        )
        if READS_TABLE.fullmatch(name):
            return first if isinstance(first, Frame) else self._read(first)
        match name:
            case "DataFrame" | "LazyFrame" | "from_dict" | "from_records":
                return self._frame(first[0] if isinstance(first, list) and first else first)
            case "Series" if isinstance(first, dict):
                return self._frame(first)
            case "concat":
                beside = (
                    given.get(1, "axis") in (1, "columns") or given.named.get("how") == "horizontal"
                )
                return concatenated(code, flattened(first), beside)
            case "merge" | "merge_asof":
                return FrameMethods(
                    code, code.as_frame(given.get(0, "left")), name, given.rest
                ).result()
            case "pivot_table":
                return FrameMethods(code, code.as_frame(first), name, given.rest).result()
            case "NamedAgg":
                return given.get(0, "column"), given.get(1, "aggfunc")
            case "get_dummies":
                return self._dummies(first)
            case "column_stack" | "stack" | "vstack" | "hstack":
                return Frame(Relation({str(i): code.value(each) for i, each in enumerate(first)}))
        return None

    def _read(self, path: Any) -> Frame:
        """A table from a file, under the file's name."""
        written = ast.unparse(self.given.node) if self.given.node else ""
        text = (
            path if isinstance(path, str) else "".join(re.findall(r"(\w+\.\w+)['\"]", written)[:1])
        )
        stem = re.search(r"(\w+)(\.\w+)*$", text)
        frame = self.code.source(stem[1] if stem else "")
        dates = [
            each for each in flattened(self.given.named.get("parse_dates")) if isinstance(each, str)
        ]
        self.build.chronology.read_from[frame.rows.table].update(dates)
        return frame

    def _frame(self, data: Any) -> Frame:
        code = self.code
        if isinstance(data, dict):
            if not any(isinstance(each, Vector | Opaque) for each in flattened([*data.values()])):
                return code.source("")  # Rows that are typed into the source.
            return Frame(
                Relation({str(name): code.define(name, each) for name, each in data.items()})
            )
        names = self.given.named.get("columns")
        if isinstance(data, Frame) and isinstance(names, list) and not data.relation.others:
            pairs = zip(names, data.relation.columns.values(), strict=True)
            return Frame(
                Relation({name: code.define(name, Vector(value)) for name, value in pairs})
            )
        return Frame(Relation()) if data is None else code.as_frame(data)

    def _dummies(self, data: Any) -> Frame:
        """The new columns are named by the data, so one definition stands for each set."""
        code, build, named = self.code, self.build, self.given.named
        if isinstance(data, Vector):
            relation, sets = Relation(), {named.get("prefix") or data.name: data.value}
        else:
            relation = code.as_frame(data).relation.copy()
            names = named.get("columns") or ([] if relation.others else list(relation.columns))
            sets = {name: relation.get(build, name) for name in names}
        flags = {
            f"{name}_": code.define(
                f"{name}_*", Vector(build.test("get_dummies", value)), self.given.node
            )
            for name, value in sets.items()
        }

        def look_up(name: str, certainty: int) -> Value | None:
            ours = [flag for prefix, flag in flags.items() if name.startswith(prefix)]
            return (
                ours[0] if ours and not build.catalog.find(name) else relation.find(name, certainty)
            )

        return Frame(replace(relation, columns=dict(relation.columns), others=look_up))

    def _dates(self) -> Any:
        build, given, name = self.build, self.given, self.name
        match name:
            case "now" | "today" | "utcnow":
                return build.now()
            case (
                "to_datetime"
                | "Timestamp"
                | "datetime64"
                | "datetime"
                | "date"
                | "strptime"
                | "fromisoformat"
            ):
                parts = [each for each in given.args if isinstance(each, int)]
                if len(parts) >= 3:
                    return build.date(build.constant("{:04}-{:02}-{:02}".format(*parts)))
                if "unit" in given.named or (name in ("date", "datetime") and len(given.args) != 1):
                    return build.made_date(name, *map(self.code.value, given.everything))
                return build.date(self._value(0, "arg"))
            case (
                "Timedelta"
                | "timedelta"
                | "DateOffset"
                | "relativedelta"
                | "duration"
                | "to_timedelta"
                | "timedelta64"
            ):
                if isinstance(first := given.get(0, "value", "arg"), str):
                    return build.constant(days_in(first))
                if first is not None and name != "relativedelta":
                    return build.duration(
                        self._value(0, "value", "arg"),
                        time_unit(given.get(1, "unit", default="day")),
                    )
                if first is not None:
                    raise UnknownForm
                return build.call(
                    "total",
                    *[
                        build.duration(self.code.value(n), time_unit(unit))
                        for unit, n in given.named.items()
                    ],
                )
            case _ if "offsets" in self.path:
                unit = next((unit for unit in DAYS if unit in name.lower()), "day")
                return build.duration(self._value(0, "n", default=1), unit)
            case "date_range" | "period_range":
                return build.today()
            case "busday_count":
                return build.like(name, build.call("-", self._value(1), self._value(0)))
        return None

    def _choices(self) -> Any:
        code, build, given, name = self.code, self.build, self.given, self.name
        match name:
            case "where" if len(given.args) == 3:
                return build.cases([(self._value(0), self._value(1))], self._value(2))
            case "select":
                pairs = zip(given.get(0, "condlist"), given.get(1, "choicelist"), strict=True)
                branches = [(code.value(test), code.value(choice)) for test, choice in pairs]
                return build.cases(branches, self._value(2, "default", default=0))
            case "cut" | "qcut" | "digitize":
                edges, labels = given.get(1, "bins"), given.named.get("labels")
                edges = edges if isinstance(edges, list | tuple) and name != "qcut" else []
                inner = list(map(code.value, edges if name == "digitize" else edges[1:-1]))
                numbered = name == "digitize" or not all(
                    isinstance(x, str) for x in flattened(labels)
                )
                return build.bands(name, self._value(0, "x"), inner, numbered)
            case "divide" | "true_divide" if "where" in given.named:
                quotient = build.call("/", self._value(0), self._value(1))
                return build.cases(
                    [(self._value(None, "where"), quotient)], self._value(None, "out")
                )
            case "nan_to_num":
                return build.call("coalesce", self._value(0), self._value(None, "nan", default=0))
            case "zeros" | "zeros_like" | "ones" | "ones_like":
                return build.constant(float(name.startswith("ones")))
            case "full" | "full_like" | "empty" | "empty_like":
                return Vector(self._value(1, "fill_value"))
            case "Series" if given.get(0, "data") is None:
                return Vector(NULL)
        return None

    def _numbers(self) -> Any:
        code, build, given, name = self.code, self.build, self.given, self.name
        first = given.get(0, "data", "a", "x")
        if CASTS.fullmatch(name):
            if isinstance(first, list | tuple) and not any(
                isinstance(each, Vector) for each in first
            ):
                return first
            found = first if isinstance(first, Frame) else code.vector(first)
            return replace(found, name=given.named["name"]) if "name" in given.named else found
        if name in ("int", "bool") or re.fullmatch(r"u?int\d+", name):
            return build.rounded(name, code.value(first))
        if name == "reduce":
            pairwise = self.path.removesuffix(".reduce")
            return reduce(lambda *two: LibraryCall(code, pairwise, Given(two)).result(), first)
        how = name.removeprefix("nan")
        if how in STATISTICS and isinstance(first, list | tuple):
            skips = name.startswith("nan")
            return across(code, STATISTICS[how], list(map(code.value, first)), skips)
        if (
            how in ("min", "max", "fmin", "fmax")
            and len(given.args) > 1
            and (self.library == "builtins" or how[0] == "f")
        ):
            values = list(map(code.value, given.args))
            return build.fold(how[1:], values) if how[0] == "f" else build.call(how, *values)
        if isinstance(first, Frame):
            if how in STATISTICS or name == "len":
                return FrameMethods(
                    code, first, "size" if name == "len" else how, given.rest
                ).result()
            return each_column(
                code,
                first,
                lambda vector: LibraryCall(
                    code, self.path, replace(given, args=(vector, *given.args[1:]))
                ).result(),
            )
        if how in STATISTICS or name in ("clip", "diff", "isin", "cumsum"):
            return SeriesMethods(code, code.vector(first), name, given.rest).result()
        if name in COMPARISONS:
            return code.operate(COMPARISONS[name], *given.args)
        if name == "roll":
            return shift(
                build,
                code.value(first),
                given.get(1, "shift"),
                code.vector(first).rows,
                f"roll({given.get(1, 'shift')})",
            )
        if name in ("polyfit", "linregress") and given.get(2, "deg", default=1) == 1:
            run, rise = (each if isinstance(each, Vector) else None for each in given.args[:2])
            return [
                self._slope(code.vector(rise), run),
                SeriesMethods(code, code.vector(rise), "mean", Given()).result(),
            ]
        if name == "zscore":
            return build.like(name, build.call("min_max", code.value(first)))
        if name == "log" and len(given.args) == 2:
            return build.call("/", *[build.call("log", code.value(each)) for each in given.args])
        if name in TWO_SIDED:
            series = code.value(given.args[TWO_SIDED[name]])
            return build.like(name, series).noting(later(build, f"{name}()"))
        if name == "winsorize":
            return build.like(name, code.value(first))
        if name == "factorize":
            return [code.result(build.function(name, code.value(first)), first), None]
        return (
            build.function(name, *map(code.value, given.args))
            if build.knows(name, len(given.args))
            else None
        )

    def _slope(self, rise: Vector, run: Vector | None) -> Vector:
        spreads = [
            statistic(self.build, "std", each.value, rise.rows, self.name)
            for each in (rise, run)
            if each
        ]
        return rise.holding(self.build.call("/", *spreads) if run else spreads[0])

    def _polars(self) -> Any:
        code, build, given, name = self.code, self.build, self.given, self.name
        if name == "all" and not given.args:  # A selector.
            raise UnknownForm
        if not (POLARS_EXPRESSIONS.fullmatch(name) and (frame := code.context)):
            return None
        if name in ("col", "struct"):
            names = flattened(given.args)
            if any(each.startswith(("^", "*")) for each in names):
                raise UnknownForm
            return column(code, frame, *names) if len(names) == 1 else selected(code, frame, names)
        if name == "lit":
            return Vector(self._value(0, "value"))
        if name in ("len", "count", "int_range") and (not given.args or name == "int_range"):
            how = "rank" if name == "int_range" else "count"
            return frame.vector(statistic(build, how, None, frame.rows, f"{name}()"), name)
        things = [
            column(code, frame, each) if isinstance(each, str) else each
            for each in flattened(given.args)
        ]
        things = [part for each in things for part in _columns_in(code, each)]
        values = list(map(code.value, things))
        match name:
            case "when":
                return Conditional((), build.call("and", *values))
            case "coalesce" | "concat_str":
                return code.result(build.function(name, *values), things)
            case _ if name.endswith("_horizontal"):
                return code.result(across(code, name.removesuffix("_horizontal"), values), things)
            case _ if name in STATISTICS or name == "cum_count":
                return SeriesMethods(code, things[0], name, Given(tuple(things[1:]))).result()
        return None


def _columns_in(code: Follower, thing: Any) -> list[Any]:
    if not isinstance(thing, Frame):
        return [thing]
    return [column(code, thing, name) for name in listed_columns(code, thing)]


def conditional_method(code: Follower, chain: Conditional, name: str, given: Given) -> Any:
    """The next link of Polars' `when`, `then` and `otherwise`."""
    frame = code.context
    things = (
        [column(code, frame, x) if isinstance(x, str) and frame else x for x in given.args]
        if name in ("when", "then", "otherwise")
        else []
    )
    if name == "when":
        return replace(chain, open_test=code.build.call("and", *map(code.value, things)))
    if name == "then" and chain.open_test:
        branches = (*chain.branches, (chain.open_test, code.value(things[0])))
        return Conditional(branches, None, chain.name or getattr(things[0], "name", None))
    value = code.build.cases(chain.branches, code.value(things[0]) if things else NULL)
    vector = frame.vector(value, chain.name) if frame else Vector(value)
    return vector if things else SeriesMethods(code, vector, name, given).result()


def estimator_method(code: Follower, estimator: Opaque, name: str, given: Given) -> Any:
    """The methods of scikit-learn's splitters and simple transformers."""
    library, kind = (
        estimator.name.partition(".")[0],
        estimator.name.removesuffix("()").rpartition(".")[2],
    )
    if name == "split" and re.search("Fold|Split|^(kf|skf|gkf|cv|splitter|folds)$", kind):
        return [(FoldIndex(True), FoldIndex(False))]
    is_known = library == "sklearn" and (kind in TRANSFORMERS or kind == "TargetEncoder")
    if not (is_known and name in ("fit", "transform", "fit_transform")):
        raise UnknownForm
    if name == "fit":
        if kind == "TargetEncoder":  # Only fit_transform cross-fits.
            estimator.lineage = tuple(map(code.value, given.args[1:]))
        return estimator

    def transformed(vector: Vector) -> Vector:
        build = code.build
        found = (
            build.call("target_mean", vector.value)
            if kind == "TargetEncoder"
            else build.function(TRANSFORMERS[kind], vector.value)
        )
        return vector.holding(build.like(kind, found, *estimator.lineage))

    data = given.args[0]
    return (
        each_column(code, data, transformed)
        if isinstance(data, Frame)
        else transformed(code.vector(data))
    )


def _part(whole: Any, part: FixedBound) -> Any:
    """The training rows or the test rows of a frame or a Series."""
    if not isinstance(whole, Frame | Vector):
        return whole
    rows = whole.rows.where(frozenset([part]))
    return whole.on(rows) if isinstance(whole, Frame) else replace(whole, rows=rows)
