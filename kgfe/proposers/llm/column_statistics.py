"""All that a model learns of a column's values."""

import math

import numpy as np

from kgfe.formula import MIN_GROUP_ROWS, Keys, Numbers
from kgfe.proposers.operands import common_labels
from kgfe.scoring.rounding import rounded

MIN_ROWS = 4 * MIN_GROUP_ROWS
MIN_SHARE = 0.05
MAX_CATEGORIES = 6
MAX_LABEL_LENGTH = 30


def quartiles(values: Numbers) -> list[float | None]:
    """Rounded quartiles, with None for one that would reveal an extreme or a few rows' value."""
    known = values[~np.isnan(values)]
    if len(known) < MIN_ROWS:
        return []
    with np.errstate(all="ignore"):
        exact = np.quantile(known, [0.25, 0.5, 0.75])
        width = exact[2] - exact[0]
    if not 0 < width < math.inf:
        return []
    step = 10.0 ** math.floor(math.log10(width / 2))
    return [_safe(float(each), step, known) for each in exact]


def _safe(exact: float, step: float, known: Numbers) -> float | None:
    """The nearest round number, shifted by half or a quarter of a step if it reveals rows."""
    nearest, low, high = rounded(exact, step), known.min(), known.max()
    if not low < exact < high:
        return None
    for shift in (0, 0.5, 0.25):
        value = rounded(nearest + math.copysign(shift * step, exact - nearest), step / 50)
        common = np.count_nonzero(known == value) >= MIN_GROUP_ROWS
        if low < value < high and (common or not np.isclose(known, value, 1e-7, 0).any()):
            return value
    return None


def common_categories(keys: Keys) -> list[str]:
    ranked = common_labels(keys, MIN_SHARE)
    short = [label for label in ranked if len(label) <= MAX_LABEL_LENGTH and label.isprintable()]
    return short[:MAX_CATEGORIES]


def summary(values: Numbers | Keys) -> str:
    if isinstance(values, Keys):
        common = common_categories(values)
        return "often " + ", ".join(f'"{label}"' for label in common) if common else ""
    found = quartiles(values)
    if all(each is None for each in found):
        return ""
    return "quartiles " + "/".join("?" if each is None else f"{each:.12g}" for each in found)
