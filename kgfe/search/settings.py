"""The settings of a search, and their checks."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kgfe.errors import InputError, suggestion
from kgfe.formula import OPERATORS


@dataclass(kw_only=True, eq=False, repr=False)
class SearchSettings:
    """The parameters of `FeatureEngineer`, which inherits and documents them."""

    estimator: Any = "lightgbm"
    task: str = "auto"
    loss: str = "auto"
    exposure: str | None = None
    columns: Any = None
    description: str = ""
    ontologies: Sequence[str | Path] = ()
    agents: str | Path = "default"
    llms: Any = ()
    min_grade: str = "sound"
    allow: Sequence[str] = ()
    strict: bool = False
    require: Sequence[str] = ()
    ban: Sequence[str] = ()
    monotone: Mapping[str, str] | None = None
    max_association: float | None = None
    cv: Any = None
    time: str | None = None
    related: Any = None
    history: Any = None
    horizon: Any = None
    scoring: Any = None
    positive: Any = None
    max_features: int | None = None
    time_budget: float | None = None
    random_state: Any = 0
    n_jobs: int | None = -1
    verbose: bool = False


def check_settings(settings: SearchSettings) -> None:
    """Refuses what is wrong whatever the table holds."""
    _check_range("max_features", settings.max_features, numbers.Integral, 1)
    _check_range("time_budget", settings.time_budget, numbers.Real, 1e-9)
    _check_range("max_association", settings.max_association, numbers.Real, 0, 1)
    if settings.horizon is not None and settings.time is None:
        raise InputError("A horizon needs `time`, the column that it is counted from.")
    if isinstance(settings.require, Mapping):
        raise InputError("require is a list of formulas. To name them, use curate's `add`.")
    if settings.n_jobs == 0 or not isinstance(settings.n_jobs, numbers.Integral | None):
        raise InputError(f"n_jobs is a number of cores, or -1 for all, not {settings.n_jobs!r}.")
    ways = settings.monotone or {}
    if not (
        isinstance(ways, Mapping) and all(way in ("rising", "falling") for way in ways.values())
    ):
        raise InputError(f'monotone gives each column "rising" or "falling", not {ways!r}.')
    for name in listed(settings.ban):
        if name not in OPERATORS:
            raise InputError(f"There is no operator {name!r} to ban.{suggestion(name, OPERATORS)}")


def listed(value: Any) -> list[Any]:
    """The value as a list: None gives an empty one, and one text or path a list of one."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def seed_of(random_state: Any) -> int:
    if random_state is None:
        return int(np.random.default_rng().integers(2**31))
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    if not isinstance(random_state, numbers.Integral) or not 0 <= int(random_state) < 2**31:
        raise InputError(f"The seed is a whole number from 0 to 2**31 - 1, not {random_state!r}.")
    return int(random_state)


def _check_range(name: str, value: Any, kind: Any, low: float, high: float = np.inf) -> None:
    if value is not None and not (isinstance(value, kind) and low <= value <= high):
        what = "a whole number" if kind is numbers.Integral else "a number"
        bounds = f"of {low} or more" if high == np.inf else f"from {low} to {high}"
        raise InputError(f"{name} is {what} {bounds}, not {value!r}.")
