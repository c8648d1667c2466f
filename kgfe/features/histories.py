"""Opens all the related tables of a fit, and those that a fitted set is given later."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from joblib import effective_n_jobs
from narwhals.dependencies import is_dask_dataframe

from kgfe.engine.events import Events, RelatedTables, placed
from kgfe.engine.masks import Entries, has_mask
from kgfe.engine.timeline import ticks
from kgfe.errors import InputError, suggestion
from kgfe.features.column_source import require_columns
from kgfe.features.coverage import no_overlap
from kgfe.features.fitted_table import FittedTable
from kgfe.features.input_columns import Input
from kgfe.features.related import (
    Related,
    clock_of,
    earlier_rows,
    lateness,
    link_of,
    open_events,
    related_tables,
    require_zone_of_fit,
)
from kgfe.formula import Table
from kgfe.formula.links import EARLIER, Link, Span
from kgfe.knowledge.columns import Grounding
from kgfe.tables import frames
from kgfe.tables.dtypes import with_dates, with_numbers


def tables_of_fit(settings: Any, X: Any, y: Any, target: str | None) -> dict[str, Related]:
    """The `related` of a FeatureEngineer or a FeatureSet, and with `history`, X's own rows."""
    names = frames.names_of(X)
    tables = related_tables(settings.related, names)
    if settings.history in (None, False):
        return tables
    known = known_target(settings, names, y, target)
    own = earlier_rows(frames.as_frame(X), settings.history, settings.time, y, known)
    if more := tables.get(EARLIER):
        if more.on is not None or more.time is not None:
            raise InputError(f"With history, {EARLIER!r} names the table's own rows. Rename yours.")
        require_columns(names, before := frames.as_frame(more.data), f"The table {EARLIER!r}")
        link = replace(link_of(EARLIER, own, own.data, own.time, False), target=known)
        both = pd.concat([before.filter(own.data.columns), own.data], keys=[False, True])
        own = replace(own, data=once_each(both, link))
    return tables | related_tables({EARLIER: own}, names)


def known_target(settings: Any, names: Sequence[str], y: Any, target: str | None) -> str | None:
    """The name under which `history` reads earlier targets, if a horizon says when it may."""
    if settings.history in (None, False) or settings.horizon is None or y is None:
        return None
    return target if target and target not in names else "target" + "_" * ("target" in names)


def open_history(
    settings: Any, X: Any, y: Any, target: str | None, seconds: float | None
) -> RelatedTables | None:
    """Checks and sorts every table. `seconds` is the unit of a clock of numbers, if known."""
    if not (tables := tables_of_fit(settings, X, y, target)):
        return None
    names, cutoff = frames.names_of(X), None if settings.time is None else str(settings.time)
    header = pd.DataFrame(columns=names)
    wanted = {cutoff}.union(*(link_of(n, t, header, cutoff, False).on for n, t in tables.items()))
    main = frames.as_frame(frames.select(X, [at for at, n in enumerate(names) if n in wanted]))
    clock = clock_of(main[cutoff]) if cutoff is not None and cutoff in main else None
    rows = FittedTable(main, {cutoff: clock} if cutoff and clock else {})
    opened = {}
    for name, table in tables.items():
        link = link_of(name, table, main, cutoff, bool(clock and clock.kind != "number"))
        if link.time and not link.dated:
            link = replace(link, seconds=seconds)
        link = replace(link, own=name == EARLIER and settings.history not in (None, False))
        if link.own and (known := known_target(settings, names, y, target)):
            link = replace(link, target=known, horizon=lateness(settings.horizon))
        for late in filter(None, (link.delay, link.horizon)):
            link.length(Span.of(late))
        opened[name] = events = open_events(name, link, table.data, clock, as_found)
        _require_overlap(events, rows)
    return RelatedTables(opened, effective_n_jobs(getattr(settings, "n_jobs", -1)))


def clock_unit(grounding: Grounding, time: Any) -> float | None:
    """The seconds in one unit of a time column, if it has a unit of time."""
    unit = column.unit if (column := grounding.columns.get(str(time))) else None
    conversion = unit and unit.conversion_to(grounding.graph.unit("s"))
    return conversion[0] if conversion else None


def event_entries(related: Any, events: RelatedTables | None, main: Entries) -> dict[str, Any]:
    """The entries of the related tables' columns, under the names that formulas use."""
    from kgfe.knowledge.grounding import read_entries

    found: dict[str, Any] = {}
    for table, each in events.tables.items() if events else ():
        own = [name.partition(".")[2] for name in each.columns]
        if each.link.own:
            entries = {name: main[name] for name in own if name in main}
        else:
            try:
                described = related[table].columns
                known = None if each.link.long else list(each.frame)
                entries = read_entries(described, known)
            except InputError as error:
                raise error.in_file(table) from None
        found |= {f"{table}.{name}": entry for name, entry in entries.items()}
    return found


def as_found(frame: pd.DataFrame) -> Table:
    """Reads cells as a fit does, before any set has learnt how they are written."""
    return Table(with_dates(with_numbers(frame))[0])


def _require_overlap(events: Events, rows: Table) -> None:
    _, codes, cutoffs = placed(events, rows)
    firsts, times = events.timeline.firsts, events.timeline.times
    matched = firsts[codes + 1] > firsts[codes]
    if not (times[firsts[codes[matched]]] < cutoffs[matched]).any():
        raise no_overlap(events.name, events.link)


def as_fitted(events: Events, inputs: dict[str, Input], entries: Entries) -> Events:
    """The events, read as a fitted set reads them."""
    masks = {name: entries[name] for name in entries if has_mask(name, entries)}
    return replace(events, read=partial(FittedTable, inputs=inputs), entries=masks)


def later_history(
    links: Mapping[str, Link],
    inputs: dict[str, Input],
    entries: Entries,
    held: RelatedTables | None,
    given: Any,
    own: pd.DataFrame | None,
) -> RelatedTables:
    """The tables `given` to a fitted set, or else those `held` from fit.

    `own` has the rows to transform, if they are part of their own history.
    """
    given, opened = given_tables(given, links, held), {}
    for name, link in links.items():
        kept, data = held.tables.get(name) if held else None, given.get(name)
        if isinstance(data, list) and not data:
            data = pd.DataFrame(columns=columns_needed(name, link, inputs))
        elif is_dask_dataframe(data):
            data = narrowed(data, name, link, inputs)
        if link.own and own is not None:
            before = frames.as_frame(data) if data is not None else kept.frame if kept else None
            data = _with_own_rows(before, own, link, inputs)
        if data is not None:
            clocks = inputs.get(link.cutoff or ""), inputs.get(f"{name}.{link.time}")
            kept = open_events(name, link, data, clocks[0], Table, clocks[1])
        if kept is None:
            raise InputError(
                f"The features read the related table {name!r}, and a saved set holds no events.",
                f'Give them, as in related={{"{name}": frame}}, or with --related.',
            )
        opened[name] = as_fitted(kept, inputs, entries)
    return RelatedTables(opened, held.threads if held else effective_n_jobs(-1))


def given_tables(
    given: Any, links: Mapping[str, Link], held: RelatedTables | None
) -> dict[str, Any]:
    """The `related` of a fitted set, as frames. Tables that it does not read may be among them."""
    if not isinstance(given := {} if given is None else given, Mapping):
        raise InputError('related maps names to tables, as in {"payments": frame}.')
    lacking, tables = links.keys() - given.keys(), {}
    for name, table in given.items():
        is_stranger = name not in links and not (held and name in held.tables)
        hint = suggestion(name, lacking)
        # Or a misspelt name would leave the events of fit in place.
        if is_stranger and lacking and (hint or held):
            raise InputError(
                f"The features read no table {name!r}.{hint or f' They read {min(lacking)!r}.'}"
            )
        if isinstance(table, Related) and name in links and table.delay is not None:
            _require_same_delay(name, table.delay, links[name])
        if table is not None:
            tables[name] = table.data if isinstance(table, Related) else table
    return tables


def _require_same_delay(name: str, delay: Any, link: Link) -> None:
    if link.length(Span.of(delay)) != link.length(Span.of(link.delay or 0)):
        had = f"a delay of {link.delay}" if link.delay else "no delay"
        raise InputError(
            f"The features were fitted with {had} for {name!r}. Fit again to change it."
        )


def columns_read(name: str, inputs: Iterable[str]) -> list[str]:
    """The table's own names for those of its columns that a set reads."""
    return [each.partition(".")[2] for each in inputs if each.startswith(f"{name}.")]


def stored_in(name: str, link: Link) -> str:
    """The related table's column that holds what formulas call by this name."""
    own = name.partition(".")[2]
    return link.long[1] if link.long and link.is_item(own) else own


def columns_needed(name: str, link: Link, inputs: Iterable[str]) -> list[str]:
    """The columns that a related table must have."""
    read = [each for each in columns_read(name, inputs) if not link.is_item(each)]
    return list(dict.fromkeys([*link.keys, *filter(None, [link.time]), *(link.long or ()), *read]))


def narrowed(table: Any, name: str, link: Link, inputs: Iterable[str]) -> Any:
    """A related table with only the columns that a set reads."""
    names, needed = frames.names_of(table), columns_needed(name, link, inputs)
    require_columns(needed, names, f"The table {name!r}")
    return frames.select(table, [names.index(each) for each in needed])


def _with_own_rows(
    before: pd.DataFrame | None, own: pd.DataFrame, link: Link, inputs: dict[str, Input]
) -> pd.DataFrame:
    """The earlier rows and the new ones. A row in both counts once, and keeps a known target."""
    assert link.time is not None
    names = list(dict.fromkeys([*link.keys, link.time, *columns_read(EARLIER, inputs)]))
    if before is not None:
        require_columns(names, before, f"The table {EARLIER!r}")
    elif link.target in names and link.target not in own:
        raise InputError(
            f"The features read earlier values of {link.target!r}, and a saved set holds no rows.",
            f'Give that column too, or the earlier rows as related={{"{EARLIER}": frame}}.',
        )
    parts = [part.filter(names) for part in (before, own) if part is not None and len(part)]
    for at, part in enumerate(parts):
        require_zone_of_fit(part[link.time], inputs[link.time])
        times = ticks(FittedTable(part, inputs).numbers(link.time), link)
        if inputs[link.time].kind == "date":
            times = pd.to_datetime(times, unit="us", utc=inputs[link.time].zone is not None)
        elif link.dated:
            times = pd.to_timedelta(times, unit="us")
        parts[at] = part.assign(**{link.time: times}).dropna(subset=link.time)
    if len(parts) < 2:
        return parts[0].reindex(columns=names) if parts else pd.DataFrame(columns=names)
    return once_each(pd.concat(parts, keys=[False, True]), link)


def once_each(rows: pd.DataFrame, link: Link) -> pd.DataFrame:
    """Of an earlier row and a new one that are the same, keeps the new one, with a known target.

    The first level of the index says whether a row is new.
    """
    is_new, rows = rows.index.get_level_values(0).to_numpy(), rows.reset_index(drop=True)
    same = [*link.keys, link.time]
    if any(rows[is_new == part].duplicated(same).any() for part in (False, True)):
        same = [name for name in rows if name != link.target]
    row = rows.groupby(same, dropna=False, sort=False).ngroup()
    copy = row.groupby([row, is_new]).cumcount()
    if link.target in rows:
        rows[link.target] = rows[link.target].groupby([row, copy]).ffill()
    return rows[~pd.concat([row, copy], axis=1).duplicated(keep="last").to_numpy()]
