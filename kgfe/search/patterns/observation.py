"""Tells what the data show in a few bands of rows, and why that differs from a fitted table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgfe.engine.additive import Mask
from kgfe.engine.values import Evaluator
from kgfe.formula import MIN_GROUP_ROWS, Call, Column, Node
from kgfe.formula.tree import core, is_category, is_joint, is_shape
from kgfe.scoring.set_model import SetModel
from kgfe.search.patterns.scale import Scale, short
from kgfe.search.wording import Wording

HIDDEN, AGAINST = 0.5, 0.2
"""The other inputs are told of if the raw means hide over this share of an effect, or if one step
of theirs runs against it by over this share of their range."""
TELLING = 0.3
"""By how much a confounder must differ between two bands for its values to be told: in standard
deviations, or in its share of missing values."""
HELD = "With those held at typical values, the same data"


class Band(NamedTuple):
    words: str
    rows: Mask


@dataclass(frozen=True)
class Observation:
    model: SetModel
    scale: Scale
    wording: Wording
    names: Mapping[Node, str]
    """Of the set's features."""

    @property
    def evaluate(self) -> Evaluator:
        return self.model.evaluate

    def means(self, groups: Sequence[Mask]) -> list[str]:
        """The target's raw means, of which the first comes with its subject."""
        return self.scale.observed(map(self.model.mean, groups))

    def reconciled(self, node: Call, bands: Sequence[Band]) -> str:
        """If the raw means of the bands hide the shape's effect: why, and the adjusted means."""
        if not is_joint(node):
            return ""
        own = np.array([self.model.adjusted_score(node, band.rows) for band in bands])
        raw = self.model.scores([band.rows for band in bands])
        # Raw means that show the same pattern, only larger, hide nothing.
        hidden = raw * min(np.ptp(own) / (np.ptp(raw) + 1e-300), 1) - own
        against = -np.diff(raw) * np.sign(np.diff(own))
        if np.ptp(hidden) <= HIDDEN * np.ptp(own) and against.max() <= AGAINST * np.ptp(raw):
            return ""
        lower, higher = (bands[int(at)] for at in (hidden.argmin(), hidden.argmax()))
        other = self.model.confounder(node, [lower.rows], [higher.rows])
        pair = [band for band in bands if band is lower or band is higher]
        *figures, last = self.scale.figures(self.model.objective.inverse_link(own[:, None])[:, -1])
        return self.allowing_for(other, pair) + f"give {', '.join(figures)} and {last}."

    def allowing_for(self, other: Node | None, pair: Sequence[Band] = ()) -> str:
        """Names the confounder, and opens the sentence that tells the adjusted figures."""
        why = ""
        if other is not None:
            name = self.wording.brief(other) or f"the feature {self.names[other]}"
            why = f", chiefly in {name}{self._values(core(other), pair) if pair else ''}"
        return f" These rows differ in other inputs too{why}. {HELD} "

    def _values(self, node: Node, pair: Sequence[Band]) -> str:
        """How a number differs between two bands, if it plainly does."""
        is_text = isinstance(node, Column) and not self.evaluate.table.holds_numbers(node.name)
        if is_text or is_category(node) or is_shape(node):
            return ""
        values, (first, second) = self.evaluate.numbers(node), pair
        known = ~np.isnan(values)
        gaps = [np.mean(~known[band.rows]) for band in pair]
        if np.ptp(gaps) > TELLING:
            one, other = (f"{gap:.0%}" for gap in gaps)
            return f", which is missing in {one} {first.words} and {other} {second.words}"
        parts = [values[band.rows & known] for band in pair]
        if min(map(len, parts)) < MIN_GROUP_ROWS:
            return ""
        means = [part.mean() for part in parts]
        if np.ptp(means) <= TELLING * values[known].std():
            return ""
        one, other = (short(mean, 3) + self.wording.unit(node) for mean in means)
        return f", which averages {one} {first.words} and {other} {second.words}"
