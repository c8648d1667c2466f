"""Store uploaded files under safe names, and limit their size."""

import filecmp
import re
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Annotated, Any

from pydantic import PlainSerializer, PlainValidator
from werkzeug.datastructures import FileStorage

from kgfe.errors import InputError
from kgfe.tables.delimited import COMPRESSIONS
from kgfe.tables.files import PARQUET, WORKBOOKS
from kgfe.tables.labelled import STATISTICAL, read_statistical

MAX_BYTES = 200_000_000
"""The limit for one upload, also when it is unpacked."""
MAX_NAME_BYTES = 200
PIECE = 1 << 20
_UNSAFE = re.compile(r'[<>:"|?*]')


def _through_context(value: Any, info: Any) -> Any:
    return info.context(value if isinstance(value, Path) else str(value))


Upload = Annotated[Path, PlainValidator(_through_context), PlainSerializer(_through_context)]
"""A path. A project holds the file itself, which pydantic's context packs and unpacks."""


def too_large() -> str:
    return (
        f"The workbench takes files of up to {MAX_BYTES / 1e6:,.0f} MB, once unpacked. "
        "Upload a sample of the rows, or use kgfe fit, which has no such limit."
    )


def new_path(folder: Path, name: str) -> Path:
    """Return a path in a new subfolder of `folder`, with `name` made safe for any file system."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/").rpartition("/")[2]
    name = _UNSAFE.sub("_", "".join(filter(str.isprintable, name)))
    name = name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore").strip(". ")
    return Path(tempfile.mkdtemp(dir=folder), name or "upload")


def keep(upload: FileStorage | None, folder: Path, name: str = "") -> Path:
    if upload is None or not upload.filename:
        raise InputError("Choose a file first.")
    upload.save(path := new_path(folder, name or upload.filename))
    return checked(path)


def checked(path: Path) -> Path:
    """Return the path, if the file is within the limit once it is unpacked."""
    size = 0
    try:
        for piece in _unpacked_sizes(path):
            if (size := size + piece) > MAX_BYTES:
                break
    except Exception as error:  # Each format has its own errors.
        raise InputError(f"{path.name} is damaged, or is not what its ending says.") from error
    if size > MAX_BYTES:
        raise InputError(too_large())
    return path


def same(one: Path, other: Path) -> bool:
    """Whether two files have the same name and content."""
    return one.name == other.name and filecmp.cmp(one, other, shallow=False)


def sheet_names(path: Path) -> list[str]:
    """The sheets of a workbook. Any other file has none."""
    from python_calamine import CalamineError, CalamineWorkbook

    if path.suffix.lower() in WORKBOOKS:
        with suppress(CalamineError), path.open("rb") as stream:
            return CalamineWorkbook.from_filelike(stream).sheet_names
    return []


def _unpacked_sizes(path: Path) -> Iterator[int]:
    """Measure a file by unpacking it, since an archive or a workbook may misstate its size."""
    ending = path.suffix.lower()
    if ending in COMPRESSIONS:
        with COMPRESSIONS[ending](path, "rb") as stream:
            yield from _pieces(stream)
    elif ending in PARQUET:
        yield _parquet_size(path)
    elif ending in STATISTICAL:
        facts = read_statistical(path, metadata_only=True)[1]
        yield 4 * (facts.number_rows or 0) * facts.number_columns
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                yield from _pieces(archive.open(member))


def _pieces(stream: IO[bytes]) -> Iterator[int]:
    with stream:
        yield from iter(lambda: len(stream.read(PIECE)), 0)


def _parquet_size(path: Path) -> int:
    """Estimate the table's size as CSV, since Parquet stores repeated values compactly."""
    import pyarrow.parquet

    facts = pyarrow.parquet.read_metadata(path)
    encoded = sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups))
    return max(encoded, 4 * facts.num_rows * facts.num_columns)
