"""The options for reading a file, and the matching of column names."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from kgfe.errors import InputError, suggestion

KINDS = ("number", "flag", "date", "text")


@dataclass(frozen=True)
class Spelling:
    """What one column holds, and how it is written."""

    kind: str
    decimal: str | None = None
    symbol: str = ""  # a currency or percent sign beside the numbers
    dayfirst: bool | None = None
    labels: tuple[str, ...] = ()  # known categories; "NA" and "?" are missing unless here
    format: str | None = None  # of dates that are not written as in ISO 8601


@dataclass(frozen=True)
class Reading:
    """Options for reading a table file. One that is left out is detected from the content.

    Parameters
    ----------
    separator : str, optional
        One character, "tab", or "space" for any run of blanks. ", " skips spaces after commas.
    decimal, dayfirst : optional
        The decimal mark, and whether 01/02/2024 is in February, where the values do not tell.
    encoding, sheet : str, optional
        The code page of a text file that is not Unicode, and the sheet of a workbook.
    header, totals : bool, optional
        Whether the first row names the columns, and whether the last holds totals to leave out.
    skip : int, optional
        The number of lines above the table.
    names, missing, text : sequence of str, optional
        The columns' names, further words for a missing value, and the columns to leave as text.
    headings, columns : optional
        Filled in by `read_table`: the header that `names` replaced, and each column's spelling.
    described : optional
        Filled in too: the file's own labels and missing codes, in the form that `columns=` takes.
    related : optional
        Filled in by a run: the reading of each related table's file.

    Examples
    --------
    >>> Reading(separator="tab", decimal=",", missing="unknown").missing
    ('unknown',)
    """

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    names: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    skip: int | None = None
    sheet: str | None = None
    dayfirst: bool | None = None
    missing: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    totals: bool | None = None
    columns: dict[str, Spelling] = field(default_factory=dict)
    described: dict[str, dict[str, Any]] = field(default_factory=dict, compare=False)
    related: dict[str, "Reading"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for option in ("names", "headings", "missing", "text"):
            words = getattr(self, option) or ()
            object.__setattr__(self, option, (words,) if isinstance(words, str) else tuple(words))
        if self.separator in ("tab", r"\t", "space"):
            object.__setattr__(self, "separator", " " if self.separator == "space" else "\t")
        if self.separator is not None and (
            self.separator[:1] in '"\r\n' or self.separator[1:] not in ("", " ")
        ):
            raise InputError(
                f"--separator takes one character, not {self.separator!r}.", options=["separator"]
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(
                f"--decimal takes '.' or ',', not {self.decimal!r}.", options=["decimal"]
            )
        if (self.skip or 0) < 0:
            raise InputError("--skip takes a number of lines, 0 or more.", options=["skip"])

    @property
    def signs(self) -> dict[str, str]:
        """The currency or percent sign of each column that has one."""
        return {name: column.symbol for name, column in self.columns.items() if column.symbol}

    def to_dict(self) -> dict[str, Any]:
        own = {key: x for key, x in asdict(self).items() if key not in ("described", "related")}
        related = {name: reading.to_dict() for name, reading in self.related.items()}
        return own | {"related": related} if related else own

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Reading":
        try:
            columns = {
                name: Spelling(**{**entry, "labels": tuple(entry.get("labels", ()))})
                for name, entry in saved.get("columns", {}).items()
            }
            if unknown := {column.kind for column in columns.values()}.difference(KINDS):
                raise TypeError(f"no column is of the kind {unknown.pop()!r}")
            related = {name: cls.from_dict(x) for name, x in saved.get("related", {}).items()}
            return cls(**{**saved, "columns": columns, "related": related})
        except (TypeError, AttributeError) as error:
            raise InputError(f"The saved reading options are damaged: {error}.") from error


def tidy_name(heading: str) -> str:
    """A heading on one line, without the spaces around it."""
    return " ".join(unicodedata.normalize("NFC", heading).replace("\xa0", " ").splitlines()).strip()


def name_key(name: str) -> str:
    return " ".join(tidy_name(name).casefold().split())


def match_names(wanted: Iterable[str], names: Iterable[str]) -> dict[str, str]:
    """Map each wanted column that is present to its name in `names`, ignoring case and spaces."""
    wanted, names = list(dict.fromkeys(wanted)), list(names)
    found = {name: name for name in set(wanted).intersection(names)}
    free: dict[str, list[str]] = {}
    for name in names:
        if name not in found:
            free.setdefault(name_key(name), []).append(name)
    for name in wanted:
        if name not in found and (close := free.pop(name_key(name), None)):
            if len(close) > 1:
                raise InputError(f"Both {close[0]!r} and {close[1]!r} could be column {name!r}.")
            found[name] = close[0]
    return {name: found[name] for name in wanted if name in found}


def column_named(name: str, names: Sequence[str], what: str = "column") -> str:
    """Return the table's spelling of a name, ignoring case and spaces, or raise an error."""
    if found := match_names([name], names):
        return found[name]
    shown = ", ".join(names[:12]) + ", ..." * (len(names) > 12)
    hint = suggestion(name, names) or f" The columns are {shown}."
    raise InputError(f"There is no {what} {name!r}.{hint}")
