"""Formulas as text: infix, canonical reverse Polish notation (cRPN) and plain words.

Infix has Python's precedence, with odd column names in backticks. cRPN is a formula's identity,
and its spelling in prompts. The two share their tokens.
"""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from kgfe.errors import FormulaError
from kgfe.formula.operators import OPERATORS
from kgfe.formula.tree import MAX_DEPTH, Call, Column, Constant, Node

MAX_LENGTH = 20_000

NAME = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<name>{NAME})
      | (?P<column>`(?:[^`]|``)*`)
      | (?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*')
      | (?P<symbol>\*\*|[<>=!]=|[-+*/%<>(),:])
      | (?P<stray>\S)""",
    re.VERBOSE,
)
OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(1, 10)
PRECEDENCE = {
    "or": OR,
    "and": AND,
    **dict.fromkeys([">", ">=", "<", "<=", "==", "!=", "in"], COMPARISON),
    **dict.fromkeys(["+", "-"], SUM),
    **dict.fromkeys(["*", "/", "%"], PRODUCT),
    "**": POWER,
}
OPENERS = ("name", "column", "number", "text")
STRAY_HINTS = {
    "^": "write powers with **",
    "=": "compare with ==",
    "&": "join conditions with `and`",
    "|": "join conditions with `or`",
    **dict.fromkeys("!~", "write `not`, or compare with !="),
    **dict.fromkeys("×·", "multiply with *"),
    "÷": "divide with /",
    **dict.fromkeys("−–", "subtract with -"),
    **dict.fromkeys("“”‘’", 'write text in straight quotes, as in "yes"'),
    **dict.fromkeys("\"'`", "it is never closed"),
}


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
            raise token.error(STRAY_HINTS.get(token.text, "a name with it goes in `backticks`"))
    return [*tokens, Token("end", "", len(text))]


def spell(leaf: Column | Constant) -> str:
    if isinstance(leaf, Column):
        plain = re.fullmatch(NAME, leaf.name) and leaf.name not in OPERATORS
        return leaf.name if plain else "`" + leaf.name.replace("`", "``") + "`"
    if isinstance(leaf.value, str):
        return '"' + leaf.value.replace('"', '""') + '"'
    return repr(float(leaf.value) + 0.0).removesuffix(".0")


def parse_infix(text: str) -> Node:
    parser = _Parser(tokens := tokenize(text))
    node = parser.expression(OR, 0)
    *_, last, stop = (each for each in tokens if each.start <= parser.ahead[-1].start)
    if stop.text in (")", ","):
        raise stop.error("no bracket is open")
    in_a_name = "name" in (last.kind, stop.kind) and {last.kind, stop.kind} <= {"name", "number"}
    parser.expect("", "expected an operator" + "; put names with spaces in `backticks`" * in_a_name)
    return node


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.ahead = tokens[::-1]

    def accept(self, text: str) -> bool:
        found = self.ahead[-1].text == text
        if found:
            self.ahead.pop()
        return found

    def expect(self, text: str, problem: str) -> None:
        if not self.accept(text):
            raise self.ahead[-1].error(problem)

    def expression(self, floor: int, nesting: int) -> Node:
        if nesting > 2 * MAX_DEPTH:
            raise self.ahead[-1].error(f"the formula nests more than {MAX_DEPTH} deep")
        node = self.operand(nesting + 1)
        while (level := PRECEDENCE.get(self.ahead[-1].text, 0)) >= floor:
            symbol = self.ahead.pop().text
            if symbol == "in":
                self.expect("(", "expected a list in brackets")
                rest = self.listed(nesting + 1)
            else:
                rest = [self.expression(SIGN if level == POWER else level + 1, nesting + 1)]
            while level <= AND and self.accept(symbol):
                rest.append(self.expression(level + 1, nesting + 1))
            node = Call(symbol, (node, *rest))
            if level == COMPARISON == PRECEDENCE.get(self.ahead[-1].text):
                raise self.ahead[-1].error("comparisons do not chain; join them with `and`")
        return node

    def operand(self, nesting: int) -> Node:
        token = self.ahead.pop()
        if token.text == "-":
            node = self.expression(SIGN, nesting)
            if isinstance(node, Constant) and not isinstance(node.value, str):
                return Constant(-node.value)
            return Call("neg", (node,))
        # A column may be named "not", and is then followed by an operator or by nothing.
        if token.text == "not" and (self.ahead[-1].kind in OPENERS or self.ahead[-1].text == "("):
            return Call("not", (self.expression(NOT, nesting),))
        if token.text == "(":
            node = self.expression(OR, nesting)
            self.expect(")", "expected a closing bracket")
            return node
        if token.kind == "name" and self.accept("("):
            return Call(token.text, tuple(self.listed(nesting)))
        return token.leaf()

    def listed(self, nesting: int) -> list[Node]:
        """The formulas between commas, up to a closing bracket."""
        nodes = [self.expression(OR, nesting)]
        while self.accept(","):
            nodes.append(self.expression(OR, nesting))
        self.expect(")", "expected a closing bracket")
        return nodes


def to_infix(node: Node) -> str:
    """Writes a formula for people, with no needless brackets.

    Parameters
    ----------
    node : Node
        A formula's tree.

    Examples
    --------
    >>> to_infix(parse_infix("(a * b) + `net pay`"))
    'a * b + `net pay`'
    """
    return _written(node, OR)


def _written(node: Node, floor: int) -> str:
    """The node's text, in brackets if it binds more loosely than `floor`."""
    if not isinstance(node, Call):
        text = spell(node)
        level = SIGN if text.startswith("-") else ATOM
    elif node.operator in ("and", "or"):
        level = PRECEDENCE[node.operator]
        text = f" {node.operator} ".join(_written(arg, level + 1) for arg in node.args)
    elif node.operator == "not":
        text, level = "not " + _written(node.args[0], NOT), NOT
        text = f"not ({text[4:]})" if text.startswith("not -") else text
    elif node.operator == "in":
        members = ", ".join(map(to_infix, node.args[1:]))
        text, level = f"{_written(node.args[0], SUM)} in ({members})", COMPARISON
    elif node.operator in PRECEDENCE:
        level = PRECEDENCE[node.operator]
        left = _written(node.args[0], level + (level in (COMPARISON, POWER)))
        right = _written(node.args[1], SIGN if level == POWER else level + 1)
        text = f"{left} {node.operator} {right}"
    elif node.operator == "neg" and not isinstance(node.args[0], Constant):
        text, level = "-" + _written(node.args[0], POWER), SIGN
    else:
        text, level = f"{node.operator}({', '.join(map(to_infix, node.args))})", ATOM
    return f"({text})" if level < floor else text


def canonical(node: Node) -> Node:
    """FEBP's order for commutative operands: operators first, then leaves, each sorted by text."""
    return _sorted(node)[0]


def to_crpn(node: Node) -> str:
    """Writes a formula in canonical reverse Polish notation, which is its identity.

    Parameters
    ----------
    node : Node
        A formula's tree.

    Examples
    --------
    >>> to_crpn(parse("c * (b + a)"))
    'a b + c *'
    """
    return _sorted(node)[1]


def _sorted(node: Node) -> tuple[Node, str]:
    if not isinstance(node, Call):
        return node, spell(node)
    operator = OPERATORS[node.operator]
    parts = [_sorted(arg) for arg in node.args]
    if operator.commutative:
        parts.sort(key=lambda part: (not part[0].size, isinstance(part[0], Constant), part[1]))
    count = f":{len(parts)}" if len(parts) > operator.arity else ""
    text = " ".join([*(text for _, text in parts), node.operator + count])
    return Call(node.operator, tuple([arg for arg, _ in parts])), text


def parse_rpn(text: str) -> Node:
    """Tokens stand apart by spaces or commas. `mean:3` takes three operands."""
    ahead = [token for token in reversed(tokenize(text)) if token.text != ","]
    stack: list[Node] = []
    while (token := ahead.pop()).kind != "end":
        if token.text == "-" and ahead[-1].kind == "number" and ahead[-1].start == token.start + 1:
            stack.append(Token("number", "-" + ahead.pop().text, token.start).leaf())
        elif token.text in OPERATORS:
            count = _operand_count(token, ahead)
            if not 0 < count <= len(stack):
                raise token.error(f"it needs {count} operand(s) before it")
            stack[-count:] = [Call(token.text, tuple(stack[-count:]))]
        else:
            stack.append(token.leaf())
    if len(stack) != 1:
        raise token.error(f"it leaves {len(stack)} values, not one")
    return stack[0]


def _operand_count(operator: Token, ahead: list[Token]) -> int:
    if ahead[-1].text != ":":
        return OPERATORS[operator.text].arity
    _, count = ahead.pop(), ahead.pop()
    if not (count.kind == "number" and count.text.isdigit() and len(count.text) < 6):
        raise count.error("expected a number of operands")
    return int(count.text)


def parse(text: str) -> Node:
    """Reads a formula into its tree.

    Parameters
    ----------
    text : str
        Infix or cRPN.

    Examples
    --------
    >>> parse("debt / income") == parse("debt income /")
    True
    """
    if text.rpartition(" ")[2] in OPERATORS:  # "a -1 + neg" would be infix too
        with suppress(FormulaError):
            return parse_rpn(text)
    try:
        return parse_infix(text)
    except FormulaError as infix_error:
        try:
            return parse_rpn(text)
        except FormulaError:
            raise infix_error from None


def to_words(node: Node, labels: Mapping[str, str]) -> str:
    """Writes a formula in plain words.

    Parameters
    ----------
    node : Node
        A formula's tree.
    labels : mapping
        Plainer names for some of the columns.

    Examples
    --------
    >>> from kgfe.formula import parse
    >>> to_words(parse("debt / inc"), {"inc": "income"})
    'debt divided by income'
    """
    if isinstance(node, Column):
        return labels.get(node.name, node.name)
    if not isinstance(node, Call):
        return spell(node)
    parts = [to_words(arg, labels) for arg in node.args]
    parts = [f"({part})" if arg.size else part for arg, part in zip(node.args, parts, strict=True)]
    listed = f"{', '.join(parts[:-1])} and {parts[-1]}"
    return OPERATORS[node.operator].words.format(*parts, all=listed, rest=", ".join(parts[1:]))
