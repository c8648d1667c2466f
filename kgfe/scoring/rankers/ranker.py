"""What the search asks of a ranker."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol

from kgfe.formula import Node, Numbers, Rows, columns_of
from kgfe.scoring.screens.screen import Scores


class Hurdle(NamedTuple):
    """By how many standard errors a set must win on unseen rows."""

    over_raw: float = 2.0
    """Negative if the set takes the place of the raw columns, and so need not beat them."""
    with_prior: float = 1.5
    """The same for a first set that holds only favoured formulas."""
    generous: bool = False
    """Of the sets that are as good as the best, whether the largest wins, or the smallest."""


class Ranker(Protocol):
    """Sees the target only on the rows of its screen."""

    hurdle: Hurdle = Hurdle()
    needs_agreement: bool = False
    """Whether a formula goes if only one fold has it in the cut that is kept."""

    def add(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        """Takes accepted formulas in, and scores them. The `favoured` need less evidence."""

    def ranking(self) -> Scores:
        """The formulas worth keeping, best first, each with its share of the credit."""

    def merge(
        self, rankings: Sequence[Scores], favoured: Collection[Node], rows: Rows, baseline: Numbers
    ) -> Scores:
        """One ranking from those of several folds. `baseline` predicts their test `rows`."""
        self.add(list(dict.fromkeys(node for each in rankings for node in each)), favoured)
        return self.ranking()

    def cuts(self, ranking: Scores) -> list[list[Node]]:
        """The subsets of a ranking to try on unseen rows: always as many, the smallest first."""
        return [list(ranking)]

    def credit(self, chosen: Scores) -> Scores:
        """The chosen formulas that stay, in their final order, each with its share of the gain."""
        return chosen


def fold_shares(chosen: Sequence[Collection[Node]]) -> Callable[[Node], float]:
    """For any formula, the share of the folds that chose one on the same columns."""

    def columns(node: Node) -> frozenset[str]:
        return frozenset(columns_of(node))

    votes = Counter(names for nodes in chosen for names in set(map(columns, nodes)))
    return lambda node: votes[columns(node)] / len(chosen)
