"""Recognises a distance on the globe that code writes out in sines and cosines."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from kgfe.auditing.translation.catalog import Catalog
from kgfe.engine.values import Evaluator
from kgfe.errors import InputError
from kgfe.formula import Column, Constant, Node, Table, call, columns_of, walk
from kgfe.formula.operators.geography import EARTH_RADIUS_KM, RADIANS, haversine

TRIALS = 8
MAX_CONSTANTS = 8


def great_circle(
    arc: Callable[..., Any], operands: Sequence[Node], catalog: Catalog
) -> Node | None:
    """`haversine` over the Earth's radius or diameter, if that is what the arc's values equal.

    There are many ways to write it, so the two are compared at a few places, and not by form.
    """
    names = list(dict.fromkeys(name for node in operands for name in columns_of(node)))
    if len(names) not in (2, 4) or any(catalog.role(Column(n)) != "coordinate" for n in names):
        return None
    places = pd.DataFrame(
        np.random.default_rng(0).uniform(5, 60, (TRIALS, len(names))), None, names
    )
    try:
        with np.errstate(all="ignore"):
            angles = arc(*map(Evaluator(Table(places)).numbers, operands))
    except (InputError, TypeError):
        return None
    fixed = [()] if len(names) == 4 else permutations(_degrees(operands), 2)
    for end in fixed:
        for order in permutations(names):
            kilometres = haversine(*[places[name].to_numpy() for name in order], *end)
            for size in (EARTH_RADIUS_KM, 2 * EARTH_RADIUS_KM):
                if np.allclose(angles * size, kilometres, rtol=1e-3):
                    return call("/", call("haversine", *map(Column, order), *end), size)
    return None


def _degrees(operands: Sequence[Node]) -> list[float]:
    """The constants that may be the coordinates of a fixed place, in degrees or radians."""
    parts = [part.value for node in operands for part in walk(node) if isinstance(part, Constant)]
    numbers = [x for x in dict.fromkeys(parts) if isinstance(x, float) and x % 1][:MAX_CONSTANTS]
    return [*numbers, *(round(number / RADIANS, 6) for number in numbers)]
