"""Writes out the SQL that a dbt model's Jinja stands for, from its syntax tree.

No template is rendered and no macro is run. Loops and conditions on literals are followed, and a
macro whose text is at hand is put in its call's place. Any other macro becomes an unknown function
of the columns that it is given.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from jinja2 import Environment, TemplateSyntaxError, nodes

from kgfe.auditing.readers.sql.sql_expressions import MACRO
from kgfe.errors import InputError

MAX_STEPS, MAX_CHARACTERS = 200_000, 5_000_000
# dbt's cross-database macros and dbt_utils' commonest, in SQL that every dialect parses alike.
MACROS = {
    "datediff": ("first_date second_date datepart", "kgfe_difference('{2}', {0}, {1})"),
    "dateadd": ("datepart interval from_date_or_timestamp", "(({2}) + kgfe_interval({1}, '{0}'))"),
    "date_trunc": ("datepart date", "DATE_TRUNC('period', {1})"),
    "last_day": ("date", "LAST_DAY({0})"),
    "safe_divide": ("numerator denominator", "(({0}) / NULLIF({1}, 0))"),
    "safe_cast": ("field", "({0})"),
    "cast": ("field", "({0})"),
    "current_timestamp": ("", "CURRENT_TIMESTAMP"),
    "today": ("", "CURRENT_DATE"),
    "star": ("", "*"),
    "hash": ("field", "MD5({0})"),
    "concat": ("fields", "CONCAT({0}, '')"),
    "generate_surrogate_key": ("field_list", "kgfe_key({0})"),
    "surrogate_key": ("field_list", "kgfe_key({0})"),
    "haversine_distance": ("lat1 lon1 lat2 lon2", "HAVERSINE({0}, {1}, {2}, {3})"),
    **{f"type_{name}": ("", name) for name in ("int", "bigint", "float", "numeric", "timestamp")},
    "type_string": ("", "text"),
}
_BLANK = re.compile(r"(?:\s|--[^\n]*+|/\*(?:(?!\*/).)*+\*/)*+", re.S)
_COMPARISONS = {
    "eq": "__eq__",
    "ne": "__ne__",
    "gt": "__gt__",
    "gteq": "__ge__",
    "lt": "__lt__",
    "lteq": "__le__",
}
_FILTERS: dict[str, Callable[[Any], Any]] = {
    **{"lower": str.lower, "upper": str.upper, "trim": str.strip, "string": str},
    **{"int": int, "float": float, "length": len, "list": list},
}
_PARSER = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


class DbtSettings(NamedTuple):
    """What a project tells its models."""

    variables: Mapping[str, Any] = {}
    macros: Mapping[str, Any] = {}


def macros_in(template: str) -> dict[str, Any]:
    """The syntax tree of each macro. A file that does not parse has none."""
    try:
        return {macro.name: macro for macro in _PARSER.parse(template).find_all(nodes.Macro)}
    except (TemplateSyntaxError, RecursionError):
        return {}


class Unsettled(NamedTuple):
    """What is known only once dbt runs."""

    name: str
    words: tuple[str, ...] = ()

    def __str__(self) -> str:
        name = re.sub(r"\W", "_", self.name)
        return f"{MACRO}{name}({', '.join(self.words)})"


class WrittenOut:
    """The SQL of a template, and the template's line for each of its characters."""

    def __init__(self, template: str, settings: DbtSettings) -> None:
        self.variables, self.macros = settings.variables, dict(settings.macros)
        self.asked: dict[str, Any] = {}
        """The project's variables that the text uses."""
        self.unread: list[tuple[int, str]] = []
        """Each line and construct that may hide columns."""
        self.tables: set[str] = set()
        """Those that it names by `ref`."""
        self._pieces: list[str] = []
        self._starts, self._lines, self._length, self._steps = [0], [1], 0, 0
        try:
            self._block(_PARSER.parse(template).body, {})
        except TemplateSyntaxError as error:
            self.unread.append((error.lineno, f"Jinja that does not parse: {error.message}"))
        except RecursionError:
            self.unread.append((1, "Jinja that is nested too deeply"))
        self.text = "".join(self._pieces)

    def line_at(self, offset: int) -> int:
        piece = bisect_right(self._starts, offset) - 1
        return self._lines[piece] + self.text.count("\n", self._starts[piece], offset)

    def _write(self, text: str, line: int) -> None:
        self._pieces.append(text)
        self._starts.append(self._length)
        self._lines.append(line)
        self._length += len(text)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS or self._length > MAX_CHARACTERS:
            raise InputError("Written out, its Jinja is too long. Run `dbt compile` first.")

    def _block(self, body: list[Any], names: dict[str, Any]) -> None:
        for node in body:
            self._step()
            match node:
                case nodes.Output():
                    for part in node.nodes:
                        self._write(self._text(self._value(part, names), part), part.lineno)
                case nodes.Assign():
                    _bind(node.target, self._value(node.node, names), names)
                case nodes.AssignBlock():
                    _bind(node.target, self._captured(node.body, dict(names)), names)
                case nodes.If():
                    self._branch([node, *node.elif_], node.else_, names)
                case nodes.For():
                    self._loop(node, names)
                case nodes.ExprStmt():
                    self._value(node.node, names)
                case nodes.Macro():
                    self.macros[node.name] = node
                case _:
                    self.unread.append((node.lineno, f"Jinja's {type(node).__name__}"))

    def _captured(self, body: list[Any], names: dict[str, Any]) -> str:
        start, length = len(self._pieces), self._length
        self._block(body, names)
        text, self._length = "".join(self._pieces[start:]), length
        del self._pieces[start:], self._starts[start + 1 :], self._lines[start + 1 :]
        return text

    def _expanded(self, macro: Any, args: list[Any], named: dict[str, Any]) -> str | None:
        """The macro's text with its arguments put in, or None if a part of it cannot be read."""
        taken = [each.name for each in macro.args]
        defaults = [self._value(each, {}) for each in macro.defaults]
        names = dict(zip(taken[::-1], defaults[::-1], strict=False))
        names |= dict(zip(taken, args, strict=False)) | named
        unread = len(self.unread)
        del self.macros[macro.name]  # So that it is unknown within itself.
        try:
            text = self._captured(macro.body, names)
        finally:
            self.macros[macro.name] = macro
        is_read = len(self.unread) == unread and MACRO not in text
        del self.unread[unread:]
        # On one line, so that what follows keeps its line.
        return " ".join(re.sub(r"(?m)(^|\s)--.*$", "", text).split("\n")) if is_read else None

    def _text(self, found: Any, node: Any) -> str:
        if (
            isinstance(found, Unsettled)
            and self._length < 5_000
            and _BLANK.fullmatch("".join(self._pieces))
        ):
            self.unread.append((node.lineno, f"the macro {found.name}()"))
            return ""
        return "" if found is None else str(found)

    def _branch(self, branches: list[Any], otherwise: list[Any], names: dict[str, Any]) -> None:
        for branch in branches:
            test = self._value(branch.test, names)
            if isinstance(test, Unsettled) and (otherwise or branch is not branches[-1]):
                self.unread.append((branch.lineno, f"the other branches of a test on {test.name}"))
            if test:
                return self._block(branch.body, names)
        return self._block(otherwise, names)

    def _loop(self, node: Any, names: dict[str, Any]) -> None:
        listed = self._value(node.iter, names)
        if isinstance(listed, Unsettled) or not isinstance(listed, list | tuple | dict):
            self.unread.append((node.lineno, "a loop over what is known only once dbt runs"))
            return
        scopes = []
        for item in listed:
            self._step()
            _bind(node.target, item, own := dict(names))
            scopes += [own] if node.test is None or self._value(node.test, own) else []
        for i, own in enumerate(scopes):
            own["loop"] = {
                "index": i + 1,
                "index0": i,
                "first": not i,
                "last": i == len(scopes) - 1,
            }
            self._block(node.body, own)

    def _value(self, node: Any, names: dict[str, Any]) -> Any:
        self._step()
        try:
            found = self._settled(node, names)
        except (TypeError, ValueError, LookupError, ArithmeticError) as error:
            if isinstance(error, InputError):
                raise
            return Unsettled(getattr(node, "name", None) or getattr(node, "attr", "jinja"))
        if isinstance(found, str | list) and len(found) > MAX_CHARACTERS:
            raise InputError("Written out, its Jinja is too long. Run `dbt compile` first.")
        return found

    def _settled(self, node: Any, names: dict[str, Any]) -> Any:
        def value(part: Any) -> Any:
            return self._value(part, names)

        match node:
            case nodes.TemplateData():
                return node.data
            case nodes.Const():
                return node.value
            case nodes.Name():
                return "this" if node.name == "this" else names.get(node.name, Unsettled(node.name))
            case nodes.List() | nodes.Tuple():
                return list(map(value, node.items))
            case nodes.Dict():
                return {value(pair.key): value(pair.value) for pair in node.items}
            case nodes.CondExpr():
                return value(node.expr1) if value(node.test) else node.expr2 and value(node.expr2)
            case nodes.Concat():
                return "".join(_flat(value(part)) for part in node.nodes)
            case nodes.Call():
                return self._call(node, names)
        parts = [value(part) for part in node.iter_child_nodes() if isinstance(part, nodes.Expr)]
        if unsettled := [part for part in parts if isinstance(part, Unsettled)]:
            return unsettled[0]
        match node, parts:
            case nodes.Not(), [test]:
                return not test
            case nodes.And() | nodes.Or(), [left, right]:
                return (left and right) if isinstance(node, nodes.And) else (left or right)
            case nodes.Neg(), [int() | float() as number]:
                return -number
            case nodes.Add(), [left, right]:
                return left + right
            case nodes.Sub() | nodes.Mul() | nodes.Div(), [
                int() | float() as a,
                int() | float() as b,
            ] if abs(a * b) < 1e30:
                return (
                    a / b
                    if isinstance(node, nodes.Div)
                    else a * b
                    if isinstance(node, nodes.Mul)
                    else a - b
                )
            case nodes.Getattr(), [dict() as owner]:
                return owner[node.attr]
            case nodes.Getitem(), [dict() | list() as owner, key]:
                return owner[key]
            case nodes.Compare(ops=[test]), [left] if not isinstance(
                right := value(test.expr), Unsettled
            ):
                if test.op in ("in", "notin"):
                    return (left in right) == (test.op == "in")
                return getattr(left, _COMPARISONS[test.op])(right) is True
            case nodes.Filter(name="join"), [list() as items, *separator]:
                return "".join(separator)[:100].join(map(_flat, items))
            case nodes.Filter(name="replace"), [str() as text, old, new] if (
                len(text) * len(new) < MAX_CHARACTERS
            ):
                return text.replace(old, new)
            case nodes.Filter(), [operand]:
                return _FILTERS[node.name](_flat(operand) if node.name == "string" else operand)
        raise TypeError

    def _call(self, node: Any, names: dict[str, Any]) -> Any:
        name = getattr(node.node, "name", None) or getattr(node.node, "attr", "macro")
        args = [self._value(each, names) for each in node.args]
        named = {each.key: self._value(each.value, names) for each in node.kwargs}
        owner = self._value(node.node.node, names) if isinstance(node.node, nodes.Getattr) else None
        match name, args:
            case "ref" | "source", [*_, str() as table]:
                self.tables |= {table} if name == "ref" else set()
                return re.sub(r"\W", "_", table)
            case "config" | "log" | "print" | "is_incremental", _:
                return None
            case "var", [key, *default]:
                found = self.variables.get(key, default[0] if default else named.get("default"))
                self.asked[key] = _variable(key) if found is None else found
                return self.asked[key]
            case "range", [int(), *_]:
                return list(range(*args)[:MAX_STEPS])
            case "items" | "keys" | "values", [] if isinstance(owner, dict):
                return list(getattr(owner, name)())
            case "append", [item] if isinstance(owner, list):
                return owner.append(item)
            case "lower" | "upper", [] if isinstance(owner, str):
                return getattr(owner, name)()
            case "group_by", _:
                count = min(args[0] if args else named["n"], 1000)
                return "GROUP BY " + ", ".join(map(str, range(1, count + 1)))
        if name in self.macros and (text := self._expanded(self.macros[name], args, named)):
            return text
        package = getattr(getattr(node.node, "node", None), "name", "")
        if name in MACROS and package in ("dbt", "dbt_utils", "dbt_date"):
            parameters, template = MACROS[name]
            given = args + [named[each] for each in parameters.split()[len(args) :]]
            return template.format(*map(_flat, given))
        words = re.findall(
            r"(?<![\w'])[A-Za-z_][\w.]*(?![\w'(])", " ".join(map(_flat, [*args, *named.values()]))
        )
        return Unsettled(name, tuple(f"'{word}'" for word in dict.fromkeys(words)))


def _variable(name: str) -> Any:
    """A variable that the project does not set. One that is named as a date stands for any."""
    is_date = re.search(r"date|as_?of|cut_?off|snapshot", name)
    day = "1990-01-01" if re.search("start|from|min|first", name, re.I) else "2000-01-01"
    return day if is_date else Unsettled(f"var_{name}")


def _flat(found: Any) -> str:
    if isinstance(found, list):
        return ", ".join(
            "…" if isinstance(each, list | dict) else str(each) for each in found[:1000]
        )
    return "…" if isinstance(found, dict) else str(found)


def _bind(target: Any, found: Any, names: dict[str, Any]) -> None:
    if isinstance(target, nodes.Name):
        names[target.name] = found
    elif isinstance(target, nodes.Tuple):
        parts = (
            found if isinstance(found, list | tuple) and not isinstance(found, Unsettled) else []
        )
        for each, part in zip(target.items, parts, strict=False):
            _bind(each, part, names)
