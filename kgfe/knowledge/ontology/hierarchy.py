"""Classes as concepts: their names, their ancestors and what they inherit."""

import re
from collections.abc import Iterable
from typing import Any

from kgfe.errors import FormulaError, OntologyError, suggestion
from kgfe.formula import Column, columns_of, parse_infix, substitute, to_infix
from kgfe.knowledge.concepts import KGFE, ROLES
from kgfe.knowledge.ontology.triples import (
    EQUIVALENT,
    OWL,
    RDFS,
    SKOS,
    SUBCLASS,
    Triples,
    is_named,
    local_name,
)

LABELS = (SKOS + "prefLabel", RDFS + "label", SKOS + "altLabel", SKOS + "hiddenLabel")
MEANING = (RDFS + "comment", SKOS + "definition")


class Hierarchy:
    """Named classes and their stated parents. Equivalent classes are each other's parents."""

    def __init__(self, triples: Triples) -> None:
        self.parents: dict[str, list[str]] = {
            iri: [] for iri in triples.of_type(OWL + "Class", RDFS + "Class") if is_named(iri)
        }
        for iri, said in triples.items():
            if is_named(iri) and (SUBCLASS in said or EQUIVALENT in said):
                for other in triples.nodes(iri, EQUIVALENT):
                    self._link(other, [iri])
                stated = triples.nodes(iri, EQUIVALENT, SUBCLASS)
                parts = [p for one in stated for p in triples.members(one, OWL + "intersectionOf")]
                self._link(iri, stated + parts)
                for union in triples.nodes(iri, EQUIVALENT):
                    for member in triples.members(union, OWL + "unionOf"):
                        self._link(member, [iri])

    def _link(self, child: str, parents: list[str]) -> None:
        if is_named(child) and not child.startswith(OWL):
            known = self.parents.setdefault(child, [])
            for parent in parents:
                if is_named(parent) and not parent.startswith(OWL) and parent not in known:
                    known.append(parent)
                    self.parents.setdefault(parent, [])

    def above(self, iris: Iterable[str]) -> list[str]:
        """These classes and their ancestors, nearest first."""
        return _reach(iris, self.parents)

    def below(self, iris: Iterable[str]) -> list[str]:
        children: dict[str, list[str]] = {}
        for child, parents in self.parents.items():
            for parent in parents:
                children.setdefault(parent, []).append(child)
        return _reach(iris, children)


def _reach(start: Iterable[str], links: dict[str, list[str]]) -> list[str]:
    found = list(dict.fromkeys(start))
    seen = set(found)
    for iri in found:
        for other in links.get(iri, ()):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def describe_concepts(triples: Triples, hierarchy: Hierarchy, iris: list[str]) -> list[dict]:
    """The fields of each Concept, as JSON."""
    describer = _Describer(triples, hierarchy, _unique_names(iris))
    return [describer.fields(iri) for iri in iris]


def _unique_names(iris: list[str]) -> dict[str, str]:
    """Local names. Of two that clash, the later takes a word of its namespace: lender_Income."""
    by_name: dict[str, str] = {}
    for iri in sorted(iris, key=lambda iri: not iri.startswith(KGFE)):
        name = local_name(iri)
        words = re.findall(r"[^\W\d_]\w*", iri.removesuffix(name)) or ["own"]
        while name in by_name:
            name = f"{words.pop() if words else 'own'}_{name}"
        by_name[name] = iri
    return {iri: name for name, iri in by_name.items()}


class _Describer:
    def __init__(self, triples: Triples, hierarchy: Hierarchy, names: dict[str, str]) -> None:
        self.triples = triples
        self.hierarchy = hierarchy
        self.names = names
        self.known = set(names.values())

    def fields(self, iri: str) -> dict[str, Any]:
        triples, name = self.triples, self.names[iri]
        above = [one for one in self.hierarchy.above([iri]) if one in self.names]
        labels = triples.texts(iri, *LABELS)
        role = triples.text(self.nearest(above, "role"), KGFE + "role") or None
        if role not in (None, *ROLES):
            raise OntologyError(f"{name} has the unknown role {role!r}.{suggestion(role, ROLES)}")
        # Other units and bounds go with the usual unit: those stated above it are in another.
        owner = self.nearest(above, "unit")
        unit = triples.text(owner, KGFE + "unit") or None
        alike = [one for one in above if self.unit_of(one) in (unit, None)]
        traits = [one for one in above if one in (KGFE + "Extensive", KGFE + "Intensive")]
        return {
            "iri": iri,
            "name": name,
            "label": labels[0] if labels else _words(local_name(iri)),
            "labels": labels,
            "abbreviations": triples.texts(iri, KGFE + "abbreviation"),
            "meaning": " ".join(triples.text(iri, *MEANING).split()),
            "parents": [self.names[p] for p in self.hierarchy.parents[iri] if p in self.names],
            "ancestors": [self.names[one] for one in above],
            "role": role,
            "unit": unit,
            "also_in": triples.texts(self.nearest(alike, "alsoIn"), KGFE + "alsoIn"),
            "plausible": [self.number(alike, "plausibleMin"), self.number(alike, "plausibleMax")],
            "extensive": traits[0] == KGFE + "Extensive" if traits else None,
            "valence": self.number(above, "valence"),
            "formulas": [self.formula(iri, text) for text in triples.texts(iri, KGFE + "formula")],
            "assumes": dict(self.assumption(iri, t) for t in triples.texts(iri, KGFE + "assumes")),
        }

    def nearest(self, above: list[str], predicate: str) -> str:
        return next((iri for iri in above if KGFE + predicate in self.triples.get(iri, ())), "")

    def unit_of(self, iri: str) -> str | None:
        owner = self.nearest(self.hierarchy.above([iri]), "unit")
        return self.triples.text(owner, KGFE + "unit") or None

    def number(self, above: list[str], predicate: str) -> float | None:
        owner = self.nearest(above, predicate)
        text = self.triples.text(owner, KGFE + predicate)
        try:
            return float(text) if owner else None
        except ValueError:
            name = self.names[owner]
            raise OntologyError(f"The {predicate} of {name} is {text!r}, not a number.") from None

    def resolve(self, iri: str, name: str) -> str:
        """A name in the concept's own namespace wins over any other."""
        own = iri.removesuffix(local_name(iri)) + name
        return self.names.get(own, name)

    def formula(self, iri: str, text: str) -> str:
        try:
            node = parse_infix(text)
        except FormulaError as error:
            raise OntologyError(f"The formula of {self.names[iri]}: {error}") from error
        inputs = {name: Column(self.resolve(iri, name)) for name in columns_of(node)}
        return to_infix(substitute(node, inputs))

    def assumption(self, iri: str, text: str) -> tuple[str, str]:
        name, found, unit = text.partition(" in ")
        if not found:
            raise OntologyError(f"{self.names[iri]} assumes {text!r}; write 'Concept in unit'.")
        return self.resolve(iri, name.strip()), unit.strip()


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
