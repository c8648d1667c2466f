"""Find the columns that belong together: families and coordinate pairs."""

import re
from collections import defaultdict
from dataclasses import dataclass

from kgfe.errors import InputError
from kgfe.knowledge.columns import Family, GroundedColumn, Place
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.declarations import Entry

_ROLES = ("measure", "money", "count", "ratio", "score", "flag")
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "quarter": 91.3, "year": 365.25}
_SPAN = r"(?P<span>hour|day|week|month|quarter|year)s?"
_MONTH = "|".join(w.MONTH_NUMBERS)
_MOMENTS = [
    (kind, re.compile(rf"\b(?:{pattern})\b"))
    for kind, pattern in [
        ("date", r"(?P<year>(19|20)\d\d) ?(?P<month>0[1-9]|1[0-2])( ?(?P<day>[0-3]\d))?"),
        ("date", rf"(?P<month>{_MONTH}) (?P<year>(19|20)?\d\d)"),
        ("date", rf"(?P<year>(19|20)\d\d) (?P<month>{_MONTH})"),
        ("date", r"q (?P<quarter>[1-4]) (?P<year>(19|20)\d\d)"),
        ("date", r"(?P<year>(19|20)\d\d)( q (?P<quarter>[1-4]))?"),
        ("month", rf"(?P<month>{_MONTH})"),
        ("back", rf"(?P<n>\d+) ({_SPAN} )?(ago|before|earlier|back|prior)"),
        ("back", rf"(lag|t minus) (?P<n>\d+)( {_SPAN})?"),
        ("back", r"current|now|today"),
        ("on", rf"(at|after) (?P<n>\d+) {_SPAN}"),
        ("on", rf"{_SPAN} (?P<n>\d+)"),
        ("on", r"(visit|wave|round|cycle) (?P<n>\d+)"),
        ("on", r"baseline|(?P<last>follow ?up)"),
        ("window", rf"\d+ ({_SPAN}|[dwmyh])"),
        ("number", r"(?P<n>\d+)$|^(?P<m>\d+)"),
    ]
]
_AXIS = re.compile(r"latitude|longitude|(lat|long?|lng)(?![a-z])|^(lat|long?|lng)|\b[xy]\b")


@dataclass(frozen=True)
class _Member:
    column: str
    stem: str
    """The words without the part that varies."""
    kind: str
    moment: float


def find_families(
    columns: dict[str, GroundedColumn], entries: dict[str, Entry], strict: bool
) -> tuple[Family, ...]:
    """The columns that repeat one quantity, in their order in time where the words give it."""
    stated: dict[str, list[_Member]] = defaultdict(list)
    found: dict[tuple, list[_Member]] = defaultdict(list)
    for name, column in columns.items():
        entry = entries.get(name, {})
        usable = column.role in _ROLES and not column.exclude
        if entry.get("family") and (usable or "family" in column.declared):
            if "family" in column.declared or not strict:
                stated[entry["family"]].append(_Member(name, entry["family"], "stated", 0))
        elif "family" not in entry and usable and not strict and (seen := _member(column)):
            found[seen[0], column.role, column.unit, column.concept].append(seen[1])
    families = [_stated(name, members, columns, entries) for name, members in stated.items()]
    taken = set(stated)
    for members in found.values():
        family = _family(members, entries, taken)
        if len(members) > 2 or family.ordered:
            taken.add(family.name)
            families.append(family)
    position = {name: number for number, name in enumerate(columns)}
    kept = [family for family in families if len(family.members) > 1]
    return tuple(sorted(kept, key=lambda family: min(map(position.__getitem__, family.members))))


def _stated(
    name: str, members: list[_Member], columns: dict[str, GroundedColumn], entries: dict[str, Entry]
) -> Family:
    listed = [columns[member.column] for member in members]
    first = next((column for column in listed if "family" in column.declared), listed[0])
    odd = [c for c in listed if (c.role, c.unit) != (first.role, first.unit)]
    for column in odd:
        if "family" in column.declared:
            raise InputError(
                f"The family {name!r} mixes {first.name!r} and {column.name!r}, "
                "which differ in role or unit."
            )
    alike = [member for member in members if columns[member.column] not in odd]
    return _family(alike, entries, set())


def _family(members: list[_Member], entries: dict[str, Entry], taken: set[str]) -> Family:
    names = [member.column for member in members]
    orders = [entries.get(name, {}).get("order") for name in names]
    moments = _moments(members) if None in orders else orders
    name = members[0].stem
    while name in taken:
        name += "_"
    if moments is None or len(set(moments)) < len(names):
        return Family(name, tuple(names))
    return Family(name, tuple(name for _, name in sorted(zip(moments, names, strict=True))), True)


def _moments(members: list[_Member]) -> list | None:
    kinds, moments = {member.kind for member in members}, [member.moment for member in members]
    if len(kinds) > 1 or kinds & {"number", "stated"}:
        return None
    if kinds != {"month"}:
        return moments
    # Without years, months are in order only if they run on without a gap, as October to March.
    starts = [month for month in moments if (month - 2) % 12 + 1 not in moments]
    if len(starts) == 1:
        return [(month - starts[0]) % 12 for month in moments]
    whole_year = not starts and moments == sorted(moments)
    return moments if whole_year else None


def _member(column: GroundedColumn) -> tuple[tuple[str, ...], _Member] | None:
    """The column as one of a series, and the key that the others of that series share."""
    clause = re.split(r"[:;(]|, in ", column.description)[0]
    described, headed = _mark(column.name, clause, False), _mark(column.name, column.name, True)
    if any(mark and mark.kind == "window" for mark in (described, headed)):
        return None
    if described and described.kind != "number" and described.stem:
        return (described.stem,), described
    if headed and headed.stem:
        unnumbered = re.sub(r"\d+", "", clause)
        return (headed.stem, described.stem if described else unnumbered), headed
    return None


def _mark(name: str, text: str, is_header: bool) -> _Member | None:
    text = re.sub(r"(?<![a-z])t ?- ?(?=\d)", "t minus ", text)
    words = " ".join(w.spelt_out(w.split(text)))
    for kind, pattern in _MOMENTS:
        if match := pattern.search(words):
            rest = (words[: match.start()] + " " + words[match.end() :]).split()
            stem = "_".join(word for word in rest if word not in w.LINKS)
            # `bill_month_1` is as often the newest bill as the oldest.
            if is_header and kind == "on" and match[0].startswith("month"):
                kind = "number"
            return _Member(name, stem, kind, _moment(kind, match.groupdict()))
    return None


def _moment(kind: str, parts: dict[str, str | None]) -> float:
    text = parts.get("month") or "0"
    month = w.MONTH_NUMBERS.get(text) or int(text) or 3 * int(parts.get("quarter") or 0)
    if kind in ("date", "month"):
        return int(parts.get("year") or 0) * 13 + month + int(parts.get("day") or 0) / 32
    if parts.get("last"):
        return float("inf")
    days = float(parts.get("n") or 0) * _DAYS.get(parts.get("span") or "", 1)
    return -days if kind == "back" else days


def find_places(columns: dict[str, GroundedColumn]) -> tuple[Place, ...]:
    """Pair each latitude with its longitude."""
    usable = [column for column in columns.values() if not column.exclude]
    latitudes = [column for column in usable if column.is_a("Latitude")]
    longitudes = [column for column in usable if column.is_a("Longitude")]
    alone = len(latitudes) == len(longitudes) == 1
    places = []
    for latitude in latitudes:
        for field in ("name", "description"):
            own = _words(getattr(latitude, field))
            partners = [other for other in longitudes if _words(getattr(other, field)) == own]
            if alone and not _are_opposed(latitude, longitudes[0]):
                partners = longitudes
            if len(partners) == 1 and getattr(latitude, field):
                place = Place("_".join(own) or "place", latitude.name, partners[0].name)
                places.append((_leg(latitude), place))
                break
    return tuple(place for _, place in sorted(places, key=lambda pair: pair[0]))


def _words(text: str) -> list[str]:
    rest = _AXIS.sub(" ", " ".join(w.split(text)))
    links = w.LINKS - {"to", "from"}
    return sorted(word for word in w.spelt_out(rest.split()) if word not in links)


def _leg(column: GroundedColumn) -> int:
    """0 where a journey starts, 2 where it ends, and 1 if the words do not say."""
    words = {*_words(column.name), *set(_words(column.description)) - w.LINKS}
    return 1 - bool(words & w.ORIGINS) + bool(words & w.DESTINATIONS)


def _are_opposed(one: GroundedColumn, other: GroundedColumn) -> bool:
    first, second = _words(one.name), _words(other.name)
    return bool(first and second and first != second and one.declared.isdisjoint({"concept"}))
