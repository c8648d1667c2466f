"""What commands print. Users' text is never markup, and holds no terminal escapes."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from kgfe.errors import InputError
from kgfe.report.escaping import one_line
from kgfe.tables.atomic import write_text

if TYPE_CHECKING:
    from rich.console import RenderableType

FORMS = {".json": "json", ".md": "markdown", ".html": "html", ".htm": "html"}
LOG_WIDTH = 160


def say(text: str = "", *, err: bool = False, **style: Any) -> None:
    """Print one line, without wrapping it."""
    _tolerate_any_character()
    typer.secho(one_line(text), err=err, **style)


def complain(text: str) -> None:
    say(f"Error: {text}", err=True)


@contextmanager
def history_said() -> Iterator[list[str]]:
    """Prints each warning of absent, short or stale history once, and lists them afterwards."""
    from kgfe.features import HistoryWarning

    said: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", HistoryWarning)
        yield said
    said += dict.fromkeys(str(each.message) for each in caught if each.category is HistoryWarning)
    for sentence in said:
        say(sentence, err=True, fg="red")


def show(drawing: "RenderableType") -> None:
    from rich.console import Console

    _tolerate_any_character()
    has_width = sys.stdout.isatty() or "COLUMNS" in os.environ
    Console(width=None if has_width else LOG_WIDTH, markup=False, highlight=False).print(drawing)


def emit(document: str, out: Path | None) -> None:
    """Write a document to `out`, or else to standard output."""
    if out:
        write_text(out, document)
    elif sys.stdout.isatty():
        for line in document.splitlines():
            say(line)
    else:
        typer.echo(document.encode(errors="backslashreplace"), nl=not document.endswith("\n"))


def form_of(chosen: str | None, out: Path | None) -> str:
    if out is None:
        return chosen or "table"
    if chosen == "table" or not (form := chosen or FORMS.get(out.suffix.lower())):
        raise InputError(f"Cannot write {out}: use the ending .html, .md or .json.")
    return form


def present(result: Any, form: str, out: Path | None) -> None:
    """Output an audit or a report in the chosen form. With `out`, also print its table."""
    if form != "table":
        emit(getattr(result, f"to_{form}")(), out)
    if form == "table" or out:
        show(result.to_terminal())
    if out:
        say(f"Wrote {out}.")


def _tolerate_any_character() -> None:
    if getattr(sys.stdout, "errors", None) == "strict" and hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
