"""Related tables in files."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from kgfe.errors import InputError, suggestion
from kgfe.features import FeatureSet, Related
from kgfe.features.later_files import read_related_like
from kgfe.formula.links import EARLIER
from kgfe.knowledge.grounding import read_entries
from kgfe.knowledge.grounding.declarations import with_labels
from kgfe.review.reopening import links_of
from kgfe.runs.listing import Listing
from kgfe.tables.files import read_table
from kgfe.tables.reading import Reading, column_named


@dataclass(frozen=True)
class RelatedFile:
    table: Related
    reading: Reading
    """How the file was written."""


def read_for_fit(listing: Listing) -> dict[str, RelatedFile]:
    found = {}
    for name, entry in listing.entries.items():
        with _of_table(name):
            found[name] = read_related_file(entry.file, **entry.joining, reading=entry.reading)
    return found


def read_for_set(
    listing: Listing, feature_set: FeatureSet, all_of_run: bool = False
) -> dict[str, Related]:
    """The tables that the set's features read, or all those of its run, read as at fit."""
    known, found = links_of(feature_set), {}
    for name, entry in listing.entries.items():
        if name not in known:
            has = f" It has {', '.join(known)}." if known else ""
            raise InputError(
                f"The set has no related table {name!r}.{suggestion(name, known) or has}"
            )
        if all_of_run or name in feature_set.state_.links:
            with _of_table(name):
                frame = read_related_like(feature_set, name, known[name], entry.file, entry.reading)
            found[name] = Related(frame, delay=entry.delay or None)
    return found


def with_unlabelled(
    tables: dict[str, Related], feature_set: FeatureSet, rows: pd.DataFrame
) -> dict[str, Related]:
    """The tables, with rows that lack a target among the earlier ones, if features read those."""
    if not feature_set.state_.has_own_history:
        return tables
    return tables | {
        EARLIER: Related(pd.concat([tables[EARLIER].data, rows]) if EARLIER in tables else rows)
    }


def read_related_file(
    path: str | Path,
    on: Any = None,
    time: str | None = None,
    *,
    columns: Any = None,
    long: Iterable[str] | None = None,
    delay: Any = None,
    all_known: bool = False,
    reading: Reading | None = None,
) -> RelatedFile:
    """Reads a file as `kgfe fit --related` does. The arguments are those of `Related`."""
    listed = [on] if isinstance(on, str) else on or ()
    pairs = listed if isinstance(listed, Mapping) else {key: key for key in listed}
    frame, reading = read_table(path, reading, keys=[*pairs.values(), *list(long or ())[:1]])
    try:
        names = list(frame)
        on = {ours: column_named(theirs, names, "key column") for ours, theirs in pairs.items()}
        time = time and column_named(time, names, "time column")
        long = long and [column_named(name, names) for name in long]
    except InputError as error:
        raise error.in_file(path) from None
    entries = with_labels(read_entries(columns, None if long else names), reading)
    table = Related(frame, on or None, time, columns=entries, delay=delay, all_known=all_known)
    return RelatedFile(replace(table, long=list(long) if long else None), reading)


@contextmanager
def _of_table(name: str) -> Iterator[None]:
    """An error's remedy names an option of the command, which holds for the main table only."""
    try:
        yield
    except InputError as error:
        if not error.options:
            raise
        keys = [
            option.removeprefix("no-").replace("monthfirst", "dayfirst") for option in error.options
        ]
        where = " or ".join(f"`{key}`" for key in dict.fromkeys(keys))
        raise InputError(
            f"{error} For {name!r}, write that as {where} in its YAML entry."
        ) from error
