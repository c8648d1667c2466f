"""Finds the functions and macros that a script defines as one SQL expression."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.tokens import Token, TokenType

_QUOTED = (TokenType.HEREDOC_STRING, TokenType.RAW_STRING, TokenType.STRING)
_NESTING = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}


class SqlFunction(NamedTuple):
    name: str
    parameters: list[str]
    body: Any


def function_in(statement: list[Token], text: str, dialect: Dialect) -> SqlFunction | None:
    """What CREATE FUNCTION or CREATE MACRO defines, if its body reads only its parameters."""
    words = [token.text.upper() for token in statement]
    if words[0] != "CREATE" or "(" not in words:
        return None
    opening = words.index("(")
    if not {"FUNCTION", "MACRO"} & set(words[:opening]) or {"JS", "PYTHON"} & set(words):
        return None
    parameters = [token.text.lower() for token in _parameters(statement[opening:])]
    start = next((i for i in range(opening, len(words)) if words[i] in ("AS", "RETURN")), None)
    if start is None or not statement[start + 1 :]:
        return None
    first = statement[start + 1]
    written = (
        first.text if first.token_type in _QUOTED else text[first.start : statement[-1].end + 1]
    )
    try:
        [body] = filter(None, dialect.parse(written))
    except (SqlglotError, ValueError, RecursionError):
        return None
    if isinstance(body, exp.Select) and len(body.expressions) == 1 and not body.args.get("from_"):
        body = body.expressions[0]
    is_closed = all(each.name.lower() in parameters for each in body.find_all(exp.Column))
    if not is_closed or body.find(exp.Query, exp.Command):
        return None
    return SqlFunction(statement[opening - 1].text.lower(), parameters, body)


def _parameters(tokens: list[Token]) -> Iterator[Token]:
    """The first word of each item between the brackets with which the tokens begin."""
    depth = 0
    for token, following in pairwise(tokens):
        depth += _NESTING.get(token.token_type, 0)
        if not depth:
            return
        if depth == 1 and token.text in "(," and following.text != ")":
            yield following
