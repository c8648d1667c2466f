"""Helpers for the text of prompts and replies."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from kgfe.folders import bundled

if TYPE_CHECKING:
    from jinja2 import Environment

MAX_DESCRIPTION = 140


def one_line(text: object, length: int) -> str:
    """The text as one printable line of at most `length` characters."""
    printable = "".join(c if c.isprintable() else " " for c in str(text)[: 4 * length])
    line = " ".join(printable.split())
    return line if len(line) <= length else line[: length - 3] + "..."


def prefix_within(items: Sequence[Any], costs: Iterable[int], budget: float) -> list[Any]:
    """The first items whose costs together stay within the budget."""
    return [item for item, total in zip(items, accumulate(costs), strict=True) if total <= budget]


def render(template: str, **values: Any) -> str:
    return _templates().get_template(f"{template}.jinja").render(values)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(bundled("prompts"))
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
