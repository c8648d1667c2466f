"""Finds late columns by what their descriptions share with the target's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kgfe.auditing.translation.catalog import stems
from kgfe.auditing.translation.milestones import ANOTHER, KINDS, Milestones, head
from kgfe.auditing.translation.time_phrases import EARLIER, UNIT

_OCCASIONS = stems(
    """audit inspection review exam examination test survey assessment scan session hearing harvest
    season auction sale renewal handover campaign"""
).union(*[kind.nouns for kind in KINDS if kind.is_episode]) - stems("hospital work ticket")
"""Things that take place, unlike a site or a machine. A source's own descriptions show others."""
_VISIT = stems("appointment visit")
_SHOWN = re.compile(r"\b(?:during|before|after) (?:the|this) ([\w ]+)")
_NOUN = r"((?:(?!(?:at|on|in|of|for|by|to|and|or|after|before|being|was|is|that)\b)[\w-]+ ?){1,3})"
_HOLDS_TARGET = re.compile(
    rf"\b(?:at|by|upon) (?:(?:the|this|that|its|their) )?{_NOUN}|\b(?:the|this) (\w+)'s"
    r"|\b(?:if|whether) the (\w+) (?:\w+ ){0,2}(?:f[io]u?nds?|show|reveal|produc|result|confirm)"
)
"""Where the target is taken, whose it is, or what yields it."""
_PRECEDED = re.compile(rf"(?:{UNIT}s?|made|scored|runs?) (?:before|ahead of|prior to) ([\w ]+)")
_ARRANGED = re.compile(r"\b(book(ed|ing)|ordered|requested|referr\w+|arranged|invit\w+)\b")
_OBSERVED = r"\b(?:\w{3,}ed|taken|found|made|given|drawn|seen|paid|spent|sold|lost|done)\b"
_PLACED = re.compile(
    rf"\b(?P<word>at|during|in|on|by|from|after|of) ((?:the|this|that) )?(?={_NOUN})"
)
_CHANGED = re.compile(
    r"\b(\w+) (?:was|were|is|are|has been|had been) (?:\w+ly )?(?:extended|shortened|increased"
    r"|raised|reduced|lowered|cut|changed|revised|amended|modified|moved|(?:up|down)graded"
    r"|re(?:priced|scheduled|structured|negotiated|classified))\b"
)
_AS_CHANGED = re.compile(
    r"\b(now|today|final|(as )?(revised|amended|modified)|(including|reflecting|after) (all|any))\b"
)
_DEED = re.compile(r"\b\w{3,}ed (?:from|to|by|into|against) (?:the|this) (?:(?:other|next) )?\w+")


@dataclass(frozen=True)
class TargetOverlap:
    """What the target's description names, in rows that are predicted once."""

    occasions: frozenset[str] = frozenset()
    """The events that the prediction precedes, as stems."""
    changed: frozenset[str] = frozenset()
    """What the outcome changes: the limit, in "the limit was raised"."""
    deeds: tuple[str, ...] = ()
    """The outcome in its own words: "paid to the claimant"."""

    @classmethod
    def of(
        cls, row: Milestones, cut_off: str, target: str, descriptions: Iterable[str]
    ) -> "TargetOverlap":
        """From the descriptions of the cut-off, of the target and of all the columns."""
        if row.is_periodic or not row.is_stated:
            return cls()
        shown = [head(each[1]) for text in descriptions for each in _SHOWN.finditer(text)]
        held = [head(each[each.lastindex or 0]) for each in _HOLDS_TARGET.finditer(target)]
        named = frozenset[str]().union(*held)
        # What a cut-off names is under way or over, unless the cut-off only arranges it.
        is_arranged = bool(_ARRANGED.search(cut_off))
        own = (stems(cut_off) | row.now) - (_OCCASIONS if is_arranged else frozenset())
        if is_arranged and stems(cut_off) & _VISIT:
            named |= _VISIT
        occasions = (named & _OCCASIONS.union(*shown)) - own
        occasions = occasions.union(*[head(each[2]) for each in _PRECEDED.finditer(cut_off)])
        changed = stems(" ".join(_CHANGED.findall(target)))
        return cls(occasions, changed, tuple(_DEED.findall(target)))

    def late_phrases(self, text: str) -> Iterator[str]:
        """The phrases by which a description puts its value at the outcome, or after it."""
        for found in _PLACED.finditer(text):
            noun, lead = found[3].strip(), text[: found.start()]
            is_ours = head(noun) & self.occasions and not ANOTHER.search(noun)
            if is_ours and not EARLIER.search(noun) and _is_observed_there(found["word"], lead):
                yield found[0] + noun
        yield from (deed for deed in self.deeds if deed in text)

    def changes(self, text: str) -> Iterator[str]:
        """The words by which a value is the present state of what the outcome changes."""
        subject = stems(re.split(r"[,;.(]| (?:of|on|at|in|for|by|from) ", text)[0])
        if subject & self.changed and (found := _AS_CHANGED.search(text)):
            yield found[0]


def _is_observed_there(word: str, lead: str) -> bool:
    """Whether a value arises at an occasion. Its venue or its price is a trait, known before."""
    if word in ("during", "after"):
        return True
    if word == "of":  # As in "measured at the end of the season", or "result of the audit".
        return bool(re.search(rf"{_OBSERVED} (at|in|on|during) |\b(result|finding)s? $", lead))
    if re.search(r"\b(booked|chosen|selected|assigned|allocated|listed|named) $", lead):
        return False
    return bool(re.search(rf"{_OBSERVED}(?: \w+){{0,3}} $", lead)) or (
        word == "at" and not re.search(r"\b(age|days|weeks|months|years|time)\b", lead)
    )
