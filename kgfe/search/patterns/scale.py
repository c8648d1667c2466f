"""Turns scores, means and shares into words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kgfe.engine.objective import Objective


@dataclass(frozen=True)
class Scale:
    target: str
    event: str
    """The class whose odds a score tells, if the target has classes."""
    objective: Objective
    is_capped: bool
    """Whether outliers are clipped in the target's means, as they are in the fit."""

    @property
    def subject(self) -> str:
        if self.event:
            return f'the odds that {self.target} is "{self.event}"'
        return f"the expected value of {self.target}"

    def size(self, change: float) -> str:
        if self.objective.quadratic:
            return short(abs(change))
        if abs(change) >= np.log(2):
            return f"a factor of {short(np.exp(abs(change)))}"
        return f"{short(100 * abs(np.expm1(change)))}%"

    def effect(self, change: float, told: bool = True) -> str:
        """As in "raises it by 35%". `told` is whether the subject has been named already."""
        subject = ("them" if self.event else "it") if told else self.subject
        return f"{'raises' if change > 0 else 'lowers'} {subject} by {self.size(change)}"

    def figures(self, means: Iterable[float]) -> list[str]:
        return [f"{short(100 * mean)}%" if self.event else short(mean, 3) for mean in means]

    def observed(self, means: Iterable[float]) -> list[str]:
        """The target's means, of which the first comes with its subject."""
        first, *rest = self.figures(means)
        verb = f'is "{self.event}" in' if self.event else "averages"
        verb = f"(outliers capped) {verb}" if self.is_capped else verb
        return [f"{self.target} {verb} {first}", *rest]


def short(value: float, digits: int = 2) -> str:
    return np.format_float_positional(float(f"{value:.{digits}g}"), trim="-")


def share_of_rows(share: float) -> str:
    return f"{share:.0%} of rows" if share >= 0.01 else "under 1% of rows"
