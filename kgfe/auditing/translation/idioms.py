"""Idioms that break a rule when they are read word for word, and are sound as a whole."""

from kgfe.auditing.translation.catalog import Catalog
from kgfe.auditing.translation.lineage import Note, StandIn, Truncated
from kgfe.auditing.translation.time_phrases import DAYS
from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.formula import Call, Column, Constant, Node, call, columns_of

RUNNING, CROSS_FITTED, AS_TEXT = map(StandIn, ["running total", "cross-fitting", "cast to text"])
DAY_COUNT = StandIn("count of a period's days")


def as_meant(node: Node, notes: frozenset[Note], catalog: Catalog) -> tuple[Node, StandIn] | None:
    """What the formula is judged as, if it is such an idiom."""
    match node:
        case Call("-", (Call("sum_over", (Column(name) as own, window)), same)) if own == same:
            if RUNNING in notes and catalog.stated.get(name) == "Target":
                return call("sum_over", catalog.earlier(own), window), CROSS_FITTED
        case Call("/", (above, below)) if _is_day_count(_as_days(below)):
            return call("/", _as_days(above), _as_days(below)), DAY_COUNT
        case Call("*", args) if Truncated(DAYS["month"]) in notes and all(map(columns_of, args)):
            if (found := call("*", *map(_as_days, args))) != node:  # As in DAY(LAST_DAY(d)).
                return found, DAY_COUNT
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


def _as_days(node: Node) -> Node:
    """The number of a day in its month or year, as a length of time."""
    is_day = isinstance(node, Call) and node.operator in ("day", "day_of_year")
    return Call("-", node.args * 2) if isinstance(node, Call) and is_day else node


def _is_day_count(node: Node) -> bool:
    return isinstance(node, Call) and node.operator == "-" and node.args[0] == node.args[1]
