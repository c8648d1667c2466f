"""The bytes of the bundled ontologies and of the user's."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kgfe import folders
from kgfe.errors import OntologyError


class Source(NamedTuple):
    path: Path
    origin: str
    """`ontologies`, `reasoner` or `user`."""
    content: bytes
    digest: str


def read_sources(ontologies: Sequence[str | Path]) -> list[Source]:
    bundled = [
        (path, folder)
        for folder in ("ontologies", "reasoner")
        for path in sorted(folders.bundled(folder).glob("*.ttl"))
    ]
    return [_read(*found) for found in bundled + [(Path(path), "user") for path in ontologies]]


def _read(path: Path, origin: str) -> Source:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise OntologyError(f"Cannot read the ontology {path}: {error.strerror}.") from error
    return Source(path, origin, content, hashlib.sha256(content).hexdigest())
