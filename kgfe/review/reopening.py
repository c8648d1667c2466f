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
from kgfe.features.histories import as_found, later_history
from kgfe.features.related import clock_of, require
from kgfe.formula.links import Link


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
    """The tables at hand, read as a search reads them. Own history is that of `table` alone.

    One that no feature reads may be absent.
    """
    if not isinstance(given := {} if related is None else related, Mapping):
        raise InputError('related maps names to tables, as in {"payments": frame}.')
    links, state, held = links_of(feature_set), feature_set.state_, feature_set.events_
    if given and not links:
        raise InputError("The set was made without related tables, so it cannot read any.")
    own = {name: with_target(table, link, y) for name, link in links.items() if link.own}
    at_hand = {*given, *own, *state.links, *(held.tables if held else ())}
    if not (links := {name: link for name, link in links.items() if name in at_hand}):
        return None
    cutoffs = list({link.cutoff for link in links.values() if link.cutoff})
    require([*keys_of(links), *cutoffs], table, "The main table")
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


def _link(recorded: Mapping[str, Any]) -> Link:
    known: dict[str, Any] = {f.name: recorded[f.name] for f in fields(Link) if f.name in recorded}
    known |= {key: tuple(each) for key, each in known.items() if isinstance(each, list)}
    return Link(**known)
