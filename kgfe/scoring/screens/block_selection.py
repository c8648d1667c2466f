"""Forward and backward selection of whole blocks of coefficients, by their marginal likelihood.

Evidence is twice the logarithm of a Bayes factor. For one coefficient it is a little under its
chi-square. A block pays for each of its coefficients only as far as the data can determine it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from kgfe.formula import Numbers

SIGNALS = 10.0 ** np.arange(-1, 5.1, 0.5)
"""The ratios of signal to noise that are tried for a block's best-determined direction."""
LEAST_NEW = 1e-4
"""The share of a block's information under which the rest counts as rounding error."""


def evidence_of(slopes: np.ndarray, information: np.ndarray) -> tuple[float, float]:
    """The evidence of independent directions under one prior variance, and the best variance."""
    if (most := information.max(initial=0)) <= 0:
        return 0.0, 0.0
    signals = SIGNALS[:, None] * (information / most)
    gained = SIGNALS[:, None] / most * slopes**2 / (1 + signals)
    totals = (gained - np.log1p(signals)).sum(axis=1)
    return float(totals.max()), float(SIGNALS[totals.argmax()] / most)


class Entry(NamedTuple):
    block: int
    evidence: float
    explained: float


class Forward:
    """Steps on the normal equations of candidates, from which the model so far is projected out.

    `gram` and `slopes` are in units of the noise, and scaled so that each block's prior is round.
    """

    def __init__(
        self, gram: Numbers, slopes: Numbers, spans: Sequence[slice], whole: Numbers
    ) -> None:
        self.gram, self.slopes, self.spans = gram, slopes.copy(), spans
        self.floors = [LEAST_NEW * whole[span].max(initial=0) for span in spans]
        self.taken = np.empty((0, len(slopes)))
        self.noise = 1.0

    def weigh(self, block: int) -> tuple[float, float]:
        span = self.spans[block]
        own = self.gram[span, span] - self.taken[:, span].T @ self.taken[:, span]
        information, axes = np.linalg.eigh(own)
        new = information > self.floors[block]
        return evidence_of((self.slopes[span] @ axes)[new] / self.noise**0.5, information[new])

    def take(self, block: int, variance: float) -> float:
        """Adds the block to the model, and returns the sum of squares that it explains."""
        span = self.spans[block]
        rows = self.gram[span] - self.taken[:, span].T @ self.taken
        ridge = max(1 / variance, self.floors[block]) * np.eye(len(rows))
        factor = cholesky(rows[:, span] + ridge, lower=True, check_finite=False)
        new = solve_triangular(factor, rows, lower=True, check_finite=False)
        gained = solve_triangular(factor, self.slopes[span], lower=True, check_finite=False)
        self.slopes -= gained @ new
        self.taken = np.vstack([self.taken, new])
        return float(gained @ gained)

    def run(self, entries: Numbers, bonuses: Numbers, rows: float = np.inf) -> Iterator[Entry]:
        """Takes the block whose evidence most exceeds its entry, for as long as any does.

        A bonus is in standard errors of the evidence. Given the `rows`, the noise falls with what
        is explained. Setting an entry to infinity between two steps bars its block.
        """
        open_ = set(range(len(self.spans)))
        weighed = {block: self.weigh(block) for block in open_}
        fresh = set(open_)

        def merit(block: int) -> float:
            evidence = weighed[block][0]
            return evidence + bonuses[block] * max(evidence, 0) ** 0.5 - entries[block]

        while open_:
            best = max(sorted(open_), key=merit)
            # Evidence seldom grows, so the rest are weighed again only before giving up.
            stale = ({best} if merit(best) > 0 else open_) - fresh
            weighed |= {block: self.weigh(block) for block in stale}
            fresh |= stale
            if stale:
                continue
            if merit(best) <= 0:
                return
            evidence, variance = weighed[best]
            explained = self.take(best, variance) if variance else 0.0
            self.noise = max(self.noise - explained / rows, 0.2)
            open_.remove(best)
            fresh.clear()
            yield Entry(best, evidence, explained)


def needless(
    covariance: Numbers,
    coefficients: Numbers,
    variances: Numbers,
    spans: Sequence[slice],
    entries: Numbers,
) -> list[int]:
    """The blocks of a fitted model whose evidence, given the others, is under their entry."""
    covariance, coefficients = covariance.copy(), coefficients.copy()

    def margin(block: int) -> float:
        span = spans[block]
        scale = np.sqrt(variances[span])
        own, found = covariance[span, span] / np.outer(scale, scale), coefficients[span] / scale
        return found @ np.linalg.solve(own, found) + np.linalg.slogdet(own)[1] - entries[block]

    kept, dropped = list(range(len(spans))), []
    while weak := sorted((m, block) for block in kept if (m := margin(block)) < 0):
        # Dropping a block seldom weakens another, so only the weak are looked at again.
        (_, worst), kept = weak[0], [block for _, block in weak[1:]]
        span = spans[worst]
        pull = np.linalg.solve(covariance[span, span], covariance[span]).T
        coefficients -= pull @ coefficients[span]
        covariance -= pull @ covariance[span]
        dropped.append(worst)
    return dropped
