"""The knowledge graph: the concepts, units and rules of the bundled and the user's ontologies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from kgfe.errors import InputError, OntologyError, suggestion
from kgfe.formula import columns_of, parse_infix, reads_events, to_infix
from kgfe.knowledge.concepts import KGFE, Concept
from kgfe.knowledge.ontology import snapshot
from kgfe.knowledge.ontology.modules import Axiom, Modules, n_triples
from kgfe.knowledge.ontology.ontology_files import OntologyFile, hashes, read_sources
from kgfe.knowledge.ontology.triples import local_name
from kgfe.knowledge.units import Unit
from kgfe.knowledge.units.basis import Substance, Zero
from kgfe.knowledge.units.catalogue import build_reader
from kgfe.knowledge.units.identifiers import QUDT, Identifiers
from kgfe.knowledge.units.reader import MAX_LENGTH
from kgfe.knowledge.units.unit import Dimension, any_currency


@dataclass(frozen=True)
class Rule:
    """A class below kgfe:NonInterpretable."""

    iri: str
    name: str
    reason: str
    remedy: str


class Meaning(NamedTuple):
    """One sense of a unit word that has several."""

    unit: Unit
    cues: frozenset[str]
    """Words for what is measured in it."""
    is_usual: bool
    """Whether it is the default sense."""


class KnowledgeGraph:
    def __init__(self, compiled: dict[str, Any], hashes: dict[str, str]) -> None:
        self.classes = {fields["name"]: _concept(fields) for fields in compiled["concepts"]}
        """The concepts, and the history features and outcomes, which no column is grounded to."""
        self.histories = [c for c in self.classes.values() if c.history]
        self.outcomes = [c for c in self.classes.values() if c.rises_with or c.falls_with]
        apart = {c.name for c in (*self.histories, *self.outcomes) if not c.role}
        self.concepts = {name: c for name, c in self.classes.items() if name not in apart}
        self.rules = {fields[0]: Rule(*fields) for fields in compiled["rules"]}
        self.hashes = hashes
        self.unresolved_imports: list[str] = compiled["unresolved_imports"]
        self._axioms = compiled["axioms"]
        self._reader = build_reader(
            compiled["units"], compiled["not_units"], compiled["users_units"]
        )
        self._identifiers = Identifiers(self._reader, compiled["foreign_units"])
        self._homonyms = compiled["homonyms"]
        self._read: dict[str, Unit | None] = {}
        users = set(compiled["users_concepts"])
        self.users_classes = [c for c in self.classes.values() if c.iri in users]
        self.users_concepts = [c for c in self.users_classes if c.name not in apart]

    def check(self, concept: Concept) -> None:
        """Raise if the concept speaks of a unit or a concept that the graph lacks."""
        for variant in concept.variants:
            self.check(variant)
        if plain := next((f for f in concept.history if not reads_events(f)), None):
            raise OntologyError(f"The history {to_infix(plain)} of {concept.name} has no window.")
        formulas = [*concept.formulas, *concept.history_formulas()]
        inputs = [name for formula in formulas for name in columns_of(formula)]
        risks = sorted({*concept.rises_with, *concept.falls_with} - self.classes.keys())
        for name in [*inputs, *concept.assumes, *risks]:
            if name not in self.concepts:
                hint = suggestion(name, self.concepts)
                raise OntologyError(f"{concept.name} uses {name!r}, which is no concept.{hint}")
        other = concept.other_scale[1] if concept.other_scale else None
        for text in [concept.unit, other, *concept.also_in, *concept.assumes.values()]:
            if text and not self.find_unit(text):
                raise OntologyError(f"{concept.name} uses {text!r}, which is not a known unit.")

    def concept(self, text: str) -> Concept:
        """Look up a concept by its name, IRI or label."""
        found = self._namesakes.get(text) or self.concepts.get(text)
        found = found or self._by_other_name.get(str(text).strip().lower())
        if found is None:
            raise InputError(f"There is no concept {text!r}.{suggestion(text, self.concepts)}")
        return found

    def unit(self, text: str) -> Unit:
        """Look up a unit by any spelling, or by its identifier in QUDT or OM."""
        text = str(text)[: MAX_LENGTH + 1]
        unit = self.find_unit(text) or self._identifiers.read(QUDT + text.strip())
        if unit is None:
            hint = suggestion(text, self._reader.spellings())
            raise InputError(f"Cannot read the unit {text!r}.{hint}")
        return unit

    def find_unit(self, text: str) -> Unit | None:
        """As `unit`, but None for what is not a unit. QUDT's names count only with their prefix."""
        if text not in self._read:
            if len(text) > MAX_LENGTH:
                return None
            reader = self._identifiers if ":" in text else self._reader
            self._read[text] = reader.read(text)
        return self._read[text]

    def meanings(self, word: str) -> list[Meaning]:
        """The senses of a word such as kt. It has none if it is one unit alone, as Nm is."""
        spellings = [s for s in (word, word.lower(), word.upper()) if s in self._homonyms]
        if not spellings or self.find_unit(word) not in (None, self.find_unit(spellings[0])):
            return []
        senses = self._homonyms[spellings[0]]
        return [Meaning(self.unit(unit), frozenset(cues), usual) for unit, cues, usual in senses]

    @cached_property
    def abbreviations(self) -> frozenset[str]:
        return frozenset(s.lower() for c in self.concepts.values() for s in c.abbreviations)

    def unit_for(self, concept: Concept | None, unit: Unit) -> Unit:
        """The unit with the basis that the concept gives it, as in mg/dL of glucose."""
        if concept is None or unit.basis:
            return unit
        if concept.substance:
            molar = unit.in_moles(concept.valence) if concept.valence else unit
            return molar.on(concept.substance)
        if concept.other_scale and concept.unit and unit.factor:
            owner, text, factor, offset = concept.other_scale
            if unit.terms != self.unit(text).terms:
                return unit.on(Zero(owner))
            size = self.unit(concept.unit).factor or 1.0
            return unit.on(Zero(owner, offset * size, factor * size / unit.factor))
        return unit

    def listed_units(self, concept: Concept) -> list[Unit]:
        """The units in which the concept is often recorded, the usual one first."""
        units = (self.find_unit(text) for text in (concept.unit, *concept.also_in) if text)
        return list(dict.fromkeys(filter(None, units)))

    def usual_units(self, concept: Concept) -> list[Unit]:
        """The concept's listed units, each with the basis that the concept gives it."""
        return list(dict.fromkeys(self.unit_for(concept, u) for u in self.listed_units(concept)))

    def units_of(self, unit: Unit) -> list[Unit]:
        """The usual units of this unit's substance, if it has one."""
        alike = [c for c in self.concepts.values() if c.substance and c.substance == unit.basis]
        return [usual for concept in alike for usual in self.usual_units(concept)]

    def scales(self, quantity: str) -> list[Unit]:
        """The units in which a quantity with several zeros is read, such as psig and bara."""
        return self._scales.get(quantity, [])

    def names_unit(self, unit: Unit) -> bool:
        """Whether the graph has this dimension, and this very unit if it mixes two of a kind."""
        dimension = any_currency(unit.dimension)
        if not unit.is_mixed:
            return dimension in self._units
        return any(unit.conversion_to(each) == (1, 0) for each in self._units.get(dimension, ()))

    def module(self, iris: Iterable[str]) -> str:
        """N-Triples of the rules, and of every axiom that can bear on these classes."""
        return n_triples(self._modules.around(iris))

    @cached_property
    def _namesakes(self) -> dict[str, Concept]:
        """The user's concepts that shadow a bundled one, by the bundled one's name."""
        return {
            ours.name: theirs
            for theirs in self.users_concepts
            if (ours := self.concepts.get(local_name(theirs.iri)))
            and ours.iri.startswith(KGFE)
            and ours.role
            and theirs.role in (ours.role, None)
        }

    @cached_property
    def _by_other_name(self) -> dict[str, Concept]:
        """By lower-case label, name or IRI. Names beat labels, and the user's beat ours."""
        found: dict[str, Concept] = {}
        for group in list(self.concepts.values())[::-1], self.users_concepts[::-1]:
            found |= {label.lower(): c for c in group for label in c.labels}
            found |= {c.label.lower(): c for c in group}
            found |= {text.lower(): c for c in group for text in (c.name, c.iri)}
        return found

    @cached_property
    def _scales(self) -> dict[str, list[Unit]]:
        found = {"Temperature": [self.unit(text) for text in ("degC", "degF", "K", "degR")]}
        own = [u for c in self.concepts.values() if c.other_scale for u in self.usual_units(c)]
        for unit in dict.fromkeys([*self._reader.symbols.values(), *own]):
            if unit.zero:
                found.setdefault(unit.zero.quantity, []).append(unit)
        return found

    @cached_property
    def _units(self) -> dict[Dimension, set[Unit]]:
        listed = [unit for concept in self.classes.values() for unit in self.listed_units(concept)]
        found: dict[Dimension, set[Unit]] = {}
        for unit in [*listed, *self._reader.symbols.values()]:
            found.setdefault(any_currency(unit.dimension), set()).add(unit)
        return found

    @cached_property
    def _modules(self) -> Modules:
        return Modules([Axiom(*fields) for fields in self._axioms])


def _concept(fields: dict[str, Any]) -> Concept:
    variants = [_concept(fields | own | {"variants": []}) for own in fields["variants"]]
    fields = fields | {"variants": variants}
    fields = {key: tuple(value) if type(value) is list else value for key, value in fields.items()}
    fields |= {key: tuple(map(parse_infix, fields[key])) for key in ("formulas", "history")}
    fields["substance"] = fields["substance"] and Substance(*fields["substance"])
    return Concept(**fields)


def load_graph(ontologies: Sequence[str | Path] = ()) -> KnowledgeGraph:
    """Load the bundled ontologies and the given ones. The same files give the same object.

    Parameters
    ----------
    ontologies : sequence of paths
        Files in Turtle, N-Triples, RDF/XML, OWL/XML or JSON-LD, which may be gzipped.

    Examples
    --------
    >>> load_graph().concept("body weight").unit
    'kg'
    """
    return _load(tuple(read_sources(ontologies)))


@lru_cache(maxsize=8)
def _load(sources: tuple[OntologyFile, ...]) -> KnowledgeGraph:
    graph = KnowledgeGraph(snapshot.compiled(sources), hashes(sources))
    for concept in graph.users_classes:
        graph.check(concept)
    return graph
