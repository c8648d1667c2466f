"""Exported code must give what `compute` gives on related tables and earlier rows."""

import ast
import sys

import numpy as np
import pandas as pd
import pytest
import sqlglot
from features.routes import in_python

from kgfe import FeatureSet, KgfeError, Related, load
from kgfe.formula import OPERATORS
from kgfe.formula.operators import Windowed

pytestmark = pytest.mark.filterwarnings("ignore::kgfe.features.HistoryWarning")
WINDOWED = [name for name, operator in OPERATORS.items() if isinstance(operator, Windowed)]
AGES = [name for name in WINDOWED if OPERATORS[name].arity == 1]


def every_window(operand, *lengths):
    return [f"{name}({operand})" for name in AGES] + [
        f"{name}({operand}, {length!r})"
        for name in WINDOWED
        for length in lengths
        if name not in AGES and (name, length) != ("value_ago", "all")
    ]


def tables(seed=0, start="2021-02-20"):
    """Unsorted, with ties, holes and repeated rows, over a month's end and a clock change."""
    rng = np.random.default_rng(seed)

    def some(values, size, holes=0.1):
        return pd.Series(rng.choice(values, size)).mask(rng.random(size) < holes)

    moments = pd.date_range(start, periods=90, freq="12h", unit="us")
    events = {
        "id": some([1, 2, 3], 300),
        "at": some(moments, 300, 0),
        "x": some(np.arange(-3, 30) / 7, 300),
        "kind": some(["fee", "FEE ", "rent", "pay", "?"], 300),
    }
    rows = {"id": some([1, 2, 3, 4], 60), "at": some(moments, 60, 0.05), "z": rng.normal(size=60)}
    return pd.DataFrame(rows).iloc[[*range(60), 0, 1]], pd.DataFrame(events)


def fitted(formulas, rows, events, on="id", time="at", described=None, **link):
    related = {"e": Related(events, on, time, columns=described, **link)}
    return FeatureSet(formulas, related=related, time="at").fit(rows)


def test_every_window(round_trip):
    formulas = every_window("e.x", "all", "3 days", "1 month", "4 events")
    rows, events = tables(1)
    round_trip(fitted(formulas, *tables(), delay="1 day"), rows, {"e": events})


def test_windows_nest_with_other_formulas(round_trip):
    formulas = [
        'sum_over(only_if(e.x, e.kind == "fee"), "29 days") / z',
        'mean_over(coalesce(e.x, 0), "30 days") - mean_over(e.x, "1 month")',
        'distinct_over(e.kind, "9 days")',
        'distinct_over(cross(e.kind, weekday(e.at)), "9 days")',
        'count_over(e.at, "36 hours")',
        'category(count_over(e.kind, "2 days"))',
        'group_mean(max_over(e.x, "2 days"), id)',
    ]
    rows, events = tables()
    masks = {"x": {"valid_range": [0, None], "missing_values": [1]}}
    round_trip(fitted(formulas, rows, events, described=masks), rows, {"e": events})


CLOCKS = {
    "zones": lambda at, zone: at.dt.tz_localize("UTC").dt.tz_convert(zone),
    "text": lambda at, zone: at.dt.strftime("%d/%m/%Y %H:%M" if "York" in zone else "%F %T"),
    "durations": lambda at, zone: at - pd.Timestamp("2021-03-01"),
    "numbers": lambda at, zone: (at - pd.Timestamp("2021-03-01")) / pd.Timedelta(days=10),
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_every_kind_of_clock(round_trip, clock):
    rows, events = tables()
    rows = rows.assign(at=CLOCKS[clock](rows["at"], "Asia/Kolkata"))
    events = events.assign(at=CLOCKS[clock](events["at"], "America/New_York"))
    length = 0.3 if clock == "numbers" else '"1 month"'
    formulas = [f"{name}(e.x, {length})" for name in ("sum_over", "slope_over", "value_ago")]
    round_trip(fitted([*formulas, "time_since_last(e.x)"], rows, events), rows, {"e": events})


def test_a_long_table(round_trip):
    rows, events = tables()
    items = np.random.default_rng(0).choice(["pulse", " pulse", "sbp", "note"], len(events))
    events = events.assign(item=items, x=events.x.astype("string").mask(items == "note", "well"))
    events["at"] = events["at"].dt.floor("4D")
    formulas = [
        'mean_over(e.pulse, "9 days")',
        'sum_over(is_missing(e.sbp), "all")',
        'last_over(only_if(e.sbp, e.kind == "fee"), "all")',
        'sum_over(e.pulse / e.sbp, "20 days")',
        'count_over(coalesce(e.pulse, e.sbp, weekday(e.at)), "3 events")',
        'share_over(e.note == "well", "all")',
    ]
    link = {"long": ["item", "x"], "described": {"pulse": {"valid_range": [1, 4]}}}
    for more in [], ['count_over(e.at, "all")']:
        round_trip(fitted(formulas + more, rows, events, **link), rows, {"e": events})


def test_several_tables_and_kinds_of_key(round_trip, tmp_path):
    rows, events = tables()
    rows["shop"], events["store"] = (
        np.resize(names, len(each))
        for names, each in ((["a", "b", ""], rows), (["a ", "b"], events))
    )
    people = pd.DataFrame({"id": [1, 2, 4], "job": ["cook", None, "vet"], "pay": [5, 7, 2**40]})
    people["born"] = pd.to_datetime(["1990-01-31", "2001-05-05", None]).tz_localize("Asia/Tokyo")
    related = {
        "pairs": Related(events, {"id": "id", "shop": "store"}, "at"),
        "market": Related(events, time="at"),
        "owned": Related(events, "id", all_known=True),
        "people": Related(people, "id"),
    }
    formulas = [
        'sum_over(pairs.x, "9 days") / people.pay', 'last_over(market.x, "2 events")',
        'spread_over(owned.x, "all")', 'count_over(owned.x, "all")', 'people.job == "vet"',
        "is_missing(people.job)", "year(people.born)", "hour(people.born)", "frequency(people.job)",
    ]  # fmt: skip
    FeatureSet(formulas, related=related, time="at").fit(rows).save(tmp_path / "saved.json")
    features = load(tmp_path / "saved.json")
    round_trip(features, rows, {name: each.data for name, each in related.items()})
    joins = list(sqlglot.parse_one(features.to_sql(), "duckdb").find_all(sqlglot.exp.Join))
    assert len(joins) == len(related) + 3  # and each table of events meets the cut-offs once


def with_own_history(folder, rows):
    formulas = [
        *every_window("earlier.x", "3 events")[:4],
        'x - mean_over(earlier.x, "3 days")',
        'share_over(earlier.y == "yes", "9 days")',
        'last_over(earlier.y == "yes", "2 events")',
    ]
    features = FeatureSet(formulas, time="at", history="id", horizon="2 days")
    features.fit(rows.drop(columns="y"), rows.y).save(folder / "saved.json")
    return load(folder / "saved.json")


def labelled_rows():
    rows = tables()[1]
    return rows.assign(y=np.where(rows.index % 3, "no", "yes"))


def test_earlier_rows_and_targets(round_trip, tmp_path):
    rows = labelled_rows()
    later = rows.assign(at=rows["at"].mask(rows.index % 50 == 0), y=rows.y.mask(rows.x > 3))
    round_trip(with_own_history(tmp_path, rows), later)


def test_exported_python_takes_earlier_rows_apart(tmp_path):
    rows = labelled_rows().sort_values("at")
    features, new, related = with_own_history(tmp_path, rows), rows[150:], {"earlier": rows[:200]}
    new = new.drop(columns="y")
    pd.testing.assert_frame_equal(
        in_python(features, new, related), features.transform(new, related)
    )
    with pytest.raises(ValueError, match="earlier values of 'y'"):
        in_python(features, new)


def test_events_at_or_after_a_cutoff_change_nothing(exported):
    rows, events = tables()
    rows = rows.assign(at=(last := pd.Timestamp("2021-03-15")), row=range(len(rows)))
    features = fitted(every_window("e.x", "2 events")[:8], rows, events)
    before = events[events["at"] < last]
    later = pd.concat([before, events.assign(at=events["at"].clip(lower=last), x=1e9)])
    got, expected = (exported(features, rows, {"e": each}) for each in (later, before))
    pd.testing.assert_frame_equal(*(x.set_index("row").sort_index() for x in (got, expected)))


def test_bad_related_tables_are_errors(exported):
    rows, events = tables()
    features = fitted('sum_over(e.x, "all")', rows, events)
    with pytest.raises(Exception, match="has no time"):
        exported(features, rows, {"e": events.assign(at=events["at"].mask(events.x > 4))})
    people = events.dropna().drop_duplicates("id")
    with pytest.raises(Exception, match="several rows for"):
        exported(fitted("e.x + z", rows, people, time=None), rows, {"e": events})


@pytest.fixture(scope="module")
def windows():
    return fitted(every_window("e.x", "1 month", "4 events"), *tables())


def test_related_tables_may_have_other_names(windows):
    assert 'FROM "risk"."events"' in windows.to_sql(related={"e": "risk.events"})
    with pytest.raises(KgfeError, match="Did you mean 'e'"):
        windows.to_sql(related={"E": "risk.events"})


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "spark"])
def test_other_dialects_parse(dialect, windows):
    query = sqlglot.parse_one(windows.to_sql(dialect), read=dialect)
    assert query.named_selects[1:] == [feature.name for feature in windows.features_]


def test_exported_python_needs_only_pandas_and_numpy(windows):
    nodes = list(ast.walk(ast.parse(windows.to_python())))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {node.names[0].name for node in nodes if isinstance(node, ast.Import)}
    assert {each.partition(".")[0] for each in modules} - sys.stdlib_module_names == {
        "numpy",
        "pandas",
    }
    with pytest.raises(ValueError, match=r"related=\{'e': frame\}"):
        in_python(windows, tables()[0])
