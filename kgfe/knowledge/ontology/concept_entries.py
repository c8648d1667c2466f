"""Classes as concepts: their names, their labels and what they inherit."""

import math
import re
from collections import defaultdict
from typing import Any

from kgfe.errors import FormulaError, OntologyError, suggestion
from kgfe.formula import Column, columns_of, parse_infix, substitute, to_infix
from kgfe.knowledge.concepts import KGFE, ROLES
from kgfe.knowledge.ontology.iris import RDFS, SKOS
from kgfe.knowledge.ontology.triples import Hierarchy, Triples, local_name

LABELS = (SKOS + "prefLabel", RDFS + "label", SKOS + "altLabel", SKOS + "hiddenLabel")
MEANING = (RDFS + "comment", SKOS + "definition")
MAX_ANCESTORS = 200
OTHER_SCALE = re.compile(r"(?=[\d.]*[1-9])(\d+(?:\.\d+)?) \* (.+) ([+-] \d+(?:\.\d+)?)")


def describe_concepts(
    triples: Triples, hierarchy: Hierarchy, iris: list[str], reserved: set[str]
) -> list[dict[str, Any]]:
    """The fields of each Concept, as JSON."""

    def claim(iri: str) -> int:
        """The priority for a shared name: core classes, then the user's, then the other bundled."""
        return 0 if iri in reserved else 2 if iri.startswith(KGFE) else 1

    describer = _Describer(triples, hierarchy, _unique_names(sorted(iris, key=claim)))
    concepts = [describer.fields(iri) for iri in iris]
    _cede_labels(concepts)
    return concepts


def _cede_labels(concepts: list[dict[str, Any]]) -> None:
    """Remove from bundled concepts the labels that a user's concept also has."""
    rivals: dict[str, set[str]] = defaultdict(set)
    for concept in concepts:
        if concept["role"] and not concept["iri"].startswith(KGFE):
            for label in concept["label"], *concept["labels"]:
                rivals[label.lower()].add(concept["name"])
    for ours in concepts:
        if ours["iri"].startswith(KGFE) and "ProtectedAttribute" not in ours["ancestors"]:
            above = set(ours["ancestors"])
            kept = [label for label in ours["labels"] if rivals[label.lower()] <= above]
            if kept != ours["labels"]:
                ours["labels"], ours["label"] = kept, [*kept, f"kgfe {ours['label']}"][0]


def _unique_names(iris: list[str]) -> dict[str, str]:
    """Local names. Of two that clash, the later takes a word of its namespace: kgfe_Income."""
    by_name: dict[str, str] = {}
    for iri in iris:
        name = local_name(iri)
        words = re.findall(r"[^\W\d_]\w*", iri.removesuffix(name))
        while name in by_name:
            name = f"{words.pop() if words else 'own'}_{name}"
        by_name[name] = iri
    return {iri: name for name, iri in by_name.items()}


class _Describer:
    def __init__(self, triples: Triples, hierarchy: Hierarchy, names: dict[str, str]) -> None:
        self.triples = triples
        self.hierarchy = hierarchy
        self.names = names
        self.lineages = {iri: self.lineage(iri) for iri in names}
        self.units = {iri: self.inherited(self.lineages[iri], "unit") or None for iri in names}

    def lineage(self, iri: str) -> list[str]:
        above = [one for one in self.hierarchy.above([iri]) if one in self.names]
        if len(above) > MAX_ANCESTORS:
            raise OntologyError(f"{self.names[iri]} has over {MAX_ANCESTORS} classes above it.")
        return above

    def fields(self, iri: str) -> dict[str, Any]:
        triples, name = self.triples, self.names[iri]
        above = self.lineages[iri]
        labels = triples.texts(iri, *LABELS)
        role = self.inherited(above, "role") or None
        if role not in (None, *ROLES):
            raise OntologyError(f"{name} has the unknown role {role!r}.{suggestion(role, ROLES)}")
        # Other units and bounds go with the usual unit: those stated above it are in another.
        unit = self.units[iri]
        alike = [one for one in above if self.units[one] in (unit, None)]
        traits = [one for one in above if one in (KGFE + "Extensive", KGFE + "Intensive")]
        return {
            "iri": iri,
            "name": name,
            "label": labels[0] if labels else _words(local_name(iri)),
            "labels": labels,
            "abbreviations": triples.texts(iri, KGFE + "abbreviation"),
            "meaning": triples.text(iri, *MEANING),
            "parents": [self.names[p] for p in self.hierarchy.parents[iri] if p in self.names],
            "ancestors": [self.names[one] for one in above],
            "role": role,
            "unit": unit,
            "also_in": triples.texts(self.nearest(alike, "alsoIn"), KGFE + "alsoIn"),
            "plausible": [self.number(alike, "plausibleMin"), self.number(alike, "plausibleMax")],
            "cut_offs": [self.number(alike, "cutOffMin"), self.number(alike, "cutOffMax")],
            "extensive": traits[0] == KGFE + "Extensive" if traits else None,
            "substance": self.substance(above),
            "other_scale": self.other_scale(alike),
            **self.derivation(iri, iri),
            "history": [self.formula(iri, text) for text in triples.texts(iri, KGFE + "history")],
            "of": self.listed([iri], "of"),
            "rises_with": self.listed(above, "risesWith"),
            "falls_with": self.listed(above, "fallsWith"),
            "variants": [
                self.derivation(iri, variant)
                | {"unit": triples.text(variant, KGFE + "unit") or unit}
                for variant in triples.nodes(iri, KGFE + "variant")
            ],
        }

    def derivation(self, iri: str, subject: str) -> dict[str, Any]:
        """The formulas and assumptions that are stated of a concept, or of one of its variants."""
        texts = self.triples.texts
        return {
            "formulas": [self.formula(iri, text) for text in texts(subject, KGFE + "formula")],
            "assumes": dict(self.assumption(iri, t) for t in texts(subject, KGFE + "assumes")),
        }

    def listed(self, owners: list[str], predicate: str) -> list[str]:
        """The concepts that these classes name with the property."""
        named = (each for iri in owners for each in self.triples.nodes(iri, KGFE + predicate))
        return [self.names.get(each) or local_name(each) for each in named]

    def nearest(self, above: list[str], predicate: str) -> str:
        """The first of these classes that states the property, or ""."""
        return next((iri for iri in above if KGFE + predicate in self.triples.get(iri, ())), "")

    def inherited(self, above: list[str], predicate: str) -> str:
        return self.triples.text(self.nearest(above, predicate), KGFE + predicate)

    def number(self, above: list[str], predicate: str) -> float | None:
        owner = self.nearest(above, predicate)
        text = self.triples.text(owner, KGFE + predicate)
        try:
            return float(text) if owner else None
        except ValueError:
            name = self.names.get(owner, local_name(owner))
            raise OntologyError(f"The {predicate} of {name} is {text!r}, not a number.") from None

    def substance(self, above: list[str]) -> list[Any] | None:
        """The substance and its figures. A concept that only states figures is its own."""
        figures = ("molarMass", "valence", "molesPerUnit")
        named = self.inherited(above, "substance")
        owner = named or next(filter(None, (self.nearest(above, key) for key in figures)), None)
        if not owner:
            return None
        name, numbers = local_name(owner), [self.number([*above, owner], key) for key in figures]
        if not all(number is None or 0 < abs(number) < math.inf for number in numbers):
            raise OntologyError(f"A figure of the substance {name} is zero or infinite.")
        return [_words(name), *(number and abs(number) for number in numbers)]

    def other_scale(self, above: list[str]) -> list[Any] | None:
        if not (owner := self.nearest(above, "otherScale")):
            return None
        text = self.triples.text(owner, KGFE + "otherScale")
        if not (found := OTHER_SCALE.fullmatch(text)):
            name = self.names[owner]
            raise OntologyError(f"The otherScale of {name} is {text!r}; write '2.5 * unit + 1'.")
        offset = float(found[3].replace(" ", ""))
        return [self.names[owner], found[2], float(found[1]), offset]

    def resolve(self, iri: str, name: str) -> str:
        """The concept that an IRI or a name refers to. The concept's own namespace comes first."""
        own = iri.removesuffix(local_name(iri)) + name
        return self.names.get(own) or self.names.get(name, name)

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
