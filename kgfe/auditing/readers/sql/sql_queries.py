"""Reads SQL's statements: their tables, joins and groups, and the columns that they define."""

import re
from bisect import bisect_left
from collections import ChainMap
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import replace
from functools import partial

from sqlglot import exp
from sqlglot.errors import ErrorLevel

from kgfe.auditing.readers.sql.jinja_sql import DbtSettings, WrittenOut
from kgfe.auditing.readers.sql.sql_expressions import ExpressionReader, Sql
from kgfe.auditing.readers.sql.sql_functions import SqlFunction
from kgfe.auditing.readers.sql.sql_parsing import parse_script, variables_in
from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import (
    FixedBound,
    JoinNote,
    Language,
    Location,
    Note,
    TimeReach,
    Value,
    lineage_of,
)
from kgfe.auditing.translation.relation import (
    ANY,
    KNOWN,
    Relation,
    first_of,
    side_by_side,
    stacked,
)
from kgfe.auditing.translation.row_sets import (
    RowSet,
    condition_notes,
    distinct,
    group_key,
    picking_notes,
    presence,
    without_prior,
)
from kgfe.auditing.translation.time_leaks import (
    across,
    from_earlier_rows,
    from_older_period,
    joined,
    later_notes,
    matched,
    picked,
    reaches_of,
    top_row,
    used,
)
from kgfe.formula import Column

SQL = Language("POWER({}, {})", "{}.0")
ODD_TREES = (RecursionError, AttributeError, TypeError, LookupError)
"""sqlglot parses more than any database takes, and such a tree may lack a part."""
Tables = MutableMapping[str, Relation]
Locate = Callable[[int], Location]
"""Gives the place of a character of the text."""


def read_sql(
    build: Builder,
    tables: Tables,
    text: str,
    file: str,
    dialects: Sequence[str],
    settings: DbtSettings | None = None,
    is_output: bool = True,
) -> Relation | None:
    """Reads a script or a dbt model, and gives the result of its last query."""
    if re.search(r"\{[{%#]", text):
        written = WrittenOut(text, settings or DbtSettings())
        for line, construct in written.unread:
            build.location = Location(file, line)
            build.skip(construct)
        for name, given in written.asked.items():
            build.named(str(name), build.constant(str(given)))
        text, line_at = written.text, written.line_at
    else:
        line_at = partial(bisect_left, [-1, *(hit.start() for hit in re.finditer("\n", text))])
    script = ScriptReader(build, tables, text, lambda offset: Location(file, line_at(offset)))
    return script.read(dialects, is_output)


class ScriptReader:
    """Reads the statements of one text. `tables` gathers those that it creates."""

    def __init__(self, build: Builder, tables: Tables, text: str, locate: Locate) -> None:
        self.build, self.tables, self.locate = build, tables, locate
        self.text, self.dialect, self.variables = text, "duckdb", variables_in(text)
        self.functions: dict[str, SqlFunction] = {}
        build.declared = {name: x for name, x in self.variables.items() if x is not None}

    def read(self, dialects: Sequence[str], is_output: bool = True) -> Relation | None:
        """The result of the last query. With `is_output`, a column that it passes on is judged."""
        result, (self.dialect, statements) = None, parse_script(self.text, dialects)
        for offset, statement in statements:
            self.build.location = self.locate(offset)
            if isinstance(statement, SqlFunction):
                self.functions[statement.name] = statement
                continue
            if isinstance(statement, str):
                self.build.skip(statement)
                continue
            try:
                result = self._statement(statement, is_output) or result
            except ODD_TREES:
                self.build.skip("a query that is nested too deeply, or of an unknown form")
        return result

    def _statement(self, tree: Sql, is_output: bool) -> Relation | None:
        tables = (
            self.with_ctes(tree, self.tables) if not isinstance(tree, exp.Query) else self.tables
        )
        match tree:
            case exp.Query():
                into = tree.args.get("into")
                name = into.this.name.lower() if into else ""
                is_step = bool(name) and _is_read_later(name, tree, self.text)
                result = self.query(tree, tables, None, is_output and not is_step)
                if name:
                    self.tables[name] = result
                return result
            case exp.Create() | exp.Insert() | exp.Cache() if isinstance(
                tree.expression, exp.Query
            ):
                is_listed = isinstance(tree.this, exp.Schema)
                names = [each.name for each in tree.this.expressions] if is_listed else []
                name = tree.this.find(exp.Table).name.lower()
                is_last = is_output and not _is_read_later(name, tree, self.text)
                result = self.query(tree.expression, tables, None, is_last, names)
                self.tables[name] = result
                return result
            case exp.Update():
                self._update(tree, tables)
            case exp.Merge() if tree.args["using"].find(exp.Select):
                return self.query(tree.args["using"], tables, None, is_output)
            case _:
                self.build.skip(f"the statement {tree.key.upper()}")
        return None

    def _update(self, tree: Sql, tables: Tables) -> None:
        scope = SelectReader(self, tables, None)
        scope.add_sources(tree)
        table = scope.sources.get(tree.this.alias_or_name.lower()) or scope.add_source(tree.this)
        where = tree.args.get("where")
        updated = table.copy()
        for assignment in tree.expressions:
            self.build.location, name = self.location_of(assignment), assignment.this.name
            value = scope.read(assignment.expression)
            if where:
                before = table.find(name.lower(), KNOWN)
                value = self.build.cases([(scope.read(where), value)], *filter(None, [before]))
            updated.columns[name.lower()] = self.define(name, value, assignment.expression)
        self.tables[tree.this.name.lower()] = updated

    def with_ctes(self, tree: Sql, tables: Tables, outer: "SelectReader | None" = None) -> Tables:
        if not (ctes := getattr(tree, "ctes", [])):
            return tables
        tables = ChainMap({}, tables)
        for cte in ctes:
            tables[cte.alias.lower()] = self.query(
                cte.this, tables, outer, False, cte.alias_column_names
            )
        return tables

    def query(
        self,
        tree: Sql,
        tables: Tables,
        outer: "SelectReader | None",
        is_output: bool = False,
        names: Sequence[str] = (),
    ) -> Relation:
        """`names` are given to the columns by position."""
        tables = self.with_ctes(tree, tables, outer)
        if (
            isinstance(tree, exp.Select)
            and tree.is_star
            and names
            and (listed := tree.find(exp.Values))
        ):
            tree = listed  # As sqlglot wraps the VALUES of a common table.
        if isinstance(tree, exp.Values):
            return SelectReader(self, tables, outer).listed(tree, names)
        if isinstance(tree, exp.Select):
            return SelectReader(self, tables, outer).select(tree, is_output, names)
        if isinstance(tree, exp.SetOperation):
            return self._combined(tree, tables, outer, is_output, names)
        if isinstance(tree, exp.Subquery):
            return self.query(tree.this, tables, outer, is_output, names)
        return SelectReader(self, tables, outer).add_source(tree)

    def _combined(
        self,
        tree: Sql,
        tables: Tables,
        outer: "SelectReader | None",
        is_output: bool,
        names: Sequence[str],
    ) -> Relation:
        """A chain of UNION, or one EXCEPT or INTERSECT. The first query names the columns."""
        first, rest = tree.this, [tree]
        while isinstance(tree, exp.Union) and isinstance(first, exp.Union) and not first.ctes:
            first, rest = first.this, [first, *rest]
        one, others = self.query(first, tables, outer, is_output, names), []
        for each in rest:
            by_name = each.args.get("by_name") or first.is_star
            own = names or ([] if by_name else first.named_selects)
            others.append(self.query(each.expression, tables, outer, False, own))
        if isinstance(tree, exp.Union):
            return stacked(self.build, [one, *others])
        matched = others[0].rows.filters | lineage_of(others[0].columns.values())
        return replace(one, rows=one.rows.where(picking_notes(self.build, matched)))

    def define(self, name: str, value: Value, node: Sql, passed_on: bool = False) -> Value:
        spell = partial(_spelt, dialect=self.dialect)
        return self.build.define(
            name, without_prior(self.build, value), node, SQL, spell, passed_on
        )

    def location_of(self, node: Sql) -> Location:
        """Where an expression starts. sqlglot places names and constants, and not keywords."""
        starts = [part.meta["start"] for part in node.walk() if "start" in part.meta]
        if not starts:
            return self.build.location
        before = self.text[max(0, min(starts) - 200) : min(starts)]
        opening = re.search(r"(\b(case|when|not|cast|extract|interval)\b|[\s(-])*$", before, re.I)
        return self.locate(min(starts) - len(opening[0].lstrip() if opening else ""))


class SelectReader(ExpressionReader):
    """One SELECT, with the tables that it reads."""

    def __init__(self, script: ScriptReader, tables: Tables, outer: "SelectReader | None") -> None:
        super().__init__(script.build, script.dialect, script.functions)
        self.script, self.tables, self.outer = script, tables, outer
        self.sources: dict[str, Relation] = {}
        self.aliases: dict[str, Value] = {}
        self.picks = frozenset[Note]()
        """What the clauses that choose among the finished rows say of time."""

    def select(self, tree: Sql, is_output: bool, names: Sequence[str]) -> Relation:
        self.add_sources(tree)
        self._correlate(tree)
        self.windows = {each.name.lower(): each for each in tree.args.get("windows") or []}
        if where := tree.args.get("where"):
            self.rows = self.rows.where(
                condition_notes(self.build, self._quietly(where.this, tree))
            )
            self._mark_earlier_rows()
        filtered, self.rows = self.rows, replace(self.rows, keys=self._keys(tree), collapses=True)
        chosen = self._chosen_by(tree)
        starred: list[Relation] = []
        own: dict[str, Value] = {}
        for position, item in enumerate(tree.expressions):
            if item.is_star:
                starred.append(self._star(item, is_output))
                continue
            name = names[position] if position < len(names) and not starred else item.output_name
            own[(name or f"_{position}").lower()] = self._item(item, name, is_output)
        if tree.args.get("group") or (tree.args.get("distinct") and not starred):
            own = distinct(self.build, own, self.rows)
        if tree.args.get("group"):  # Its filters now tell only which keys there are.
            picking = picking_notes(self.build, filtered.filters)
            own = {name: group_key(value).noting(*picking) for name, value in own.items()}
            filtered = RowSet(table=filtered.table)
        return replace(side_by_side([Relation(own), *starred]), rows=filtered.where(chosen))

    def _chosen_by(self, tree: Sql) -> frozenset[Note]:
        """The lineage of the clauses that choose among the finished rows."""
        clauses = [each.this for key in ("having", "qualify") if (each := tree.args.get(key))]
        unique, order = tree.args.get("distinct"), tree.args.get("order")
        if order and (tree.args.get("limit") or (unique and unique.args.get("on"))):
            keys = [_by_position(each.this, tree.expressions) for each in order.expressions]
            clauses += keys
            for key, each in zip(keys, order.expressions, strict=True):
                is_down = bool(each.args.get("desc"))
                self.picks |= top_row(self.build, self._quietly(key, tree), is_down, "ORDER BY")
        notes = lineage_of([self._quietly(each, tree) for each in clauses])
        self.picks |= picked(self.build, notes)
        return picking_notes(self.build, notes) | self.picks

    def _item(self, item: Sql, name: str, is_output: bool) -> Value:
        node = item.unalias()
        self.build.location, self.build.parts = self.script.location_of(item), []
        try:
            value = self.read(node)
        except ODD_TREES:
            columns = map(self.column, node.find_all(exp.Column))
            value = self.build.unread(
                "an expression that is nested too deeply, or of an unknown form", *columns
            )
        value = self.build.named(name, value)
        if is_output:
            value = used(self.build, value, self.rows.filters | self.picks)
        is_column = isinstance(node.unnest(), exp.Column) or value.is_column
        is_same = is_column and name.lower() in [
            each.name.lower() for each in node.find_all(exp.Column)
        ]
        if (
            is_output
            or (value.gaps and not name)
            or (name and not (is_same or value.is_column))
            or self.build.catalog.is_target(name)
        ):
            defined = self.script.define(name or _spelt(node, self.dialect), value, node, is_same)
            value = value if is_same and not self.build.catalog.is_target(name) else defined
        if name:
            self.aliases[name.lower()] = value
        return value

    def _star(self, item: Sql, is_output: bool) -> Relation:
        star, table = (item.this, item.table) if isinstance(item, exp.Column) else (item, "")
        chosen = (
            [self.sources[table.lower()]]
            if table.lower() in self.sources
            else self.sources.values()
        )
        found = side_by_side([*chosen] or [Relation()])
        dropped = [each.name.lower() for each in star.args.get("except_") or []]
        for name in found.columns.keys() & dropped if is_output else ():  # They were only steps.
            if step := self.build.definition_of(found.columns[name]):
                self.build.unlisted.add(step.position)
        found = found.without(dropped)
        renames = {
            each.this.name.lower(): each.alias.lower() for each in star.args.get("rename") or []
        }
        found = found.renamed(self.build, renames)
        for name, value in found.columns.items() if is_output else ():
            feature = used(self.build, value, self.rows.filters | self.picks)
            if value.is_column or feature != value:
                self.build.location = self.script.location_of(item.parent)
                self.script.define(name, feature, item, passed_on=True)
        for each in star.args.get("replace") or []:
            found.columns[each.alias.lower()] = self._item(each, each.alias, is_output)
        return found

    def _keys(self, tree: Sql) -> tuple[Value, ...]:
        if not (group := tree.args.get("group")):
            return ()
        items, keys = tree.expressions, list(group.iter_expressions())
        if group.args.get("all"):
            keys = [each for each in items if not each.find(exp.AggFunc, exp.Star, exp.Window)]
        keys = [part for key in keys for part in _grouping_keys(key)]
        return tuple(self._quietly(_by_position(key, items), tree) for key in keys)

    def _quietly(self, node: Sql, tree: Sql) -> Value:
        """Reads a clause that comes before the list of columns, and may use its aliases."""
        self.build.location = self.script.location_of(node)
        named = {each.alias.lower(): each for each in tree.expressions if each.alias}
        for column in node.find_all(exp.Column):
            name = column.name.lower()
            if not column.table and name in named and not self._find(name, KNOWN):
                self.aliases[name] = self.read(named.pop(name))
        return self.read(node)

    # Tables

    def add_sources(self, tree: Sql) -> None:
        joins = [*(tree.args.get("joins") or []), *(tree.args.get("laterals") or [])]
        if source := tree.args.get("from_"):
            self.add_source(source.this)
            joins = [*(source.this.args.get("joins") or []), *joins]
        for join in joins:
            self._join(join) if isinstance(join, exp.Join) else self.add_source(join)

    def add_source(self, node: Sql, join: Sql = None) -> Relation:
        inner = node.this if isinstance(node, exp.Lateral) else node
        names = node.alias_column_names
        if inner.args.get("pivots"):
            relation = self._unknown_table(inner, "PIVOT")
        elif names and isinstance(inner, exp.Table) and isinstance(inner.this, exp.Identifier):
            relation = self._unknown_table(inner, "a table whose columns are renamed by position")
        elif isinstance(inner, exp.Table) and isinstance(inner.this, exp.Identifier):
            relation = self.tables.get(inner.name.lower()) or Relation.source(
                self.build, inner.name
            )
        elif isinstance(inner, exp.Query):
            relation = self.script.query(inner, self.tables, self, False, names)
        elif _lists_dates(inner):
            own = (names or [node.alias or "generate_series"])[0].lower()
            relation = Relation({own: self.build.named(own, self.build.today())})
        elif isinstance(inner, exp.Table) and not inner.find(exp.Column):  # As read_csv(...) is.
            relation = Relation.source(self.build, _file_stem(inner))
        elif isinstance(inner, exp.Values) and names:
            relation = self.listed(inner, names)
        else:
            relation = self._unknown_table(inner, f"{inner.key.upper()} as a table")
        alias = (node.alias_or_name or f"_{len(self.sources)}").lower()
        if self.sources:
            keys, reads = _keys_of(join), _brings_rows_read(join, alias)
            relation = self._joined(
                relation, self.build.join(relation.rows.table, self.rows.table, keys, reads)
            )
        else:
            self.rows = replace(self.rows, table=relation.rows.table)
        self.sources[alias] = relation
        last_join = relation.rows.last_join or self.rows.last_join
        self.rows = replace(self.rows.where(relation.rows.filters), last_join=last_join)
        return relation

    def _joined(self, relation: Relation, join: JoinNote) -> Relation:
        rows = replace(
            relation.rows, filters=across(relation.rows.filters, join), last_join=(join,)
        )
        return replace(relation.mapped(lambda value: joined(value, join)), rows=rows)

    def _correlate(self, tree: Sql) -> None:
        """A subquery that reads the row of an outer query is joined to it."""
        where, named = tree.args.get("where"), _filtered_tables(tree)
        if (
            self.outer
            and self.sources
            and (named - self.sources.keys()) & self.outer.sources.keys()
        ):
            join = self.build.join(self.rows.table, self.outer.rows.table, _keys_of(where), True)
            self.sources = {name: self._joined(each, join) for name, each in self.sources.items()}
            filters = across(self.rows.filters, join)
            self.rows = replace(self.rows, filters=filters, last_join=(join,))

    def _mark_earlier_rows(self) -> None:
        """Marks the outcomes that are read from rows which a condition keeps to earlier ones."""
        build, filters = self.build, self.rows.filters
        if any(isinstance(note, FixedBound) for note in filters):
            older = partial(from_older_period, build, filters=filters)
            self.sources = {alias: each.mapped(older) for alias, each in self.sources.items()}
        if any(isinstance(note, TimeReach) and note.is_earlier for note in filters):
            self.sources = {
                alias: each.mapped(lambda v: from_earlier_rows(build, v, reaches_of(v, filters)))
                for alias, each in self.sources.items()
            }

    def listed(self, values: Sql, names: Sequence[str]) -> Relation:
        """A table of constants. Each column is read as a choice between two of its cells."""
        rows, columns = [row.expressions for row in values.expressions], {}
        for name, cells in zip(names, zip(*rows, strict=False), strict=False):
            row = self.build.test("VALUES", Value(self.build.catalog.any_row()))
            columns[name.lower()] = self.build.cases(
                [(row, self.read(cells[0]))], self.read(cells[-1])
            )
        return Relation(columns)

    def _unknown_table(self, node: Sql, construct: str) -> Relation:
        operands = [self.column(column) for column in node.find_all(exp.Column)]
        unknown = self.unread(node, construct, *operands)
        return Relation({}, lambda name, certainty: unknown if certainty == ANY else None)

    def _join(self, join: Sql) -> None:
        """The joined table's columns have the lineage of the condition that picks their row."""
        left, kept, is_grouped = (
            list(self.sources.values()),
            self.rows,
            join.parent.args.get("group"),
        )
        right = self.add_source(join.this, join)
        alias = next(reversed(self.sources))
        tests = [test for key in ("on", "match_condition") if (test := join.args.get(key))]
        shared = [first_of(left, each.name.lower()) for each in join.args.get("using") or []]
        conditions = [self._quietly(test, join.parent) for test in tests]
        notes = set(lineage_of(filter(None, shared)))
        notes.update(
            right.rows.filters, *[condition_notes(self.build, each) for each in conditions]
        )
        timed = later_notes(self.build, notes) | {n for n in notes if isinstance(n, TimeReach)}
        is_outer = join.side or join.this.args.get("cross_apply") is False
        if is_outer:  # An outer join drops no row, and matters only to a count of its rows.
            kept = kept.where(timed if is_grouped else frozenset())
            self.rows = replace(kept, last_join=self.rows.last_join)
        for each in () if join.side else conditions:
            self.rows = self.rows.where(condition_notes(self.build, each, keys=False) | timed)

        is_open = not (timed or is_grouped or alias in _filtered_tables(join.parent))
        if join.side == "LEFT" and is_open and right.others:
            keys = tuple(
                self.build.column(name, right.rows.table) for name in _keys_of(join, alias)
            )
            found = presence(self.build, keys, replace(right.rows, last_join=()))
            notes.update(replace(note, is_joined=True) for note in found)
        self.sources[alias] = self.sources[alias].mapped(partial(matched, self.build, notes))
        if conditions and not join.side:
            self._mark_earlier_rows()

    # What the expressions ask for

    def column(self, node: Sql) -> Value:
        name, table = node.name.lower(), node.table.lower()
        if node.is_star:
            return self.build.constant(1)
        scope: SelectReader | None = self
        while scope and table:
            if table in scope.sources:
                return self._seen(scope.sources[table], scope.sources[table].get(self.build, name))
            scope = scope.outer
        if name in self.script.variables and not table:
            return self.build.parameter(name)
        if table and (record := self._find(table, KNOWN)):
            return self.unread(node, f"the field {node.sql()}", record)
        found = self._find(name, KNOWN) or self.aliases.get(name)
        found = found or (self.outer and self.outer._find(name, KNOWN)) or self._find(name, ANY)
        if found and len(self.sources) == 1 and not self.outer:
            return self._seen(next(iter(self.sources.values())), found)
        if found or (self.outer and not self.sources):
            return found or self.outer.column(node)  # type: ignore[union-attr]
        present = [name for relation in self.sources.values() for name in relation.columns]
        return self.build.absent(name, present) if self.sources else self.build.column(node.name)

    def _seen(self, relation: Relation, value: Value) -> Value:
        if relation.others and isinstance(value.node, Column):
            self.build.chronology.read_from[relation.rows.table].add(value.node.name)
        return value

    def named(self, word: str) -> Value | None:
        name = word.rpartition(".")[2].lower()
        return self._find(name, KNOWN) or self.aliases.get(name)

    def _find(self, name: str, certainty: int) -> Value | None:
        return first_of(list(self.sources.values()), name, certainty)

    def subquery(self, query: Sql) -> tuple[list[Value], RowSet]:
        location, parts = self.build.location, self.build.parts
        found = self.script.query(query, self.tables, self)
        self.build.location, self.build.parts = location, parts
        values = list(found.columns.values()) or [self.build.constant(1)]
        return [value.noting(*found.rows.filters) for value in values], found.rows

    def unread(self, node: Sql, construct: str, *operands: Value) -> Value:
        location, self.build.location = self.build.location, self.script.location_of(node)
        value = self.build.unread(construct, *operands)
        self.build.location = location
        return value


def _filtered_tables(tree: Sql) -> set[str]:
    """The aliases by which a query's WHERE names its columns."""
    where = tree.args.get("where")
    return {each.table.lower() for each in where.find_all(exp.Column)} if where else set()


def _keys_of(clause: Sql, table: str = "") -> list[str]:
    """The names of the columns that a join or a WHERE matches on, of one table or of all."""
    if clause is None:
        return []
    test = clause.args.get("on") if isinstance(clause, exp.Join) else clause
    sides = (
        [side for each in test.find_all(exp.EQ) for side in each.iter_expressions()] if test else []
    )
    columns = [side for side in sides if isinstance(side, exp.Column)]
    columns = [each for each in columns if not table or each.table.lower() == table]
    return [each.name for each in (*columns, *(clause.args.get("using") or []))]


def _brings_rows_read(join: Sql, alias: str) -> bool | None:
    """True if the joined rows are read, False if they are scored, and None if that is not shown."""
    if join is None or join.side == "LEFT" or join.method == "ASOF":
        return True
    group, items = join.parent.args.get("group"), join.parent.expressions
    keys = [_by_position(key, items) for key in group.expressions] if group else []
    tables = {column.table.lower() for key in keys for column in key.find_all(exp.Column)}
    if join.side == "RIGHT" or tables == {alias}:
        return False
    return True if tables and not tables & {"", alias} else None


def _lists_dates(table: Sql) -> bool:
    """Whether it is a series of dates between two fixed ones."""
    series = table.find(exp.GenerateSeries, exp.GenerateDateArray)
    return bool(series and series.find(exp.Interval) and not table.find(exp.Column))


def _file_stem(table: Sql) -> str:
    """The name of the file in `read_csv('data/loans.csv')`."""
    path = table.find(exp.Literal)
    found = path and re.search(r"(\w+)(\.\w+)+$", path.name)
    return found[1] if found else ""


def _is_read_later(name: str, tree: Sql, text: str) -> bool:
    end = max((part.meta.get("end", 0) for part in tree.find_all(exp.Identifier)), default=0)
    pattern = rf"\b(from|join)\s+\S*\b{re.escape(name)}\b"
    return bool(re.compile(pattern, re.I).search(text, end))


def _by_position(key: Sql, items: list[Sql]) -> Sql:
    return items[int(key.this) - 1] if key.is_int and int(key.this) <= len(items) else key


def _grouping_keys(key: Sql) -> list[Sql]:
    if isinstance(key, exp.Rollup | exp.Cube | exp.GroupingSets | exp.Tuple):
        return [part for each in key.expressions for part in _grouping_keys(each)]
    return [key]


def _spelt(node: Sql, dialect: str) -> str:
    return node.sql(dialect, comments=False, unsupported_level=ErrorLevel.IGNORE)
