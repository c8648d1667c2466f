import gzip
import io
import zipfile

import pandas as pd
import pytest

from kgfe.app import uploads
from kgfe.app import visitors as limits


@pytest.mark.parametrize("host", ["elsewhere.test", "localhost.elsewhere.test", "127.0.0.1.test"])
def test_another_host_is_refused(user, host):
    response = user.client.get("/", headers={"Host": host})
    assert response.status_code == 403
    assert "only at 127.0.0.1" in user.problem(response)


@pytest.mark.parametrize("origin", [None, "null", "http://elsewhere.test", "http://localhost:9"])
def test_a_form_from_elsewhere_changes_nothing(lender, origin):
    response = lender.client.post("/table/forget", headers={"Origin": origin} if origin else {})
    assert response.status_code == 403
    assert "loans.csv" not in response.text
    assert lender.bench.ready


def test_pages_may_load_only_our_own_files(user):
    for path in "/", "/nowhere", "/static/app.js":
        policy = user.get(path).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy and "http" not in policy


def test_a_visitor_sees_only_their_own_table(lender, new_user):
    cookie = lender.client.get_cookie("kgfe-")
    assert cookie.http_only and cookie.same_site == "Strict"
    other = new_user()
    other.client.set_cookie("kgfe-", "made-up")
    for path in "/", "/columns", "/columns/columns.yaml", "/download/table":
        assert "debt_usd" not in other.get(path).text
    assert "holds no table" in other.problem(other.post("/build/type", formula="debt_usd"))
    other.post("/table/sample", sample="irises")
    assert other.client.get_cookie("kgfe-").value not in ("made-up", cookie.value)
    assert "debt_usd" in lender.get("/").text


def test_only_an_idle_visitor_makes_room(lender, new_user, visitors, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VISITORS", 1)
    other = new_user()
    assert other.get("/").status_code == 200
    assert "its limit" in other.problem(other.post("/table/sample", sample="irises"))
    assert lender.bench.ready
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0)
    assert other.post("/table/sample", sample="irises").status_code == 200
    assert [path.name for path in visitors.folder.rglob("*.csv")] == ["irises.csv"]


def test_files_go_when_they_are_replaced_or_deleted(lender, visitors):
    lender.upload("/table/upload", "a,b\n1,2\n", "second.csv")
    assert [path.name for path in visitors.folder.rglob("*.csv")] == ["second.csv"]
    assert "Start with a table" in lender.post("/table/forget").text
    assert not list(visitors.folder.iterdir())


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../up.csv", "up.csv"),
        ("C:\\体重?.csv.gz", "体重_.csv.gz"),
        ("..", "upload"),
        ("я" * 200 + ".csv", "я" * 98 + ".csv"),
    ],
)
def test_a_files_name_chooses_no_place(tmp_path, given, kept):
    path = uploads.new_path(tmp_path, given)
    assert (path.parent.parent, path.name) == (tmp_path, kept)


def zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", content)
    return packed.getvalue()


LARGE = b"a,b\n" + b"1,2\n" * 50_000
PACKINGS = {
    "t.csv": lambda: LARGE,
    "t.csv.gz": lambda: gzip.compress(LARGE),
    "t.zip": lambda: zipped(LARGE),
    "t.xlsx": lambda: zipped(LARGE),
    "t.parquet": lambda: pd.read_csv(io.BytesIO(LARGE)).to_parquet(),
}


@pytest.mark.parametrize("name", PACKINGS)
def test_the_size_limit_holds_once_unpacked(new_user, visitors, monkeypatch, name):
    monkeypatch.setattr(uploads, "MAX_BYTES", 100_000)
    user = new_user()
    assert "takes files of up to" in user.problem(
        user.upload("/table/upload", PACKINGS[name](), name)
    )
    assert not list(visitors.folder.rglob("t.*"))


@pytest.mark.parametrize("name", ["t.csv.gz", "t.parquet", "t.xlsx", "t.csv"])
def test_a_damaged_file_is_one_line_and_loses_nothing(lender, visitors, name):
    response = lender.upload("/table/upload", bytes(range(256)) * 4, name)
    assert response.status_code == 400
    assert lender.problem(response).startswith(name)
    assert visitors.folder.name not in response.text
    assert "debt_usd" in lender.post("/table/cancel").text


def test_a_line_up_is_never_a_path(lender, tmp_path):
    (own := tmp_path / "own.toml").write_text('[[proposers]]\nkind = "concepts"')
    assert "choose one of default" in lender.problem(lender.post("/search/start", lineup=str(own)))
    assert lender.bench.job is None


def test_names_stay_text(user, loans):
    name = '"><b id=odd>'
    user.open(loans.rename(columns={"debt_usd": name}), "loss")
    user.edit({"0.description": f"Debt in USD {name}"})
    user.post("/build/type", formula=f"`{name}` / income_usd")
    user.post("/build/add", added=f"`{name}` / income_usd", name=f"{name}2")
    for path in "/", "/columns", "/build":
        page = user.get(path).text
        assert "&lt;b id=odd&gt;" in page and "<b id=odd" not in page


def test_a_fault_of_ours_shows_no_traceback(lender, monkeypatch, caplog):
    monkeypatch.setattr("kgfe.app.column_grid.rows", lambda setup: 1 / 0)
    response = lender.get("/columns")
    assert response.status_code == 500
    assert "a fault in kgfe" in lender.problem(response)
    assert "ZeroDivisionError" in caplog.text and "ZeroDivisionError" not in response.text


def test_a_failed_upload_holds_no_place(new_user, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VISITORS", 1)
    first, second = new_user(), new_user()
    assert first.problem(first.upload("/table/upload", bytes(range(256)), "t.parquet"))
    assert not second.problem(second.post("/table/sample", sample="irises"))
