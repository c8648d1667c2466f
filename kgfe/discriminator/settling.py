"""Settles what uncertain columns mean by how code uses them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from kgfe.discriminator.algebra.aggregates import CALENDAR_PARTS
from kgfe.discriminator.algebra.coefficients import added_terms, is_linear
from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.discriminator.unit_inference import Inference
from kgfe.formula import Call, Column, Node, columns_of, to_infix, walk
from kgfe.knowledge.columns import GroundedColumn, Grounding
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.lexicon import is_ours
from kgfe.knowledge.grounding.noun_phrases import sentence
from kgfe.knowledge.grounding.role_words import ranking
from kgfe.knowledge.grounding.stated_units import closing_words

MAX_TRIALS = 200
NOMINAL = frozenset({"code", "type"})
PERIODS = ("DayOfMonth", "DayOfWeek", "WeekOfYear", "MonthOfYear", "QuarterOfYear")
SIZED = frozenset({"amount", "value", "total", "sum", "balance", "number", "count"})
"""A description with one of these words leaves no doubt about the role."""
OCCASIONS = re.compile(r"(the )?(first|last|latest|next|most recent|earliest|previous)[ _]", re.I)
"""What opens with such a word may be an event, and stand for its date."""


def settled(
    grounding: Grounding,
    formulas: Sequence[Node],
    names: Collection[str],
    dates: Collection[str] = (),
) -> Grounding:
    """The grounding, with the readings of these columns that the formulas call for.

    A reading is taken if it makes a formula sound, and no sound formula faulty. The code treats
    `dates` as dates.
    """
    inference, trials = Inference(grounding), 0
    for formula in formulas:
        if _is_sound(formula, inference):
            continue
        for found in _readings(formula, inference, names, dates):
            if (trials := trials + 1) > MAX_TRIALS:
                return grounding
            trial = Inference(changed := replace(grounding, columns=grounding.columns | found))
            touched = (f for f in formulas if not inference.quantity(f).columns.isdisjoint(found))
            if _is_sound(formula, trial) and all(
                _is_sound(other, trial) for other in touched if _is_sound(other, inference)
            ):
                grounding, inference = changed, trial
                break
    return grounding


def _is_sound(formula: Node, inference: Inference) -> bool:
    return not (inference.quantity(formula).all_faults or inference.unknown_columns(formula))


def _readings(
    formula: Node, inference: Inference, names: Collection[str], dates: Collection[str]
) -> Iterator[dict[str, GroundedColumn]]:
    """Other roles for the formula's uncertain columns, then scales for those that have none."""
    grounding = inference.table.grounding
    own = [grounding.columns[name] for name in columns_of(formula) if name in names]
    columns = {column.name: column for column in own if _is_open(column)}
    if times := {n: _as_date(c) for n, c in columns.items() if n in dates and _may_be_date(c)}:
        yield times
    calls = [part for part in walk(formula) if isinstance(part, Call)]
    if roles := {each.name: each for call in calls for each in _roles(call, columns, inference)}:
        yield roles
    if amounts := _as_amounts(columns):
        yield amounts | roles
    if "ScalesUnknown" not in inference.quantity(formula).facts:
        return
    for ratios in ("dimensionless", "percent"):
        scales = {}
        for name, column in columns.items():
            if column.unit and (text := column.unit_like):
                unit = grounding.graph.unit(text if column.unit.dimension else ratios)
                scales[name] = column.because(f"the code fits {unit}", unit=unit, unit_like=None)
        if scales:
            yield roles | scales


def _may_be_date(column: GroundedColumn) -> bool:
    said = sentence(column.description)
    is_amount = said.has(SIZED) or said.head in said.plurals
    return column.role not in ("time", "identifier") and not (is_amount or _is_numbered(column))


def _as_date(column: GroundedColumn) -> GroundedColumn:
    bare = replace(column, concept=None, unit=None, unit_like=None)
    return bare.because("the code treats it as a date", role="time")


def _as_amounts(columns: dict[str, GroundedColumn]) -> dict[str, GroundedColumn]:
    """Ordered codes as scores, and described columns of unknown meaning as amounts."""
    amounts = {}
    for name, column in columns.items():
        said = sentence(column.description)
        if column.role == "category" and ranking(column.description) and not said.has(NOMINAL):
            amounts[name] = column.because("the code counts its steps", role="score", concept=None)
        elif column.role == "unknown" and _names_something(column):
            # In the singular and with nothing like a unit, it is more often a label.
            if said.plurals & {said.head, *said.words[:2]} or "the number" in column.description:
                amounts[name] = column.because("the code uses it as a count", role="count")
            elif closing_words(column.description) or said.has(SIZED - {"number"}):
                amounts[name] = column.because("the code uses it as an amount", role="measure")
    return amounts


def _names_something(column: GroundedColumn) -> bool:
    words = w.stems(w.split(column.description))
    return len(words) > 1 and w.OPAQUE.isdisjoint(words)


def is_guessed(column: GroundedColumn) -> bool:
    """Whether it states no unit, and only loose words make it a measure or a score."""
    return column.role in ("measure", "score") and _is_open(column) and _is_doubtful(column)


def _is_open(column: GroundedColumn) -> bool:
    """Whether nobody stated its unit or role, and no ban hangs on its concept."""
    is_stated = column.unit_in_words or column.declared & {"role", "unit", "concept"}
    return not is_stated and (column.concept is None or is_ours(column.concept))


def _roles(
    node: Call, columns: dict[str, GroundedColumn], inference: Inference
) -> Iterator[GroundedColumn]:
    """A condition is a flag. What meets a date, a part of one or a count is one too."""
    meets = is_linear(node) or unit_rule(node) == "comparison"
    operands = list(added_terms(node)) if meets else node.args
    own = [columns[a.name] for a in operands if isinstance(a, Column) and a.name in columns]
    doubtful = [column for column in own if _is_doubtful(column)]
    has_period = any(each.role == "calendar" and not _is_numbered(each) for each in doubtful)
    if node.operator == "-" and len(doubtful) == 2 and has_period:
        for each in doubtful:
            bare = replace(each, concept=None, unit=None, unit_like=None)
            yield bare.because("the code takes one period from another", role="time")
        return
    for column in own:
        is_test = node.operator == "if" and node.args[0] == Column(column.name)
        if column.role == "unknown" and (is_test or unit_rule(node) == "logic"):
            yield column.because("the code uses it as a condition", role="flag")
        if node.operator in CALENDAR_PARTS and column.role == "unknown":
            yield column.because(f"the code takes its {node.operator}", role="time")
        for other in operands if meets else ():
            if other != Column(column.name) and (found := _like(column, other, inference)):
                yield found.because(f"the code sets it against {to_infix(other)}")
                break


def _like(column: GroundedColumn, other: Node, inference: Inference) -> GroundedColumn | None:
    """The column in the role of another operand, if its words allow that."""
    quantity, graph = inference.quantity(other), inference.table.graph
    said, bare = sentence(column.description), replace(column, unit_like=None, concept=None)
    is_plural, is_doubtful = said.head in said.plurals, _is_doubtful(column)
    may_be_dated = not (is_plural or _is_numbered(column)) and (is_doubtful or _is_occasion(column))
    if quantity.role == "time" and may_be_dated:
        return replace(bare, role="time", unit=None)
    if not is_doubtful:
        return None
    if quantity.role == "calendar" and column.role in ("calendar", "unknown"):
        return replace(bare, role="calendar", concept=graph.concepts.get(quantity.origin))
    if quantity.role in ("count", "flag") and said.plurals & {said.head, *said.words[:1]}:
        return replace(bare, role="count", unit=graph.unit("count"))
    is_silent = _names_something(column) and not closing_words(column.description)
    is_stated = not any(_is_open(inference.table.grounding.columns[n]) for n in quantity.columns)
    is_measure = quantity.scale == "amount" and quantity.role in ("measure", "money", "ratio")
    # What is named in the plural is counted or paid, and `km + visits` is a fault either way.
    if is_silent and is_stated and is_measure and not (is_plural and column.unit):
        return replace(bare, role=quantity.role, unit=quantity.measure)
    return None


def _is_numbered(column: GroundedColumn) -> bool:
    """Whether it is a part of the calendar. "Month of the first payment" may as well be a date."""
    said = re.search(r"\d|^\w+ of (the )?(week|month|year)|\bnumber\b", column.description, re.I)
    is_vague = column.concept is None and "year" not in w.split(column.description)
    is_period = (is_vague or any(map(column.is_a, PERIODS))) and not said
    return column.role == "calendar" and not is_period


def _is_doubtful(column: GroundedColumn) -> bool:
    """Whether its role is a guess: from its name, a noun in passing or one of several senses."""
    if not column.description or _is_sized(column):
        return False
    if column.role == "calendar":
        return column.concept is None or not _is_numbered(column)
    has_no_dimension = column.role == "measure" and column.concept is None
    return has_no_dimension or not column.role_in_words


def _is_occasion(column: GroundedColumn) -> bool:
    """Whether it may be an event, as "Latest deposit" may and "Latest credit rating" may not."""
    is_rated = column.role == "score" or (column.role == "category" and column.concept)
    texts = (column.description, column.name.rpartition(".")[2])
    return not (is_rated or _is_sized(column)) and any(map(OCCASIONS.match, texts))


def _is_sized(column: GroundedColumn) -> bool:
    return not SIZED.isdisjoint(w.stems(w.split(column.description)))
