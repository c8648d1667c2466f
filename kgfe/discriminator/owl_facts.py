"""States facts about formulas in OWL, and asks HermiT which classes each belongs to."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from kgfe.discriminator import reasoner
from kgfe.discriminator.matching import OPERATOR_CONCEPTS
from kgfe.discriminator.protection import Protection
from kgfe.discriminator.unit_inference import Inference
from kgfe.errors import OntologyError
from kgfe.formula import OPERATORS, Call, Column, Node, columns_of
from kgfe.formula.links import table_of
from kgfe.formula.operators import Operator
from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.concepts import KGFE, ROLES, Concept
from kgfe.knowledge.ontology.iris import OWL, SUBCLASS, SWRL, TYPE
from kgfe.knowledge.ontology.triples import reach

INDIVIDUAL = "urn:kgfe:formula:"

Faults = frozenset[tuple[Node, str]]
"""The parts at fault, with their facts. They depend on the whole: `(t1 + t2) / 2` has none."""


class FactWriter:
    """Turns each formula, and each of its parts, into an individual with its facts."""

    def __init__(
        self,
        inference: Inference,
        protection: Protection,
        min_grade: str,
        wanted: list[str],
        stated: Mapping[str, str],
        of_code: Callable[[Node], Iterable[str]],
    ) -> None:
        self.stated = stated
        self._of_code = of_code
        self._targets = {name for name, fact in stated.items() if fact == "Target"}
        self.inference = inference
        self.protection = protection
        self.floor = f"Needs{min_grade.title()}"
        self.grounding = grounding = inference.table.grounding
        concepts = [column.concept for column in grounding.columns.values() if column.concept]
        concepts += [definition.concept for definition in inference.matcher.definitions]
        concepts += grounding.graph.histories
        names = [*OPERATOR_CONCEPTS.values(), *map(str.title, ROLES)]
        iris = [concept.iri for concept in concepts] + [KGFE + name for name in names]
        self.queries = InstanceQueries(grounding.graph.module(iris), wanted)
        self._individual = cache(self._new_individual)
        self._feature = cache(self._new_feature)

    def ask(self, formulas: Iterable[Node]) -> None:
        individuals = [(self._feature(f), self._part(f, self._faults(f))) for f in formulas]
        self.queries.ask(i for pair in individuals for i in pair)

    def classes_of_feature(self, formula: Node) -> frozenset[str]:
        return self.queries.answers[self._feature(formula)]

    def classes_of(self, part: Node, formula: Node) -> frozenset[str]:
        return self.queries.answers[self._part(part, self._faults(formula))]

    def concepts(self, node: Node) -> list[Concept]:
        column = self.grounding.columns.get(node.name) if isinstance(node, Column) else None
        if column and column.concept:
            return [column.concept]
        return [match.concept for match in self.inference.matches(node)]

    def attributes(self, node: Node) -> set[str]:
        """The protected attributes that this part itself is."""
        if isinstance(node, Column) and node.name in self.grounding.columns:
            columns = [self.grounding.columns[node.name], *self.keys(node)]
            return {name for column in columns for name in self.protection.of_column(column)}
        concepts = self.concepts(node)
        return {name for concept in concepts for name in self.protection.of_concept(concept)}

    def keys(self, node: Node) -> list[GroundedColumn]:
        """The columns, on either side, by which a related table's column is matched to a row."""
        table = table_of(node.name, self.grounding.links) if isinstance(node, Column) else None
        if table is None:
            return []
        link, columns = self.grounding.links[table], self.grounding.columns
        names = [*link.on, *(f"{table}.{key}" for key in link.keys)]
        return [columns[name] for name in names if name in columns]

    def _faults(self, formula: Node) -> Faults:
        return frozenset((f.node, f.fact) for f in self.inference.quantity(formula).all_faults)

    def _part(self, node: Node, faults: Faults) -> int:
        has_faults = self.inference.quantity(node).all_faults
        return self._individual(node, faults if has_faults else frozenset())

    def _new_feature(self, formula: Node) -> int:
        """The individual for a whole formula, with the facts that its grade depends on."""
        quantity = self.inference.quantity(formula)
        has_unit = quantity.scale not in ("code", "unknown") and not quantity.is_scored
        is_named = has_unit and self.grounding.graph.names_unit(quantity.measure)
        facts = [
            "Feature",
            self.floor,
            "HasNamedUnit" if is_named else "LacksNamedUnit",
            "MatchesConcept" if self.concepts(formula) else "MatchesNoConcept",
            "HidesNoFactor" if quantity.hidden == 1 else "HidesFactor",
            *self._of_code(formula),
            self._knowledge(formula),
            *([] if quantity.columns else ["ReadsNoColumn"]),
            *(["NamesRows"] if quantity.role == "identifier" else []),
        ]
        return self._new_individual(formula, self._faults(formula), *facts)

    def _knowledge(self, formula: Node) -> str:
        if self.inference.unknown_columns(formula):
            return "NeedsMeaning"
        quantities = map(self.inference.quantity, map(Column, columns_of(formula)))
        return "NeedsNoMeaning" if any(q.scale == "unknown" for q in quantities) else "ColumnsKnown"

    def _new_individual(self, node: Node, faults: Faults, *stated: str) -> int:
        facts = [*stated, *(fact for part, fact in faults if part == node)]
        if isinstance(node, Column):
            facts += self._column_facts(node)
        elif self.attributes(node) - self.protection.allowed:
            facts.append("NotAllowed")
        if self._targets and self._pools_target(node):
            facts.append("PoolsTarget")
        classes = [KGFE + fact for fact in facts] + [c.iri for c in self.concepts(node)]
        if not isinstance(node, Call):
            # What is looked up by a key derives from that key, so a ban on the key follows it.
            keys = [[key.concept.iri] for key in self.keys(node) if key.concept]
            operands = [self.queries.individual(key, None, []) for key in keys]
            return self.queries.individual(classes, None, operands)
        operands = [self._part(arg, faults) for arg in node.args]
        return self.queries.individual(classes, node.operator, operands)

    def _pools_target(self, node: Node) -> bool:
        reads_rows = isinstance(node, Call) and type(OPERATORS[node.operator]) is not Operator
        return reads_rows and not self._targets.isdisjoint(self.inference.quantity(node).columns)

    def _column_facts(self, node: Column) -> list[str]:
        facts = ["UnknownColumn"] if self.inference.quantity(node).scale == "unknown" else []
        facts += [self.stated[node.name]] if node.name in self.stated else []
        if column := self.grounding.columns.get(node.name):
            attributes = self.attributes(node)
            is_lifted = attributes or "protected" in column.declared
            facts += [column.role.title()] if column.role != "unknown" else []
            facts += ["Excluded"] if column.exclude else []
            facts += ["ProtectedAttribute"] if attributes else []
            facts += [] if is_lifted and attributes <= self.protection.allowed else ["NotAllowed"]
        return facts


class Description(NamedTuple):
    """What the axioms can see of a sub-expression. Equal descriptions share one individual."""

    classes: frozenset[str]
    operators: frozenset[str]
    operands: frozenset[int]


class InstanceQueries:
    """Asks HermiT for the members of the `wanted` classes, and caches its answers."""

    def __init__(self, module: str, wanted: Iterable[str]) -> None:
        self._parents: dict[str, list[str]] = {}
        self._wanted = list(wanted)
        self._mentioned = set(self._wanted)
        triples = [line.split(" ", 2) for line in module.split("\n") if line]
        for subject, predicate, rest in triples:
            terms = [term.strip("<>") for term in (subject, predicate, rest.removesuffix(" ."))]
            if terms[1] == SUBCLASS and subject[0] == rest[0] == "<" and OWL not in subject:
                self._parents.setdefault(terms[0], []).append(terms[2])
            elif not (terms[1] == TYPE and terms[2] in (OWL + "Class", OWL + "DatatypeProperty")):
                self._mentioned.update(terms)
        needed = self._above(self._mentioned)
        lines = [" ".join(t) for t in triples if t[0][0] == "_" or t[0][1:-1] in needed]
        self._axioms = "\n".join(lines) + "\n"
        self._module = module
        self._has_swrl = SWRL in module
        self._visible = cache(lambda iri: self._above([iri]) & self._mentioned)
        self._numbers: dict[Description, int] = {}
        self._descriptions: list[Description] = []
        self.answers: dict[int, frozenset[str]] = {}
        """The wanted classes that each individual belongs to."""

    def individual(
        self, classes: Iterable[str], operator: str | None, operands: Iterable[int]
    ) -> int:
        """The number of the individual with these classes and operands."""
        operands, operators = frozenset(operands), set()
        if KGFE + "usesOperator" in self._mentioned:
            operators = {name for i in operands for name in self._descriptions[i].operators}
            operators.update([operator] if operator else [])
        # A class counts only as itself and its superclasses, where some other axiom uses them.
        visible = frozenset().union(*map(self._visible, classes))
        description = Description(visible, frozenset(operators), operands)
        if description not in self._numbers:
            self._descriptions.append(description)
            self._numbers[description] = len(self._descriptions) - 1
        return self._numbers[description]

    def ask(self, individuals: Iterable[int]) -> None:
        """Asks HermiT, in one query, about the individuals that have no answer yet."""
        asked = self._below(i for i in individuals if i not in self.answers)
        if not asked:
            return
        facts = "".join(map(self._triples, sorted(asked)))
        members = reasoner.members(self._axioms + facts, self._wanted)
        if members is None:
            raise OntologyError(self._contradiction())
        found: dict[str, set[str]] = {f"{INDIVIDUAL}{i}": set() for i in asked}
        for iri, names in members.items():
            for name in found.keys() & names:
                found[name].add(iri)
        self.answers |= {i: frozenset(found[f"{INDIVIDUAL}{i}"]) for i in asked}

    def most_specific(self, iris: list[str]) -> list[str]:
        """The classes that are not superclasses of others in the list."""
        return [a for a in iris if not any(a != b and a in self._above([b]) for b in iris)] or iris

    def _above(self, iris: Iterable[str]) -> set[str]:
        return set(reach(iris, self._parents.get))

    def _below(self, individuals: Iterable[int]) -> set[int]:
        return set(reach(individuals, lambda i: self._descriptions[i].operands))

    def _triples(self, i: int) -> str:
        classes, operators, operands = self._descriptions[i]
        # HermiT's SWRL rules do not follow transitive properties, so they get every link.
        sources = self._below([i]) if self._has_swrl else [i]
        said = [
            f"a <{OWL}NamedIndividual>",
            *(f"a <{iri}>" for iri in sorted(classes)),
            *(f"<{KGFE}usesOperator> {json.dumps(name)}" for name in sorted(operators)),
            *(f"<{KGFE}hasOperand> <{INDIVIDUAL}{j}>" for j in sorted(operands)),
            *(f"<{KGFE}derivesFrom> <{INDIVIDUAL}{j}>" for j in sorted(sources)),
        ]
        return f"<{INDIVIDUAL}{i}> {' ; '.join(said)} .\n"

    def _contradiction(self) -> str:
        empty = reasoner.unsatisfiable(self._module)
        if empty is None:
            return "The ontologies are inconsistent, so HermiT can judge no formula."
        if empty:
            return f"The ontologies make these classes unsatisfiable: {', '.join(empty[:5])}."
        return "A formula is unsatisfiable: the ontologies' axioms contradict what is known of it."
