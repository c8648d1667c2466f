"""Read each formula, ground its columns, ask the reasoner, and look at the data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from kgfe import __version__
from kgfe.auditing.dialects import Parsed, Reader, bounded
from kgfe.auditing.listing import Item, Listing, read_listing, split_name
from kgfe.auditing.result import Audit
from kgfe.auditing.rows import Row, judged_row, unreadable_row
from kgfe.discriminator import reasoner
from kgfe.discriminator.judge import Discriminator
from kgfe.errors import FormulaError, InputError, suggestion
from kgfe.formula import substitute
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.graph import KnowledgeGraph, load_graph
from kgfe.knowledge.grounding import entries, ground, read_entries
from kgfe.search.settings import listed
from kgfe.tables import frames
from kgfe.tables.reading import Reading, column_named

Entries = dict[str, dict[str, Any]]
STRANGER = dict.fromkeys(["role", "unit", "concept"], "unknown")


def audit(
    formulas: Any,
    columns: Any = None,
    ontologies: Sequence[str | Path] = (),
    min_grade: str = "sound",
    allow: Iterable[str] = (),
    data: Any = None,
    target: Any = None,
    *,
    reading: Reading | None = None,
) -> Audit:
    """Judge formulas that were written anywhere. They are parsed, and never run as code.

    `data` is a table, or a file that is read with the options in `reading`. `target` is the name
    of one of its columns, or a value for each of its rows. `docs/audit.md` has the rest.
    """
    reasoner.start()
    listing, graph = read_listing(formulas), load_graph(listed(ontologies))
    frame = _frame(data, reading, listing)
    target, outcome = _target(target, frame, listing)
    described = read_entries(listing.columns) | _described(columns, frame)
    known = dict.fromkeys([*described, *(() if frame is None else frame.columns)])
    if target is not None and suggestion(target, known):
        target = column_named(target, list(known), "target column")
    items = [split_name(item, known) for item in listing.items]
    readings = _read(items, Reader(known))
    parsed = [each for each in readings if isinstance(each, Parsed)]

    described |= _strangers(parsed, known)
    if target is not None:
        described[target] = described.get(target, {}) | {"exclude": True}
    grounding = _ground(frame, described, graph)
    discriminator = Discriminator(grounding, min_grade, _attributes(allow, grounding))
    verdicts = iter(discriminator.judge([each.formula for each in parsed]))
    rows = [
        judged_row(item, each, next(verdicts), discriminator, known, target)
        if isinstance(each, Parsed)
        else unreadable_row(item, each)
        for item, each in zip(items, readings, strict=True)
    ]
    if frame is not None:
        rows = _with_evidence(rows, readings, frame, outcome, discriminator)
    used = dict.fromkeys(name for each in parsed for name in each.columns)
    settings = {
        "kgfe": __version__,
        "min_grade": min_grade,
        "allowed": discriminator.allowed,
        "rows": None if frame is None else len(frame),
        "target": target,
        "ontologies": graph.hashes,
    }
    return Audit(rows, [grounding.columns[name] for name in used], settings)


def _frame(data: Any, reading: Reading | None, listing: Listing) -> pd.DataFrame | None:
    if data is None:
        return None
    if isinstance(data, str | PathLike):
        from kgfe.tables.files import read_table

        data, _ = read_table(Path(data), reading, fitted=Reading.from_dict(listing.reading))
    frame = frames.as_frame(data)
    frames.refuse_empty(frame)
    return frames.with_numbers(frames.with_dates(frame)[0])


def _target(
    target: Any, frame: pd.DataFrame | None, listing: Listing
) -> tuple[str | None, pd.Series | None]:
    """Its name and its values, as far as they are known."""
    if target is None and frame is not None and listing.run.get("target") in list(frame.columns):
        target = listing.run["target"]
    if target is None:
        return None, None
    if isinstance(target, str | int):
        if frame is None:
            return str(target), None
        name = column_named(str(target), list(frame), "target column")
        return name, frame[name]
    if frame is None:
        raise InputError("The target's values need the data that they belong to.")
    from kgfe.scoring.target import per_row

    own = getattr(target, "name", None)
    return own if own in list(frame) else None, per_row(target, len(frame), "The target")


def _described(columns: Any, frame: pd.DataFrame | None) -> Entries:
    """A dictionary may describe more than the data holds, but a near miss is a misspelling."""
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


def _read(items: list[Item], reader: Reader) -> list[Parsed | FormulaError]:
    """A formula may use the name of an earlier one, whose lineage it then shares."""
    readings: list[Parsed | FormulaError] = []
    earlier: dict[str, Parsed] = {}
    for name, text in items:
        try:
            parsed = _written_out(reader.read(text), earlier)
        except FormulaError as error:
            readings.append(error)
            continue
        readings.append(parsed)
        if name is not None and name not in reader.columns:
            earlier[name] = parsed
    return readings


def _written_out(parsed: Parsed, earlier: Mapping[str, Parsed]) -> Parsed:
    if not (used := {name: earlier[name] for name in parsed.columns if name in earlier}):
        return parsed
    formula = substitute(parsed.formula, {name: part.formula for name, part in used.items()})
    stand_ins = dict.fromkeys(name for part in (parsed, *used.values()) for name in part.stand_ins)
    return Parsed(bounded(formula), list(stand_ins), parsed.keys)


def _strangers(parsed: list[Parsed], known: Mapping[str, None]) -> Entries:
    """Where the columns were given, any other name is a slip, and its words prove nothing."""
    names = [name for each in parsed for name in each.columns if name not in known]
    entry = {**STRANGER, "guessed": list(STRANGER)} if known else {}
    keys = {key: {"role": "category", "guessed": ["role"]} for each in parsed for key in each.keys}
    return {name: keys.get(name, entry) for name in names}


def _ground(frame: pd.DataFrame | None, described: Entries, graph: KnowledgeGraph) -> Grounding:
    if frame is None:
        return ground(None, described, graph)
    absent = {name: entry for name, entry in described.items() if name not in frame}
    grounding = ground(frame, {n: e for n, e in described.items() if n not in absent}, graph)
    return ground(None, entries(grounding) | absent, graph) if absent else grounding


def _attributes(allow: Iterable[str], grounding: Grounding) -> list[str]:
    """A protected column's name stands for its attribute."""
    by_column = {name: column.protected for name, column in grounding.columns.items()}
    return [by_column.get(word) or word for word in listed(allow)]


def _with_evidence(
    rows: list[Row],
    readings: list[Parsed | FormulaError],
    frame: pd.DataFrame,
    outcome: pd.Series | None,
    discriminator: Discriminator,
) -> list[Row]:
    from kgfe.auditing.evidence import Witness, not_assessed
    from kgfe.features.masks import mask_frame

    grounding, attributes = discriminator.grounding, discriminator.protection.of_column
    protected = [name for name in frame.columns if attributes(grounding.columns[name])]
    witness = Witness(mask_frame(frame, entries(grounding)), protected, outcome)

    def extended(row: Row, parsed: Parsed) -> Row:
        if parsed.stand_ins:
            evidence = not_assessed(f"kgfe does not compute {parsed.stand_ins[0]}.")
        else:
            evidence = witness(parsed.formula)
        return replace(row, **vars(replace(evidence, findings=row.findings + evidence.findings)))

    return [
        extended(row, parsed) if isinstance(parsed, Parsed) else row
        for row, parsed in zip(rows, readings, strict=True)
    ]
