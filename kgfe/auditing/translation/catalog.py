"""The columns that a source may read: their names, their entries, and which is the target."""

import math
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal, NamedTuple

from kgfe.auditing.foreign_functions import words
from kgfe.discriminator.algebra.quantity import Quantity
from kgfe.discriminator.algebra.unit_rules import Algebra
from kgfe.formula import Column, Node, columns_of
from kgfe.formula.links import EARLIER
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import ground
from kgfe.knowledge.grounding.declarations import Entries, Entry
from kgfe.knowledge.grounding.words import uncamel

UNKNOWN_ENTRY = dict.fromkeys(["role", "unit", "concept"], "unknown")
ROWS = "(rows)"
MISSPELT, MISSPELT_KEY = 0.75, 0.9
"""How alike two names must be. Keys often go undescribed, and resemble each other."""

_TARGET_NAME = re.compile(
    r"y|target|label|outcome|default_flag|(is_)?(bad|defaulted|churn|churned|fraud)(_flag)?", re.I
)
_SAYS_TARGET = re.compile(
    r"^(the )?(model'?s? |prediction )?(target|label|outcome)( variable)?\s*($|[:,;.(–-])"
    r"|\((the )?(model'?s? |prediction )?(target|label|outcome)\)",
    re.I,
)
_PLAIN_WORDS = words(
    """the and for was this that which when its with from key date day time raw stg src dim fct fact
    data table csv log history next within flag else made"""
)


class Leak(NamedTuple):
    """Why a leaf stands for something that is not known when a prediction is made."""

    reason: str
    remedy: str | None = None
    kind: Literal["rows", "next date", "open window", "column"] = "rows"
    ahead: float = math.inf
    """How many rows after its own a window reads, if a shift can make up for them."""


class Catalog:
    """Turns the names in a source into leaves, and keeps the facts that hold of those."""

    def __init__(
        self,
        entries: Entries,
        names: Iterable[str],
        graph: KnowledgeGraph,
    ) -> None:
        self.entries: Entries = {}
        self.graph = graph
        self.target: str | None = None
        self.time: str | None = None
        self.stated: dict[str, str] = {}
        """The facts of reasoner/facts.ttl that hold of some leaves."""
        self.made_up: dict[str, Entry | None] = {}
        """Leaves that are no column. One without an entry stands for something unknown."""
        self.leaks: dict[str, Leak] = {}
        self.meant: dict[str, str] = {}
        """For each misspelt name, the likely one."""
        self.qualifies = False
        """Whether undescribed columns of one name in two tables are kept apart."""
        self.known: dict[str, None] = {}
        self._said_targets: set[str] = set()
        self._tables: dict[str, list[str]] = {}
        """The columns that are described for one table, by its name."""
        self._folded: dict[str, list[str]] = {}
        self._grounding = Grounding(graph, {})
        self._algebra = Algebra(self._grounding)
        for name, entry in entries.items():
            self.describe(name, entry)
        for name in names:
            self._add(name)

    def describe(self, name: str, entry: Entry) -> None:
        """Adds an entry, under whatever is already stated of the column."""
        self.entries[name] = entry | self.entries.get(name, {})
        self._add(name)
        self.mention(name, entry)
        if self._grounding.columns.pop(name, None):
            self._algebra = Algebra(self._grounding)

    def mention(self, name: str, entry: Entry) -> None:
        """Notes the description of a column that code defines, which may be the target."""
        if _SAYS_TARGET.search(entry.get("description", "")):
            self._said_targets.add(bare_name(name))

    def _add(self, name: str) -> None:
        if name not in self.known:
            self.known[name] = None
            self._tables.setdefault(table_of(name).lower(), []).append(name)
            self._folded.setdefault(bare_name(name).lower(), []).append(name)

    def find(self, name: str, table: str = "", *, own: bool = False) -> str | None:
        """The known column that a name means. With `own`, only one that names this table."""
        table = table.lower()
        alike = self.alike(name)
        ours = [each for each in alike if each.lower() == f"{table}.{name.lower()}"]
        if ours or own:
            return next(iter(ours), None)
        if name in self.known:
            return name
        same = [each for each in alike if each.lower() == name.lower()]
        if same or self.qualifies or "." in name:
            return next(iter(same), None)
        related = [each for each in alike if each.rpartition(".")[0].lower() in table]
        return next(iter(related or alike), None) if len(related or alike) == 1 else None

    def column(self, name: str, table: str = "") -> Column:
        if not table and name not in self.known and name.startswith(f"{EARLIER}."):
            return self.earlier(self.column(name.partition(".")[2]))
        found = self.find(name, table) or (f"{table}.{name}" if table and self.qualifies else name)
        if self.is_target(found):
            self.stated[found] = "Target"
        return Column(found)

    def is_target(self, name: str) -> bool:
        if self.target is None:
            return False
        return self.target.lower() in (name.lower(), bare_name(name).lower())

    def guess_target(self) -> str | None:
        """The one column whose name or description says that it is the target."""
        found = self._said_targets or set(filter(_TARGET_NAME.fullmatch, self.own_names))
        return min(found) if len(found) == 1 else None

    def alike(self, name: str) -> list[str]:
        """The known columns that have this name, in whatever table."""
        return self._folded.get(bare_name(name).lower(), [])

    def of_table(self, table: str) -> list[str]:
        """The columns that are described under the table's name."""
        return self._tables.get(f"{table.rstrip('.').lower()}.", []) if table else []

    def suggests(self, name: str, table: str) -> bool:
        """Whether the column's name or description has the noun that the table is named by."""
        nouns = [found for word in table.split("_") if (found := stems(word))]
        return bool(nouns and nouns[-1] & stems(self.words(name)))

    def words(self, name: str) -> str:
        """The column's name and the start of its description, as plain words."""
        description = self.entries.get(name, {}).get("description", "")
        start = re.split(r"[,;(.]| (?:before|after|since|than) ", description)[0]
        return re.sub(r"[\W_]+", " ", f"{uncamel(bare_name(name))} {start}").lower()

    def earlier(self, column: Column) -> Column:
        """A leaf for the column's values in earlier rows, or in other folds."""
        own = self.entries.get(column.name, {} if not self.known else {"role": "measure"})
        entry = {"description": bare_name(column.name)} | own | {"exclude": False}
        return self.make_up(f"{EARLIER}.{column.name}", entry)

    def any_row(self) -> Column:
        """A leaf that every row has, by which rows are counted."""
        return self.make_up(ROWS, {"role": "identifier"})

    @property
    def own_names(self) -> list[str]:
        return list(dict.fromkeys(map(bare_name, self.known)))

    def make_up(self, name: str, entry: Entry | None = None, fact: str | None = None) -> Column:
        self.made_up[name] = entry
        if fact:
            self.stated[name] = fact
        return Column(name)

    def is_described(self, name: str) -> bool:
        return (
            bool(self.made_up[name])
            if name in self.made_up
            else name in self.known or not self.known
        )

    def check_spelling(self, name: str, others: Iterable[str], cutoff: float) -> bool:
        """Whether the name is a misspelling of one of the others. If so, that is recorded."""
        by_lower = {bare_name(other).lower(): bare_name(other) for other in others}
        word = bare_name(name).lower()
        for close in get_close_matches(word, by_lower, cutoff=cutoff):
            if re.sub(r"\d", "", close) != re.sub(r"\d", "", word):
                self.stated[name], self.meant[name] = "Misspelt", by_lower[close]
                return True
        return False

    def quantity(self, node: Node) -> Quantity:
        """A first reading of a formula, for a choice that turns on whether it is a date or code."""
        for name in columns_of(node):
            entry = self.made_up.get(name, self.entries.get(name, {}))
            if name not in self._grounding.columns and entry is not None:
                self._grounding.columns.update(ground(None, {name: entry}, self.graph).columns)
        return self._algebra.quantity(node)

    def role(self, node: Node) -> str:
        return self.quantity(node).role

    def entries_for(self, names: Iterable[str]) -> Mapping[str, Entry]:
        """Entries for the leaves that are not known. They are read as headers only if none is."""
        unknown = {**UNKNOWN_ENTRY, "guessed": list(UNKNOWN_ENTRY)} if self.known else {}
        found = {name: self.made_up.get(name, unknown) for name in names if name not in self.known}
        return {name: entry for name, entry in found.items() if entry is not None}


@lru_cache(maxsize=20_000)
def stems(text: str) -> frozenset[str]:
    """The starts of the words that carry meaning, so that "claims" meets "claimed"."""
    kept = set(re.findall(r"[a-z]{3,}", text.lower())).difference(_PLAIN_WORDS)
    return frozenset(re.sub(r"(?<=...)(ies|ing|ed|es|e|s|y)$", "", word)[:6] for word in kept)


def table_of(name: str) -> str:
    return name.removesuffix(bare_name(name))


def bare_name(name: str) -> str:
    """The column's own name, without its table's."""
    return re.sub(r"^(?:[^\W\d]\w*\.)+(?=\w)", "", name)
