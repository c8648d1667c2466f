"""The findings that a team has accepted, each with its reason."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from kgfe.auditing.audit_result import OPEN_WINDOW, AuditRow
from kgfe.errors import InputError, suggestion
from kgfe.tables.documents import read_document

REQUIRED = ("feature", "rule", "reason")


class RecordedException(NamedTuple):
    feature: str
    rule: str
    reason: str
    file: str = ""

    def covers(self, row: AuditRow) -> bool:
        in_file = not self.file or f"/{row.file}".endswith(f"/{PurePosixPath(self.file)}")
        # That a table ends at the cut-off is one fact, however many features rest on it.
        is_general = (self.feature, self.rule) == ("*", OPEN_WINDOW)
        return in_file and (is_general or self.feature == (row.name or row.formula))


def read_exceptions(given: Any) -> list[RecordedException]:
    """From a list of mappings, or a YAML or JSON file that holds one."""
    if isinstance(given, str | PathLike):
        return read_document(Path(given), lambda document: read_exceptions(_listed(document)))
    return [_checked(entry, number) for number, entry in enumerate(_listed(given), 1)]


def _listed(document: Any) -> Sequence[Any]:
    document = document.get("exceptions", document) if isinstance(document, Mapping) else document
    if not isinstance(document or [], list | tuple):
        raise InputError("The exceptions must be a list, each with a feature, a rule and a reason.")
    return document or []


def _checked(entry: Any, number: int) -> RecordedException:
    stated = entry if isinstance(entry, Mapping) else {}
    for key in stated.keys() - RecordedException._fields:
        hint = suggestion(key, RecordedException._fields)
        raise InputError(f"Exception {number} has the unknown key {key!r}.{hint}")
    texts = {
        key: " ".join(str(text).split())
        for key, text in stated.items()
        if isinstance(text, str | int)
    }
    for key in REQUIRED:
        if not texts.get(key):
            raise InputError(f"Exception {number} needs a {key}.")
    return RecordedException(**texts)


def with_exceptions(
    rows: list[AuditRow], exceptions: list[RecordedException]
) -> tuple[list[AuditRow], list[RecordedException]]:
    """The rows with their exceptions, and the exceptions that a row of this audit does not need.

    A row is excepted only if every rule that it breaks is, so that one cannot hide another.
    """
    found, needless = [], dict.fromkeys(e for e in exceptions if any(map(e.covers, rows)))
    for row in rows:
        own = [each for each in exceptions if each.rule in row.rules and each.covers(row)]
        left = [rule for rule in row.rules if rule not in [each.rule for each in own]]
        if own and left:
            note = f"Its exception does not cover {' or '.join(left)}, which it also breaks."
            row = replace(row, findings=[*row.findings, note])
        elif own:
            row = replace(row, exception=" ".join(dict.fromkeys(each.reason for each in own)))
        for each in own:
            needless.pop(each, None)
        found.append(row)
    return found, list(needless)
