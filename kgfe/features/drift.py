"""How a table differs from the one at fit.

Fit keeps bins that are too coarse to show a row. Drift keeps only counts, so chunks add up.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kgfe.formula import MIN_GROUP_ROWS, Keys, Numbers, Rows

BINS = 10
QUARTILES = [0.25, 0.5, 0.75]
MIN_ROWS = 30
SHIFTED = 0.25  # the usual bar for the population stability index
RATE_CHANGE = 0.05
STEPS_AN_OCTAVE, OCTAVES = 32, 64

# Each as (factor, offset, from, to). The reverse of each counts too.
UNIT_CHANGES = [
    (1e6, 0, "millions", "units"),
    (1000, 0, "thousands", "units"),
    (100, 0, "fractions", "percent"),
    (60, 0, "hours", "minutes"),
    (24, 0, "days", "hours"),
    (12, 0, "years", "months"),
    (10, 0, "tens", "units"),
    (3.281, 0, "metres", "feet"),
    (2.54, 0, "inches", "centimetres"),
    (2.205, 0, "kilograms", "pounds"),
    (1.609, 0, "miles", "kilometres"),
    (1.8, 32, "degrees Celsius", "degrees Fahrenheit"),
    (1, 273.15, "degrees Celsius", "kelvins"),
]


@dataclass(frozen=True)
class Reference:
    """Numbers fall between `edges`, and categories under `labels` or in one more bin."""

    rows: int
    edges: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()
    """Of the rows in each bin, and last of those that are missing."""

    def count(self, values: Numbers | Keys) -> Rows:
        if not isinstance(values, Keys):
            # With so few edges, a pass for each is faster than a search for each value.
            up_to = [np.count_nonzero(values <= edge) for edge in (*self.edges, np.inf)]
            return np.diff([0, *up_to, len(values)])
        rest, positions = len(self.labels), {text: at for at, text in enumerate(self.labels)}
        bins = np.where(values.codes < 0, rest + 1, values.look_up(positions, rest)).astype(int)
        return np.bincount(bins, minlength=rest + 2)


def reference_for(values: Numbers | Keys) -> Reference:
    if isinstance(values, Keys):
        common = np.flatnonzero(values.counts() >= MIN_GROUP_ROWS)
        bins = Reference(len(values.codes), labels=tuple(sorted(values.labels[i] for i in common)))
    else:
        bins = Reference(len(values), edges=_edges(values[~np.isnan(values)]))
    shares = np.round(bins.count(values) / max(bins.rows, 1), 6)
    return replace(bins, shares=tuple(shares.tolist()))


def _edges(values: Numbers) -> tuple[float, ...]:
    count = min(BINS, len(values) // MIN_GROUP_ROWS)
    if count < 2:
        return ()
    distinct = np.unique(values)
    if len(distinct) == 1:
        return (_rounded(distinct[0] - 0.5, 1), _rounded(distinct[0] + 0.5, 1))
    # Each edge lies between two values, so that ties and the ones of a flag have their own bins.
    cuts = np.quantile(values, np.arange(1, count) / count, method="lower")
    below = np.unique(np.minimum(np.searchsorted(distinct, cuts), len(distinct) - 2))
    edges = distinct[below] / 2 + distinct[below + 1] / 2
    gaps = np.diff(edges) if len(edges) > 1 else distinct[below + 1] / 2 - distinct[below] / 2
    steps = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps)).tolist()
    return tuple(sorted({_rounded(edge, step) for edge, step in zip(edges, steps, strict=False)}))


def _rounded(value: float, step: float) -> float:
    """To about a tenth of `step`."""
    digits = 1 - math.floor(math.log10(step)) if 0 < step < math.inf else 0
    return round(float(value), digits) + 0.0  # never -0


def sizes_of(values: Numbers) -> list[float]:
    """The quartiles of the sizes that are not zero, to three digits. A change of unit moves all."""
    sizes = np.abs(values[np.abs(values) > 0])
    if len(sizes) < MIN_ROWS:
        return []
    return [float(f"{size:.3g}") for size in np.quantile(sizes, QUARTILES)]


class DriftFinding(NamedTuple):
    kind: str
    """shift or missing, of a feature; unseen or unit, of an input column; absent, short or
    stale, of a related table."""
    name: str
    value: float
    sentence: str


@dataclass(frozen=True)
class Drift:
    rows: int
    counts: dict[tuple[str, str], Rows] = field(repr=False)
    features: dict[str, Reference] = field(repr=False)
    categories: dict[str, Reference] = field(repr=False)
    sizes: dict[str, list[float]] = field(repr=False)
    history: tuple[DriftFinding, ...] = ()
    """What is wrong with the related tables: the first finding of each kind, of all chunks."""

    def __add__(self, other: "Drift") -> "Drift":
        counts = {key: counted + other.counts[key] for key, counted in self.counts.items()}
        history = {each[:2]: each for each in (*other.history, *self.history)}
        rows = self.rows + other.rows
        return replace(self, rows=rows, counts=counts, history=tuple(history.values()))

    def __radd__(self, nothing: int | None) -> "Drift":
        """So that `sum(chunks)` works, and a total may start as None."""
        return self

    def to_frame(self) -> pd.DataFrame:
        """By feature: the population stability index, and the missing rates at fit and now."""
        rows = [
            (name, _stability(bins, counts), bins.shares[-1], counts[-1] / max(self.rows, 1))
            for name, bins, counts in self._features()
        ]
        return pd.DataFrame(rows, columns=["name", "psi", "missing_at_fit", "missing_now"])

    def to_dict(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "features": self.to_frame().to_dict("records"),
            "findings": [finding._asdict() for finding in self.findings],
        }

    @property
    def sentences(self) -> list[str]:
        return [finding.sentence for finding in self.findings]

    @property
    def findings(self) -> list[DriftFinding]:
        """Causes in the inputs first. Too few rows give only those of their history."""
        if self.rows < MIN_ROWS:
            return list(self.history)
        found: list[DriftFinding | None] = list(self.history)
        found += [_unit(name, at, self.counts["sizes", name]) for name, at in self.sizes.items()]
        for name, bins in self.categories.items():
            found.append(_unseen(name, bins, self.counts["categories", name]))
        found += [check(*feature) for feature in self._features() for check in (_missing, _shift)]
        return [finding for finding in found if finding]

    def _features(self) -> list[tuple[str, Reference, Rows]]:
        return [(name, bins, self.counts["bins", name]) for name, bins in self.features.items()]


def _stability(bins: Reference, counts: Rows) -> float:
    """An empty bin counts as half a row of the smaller table, or its logarithm would rule."""
    rows = int(counts.sum())
    if not rows:
        return 0.0
    floor = 0.5 / max(min(rows, bins.rows), 1)
    then, now = np.maximum(bins.shares, floor), np.maximum(counts / rows, floor)
    return float(((now - then) * np.log(now / then)).sum())


def _noise(bins: Reference, counts: Rows) -> float:
    return 1 / max(bins.rows, 1) + 1 / int(counts.sum())


def _shift(name: str, bins: Reference, counts: Rows) -> DriftFinding | None:
    # Two samples of one population give an index of about chi-squared times the noise.
    freedom = len(counts) - 1
    psi, chance = _stability(bins, counts), (freedom + 5 * freedom**0.5) * _noise(bins, counts)
    if psi < max(SHIFTED, chance):
        return None
    sentence = f"{name!r} has shifted: its stability index is {psi:.2f}."
    return DriftFinding("shift", name, psi, sentence)


def _changed(then: float, now: float, noise: float) -> bool:
    share = (then + now) / 2
    return abs(now - then) >= max(RATE_CHANGE, 3.5 * (share * (1 - share) * noise) ** 0.5)


def _missing(name: str, bins: Reference, counts: Rows) -> DriftFinding | None:
    then, now = bins.shares[-1], float(counts[-1] / counts.sum())
    if not _changed(then, now, _noise(bins, counts)):
        return None
    sentence = f"{name!r} is missing in {now:.0%} of rows, against {then:.0%} at fit."
    return DriftFinding("missing", name, now, sentence)


def _unseen(name: str, bins: Reference, counts: Rows) -> DriftFinding | None:
    then, now = bins.shares[-2], float(counts[-2] / counts.sum())
    if now < then or not _changed(then, now, _noise(bins, counts)):
        return None
    sentence = (
        f"Column {name!r} has an unseen or rare category in {now:.0%} of rows, "
        f"against {then:.0%} at fit."
    )
    return DriftFinding("unseen", name, now, sentence)


def size_counts(values: Numbers) -> Rows:
    """A fine histogram of the sizes that are not zero, on a logarithmic scale."""
    sizes = np.abs(values)
    octaves = np.clip(np.log2(sizes[sizes > 0]), -OCTAVES, OCTAVES) + OCTAVES
    steps = np.rint(octaves * STEPS_AN_OCTAVE).astype(np.intp)
    return np.bincount(steps, minlength=2 * OCTAVES * STEPS_AN_OCTAVE + 1)


def _unit(name: str, at_fit: list[float], counts: Rows) -> DriftFinding | None:
    """Whether one conversion explains how all three quartiles moved."""
    if not at_fit or counts.sum() < MIN_ROWS:
        return None
    steps = np.searchsorted(counts.cumsum(), np.multiply(QUARTILES, counts.sum()))
    then, now = np.array(at_fit), 2 ** (steps / STEPS_AN_OCTAVE - OCTAVES)
    ratio = float(now[1] / then[1])
    small, large = (then, now) if ratio > 1 else (now, then)
    gaps = [np.abs(np.log((small * f + offset) / large)).mean() for f, offset, *_ in UNIT_CHANGES]
    best, moved = int(np.argmin(gaps)), np.abs(np.log(now / then))
    if gaps[best] < 0.12 * moved.mean() and moved.min() > 0.3:
        before, after = UNIT_CHANGES[best][2:][:: 1 if ratio > 1 else -1]
        cause = f", as with {after} in place of {before}"
    elif moved.min() > np.log(10):
        cause = ""
    else:
        return None
    sentence = (
        f"Column {name!r} looks like another unit: its typical size is {now[1]:.3g}, "
        f"against {then[1]:.3g} at fit{cause}."
    )
    return DriftFinding("unit", name, ratio, sentence)
