"""Compile ontology files to JSON: concepts, units, rules and axioms."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from kgfe.errors import OntologyError, suggestion
from kgfe.knowledge.concepts import KGFE, NON_INTERPRETABLE
from kgfe.knowledge.ontology.concept_entries import MEANING, describe_concepts
from kgfe.knowledge.ontology.iris import EQUIVALENT, OWL, RDFS, SKOS, SUBCLASS, SWRL, TYPE, XSD
from kgfe.knowledge.ontology.modules import Axiom, Modules, logical_axioms
from kgfe.knowledge.ontology.ontology_files import OntologyFile
from kgfe.knowledge.ontology.parsing import base_of, parse
from kgfe.knowledge.ontology.triples import Hierarchy, Term, Triples, is_named, is_own, local_name
from kgfe.knowledge.ontology.unit_entries import foreign_units, homonyms, unit_entries

OWL_TERMS = (
    "AllDifferent AllDisjointClasses AllDisjointProperties Annotation AnnotationProperty "
    "AsymmetricProperty Axiom Class DataRange DatatypeProperty FunctionalProperty NamedIndividual "
    "Nothing ObjectProperty Ontology Restriction SymmetricProperty Thing TransitiveProperty "
    "allValuesFrom complementOf disjointWith equivalentClass hasValue intersectionOf onProperty "
    "someValuesFrom unionOf"
)
TERMS = {OWL + name for name in OWL_TERMS.split()} | {RDFS + "subClassOf", RDFS + "subPropertyOf"}
DEFINING = (RDFS + "subClassOf", OWL + "equivalentClass", SWRL + "classPredicate")
BOOLEAN = [OWL + name for name in ("intersectionOf", "unionOf", "complementOf", "oneOf")]
FILLERS = [OWL + name for name in ("someValuesFrom", "allValuesFrom", "onClass")]
CONDITIONS = [*FILLERS[:2], OWL + "hasValue", OWL + "hasSelf"]
CONDITIONS += [f"{OWL}{name}ardinality" for name in ("c", "minC", "maxC")]
CONDITIONS += [f"{OWL}{name}ualifiedCardinality" for name in ("q", "minQ", "maxQ")]
ON_PROPERTY = OWL + "onProperty"
EXPRESSION = {*BOOLEAN, *FILLERS, *CONDITIONS, ON_PROPERTY, OWL + "onDataRange"}
BETWEEN_CLASSES = [SUBCLASS, EQUIVALENT, OWL + "disjointWith"]
BETWEEN_PROPERTIES = [RDFS + "subPropertyOf", OWL + "equivalentProperty", OWL + "inverseOf"]
OBJECT, DATA = OWL + "ObjectProperty", OWL + "DatatypeProperty"
DECLARED = {OBJECT, DATA, OWL + "AnnotationProperty", OWL + "Class", RDFS + "Datatype"}


class Ontology:
    def __init__(self, sources: Sequence[OntologyFile]) -> None:
        self.triples = Triples()
        self.subjects: dict[str, set[str]] = {"ontologies": set(), "reasoner": set(), "user": set()}
        self.addressed: set[str] = set()
        """Every name in those of the user's files that speak of kgfe."""
        self.addresses = {base_of(source) for source in sources}
        self.core: set[str] = set()
        for source in sources:
            self._add(source, parse(source))
        self.bundled = self.subjects["ontologies"] | self.subjects["reasoner"]
        _add_implied(self.triples)
        self.hierarchy = Hierarchy(self.triples)
        self.rules = self.hierarchy.below([NON_INTERPRETABLE])[1:]

    def _add(self, source: OntologyFile, found: Triples) -> None:
        if source.origin == "user":
            names = {term for triple in found.each() for term in triple if isinstance(term, str)}
            self._check_spelling(source, names, found)
            if any(name.startswith(KGFE) for name in names):
                self.addressed |= names
            else:
                self._check_prefix(source, names - found.keys() - self.triples.keys())
        elif source.name == "core.ttl":
            self.core.update(found)
        self.subjects[source.origin].update(found)
        self.triples.merge(found)

    def _check_prefix(self, source: OntologyFile, undefined: set[str]) -> None:
        """Reject a file that means kgfe's names and has mistyped their namespace."""
        for name in sorted(undefined):
            word = local_name(name)
            prefix = name.removesuffix(word)
            is_near = any(
                sorted(part) == sorted("kgfe") for part in re.split(r"\W", prefix.lower())
            )
            if KGFE + word in self.triples and (is_near or KGFE + word == NON_INTERPRETABLE):
                raise OntologyError(
                    f"{source.name}: <{name}> is not kgfe's {word}, whose prefix is <{KGFE}>."
                )

    def _check_spelling(self, source: OntologyFile, names: set[str], found: Triples) -> None:
        """Reject misspelt kgfe and OWL names, with which a ban would silently never fire."""
        known = {name for name in [*self.triples, *found] if name.startswith(KGFE)}
        terms = {local_name(term).lower(): term for term in TERMS}
        for name in sorted(names - known - TERMS - {KGFE}):
            word = local_name(name)
            if name.startswith(KGFE):
                hint = suggestion(word, map(local_name, known))
                raise OntologyError(f"{source.name}: kgfe defines no {word!r}.{hint}")
            if name.startswith((OWL, RDFS)) and word.lower() in terms.keys() - {"class"}:
                raise OntologyError(f"{source.name}: <{name}> is <{terms[word.lower()]}>.")

    @cached_property
    def concepts(self) -> list[str]:
        """The bundled classes, and the user's classes that are linked to them."""
        classes = self.hierarchy.parents
        tied = self.hierarchy.below((self.addressed - self.bundled) & classes.keys())
        chosen = {*self.subjects["ontologies"], *self.hierarchy.above(tied)}
        logic = {*self.subjects["reasoner"], *self.rules} - self.subjects["ontologies"]
        logic |= {NON_INTERPRETABLE}
        return [c for c in classes if c in chosen and (c not in logic or self._is_both(c))]

    def _is_both(self, iri: str) -> bool:
        """Whether a user's class is both a concept and a rule, as a banned concept is."""
        if iri in self.bundled or iri not in self.rules:
            return False
        above = self.hierarchy.above([iri])
        described = self.triples.objects(iri, SKOS + "altLabel", KGFE + "role", KGFE + "unit")
        is_below_ours = not self.subjects["ontologies"].isdisjoint(above)
        return bool(described) or is_below_ours or iri not in self._defined

    @cached_property
    def _defined(self) -> set[str]:
        """The classes that a class expression or a SWRL rule defines."""
        return {
            name
            for subject, predicate, value in self.triples.each()
            if predicate in DEFINING and isinstance(value, str)
            if subject.startswith("_:") or value.startswith("_:")
            for name in (subject, value)
        }

    @cached_property
    def axioms(self) -> list[Axiom]:
        return logical_axioms(self.triples, always={*self.subjects["reasoner"], *self.rules})

    @cached_property
    def tied_axioms(self) -> list[Axiom]:
        """The axioms that shared names link to kgfe's. No other can affect a feature."""
        ours = [name for name in self.triples if name.startswith(KGFE)]
        return Modules(self.axioms, by_any_name=True).around([*ours, *self.concepts])

    @cached_property
    def unresolved_imports(self) -> list[str]:
        """The imports that no given file matches by its IRI, version IRI or file name."""
        triples = self.triples
        present = triples.of_type(OWL + "Ontology")
        present += [iri for one in present for iri in triples.nodes(one, OWL + "versionIRI")]
        known = {iri.rstrip("#/") for iri in [*present, KGFE, KGFE.rstrip(":")]}
        imports = {iri for subject in triples for iri in triples.texts(subject, OWL + "imports")}
        return sorted(
            iri
            for iri in imports
            if iri.rstrip("#/") not in known
            and f"file:///{iri.rpartition('/')[2]}" not in self.addresses
        )

    def compiled(self) -> dict[str, Any]:
        units = unit_entries(self.triples)
        return {
            "concepts": describe_concepts(self.triples, self.hierarchy, self.concepts, self.core),
            "users_concepts": [iri for iri in self.concepts if iri in self.subjects["user"]],
            "rules": [self._rule(iri) for iri in self.rules],
            "units": [e for iri, entries in units.items() if iri in self.bundled for e in entries],
            "users_units": [e for iri in units if iri not in self.bundled for e in units[iri]],
            "not_units": self.triples.texts(KGFE + "Unit", KGFE + "neverSpelt"),
            "homonyms": homonyms(self.triples),
            "foreign_units": foreign_units(self.triples) if self.subjects["user"] else {},
            "axioms": self.tied_axioms,
            "unresolved_imports": self.unresolved_imports,
        }

    def _rule(self, iri: str) -> list[str]:
        text = self.triples.text
        name = text(iri, RDFS + "label", SKOS + "prefLabel") or local_name(iri)
        return [iri, name, text(iri, *MEANING), text(iri, KGFE + "remedy")]


def _add_implied(triples: Triples) -> None:
    """Add the declarations that hand-written OWL omits, without which HermiT skips axioms."""
    for number, subject in enumerate(list(triples)):
        if is_named(subject) and not EXPRESSION.isdisjoint(triples[subject]):
            _split_definition(triples, subject, f"_:defined{number}")
    for subject in list(triples):
        _declare_parts(triples, subject)


def _split_definition(triples: Triples, iri: str, node: str) -> None:
    """A restriction written on the class itself becomes its equivalent."""
    said = triples[iri]
    triples[node] = {key: said.pop(key) for key in list(said) if key in EXPRESSION}
    said[TYPE] = [kind for kind in said.get(TYPE, ()) if kind != OWL + "Restriction"]
    triples.add(iri, EQUIVALENT, node)


def _declare_parts(triples: Triples, node: str) -> None:
    said = triples[node]
    classes = triples.nodes(node, *BETWEEN_CLASSES)
    classes += [node] if classes else []
    if not EXPRESSION.isdisjoint(said):
        if ON_PROPERTY in said or set(BOOLEAN).isdisjoint(said):
            _declare_restriction(triples, node)
        elif not _is_data(triples, node):
            _declare(triples, node, OWL + "Class")
        classes += triples.nodes(node, *FILLERS, OWL + "complementOf")
        classes += triples.members(node, *BOOLEAN[:2])
    for iri in classes + triples.nodes(node, SWRL + "classPredicate"):
        if is_own(iri):
            _declare(triples, iri, OWL + "Class")
    related = triples.nodes(node, *BETWEEN_PROPERTIES)
    related += triples.members(node, OWL + "propertyChainAxiom")
    if related or OWL + "TransitiveProperty" in said.get(TYPE, ()):
        kinds = {kind for iri in [node, *related] for kind in triples.nodes(iri, TYPE)}
        kind = DATA if DATA in kinds else OBJECT
        for iri in [node, *related] if kinds & {DATA, OBJECT, OWL + "TransitiveProperty"} else []:
            if is_own(iri):
                _declare(triples, iri, kind)


def _declare_restriction(triples: Triples, node: str) -> None:
    on, conditions = triples.nodes(node, ON_PROPERTY), triples.objects(node, *CONDITIONS)
    if len(on) != 1 or len(conditions) != 1:
        names = [local_name(t) for t in [*on, *conditions] if isinstance(t, str) and is_named(t)]
        raise OntologyError(
            f"The restriction with {', '.join(names) or 'no name'} in it needs one owl:onProperty "
            "and one condition, such as owl:someValuesFrom; join several with owl:unionOf."
        )
    triples[node][TYPE] = [OWL + "Restriction"]
    fillers = triples.objects(node, *FILLERS, OWL + "hasValue", OWL + "onDataRange")
    if is_own(on[0]):
        _declare(triples, on[0], DATA if any(_is_data(triples, f) for f in fillers) else OBJECT)


def _is_data(triples: Triples, term: Term) -> bool:
    if not isinstance(term, str) or term.startswith(XSD) or term == RDFS + "Literal":
        return True
    return not {RDFS + "Datatype", OWL + "DataRange"}.isdisjoint(triples.nodes(term, TYPE))


def _declare(triples: Triples, node: str, kind: str) -> None:
    if DECLARED.isdisjoint(triples.nodes(node, TYPE)):
        triples.add(node, TYPE, kind)
