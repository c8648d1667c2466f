"""Chooses the reader for each file or folder of code."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kgfe.auditing.foreign_syntax import FormulaReader
from kgfe.auditing.readers.source_files import in_file, read_text, shown
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import DefinedColumn, Location, Value
from kgfe.auditing.translation.time_leaks import settle
from kgfe.errors import InputError
from kgfe.features.export.stamp import stamped_formulas
from kgfe.formula import Column

WORKBOOKS = (".xlsx", ".xlsm")
CODE = (".sql", ".py", ".ipynb", *WORKBOOKS)
_NOT_OURS = ("venv", "node_modules", "site-packages", "target", "dbt_packages", "__pycache__")


def is_code(path: Path) -> bool:
    """Whether the path holds code, and not a list of formulas."""
    if path.suffix.lower() in WORKBOOKS and path.is_file():
        from kgfe.auditing.readers.excel.workbooks import lists_formulas

        with in_file(path):
            return not lists_formulas(path)
    return path.is_dir() or path.suffix.lower() in CODE


class CodeSources:
    """The files of one audit. Making it gathers the descriptions that they bring."""

    def __init__(self, build: Builder, paths: Sequence[Path], dialect: str | None) -> None:
        from kgfe.auditing.readers.sql.dbt_projects import DbtProject, project_of

        self.build, self.dialect = build, dialect
        self.files: list[Path] = []
        self.tables: dict = {}
        self.projects: dict[Path, DbtProject] = {}
        for path in dict.fromkeys(found for given in paths for found in _files_in(given)):
            root = project_of(path) if path.suffix.lower() == ".sql" else None
            if root and root not in self.projects:
                self.projects[root] = DbtProject(build, root, dialect)
            if not (root and self.projects[root].takes(path)):
                self.files.append(path)
            if path.suffix.lower() not in WORKBOOKS:
                with in_file(path):
                    build.chronology.read_comments(read_text(path), path.suffix.lower())

    def read(self) -> None:
        for project in self.projects.values():
            project.read()
        for path in self.files:
            with in_file(path):
                self._read_file(path)
        settle(self.build)

    def _read_file(self, path: Path) -> None:
        build, file, ending = self.build, shown(path), path.suffix.lower()
        if ending in WORKBOOKS:
            from kgfe.auditing.readers.excel.workbooks import read_workbook

            return read_workbook(build, path, file)
        text, start = read_text(path), len(build.defined)
        if ending == ".sql":
            from kgfe.auditing.readers.sql.sql_parsing import dialects_for
            from kgfe.auditing.readers.sql.sql_queries import read_sql

            read_sql(build, self.tables, text, file, dialects_for(text, self.dialect))
        else:
            from kgfe.auditing.readers.python import python_files

            read = python_files.read_notebook if ending == ".ipynb" else python_files.read_script
            read(build, text, file)
        if formulas := stamped_formulas(text):
            self._as_exported(formulas, start, file)
        return None

    def _as_exported(self, formulas: dict[str, str], start: int, file: str) -> None:
        """Unedited code from kgfe is judged by its formulas, with the lineage that the code has."""
        build, reader = self.build, FormulaReader(self.build)
        in_code = {(each.name or "").lower(): each for each in build.defined[start:]}
        build.forget(start)
        values = {name: reader.read(text) for name, text in formulas.items()}
        declared = {column for value in values.values() for column in value.names}
        for name, value in values.items():
            own = in_code.pop(name.lower(), DefinedColumn(name, "", value, Location(file, 1)))
            read = map(Column, filter(build.catalog.is_described, own.value.names))
            build.defined.append(
                DefinedColumn(name, formulas[name], value.noting(*read), own.location)
            )
        # A checksum is no signature, so code that reads a column which no formula names is judged.
        for each in in_code.values():
            read = map(Column, (build.catalog.known.keys() - declared) & set(each.value.names))
            lineage = Value(build.catalog.any_row()).noting(*read)
            build.defined.append(replace(each, value=lineage, passed_on=True))


def _files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"Cannot read {path}: No such file or directory.")
    if not path.is_dir():
        if not is_code(path):
            raise InputError(f"{path} is not code. Audit a list of formulas by itself.")
        return [path]
    found = []
    for file in sorted(path.rglob("*")):
        parts = file.relative_to(path).parts
        is_ours = not any(part.startswith((".", "~$")) or part in _NOT_OURS for part in parts)
        found += [file] if is_ours and file.suffix.lower() in CODE and file.is_file() else []
    return found
