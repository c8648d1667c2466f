"""Reads features.json, and checks all that transform will rely on."""

import json
import math
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from kgfe.errors import InputError
from kgfe.features.coverage import SHARES, Coverage, watched
from kgfe.features.drift import Reference
from kgfe.features.feature import Feature, masked_formulas
from kgfe.features.fitted_state import FittedState, learners
from kgfe.features.histories import later_history
from kgfe.features.input_columns import Input
from kgfe.features.saving import FORMAT
from kgfe.formula import OPERATORS, Call, gives_keys, parse_infix, to_infix
from kgfe.formula.links import Link
from kgfe.formula.operators import Fitted, Shape
from kgfe.formula.shape_table import ShapeTable
from kgfe.tables.dates import ISO
from kgfe.tables.numbers import SYMBOLS


@dataclass(frozen=True)
class SavedFeature(Feature):
    formula: str  # type: ignore[assignment]


class Saved(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    format: int
    kgfe: str
    run: dict[str, Any]
    features: list[SavedFeature]
    table: list[str]
    named: bool
    columns: dict[str, str | dict[str, Any] | None]
    reading: dict[str, Any]
    inputs: dict[str, Input]
    statistics: dict[str, dict[str, float | ShapeTable | dict[str, float | None] | None]]
    bins: dict[str, Reference]
    categories: dict[str, Reference]
    sizes: dict[str, list[Annotated[float, Field(gt=0)]]]
    related: dict[str, Link] = {}
    coverage: dict[str, Coverage] = {}


def read(path: str | Path) -> tuple[Saved, list[Feature], FittedState]:
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="surrogateescape")
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
    try:
        document = json.loads(text)
        format = document.get("format") if isinstance(document, dict) else None
        _require(type(format) is int and format >= 1, "it states no format")
        if document["format"] <= FORMAT:
            saved = Saved.model_validate_json(text)
            features = [
                Feature(**{**vars(each), "formula": parse_infix(each.formula)})
                for each in saved.features
            ]
            return saved, features, _state(saved, features)
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        raise InputError(f"{path} is damaged or no saved feature set: {_cause(error)}.") from error
    raise InputError(
        f"{path} is in format {format}, newer than the format {FORMAT} that this kgfe reads. "
        "Upgrade kgfe."
    )


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return " ".join(f"{'.'.join(map(str, first['loc']))}: {first['msg']}".split())
    return " ".join(str(error).split()).rstrip(".")


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _state(saved: Saved, features: list[Feature]) -> FittedState:
    names = [*saved.table, *(feature.name for feature in features)]
    _require(len(set(names)) == len(names), "two columns have one name")
    formulas = masked_formulas(features, saved.columns)
    outline = FittedState(formulas, links=saved.related)
    for name in outline.reads:
        _require(name in saved.inputs, f"it lacks the column {name!r}")
        _check_input(saved.inputs[name])
    for name in outline.own_columns:
        _require(name in saved.table, f"it lacks the column {name!r}")
    for name in watched(formulas.values(), saved.related):
        usual = saved.coverage.get(name)
        is_whole = usual and len(usual.recency) == len(usual.ages) in (0, len(SHARES))
        _require(is_whole, f"it lacks the reach of {name!r}")
    found = {parse_infix(text): each for text, each in saved.statistics.items()}
    for name, formula in formulas.items():
        _require(name in saved.bins, f"it lacks the bins of {name!r}")
        _check_bins(name, saved.bins[name], gives_keys(formula))
    for name, bins in saved.categories.items():
        _check_bins(name, bins, True)
    _require(all(len(sizes) in (0, 3) for sizes in saved.sizes.values()), "sizes are not quartiles")
    state = FittedState(
        formulas,
        saved.inputs,
        {node: _statistics(node, found.get(node, {})) for node in learners(formulas.values())},
        {formula: saved.bins[name] for name, formula in formulas.items()},
        saved.categories,
        saved.sizes,
        saved.related,
        saved.coverage,
    ).keeping(formulas)
    # Every operand is of the right kind.
    if state.links:
        blank = pd.DataFrame([dict.fromkeys(state.own_columns)])
        none: dict[str, list[Any]] = {name: [] for name in state.links}
        state.compute(
            state.evaluator(
                blank, events=later_history(state.links, state.inputs, {}, None, none, None)
            )
        )
    else:
        state.compute_row(dict.fromkeys(state.inputs))
    return state


def _check_input(read: Input) -> None:
    if read.zone is not None:
        _require(read.kind == "date" and not read.zone.startswith("dateutil"), "a bad time zone")
        pd.Timestamp(0, tz=read.zone)
    _require(read.symbol in ("", *SYMBOLS), "a bad symbol")
    for day in read.missing_days:
        _require(date.fromisoformat(day).isoformat() == day, "a bad date")
    if read.format not in (None, ISO):
        pd.to_datetime(datetime(2001, 2, 3, tzinfo=UTC).strftime(read.format), format=read.format)


def _check_bins(name: str, bins: Reference, keyed: bool) -> None:
    fits = len(bins.shares) == len(bins.edges) + len(bins.labels) + 2 and bins.rows >= 0
    ordered = (np.diff(bins.edges) > 0).all() and all(0 <= share <= 1 for share in bins.shares)
    of_its_kind = not (bins.edges if keyed else bins.labels)
    _require(fits and ordered and of_its_kind, f"the bins of {name!r} are wrong")


def _statistics(node: Call, found: dict[str, Any]) -> dict[str, Any]:
    operator = OPERATORS[node.operator]
    expected = operator.statistics if isinstance(operator, Fitted) else ()
    kinds: dict[str, Any] = {"groups": dict, "table": ShapeTable}
    shaped = all(isinstance(value, kinds.get(key, float | None)) for key, value in found.items())
    _require(shaped and set(found) == set(expected), f"it lacks the statistics of {to_infix(node)}")
    if isinstance(operator, Shape):
        _require(_is_whole(found["table"], operator), f"the table of {to_infix(node)} is wrong")
    return _with_nan(found)


def _is_whole(table: ShapeTable, shape: Shape) -> bool:
    cells = math.prod(map(len, table.axes))
    for axis in table.axes:
        numbers = (*axis.points, *axis.codes)
        if (numbers if axis.kind == "levels" else axis.labels) or min(
            np.diff([-np.inf, *axis.points, np.inf])
        ) <= 0:
            return False
    return (
        tuple(axis.kind for axis in table.axes) == shape.axes
        and all(axis.points for axis in table.axes if axis.kind == "line")
        and len(table.values) == cells
        and len(table.rows) == len(table.means) in (0, cells)
    )


def _with_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_nan(each) for key, each in value.items()}
    return math.nan if value is None else value
