"""Tells the sentences of a description that are about its column from those that are not."""

import re

from kgfe.auditing.translation.catalog import stems

_BREAK = re.compile(r"(?<!\be\.g)(?<!\bi\.e)\. |; |\(|\)|, (?=(?:and|but) the )")
_SUBJECT = re.compile(
    r"(?:(?:and|but) )?((?:[\w'-]+ ){1,5}?)"
    r"(?:is|are|was|were|has|have|takes?|happens?|occurs?|follows?|comes?|starts?|begins?|runs?"
    r"|falls?|looks|covers)\b(?! ?$)"
)
_NO_SUBJECT = re.compile(
    r"\b(it|they|this|these|which|that|if|when|whenever|once|after|until|unless|only|where|while"
    r"|as|at|on|by|so|history|data|table)\b"
)
"""Words for the column or its table, or that put the verb in a clause of time or condition."""
_OF_ROWS = re.compile(
    r"(?!.*\b(current|latest|only|no|not|overwritten|updated|as (of|at))\b)(one row (per|for)|"
    r"(\w+ ){0,2}(table|file|log|data(set)?|feed) (hold|cover|contain|include|list|span|run|ha)s)\b"
)
_THE_COLUMN = stems("value figure amount column field number total record row status entry")


def split_asides(name: str, text: str) -> tuple[str, list[str]]:
    """The description without its asides, and those.

    An aside is a later sentence with another subject, as in "Date of the order. The invoice
    follows a week later". One with no subject, such as "Set at closure", is about the column.
    """
    first, *rest = [each.strip() for each in _BREAK.split(text)]
    own = stems(name) | stems(re.split(r",| (?:of|on|at|in|for|by|from) ", first)[0]) | _THE_COLUMN
    asides = [
        each
        for each in rest
        if (said := _SUBJECT.match(each))
        and not (_NO_SUBJECT.search(said[1]) or stems(said[1]) & own)
    ]
    for each in (*asides, *filter(_OF_ROWS.match, rest)):  # Those say which rows there are.
        text = text.replace(each, "")
    return text, asides
