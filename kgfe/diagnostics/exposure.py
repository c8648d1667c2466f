"""Finds a column that is plainly the exposure of a count or of a claim amount."""

import re

import numpy as np

from kgfe.engine.target import Target
from kgfe.formula import Numbers, Table
from kgfe.knowledge.columns import Grounding

WORDS = re.compile(
    r"(?<![a-z])(expo(sure)?s?|(time|days|months|years)[ _.]?(at[ _.]risk|on[ _.]risk|insured)"
    r"|(person|patient|policy|car|vehicle)[ _.]?(years|months|days))(?![a-z])"
)
LEAST_RISE = 0.3
"""The least elasticity of the target. That of a true exposure is near 1."""


def likely_exposure(table: Table, grounding: Grounding, target: Target) -> str | None:
    """A column that is named as an exposure, is never negative, and with which the target grows."""
    if target.values.min() < 0 or len(target.classes) > 2:
        return None
    for name, column in grounding.columns.items():
        named = column.is_a("PolicyExposure") or WORDS.search(
            f"{name} {column.description}".lower()
        )
        if named and table.holds_numbers(name) and _grows(table.numbers(name), target.values):
            # Two classes take no exposure, unless they are a count that never reaches 2.
            return name if target.classes in ((), ("0", "1")) else None
    return None


def _grows(sizes: Numbers, values: Numbers) -> bool:
    small = sizes < sizes.mean()
    if not (sizes >= 0).all() or not sizes[small].any():
        return False
    rise = (sizes[~small].mean() / sizes[small].mean()) ** LEAST_RISE
    return bool(np.mean(values[~small]) > rise * np.mean(values[small]))
