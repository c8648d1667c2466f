"""Read unit definitions from triples: kgfe's own with their prefixes, QUDT's and OM's.

Pint reduces kgfe's own to base units. Nothing but compiling an ontology needs it.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import pint

from kgfe.errors import OntologyError
from kgfe.knowledge.concepts import KGFE
from kgfe.knowledge.ontology.iris import RDFS, SKOS, TYPE
from kgfe.knowledge.ontology.triples import Triples, local_name
from kgfe.knowledge.units.catalogue import UnitEntry
from kgfe.knowledge.units.identifiers import OM, UnitDefinition

LABELS = (SKOS + "prefLabel", SKOS + "altLabel", RDFS + "label")
PREFIX = KGFE + "prefix"
QUDT = "http://qudt.org/schema/qudt/"
QUDT_BASES = {"A": "mol", "E": "A", "L": "m", "I": "cd", "M": "kg", "H": "K", "T": "s"}
QUDT_KINDS = {"Torque": "torque", "Energy": "energy", "PlaneAngle": "angle", "Count": "count"}
OM_BASES = {
    "AmountOfSubstance": "mol",
    "ElectricCurrent": "A",
    "Length": "m",
    "LuminousIntensity": "cd",
    "Mass": "kg",
    "ThermodynamicTemperature": "K",
    "Time": "s",
}
OM_POWERS = {"hasUnit": 1.0, "hasTerm1": 1.0, "hasTerm2": 1.0, "hasNumerator": 1.0}
OM_POWERS |= {"hasDenominator": -1.0}
BASES = {
    "meter": "[length]",
    "gram": "[mass]",
    "second": "[time]",
    "ampere": "[current]",
    "kelvin": "[temperature]",
    "mole": "[substance]",
    "candela": "[luminosity]",
    "pixel": "[pixel]",
    "bit": "[information]",
}


def unit_entries(triples: Triples) -> dict[str, list[UnitEntry]]:
    """Each unit's own entry and those of its multiples, by its IRI."""
    iris = triples.of_type(KGFE + "Unit", KGFE + "Currency")
    entries = {iri: _entry(triples, iri) for iri in iris}
    return {iri: [e, *_multiples(triples, iri, e)] for iri, e in entries.items()}


def homonyms(triples: Triples) -> dict[str, list[tuple[str, list[str], bool]]]:
    """Each word with several meanings: their units, their cues, and whether each is the usual."""
    found: dict[str, list[tuple[str, list[str], bool]]] = {}
    for iri in triples.of_type(KGFE + "Meaning"):
        word, unit, cues, usual = (
            triples.text(iri, KGFE + key) for key in ("symbol", "equals", "cues", "usual")
        )
        found.setdefault(word, []).append((unit, cues.split(), usual == "true"))
    return found


def _entry(triples: Triples, iri: str) -> UnitEntry:
    name = local_name(iri)
    entry = UnitEntry(
        name=name,
        symbols=triples.texts(iri, KGFE + "symbol"),
        words=triples.texts(iri, *LABELS),
        identifiers=[iri, *triples.nodes(iri, SKOS + "exactMatch")],
    )
    if kind := triples.text(iri, KGFE + "kind"):
        entry["kind"] = kind
    if zero := triples.text(iri, KGFE + "zero"):
        entry["zero"] = zero
    if equals := triples.text(iri, KGFE + "equals"):
        entry["equals"] = equals
    elif definition := triples.text(iri, KGFE + "pint"):
        entry["atom"] = in_base_units(definition)
    else:
        is_currency = KGFE + "Currency" in triples.nodes(iri, TYPE)
        entry["atom"] = [[[name if is_currency else f"[{name}]", 1.0]], 1.0, 0.0, 0]
    if "atom" in entry or not iri.startswith(KGFE):
        entry["symbols"].append(name)
    return entry


def _multiples(triples: Triples, iri: str, entry: UnitEntry) -> Iterator[UnitEntry]:
    for prefix in triples.texts(iri, PREFIX):
        word, marks = local_name(prefix), triples.texts(prefix, KGFE + "symbol")
        size = in_base_units(f"{word}meter")[1]
        # "dam" is a word, so a prefix with no symbol is written in full.
        name = (marks[0] + entry["name"]) if marks else word + [*entry["words"], entry["name"]][0]
        multiple = entry | UnitEntry(name=name, identifiers=[])
        multiple["symbols"] = [mark + symbol for mark in marks for symbol in entry["symbols"]]
        multiple["words"] = [word + label for label in entry["words"]]
        # Before an "o", the prefix may lose its vowel: kilohm, megohm.
        multiple["words"] += [word[:-1] + label for label in entry["words"] if label[0] == "o"]
        if "atom" in entry:
            dimension, factor, *rest = entry["atom"]
            multiple["atom"] = [dimension, size * factor, *rest]
            multiple["multiple_of"] = entry["name"]
        else:
            multiple["equals"] = f"{size:.12g}*({entry['equals']})"
        yield multiple


def foreign_units(triples: Triples) -> dict[str, UnitDefinition]:
    found = {iri: _qudt(triples, iri) for iri in triples.of_type(QUDT + "Unit")}
    for iri, said in triples.items():
        types = [str(kind) for kind in said.get(TYPE, ()) if str(kind).startswith(OM)]
        if any(re.search("(?<!SystemOf)Unit|Prefixed", kind) for kind in types):
            found[iri] = _om(triples, iri)
    return found


def _number(triples: Triples, iri: str, predicate: str) -> float | None:
    try:
        number = float(triples.text(iri, predicate))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _qudt(triples: Triples, iri: str) -> UnitDefinition:
    """A QUDT unit's definition. QUDT gives currencies no dimension, and 0 for no multiplier."""
    types = triples.nodes(iri, TYPE)
    kinds = triples.nodes(iri, QUDT + "unitForQuantityKind", QUDT + "hasQuantityKind")
    names = set(map(local_name, kinds))
    if QUDT + "CurrencyUnit" in types:
        code = triples.text(iri, QUDT + "currencyCode")
        is_code = not code or local_name(iri) == f"CCY_{code}"
        alias = UnitDefinition(1.0, [(iri.removesuffix(local_name(iri)) + f"CCY_{code}", 1.0)])
        return UnitDefinition(1.0, [], kind="currency") if is_code else alias
    if QUDT + "LogarithmicUnit" in types or "Acidity" in names:
        return UnitDefinition(1.0, [], kind="level")
    vector = local_name(triples.text(iri, QUDT + "hasDimensionVector")).replace("dot", ".")
    powers = re.findall(r"([AELIMHT])(-?\d+(?:\.\d+)?)", vector)
    if len(powers) != len(QUDT_BASES):
        return UnitDefinition(1.0, [], kind="undefined")
    parts = [(QUDT_BASES[base], float(power)) for base, power in powers if float(power)]
    factor = max(_number(triples, iri, QUDT + "conversionMultiplier") or 0, 0) or None
    offset = (_number(triples, iri, QUDT + "conversionOffset") or 0) * (factor or 0)
    kind = next((kind for name, kind in QUDT_KINDS.items() if name in names), None)
    return UnitDefinition(factor, parts, offset, kind)


def _om(triples: Triples, iri: str) -> UnitDefinition:
    parts = [(p, power) for key, power in OM_POWERS.items() for p in triples.nodes(iri, OM + key)]
    exponent = _number(triples, iri, OM + "hasExponent") or 1.0
    parts += [(base, exponent) for base in triples.nodes(iri, OM + "hasBase")]
    if parts:
        prefix = triples.text(iri, OM + "hasPrefix")
        factor = _number(triples, prefix or iri, OM + "hasFactor")
        return UnitDefinition(abs(factor) if factor else None if prefix else 1.0, parts)
    if dimension := triples.text(iri, OM + "hasDimension"):
        powers = {
            symbol: _number(triples, dimension, f"{OM}hasSI{base}Exponent")
            for base, symbol in OM_BASES.items()
        }
        return UnitDefinition(None, [(symbol, power) for symbol, power in powers.items() if power])
    return UnitDefinition(1.0, [], kind="undefined")


@cache
def _registry() -> Any:
    return pint.UnitRegistry()


def in_base_units(name: str) -> list[Any]:
    """The dimension, factor and offset of a unit, and the power of the radian in it."""
    registry = _registry()
    try:
        factor, root = registry.get_root_units(name, check_nonmult=False)
    except Exception as error:
        raise OntologyError(f"Pint has no unit {name!r}.") from error
    powers = dict(registry.Quantity(1, root).unit_items())
    dimension = sorted([BASES[base], float(p)] for base, p in powers.items() if base in BASES)
    offset = registry.Quantity(0, name).m_as(root) if powers == {"kelvin": 1} else 0
    factor *= 1e-3 ** powers.get("gram", 0)
    return [dimension, float(factor), float(offset), powers.get("radian", 0)]
