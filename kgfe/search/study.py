"""Everything about one fit: what was asked, what was found, and the fate of every candidate."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from kgfe.engine.dataset import Dataset
from kgfe.engine.folds import Fold
from kgfe.engine.run_record import RunRecord
from kgfe.formula import Node, Numbers, canonical, to_crpn, to_infix
from kgfe.knowledge.columns import Grounding
from kgfe.models.choosing import Model
from kgfe.proposers.protocol import Outcome
from kgfe.scoring.metrics import Baseline, Gain, Metric

REASONS = {
    "screened out": "The screen found others more promising.",
    "not selected": "Accepted, but others helped more.",
    "no gain": "Among the best, but the set did not help on unseen rows.",
    "kept": "Part of the set that helped on unseen rows.",
}


@dataclass(frozen=True)
class Kept:
    outcome: Outcome
    gain: float
    """Its part of the set's gain, in proportion to its credit in the ranking."""
    fold_share: float
    """The share of folds that chose a formula on the same columns."""


@dataclass(frozen=True)
class SearchRecord:
    kept: list[Kept] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    """Fold after fold, in the order proposed. A formula may stand once for each fold."""
    best: list[Node] = field(default_factory=list)
    """The best set, whether or not it was kept."""
    gain: Gain | None = None
    """That set's gain on rows that influenced no proposal and no ranking."""
    refusal: str | None = None
    """Why the search kept nothing."""
    folds: list[Fold] = field(default_factory=list)
    before: Numbers | None = None
    after: Numbers | None = None
    """Predictions for the folds' test rows, without and with the features."""
    leaks: list[Node] = field(default_factory=list)
    undescribed: list[str] = field(default_factory=list)
    """The columns of unknown meaning, the one most worth describing first."""
    proposers: dict[str, Any] = field(default_factory=dict)
    """What each proposer reports of itself."""
    cut_short: bool = False
    baseline: Baseline | None = None

    def candidates(self) -> pd.DataFrame:
        kept = {each.outcome.formula for each in self.kept}
        rows = []
        for node, outcome in furthest(self.outcomes).items():
            fate = "kept" if node in kept else "no gain" if node in self.best else outcome.fate
            verdict = outcome.verdict
            rows.append(
                {
                    "formula": to_infix(node),
                    "agent": outcome.agent,
                    "fate": fate,
                    "reason": REASONS.get(fate) or outcome.reason,
                    "crpn": to_crpn(node),
                    "round": outcome.round,
                    "order": node.depth,
                    "estimate": outcome.estimate,
                    "score": outcome.score,
                    "verdict": verdict and ("accepted" if verdict.accepted else "rejected"),
                    "grade": verdict and verdict.grade,
                    "rule": verdict and verdict.rule,
                }
            )
        names = "formula agent fate reason crpn round order estimate score verdict grade rule"
        return pd.DataFrame(rows, columns=names.split())


def furthest(outcomes: Iterable[Outcome]) -> dict[Node, Outcome]:
    """Each formula once: its first outcome with a verdict, if it has one."""
    found: dict[Node, Outcome] = {}
    for outcome in outcomes:
        node = outcome.formula if outcome.verdict else canonical(outcome.formula)
        if node not in found or (outcome.verdict and not found[node].verdict):
            found[node] = outcome
    return found


@dataclass(frozen=True)
class Study:
    run: RunRecord
    grounding: Grounding
    record: SearchRecord
    dataset: Dataset | None = None
    model: Model | None = None
    metric: Metric | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Leaves the training rows out of a pickle, which may be shared."""
        record = replace(self.record, folds=[], before=None, after=None)
        return Study, (self.run, self.grounding, record)
