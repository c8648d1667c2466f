"""The ranker for linear models on history: the plain aggregates, and then shapes by evidence."""

from kgfe.formula import Node
from kgfe.scoring.rankers.additive_evidence import AdditiveRanker
from kgfe.scoring.rankers.joint_gain import JointRanker
from kgfe.scoring.screens.layered_screen import LayeredScreen
from kgfe.scoring.screens.screen import Scores, best_first


class LayeredRanker(AdditiveRanker):
    screen: LayeredScreen

    def __init__(self, screen: LayeredScreen, limit: int) -> None:
        super().__init__(screen, limit)
        self.hurdle = JointRanker.hurdle._replace(generous=True)

    def ranking(self) -> Scores:
        shapes = list(super().ranking().items())[: self.limit - len(self.screen.aggregates)]
        explained = self.screen.model.deviances()[1] + 1e-300
        return self.screen.aggregates | {node: each / explained for node, each in shapes}

    def cuts(self, ranking: Scores) -> list[list[Node]]:
        return [[node for node in ranking if node not in self.evidence], list(ranking)]

    def credit(self, chosen: Scores) -> Scores:
        return best_first(chosen)
