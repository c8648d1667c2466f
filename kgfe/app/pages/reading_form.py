"""The form on how a file is written, to and from a Reading."""

import csv
from collections.abc import Mapping
from typing import Any

from kgfe.app.pages.navigation import whole_number
from kgfe.tables.reading import Reading

SWITCHES = {"yes": True, "no": False}
TEXTS = ("separator", "decimal", "encoding", "sheet")
CHOICES = ("header", "dayfirst", "totals")
LISTS = ("names", "missing", "text")


def options_of(answers: Mapping[str, str]) -> Reading:
    given: dict[str, Any] = {key: answers[key] or None for key in TEXTS}
    given |= {key: SWITCHES.get(answers[key]) for key in CHOICES}
    given |= {key: _words(answers[key]) for key in LISTS}
    return Reading(**given, skip=whole_number(answers["skip"], "Lines to skip"))


def _words(text: str) -> tuple[str, ...]:
    """Split text at commas. A word that holds a comma stands in double quotes."""
    words = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(filter(None, map(str.strip, words)))


def answers_of(options: Reading) -> dict[str, str]:
    """Turn reading options into the texts of the form."""

    def text(value: Any) -> str:
        if isinstance(value, tuple):
            return ", ".join(f'"{word}"' if "," in word else word for word in value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "" if value is None else {"\t": "tab", " ": "space"}.get(str(value), str(value))

    return {key: text(getattr(options, key)) for key in (*TEXTS, *CHOICES, *LISTS, "skip")}
