"""The tables of a query: those of the database, and the common tables that it defines."""

from collections import Counter
from collections.abc import Iterable

from sqlglot import exp

from kgfe.features.export.sql_dialects import Sql
from kgfe.features.export.sql_writer import SqlWriter
from kgfe.features.feature import unique


class CommonTables:
    """A WITH clause in the making. No table in it has a name that is `taken`."""

    def __init__(self, writer: SqlWriter, taken: list[str]) -> None:
        self.writer, self.taken = writer, taken
        self._tables: list[tuple[Sql, Sql, bool]] = []
        self._steps = Counter[str]()

    def add(self, name: str, query: Sql, materialized: bool = False) -> Sql:
        self.taken.append(unique(name, self.taken))
        identifier = exp.to_identifier(self.taken[-1])
        self._tables.append((identifier, query, materialized))
        return exp.Table(this=identifier.copy())

    def chain(
        self, name: str, source: Sql, steps: Iterable[dict[str, Sql]], nested: bool = True
    ) -> Sql:
        """A table for each step, which adds its columns to the one before.

        PostgreSQL's planner copies a step into all its uses, which is slow if steps are `nested`.
        """
        for step in steps:
            self._steps[name] += 1
            query = select([exp.Star(), *self.writer.listed(step)], source)
            kept = nested and self.writer.dialect == "postgres"
            source = self.add(f"{name}_{self._steps[name]}", query, kept)
        return source

    def ahead_of(self, query: Sql) -> Sql:
        for name, table, materialized in self._tables:
            alias = exp.TableAlias(this=name)
            query.with_(alias, table, materialized=materialized or None, copy=False)
        return query


def select(expressions: Iterable[Sql], source: Sql) -> Sql:
    return exp.Select(expressions=list(expressions)).from_(source.copy(), copy=False)


def table_named(writer: SqlWriter, name: str) -> Sql:
    parts = map(writer.identifier, reversed(name.rsplit(".", 2)))
    return exp.Table(**dict(zip(["this", "db", "catalog"], parts, strict=False)))
