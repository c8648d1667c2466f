"""The screen for linear models of more than two classes: an additive model for each class."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from kgfe.engine.dataset import Dataset
from kgfe.formula import Node, Rows
from kgfe.formula.tree import class_of
from kgfe.scoring.row_sample import RowSample
from kgfe.scoring.screens.additive_screen import RARE_SHARE, ROWS, AdditiveScreen, Found
from kgfe.scoring.screens.screen import Scores


class ClassScreen:
    """A shape goes to the model of the class that it names, and any other formula to them all."""

    alone = False

    def __init__(self, dataset: Dataset, rows: Rows) -> None:
        self.dataset, self.sample = dataset, RowSample(dataset, rows, ROWS, RARE_SHARE)
        self.screens = {
            name: AdditiveScreen(dataset, rows, sample=self.sample.of_class(name))
            for name in self.sample.classes
        }
        self._first, *others = self.screens.values()
        self.favoured = self._first.favoured
        for screen in others:
            screen.favoured, screen.sides = self.favoured, self._first.sides

    def estimate(self, nodes: Sequence[Node]) -> Scores:
        return self._summed(nodes, AdditiveScreen.estimate)

    def shortlist(self, estimates: Scores, count: int) -> list[Node]:
        def chosen(screen: AdditiveScreen, own: Sequence[Node]) -> Scores:
            share = -(-count // len(self.screens))
            return dict.fromkeys(screen.shortlist({n: estimates[n] for n in own}, share), 1.0)

        return [node for node, votes in self._summed(estimates, chosen).items() if votes]

    def prepare(self, node: Node) -> Node:
        return self._first.prepare(node)

    def accept(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        return self._summed(nodes, lambda screen, own: screen.accept(own, favoured))

    def ranked(self, limit: int) -> dict[Node, Found]:
        evidence, explained = Counter[Node](), Counter[Node]()
        for screen in self.screens.values():
            found = screen.ranked(limit)
            evidence.update({node: each.evidence for node, each in found.items()})
            explained.update({node: each.explained for node, each in found.items()})
        return {node: Found(evidence[node], total) for node, total in explained.most_common(limit)}

    def recurrence(self, node: Node, blocks: Rows) -> float:
        holders = (screen for screen in self.screens.values() if node in screen.kept)
        return max(screen.recurrence(node, blocks) for screen in holders)

    def _summed(
        self, nodes: Collection[Node], score: Callable[[AdditiveScreen, Sequence[Node]], Scores]
    ) -> Scores:
        totals = dict.fromkeys(nodes, 0.0)
        for name, screen in self.screens.items():
            if own := [node for node in nodes if class_of(node) in (name, None)]:
                for node, value in score(screen, own).items():
                    totals[node] += value
        return totals
