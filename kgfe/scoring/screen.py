"""What every screen shares: a bounded sample of rows, and candidates as one matrix."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kgfe.formula import Evaluator, Keys, Node, Table
from kgfe.formula.values import Numbers, Rows
from kgfe.scoring.problem import Problem
from kgfe.scoring.target import Target

Matrix = NDArray[np.float32]

SCREEN_ROWS = 5_000
GLANCE_ROWS = 400
BINS = 32
MAX_CLASSES = 8


def balanced_sample(target: Target, rows: Rows, size: int, seed: int) -> tuple[Rows, Numbers]:
    """At most about `size` rows that spare rare classes, and the weights that undo that favour."""
    if len(rows) <= size:
        return rows, np.ones(len(rows))
    chance = np.full(len(rows), size / len(rows))
    if target.classes:
        counts = np.bincount(target.codes[rows])
        chance = np.maximum(0.75 * chance, 0.25 * size / len(counts) / counts[target.codes[rows]])
    drawn = np.random.default_rng(seed).random(len(rows)) < chance
    weights = 1 / chance[drawn].clip(max=1)
    return rows[drawn], weights / weights.mean()


class Sample:
    """Some of the rows that one exploration may see, in random order."""

    def __init__(self, problem: Problem, rows: Rows, size: int = SCREEN_ROWS) -> None:
        drawn, weights = balanced_sample(problem.target, rows, size, problem.seed)
        order = np.random.default_rng(problem.seed).permutation(len(drawn))
        self.rows_in_order, self.rows = drawn, drawn[order]
        target = problem.target.take(self.rows)
        self.target = Target(target.values, target.weights * weights[order], target.classes)
        self.inputs = problem.inputs.take(self.rows)
        self.evaluate = Evaluator(Table(problem.table.frame.iloc[self.rows]))

    def matrix(self, nodes: Sequence[Node]) -> Matrix:
        """A row for each formula, with a category as its code."""
        matrix = np.empty((len(nodes), len(self.rows)), dtype=np.float32)
        with np.errstate(over="ignore"):
            for row, node in zip(matrix, nodes, strict=True):
                values = self.evaluate(node, remember=False)
                row[:] = values.codes if isinstance(values, Keys) else values
        matrix[np.abs(matrix) > 1e18] = np.nan
        return matrix

    def residuals(self, predicted: Numbers) -> Numbers:
        """A column for each thing that is predicted, with wild values pulled in."""
        residuals = self.screened(self.target.matrix() - predicted)
        return residuals if self.target.classes else tempered(residuals)

    def screened(self, matrix: Numbers) -> Numbers:
        """The columns that the screen looks at: one of two classes, or the commonest of many."""
        if len(self.target.classes) <= 2:
            return matrix[:, -1:]
        return matrix[:, np.argsort(-self.target.average(), kind="stable")[:MAX_CLASSES]]


def tempered(residuals: Numbers) -> Numbers:
    limit = 1.5 * np.quantile(np.abs(residuals), 0.95)
    return residuals.clip(-limit, limit) if limit else residuals


def quantiles(matrix: Matrix, shares: Sequence[float]) -> list[Matrix]:
    """Of each row's first values, as columns. NaN for a row with no values."""
    ordered = np.sort(matrix[:, :GLANCE_ROWS], axis=1)
    last = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1, 0)
    return [np.take_along_axis(ordered, np.rint(share * last).astype(int), 1) for share in shares]


def binned(matrix: Matrix) -> NDArray[np.uint8]:
    """Bins of roughly equal counts, found without sorting all rows. Missing is the last bin."""
    least, low, middle, high, most = quantiles(matrix, [0, 0.2, 0.5, 0.8, 1])
    scale = np.where(high > low, (high - low) / 2, (most - least) / 8) + np.float32(1e-20)
    centred = matrix - middle
    centred /= np.abs(centred) + scale
    centred += 1
    centred *= (BINS - 1.01) / 2
    return np.fmin(centred, BINS - 1, out=centred).astype(np.uint8)


class Histograms:
    """Sums over the bins of many candidates at once."""

    def __init__(self, bins: NDArray[np.uint8]) -> None:
        self.count = len(bins)
        self.cells = (bins + (np.arange(self.count) * BINS)[:, None]).ravel()

    def __call__(self, values: Numbers) -> Numbers:
        totals = np.bincount(self.cells, np.tile(values, self.count), self.count * BINS)
        return totals.reshape(-1, BINS).astype(float, copy=False)


def split_gains(
    bins: NDArray[np.uint8], residuals: Numbers, weights: Numbers, predicted: Numbers | None = None
) -> Numbers:
    """How much of the residuals each binned row explains, as a chi-square above chance.

    It is the best of one split, a step function that also sees bumps, and a blend.
    """
    sums = Histograms(bins)
    gradients = weights[:, None] * (residuals - np.average(residuals, axis=0, weights=weights))
    noise = (gradients**2).mean(axis=1)
    # Each bin is held to its own noise, so that a few loud rows do not pass for a pattern.
    noise = (noise + noise.mean()) / 2
    variance, prior = sums(noise), 3 * noise.mean() + 1e-300
    below = variance.cumsum(axis=1)
    precision = 1 / (below + prior) + 1 / (below[:, -1:] - below + prior)
    coarse = variance.reshape(len(bins), -1, 4).sum(axis=2)
    totals = np.array([sums(gradient) for gradient in gradients.T])
    split = (totals.cumsum(axis=2) ** 2 * precision).sum(axis=0).max(axis=1)
    blocks = totals.reshape(len(totals), len(bins), -1, 4).sum(axis=3)
    steps = (blocks**2 / (coarse + prior) - 0.5 * (coarse > 0)).sum(axis=(0, 2))
    gains = np.maximum(split, steps) - 2 * (len(totals) - 1)
    if predicted is None:
        return gains
    # A formula that is the true law leaves no pattern along itself. It shows in that the errors
    # shrink when each prediction moves towards the mean prediction of its bin.
    means = np.array([sums(noise * each) for each in predicted.T]) / (variance + 1e-300)
    pull = (means * totals).sum(axis=(0, 2)) - (gradients * predicted).sum()
    spread = (noise @ predicted**2).sum() - (means**2 * variance).sum(axis=(0, 2))
    return np.maximum(gains, pull.clip(0) ** 2 / (spread.clip(0) + 1e-6 * prior))


def rank_profiles(matrix: Matrix | Numbers) -> Matrix:
    """Rows whose dot products are rank correlations, over the first rows."""
    from scipy.stats import rankdata

    ranks = rankdata(np.nan_to_num(matrix[:, :GLANCE_ROWS], nan=np.inf), axis=1)
    ranks -= ranks.mean(axis=1, keepdims=True)
    return (ranks / (np.linalg.norm(ranks, axis=1, keepdims=True) + 1e-9)).astype(np.float32)


def strengths(sample: Sample, names: Sequence[str]) -> dict[str, float]:
    """The chi-square of each column alone against the target, the strongest first."""
    positions = [sample.inputs.names.index(name) for name in names]
    bins = binned(sample.inputs.matrix[:, positions].T.astype(np.float32))
    residuals = sample.residuals(sample.target.average())
    gains = split_gains(bins, residuals, sample.target.weights) if names else np.empty(0)
    return {names[index]: float(gains[index]) for index in np.argsort(-gains, kind="stable")}
