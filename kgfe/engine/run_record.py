"""The typed form of `FeatureSet.run_`: how a run was set up, and what it found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from kgfe.formula import columns_of, parse

LeftOut = Literal["entity", "leak"]
LISTS = ("entity", "clock", "series")


@dataclass(frozen=True)
class Structure:
    """How a table's rows depend on each other, which decides how they are split."""

    entity: tuple[str, ...] = ()
    """Rows that agree in these columns stay in one fold."""
    clock: tuple[str, ...] = ()
    """Validation runs forward in these columns: a time, or a year and its part."""
    key: str | None = None
    """The column that only names an entity, and so can say nothing of a new one."""
    reason: str = ""
    """Why kgfe chose this split. Empty if the user chose it."""
    series: tuple[str, ...] = ()
    """The key of entities that are followed in time, and so are on both sides of a fold."""
    gap: float = 0.0
    """How long before its test rows a fold's training rows end, in the clock's unit."""


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """A set made by hand or by an older kgfe records only some fields. The rest have defaults."""

    saved: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """What was recorded, in JSON's types, with any keys that this version does not know."""
    id: str | None = None

    # The table. `target`, `groups`, `weights`, `exposure`, `time` and `dropped` name columns.
    description: str = ""
    target: str | None = None
    task: str | None = None
    classes: Sequence[str] = ()
    loss: str | None = None
    """None for classes. A run of kgfe 0.1.0 has none either, and its loss was the squared."""
    exposure: str | None = None
    likely_exposure: str | None = None
    """A column that looks like an exposure, and was not given as one."""
    target_codes: Sequence[float] | None = None
    groups: str | None = None
    grouped: bool = False
    weights: str | None = None
    weighted: bool = False
    time: str | None = None
    horizon: str | float | None = None
    related: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Each related table's `Link` and `rows`, also if no kept feature reads it."""
    dropped: Sequence[str] = ()
    rows: int = 0
    searched_rows: int = 0
    coded_rows: int = 0
    unlabelled_rows: int = 0

    # Validation.
    seed: int = 0
    model: str = "lightgbm"
    metric: str | None = None
    folds: int = 0
    split: str = ""
    own_cv: bool = False
    """Whether the user gave a splitter or folds, which a saved set cannot hold."""
    structure: Structure | None = None
    left_out: Mapping[str, LeftOut] = field(default_factory=dict)
    timestamps_left_out: Sequence[str] | None = None
    """None unless the model is linear."""

    # What features may be.
    agents: str | None = None
    enforced: bool = True
    min_grade: str = "sound"
    strict: bool = False
    allowed: Sequence[str] = ()
    allowed_leaks: Sequence[str] = ()
    required: Sequence[str] = ()
    banned: Sequence[str] = ()
    monotone: Mapping[str, str] = field(default_factory=dict)
    max_association: float | None = None
    max_features: int | None = None

    # What was found.
    gain: Mapping[str, Any] | None = None
    baseline: Mapping[str, Any] | None = None
    refusal: str | None = None
    cut_short: bool = False
    leaks: Sequence[str] | None = None
    """None if nobody has looked for any."""
    protection_warning: str | None = None
    doubts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    guessed_codes: Mapping[str, Any] = field(default_factory=dict)
    masked_rows: Mapping[str, int] = field(default_factory=dict)
    curation: Sequence[Mapping[str, Any]] = ()

    # Provenance.
    date: str | None = None
    file: str | None = None
    """The name of the table's file, without its folder."""
    seconds: float | None = None
    data_hash: str | None = None
    ontologies: Mapping[str, str] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, saved: Mapping[str, Any]) -> "RunRecord":
        """The record of a set's `run_`."""
        known = {f.name: saved[f.name] for f in fields(cls) if saved.get(f.name) is not None}
        if found := known.get("structure"):
            parts = {f.name: found[f.name] for f in fields(Structure) if f.name in found}
            parts.update((key, tuple(parts.get(key, ()))) for key in LISTS)
            known["structure"] = Structure(**parts)
        # A file of kgfe 0.1.0 says this only in words.
        known.setdefault("own_cv", known.get("split", "").startswith(("by ", "as given")))
        known["saved"] = saved
        return cls(**known)

    def updated(self, **changes: Any) -> "RunRecord":
        """A copy that records these fields too."""
        saved = {**self.saved, **changes}
        if found := changes.get("structure"):
            saved["structure"] = vars(found) | {key: list(getattr(found, key)) for key in LISTS}
        return replace(self, saved=saved, **changes)

    def to_dict(self) -> dict[str, Any]:
        """What a set keeps as `run_`."""
        return dict(self.saved)

    @property
    def was_grouped(self) -> bool:
        return bool(self.groups or self.grouped)

    @property
    def was_rescored(self) -> bool:
        """Whether the gain comes from a curation, and not from the search."""
        return any(change["rescored"] for change in self.curation)

    @property
    def leaking_columns(self) -> list[str]:
        """The columns of the leaks, less those that the user allowed."""
        read = (name for leak in self.leaks or () for name in columns_of(parse(leak)))
        return [name for name in dict.fromkeys(read) if name not in self.allowed_leaks]

    def known_structure(self, user_splits: bool) -> Structure | None:
        """The structure to split by, or None if it must be found from the rows.

        One that kgfe chose gives way if the user now gives groups, a time or a splitter.
        """
        chosen = self.structure and self.structure.reason
        if chosen and not user_splits:
            return self.structure
        if self.time and not chosen:
            return self.structure or Structure(clock=(self.time,))
        return Structure() if self.structure or user_splits else None
