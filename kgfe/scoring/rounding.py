"""Rounds constants, so that they are easy to read and reveal no single row's value."""

import math


def rounded(value: float, step: float) -> float:
    """Rounds to a multiple of the greatest power of ten that is at most `step`."""
    if not (step > 0 and math.isfinite(step)):
        return float(f"{value:.2g}")
    return round(float(value), -math.floor(math.log10(step))) + 0.0
