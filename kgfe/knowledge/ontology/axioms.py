"""Logical axioms as N-Triples, each with the names whose presence makes it matter.

This is bottom-locality (Cuenca Grau and others, 2008), erring on the side of keeping: an axiom is
left out of a module only if it holds trivially once every name outside the module is empty.
"""

import json
from collections.abc import Iterator
from urllib.parse import quote

from kgfe.knowledge.ontology.modules import ALWAYS, Axiom
from kgfe.knowledge.ontology.triples import (
    BUILT_IN,
    EQUIVALENT,
    NOT_IN_IRI,
    OWL,
    RDF,
    RDFS,
    SUBCLASS,
    SWRL,
    TYPE,
    Term,
    Triples,
    is_named,
    is_own,
)

PROPERTIES = (OWL + "ObjectProperty", OWL + "DatatypeProperty")
SILENT_TYPES = {OWL + name for name in ("Ontology", "AnnotationProperty", "Axiom", "Annotation")}
SILENT_TYPES |= {OWL + "DeprecatedClass", RDF + "Property", RDFS + "Class"}
ONE_WAY = {SUBCLASS, RDFS + "subPropertyOf", RDFS + "domain", RDFS + "range", OWL + "hasKey"}
ONE_WAY |= {OWL + "disjointWith", OWL + "propertyDisjointWith"}
TWO_WAY = {EQUIVALENT, OWL + "equivalentProperty", OWL + "inverseOf", OWL + "sameAs"}
TWO_WAY |= {OWL + "differentFrom"}
LISTED = {OWL + "disjointUnionOf", OWL + "propertyChainAxiom"}
LOGICAL = ONE_WAY | TWO_WAY | LISTED
STANDALONE = [SWRL + "Imp", OWL + "AllDisjointClasses", OWL + "AllDisjointProperties"]
STANDALONE += [OWL + "AllDifferent", OWL + "NegativePropertyAssertion"]
NOTES = {RDFS + name for name in ("label", "comment", "seeAlso", "isDefinedBy")}


def logical_axioms(triples: Triples, always: set[str]) -> list[Axiom]:
    """Every axiom. Those about a subject in `always` are part of any module."""
    return [
        Axiom(
            [ALWAYS] if statements[0][0] in always else sorted(set(triggers)),
            sorted({t for s in statements for t in s if isinstance(t, str) and is_own(t)}),
            "".join(" ".join(map(_written, statement)) + " .\n" for statement in statements),
        )
        for triggers, statements in _Splitter(triples).axioms()
    ]


Statement = tuple[str, str, Term]


class _Splitter:
    def __init__(self, triples: Triples) -> None:
        self.triples = triples
        self.needed: dict[str, list[str]] = {}
        self.properties = set(triples.of_type(*PROPERTIES))
        self.silent = set(triples.of_type(*SILENT_TYPES - {RDFS + "Class", RDF + "Property"}))

    def axioms(self) -> Iterator[tuple[list[str], list[Statement]]]:
        for node in self.triples.of_type(*STANDALONE):
            yield self.standalone(node), self.closure(node, whole=True)
        standalone = set(self.triples.of_type(*STANDALONE))
        for subject, said in self.triples.items():
            if subject in self.silent or subject in standalone:
                continue
            for predicate, values in said.items():
                if predicate in LOGICAL or predicate == TYPE or predicate in self.properties:
                    for value in values:
                        if triggers := self.triggers(subject, predicate, value):
                            parts = self.closure(subject) + self.closure(value)
                            yield triggers, [(subject, predicate, value), *parts]

    def triggers(self, subject: str, predicate: str, value: Term) -> list[str]:
        if predicate in ONE_WAY:
            return self.needs(subject)
        if predicate in TWO_WAY and (is_named(subject) or predicate == EQUIVALENT):
            return self.needs(subject) + self.needs(value)
        if value in SILENT_TYPES:
            return []
        if not is_named(subject):  # An anonymous individual, or a part of some other axiom.
            return [ALWAYS] if is_own(value if predicate == TYPE else predicate) else []
        if predicate in LISTED:
            members = self.triples.members(subject, predicate)
            return [subject, *(name for member in members for name in self.needs(member))]
        if predicate == TYPE:
            return [subject, value] if isinstance(value, str) and is_own(value) else [subject]
        return [subject, predicate]

    def standalone(self, node: str) -> list[str]:
        if SWRL + "Imp" in self.triples.nodes(node, TYPE):
            return [ALWAYS]
        members = self.triples.members(node, OWL + "members", OWL + "distinctMembers")
        members += self.triples.nodes(node, OWL + "assertionProperty")
        return [name for member in members for name in self.needs(member)]

    def needs(self, term: Term, depth: int = 0) -> list[str]:
        """Names of which one must be in use for the class to have a member."""
        if not isinstance(term, str) or depth > 50:
            return [ALWAYS]
        if is_named(term):
            return [term if is_own(term) or term == OWL + "Nothing" else ALWAYS]
        if term not in self.needed:
            self.needed[term] = [ALWAYS]  # The answer, should it contain itself.
            self.needed[term] = sorted(set(self.expression_needs(term, depth)))
        return self.needed[term]

    def expression_needs(self, term: str, depth: int) -> list[str]:
        triples = self.triples
        if parts := triples.members(term, OWL + "unionOf", OWL + "oneOf"):
            return [name for part in parts for name in self.needs(part, depth + 1)]
        parts = triples.members(term, OWL + "intersectionOf")
        if {OWL + "someValuesFrom", OWL + "hasValue"} & set(triples.get(term, ())):
            parts = triples.nodes(term, OWL + "someValuesFrom", OWL + "onProperty")
        options = (self.needs(part, depth + 1) for part in parts)
        return next((names for names in options if ALWAYS not in names), [ALWAYS])

    def closure(self, start: Term, whole: bool = False) -> list[Statement]:
        """The statements that spell out a blank node."""
        if not isinstance(start, str) or (is_named(start) and not whole):
            return []
        nodes, seen, found = [start], {start}, []
        for node in nodes:
            for predicate, values in self.triples.get(node, {}).items():
                is_axiom = predicate in ONE_WAY or predicate == EQUIVALENT
                if predicate.startswith(BUILT_IN) and predicate not in NOTES and not is_axiom:
                    for value in values:
                        found.append((node, predicate, value))
                        if isinstance(value, str) and not is_named(value) and value not in seen:
                            seen.add(value)
                            nodes.append(value)
        return found


def _written(term: Term) -> str:
    if isinstance(term, str):
        return f"<{NOT_IN_IRI.sub(lambda m: quote(m[0]), term)}>" if is_named(term) else term
    text = json.dumps(term.text, ensure_ascii=False)
    if term.language:
        return f"{text}@{term.language}"
    return f"{text}^^{_written(term.datatype)}" if term.datatype else text
