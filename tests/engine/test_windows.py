"""Every aggregate over a window, against a slow and plain reference."""

import statistics

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgfe import FeatureSet, Related
from kgfe.engine import events as engine

pytestmark = pytest.mark.filterwarnings("ignore::kgfe.features.HistoryWarning")
NAN = float("nan")
DAY = pd.Timedelta(days=1)
SEEDS = st.integers(0, 9999)


def slope(seen):
    if len({at for at, _ in seen}) < 2:
        return NAN
    days = [(at - seen[0][0]) / DAY for at, _ in seen]
    return statistics.linear_regression(days, [x - seen[0][1] for _, x in seen]).slope


def at_time(seen, pick):
    return statistics.fmean(x for at, x in seen if at == pick(seen)[0]) if seen else NAN


PLAINLY = {
    "count_over": len,
    "distinct_over": lambda seen: len({x for _, x in seen}),
    "sum_over": lambda seen: sum(x for _, x in seen),
    "mean_over": lambda seen: statistics.fmean(x for _, x in seen) if seen else NAN,
    "min_over": lambda seen: min((x for _, x in seen), default=NAN),
    "max_over": lambda seen: max((x for _, x in seen), default=NAN),
    "spread_over": lambda seen: statistics.stdev(x for _, x in seen) if len(seen) > 1 else NAN,
    "slope_over": slope,
    "first_over": lambda seen: at_time(seen, min),
    "last_over": lambda seen: at_time(seen, max),
}
WINDOWS = {
    "all": lambda seen, cutoff: seen,
    "3 days": lambda seen, cutoff: [e for e in seen if e[0] >= cutoff - 3 * DAY],
    "1 month": lambda seen, cutoff: [e for e in seen if e[0] >= cutoff - pd.DateOffset(months=1)],
    "4 events": lambda seen, cutoff: [e for e in seen if e[0] >= seen[-4:][0][0]],
}
OTHERS = {
    "time_since_first(e.x)": lambda seen, cutoff: (cutoff - seen[0][0]) / DAY if seen else NAN,
    "time_since_last(e.x)": lambda seen, cutoff: (cutoff - seen[-1][0]) / DAY if seen else NAN,
    'value_ago(e.x, "2 days")': lambda seen, cutoff: at_time(
        [e for e in seen if cutoff - 4 * DAY < e[0] <= cutoff - 2 * DAY], max
    ),
    'value_ago(e.x, "3 events")': lambda seen, cutoff: (
        at_time(seen, lambda all: all[-3]) if len(seen) > 2 else NAN
    ),
}
REFERENCE = OTHERS | {
    f'{name}(e.x, "{window}")': lambda seen, cutoff, how=how, cut=cut: how(cut(seen, cutoff))
    for name, how in PLAINLY.items()
    for window, cut in WINDOWS.items()
}


def tables(seed, zone=None, level=0.0, start="2021-02-20", count=150):
    """Unsorted events with ties, gaps and keyless ones, over a clock change. One key has none."""
    rng = np.random.default_rng(seed)

    def times(size):
        steps = pd.to_timedelta(rng.integers(0, 90, size) * 12, "h")
        moments = pd.Timestamp(start) + steps
        return moments.tz_localize("UTC").tz_convert(zone) if zone else moments

    x = pd.Series(level + rng.integers(0, 30, count) / 7).mask(rng.random(count) < 0.15)
    events = pd.DataFrame({"id": rng.choice([1, 2, 3, NAN], count), "at": times(count), "x": x})
    return pd.DataFrame({"id": rng.integers(1, 5, 25), "at": times(25)}), events


def computed(rows, events, **link):
    related = {"e": Related(events, on="id", time="at", **link)}
    features = FeatureSet(list(REFERENCE), related=related, time="at").fit(rows)
    return features.compute(rows).set_axis(list(REFERENCE), axis=1)


def plainly(rows, events, delay=0 * DAY):
    known, found = list(events.dropna().itertuples(index=False)), []
    for key, cutoff in rows.itertuples(index=False):
        cutoff = cutoff.tz_convert("UTC") if cutoff.tz else cutoff
        seen = sorted((at, x) for id, at, x in known if id == key and at < cutoff - delay)
        found.append({name: float(how(seen, cutoff)) for name, how in REFERENCE.items()})
    return pd.DataFrame(found)


def same(got, expected):
    pd.testing.assert_frame_equal(got, expected, rtol=1e-8, atol=1e-9)


@settings(max_examples=12, deadline=None)
@given(
    SEEDS,
    st.sampled_from([None, "Europe/Berlin"]),
    st.sampled_from([0.0, 1e12]),
    st.sampled_from([0, 1]),
    st.sampled_from(["2021-02-20", "2171-02-20 00:00:07"]),
)
def test_aggregates_agree_with_a_plain_reference(seed, zone, level, delay, start):
    rows, events = tables(seed, zone, level, start)
    same(computed(rows, events, delay=f"{delay} days"), plainly(rows, events, delay * DAY))


@settings(max_examples=5, deadline=None)
@given(SEEDS)
def test_events_at_or_after_a_cutoff_change_nothing(seed):
    rows, events = tables(seed)
    rows["at"] = rows["at"].clip(upper=(last := rows["at"].quantile(0.6, "lower")))
    later = events.assign(at=events["at"].clip(lower=last), x=events.x * 1e30)
    earlier = events[events["at"] < last]
    same(computed(rows, pd.concat([later, earlier])), computed(rows, earlier))


def test_chunks_of_keys_and_the_long_form_change_nothing(monkeypatch):
    rows, events = tables(1)
    whole = computed(rows, events)
    monkeypatch.setattr(engine, "CHUNK_EVENTS", 16)
    same(computed(rows, events), whole)
    long = events.assign(other=1.0).melt(["id", "at"], var_name="item")
    same(computed(rows, long, long=["item", "value"]), whole)


def test_a_long_series_of_large_values_keeps_its_precision():
    rng, count = np.random.default_rng(0), 200_000
    at = pd.date_range("2020", periods=count, freq="min")
    x = np.arange(count) * 1e4 + rng.normal(size=count)
    x[-5000:] = x[-5000] + rng.normal(size=5000)
    events, rows = pd.DataFrame({"at": at, "x": x}), pd.DataFrame({"at": at[5000::7]})
    windows = {how: f'{how}_over(e.x, "1 hour")' for how in ("mean", "spread", "slope")}
    windows["max"] = 'max_over(-e.x, "2 days")'
    related = {"e": Related(events, time="at")}
    got = FeatureSet(windows, related=related, time="at").fit(rows).compute(rows)
    for row in (0, 20_000, len(rows) - 1):
        end = 5000 + 7 * row
        hour = x[end - 60 : end]
        trend = np.polyfit(np.arange(60) / 1440, hour - hour[0], 1)[0]
        expected = [hour.mean(), hour.std(ddof=1), trend, -x[end - 2880 : end].min()]
        np.testing.assert_allclose(got.iloc[row], expected, rtol=1e-7)
