"""Describes columns and formulas as operands: kind, range, knots and levels. Reads no target."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kgfe.discriminator.unit_inference import Inference
from kgfe.engine.dataset import Dataset
from kgfe.engine.design import as_typed
from kgfe.engine.values import Evaluator
from kgfe.formula import Column, Constant, Keys, Node, call, columns_of, operators_of, reads_events
from kgfe.formula.arrays import Numbers, as_keys
from kgfe.formula.operators import MIN_GROUP_ROWS
from kgfe.knowledge.grounding.missing_codes import draft_masks
from kgfe.scoring.rounding import rounded

Kind = Literal["amount", "reading", "flag", "key", "calendar", "coordinate", "time"]

SAMPLE_ROWS = 20_000
MAX_NUMBERED_LEVELS = 31
MIN_LEVEL_SHARE = 0.02
SHAPES = {"log", "log1p", "sqrt", "reciprocal", "hinge", ">", "==", "cycle_sin", "cycle_cos", "**"}
SCALINGS = {"*", "/"}
TAILS = (0.05, 0.02, 0.007)


@dataclass(frozen=True, eq=False)
class Operand:
    node: Node
    kind: Kind
    """An amount has a true zero and may be multiplied. A reading may only be subtracted."""
    columns: frozenset[str]
    least: float = np.nan
    can_add_one: bool = False
    """Whether it holds whole numbers to which the unit rules allow adding 1."""
    knots: tuple[float, ...] = ()
    """Rounded quantiles, below the greatest value."""
    levels: int = 0
    """The number of distinct values, if few enough for it to be a key."""
    indicators: tuple[Node, ...] = ()
    """Formulas that are 1 on each common level, and else 0."""

    @property
    def numeric(self) -> bool:
        return self.kind not in ("key", "time")

    @property
    def plain(self) -> bool:
        """Whether it is a column or an aggregate. Arithmetic on any other is hard to defend."""
        return isinstance(self.node, Column) or reads_events(self.node)

    @property
    def reshaped(self) -> bool:
        """Whether it holds a curve, hinge or threshold. A second one would be hard to read."""
        return bool(SHAPES & operators_of(self.node))


class Operands:
    def __init__(self, evaluate: Evaluator, inference: Inference) -> None:
        self.inference, self.evaluate, self.table = inference, evaluate, evaluate.table
        self._known: dict[Node, Operand] = {}
        self._codes: dict[Node, list[float]] = {}
        self._comparable: dict[tuple[Operand, Operand], bool] = {}

    @classmethod
    def of(cls, dataset: Dataset, inference: Inference) -> "Operands":
        """Described from a bounded sample of the dataset's rows."""
        sample = dataset.rows[:: 1 + len(dataset.rows) // SAMPLE_ROWS]
        return cls(dataset.evaluator(rows=sample), inference)

    def __getitem__(self, node: Node) -> Operand:
        if node not in self._known:
            self._known.setdefault(node, self._describe(self.inference.written_out(node)))
        return self._known[node]

    def comparable(self, a: Operand, b: Operand) -> bool:
        """Whether a - b is worth proposing: its units agree, or a repair can convert them."""
        if (a, b) not in self._comparable:
            left, right = (self.inference.quantity(each.node) for each in (a, b))
            alike = (
                left.unit.like(right.unit) if left.unit and right.unit else left.role == right.role
            )
            # Differences of ratios are sound, but too many to try.
            bare = not (left.unit and left.unit.dimension)
            ratios = bare and SCALINGS & (operators_of(a.node) | operators_of(b.node))
            self._comparable[a, b] = (
                alike and not ratios and self.promising(call("-", a.node, b.node))
            )
        return self._comparable[a, b]

    def possible_codes(self, node: Node) -> list[float]:
        """A column's unmasked values that may stand for a missing one, as 0 does in a pressure."""
        grounding = self.inference.table.grounding
        if not (isinstance(node, Column) and node.name in self.table.frame):
            return []
        if node not in self._codes:
            column, values = grounding.columns[node.name], self.table.frame[node.name]
            found = draft_masks(column, values, grounding.graph).entry.get("missing_values", ())
            new = set(found).difference(column.missing_values)
            self._codes[node] = sorted(code for code in new if not isinstance(code, str))
        return self._codes[node]

    def promising(self, node: Node) -> bool:
        """Whether unit inference finds no fault in the repaired formula beyond its columns' own."""
        facts = self.inference.quantity(self.inference.repair(node)).facts
        inherited = [self.inference.quantity(Column(name)).facts for name in columns_of(node)]
        return not facts.difference(*inherited)

    def _describe(self, node: Node) -> Operand:
        columns = frozenset(columns_of(node))
        if isinstance(node, Column):
            values = as_typed(self.table, node.name)
        else:
            values = self.evaluate(node, remember=False)
        quantity = self.inference.quantity(node)
        if isinstance(values, Keys) or quantity.role in ("category", "identifier"):
            keys = as_keys(values)
            flags = _indicators(node, keys)
            return Operand(node, "key", columns, levels=len(keys.labels), indicators=flags)
        known = np.sort(values[~np.isnan(values)])
        distinct = np.unique(known)
        whole = bool(np.all(distinct % 1 == 0))
        few = whole and len(distinct) <= MAX_NUMBERED_LEVELS
        kind = self._kind(node, distinct)
        indicators: tuple[Node, ...] = ()
        if kind == "flag":
            indicators = (node,)
        elif few and kind in ("key", "calendar"):
            indicators = _indicators(node, as_keys(values))
        return Operand(
            node,
            kind,
            columns,
            least=float(known[0]) if len(known) else np.nan,
            can_add_one=whole and self._passes(call("+", node, 1)),
            knots=self._plausible(node, _knots(known, whole)),
            levels=len(distinct) * few,
            indicators=indicators,
        )

    def _passes(self, node: Node) -> bool:
        return not self.inference.quantity(node).facts

    def _plausible(self, node: Node, knots: tuple[float, ...]) -> tuple[float, ...]:
        """Drop knots at impossible values, where the reasoner would reject a threshold."""
        if all(self._passes(call(">", node, knot)) for knot in knots[:2] + knots[-1:]):
            return knots
        return tuple(knot for knot in knots if self._passes(call(">", node, knot)))

    def _kind(self, node: Node, distinct: Numbers) -> Kind:
        role = self.inference.quantity(node).role
        if role in ("time", "coordinate"):
            return role
        if distinct.tolist() == [0, 1] and role != "calendar":
            return "flag"
        if role == "flag":
            return "key"
        if role == "calendar":
            return role
        return "amount" if self.promising(call("*", node, node)) else "reading"


def _knots(ordered: Numbers, whole: bool) -> tuple[float, ...]:
    if len(ordered) < 2 * MIN_GROUP_ROWS:
        return ()
    # Rare events happen in the tails, which get knots where there are rows enough.
    tails = [share for share in TAILS if share * len(ordered) >= 3 * MIN_GROUP_ROWS]
    shares = np.sort([*np.linspace(0.1, 0.9, 9), *tails, *(1 - share for share in tails)])
    points = ordered[(shares * len(ordered)).astype(int)]
    steps = np.gradient(points)
    steps = np.where(steps > 0, steps, (points[-1] - points[0]) / 8)
    knots = {rounded(at, max(step, whole)) for at, step in zip(points, steps, strict=True)}
    return tuple(sorted(knot for knot in knots if ordered[0] <= knot < ordered[-1]))


def common_labels(keys: Keys, min_share: float) -> list[str]:
    """The frequent categories, commonest first. Naming a rare one could identify a row."""
    counts = keys.counts()
    least = max(MIN_GROUP_ROWS, min_share * len(keys.codes))
    return [keys.labels[i] for i in np.argsort(-counts, kind="stable") if counts[i] >= least]


def _indicators(node: Node, keys: Keys) -> tuple[Node, ...]:
    labels = common_labels(keys, MIN_LEVEL_SHARE)
    plain = [
        float(text) if text.isdecimal() and str(int(text)) == text[:15] else text for text in labels
    ]
    return tuple(call("==", node, Constant(value)) for value in plain)
