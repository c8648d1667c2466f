import json
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from features.saved_by_0_1_0 import record
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from kgfe import FeatureSet, KgfeError, load
from kgfe.features import Feature, HistoryWarning
from kgfe.formula import parse

KEPT = Path(__file__).with_name("format_1.json")
LOANS = pd.DataFrame(
    {
        "debt": [50.0, -1.0],
        "income": [200.0, 100.0],
        "region": ["north", "west"],
        "opened": ["01/02/2021", "03/04/2021"],
    }
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def test_save_then_load_changes_no_value(everything, later, tmp_path):
    everything.save(tmp_path / "one.json")
    loaded = load(tmp_path / "one.json")
    assert_frame_equal(loaded.transform(later), everything.transform(later), check_exact=True)
    assert loaded.features_ == everything.features_
    loaded.save(tmp_path / "two.json")
    assert (tmp_path / "one.json").read_bytes() == (tmp_path / "two.json").read_bytes()


def test_the_record_is_saved_as_strict_json(table, tmp_path):
    feature = Feature("f", parse("a"), gain=np.float32(0.5), notes=("n",), evidence={"vif": np.inf})
    features = FeatureSet([feature]).fit(table)
    features.run_, features.reading_ = {"seed": np.int64(3)}, {"separator": ";"}
    features.save(tmp_path / "f.json")
    json.loads((tmp_path / "f.json").read_text(), parse_constant=pytest.fail)
    loaded = load(tmp_path / "f.json")
    assert (loaded.run_, loaded.reading_) == ({"seed": 3}, {"separator": ";"})
    assert vars(loaded.features_[0]) == {**vars(feature), "evidence": {"vif": None}}


def test_no_row_and_no_rare_category_is_saved(tmp_path):
    x = np.random.default_rng(0).normal(5000, 900, 100)
    X = pd.DataFrame({"x": x, "k": ["common"] * 91 + ["secret"] * 9})
    FeatureSet(["group_mean(x, k)", "cross(k, k)", "x"]).fit(X).save(tmp_path / "f.json")
    text = (tmp_path / "f.json").read_text()
    assert "common" in text and "secret" not in text
    assert not any(repr(value)[:7] in text for value in x.tolist())


def test_a_file_of_the_first_format_still_loads():
    new = load(KEPT).compute(LOANS)
    np.testing.assert_allclose(new.iloc[:, :3], [[0.25, 110, 2], [np.nan, 120, 4]])
    assert new.segment.tolist() == ["north", "(other)"]


def test_a_file_of_the_second_format_still_loads():
    loans = LOANS.assign(debt=["50", "?"], region=[" North", "west"])
    new = load(KEPT.with_name("format_2.json")).compute(loans)
    np.testing.assert_allclose(new, [[0.25, 0.75, np.nan, 2], [np.nan, 0.5, np.nan, 4]])


def test_a_file_of_the_third_format_still_loads():
    """It has a long table with a delay, a lookup, earlier targets and a shape."""
    rows = pd.DataFrame({"id": 1, "day": [30, 40], "x": [-9.0, 9.0], "y": [5.0, None]})
    labs = pd.DataFrame({"id": 1, "day": [2, 27, 29], "item": "salt", "value": [7, 140, 150]})
    related = {"labs": labs, "people": pd.DataFrame({"id": [1], "age": [61]})}
    with warnings.catch_warnings(action="ignore", category=HistoryWarning):
        new = load(KEPT.with_name("format_3.json")).compute(rows, related=related)
    np.testing.assert_allclose(new.iloc[:, :3], [[140, 61, np.nan], [145, 61, 5]])
    np.testing.assert_allclose(new.banded, [-1.118, 1.088])


@pytest.mark.parametrize("name", ["text", "types", "file"])
def test_a_set_saved_by_0_1_0_gives_what_it_gave_by_each_route(name, tmp_path):
    load(record.HERE / f"{name}.json").save(tmp_path / "again.json")
    then = json.loads((record.HERE / f"{name}_values.json").read_text())
    routes = record.values(load(tmp_path / "again.json"), tmp_path)
    assert {route: compute() for route, compute in routes.items()} == then


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('"format": 1', '"format": 99'), "format 99, newer"),
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"default"', '"other"'), "lacks the statistics"),
        (lambda text: text.replace("debt / income", "debt / wage"), "lacks the column 'wage'"),
        (lambda text: "[" * 100_000, "damaged"),
    ],
)
def test_newer_and_damaged_files_are_refused_by_name(change, message, tmp_path):
    (tmp_path / "mine.json").write_text(change(KEPT.read_text()))
    with pytest.raises(KgfeError, match=rf"mine\.json.*{message}"):
        load(tmp_path / "mine.json")


def test_a_missing_file(tmp_path):
    with pytest.raises(KgfeError, match="Cannot read"):
        load(tmp_path / "none.json")


@given(content=st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_any_other_content_is_refused(content, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "other.json"
    path.write_bytes(content)
    with pytest.raises(KgfeError):
        load(path)


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@settings(max_examples=150)
@given(data=st.data())
def test_any_file_gives_a_working_set_or_our_error(data, tmp_path_factory):
    document, path = json.loads(KEPT.read_text()), tmp_path_factory.getbasetemp() / "fuzzed.json"
    every = list(places(document))
    parent, key = every[data.draw(st.integers(0, len(every) - 1))]
    parent[key] = data.draw(JSON)
    if data.draw(st.booleans()):
        del parent[key]
    path.write_bytes(json.dumps(document).encode())
    with suppress(KgfeError):
        loaded = load(path)
        assert len(loaded.transform(LOANS)) == loaded.drift(LOANS).rows == 2
