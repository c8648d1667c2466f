import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import kgfe

pytestmark = pytest.mark.usefixtures("loans")


def test_apply_keeps_every_cell_and_needs_no_other_column(run):
    assert "150 rows" in run("apply run/features.json later.csv --out out.csv").out
    given, written = (pd.read_csv(name, dtype=str) for name in ("later.csv", "out.csv"))
    pd.testing.assert_frame_equal(written[given.columns], given)
    ratio = given.debt.astype(float) / given.income.astype(float)
    np.testing.assert_allclose(written.iloc[:, given.shape[1]].astype(float), ratio)
    given.drop(columns=["client", "share", "loss"]).to_csv("bare.csv", index=False)
    run("apply run bare.csv --out out.csv --force")


def test_the_order_of_day_and_month_holds_from_fit(run):
    run("curate run loans.csv --out dated --add 'mo = month(opened)'")
    pd.read_csv("later.csv")[:1].assign(opened="01/02/2024").to_csv("one.csv", index=False)
    run("apply dated one.csv --out out.csv")
    assert pd.read_csv("out.csv").mo.tolist() == [2]


def test_apply_tells_of_drift_and_masks(run):
    table = pd.read_csv("loans.csv")
    columns = {"debt": {"valid_range": [0, 1e5]}}
    kgfe.FeatureSet(["debt / income"], columns).fit(table).save("set.json")
    table.loc[:3, "debt"] = -1
    table.assign(income=table.income / 1000).to_csv("thousands.csv", index=False)
    printed = run("apply set.json thousands.csv --out out.csv")
    assert "Drift: " in printed.err
    assert "4 values of debt" in printed.out


def test_evaluate(run):
    printed = run("evaluate run loans.csv later.csv --time opened --format json --jobs 1")
    evaluation = json.loads(printed.out)["evaluation"]
    assert (evaluation["train_rows"], evaluation["holdout_rows"]) == (347, 150)
    assert evaluation["weighted"]
    assert evaluation["gain"]["percent"] > 10
    assert len(evaluation["periods"]) > 1
    assert "Left out 3 rows" in printed.err
    assert "holdout" in run("evaluate run loans.csv later.csv --out holdout.html").out
    assert Path("holdout.html").read_text(encoding="utf-8").startswith("<!doctype html>")


def test_export_prints_only_code(run):
    fitted = kgfe.load("run/features.json")
    sql = run("export run --to sql --dialect postgres --table loans").out
    assert sql.strip() == fitted.to_sql("postgres", "loans").strip()
    run("export run --to python --out features.py")
    assert Path("features.py").read_text(encoding="utf-8") == fitted.to_python()
