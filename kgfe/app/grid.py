"""The grounding as cells to edit, and edited cells as declarations."""

from collections.abc import Iterable, Mapping
from typing import Any

from kgfe.knowledge.grounding import Annotation, entries
from kgfe.knowledge.grounding.declarations import UNKNOWN, Entries, Entry, declared, declaring

MEANING = ("role", "unit", "concept")


def cells(annotation: Annotation) -> dict[str, dict[str, str]]:
    """By column, the text of each field."""
    return {name: _cells(entry) for name, entry in entries(annotation.grounding).items()}


def edited(annotation: Annotation, columns: Entries, form: Mapping[str, str]) -> Entries:
    """`columns` with what the form changes. Its controls are named by position, as `3.unit`."""
    columns = dict(columns)
    for at, (name, shown) in enumerate(cells(annotation).items()):
        entry = columns.get(name, {})
        typed = {key: form.get(f"{at}.{key}", text).strip() for key, text in shown.items()}
        changed = [key for key in shown if typed[key].split() != shown[key].split()]
        stated = _stated(changed, typed, declared(entry))
        if f"{at}.confirm" in form and not stated.keys() & set(MEANING):
            stated |= {key: shown[key] for key in MEANING if shown[key] not in ("", UNKNOWN)}
        if f"{at}.accept" in form and name in annotation.drafts:
            stated = annotation.drafts[name].entry | stated
        if stated:
            columns[name] = declaring(entry, **_outdated(entry, stated) | stated)
    return columns


def _cells(entry: Entry) -> dict[str, str]:
    low, high = entry.get("valid_range") or (None, None)
    return {
        "description": entry.get("description", ""),
        "role": entry["role"],
        **{key: "" if entry[key] == UNKNOWN else entry[key] for key in ("unit", "concept")},
        "protected": entry.get("protected") or "no",
        "missing_values": numbers(entry.get("missing_values", ())),
        "low": numbers([low]),
        "high": numbers([high]),
    }


def numbers(values: Iterable[float | None]) -> str:
    return "; ".join(f"{value:.15g}" for value in values if value is not None)


def _stated(changed: list[str], typed: dict[str, str], vouched: frozenset[str]) -> dict[str, Any]:
    """None withdraws a declaration. To empty a guess declares that there is none."""
    stated: dict[str, Any] = {}
    for key in changed:
        if key in ("low", "high"):
            ends = [typed["low"] or None, typed["high"] or None]
            stated["valid_range"] = ends if any(ends) else None
        elif key == "missing_values":
            stated[key] = typed[key].replace(";", " ").split() or None
        else:
            stated[key] = typed[key] or (UNKNOWN if key in MEANING and key not in vouched else None)
    return stated


def _outdated(entry: Entry, stated: dict[str, Any]) -> dict[str, None]:
    """A dictionary's guesses at a meaning give way to a new description."""
    guessed = entry.get("guessed", ()) if "description" in stated else ()
    return dict.fromkeys(["evidence", *(key for key in guessed if key in MEANING)])
