"""Tests of what a written constant may stand for, up to rounding."""

import math

ROUNDING = 0.02
"""The relative tolerance for a conversion factor: 2.2 lb in a kg, 30 days in a month."""
MAX_WEIGHT = 6
"""Whole numbers up to this, and their inverses, are read as weights and not as conversions."""
MAX_MARGIN = 1.5
"""A factor up to this may be a margin, though 1.15 also turns knots into mph."""
PERIODS = (3, 4, 4.348, 7, 12, 13, 24, 26, 30.44, 52.18, 60, 168, 365.25, 1440, 3600, 8766, 86400)
"""How many of one everyday period make another."""


def near(one: float, other: float, tolerance: float = ROUNDING) -> bool:
    return math.isclose(one, other, rel_tol=tolerance)


def is_decimal(number: float) -> bool:
    """Whether it is a power of ten."""
    return near(number, 10.0 ** round(math.log10(number)))


def is_period(number: float) -> bool:
    return any(near(max(number, 1 / number), period) for period in PERIODS)


def is_telling(number: float) -> bool:
    """Whether it is too odd to be a weight, a margin or a period, as 25.4 and 0.4536 are."""
    size = max(number, 1 / number)
    is_round = any(near(4 * k, round(4 * k), 1e-9) for k in (number, size))
    return size > MAX_MARGIN and not (is_round or is_decimal(size) or is_period(size))
