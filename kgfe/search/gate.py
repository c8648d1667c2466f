"""Decides which formulas may be scored: by the reasoner's verdict, and by checks of values."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kgfe.diagnostics.association import association
from kgfe.diagnostics.expiry import DateCheck
from kgfe.diagnostics.leaks import LeakCheck
from kgfe.discriminator.judge import Discriminator
from kgfe.discriminator.verdict import Verdict
from kgfe.engine.dataset import Dataset
from kgfe.engine.design import as_typed
from kgfe.engine.values import Evaluator
from kgfe.errors import InputError
from kgfe.formula import (
    OPERATORS,
    Call,
    Column,
    Keys,
    Node,
    columns_of,
    is_shape,
    operators_of,
    to_infix,
    walk,
)
from kgfe.formula.operators import Fitted
from kgfe.formula.tree import shape_of
from kgfe.formula.window_checks import check_lineage
from kgfe.knowledge.columns import Grounding
from kgfe.proposers.protocol import Fate

MAX_UNDEFINED = 0.35
DATED = "It only tells the training period's dates apart, and would say nothing of later rows."


class Ruling(NamedTuple):
    verdict: Verdict
    fate: Fate | None = None
    """None if the formula may go on."""
    reason: str | None = None


class LeakFound(Exception):
    """Restarts the search without these formulas' columns, which would give similar leaks."""

    def __init__(self, formulas: list[Node]) -> None:
        self.formulas = formulas


def _unshaped(node: Node) -> list[Node]:
    """The formula, or of a shape the formulas that it reads: it says no more than they do."""
    return [arg for arg in node.args if isinstance(arg, Call)] if is_shape(node) else [node]


@dataclass
class Gate:
    dataset: Dataset
    grounding: Grounding
    discriminator: Discriminator
    enforce: bool
    operators: frozenset[str]
    allows_gaps: bool
    """Whether the user's model can take missing values that the raw columns did not have."""
    allowed_leaks: Collection[str] = ()
    max_association: float | None = None
    plain: bool = False
    """Whether a proposal must be named, or have two ingredients at most."""
    monotone: Mapping[str, int] = field(default_factory=dict)
    """The direction in which the user wants the effect of some columns to run."""
    leaks: list[Node] = field(default_factory=list)
    _rulings: dict[Node, Ruling] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.dates = DateCheck(self.dataset, self.grounding)
        self.withhold([])

    @cached_property
    def _leak_check(self) -> LeakCheck:
        return LeakCheck(self.dataset)

    @property
    def withheld(self) -> set[str]:
        return {name for node in self.leaks for name in columns_of(node)} - {*self.allowed_leaks}

    def sweep(self) -> None:
        """Withholds the leaks among the raw columns and their pairs."""
        names, dataset = self.dataset.inputs.names, self.dataset
        # Follow-up ends at the event, so its length is known only with the outcome.
        followed = [
            Column(name)
            for name in names
            if len(dataset.target.classes) == 2
            and self.grounding.columns[name].is_a("FollowUpTime")
            and name not in dataset.structure.clock
        ]
        self.withhold(list(dict.fromkeys([*self._leak_check.sweep(names), *followed])))

    def withhold(self, leaks: Sequence[Node]) -> None:
        """Bars the leaks' columns from features, and takes them out of the model."""
        self.leaks += self._not_allowed(leaks)
        self.dataset = self.dataset.without(dict.fromkeys(sorted(self.withheld), "leak"))
        self._rulings.clear()

    def columns(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The columns that features may use, and those that the reasoner bars."""
        return self._usable(self.dataset.inputs.names)

    def related_columns(self) -> tuple[str, ...]:
        """The columns of related tables that features may use."""
        columns = self.grounding.related
        names = [name for name in columns if not (columns[name].exclude or self._is_withheld(name))]
        verdicts = self.discriminator.judge([Column(name) for name in names])
        # Some aggregates of a column need no unit, so an unknown one stays.
        return tuple(
            name
            for name, verdict in zip(names, verdicts, strict=True)
            if not self.enforce or verdict.accepted or verdict.grade is not None
        )

    def reads_related(self, node: Node) -> bool:
        return not self.grounding.related.keys().isdisjoint(columns_of(node))

    def _is_withheld(self, name: str) -> bool:
        """Whether it leaks. So do the earlier values of a column that does."""
        table, _, own = name.partition(".")
        link = self.grounding.links.get(table)
        return name in self.withheld or bool(link and link.own and own in self.withheld)

    def _usable(self, names: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        verdicts = self.discriminator.judge([Column(name) for name in names])
        # A column below a high floor may still be part of a formula that reaches it.
        barred = [
            name
            for name, verdict in zip(names, verdicts, strict=True)
            if self.enforce and not verdict.accepted and verdict.grade in (None, "unverified")
        ]
        return tuple(name for name in names if name not in barred), tuple(barred)

    def rule(self, nodes: Sequence[Node]) -> list[Ruling]:
        new = [node for node in dict.fromkeys(nodes) if node not in self._rulings]
        evaluate = self.dataset.evaluator()
        with suppress(InputError):  # its ruling names a formula that cannot be computed
            evaluate.prepare(new)
        rulings = {v.formula: self._ruling(v, evaluate) for v in self.discriminator.judge(new)}
        passing = [part for n in new if rulings[n].fate is None for part in _unshaped(n)]
        if leaks := self._not_allowed(self._leak_check.among(passing)):
            raise LeakFound(leaks)
        self._rulings.update(rulings)
        return [self._rulings[node] for node in nodes]

    def rule_proposals(self, nodes: Sequence[Node]) -> list[Ruling]:
        """As `rule`, and a proposer's formula must also be one that could be defended."""
        return [
            Ruling(ruling.verdict, "withheld", objection)
            if ruling.fate is None and (objection := self._objection(node))
            else ruling
            for node, ruling in zip(nodes, self.rule(nodes), strict=True)
        ]

    def _objection(self, node: Node) -> str | None:
        if self.plain and not self.discriminator.inference.is_defensible(node):
            return "It has more than two ingredients, or shapes one twice, and has no name."
        for name in filter(self.monotone.__contains__, columns_of(node)):
            shaped = is_shape(node) and (node.args[0], shape_of(node).direction)
            if shaped != (Column(name), self.monotone[name]):
                return f"The effect of {to_infix(Column(name))} must be monotone."
        return DATED if any(map(self.dates.is_dated, _unshaped(node))) else None

    def rejections(self, nodes: Sequence[Node]) -> list[Verdict]:
        verdicts = self.discriminator.judge(nodes) if self.enforce else []
        return [verdict for verdict in verdicts if not (verdict.accepted or verdict.repair)]

    def _not_allowed(self, leaks: Sequence[Node]) -> list[Node]:
        return [node for node in leaks if not set(columns_of(node)) <= set(self.allowed_leaks)]

    def _ruling(self, verdict: Verdict, evaluate: Evaluator) -> Ruling:
        node = verdict.formula
        if self.enforce and not verdict.accepted:
            return Ruling(verdict, "rejected", f"{verdict.rule}: {verdict.reason}")
        if banned := operators_of(node) - self.operators:
            return Ruling(verdict, "withheld", f"The operator {min(banned)} is not allowed.")
        if leaking := list(filter(self._is_withheld, columns_of(node))):
            return Ruling(verdict, "withheld", f"{min(leaking)} helps to give away the target.")
        if self._reads_later_rows(node):
            return Ruling(verdict, "withheld", "A statistic of one entity reads its later rows.")
        try:
            check_lineage(node, self.grounding.links)
            if is_shape(node) and self.max_association is None:
                # A shape is never missing, and fitting each one here would take long.
                evaluate.axes_of(node)
                return Ruling(verdict)
            values = evaluate(node, remember=False)
        except InputError as error:
            return Ruling(verdict, "undefined", str(error))
        if problem := self._undefined(node, values):
            return Ruling(verdict, "undefined", problem)
        if problem := self._proxy(values):
            return Ruling(verdict, "withheld", problem)
        return Ruling(verdict)

    def _reads_later_rows(self, node: Node) -> bool:
        """Whether it is fitted by an entity that is followed in time."""
        entity = self.dataset.structure.series
        calls = (part for part in walk(node) if entity and isinstance(part, Call))
        fitted = (part for part in calls if isinstance(OPERATORS[part.operator], Fitted))
        return any(set(entity) <= set(columns_of(part)) for part in fitted)

    def _undefined(self, node: Node, values: np.ndarray | Keys) -> str | None:
        if isinstance(values, Keys):
            if self.dataset.inputs.categorical:
                return None
            return "It is a category, and the model takes only numbers so far."
        undefined = np.isnan(values)
        if undefined.all() or np.nanmin(values) == np.nanmax(values):
            return "It has the same value in every row."
        if self.reads_related(node):
            # A row may have no events, so gaps are no fault where the model can take them.
            return "It is missing in some rows." if undefined.any() > self.allows_gaps else None
        for name in columns_of(node) if undefined.any() else ():
            undefined &= self.dataset.table.frame[name].notna().to_numpy()
        if (share := undefined.mean()) > MAX_UNDEFINED * self.allows_gaps:
            return f"It is undefined in {share:.1%} of rows."
        return None

    def _proxy(self, values: np.ndarray | Keys) -> str | None:
        if self.max_association is None:
            return None
        for name in (name for name, column in self.grounding.columns.items() if column.protected):
            strength = association(values, as_typed(self.dataset.table, name))
            if strength > self.max_association:
                return f"It tracks {to_infix(Column(name))} at {strength:.2f}, over the limit."
        return None
