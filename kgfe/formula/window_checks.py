"""Reads the table and the length of a window, and refuses what cannot be computed."""

from collections.abc import Mapping
from typing import NamedTuple

from kgfe.errors import FormulaError, suggestion
from kgfe.formula.links import ALL, Link, Span, table_of
from kgfe.formula.operators import OPERATORS, Operator
from kgfe.formula.spellings import to_infix
from kgfe.formula.tree import (
    Call,
    Column,
    Constant,
    Node,
    columns_of,
    is_window,
    outside_windows,
    walk,
)

TIMELESS = ("count", "distinct", "total", "typical", "share", "extreme", "spread")


class Window(NamedTuple):
    table: str
    span: Span
    ago: bool
    """Whether it wants the value a span ago, and not the span's events."""
    reads_target: bool


def read_window(node: Call, links: Mapping[str, Link]) -> Window:
    """Raises a FormulaError unless the call aggregates a row formula of one related table."""
    operand, *lengths = node.args
    names = columns_of(operand)
    tables = {table_of(name, links) for name in names}
    if len(tables) != 1 or not (table := next(iter(tables))) or links[table].lookup:
        raise _refusal(node, _why_no_table(names, links))
    calls = (OPERATORS[part.operator] for part in walk(operand) if isinstance(part, Call))
    if other := next((each for each in calls if type(each) is not Operator), None):
        raise _refusal(node, f"{other.name} reads other rows, so it cannot stand inside a window")
    if lengths and not isinstance(lengths[0], Constant):
        raise _refusal(node, 'its window must be a constant, such as "90 days"')
    link, span = links[table], Span.of(getattr(lengths[0], "value", None) if lengths else ALL)
    own = [name.partition(".")[2] for name in names]
    others = [
        name for name in own if not link.is_item(name) and name not in (*link.keys, link.time)
    ]
    if others and sum(map(link.is_item, own)) > 1:
        raise _refusal(node, f"each item has its own {others[0]}, so that goes with one item only")
    window = Window(table, span, node.operator == "value_ago", f"{table}.{link.target}" in names)
    rule = OPERATORS[node.operator].unit_rule.removeprefix("window_")
    if link.time is None and (span.unit != "all" or rule not in TIMELESS):
        raise _refusal(node, f'{table} has no time, so only aggregates over "all" apply')
    if not span.amount or (window.ago and span.unit == "all"):
        raise _refusal(node, "it needs a length of time above zero")
    if link.length(span) * (1 + window.ago) <= link.length(Span.of(link.delay or 0)):
        raise _refusal(node, f"its window is within the delay of {table}, and so always empty")
    return window


def check_lineage(formula: Node, links: Mapping[str, Link]) -> None:
    """Raises a FormulaError unless each column of events stands inside a sound window."""
    for node in outside_windows(formula):
        if is_window(node):
            read_window(node, links)
        elif isinstance(node, Column):
            table = table_of(node.name, links)
            if table and not links[table].lookup:
                example = to_infix(Call("mean_over", (node, Constant(ALL))))
                raise FormulaError(
                    f"{node.name} has many values for one row. Aggregate it, as in {example}."
                )


def _why_no_table(names: list[str], links: Mapping[str, Link]) -> str:
    if not links:
        return "no related table was given"
    if stranger := next((name for name in names if not table_of(name, links)), None):
        table, dot, _ = stranger.partition(".")
        hint = suggestion(table, links).rstrip("?") if dot else ""
        return f"{stranger} is no column of a related table{f'.{hint}' * bool(hint)}"
    return "a window takes the columns of exactly one table of events"


def _refusal(node: Call, why: str) -> FormulaError:
    return FormulaError(f"{to_infix(node)} cannot be computed: {why}.")
