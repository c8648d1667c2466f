"""Judge each fold's ranking on the rows that it never saw: how many to keep, if any."""

from collections.abc import Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata

from kgfe.formula import Node
from kgfe.formula.values import Numbers
from kgfe.scoring.folds import Fold
from kgfe.scoring.metrics import Gain
from kgfe.scoring.target import Target
from kgfe.scoring.validation import Validator, gathered, tested

EVIDENCE = {True: 1.0, False: 1.5}
"""By how many standard errors a set must beat a smaller one, by whether the model is linear.

Trees need more, since their own randomness is not in the standard error.
"""
FAVOURED_EVIDENCE = 0.25
MIN_SKILL = 2.5
"""How many standard errors from chance the predictions must be, or there is nothing to improve."""


@dataclass(frozen=True)
class Choice:
    cut: int
    gain: Gain
    predicted: Numbers
    refusal: str | None = None
    """Why no feature should be kept."""


def choose(
    validator: Validator,
    folds: Sequence[Fold],
    cuts: Sequence[Sequence[Sequence[Node]]],
    baseline: Sequence[Future[Numbers]],
    favoured: Collection[Node],
) -> Choice:
    """The plainest cut that is as good as the best, within noise. `cuts` has a list per fold."""
    fits = {(fold, frozenset[Node]()): fit for fold, fit in enumerate(baseline)}
    by_cut = list(zip(*cuts, strict=True))

    def submit(cut: int) -> list[Future[Numbers]]:
        keys = [(fold, frozenset(nodes)) for fold, nodes in enumerate(by_cut[cut])]
        for key, nodes, fold in zip(keys, by_cut[cut], folds, strict=True):
            if key not in fits:
                fits[key] = validator.submit(nodes, fold)
        return [fits[key] for key in keys]

    def is_evident(gain: Gain, cut: int) -> bool:
        has_prior = all(node in favoured for nodes in by_cut[cut] for node in nodes)
        needed = FAVOURED_EVIDENCE if has_prior else EVIDENCE[validator.model.linear]
        return gain.percent > needed * gain.standard_error

    for cut in range(len(by_cut))[:2]:
        submit(cut)
    before = gathered(baseline)
    tried: list[Choice] = []
    for cut in range(len(by_cut)):
        predicted = gathered(submit(cut))
        tried.append(Choice(cut, validator.gain(before, predicted, folds), predicted))
        # Once more features have done harm, yet more will not mend it.
        if cut and tried[-1].gain.percent < tried[-2].gain.percent:
            break
    evident = [each for each in tried if is_evident(each.gain, each.cut)]
    best = max(evident or tried, key=lambda each: (any(by_cut[each.cut]), each.gain.percent))
    if not evident:
        return replace(best, refusal="No set's gain on unseen rows stood out from noise.")
    chosen = next(
        each
        for each in evident
        if not is_evident(validator.gain(each.predicted, best.predicted, folds), best.cut)
    )
    if skill(validator.problem.target.take(tested(folds)), chosen.predicted) < MIN_SKILL:
        refusal = "The model predicts this target no better than chance, with new features or not."
        return replace(chosen, refusal=refusal)
    return chosen


def skill(target: Target, predicted: Numbers) -> float:
    """The rank correlation of predictions and truth, in standard errors."""
    truth, guess = (rankdata(each, axis=0) for each in (target.matrix(), predicted))
    truth, guess = truth - truth.mean(axis=0), guess - guess.mean(axis=0)
    spread = np.sqrt((truth**2).sum(axis=0) * (guess**2).sum(axis=0)) + 1e-12
    correlations = (truth * guess).sum(axis=0) / spread
    return float(correlations.mean() * np.sqrt(len(target) * max(len(target.classes) - 1, 1)))
