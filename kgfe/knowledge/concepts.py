"""What the graph knows of one concept."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from kgfe.formula import Column, Node, substitute
from kgfe.knowledge.units.basis import Substance

KGFE = "urn:kgfe:"
NON_INTERPRETABLE = KGFE + "NonInterpretable"
PLACEHOLDER = "x"

Role = Literal[
    "measure",
    "money",
    "count",
    "ratio",
    "score",
    "category",
    "flag",
    "time",
    "calendar",
    "coordinate",
    "identifier",
    "unknown",
]
ROLES: tuple[Role, ...] = get_args(Role)
Range = tuple[float | None, float | None]


@dataclass(frozen=True)
class Concept:
    """A class of the ontology. It inherits its role, unit, range and `extensive`."""

    iri: str
    name: str
    """How formulas and annotations refer to it, such as `BodyHeight`. Unique in a graph."""
    label: str
    labels: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()
    meaning: str = ""
    parents: tuple[str, ...] = ()
    ancestors: tuple[str, ...] = ()
    """The names of the concept itself and of all above it, nearest first."""
    role: Role | None = None
    unit: str | None = None
    also_in: tuple[str, ...] = ()
    plausible: Range = (None, None)
    cut_offs: Range = (None, None)
    """The range in which the field draws its lines, as 40 to 600 mg/dL for glucose."""
    extensive: bool | None = None
    substance: Substance | None = None
    """What it is an amount or a concentration of."""
    other_scale: tuple[str, str, float, float] | None = None
    """The concept that states it, a unit, and the factor and offset from that to the usual unit."""
    formulas: tuple[Node, ...] = ()
    """Formulas over concept names. A name that occurs twice may be two columns of that concept."""
    assumes: dict[str, str] = field(default_factory=dict, compare=False)
    """For an empirical formula, the unit in which its constants expect each input."""
    variants: tuple["Concept", ...] = ()
    """The same concept with its empirical formula as it is published for other units."""
    history: tuple[Node, ...] = ()
    """Formulas with windows, in which `x` stands for each concept that it is `of`."""
    of: tuple[str, ...] = ()
    rises_with: tuple[str, ...] = ()
    falls_with: tuple[str, ...] = ()
    """Of an outcome, the concepts with which its risk is known to rise, and to fall."""

    @property
    def valence(self) -> float | None:
        return self.substance.valence if self.substance else None

    def history_formulas(self) -> list[Node]:
        """Its history formulas, each once for each concept that it is of."""
        inputs = [{PLACEHOLDER: Column(name)} for name in self.of] or [{}]
        return list(dict.fromkeys(substitute(f, each) for each in inputs for f in self.history))

    def is_a(self, name: str) -> bool:
        return name in self.ancestors
