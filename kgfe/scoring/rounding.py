"""Constants that people can read, and that are no one's own value."""

import math


def rounded(value: float, step: float) -> float:
    """`value` to the nearest power of ten that is no coarser than `step`."""
    if not (step > 0 and math.isfinite(step)):
        return float(f"{value:.2g}")
    return round(float(value), -math.floor(math.log10(step))) + 0.0
