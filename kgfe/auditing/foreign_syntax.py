"""Parses formulas as other tools write them, with unquoted names and their own functions.

Each name and text is replaced by a placeholder, Python's parser finds the structure, and a
closed set of its nodes becomes a tree. Nothing is compiled or run.
"""

import ast
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import repeat
from unicodedata import normalize

from kgfe.auditing.foreign_functions import AGGREGATES, OVER_ROWS, parsed
from kgfe.auditing.translation.builder import MAX_OPERATORS, Builder
from kgfe.auditing.translation.lineage import DefinedColumn, Value
from kgfe.auditing.translation.row_sets import RowSet, statistic
from kgfe.errors import FormulaError
from kgfe.formula import Column, Constant, Node, columns_of, parse, substitute
from kgfe.formula.links import EARLIER
from kgfe.formula.spellings import MAX_LENGTH, NAME, TOKEN, Token

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "**"},
    **{ast.Gt: ">", ast.GtE: ">=", ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!="},
}
# Featuretools' words, as Python that no formula may hold.
_WORDS = {"=": "==", "WHERE": ", where =", "by": "@"}
_WORDS |= {word: word for word in ("and", "or", "not", "in")}
_WORDS |= {"–": "-", "−": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!="}  # as typeset
_ONE_HOT = re.compile(r"(?<![<>=])(!?=) ([^=()]+)(?=\)|$)")
_PLAIN_TOKEN = TOKEN.pattern.replace(NAME, r"[^\W\d]\w*")
_OPENFE = re.compile(r"\w*\((?!.*(\*\*| [-+*/] )).*\)")


class FormulaReader:
    """Reads a list of formulas, each of which may use the names of those before it."""

    def __init__(self, build: Builder) -> None:
        self.build, self.catalog = build, build.catalog
        self.columns = dict.fromkeys(name for name in self.catalog.known if name.strip())
        self.spellings = _spellings(list(self.columns))
        self.named: dict[str, Value] = {}
        odd = [text for text in self.spellings if not re.fullmatch(r"\w+|[\W\d]+", text)]
        known = "|".join(map(re.escape, sorted(odd, key=len, reverse=True))) or "(?!)"
        whole = rf"(?P<known>(?:{known})(?!(?<=\w)\w))"
        self.token = re.compile(f"{whole}|{_PLAIN_TOKEN}", re.VERBOSE)

    def read_all(self, items: Sequence[tuple[str | None, str]], lines: Sequence[int] = ()) -> None:
        """Defines each formula. An earlier one's name means that formula, even if a column has it.

        A column does, once the features have been added to the table.
        """
        # A name that its own formula reads, as in `income = income / 12`, is a column.
        ahead = {
            n
            for n, text in items
            if n and n not in self.columns and n not in self.token_texts(text)
        }
        for (name, text), line in zip(items, lines or repeat(0), strict=False):
            self.build.location = self.build.location._replace(line=line)
            value = self.read(text)
            for other in ahead.intersection(columns_of(value.node)) - {name}:
                value = self.build.unread(
                    f"It uses {other!r}, which is defined further down", value
                )
            ahead.discard(name or "")
            self.build.defined.append(DefinedColumn(name, text, value, self.build.location))
            if name:
                self.named[name] = value

    def read(self, text: str) -> Value:
        """Parses one formula, in kgfe's own syntax if that names only known columns."""
        try:
            own = parse(text)
            if all(map(self.is_known, columns_of(own))) and not self.numbers_are_names(text):
                return self._resolved(own)
        except FormulaError as error:
            return self._foreign(text) or self._unread(text, error)
        return self._foreign(text) or self._resolved(own)

    def token_texts(self, text: str) -> list[str]:
        return [hit[0].strip("`") for hit in self.token.finditer(text[:MAX_LENGTH])]

    def is_known(self, name: str) -> bool:
        return name in self.columns or name in self.named

    def numbers_are_names(self, text: str) -> bool:
        """Whether it is OpenFE's, which writes no constant, on columns with names such as 2019."""
        hits = list(self.token.finditer(text))
        numbers = [hit[0] for hit in hits if hit.lastgroup == "number"]
        is_openfe = _OPENFE.fullmatch(text) or all(
            hit.lastgroup in ("number", "symbol") for hit in hits
        )
        return bool(numbers and is_openfe) and all(number in self.columns for number in numbers)

    def column(self, name: str, table: str = "") -> Value:
        return self.named.get(name) or Value(self.catalog.column(name, table))

    def _foreign(self, text: str) -> Value | None:
        with suppress(SyntaxError, RecursionError, MemoryError, FormulaError):
            if len(text) <= MAX_LENGTH:
                return _ForeignParser(self, text).value
        return None

    def _resolved(self, formula: Node) -> Value:
        used = {name: self.column(name) for name in columns_of(formula)}
        try:
            formula = substitute(formula, {name: value.node for name, value in used.items()})
            if formula.size > MAX_OPERATORS:
                raise FormulaError(f"Written out, it has more than {MAX_OPERATORS:,} operators.")
        except FormulaError as error:
            return self.build.unread(str(error).removesuffix("."), *used.values())
        return Value(formula).noting(*[note for value in used.values() for note in value.notes])

    def _unread(self, text: str, error: FormulaError) -> Value:
        """Even a broken formula has the lineage of the columns that it names."""
        words = self.token_texts(text)
        named = [self.column(word) for word in dict.fromkeys(words) if self.is_known(word)]
        return self.build.unread(str(error).removesuffix("."), *named)


def _spellings(columns: list[str]) -> dict[str, str]:
    """Each column as it is written, and as autofeat renames it where that is unambiguous."""
    renamed: dict[str, list[str]] = {}
    for name in columns:
        word = re.sub(r"\W+", "", name)
        for spelling in {"x" * word[:1].isdigit() + word, normalize("NFC", name).strip()} - {""}:
            renamed.setdefault(spelling, []).append(name)
    single = {spelling: names[0] for spelling, names in renamed.items() if len(names) == 1}
    return single | {name: name for name in columns}


class _ForeignParser:
    """Parses one formula in another tool's syntax, or raises SyntaxError."""

    def __init__(self, reader: FormulaReader, text: str) -> None:
        self.reader, self.build = reader, reader.build
        self.leaves = dict[str, Column | Constant]()
        text = re.sub(r"^<Feature: (.*)>$", r"\1", normalize("NFC", text).strip())
        text = re.sub("“([^“”]*)”", r'"\1"', text)
        text = _ONE_HOT.sub(self._quoted, re.sub(r"^(.+) is unknown$", r"IS_NULL(\1)", text))
        self.bare = ("known", "name", *["number"] * reader.numbers_are_names(text))
        hits = reader.token.finditer(text)
        words = [self._word(Token(str(hit.lastgroup), hit[0], hit.start())) for hit in hits]
        self.value = self._value(ast.parse(" ".join(words), mode="eval").body)

    def _quoted(self, hit: re.Match[str]) -> str:
        """Quotes a category's value, which Featuretools leaves bare."""
        sign, value, before = hit[1], hit[2].strip(), hit.string[: hit.start()].rstrip()
        if self.reader.is_known(value) or re.fullmatch(r"-?[\d.]+|([`\"']).*\1", value):
            return hit[0]
        if sign == "!=":  # It is kgfe's spelling too, so the word may be a misspelt column.
            tested = [Column(name) for name in self.reader.columns if before.endswith(name)]
            if not {"category", "flag"}.intersection(map(self.build.catalog.role, tested)):
                return hit[0]
        return f'{sign} "' + value.replace('"', '""') + '"'

    def _word(self, token: Token) -> str:
        if token.text in _WORDS and token.text not in self.reader.columns:
            return _WORDS[token.text]
        if token.kind == "symbol" or token.text in (".", "[", "]"):
            return token.text
        if token.kind == "stray":
            raise SyntaxError
        leaf = Column(token.text) if token.kind in self.bare else token.leaf()
        self.leaves[placeholder := f"_{len(self.leaves)}"] = leaf
        return placeholder

    def _value(self, part: ast.expr) -> Value:
        call = self.build.call
        match part:
            case ast.Name(name):
                leaf = self.leaves[name]
                return self._column(leaf.name) if isinstance(leaf, Column) else Value(leaf)
            case ast.BinOp(ast.Call() as primitive, ast.MatMult(), key):
                return self._call(primitive, self._value(key))
            case ast.Compare(left, [ast.In()], [right]):
                members = right.elts if isinstance(right, ast.Tuple) else [right]
                return call("in", *map(self._value, [left, *members]))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                if type(sign) in SYMBOLS:
                    return call(SYMBOLS[type(sign)], self._value(left), self._value(right))
            case ast.BoolOp(word, operands):
                return call(type(word).__name__.lower(), *map(self._value, operands))
            case ast.UnaryOp(ast.USub() | ast.Not() as sign, operand):
                return call("not" if isinstance(sign, ast.Not) else "neg", self._value(operand))
            case ast.Subscript(ast.Name(table), ast.Name(name)) if self._is_table(table):
                if isinstance(leaf := self.leaves[name], Constant) and isinstance(leaf.value, str):
                    return self.reader.column(leaf.value)
            case ast.Attribute(table, name) if all(map(self._is_table, self._path(table))):
                if self._name(name) in self.reader.spellings or self._name(name)[:1] != "_":
                    return self._column(self._name(name), self._name(self._path(table)[-1]))
            case ast.Call():
                return self._call(part, None)
        raise SyntaxError

    def _call(self, call: ast.Call, key: Value | None) -> Value:
        *tables, function = self._path(call.func)
        name = self._name(function)
        if not call.args:
            raise SyntaxError
        # Featuretools writes its primitives in capitals. With two operands, MAX is Excel's.
        is_primitive = name.isupper() and (
            len(call.args) == 1 or name not in ("MIN", "MAX", "MEAN")
        )
        if is_primitive and name.lower() in AGGREGATES | OVER_ROWS:
            return self._over_rows(name, call, [*filter(None, [key, *map(self._key, tables)])])
        if key or call.keywords or not all(map(self._is_table, tables)):
            raise SyntaxError
        operands = list(map(self._value, call.args))
        if name.lower() in ("floor", "round") and len(operands) == 1:  # Its result may be a key.
            whole = self.build.call("-", *operands, self.build.call("%", *operands, 1))
            return whole if name.lower() == "floor" else self.build.like(name, whole)
        return self.build.function(name, *operands)

    def _over_rows(self, function: str, call: ast.Call, keys: list[Value]) -> Value:
        first, *others = call.args
        how = function.lower()
        if how == "count" and isinstance(first, ast.Name) and self._is_table(first.id):
            value = Value(self.build.catalog.any_row())
        else:
            value = self._value(first)
        for condition in [self._value(each.value) for each in call.keywords]:
            value = self.build.call("only_if", value, condition)
        value = value.reading(*map(self._value, others))
        if how == "sum" and not self.build.catalog.quantity(value.node).accrues:
            return statistic(self.build, how, value, RowSet(tuple(keys)), function)
        if how in AGGREGATES:
            return self.build.filled(parsed(AGGREGATES[how]), {"x": value}).reading(*keys)
        rows = RowSet(tuple(keys), frame=(-math.inf, -(how == "lag")))
        return statistic(self.build, OVER_ROWS[how], value, rows, function)

    def _key(self, placeholder: str) -> Value | None:
        """Guesses an aggregation's key from the name of Featuretools' parent table."""
        table = self._name(placeholder)
        names = (table, table.removesuffix("s"), f"{table.removesuffix('s')}_id")
        return next((self._column(name) for name in names if name in self.reader.spellings), None)

    def _path(self, part: ast.expr) -> list[str]:
        if isinstance(part, ast.Attribute):
            return [*self._path(part.value), part.attr]
        if isinstance(part, ast.Name):
            return [part.id]
        raise SyntaxError

    def _name(self, placeholder: str) -> str:
        if isinstance(leaf := self.leaves[placeholder], Column):
            return leaf.name
        raise SyntaxError

    def _is_table(self, placeholder: str) -> bool:
        """Whether a prefix such as `df.` may be dropped. Dropping a column would lose lineage."""
        return self._name(placeholder) not in self.reader.spellings

    def _column(self, spelling: str, table: str = "") -> Value:
        spellings = self.reader.spellings
        if table == EARLIER:
            return self.reader.column(f"{table}.{spelling}")
        if spelling.startswith("cat_") and spelling not in spellings:  # autofeat's one-hot columns
            for name in sorted(spellings, key=len, reverse=True):
                if spelling.startswith(prefix := f"cat_{name}_"):
                    return self.build.call("==", self._column(name), spelling.removeprefix(prefix))
        return self.reader.column(spellings.get(spelling, spelling), table)
