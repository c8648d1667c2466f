"""Find relations among the values of columns: a total and its parts, and logarithms."""

import numpy as np
import pandas as pd

from kgfe.knowledge.grounding.value_summary import holds_numbers

MAX_AMOUNTS = 100
MIN_ROWS = 10


def amounts_of(sample: pd.DataFrame) -> dict[str, np.ndarray]:
    """The columns that may be a total or a part of one. A missing value counts as zero."""
    found: dict[str, np.ndarray] = {}
    for name, cells in sample.items():
        if holds_numbers(cells) and len(found) < MAX_AMOUNTS:
            row = np.nan_to_num(cells.to_numpy(float, na_value=np.nan), posinf=0, neginf=0)
            if (row > 0).sum() >= MIN_ROWS and row.min() >= 0 and 1 != row.max() < 1e100:
                found[str(name)] = row
    return found


def find_sums(amounts: dict[str, np.ndarray]) -> list[tuple[str, str, str]]:
    """Each total, with two parts that add up to it in every row."""
    names, rows, found = list(amounts), list(amounts.values()), []
    totals = np.array([row.sum() for row in rows])
    for whole, total in enumerate(totals):
        # Only columns whose totals add up are compared row by row.
        agree = np.isclose(totals[:, None] + totals, total, rtol=1e-4, atol=0)
        for one, other in zip(*np.nonzero(np.triu(agree, 1)), strict=True):
            rounding = 0.01 * min(rows[one].mean(), rows[other].mean())
            if np.allclose(rows[one] + rows[other], rows[whole], rtol=0, atol=rounding):
                found.append((names[whole], names[one], names[other]))
    return found


def find_logarithms(amounts: dict[str, np.ndarray]) -> dict[str, str]:
    """Each column that is the natural or decimal logarithm of another, and that other."""
    tops = {name: row.max() for name, row in amounts.items() if len(np.unique(row)) > MIN_ROWS}
    found = {}
    for source, top in tops.items():
        for log in (np.log, np.log10, np.log1p):
            for name in (name for name in tops if abs(tops[name] - log(top)) < 0.01 < top - 2):
                rows = amounts[source] > 1
                if np.allclose(log(amounts[source][rows]), amounts[name][rows], atol=0.01):
                    found[name] = source
    return found
