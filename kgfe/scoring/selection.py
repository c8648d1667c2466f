"""Judge each fold's ranking on the rows that it never saw: how many to keep, if any."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from kgfe.formula import Node
from kgfe.formula.values import Numbers
from kgfe.scoring.folds import Fold
from kgfe.scoring.metrics import Gain
from kgfe.scoring.target import Target
from kgfe.scoring.validation import Validator, gathered, tested

MIN_EVIDENCE = 0.5
"""How many standard errors the gain must reach."""
MIN_SKILL = 2.5
"""How many standard errors from chance the predictions must be, or there is nothing to improve."""


@dataclass(frozen=True)
class Choice:
    size: int
    gain: Gain
    predicted: Numbers
    refusal: str | None = None
    """Why no feature should be kept."""


def choose(
    validator: Validator,
    folds: Sequence[Fold],
    rankings: Sequence[Sequence[Node]],
    sizes: Sequence[int],
    baseline: Numbers,
) -> Choice:
    """The smallest size that is as good as the best, within noise."""
    longest = max(map(len, rankings))
    fits = {
        size: [validator.submit(r[:size], fold) for r, fold in zip(rankings, folds, strict=True)]
        for size in sorted({min(size, longest) for size in sizes}, reverse=True)
    }
    predicted = {size: gathered(fits[size]) for size in sorted(fits)}
    gains = {size: validator.gain(baseline, each, folds) for size, each in predicted.items()}
    best = max(gains, key=lambda size: gains[size].percent)

    def as_good(size: int) -> bool:
        loss = validator.gain(predicted[size], predicted[best], folds)
        return loss.percent <= 0.5 * loss.standard_error and _is_evident(gains[size])

    size = next((size for size in gains if size < best and as_good(size)), best)
    refusal = None
    if not _is_evident(gains[size]):
        refusal = "The best set's gain on unseen rows did not stand out from noise."
    if skill(validator.problem.target.take(tested(folds)), predicted[size]) < MIN_SKILL:
        refusal = "The model predicts this target no better than chance, with new features or not."
    return Choice(size, gains[size], predicted[size], refusal)


def _is_evident(gain: Gain) -> bool:
    return gain.percent > MIN_EVIDENCE * gain.standard_error


def skill(target: Target, predicted: Numbers) -> float:
    """The rank correlation of predictions and truth, in standard errors."""
    truth, guess = (rankdata(each, axis=0) for each in (target.matrix(), predicted))
    truth, guess = truth - truth.mean(axis=0), guess - guess.mean(axis=0)
    spread = np.sqrt((truth**2).sum(axis=0) * (guess**2).sum(axis=0)) + 1e-12
    correlations = (truth * guess).sum(axis=0) / spread
    return float(correlations.mean() * np.sqrt(len(target) * max(len(target.classes) - 1, 1)))
