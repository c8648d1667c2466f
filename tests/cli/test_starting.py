import os
import sys

import pytest

import kgfe
from kgfe.runs.demo import split_sample
from kgfe.samples import SAMPLES, load_sample


def test_the_demo_gains_on_unseen_rows_and_writes_nothing(run):
    printed = run("demo").out
    assert "On the holdout the error fell" in printed
    assert "dimension-mismatch" in printed
    assert os.listdir() == []


def test_the_demos_files_serve_the_other_commands(run):
    run("demo --out demo")
    assert "error fell" in run("evaluate demo demo/train.csv demo/holdout.csv").out
    run("audit demo --columns demo/columns.yaml --data demo/train.csv")
    assert "--force" in run("demo --out demo", code=2).err


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_fully_grounded(name):
    sample = load_sample(name)
    assert set(sample.columns) == set(sample.frame)
    annotation = kgfe.annotate(sample.frame, sample.columns, target=sample.target)
    assert "unknown" not in set(annotation.to_frame().role)
    assert kgfe.audit([sample.unsound], sample.columns).rows[0].rule == "dimension-mismatch"


def test_the_app_names_its_missing_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "flask", None)
    monkeypatch.delitem(sys.modules, "kgfe.app", raising=False)
    assert "kgfe[app]" in run("app --no-browser", code=2).err


def test_the_loans_are_split_in_time_with_the_horizon_between():
    sample = load_sample("loans")
    train, holdout = split_sample(sample)
    assert (holdout.applied_at.min() - train.applied_at.max()).days >= 90
    assert len(holdout) >= len(sample.frame) / 3 and "generator" in sample.source
