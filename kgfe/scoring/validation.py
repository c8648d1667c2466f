"""Cross-validation of sets of formulas with the user's model."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from kgfe.formula import Evaluator, Node, to_infix
from kgfe.formula.values import Numbers, Rows
from kgfe.scoring.design import Design, parts
from kgfe.scoring.folds import Fold
from kgfe.scoring.metrics import Gain, Metric, gain
from kgfe.scoring.models import Model
from kgfe.scoring.problem import Problem


@dataclass(frozen=True)
class Validator:
    problem: Problem
    model: Model
    metric: Metric
    pool: Executor

    def design(self, formulas: Sequence[Node], fit_rows: Rows) -> Design:
        """The raw inputs and the formulas on every row, with statistics from `fit_rows`."""
        evaluate = Evaluator(self.problem.table, fit_rows=fit_rows)
        new = [(to_infix(node), evaluate(node)) for node in formulas]
        return self.problem.inputs.beside(Design.of(new, len(self.problem.target)))

    def submit(self, formulas: Sequence[Node], fold: Fold) -> Future[Numbers]:
        """Predictions for the fold's test rows."""
        design, target = self.design(formulas, fold.train), self.problem.target
        return self.pool.submit(self.model.predict, *parts(design, target, fold))

    def predict(self, formulas: Sequence[Node], folds: Sequence[Fold]) -> Numbers:
        """Predictions for `tested(folds)`."""
        return gathered([self.submit(formulas, fold) for fold in folds])

    def gain(self, before: Numbers, after: Numbers, folds: Sequence[Fold]) -> Gain:
        rows = tested(folds)
        clusters = self.problem.splitter.clusters[rows]
        return gain(self.metric, self.problem.target.take(rows), before, after, clusters)


def tested(folds: Sequence[Fold]) -> Rows:
    return np.concatenate([fold.test for fold in folds])


def gathered(predictions: Sequence[Future[Numbers]]) -> Numbers:
    return np.vstack([future.result() for future in predictions])
