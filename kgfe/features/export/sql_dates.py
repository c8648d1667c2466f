"""A column of dates in SQL, from timestamps or from text in the format that it had at fit."""

import re
from typing import TYPE_CHECKING

from sqlglot import exp

from kgfe.features.export.dialects import DIALECTS, Sql
from kgfe.features.inputs import Input
from kgfe.tables.dates import COMPACT, ISO

if TYPE_CHECKING:
    from kgfe.features.export.sql_writer import SqlWriter

TRIMMED = "NULLIF(TRIM(CAST({x} AS TEXT)), '')"
DIGITS = "CAST(CAST(CAST({x} AS DOUBLE) AS BIGINT) AS TEXT)"
WHOLE_DATE = "CASE WHEN LENGTH({x}) = 7 THEN {x} || '-01' ELSE {x} END"
BY_OFFSET = """CASE
    WHEN REGEXP_MATCHES({x}, '^.*:[0-9.]+ ?(Z|[+-][0-9:]+)$') THEN {zoned} ELSE {plain} END"""
BY_SPELLING = """CASE
    WHEN REGEXP_MATCHES({x}, '^[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].*$') THEN {iso}
    ELSE {spelt} END"""
# From 2069 on, back by a hundred years: Spark takes 72 for 2072, and Python for 1972.
LAST_CENTURY = "{x} - CASE WHEN {x} >= 3124224e9 THEN 36525 * 864e8 ELSE 0 END"


def microseconds(writer: "SqlWriter", column: Sql, read: Input, clock: str | None) -> Sql:
    """Since 1970: on the wall clock of the zone `clock`, or else in UTC."""
    if offset := re.fullmatch(r"([+-])(\d\d):(\d\d)", clock or ""):  # POSIX reverses its sign
        ahead = int(f"{offset[1]}1") * (int(offset[2]) * 60 + int(offset[3])) * 60e6
        return writer.fill("{x} + {ahead}", x=_zoned(writer, column), ahead=ahead)
    if read.zone:
        return _zoned(writer, column, clock or "UTC")
    if not read.format:
        return _plain(writer, column)
    text = writer.bind(writer.fill(TRIMMED, x=column), "date_text")
    if read.format == ISO:
        return _iso(writer, writer.bind(writer.fill(WHOLE_DATE, x=text), "date"))
    spelt = _spelt(writer, text, read.format)
    return writer.fill(BY_SPELLING, x=text, iso=_iso(writer, text), spelt=spelt)


def _plain(writer: "SqlWriter", x: Sql) -> Sql:
    return writer.fill(DIALECTS[writer.dialect].plain, writer.dialect, x=x)


def _zoned(writer: "SqlWriter", x: Sql, zone: str = "UTC") -> Sql:
    return writer.fill(DIALECTS[writer.dialect].zoned, writer.dialect, x=x, zone=zone)


def _iso(writer: "SqlWriter", text: Sql) -> Sql:
    return writer.fill(BY_OFFSET, x=text, zoned=_zoned(writer, text), plain=_plain(writer, text))


def _spelt(writer: "SqlWriter", text: Sql, format: str) -> Sql:
    dialect = DIALECTS[writer.dialect]
    text = writer.fill(DIGITS, x=text) if format == COMPACT else text.copy()
    if format.startswith(("%a, ", "%A, ")):  # Spark reads no weekday
        text, format = writer.fill("REGEXP_REPLACE({x}, '^[A-Za-z]+, ', '')", x=text), format[4:]
    if dialect.offset and "%z" in format:
        text = writer.fill("REGEXP_REPLACE({x}, ':(?=[0-9][0-9]$)', '')", x=text)
    elif dialect.offset:  # or an hour that summer time skips would move
        text, format = writer.fill("{x} || ' +0000'", x=text), f"{format} %z"
    pattern = re.sub("UTC|GMT|T", rf"{dialect.quote}\g<0>{dialect.quote}", format)
    pattern = pattern.replace("%p", dialect.half).replace("%z", dialect.offset or "%z")
    moment = exp.StrToTime(this=text, format=exp.Literal.string(pattern))
    ticks = _zoned(writer, moment) if "%z" in format else _plain(writer, moment)
    return writer.fill(LAST_CENTURY, x=ticks) if "%y" in format else ticks
