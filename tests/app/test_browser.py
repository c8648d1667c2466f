import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from kgfe import FeatureSet

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
PATIENCE = 300_000


@pytest.fixture
def page():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET.split())
        page = browser.new_context().new_page()
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        yield page
        browser.close()


def test_from_upload_to_download(page, server, loans, tmp_path):
    complaints, addresses = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: addresses.append(request.url))

    def press(name):
        page.get_by_role("button", name=name).click()

    def download(name, path):
        with page.expect_download() as started:
            press(name)
        started.value.save_as(path)

    loans.to_csv(source := tmp_path / "loans.csv", index=False)
    page.goto(server.address)
    page.get_by_label("Table file").set_input_files(source)
    press("Upload")
    page.get_by_label("Column to predict").select_option(label="loss")
    press("Continue to the columns")
    expect(page.get_by_label("Role of q7")).to_have_value("unknown")
    page.get_by_label("Description of q7").fill("Change of body weight, in kg")
    press("Save changes")
    expect(page.get_by_label("Unit of q7")).to_have_value("kg")
    press("Save and continue")

    page.get_by_label("Model", exact=True).select_option("linear")
    press("Start the search")
    expect(page.get_by_role("heading", name="Search again")).to_be_visible()
    expect(page.get_by_role("region", name="Plain expansion")).to_be_visible()
    expect(page.get_by_role("region", name="Automatic")).to_contain_text("gain on unseen rows")
    page.get_by_role("link", name="Continue to build").click()

    page.get_by_label("Operation").select_option(label="A minus B")
    page.get_by_label("A", exact=True).select_option("term_months")
    page.get_by_label("B", exact=True).select_option("elapsed_years")
    expect(page.get_by_label("C", exact=True)).to_be_hidden()
    press("Check this pick")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("Rejected")
    expect(page.get_by_role("button", name="Add to your set")).to_have_count(0)
    press("Check the repair")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("Accepted")
    page.get_by_label("Name", exact=True).fill("months_left")
    press("Add to your set")

    press("Save and continue to compare")
    press("Compare")
    expect(page.get_by_role("img").first).to_be_visible()
    # The page loads again for each model, and offers its button only after the last.
    expect(page.get_by_role("button", name="Compare", exact=True)).to_be_visible()
    expect(page.get_by_role("img").first).to_contain_text("By hand")
    page.get_by_role("link", name="Continue to the downloads").click()
    download("Download features.json", saved := tmp_path / "features.json")
    download("Download the table", table := tmp_path / "table.csv")
    with page.expect_popup() as report:
        page.get_by_role("link", name="View").click()
    expect(report.value.locator("body")).to_contain_text("months_left")

    assert not complaints
    assert all(address.startswith(server.address) for address in addresses)
    server.process.send_signal(signal.SIGINT)
    assert server.process.communicate(timeout=300) == ("", "")
    assert not list(server.temporary.iterdir())

    applied = tmp_path / "applied.csv"
    subprocess.run(
        [sys.executable, "-m", "kgfe", "apply", saved, source, "--out", applied], check=True
    )
    assert applied.read_bytes() == table.read_bytes()
    result = pd.read_csv(applied)
    assert result.shape[1] > loans.shape[1] + 1
    np.testing.assert_allclose(result.months_left, loans.term_months - 12 * loans.elapsed_years)


@pytest.fixture
def served(page, lender):
    """Opens `lender`'s workbench in the browser, so that a test can steer its work."""
    server = make_server("127.0.0.1", 0, lender.client.application, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address, token = f"http://127.0.0.1:{server.port}", lender.client.get_cookie("kgfe-").value
    page.context.add_cookies([{"name": f"kgfe-{server.port}", "value": token, "url": address}])
    yield lambda path: page.goto(address + path)
    server.shutdown()


def test_back_returns_to_a_step_that_showed_an_error(page, served):
    served("/build")
    page.get_by_role("button", name="Check this formula").click()
    expect(page.get_by_role("alert")).to_contain_text("Type a formula")
    page.wait_for_url("**/build")
    page.get_by_role("link", name="Download").click()
    page.wait_for_url("**/download")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Build a feature by hand")


def test_a_result_shows_while_the_next_search_runs_and_every_step_fits_a_phone(
    page, served, lender
):
    bench, watched = lender.bench, threading.Event()

    def first(control):
        watched.wait()
        bench.search("default", {"estimator": "linear"}, control)

    bench.start("search", {"One": first, "Two": lambda control: control.stop.wait()})
    served("/search")
    watched.set()
    expect(page.get_by_role("region", name="Automatic")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("heading", name="Search again")).to_be_visible()

    page.set_viewport_size({"width": 390, "height": 800})
    for path in "/", "/related", "/columns", "/search", "/build", "/compare", "/download":
        served(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path


def test_work_that_ends_does_not_call_back_a_visitor_who_is_leaving(page, served, lender):
    lender.bench.start("search", {"One": lambda control: control.stop.wait()})
    served("/search")
    held = []
    page.route("**/columns", lambda route: held.append(route))
    with page.expect_request("**/columns"):
        page.locator("a[href='/columns']").first.click(no_wait_after=True)
    lender.bench.job.stop.set()
    lender.bench.job.thread.join()
    for _ in range(3):
        assert not page.wait_for_event("request").url.endswith("/search")
    held[0].continue_()
    page.wait_for_url("**/columns")


def test_the_sign_of_work_waits_on_a_slow_download_and_then_goes(page, served, lender, monkeypatch):
    lender.post("/build/add", added="debt_usd / income_usd")
    written = threading.Event()
    monkeypatch.setattr(FeatureSet, "to_python", lambda _: str(written.wait()))
    served("/download")
    with page.expect_download():
        with page.expect_request(lambda request: request.method == "HEAD"):
            page.get_by_role("button", name="Download the Python").click(no_wait_after=True)
        written.set()
    expect(page.get_by_text("Working…")).to_be_hidden()


def press_twice(page, name):
    """The first click reaches the workbench, and the second comes before its answer is shown."""
    posts = []

    def answer_only_the_second(route):
        if route.request.method != "POST":
            return route.continue_()
        posts.append(route.fetch(max_redirects=0))
        return route.fulfill(status=204) if len(posts) == 1 else route.fulfill(response=posts[1])

    page.route("**/*", answer_only_the_second)
    button = page.get_by_role("button", name=name)
    with page.expect_response(lambda response: response.status == 204):
        button.click(no_wait_after=True)
    with page.expect_event("load"):
        button.click()
    page.unroute("**/*")
    assert [each.status for each in posts] == [303, 303]


def test_a_double_click_saves_once(page, served, lender):
    served("/")
    page.get_by_label("sex", exact=True).check()
    press_twice(page, "Continue to the columns")
    page.get_by_label("Unit of q7").fill("kg")
    press_twice(page, "Save changes")
    page.get_by_label("Unit of debt_usd").fill("EUR")
    page.get_by_role("button", name="Save and continue").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("Search for features")
    assert lender.bench.setup.drop == ("sex",)
    assert lender.bench.setup.columns == {"q7": {"unit": "kg"}, "debt_usd": {"unit": "EUR"}}


def test_an_older_tab_saves_its_edits_and_undoes_none(page, served, lender):
    served("/columns")
    (newer := page.context.new_page()).goto(page.url)
    newer.get_by_label("Description of q7").fill("Change of body weight, in kg")
    newer.get_by_label("Protection of term_months").select_option("race")
    with newer.expect_navigation():
        newer.get_by_role("button", name="Save changes").click()

    page.get_by_label("Unit of debt_usd").fill("EUR")
    page.get_by_label("Unit of income_usd").fill("euroes")
    page.get_by_role("button", name="Save and continue").click()
    expect(page.get_by_role("alert")).to_contain_text("Everything was saved but 1 cell")
    expect(page.get_by_label("Unit of q7")).to_have_value("kg")
    page.get_by_label("Unit of income_usd").fill("EUR")
    page.get_by_role("button", name="Save and continue").click()
    page.wait_for_url("**/search")
    assert lender.bench.setup.columns == {
        "q7": {"description": "Change of body weight, in kg"},
        "term_months": {"protected": "race"},
        "debt_usd": {"unit": "EUR"},
        "income_usd": {"unit": "EUR"},
    }


def test_a_run_with_a_related_table_is_saved_and_reopened(page, served, bank, tmp_path):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    for frame, name in zip(bank, ("accounts.csv", "payments.csv"), strict=True):
        frame.to_csv(tmp_path / name, index=False)
    served("/")
    page.on("dialog", lambda dialog: dialog.accept())
    press("Delete my data")
    page.get_by_label("Table file").set_input_files(tmp_path / "accounts.csv")
    press("Upload")
    page.get_by_label("Column to predict").select_option(label="loss")
    press("Add related tables or history")
    page.get_by_label("Related file").set_input_files(tmp_path / "payments.csv")
    press("Upload")
    for label, name in ("Key in payments.csv", "acct"), ("Time of each event", "paid_at"):
        expect(page.get_by_label(label, exact=True).locator(":checked")).to_have_text(name)
    page.get_by_label("amount").fill("Amount paid, in EUR")
    press("Use this table")
    expect(page.get_by_role("region", name="payments")).to_contain_text("money")
    page.get_by_label("Horizon").fill("10 days")
    press("Save and continue to the columns")
    press("Save and continue to the search")
    expect(page.get_by_role("region", name="Split")).to_contain_text("a gap for the horizon")
    page.get_by_label("Model", exact=True).select_option("linear")
    page.get_by_label("Also run the plain expansion").uncheck()
    press("Start the search")
    result = page.get_by_role("region", name="Automatic")
    expect(result).to_contain_text("What it reads, in time")
    found = result.locator(".answer").inner_text()

    with page.expect_download() as started:
        press("Save the project")
    started.value.save_as(saved := tmp_path / started.value.suggested_filename)
    served("/")
    press("Delete my data")
    page.get_by_label("Project file").set_input_files(saved)
    press("Open")
    expect(result.locator(".answer")).to_have_text(found, use_inner_text=True)
    page.get_by_role("link", name="Skip to the report").click()
    with page.expect_download() as started:
        press("Download the table")
    table = pd.read_csv(started.value.path())
    assert len(table) == len(bank[0]) and table.iloc[:, 4].corr(table["loss"]) > 0.7


def test_an_audit(page, served, tmp_path):
    (script := tmp_path / "features.py").write_text(
        'df["burden"] = df["debt_usd"] / df["income_usd"]\n'
        'df["remaining"] = df["term_months"] - df["elapsed_years"]\n'
    )
    page.set_viewport_size({"width": 390, "height": 800})
    served("/")
    page.get_by_role("link", name="Audit existing code").click()
    page.get_by_label("Script, query or workbook").set_input_files(script)
    page.get_by_role("button", name="Audit the file").click()
    expect(page.get_by_role("region", name="Audit")).to_contain_text("12 * df['elapsed_years']")
    with page.expect_popup() as whole:
        page.get_by_role("link", name="View the whole audit").click()
    expect(whole.value.locator("body")).to_contain_text("unconverted-units")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_results_come_into_a_later_step_but_never_over_what_is_typed(page, served, lender):
    bench, watched = lender.bench, threading.Event()

    def search(control):
        watched.wait()
        bench.search("default", {"estimator": "linear"}, control)

    bench.start("search", {"One": search})
    served("/build")
    page.get_by_label("Formula").fill("debt_usd")
    (other := page.context.new_page()).goto(page.url.replace("build", "compare"))
    watched.set()
    expect(other.get_by_role("cell", name="Automatic")).to_be_visible()
    expect(page.get_by_role("link", name="Show the results")).to_be_visible()
    expect(page.get_by_label("Formula")).to_have_value("debt_usd")
