"""Chooses how many formulas to keep, if any, by each fold's gain on its test rows."""

from collections.abc import Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.stats import rankdata

from kgfe.engine.folds import Fold
from kgfe.engine.target import Target
from kgfe.formula import Node, Numbers
from kgfe.scoring.metrics import Gain
from kgfe.scoring.rankers.ranker import Hurdle
from kgfe.scoring.validation import Validator, gathered, tested

ADVISED_EVIDENCE = 0.5
"""The hurdle for a model's set, which is one guess made beforehand, and not the best of many."""
USUAL = Hurdle()
MIN_GAIN = 0.1
"""In percent. Less is not worth a feature, however certain."""
EVIDENCE_FOR_MORE = {True: 1.0, False: 2.0}
"""By how many standard errors a set must beat a smaller one, by whether the model is linear.

Trees need more, since their own randomness is not in the standard error.
"""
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
    fixed: Sequence[Node] = (),
    hurdle: Hurdle = USUAL,
) -> Choice:
    """The smallest cut that is as good as the best, within noise, or by `hurdle` the largest.

    `cuts` has a list for each fold. `baseline` has the `fixed` formulas, and each cut is added.
    """
    by_cut = list(zip(*cuts, strict=True))
    tried = _try_cuts(validator, folds, by_cut, baseline, fixed, hurdle.generous)

    def is_evident(choice: Choice) -> bool:
        is_first = by_cut[choice.cut] == by_cut[0]
        has_prior = is_first and all(node in favoured for nodes in by_cut[0] for node in nodes)
        needed = hurdle.with_prior if has_prior else hurdle.over_raw
        return needed < 0 or choice.gain.percent > max(
            needed * choice.gain.standard_error, MIN_GAIN
        )

    def is_as_good(choice: Choice, best: Choice) -> bool:
        more = validator.gain(choice.predicted, best.predicted, folds)
        return more.percent <= EVIDENCE_FOR_MORE[validator.model.linear] * more.standard_error

    evident = list(filter(is_evident, tried))
    best = max(evident or tried, key=lambda each: (any(by_cut[each.cut]), each.gain.percent))
    if not evident:
        return replace(best, refusal="No set's gain on unseen rows stood out from noise.")
    before = gathered(baseline) if hurdle.over_raw >= 0 else None

    def checked(choice: Choice) -> Choice:
        return replace(choice, refusal=_doubt(validator, folds, before, choice.predicted))

    if hurdle.generous:
        largest_first = (checked(each) for each in reversed(evident) if is_as_good(each, best))
        return next((each for each in largest_first if not each.refusal), None) or checked(best)
    gaining = (each for each in tried if each.gain.percent > each.gain.standard_error)
    return checked(next((each for each in gaining if is_as_good(each, best)), best))


def advice_helps(
    validator: Validator, folds: Sequence[Fold], before: Numbers, after: Numbers
) -> bool:
    """Whether to keep a set that was written with no knowledge of the target's values."""
    gain = validator.gain(before, after, folds)
    is_gain = gain.percent > max(ADVISED_EVIDENCE * gain.standard_error, MIN_GAIN)
    return is_gain and not _doubt(validator, folds, before, after)


def _try_cuts(
    validator: Validator,
    folds: Sequence[Fold],
    by_cut: Sequence[Sequence[Sequence[Node]]],
    baseline: Sequence[Future[Numbers]],
    fixed: Sequence[Node],
    every: bool,
) -> list[Choice]:
    """Fits ever larger cuts: `every` one, or until the gain falls. No fold fits a set twice."""
    fits = {(fold, frozenset[Node]()): fit for fold, fit in enumerate(baseline)}

    def submit(cut: Sequence[Sequence[Node]]) -> list[Future[Numbers]]:
        for fold, nodes in enumerate(cut):
            if (key := (fold, frozenset(nodes))) not in fits:
                fits[key] = validator.submit([*fixed, *nodes], folds[fold])
        return [fits[fold, frozenset(nodes)] for fold, nodes in enumerate(cut)]

    # The first two cuts are always needed, so their fits start together.
    for cut in by_cut[:2]:
        submit(cut)
    before = gathered(baseline)
    tried: list[Choice] = []
    for index, cut in enumerate(by_cut):
        predicted = gathered(submit(cut))
        tried.append(Choice(index, validator.gain(before, predicted, folds), predicted))
        if index and not every and tried[-1].gain.percent < tried[-2].gain.percent:
            break
    return tried


def _doubt(
    validator: Validator, folds: Sequence[Fold], before: Numbers | None, after: Numbers
) -> str | None:
    """Why a gain that stands out from noise may still be worthless."""
    unseen = validator.dataset.target.take(tested(folds))
    # Features that only undo a model's overfitting gain much over it, and nothing over a constant.
    known = validator.gain(validator.constants(folds)[0], after, folds)
    if known.percent < USUAL.over_raw * known.standard_error or skill(unseen, after) < MIN_SKILL:
        return "The model predicts this target no better than chance, with new features or not."
    if before is None:
        return None
    if validator.lasting_gain(before, after, folds).percent <= 0:
        return "The gain did not hold in every later period."
    if validator.dataset.splitter.times is not None:
        # Where the target drifts, a mere shift of the predictions can look like a gain.
        period = np.repeat(np.arange(len(folds)), [len(fold.test) for fold in folds])
        level = partial(unseen.objective.levelled, unseen.values, period=period)
        within = validator.gain(level(before), level(after), folds)
        if within.percent < within.standard_error:
            return "The gain came only from guessing the level of a few periods."
    return None


def skill(target: Target, predicted: Numbers) -> float:
    """The rank correlation of predictions and truth, in standard errors."""
    truth, guess = (rankdata(each, axis=0) for each in (target.matrix(), predicted))
    truth, guess = truth - truth.mean(axis=0), guess - guess.mean(axis=0)
    spread = np.sqrt((truth**2).sum(axis=0) * (guess**2).sum(axis=0)) + 1e-12
    correlations = (truth * guess).sum(axis=0) / spread
    return float(correlations.mean() * np.sqrt(len(target) * max(truth.shape[1] - 1, 1)))
