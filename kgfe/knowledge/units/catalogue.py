"""From the units that ontologies describe to a reader that knows their spellings."""

from dataclasses import replace
from typing import TypedDict

from kgfe.errors import OntologyError
from kgfe.knowledge.units.reader import UnitReader, shape
from kgfe.knowledge.units.unit import Atom, Unit


class Entry(TypedDict, total=False):
    """One unit, as JSON. It is an `atom`, or `equals` an expression over other units."""

    name: str
    atom: list
    equals: str
    kind: str
    symbols: list[str]
    words: list[str]
    multiple_of: str


def build_reader(entries: list[Entry], not_units: list[str]) -> UnitReader:
    reader = UnitReader()
    waiting = entries
    while waiting:
        unread = [entry for entry in waiting if not _add(reader, entry)]
        if len(unread) == len(waiting):
            name, text = unread[0]["name"], unread[0]["equals"]
            raise OntologyError(f"The unit {name} equals {text!r}, which is not a known unit.")
        waiting = unread
    for word in not_units:
        reader.add_word(word, None)
    return reader


def atom_unit(fields: list, kind: str | None = None) -> Unit:
    name, dimension, factor, offset, radians = fields
    atom = Atom(name, tuple(map(tuple, dimension)), factor, offset, radians, kind)
    return Unit(((atom, 1.0),), 1.0, kind)


def _add(reader: UnitReader, entry: Entry) -> bool:
    kind = entry.get("kind")
    unit = atom_unit(entry["atom"], kind) if "atom" in entry else reader.read(entry["equals"])
    if unit is None:
        return False
    if kind and kind != unit.kind:
        unit = replace(unit, kind=kind)
        if len(unit.terms) > 1:
            reader.kinds[shape(unit)] = kind
    if "multiple_of" in entry and not unit.currency:
        base = reader.symbols[entry["multiple_of"]]
        reader.multiples[base.times((unit.factor or 1) / (base.factor or 1))] = unit
    for symbol in entry["symbols"]:
        reader.add_symbol(symbol, unit)
    for word in entry["words"]:
        reader.add_word(word, unit)
    return True
