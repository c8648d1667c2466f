"""Builds formulas from the constructs that every language has, and keeps the defined columns."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np

from kgfe.auditing import foreign_functions
from kgfe.auditing.translation.catalog import MISSPELT, Catalog, bare_name
from kgfe.auditing.translation.chronology import TODAY, Chronology
from kgfe.auditing.translation.great_circles import great_circle
from kgfe.auditing.translation.idioms import AS_TEXT, CROSS_FITTED, as_meant, calendar_band
from kgfe.auditing.translation.lineage import (
    CLOCK,
    NULL,
    DefinedColumn,
    Gap,
    JoinNote,
    Lag,
    Language,
    Location,
    Making,
    Note,
    StandIn,
    Truncated,
    Upstream,
    Value,
)
from kgfe.auditing.translation.time_phrases import DAYS
from kgfe.errors import FormulaError, InputError
from kgfe.formula import (
    OPERATORS,
    Call,
    Column,
    Constant,
    Node,
    gives_keys,
    is_category,
    substitute,
)

MAX_OPERATORS = 5_000
MAX_FEATURES = 100_000
MAX_BRANCHES = 40
ORDERINGS = ("<", "<=", ">", ">=")
TESTS = ("comparison", "equality", "presence", "logic")
DATE_FORMATS = {"%Y": "year", "%m": "month", "%d": "day", "%H": "hour", "%j": "day_of_year"}
DATE_FORMATS |= dict.fromkeys(["%w", "%u", "ID", "I%u"], "weekday")
DATE_FORMATS |= dict.fromkeys(["%A", "%a", "%B", "%b"], "day_name")

_KEEP_DATES = ("coalesce", "only_if", "lag", "min_over", "max_over", "first_over", "last_over")

Operand = Value | float | str
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NAMES_DATE = re.compile(r"date|as_?of|today|now|cut_?off|snapshot|_at$|_ts$|_dt$|^ds$", re.I)


class Builder:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.chronology = Chronology(catalog)
        self.joins = 0
        """How many were read."""
        self.location = Location()
        """Where the reader is."""
        self.defined: list[DefinedColumn] = []
        self.declared: dict[str, float] = {}
        """The numbers that a script gives its variables."""
        self.unlisted: set[int] = set()
        """The positions of definitions that were read only for the sake of later ones."""
        self.dates: set[str] = set()
        """The columns that the code treats as dates."""
        self.parts: list[tuple[Node, Any]] = []
        """What the reader has read since the last definition. See `DefinedColumn`."""

    # Leaves

    def column(self, name: str, table: str = "") -> Value:
        return Value(self.catalog.column(name, table))

    def absent(self, name: str, present: Sequence[str]) -> Value:
        """A name that is read from a table that is known to lack it."""
        if not self.catalog.find(name) and self.catalog.check_spelling(name, present, MISSPELT):
            return Value(Column(name))
        return self.unread(f"{name}, which its table lacks", self.column(name))

    def constant(self, given: Operand | None) -> Value:
        if isinstance(given, Value | str):
            return given if isinstance(given, Value) else Value(Constant(given))
        if given is None or not -1e300 < given < 1e300:
            return NULL
        return Value(Constant(float(given)))

    def today(self) -> Value:
        return Value(self.catalog.make_up(TODAY, {"role": "time"}), frozenset([StandIn("today")]))

    def now(self) -> Value:
        """The time at which the code runs."""
        return replace(self.today().noting(CLOCK), made=Making("clock"))

    def join(self, table: str, left: str, keys: Sequence[str], reads: bool | None) -> JoinNote:
        """A new join of `table` to the table `left`, on columns with these names."""
        self.joins += 1
        self.chronology.keys.update(map(str.lower, keys))
        is_self, by_prediction = (
            table == left != "",
            any(map(self.chronology.names_prediction, keys)),
        )
        reads = True if is_self and reads is None else reads
        return JoinNote(self.joins, table, is_self, reads, by_prediction)

    def parameter(self, name: str) -> Value:
        """A value that is given when the code runs. Only one that is named as a date is read."""
        if name.lower() in self.declared:
            return self.constant(self.declared[name.lower()])
        if not _NAMES_DATE.search(name):
            return self.unread(f"the parameter {name}")
        return self.named(name.rpartition(".")[2], self.today())

    def named(self, name: str, value: Value) -> Value:
        """The value of a variable or a new column, marked if its name says it is the cut-off."""
        chronology = self.chronology
        if CLOCK in value.notes or not chronology.names_cut_off(name):
            return value
        match value.node:
            case Constant(text):
                date = self.date(value) if _ISO_DATE.match(str(text)) else value
                if date.number and date.made:  # And not a plain number, such as a score's cut-off.
                    chronology.fixed.add(date.number)
                    chronology.is_named = True
                return value
            case Call("+", (Column(start), Constant())) if chronology.is_date(start):
                chronology.sources.add(start)
                if chronology.is_said_to_be_scored(start) or bare_name(start) == name:
                    return value
            case Column(own) if own not in self.catalog.made_up:
                if value.is_column and bare_name(own).lower() != name.lower():
                    chronology.renamed.add(own)
                return value
            case _ if not set(value.names) <= self.catalog.made_up.keys():
                return value
        chronology.is_named = True
        return replace(value, made=Making("cut-off"))

    def date(self, value: Value) -> Value:
        """A cast to a date. Text becomes days since 1970."""
        if gives_keys(value.node):
            return self.made_date("a date from text", value)
        if not isinstance(text := value.literal, str):
            return self.as_date(value)
        try:
            moment = datetime.fromisoformat(text).replace(tzinfo=None)
        except ValueError:
            return self.today().reading(value)
        days = (moment - datetime(1970, 1, 1)).total_seconds() / 86_400
        return replace(self.constant(days).noting(*value.notes), made=Making("date"))

    # What cannot be read, or only roughly

    def unread(self, construct: str, *operands: Value) -> Value:
        """An unknown function. Its result is unknown, and has the lineage of all its operands."""
        construct = " ".join(construct.split())[:200]
        leaf = self.catalog.make_up(f"({construct})")
        return Value(leaf).noting(Gap(self.location, construct)).reading(*operands)

    def like(self, function: str, value: Value, *others: Value) -> Value:
        """A function whose result is judged as `value` is, and which reads the others too."""
        return value.noting(StandIn(function)).reading(*others)

    def number(self, value: Value) -> Value:
        """A cast to a number. Of text that the code put together, its unit is not known."""
        return self.unread("a number taken from text", value) if gives_keys(value.node) else value

    def rounded(self, function: str, value: Value) -> Value:
        """A cast that may drop digits. A flag has none to drop."""
        return value if is_test(value.node) else self.like(function, value)

    def test(self, function: str, *operands: Value) -> Value:
        """A condition that has no unit to check, such as a match of text."""
        varying = [each for each in operands if each.literal is None]
        tests = [each if is_test(each.node) else self.call("==", each, "…") for each in varying]
        return self.like(function, self.call("or", *tests) if tests else self.constant(1))

    def label(self, function: str, *operands: Value) -> Value:
        """A category that is made of the operands, as by a function of text."""
        test = self.test(function, *operands)
        return self.call("category", test) if test.literal is None else self.constant("…")

    # Operators

    def call(self, operator: str, *operands: Operand) -> Value:
        values = [self.constant(each) for each in operands]
        notes = frozenset[Note]().union(*[value.notes for value in values])
        if operator in ("coalesce", "and", "or"):
            values = [value for value in values if not value.is_null] or [NULL]
        if any(value.is_null for value in values):
            return NULL.reading(*values)
        if operator == "coalesce" and any(isinstance(each.literal, str) for each in values):
            return self.like(operator, *values)
        if operator == "+" and any(map(_is_text, values)):
            return self.label("joined text", *values).noting(AS_TEXT)
        if operator in (*ORDERINGS, "-", "==", "!="):
            values = [self._dated(value, operator, values) for value in values]
        if operator == "-" and (day := values[0].number) and self.is_date(values[-1]):
            self.chronology.note_fixed_use(day, "count")
        if operator in ORDERINGS and any(isinstance(each.literal, str) for each in values):
            return self.test("order of text", *values)
        try:
            node = _simplest(operator, [value.node for value in values])
        except FormulaError as error:
            return self.unread(str(error).removesuffix("."), *values)
        if node.size > MAX_OPERATORS:
            return self.unread(f"a formula of more than {MAX_OPERATORS:,} operators", *values)
        made = Making(operator, tuple(values))
        if meant := as_meant(node, notes, self.catalog):
            lag = Lag(1, "events", "a running total less the row's own", self.location)
            return Value(meant[0], notes | {meant[1], *[lag] * (meant[1] == CROSS_FITTED)}, made)
        return Value(node, notes, made)

    def _dated(self, value: Value, operator: str, values: list[Value]) -> Value:
        is_date = isinstance(value.literal, str) and bool(_ISO_DATE.match(value.literal))
        if is_date and operator in ("==", "!="):
            is_date = any(self.is_date(other) for other in values)
        return self.date(value) if is_date else value

    def knows(self, name: str, operands: int) -> bool:
        key = name.lower()
        is_listed = key in foreign_functions.ANY_OPERANDS or key in OPERATORS
        return bool(operands and (is_listed or foreign_functions.template(key, operands)))

    def function(self, name: str, *operands: Value) -> Value:
        """A function by its usual name: an operator's, or one in `foreign_functions`."""
        key = name.lower()
        if not self.knows(name, len(operands)):
            return self.unread(f"{name}()", *operands)
        if key in foreign_functions.PARTS_OF_TEXT and self._is_number(operands[0]):
            return self.like(name, operands[0])  # As "36 months" gives 36.
        if key == "minute":
            leaf = self.catalog.make_up("(minute)", {"role": "calendar", "concept": "MinuteOfHour"})
            return self.like(
                name,
                self.call("only_if", Value(leaf), self.test(name, self.call("hour", *operands))),
            )
        if key in foreign_functions.TEXT:
            return self.label(name, *operands)
        if key in foreign_functions.TEXT_TESTS:
            return self.test(name, *operands)
        if key in foreign_functions.KEEP_MEANING:
            if part := calendar_band(operands[0].node):
                return self.like(name, Value(part, operands[0].notes))
            return self.like(name, *operands)
        if key == "floordiv" and (part := calendar_band(self.call("/", *operands).node)):
            return self.like(name, Value(part), *operands)
        if key in foreign_functions.ARCS:
            return self._arc(name, operands)
        if not (template := foreign_functions.template(key, len(operands))):
            return self.call(key, *operands)
        value = self.filled(template, dict(zip("xyz", operands, strict=False)))
        return value if key in foreign_functions.SAME else self.like(name, value)

    def _is_number(self, value: Value) -> bool:
        return self.catalog.quantity(value.node).scale not in ("code", "unknown", "time")

    def filled(self, template: Node, named: dict[str, Value]) -> Value:
        if isinstance(template, Call):
            return self.call(template.operator, *[self.filled(a, named) for a in template.args])
        return named[template.name] if isinstance(template, Column) else Value(template)

    def _arc(self, name: str, operands: Sequence[Value]) -> Value:
        """An inverse of sine, cosine or tangent. Of coordinates, it may be a distance."""
        arc, numbers = foreign_functions.ARCS[name.lower()], [each.number for each in operands]
        if None not in numbers and len(numbers) == getattr(arc, "nin", 1):
            with np.errstate(invalid="ignore"):
                angle = float(arc(*numbers))
            if np.isfinite(angle):
                return self.constant(angle).reading(*operands)
        nodes = [each.node for each in operands]
        if found := great_circle(arc, nodes, self.catalog):
            return Value(found).noting(*[note for each in operands for note in each.notes])
        ratio = self.call("/", *operands) if len(operands) == 2 else self.call("total", *operands)
        return self.like(name, self.call("sin", ratio))

    def fold(self, operator: str, values: Sequence[Value]) -> Value:
        """`min` or `max` of the values that are not missing, as most databases take them."""
        values = [value for value in values if not value.is_null] or [NULL]
        varying = [value for value in values if value.literal is None]
        fixed = [value for value in values if value.literal is not None]
        whole = self.call(operator, *values)
        if len(varying) == 1 and fixed:
            return self.call("coalesce", whole, self.call(operator, *fixed))
        if len(varying) == len(values) == 2:
            return self.call("coalesce", whole, *values)
        return self.like(f"{operator} that skips missing values", whole) if varying[1:] else whole

    # Conditions

    def settled(self, condition: Value, otherwise: float = 0.0) -> Value:
        """The condition, with a result where its operands are missing."""
        if condition.is_null:
            return self.constant(otherwise).reading(condition)
        if _never_missing(condition.node):
            return condition
        return self.call("coalesce", condition, otherwise)

    def between(self, value: Value, low: Value, high: Value) -> Value:
        return self.call("and", self.call(">=", value, low), self.call("<=", value, high))

    def cases(self, branches: Sequence[tuple[Value, Value]], default: Value = NULL) -> Value:
        """The result beside the first condition that holds. A missing condition does not hold."""
        conditions = [condition for condition, _ in branches]
        results = [*(result for _, result in branches), default]
        if any(is_category(result.node) for result in results):
            return self.label("choice of text", *conditions, *results)
        if len(branches) > MAX_BRANCHES:
            rest = self.call("or", *conditions[MAX_BRANCHES - 1 :])
            kept = [*branches[: MAX_BRANCHES - 1], (rest, results[MAX_BRANCHES - 1])]
            return self.like("long list of cases", self.cases(kept, default), *results)
        for condition, result in reversed(branches):
            default = self._choice(condition, result, default)
        return default

    def switch(self, subject: Value, listed: Sequence[Value]) -> Value:
        """SQL's DECODE and Excel's SWITCH: keys and results in turn, and perhaps a default."""
        tests = [self.call("==", subject, key) for key in listed[:-1:2]]
        default = listed[-1] if len(listed) % 2 else NULL
        return self.cases(list(zip(tests, listed[1::2], strict=True)), default)

    def _choice(self, condition: Value, then: Value, otherwise: Value) -> Value:
        if condition.is_null:  # It sets a value against infinity.
            return then.reading(condition, otherwise)
        if condition.literal is not None:
            return (then if condition.literal else otherwise).reading(condition)
        if then.node == otherwise.node:
            return self.like("choice of forms", then, condition, otherwise)
        if otherwise.is_null:
            return self.call("only_if", then, condition).reading(otherwise)
        if condition.node == Call("is_missing", (otherwise.node,)):
            return self.call("coalesce", otherwise, then)
        holds = self.settled(condition)
        if then.is_null:
            return self.call("only_if", otherwise, self.call("not", holds)).reading(then)
        if (then.number, otherwise.number) in ((1, 0), (0, 1)) and is_test(condition.node):
            flag = holds if then.number else self.call("not", holds)
            return flag.reading(then, otherwise)
        return self.call("if", holds, then, otherwise)

    def bands(self, function: str, value: Value, edges: Sequence[Value], numbered: bool) -> Value:
        """The band that a value lies in, between these inner edges."""
        above = [self.call(">", value, edge) for edge in edges] or [self.test(function, value)]
        if numbered:
            return self.like(function, self.call("count_positive", *above, 0))
        return self.label(function, *above)

    # Time

    def is_date(self, value: Value) -> bool:
        return self.catalog.role(value.node) == "time"

    def as_date(self, value: Value) -> Value:
        """Notes that the code treats the value as a date, and gives it back."""
        node = value.node
        while isinstance(node, Call) and node.operator in _KEEP_DATES:
            node = node.args[0]
        if isinstance(node, Column):
            self.dates.add(node.name)
        return value

    def elapsed(self, end: Value, start: Value) -> Value:
        """The days between two dates."""
        return self.call("-", self.as_date(end), self.as_date(start))

    def periods_between(self, end: Value, start: Value, unit: str) -> Value:
        """SQL's difference of dates. In months or longer, it is 0 for all of one period."""
        found = self.in_unit(self.elapsed(end, start), unit)
        if DAYS.get(unit, 0) < DAYS["month"]:
            return found
        numbers = tuple(self.truncated(each, unit, numbered=True) for each in (end, start))
        return replace(found, made=Making("-", numbers))

    def as_duration(self, value: Value) -> Value:
        """Notes that a difference is a length of time, so that its sides may be dates."""
        if isinstance(value.node, Call) and value.node.operator == "-":
            for side in value.node.args:
                self.as_date(Value(side))
        return value

    def truncated(self, value: Value, unit: str, numbered: bool = False) -> Value:
        """The start or end of the period that a date lies in. If `numbered`, 1 is a period."""
        period = [Truncated(DAYS[unit])] if DAYS.get(unit, 0) >= 1 else []
        found = self.like(f"start or end of a {unit}", self.as_date(value)).noting(*period)
        step = Making("numbered" if numbered else "truncated", (value,), DAYS.get(unit))
        return replace(found, made=step) if unit in DAYS else found

    def day_of(self, value: Value) -> Value:
        """A cast to a date, which drops the time of day if the column has one."""
        has_time = isinstance(value.node, Column) and self.chronology.has_time_of_day(
            value.node.name
        )
        return self.truncated(value, "day") if has_time else self.date(value)

    def formatted_date(self, value: Value, pattern: str) -> Value:
        if part := DATE_FORMATS.get(pattern):
            return self.like("formatted date", self.function(part, value))
        return self.truncated(value, "month" if re.fullmatch("%Y.?%m", pattern) else "period")

    def made_date(self, function: str, *parts: Value) -> Value:
        """A date that is put together from numbers or text."""
        return self.like(function, self.call("only_if", self.today(), self.test(function, *parts)))

    def duration(self, amount: Value, unit: str) -> Value:
        """So many of a unit of time, in days."""
        if unit not in DAYS:
            return self.unread(f"the unit of time {unit!r}", amount)
        if amount.number is not None:
            days = self.constant(amount.number * DAYS[unit]).reading(amount)
        elif self.catalog.role(amount.node) in ("count", "calendar"):
            days = self.like(f"{unit}s from a count", self.constant(DAYS[unit]), amount)
        else:
            days = self._scaled(amount, DAYS[unit])
        return days if DAYS[unit] <= DAYS["week"] else self.like(f"calendar {unit}", days)

    def in_unit(self, days: Value, unit: str) -> Value:
        """A duration in days, in another unit of time."""
        if unit not in DAYS:
            return self.unread(f"the unit of time {unit!r}", days)
        days = self.call("-", days, 0) if self.is_date(days) else days  # Counted from 1970.
        scaled = self._scaled(days, 1 / DAYS[unit])
        return scaled if DAYS[unit] <= DAYS["week"] else self.like(f"calendar {unit}", scaled)

    def _scaled(self, value: Value, factor: float) -> Value:
        if factor == 1:
            return value
        size = float(f"{max(factor, 1 / factor):.12g}")
        return self.call("*" if factor > 1 else "/", value, size)

    def date_part(self, part: str, value: Value) -> Value:
        """A part of a date, or a duration in that unit."""
        what = self.catalog.quantity(value.node)
        if what.measure.dimension and what.scale == "amount":
            return self.like(f"{part} of a duration", self.in_unit(value, part))
        return self.function(part, self.date(value))

    # Definitions

    def spelt(self, value: Value, form: Any) -> Value:
        """Remembers how the source writes the value."""
        self.parts.append((value.node, form))
        return value

    def define(
        self,
        name: str,
        value: Value,
        form: Any,
        language: Language,
        spell: Callable[[Any], str] = str,
        passed_on: bool = False,
    ) -> Value:
        """Records a column at the present location, and gives what later code reads by its name."""
        parts, self.parts = self.parts, []
        if self.catalog.is_target(name):
            return self._as_target(name, value)
        value = self.named(name, value)
        is_unchanged = value.node == Column(name) and not (value.beside or passed_on)
        own = None if passed_on else self.definition_of(value)
        if own and (self.defined[own.position].name, self.as_read(own.position)) == (name, value):
            return value
        if not value.gaps and (is_unchanged or set(value.names) <= {TODAY}):
            return value
        if len(self.defined) >= MAX_FEATURES:
            raise InputError(f"An audit takes at most {MAX_FEATURES:,} formulas.")
        where = (self.location, language, parts, spell, passed_on)
        self.defined.append(DefinedColumn(name, spell(form), value, *where))
        return self.as_read(len(self.defined) - 1)

    def as_read(self, position: int) -> Value:
        """A definition's value, for later code. A plain column under a new name stays plain."""
        value = self.defined[position].value
        return value if value.is_column else value.noting(Upstream(position))

    def definition_of(self, value: Value) -> Upstream | None:
        """The definition that made the value, if nothing has changed it since."""
        last = max(value.noted(Upstream), default=None)
        is_ours = last and last.position < len(self.defined)
        return (
            last
            if last and is_ours and self.defined[last.position].value.node == value.node
            else None
        )

    def rename(self, value: Value, old: str, new: str) -> bool:
        """Gives the value's definition a new name, if it has the old one."""
        found = self.definition_of(value)
        if not found or self.defined[found.position].name != old:
            return False
        self.defined[found.position] = replace(self.defined[found.position], name=new)
        return True

    def forget(self, start: int) -> None:
        """Drops the definitions from this position on."""
        del self.defined[start:]
        self.unlisted = {position for position in self.unlisted if position < start}

    def skip(self, construct: str, text: str = "", *operands: Value) -> None:
        """Records a statement that could not be read, and that may define columns."""
        value = self.unread(construct, *operands)
        self.defined.append(DefinedColumn(None, text or construct, value, self.location))

    def _as_target(self, name: str, value: Value) -> Value:
        """Code that makes the target defines no feature, and may look forward."""
        if isinstance(value.node, Column) and value.node.name not in self.catalog.made_up:
            self.catalog.stated[value.node.name] = "Target"
            return Value(value.node)
        return Value(self.catalog.column(name))

    def replaced(self, value: Value, leaves: dict[str, Node]) -> Value:
        """The value with these columns replaced, in its lineage too."""
        notes = [
            substitute(note, leaves) if isinstance(note, Column | Call) else note
            for note in value.notes
        ]
        return Value(substitute(value.node, leaves), frozenset(notes), value.made)


def is_test(node: Node) -> bool:
    match node:
        case Call("coalesce", (inner, Constant(0.0 | 1.0))):
            return is_test(inner)
    return isinstance(node, Call) and OPERATORS[node.operator].unit_rule in TESTS


def _is_text(value: Value) -> bool:
    is_cast = AS_TEXT in value.notes and not value.node.size
    return is_cast or is_category(value.node)


def _never_missing(node: Node) -> bool:
    match node:
        case Call("and" | "or" | "not", operands):
            return all(map(_never_missing, operands))
        case Call("is_missing") | Call("coalesce", (*_, Constant())) | Constant():
            return True
    return False


def _simplest(operator: str, args: list[Node]) -> Node:
    """The call, without the guards and wrappings that change no value."""
    match operator, args:
        case "/", [above, Call("unless", (below, Constant(0.0)))]:
            return Call("/", (above, below))
        case "neg", [Constant(float(number))]:
            return Constant(-number)
        case "*", [Constant(1.0), other] | [other, Constant(1.0)]:
            return other
        case "+" | "-" | "*" | "/", [Constant(float(a)), Constant(float(b))] if b:
            found = {"+": a + b, "-": a - b, "*": a * b, "/": a / b}[operator]
            return (
                Constant(found)
                if math.isfinite(found) and found % 1 == 0
                else Call(operator, tuple(args))
            )
        case "and" | "or", [_, _, *_]:
            nested = [
                a.args if isinstance(a, Call) and a.operator == operator else [a] for a in args
            ]
            return Call(operator, tuple([each for part in nested for each in part]))
        case "coalesce" | "and" | "or" | "min" | "max" | "total" | "mean", [only]:
            return only
    return Call(operator, tuple(args))
