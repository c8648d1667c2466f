"""Statements as plain dictionaries, in the order in which they were written."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SWRL = "http://www.w3.org/2003/11/swrl#"
BUILT_IN = (RDF, RDFS, OWL, XSD, SWRL)
TYPE = RDF + "type"
SUBCLASS = RDFS + "subClassOf"
EQUIVALENT = OWL + "equivalentClass"
NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


class Literal(NamedTuple):
    text: str
    language: str | None = None
    datatype: str | None = None


Term = str | Literal
"""An IRI, a blank node ("_:b1") or a literal."""


def is_named(term: Term) -> bool:
    return isinstance(term, str) and not term.startswith("_:")


def is_own(term: Term) -> bool:
    """Whether it is a name that an ontology chose, and not one of OWL's."""
    return isinstance(term, str) and not term.startswith(("_:", *BUILT_IN))


def local_name(iri: str) -> str:
    return iri[max(map(iri.rfind, "#/:")) + 1 :] or iri


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


class Triples(dict[str, dict[str, list[Term]]]):
    """Subject, then predicate, then objects."""

    def add(self, subject: str, predicate: str, value: Term) -> None:
        self.setdefault(subject, {}).setdefault(predicate, []).append(value)

    def merge(self, other: "Triples") -> None:
        for subject, said in other.items():
            own = self.setdefault(subject, {})
            for predicate, values in said.items():
                own[predicate] = list(dict.fromkeys([*own.get(predicate, ()), *values]))

    def each(self) -> Iterator[tuple[str, str, Term]]:
        for subject, said in self.items():
            for predicate, values in said.items():
                for value in values:
                    yield subject, predicate, value

    def objects(self, subject: str, *predicates: str) -> list[Term]:
        said = self.get(subject, {})
        return [value for predicate in predicates for value in said.get(predicate, ())]

    def nodes(self, subject: str, *predicates: str) -> list[str]:
        return [value for value in self.objects(subject, *predicates) if isinstance(value, str)]

    def texts(self, subject: str, *predicates: str) -> list[str]:
        """Literals, and IRIs as text. English and untagged ones come first."""
        values = self.objects(subject, *predicates)
        if not values:
            return []
        if len(values) > 1:
            values.sort(key=lambda v: not (getattr(v, "language", None) or "en").startswith("en"))
        texts = [v if isinstance(v, str) else _tidy(v.text) for v in values]
        return list(dict.fromkeys(filter(None, texts)))

    def text(self, subject: str, *predicates: str) -> str:
        return next(iter(self.texts(subject, *predicates)), "")

    def of_type(self, *types: str) -> list[str]:
        wanted = set(types)
        return [name for name, said in self.items() if not wanted.isdisjoint(said.get(TYPE, ()))]

    def members(self, subject: str, *predicates: str) -> list[str]:
        """The nodes in the RDF lists that the predicates point to."""
        cells = self.nodes(subject, *predicates)
        seen = set(cells)
        for cell in cells:
            rest = set(self.nodes(cell, RDF + "rest")) - seen
            seen |= rest
            cells += sorted(rest)
        return [member for cell in cells for member in self.nodes(cell, RDF + "first")]
