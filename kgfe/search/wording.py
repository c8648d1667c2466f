"""Gives each feature a name and a sentence that explains it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.unit_inference import Inference
from kgfe.discriminator.verdict import Verdict
from kgfe.features import Feature, name_for, unique
from kgfe.formula import (
    OPERATORS,
    Call,
    Column,
    Constant,
    Node,
    columns_of,
    is_shape,
    is_window,
    reads_events,
    substitute,
    to_infix,
    to_words,
    walk,
)
from kgfe.formula.links import table_of, tables_of
from kgfe.formula.operators import Fitted, Key
from kgfe.formula.tree import is_single, outside_windows, shape_of
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.concepts import Concept
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.unit_words import in_unit
from kgfe.search.short_names import Idioms
from kgfe.search.window_words import Reader, WindowWords

MAX_LABEL = 70
UNSPOKEN_UNITS = re.compile(r"count$|dimensionless$|money\b")
SPELT_UNITS = ("year", "month", "week", "day", "hour", "minute", "second", "degree", "mile")
ASIDE = re.compile(r"[,;:]\s|\s[(\[]|\.(?:\s|$)|\n")
DIGEST = re.compile(r"_[0-9a-f]{4}$")
"""How `name_for` ends a name that it had to cut."""
LETTERS = "XYZUVWPQRSTKLMNBCDEFGH"
"""Not A or I, which read as words."""
SCALING = {"*": "times", "/": "divided by"}
BETWEEN = {"+": "plus", "-": "minus", **SCALING}
JOINTS = {"*": "and", "and": "and", "or": "or"}
YES_OR_NO = ("comparison", "equality", "presence", "logic")
NEVER_MISSING = ("presence", "shape", "fallback")


class Wording:
    """A part of a formula that one of the `verdicts` knows as a concept is called by that name.

    So is the operand of a window or of a shape, if the graph knows it.
    """

    def __init__(self, grounding: Grounding, verdicts: Iterable[Verdict] = ()) -> None:
        self._grounding = grounding = grounding.merged
        self._graph = graph = grounding.graph
        self._concepts = {
            _unclipped(each.formula): concept
            for each in verdicts
            if not reads_events(each.formula) and (concept := worded_concept(each, graph))
        }
        labels = {name: _label(column, grounding) for name, column in grounding.columns.items()}
        sharing = Counter((table_of(name, grounding.links), labels[name]) for name in labels)
        self._labels = {
            name: label
            if sharing[table_of(name, grounding.links), label] < 2
            else f"{label} ({name})"
            for name, label in labels.items()
        }

    def feature(self, verdict: Verdict, suggested_name: str | None = None, **known: Any) -> Feature:
        """The verdict's formula as a named and explained feature, with any other fields `known`."""
        return Feature(
            self.name(verdict, suggested_name),
            verdict.formula,
            unit=verdict.unit,
            concept=concept.name if (concept := self._concept(verdict)) else None,
            grade=verdict.grade,
            score=verdict.score,
            verdict="accepted" if verdict.accepted else "rejected",
            rule=verdict.rule,
            explanation=self.explain(verdict),
            notes=(*verdict.notes, *filter(None, [verdict.reason])),
            **known,
        )

    def name(self, verdict: Verdict, suggested: str | None = None) -> str:
        """The concept's, or a language model's if it has a letter, or the formula spelt out."""
        concept, node = worded_concept(verdict, self._graph), _unclipped(verdict.formula)
        if concept and not is_window(node):
            tables = tables_of(columns_of(node), self._grounding.links) * reads_events(node)
            return name_for(verdict.formula, " from ".join([concept.name, *tables[:1]]))
        if suggested and any(map(str.isalpha, suggested)):
            return name_for(verdict.formula, suggested)
        node = node if node.size else verdict.formula
        self._learn_parts(node)
        is_test = partial(_is_test, grounding=self._grounding)
        idioms = Idioms(self._grounding, is_test, partial(self._by_concepts, field="name"))
        name = name_for(idioms(node := self._by_concepts(node, "name")))
        if DIGEST.search(name) and len(name) > 40 and not reads_events(node):
            inputs = [name_for(Column(each)) for each in columns_of(node)]
            return name_for(node, " ".join([*inputs, "combined"]))
        return name

    def explain(self, verdict: Verdict, letters: Iterator[str] | None = None) -> str:
        """The feature's sentences, in which each of the `letters` stands for one step only."""
        node, concept = verdict.formula, worded_concept(verdict, self._graph)
        letters = letters or (letter for letter in LETTERS if letter not in self._labels)

        def tell(part: Node) -> str:
            return _Sentence(self._grounding, self._labels, self._by_concepts, letters).of(part)

        self._learn_parts(node)
        if verdict.concept and verdict.concept.history and reads_events(node):
            told = f"{verdict.concept.label}: {tell(node)}. {verdict.concept.meaning}"
        elif concept is None or is_window(_unclipped(node)):
            meaning = concept.meaning if concept else ""
            told = f"{tell(self._by_concepts(node, 'label'))}. {meaning}"
        elif _unclipped(node).depth > 2 or _unclipped(node).size > 3:
            how = _in_symbols(_unclipped(node), tell, letters)
            if isinstance(node, Call) and node.operator == "clip":
                how += tell(Call("clip", (Column(""), *node.args[1:])))
            told = f"{concept.label}{how}. {concept.meaning}"
        else:
            told = f"{concept.label}: {tell(node)}. {concept.meaning}"
        headers = (re.escape(n) for n in columns_of(node) if self._labels.get(n, n) == n)
        opens_with_header = not concept and any(re.match(rf"{h}(?!\w)", told) for h in headers)
        told = (told if opens_with_header else _capital(told)).strip()
        return " ".join(
            [told, *(() if concept else self._definitions(node, letters)), *self._delays(node)]
        )

    def brief(self, node: Node) -> str:
        """A short name, or "" if it has none. A shape goes by its operands."""
        self._learn_parts(node)
        if is_shape(node):
            names = list(map(self.brief, node.args[: len(shape_of(node).axes)]))
            return " with ".join(names) if all(names) else ""
        sentence = _Sentence(self._grounding, self._labels, self._by_concepts, iter(LETTERS))
        name = sentence.read(self._by_concepts(node, "label"))
        return "" if node.size and (sentence.steps or len(name) > MAX_LABEL) else name

    def unit(self, node: Node) -> str:
        """The unit to write after a value of the formula, with its space. A count has none."""
        unit = self._inference.unit(node)
        if not unit or not unit.text or UNSPOKEN_UNITS.match(unit.text):
            return ""
        if not unit.dimension and unit.factor == 1 and len(unit.terms) > 1:
            return ""
        text = unit.text.replace("**", "^") + "s" * (unit.text in SPELT_UNITS)
        return f" {text}" if unit.scale == 1 else f" (in {text.replace('*', ' ', 1)})"

    def _definitions(self, node: Node, letters: Iterator[str]) -> list[str]:
        """The sentences of the named formulas that are called by name within this one."""
        if not isinstance(node, Call) or is_window(node):
            return []
        told = []
        for arg in node.args:
            named = arg in self._concepts and self._named(arg)
            told += [self.explain(named, letters)] if named else self._definitions(arg, letters)
        return list(dict.fromkeys(told))

    def _named(self, node: Node) -> Verdict | None:
        """A verdict that only says which concept the formula is, if the graph knows it."""
        if not node.size or not (matches := self._inference.matches(node)):
            return None
        unit = found.text if (found := self._inference.unit(node)) else None
        return Verdict(node, True, "named", 1, unit, matches[0].concept)

    def _concept(self, verdict: Verdict) -> Concept | None:
        """The formula's own, or that of the named formula of which it is the shape."""
        node = verdict.formula
        if is_single(node):
            verdict = self._named(node.args[0]) or verdict
        return verdict.concept

    def _delays(self, node: Node) -> list[str]:
        links = self._grounding.links
        return [
            f"{'Earlier rows' if links[table].own else f'Rows of {table}'} count only once "
            f"{links[table].delay} old."
            for table in tables_of(columns_of(node), links)
            if links[table].delay
        ]

    @cached_property
    def _inference(self) -> Inference:
        return Inference(self._grounding)

    def _learn_parts(self, node: Node) -> None:
        """Looks up the concepts of the row formulas that the windows and the shapes read."""
        outer = [part for part in walk(node) if is_window(part) or is_shape(part)]
        for part in (each for root in outer for each in walk(root) if each.size):
            named = None if reads_events(part) else self._named(part)
            if named and (concept := worded_concept(named, self._graph)):
                self._concepts.setdefault(part, concept)

    def _by_concepts(self, node: Node, field: str) -> Node:
        """A window is left whole, since its columns tell which table it reads."""
        concept = self._concepts.get(node)
        if concept and getattr(concept, field) not in self._grounding.columns:
            return Column(getattr(concept, field))
        if not isinstance(node, Call) or is_window(node):
            return node
        return Call(node.operator, tuple(self._by_concepts(arg, field) for arg in node.args))


def worded_concept(verdict: Verdict, graph: KnowledgeGraph) -> Concept | None:
    """The verdict's concept, with a name, label and meaning that are true of the formula's unit.

    None if its label cannot be, and for a calendar part or a distance, whose columns say more.
    """
    concept = verdict.concept
    if concept is None or not concept.formulas:
        return None
    unit = graph.find_unit(verdict.unit) if verdict.unit else None
    spaced = name_for(verdict.formula, concept.name).replace("_", " ")
    name, label, meaning = (
        in_unit(text, concept, unit, graph) for text in (spaced, concept.label, concept.meaning)
    )
    if label is None:
        return None
    name = concept.name if name == spaced else name or label
    return replace(concept, name=name, label=label, meaning=meaning or "")


def free_name(feature: Feature, taken: Sequence[str]) -> str:
    """A second feature of one concept is told apart by its formula, which says more than "_2"."""
    is_free = unique(feature.name, taken) == feature.name
    return feature.name if is_free else unique(name_for(_unclipped(feature.formula)), taken)


def _in_symbols(node: Node, tell: Callable[[Node], str], letters: Iterator[str]) -> str:
    """A long formula, with a letter for each input. One with aggregates only has them listed."""
    if reads_events(node):
        parts = [n for n in outside_windows(node) if is_window(n) or isinstance(n, Column)]
        *others, last = map(tell, dict.fromkeys(parts))
        return f", from {', '.join(others)}{' and ' * bool(others)}{last}"
    symbols = {name: Column(x) for name, x in zip(columns_of(node), letters, strict=False)}
    legend = "; ".join(f"{x.name} is {tell(Column(name))}" for name, x in symbols.items())
    return f": {to_infix(substitute(node, symbols))}, where {legend}"


def gives_yes_or_no(node: Node) -> bool:
    if isinstance(node, Call) and node.operator == "*":
        return all(map(gives_yes_or_no, node.args))
    return isinstance(node, Call) and OPERATORS[node.operator].unit_rule in YES_OR_NO


def _is_test(node: Node, grounding: Grounding) -> bool:
    """Whether it gives yes or no, or is a flag."""
    column = grounding.columns.get(node.name) if isinstance(node, Column) else None
    return column.role == "flag" if column else gives_yes_or_no(node)


class _Sentence:
    """Letters stand for the inner steps, since brackets in prose cannot be read."""

    def __init__(
        self,
        grounding: Grounding,
        labels: dict[str, str],
        by_concepts: Callable[[Node, str], Node],
        letters: Iterator[str],
    ) -> None:
        self.grounding, self.labels, self.by_concepts = grounding, labels, by_concepts
        self.letters = letters
        self.steps: dict[Node, str] = {}

    def of(self, root: Node) -> str:
        sentence, told = self.read(root), list[str]()
        while len(told) < len(self.steps):
            node, letter = list(self.steps.items())[len(told)]
            told.append(f"{letter} is {self.read(node)}")
        return f"{sentence}, where {'; '.join(told)}" if told else sentence

    def read(self, node: Node) -> str:
        if not isinstance(node, Call):
            return to_words(node, self.labels)
        if window := self._window(node):
            return window.phrase()
        if gives_yes_or_no(node):
            told = f"whether {self.condition(node)}"
            return told + self._gaps(node) if node.operator == "*" else told
        return (
            self._with_constants(node)
            or self._chosen(node)
            or self._of_windows(node)
            or self._plain(node)
        )

    def brief(self, node: Node) -> str:
        return self.read(self._short(node))

    def condition(self, node: Node) -> str:
        """The condition as a statement."""
        if not (isinstance(node, Call) and gives_yes_or_no(node)):
            return f"{self.brief(node)} is true"
        if node.operator == "not":
            return f"it is not so that {self._joined(node.args[0], 'not')}"
        if joint := JOINTS.get(node.operator):
            return f" {joint} ".join(self._joined(arg, joint) for arg in node.args)
        return self._spelt(node).removeprefix("whether ")

    def _joined(self, node: Node, joint: str) -> str:
        """A condition that has another joint gets a letter."""
        own = JOINTS.get(node.operator, joint) if isinstance(node, Call) else joint
        is_open = own != joint or (isinstance(node, Call) and node.operator == "not")
        return self.condition(self._short(node) if is_open else node)

    def _with_constants(self, node: Call) -> str | None:
        first, *rest = node.args
        if any(arg.size for arg in rest):
            return None
        match node.operator, rest:
            case "clip", (low, high):
                return f"{self.read(first)}, held between {self.read(low)} and {self.read(high)}"
            case "coalesce", (fill,):
                is_part = isinstance(first, Call) and not is_window(first)
                gap = "that cannot be computed" if is_part else "that is missing"
                return f"{self.read(first)}, or {self.read(fill)} if {gap}"
            case "*" | "/", (Constant() as factor,) if first.size:
                return f"{self.read(first)}, all {SCALING[node.operator]} {self.read(factor)}"
        return None

    def _chosen(self, node: Call) -> str | None:
        match node.operator, node.args:
            case "hinge", (Constant() as knot, value):
                return f"how far {self.brief(value)} falls short of {self.read(knot)}"
            case "only_if", (value, test):
                return f"{self.brief(value)} if {self.condition(test)}, else missing"
            case "if", (test, then, otherwise):
                return f"{self.brief(then)} if {self.condition(test)}, else {self.brief(otherwise)}"
            case "*", sides if sum(map(gives_yes_or_no, sides)) == 1:
                amount, test = sorted(sides, key=gives_yes_or_no)
                amount = self._short(amount)
                gaps = self._gaps(amount, test)
                return f"{self.read(amount)} if {self.condition(test)}, else zero{gaps}"
        return None

    def _of_windows(self, node: Call) -> str | None:
        """Two aggregates, or one and a column, are told in one breath."""
        windows = [self._window(arg) for arg in node.args]
        are_whole = all(
            window or not arg.size for window, arg in zip(windows, node.args, strict=True)
        )
        if node.operator not in BETWEEN or not any(windows) or not are_whole:
            return None
        (first, second), (one, other) = node.args, windows
        if one and other:
            is_same = (one.window.operator, one.window.args[0]) == (
                other.window.operator,
                other.window.args[0],
            )
            is_timed = one.link.time and one.window.operator != "value_ago"
            told = (
                f"the same {other.when('before it', alone=True)}"
                if is_same and is_timed
                else other.phrase(again=len(one.window.args) > 1 and bool(one.link.time))
            )
        else:
            told = self.read(second)
        return f"{self.read(first)}{',' * bool(one)} {BETWEEN[node.operator]} {told}"

    def _plain(self, node: Call) -> str:
        operator, words = OPERATORS[node.operator], self._spelt(node)
        if is_shape(node):
            codes = [self.read(arg) for arg in node.args[operator.arity :]]
            how = "with a jump above" if shape_of(node).jumps else "with an entry each for"
            return f"{words}, {how} {' and '.join(codes)}" if codes else words
        if isinstance(operator, Fitted) and operator.takes(Key):
            return f"{words} ({operator.missing})"
        needs_all = operator.variadic and operator.unit_rule != "fallback"
        return f"{words} (missing where any of them is)" if needs_all else words

    def _spelt(self, node: Call) -> str:
        """In the operator's own words. A lone aggregate, cross or plain axis needs no letter."""
        parts = [arg for arg in node.args if isinstance(arg, Call)]
        is_lone = len(parts) == 1 and (
            is_window(parts[0])
            or _is_cross_of_columns(parts[0])
            or (is_shape(node) and parts[0].depth == 1 and len(parts[0].args) <= 3)
        )
        args = [
            Column(self.read(arg)) if arg.size and is_lone else self._short(arg)
            for arg in node.args
        ]
        return to_words(Call(node.operator, tuple(args)), self.labels)

    def _window(self, node: Node) -> WindowWords | None:
        if not (is_window(node) and tables_of(columns_of(node), self.grounding.links)):
            return None
        read = Reader(
            lambda part: self.brief(self.by_concepts(part, "label")),
            lambda part: self.condition(self.by_concepts(part, "label")),
            lambda part: _is_test(part, self.grounding),
        )
        return WindowWords(node, self.grounding, self.labels, read)

    def _gaps(self, *parts: Node) -> str:
        """Zero times a missing value is missing, which "else zero" and "and" do not say."""
        needed = dict.fromkeys(self.brief(each) for part in parts for each in _needed(part))
        return f" (missing where {' or '.join(needed)} is)" if needed else ""

    def _short(self, node: Node) -> Node:
        if node.size and node not in self.steps and (letter := next(self.letters, None)):
            self.steps[node] = letter
        return Column(self.steps[node]) if node in self.steps else node


def _is_cross_of_columns(node: Node) -> bool:
    return isinstance(node, Call) and unit_rule(node) == "key" and node.depth == 1


def _needed(node: Node) -> list[Node]:
    """The columns and aggregates without which the formula has no value."""
    if not isinstance(node, Call) or is_window(node):
        return [] if isinstance(node, Constant) else [node]
    operator, operands = OPERATORS[node.operator], node.args
    if operator.unit_rule == "group_total":
        operands = operands[1:]
    elif operator.unit_rule in NEVER_MISSING or (
        isinstance(operator, Fitted) and operator.takes(Key)
    ):
        operands = ()
    return [column for operand in operands for column in _needed(operand)]


def _unclipped(node: Node) -> Node:
    if not isinstance(node, Call):
        return node
    if node.operator == "clip":
        return _unclipped(node.args[0])
    return Call(node.operator, tuple(map(_unclipped, node.args)))


def _label(column: GroundedColumn, grounding: Grounding) -> str:
    """A lookup's column is told with its table. The window around any other tells of the table."""
    label, table = _meaning(column, grounding.graph), table_of(column.name, grounding.links)
    if table and grounding.links[table].lookup:
        return label if label == column.name else f"{label} (from {table})"
    return column.name.partition(".")[2] if table and label == column.name else label


def _meaning(column: GroundedColumn, graph: KnowledgeGraph) -> str:
    """The description up to its first aside, unless that only lists codes ("1 if ...")."""
    opening = ASIDE.split(column.description.strip())[0]
    if opening[:1].isalpha() and len(opening) <= MAX_LABEL:
        return opening[0].lower() + opening[1:] if opening[1:2].islower() else opening
    # Concepts such as "count" or "category" say less than a header does.
    specific = column.concept and column.concept.label.lower() != column.role
    if column.concept and specific and column.role not in ("time", "category", "flag"):
        return in_unit(column.concept.label, column.concept, column.unit, graph) or column.name
    return column.name


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
