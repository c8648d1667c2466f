"""The only way to compute a formula: on any rows, with statistics from any rows.

| kind of operator | reads                           | what is done for it here                   |
| row              | its own row                     | nothing                                    |
| fitted           | statistics of the learning rows | they are learned once, or replayed         |
| supervised       | targets of the learning rows    | no row's target enters its own value       |
| history          | earlier rows                    | all rows are computed, and then the sample |
| windowed         | events of a related table       | the table's `events` aggregate them        |
"""

from collections.abc import Callable, Container, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from kgfe.engine.design import Design
from kgfe.engine.objective import BinaryLogLoss, Objective, SquaredError
from kgfe.engine.target import Target
from kgfe.errors import FormulaError, InputError, suggestion
from kgfe.formula import Call, Column, Constant, Node, columns_of, to_infix
from kgfe.formula.arrays import Keys, Numbers, Rows, Table, as_keys, label
from kgfe.formula.operators import OPERATORS, Date, Fitted, Shape, Supervised
from kgfe.formula.tree import (
    class_of,
    is_category,
    is_joint,
    is_shape,
    is_window,
    reads_history,
    reads_target,
    shape_of,
)
from kgfe.formula.window_checks import read_window

if TYPE_CHECKING:
    from kgfe.engine.shape_fitting import EvidenceShape, JointShapes, Tables

    Learner = EvidenceShape | JointShapes

CROSS_FITS, MOST_CROSS_FITS, CROSS_FITTED_ROWS = 5, 20, 50_000
"""Shapes that are learned together vary much between the parts of a small table. They get more
parts, for as long as the parts times the rows stay within the last number."""
MAX_JOINT_ROWS = 200_000

Statistics = dict[Call, dict[str, Any]]
Values = Numbers | Keys


class Supervision(NamedTuple):
    """What supervised operators learn from, for every row of a table."""

    target: Numbers
    """A number, or the position of each row's class."""
    weights: Numbers
    """Zero where the target may not be seen."""
    clusters: Rows | None
    """Rows that share a number never see each other's targets. None turns cross-fitting off."""
    objective: Objective = SquaredError()
    inputs: Design | None = None
    """The model's raw columns. Shapes are learned beside them."""
    formulas: tuple[Node, ...] = ()
    """The whole set. Its shapes are learned together, and beside its other formulas."""
    quick: bool = False
    """For a search: cross-fit those shapes by one step from their fit to all learning rows."""
    classes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, target: Target, clusters: Rows | None = None, inputs: Design | None = None
    ) -> "Supervision":
        """By default each row is a cluster."""
        clusters = np.arange(len(target)) if clusters is None else clusters
        known = target.values, target.weights, clusters, target.objective, inputs
        return cls(*known, classes=target.classes)

    def known(self, node: Call, rows: Rows) -> tuple[Numbers, Numbers, Objective]:
        """The target, weights and loss from which an operator learns. Many classes have no mean."""
        if (name := class_of(node)) is None:
            if len(self.classes) > 2:
                raise InputError(f"{to_infix(node)} needs a target: numbers, or two classes.")
            return self.target[rows], self.weights[rows], self.objective
        if name not in self.classes:
            raise InputError(f"The target has no class {name!r}.{suggestion(name, self.classes)}")
        is_named = self.target[rows] == self.classes.index(name)
        return is_named.astype(float), self.weights[rows], BinaryLogLoss()


class Origin(NamedTuple):
    """The table of which another is a sample. It is read only if a formula needs its history."""

    read: Callable[[], Table]
    rows: Rows


class Evaluator:
    """Computes formulas on `rows` of a table, or on all, and each sub-expression once.

    Statistics are learned from `learn_rows`, or else from `rows`, and collected in `statistics`.
    If those are given, they are replayed and nothing is learned.
    """

    def __init__(
        self,
        table: Table,
        statistics: Statistics | None = None,
        *,
        learn_rows: Rows | None = None,
        rows: Rows | None = None,
        supervision: Supervision | None = None,
        origin: Origin | None = None,
    ) -> None:
        self.table = table if rows is None else table.take(rows)
        self.statistics: Statistics = {} if statistics is None else statistics
        self.worth_keeping: Container[Node] | None = None
        """If given, no other operands stay in memory."""
        self._source, self._rows, self._learn_rows = table, rows, learn_rows
        self._supervision, self._frozen = supervision, statistics is not None
        self._origin = origin
        self._shared: dict[Call, Values] = {}
        self._by_part: dict[Call, list[tuple[Rows, Tables]]] = {}
        self._last: tuple[Learner, Rows] | None = None

    def __call__(self, node: Node, *, remember: bool = True) -> Values:
        """With `remember` off, only the operands stay in memory."""
        if isinstance(node, Column):
            return self.table.numbers(node.name)
        if isinstance(node, Constant):
            if isinstance(node.value, str):
                raise FormulaError(f"The text {node.value!r} stands where a number belongs.")
            return np.broadcast_to(np.float64(node.value), len(self.table))
        if (values := self._shared.get(node)) is None:
            values = self._method_for(node)(node)
            if remember:
                self._shared[node] = values
        return values

    def numbers(self, node: Node, *, remember: bool = True) -> Numbers:
        values = self(node, remember=remember)
        if isinstance(values, Keys):
            raise FormulaError(f"{to_infix(node)} is a category, and a number belongs there.")
        return values

    def keys(self, node: Node) -> Keys:
        if isinstance(node, Column):
            return self.table.keys(node.name)
        if isinstance(node, Constant):
            return Keys(np.zeros(len(self.table), dtype=np.intp), [label(node.value)])
        return as_keys(self(node))

    def _method_for(self, node: Call) -> Callable[[Call], Values]:
        if self._origin and reads_history(node):
            return self._in_origin
        if self._rows is not None and (node.kinds or self._learn_rows is not None):
            return self._sampled_afterwards
        if reads_target(node) and self._supervision and self._supervision.clusters is not None:
            return self._cross_fitted
        return self._compute

    def _sampled_afterwards(self, node: Call) -> Values:
        assert self._rows is not None
        return self._on_all_rows(node, remember=False).take(self._rows)

    @cached_property
    def _on_all_rows(self) -> "Evaluator":
        learn_rows = self._rows if self._learn_rows is None else self._learn_rows
        return self._twin(learn_rows, self._supervision)

    @cached_property
    def _in_origin(self) -> "Evaluator":
        assert self._origin
        table, places = self._origin.read(), self._origin.rows
        rows = places if self._rows is None else places[self._rows]
        learn_rows = rows if self._learn_rows is None else places[self._learn_rows]
        # The rows outside the sample have no weight, so no target of theirs is seen.
        if seen := self._supervision:
            at = pd.Index(places).get_indexer(range(len(table)))
            seen = seen._replace(
                target=seen.target[at],
                weights=seen.weights[at] * (at >= 0),
                clusters=None if seen.clusters is None else seen.clusters[at],
                inputs=seen.inputs and seen.inputs.take(at),
            )
        return Evaluator(table, learn_rows=learn_rows, rows=rows, supervision=seen)

    def _twin(self, learn_rows: Rows | None, seen: Supervision | None) -> "Evaluator":
        """An evaluator of all rows, which shares this one's statistics."""
        twin = Evaluator(self._source, self.statistics, learn_rows=learn_rows, supervision=seen)
        twin._frozen = self._frozen
        return twin

    def _cross_fitted(self, node: Call) -> Values:
        """Gives each learning row the value of the whole formula, fitted without its part."""
        seen = self._supervision
        assert seen
        first = self._sighted(node, remember=False)
        values = _spelt(first)
        if is_shape(node) and not any(map(reads_target, node.args)):
            operands = self._sighted.axes_of(node)
            for rows, tables in self._blind_tables(node, seen):
                values[rows] = tables[node].look_up(*(each.take(rows) for each in operands))
            return values
        kept = {call: found for call, found in self.statistics.items() if not reads_target(call)}
        for rows in self._parts(seen, CROSS_FITS):
            others = seen._replace(weights=seen.weights.copy(), clusters=None)
            others.weights[rows] = 0
            blind = Evaluator(self._source, learn_rows=self._learn_rows, supervision=others)
            blind.statistics = dict(kept)
            values[rows] = _spelt(blind(node))[rows]
        return as_keys(values) if isinstance(first, Keys) else values

    @cached_property
    def _sighted(self) -> "Evaluator":
        assert self._supervision
        return self._twin(self._learn_rows, self._supervision._replace(clusters=None))

    def _seen_rows(self, seen: Supervision) -> Rows:
        rows = self._learn_rows
        return np.flatnonzero(seen.weights) if rows is None else rows[seen.weights[rows] > 0]

    def _parts(self, seen: Supervision, count: int) -> list[Rows]:
        assert seen.clusters is not None
        rows = self._seen_rows(seen)
        parts = pd.util.hash_array(seen.clusters)[rows] % count
        return [rows[parts == part] for part in np.unique(parts)]

    def _blind_tables(self, node: Call, seen: Supervision) -> list[tuple[Rows, "Tables"]]:
        """Each part of the learning rows, with the tables of a shape's set, learned without it."""
        if node not in self._by_part:
            last, self._sighted._last = self._sighted._last, None
            learner, rows = (
                last if last and node in last[0].operands else self._sighted._learner(node, seen)
            )
            more = min(CROSS_FITTED_ROWS // len(rows), MOST_CROSS_FITS) * is_joint(node)
            if len(parts := self._parts(seen, max(more, CROSS_FITS))) < 2:
                raise InputError("A shape cannot be cross-fitted: the rows are all of one group.")
            found = [(part, learner.without(np.isin(rows, part), seen.quick)) for part in parts]
            self._by_part |= dict.fromkeys(learner.operands, found)
        return self._by_part[node]

    def axes_of(self, shape: Call) -> list[Values]:
        """The values of the operands along which a shape's table runs."""
        pairs = zip(shape_of(shape).axes, shape.args, strict=False)
        return [self.keys(arg) if kind == "levels" else self.numbers(arg) for kind, arg in pairs]

    def prepare(self, formulas: Iterable[Node]) -> None:
        """Aggregates the formulas' windows together, which is faster than one at a time."""
        if self._source.events:
            self._source.events.aggregate(formulas, self._source)

    def _compute(self, node: Call) -> Values:
        if is_window(node):
            if node not in self.table.aggregates:
                if not self.table.events:
                    read_window(node, {})
                self.table.events.aggregate([node], self.table)
            return self.table.aggregates[node]
        operator = OPERATORS[node.operator]
        if isinstance(operator.arguments[0], Date):
            self._require_date(node)
        if operator.on_numbers and all(map(self._is_number, node.args)):
            operator = operator.on_numbers
        # Beside a column, a constant is one number: NumPy then squares without calling pow.
        scalars = not (isinstance(operator, Fitted) or operator.gives_keys) and not all(
            isinstance(arg, Constant) for arg in node.args
        )
        args: list[Any] = [
            self.keys(arg) if operator.takes_keys(position) else self._operand(arg, scalars)
            for position, arg in enumerate(node.args)
        ]
        if operator.reads_clock:
            offsets = map(self.table.clock_offset, columns_of(node))
            if (offset := next((each for each in offsets if each is not None), None)) is not None:
                args[0] = args[0] + offset
        with np.errstate(all="ignore"):
            if isinstance(operator, Fitted) and node not in self.statistics:
                self.statistics[node] = self._learn(node, operator, args)
            values = operator.compute(*args, **self.statistics.get(node, {}))
        if not operator.gives_keys and (infinite := np.isinf(values)).any():
            values[infinite] = np.nan  # operands are finite, so this array is the operator's own
        return values

    def _learn(self, node: Call, operator: Fitted, args: list[Any]) -> dict[str, Any]:
        if self._frozen:
            raise FormulaError(f"No statistics were saved for {to_infix(node)}.")
        rows, more = self._learn_rows, {}
        if isinstance(operator, Supervised):
            if (seen := self._supervision) is None:
                raise InputError(f"{to_infix(node)} needs a target to learn from.")
            if not len(rows := self._seen_rows(seen)):
                raise InputError(f"{to_infix(node)} has too few rows or groups to learn from.")
            if isinstance(operator, Shape):
                return self._learn_shape(node, seen)
            more = dict(zip(("target", "weights"), seen.known(node, rows), strict=False))
        known = args if rows is None else [arg.take(rows) for arg in args]
        return dict(zip(operator.statistics, operator.learn(*known, **more), strict=True))

    def _learn_shape(self, node: Call, seen: Supervision) -> dict[str, Any]:
        """Also learns the other shapes of its set."""
        self._last = self._learner(node, seen)
        for each, table in self._last[0].tables().items():
            self.statistics.setdefault(each, {"table": table})
        return self.statistics[node]

    def _learner(self, node: Call, seen: Supervision) -> tuple["Learner", Rows]:
        """The model in which a shape is learned, and its rows."""
        from kgfe.engine.shape_fitting import EvidenceShape, JointShapes

        rows = self._seen_rows(seen)
        if shape_of(node).alone:
            operand = self.axes_of(node)[0].take(rows)
            return EvidenceShape(node, operand, *seen.known(node, rows)), rows
        count = min(len(rows), MAX_JOINT_ROWS)
        rows = rows[np.arange(count) * len(rows) // count]
        shapes, others = [node], Design.of([], len(rows))
        if is_joint(node) and node in seen.formulas:
            shapes = [n for n in seen.formulas if is_joint(n) and class_of(n) == class_of(node)]
            plain = [self(each).take(rows) for each in seen.formulas if not reads_target(each)]
            others = Design.of([("", each) for each in plain], len(rows))
            others = seen.inputs.undated().take(rows).beside(others) if seen.inputs else others
        operands = {each: [x.take(rows) for x in self.axes_of(each)] for each in shapes}
        return JointShapes(operands, others, *seen.known(node, rows)), rows

    def _operand(self, node: Node, scalars: bool) -> Numbers | float:
        if scalars and isinstance(node, Constant) and not isinstance(node.value, str):
            return float(node.value)
        return self.numbers(node, remember=self.worth_keeping is None or node in self.worth_keeping)

    def _is_number(self, node: Node) -> bool:
        if isinstance(node, Column):
            return self.table.holds_numbers(node.name)
        return not is_category(node)

    def _require_date(self, node: Call) -> None:
        """A number does not say what it counts: SAS, Excel and Unix each have their own origin."""
        if (names := columns_of(node)) and not any(map(self.table.holds_times, names)):
            raise InputError(
                f"{to_infix(node)} needs a date, but column {names[0]!r} does not hold dates "
                "throughout. Write them as in 2024-01-31, and leave unknown ones blank."
            )


def _spelt(values: Values) -> np.ndarray:
    """A copy in which categories are their labels, so that parts can be put together."""
    if isinstance(values, Keys):
        return np.array([*values.labels, None], dtype=object)[values.codes]
    return values.copy()
