import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

from kgfe import KgfeError
from kgfe.tables.frames import as_frame, with_dates, with_numbers


def test_names_become_text_and_the_callers_frame_is_left_alone():
    X = pd.DataFrame({0: [1.0, 2.0], "b": ["x", "y"]}, index=[7, 7])
    frame = as_frame(X)
    assert (list(frame), list(frame.index)) == (["0", "b"], [0, 1])
    assert (list(X), list(X.index)) == ([0, "b"], [7, 7])
    assert np.shares_memory(frame["0"].to_numpy(), X[0].to_numpy())


def test_every_kind_of_table_gives_the_same_frame():
    polars = pytest.importorskip("polars")
    data = {"x0": [1.5, 2.5], "x1": ["a", "b"]}
    rows = [[1.5, "a"], [2.5, "b"]]
    for X in [polars.DataFrame(data), polars.LazyFrame(data), pa.table(data), data, rows]:
        assert as_frame(X).to_dict("list") == data
        assert as_frame(X).x0.dtype == float


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame([[1, 2]], columns=[0, "0"]), "more than one column named '0'"),
        (sparse.eye(2).todok(), "Sparse"),
        (np.ones((2, 2), complex), "Complex"),
        (pd.DataFrame({"z": [1j]}), "Complex"),
        (np.ones(3), "2D array"),
        ("table.csv", "read_table"),
        ([[1], [1, 2]], "differ in length"),
    ],
)
def test_what_is_no_table_is_refused(X, message):
    with pytest.raises(KgfeError, match=message):
        as_frame(X)


def test_date_formats_are_settled_once_and_replayed():
    day = datetime.date(2021, 2, 1)
    frame = pd.DataFrame({"t": ["13/02/2021", "01/02/2021"], "d": [None, day], "k": ["a", "b"]})
    dated, formats = with_dates(frame)
    assert formats == {"t": "%d/%m/%Y"}
    assert dated.d[1] == with_dates(frame.tail(1), formats)[0].t[1] == pd.Timestamp(day)
    assert frame.t[0] == "13/02/2021"


@pytest.mark.parametrize("kind", [int, float, str, "Int64"])
def test_dates_written_as_digits(kind):
    frame, formats = with_dates(pd.DataFrame({"a": [20240131, 20240229, 19991102]}).astype(kind))
    assert frame.a.dt.month.tolist() == [1, 2, 11]
    assert formats == {"a": "%Y%m%d"}


@pytest.mark.parametrize("last", [20240230, 20240100, 20240101.5, 5, 20240131])
def test_other_digits_stay_numbers(last):
    assert with_dates(pd.DataFrame({"a": [20240131, 20240229, last]}))[1] == {}


def test_decimals_stored_as_text_are_numbers_and_codes_are_not():
    frame = pd.DataFrame({"amount": [" ", *(f"{n}.5" for n in range(20))]})
    frame = frame.assign(
        code=frame.index.astype(str), word="a", level=frame.amount.astype("category")
    )
    read = with_numbers(frame)
    assert read.amount.isna()[0] and read.amount[1] == 0.5
    assert read.drop(columns="amount").equals(frame.drop(columns="amount"))
