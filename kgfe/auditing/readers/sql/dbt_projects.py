"""Reads a dbt project: each model after those that it refers to, with the columns' descriptions."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from kgfe.auditing.readers.source_files import in_file, read_text, shown
from kgfe.auditing.readers.sql.jinja_sql import DbtSettings, WrittenOut, macros_in
from kgfe.auditing.readers.sql.sql_parsing import dialects_for
from kgfe.auditing.readers.sql.sql_queries import Tables, read_sql
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import Gap, Location, Value
from kgfe.auditing.translation.relation import Relation
from kgfe.errors import InputError
from kgfe.formula import Column, columns_of
from kgfe.knowledge.grounding import dbt, read_entries
from kgfe.knowledge.grounding.declarations import Entries
from kgfe.tables.documents import read_document

PROJECT_FILE = "dbt_project.yml"
_REF = re.compile(r"""\bref\(\s*(?:["'][^"']*["']\s*,\s*)?["']([^"']+)["']""")
_SNAPSHOT_TAG = re.compile(r"\{%-?\s*(end)?snapshot\b[^%]*%\}")


def project_of(path: Path) -> Path | None:
    """The folder of the dbt project that the path lies in."""
    folders = Path(os.path.abspath(path)).parents
    return next((folder for folder in folders if (folder / PROJECT_FILE).is_file()), None)


class DbtProject:
    def __init__(self, build: Builder, root: Path, dialect: str | None) -> None:
        self.build, self.root, self.dialect = build, root, dialect
        settings = read_document(root / PROJECT_FILE)
        self.settings: Mapping[str, Any] = settings if isinstance(settings, Mapping) else {}
        self.models = {
            path.stem.lower(): path for path in self._files("*.sql", "model", "snapshot")
        }
        self.chosen: set[str] = set()
        self.tables: Tables = {}
        self.described: dict[str, Entries] = {}
        for path in self._files("*.y*ml", "model", "seed", "snapshot"):
            build.chronology.read_comments(path.read_text("utf-8", "replace"), ".yml")
            found = read_document(path, partial(_described_in, path=path))
            self.described |= {table.lower(): entries for table, entries in found.items()}
        self._describe_sources()

    def _folders(self, *kinds: str) -> Iterator[Path]:
        for kind in kinds:
            folders = self.settings.get(f"{kind}-paths") or [f"{kind}s"]
            for folder in folders if isinstance(folders, list) else [folders]:
                yield Path(os.path.abspath(self.root / str(folder)))

    def _files(self, pattern: str, *kinds: str) -> list[Path]:
        found = (path for folder in self._folders(*kinds) for path in folder.rglob(pattern))
        return sorted(filter(Path.is_file, found))

    def _describe_sources(self) -> None:
        catalog = self.build.catalog
        catalog.qualifies, self._given = True, {name.lower() for name in catalog.known}
        for table, entries in self.described.items():
            for name, entry in entries.items():
                catalog.mention(name, entry)
                if table not in self.models and name.lower() not in self._given:
                    catalog.describe(f"{table}.{name}", entry)

    def takes(self, path: Path) -> bool:
        """Whether the file is the project's. A model is then chosen, and a macro or test is not."""
        path, name = Path(os.path.abspath(path)), path.stem.lower()
        if self.models.get(name) == path:
            self.chosen.add(name)
        return name in self.chosen or any(map(path.is_relative_to, self._folders("macro", "test")))

    def read(self) -> None:
        """Reads the chosen models. Those upstream of them give only units and lineage."""
        wanted = self.chosen
        for path in self._files("*.py", "model"):
            self.build.location = Location(shown(path))
            self.tables[path.stem.lower()] = Relation.unread(self.build, f"the model {path.name}")
        texts, needs, ahead = dict[str, str](), dict[str, set[str]](), sorted(wanted)
        while ahead:
            if (name := ahead.pop()) not in needs:
                with in_file(self.models[name]):
                    texts[name] = read_text(self.models[name])
                    needs[name] = self._refs(texts[name]) & self.models.keys() - {name}
                ahead += sorted(needs[name])
        try:
            order = list(
                TopologicalSorter(
                    {name: sorted(needs[name]) for name in sorted(needs)}
                ).static_order()
            )
        except CycleError as error:
            raise InputError(
                f"These models refer to each other: {', '.join(error.args[1])}."
            ) from None
        dialects = dialects_for("\n".join(texts.values()), self.dialect or self._adapter)
        for name in order:
            start = len(self.build.defined)
            with in_file(self.models[name]):
                self._read_model(name, texts[name], dialects, name not in self._referred)
            if name not in wanted:
                self.build.unlisted.update(range(start, len(self.build.defined)))

    def _refs(self, text: str) -> set[str]:
        """The models that a text refers to, in a loop or a macro too."""
        names = _REF.findall(text)
        if text.count("ref(") > len(names) or any(macro in text for macro in self._told.macros):
            names += WrittenOut(text, self._told).tables
        return set(map(str.lower, names))

    @cached_property
    def _referred(self) -> set[str]:
        texts = (path.read_text("utf-8", "replace") for path in self.models.values())
        return {name.lower() for text in texts for name in _REF.findall(text)}

    @cached_property
    def _told(self) -> DbtSettings:
        """The project's variables and macros."""
        shared = stated if isinstance(stated := self.settings.get("vars"), Mapping) else {}
        own = (
            stated
            if isinstance(stated := shared.get(str(self.settings.get("name"))), Mapping)
            else {}
        )
        texts = (path.read_text("utf-8", "replace") for path in self._files("*.sql", "macro"))
        macros = {name: tree for text in texts for name, tree in macros_in(text).items()}
        return DbtSettings({**shared, **own}, macros)

    @cached_property
    def _adapter(self) -> str | None:
        path = self.root / "profiles.yml"
        found = path.is_file() and re.search(r"(?m)^\s+type:\s*['\"]?(\w+)", read_text(path))
        known = ("duckdb", "postgres", "snowflake", "bigquery", "redshift", "databricks", "spark")
        return found[1] if found and found[1] in known else None

    def _read_model(self, name: str, text: str, dialects: list[str], is_output: bool) -> None:
        path, start = self.models[name], len(self.build.defined)
        compiled = self._compiled(path)
        sql = read_text(compiled) if compiled else _SNAPSHOT_TAG.sub("", text)
        found = read_sql(
            self.build, self.tables, sql, shown(compiled or path), dialects, self._told, is_output
        )
        if compiled:
            self._point_to_model(start, text, shown(path))
        found = found or Relation.unread(self.build, f"the model {name}")
        self.tables[name] = self._with_descriptions(name, found)

    def _compiled(self, model: Path) -> Path | None:
        """What `dbt compile` made of the model, unless the model has changed since."""
        target = self.root / str(self.settings.get("target-path", "target"))
        if not model.is_relative_to(self.root):
            return None
        path = target / "compiled" / str(self.settings.get("name")) / model.relative_to(self.root)
        is_fresh = path.is_file() and path.stat().st_mtime >= model.stat().st_mtime - 1
        return path if is_fresh else None

    def _point_to_model(self, start: int, text: str, file: str) -> None:
        """Moves each definition from the compiled file to the model's line that names it."""
        lines: dict[str, int] = {}
        for number, line in enumerate(text.splitlines(), 1):
            for name in re.findall(r"(?i)\bas\s+[\"`]?(\w+)", line):
                lines.setdefault(name.lower(), number)
        for position, each in enumerate(self.build.defined[start:], start):
            if named_at := lines.get((each.name or "").lower()):
                self.build.defined[position] = replace(
                    each, location=each.location._replace(file=file, line=named_at)
                )

    def _with_descriptions(self, model: str, relation: Relation) -> Relation:
        """A model's descriptions fill in what its sources and formulas leave unknown."""
        catalog, relation = self.build.catalog, relation.copy()
        for name, entry in self.described.get(model, {}).items():
            if not (value := relation.find(name.lower())):
                continue
            leaves = columns_of(value.node)
            if value.is_column and isinstance(value.node, Column):
                if value.node.name.lower() not in self._given:
                    catalog.describe(value.node.name, entry)
            elif value.noted(Gap) or not all(map(catalog.is_described, leaves)):
                catalog.describe(leaf := f"{model}.{name}", entry)
                lineage = [
                    note
                    for note in Value(Column(leaf)).reading(value).notes
                    if not isinstance(note, Gap)
                ]
                value = Value(catalog.column(leaf), frozenset(lineage))
            elif stated := {key: entry[key] for key in ("protected", "exclude") if entry.get(key)}:
                catalog.describe(leaf := f"{model}.{name}", entry | stated)
                value = value.noting(Column(leaf))
            relation.columns[name.lower()] = value
        return relation


def _described_in(schema: Any, path: Path) -> dict[str, Entries]:
    tables = dbt.tables_in(schema, path) if dbt.is_schema(schema) else {}
    read = {table: read_entries(columns) for table, columns in tables.items()}
    return {table: {name: e for name, e in entries.items() if e} for table, entries in read.items()}
