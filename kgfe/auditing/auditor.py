"""The audit: reads formulas or code, grounds the columns, asks the reasoner, checks the data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from kgfe import __version__
from kgfe.auditing.audit_result import Audit, AuditRow
from kgfe.auditing.foreign_syntax import FormulaReader
from kgfe.auditing.formula_lists import FormulaList, code_paths, read_formulas, split_name
from kgfe.auditing.readers.code_sources import CodeSources
from kgfe.auditing.recorded_exceptions import read_exceptions, with_exceptions
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.catalog import MISSPELT, MISSPELT_KEY, Catalog
from kgfe.auditing.translation.lineage import Location, Value
from kgfe.auditing.verdicts import Verdicts
from kgfe.discriminator import reasoner
from kgfe.discriminator.judge import Discriminator
from kgfe.discriminator.settling import settled
from kgfe.engine.masks import mask_frame
from kgfe.engine.target import per_row
from kgfe.errors import InputError, suggestion
from kgfe.formula import columns_of, to_infix
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.graph import KnowledgeGraph, load_graph
from kgfe.knowledge.grounding import entries, ground, read_entries
from kgfe.knowledge.grounding.declarations import Entries, with_labels
from kgfe.knowledge.grounding.unit_signs import with_signs
from kgfe.search.settings import listed
from kgfe.tables import frames
from kgfe.tables.dtypes import with_dates, with_numbers
from kgfe.tables.reading import Reading, column_named


def audit(
    formulas: Any,
    columns: Any = None,
    ontologies: Sequence[str | Path] = (),
    min_grade: str = "sound",
    allow: Iterable[str] = (),
    data: Any = None,
    target: Any = None,
    *,
    time: str | None = None,
    dialect: str | None = None,
    exceptions: Any = None,
    reading: Reading | None = None,
) -> Audit:
    """Judges features where they are written: as formulas, or in code. Nothing is run.

    Parameters
    ----------
    formulas : list, mapping, DataFrame, FeatureSet, FeatureEngineer or path
        Formulas in kgfe's syntax, or as OpenFE, autofeat, Featuretools or pandas write them. Or
        the path of a .sql, .py, .ipynb or .xlsx file, of a folder such as a dbt project's, or a
        list of such paths.
    columns : mapping or path, optional
        A description of each column, such as "Income, in USD per year".
    ontologies : sequence of paths, optional
        Your own concepts and bans, which are added to the bundled ones.
    min_grade : {"unverified", "sound", "coherent", "named"}, default "sound"
        The lowest grade that is accepted.
    allow : iterable of str, optional
        Protected attributes that formulas may use, such as "sex".
    data : DataFrame or path, optional
        A table. It helps to ground the columns, and adds findings about the values.
    target : str or array-like, optional
        The target's column, which no formula may read, or its value in each row of `data`.
    time : str, optional
        The column that holds each row's cut-off. Code must not aggregate events from after it.
    dialect : str, optional
        Of SQL, such as "snowflake". By default, the first that parses it.
    exceptions : list of mappings or path, optional
        Findings that you accept, each with its `feature`, `rule` and `reason`.
    reading : Reading, optional
        Options for reading `data` from a file.

    Examples
    --------
    >>> columns = {"term": "Term of the loan, in months", "gone": "Time since payout, in years"}
    >>> [row] = audit(["term - gone"], columns).rows
    >>> row.verdict, row.rule, row.repair
    ('rejected', 'unconverted-units', 'term - 12 * gone')
    """
    reasoner.start()
    paths, recorded = code_paths(formulas), read_exceptions(exceptions)
    listing = FormulaList([]) if paths else read_formulas(formulas)
    frame, reading = _read_frame(data, reading, listing)
    target, outcome = _find_target(target, frame, listing)
    described = read_entries(listing.columns) | _read_described(columns, frame)
    names = [] if frame is None else list(frame.columns)
    catalog = Catalog(with_labels(described, reading), names, load_graph(listed(ontologies)))
    build = Builder(catalog)
    sources = CodeSources(build, paths, dialect) if paths else None
    catalog.target = _spelt(target, catalog, "target") or (
        catalog.guess_target() if paths else None
    )
    catalog.time = _spelt(time, catalog, "time")
    if sources:
        sources.read()
    else:
        build.location = Location(listing.file)
        items = [split_name(item, catalog.known) for item in listing.items]
        FormulaReader(build).read_all(items, listing.lines)

    grounding = _grounding(build, frame, reading)
    authored = [(each.name or "", each.value.node) for each in build.defined if each.language]
    if authored:
        unseen = {name for name in catalog.entries if name not in names} & grounding.columns.keys()
        tests = sorted({part for each in build.defined for part in each.value.beside}, key=to_infix)
        grounding = settled(grounding, [node for _, node in authored] + tests, unseen, build.dates)
    discriminator = Discriminator(
        grounding, min_grade, _attributes(allow, grounding), catalog.stated, authored
    )
    verdicts = Verdicts(build.defined, catalog, discriminator, build.chronology.is_cut_off_tied)
    positions = list(verdicts.listed(build.unlisted))
    values = [build.defined[position].value for position in positions]
    rows = [verdicts.rows[position] for position in positions]
    if frame is not None:
        outcome = frame.get(catalog.target) if outcome is None else outcome
        rows = list(map(_value_checker(frame, outcome, discriminator), rows, values))
    rows, needless = with_exceptions(rows, recorded)
    used = dict.fromkeys(
        name for value in values for name in value.names if name not in catalog.made_up
    )
    settings = {
        "kgfe": __version__,
        "min_grade": min_grade,
        "allowed": discriminator.allowed,
        "protection_warning": grounding.protection_warning,
        "rows": None if frame is None else len(frame),
        "target": catalog.target,
        "target_guessed": target is None and catalog.target is not None,
        "sources": list(map(str, paths)),
        "needless_exceptions": [f"{each.feature} ({each.rule})" for each in needless],
        "ontologies": catalog.graph.hashes,
    }
    return Audit(rows, [grounding.columns[name] for name in used], settings)


def _spelt(name: str | None, catalog: Catalog, what: str) -> str | None:
    """The column as the descriptions spell it. Code may define one that they lack."""
    if name is None or catalog.find(name) or name in catalog.own_names:
        return name and (catalog.find(name) or name)
    if catalog.check_spelling(name, catalog.known, MISSPELT):
        return column_named(name, list(catalog.known), f"{what} column")
    return name


def _grounding(build: Builder, frame: pd.DataFrame | None, reading: Reading) -> Grounding:
    """Grounds the described columns, and the other names that were read, some of them misspelt."""
    catalog, values = build.catalog, [each.value for each in build.defined]
    read = dict.fromkeys(
        [catalog.any_row().name, *(name for each in values for name in each.names)]
    )
    operands = {name for each in values for name in columns_of(each.node)}
    defined = [each.name for each in build.defined if each.name]
    for name in read if catalog.known else ():
        if not (name in catalog.known or name in catalog.made_up or name in catalog.stated):
            cutoff = MISSPELT if name in operands else MISSPELT_KEY
            catalog.check_spelling(name, [*catalog.known, *defined], cutoff)
    described = {
        name: entry
        for name, entry in catalog.entries.items()
        if name in read or not catalog.qualifies
    }
    described |= catalog.entries_for(read)
    for name in described.keys() & catalog.stated:
        described[name] = {key: each for key, each in described[name].items() if key != "exclude"}
    if frame is not None:
        described = with_signs(frame, described, reading, catalog.graph)
    return _ground_all(frame, described, catalog.graph)


def _read_frame(
    data: Any, reading: Reading | None, listing: FormulaList
) -> tuple[pd.DataFrame | None, Reading]:
    """The table, and how it was written if it is a file."""
    settled = Reading()
    if data is None:
        return None, settled
    if isinstance(data, str | PathLike):
        from kgfe.tables.files import read_table

        data, settled = read_table(Path(data), reading, fitted=Reading.from_dict(listing.reading))
    frame = frames.as_frame(data)
    frames.refuse_empty(frame)
    return with_numbers(with_dates(frame)[0]), settled


def _find_target(
    target: Any, frame: pd.DataFrame | None, listing: FormulaList
) -> tuple[str | None, pd.Series | None]:
    """The target's name and values. Either is None if it is not known."""
    if target is None and frame is not None and listing.run.target in list(frame.columns):
        target = listing.run.target
    if target is None:
        return None, None
    if isinstance(target, str | int):
        if frame is None:
            return str(target), None
        name = column_named(str(target), list(frame), "target column")
        return name, frame[name]
    if frame is None:
        raise InputError("The target's values need the data that they belong to.")
    own = getattr(target, "name", None)
    return own if own in list(frame) else None, per_row(target, len(frame), "The target")


def _read_described(columns: Any, frame: pd.DataFrame | None) -> Entries:
    """Reads the descriptions. They may cover absent columns, unless a name looks misspelt."""
    if frame is None:
        return read_entries(columns)
    try:
        return read_entries(columns, frame.columns)
    except InputError:
        if isinstance(columns, list | tuple):
            raise
        described = read_entries(columns)
        bare = [name for name in frame.columns if name not in described]
        if any(suggestion(name, bare) for name in described if name not in frame):
            raise
        return described


def _ground_all(frame: pd.DataFrame | None, described: Entries, graph: KnowledgeGraph) -> Grounding:
    """Grounds the frame's columns, and those that are only described."""
    if frame is None:
        return ground(None, described, graph)
    absent = {name: entry for name, entry in described.items() if name not in frame}
    grounding = ground(frame, {n: e for n, e in described.items() if n not in absent}, graph)
    return ground(None, entries(grounding) | absent, graph) if absent else grounding


def _attributes(allow: Iterable[str], grounding: Grounding) -> list[str]:
    """The attributes in `allow`, where a protected column's name stands for its attribute."""
    by_column = {name: column.protected for name, column in grounding.columns.items()}
    return [by_column.get(word) or word for word in listed(allow)]


def _value_checker(
    frame: pd.DataFrame, outcome: pd.Series | None, discriminator: Discriminator
) -> Callable[[AuditRow, Value], AuditRow]:
    from kgfe.diagnostics.value_checks import ValueChecker, not_assessed

    grounding, attributes = discriminator.grounding, discriminator.protection.of_column
    protected = [name for name in frame.columns if attributes(grounding.columns[name])]
    checker = ValueChecker(mask_frame(frame, entries(grounding)), protected, outcome)

    def checked(row: AuditRow, value: Value) -> AuditRow:
        if value.gaps:
            return row
        if row.stand_ins:
            checks = not_assessed(f"kgfe does not compute {row.stand_ins[0]}.")
        else:
            checks = checker(value.node)
        return replace(row, **vars(replace(checks, findings=row.findings + checks.findings)))

    return checked
