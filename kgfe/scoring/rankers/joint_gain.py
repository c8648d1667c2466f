"""The ranker for trees on history: by split gain in the screen's model, beyond that of chance."""

from collections.abc import Collection, Sequence

from kgfe.formula import Node
from kgfe.scoring.rankers.ranker import Hurdle, Ranker
from kgfe.scoring.screens.joint_screen import JointScreen
from kgfe.scoring.screens.screen import Scores


class JointRanker(Ranker):
    hurdle = Hurdle(1.0, 1.0)
    """Dozens of useless aggregates make a model worse, so a set needs less evidence than usual."""

    def __init__(self, screen: JointScreen, limit: int) -> None:
        self.screen, self.limit = screen, limit

    def add(self, nodes: Sequence[Node], favoured: Collection[Node]) -> Scores:
        return self.screen.accept(nodes, favoured)

    def ranking(self) -> Scores:
        return dict(list(self.screen.above_chance().items())[: self.limit])

    def credit(self, chosen: Scores) -> Scores:
        """Random splits share the gain among near copies, so the best splits decide the order."""
        shares = self.screen.split_gains(list(chosen), 0.8, extra_trees=False)
        return {node: share + 1e-9 for node, share in shares.items()}
