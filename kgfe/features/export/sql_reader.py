"""Reads the columns of one table in SQL: as operands, and as the keys and times of a join."""

from kgfe.errors import InputError
from kgfe.features.export import sql_columns
from kgfe.features.export.sql_dialects import DIALECTS, Sql
from kgfe.features.export.sql_writer import SqlWriter
from kgfe.features.feature import name_for
from kgfe.features.fitted_state import FittedState
from kgfe.formula import Column

# A decimal holds a long code exactly, and 7 matches 7.0, as text too.
JOIN_KEYS = {
    "text": f"NULLIF({sql_columns.TRIMMED}, '')",
    "number": "CAST({x} AS DECIMAL(38, 9))",
    "flag": "CAST({x} AS INT)",
}


class ColumnReader(SqlWriter):
    """Adds how each column of the table is read."""

    def __init__(self, state: FittedState, taken: list[str], dialect: str) -> None:
        super().__init__(state, taken, dialect)
        self._times: dict[str, sql_columns.Times] = {}

    def cell(self, name: str) -> Sql:
        """The column as the table stores it."""
        self._reading = name_for(Column(name))[:36]
        return self.column(name)

    def read(self, name: str, how: str) -> Sql:
        read = self.state.inputs[name]
        if read.kind in ("date", "duration"):
            ticks = self.double(self.microseconds(name, how))
            if how != "keys":
                return self.fill("{x} / 864e8", x=ticks)
            seconds = self.bind(self.fill("{x} / 1e6", x=ticks), "seconds")
            return self.fill(sql_columns.DATE_LABEL, x=seconds)
        column = self.cell(name)
        if how != "keys":
            return sql_columns.numbers(self, column, read)
        if read.legacy:
            return sql_columns.legacy_keys(self, column, read)
        if read.kind == "text":
            return sql_columns.text_keys(self, column, read)
        return sql_columns.number_keys(self, column, self.write(Column(name), "numbers"), read)

    def microseconds(self, name: str, how: str) -> Sql:
        """Of a duration, or since 1970."""
        column, read = self.cell(name), self.state.inputs[name]
        if read.kind == "duration":
            if how == "keys" or not (template := DIALECTS[self.dialect].duration):
                raise InputError(f"Give the duration {name!r} as a number to export it to SQL.")
            return self.fill(template, self.dialect, x=column)
        if name not in self._times:
            self._times[name] = sql_columns.times(self, column, read)
        return (self._times[name].utc if how == "numbers" else self._times[name].clock).copy()

    def moment(self, name: str) -> Sql:
        """A time on the clock of windows: whole microseconds, or the number that it is."""
        if self.state.inputs[name].kind == "number":
            return self.write(Column(name), "numbers")
        return self.fill("CAST({x} AS BIGINT)", x=self.microseconds(name, "numbers"))

    def key(self, name: str, like: str) -> Sql:
        """A column by which tables are joined, read `like` the related table's."""
        template = JOIN_KEYS.get(self.state.inputs[like].kind, "")
        if (wanted := (Column(name), template)) not in self._written:
            code = self.fill(template, x=self.cell(name)) if template else self.moment(name)
            self._written[wanted] = self.bind(code, f"{name_for(Column(name))}_key")
        return self._written[wanted].copy()
