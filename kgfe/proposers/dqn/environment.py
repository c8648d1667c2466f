"""The DQN's decision process on one table: actions, operands, observations and episodes.

An action is a transformation with the kinds of its operands. A step samples operands for it, which
gives a batch of formulas. The caller screens those and computes the reward.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain
from math import log1p
from statistics import median
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from kgfe.formula import OPERATORS, Call, Column, Node, columns_of, gives_keys, operators_of
from kgfe.formula.arrays import Numbers
from kgfe.knowledge.concepts import ROLES
from kgfe.proposers import transformations as make
from kgfe.proposers.operands import Operand
from kgfe.proposers.protocol import SearchContext
from kgfe.proposers.transformations import Nodes, can_build_on, round_robin

BATCH = 8
"""Formulas in a step."""
BEAM = 5
"""How many of the best formulas serve as operands."""
SIZE_PENALTY = 0.1
"""The share of its chi-square that a formula loses for each operator."""
MAX_COLUMNS = 200
TRIES = 6
"""Draws of operands for each formula that is wanted."""
TRIES_FOR_NAMED_UNITS = 60

Pool = Literal["amount", "reading", "flag", "key", "built", "like"]
"""Where an operand comes from: the columns of one kind, the best formulas so far ("built"), or
whatever has the first operand's dimension ("like")."""


class Action(NamedTuple):
    name: str
    apply: Callable[..., Nodes]
    pools: tuple[Pool, ...]
    linear: bool | None = None
    """True if it helps only linear models, False if only trees, None if both."""

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.pools)})"


def _slopes(a: Operand, key: Operand) -> Nodes:
    if a.kind in ("amount", "flag"):
        yield from (Call("*", (a.node, flag)) for flag in key.indicators[:2])


def _curves(a: Operand) -> Nodes:
    return iter(()) if a.reshaped else make.curves(a)


def _bends(a: Operand) -> Nodes:
    return iter(()) if a.reshaped else round_robin([make.hinges(a, 4), make.thresholds(a, 4)])


def _actions(
    name: str, apply: Callable[..., Nodes], linear: bool | None, *operands: tuple[Pool, ...]
) -> list[Action]:
    return [Action(name, apply, pools, linear) for pools in operands]


_PAIRS: list[tuple[Pool, ...]] = [("amount", "amount"), ("built", "amount"), ("built", "built")]
_RATIOS: list[tuple[Pool, ...]] = [*_PAIRS, ("amount", "built")]
_ALIKE: list[tuple[Pool, ...]] = [("amount", "like"), ("built", "like"), ("reading", "like")]
_GROUPED: list[tuple[Pool, ...]] = [("amount", "key"), ("built", "key"), ("reading", "key")]

# Trained weights depend on this order.
ACTIONS = (
    *_actions("product", make.product, None, *_PAIRS, ("amount", "flag"), ("built", "flag")),
    *_actions("product", make.product, True, ("flag", "flag")),
    *_actions("ratio", partial(make.ratio, always_defined=False), False, *_RATIOS),
    *_actions("ratio", partial(make.ratio, always_defined=True), True, *_RATIOS),
    *_actions("difference", make.difference, False, *_ALIKE),
    *_actions("total", make.total, False, *_ALIKE[:2]),
    *_actions("extremes", make.extremes, None, *_ALIKE),
    *_actions("against_group", make.against_group, None, *_GROUPED),
    *_actions("group_profile", make.group_profile, None, *_GROUPED[:2]),
    *_actions("curves", _curves, True, ("amount",), ("built",)),
    *_actions("bends", _bends, True, ("amount",), ("built",), ("reading",)),
    *_actions("slopes", _slopes, True, *_GROUPED[:2]),
)


class OperandSampler:
    """Turns an action into new formulas. Operands are random, and relevant ones are likelier."""

    def __init__(self, context: SearchContext, named_units: bool = False) -> None:
        self.context, self.operands, self.named_units = context, context.operands, named_units
        self.random = context.generator(5)
        self.built: list[Node] = []
        self._dimension = cache(self._find_dimension)
        self.seen: set[Node] = set()
        self._used: set[tuple[Hashable, ...]] = set()

    @cached_property
    def columns(self) -> list[Operand]:
        """The most relevant first."""
        return [self.operands[Column(name)] for name in [*self.context.relevance][:MAX_COLUMNS]]

    @cached_property
    def _kinds(self) -> dict[str, list[Node]]:
        columns = self.columns
        return {
            "amount": [a.node for a in columns if a.kind == "amount"],
            "reading": [a.node for a in columns if a.kind in ("reading", "calendar")],
            "flag": [a.node for a in columns if a.kind == "flag"],
            "key": [a.node for a in columns if a.kind in ("key", "calendar") and a.levels > 1],
        }

    @cached_property
    def _alike(self) -> dict[Hashable, list[Node]]:
        alike: dict[Hashable, list[Node]] = {}
        for a in self.columns:
            if a.kind in ("amount", "reading", "calendar"):
                alike.setdefault(self._dimension(a.node), []).append(a.node)
        return alike

    def _find_dimension(self, node: Node) -> Hashable:
        """The dimension, or else the role. Operands that differ in it are never comparable."""
        quantity = self.operands.inference.quantity(node)
        unit = quantity.unit
        return (unit.dimension, unit.kind) if unit and quantity.role != "money" else quantity.role

    def _like(self, node: Node) -> list[Node]:
        dimension = self._dimension(node)
        built = [other for other in self.built if self._dimension(other) == dimension]
        return [other for other in built + self._alike.get(dimension, []) if other != node]

    def build_on(self, built: list[Node]) -> None:
        """Let these formulas serve as operands, the first most often."""
        if built != self.built:
            self.built = built
            self._paired["built"] = [node for node in built if self._like(node)]

    @cached_property
    def _paired(self) -> dict[str, list[Node]]:
        """For each pool, the members that share their dimension with another operand."""
        paired = {node for nodes in self._alike.values() if len(nodes) > 1 for node in nodes}
        columns = {kind: [a for a in nodes if a in paired] for kind, nodes in self._kinds.items()}
        return columns | {"built": []}

    def _pool(self, pool: Pool) -> list[Node]:
        return self.built if pool == "built" else self._kinds[pool]

    def _firsts(self, action: Action) -> list[Node]:
        first = action.pools[0]
        return self._paired[first] if "like" in action.pools else self._pool(first)

    def count(self, action: Action) -> int:
        """About how many sets of operands the action has. With none, it is masked."""
        if action.linear not in (None, self.context.linear):
            return 0
        firsts, last = self._firsts(action), action.pools[-1]
        if len(action.pools) == 1 or last == "like":
            return len(firsts)
        return len(firsts) * (len(self._pool(last)) - (last == action.pools[0]))

    def strength(self, action: Action) -> float:
        """The best log relevance in the action's weakest pool, less the best of all columns."""
        return min(self._strengths.get(pool, 0.0) for pool in action.pools)

    @cached_property
    def _strengths(self) -> dict[str, float]:
        relevance = self.context.relevance.items()
        levels: dict[Node, float] = {Column(name): log1p(max(r, 0)) for name, r in relevance}
        best = max(levels.values(), default=0.0)
        return {kind: levels[nodes[0]] - best for kind, nodes in self._kinds.items() if nodes}

    def draw(self, action: Action, count: int) -> dict[Node, Sequence[Node]]:
        """Up to `count` new formulas, each with its operands."""
        drawn: dict[Node, Sequence[Node]] = {}
        tries = TRIES_FOR_NAMED_UNITS if self.named_units else TRIES
        for nodes in self._operands(action, tries * count):
            for node in self._formulas(action, nodes):
                if self._is_new(node) and self._may_pass(node):
                    drawn[node] = nodes
                    self.seen.add(node)
                    if len(drawn) == count:
                        return drawn
            self._used.add((action.name, *nodes))
        return drawn

    def _operands(self, action: Action, tries: int) -> Iterator[list[Node]]:
        firsts, like = self._firsts(action), cache(self._like)
        draws = self.random.random((tries, len(action.pools))).tolist()
        for chances in sorted(draws, key=sum):
            nodes = [_by_rank(firsts, chances[0])]
            for pool in action.pools[1:]:
                seconds = like(nodes[0]) if pool == "like" else self._pool(pool)
                nodes.append(_by_rank(seconds, chances[1]))
            fits = sum(a.size for a in nodes) < self.context.max_size
            if fits and (action.name, *nodes) not in self._used:
                yield nodes

    def _formulas(self, action: Action, nodes: Sequence[Node]) -> Iterator[Node]:
        a, *others = (self.operands[node] for node in nodes)
        if not others or a.columns.isdisjoint(others[0].columns):
            for node in action.apply(a, *others):
                # Unit inference is slow, so formulas already seen are dropped first.
                if "like" not in action.pools or (
                    self._is_new(node) and self.operands.comparable(a, *others)
                ):
                    yield node

    def _is_new(self, node: Node) -> bool:
        """Swapped operands count as seen where a model cannot tell them apart, as in b - a."""
        assert isinstance(node, Call)
        mirrors = ("-",) if self.context.linear else ("-", "/")
        symmetric = OPERATORS[node.operator].commutative or node.operator in mirrors
        mirror = Call(node.operator, node.args[::-1]) if symmetric else node
        return node not in self.seen and mirror not in self.seen

    def _may_pass(self, node: Node) -> bool:
        """Check size, operators and units, to skip formulas that would be rejected later."""
        if node.size > self.context.max_size or not operators_of(node) <= self.context.operators:
            return False
        if not self.named_units:
            return True
        quantity = self.operands.inference.quantity(node)
        return not quantity.is_scored and self.context.grounding.graph.names_unit(quantity.measure)


def _by_rank(nodes: Sequence[Node], chance: float) -> Node:
    """For a uniform `chance`, the node at rank k comes about 1/k times as often as the first."""
    return nodes[int((len(nodes) + 1) ** chance) - 1]


ANCESTORS = (
    *("Extensive", "Intensive", "Stock", "Flow", "Level", "Length", "Area", "Volume", "Mass"),
    *("Duration", "Age", "Speed", "Pressure", "Energy", "Temperature", "MassConcentration"),
)
"""Upper classes of core.ttl. A user's concept counts through those that it descends from."""
DIMENSIONS = ("[length]", "[mass]", "[time]", "[temperature]", "[substance]", "money", "other")
TRAITS = (*ANCESTORS, *DIMENSIONS, *ROLES)


class Progress(NamedTuple):
    """Statistics of the search so far. Counts and chi-squares are on a logarithmic scale."""

    linear: float
    rows: float
    columns: float
    screened: float
    screened_by_others: float
    best: float
    best_size: float
    steps_since_best: float


@dataclass
class ActionHistory:
    """One action's results so far, as log chi-squares."""

    times: int = 0
    best: float = 0.0
    last_best: float = 0.0
    last_median: float = 0.0
    last_in_beam: bool = False
    last_count: int = 0
    built: Sequence[Node] = ()
    exhausted: bool = False
    """Whether its last step, with `built` as the built formulas, gave nothing new."""

    def observed(self, best: float) -> tuple[float, ...]:
        """The agent's view: a flag for untried, then results relative to the best formula's."""
        levels = self.best - best, self.last_best - best, self.last_median - best
        results = log1p(self.times), *levels, self.last_in_beam, self.last_count / BATCH
        return (0, *results) if self.times else (1, *[0] * len(results))


class ActionOperands(NamedTuple):
    """What one action has to work with in this state."""

    new_operands: float
    """Whether it takes built formulas, and those have changed since its last step."""
    transformation_best: float
    """The best result of any action with the same transformation."""
    number: float
    strength: float
    """Both as `OperandSampler` gives them."""


class Observation(NamedTuple):
    """The agent's input. Its size depends on neither the table nor the ontologies."""

    table: Numbers
    """The semantic vectors of the columns and of the built features, then the Progress."""
    statistics: Numbers
    """A row for each action: its ActionHistory, then its ActionOperands."""
    open: NDArray[np.bool_]
    """The action mask."""


SIZES = (
    2 * len(TRAITS) + len(Progress._fields),
    len(ACTIONS),
    len(ActionHistory().observed(0)) + len(ActionOperands._fields),
)


class SemanticEncoder:
    """KRAFT's semantic vector: the share of some features that has each trait."""

    def __init__(self, context: SearchContext) -> None:
        self.grounding, self.inference = context.grounding.merged, context.operands.inference
        self._traits = cache(self._find_traits)

    def __call__(self, features: Sequence[Node]) -> Numbers:
        rows = [self._traits(node) for node in features]
        return np.mean(rows, axis=0) if rows else np.zeros(len(TRAITS))

    def _find_traits(self, node: Node) -> list[bool]:
        """A formula has its own role and dimension, and the ancestors of all its columns."""
        quantity = self.inference.quantity(node)
        traits: set[str] = {quantity.role}
        for name in [node.name] if isinstance(node, Column) else quantity.columns:
            if concept := self.grounding.columns[name].concept:
                traits.update(concept.ancestors)
        if unit := quantity.unit:
            bases = ("money" if base == unit.currency else base for base, _ in unit.dimension)
            traits.update(base if base in DIMENSIONS else "other" for base in bases)
        return [trait in traits for trait in TRAITS]


class Actor(Protocol):
    def act(self, state: Observation) -> int: ...


class EpisodeStep(NamedTuple):
    state: Observation
    action: int
    formulas: Mapping[Node, Sequence[Node]]
    """Each with the operands that it was made of."""


class Episode:
    """One run of the agent on a table: `step`, screen the formulas, `record`, and again."""

    def __init__(self, context: SearchContext, named_units: bool = False) -> None:
        self.context, self.sampler = context, OperandSampler(context, named_units)
        self.semantics = SemanticEncoder(context)
        self.histories = [ActionHistory() for _ in ACTIONS]
        self.best_by_transformation: dict[str, float] = {}
        self.values: dict[Node, float] = {}
        """Each screened formula's chi-square, after the penalty for its size."""
        self.beam: list[Node] = []
        """The best improvements so far, no two on the same set of columns."""
        self.kept: list[Node] = []
        """The best features that the search has accepted."""
        self.screened = self.screened_by_others = self.steps_since_best = 0

    def run(
        self, actor: Actor, budget: int
    ) -> Iterator[tuple[EpisodeStep, dict[Node, float], list[Node]]]:
        """Screen up to `budget` formulas. Yields each step, its estimates and its improvements."""
        end = self.screened + budget
        while (left := end - self.screened) and not self.context.stopped():
            if not (step := self.step(actor, min(left, BATCH))):
                return
            estimates = self.context.estimate(list(step.formulas))
            yield step, estimates, self.record(step, estimates)

    def step(self, actor: Actor, count: int = BATCH) -> EpisodeStep | None:
        """Ask the actor until an action gives new formulas, or return None if none does."""
        state = self.state()
        while state.open.any():
            action = actor.act(state)
            formulas = self.sampler.draw(ACTIONS[action], count)
            history = self.histories[action]
            history.built, history.exhausted = self.sampler.built, not formulas
            if formulas:
                return EpisodeStep(state, action, formulas)
            state.open[action] = False
        return None

    def record(self, step: EpisodeStep, estimates: Mapping[Node, float]) -> list[Node]:
        """Update the state from the screen's estimates, and return the step's improvements."""
        best = self._best
        values = {node: _penalised(node, estimates.get(node, 0.0)) for node in step.formulas}
        self.values.update(values)
        improvements = self._improvements(step)
        self._update_beam(improvements)
        history, levels = self.histories[step.action], [log1p(each) for each in values.values()]
        history.times += 1
        history.last_best, history.last_median = max(levels), median(levels)
        history.best = max(history.best, history.last_best)
        history.last_in_beam = any(node in values for node in self.beam)
        history.last_count = len(values)
        name, bests = ACTIONS[step.action].name, self.best_by_transformation
        bests[name] = max(bests.get(name, 0.0), history.best)
        self.screened += len(values)
        self.steps_since_best = 0 if self._best > best else self.steps_since_best + 1
        return improvements

    def _improvements(self, step: EpisodeStep) -> list[Node]:
        """The formulas that beat each of their own operands."""
        if not self.context.linear:  # A linear model's columns explain none of its residuals.
            operands = dict.fromkeys(chain(*step.formulas.values()))
            new = [a for a in operands if a not in self.values and self.context.operands[a].numeric]
            self._screen(new)
        return [
            node
            for node, operands in step.formulas.items()
            if self.values[node] > max(self.values.get(operand, 0.0) for operand in operands)
        ]

    def _screen(self, nodes: Sequence[Node]) -> None:
        estimates = self.context.estimate(nodes) if nodes else {}
        self.values.update((node, _penalised(node, estimates[node])) for node in nodes)

    def skip(self, nodes: Sequence[Node]) -> None:
        """Never propose these formulas, which other proposers have had screened."""
        self.sampler.seen.update(nodes)
        self.screened_by_others += len(nodes)

    def build_on(self, scores: Mapping[Node, float]) -> None:
        """Let the best of the accepted features serve as operands."""
        helpful = [node for node in scores if scores[node] > 0 and self._has_room(node)]
        self.kept = sorted(helpful, key=lambda node: -scores[node])[:BEAM]
        # Accepted features change a linear model's residuals, so the estimates are renewed.
        self._screen(list(dict.fromkeys(self.kept + self.beam)))
        self._update_beam([])

    def state(self) -> Observation:
        context, built, best = self.context, self.sampler.built, self._best
        progress = Progress(
            linear=context.linear,
            rows=log1p(min(len(context.sample.rows), 2_000)) - 6.5,
            columns=log1p(len(self.sampler.columns)) - 2.5,
            screened=log1p(self.screened / BATCH) - 2,
            screened_by_others=log1p(self.screened_by_others) / 7,
            best=best - 2.5,
            best_size=self.beam[0].size / 3 if self.beam else 0,
            steps_since_best=log1p(self.steps_since_best) / 2,
        )
        table = np.concatenate([self._columns_vector, self.semantics(built), progress])
        statistics, open_ = np.zeros(SIZES[1:]), np.zeros(len(ACTIONS), dtype=bool)
        for index, (action, history) in enumerate(zip(ACTIONS, self.histories, strict=True)):
            renewed = "built" in action.pools and history.built != built
            if (renewed or not history.exhausted) and (count := self.sampler.count(action)):
                related = self.best_by_transformation.get(action.name, best)
                strength = self.sampler.strength(action) / 2
                operands = ActionOperands(renewed, related - best, log1p(count) / 3, strength)
                statistics[index] = history.observed(best) + operands
                open_[index] = True
        return Observation(table, statistics, open_)

    @cached_property
    def _columns_vector(self) -> Numbers:
        return self.semantics([column.node for column in self.sampler.columns])

    @property
    def _best(self) -> float:
        return log1p(max((self.values[node] for node in self.sampler.built), default=0.0))

    def _has_room(self, node: Node) -> bool:
        return 0 < node.size < self.context.max_size and not gives_keys(node) and can_build_on(node)

    def _update_beam(self, contenders: Iterable[Node]) -> None:
        ranked = [*self.beam, *filter(self._has_room, contenders)]
        ranked.sort(key=lambda node: -self.values[node])
        by_columns: dict[frozenset[str], Node] = {}
        for node in ranked:
            by_columns.setdefault(frozenset(columns_of(node)), node)
            if len(by_columns) == BEAM:
                break
        self.beam = list(by_columns.values())
        built = dict.fromkeys(self.kept + self.beam)
        self.sampler.build_on(sorted(built, key=lambda node: -self.values[node]))


def _penalised(node: Node, estimate: float) -> float:
    return max(0.0, estimate) * (1 - SIZE_PENALTY) ** node.size
