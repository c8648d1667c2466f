"""Related tables in SQL. Each is joined once, however many features read it.

For a table `payments`, the query defines these common tables:

| payments_cutoffs | each key and cut-off of the main table, with the start of each window |
| payments_events  | each event's key and time, and the values that windows aggregate      |
| payments_seen    | each cut-off beside the events of its key that came before it         |
| payments_windows | the aggregates, by key and cut-off                                    |
"""

from functools import cached_property
from typing import Any

from sqlglot import exp

from kgfe.engine.masks import Entries
from kgfe.features.export.event_writer import EventWriter
from kgfe.features.export.sql_columns import A_DAY, TRIMMED
from kgfe.features.export.sql_dialects import DIALECTS, Sql
from kgfe.features.export.sql_reader import ColumnReader
from kgfe.features.export.sql_tables import CommonTables, select
from kgfe.features.feature import name_for
from kgfe.features.fitted_state import FittedState
from kgfe.features.histories import columns_needed, columns_read
from kgfe.formula import OPERATORS, Call, Column
from kgfe.formula.links import SECONDS, Span, table_of
from kgfe.formula.window_checks import Window, read_window

ONLY_IF = "CASE WHEN {test} THEN {x} END"
DAY = "CAST(FLOOR(CAST({x} AS DOUBLE) / 864e8) AS INT)"
DATE = "CAST('1970-01-01' AS DATE) + {day}"
# No dialect-free way raises an error, but every database quotes the text that it cannot cast.
FAILURE = "CAST({said} || COALESCE(CAST({x} AS TEXT), '') AS BIGINT)"


class EventReader(EventWriter[Sql], ColumnReader):
    """Reads a related table."""

    def __init__(self, table: str, entries: Entries, main: ColumnReader) -> None:
        super().__init__(table, entries, main.state, main.taken, main.dialect)
        self.items = list(filter(self.link.is_item, columns_read(table, self.state.reads)))
        self.stored = columns_needed(table, self.link, self.state.reads)
        self.key_names = [f"{table}.{name}" for name in self.link.keys]
        self.taken += map(self.column_name, self.stored)
        self._cells: dict[str, Sql] = {}

    def cell(self, name: str) -> Sql:
        self._reading, own = name_for(Column(name))[:36], name.partition(".")[2]
        if own not in self.items:
            return self.column(own)
        if name not in self._cells:
            assert self.link.long
            value = self.fill(ONLY_IF, test=self._has(name), x=self.column(self.link.long[1]))
            self._cells[name] = self.step(value, "stored")
        return self._cells[name].copy()

    @property
    def keys(self) -> list[Sql]:
        return [self.key(name, name) for name in self.key_names]

    @cached_property
    def time(self) -> list[Sql]:
        """The time of each event, if the table has any. It is an error for one to lack it."""
        if self.link.time is None:
            return []
        name = f"{self.table}.{self.link.time}"
        time = self.moment(name)
        if not self.link.own:
            said = f"An event in {self.table} has no time "
            failure = self.fill(FAILURE, said=said, x=self.cell(name))
            time = self.fill("COALESCE({time}, {failure})", time=time, failure=failure)
        return [self.bind(time, f"{self.table}_time")]

    def item_of_row(self) -> Sql:
        assert self.link.long
        return self.fill(TRIMMED, x=self.column(self.link.long[0]))

    @cached_property
    def _item(self) -> Sql:
        return self.bind(self.item_of_row(), f"{self.table}_item")

    def _has(self, item: str) -> Sql:
        return self.fill("{item} = {name}", item=self._item, name=item.partition(".")[2])

    def mean_of_repeats(self, values: Sql) -> Sql:
        return over(self.fill("AVG({x})", x=values), [*self.keys, *self.time])

    def only_with(self, items: list[str], values: Sql) -> Sql:
        tests = list(map(self._has, items))
        if len(items) > 1:
            moment = [*self.keys, *self.time]
            counts = [
                over(self.fill("COUNT(CASE WHEN {x} THEN 1 END)", x=x), moment) for x in tests
            ]
            place = over(exp.RowNumber(), moment, exp.Ordered(this=self._item.copy()))
            tests = [self.fill("{x} = 1", x=place), *(self.fill("{x} > 0", x=x) for x in counts)]
        return self.fill(ONLY_IF, test=exp.and_(*tests), x=values)


class LookupJoin:
    """A table with one row for each key."""

    def __init__(self, main: ColumnReader, events: EventReader) -> None:
        self.main, self.events, self.link = main, events, events.link
        self.name = name_for(Column(events.table))[:40]
        self.on = list(map(main.key, self.link.on, events.key_names))
        """The main table's columns that the results are joined by."""
        self.results: dict[str, Sql] = {}

    def result(self, code: Sql, name: str) -> Sql:
        self.results[name := self.main.new_name(name)] = code
        return self.main.column(name)

    def read(self, name: str, how: str) -> Sql:
        value = self.events.fill("MAX({x})", x=self.events.write(Column(name), how))
        return self.result(value, f"{name_for(Column(name))}_found")

    def clause(self, tables: CommonTables, main: Sql, source: Sql) -> Sql:
        """Defines the table of results, and gives the clause that joins it to the main one."""
        using = [each.this.copy() for each in self.on]
        return exp.Join(this=self._define(tables, main, source), side="LEFT", using=using)

    def _define(self, tables: CommonTables, main: Sql, source: Sql) -> Sql:
        events, keys = self.events, self.events.keys
        named = {own.name: key.copy() for own, key in zip(self.on, keys, strict=True)}
        query = select(events.listed(named | self.results), self._read(tables, source))
        said = f"The lookup table {events.table} has several rows for the key "
        failure = events.fill(FAILURE, said=said, x=events.fill("MAX({x})", x=keys[0]))
        once = events.fill("CASE WHEN COUNT(*) = 1 THEN 1 ELSE {x} END = 1", x=failure)
        query = query.where(_known(keys), copy=False).group_by(*keys, copy=False)
        return tables.add(f"{self.name}_values", query.having(once, copy=False))

    def _read(self, tables: CommonTables, source: Sql, only_items: bool = False) -> Sql:
        """The table's rows, with all that was written on them."""
        events = self.events
        rows = select(map(events.column, events.stored), source)
        if only_items:
            rows = rows.where(events.among(events.item_of_row(), events.items), copy=False)
        return tables.chain(
            f"{self.name}_step", tables.add(f"{self.name}_rows", rows), events.steps
        )


class WindowJoin(LookupJoin):
    """A table of events. It says in SQL what `Lookback.windows` decides."""

    def __init__(self, main: ColumnReader, events: EventReader, cutoff: Sql | None) -> None:
        super().__init__(main, events)
        self.cutoff = cutoff
        self.on += [cutoff] * (cutoff is not None)
        self.seen = ColumnReader(main.state, main.taken, main.dialect)
        """Writes on the pairs of a cut-off and an event."""
        self._windows: list[Window] = []
        self._operands: dict[str, Sql] = {}
        self._bounds: dict[Span, tuple[str, Sql]] = {}
        self._bound: dict[Sql, Sql] = {}
        self._only_items = self.link.long is not None

    def aggregate(self, node: Call) -> Sql:
        window, fill = read_window(node, self.main.state.links), self.seen.fill
        self._windows.append(window)
        self._only_items &= bool(self.events.items_of(node))
        values = self.events.operand(node)
        self._operands[values.name] = values
        values = self._within(values, window)
        template, is_nth = OPERATORS[node.operator].sql, window.ago and window.span.unit == "events"
        assert isinstance(template, str)
        if is_nth:
            template = f"CASE WHEN COUNT({{0}}) >= {{n}} THEN {OPERATORS['first_over'].sql} END"
        parts: dict[str, Any] = {"x": values, "n": exp.convert(_count(window.span))}
        if "{age}" in template:
            age = fill("CAST({cutoff} - {at} AS DOUBLE)", cutoff=self.cutoff, at=self._at(values))
            parts["age"] = self._once(
                fill("{x} / 864e8", x=age) if self.link.dated else age, values, "age"
            )
        for edge, extreme in {"first": "MIN({x})", "last": "MAX({x})"}.items():
            if f"{{is_{edge}}}" in template:
                end = self._once(over(fill(extreme, x=self._at(values)), self.on), values, edge)
                parts[f"is_{edge}"] = fill("{time} = {end}", time=self._time, end=end)
        code = fill(template.replace("{0}", "{x}"), **parts)
        return self.result(
            self.seen.double(code) if template.startswith("COUNT") else code, name_for(node)
        )

    @property
    def _time(self) -> Sql:
        return self.events.time[0]

    def _at(self, values: Sql) -> Sql:
        """The time of each event that has a value."""
        return self.seen.fill(
            "CASE WHEN {x} IS NOT NULL THEN {time} END", x=values, time=self._time
        )

    def _once(self, code: Sql, about: Sql, name: str) -> Sql:
        """A reference to the code, which is named after the column that it is `about`."""
        if code not in self._bound:
            self._bound[code] = self.seen.bind(code.copy(), f"{about.name[1:36]}_{name}")
        return self._bound[code]

    def _within(self, values: Sql, window: Window) -> Sql:
        """The values, and NULL outside the window."""
        span, tests = window.span, []
        if window.reads_target:
            tests.append(self._compared("<=", Span.of(self.link.horizon)))
        if span.unit not in ("all", "events"):
            tests.append(self._compared("<=" if window.ago else ">=", span))
            tests += [self._compared(">", _twice(span))] if window.ago else []
        if tests:
            name = "known" if span.unit in ("all", "events") else _words(span) + "_ago" * window.ago
            values = self._once(
                self.seen.fill(ONLY_IF, test=exp.and_(*tests), x=values), values, name
            )
        if span.unit == "events":
            latest_first = exp.Ordered(this=self._at(values), desc=True, nulls_first=False)
            rank = self._once(
                over(exp.Anonymous(this="RANK"), self.on, latest_first), values, "rank"
            )
            recent = exp.LTE(this=rank.copy(), expression=exp.convert(_count(span)))
            values = self._once(
                self.seen.fill(ONLY_IF, test=recent, x=values), values, _words(span)
            )
        return values

    def _compared(self, symbol: str, span: Span) -> Sql:
        """How an event's time compares with the cut-off less a span."""
        return self.seen.fill(
            f"{{time}} {symbol} {{bound}}", time=self._time, bound=self._back(span)
        )

    def _back(self, span: Span) -> Sql:
        """A reference to the cut-off less a span."""
        if not span.amount:
            return self.cutoff
        if span not in self._bounds:
            name = self.main.new_name(f"{self.name}_{_words(span)}_before")
            self._bounds[span] = name, self._less(span)
        return self.main.column(self._bounds[span][0])

    def _less(self, span: Span) -> Sql:
        fill, length = self.main.fill, self.link.length(span)
        if not self.link.dated:
            return fill("{cutoff} - {length}", cutoff=self.cutoff, length=length)
        if span.unit != "months":
            return fill(f"{{cutoff}} - {round(length * A_DAY)}", cutoff=self.cutoff)
        day = fill(DAY, x=self.cutoff)
        date = fill(f"({DATE}) - INTERVAL '{int(span.amount)}' MONTH", day=day)
        midnight = fill(DIALECTS[self.main.dialect].plain, self.main.dialect, x=date)
        moved = f"CAST({{midnight}} AS BIGINT) + {{cutoff}} - {{day}} * {A_DAY}"
        return fill(moved, midnight=midnight, cutoff=self.cutoff, day=day)

    def _visible(self) -> list[Sql]:
        """What an event must meet to be in any window of a cut-off."""
        pairs = zip(self.on, self.events.keys, strict=False)
        tests: list[Sql] = [exp.EQ(this=theirs, expression=ours.copy()) for ours, theirs in pairs]
        if self.cutoff is None:
            return tests
        tests.append(self._compared("<", Span.of(self.link.delay or 0)))
        spans = [_twice(each.span) if each.ago else each.span for each in self._windows]
        if all(span.unit not in ("all", "events") for span in spans):
            # A month has no fixed length, so the longest span of each kind may be the longer.
            longest = {span.unit: span for span in sorted(spans)}
            starts = [self._back(span) for span in longest.values()]
            start = exp.func("LEAST", *starts) if len(starts) > 1 else starts[0]
            tests.append(exp.GTE(this=self._time.copy(), expression=start))
        return tests

    def _define(self, tables: CommonTables, main: Sql, source: Sql) -> Sql:
        visible, listed = exp.and_(*self._visible()), self.main.listed
        columns = [*self.events.keys, *self.events.time, *self._operands.values()]
        columns = [each.copy() for each in dict.fromkeys(columns)]
        events = select(columns, self._read(tables, source, self._only_items))
        events = tables.add(f"{self.name}_events", events)
        bounds = listed(dict(self._bounds.values()))
        cutoffs = select([*_copies(self.on), *bounds], main).where(_known(self.on)).distinct()
        pairs = select([exp.Star()], tables.add(f"{self.name}_cutoffs", cutoffs))
        pairs.append("joins", exp.Join(this=events, side="LEFT", on=visible))
        seen = tables.add(f"{self.name}_seen", pairs)
        seen = tables.chain(f"{self.name}_seen", seen, self.seen.steps, nested=False)
        windows = select([*_copies(self.on), *listed(self.results)], seen)
        return tables.add(f"{self.name}_windows", windows.group_by(*_copies(self.on), copy=False))


class MainReader(ColumnReader):
    """Reads the main table. Its first steps give keys and cut-offs, and the joins come next."""

    def __init__(
        self, state: FittedState, taken: list[str], dialect: str, entries: Entries
    ) -> None:
        super().__init__(state, [], dialect)
        self.taken += map(self.column_name, taken)
        readers = [EventReader(table, entries, self) for table in state.links]
        clocks = {link.cutoff for link in state.links.values()}
        cutoffs = {name: self.bind(self.moment(name), "cutoff") for name in filter(None, clocks)}
        self.joins = {
            each.table: LookupJoin(self, each)
            if each.link.lookup
            else WindowJoin(self, each, cutoffs.get(each.link.cutoff or ""))
            for each in readers
        }
        self.floor = len(self.steps)

    def read(self, name: str, how: str) -> Sql:
        table = table_of(name, self.state.links)
        return self.joins[table].read(name, how) if table else super().read(name, how)

    def window(self, node: Call) -> Sql:
        join = self.joins[read_window(node, self.state.links).table]
        assert isinstance(join, WindowJoin)
        return join.aggregate(node)


def over(function: Sql, partition: list[Sql], order: Sql = None) -> Sql:
    ordered = order and exp.Order(expressions=[order])
    return exp.Window(this=function, partition_by=_copies(partition), order=ordered)


def _copies(columns: list[Sql]) -> list[Sql]:
    return [each.copy() for each in columns]


def _known(columns: list[Sql]) -> Sql:
    return exp.and_(*(each.is_(exp.null()).not_() for each in columns))


def _twice(span: Span) -> Span:
    return span._replace(amount=2 * span.amount)


def _count(span: Span) -> int:
    return int(min(span.amount, 2**62))


def _words(span: Span) -> str:
    """A span as part of a name."""
    amount, unit = span.amount, span.unit.replace("ticks", "")
    if span.unit == "seconds":
        word = next((x for x in ("day", "hour", "minute") if amount % SECONDS[x] == 0), "second")
        amount, unit = amount / SECONDS[word], f"{word}s"
    return f"{amount:g}_{unit}".rstrip("_").replace(".", "_").replace("+", "")
