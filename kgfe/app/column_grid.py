"""Show the columns' meanings as an editable grid, and turn edits into declarations."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from kgfe.app.table_setup import Setup
from kgfe.errors import InputError
from kgfe.knowledge.grounding import entries, ground, read_entries
from kgfe.knowledge.grounding.declarations import (
    MEANING,
    UNKNOWN,
    Entries,
    Entry,
    declarations,
    revised,
)

Cells = dict[str, str]
"""The text of each control in a row. That of a tick is "on", or empty."""
REGUESSING = {"description", "reset", *MEANING}
"""The controls after whose change a column's meaning is guessed again."""


@dataclass(frozen=True)
class GridRow:
    """One column, as a page shows it."""

    cells: Cells
    declared: Entry
    proposal: Entry


@dataclass(frozen=True)
class Refusal:
    """Cells that were not saved. They stay in the grid, to be corrected."""

    cells: Cells
    reason: str
    confirmed: bool = False
    """Whether Confirm was ticked beside them, and waits for them."""


def rows(setup: Setup) -> dict[str, GridRow]:
    proposals = {name: draft.entry for name, draft in setup.annotation.drafts.items()}
    declared = {name: declarations(entry) for name, entry in setup.columns.items()}
    return {
        name: GridRow(_cells(entry), declared.get(name, {}), proposals.get(name, {}))
        for name, entry in entries(setup.annotation.grounding).items()
    }


def saved(
    setup: Setup, shown: Mapping[str, GridRow], form: Mapping[str, str]
) -> tuple[Setup, dict[str, Refusal]]:
    """Apply the form's valid edits to the rows `shown`. Return the new setup and the refusals.

    The form's controls are named by position, as `3.unit`.
    """

    def check_row(columns: Entries, name: str) -> None:
        ground(None, {name: columns.get(name)}, setup.annotation.grounding.graph)

    def check_table(columns: Entries, name: str) -> None:
        setup.changed(columns=columns).check()

    columns, refused = _usable(setup.columns, shown, form, check_row)
    try:
        (changed := setup.changed(columns=columns)).check()
    except InputError:  # Rows are at odds with each other, as in a family of two units.
        columns, refused = _usable(setup.columns, shown, form, check_table)
        changed = setup.changed(columns=columns)
    return _confirmed(changed, shown, form, refused), refused


def _confirmed(
    setup: Setup, shown: Mapping[str, GridRow], form: Mapping[str, str], refused: Container[str]
) -> Setup:
    """Confirm beside an edit declares the meaning as it is after that edit."""
    names = [
        name
        for at, (name, row) in enumerate(shown.items())
        if form.get(f"{at}.confirm") and _changes(at, row, form).keys() & REGUESSING
        if name not in refused and not form.get(f"{at}.reset")
    ]
    columns, now = setup.columns, rows(setup) if names else {}
    for name in filter(now.__contains__, names):
        columns = _edited(columns, name, now[name], {"confirm": "on"})
    return setup.changed(columns=columns) if names else setup


def _changes(at: int, row: GridRow, form: Mapping[str, str]) -> Cells:
    typed = {key: form.get(f"{at}.{key}", text).strip() for key, text in row.cells.items()}
    return {key: text for key, text in typed.items() if text.split() != row.cells[key].split()}


def codes(values: Iterable[float | str | None]) -> str:
    given = (value for value in values if value is not None)
    return "; ".join(value if isinstance(value, str) else f"{value:.15g}" for value in given)


def _cells(entry: Entry) -> Cells:
    low, high = entry.get("valid_range") or (None, None)
    return {
        "description": entry.get("description", ""),
        "role": entry["role"],
        **{key: "" if entry[key] == UNKNOWN else entry[key] for key in ("unit", "concept")},
        "protected": entry.get("protected") or "no",
        "masked": "on" if entry.get("missing_values") else "",
        "missing_values": codes(entry.get("missing_values", ())),
        "low": codes([low]),
        "high": codes([high]),
        "confirm": "",
        "reset": "",
        "accept": "",
    }


def _usable(
    columns: Entries,
    shown: Mapping[str, GridRow],
    form: Mapping[str, str],
    check: Callable[[Entries, str], None],
) -> tuple[Entries, dict[str, Refusal]]:
    """Apply the largest subset of each row's edits that passes the check."""
    refused = {}
    for at, (name, row) in enumerate(shown.items()):
        typed = _changes(at, row, form)
        waits = {"confirm"} if typed.keys() & REGUESSING else set()
        changed = [key for key in typed if key not in waits]
        taken: tuple[str, ...] = ()
        reason = ""
        for keys in (some for n in range(len(changed), 0, -1) for some in combinations(changed, n)):
            try:
                tried = _edited(columns, name, row, {key: typed[key] for key in keys})
                check(tried, name)
            except InputError as error:
                reason = reason or str(error)
            else:
                columns, taken = tried, keys
                break
        if left := {key: typed[key] for key in changed if key not in taken}:
            refused[name] = Refusal(left, reason, "confirm" in waits & typed.keys())
    return columns, refused


def _edited(columns: Entries, name: str, row: GridRow, changed: Cells) -> Entries:
    """Apply edits to one column, unless another page has declared those fields since."""
    stated, entry = _stated(row, changed), columns.get(name, {})
    new = read_entries({name: revised(entry, **stated)})[name]
    for field, value in declarations(entry).items():
        if field in stated and value not in (row.declared.get(field), new.get(field)):
            raise InputError(
                f"Column {name!r}, {field}: another page has set it to {value!r}. "
                "Save again to replace that."
            )
    return {key: each for key, each in (columns | {name: new}).items() if each or key != name}


def _stated(row: GridRow, changed: Cells) -> dict[str, Any]:
    """Turn edited cells into declared fields. None withdraws one; an emptied guess is unknown."""
    typed = row.cells | changed
    stated: dict[str, Any] = dict.fromkeys([*MEANING, "protected"] if "reset" in changed else ())
    for key in ("description", *MEANING, "protected"):
        if key in changed:
            is_a_guess = key in MEANING and key not in row.declared
            stated[key] = typed[key] or (UNKNOWN if is_a_guess else None)
    if "confirm" in changed:
        stated |= {key: typed[key] for key in MEANING if typed[key] not in ("", UNKNOWN)}
    if "accept" in changed:
        stated |= row.proposal
    if "low" in changed or "high" in changed:
        ends = [typed["low"] or None, typed["high"] or None]
        stated["valid_range"] = ends if any(ends) else None
    if "missing_values" in changed:
        stated["missing_values"] = typed["missing_values"] or []
    elif "masked" in changed and typed["masked"]:
        stated["missing_values"] = None
    elif "masked" in changed:
        unticked = row.cells["missing_values"].split("; ")
        accepted = stated.get("missing_values", ())
        stated["missing_values"] = [code for code in accepted if codes([code]) not in unticked]
    return stated
