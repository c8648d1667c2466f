"""The units that the ontologies describe, with their prefixes spelt out."""

from collections.abc import Iterator

from kgfe.errors import OntologyError
from kgfe.knowledge.concepts import KGFE
from kgfe.knowledge.ontology.triples import RDFS, SKOS, TYPE, Triples, local_name
from kgfe.knowledge.units.catalogue import Entry
from kgfe.knowledge.units.definitions import reduced

LABELS = (SKOS + "prefLabel", SKOS + "altLabel", RDFS + "label")


def unit_entries(triples: Triples) -> list[Entry]:
    entries = []
    for iri in triples.of_type(KGFE + "Unit", KGFE + "Currency"):
        entry = _entry(triples, iri)
        entries += [entry, *_prefixed(triples, iri, entry)]
    return sorted(entries, key=lambda entry: "atom" not in entry)


def _entry(triples: Triples, iri: str) -> Entry:
    name = local_name(iri)
    symbols = triples.texts(iri, KGFE + "symbol")
    entry = Entry(name=name, symbols=symbols, words=triples.texts(iri, *LABELS))
    if kind := triples.text(iri, KGFE + "kind"):
        entry["kind"] = kind
    if equals := triples.text(iri, KGFE + "equals"):
        entry["equals"] = equals
        if not iri.startswith(KGFE):
            symbols.append(name)
        return entry
    symbols.append(name)
    if definition := triples.text(iri, KGFE + "pint"):
        try:
            entry["atom"] = reduced(name, definition)
        except Exception as error:
            raise OntologyError(f"Pint cannot read {definition!r}, in the unit {name}.") from error
    else:
        is_currency = KGFE + "Currency" in triples.nodes(iri, TYPE)
        entry["atom"] = [name, [[name if is_currency else f"[{name}]", 1.0]], 1.0, 0.0, 0]
    return entry


def _prefixed(triples: Triples, iri: str, entry: Entry) -> Iterator[Entry]:
    for prefix in triples.nodes(iri, KGFE + "prefix"):
        word, marks = local_name(prefix), triples.texts(prefix, KGFE + "symbol")
        if not marks:
            raise OntologyError(f"The unit {entry['name']} has an unknown prefix, {word}.")
        size = reduced(word, f"{word}meter")[2]
        multiple = entry.copy()
        multiple["symbols"] = [mark + symbol for mark in marks for symbol in entry["symbols"]]
        multiple["words"] = [word + label for label in entry["words"]]
        if "atom" in entry:
            name, dimension, factor, *rest = entry["atom"]
            # "dam" is a word, so the decametre goes by its full name.
            short = marks[0] + name if word != "deca" else multiple["words"][0]
            multiple["atom"] = [short, dimension, size * factor, *rest]
            multiple["multiple_of"] = name
        else:
            multiple["equals"] = f"{size!r}*({entry['equals']})"
        yield multiple
