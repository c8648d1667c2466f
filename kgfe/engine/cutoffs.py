"""How the rows of a table with history are split: forward in time, or by entity."""

import numpy as np
import pandas as pd

from kgfe.engine.clock import times_of
from kgfe.engine.events import placed
from kgfe.engine.run_record import Structure
from kgfe.engine.structure import MANY_ENTITIES, entity_codes
from kgfe.formula import Table
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.grounding import ground

NEAR = 0.05
"""The share of the clock's range within which two times count as the same."""
MOST = 0.8


def history_structure(table: Table, grounding: Grounding, time: str, grouped: bool) -> Structure:
    """Folds go forward in time, unless all cut-offs are the same or each entity has its own clock.

    `grouped` says that the user gave groups, and so wants to predict for other entities.
    """
    keys = {link.on for link in table.events.links.values() if link.on and not link.lookup}
    counts = {on: len(table.frame[list(on)].drop_duplicates()) for on in sorted(keys)}
    entity: tuple[str, ...] = max(counts, key=counts.__getitem__, default=())
    key = entity[0] if len(entity) == 1 else None
    if not np.ptp(times_of(table, [time])):
        return Structure(entity, key=key, reason=f"every row has the same {time}")
    if entity and _restarts(table, grounding, time, entity, grouped):
        reason = f"{time} starts again with each {' and '.join(entity)}"
        return Structure(entity, key=key, reason=reason)
    # Later rows are of the same entities, so one that the words call a category stays an input.
    if key and grounding.columns[key].role == "category":
        in_words = ground(None, {key: grounding.columns[key].description}, grounding.graph)
        key = key if in_words.columns[key].role == "identifier" else None
    series = entity if counts.get(entity, 0) >= MANY_ENTITIES else ()
    return Structure(clock=(time,), key=key, series=series)


def _restarts(
    table: Table, grounding: Grounding, time: str, entity: tuple[str, ...], grouped: bool
) -> bool:
    """Whether a clock of numbers starts near zero for most entities, and ends apart for them."""
    events = next(each for each in table.events.tables.values() if each.link.on == entity)
    if table.holds_dates(time) or grounding.columns[time].role in ("time", "calendar"):
        return False
    rows, codes, _ = placed(events, table)
    spans = pd.Series(table.numbers(time)[rows]).groupby(entity_codes(table, entity)[rows])
    starts, ends = spans.min().to_numpy(), spans.max().to_numpy()
    if events.link.time and not events.link.dated:
        firsts = events.timeline.firsts
        codes = np.unique(codes[firsts[codes + 1] > firsts[codes]])
        starts = events.timeline.times[firsts[codes]]
    near = NEAR * (ends.max() - starts.min())
    together = (starts <= np.median(starts) + near).mean() >= MOST and abs(
        np.median(starts)
    ) <= 1 + near
    return bool(together and (grouped or (ends >= ends.max() - near).mean() < 1 - MOST))
