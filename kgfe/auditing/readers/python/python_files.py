"""Reads a Python script or a notebook."""

import ast
import json
import re
import warnings
from collections.abc import Callable

from kgfe.auditing.readers.python.python_statements import StatementFollower
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import Location
from kgfe.errors import InputError

_MAGIC = re.compile(r"(?m)^([ \t]*)(?:[\w, ]+= *)?(?:%[a-zA-Z%]|![^=]).*$|^\S+\?\??$")
_TIMED = re.compile(r"(?m)^([ \t]*)((?:[\w, ]+= *)?)%time +")
_PYTHON_CELL = re.compile(r"\s*(%%(time|timeit|capture|prun)\b|(?!\s*%%))")


def read_script(build: Builder, text: str, file: str) -> None:
    def locate(line: int) -> Location:
        return Location(file, line)

    StatementFollower(build, locate).follow(_parsed(build, text, locate))


def read_notebook(build: Builder, text: str, file: str) -> None:
    """Its cells are taken from top to bottom. A line is that of the file, beside its cell's."""
    places, body, offset, line = [Location(file, 1)], list[ast.stmt](), 0, 1
    for number, source in _code_cells(text):
        start = len(places) - 1
        for own, written in enumerate(source.split("\n"), 1):
            found = (
                text.find(json.dumps(written, ensure_ascii=False)[1:-1], offset) if written else -1
            )
            line, offset = (
                (line + text.count("\n", offset, found), found) if found >= 0 else (line, offset)
            )
            places.append(Location(file, line, f"cell {number}, line {own}"))
        if _PYTHON_CELL.match(source):
            source = _MAGIC.sub(lambda magic: f"{magic[1] or ''}pass", _TIMED.sub(r"\1\2", source))
            statements = _parsed(build, source, places[start:].__getitem__)
            body += [ast.increment_lineno(statement, start) for statement in statements]
        elif re.match(r"\s*%%(\w*sql|bigquery|R|scala|spark)\b", source):
            build.location = places[start + 1]
            build.skip(f"a cell of {source.split()[0]}")
    StatementFollower(build, places.__getitem__).follow(body)


def _code_cells(text: str) -> list[tuple[int, str]]:
    try:
        cells = list(enumerate(json.loads(text)["cells"], 1))
        return [(n, "".join(cell["source"])) for n, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("This is not a Jupyter notebook of version 4.") from None


def _parsed(build: Builder, text: str, locate: Callable[[int], Location]) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of the source's own escapes and literals.
            return ast.parse(text).body
    except SyntaxError as error:
        build.location = locate(min(error.lineno or 1, text.count("\n") + 1))
        build.skip(f"Python that does not parse: {error.msg}")
    except (RecursionError, MemoryError, ValueError):
        build.location = locate(1)
        build.skip("Python that is nested too deeply to parse")
    return []
