import datetime
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from kgfe.tables import workbook_writing
from kgfe.tables.files import read_table
from kgfe.tables.writing import write_table

TEXTS = ["a < b & c", " padded ", "two\nlines", "_x0041_", "bell\x07", "=1+1", "体重", "00123"]


@pytest.fixture
def table():
    random, rows = np.random.default_rng(0), len(TEXTS)
    return pd.DataFrame(
        {
            "text": TEXTS,
            "amount": [*random.normal(size=rows - 3).round(9), 1e-20, 1.5e14, np.nan],
            "count": random.integers(0, 999, rows),
            "flag": random.random(rows) < 0.5,
            "day": pd.date_range("1999-12-30", periods=rows),
            "moment": pd.date_range("2024-02-28 23:59:59", periods=rows, freq="7h"),
        }
    )


def test_every_kind_of_cell_is_read_back_across_batches(table, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_writing, "_BATCH_CELLS", 20)
    write_table(path := tmp_path / "t.xlsx", [pa.table(table[:5]), pa.table(table[5:])])
    cells = (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert [row[0] for row in cells] == ["text", *TEXTS]
    sheet = openpyxl.load_workbook(path, read_only=True).active
    header, *rows = sheet.values
    found = pd.DataFrame(rows, columns=header).drop(columns="text")
    pd.testing.assert_frame_equal(found, table.drop(columns="text"), check_dtype=False)


def test_times_of_day_durations_infinities_and_no_rows(tmp_path):
    cells = {"at": [datetime.time(13, 30)], "for": [datetime.timedelta(hours=30)], "x": [-np.inf]}
    for rows in 1, 0:
        write_table(path := tmp_path / f"{rows}.xlsx", [pa.table(cells).slice(0, rows)])
        expected = [tuple(cells), (cells["at"][0], cells["for"][0], "-inf")]
        assert list(openpyxl.load_workbook(path).active.values) == expected[: rows + 1]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_workbook_that_libreoffice_has_saved_is_read_back(table, tmp_path):
    write_table(path := tmp_path / "t.xlsx", [pa.table(table[table["text"] != "bell\x07"])])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for ending in "xlsx", "ods":
        convert = ["--headless", "--convert-to", ending, "--outdir", tmp_path / "saved", path]
        subprocess.run(["soffice", profile, *convert], check=True, capture_output=True)
        saved = read_table(tmp_path / "saved" / f"t.{ending}")[0]
        # It keeps a truth value as 1 or 0, unless the cell has a format.
        pd.testing.assert_frame_equal(saved.astype({"flag": bool}), read_table(path)[0])
