"""SAS, Stata, SPSS, ARFF and Parquet files, with what they say of their columns."""

import datetime
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest

import kgfe
from kgfe.errors import InputError
from kgfe.features.applying import apply_file
from kgfe.knowledge.grounding import read_entries
from kgfe.runs.training import read_training
from kgfe.tables.files import read_table

SURVEY = pd.DataFrame(
    {
        "v1": [61.5, 80.25, 998, 72, 95.5, 66] * 5,
        "v2": [1, 2, 2, 1, 9, 1] * 5,
        "town": ["Köln", "", "Bonn"] * 10,
        "seen": [datetime.date(2020, 1, day) for day in range(1, 31)],
        "y": np.arange(30.0),
    }
)
LABELS = {"v1": "Body weight, in kg", "v2": "Answer 2"}
CODES = {"v1": {998: "Don't know"}, "v2": {1: "male", 2: "female", 9: "Refused"}}


@pytest.fixture(params=["dta", "sav", "zsav"])
def survey(request, tmp_path):
    path = tmp_path / f"survey.{request.param}"
    write = pyreadstat.write_dta if request.param == "dta" else pyreadstat.write_sav
    more = {"compress": True} if request.param == "zsav" else {}
    write(SURVEY, str(path), column_labels=LABELS, variable_value_labels=CODES, **more)
    return path


def test_labels_and_missing_codes_reach_the_grounding(survey):
    training, engineer = read_training(survey, "y"), kgfe.FeatureEngineer()
    X = training.arguments(engineer)[0]
    assert X.isna().sum().to_dict() == {"v1": 5, "v2": 5, "town": 10, "seen": 0}
    assert X["seen"].dtype.kind == "M" and X["town"][0] == "Köln"
    found = kgfe.annotate(X, {name: engineer.columns.get(name) for name in X}).grounding.columns
    assert (found["v1"].concept.name, found["v1"].unit.text) == ("BodyWeight", "kg")
    assert found["v1"].missing_values == (998,)
    assert found["v2"].description == "Answer 2: 1 = male, 2 = female"
    assert found["v2"].protected == "sex"


def test_an_entry_of_the_user_beats_the_files_label(survey):
    engineer = kgfe.FeatureEngineer(columns={"v1": "Body weight, in lb"})
    read_training(survey, "y").arguments(engineer)
    assert engineer.columns["v1"] == {"description": "Body weight, in lb", "missing_values": [998]}


def test_a_labelled_file_is_a_dictionary_and_can_be_scored(survey, tmp_path):
    assert read_entries(survey, ["V1"])["V1"]["description"] == "Body weight, in kg"
    features = kgfe.FeatureSet({"twice": "v1 * 2"}).fit(read_table(survey)[0])
    apply_file(features, survey, tmp_path / "out.parquet")
    scored = pd.read_parquet(tmp_path / "out.parquet")
    assert scored["twice"][:3].tolist() == pytest.approx([123, 160.5, np.nan], nan_ok=True)


def test_the_declared_missing_values_of_spss(tmp_path):
    frame = pd.DataFrame({"pay": [10.0, -1, -7, 99, 30], "kind": ["a", "x", "b", "a", "b"]})
    ranges = {"pay": [{"lo": -9, "hi": -1}, 99], "kind": ["x"]}
    pyreadstat.write_sav(frame, str(path := tmp_path / "a.sav"), missing_ranges=ranges)
    read, reading = read_table(path)
    assert read["pay"].dropna().tolist() == [10, 30] and read["kind"].count() == 4
    assert reading.described["pay"]["missing_values"] == [-7, -1, 99]


def test_statas_own_missing_values_and_floats(tmp_path):
    frame = pd.DataFrame({"n": pd.array([1, None, 3], "Int32"), "x": np.float32([0.1, 0.2, 0.3])})
    frame.to_stata(path := tmp_path / "a.dta", write_index=False)
    read = read_table(path)[0]
    assert read["n"].dropna().tolist() == [1, 3] and read["x"].equals(frame["x"])


def test_a_sas_transport_file(tmp_path):
    path = tmp_path / "a.xpt"
    pyreadstat.write_xport(SURVEY[["v1", "y"]], str(path), column_labels={"v1": LABELS["v1"]})
    frame, reading = read_table(path)
    assert frame["v1"][1] == 80.25 and reading.described == {"v1": {"description": LABELS["v1"]}}


@pytest.mark.parametrize("ending", ["dta", "sav", "por", "sas7bdat", "xpt", "arff"])
def test_a_damaged_file_is_named(tmp_path, ending):
    (path := tmp_path / f"a.{ending}").write_text("a,b\n1,2\n" * 200)
    with pytest.raises(InputError, match=f"a.{ending}"):
        read_table(path)


def test_parquets_field_metadata(tmp_path):
    spark = {"fields": [{"name": "c", "metadata": {"comment": "Debt, in EUR"}}]}
    fields = [
        pa.field("a", pa.float64(), metadata={"Description": "Body weight.", "units": "kg"}),
        pa.field("b", pa.float64(), metadata={"unit": "cm"}),
        pa.field("c", pa.float64()),
    ]
    schema = pa.schema(fields, {"org.apache.spark.sql.parquet.row.metadata": json.dumps(spark)})
    table = pa.table([[70.5, 80.5]] * 3, schema=schema)
    pyarrow.parquet.write_table(table, path := tmp_path / "a.parquet")
    frame, reading = read_table(path)
    assert list(kgfe.annotate(frame, reading.described).to_frame()["unit"]) == ["kg", "cm", "EUR"]
    assert "described" not in reading.to_dict()


ARFF = """% a comment, with a comma
@RELATION t
@attribute 'net pay' NUMERIC
@attribute grade{1,2,'3 or more'}
@attribute note string
@attribute seen date "yyyy-MM-dd"
@DATA
1.250, 2, 'it\\'s 5%, or so', 2020-01-31 % a remark
?,'3 or more',"Köln",?
{2 plain, 3 2020-02-01}
"""


def test_arff(tmp_path):
    (path := tmp_path / "a.arff").write_text(ARFF, encoding="utf-8", newline="\r\n")
    frame = read_table(path)[0]
    assert frame["net pay"].tolist() == pytest.approx([1.25, np.nan, 0], nan_ok=True)
    assert frame["grade"].tolist() == ["2", "3 or more", "1"]
    assert frame["note"].tolist() == ["it's 5%, or so", "Köln", "plain"]
    assert frame["seen"][0] == pd.Timestamp("2020-01-31")


@pytest.mark.parametrize("row", ["1,2", "{9 1}", "{1}"])
def test_a_bad_arff_row_is_named(tmp_path, row):
    (path := tmp_path / "a.arff").write_text(ARFF + row, encoding="utf-8")
    with pytest.raises(InputError, match="Line 11"):
        read_table(path)


def test_the_shared_samples(shared):
    assert read_table(shared / "faults" / "table.arff")[0]["age"].count() == 2
    assert len(read_table(shared / "faults" / "table.dta")[0]) > 1


def test_a_transport_file_that_is_cut_short_is_refused(tmp_path):
    path = tmp_path / "t.xpt"
    pyreadstat.write_xport(pd.DataFrame({"x": np.arange(100.0)}), path)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="cut short"):
        read_table(path)
