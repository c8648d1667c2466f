"""A table as code sees it: the columns that the code defined, and those that it never lists."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from kgfe.auditing.translation.builder import Builder
from kgfe.auditing.translation.lineage import Language, Note, Value
from kgfe.auditing.translation.row_sets import RowSet, picking_notes

OWN, LIKELY, KNOWN, ANY = CERTAINTIES = range(4)
"""How sure it must be that a table has a column.

It is described under that table's name, in words that name the table, at all, or not.
"""
Lookup = Callable[[str, int], Value | None]


@dataclass
class Relation:
    columns: dict[str, Value] = field(default_factory=dict)
    others: Lookup | None = None
    """Finds a column that is not listed. None if the list is whole."""
    rows: RowSet = field(default_factory=RowSet)

    @classmethod
    def source(cls, build: Builder, table: str = "") -> "Relation":
        """A table from outside the code, which may have any column."""

        def look_up(name: str, certainty: int) -> Value | None:
            found = certainty == ANY or build.catalog.find(name, table, own=certainty == OWN)
            if certainty == LIKELY and isinstance(found, str):
                found = found if build.catalog.suggests(found, table) else None
            return build.column(name, table) if found else None

        return cls({}, look_up, RowSet(table=table.lower()))

    @classmethod
    def unread(cls, build: Builder, construct: str) -> "Relation":
        """A table whose making is not followed, so that none of its columns is assessed."""
        unknown = build.unread(construct)
        return cls({}, lambda name, certainty: unknown if certainty == ANY else None)

    def find(self, name: str, certainty: int = ANY) -> Value | None:
        if name in self.columns or self.others is None:
            return self.columns.get(name)
        return self.others(name, certainty)

    def get(self, build: Builder, name: str) -> Value:
        return self.find(name) or build.absent(name, list(self.columns))

    def copy(self) -> "Relation":
        return replace(self, columns=dict(self.columns))

    def mapped(self, change: Callable[[Value], Value]) -> "Relation":
        """Each column changed, whenever it is read."""
        before = self.copy()
        columns = {name: change(value) for name, value in self.columns.items()}

        @cache
        def look_up(name: str, certainty: int) -> Value | None:
            return (found := before.find(name, certainty)) and change(found)

        return Relation(columns, look_up if self.others else None, self.rows)

    def without(self, names: Iterable[str]) -> "Relation":
        dropped = set(names)
        return replace(self, columns={n: v for n, v in self.columns.items() if n not in dropped})

    def renamed(self, build: Builder, names: Mapping[str, str]) -> "Relation":
        found = {new: value for old, new in names.items() if (value := self.find(old))}
        return replace(self, columns=self.without(names).columns | found)


def first_of(relations: Sequence[Relation], name: str, certainty: int = ANY) -> Value | None:
    """The column, from the table that is surest to have it."""
    for level in CERTAINTIES[: certainty + 1]:
        for relation in relations:
            if found := relation.find(name, level):
                return found
    return None


def side_by_side(relations: Sequence[Relation]) -> Relation:
    """The columns of all, as after a join. The first that has a name wins."""
    copies = [relation.copy() for relation in relations]
    columns: dict[str, Value] = {}
    for relation in copies:
        columns |= {name: value for name, value in relation.columns.items() if name not in columns}
    unlisted = [relation for relation in copies if relation.others]
    if len(unlisted) < 2:
        return Relation(columns, unlisted[0].others if unlisted else None, copies[0].rows)
    return Relation(columns, cache(lambda *asked: first_of(unlisted, *asked)), copies[0].rows)


def stacked(build: Builder, relations: Sequence[Relation]) -> Relation:
    """The rows of all, as after UNION. A column's parts must be in one unit."""
    parts = [relation.copy() for relation in relations]
    filters = frozenset[Note]().union(*[part.rows.filters for part in parts])

    @cache
    def look_up(name: str, certainty: int) -> Value | None:
        values = [found for part in parts if (found := part.find(name, certainty))]
        notes = [note for value in values for note in value.notes]
        different = {value.node: value for value in values}
        if len(different) < 2:
            return values[0].noting(*notes) if values else None
        # What put a row in its part also chose its value.
        whole = build.like("union", build.call("coalesce", *different.values()))
        whole = whole.noting(*notes, *picking_notes(build, filters))
        return build.define(name, whole, name, Language(), passed_on=True)

    names = dict.fromkeys(name for part in parts for name in part.columns)
    columns = {name: found for name in names if (found := look_up(name, ANY))}
    has_others = any(part.others for part in parts)
    return Relation(columns, look_up if has_others else None, parts[0].rows.where(filters))
