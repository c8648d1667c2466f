"""A fitted set as one query."""

from collections.abc import Mapping

import sqlglot
from sqlglot import exp

from kgfe.engine.masks import Entries
from kgfe.errors import InputError, suggestion
from kgfe.features.export.sql_dialects import DIALECTS, Sql
from kgfe.features.export.sql_joins import MainReader
from kgfe.features.export.sql_tables import CommonTables, select, table_named
from kgfe.features.export.sql_writer import SqlWriter
from kgfe.features.export.stamp import stamped
from kgfe.features.fitted_state import FittedState


def to_sql(
    state: FittedState,
    columns: list[str],
    entries: Entries,
    dialect: str,
    table: str,
    related: Mapping[str, str] | None,
) -> str:
    dialect = str(dialect).lower().replace("postgresql", "postgres")
    if dialect not in DIALECTS:
        hint = suggestion(dialect, DIALECTS) or f" Choose from {', '.join(DIALECTS)}."
        raise InputError(f"There is no SQL dialect {dialect!r}.{hint}")
    writer = MainReader(state, [*columns, *state.formulas], dialect, entries)
    if dialect not in ("postgres", "snowflake"):
        _refuse_twins(writer, columns)
    new = {name: writer.feature(formula) for name, formula in state.formulas.items()}
    source = table_named(writer, str(table))
    # A lateral subquery has one row, so a window in it would see no other.
    if DIALECTS[dialect].whole_row and not (state.history or state.links):
        query = _lateral(writer, source, new)
    else:
        names = _related_names(state, str(table), related)
        query = _chained(writer, source, {n: table_named(writer, names[n]) for n in names}, new)
    _mend(query, dialect)
    text = query.sql(dialect, pretty=True, max_text_width=100, copy=False)
    text = stamped(text, state.formulas, "--")
    if (longest := DIALECTS[dialect].longest) and len(text) > longest:
        raise InputError(
            f"The query has {len(text):,} characters, and {dialect} takes {longest:,}. Export "
            "fewer features at a time, or leave out those on columns with many categories."
        )
    return text


def _related_names(state: FittedState, table: str, given: Mapping[str, str] | None) -> dict:
    """What the database calls each related table."""
    given = {} if given is None else given
    if not isinstance(given, Mapping) or not all(isinstance(each, str) for each in given.values()):
        raise InputError('related maps tables to their names, as in {"payments": "risk.payments"}.')
    for name in given:
        if name not in state.links and (hint := suggestion(name, state.links.keys() - given)):
            raise InputError(f"The features read no table {name!r}.{hint}")
        if name in state.links and state.links[name].own:
            raise InputError(f"The query finds the earlier rows in {table!r}, so put them there.")
    return {
        name: table if link.own else given.get(name, name) for name, link in state.links.items()
    }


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


def _chained(writer: MainReader, source: Sql, related: dict[str, Sql], new: dict[str, Sql]) -> Sql:
    """Each step is a common table that adds its columns. The last leaves them out again."""
    tables = CommonTables(writer, [each.name for each in (source, *related.values())])
    before, after = writer.steps[: writer.floor], writer.steps[writer.floor :]
    helpers = [name for step in writer.steps for name in step]
    helpers += [name for join in writer.joins.values() for name in join.results]
    own: Sql = exp.Star(except_=list(map(writer.column, helpers)))
    if whole_row := DIALECTS[writer.dialect].whole_row:
        source.set("alias", exp.TableAlias(this=exp.to_identifier("_source")))
        packed, own = (sqlglot.select(x, dialect=writer.dialect).selects[0] for x in whole_row)
        before.insert(0, {"_whole_row": packed})
    source = tables.chain("step", source, before)
    if writer.joins:
        joined = select([exp.Star()], source)
        for name, join in writer.joins.items():
            joined.append("joins", join.clause(tables, source, related[name]))
        source = tables.add("joined", joined)
    source = tables.chain("step", source, after)
    return tables.ahead_of(select([own, *writer.listed(new)], source))


def _lateral(writer: SqlWriter, source: Sql, new: dict[str, Sql]) -> Sql:
    """Each step is a lateral subquery of one row."""
    source.set("alias", exp.TableAlias(this=exp.to_identifier("source")))
    query = select([exp.column(exp.Star(), "source"), *writer.listed(new)], source)
    for number, step in enumerate(writer.steps, 1):
        row = exp.Select(expressions=writer.listed(step))
        if writer.dialect == "postgres":
            row = row.offset(0, copy=False)  # or the planner copies each step into all its uses
        alias = exp.TableAlias(this=exp.to_identifier(f"step_{number}"))
        query.append("joins", exp.Join(this=exp.Lateral(this=exp.Subquery(this=row), alias=alias)))
    return query
