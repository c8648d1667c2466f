"""Finds the fitted shapes that the raw data contradict, and that so only correct other terms."""

import numpy as np

from kgfe.engine.additive import AdditiveModel
from kgfe.engine.shape_bases import Basis
from kgfe.formula import Numbers

STEPS, LONGEST_STEP, RIDGE = 8, 1.5, 1e-3


def is_contrary(basis: Basis, direction: int, model: AdditiveModel, span: slice) -> bool:
    """Whether the term at `span` runs against its `direction`, or against the target.

    A curve counts within its ordinary slots, and a two-way table beyond its sides' own effects.
    """
    table = basis.values(model.coefficients[span])
    cells = np.ravel_multi_index([side.slots for side in basis.sides], table.shape)
    weights, sums = (
        np.bincount(cells, model.weights * each, table.size) + 1e-300 for each in (1, model.target)
    )
    groups = np.indices(table.shape).reshape(table.ndim, -1)
    if table.ndim == 1:
        count = basis.sides[0].axis.ordinary
        places, groups = np.arange(count), groups.clip(count - 1)
        places = places - np.average(places, weights=weights[:count]) if count else places
        if direction * (places * weights[:count]) @ table[:count] < 0:
            return True
    design = np.hstack([each[:, None] == np.unique(each) for each in groups]).astype(float)
    return bool(_unexplained(sums / weights, weights, design, model) @ table.ravel() < 0)


def _unexplained(
    means: Numbers, weights: np.ndarray, design: Numbers, model: AdditiveModel
) -> Numbers:
    """Each cell's pull on its score, after a fit of the `design` alone with the model's loss."""
    objective, effects = model.objective, np.zeros(design.shape[1])
    for _ in range(1 if objective.quadratic else STEPS):
        fitted = objective.inverse_link(model.level + (design @ effects)[:, None])[:, -1]
        pull = -weights * objective.gradient(means, fitted)
        curvature = weights * objective.curvature(fitted)
        ridge = RIDGE * curvature.sum() / len(effects)
        system = (design.T * curvature) @ design + ridge * np.eye(len(effects))
        step = np.linalg.solve(system, pull @ design - ridge * effects)
        effects += step.clip(-LONGEST_STEP, LONGEST_STEP)
    return pull - curvature * (design @ step)
