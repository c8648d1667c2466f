"""How far a linear model is behind a tree model on the raw columns."""

from collections.abc import Callable
from dataclasses import dataclass

from kgfe.formula import Numbers
from kgfe.scoring.metrics import Gain


@dataclass(frozen=True)
class ModelGap:
    """The gain of the `trees`, on the raw columns, over the linear model."""

    trees: str
    raw: Gain
    with_features: Gain | None = None
    """Over the linear model with the features. It is negative if that one is better."""

    @classmethod
    def of(
        cls,
        gain: Callable[[Numbers, Numbers], Gain],
        name: str,
        trees: Numbers,
        linear: Numbers,
        with_features: Numbers | None = None,
    ) -> "ModelGap":
        """From predictions for the same rows."""
        left = None if with_features is None else gain(with_features, trees)
        return cls(name, gain(linear, trees), left)
