"""The result of an audit, as a frame, JSON, HTML, Markdown and terminal output."""

import json
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Final, Literal

import pandas as pd
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from kgfe.auditing.sarif import as_sarif
from kgfe.knowledge.columns import INFERRED, GroundedColumn
from kgfe.report import phrases
from kgfe.report.escaping import one_line
from kgfe.report.formats import Document
from kgfe.report.glossary import GENERAL
from kgfe.report.templating import render
from kgfe.report.text_table import Grid
from kgfe.tables.atomic import write_text

NOT_ASSESSED: Final = "not assessed"
UNREADABLE, OPEN_WINDOW, OPEN_TIMING = "unreadable", "open-window", "open-timing"
MAX_OVERVIEW = 200
"""Of more features in code, a terminal shows only those with remarks."""
TERMS = {term: GENERAL[term] for term in ("Reasoner", "Role, concept", "Protected", "Grade")} | {
    "Not assessed": "A part could not be read or placed in time. The rest breaks no rule.",
    "Exception": "A finding that your team has accepted, for the reason that it recorded.",
}


@dataclass(frozen=True)
class AuditRow:
    """The verdict and the findings for one formula."""

    formula: str
    verdict: Literal["accepted", "rejected", "not assessed"]
    grade: str | None = None
    unit: str | None = None
    concept: str | None = None
    rule: str | None = None
    reason: str | None = None
    repair: str | None = None
    offender: str | None = None
    remedy: str | None = None
    score: float = 0.0
    name: str | None = None
    read_as: str | None = None
    findings: list[str] = field(default_factory=list)
    # These need data. None means not assessed.
    undefined: float | None = None
    tracks: dict[str, float] | None = None
    gives_away_target: bool | None = None
    zero_divisors: list[str] | None = None
    source: str | None = None
    """File and line, or cell."""
    file: str | None = None
    line: int | None = None
    rules: list[str] = field(default_factory=list)
    """Every rule that is broken."""
    exception: str | None = None
    """The recorded reason for which the finding is accepted."""
    stand_ins: list[str] = field(default_factory=list)
    """The functions that `read_as` does not compute exactly."""

    @property
    def title(self) -> str:
        text = " ".join(self.formula.split()) if self.file else self.formula
        text = f"{text[:297]}..." if self.file and len(text) > 300 else text
        return f"{self.name} = {text.removeprefix('=')}" if self.name else text

    @property
    def unit_words(self) -> str | None:
        """The unit as a report shows it: "EUR per 90 days" for `EUR/(90*day)`."""
        return self.unit and phrases.per_window(self.unit)

    @property
    def remarks(self) -> list[tuple[str, str]]:
        """The reason for a rejection, the advice and the findings, each with its heading."""
        advice = ("Repair", self.repair) if self.repair else ("Remedy", self.remedy)
        part = self.offender if self.offender != self.read_as else None
        why = [("Reason", self.reason), ("Offender", part), advice, ("Exception", self.exception)]
        said = [(heading, text) for heading, text in why if text and self.verdict != "accepted"]
        return said + [("Finding", finding) for finding in self.findings]

    def to_terminal(self, prefix: str = "") -> Group:
        """The formula and its remarks. Strings go in `Text`, so that none is read as markup."""
        rule = (f"  {one_line(self.rule)}", "red") if self.rule else ""
        lines = [Text.assemble((f"{key}: ", "dim"), one_line(text)) for key, text in self.remarks]
        prefix += f"{one_line(self.source)}: " if self.source else ""
        title = Text.assemble((prefix + one_line(self.title), "bold"), rule)
        return Group(title, Padding(Text("\n").join(lines), (0, 0, 0, 3), expand=False))


@dataclass(frozen=True, repr=False)
class Audit(Document):
    """The result of `kgfe.audit`. It has `to_html`, `to_markdown`, `to_json` and `to_sarif`.

    Parameters
    ----------
    rows : list of AuditRow
        One for each formula, in the order given. `to_frame()` has the same as a table.
    columns : list of GroundedColumn
        The role, unit and concept that were assumed for each column that the formulas read.
    settings : dict
        The lowest grade, the attributes allowed, the target and the ontologies' hashes.

    Examples
    --------
    >>> import kgfe
    >>> kgfe.audit(["a / b", "a + b"], {"a": "Mass, in kg", "b": "Volume, in litres"})
    Audit('2 formulas: 1 accepted, 1 rejected.')
    """

    rows: list[AuditRow]
    columns: list[GroundedColumn]
    settings: dict[str, Any]

    @property
    def rejected(self) -> list[AuditRow]:
        return [row for row in self.rows if row.verdict == "rejected"]

    @property
    def not_assessed(self) -> list[AuditRow]:
        return [row for row in self.rows if row.verdict == NOT_ASSESSED]

    @property
    def passed(self) -> bool:
        """Whether every row is accepted, or has a recorded exception."""
        return all(row.verdict == "accepted" or row.exception for row in self.rows)

    @property
    def headline(self) -> str:
        rejected, unread = len(self.rejected), len(self.not_assessed)
        excepted = sum(bool(row.exception) for row in self.rows)
        total = phrases.count(
            len(self.rows), "feature" if self.settings.get("sources") else "formula"
        )
        said = f"{total}: {len(self.rows) - rejected - unread:,} accepted, {rejected:,} rejected"
        said += f", {unread:,} not assessed." if unread else "."
        return said + (f" Exceptions are recorded for {excepted:,}." if excepted else "")

    def to_sarif(self, path: str | Path | None = None) -> str:
        text = json.dumps(as_sarif(self.rows, self.settings["kgfe"]), indent=1) + "\n"
        if path is not None:
            write_text(path, text)
        return text

    def to_frame(self) -> pd.DataFrame:
        names = [each.name for each in fields(AuditRow)]
        frame = pd.DataFrame(list(map(vars, self.rows)), columns=names, dtype=object)
        return frame.astype({"score": float, "undefined": float})

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self.headline,
            "formulas": [dict(vars(row)) for row in self.rows],
            "columns": list(map(_assumed, self.columns)),
            "settings": self.settings,
        }

    def to_terminal(self) -> Group:
        # The overview leaves out the rule, so that it fits in 80 columns.
        cells = [
            (
                number,
                row.name if self.settings.get("sources") and row.name else row.title,
                row.verdict,
                row.grade,
                row.unit_words,
                row.concept,
            )
            for number, row in enumerate(self.rows, 1)
        ]
        overview = Grid(["#", "Formula", "Verdict", "Grade", "Unit", "Concept"], "ncwwtt", cells)
        is_long = self.settings.get("sources") and len(self.rows) > MAX_OVERVIEW
        parts: list[RenderableType] = [] if is_long else [overview.compact().to_terminal()]
        for number, row in enumerate(self.rows, 1):
            if row.remarks:
                parts += [Text(), row.to_terminal(f"{number}. ")]
        if values := self._values_table():
            parts += [Text(), values.to_terminal()]
        doubts = [f"{column.name}: {text}" for column in self.columns for text in column.warnings]
        parts += [Text(), *(Text(one_line(doubt), "yellow") for doubt in doubts)]
        return Group(*parts, Text(self.headline, "bold"), Text(one_line(self._conditions())))

    def _render(self, ending: str) -> str:
        hashes = list(self.settings["ontologies"].items())
        parts = {
            "conditions": self._conditions(),
            "verdicts": self._verdicts_table(),
            "exceptions": self._exceptions_table(),
            "terms": Grid(["Term", "Meaning"], "wt", list(TERMS.items())),
            "values": self._values_table(),
            "columns": self._columns_table(),
            "ontologies": Grid(["File", "SHA-256"], "tc", hashes, "Ontologies"),
        }
        return render(f"audit.{ending}", "kgfe.auditing", audit=self, **parts)

    def _verdicts_table(self) -> Grid:
        shown = ["name", "source", "formula", "verdict", "grade", "unit_words", "concept", "rule"]
        rows = [(n, *(getattr(row, each) for each in shown)) for n, row in enumerate(self.rows, 1)]
        headers = [each.removesuffix("_words").title() for each in shown]
        return Grid(["#", *headers], "nttcwwttw", rows).compact()

    def _exceptions_table(self) -> Grid:
        rows = [
            (row.name or row.formula, row.source, ", ".join(row.rules), row.exception)
            for row in self.rows
            if row.exception
        ]
        return Grid(["Feature", "Source", "Rule", "Reason"], "ttwt", rows, "Exceptions").compact()

    def _values_table(self) -> Grid:
        protected = next((list(row.tracks) for row in self.rows if row.tracks), [])
        rows = [
            (
                number,
                row.name or row.formula,
                NOT_ASSESSED if row.undefined is None else f"{row.undefined:.1%}",
                {None: NOT_ASSESSED, True: "yes", False: "no"}[row.gives_away_target],
                *(f"{row.tracks[name]:.2f}" if row.tracks else NOT_ASSESSED for name in protected),
            )
            for number, row in enumerate(self.rows, 1)
            if self.settings["rows"]
        ]
        headers = ["#", "Feature", "Undefined", "Gives away the target"]
        headers += [f"Tracks {name}" for name in protected]
        note = "Tracking runs from 0, for no association, to 1." if protected else ""
        return Grid(headers, "ncnw" + "n" * len(protected), rows, "In the data", note)

    def _columns_table(self) -> Grid:
        headers = ["Column", "Description", "Role", "Unit", "Concept", "Protected", "Warnings"]
        rows = list(map(_column, self.columns))
        return Grid(headers, "ttttttt", rows, "How each column was read", INFERRED).compact()

    def _conditions(self) -> str:
        settings = self.settings
        allowed = ", ".join(settings["allowed"]) or "none"
        rows = f"{settings['rows']:,} rows of data" if settings["rows"] else "No data"
        stated = f"Floor: {settings['min_grade']}. Protected attributes allowed: {allowed}. {rows}."
        if target := settings["target"]:
            stated += f" Target: {target}{', guessed' * settings['target_guessed']}."
        elif settings["sources"]:
            stated += " No target was named, so leaks of it were not checked."
        if needless := settings["needless_exceptions"]:
            stated += f" These exceptions are no longer needed: {', '.join(needless)}."
        return " ".join(filter(None, [stated, settings["protection_warning"]]))

    def __repr__(self) -> str:
        return f"Audit({self.headline!r})"


def _assumed(column: GroundedColumn) -> dict[str, Any]:
    return {
        "name": column.name,
        "description": column.description,
        "role": column.role,
        "unit": str(column.unit) if column.unit else None,
        "concept": column.concept.name if column.concept else None,
        "protected": column.protected,
        "declared": sorted(column.declared),
        "evidence": list(column.evidence),
        "warnings": list(column.warnings),
    }


def _column(column: GroundedColumn) -> list[str]:
    assumed = _assumed(column)

    def cell(key: str) -> str:
        is_stated = key in column.declared or (key == "unit" and column.unit_in_words)
        mark = "" if is_stated else " (inferred)"
        return assumed[key] + mark if assumed[key] else ""

    role = NOT_ASSESSED if column.role == "unknown" else cell("role")
    others = map(cell, ["unit", "concept", "protected"])
    return [column.name, column.description, role, *others, " ".join(column.warnings)]
