import pandas as pd

import kgfe
from kgfe.report import Report
from kgfe.runs.folder import RunFolder


def test_two_runs_that_started_in_one_folder_are_both_kept(tmp_path):
    folders = {"first": RunFolder(tmp_path), "second": RunFolder(tmp_path)}
    for name, folder in folders.items():
        fitted = kgfe.FeatureSet(["a * 2"]).fit(pd.DataFrame({"a": [1, 2]}))
        fitted.run_ = {"id": name}
        folder.save(fitted, lambda fitted=fitted: Report.of(fitted))
    assert kgfe.load(tmp_path / "features.json").run_["id"] == "first"
    assert kgfe.load(tmp_path / "second" / "features.json").run_["id"] == "second"


def test_a_check_leaves_nothing_behind(tmp_path):
    RunFolder(tmp_path / "deep" / "run")
    assert not list(tmp_path.iterdir())
