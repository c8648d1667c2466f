"""Unit inference over a grounded table. It states facts; only the axioms judge them."""

from kgfe.discriminator.algebra.quantity import Quantity
from kgfe.discriminator.algebra.rules import Algebra
from kgfe.discriminator.matching import Matcher
from kgfe.formula import Call, Node
from kgfe.knowledge.columns import Grounding

__all__ = ["Inference", "Quantity"]


class Inference(Algebra):
    """The unit rules, which skip the inside of a formula that the graph knows to be empirical."""

    def __init__(self, grounding: Grounding) -> None:
        super().__init__(grounding)
        self.matcher = Matcher(grounding)

    def _infer(self, node: Node) -> Quantity:
        quantity = super()._infer(node)
        if isinstance(node, Call) and (concept := self.matcher.empirical(node, quantity.columns)):
            return self.table.declared(concept)._replace(columns=quantity.columns)
        return quantity
