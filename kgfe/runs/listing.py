"""The YAML file that lists related tables for the command."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from kgfe.errors import InputError, suggestion
from kgfe.tables.documents import DOCUMENTS, read_document
from kgfe.tables.reading import Reading

EXAMPLE = "payments: {file: payments.csv, on: account, time: paid_at}"

Words = Annotated[list[str], BeforeValidator(lambda x: x if isinstance(x, list) else [x])]


class FileEntry(BaseModel):
    """One table's entry: its file, the arguments of `Related`, and the options of `Reading`."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    file: Path
    on: dict[str, str] | Words | None = None
    time: str | None = None
    columns: Path | dict[str, Any] | None = None
    long: tuple[str, str] | None = None
    delay: Annotated[str, AfterValidator(lambda text: " ".join(text.split()))] = ""
    """It may not be left blank, since no delay at all would show rows too much."""
    all_known: bool = False

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    names: Words = []
    skip: int | None = None
    sheet: str | None = None
    dayfirst: bool | None = None
    missing: Words = []
    text: Words = []
    totals: bool | None = None

    @property
    def joining(self) -> dict[str, Any]:
        stated = self.model_dump(include={"on", "time", "columns", "long", "all_known"})
        return stated | {"delay": self.delay or None}

    @property
    def reading(self) -> Reading:
        return Reading(**self.model_dump(exclude={"file", *self.joining}))


@dataclass(frozen=True)
class Listing:
    """What `--related` names. No table has been read yet."""

    entries: dict[str, FileEntry] = field(default_factory=dict)
    documents: tuple[Path, ...] = ()

    @classmethod
    def of(cls, words: Iterable[str | Path] | None) -> "Listing":
        """Each word is a YAML file, or NAME=FILE, which replaces only that table's file."""
        entries, documents = dict[str, FileEntry](), list[Path]()
        for word in map(str, words or ()):
            name, equals, file = map(str.strip, word.partition("="))
            if equals and name.isidentifier() and not Path(word).exists():
                earlier = entries[name].model_dump() if name in entries else {}
                entries[name] = FileEntry.model_validate(earlier | {"file": file})
            elif (path := Path(word)).suffix.lower() in DOCUMENTS:
                documents.append(path)
                entries |= read_document(path, lambda data: _entries(data, documents[-1].parent))
            else:
                raise InputError(
                    f"--related takes a YAML file that lists the tables, not {word!r}. An entry "
                    f"is written as in `{EXAMPLE}`."
                )
        return cls(entries, tuple(documents))

    @property
    def paths(self) -> list[Path]:
        """Every file that it reads, which no output may replace."""
        named = (path for entry in self.entries.values() for path in (entry.file, entry.columns))
        return [*self.documents, *(path for path in named if isinstance(path, Path))]


def _entries(data: Any, folder: Path) -> dict[str, FileEntry]:
    if not isinstance(data, dict) or not data or isinstance(data.get("file"), str):
        raise InputError(f"List each related table under its name, as in `{EXAMPLE}`.")
    entries = {}
    for name, stated in data.items():
        try:
            entry = FileEntry.model_validate(
                {"file": stated} if isinstance(stated, str) else stated
            )
        except ValidationError as error:
            raise InputError(f"Table {name!r}: {_fault(error)}") from None
        entry.file = folder / entry.file.expanduser()
        if isinstance(entry.columns, Path):
            entry.columns = folder / entry.columns.expanduser()
        entries[name] = entry
    return entries


def _fault(error: ValidationError) -> str:
    faults = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key, kind = next(iter(faults[0]["loc"]), "file"), faults[0]["type"]
    if kind == "extra_forbidden":
        known = FileEntry.model_fields
        hint = suggestion(key, known) or f" The keys are {', '.join(known)}."
        return f"there is no key {key!r}.{hint}"
    if key == "file":
        return f"name its `file`, as in `{EXAMPLE}`."
    if key == "long":
        return "`long` lists two columns, as in [item, value]."
    stated = faults[0]["input"]
    return f"`{key}` cannot be {'blank' if stated is None else repr(stated)[:60]}."
