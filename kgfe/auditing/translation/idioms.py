"""Idioms that break a rule when they are read word for word, and are sound as a whole."""

from kgfe.auditing.translation.catalog import Catalog
from kgfe.auditing.translation.lineage import Note, StandIn
from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.formula import Call, Column, Constant, Node, call

RUNNING, CROSS_FITTED, AS_TEXT = map(StandIn, ["running total", "cross-fitting", "cast to text"])


def as_meant(node: Node, notes: frozenset[Note], catalog: Catalog) -> tuple[Node, StandIn] | None:
    """What the formula is judged as, if it is such an idiom."""
    match node:
        case Call("-", (Call("sum_over", (Column(name) as own, window)), same)) if own == same:
            if RUNNING in notes and catalog.stated.get(name) == "Target":
                return call("sum_over", catalog.earlier(own), window), CROSS_FITTED
        case Call("+", (Call("*", _) as years, Call("month", (date,)))):
            if (months := _over(years, call("year", date))) == Constant(12.0):
                return call("/", call("-", date, 0), 30.4375), StandIn("count of months")
            if months == Constant(100.0):
                return date, StandIn("year and month")
        case Call("/", (Call("+", terms), Call("+", sizes))):
            for count, weight in (sizes, sizes[::-1]):
                for total, pull in (terms, terms[::-1]):
                    if prior := _over(pull, weight):  # A mean that is shrunk towards a prior.
                        mean = _over(total, count) or call("/", total, count)
                        if count.kinds and isinstance(weight, Constant):
                            return call("coalesce", mean, prior), StandIn("smoothing")
    return None


def calendar_band(node: Node) -> Node | None:
    """The part of a date in `(month(t) - 1) / 3`. Rounded, that is a coarser part: the quarter."""
    match node:
        case Call("+" | "-" | "/", (inner, Constant())):
            return inner if unit_rule(inner) == "calendar_part" else calendar_band(inner)
    return None


def _over(product: Node, factor: Node) -> Node | None:
    """The other factor of a product."""
    if isinstance(product, Call) and product.operator == "*" and factor in product.args:
        return product.args[product.args[0] == factor]
    return None
