"""Parses one file with rdflib."""

from pathlib import Path
from typing import Any

import rdflib
from rdflib.store import Store

from kgfe.errors import OntologyError
from kgfe.knowledge.ontology.triples import Literal, Term, Triples


class _Sink(Store):
    """A store that keeps no index, and numbers blank nodes in the order in which they come."""

    context_aware = graph_aware = True

    def __init__(self, tag: str) -> None:
        super().__init__()
        self.found = Triples()
        self.tag = tag
        self.blanks: dict[str, str] = {}

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        self.found.add(self.node(subject), str(predicate), self.term(value))

    def node(self, term: Any) -> str:
        if type(term) is rdflib.BNode:
            return self.blanks.setdefault(str(term), f"_:{self.tag}n{len(self.blanks)}")
        return str(term)

    def term(self, term: Any) -> Term:
        if type(term) is rdflib.Literal:
            return Literal(str(term), term.language, term.datatype and str(term.datatype))
        return self.node(term)


def parse(path: Path, content: bytes, tag: str) -> Triples:
    sink = _Sink(tag)
    try:
        rdflib.Graph(sink, bind_namespaces="none").parse(data=content, format="turtle")
    except Exception as error:
        raise OntologyError(f"{path.name}: {' '.join(str(error).split())}") from error
    return sink.found
