"""The Jinja environment of every page and Markdown file that kgfe writes."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Undefined
from markupsafe import Markup, escape

from kgfe.report.escaping import (
    html_prose,
    markdown_block,
    markdown_code,
    markdown_prose,
    markdown_text,
    one_line,
)


def render(template: str, package: str = "kgfe.report", **values: Any) -> str:
    """`template` is in the package's `templates` folder, and may build on those of kgfe.report.

    In a `.html` template every value is escaped as HTML, and in a `.md` one as Markdown.
    """
    return _environment(package, template.endswith(".md")).get_template(template).render(values)


@cache
def _environment(package: str, markdown: bool) -> Environment:
    write = markdown_text if markdown else one_line

    def finalize(value: Any) -> Any:
        return value if isinstance(value, Markup | Undefined) else write(value)

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("kgfe.report")]),
        autoescape=not markdown,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "breakable": lambda text: escape(one_line(text)).replace("_", Markup("_<wbr>")),
        "code": lambda value: Markup(markdown_code(value)),
        "prose": lambda text: Markup(markdown_prose(text) if markdown else html_prose(text)),
        "block": lambda *given: Markup(markdown_block(*given)),
        "table": lambda grid: Markup(grid.to_markdown()),
    }
    return environment
