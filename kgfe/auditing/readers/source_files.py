"""Opens the files that hold code."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kgfe.errors import InputError
from kgfe.tables.reading import Reading

MAX_BYTES = {".ipynb": 200_000_000}
"""A notebook is mostly its pictures."""
MAX_CODE_BYTES = 5_000_000


def read_text(path: Path, most: int | None = None) -> str:
    """The file's text, with every line ending as a newline."""
    from kgfe.tables.delimited import find_encoding, open_text

    most = most or MAX_BYTES.get(path.suffix.lower(), MAX_CODE_BYTES)
    try:
        if path.stat().st_size > most:
            raise OSError(f"An audit takes at most {most // 10**6} MB of it")
        try:
            with open_text(path, find_encoding(path, Reading())) as stream:
                return stream.read().replace("\r\n", "\n").replace("\r", "\n")
        except InputError:
            raise InputError("It is not text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.") from error


@contextmanager
def in_file(path: Path) -> Iterator[None]:
    """Puts the file's name in front of an error."""
    try:
        yield
    except InputError as error:
        raise error.in_file(path) from None


def shown(path: Path) -> str:
    """The path from the working folder, if it lies below that."""
    whole, here = Path(os.path.abspath(path)), Path.cwd()
    return (whole.relative_to(here) if whole.is_relative_to(here) else path).as_posix()
