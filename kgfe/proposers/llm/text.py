"""Text on its way to a model and back."""

from functools import cache
from typing import TYPE_CHECKING, Any

from kgfe.folders import bundled

if TYPE_CHECKING:
    from jinja2 import Environment


def one_line(text: object, length: int) -> str:
    printable = "".join(c if c.isprintable() else " " for c in str(text)[: 4 * length])
    line = " ".join(printable.split())
    return line if len(line) <= length else line[: length - 3] + "..."


def render(template: str, **values: Any) -> str:
    return _templates().get_template(f"{template}.jinja").render(values)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(bundled("prompts"))
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
