"""Related tables and earlier rows, as a user of a fitted set meets them."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from kgfe import FeatureSet, KgfeError, Related, load
from kgfe.engine.timeline import Timeline
from kgfe.features import HistoryWarning

pytestmark = pytest.mark.filterwarnings("error::kgfe.features.HistoryWarning")
START, DAY = pd.Timestamp("2020-01-01"), pd.Timedelta(days=1)
FORMULAS = {
    "paid": 'sum_over(e.x, "90 days") / shop.size',
    "fees": 'share_over(e.kind == "fee", "5 events")',
    "since": "time_since_last(e.x)",
}


def customers(count, first_day, last_day, seed):
    """Some are new, some are seldom active, and a tenth have no event at all."""
    rng = np.random.default_rng(seed)
    days = rng.integers(first_day, last_day, count)
    tenure = np.minimum(rng.exponential(300, count), days)
    sizes = rng.poisson(rng.lognormal(-2.5, 1, count) * tenure) * (rng.random(count) > 0.1)
    ids, owner = 987_000_000 + 1000 * seed + np.arange(count), np.repeat(np.arange(count), sizes)
    minutes = 1440 * (days[owner] - rng.random(len(owner)) * tenure[owner])
    events = pd.DataFrame({"id": ids[owner], "at": START + pd.to_timedelta(minutes // 1, "min")})
    events["x"] = rng.uniform(1, 99, len(owner)).round(4)
    events["kind"] = rng.choice(["fee", "secret"], len(owner))
    rows = {
        "id": ids,
        "at": START + pd.to_timedelta(days, "D"),
        "shop": rng.integers(3, size=count),
    }
    return pd.DataFrame(rows), events


ROWS, EVENTS = customers(900, 500, 900, 0)
LATER, FRESH = customers(300, 1000, 1007, 1)
SHOPS = pd.DataFrame({"shop": [0, 1, 2], "size": [10, 20, 40]})
GIVEN = {"e": FRESH, "shop": SHOPS}


def unfitted(events=EVENTS, shops=SHOPS, **link):
    link = {"on": "id", "time": "at"} | link
    related = {"e": Related(events, **link), "shop": Related(shops, "shop")}
    return FeatureSet(FORMULAS, related=related, time="at")


@pytest.fixture(scope="module")
def fitted():
    return unfitted().fit(ROWS)


@pytest.fixture(scope="module")
def saved(fitted, tmp_path_factory):
    fitted.save(path := tmp_path_factory.mktemp("history") / "features.json")
    return path


@pytest.fixture(scope="module")
def expected(fitted):
    return fitted.transform(LATER, GIVEN)


def test_fresh_events_give_the_values_of_a_plain_join(expected):
    pairs = LATER.merge(FRESH, on="id", suffixes=("", "_event"))
    paid = pairs[pairs.at_event >= pairs["at"] - 90 * DAY].groupby("id").x.sum()
    sizes = SHOPS["size"][LATER.shop].to_numpy()
    np.testing.assert_allclose(expected.paid, paid.reindex(LATER.id, fill_value=0) / sizes)


def test_a_saved_set_holds_no_events_and_asks_for_them(saved, expected):
    text = saved.read_text()
    assert not any(word in text for word in ("987000", "secret", str(EVENTS.x[0])))
    assert_frame_equal(load(saved).transform(LATER, GIVEN), expected)
    for call in (load(saved).transform, load(saved).compute, load(saved).drift):
        with pytest.raises(KgfeError, match="holds no events"):
            call(LATER)


def test_one_row_takes_its_events_as_plain_values(saved, expected):
    features, own = load(saved), FRESH[FRESH.id == FRESH.id[0]].astype({"at": str})
    row = LATER[LATER.id == FRESH.id[0]].astype({"at": str}).to_dict("records")[0]
    related = {"e": own.to_dict("records"), "shop": SHOPS.to_dict("list")}
    wanted = expected.set_index("id").loc[row["id"], list(FORMULAS)].to_dict()
    assert features.transform(row, related) == pytest.approx(row | wanted)
    with pytest.warns(HistoryWarning, match="history is absent"):
        assert features.transform(row, related | {"e": []})["paid"] == 0


def test_pickles_clones_and_pipelines(fitted, expected):
    assert_frame_equal(pickle.loads(pickle.dumps(fitted)).transform(LATER, GIVEN), expected)
    assert_frame_equal(clone(fitted).fit(ROWS).transform(LATER, GIVEN), expected)
    only_new = FunctionTransformer(lambda table: table[list(FORMULAS)])
    model = make_pipeline(unfitted(), only_new, HistGradientBoostingRegressor(max_iter=30))
    y = fitted.compute(ROWS).paid
    assert cross_val_score(model, ROWS, y, cv=2).min() > 0.5
    with config_context(enable_metadata_routing=True):
        model[0].set_transform_request(related=True)
        predicted = model.fit(ROWS, y).predict(LATER, related=GIVEN)
    assert np.corrcoef(predicted, expected.paid)[0, 1] > 0.7


@pytest.mark.parametrize("kind", [pl.from_pandas, pa.Table.from_pandas])
def test_polars_and_arrow(kind, expected):
    features = unfitted(kind(EVENTS), kind(SHOPS)).fit(kind(ROWS))
    got = features.transform(kind(LATER), {name: kind(each) for name, each in GIVEN.items()})
    assert type(got) is type(kind(LATER))
    assert_frame_equal(got.to_pandas()[list(FORMULAS)], expected[list(FORMULAS)])


@pytest.mark.parametrize("lazy_events", [False, True])
def test_dask_meets_rows_and_events_by_key(saved, expected, lazy_events, monkeypatch):
    sorted_at_once, timeline_of = [], Timeline.of

    def counted(name, link, frame, times):
        sorted_at_once.append(len(frame))
        return timeline_of(name, link, frame, times)

    monkeypatch.setattr(Timeline, "of", counted)
    events = FRESH.sample(frac=1, random_state=0).astype({"id": float})
    events = dd.from_pandas(events, 5, sort=False) if lazy_events else events
    got = load(saved).transform(dd.from_pandas(LATER, 3), GIVEN | {"e": events})
    assert_frame_equal(got.compute(), expected)
    assert (
        max(sorted_at_once) < len(FRESH) / 2 if lazy_events else max(sorted_at_once) == len(FRESH)
    )


@pytest.mark.filterwarnings("ignore::kgfe.features.HistoryWarning")
@pytest.mark.parametrize("history", ["id", True])
def test_dask_reads_earlier_rows_across_partitions(history):
    rows = EVENTS[:1500].sort_values("at", ignore_index=True).astype({"id": "string"})
    rows["y"], formulas = (
        rows.x * 2,
        ['mean_over(earlier.y, "3 events")', "time_since_last(earlier.x)"],
    )
    features = FeatureSet(formulas, time="at", history=history, horizon="9 days")
    features.fit(rows[:900].drop(columns="y"), rows.y[:900])
    got = features.transform(dd.from_pandas(rows[700:], 4)).compute()
    assert_frame_equal(got, features.transform(rows)[700:], check_dtype=False)


def test_a_partition_of_new_customers_is_no_error(saved):
    rows = pd.concat([LATER, LATER.assign(id=-LATER.id)], ignore_index=True)
    with pytest.warns(HistoryWarning, match="absent"):
        got = load(saved).transform(dd.from_pandas(rows, 2), GIVEN).compute()
    assert got.paid[len(LATER) :].eq(0).all()


BAD_EVENTS = {
    "holds numbers in the main table and text": lambda e: e.astype({"id": str}),
    "No row finds anything in 'e'": lambda e: e.assign(id=-e.id),
    "e.at has a time zone and .* none": lambda e: e.assign(at=e["at"].dt.tz_localize("UTC")),
    "has no 'at' in 2 rows": lambda e: e.assign(at=e["at"].mask(e.index < 2)),
    "has no column 'x'": lambda e: e.drop(columns="x"),
    "has no column 'at'. Did you mean 'At'": lambda e: e.rename(columns={"at": "At"}),
    "e.at": lambda e: e.assign(at=np.arange(len(e))),
    "e.x": lambda e: e.assign(x="much"),
}


@pytest.mark.parametrize("said", BAD_EVENTS)
def test_bad_events_get_a_clear_error_at_fit_and_later(said, saved):
    with pytest.raises(KgfeError, match=said):
        unfitted(BAD_EVENTS[said](EVENTS)).fit(ROWS)
    with pytest.raises(KgfeError, match=said):
        load(saved).transform(LATER, GIVEN | {"e": BAD_EVENTS[said](FRESH)})


def test_a_zone_on_one_side_is_refused_in_text_too(saved):
    zoned = FRESH.assign(at=FRESH["at"].dt.strftime("%Y-%m-%dT%H:%M:%S+09:00"))
    with pytest.raises(KgfeError, match="time zone"):
        load(saved).transform(LATER, GIVEN | {"e": zoned})
    with pytest.raises(KgfeError, match="time zone"):
        load(saved).transform(LATER.assign(at=LATER["at"].dt.tz_localize("Asia/Tokyo")), GIVEN)


@pytest.mark.parametrize("text", [False, True])
def test_times_in_different_zones_are_ordered_as_instants(expected, text):
    def zoned(table, zone):
        times = table["at"].dt.tz_localize("UTC").dt.tz_convert(zone)
        return table.assign(at=times.astype(str) if text else times)

    features = unfitted(zoned(EVENTS, "Asia/Tokyo")).fit(zoned(ROWS, "America/New_York"))
    got = features.compute(zoned(LATER, "UTC"), related=GIVEN | {"e": zoned(FRESH, "Europe/Rome")})
    assert_frame_equal(got, expected[list(FORMULAS)])
    with pytest.raises(KgfeError, match="no time zone and had one"):
        features.compute(zoned(LATER, "UTC"), related=GIVEN)


def test_repeated_keys_need_a_time_or_the_users_word(fitted):
    with pytest.raises(KgfeError, match="all_known"):
        unfitted(time=None).fit(ROWS)
    with pytest.raises(KgfeError, match="several rows for the key"):
        fitted.transform(LATER, GIVEN | {"shop": pd.concat([SHOPS, SHOPS])})


def test_a_misspelt_table_does_not_leave_old_events_in_place(fitted):
    with pytest.raises(KgfeError, match="read no table 'events'"):
        fitted.transform(ROWS, {"events": EVENTS})


def kinds_found(features, rows, events):
    return {each.kind for each in features.drift(rows, GIVEN | {"e": events}).history}


@pytest.mark.parametrize("size", [1, 5, 300])
def test_sound_history_raises_no_alarm(fitted, size):
    for start in range(0, min(20 * size, len(LATER)), size):
        rows = LATER[start : start + size]
        assert not kinds_found(fitted, rows, FRESH)
        if len(own := FRESH[FRESH.id.isin(rows.id)]):
            assert not kinds_found(fitted, rows, own)


def test_history_that_just_covers_the_windows_raises_no_alarm():
    related = {"e": Related(EVENTS, "id", "at")}
    features = FeatureSet('sum_over(e.x, "90 days")', related=related, time="at").fit(ROWS)
    assert not kinds_found(features, LATER, FRESH[FRESH["at"] >= START + 910 * DAY])


@pytest.mark.parametrize("size", [1, 5, 300])
def test_stale_and_short_history_is_named(fitted, size):
    rows, days = LATER[:size], (FRESH["at"] - START) / DAY
    assert "stale" in kinds_found(fitted, rows, FRESH[days < 980])
    assert "short" in kinds_found(fitted, rows, FRESH[days > 950])


def test_history_that_lacks_many_keys_is_named(fitted):
    with pytest.warns(HistoryWarning, match="partly absent: 5.% of rows"):
        fitted.transform(LATER, GIVEN | {"e": FRESH[FRESH.id % 2 == 0]})
    with pytest.warns(HistoryWarning, match="of rows are absent from shop"):
        fitted.transform(LATER, GIVEN | {"shop": SHOPS[:2]})


def test_an_item_that_stops_is_named():
    def long(events):
        return events.assign(z=events.x).melt(["id", "at"], ["x", "z"], "item")

    related = {"e": Related(long(EVENTS), "id", "at", long=["item", "value"])}
    features = FeatureSet('mean_over(e.z, "all")', related=related, time="at").fit(ROWS)
    fresh = long(FRESH)
    assert not kinds_found(features, LATER, fresh)
    assert kinds_found(features, LATER, fresh[fresh["item"] == "x"]) == {"absent"}
    stopped = fresh[(fresh["item"] == "x") | (fresh["at"] < START + 980 * DAY)]
    assert kinds_found(features, LATER, stopped) == {"stale"}


def test_an_item_reads_the_other_columns_of_its_own_row():
    rows = pd.DataFrame({"id": [1], "at": [9]})
    labs = pd.DataFrame(
        {"id": 1, "at": 3, "test": ["urea", "salt"], "value": [5, 140], "flag": ["ok", "high"]}
    )
    related = {"labs": Related(labs, "id", "at", long=["test", "value"])}

    def computed(operand):
        features = FeatureSet(f'sum_over({operand}, "all")', related=related, time="at")
        return features.fit(rows).compute(rows).iloc[0, 0]

    assert computed('only_if(labs.salt, labs.flag == "high")') == 140
    with pytest.raises(KgfeError, match="each item has its own flag"):
        computed('only_if(labs.salt / labs.urea, labs.flag == "high")')


def test_a_blank_key_matches_nothing():
    rows = pd.DataFrame({"id": ["a", ""], "at": 9})
    related = {"e": Related(rows.assign(at=1), "id", "at")}
    features = FeatureSet('count_over(e.at, "all")', related=related, time="at").fit(rows)
    np.testing.assert_array_equal(features.compute(rows).iloc[:, 0], [1, np.nan])
