"""Related tables as the user gives them: their checks, their links and their sorted events."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from kgfe.engine.events import Events
from kgfe.engine.target import per_row
from kgfe.engine.timeline import Timeline, ticks
from kgfe.errors import InputError
from kgfe.features.cell_values import blanked
from kgfe.features.column_source import require_columns
from kgfe.features.fitted_table import FittedTable
from kgfe.features.input_columns import Input, learn_input
from kgfe.formula import Table
from kgfe.formula.links import Link, Span
from kgfe.tables.dates import numeric_format
from kgfe.tables.frames import as_frame, in_memory, names_of
from kgfe.tables.offsets import split_offsets

TABLE_NAME = re.compile(r"[^\W\d]\w*")
SECONDS_A_DAY = 86_400.0
ZONE_SAMPLE = 1000
BLOCK_ROWS = 500_000


@dataclass(frozen=True, eq=False)
class Related:
    """A table of events behind the main one, or a lookup table.

    Parameters
    ----------
    data : DataFrame
        In pandas, Polars, Arrow or Dask.
    on : str, list or mapping, optional
        The key that both tables have, or a mapping from the main table's name for it to this
        one's. With none, all rows share one series.
    time : str, optional
        When each event happened: a timestamp or a number. With none, it is a lookup table.
    columns : mapping or path, optional
        What each column means. Of a long table, what each item means.
    long : [item, value], optional
        For a table in long form: the column that names a measurement, and the one that holds it.
    delay : str or number, optional
        How late an event becomes known, such as "3 days".
    all_known : bool, default False
        Your word that every row was known before every cut-off. A table with repeated keys and no
        time needs it.

    Examples
    --------
    >>> import kgfe
    >>> loans = pd.DataFrame({"account": [1, 2], "day": [10, 10]})
    >>> paid = pd.DataFrame({"account": [1, 1, 1], "day": [4, 9, 10], "amount": [20, 30, 99]})
    >>> related = {"payments": Related(paid, on="account", time="day")}
    >>> features = kgfe.FeatureSet("sum_over(payments.amount, 7)", related=related, time="day")
    >>> features.fit(loans).compute(loans).iloc[:, 0].tolist()
    [50.0, 0.0]
    """

    data: Any = field(repr=False)
    on: str | Sequence[str] | Mapping[str, str] | None = None
    time: str | None = None
    _: KW_ONLY
    columns: Any = field(default=None, repr=False)
    long: Sequence[str] | None = None
    delay: Any = None
    all_known: bool = False

    def __deepcopy__(self, memo: Any) -> "Related":
        return self  # scikit-learn's `clone` would copy every event


def related_tables(related: Any, names: Sequence[str]) -> dict[str, Related]:
    """The user's `related`, checked. `names` are the main table's columns."""
    if related is None:
        return {}
    if not isinstance(related, Mapping) or not all(
        type(each) is Related for each in related.values()
    ):
        raise InputError('related maps names to tables, as in {"payments": kgfe.Related(...)}.')
    for table in related:
        if not (isinstance(table, str) and TABLE_NAME.fullmatch(table)):
            raise InputError(f"Name a related table in letters, digits and _, not {table!r}.")
        if twin := next((name for name in names if name.startswith(f"{table}.")), None):
            raise InputError(f"The column {twin!r} would be taken for one of {table!r}. Rename it.")
    return dict(related)


def earlier_rows(
    main: pd.DataFrame, history: Any, time: str | None, y: Any, target: str | None
) -> Related:
    """The table's own rows as a related table, with `y` if it has a `target` name."""
    if time is None:
        raise InputError("history needs `time`, which says which rows are earlier.")
    if target is not None:
        main = main.assign(**{target: per_row(y, len(main), "The target")})
    return Related(main, None if history is True else history, str(time))


def link_of(
    name: str, related: Related, main: pd.DataFrame, cutoff: str | None, dated: bool
) -> Link:
    """How the table joins the main one. The unit of a clock of numbers is left open."""
    on = related.on
    pairs = on if isinstance(on, Mapping) else {each: each for each in _names(on)}
    long = _names(related.long)
    if related.long is not None and len(set(long)) != 2:
        raise InputError(f"The `long` of {name!r} names two columns: the item, and its value.")
    own = names_of(in_memory(related.data)) if long else []
    link = Link(
        tuple(map(str, pairs)),
        tuple(map(str, pairs.values())),
        long=(long[0], long[1]) if long else None,
        plain=tuple(name for name in own if name not in long),
        lookup=related.time is None and not related.all_known,
    )
    require_columns(link.on, main, "The main table")
    if related.time is None:
        if not link.on or related.delay is not None or (long and link.lookup):
            what = (
                "A delay" if link.on and not long else "A long table" if link.on else "One series"
            )
            raise InputError(f"{what} needs a time, and {name!r} has none. Give its `time`.")
        return link
    if cutoff is None:
        raise InputError(
            f"{name!r} has times, so each row needs a cut-off. Name its column in `time`."
        )
    require_columns([cutoff], main, "The main table")
    link = replace(link, time=str(related.time), cutoff=cutoff, dated=dated)
    return replace(link, seconds=SECONDS_A_DAY if dated else None, delay=lateness(related.delay))


def lateness(stated: Any) -> str | float | None:
    """A delay or a horizon in a form that can be saved."""
    if stated is None:
        return None
    span = Span.of(stated)
    if span.unit in ("events", "all"):
        raise InputError(f"A delay or a horizon is a length of time, not {stated!r}.")
    if isinstance(stated, str):
        return stated
    return (
        span.amount if span.unit == "ticks" else f"{span.amount:f}".rstrip("0").rstrip(".") + " s"
    )


def clock_of(column: pd.Series) -> Input:
    """How a column of times is written."""
    read = learn_input(column, False, True, numeric_format(column, least=1), None)
    if read.kind not in ("date", "number", "duration"):
        raise InputError(f"The time column {column.name!r} holds neither dates nor numbers.")
    return read


def open_events(
    name: str,
    link: Link,
    data: Any,
    cutoffs: Input | None,
    read: Callable[[pd.DataFrame], Table],
    clock: Input | None = None,
) -> Events:
    """Sorts a table's events. `cutoffs` and `clock` say how each side writes its times."""
    frame, table = as_frame(data), f"The table {name!r}"
    require_columns([*link.keys, *filter(None, [link.time]), *(link.long or ())], frame, table)
    times = np.zeros(len(frame))
    if link.time is not None and len(frame):
        assert cutoffs is not None
        column = frame[link.time].rename(f"{name}.{link.time}")
        if clock is not None:
            require_zone_of_fit(column, clock)
        if clock is None or column.dtype.kind == "M":
            clock = clock_of(column)
        _check_clocks(column.name, clock, link, cutoffs)
        for start in range(0, len(frame), BLOCK_ROWS):  # which needs far less memory
            block = FittedTable(
                column.iloc[start : start + BLOCK_ROWS].to_frame(), {column.name: clock}
            )
            times[start : start + BLOCK_ROWS] = ticks(block.numbers(column.name), link)
        if missing := int(np.isnan(times).sum()):
            raise InputError(
                f"{table} has no {link.time!r} in {missing:,} rows, so it is not known who may see "
                "them. Drop those rows, or give them a time."
            )
    timeline = Timeline.of(name, link, frame, times)
    if link.lookup and len(timeline.order) > len(timeline.keys):
        repeated = timeline.keys[np.diff(timeline.firsts).argmax()]
        raise InputError(
            f"{table} has no time, and several rows for the key {repeated}. Give its `time`, or "
            "keep one row for each key. If every row was known before every cut-off, say so with "
            "all_known."
        )
    return Events(name, link, frame, timeline, read)


def _check_clocks(name: str, clock: Input, link: Link, cutoffs: Input) -> None:
    kinds = {"date": "timestamps", "number": "numbers", "duration": "durations"}
    if clock.kind != cutoffs.kind:
        raise InputError(
            f"{name} holds {kinds[clock.kind]} and the cut-off {link.cutoff!r} holds "
            f"{kinds.get(cutoffs.kind, 'text')}. Give both the same kind of time."
        )
    if (clock.zone is None) != (cutoffs.zone is None):
        zoned, plain = (link.cutoff, name) if clock.zone is None else (name, link.cutoff)
        raise InputError(
            f"{zoned} has a time zone and {plain} has none, so their order is unknown. Give both "
            "a zone, or neither."
        )


def require_zone_of_fit(column: pd.Series, read: Input) -> None:
    """Later times must have a zone if those at fit had one, and none if they had none."""
    some = blanked(column.iloc[:: 1 + len(column) // ZONE_SAMPLE], read.words).dropna()
    if read.kind != "date" or some.empty:
        return
    if (has_zone := bool(pd.notna(split_offsets(some)[1]).any())) != (read.zone is not None):
        now, then = ("a", "none") if has_zone else ("no", "one")
        raise InputError(
            f"{column.name} has {now} time zone and had {then} at fit, so the order of events and "
            "cut-offs is unknown. Write times as they were at fit."
        )


def _names(stated: Any) -> list[str]:
    if stated is None:
        return []
    return list(map(str, stated)) if isinstance(stated, list | tuple) else [str(stated)]
