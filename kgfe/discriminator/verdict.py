"""The verdict on one formula, and the grades."""

from dataclasses import dataclass
from typing import Literal, get_args

from kgfe.formula import Node
from kgfe.knowledge.concepts import Concept

Grade = Literal["unverified", "sound", "coherent", "named"]
GRADES: tuple[Grade, ...] = get_args(Grade)


@dataclass(frozen=True)
class Verdict:
    formula: Node
    accepted: bool
    grade: Grade | None
    """None if the formula breaks a rule other than the floor."""
    score: float
    """From 0 to 1. It falls with depth and with obscure operators."""
    unit: str | None = None
    concept: Concept | None = None
    rule: str | None = None
    reason: str | None = None
    remedy: str | None = None
    offender: Node | None = None
    """The smallest sub-expression that breaks the rule."""
    repair: Node | None = None
    notes: tuple[str, ...] = ()
    """What a reviewer should know of an accepted formula, such as its use of age."""
    rules: tuple[str, ...] = ()
    """Every rule that is broken, of which `rule` is the most serious."""
