"""The screen for linear models with shapes: one additive model, which takes in what helps."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from kgfe.engine.additive import AdditiveModel, Smooth, Terms, gram_of, slopes
from kgfe.engine.dataset import Dataset
from kgfe.engine.design import complete
from kgfe.engine.shape_bases import Basis, Side, basis_of, side_of
from kgfe.formula import Call, Column, Node, Numbers, Rows, columns_of, gives_keys, is_shape
from kgfe.formula.shape_table import AxisKind
from kgfe.formula.tree import core, is_joint, is_map, is_single, shape_of
from kgfe.scoring.row_sample import RowSample
from kgfe.scoring.screens.block_selection import Forward, evidence_of, needless
from kgfe.scoring.screens.contrary_shapes import is_contrary
from kgfe.scoring.screens.histograms import unexplained
from kgfe.scoring.screens.linear_screen import Candidates, LinearScreen, ResidualFit
from kgfe.scoring.screens.screen import Scores, best_first

ROWS, MOST_ROWS, RARE_SHARE = 12_000, 100_000, 0.3
"""The sample's size, that for a scorecard or a tariff, and the share of rare events in it."""
ENTRY, COLUMN_ENTRY, FAVOURED_ENTRY = 6.0, 1.0, 1.0
"""The evidence that a formula needs: one of very many, the shape of a column, or a named one."""
SHARE = 0.001
"""One of very many must also add this share to what the model explains already."""
PLAIN_BONUS, FAVOURED_BONUS = 0.5, 2.0
"""By how many standard errors of its evidence a plainer formula may be worse, and still win."""
ARITHMETIC = ("*", "/", "-", "min", "max", "group_mean", "frequency")
ARITHMETIC_ENTRY, ARITHMETIC_SHARE = 20.0, 0.1
"""Arithmetic with no name is hard to defend, so it needs this evidence, and this share
of the deviance that is left. Weaker interactions are left to two-way tables."""
PAIR_ENTRY, PAIR_SHARE = 10.0, 0.002
"""The same for an interaction, which a validator must be persuaded of."""
CLIFF_ENTRY, CLIFF_SHARE = 20.0, 0.02
"""The same for a jump in a curve, or two conditions at once."""
PERIODS_APART = 3
"""Periods nearer than this are alike by drift alone, so a pattern does not recur between them."""
PASSES = 5
MAX_COEFFICIENTS = 2_000
"""No two-way table joins a model with more, since the time grows with their square and cube."""


class Found(NamedTuple):
    evidence: float
    explained: float


class AdditiveScreen(LinearScreen):
    """With `alone`, the model has no raw columns, as a scorecard has none."""

    def __init__(
        self, dataset: Dataset, rows: Rows, alone: bool = False, sample: RowSample | None = None
    ) -> None:
        target = dataset.target
        is_tariff = target.strata is not None and not target.classes
        size = MOST_ROWS if alone or is_tariff else ROWS
        super().__init__(dataset, rows, sample or RowSample(dataset, rows, size, RARE_SHARE))
        inputs = self.sample.inputs.undated()
        self.plain = complete(inputs.without(inputs.names * alone), one_hot=True)[0]
        self.alone = alone
        self.kept: dict[Node, Smooth] = {}
        self._fitted: list[Node] = []
        self.sides: dict[tuple[Node, str, bool], Side] = {}

    @cached_property
    def model(self) -> AdditiveModel:
        target, self._fitted = self.sample.target, list(self.kept)
        terms = [slopes(self.plain.T), *self.kept.values()]
        # A cost on size is shared among copies, and so would pass for evidence of each.
        known = Terms(terms, target.weights), target.values, target.objective
        return AdditiveModel(*known, PASSES, size_cost=0)

    @cached_property
    def _current(self) -> ResidualFit:
        """For plain formulas, each term of the model is one column."""
        model = self.model
        terms = np.array([model.coefficients[at] @ model.columns[at] for at in model.spans[1:]])
        terms = terms.reshape(-1, len(self.plain))
        terms /= terms.std(axis=1, keepdims=True) + 1e-30
        return ResidualFit(self.sample, np.hstack([self.plain, terms.T]))

    def estimate(self, nodes: Sequence[Node]) -> Scores:
        plain = [node for node in nodes if not is_shape(node)]
        found = super().estimate(plain) if plain else {}
        shapes = [node for node in nodes if is_shape(node)]
        lines = [n for n in shapes if is_single(n) and shape_of(n).axes != ("levels",)]
        along = self._along([node.args[0] for node in lines])
        found |= {node: along[node.args[0]] for node in lines}
        return found | {node: self._glance(node) for node in shapes if node not in found}

    def shortlist(self, estimates: Scores, count: int) -> list[Node]:
        """All shapes, of which proposers offer few, and the best plain formulas."""
        plain = {node: score for node, score in estimates.items() if not is_shape(node)}
        shapes = [node for node in best_first(estimates) if node not in plain]
        return shapes + (super().shortlist(plain, count) if plain else [])

    def prepare(self, node: Node) -> Node:
        return node if is_shape(node) else super().prepare(node)

    def accept(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        self.favoured.update(favoured)
        found = dict.fromkeys(nodes, 0.0)
        if self.alone:
            # A plain formula is only scored, so that the best may be shaped.
            plain = [node for node in nodes if not (is_shape(node) or gives_keys(node))]
            found |= {node: max(score - ENTRY, 0) for node, score in self._along(plain).items()}
            nodes = list(filter(is_shape, nodes))
        terms = self._terms([node for node in nodes if node not in self.kept])
        entered = self._enter(terms)
        if self.alone and entered:
            # The first steps started from a constant, which understates the weaker terms.
            cores = set(map(core, entered))
            entered |= self._enter({n: t for n, t in terms.items() if core(n) not in cores})
        return found | entered

    def _enter(self, terms: dict[Node, Smooth]) -> Scores:
        """Takes in the terms that have evidence enough, and returns what each explains."""
        found, new = dict[Node, float](), list(terms)
        if not new:
            return found
        model, cores = self.model, np.array([hash(core(node)) for node in new])
        columns = np.vstack([term.columns for term in terms.values()])
        crossed = model.columns @ (columns * model.curvature.astype(np.float32)).T
        gram, pull = gram_of(columns, model.curvature), columns @ model.pull.astype(np.float32)
        known = solve_triangular(model.factor(), crossed, lower=True, check_finite=False)
        forward = self._forward_on(terms, gram - known.T @ known, pull, np.diag(gram))
        rows = len(self.plain) if self.sample.target.objective.quadratic else np.inf
        entries, paired = self._entries(new), [is_shape(n) and not is_single(n) for n in new]
        for entry in forward.run(entries, self._bonuses(new), rows):
            node = new[entry.block]
            found[node] = entry.explained * model.dispersion
            # A shape takes the place of the plain formula, and a second shape stays out.
            if is_shape(node):
                entries[cores == cores[entry.block]] = np.inf
                self.kept = {n: t for n, t in self.kept.items() if core(n) != core(node)}
            if not any(core(other) == core(node) for other in self.kept):
                self.kept[node] = terms[node]
            if sum(len(term.columns) for term in self.kept.values()) > MAX_COEFFICIENTS:
                entries[paired] = np.inf
        if any(found.values()):
            self._refit()
        return found

    def ranked(self, limit: int) -> dict[Node, Found]:
        """The kept formulas, in the order of forward selection from the raw columns."""
        model, nodes = self.model, list(self.kept)
        if not nodes:
            return {}
        spans = dict(zip(self._fitted, model.spans[1:], strict=True))
        own, raw = np.r_[tuple(spans[node] for node in nodes)], slice(model.spans[0].stop)
        pull = model.gram @ model.coefficients + model.columns @ model.pull.astype(np.float32)
        factor = model.factor()[raw, raw]
        known = solve_triangular(factor, model.gram[raw, own], lower=True)
        pull = pull[own] - known.T @ solve_triangular(factor, pull[raw], lower=True)
        gram = model.gram[np.ix_(own, own)]
        forward = self._forward_on(self.kept, gram - known.T @ known, pull, np.diag(gram))
        steps = forward.run(np.full(len(nodes), -10.0), self._bonuses(nodes))
        pairs = zip(steps, range(limit), strict=False)
        return {nodes[s.block]: Found(s.evidence, s.explained + 1e-9) for s, _ in pairs}

    def recurrence(self, node: Node, blocks: Rows) -> float:
        """How alike a kept term's pattern is between blocks of rows, in standard errors."""
        model = self.model
        span = model.spans[1 + self._fitted.index(node)]
        columns = model.columns[span]
        pull = model.pull + model.curvature * (model.coefficients[span] @ columns)
        slopes = np.array([np.bincount(blocks, row * pull) for row in columns])
        system = model.gram[span, span] + np.diag(model.dispersion / model.variances[span])
        apart = 1 if self.dataset.splitter.times is None else PERIODS_APART
        agreement = np.triu(slopes.T @ np.linalg.solve(system, slopes), apart)
        return float(agreement.sum() / (np.linalg.norm(agreement) + 1e-300))

    def _along(self, nodes: Sequence[Node]) -> Scores:
        return unexplained(self.sample, self.model.predicted(self.model.coefficients), nodes)

    def _refit(self) -> None:
        """Fits the kept formulas together, and drops those that the others make needless."""
        vars(self).pop("_current", None)
        del self.model
        model, nodes = self.model, list(self.kept)
        # It has entered once, so it needs less to stay. A named formula goes last.
        entries = self._entries(nodes) / 2 - [each in self.favoured for each in nodes]
        entries[self._contrary(nodes)] = _arithmetic_entry(self.model.deviances()[0])
        weak = needless(
            model.covariance(), model.coefficients, model.variances, model.spans[1:], entries
        )
        # A weight of evidence with a negative coefficient would contradict its own table.
        weak += [
            block
            for block, (node, span) in enumerate(zip(nodes, model.spans[1:], strict=True))
            if is_shape(node) and shape_of(node).alone and model.coefficients[span][0] <= 0
        ]
        for block in set(weak):
            del self.kept[nodes[block]]

    def _contrary(self, nodes: Sequence[Node]) -> list[bool]:
        """Which are shapes of several columns that only correct other terms."""
        model = self.model
        return [
            is_joint(node)
            and not is_map(node)
            and len(columns_of(node)) > 1
            and is_contrary(self._basis(node), shape_of(node).direction, model, span)
            for node, span in zip(nodes, model.spans[1:], strict=True)
        ]

    def _forward_on(
        self, terms: dict[Node, Smooth], gram: Numbers, pull: Numbers, whole: Numbers
    ) -> Forward:
        scale = np.concatenate([_prior_scale(term.spectra) for term in terms.values()])
        ends = np.cumsum([0, *(len(term.columns) for term in terms.values())])
        spans, noise = [slice(*pair) for pair in pairwise(ends)], self.model.dispersion
        gram = gram * np.outer(scale, scale / noise)
        return Forward(gram, pull * scale / noise, spans, whole * scale**2 / noise)

    def _entries(self, nodes: Sequence[Node]) -> Numbers:
        left, explained = self.model.deviances()

        def entry(node: Node) -> float:
            if _is_cliff(node):
                return max(CLIFF_ENTRY, CLIFF_SHARE * min(left, explained))
            if is_interaction(node):
                return max(PAIR_ENTRY, PAIR_SHARE * min(left, explained), SHARE * explained)
            if node in self.favoured:
                return FAVOURED_ENTRY
            if isinstance(inner := core(node), Column):
                return COLUMN_ENTRY
            is_arithmetic = isinstance(inner, Call) and inner.operator in ARITHMETIC
            return _arithmetic_entry(left) if is_arithmetic else max(ENTRY, SHARE * explained)

        return np.array(list(map(entry, nodes)), dtype=float)

    def _bonuses(self, nodes: Sequence[Node]) -> Numbers:
        named = [node in self.favoured and not isinstance(core(node), Column) for node in nodes]
        return FAVOURED_BONUS * np.array(named) + [PLAIN_BONUS * (not is_shape(n)) for n in nodes]

    def _terms(self, nodes: Sequence[Node]) -> dict[Node, Smooth]:
        numeric = [node for node in nodes if not (is_joint(node) or gives_keys(node))]
        columns = dict(zip(numeric, Candidates(self.sample, numeric).matrix, strict=True))
        terms: dict[Node, Smooth] = {}
        for node in nodes:
            if node in columns:
                terms[node] = slopes(columns[node][None])
            elif is_joint(node):
                terms[node] = self._basis(node).term()
            else:
                terms[node] = Basis(self._side(node, "levels", False)).term()
        return {node: term for node, term in terms.items() if len(term.columns)}

    def _basis(self, node: Call) -> Basis:
        kinds = shape_of(node).axes
        if len(kinds) == 1 or is_map(node):
            return basis_of(node, self.sample.evaluate.axes_of(node))
        return Basis(*(self._side(*pair, True) for pair in zip(node.args, kinds, strict=False)))

    def _side(self, operand: Node, kind: AxisKind, paired: bool) -> Side:
        if (key := (operand, kind, paired)) not in self.sides:
            evaluate = self.sample.evaluate
            values = evaluate.keys(operand) if kind == "levels" else evaluate.numbers(operand)
            self.sides[key] = side_of(kind, values, paired)
        return self.sides[key]

    def _glance(self, node: Call) -> float:
        """The evidence of a table, as if its waves were independent of each other and the model."""
        model = self.model
        pull, curvature = (each / model.dispersion for each in (model.pull, model.curvature))
        if is_single(node):
            codes = self.sample.evaluate.keys(node.args[0]).codes + 1
            return evidence_of(np.bincount(codes, pull), np.bincount(codes, curvature))[0]
        basis = self._basis(node)
        first, second = (side.columns for side in basis.sides)
        slope = (first * pull.astype(np.float32)) @ second.T
        information = (first**2 * curvature.astype(np.float32)) @ (second**2).T
        scale = _prior_scale(basis.spectra)
        return evidence_of(slope[basis.picks] * scale, information[basis.picks] * scale**2)[0]


def _arithmetic_entry(left: float) -> float:
    return max(ARITHMETIC_ENTRY, ARITHMETIC_SHARE * left)


def _is_cliff(node: Node) -> bool:
    if is_shape(node):
        return shape_of(node).jumps
    return isinstance(node, Call) and node.operator == "and"


def is_interaction(node: Node) -> bool:
    """Whether it is a two-way table or a cross."""
    inner = core(node)
    return (is_shape(inner) and not is_map(inner)) or (
        isinstance(inner, Call) and inner.operator == "cross"
    )


def _prior_scale(spectra: Numbers) -> Numbers:
    """One standard deviation for each coefficient, between those of its components."""
    known = spectra > 0
    logs = np.log(spectra, where=known, out=np.zeros_like(spectra))
    return np.exp(logs.sum(axis=1) / known.sum(axis=1) / 2)
