"""Checks ontologies for logical errors, and their formulas for unit errors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from kgfe.discriminator import reasoner
from kgfe.discriminator.concept_formulas import Definition
from kgfe.discriminator.unit_inference import Inference
from kgfe.errors import InputError, OntologyError, ReasonerError
from kgfe.formula import Column, columns_of, to_infix
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.concepts import NON_INTERPRETABLE, Concept
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.ontology.compiling import Ontology
from kgfe.knowledge.ontology.iris import EQUIVALENT, OWL, SUBCLASS, TYPE
from kgfe.knowledge.ontology.modules import Axiom, Modules, in_words, n_triples, spell
from kgfe.knowledge.ontology.ontology_files import OntologyFile, read_sources
from kgfe.knowledge.ontology.parsing import parse
from kgfe.knowledge.ontology.provable import provable_classes
from kgfe.knowledge.ontology.triples import is_named, local_name
from kgfe.knowledge.units import DIMENSIONLESS

MAX_EXPLAINED = 10
"""Each explanation takes a few dozen questions to HermiT."""
MAX_LOOSE = 1000
"""The most axioms unrelated to kgfe that are checked. A vocabulary such as OM takes minutes."""

Error = Literal["syntax", "definition", "inconsistent", "unsatisfiable", "idle-ban", "units"]
Notice = Literal["import", "unchecked"]


@dataclass(frozen=True)
class Finding:
    kind: Error | Notice
    message: str
    axioms: tuple[str, ...] = ()
    """A minimal set of axioms that causes it."""

    @property
    def is_error(self) -> bool:
        """False for mere notices: an import that was not given, or axioms left unchecked."""
        return self.kind not in get_args(Notice)

    def __str__(self) -> str:
        return "\n    ".join([f"{self.kind}: {self.message}", *self.axioms])


def check_ontology(paths: Sequence[str | Path] = ()) -> list[Finding]:
    """Checks ontology files for syntax errors, contradictions, idle bans and wrong units.

    Parameters
    ----------
    paths : sequence of str or Path, optional
        Your own files, which are loaded with the bundled ones. With none, those are checked.

    Returns
    -------
    list of Finding
        Each has a `kind`, a `message` and `is_error`. The list is empty if all is well.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := Path(folder, "own.ttl")).write_text("This is not Turtle.")
    ...     [finding.kind for finding in check_ontology([path])]
    ['syntax']
    """
    sources = read_sources(paths)
    reasoner.start()
    try:
        ontology = Ontology(sources)
    except OntologyError as error:
        return list(_syntax(sources)) or [Finding("definition", str(error))]
    subjects = ontology.subjects["user"] or ontology.bundled
    return [
        *_logic(ontology, subjects),
        *_idle_bans(ontology),
        *_definitions(ontology, subjects),
        *(
            Finding("import", f"<{iri}> is not among the files given, and is not fetched.")
            for iri in ontology.unresolved_imports
        ),
    ]


def _syntax(sources: list[OntologyFile]) -> Iterator[Finding]:
    for source in sources:
        try:
            parse(source)
        except OntologyError as error:
            yield Finding("syntax", str(error))


def _logic(ontology: Ontology, subjects: set[str]) -> Iterator[Finding]:
    modules = Modules(ontology.axioms)
    if (loose := len(ontology.axioms) - len(ontology.tied_axioms)) > MAX_LOOSE:
        modules, subjects = Modules(ontology.tied_axioms), ontology.addressed
        yield Finding("unchecked", f"{loose:,} axioms that nothing ties to kgfe were not checked.")
    axioms = modules.around([*subjects, *ontology.concepts])
    try:
        empty = reasoner.unsatisfiable(n_triples(axioms))
    except ReasonerError as error:
        _, is_refusal, why = str(error).partition("Exception: ")
        if not is_refusal:
            raise
        yield Finding("definition", f"HermiT cannot use an axiom: {why}")
        return
    if empty is None:
        yield Finding("inconsistent", "These axioms cannot all hold.", _cause(ontology, axioms, ""))
        return
    # A class that is empty only because its parent is comes after that parent.
    empty.sort(key=lambda iri: len(ontology.hierarchy.above([iri])))
    for number, iri in enumerate(empty):
        member = f"<urn:kgfe:check:member> <{TYPE}> <{iri}> .\n"
        cause = _cause(ontology, modules.around([iri]), member) if number < MAX_EXPLAINED else ()
        yield Finding("unsatisfiable", f"{local_name(iri)} can have no member.", cause)


def _cause(ontology: Ontology, axioms: list[Axiom], premise: str) -> tuple[str, ...]:
    kinds = ("Class", "ObjectProperty", "DatatypeProperty", "NamedIndividual")
    endings = tuple(f"<{TYPE}> <{OWL}{kind}> ." for kind in kinds)
    declarations = [a for a in axioms if a.text.partition("\n")[0].endswith(endings)]
    suspects = [a for a in axioms if not a.text.partition("\n")[0].endswith(endings)]

    def clash(some: list[Axiom]) -> bool:
        return reasoner.members(n_triples(declarations + some) + premise, []) is None

    conflict = _minimal_conflict(clash, [], suspects)
    return tuple(in_words(ontology.triples, axiom) for axiom in conflict)


def _minimal_conflict(
    clash: Callable[[list[Axiom]], bool], kept: list[Axiom], rest: list[Axiom]
) -> list[Axiom]:
    """A minimal part of `rest` that clashes with `kept`, by halving (Junker's QuickXplain)."""
    if len(rest) <= 1:
        return rest
    first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    of_second = [] if clash(kept + first) else _minimal_conflict(clash, kept + first, second)
    if of_second and clash(kept + of_second):
        return of_second
    return _minimal_conflict(clash, kept + of_second, first) + of_second


def _idle_bans(ontology: Ontology) -> Iterator[Finding]:
    stated = (ontology.bundled - {NON_INTERPRETABLE, *ontology.rules}) | {
        iri for iri in ontology.concepts if _may_be_stated(ontology, iri)
    }
    provable = provable_classes(ontology.triples, stated)
    idle = [local_name(iri) for iri in ontology.rules if iri not in provable | ontology.bundled]
    idle += [
        f"on {spell(ontology.triples, node)}"
        for node in ontology.triples
        if not is_named(node) and node not in provable
        if NON_INTERPRETABLE in ontology.triples.nodes(node, SUBCLASS)
    ]
    for ban in idle:
        yield Finding(
            "idle-ban",
            f"The ban {ban} can never fire. Define it with owl:equivalentClass, by what a feature "
            "does derive from: 'not' and 'only' never follow from absence.",
        )


def _may_be_stated(ontology: Ontology, iri: str) -> bool:
    """Whether a column can belong to the class directly, and not only by its definition."""
    has_role = not ontology.subjects["ontologies"].isdisjoint(ontology.hierarchy.above([iri]))
    return has_role or all(map(is_named, ontology.triples.nodes(iri, EQUIVALENT)))


def _definitions(ontology: Ontology, subjects: set[str]) -> Iterator[Finding]:
    try:
        graph = KnowledgeGraph(ontology.compiled(), {})
    except OntologyError as error:
        yield Finding("definition", str(error))
        return
    for concept in graph.classes.values():
        if concept.iri in subjects:
            try:
                graph.check(concept)
                yield from _units(graph, concept)
            except InputError as error:
                yield Finding("definition", str(error))


def _units(graph: KnowledgeGraph, concept: Concept) -> Iterator[Finding]:
    for formula in [*concept.formulas, *concept.history_formulas()]:
        if not columns_of(formula):
            problem: str | None = "it uses no concept"
        elif (definition := Definition.of(concept, formula)).is_empirical:
            problem = _assumption_problem(graph, definition)
        else:
            problem = _unit_problem(graph, definition)
        if problem:
            yield Finding("units", f"{concept.name} = {to_infix(formula)}: {problem}.")


def _assumption_problem(graph: KnowledgeGraph, definition: Definition) -> str | None:
    """An empirical formula's constants carry units, so only its assumptions can be checked."""
    assumes = definition.concept.assumes
    for name in assumes.keys() - set(definition.inputs):
        if not any(name in columns_of(formula) for formula in definition.concept.formulas):
            return f"it assumes a unit for {name}, which it does not use"
    for name in definition.inputs:
        source = graph.concepts[name]
        units = [graph.unit(text) for text in (source.unit, *source.also_in) if text]
        if name in assumes and units and not any(map(graph.unit(assumes[name]).like, units)):
            return f"{name} is in {source.unit}, which is not like {assumes[name]}"
        if name not in assumes and units and units[0].dimension and not units[0].currency:
            return f"it does not say which unit it assumes for {name}"
    return None


def _unit_problem(graph: KnowledgeGraph, definition: Definition) -> str | None:
    """Tries the formula on a table with one column for each input, in its usual unit."""
    concept, first = definition.concept, definition.inputs[0]
    names = [first, f"another {first}"] if definition.is_pair else definition.inputs
    columns = {}
    for name, kind in zip(names, definition.inputs, strict=True):
        source = graph.concepts[kind]
        unit = graph.unit(source.unit) if source.unit else None
        if unit is None and source.role == "ratio":
            unit = DIMENSIONLESS
        columns[name] = GroundedColumn(name, source.role or "unknown", unit, source)
    inference = Inference(Grounding(graph, columns))
    node = definition.write(inference, [Column(name) for name in names])
    quantity = inference.quantity(node or inference.repair(definition.formula))
    if quantity.all_faults:
        return f"its units do not add up, since {quantity.all_faults[0]}"
    if quantity.scale == "unknown":
        return "an input has no role or no unit"
    declared = concept.unit or ("dimensionless" if concept.role == "ratio" else None)
    if declared and not quantity.measure.like(graph.unit(declared)):
        return f"it is {quantity.words()}, and is declared in {declared}"
    return None
