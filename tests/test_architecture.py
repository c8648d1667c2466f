"""The code keeps to the order of packages in docs/architecture.md."""

import ast
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ROWS = re.findall(r"(?m)^\| (`.*?`) \|", (ROOT / "docs" / "architecture.md").read_text("utf-8"))
RANKS = {name: rank for rank, row in enumerate(ROWS) for name in re.findall(r"`(\w+)`", row)}
MODULES = {
    path: path.relative_to(ROOT).with_suffix("").parts
    for path in (ROOT / "kgfe").rglob("*.py")
    if not (path.parent.name == "kgfe" and path.name.startswith("__"))
}
HEAVY = {
    *("numpy", "pandas", "pyarrow", "scipy", "sklearn", "lightgbm", "torch", "rdflib", "owlready2"),
    *("jpype", "pint", "networkx", "openai", "pydantic", "sqlglot", "jinja2", "rich", "flask"),
}


def imported(source, package):
    """What is imported from kgfe's top level, inside functions and for type checks too."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    ours = [name for name in names if name.partition(".")[0] == "kgfe"]
    return {name.split(".")[:2][-1] for name in ours} - {"__version__"}


def test_every_form_of_import_is_seen():
    source = """
import kgfe, kgfe.cli.entry, numpy
from kgfe import __version__, review
def late():
    from ..report import Report
"""
    assert imported(source, "kgfe.search") == {"kgfe", "cli", "review", "report"}


def test_the_table_lists_every_package():
    assert set(RANKS) == {parts[1] for parts in MODULES.values()}


def test_each_package_imports_only_from_those_above_it():
    against = [
        f"{'.'.join(parts)} imports {other}"
        for path, parts in MODULES.items()
        for other in imported(path.read_text("utf-8"), ".".join(parts[:-1])) - {parts[1]}
        # The top level's lazy exports, such as kgfe.audit, have no rank, and may lead anywhere.
        if RANKS.get(other, len(ROWS)) >= RANKS[parts[1]]
    ]
    assert not against


@pytest.mark.parametrize(
    "code", ["import kgfe", "from kgfe.cli import main; assert main(['--help']) == 0"]
)
def test_starting_imports_nothing_heavy(code):
    script = f"{code}; import sys; print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    modules = set(printed.splitlines()[-1].split())
    assert "kgfe" in modules and not HEAVY & modules
