"""Validate, normalise and merge the entries in which a user describes columns."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from os import PathLike
from reprlib import repr as shown
from typing import Any

from kgfe.errors import InputError, suggestion
from kgfe.knowledge.columns import Code
from kgfe.knowledge.concepts import ROLES
from kgfe.knowledge.grounding.dictionary import read_dictionary
from kgfe.tables.reading import Reading, match_names

Entry = dict[str, Any]
Entries = dict[str, Entry]
Columns = Mapping[Any, Any] | Sequence[Any] | str | PathLike | None

UNKNOWN = "unknown"
"""As a unit or concept: there is none, and none is to be guessed."""
FIELDS = ("description", "unit", "concept", "role", "protected", "missing_values", "valid_range",
          "exclude", "family", "order")  # fmt: skip
_BETWEEN = re.compile(r"\s*(?:[,;|]|\.\.+|\bto\b)\s*")
_GROUPED = re.compile(r"(?<![\d.])\d{1,3},\d{3}(?!\d)")
MEANING = ("role", "unit", "concept")


def read_entries(columns: Columns, names: Iterable[object] | None = None) -> dict[str, Entry]:
    """Entries by column name, from a mapping, a list by position or a dictionary file.

    Given the table's column `names`, an entry is matched whatever its letter case. One for any
    other column is an error, unless it is a spare entry of a file.
    """
    known = None if names is None else [str(name) for name in names]
    entries: dict[str, Entry] = {}
    for key, entry in _pairs(columns, known):
        name = _name_in(known, str(key))
        if name in entries:
            raise InputError(f"Column {name!r} is described twice.")
        entries[name] = _checked(name, entry)
    return entries


def declared(entry: Entry) -> frozenset[str]:
    """The names of the fields that the user stated, and did not mark as guessed."""
    return frozenset(entry).intersection(FIELDS).difference(entry.get("guessed", ()))


def declaring(entry: Entry, **stated: Any) -> Entry:
    """The entry with these fields set, and no longer marked as guessed. None takes one out."""
    guessed = [field for field in entry.get("guessed", ()) if field not in stated]
    merged = entry | stated | {"guessed": guessed or None}
    return {field: value for field, value in merged.items() if value is not None}


def _pairs(columns: Any, names: list[str] | None) -> Iterable[tuple[Any, Any]]:
    if isinstance(columns, str | PathLike):
        columns = read_dictionary(columns, names)
    if columns is None:
        return ()
    if hasattr(columns, "items"):
        return columns.items()
    if not isinstance(columns, Sequence):
        raise InputError("`columns` must be a mapping, a list by position or the path of a file.")
    if names is None:
        raise InputError("A list of column descriptions needs a table. Give a mapping by name.")
    if len(columns) != len(names):
        raise InputError(f"`columns` has {len(columns)} entries for {len(names)} columns.")
    return zip(names, columns, strict=True)


def _name_in(names: list[str] | None, name: str) -> str:
    if names is None or name in names:
        return name
    if found := match_names([name], names):
        return found[name]
    raise InputError(f"Column {name!r} is described but not in the table.{suggestion(name, names)}")


def _checked(name: str, entry: Any) -> Entry:
    if entry is None or isinstance(entry, str):
        entry = {"description": entry}
    if not isinstance(entry, Mapping):
        raise InputError(f"Column {name!r}: give words or a mapping of keys, not {shown(entry)}.")
    checked = {}
    for key, value in entry.items():
        if key not in _READERS:
            hint = suggestion(key, _READERS) or f" The keys are {', '.join(_READERS)}."
            raise InputError(f"Column {name!r} has the unknown key {key!r}.{hint}")
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        try:
            checked[key] = _READERS[key](value)
        except InputError as error:
            raise InputError(f"Column {name!r}, {key}: {error}") from None
    return checked


def _text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"expected text, not {shown(value)}.")
    return str(value).strip()


def _one_of(value: Any, known: Sequence[str]) -> str:
    if (word := _text(value).lower()) not in known:
        hint = suggestion(word, known) or f" Choose from {', '.join(known)}."
        raise InputError(f"{shown(value)} is not known.{hint}")
    return word


def _switch(value: Any) -> bool:
    if not isinstance(value := _switch_or_name(value), bool):
        raise InputError(f"expected true or false, not {shown(value)}.")
    return value


def _switch_or_name(value: Any) -> bool | str:
    text = str(value) if isinstance(value, bool) else _text(value)
    return {"true": True, "yes": True, "false": False, "no": False}.get(text.lower(), text)


def _family(value: Any) -> bool | str:
    if (name := _switch_or_name(value)) is True:
        raise InputError("expected the family's name, or false.")
    return name


def _number(value: Any) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"expected a finite number, not {shown(value)}.")
    return number


def _several(value: Any) -> list:
    return list(value) if isinstance(value, list | tuple | set | frozenset) else [value]


def _listed(value: Any) -> list:
    """A list, or one that a cell holds as text: "0; -999", "[0, 100]" or "0 to 100"."""
    if not isinstance(value, str):
        return _several(value)
    text = value.strip("[]() ").replace("−", "-")
    # A list rises, so 99,5 may have a decimal comma.
    falls = any(float(a) >= float(b) for a, b in re.findall(r"(\d+),(?=(\d+))", text))
    if (falls or _GROUPED.search(text)) and "[" not in value:
        raise InputError(
            f"{shown(value)} may be one number or two. Part numbers with `;`, as in 0.5; 99."
        )
    if re.fullmatch(r"\([\d.]+\)", value.strip()):
        raise InputError(f"{shown(value)} may be negative. Write it with a minus, or no brackets.")
    parts = _BETWEEN.split(text) if text else []
    return [None if part.lower() in ("", "null", "inf", "-inf") else part for part in parts]


def read_codes(value: Any) -> list[Code]:
    """Numbers, and dates as ISO text, each once and in order."""
    codes = {_code(code) for code in _listed(value) if code is not None}
    return sorted(codes, key=lambda code: (isinstance(code, str), code))


def _code(value: Any) -> Code:
    text = str(value).strip("'\" ")
    if not re.match(r"\d{4}-\d\d-\d\d", text):
        return _number(text if isinstance(value, str) else value)
    try:
        return datetime.fromisoformat(text).date().isoformat()
    except ValueError:
        raise InputError(f"{shown(text)} is no date.") from None


def _range(value: Any) -> list[float | None]:
    dashed = re.sub(r"(?<=\d)\s*[-–]\s*", ";", value) if isinstance(value, str) else value
    if len(ends := _listed(dashed)) != 2:
        raise InputError(
            f"expected [lowest, highest], with null for an open end, not {shown(value)}."
        )
    low, high = (None if end in (None, math.inf, -math.inf) else _number(end) for end in ends)
    if low is not None and high is not None and low > high:
        raise InputError(f"the lowest value, {low:g}, is above the highest, {high:g}.")
    return [low, high]


def _guessed(value: Any) -> list[str]:
    if isinstance(value, bool):
        return list(FIELDS) if value else []
    return [_one_of(field, FIELDS) for field in _several(value)]


_READERS: dict[str, Any] = {
    "description": _text,
    "unit": _text,
    "concept": _text,
    "role": lambda value: _one_of(value, ROLES),
    "protected": _switch_or_name,
    "missing_values": read_codes,
    "valid_range": _range,
    "exclude": _switch,
    "family": _family,
    "order": _number,
    "guessed": _guessed,
    "evidence": lambda value: [_text(line) for line in _several(value)],
}


def declarations(entry: Entry) -> Entry:
    """The declared fields, with their values."""
    return {field: value for field, value in entry.items() if field in declared(entry)}


def revised(entry: Entry, **stated: Any) -> Entry:
    """The entry with these fields declared. A new description drops its guessed meaning."""
    if stated.get("description", entry.get("description")) != entry.get("description"):
        guessed = [field for field in entry.get("guessed", ()) if field in MEANING]
        stated = dict.fromkeys(["evidence", *guessed]) | stated
    return declaring(entry, **stated)


def merged(earlier: Entries, later: Entries, known: Entries | None = None) -> Entries:
    """Both sets of entries, field by field. The later wins, but a guess never beats a declaration.

    A later guess is left out if it only repeats `known`, the `entries` of the present grounding.
    """
    result = dict(earlier)
    for name, new in later.items():
        entry = revised(earlier.get(name, {}), **declarations(new))
        guesses = {
            field: new[field]
            for field in new.get("guessed", ())
            if field in new.keys() - declared(entry)
            and new[field] != (known or {}).get(name, {}).get(field)
        }
        if guesses:
            guessed = list(dict.fromkeys([*entry.get("guessed", ()), *guesses]))
            entry |= guesses | {"guessed": guessed}
        if entry:
            result[name] = entry
    return result


def with_labels(entries: Entries, reading: Reading) -> Entries:
    """The entries, over the labels and missing codes that the table's own file holds."""
    return merged(read_entries(reading.described), entries) if reading.described else entries


def overruled(earlier: Entries, later: Entries) -> list[tuple[str, str]]:
    """Each column and field for which the two declare different values."""
    return [
        (name, field)
        for name, new in later.items()
        for field, value in declarations(earlier.get(name, {})).items()
        if declarations(new).get(field, value) != value
    ]
