"""Suggests how a related table joins the main one, from the names and values of their columns."""

import re
from dataclasses import dataclass

import pandas as pd

from kgfe.tables.dtypes import with_dates
from kgfe.tables.reading import name_key

SAMPLE_ROWS = 20_000
MIN_FOUND = 0.3
"""The share of a table's keys that must stand in the main one, unless the names agree."""
MANY_KEYS = 20
MAX_ITEMS = 500
TIME_WORDS = {"time", "date", "day", "days", "hour", "hours", "minute", "minutes", "cycle", "week"}
VALUE_WORDS = {"value", "val", "valuenum", "result", "reading", "measurement"}
ITEM_WORDS = {"item", "parameter", "variable", "measure", "test", "name", "label", "sensor", "code"}


@dataclass(frozen=True)
class Join:
    """A suggestion, in the terms of `Related`. A field is empty if nothing suggests itself."""

    on: dict[str, str]
    time: str | None
    cutoff: str | None
    """The main table's time column."""
    long: tuple[str, str] | None


def suggest_join(main: pd.DataFrame, related: pd.DataFrame, cutoff: str | None = None) -> Join:
    """Suggests the key, the times, and the item and value of a table in long form.

    A table with a date is taken for events, since a lookup would let rows see their future.

    Parameters
    ----------
    main, related : DataFrame
        The main table without its target, and the other one.
    cutoff : str, optional
        The main table's time column, if it is known.

    Examples
    --------
    >>> loans = pd.DataFrame({"account": ["a", "b"], "applied": ["2024-03-01", "2024-04-01"]})
    >>> paid = pd.DataFrame({"acct": ["a", "a", "b"], "paid_at": ["2024-01-31"] * 3})
    >>> suggest_join(loans, paid)
    Join(on={'account': 'acct'}, time='paid_at', cutoff='applied', long=None)
    """
    ours, theirs = (with_dates(_sample(frame))[0] for frame in (main, related))
    cutoff = cutoff or _time(ours, None)
    time = _time(theirs, ours[cutoff] if cutoff else None)
    keys = {name: _keys(main[name]) for name in main if name != cutoff}
    others = {name: _keys(theirs[name]) for name in theirs if name != time}
    scores = {
        (name, other): _likeness(name, keys[name], other, others[other])
        for name in keys
        for other in others
    }
    best = max(scores, key=scores.__getitem__, default=None)
    on = dict([best]) if best and scores[best] > (0, 0) else {}
    rest = theirs.drop(columns=[*on.values(), *filter(None, [time])])
    return Join(on, time, cutoff if time else None, _long(rest) if time else None)


def _sample(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[:: 1 + len(frame) // SAMPLE_ROWS]


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _time(frame: pd.DataFrame, like: pd.Series | None) -> str | None:
    """A date, or else a number that is named as a time. It is of the kind of `like`."""
    dates = [name for name in frame if frame[name].dtype.kind == "M"]
    numbers = [n for n in frame if frame[n].dtype.kind in "iuf"]
    numbers = [n for n in numbers if _words(n) & TIME_WORDS or n == getattr(like, "name", None)]
    names = dates or numbers if like is None else dates if like.dtype.kind == "M" else numbers
    # A date of birth is no time of an event, and a date that some rows lack cannot be one.
    return min(names, key=lambda n: (frame[n].isna().any(), "birth" in _words(n)), default=None)


def _keys(column: pd.Series) -> pd.Index:
    """Its distinct values, or none if they cannot be keys."""
    values = pd.Index(column.dropna().unique())
    is_amount = values.dtype.kind == "f" and bool((values % 1).any())
    return values[:0] if is_amount or values.dtype.kind in "bMm" else values


def _likeness(name: str, keys: pd.Index, other: str, found: pd.Index) -> tuple[float, int]:
    """Higher for a likelier pair: by their names and their shared values, then by how many."""
    if not (len(keys) and len(found)) or (keys.dtype.kind in "iuf") != (found.dtype.kind in "iuf"):
        return 0, 0
    shared = int(found.isin(keys).sum())
    share = shared / min(len(keys), len(found))
    words, others = _words(name), _words(other)
    named = max(name_key(name) == name_key(other), len(words & others) / (len(words | others) or 1))
    if not shared or (share < MIN_FOUND and named < 1):
        return 0, 0
    # Any two columns of small counts share their values.
    telling = 1.0 if keys.dtype.kind not in "iuf" else 0.5
    return round((named + telling * share) * min(shared / MANY_KEYS, 1), 2), shared


def _long(frame: pd.DataFrame) -> tuple[str, str] | None:
    values = [n for n in frame if _words(n) <= VALUE_WORDS and frame[n].dtype.kind in "iuf"]
    items = [n for n in frame if frame[n].dtype.kind == "O" and frame[n].nunique() <= MAX_ITEMS]
    items = [name for name in items if _words(name) & ITEM_WORDS or frame.shape[1] == 2]
    return (items[0], values[0]) if items and values else None
