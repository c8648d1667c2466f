"""Build a `UnitReader` from the units that ontologies define."""

from dataclasses import replace
from typing import Any, TypedDict

from kgfe.errors import OntologyError
from kgfe.knowledge.units.basis import ZEROS
from kgfe.knowledge.units.reader import UnitReader, shape
from kgfe.knowledge.units.unit import Atom, Unit


class UnitEntry(TypedDict, total=False):
    """One unit, as JSON. It is an `atom`, or `equals` an expression over other units."""

    name: str
    atom: list[Any]
    equals: str
    kind: str
    zero: str
    symbols: list[str]
    words: list[str]
    identifiers: list[str]
    multiple_of: str


def build_reader(
    bundled: list[UnitEntry], not_units: list[str], users: list[UnitEntry]
) -> UnitReader:
    reader = UnitReader()
    _add_all(reader, bundled, overrule=False)
    reader.words |= dict.fromkeys(not_units)
    _add_all(reader, users, overrule=True)
    return reader


def _add_all(reader: UnitReader, entries: list[UnitEntry], overrule: bool) -> None:
    """Atoms first, then each unit as soon as those in its definition are known."""
    waiting = sorted(entries, key=lambda entry: "atom" not in entry)
    while waiting:
        unread = [entry for entry in waiting if not _add(reader, entry, overrule)]
        if len(unread) == len(waiting):
            name, text = unread[0]["name"], unread[0]["equals"]
            raise OntologyError(f"The unit {name} equals {text!r}, which is not a known unit.")
        waiting = unread


def _add(reader: UnitReader, entry: UnitEntry, overrule: bool) -> bool:
    unit = _atom(entry) if "atom" in entry else reader.read(entry["equals"])
    if unit is None:
        return False
    if (kind := entry.get("kind")) and kind != unit.kind:
        unit = replace(unit, kind=kind)
        if len(unit.terms) > 1 and not overrule:
            reader.kinds[shape(unit)] = kind
    if "zero" in entry:
        if entry["zero"] not in ZEROS:
            raise OntologyError(f"The zero of {entry['name']} is none of {', '.join(ZEROS)}.")
        unit = unit.on(ZEROS[entry["zero"]])
    if "multiple_of" in entry:
        base = reader.symbols[entry["multiple_of"]]
        reader.multiples[base.times((unit.factor or 1) / (base.factor or 1))] = unit
    for symbol in entry["symbols"]:
        known = reader.symbols.get(symbol)
        # kgfe writes units with these symbols, and must read back what it wrote.
        if overrule and known and known != unit and known.text == symbol:
            raise OntologyError(f"{symbol!r} is already a unit; give {entry['name']} another name.")
        reader.add_symbol(symbol, unit, overrule)
    for word in entry["words"]:
        reader.add_word(word, unit)
    reader.identified |= dict.fromkeys(entry.get("identifiers", ()), unit)
    return True


def _atom(entry: UnitEntry) -> Unit:
    dimension, factor, offset, radians = entry["atom"]
    powers = tuple(map(tuple, dimension))
    return Atom(entry["name"], powers, factor, offset, radians, entry.get("kind")).as_unit()
