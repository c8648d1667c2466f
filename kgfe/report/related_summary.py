"""What a report says of related tables, and of the windows that features read in them."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from kgfe.engine.run_record import RunRecord
from kgfe.features import FeatureSet
from kgfe.features.coverage import SHARES
from kgfe.formula import Constant, Node, columns_of, to_infix, windows_of
from kgfe.formula.links import ALL, Link, Span, tables_of
from kgfe.formula.window_checks import read_window
from kgfe.report import phrases
from kgfe.report.formats import Summary
from kgfe.report.phrases import count, listing, number
from kgfe.report.text_table import Grid

KINDS = ("absent", "short", "stale")
"""The findings of drift that are about history."""


def related_table(name: str, link: Link, feature_set: FeatureSet) -> dict[str, Any]:
    """One related table, with how far its events reached at fit if a feature reads it."""
    state, held = feature_set.state_, feature_set.events_
    rows = RunRecord.read(feature_set.run_).related.get(name, {}).get("rows")
    reach = state.coverage.get(name if link.lookup else f"{name}.{link.time or link.keys[0]}")
    timed = bool(reach and reach.recency and link.time)
    return {
        "name": name,
        "rows": len(held.tables[name].frame) if held and name in held.tables else rows,
        "link": vars(link),
        "features": [
            feature.name
            for feature in feature_set.features_
            if tables_of(columns_of(feature.formula), {name: link})
        ],
        "empty": reach and reach.empty,
        "recency": reach.recency[SHARES.index(0.5)] if reach and timed else None,
        "age": reach.age if reach and timed else None,
    }


def windows(formula: Node, links: Mapping[str, Link]) -> list[dict[str, Any]]:
    """Each window of a formula, by how long before the cut-off it starts and ends.

    Lengths are in days, or in the unit of a clock of numbers. A window of events has no start.
    """
    found = []
    for node in dict.fromkeys(windows_of(formula)):
        window = read_window(node, links)
        link, stated = links[window.table], node.args[-1]
        waits = {"delay": link.delay, "horizon": link.horizon if window.reads_target else None}
        lengths = {why: link.length(Span.of(each)) for why, each in waits.items() if each}
        why = max(lengths, key=lengths.__getitem__, default=None)
        length, unseen = link.length(window.span), lengths.get(why or "", 0.0)
        is_timed = math.isfinite(length)
        found.append(
            {
                "formula": to_infix(node),
                "table": window.table,
                "cutoff": link.cutoff,
                "span": _length(stated.value) if isinstance(stated, Constant) else ALL,
                "ago": window.ago,
                "start": length * (1 + window.ago) if is_timed else None,
                "end": max(unseen, length if window.ago and is_timed else 0.0),
                "unseen": unseen,
                "unseen_for": why and f"the {why} of {_length(waits[why])}",
            }
        )
    return found


def window_words(window: Mapping[str, Any]) -> str:
    """Such as "the 90 days before applied_at, less the delay of 3 days"."""
    span, cutoff = window["span"], window["cutoff"]
    if cutoff is None:
        return f"all rows of {window['table']}, which has no time"
    if window["ago"]:
        what = f"the last value as of {span}" if window["start"] else f"the value {span}"
    elif window["start"] is None:
        what = "all events" if span == ALL else f"the last {span}"
    else:
        what = f"the {span}"
    late = window["unseen_for"] and window["end"] <= window["unseen"]
    return f"{what} before {cutoff}" + (f", less {window['unseen_for']}" if late else "")


def tables(summary: Summary) -> Grid:
    rows = [
        (
            each["name"],
            "" if each["rows"] is None else f"{each['rows']:,}",
            join_words(each["link"]),
            "" if each["empty"] is None else f"{each['empty']:.0%}",
            *(_time(each[key], each["link"]) for key in ("recency", "age")),
            len(each["features"]),
        )
        for each in summary.get("related", ())
    ]
    headers = ["Table", "Rows", "What a row sees", "Rows with none", "Last event", "First event"]
    note = "Last and first event: the median time before a row's cut-off, at fit."
    timed = any(row[4] for row in rows)
    return Grid([*headers, "Features"], "wntnnnn", rows, note=note * timed).compact()


def findings(summary: Summary, run: RunRecord) -> Iterator[tuple[str, str, str]]:
    related = summary["related"]
    links = [each["link"] for each in related]
    if names := [e["name"] for e in related if not (e["link"]["time"] or e["link"]["lookup"])]:
        text = (
            f"There is no time in {listing(names)}. That every row was known before every cut-off "
            "is the modeller's word, and kgfe cannot check it."
        )
        yield "warning", "History", text
    for table in (each for each in related if each["age"] is not None):
        if names := [f["name"] for f in summary["features"] if _outreaches(f, table)]:
            text = (
                f"Half of the rows have at most {_time(table['age'], table['link'])} of history in "
                f"{table['name']}, which is short for {listing(names, 4)}. Their values may move "
                "as the history grows."
            )
            yield "note", "History", text
    if run.time and run.horizon is None and any(link["time"] for link in links):
        text = "No horizon was given, so the folds take each target to be known at once."
        yield "note", "History", text
    if rows := (summary["evaluation"] or {}).get("gap_rows"):
        text = (
            f"The model was trained without the last {count(rows, 'row')}, whose target is not yet "
            "known when the holdout starts."
        )
        yield "note", "Holdout", text


def _outreaches(feature: Mapping[str, Any], table: Mapping[str, Any]) -> bool:
    own = (each for each in feature["windows"] if each["table"] == table["name"])
    return any((each["start"] or 0) > table["age"] for each in own)


def join_words(link: Mapping[str, Any]) -> str:
    """What a row sees of a table, from the fields of its Link."""
    pairs = zip(link["on"], link["keys"], strict=True)
    keys = listing(ours if ours == theirs else f"{ours} (there {theirs})" for ours, theirs in pairs)
    what = "one row" if link["lookup"] else "own rows" if link["own"] else "rows"
    words = f"The {what} with its {keys}" if keys else f"All {what}"
    if link["time"]:
        words += " before its" if link["own"] else f" whose {link['time']} is before its"
        words += f" {link['cutoff']}"
    if link["delay"]:
        words += f", less a delay of {_length(link['delay'])}"
    if link["target"]:
        words += f". Their {link['target']} only after the horizon of {_length(link['horizon'])}"
    if link["long"]:
        words += f". Each {link['long'][0]} is a column, with its {link['long'][1]}"
    return f"{words}."


def _length(stated: Any) -> str:
    return stated if isinstance(stated, str) else number(stated)


def _time(length: float | None, link: Mapping[str, Any]) -> str:
    if length is None or not link["dated"]:
        return phrases.number(length)
    amount, unit = (length, "day") if length >= 1 else (float(f"{24 * length:.2g}"), "hour")
    return f"{number(amount)} {unit}{'s' * (amount != 1)}"
