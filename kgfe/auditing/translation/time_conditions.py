"""What conditions say of the time of the rows that they keep."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from kgfe.auditing.translation.builder import ORDERINGS, TODAY, Builder
from kgfe.auditing.translation.lineage import Bounded, Lasting, Note, Value
from kgfe.formula import Call, Column, Constant, Node, call, columns_of, to_infix

_PLANNED = re.compile(
    r"\b(due|matur\w*|expir\w*|schedul\w*|planned|end|ended|until|closed?)\b| to$"
)
_SAYS_EARLIER = re.compile(r"\b(before|prior|previous|preceding|earlier|ago)\b", re.I)


def later(build: Builder, spelt: str) -> Column:
    """The note that a construct reads later rows."""
    return build.catalog.make_up(" ".join(spelt.split())[:200], None, "LaterRow")


def timing(build: Builder, condition: Node, is_bounded: bool = False) -> frozenset[Note]:
    """Whether a condition keeps events from before the cut-off, or lets in later ones."""
    bounds = [found for part in conjuncts(condition) if (found := _bound(build, part))]
    starts = [days for _, is_upper, days in bounds if not is_upper and -3_650 < days <= -1]
    period = frozenset([Lasting(-max(starts))] if starts else [])
    if is_bounded or any(is_upper and days <= 1 for _, is_upper, days in bounds):
        return period | {Bounded()}
    reaching = [part for part, is_upper, days in bounds if is_upper or days >= 0]
    return period | {later(build, to_infix(part).replace("`", "")) for part in reaching[:1]}


def condition_of(node: Node) -> Node:
    """The condition of a value that counts only in some rows, or else the value."""
    match node:
        case Call("only_if", (_, condition)) | Call("if", (condition, _, Constant())):
            return condition
    return node


def may_end_in_time(build: Builder, value: Value) -> bool:
    """Whether a condition, a join or a description may keep later rows out of the value."""
    entries = build.catalog.entries
    return (
        Bounded() in value.notes
        or any(_SAYS_EARLIER.search(entries.get(n, {}).get("description", "")) for n in value.names)
        or any(isinstance(key, Column) and is_in_time(build, key) for key in value.beside)
        or any(_may_end(build, part, True) for part in (value.node, *value.beside))
    )


def is_in_time(build: Builder, node: Node) -> bool:
    """Whether it reads a date or a part of one."""
    return any(build.catalog.role(Column(n)) in ("time", "calendar") for n in columns_of(node))


def _may_end(build: Builder, node: Node, holds: bool) -> bool:
    """Whether it tests a time, other than to start a window that is set by the cut-off."""
    match node:
        case Call("not", (inner,)) | Call("if", (inner, Constant(), Call() | Column())):
            return _may_end(build, inner, not holds)
        case Call(operator) if operator in (*ORDERINGS, "==") and is_in_time(build, node):
            bound = _bound(build, node)
            return not bound or bound[1] == holds or TODAY in columns_of(node)
    return isinstance(node, Call) and any(_may_end(build, arg, holds) for arg in node.args)


def _bound(build: Builder, test: Node) -> tuple[Node, bool, float] | None:
    """If the test sets an event's time against the cut-off: from which side, and how far past."""
    if not (isinstance(test, Call) and test.operator in ORDERINGS):
        return None
    terms = linear_terms(Call("-", test.args))
    constant = terms.pop("", 0.0)
    cut_offs = [name for name in terms if name == TODAY or build.catalog.is_cut_off(name)]
    if len(terms) != 2 or len(cut_offs) != 1 or not math.isclose(sum(terms.values()), 0):
        return None
    [event] = terms.keys() - cut_offs
    if build.catalog.role(Column(event)) != "time" or _PLANNED.search(build.catalog.words(event)):
        return None
    is_upper, days = (terms[event] > 0) == ("<" in test.operator), -constant / terms[event]
    # A date that the code is given may be either end of a window.
    return (
        None
        if TODAY in terms and days >= 0 and not (is_upper and not days)
        else (test, is_upper, days)
    )


def linear_terms(node: Node) -> dict[str, float]:
    """The coefficient of each column, and the constant under "". Empty if it is not linear."""
    match node:
        case Column(name):
            return {name: 1.0}
        case Constant(float(number)):
            return {"": number}
        case Call("+" | "-" as sign, (left, right)):
            one, other = linear_terms(left), linear_terms(right)
            total = Counter(one)
            (total.update if sign == "+" else total.subtract)(other)
            return {name: k for name, k in total.items() if k or not name} if one and other else {}
        case Call("*" | "/" as sign, (inner, Constant(float(factor)))) if factor:
            factor = factor if sign == "*" else 1 / factor
            return {name: k * factor for name, k in linear_terms(inner).items()}
    return {}


def conjuncts(node: Node) -> Iterator[Node]:
    match node:
        case Call("and", parts):
            for part in parts:
                yield from conjuncts(part)
        case Call("<" | "<=" as sign, (Call("abs", (inner,)), Constant(float(most)))):
            yield from (call(sign, inner, most), call(sign, -most, inner))
        case Call("coalesce", (inner, Constant(0.0))):
            yield from conjuncts(inner)
        case _:
            yield node
