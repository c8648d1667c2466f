"""Every error that kgfe raises on purpose. Each message is one line that names its cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class KgfeError(Exception):
    """The root of kgfe's errors."""


class InputError(KgfeError, ValueError):
    """A table, file or setting that kgfe cannot use."""


class FormulaError(InputError):
    """A formula that cannot be read or evaluated."""


class OntologyError(InputError):
    """An ontology that cannot be read, or that contradicts itself."""


class ReasonerError(KgfeError):
    """HermiT gave no answer."""


def suggestion(word: object, known: Iterable[object]) -> str:
    """The end of a message about a misspelt name: " Did you mean 'x'?", or nothing."""
    by_lower = {str(name).lower(): str(name) for name in known}
    close = get_close_matches(str(word).lower(), by_lower, n=1)
    return f" Did you mean {by_lower[close[0]]!r}?" if close else ""
