"""The related tables and earlier rows of a set's run, opened again."""

import copy
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from kgfe.engine.events import RelatedTables
from kgfe.engine.run_record import RunRecord
from kgfe.engine.target import per_row
from kgfe.errors import InputError
from kgfe.features import FeatureSet
from kgfe.features.column_source import require_columns
from kgfe.features.histories import as_found, later_history, once_each
from kgfe.features.related import Related, clock_of
from kgfe.formula.links import EARLIER, Link
from kgfe.tables.frames import as_frame


def links_of(feature_set: FeatureSet) -> dict[str, Link]:
    """How each related table is joined, also if no feature reads it."""
    recorded = {
        name: _link(each) for name, each in RunRecord.read(feature_set.run_).related.items()
    }
    held = feature_set.events_.links if feature_set.events_ else {}
    return recorded | held | feature_set.state_.links


def keys_of(links: Mapping[str, Link]) -> list[str]:
    """The main table's columns by which related rows are found."""
    return list(dict.fromkeys(key for link in links.values() for key in link.on))


def reopened(
    feature_set: FeatureSet, table: pd.DataFrame, y: Any, related: Any
) -> RelatedTables | None:
    """The tables at hand, read as a search reads them. One that no feature reads may be absent.

    Own history is `table` and any `earlier` rows given. Those of `fit` may include a holdout's.
    """
    if not isinstance(given := {} if related is None else related, Mapping):
        raise InputError('related maps names to tables, as in {"payments": frame}.')
    links, state, held = links_of(feature_set), feature_set.state_, feature_set.events_
    if given and not links:
        raise InputError("The set was made without related tables, so it cannot read any.")
    own = {n: _own_rows(table, to, y, given.get(n)) for n, to in links.items() if to.own}
    at_hand = {*given, *own, *state.links, *(held.tables if held else ())}
    if not (links := {name: link for name, link in links.items() if name in at_hand}):
        return None
    cutoffs = list({link.cutoff for link in links.values() if link.cutoff})
    require_columns([*keys_of(links), *cutoffs], table, "The main table")
    inputs = {name: clock_of(table[name]) for name in cutoffs if name not in state.inputs}
    found = later_history(
        links, inputs | state.inputs, feature_set.columns_, held, {**given, **own}, None
    )
    return replace(found, tables={n: replace(e, read=as_found) for n, e in found.tables.items()})


def with_history(feature_set: FeatureSet, events: RelatedTables | None) -> FeatureSet:
    """A shallow copy that holds these events in place of those of `fit`."""
    other = copy.copy(feature_set)
    other.events_ = events
    return other


def with_target(table: pd.DataFrame, link: Link | None, y: Any) -> pd.DataFrame:
    """The table with its target under the name that own history reads, if it reads one."""
    if link is None or link.target is None:
        return table
    return table.assign(**{link.target: per_row(y, len(table), "The target").array})


def _own_rows(table: pd.DataFrame, link: Link, y: Any, earlier: Any) -> pd.DataFrame:
    rows = with_target(table, link, y)
    if earlier is None:
        return rows
    before = as_frame(earlier.data if isinstance(earlier, Related) else earlier)
    require_columns([*link.keys, str(link.time)], before, f"The table {EARLIER!r}")
    return once_each(pd.concat([before.filter(rows.columns), rows], keys=[False, True]), link)


def _link(recorded: Mapping[str, Any]) -> Link:
    known: dict[str, Any] = {f.name: recorded[f.name] for f in fields(Link) if f.name in recorded}
    known |= {key: tuple(each) for key, each in known.items() if isinstance(each, list)}
    return Link(**known)
