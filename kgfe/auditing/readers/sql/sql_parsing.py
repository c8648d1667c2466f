"""Finds a script's dialect, and parses each statement by itself, so that none stops the rest."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokens import Token, TokenType

from kgfe.auditing.readers.sql.sql_expressions import Sql, has_sound_units
from kgfe.auditing.readers.sql.sql_functions import SqlFunction, function_in
from kgfe.errors import InputError, suggestion

# What marks each dialect. They are tried in this order, the marked ones first.
DIALECTS = {
    "tsql": r"\b(getdate|iif|eomonth)\s*\(|\bisnull\s*\([^()]*,"
    r"|\b(cross|outer) apply\b|\bdbo\b|^go$|\bdeclare\s+@",
    "snowflake": r"\b(iff|div0|div0null|zeroifnull|nullifzero|dateadd|try_to_\w+)\s*\(",
    "bigquery": r"\b(safe_divide|safe_cast|countif|timestamp_diff)\s*\("
    r"|\b(int|float)64\b|`[\w-]+\.",
    "duckdb": "",
    "postgres": r"\bdouble precision\b|::numeric\b",
    "databricks": r"\b(try_divide|add_months|unix_timestamp|lateral view)\b",
    "mysql": r"\b(curdate|timestampdiff)\s*\(",
    "redshift": "(?!)",
    "oracle": r"\b(sysdate|varchar2)\b",
    "trino": "(?!)",
}
Statements = list[tuple[int, Sql | SqlFunction | str]]
"""Where each starts, and its tree or else what is wrong with it."""

_WRITING = {TokenType.INSERT, TokenType.UPDATE, TokenType.CREATE, TokenType.MERGE}
_DEFINING = {TokenType.SELECT, TokenType.UPDATE, TokenType.WITH, TokenType.MERGE}
_HOUSEKEEPING = ("DECLARE", "DELETE", "GRANT", "PRINT", "SET", "ANALYZE", "VACUUM", "END")
# T-SQL needs no semicolon after these.
_BATCH_LINE = re.compile(
    r"^[ \t]*(go|begin|set \w+ (on|off)|(declare|set) @.*|(if object_id|drop table|use |print ).*"
    r"|create (or alter )?proc[\s\S]*?^as)[ \t]*$|^end;?(?=\s*(go\s*)?\Z)",
    re.I | re.M,
)
_VARIABLE = re.compile(
    r"\b(?:declare\s+@?|set\s+(?:variable\s+|@)|^set\s+)(\w+)([^;\n]*)", re.I | re.M
)


def dialects_for(text: str, stated: str | None) -> list[str]:
    """The dialects to try."""
    if stated is None:
        marked = [d for d, mark in DIALECTS.items() if re.search(mark, text, re.I | re.M)]
        marked.sort(key="duckdb".__eq__)
        return [*marked, *(name for name in DIALECTS if name not in marked)]
    name = stated.lower().replace("postgresql", "postgres").replace("sqlserver", "tsql")
    if not name or Dialect.get(name) is None:
        hint = suggestion(stated, DIALECTS) or f" Choose from {', '.join(DIALECTS)}."
        raise InputError(f"There is no SQL dialect {stated!r}.{hint}")
    return [name]


def variables_in(text: str) -> dict[str, float | None]:
    """The variables that a script declares, each with its value if that is a plain number."""
    found = {}
    for hit in _VARIABLE.finditer(text):
        number = re.search(r"(?:=|default)\s*(-?\d+\.?\d*)\s*$", hit[2], re.I)
        if number or hit[0].lower().startswith("declare"):
            found[hit[1].lower()] = float(number[1]) if number else None
    return found


def parse_script(text: str, dialects: Sequence[str]) -> tuple[str, Statements]:
    """The dialect that leaves the fewest statements unread, and the statements."""
    attempts = []
    for dialect in dialects:
        with _quiet():
            found = list(_statements(text, dialect))
        faults = [offset for offset, each in found if isinstance(each, str)]
        doubts = sum(
            not (isinstance(each, str | SqlFunction) or has_sound_units(each)) for _, each in found
        )
        attempts.append(((len(faults), doubts, -sum(faults)), dialect, found))
        if not (faults or doubts):
            break
    return min(attempts, key=lambda attempt: attempt[0])[1:]


@contextmanager
def _quiet() -> Iterator[None]:
    """sqlglot logs each statement that it does not know, which the audit reports in any case."""
    logger, nothing = logging.getLogger("sqlglot"), logging.Filter("nothing")
    logger.addFilter(nothing)
    try:
        yield
    finally:
        logger.removeFilter(nothing)


def _statements(text: str, name: str) -> Iterator[tuple[int, Sql | SqlFunction | str]]:
    dialect = Dialect.get_or_raise(name)
    if name == "tsql":
        text = _BATCH_LINE.sub(lambda line: ";" + re.sub(".", " ", line[0][1:]), text)
    try:
        tokens = dialect.tokenize(text)
    except SqlglotError:
        yield 0, "SQL with a quote or a comment that is never closed"
        return
    for statement in filter(None, _split(tokens)):
        if function := function_in(statement, text, dialect):
            yield statement[0].start, function
        if function or not _may_define(statement):
            continue
        try:
            [tree] = dialect.parser().parse(statement, text)
            is_read = not isinstance(tree, exp.Command)
            yield statement[0].start, tree if is_read else f"the statement {statement[0].text}"
        except ParseError as error:
            where = error.errors[0] if error.errors else {}
            starts = (each.start for each in statement if each.line >= (where.get("line") or 1))
            yield next(starts, 0), f"SQL that does not parse, near {where.get('highlight')!r}"
        except (RecursionError, ValueError, TypeError, LookupError, AttributeError):
            yield statement[0].start, "SQL that is nested too deeply, or does not parse"


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    """At each semicolon, and where a statement follows a query with none between them."""
    statement: list[Token] = []
    depth, has_selected = 0, False
    for token in tokens:
        kind = token.token_type
        depth += (kind == TokenType.L_PAREN) - (kind == TokenType.R_PAREN)
        begins = kind in _WRITING or (kind == TokenType.SELECT and not _goes_on(statement))
        if kind == TokenType.SEMICOLON or (
            begins and has_selected and not depth and token.line > statement[-1].line
        ):
            yield statement
            statement, depth, has_selected = [], 0, False
        if kind != TokenType.SEMICOLON:
            statement.append(token)
            has_selected |= kind in (TokenType.SELECT, TokenType.UPDATE) and not depth
    yield statement


def _goes_on(statement: list[Token]) -> bool:
    words = ("UNION", "ALL", "DISTINCT", "EXCEPT", "INTERSECT", "MINUS", "NAME")
    return bool(statement) and statement[-1].text.upper() in words


def _may_define(statement: list[Token]) -> bool:
    if statement[0].text.upper() in _HOUSEKEEPING:
        return False
    kinds = {each.token_type for each in statement}
    if statement[0].text.upper() in ("ALTER", "CREATE") and "GENERATED ALWAYS AS (" in " ".join(
        each.text.upper() for each in statement
    ):
        return True
    return bool(kinds & _DEFINING) or statement[0].token_type in (TokenType.VAR, TokenType.FROM)
