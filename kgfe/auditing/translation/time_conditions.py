"""What a condition says of time: how far past the cut-off the rows that it keeps may lie."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kgfe.auditing.translation.builder import ORDERINGS, Builder, is_test
from kgfe.auditing.translation.catalog import stems
from kgfe.auditing.translation.chronology import CUT_OFF, TODAY
from kgfe.auditing.translation.lineage import (
    Doubt,
    FixedBound,
    JoinNote,
    Lasting,
    Making,
    Note,
    TimeReach,
    Upcoming,
    Value,
)
from kgfe.auditing.translation.time_phrases import DAYS, finest_period
from kgfe.discriminator.algebra.opaque_units import opaque_terms
from kgfe.formula import Call, Column, Constant, Node, call, columns_of, to_infix

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
PERIODS = {part: DAYS[part] for part in ("year", "quarter", "month")}
_CURRENT = re.compile(r"(is )?(current|latest)( (flag|ind|row|record|version))?")
_VALID_TO = re.compile(r"\b(valid|effective) (to|until|end)\b")

Joins = tuple[JoinNote, ...]


@dataclass(frozen=True)
class Instant:
    """A column in a test of time."""

    column: str
    joins: Joins = ()
    """Those by which it came, the last one first."""
    period: float = 0.0
    """The days of the period to whose start it is rounded."""
    is_whole: bool = False
    """Whether its row stands for the whole period, as after GROUP BY."""
    is_clock: bool = False
    is_place: bool = False
    """Whether it is a row's number in the order of the column."""

    @property
    def sides(self) -> tuple[int, ...]:
        return tuple(join.number for join in self.joins)


Terms = dict[Instant | None, float]
"""The coefficient of each column, and the constant under None."""


def timing(build: Builder, condition: Value) -> frozenset[Note]:
    """How far the rows that a condition keeps reach, and how long a period they cover."""
    return _placed(build, _notes(build, condition, True, ()))


def timing_within(build: Builder, value: Value, adds_up: bool) -> frozenset[Note]:
    """The same for a value that counts only in some rows. With `adds_up`, a zero does not count."""
    return _placed(build, _guards(build, value, adds_up, ()))


def instant(value: Value) -> Instant | None:
    """The one column that the value is, shifted or rounded."""
    found = [each for each in _terms(value, ()) or () if each]
    return found[0] if len(found) == 1 and not found[0].is_place else None


def is_distance_in_time(build: Builder, node: Node) -> bool:
    """Whether it is the time from the cut-off to another date, whichever comes first."""
    if not (isinstance(node, Call) and node.operator in ("abs", "*", "/")):
        return False
    if node.operator != "abs":
        return is_distance_in_time(build, node.args[0])
    chronology, names = build.chronology, columns_of(node)
    return (
        len(names) == 2
        and all(map(chronology.is_date, names))
        and any(map(chronology.is_cut_off, names))
    )


def is_in_time(build: Builder, node: Node) -> bool:
    """Whether it reads a date or a part of one."""
    return any(
        build.chronology.is_date(name) or build.catalog.role(Column(name)) == "calendar"
        for name in columns_of(node)
    )


def conjuncts(node: Node) -> Iterator[Node]:
    match node:
        case Call("and", parts):
            for part in parts:
                yield from conjuncts(part)
        case Call("<" | "<=" as sign, (Call("abs", (inner,)), Constant(float(most)))):
            yield from (call(sign, inner, most), call(sign, -most, inner))
        case Call("coalesce", (inner, Constant(0.0))):
            yield from conjuncts(inner)
        case _:
            yield node


def _placed(build: Builder, notes: Iterator[Note]) -> frozenset[Note]:
    return frozenset(
        replace(n, after=build.joins) if isinstance(n, TimeReach) else n for n in notes
    )


def _guards(build: Builder, value: Value, adds_up: bool, joins: Joins) -> Iterator[Note]:
    match value.made:
        case Making("joined", (inner,), JoinNote() as join):
            yield from _guards(build, inner, adds_up, (*joins, join))
        case Making("only_if", (inner, test)):
            yield from _notes(build, test, True, joins)
            yield from _guards(build, inner, adds_up, joins)
        case Making("if", (test, *results)) if adds_up:
            for holds, (kept, other) in ((True, results), (False, results[::-1])):
                if other.number == 0:
                    yield from _notes(build, test, holds, joins)
                    yield from _guards(build, kept, adds_up, joins)
        case _ if is_test(value.node):
            yield from _notes(build, value, True, joins) if adds_up else ()
        case Making("coalesce", (inner, other)) if adds_up and other.number == 0:
            yield from _guards(build, inner, adds_up, joins)
        case Making("*" | "/" | "neg", operands):
            for each in operands:
                yield from _guards(build, each, adds_up, joins)


def _notes(build: Builder, test: Value, holds: bool, joins: Joins) -> Iterator[Note]:
    match test.made:
        case Making("joined", (inner,), JoinNote() as join):
            yield from _notes(build, inner, holds, (*joins, join))
        case Making("not", (inner,)):
            yield from _notes(build, inner, not holds, joins)
        case Making("coalesce", (inner, other)) if other.number is not None:
            yield from _notes(build, inner, holds, joins)
        case Making("==", (inner, other)) if is_test(inner.node) and other.number is not None:
            yield from _notes(build, inner, holds == bool(other.number), joins)
        case Making("and" | "or" as word, parts) if (word == "and") == holds:
            for part in parts:
                yield from _notes(build, part, holds, joins)
        case Making("*", parts) if holds:  # A sheet's way to write "and".
            for part in parts:
                yield from _notes(build, part, holds, joins)
        case Making("and" | "or", parts):
            yield from _either(build, parts, holds, joins)
        case Making("<" | "<=" as sign, (Value(made=Making("abs", (inner,))), most)) if holds:
            yield from _compared(build, test, sign, inner, most, joins)
            yield from _compared(build, test, MIRRORED[sign], inner, build.call("neg", most), joins)
        case _ if holds and (own := _current_version(build, test)):
            sides = replace(own, joins=(*joins, *own.joins)).sides
            why = f"{_spelt(test)} takes the current version of a row, not that of the cut-off"
            yield TimeReach(math.inf, sides, why, build.location, picks=True)
        case Making(sign, (left, right)) if sign in OPPOSITE:
            if (sign := sign if holds else OPPOSITE[sign]) != "!=":
                test = test if holds else Value(Call(sign, (left.node, right.node)))
                yield from _compared(build, test, sign, left, right, joins)


def _either(build: Builder, parts: tuple[Value, ...], holds: bool, joins: Joins) -> Iterator[Note]:
    """Of alternatives, the one that reaches furthest. A test for a missing value adds no row."""
    given = [part for part in parts if not (part.made and part.made.operator == "is_missing")]
    found = [list(_notes(build, part, holds, joins)) for part in given]
    reaches = [[note for note in notes if isinstance(note, TimeReach)] for notes in found]
    if len(found) == 1:
        yield from found[0]
    elif reaches and all(reaches):
        yield max(map(min, reaches))


def _current_version(build: Builder, test: Value) -> Instant | None:
    """The column, if the test is like `is_current` or `valid_to IS NULL`."""
    match test.node, test.made:
        case Call("is_missing", (Column(name),)), Making(_, (inner,)):
            return instant(inner) if _VALID_TO.search(build.catalog.words(name)) else None
        case Call("==" | ">=", (Column(name), Constant(end))), Making(_, (inner, _)) if _is_never(
            end
        ):
            return instant(inner) if _VALID_TO.search(build.catalog.words(name)) else None
        case Call("==", (Column(name), Constant(1.0 | "Y"))), Making(_, (inner, _)):
            pass
        case Column(name), _:
            inner = test
        case _:
            return None
    return instant(inner) if _CURRENT.fullmatch(name.split(".")[-1].replace("_", " ")) else None


def _is_never(day: float | str) -> bool:
    """Whether it is a date such as 9999-12-31, as text or as days since 1970."""
    return day.startswith(("2999", "9999")) if isinstance(day, str) else day > 300 * DAYS["year"]


def _compared(
    build: Builder, test: Value, sign: str, left: Value, right: Value, joins: Joins
) -> Iterator[Note]:
    chronology, terms = build.chronology, _sum(_terms(left, joins), _terms(right, joins), -1)
    if terms is None:
        yield from _not_linear(build, test, sign, left, right, joins)
        return
    constant, found = terms.pop(None, 0.0), [each for each in terms if each]
    if any(each.is_place for each in found):
        yield from _by_place(build, terms, constant, sign)
        return
    if len(found) == 1 and chronology.is_date(found[0].column):
        weight = terms[found[0]]
        is_upper, day = sign == "==" or ("<" in sign) == (weight > 0), -constant / weight
        is_date = abs(day) > 3_650  # And not a month's number.
        is_end = (
            day <= max(chronology.fixed) if chronology.fixed else not chronology.is_cut_off_stated
        )
        if is_date and sign != "==":
            chronology.bounds.add(bound := FixedBound(found[0].column, day, is_upper))
            chronology.note_fixed_use(day, "end" if is_upper else "start")
            yield bound
        if is_date and chronology.fixed and (fixed := chronology.fixed & _constants(left, right)):
            constant += weight * max(fixed)
            terms[Instant(CUT_OFF)] = -weight
            found.append(Instant(CUT_OFF))
        elif is_upper and is_date and is_end:
            yield TimeReach(0.0, found[0].sides, column=found[0].column)
    elif len(found) == 1 and sign in ORDERINGS:
        weight, name = terms[found[0]], found[0].column
        if ("<" in sign) == (weight > 0) and chronology.is_within_delay(name, -constant / weight):
            yield TimeReach(0.0, found[0].sides, column=found[0].column)
    if len(found) != 2 or not _are_times(build, *found):
        return
    event, anchor = _event_first(build, *found)
    # A column that holds a year's number is in the unit of the year that it is matched with.
    factor = min(terms[event], -terms[anchor], key=abs)
    if terms[event] * terms[anchor] > 0:
        return
    sign = sign if factor > 0 else MIRRORED[sign]
    days = round(-constant / factor, 6) + 0.0
    if not chronology.is_date(event.column) and event.column == anchor.column:
        days *= finest_period(build.catalog.words(event.column)) or 1.0  # It numbers periods.
    if ">" in sign and -3_650 < days <= -1 and _is_cut_off(build, anchor):
        yield Lasting(-days)
    delay = chronology.delay(anchor.column) if chronology.is_cut_off(anchor.column) else math.inf
    if "<" in sign and delay < days - 1e-3 and chronology.may_be_delay(anchor.column, days):
        yield Doubt(event.column, f"its rows end after {anchor.column}, as the cut-off may too")
        days = delay
    if chronology.is_planned(event.column) and (days > delay if "<" in sign else days >= delay):
        yield Upcoming()
    if reach := _reach(build, event, anchor, sign, days, _spelt(test)):
        yield reach


def _not_linear(
    build: Builder, test: Value, sign: str, left: Value, right: Value, joins: Joins
) -> Iterator[Note]:
    """A test of dates that is no sum ends the rows only if the cut-off caps its bound."""
    chronology, upper = build.chronology, instant(left if ">" in sign else right)
    dates = [n for each in (left, right) for n in columns_of(each.node) if chronology.is_date(n)]
    is_start = upper and upper.joins and not _is_cut_off(build, upper)
    is_last = any(_is_last_cut_off(build, each) for each in (left, right))
    if sign in ORDERINGS and len(dates) > 1 and not (is_start or is_last):
        unclear = _unclear(*left.noted(JoinNote), *right.noted(JoinNote), *joins)
        is_capped = any(map(chronology.is_cut_off, dates)) and "max" not in _spelt(test)
        yield unclear if is_capped else _in_doubt(build, unclear, dates[0], _spelt(test))


def _is_last_cut_off(build: Builder, value: Value) -> bool:
    """Whether it is the latest of all rows' own cut-offs, which ends nothing for the others."""
    match value.node:
        case Call("max_over", (Column(name), _)) if not value.beside:
            row = build.chronology.milestones
            return build.chronology.is_cut_off(name) and row.is_stated and not row.is_periodic
    return False


def _by_place(build: Builder, terms: Terms, constant: float, sign: str) -> Iterator[Note]:
    """The reach of a self-join on row numbers, as in `b.n = a.n + 1`."""
    places = [each for each in terms if each and each.is_place]
    if len(terms) != 2 or len(places) != 2 or not _are_times(build, *places):
        return
    event, anchor = _event_first(build, *places)
    if event.column != anchor.column or terms[event] != -terms[anchor]:
        return
    spacing = build.chronology.spacing([event.column]) or 1.0
    sign, ahead = sign if terms[event] > 0 else MIRRORED[sign], -constant / terms[event]
    if reach := _reach(build, event, anchor, sign, ahead * spacing, "The test of row numbers"):
        later = replace(reach, words="The test of row numbers lets in later rows")
        yield later if reach.days > 0 else reach


def _constants(*values: Value) -> set[float]:
    """The numbers from which the values were made."""
    found = {value.number for value in values if value.number is not None}
    return found.union(*[_constants(*value.made.operands) for value in values if value.made])


def _are_times(build: Builder, one: Instant, other: Instant) -> bool:
    """Whether both are dates, or stand for dates as a number of a month or of a cycle does."""
    dates = [each for each in (one, other) if build.chronology.is_date(each.column)]
    if len(dates) == 1 and not (one.period or other.period):  # Only a date is set against one.
        own = [build.catalog.quantity(Column(each.column)) for each in (one, other)]
        return all(each.scale != "amount" or opaque_terms(each.measure) for each in own)
    if len(dates) == 1:
        return dates[0].period in (DAYS["year"], DAYS["month"]) and one.joins != other.joins
    if dates or one.column != other.column:
        return bool(dates)
    return build.catalog.role(Column(one.column)) in ("calendar", "count")


def _is_cut_off(build: Builder, each: Instant) -> bool:
    if each.column == TODAY:
        return not (each.is_clock and build.chronology.is_cut_off_stated)
    return build.chronology.is_cut_off(each.column)


def _parting(one: Instant, other: Instant) -> JoinNote | None:
    """The join that brought the two together."""
    return max(set(one.joins) ^ set(other.joins), default=None)


def _event_first(build: Builder, one: Instant, other: Instant) -> tuple[Instant, Instant]:
    """Which is the date of the rows that are read, and which that of the row that reads them."""
    if TODAY in (one.column, other.column):
        return (other, one) if one.column == TODAY else (one, other)
    join, is_first = _parting(one, other), _is_cut_off(build, one)
    if is_first != _is_cut_off(build, other) and not (join and join.is_self):
        return (other, one) if is_first else (one, other)
    is_event = bool(join and (join in one.joins) != _brings_scored_rows(build, join))
    return (one, other) if is_event else (other, one)


def _brings_scored_rows(build: Builder, join: JoinNote) -> bool:
    """Whether the joined table is that of the predictions, as one that holds the cut-off is."""
    chronology = build.chronology
    own = (n for n in chronology.read_from[join.table] if n.lower() not in chronology.keys)
    return join.reads is False or (not join.is_self and any(map(chronology.is_cut_off, own)))


def _reach(
    build: Builder, event: Instant, anchor: Instant, sign: str, days: float, spelt: str
) -> TimeReach | None:
    """How far the rows reach whose date is `sign` that of the anchor and so many days."""
    chronology, join, is_start = build.chronology, _parting(event, anchor), ">" in sign
    is_same, unclear = event.column == anchor.column, _unclear(*event.joins)

    def later(why: str, days: float = math.inf) -> TimeReach:
        return TimeReach(days, event.sides, f"{spelt} {why}", build.location, is_match=sign == "==")

    if join and not (is_start or is_same) and days <= 0:
        chronology.anchors.add(anchor.column)
    if anchor.column == TODAY:
        if chronology.is_cut_off_stated and (
            anchor.is_clock or chronology.is_cut_off(event.column)
        ):
            return None
        if is_start or days > 1:  # A date that the code is given may be either end of a window.
            return unclear
        return TimeReach(0.0, event.sides, column=event.column)
    if anchor.column == CUT_OFF and not join and chronology.is_said_to_be_scored(event.column):
        return None  # It picks the rows that are scored.
    if not is_same and chronology.is_cut_off(anchor.column):
        days -= chronology.delay(anchor.column)
    if not (_is_cut_off(build, anchor) or (is_same and join)):
        if not join:
            return None
        if chronology.follows_cut_off(anchor.column) and not (days < 0 and not is_start):
            return later(f"lets in rows up to {anchor.column}, which is after the cut-off")
        if days > 0 and not is_start:
            inside = stems(build.catalog.words(anchor.column)) & chronology.milestones.inside
            if days > 1 and inside:
                return later(f"lets in rows up to {days:g} days after the operation", days)
            return _in_doubt(build, unclear, event.column, spelt)
        if is_start and join.reads is None and not chronology.has_cut_off:
            # Nothing says which of the two tables is scored, so it may as well be an end.
            return replace(unclear, doubt=Doubt(event.column, f"{spelt} may give the rows no end"))
        if days >= 0 and is_start and not join.reads:
            # It is an end if the joined rows are the scored ones, and a mere start if they are not.
            is_own = chronology.is_of_scored_row
            return None if is_own(anchor.column) and not is_own(event.column) else unclear
    if not join and (is_same or (is_start and chronology.follows_cut_off(event.column))):
        return None
    if (
        chronology.is_planned(event.column)
        and not is_same
        and (days >= 0 if is_start else days > -1)
    ):
        return unclear
    if is_start:
        if days >= 0:
            return later("keeps rows from after the cut-off")
        return (
            unclear if join and join.by_prediction else later("gives the rows a start and no end")
        )
    overhang = _overhang(build, event, anchor, sign)
    is_day = not chronology.has_time_of_day(anchor.column) and chronology.is_date(anchor.column)
    if days + overhang > (1.0 if is_day and (sign == "<" or overhang) else 0.0) + 1e-3:
        if days > 0:
            return later(f"lets in rows up to {days:g} days after the cut-off", days)
        why = f"The test of {event.column} lets in all of the period that {anchor.column} lies in"
        return TimeReach(overhang, event.sides, why, build.location, by_period=True)
    is_earlier = days < 0 or sign == "<" or (sign == "<=" and not _is_cut_off(build, event))
    is_earlier &= bool(join) and not (is_same and days == 0 and sign != "<")
    # Only a row's own cut-off leaves its outcome open. Another date may be that of the outcome.
    lag = max(-days, 0.0) if is_same else None
    column = event.column * (sign != "==")
    return TimeReach(
        0.0, event.sides, spelt, build.location, False, False, column, is_earlier, lag=lag
    )


def _overhang(build: Builder, event: Instant, anchor: Instant, sign: str) -> float:
    """By how many days rounding to a period lets the rows pass the bound."""
    period = event.period or (anchor.period if sign != "<" and event.joins else 0.0)
    covers = anchor.is_whole or (build.chronology.spacing([anchor.column]) or 0) >= period
    is_daily = not (event.period or build.chronology.has_time_of_day(event.column))
    covers |= period == 1 and sign == "<=" and is_daily  # No test can split that day's rows.
    if covers or (sign == "<" and anchor.period >= period):
        return 0.0
    return period


def _unclear(*joins: JoinNote) -> TimeReach:
    """A test of time that is not understood is taken for an end."""
    return TimeReach(0.0, tuple(join.number for join in joins), column="?")


def _in_doubt(build: Builder, end: TimeReach, date: str, spelt: str) -> TimeReach:
    doubt = Doubt(date, f"{spelt} is not shown to end the rows by then")
    return replace(end, doubt=doubt) if build.chronology.is_moment_stated else end


def _spelt(test: Value) -> str:
    node = test.node
    if isinstance(node, Call) and node.operator == "==" and node.args[0] == node.args[1]:
        return f"the match on {to_infix(node.args[0])}".replace("`", "")
    return to_infix(node).replace("`", "")


def _terms(value: Value, joins: Joins) -> Terms | None:
    """The value as a sum of columns and a constant. None if it is no such sum."""
    match value.made, value.node:
        case Making("joined", (inner,), JoinNote() as join), _:
            return _terms(inner, (*joins, join))
        case Making("truncated", (inner,), float(days)), _:
            return _changed(_terms(inner, joins), period=days)
        case Making("numbered", (inner,), float(days)), _:
            return _times(_changed(_terms(inner, joins), period=days), 1 / days)
        case Making(part, (inner,)), _ if part in PERIODS:
            return _times(_changed(_terms(inner, joins), period=PERIODS[part]), 1 / PERIODS[part])
        case Making("place", (order,), float(way)), _:
            date = instant(order)
            return {Instant(date.column, joins, is_place=True): way} if date else None
        case Making("cut-off"), _:
            return {Instant(CUT_OFF, joins): 1.0}
        case Making("grouped", (inner,)), _:
            return _changed(_terms(inner, joins), is_whole=True)
        case _, Constant(float(number)):
            return {None: number}
        case made, Column(name):
            return {Instant(name, joins, is_clock=bool(made and made.operator == "clock")): 1.0}
        case Making("+" | "-" | "total" as sign, (left, right)), _:
            return _sum(_terms(left, joins), _terms(right, joins), -1 if sign == "-" else 1)
        case Making("total", (inner,)) | Making("coalesce", (inner, *_)), _:
            return _terms(inner, joins)
        case Making("neg", (inner,)), _:
            return _times(_terms(inner, joins), -1)
        case Making("*" | "/" as sign, (left, right)), _:
            one, other = _terms(left, joins), _terms(right, joins)
            if other and other.keys() == {None} and other[None]:
                return _times(one, other[None] if sign == "*" else 1 / other[None])
            if one and one.keys() == {None} and sign == "*":
                return _times(other, one[None])
    return None


def _sum(one: Terms | None, other: Terms | None, sign: float) -> Terms | None:
    if one is None or other is None:
        return None
    total = {each: one.get(each, 0.0) + sign * other.get(each, 0.0) for each in one | other}
    # In 12 * year + month, the month stands for both.
    finer = {(each.column, each.joins) for each in total if each and each.period == DAYS["month"]}
    return {
        each: k
        for each, k in total.items()
        if not each
        or (k and (each.period != DAYS["year"] or (each.column, each.joins) not in finer))
    }


def _times(terms: Terms | None, factor: float) -> Terms | None:
    return terms and {each: k * factor for each, k in terms.items()}


def _changed(terms: Terms | None, period: float = 0.0, is_whole: bool = False) -> Terms | None:
    return terms and {
        each and replace(each, period=period or each.period, is_whole=is_whole): k
        for each, k in terms.items()
    }
