"""Writes features.json."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kgfe import __version__
from kgfe.errors import InputError
from kgfe.features.feature import Feature
from kgfe.features.fitted_state import FittedState
from kgfe.formula import parse_infix, to_infix
from kgfe.tables import atomic

FORMAT = 3
"""Format 2 has no related tables. Format 1 also lacks how each input's cells are read, and so
keeps the rules of kgfe 0.1.0."""


def save(path: str | Path, features: list[Feature], state: FittedState, **facts: Any) -> None:
    """`facts` are the run, the table's names, whether it had any, its columns and its reading."""
    state = state.keeping(state.formulas)  # in one order, however it grew
    document = {
        "format": FORMAT,
        "kgfe": __version__,
        "run": facts.pop("run"),
        "features": [feature.to_dict() for feature in features],
        **facts,
        "inputs": {name: asdict(read) for name, read in state.inputs.items()},
        "statistics": {to_infix(node): found for node, found in state.statistics.items()},
        "bins": {name: asdict(state.bins[formula]) for name, formula in state.formulas.items()},
        "categories": {name: asdict(bins) for name, bins in state.categories.items()},
        "sizes": state.sizes,
        "related": {name: asdict(link) for name, link in state.links.items()},
        "coverage": {name: asdict(usual) for name, usual in state.coverage.items()},
    }
    for feature in features:
        parse_infix(to_infix(feature.formula))  # write nothing that is too long to read back
    text = json.dumps(plain(document), indent=1, ensure_ascii=False, allow_nan=False)
    atomic.write_text(path, text.encode(errors="backslashreplace").decode() + "\n")


def plain(value: Any) -> Any:
    """A copy in JSON's own types. What is not a finite number becomes null."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(plain, value if isinstance(value, list | tuple) else sorted(value)))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Path):
        return str(value)
    if not isinstance(value, str | int | None):
        raise InputError(f"Cannot save a {type(value).__name__}: use text, numbers or lists.")
    return value
