"""The code keeps to the order of packages in docs/architecture.md."""

import ast
import re
import subprocess
import sys
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import networkx as nx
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


def imported_names(source, package):
    """What is imported from kgfe, inside functions and for type checks too."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return [name for name in names if name.partition(".")[0] == "kgfe"]


def imported(source, package):
    return {name.split(".")[:2][-1] for name in imported_names(source, package)} - {"__version__"}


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


def test_no_module_imports_itself_by_way_of_others():
    files = {".".join(parts).removesuffix(".__init__"): path for path, parts in MODULES.items()}
    graph = nx.DiGraph(
        (module, other)
        for module, path in files.items()
        for name in imported_names(path.read_text("utf-8"), ".".join(MODULES[path][:-1]))
        if (other := name if name in files else name.rpartition(".")[0]) in files
    )
    assert not [part for part in nx.strongly_connected_components(graph) if len(part) > 1]


def test_no_two_modules_or_classes_share_a_name():
    modules = Counter(path.stem for path in MODULES if path.stem != "__init__")
    sources = (path.read_text("utf-8") for path in MODULES)
    classes = Counter(name for text in sources for name in re.findall(r"(?m)^class (\w+)", text))
    assert [name for name, count in (modules | classes).items() if count > 1] == []


@pytest.mark.parametrize(
    "code", ["import kgfe", "from kgfe.cli import main; assert main(['--help']) == 0"]
)
def test_starting_imports_nothing_heavy(code):
    script = f"{code}; import sys; print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    modules = set(printed.splitlines()[-1].split())
    assert "kgfe" in modules and not HEAVY & modules
