"""What is known of a table's columns once they are grounded."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from kgfe.formula.links import Link
from kgfe.knowledge.concepts import Concept, Role
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.units import Unit

Code = float | str
"""What stands for a missing value: a number, or a day as ISO text."""
LIKE = "like "
"""`like kg` is some unit of mass."""
INFERRED = "Inferred: read by kgfe from a description, a header or the values, and not confirmed."
"""What reports and audits say of the fields that are not `declared`."""


@dataclass(frozen=True)
class GroundedColumn:
    name: str
    role: Role = "unknown"
    unit: Unit | None = None
    """None if it is unknown or does not apply. That is not the same as dimensionless."""
    concept: Concept | None = None
    description: str = ""
    protected: str | None = None
    """An attribute such as sex or national_origin, or one that the user named."""
    declared: frozenset[str] = frozenset()
    """Which of these fields the user stated. The rest are guesses."""
    evidence: tuple[str, ...] = ()
    missing_values: tuple[Code, ...] = ()
    valid_range: tuple[float | None, float | None] | None = None
    exclude: bool = False
    unit_like: str | None = field(default=None, compare=False)
    """Where the scale is unknown, a unit of the same dimension, by which to write it down."""
    unit_in_words: bool = field(default=False, compare=False)
    """Whether the header or the description states the unit."""
    role_in_words: bool = field(default=False, compare=False)
    """Whether the description leaves no doubt about the role."""
    warnings: tuple[str, ...] = field(default=(), compare=False)
    """Doubts that the values raise about what was stated."""
    masked: str = field(default="", compare=False)
    """The `missing_values` that were guessed from this table, as in "-999 (67 rows)"."""
    levels: tuple[str, ...] | None = field(default=None, compare=False)
    """The first of its labels, if it holds text. None if no table was seen."""
    highest: float = field(default=0.0, compare=False)
    """The greatest of its sampled numbers, or 0 if none were seen."""
    looks_coded: bool = field(default=False, compare=False)
    """Whether its values are no amounts: dates, or numbers that look like codes."""
    parts: frozenset[str] = field(default=frozenset(), compare=False)
    """The columns that add up to it in every row."""

    @property
    def unit_text(self) -> str | None:
        """The unit as an entry states it."""
        if self.unit_like:
            return LIKE + self.unit_like
        return self.unit.text if self.unit else None

    def is_a(self, concept: str) -> bool:
        return self.concept is not None and self.concept.is_a(concept)

    def because(self, reason: str, **changes: Any) -> "GroundedColumn":
        return replace(self, evidence=(*self.evidence, reason), **changes)


@dataclass(frozen=True)
class Family:
    """Like columns in one unit, such as six monthly bills. If `ordered`, the oldest is first."""

    name: str
    members: tuple[str, ...]
    ordered: bool = False


@dataclass(frozen=True)
class Place:
    """A latitude and the longitude that belongs with it."""

    name: str
    latitude: str
    longitude: str


@dataclass(frozen=True)
class Grounding:
    graph: KnowledgeGraph
    columns: dict[str, GroundedColumn]
    families: tuple[Family, ...] = ()
    places: tuple[Place, ...] = ()
    """In the order of travel where that is known: pickup before drop-off."""
    protection_warning: str | None = field(default=None, compare=False)
    """Says that protection could not be checked, if most columns have no name that can be read."""
    related: dict[str, GroundedColumn] = field(default_factory=dict)
    """The columns of related tables, under names such as "payments.amount"."""
    links: dict[str, Link] = field(default_factory=dict)

    @cached_property
    def merged(self) -> "Grounding":
        """With the related tables' columns among `columns`, as formulas name them."""
        return replace(self, columns=self.columns | self.related) if self.related else self
