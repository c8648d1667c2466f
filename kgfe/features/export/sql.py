"""A fitted set as one query."""

import sqlglot
from sqlglot import exp

from kgfe.errors import InputError, suggestion
from kgfe.features.export import sql_columns
from kgfe.features.export.sql_dialects import DIALECTS, Sql
from kgfe.features.export.sql_writer import SqlWriter
from kgfe.features.export.stamp import stamped
from kgfe.features.feature import name_for, unique
from kgfe.features.fitted_state import FittedState
from kgfe.formula import Column


class ColumnReader(SqlWriter):
    """Adds how each column of the table is read."""

    def __init__(self, state: FittedState, taken: list[str], dialect: str) -> None:
        super().__init__(state, taken, dialect)
        self._times: dict[str, sql_columns.Times] = {}

    def read(self, name: str, how: str) -> Sql:
        column = exp.Column(this=self.identifier(self.column_name(name)))
        read = self.state.inputs[name]
        self._reading = name_for(Column(name))[:36]
        if read.kind == "date":
            if name not in self._times:
                self._times[name] = sql_columns.times(self, column, read)
            ticks = self._times[name].utc if how == "numbers" else self._times[name].clock
            if how == "keys":
                seconds = self.bind(self.fill("{x} / 1e6", x=self.double(ticks.copy())), "seconds")
                return self.fill(sql_columns.DATE_LABEL, x=seconds)
        elif read.kind == "duration":
            if how == "keys" or not (template := DIALECTS[self.dialect].duration):
                raise InputError(f"Give the duration {name!r} as a number to export it to SQL.")
            ticks = self.fill(template, self.dialect, x=column)
        elif how != "keys":
            return sql_columns.numbers(self, column, read)
        elif read.legacy:
            return sql_columns.legacy_keys(self, column, read)
        elif read.kind == "text":
            return sql_columns.text_keys(self, column, read)
        else:
            return sql_columns.number_keys(self, column, self.write(Column(name), "numbers"), read)
        return self.fill("{x} / 864e8", x=self.double(ticks.copy()))


def to_sql(state: FittedState, columns: list[str], dialect: str, table: str) -> str:
    dialect = str(dialect).lower().replace("postgresql", "postgres")
    if dialect not in DIALECTS:
        hint = suggestion(dialect, DIALECTS) or f" Choose from {', '.join(DIALECTS)}."
        raise InputError(f"There is no SQL dialect {dialect!r}.{hint}")
    writer = ColumnReader(state, [*columns, *state.formulas], dialect)
    if dialect not in ("postgres", "snowflake"):
        _refuse_twins(writer, columns)
    new = {name: writer.feature(formula) for name, formula in state.formulas.items()}
    # A lateral subquery has one row, so a window in it would see no other.
    shape = _joined if DIALECTS[dialect].whole_row and not state.history else _chained
    query = shape(writer, _table(writer, str(table)), new)
    _mend(query, dialect)
    text = query.sql(dialect, pretty=True, max_text_width=100, copy=False)
    text = stamped(text, state.formulas, "--")
    if (longest := DIALECTS[dialect].longest) and len(text) > longest:
        raise InputError(
            f"The query has {len(text):,} characters, and {dialect} takes {longest:,}. Export "
            "fewer features at a time, or leave out those on columns with many categories."
        )
    return text


def _mend(query: Sql, dialect: str) -> None:
    """Where sqlglot writes a function that the database lacks, or lacks for doubles."""
    for node in list(query.find_all(exp.Log, exp.DayOfYear)):
        if isinstance(node, exp.Log) and node.expression and dialect != "snowflake":
            node.replace(exp.Anonymous(this="LOG10", expressions=[node.expression]))
        elif isinstance(node, exp.DayOfYear) and dialect in ("postgres", "bigquery"):
            part = exp.var("DOY" if dialect == "postgres" else "DAYOFYEAR")
            node.replace(exp.Extract(this=part, expression=node.this))


def _refuse_twins(writer: SqlWriter, columns: list[str]) -> None:
    known, used = dict[str, list[str]](), {*writer.state.inputs, *writer.state.formulas}
    for name in [*columns, *writer.state.formulas]:
        known.setdefault(writer.column_name(name).lower(), []).append(name)
    for twins in known.values():
        if len(twins) > 1 and used.intersection(twins):
            one, other = twins[:2]
            raise InputError(f"{writer.dialect} cannot tell {one!r} from {other!r}. Rename one.")


def _table(writer: SqlWriter, name: str) -> Sql:
    parts = map(writer.identifier, reversed(name.rsplit(".", 2)))
    return exp.Table(**dict(zip(["this", "db", "catalog"], parts, strict=False)))


def _listed(writer: SqlWriter, named: dict[str, Sql]) -> list[Sql]:
    return [
        exp.Alias(this=code, alias=writer.identifier(writer.column_name(name)))
        for name, code in named.items()
    ]


def _select(expressions: list[Sql], source: Sql) -> Sql:
    return exp.Select(expressions=expressions).from_(source, copy=False)


def _chained(writer: SqlWriter, source: Sql, new: dict[str, Sql]) -> Sql:
    """Each step is a common table that adds its columns. The last leaves them out again."""
    steps, taken = list(writer.steps), [source.name]
    helpers = [exp.Column(this=writer.identifier(name)) for step in steps for name in step]
    own: Sql = exp.Star(except_=helpers)
    if whole_row := DIALECTS[writer.dialect].whole_row:
        source.set("alias", exp.TableAlias(this=exp.to_identifier("_source")))
        packed, own = (sqlglot.select(x, dialect=writer.dialect).selects[0] for x in whole_row)
        steps.insert(0, {"_whole_row": packed})
    tables = {}
    for number, step in enumerate(steps, 1):
        name = unique(f"step_{number}", taken)
        tables[name] = _select([exp.Star(), *_listed(writer, step)], source)
        source = exp.to_table(name)
        taken.append(name)
    query = _select([own, *_listed(writer, new)], source)
    for name, table in tables.items():
        # Or PostgreSQL's planner copies each step into all its uses.
        query.with_(name, table, materialized=writer.dialect == "postgres" or None, copy=False)
    return query


def _joined(writer: SqlWriter, source: Sql, new: dict[str, Sql]) -> Sql:
    """Each step is a lateral subquery of one row."""
    source.set("alias", exp.TableAlias(this=exp.to_identifier("source")))
    query = _select([exp.column(exp.Star(), "source"), *_listed(writer, new)], source)
    for number, step in enumerate(writer.steps, 1):
        row = exp.Select(expressions=_listed(writer, step))
        if writer.dialect == "postgres":
            row = row.offset(0, copy=False)  # or the planner copies each step into all its uses
        alias = exp.TableAlias(this=exp.to_identifier(f"step_{number}"))
        query.append("joins", exp.Join(this=exp.Lateral(this=exp.Subquery(this=row), alias=alias)))
    return query
