"""Checks two sums of money against what their descriptions say beyond the unit.

That is the span of time that an amount covers, and which of a table's currencies it is in.
"""

import re

from kgfe.discriminator.algebra.factors import Factors
from kgfe.discriminator.algebra.quantity import Fault, Quantity, unit_rule
from kgfe.discriminator.algebra.tolerances import is_decimal, is_period, near
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.formula import Call, Column, Node, to_infix, walk
from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.grounding.money_words import currency_side, span_of, subject_of
from kgfe.knowledge.grounding.noun_phrases import sentence
from kgfe.knowledge.units.unit import MONEY, TIME

EXCHANGE_RATE = re.compile(
    r"^(\w+ ){0,2}(?i:(exchange|fx) rate|rate of exchange|rate that converts .*currency)"
    r"|\b(per|of one) (1 |one )?unit of [\w' ]*currency\b|\bcurrency( units)? per [A-Z]{3}\b"
)
PER_PAYMENT = re.compile(r"\b(per|each) (instal+ment|pay(ment|check| period)|billing)\b", re.I)
FREQUENCY = re.compile(r"frequency|\bnumber of \w+ments (per|a) year", re.I)


def unlike_bases(node: Call, algebra: Algebra) -> Fault | None:
    """The fault of setting totals of different spans, or two currencies, against each other."""
    meets = node.operator in ("+", "-", "/") or unit_rule(node) == "comparison"
    if meets and len(node.args) == 2 and (detail := _currency_clash(node, algebra)):
        return Fault("CurrenciesDiffer", node, (), detail)
    terms = [term for arg in node.args if meets and (term := _term(arg, algebra))]
    if len(terms) != 2:
        return None
    (one, k), (other, j) = terms
    if node.operator == "/":
        detail = _per_payment(one, other, algebra) or _per_payment(other, one, algebra)
        return Fault("PeriodsDiffer", node, (), detail) if detail and k == j else None
    spans = [span_of(column.description) for column in (one, other)]
    if not (spans[0] and spans[1] and one.unit == other.unit):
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


def converted_on_one_side(node: Call, algebra: Algebra) -> Fault | None:
    """The fault of `cents + cents / 100`, where the 100 is no weight."""
    sides = [Factors.of(arg, algebra.quantity) for arg in node.args if node.operator in ("+", "-")]
    constants = [k for side in sides for k in side.constants]
    parts = [part for side in sides for part, _ in side.parts]
    if len(constants) != 1 or len(parts) != 2 or any(part.rescalings for part in parts):
        return None
    unit = parts[0].measure
    is_stored_alike = unit.currency and unit == parts[1].measure
    if is_stored_alike and constants[0] != 1 and near(constants[0], unit.scale or 0, 1e-9):
        return Fault("ScalesDiffer", node, (), f"both are in {unit}, and only one is converted")
    return None


def exchanged(node: Call, algebra: Algebra) -> Quantity | None:
    """Money times or over a rate of exchange whose two currencies are not both named."""
    known = algebra.table.grounding.columns
    for i in {"*": (1, 0), "/": (1,)}.get(node.operator, ()):
        rate, money = algebra.quantity(node.args[i]), algebra.quantity(node.args[1 - i])
        if money.role != "money" or len(rate.columns) != 1 or rate.all_faults:
            continue
        said = known[n].description if (n := min(rate.columns)) in known else ""
        is_price = len(rate.measure.dimension) == 1 and " currency per " not in said
        is_backward = is_price and node.operator == "/"
        if EXCHANGE_RATE.search(said) and not (rate.measure.dimension[1:] or is_backward):
            unit, own = algebra.table.graph.unit, money.measure.currency or MONEY
            measure = (
                money.measure / unit(own) * unit((is_price and rate.measure.currency) or MONEY)
            )
            return money._replace(measure=measure, columns=money.columns | rate.columns)
    return None


def _per_payment(one: GroundedColumn, other: GroundedColumn, algebra: Algebra) -> str | None:
    """Says so if a payment, whose frequency is a column, stands against an amount per period."""
    is_timed = [c.unit and c.unit.factor and TIME in dict(c.unit.dimension) for c in (one, other)]
    if is_timed[0] or not is_timed[1] or not PER_PAYMENT.search(one.description):
        return None
    columns = algebra.table.grounding.columns.values()
    how = next((c.name for c in columns if FREQUENCY.search(c.description)), None)
    return how and f"{one.name} covers a period that varies with {how}, and {other.name} does not"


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


def _currency_clash(node: Call, algebra: Algebra) -> str | None:
    """Says so if one operand is in each row's own currency, and the other in a common one."""
    left, right = (_unexchanged(arg, algebra) for arg in node.args)
    sides = [set(map(_side, columns)) for columns in (left, right)]
    if sides not in ([{"own"}, {"common"}], [{"common"}, {"own"}]):
        return None
    one, other = left[0], right[0]
    if node.operator == "/" and sentence(one.description).head == sentence(other.description).head:
        return None  # One sum in two currencies gives the rate of exchange.
    return f"{one.name} and {other.name} are described as being in different currencies"


def _unexchanged(node: Node, algebra: Algebra) -> list[GroundedColumn]:
    """The columns of a sum of money, unless a column or constant may pick or change a currency."""
    quantity, known = algebra.quantity(node), algebra.table.grounding.columns
    columns = [known[name] for name in sorted(quantity.columns) if name in known]
    if quantity.role != "money" or any(column.role not in ("money", "time") for column in columns):
        return []
    products = (part for part in walk(node) if unit_rule(part) in ("product", "quotient"))
    constants = [k for part in products for k in Factors.of(part, algebra.quantity).constants]
    if not all(is_decimal(k) or is_period(k) for k in constants):
        return []
    return [column for column in columns if column.role == "money"]


def _side(column: GroundedColumn) -> str | None:
    is_named = column.unit and column.unit.currency not in (None, MONEY)
    return "common" if is_named else currency_side(column.description)
