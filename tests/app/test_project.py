"""A project saved as one file, and opened in another workbench."""

import gzip
import io
import json
import zipfile

import pytest

from kgfe.app import uploads


@pytest.fixture
def worked(lender):
    """A search that is out of date, a current one with edits, and a formula made by hand."""
    lender.wait_for("search", model="linear", max_features="1")
    lender.edit({"5.unit": "kg"})
    lender.wait_for("search", model="linear", max_features="2")
    lender.post("/build/add", added="term_months ** 2", name="long")
    return lender


def opened(new_user, content):
    return (other := new_user()), other.upload("/table/project", content, "loans.kgfe")


def test_a_reopened_project_has_the_same_pages_and_downloads(worked, new_user):
    other, page = opened(new_user, worked.get("/table/project").data)
    assert not other.problem(page)
    assert list(other.bench.sets()) == list(worked.bench.sets())
    assert list(other.bench.results()) == ["default-2", "default-2-edited", "by-hand"]
    for path in "/", "/columns", "/build", "/download":
        ours, theirs = (each.words(each.get(path)) for each in (worked, other))
        assert ours.partition("What the words")[0] == theirs.partition("What the words")[0]
    for key in "default", "default-2":
        for path in "report", "features", "table", "sql":
            ours, theirs = (each.get(f"/download/{path}", set=key) for each in (worked, other))
            assert (theirs.status_code, theirs.data) == (200, ours.data)
    assert "long" in other.get("/download/table", set="default-2-edited").text
    again, _ = opened(new_user, other.get("/table/project").data)
    again.wait_for("search", model="linear", max_features="3", seed="1")
    assert list(again.bench.runs) == ["default", "default-2", "default-3"]


def rewritten(content, change, **more):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | more
    change(document := json.loads(members["project.json"]))
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (members | {"project.json": json.dumps(document)}).items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_a_project_reads_and_writes_no_file_but_its_own(lender, new_user, loans, tmp_path):
    content = lender.get("/table/project").data
    loans.to_csv(outside := tmp_path / "outside.csv", index=False)
    for field, value in [
        ("path", str(outside)),
        ("ontologies", [str(outside)]),
        ("columns", str(outside)),
    ]:
        changed = rewritten(content, lambda saved: saved["setups"][0].update({field: value}))  # noqa: B023
        other, page = opened(new_user, changed)
        assert "is damaged" in other.problem(page) and other.bench.setup is None
    name = f"{tmp_path}/written.csv"
    changed = rewritten(
        content, lambda saved: saved["setups"][0].update(path=name), **{name: outside.read_bytes()}
    )
    other, _ = opened(new_user, changed)
    assert other.bench.setup.path.is_relative_to(other.visitors.folder)
    assert list(tmp_path.iterdir()) == [outside]


def test_a_damaged_newer_or_oversized_project_is_refused_and_loses_nothing(lender, monkeypatch):
    content, before = lender.get("/table/project").data, lender.bench
    packed = {"t.csv.gz": gzip.compress(b"a,b\n" + b"1,2\n" * 50_000)}
    monkeypatch.setattr(uploads, "MAX_BYTES", 100_000)
    for changed, words in [
        (b"a,b\n1,2\n", "no project"),
        (content[:-40], "no project"),
        (rewritten(content, lambda saved: saved.update(format=2)), "Upgrade"),
        (rewritten(content, lambda saved: saved.update(by_hand={"a": "1 +"})), "ends too early"),
        (rewritten(content, lambda s: s["setups"][0].update(path="t.csv.gz"), **packed), "up to"),
    ]:
        assert words in lender.problem(lender.upload("/table/project", changed, "p.kgfe"))
        assert lender.bench is before
