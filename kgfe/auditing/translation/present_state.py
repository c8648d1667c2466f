"""Finds values that are kept as they are now, and not as they were at the cut-off."""

import re

from kgfe.auditing.translation.time_phrases import any_of

PRESENT_DAY = re.compile(
    r"\b(today's|present[ -]day|(the|our) (live|current(?! (\w+ ){0,2}table))) (\w+ ){0,2}"
    r"(regist(er|ry)|records?|master|database|table|system|inventory|extract|crm|gis)\b"
)
"""A source that shows things as they are now."""
_COPYING = (
    r"extract(ion)?\b(?! (of|rate|point|site|fan))|(?<!at )(?<!on )export\b(?! \w)"
    "|(data|warehouse) (pull|load|refresh|cut|export)|(export|query) (time|date)|report run"
)
_OVERWRITTEN = re.compile(
    r"\b(as (of|at)|at|on|up to|until) (the )?((time|date|day) of (the )?)?"
    rf"((\w+ )?\d{{4}}[\d-]* )?(data )?({_COPYING})\b"
    rf"|\b(when(ever)?|day|time) the (data(set)?|table|file|extract|query) (was|were|is) "
    r"(last )?(extracted|pulled|exported|built|run|taken|refreshed|loaded)"
    r"|\b(as (of|at)|up to|until) (today|now)\b|\bas it stands\b|\b(status|state) (today|now)\b"
    r"|\bas currently (held|recorded|stored)\b|\b(register|system|database|table) today\b"
    r"|\b(?<!never )(?<!not )(overwritten|updated (in place|whenever)|kept up to date)\b"
    r"|(^|[,;.(] ?|\b(with|keeps|holds) )no history\b(?! of (?!change))|\bnot versioned\b"
    r"|\b(current|latest) (value|state|version) only\b"
    r"|^current\b.*\b(refreshed|updated) (daily|nightly|every (day|night))"
)
_NOT_KEPT = re.compile(
    r"\b(not |un)histori[sz]ed\b|\bhistory is not (kept|held|stored|retained)\b"
    r"|\bonly the (current|latest|most recent) \w+ is (kept|held|stored|retained)\b"
    r"|\b(scd[ -]?(type )?1|type[ -]1 (scd|dimension))\b|^present[ -]day \w+"
)
_CHANGES = re.compile(
    any_of(
        """status state condition rating grade balance limit plan tier segment band owner
        employer address tariff valuation arrears"""
    )
)
"""What an entity has one of at a time, unlike its material or its date of birth."""


def present_words(text: str) -> str | None:
    """The words by which a description says that its value is that of today."""
    found = _OVERWRITTEN.search(text) or _NOT_KEPT.search(text)
    if not found and _CHANGES.search(text):
        found = PRESENT_DAY.search(text) or re.search(r"(?<!of )\btoday(?=$|[,;.(])", text)
    return found[0] if found else None
