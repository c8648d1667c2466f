"""A plain or compressed file as a stream of text."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from kgfe.errors import InputError
from kgfe.tables.reading import Reading, name_key

SAMPLE = 8 << 20  # bytes that the encoding is told from
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")  # a longer list misreads short files
COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@contextmanager
def _open_bytes(path: Path) -> Iterator[IO[bytes]]:
    ending = path.suffix.lower()
    if ending != ".zip":
        with COMPRESSIONS.get(ending, open)(path, "rb") as stream:
            yield stream
        return
    with zipfile.ZipFile(path) as archive:
        files = [name for name in archive.namelist() if not re.search("/$|^__MACOSX/", name)]
        if len(files) != 1:
            raise InputError(f"The archive holds {len(files)} files. Unpack the one to read.")
        with archive.open(files[0]) as stream:
            yield stream


def find_encoding(path: Path, fitted: Reading) -> str:
    import chardet

    with _open_bytes(path) as stream:
        start = stream.read(SAMPLE)
    found = chardet.detect(start, include_encodings=ENCODINGS, max_bytes=SAMPLE)["encoding"]
    if found is None:
        raise InputError(
            "This is not CSV, Parquet or Excel: it holds binary data. If it is text, "
            "pass --encoding."
        )
    # Legacy code pages look alike, so the one stated at fit holds.
    stated = fitted.encoding and not fitted.encoding.lower().startswith("utf")
    return str(fitted.encoding) if stated and not found.lower().startswith("utf") else found


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[IO[str]]:
    with _open_bytes(path) as stream:
        try:
            codec = "utf-8-sig" if name_key(encoding) in ("utf-8", "utf8") else encoding
            text = io.TextIOWrapper(stream, codec, newline="")
        except LookupError:
            raise InputError(f"--encoding {encoding!r} is not a known encoding.") from None
        try:
            yield text
        except UnicodeError as error:
            raise InputError(
                f"The text is not {encoding}. Pass --encoding, such as cp1252, cp1251 or utf-8."
            ) from error
