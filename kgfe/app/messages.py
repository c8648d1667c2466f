"""Word the library's errors for the app, which has form controls in place of options."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kgfe.errors import OUT_OF_MEMORY, InputError, KgfeError

CONTROLS = {
    "dayfirst": "Day first",
    "monthfirst": "Month first",
    "header": "First row: the columns' names",
    "no-header": "First row: data",
    "totals": "Last row: totals",
    "no-totals": "Last row: data",
    "decimal": "Decimal mark",
    "separator": "Separator",
    "encoding": "Encoding",
    "names": "Column names",
    "skip": "Lines to skip",
    "sheet": "Sheet",
    "missing": "Words for a missing value",
    "text": "Columns to leave as text",
}
"""The label of the control for each of the command's options."""
_UPLOAD_FOLDER = re.compile(r"\S*kgfe-app-\w+([/\\]+\w+){2}[/\\]+")


def in_words(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    if not isinstance(error, KgfeError):
        logging.getLogger("kgfe.app").error("A request failed.", exc_info=error)
        return "That failed through a fault in kgfe. The terminal that runs it shows the details."
    labels = {option: f"“{CONTROLS[option]}”" for option in error.options}
    text = error.cause if labels else str(error)
    for option, label in labels.items():
        text = text.replace(f"--{option}", label)
    if labels and error.remedy:
        verb = "Correct the file, or use" if error.correctable else "Use"
        text += f" {verb} {' or '.join(labels.values())}."
    return without_folders(text)


@contextmanager
def without_controls() -> Iterator[None]:
    """For a form that has no controls on how to read its file, so that no error names one."""
    try:
        yield
    except InputError as error:
        if not error.options:
            raise
        raise InputError(error.cause, "Correct the file, and upload it again.") from error


def without_folders(said: Any) -> Any:
    """Text, or a list or dict of it, in which each upload goes by its name alone."""
    if isinstance(said, dict):
        return {key: without_folders(each) for key, each in said.items()}
    if isinstance(said, list):
        return list(map(without_folders, said))
    return _UPLOAD_FOLDER.sub("", said) if isinstance(said, str) else said
