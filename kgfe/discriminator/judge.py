"""The discriminator: describes formulas to HermiT, and turns its answers into verdicts."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from kgfe.discriminator import reasoner
from kgfe.discriminator.algebra.constants import hides
from kgfe.discriminator.backward_conversions import converted_backwards
from kgfe.discriminator.mixed_units import Unconverted
from kgfe.discriminator.named_units import against_names, name_words
from kgfe.discriminator.older_borrowers import OlderBorrowers
from kgfe.discriminator.owl_facts import FactWriter
from kgfe.discriminator.plain_form import plain_form
from kgfe.discriminator.protection import Protection
from kgfe.discriminator.published_constants import against_published
from kgfe.discriminator.unit_inference import Inference
from kgfe.discriminator.verdict import GRADES, Grade, Verdict
from kgfe.errors import InputError, ReasonerError, suggestion
from kgfe.formula import OPERATORS, Call, Column, Node, columns_of, to_infix, walk
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.concepts import KGFE, NON_INTERPRETABLE
from kgfe.knowledge.graph import Rule

USES_AGE = KGFE + "UsesAge"
GRADE_CLASSES = {grade: KGFE + grade.title() for grade in GRADES}
UNKNOWN_COLUMN, UNNAMED_UNIT = FLOOR_RULES = KGFE + "UsesUnknownColumn", KGFE + "UnnamedUnit"
BAD_PART, UNCONVERTED = KGFE + "BadSubexpression", KGFE + "UnconvertedUnits"
MILD_RULES = (KGFE + "ReadsTarget", UNCONVERTED, BAD_PART, *FLOOR_RULES)
"""Named last, in this order, when a formula breaks several rules."""

UNNAMED_RULE = Rule(
    NON_INTERPRETABLE, "non-interpretable", "An axiom without a name rules it out.", ""
)


class Discriminator:
    """Accepts or rejects formulas by their units and by the ontologies' rules, using HermiT.

    Parameters
    ----------
    grounding : Grounding
        The meaning of the table's columns, from `kgfe.knowledge.grounding.ground`.
    min_grade : {"unverified", "sound", "coherent", "named"}, default "sound"
        The lowest grade that is accepted.
    allow : iterable of str, optional
        Protected attributes that formulas may use, such as "sex".
    stated : mapping, optional
        A further fact of some columns, such as `{"default": "Target"}`. See reasoner/facts.ttl.
    authored : iterable of (str, formula), optional
        Formulas that code defines, each with its name or "". They must write their conversions
        out, and be in the unit that their name says.

    Examples
    --------
    >>> from kgfe.formula import parse
    >>> from kgfe.knowledge.grounding import ground
    >>> grounding = ground(None, {"mass": "Mass, in kg", "length": "Length, in m"})
    >>> Discriminator(grounding).judge([parse("mass + length")])[0].rule
    'dimension-mismatch'
    """

    def __init__(
        self,
        grounding: Grounding,
        min_grade: str = "sound",
        allow: Iterable[str] = (),
        stated: Mapping[str, str] | None = None,
        authored: Iterable[tuple[str, Node]] = (),
    ) -> None:
        if min_grade not in GRADES:
            hint = suggestion(min_grade, GRADES) or f" Choose among {', '.join(GRADES)}."
            raise InputError(f"There is no grade {min_grade!r}.{hint}")
        self.grounding = grounding
        self.min_grade = min_grade
        self.protection = Protection(grounding, allow)
        self.older_borrowers = OlderBorrowers(grounding)
        authored = list(authored)
        plain = [(name, plain_form(formula)) for name, formula in authored]
        self.inference = Inference(grounding, [*authored, *plain])
        self._names: dict[Node, list[list[str]]] = {}
        for name, formula in authored:
            self._names.setdefault(formula, []).append(name_words(name, formula))
        self._stated = stated or {}
        self._rules = grounding.graph.rules
        self._depths = {c.iri: len(c.ancestors) for c in grounding.graph.concepts.values()}
        self._verdicts: dict[Node, Verdict] = {}
        self._lock = threading.Lock()
        reasoner.start()

    @property
    def allowed(self) -> list[str]:
        """The protected attributes that were allowed, in their standard spelling."""
        return sorted(self.protection.allowed)

    def judge(self, formulas: Sequence[Node]) -> list[Verdict]:
        """A verdict for each formula, in order. One call for many formulas is fastest."""
        with self._lock:
            new = [formula for formula in formulas if formula not in self._verdicts]
            repairs = {formula: self._repair(formula) for formula in new}
            self._facts.ask([*repairs, *repairs.values()])
            for formula, repair in repairs.items():
                verdict = self._verdict(formula)
                if repair is not formula and not verdict.accepted and self._passes(repair):
                    verdict = replace(verdict, repair=repair)
                self._verdicts[formula] = verdict
            return [self._verdicts[formula] for formula in formulas]

    @cached_property
    def _facts(self) -> FactWriter:
        wanted = [NON_INTERPRETABLE, USES_AGE, *GRADE_CLASSES.values(), *self._rules]
        return FactWriter(
            self.inference, self.protection, self.min_grade, wanted, self._stated, self._of_code
        )

    def _of_code(self, formula: Node) -> Iterator[str]:
        """The facts that are stated only of what code defines."""
        if self._unconverted(formula):
            yield "LacksConversion"
        is_checked = formula in self._names and "age" not in self.protection.allowed
        if is_checked and self.older_borrowers.cut(formula):
            yield "CutsAtOldAge"

    def _unconverted(self, formula: Node) -> Unconverted | None:
        if formula not in self._names:
            return None
        found = against_published(formula, self.inference)
        if found or self.inference.quantity(formula).all_faults:
            return found
        names = [] if formula in self._steps else self._names[formula]
        if found := self._lacking(plain_form(formula), names):
            # A repair must keep the guards, or none is offered.
            return self._lacking(formula, names) or found._replace(repair=formula)
        return converted_backwards(formula, self.inference)

    def _lacking(self, formula: Node, names: list[list[str]]) -> Unconverted | None:
        found = self.inference.mixed_units.unconverted(formula)
        return found or against_names(formula, names, self.inference)

    @cached_property
    def _steps(self) -> set[Node]:
        """The early steps of features that keep their name, as in `years = years / 365`."""
        return {
            step
            for formula, names in self._names.items()
            for part in walk(formula)
            if isinstance(part, Call) and part.operator in ("*", "/")
            for step in part.args
            if any(words in names for words in self._names.get(step, ()))
        }

    def _repair(self, formula: Node) -> Node:
        found = self._unconverted(formula)
        return found.repair if found else self.inference.repair(formula)

    def _passes(self, formula: Node) -> bool:
        return NON_INTERPRETABLE not in self._facts.classes_of_feature(formula)

    def _verdict(self, formula: Node) -> Verdict:
        if self._passes(formula):
            return self._graded(formula, accepted=True)
        rule, offender = (broken := self._broken(formula))[0]
        names = [each.name for each, _ in broken if each.iri != BAD_PART]
        if rule.iri in FLOOR_RULES:
            verdict = self._graded(formula, accepted=False)
        else:
            unit = None if self.inference.quantity(formula).all_faults else self._unit(formula)
            verdict = Verdict(formula, False, None, 0.0, unit)
        reason = f"{rule.reason} {self._details(rule, formula, offender)}".strip()
        remedy = rule.remedy or None
        verdict = replace(verdict, rule=rule.name, rules=tuple(dict.fromkeys(names)))
        return replace(verdict, reason=reason, remedy=remedy, offender=offender)

    def _graded(self, formula: Node, accepted: bool) -> Verdict:
        classes = self._facts.classes_of_feature(formula)
        grade, notes = _grade(classes), self._notes(formula, classes)
        concept = next(iter(self._facts.concepts(formula)), None) if grade == "named" else None
        score = 1.0 if grade == "named" else _score(formula)
        return Verdict(formula, accepted, grade, score, self._unit(formula), concept, notes=notes)

    def _broken(self, formula: Node) -> list[tuple[Rule, Node]]:
        """The broken rules, each with a part: the most serious rule and its smallest part first."""
        found = [(self._facts.classes_of(part, formula), part) for part in walk(formula)]
        found.append((self._facts.classes_of_feature(formula), formula))
        broken = []
        for classes, part in found:
            iris = sorted(classes & self._rules.keys())
            # A subclass of a ban also counts as a rule. The ban itself is the one to name.
            top = min((self._depths.get(iri, 0) for iri in iris), default=0)
            iris = [iri for iri in iris if self._depths.get(iri, 0) == top]
            broken += [(self._rules[iri], part) for iri in self._facts.queries.most_specific(iris)]
            if NON_INTERPRETABLE in classes and not iris:
                broken.append((UNNAMED_RULE, part))
        return sorted(
            broken, key=lambda b: MILD_RULES.index(b[0].iri) if b[0].iri in MILD_RULES else -1
        )

    def _details(self, rule: Rule, formula: Node, offender: Node) -> str:
        quantity = self.inference.quantity(formula)
        if rule.iri == UNKNOWN_COLUMN:
            columns = map(Column, columns_of(formula))
            every = [c for c in columns if self.inference.quantity(c).scale == "unknown"]
            unknown = [*map(Column, self.inference.unknown_columns(formula))] or every
            return f"Unknown: {', '.join(map(to_infix, unknown))}."
        if rule.iri == UNNAMED_UNIT and self._facts.concepts(formula):
            return f"{hides('It', quantity.hidden)}."
        if rule.iri == UNNAMED_UNIT:
            wanted = "concept" if self.min_grade == "named" else "unit"
            return f"The graph names no {wanted} for this formula, which is {quantity.words()}."
        if rule.iri == UNCONVERTED and (lacking := self._unconverted(formula)):
            return f"{lacking.reason}."
        if rule.iri == KGFE + "SetsOlderBorrowersApart":
            return f"The formula cuts at an age of about {self.older_borrowers.cut(formula)}."
        if rule.iri == KGFE + "UsesProtectedAttribute":
            attributes = _listed(self._facts.attributes(offender) - self.protection.allowed)
            used = to_infix(offender)
            if attributes not in ("", used.strip("`").lower().replace("_", " ")):
                used += f" ({attributes})"
            return f"The formula uses {used}{self._matched_by(offender)}."
        faults = [fault for fault in quantity.all_faults if fault.node == offender]
        if faults and str(faults[0]) and rule.iri.startswith(KGFE):
            return f"In {to_infix(offender)}, {faults[0]}."
        used = f"{to_infix(offender)}{self._matched_by(offender)}"
        return f"The formula uses {used}." if used != to_infix(formula) else ""

    def _matched_by(self, node: Node) -> str:
        keys = [key for key in self._facts.keys(node) if key.role != "identifier"]
        names = dict.fromkeys(key.name.rpartition(".")[2] for key in keys)
        return f", which is matched by {' and '.join(names)}" if names else ""

    def _notes(self, formula: Node, classes: frozenset[str]) -> tuple[str, ...]:
        notes = ["Uses a person's age."] if USES_AGE in classes else []
        if (factor := self.inference.quantity(formula).hidden) != 1:
            written = self.inference.written_out(formula)
            advice = f" Write {to_infix(written)}." if written != formula else ""
            notes.append(f"{hides('It', factor)}.{advice}")
        if self.protection.allowed:
            used = {name for part in walk(formula) for name in self._facts.attributes(part)}
            if used:
                notes.append(f"Uses {_listed(used)}, which is protected and was allowed.")
        return tuple(notes)

    def _unit(self, formula: Node) -> str | None:
        unit = self.inference.unit(formula)
        return unit.text if unit else None


def _grade(classes: frozenset[str]) -> Grade:
    """The highest grade that HermiT proved. It is an error if it proved none."""
    for grade in reversed(GRADES):
        if GRADE_CLASSES[grade] in classes:
            return grade
    raise ReasonerError("HermiT proved no grade: the axioms in reasoner/ are missing or damaged.")


def _score(formula: Node) -> float:
    """Interpretability from 0 to 1, of a formula that the graph has no name for."""
    calls = [part for part in walk(formula) if isinstance(part, Call)]
    obscurity = sum(OPERATORS[part.operator].obscurity for part in calls)
    return round(0.9**formula.depth * 0.93**obscurity, 3)


def _listed(attributes: set[str]) -> str:
    return " and ".join(sorted(attribute.replace("_", " ") for attribute in attributes))
