"""The interface between the search loop and its proposers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from kgfe.discriminator.verdict import Verdict
from kgfe.errors import InputError, suggestion
from kgfe.formula import Node, Numbers
from kgfe.knowledge.columns import Grounding, Place
from kgfe.proposers.operands import Operands
from kgfe.proposers.transformations import MAX_OPERATORS
from kgfe.scoring.row_sample import RowSample
from kgfe.scoring.screens.histograms import strengths

Fate = Literal[
    "screened out", "undefined", "withheld", "rejected", "not selected", "no gain", "kept"
]


class Proposal(NamedTuple):
    formula: Node
    direct: bool = False
    """Skip the screen, which is for candidates that come by the thousand."""
    favoured: bool = False
    """It has a strong prior, as the graph's formulas do, so it needs less evidence."""
    advised: bool = False
    """A model wrote it without seeing a score, so such formulas are also tried as one set."""
    name: str | None = None
    claim: str | None = None
    """Why a language model thinks that it helps."""
    agent: str | None = None
    """The agent to credit in the record, if not the proposer."""
    withdrawn: float | None = None
    """The screen's estimate, if the proposer itself dropped it. It is then only recorded."""


class Outcome(NamedTuple):
    """What became of a proposal. An accepted one is "not selected" until the search ends."""

    agent: str
    proposal: Proposal
    round: int
    formula: Node
    """The proposal's formula once repaired, clipped and sorted."""
    fate: Fate
    estimate: float | None = None
    """The screen's chi-square."""
    score: float | None = None
    """The ranker's score, for an accepted formula."""
    reason: str | None = None
    verdict: Verdict | None = None


@dataclass(frozen=True)
class SearchContext:
    """All that a proposer may read. It holds the target for the exploration's rows only."""

    grounding: Grounding
    operands: Operands
    columns: tuple[str, ...]
    """Those that features may use."""
    barred: tuple[str, ...]
    """Those that the reasoner rejects, whatever is done with them."""
    sample: RowSample
    estimate: Callable[[Sequence[Node]], dict[Node, float]]
    """The screen, for a proposer that takes several steps in one round."""
    linear: bool
    rounds: int
    seed: int
    operators: frozenset[str]
    """Those that the line-up and the user allow."""
    related: tuple[str, ...] = ()
    """The columns of related tables, less those that are excluded or leak."""
    shapes: bool = False
    """Whether the screen can fit shapes, which then do the work of hinges, curves and crosses."""
    monotone: Collection[str] = ()
    """The columns whose effect the user wants monotone. Each gets its one shape only."""
    direction: Callable[[Node], int] = lambda node: 0
    """1 if a formula's shape must rise, -1 if it must fall, and otherwise 0."""
    predicted: Callable[[], Numbers] | None = None
    """The predictions for the sample, where the screen tests formulas against their errors."""
    description: str = ""
    target: str = ""
    """The target's name and description."""
    stopped: Callable[[], bool] = lambda: False
    rejections: Callable[[Sequence[Node]], list[Verdict]] = lambda nodes: []
    """The verdicts on those formulas that the reasoner rejects, and that no repair mends."""
    run: str = ""
    """The identifier that all of this fit's files carry."""
    memory: dict[str, Any] = field(default_factory=dict)
    """Lasts for the whole fit, also when a leak makes the search start again."""

    @cached_property
    def relevance(self) -> dict[str, float]:
        """Each usable column's association with the target, the strongest first."""
        return strengths(self.sample, self.columns)

    @property
    def places(self) -> list[Place]:
        return [p for p in self.grounding.places if {p.latitude, p.longitude} <= {*self.columns}]

    @property
    def max_size(self) -> int:
        """The most operators in a proposal. For a linear model, one is reserved for a clip."""
        return MAX_OPERATORS - self.linear

    def generator(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, purpose])


class Proposer:
    """A source of candidate formulas. Each exploration builds its own."""

    name: str
    """The `agent` in the record."""

    def propose(self, round: int) -> Sequence[Proposal]:
        raise NotImplementedError

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        """Learn what became of every proposer's new candidates in the last round."""

    def close(self) -> Mapping[str, Any]:
        """End any pending work, and return JSON-able facts for the record."""
        return {}


def with_defaults(who: str, settings: Mapping[str, Any], **defaults: Any) -> dict[str, Any]:
    """Complete a proposer's settings from a line-up. Each must have the type of its default."""
    kinds = {bool: "true or false", int: "a whole number above zero", str: "text", dict: "a table"}
    for key, value in settings.items():
        if key not in defaults:
            known = f"Its settings are {', '.join(defaults)}.{suggestion(key, defaults)}"
            raise InputError(f"{who} has no setting {key!r}. {known}")
        kind = type(defaults[key])
        if type(value) is not kind or (kind is int and value < 1):
            raise InputError(f"{who}'s {key} is {kinds[kind]}, not {value!r}.")
    return {**defaults, **settings}
