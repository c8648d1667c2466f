"""The library's errors, in the words of these pages."""

import logging
import re

from kgfe.errors import KgfeError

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
    "llm": "Language models",
}
"""The command's options, by the labels that they have here."""
_OPTION = re.compile(rf"--({'|'.join(CONTROLS)})\b")
_UPLOAD_FOLDER = re.compile(r"\S*kgfe-app-\w+([/\\]+\w+){2}[/\\]+")
_REWORDED = {
    r" \(in Python, [^)]*\)|, or llms= in Python": "",
    r"--decimal \. or --decimal ,": "--decimal",
    r"^max_features\b": "“Most features”",
    r"^time_budget\b": "“Time limit”",
    r"\.toml cannot be used: it has no proposer": " needs a language model",
    r"`allow`": "“Allow features that use” in step 3",
    r"(set|lower) the floor": r"search again and \1 “Lowest grade to accept”",
    r"\bPass (?=--)": "Use ",
    r"\bpass (?=--)": "use ",
}


def in_words(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Use fewer rows or columns."
    if not isinstance(error, KgfeError):
        logging.getLogger("kgfe.app").error("A request failed.", exc_info=error)
        return "That failed through a fault in kgfe. The terminal that runs it shows the details."
    return reworded(_UPLOAD_FOLDER.sub("", str(error)))


def reworded(text: str) -> str:
    for pattern, words in _REWORDED.items():
        text = re.sub(pattern, words, text)
    return _OPTION.sub(lambda option: f"“{CONTROLS[option[1]]}”", text)


def options_named(error: Exception | None) -> set[str]:
    """The controls that would answer an error."""
    return set(_OPTION.findall(str(error or "")))
