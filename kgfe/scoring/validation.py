"""Cross-validation of sets of formulas with the user's model."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace

import numpy as np

from kgfe.engine.dataset import Dataset
from kgfe.engine.design import Design, parts
from kgfe.engine.folds import Fold
from kgfe.formula import Node, Numbers, Rows, to_infix
from kgfe.models.choosing import Model
from kgfe.scoring.metrics import Baseline, Gain, Metric, constants, gain

PERIODS_DIFFER = 1.5
"""Periods differ if the spread of their gains is over this many standard errors."""


@dataclass(frozen=True)
class Validator:
    dataset: Dataset
    model: Model
    metric: Metric
    pool: Executor

    def design(self, formulas: Sequence[Node], fit_rows: Rows) -> Design:
        """The raw inputs and the formulas on every row, with statistics from `fit_rows`."""
        evaluate = self.dataset.evaluator(fit_rows, formulas=formulas)
        new = [(to_infix(node), evaluate(node)) for node in formulas]
        return self.dataset.inputs.beside(Design.of(new, len(self.dataset.target)))

    def submit(self, formulas: Sequence[Node], fold: Fold) -> Future[Numbers]:
        """Predictions for the fold's test rows."""
        design, target = self.design(formulas, fold.train), self.dataset.target
        return self.pool.submit(self.model.predict, *parts(design, target, fold))

    def predict(self, formulas: Sequence[Node], folds: Sequence[Fold]) -> Numbers:
        """Predictions for `tested(folds)`."""
        return gathered([self.submit(formulas, fold) for fold in folds])

    def gain(self, before: Numbers, after: Numbers, folds: Sequence[Fold]) -> Gain:
        rows = tested(folds)
        blocks = self.dataset.splitter.blocks(rows)
        if self.dataset.table.events:
            # The gain from history varies much over time, so a jackknife over only three periods
            # would hide even a large one. The blocks by cluster and by twelve periods stay.
            del blocks[1:-1]
        return gain(self.metric, self.dataset.target.take(rows), before, after, blocks)

    def lasting_gain(self, before: Numbers, after: Numbers, folds: Sequence[Fold]) -> Gain:
        """The gain, or if periods differ, the weakest one's, with their spread as its error.

        History follows the drift that wears other gains away, so its gain is that of all folds.
        Each fold keeps other aggregates, so their spread always adds to its error.
        """
        overall, splitter = self.gain(before, after, folds), self.dataset.splitter
        has_history = bool(self.dataset.table.events)
        if len(folds) < 2 or (splitter.times is None and not has_history):
            return overall
        ends = np.cumsum([len(fold.test) for fold in folds])[:-1]
        pairs = zip(np.split(before, ends), np.split(after, ends), folds, strict=True)
        unordered = replace(self.dataset, splitter=replace(splitter, times=None))
        gains = [replace(self, dataset=unordered).gain(a, b, [fold]) for a, b, fold in pairs]
        spread = float(np.std([each.percent for each in gains], ddof=1))
        if has_history:
            return replace(overall, standard_error=math.hypot(spread, overall.standard_error))
        if spread <= PERIODS_DIFFER * np.mean([each.standard_error for each in gains]):
            return overall
        weakest = min(gains, key=lambda each: each.percent)
        uncertainty = max(spread, overall.standard_error)
        return replace(weakest, standard_error=uncertainty, overall=overall.percent)

    def error(self, predicted: Numbers, folds: Sequence[Fold]) -> float:
        return self.metric.error(self.dataset.target.take(tested(folds)), predicted)

    def baseline(self, predicted: Numbers, folds: Sequence[Fold]) -> Baseline:
        target = self.dataset.target.take(tested(folds))
        return Baseline.of(self.metric, target, predicted, self.constants(folds))

    def constants(self, folds: Sequence[Fold]) -> list[Numbers]:
        """The predictions of each fold's training mean, and then of its median."""
        by_fold = [constants(self.dataset.target.take(train), len(test)) for train, test in folds]
        return [np.vstack(each) for each in zip(*by_fold, strict=True)]


def tested(folds: Sequence[Fold]) -> Rows:
    return np.concatenate([fold.test for fold in folds])


def gathered(predictions: Sequence[Future[Numbers]]) -> Numbers:
    return np.vstack([future.result() for future in predictions])
