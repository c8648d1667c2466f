"""The words that both spellings share: columns, constants and operator symbols."""

import math
import re
from typing import NamedTuple

from kgfe.errors import FormulaError
from kgfe.formula.operators import OPERATORS
from kgfe.formula.tree import Column, Constant

MAX_LENGTH = 20_000

NAME = r"[^\W\d]\w*"
TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<name>{NAME})
      | (?P<column>`(?:[^`]|``)*`)
      | (?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*')
      | (?P<symbol>\*\*|[<>=!]=|[-+*/%<>(),:])
      | (?P<stray>\S)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int

    def error(self, problem: str) -> FormulaError:
        if self.kind == "end":
            return FormulaError(f"The formula ends too early: {problem}.")
        return FormulaError(f"Cannot read {self.text!r} at character {self.start + 1}: {problem}.")

    def leaf(self) -> Column | Constant:
        if self.kind == "name":
            return Column(self.text)
        if self.kind == "number":
            if not math.isfinite(float(self.text)):
                raise self.error("the number is too large")
            return Constant(float(self.text))
        if self.kind not in ("column", "text"):
            raise self.error("expected a column, a number or a bracket")
        quote = self.text[0]
        inside = self.text[1:-1].replace(quote * 2, quote)
        return Column(inside) if self.kind == "column" else Constant(inside)


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula is longer than {MAX_LENGTH:,} characters.")
    tokens = [Token(str(hit.lastgroup), hit[0], hit.start()) for hit in TOKEN.finditer(text)]
    for token in tokens:
        if token.kind == "stray":
            hint = "write powers with **" if token.text == "^" else "put odd names in `backticks`"
            raise token.error(hint)
    return [*tokens, Token("end", "", len(text))]


def spell(leaf: Column | Constant) -> str:
    if isinstance(leaf, Column):
        plain = re.fullmatch(NAME, leaf.name) and leaf.name not in OPERATORS
        return leaf.name if plain else "`" + leaf.name.replace("`", "``") + "`"
    if isinstance(leaf.value, str):
        return '"' + leaf.value.replace('"', '""') + '"'
    return repr(float(leaf.value) + 0.0).removesuffix(".0")
