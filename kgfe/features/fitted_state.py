"""The statistics and readings that `fit` learns, and their replay on other tables and rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from kgfe.engine.events import RelatedTables
from kgfe.engine.values import Evaluator, Statistics, Supervision
from kgfe.errors import InputError
from kgfe.features import coverage
from kgfe.features.coverage import Coverage
from kgfe.features.drift import Drift, DriftFinding, Reference, size_counts
from kgfe.features.fitted_table import FittedRow, FittedTable
from kgfe.features.histories import columns_read, stored_in
from kgfe.features.input_columns import Input, uses
from kgfe.features.related import require_zone_of_fit
from kgfe.formula import OPERATORS, Call, Keys, Node, Numbers, Table, columns_of, walk, windows_of
from kgfe.formula.links import EARLIER, Link, table_of, tables_of
from kgfe.formula.operators import Fitted
from kgfe.formula.shape_table import ShapeTable
from kgfe.formula.tree import gives_keys, is_shape, reads_history, reads_target
from kgfe.tables.reading import Reading

OTHER = "(other)"


@dataclass(frozen=True)
class FittedState:
    formulas: dict[str, Node] = field(default_factory=dict)
    """By feature name, with masks written in."""
    inputs: dict[str, Input] = field(default_factory=dict)
    statistics: Statistics = field(default_factory=dict)
    bins: dict[Node, Reference] = field(default_factory=dict)
    """Of each formula."""
    categories: dict[str, Reference] = field(default_factory=dict)
    """Of each column that is read as categories."""
    sizes: dict[str, list[float]] = field(default_factory=dict)
    """The typical sizes of each column that is read as numbers."""
    links: dict[str, Link] = field(default_factory=dict)
    """How each related table that formulas read is joined."""
    coverage: dict[str, Coverage] = field(default_factory=dict)

    @property
    def reads(self) -> list[str]:
        """The columns of all tables that formulas read, and the keys and times that join them."""
        names = read_by(self.formulas.values())
        for table in tables_of(names, self.links):
            link = self.links[table]
            names += [*link.on, *(f"{table}.{key}" for key in link.keys)]
            names += [link.cutoff, f"{table}.{link.time}"] if link.cutoff else []
        return list(dict.fromkeys(names))

    @property
    def has_own_history(self) -> bool:
        """Whether the rows to transform are among the events that later ones see."""
        return EARLIER in self.links and self.links[EARLIER].own

    @property
    def own_columns(self) -> list[str]:
        """The columns that the main table must have."""
        names = [name for name in self.reads if not table_of(name, self.links)]
        if self.has_own_history:
            earlier = columns_read(EARLIER, self.reads)
            names += [name for name in earlier if name != self.links[EARLIER].target]
        return list(dict.fromkeys(names))

    def levels(self, formula: Node) -> list[str]:
        """The categories that a formula can give. Rare and unseen ones are pooled in the last."""
        common = self.statistics[Call("frequency", (formula,))]["groups"]
        return [*sorted(common.keys() - {OTHER}), OTHER]

    @property
    def history(self) -> list[str]:
        """The features that read earlier rows."""
        return [name for name, formula in self.formulas.items() if reads_history(formula)]

    @property
    def supervised(self) -> list[str]:
        """The features that read the target."""
        return [name for name, formula in self.formulas.items() if reads_target(formula)]

    @property
    def shapes(self) -> dict[str, ShapeTable]:
        """The table of each feature that is a shape."""
        nodes = {name: formula for name, formula in self.formulas.items() if is_shape(formula)}
        return {name: self.statistics[node]["table"] for name, node in nodes.items()}

    def refuse_history(self, part: str) -> None:
        """For a route that sees only a `part` of the table at a time."""
        if names := self.history:
            raise InputError(
                f"The feature {names[0]!r} reads earlier rows, so it cannot be computed on {part}. "
                "Give transform the whole table in memory, or use the SQL export."
            )

    @property
    def windows(self) -> list[Call]:
        """The aggregates that formulas hold, and those by which their history is checked."""
        formulas = self.formulas.values()
        watched = coverage.watched(formulas, self.links)
        probes = [node for name in watched for node in coverage.probes(name, self.links)]
        return list(
            dict.fromkeys(node for each in (*formulas, *probes) for node in windows_of(each))
        )

    def remember(self, main: Reading) -> None:
        """Adds to each input what only its file shows: the words for missing, and the notation."""
        for name, read in self.inputs.items():
            if not (table := table_of(name, self.links)):
                self.inputs[name] = read.in_file(main, name)
            elif reading := (main if self.links[table].own else main.related.get(table)):
                self.inputs[name] = read.in_file(reading, stored_in(name, self.links[table]))

    def table(self, frame: pd.DataFrame, events: RelatedTables | None = None) -> FittedTable:
        for cutoff in {link.cutoff for link in self.links.values()}.intersection(frame):
            require_zone_of_fit(frame[cutoff], self.inputs[str(cutoff)])
        frame = events.with_lookups(frame, self.inputs) if events else frame
        return FittedTable(frame, self.inputs, events)

    def evaluator(
        self,
        frame: pd.DataFrame,
        supervision: Supervision | None = None,
        events: RelatedTables | None = None,
        aggregates: Mapping[Call, Numbers] | None = None,
    ) -> Evaluator:
        """`aggregates` are the windows that were computed for these rows elsewhere."""
        supervision = supervision and supervision._replace(formulas=(*self.formulas.values(),))
        evaluate = Evaluator(self.table(frame, events), self.statistics, supervision=supervision)
        evaluate.table.aggregates.update(aggregates or {})
        evaluate.prepare(self.windows)
        counts = Counter(node for formula in self.formulas.values() for node in walk(formula))
        evaluate.worth_keeping = {node for node, count in counts.items() if count > 1}
        return evaluate

    def drift(self, evaluate: Evaluator) -> Drift:
        features = {name: self.bins[formula] for name, formula in self.formulas.items()}
        table, counts = evaluate.table, {}
        for name, formula in self.formulas.items():
            counts["bins", name] = features[name].count(evaluate(formula))
        for name, bins in self.categories.items():
            counts["categories", name] = bins.count(table.keys(name))
        for name in self.sizes:
            counts["sizes", name] = size_counts(table.numbers(name))
        history = tuple(self.history_findings(table))
        return Drift(len(table), counts, features, self.categories, self.sizes, history)

    def history_findings(self, table: Table, is_whole: bool = True) -> list[DriftFinding]:
        """Where the table's events are absent, too short for a window or stale.

        It is an error if a table that `is_whole`, and no mere partition, has none of their keys.
        """
        found: list[DriftFinding] = []
        for name, reach in coverage.watched(self.formulas.values(), self.links).items():
            # What holds of a whole table is not said again of each of its items.
            said = {each.kind for each in found if each.name == table_of(name, self.links)}
            new = coverage.findings(name, table, self.coverage[name], reach)
            found += [each for each in new if each.kind not in said]
        for name in self.links if is_whole else ():
            coverage.require_overlap(name, table, self.coverage)
        return found + coverage.unmatched(table, self.coverage)

    def compute(self, evaluate: Evaluator) -> pd.DataFrame:
        new: dict[str, Any] = {}
        for name, formula in self.formulas.items():
            values = evaluate(formula)
            if isinstance(values, Keys):
                new[name] = self._categorical(values, formula)
            else:
                # No new column shares its memory with the table or with another.
                shared = not formula.size or any(values is other for other in new.values())
                new[name] = values.copy() if shared else values
        return pd.DataFrame(new, index=evaluate.table.frame.index, copy=False)

    def compute_row(self, row: dict[str, Any]) -> dict[str, Any]:
        evaluate = Evaluator(FittedRow(row, self.inputs), self.statistics)
        new: dict[str, Any] = {}
        for name, formula in self.formulas.items():
            values = evaluate(formula)
            if not isinstance(values, Keys):
                new[name] = values.item()
            elif values.codes[0] < 0:
                new[name] = np.nan
            else:
                text = values.labels[values.codes[0]]
                common = self.statistics[Call("frequency", (formula,))]["groups"]
                new[name] = text if text in common else OTHER
        return new

    def _categorical(self, keys: Keys, formula: Node) -> pd.Categorical:
        levels = self.levels(formula)
        positions = {text: position for position, text in enumerate(levels)}
        codes = [positions.get(text, len(levels) - 1) for text in keys.labels]
        return pd.Categorical.from_codes(np.array([*codes, -1])[keys.codes], levels)

    def keeping(
        self, formulas: dict[str, Node], events: RelatedTables | None = None
    ) -> "FittedState":
        """For other formulas: whatever of this state they use, and nothing else."""
        as_key, as_number = map(sorted, uses(formulas.values()))
        known = (events.links if events else {}) | self.links
        links = _only(known, tables_of(read_by(formulas.values()), known))
        return FittedState(
            formulas,
            _only(self.inputs, FittedState(formulas, links=links).reads),
            _only(self.statistics, learners(formulas.values())),
            _only(self.bins, list(formulas.values())),
            _only(self.categories, as_key),
            _only(self.sizes, as_number),
            links,
            _only(self.coverage, [*coverage.watched(formulas.values(), links), *links]),
        )


def read_by(formulas: Iterable[Node]) -> list[str]:
    return list(dict.fromkeys(name for formula in formulas for name in columns_of(formula)))


def learners(formulas: Iterable[Node]) -> list[Call]:
    """The calls that have statistics, operands first. A category's are its frequencies."""
    roots = [Call("frequency", (each,)) if gives_keys(each) else each for each in formulas]
    calls = dict.fromkeys(node for root in roots for node in walk(root) if isinstance(node, Call))
    return [call for call in calls if isinstance(OPERATORS[call.operator], Fitted)]


def _only(mapping: Mapping[Any, Any], keys: Sequence[Any]) -> dict[Any, Any]:
    return {key: mapping[key] for key in keys if key in mapping}
