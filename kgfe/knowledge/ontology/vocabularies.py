"""The units that QUDT's and OM's own files define."""

import math
import re

from kgfe.knowledge.ontology.triples import TYPE, Triples, local_name
from kgfe.knowledge.units.identifiers import OM, Definition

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


def foreign_units(triples: Triples) -> dict[str, Definition]:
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


def _qudt(triples: Triples, iri: str) -> Definition:
    """QUDT calls every currency dimensionless, and gives a multiplier of 0 where none applies."""
    types = triples.nodes(iri, TYPE)
    kinds = triples.nodes(iri, QUDT + "unitForQuantityKind", QUDT + "hasQuantityKind")
    names = set(map(local_name, kinds))
    if QUDT + "CurrencyUnit" in types:
        code = triples.text(iri, QUDT + "currencyCode")
        is_code = not code or local_name(iri) == f"CCY_{code}"
        alias = Definition(1.0, [(iri.removesuffix(local_name(iri)) + f"CCY_{code}", 1.0)])
        return Definition(1.0, [], kind="currency") if is_code else alias
    if QUDT + "LogarithmicUnit" in types or "Acidity" in names:
        return Definition(1.0, [], kind="level")
    vector = local_name(triples.text(iri, QUDT + "hasDimensionVector")).replace("dot", ".")
    powers = re.findall(r"([AELIMHT])(-?\d+(?:\.\d+)?)", vector)
    if len(powers) != len(QUDT_BASES):
        return Definition(1.0, [], kind="undefined")
    parts = [(QUDT_BASES[base], float(power)) for base, power in powers if float(power)]
    factor = max(_number(triples, iri, QUDT + "conversionMultiplier") or 0, 0) or None
    offset = (_number(triples, iri, QUDT + "conversionOffset") or 0) * (factor or 0)
    kind = next((kind for name, kind in QUDT_KINDS.items() if name in names), None)
    return Definition(factor, parts, offset, kind)


def _om(triples: Triples, iri: str) -> Definition:
    parts = [(p, power) for key, power in OM_POWERS.items() for p in triples.nodes(iri, OM + key)]
    exponent = _number(triples, iri, OM + "hasExponent") or 1.0
    parts += [(base, exponent) for base in triples.nodes(iri, OM + "hasBase")]
    if parts:
        prefix = triples.text(iri, OM + "hasPrefix")
        factor = _number(triples, prefix or iri, OM + "hasFactor")
        return Definition(abs(factor) if factor else None if prefix else 1.0, parts)
    if dimension := triples.text(iri, OM + "hasDimension"):
        powers = {
            symbol: _number(triples, dimension, f"{OM}hasSI{base}Exponent")
            for base, symbol in OM_BASES.items()
        }
        return Definition(None, [(symbol, power) for symbol, power in powers.items() if power])
    return Definition(1.0, [], kind="undefined")
