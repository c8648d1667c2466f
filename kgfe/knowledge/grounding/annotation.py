"""Write a grounding out: as column entries, as a frame, or as a YAML draft with proposed masks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from kgfe.errors import InputError, suggestion
from kgfe.knowledge.columns import LIKE, GroundedColumn, Grounding
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding.declarations import FIELDS, UNKNOWN, Columns, Entry, read_entries
from kgfe.knowledge.grounding.missing_codes import MaskProposal, counted, draft_masks, plain_codes
from kgfe.knowledge.grounding.whole_table import ground
from kgfe.tables.dtypes import with_dates, with_numbers
from kgfe.tables.frames import as_frame

_PREFACE = """\
# What kgfe makes of each column. Correct it, and pass it back as the columns file.
# `guessed` lists what you have not confirmed: delete that line once you have checked the column.
# Passing this file back accepts each missing_values and valid_range. Delete those you do not want.
# Plain codes such as -999 are masked unless you write `missing_values: []`.
"""


@dataclass(frozen=True, repr=False)
class Annotation:
    grounding: Grounding
    drafts: dict[str, MaskProposal] = field(default_factory=dict)
    """Proposed `missing_values` and `valid_range`, which hold only once they are passed back."""
    target_warning: str | None = None

    @property
    def warnings(self) -> list[str]:
        """The warnings that concern the whole table."""
        return list(filter(None, [self.grounding.protection_warning, self.target_warning]))

    def to_frame(self) -> pd.DataFrame:
        columns = self.grounding.columns
        index = pd.Index(list(columns), name="column")
        return pd.DataFrame(list(map(_row, columns.values())), index=index, dtype=object)

    def to_yaml(self) -> str:
        """A draft to correct and pass back as `columns`."""
        blocks = [self._block(name, entry) for name, entry in entries(self.grounding).items()]
        checks = "".join(_comment(f"CHECK: {text}") + "\n" for text in self.warnings)
        return "\n".join([_PREFACE + checks, *blocks])

    def __repr__(self) -> str:
        table = self.to_frame().drop(columns=["evidence", "warnings"], errors="ignore")
        return "\n".join([table.to_string(), *self.warnings])

    def _block(self, name: str, entry: Entry) -> str:
        column, draft = self.grounding.columns[name], self.drafts.get(name, MaskProposal())
        guessed = entry.pop("guessed", [])
        entry.pop("evidence", None)
        # What is unknown stays out, so that a description added later can settle it.
        shown = {"description": column.description} | {
            key: value for key, value in entry.items() if key not in guessed or _is_news(value)
        }
        if guessed := [key for key in guessed if key in shown and key not in draft.entry]:
            shown["guessed"] = guessed
        notes = [*column.evidence, *(f"CHECK: {text}" for text in column.warnings), *draft.notes]
        if column.unit_like and "unit" not in shown:
            notes.append(f"to state its unit, add a line such as: unit: {column.unit_like}")
        lines = [_yaml_line(key, value) for key, value in (shown | draft.entry).items()]
        lines += map(_comment, notes)
        return "".join([f"{_yaml_text(name)}:\n", *(f"  {line}\n" for line in lines)])


def annotate(
    X: Any,
    columns: Columns = None,
    ontologies: Sequence[str | Path] = (),
    description: str = "",
    *,
    target: object = None,
    strict: bool = False,
) -> Annotation:
    """Show the role, unit and concept that kgfe finds for each column of a table.

    Parameters
    ----------
    X : DataFrame or array
        The table.
    columns : mapping, list or path, optional
        A description or an entry for each column: by name, by position or in a file.
    ontologies : sequence of paths
        Your ontology files, which add to the bundled ones.
    description : str
        What the table is about.
    target : str, optional
        A column to leave out. It is only checked for codes that stand for a missing value.
    strict : bool
        Use only declared roles, units and concepts.

    Returns
    -------
    Annotation
        `to_frame()` shows it, and `to_yaml()` gives a draft to correct and pass back as `columns`.

    Examples
    --------
    >>> X = pd.DataFrame({"wt": [154.0, 171.5, 198.0]})
    >>> annotate(X, {"wt": "Body weight, in lbs"}).to_frame().loc["wt", "unit"]
    'lb'
    """
    frame = with_dates(with_numbers(as_frame(X)))[0]
    names = list(frame.columns)
    if target is not None and str(target) not in names:
        by_name = read_entries(columns, names if isinstance(columns, list | tuple) else None)
        if str(target) not in by_name:
            raise InputError(f"There is no column {target!r}.{suggestion(target, names)}")
        columns, names = by_name, [*names, str(target)]
    described = read_entries(columns, names)
    warning = None
    if target is not None:
        entry = described.pop(str(target), {})
        if str(target) in frame:
            warning = _target_warning(frame[str(target)], entry)
            frame = frame.drop(columns=str(target))
    graph = load_graph(ontologies)
    grounding = ground(frame, described, graph, description=description, strict=strict)
    drafts = {name: draft_masks(c, frame[name], graph) for name, c in grounding.columns.items()}
    drafts = {name: draft for name, draft in drafts.items() if draft.entry}
    return Annotation(grounding, drafts, warning)


def _target_warning(target: pd.Series, entry: Entry) -> str | None:
    codes = plain_codes(target, entry.get("description", ""))
    if "missing_values" in entry or not codes:
        return None
    return f"The target {target.name!r} holds a code for a missing value: {counted(target, codes)}."


def _comment(text: str) -> str:
    return "# " + "".join(c if c.isprintable() else " " for c in text)


def _is_news(value: object) -> bool:
    return value is not False and value != UNKNOWN and not str(value).startswith(LIKE)


def _row(column: GroundedColumn) -> dict[str, str | None]:
    return {
        "role": column.role,
        "unit": column.unit.text if column.unit else None,
        "concept": column.concept.name if column.concept else None,
        "protected": column.protected,
        "masked": column.masked,
        "evidence": "; ".join(column.evidence),
        "declared": ", ".join(sorted(column.declared)),
        "warnings": " ".join(column.warnings),
    }


def entries(grounding: Grounding) -> dict[str, Entry]:
    """Plain data from which `ground(None, ...)` gives this grounding again, without a table."""
    written = {name: _entry(column) for name, column in grounding.merged.columns.items()}
    for family in grounding.families:
        for order, name in enumerate(family.members, 1):
            written[name] |= {"family": family.name} | ({"order": order} if family.ordered else {})
    for name, entry in written.items():
        declared = grounding.merged.columns[name].declared
        if guessed := [field for field in FIELDS if field in entry and field not in declared]:
            entry["guessed"] = guessed
    return written


def _entry(column: GroundedColumn) -> Entry:
    always = {
        "role": column.role,
        "unit": column.unit_text or UNKNOWN,
        "concept": column.concept.name if column.concept else UNKNOWN,
        "family": False,
        "evidence": list(column.evidence),
    }
    optional = {
        "description": column.description,
        "protected": column.protected or False,
        "missing_values": list(column.missing_values),
        "valid_range": column.valid_range and list(column.valid_range),
        "exclude": column.exclude,
    }
    kept = {key: value for key, value in optional.items() if value or key in column.declared}
    return {key: (always | kept)[key] for key in (*FIELDS, "evidence") if key in always | kept}


def paste_lines(grounding: Grounding, names: Iterable[str]) -> str:
    """Lines for a columns file, in which to describe these columns."""
    lines = []
    for name in names:
        if description := grounding.columns[name].description:
            entry = {"description": description, "unit": None, "role": None}
            lines.append(_yaml_line(name, entry) + "  # add its unit or role")
        else:
            lines.append(_yaml_line(name, "") + '  # say what it is, as in "Body weight, in kg"')
    return "\n".join(lines)


def _yaml_line(key: str, value: object) -> str:
    """A key and its value as one line of YAML."""
    return f"{_yaml_text(key)}: {_yaml_text(value)}"


def _yaml_text(value: object) -> str:
    import yaml

    broken = isinstance(value, str) and (not value.isprintable() or not value)
    style = '"' if broken else None
    text = yaml.safe_dump(
        value, allow_unicode=True, width=2**30, default_flow_style=True, default_style=style
    )
    return text.removesuffix("\n").removesuffix("\n...")
