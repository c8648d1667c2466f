"""Drops the shapes of a chosen set that a validator's first checks would fail."""

from collections.abc import Mapping

import numpy as np

from kgfe.engine.dataset import Dataset
from kgfe.formula import Call, Node, Numbers
from kgfe.formula.tree import class_of, is_joint, is_single
from kgfe.scoring.set_model import SetModel

LEAST_COEFFICIENT, LEAST_ERRORS = 0.5, 2.0
"""What a cross-fitted shape needs beside the other inputs, where a coefficient of 1 is ideal."""
MINOR_SHARE, LEAST_RAW_COEFFICIENT = 0.03, 0.4
"""A shape of one operand with less of the credit must show in the raw data too."""


def pruned(dataset: Dataset, credit: Mapping[Node, float]) -> dict[Node, float]:
    """Drops the worst shape while any fails. The last formula stays, since the set has won."""
    kept = list(credit)
    blind = dataset.evaluator(formulas=kept)
    minor = {n for n in kept if is_single(n) and credit[n] < MINOR_SHARE * sum(credit.values())}
    for name in dict.fromkeys(class_of(node) for node in kept if is_joint(node)):
        shapes = {n: blind.numbers(n) for n in kept if is_joint(n) and class_of(n) == name}
        model = SetModel(dataset, name, blind, kept, shapes)
        raw = {node: model.raw_coefficient(node) for node in shapes if node in minor}
        while shapes and len(kept) > 1 and (margins := _margins(model, raw)).min() < 1:
            kept.remove(worst := list(shapes)[margins.argmin()])
            del shapes[worst]
            model = SetModel(dataset, name, blind, kept, shapes)
    return {node: credit[node] for node in kept}


def _margins(model: SetModel, raw: Mapping[Call, float]) -> Numbers:
    """For each shape, how many times over it passes its hardest check. `raw` has the minor ones."""
    coefficients, errors = model.coefficients()
    alone = [raw.get(node, np.inf) for node in model.shapes]
    least = np.maximum(LEAST_COEFFICIENT, LEAST_ERRORS * errors)
    return np.minimum(coefficients / least, np.divide(alone, LEAST_RAW_COEFFICIENT))
