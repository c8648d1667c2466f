"""The knowledge graph: the bundled ontologies and the user's, ready to be asked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from kgfe.errors import InputError, suggestion
from kgfe.formula import parse_infix
from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.ontology.files import read_sources
from kgfe.knowledge.units import Unit
from kgfe.knowledge.units.catalogue import build_reader
from kgfe.knowledge.units.unit import Dimension, any_currency


@dataclass(frozen=True)
class Rule:
    """A class below kgfe:NonInterpretable."""

    iri: str
    name: str
    reason: str
    remedy: str


class KnowledgeGraph:
    def __init__(self, compiled: dict[str, Any], hashes: dict[str, str]) -> None:
        self.concepts = {fields["name"]: _concept(fields) for fields in compiled["concepts"]}
        self.rules = {fields[0]: Rule(*fields) for fields in compiled["rules"]}
        self.hashes = hashes
        self.unresolved_imports: list[str] = compiled["unresolved_imports"]
        self._axioms = compiled["axioms"]
        self._reader = build_reader(compiled["units"], compiled["not_units"])
        self._read: dict[str, Unit | None] = {}

    def concept(self, text: str) -> Concept:
        """By name, IRI or label."""
        found = self.concepts.get(text) or self._by_other_name.get(str(text).strip().lower())
        if found is None:
            raise InputError(f"There is no concept {text!r}.{suggestion(text, self.concepts)}")
        return found

    def unit(self, text: str) -> Unit:
        """By any spelling, or by its identifier in QUDT or OM."""
        unit = self.find_unit(str(text))
        if unit is None:
            raise InputError(f"Cannot read the unit {text!r}.")
        return unit

    def find_unit(self, text: str) -> Unit | None:
        if text not in self._read:
            self._read[text] = self._reader.read(text)
        return self._read[text]

    def names_unit(self, unit: Unit) -> bool:
        """Whether some unit or concept of the graph has this dimension."""
        return any_currency(unit.dimension) in self._dimensions

    def module(self, iris: Iterable[str]) -> str:
        """N-Triples of the rules, and of every axiom that can bear on these classes."""
        names = ["", *iris]
        seen, chosen = set(names), set()
        for name in names:
            for number in self._called_for.get(name, ()):
                chosen.add(number)
                fresh = set(self._axioms[number][1]) - seen
                seen |= fresh
                names += fresh
        text = "".join(self._axioms[number][2] for number in sorted(chosen))
        return "".join(dict.fromkeys(line + "\n" for line in text.split("\n") if line))

    @cached_property
    def _by_other_name(self) -> dict[str, Concept]:
        concepts = list(self.concepts.values())[::-1]
        found = {label.lower(): c for c in concepts for label in c.labels}
        found |= {c.label.lower(): c for c in concepts}
        return found | {text.lower(): c for c in concepts for text in (c.name, c.iri)}

    @cached_property
    def _dimensions(self) -> set[Dimension]:
        texts = {text for c in self.concepts.values() for text in (c.unit, *c.also_in) if text}
        units = [*map(self.find_unit, texts), *self._reader.symbols.values()]
        return {any_currency(unit.dimension) for unit in units if unit}

    @cached_property
    def _called_for(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for number, (triggers, _, _) in enumerate(self._axioms):
            for name in triggers:
                index.setdefault(name, []).append(number)
        return index


def _concept(fields: dict[str, Any]) -> Concept:
    fields = {key: tuple(value) if type(value) is list else value for key, value in fields.items()}
    return Concept(**fields | {"formulas": tuple(map(parse_infix, fields["formulas"]))})


_loaded: dict[tuple[tuple[str, str], ...], KnowledgeGraph] = {}


def load_graph(ontologies: Sequence[str | Path] = ()) -> KnowledgeGraph:
    """The bundled ontologies and the given ones."""
    sources = read_sources(ontologies)
    key = tuple((source.path.name, source.digest) for source in sources)
    if key not in _loaded:
        from kgfe.knowledge.ontology.compiling import compile_sources

        _loaded[key] = KnowledgeGraph(compile_sources(sources), dict(key))
    return _loaded[key]
