"""Parses a cell's formula into a tree of operators, functions and references."""

import re
from typing import NamedTuple

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

from kgfe.errors import FormulaError

LEVELS = {
    "=": 1,
    "<>": 1,
    "<": 1,
    "<=": 1,
    ">": 1,
    ">=": 1,
    "&": 2,
    "+": 3,
    "-": 3,
    "*": 4,
    "/": 4,
    "^": 5,
}
SIGN = 6
"""In Excel a sign binds more tightly than a power, and powers group from the left."""


class CellPart(NamedTuple):
    kind: str
    """An operator, a function's name with its bracket, or a kind of operand in lower case."""
    text: str
    operands: tuple["CellPart", ...] = ()


def parse_cell(formula: str) -> CellPart:
    try:
        tokens = [each for each in Tokenizer(formula).items if each.type != Token.WSPACE]
        parser = _CellParser(tokens)
        tree = parser.expression(0)
    except (TokenizerError, IndexError, RecursionError):
        raise FormulaError("a formula that does not parse") from None
    if parser.position < len(tokens):
        raise FormulaError(f"a formula that does not parse at {tokens[parser.position].value}")
    return tree


class _CellParser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.position = tokens, 0

    def expression(self, floor: int) -> CellPart:
        start, tree = self.position, self.operand()
        while self.position < len(self.tokens):
            token = self.tokens[self.position]
            if token.type == Token.OP_POST:
                self.position += 1
                tree = self.part("%", start, tree)
            elif token.type == Token.OP_IN and LEVELS.get(token.value, -1) > floor:
                self.position += 1
                tree = self.part(token.value, start, tree, self.expression(LEVELS[token.value]))
            else:
                break
        return tree

    def operand(self) -> CellPart:
        start, token = self.position, self.tokens[self.position]
        if token.type == Token.SEP or token.subtype == Token.CLOSE:
            return CellPart("empty", "")
        self.position += 1
        if token.type == Token.OP_PRE:
            inner = self.expression(SIGN)
            return self.part("neg", start, inner) if token.value == "-" else inner
        if token.type == Token.OPERAND:
            return CellPart(token.subtype.lower(), token.value)
        if token.subtype != Token.OPEN:
            raise IndexError
        operands = [] if self.tokens[self.position].subtype == Token.CLOSE else [self.expression(0)]
        while self.tokens[self.position].type == Token.SEP:
            self.position += 1
            operands.append(self.expression(0))
        if self.tokens[self.position].subtype != Token.CLOSE:
            raise IndexError
        self.position += 1
        return self.part(re.sub(r"^(_XL\w+\.)+", "", token.value.upper()), start, *operands)

    def part(self, kind: str, start: int, *operands: CellPart) -> CellPart:
        text = "".join(token.value for token in self.tokens[start : self.position])
        return CellPart(kind, text, operands)
