"""All that kgfe needs of a set of ontologies, as JSON that can be cached."""

from typing import Any

from kgfe.knowledge.concepts import KGFE
from kgfe.knowledge.ontology.axioms import logical_axioms
from kgfe.knowledge.ontology.files import Source
from kgfe.knowledge.ontology.hierarchy import MEANING, Hierarchy, describe_concepts
from kgfe.knowledge.ontology.parsing import parse
from kgfe.knowledge.ontology.triples import RDFS, Triples, local_name
from kgfe.knowledge.ontology.unit_entries import unit_entries

NON_INTERPRETABLE = KGFE + "NonInterpretable"


def compile_sources(sources: list[Source]) -> dict[str, Any]:
    triples = Triples()
    reasoner: set[str] = set()
    packs: set[str] = set()
    for number, source in enumerate(sources):
        found = parse(source.path, source.content, f"f{number}")
        triples.merge(found)
        if source.origin == "reasoner":
            reasoner.update(found)
        elif source.origin == "ontologies":
            packs.update(found)
    hierarchy = Hierarchy(triples)
    rules = hierarchy.below([NON_INTERPRETABLE])[1:]
    hidden = (reasoner - packs) | {NON_INTERPRETABLE, *rules}
    concepts = [iri for iri in hierarchy.parents if iri not in hidden]
    return {
        "concepts": describe_concepts(triples, hierarchy, concepts),
        "rules": [_rule(triples, iri) for iri in rules],
        "units": unit_entries(triples),
        "not_units": triples.texts(KGFE + "Unit", KGFE + "neverSpelt"),
        "axioms": logical_axioms(triples, reasoner | set(rules)),
        "unresolved_imports": [],
    }


def _rule(triples: Triples, iri: str) -> list[str]:
    name = triples.text(iri, RDFS + "label") or local_name(iri)
    reason, remedy = triples.text(iri, *MEANING), triples.text(iri, KGFE + "remedy")
    return [iri, name, " ".join(reason.split()), " ".join(remedy.split())]
