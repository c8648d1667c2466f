"""Checks two sums of money against what their descriptions say beyond the unit.

That is the span of time that a total covers, and which of a table's currencies it is in.
"""

from kgfe.discriminator.algebra.factors import Factors
from kgfe.discriminator.algebra.quantity import Fault, unit_rule
from kgfe.discriminator.algebra.tolerances import is_period, near
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.formula import Call, Column, Node, to_infix
from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.grounding.money_words import currency_side, span_of, subject_of
from kgfe.knowledge.grounding.noun_phrases import sentence
from kgfe.knowledge.units.unit import MONEY


def unlike_bases(node: Call, algebra: Algebra) -> Fault | None:
    """The fault of setting totals of different spans, or two currencies, against each other."""
    meets = node.operator in ("+", "-", "/") or unit_rule(node) == "comparison"
    terms = [term for arg in node.args if meets and (term := _term(arg, algebra))]
    if len(terms) != 2:
        return None
    (one, k), (other, j) = terms
    is_ratio = node.operator == "/"
    is_rate = is_ratio and sentence(one.description).head == sentence(other.description).head
    if k == j and not is_rate and _currencies_differ(one, other):
        detail = f"{one.name} and {other.name} are described as being in different currencies"
        return Fault("CurrenciesDiffer", node, (), detail)
    spans = [span_of(column.description) for column in (one, other)]
    if is_ratio or not (spans[0] and spans[1] and one.unit == other.unit):
        return None
    first, second = (algebra.table.graph.unit(span).factor or 1.0 for span in spans if span)
    if near(first, second) or near(k * first, j * second, 0.05):
        return None
    # One total may be a part of the other, and a constant that is no period is a weight.
    subject, second_subject = (subject_of(column.description) for column in (one, other))
    is_alike = subject <= second_subject or subject >= second_subject
    if is_period(k / j) or (k == j and not is_alike):
        left, right = map(to_infix, map(Column, (one.name, other.name)))
        detail = f"{left} covers {spans[0]} and {right} covers {spans[1]}"
        return Fault("PeriodsDiffer", node, (), detail)
    return None


def _term(node: Node, algebra: Algebra) -> tuple[GroundedColumn, float] | None:
    """The column of money that the node is a multiple of, or the first of a sum of like ones."""
    names = algebra.quantity(node).columns
    if len(names) > 1 and isinstance(node, Call) and node.operator in ("+", "-"):
        terms = [_term(arg, algebra) for arg in node.args]
        spans = {term and (span_of(term[0].description), term[1]) for term in terms}
        return terms[0] if len(spans) == 1 else None
    column = algebra.table.grounding.columns.get(min(names)) if len(names) == 1 else None
    if not (column and column.role == "money"):
        return None
    factors = Factors.of(node, algebra.quantity)
    is_multiple = factors.parts == [(algebra.quantity(Column(column.name)), 1)]
    return (column, factors.coefficient) if is_multiple else None


def _currencies_differ(*columns: GroundedColumn) -> bool:
    """Whether one is in each row's own currency, and the other in a common or a named one."""
    sides = {
        "common"
        if column.unit and column.unit.currency not in (None, MONEY)
        else currency_side(column.description)
        for column in columns
    }
    return sides == {"own", "common"}
