import io
import json
import re
import threading
from importlib.util import find_spec

import duckdb
import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureEngineer
from kgfe.app.pages import compare_page
from kgfe.app.pages.compare_page import LEFT, RIGHT


def test_an_ambiguous_file_asks_its_question_in_the_form(user):
    response = user.upload("/table/upload", "seen,y\n01/02/2024,1\n03/04/2024,2\n", "dates.csv")
    assert user.problem(response).endswith("Use “Day first” or “Month first”.")
    assert 'class="field asked"><label for="dayfirst"' in response.text
    assert "2024-02-01" in user.post("/table/read", dayfirst="yes").text
    assert "2024-01-02" in user.post("/table/read", dayfirst="no").text


def test_rows_without_a_target_are_counted(lender):
    assert "Left out for a missing target: 3 rows." in lender.get("/columns").text


def test_a_target_that_cannot_be_used_is_refused(user, loans):
    assert "nothing to predict" in user.problem(user.open(loans.assign(loss=1), "loss"))
    assert "cannot be dropped" in user.problem(user.open(loans, "loss", drop="loss"))
    assert not user.bench.ready


def test_a_time_column_of_text_is_refused_where_it_is_chosen(user, loans):
    assert "'female' is no number" in user.problem(user.open(loans, "loss", time="sex"))
    assert not user.bench.ready
    dated = loans.assign(opened=pd.date_range("2024-01-01", periods=len(loans)))
    assert not user.problem(user.open(dated, "loss", time="opened", drop="opened"))


def test_a_search_gives_what_python_gives(user, loans):
    user.open(loans, "loss", drop="q7", groups="elapsed_years")
    page = user.words(user.wait_for("search", model="linear", seed="3", contrast="on"))
    assert "Automatic:" in page and "Plain expansion:" in page
    rows = loans.dropna()
    engineer = FeatureEngineer(estimator="linear", random_state=3)
    engineer.fit(rows.drop(columns=["loss", "q7", "elapsed_years"]), rows.loss, rows.elapsed_years)
    saved = json.loads(user.get("/download/features", set="default").text)
    assert [each["name"] for each in saved["features"]] == list(engineer.features_.name) != []
    assert saved["run"]["gain"] == pytest.approx(engineer.feature_set_.run_["gain"])
    assert user.visitors.folder.name not in json.dumps(saved)

    first = saved["features"][0]["name"]
    user.keep("default", range(len(saved["features"])), [0])
    user.post("/build/add", added="term_months ** 2", name="long")
    edited = json.loads(user.get("/download/features", set="default-edited").text)
    assert [each["name"] for each in edited["features"]] == [first, "long"]
    assert f"unseen rows was +{saved['run']['gain']['percent']:.1f}%" in user.get("/download").text

    user.edit({"0.description": "All that is owed"})
    assert "Out of date" in user.get("/search").text
    assert list(user.bench.results()) == ["by-hand"]
    assert json.loads(user.get("/download/features", set="default").text) == saved


def test_a_line_up_that_needs_a_model_says_so(lender):
    problem = lender.problem(lender.post("/search/start", lineup="reagen"))
    assert problem.endswith("needs a language model. Name a model with “Language models”.")


def test_stop_reaches_the_work_and_skips_the_rest(lender):
    begun, done = threading.Event(), []

    def first(control):
        control.progress("Searching", 0.5)
        begun.set()
        done.append(control.stop.wait())

    lender.bench.start("search", {"One": first, "Two": done.append})
    begun.wait()
    progress = lender.get("/progress").json
    assert progress["stage"].startswith("One: searching") and progress["share"] == 0.25
    assert "under way" in lender.problem(lender.post("/search/start", seed="1"))
    lender.post("/stop")
    lender.bench.job.thread.join()
    assert done == [True]


def test_work_that_fails_as_the_workbench_ends_logs_nothing(lender, visitors, caplog):
    def work(control):
        control.stop.wait()
        raise RuntimeError("cannot schedule new futures after interpreter shutdown")

    (bench := lender.bench).start("search", {"One": work})
    visitors.close()
    bench.job.thread.join()
    assert "cannot schedule" not in caplog.text


def test_a_setting_that_cannot_be_used_is_named_by_its_label(lender):
    problem = lender.problem(lender.post("/search/start", max_features="0"))
    assert problem == "“Most features” takes a whole number of 1 or more, not '0'."
    many = " ".join(f"model{number}" for number in range(9))
    assert "up to 8 language models" in lender.problem(lender.post("/search/start", llms=many))


def test_a_search_that_fails_says_why(lender):
    assert "The seed is" in lender.problem(lender.wait_for("search", seed="9999999999"))
    lender.edit({"5.unit": "kg"})
    assert not lender.problem(lender.get("/search"))


def test_a_rejected_formula_has_a_reason_and_a_repair(lender):
    page = lender.words(lender.post("/build/type", formula="term_months - elapsed_years"))
    assert "Rejected" in page and "Check the repair term_months - 12 * elapsed_years" in page
    response = lender.post("/build/add", added="term_months - elapsed_years")
    assert "cannot be added" in lender.problem(response)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("", "Type a formula"),
        ("debt_usd /", "ends too early"),
        ("debt / 2", "'debt'"),
        ("loss", "loss"),
    ],
)
def test_a_formula_that_cannot_be_read_stays_in_its_box(lender, formula, words):
    response = lender.post("/build/type", formula=formula)
    assert response.status_code == 400 and words in lender.problem(response)
    assert f'name="formula" value="{formula}"' in response.text


def test_a_remedy_names_the_pages_controls(lender):
    assert "“Lowest grade to accept”" in lender.post("/build/type", formula="q7 * 2").text
    page = lender.post("/build/type", formula="group_mean(debt_usd, sex)").text
    assert "“Allow features that use”" in page


def test_the_name_that_is_offered_is_free(lender):
    name = lender.bench.draft.review.judge("debt_usd / income_usd").feature.name
    lender.post("/build/add", added="term_months ** 2", name=name)
    page = lender.post("/build/type", formula="debt_usd / income_usd").text
    offered = re.search('name="name" value="(.*?)"', page)[1]
    assert not lender.problem(
        lender.post("/build/add", added="debt_usd / income_usd", name=offered)
    )


def test_picking_builds_on_earlier_features(lender):
    assert "Choose A and B" in lender.problem(lender.post("/build/pick", operator="/", A="q7"))
    pick = {"operator": "/", "A": "debt_usd + income_usd", "B": "#", "B.typed": "2"}
    assert "Accepted (debt_usd + income_usd) / 2" in lender.words(lender.post("/build/pick", pick))


def test_a_set_made_wholly_by_hand_compares_and_downloads(lender, loans):
    lender.post("/build/type", formula="debt_usd / income_usd")
    assert lender.bench.trial[1].gain.percent > 10
    assert "taken" in lender.problem(lender.post("/build/add", added="debt_usd * 2", name="loss"))
    lender.post("/build/add", added="debt_usd / income_usd", name="burden")
    page = lender.wait_for("compare", model=["linear"], metric=["mae", "r2"])
    assert page.text.count('class="chart"') == 2 and "By hand" in page.text

    wanted = loans.debt_usd / loans.income_usd
    table = lender.get("/download/table", set="by-hand", format="parquet")
    np.testing.assert_allclose(pd.read_parquet(io.BytesIO(table.data)).burden, wanted)
    sql = lender.get("/download/sql", set="by-hand", table="loans").text
    np.testing.assert_allclose(duckdb.sql(sql).df().burden, wanted)
    assert (
        "1 feature added for predicting loss" in lender.get("/download/report", set="by-hand").text
    )

    lender.edit({"0.role": "unknown"})
    assert "left out" in lender.get("/build").text
    assert "This comparison is out of date" in lender.get("/compare").text
    assert "no longer there" in lender.problem(lender.get("/download/sql", set="by-hand"))


@pytest.mark.parametrize(("gain", "error"), [(0, 0), (-30, 5), (12, float("inf"))])
def test_bars_stay_in_their_chart(gain, error):
    rows = {"set": ["raw", "new"], "gain": [0, gain], "standard_error": [0, error], "value": 1.0}
    chart = compare_page.chart("mae", pd.DataFrame(rows).assign(model="linear"))
    [[bar]] = chart.bars.values()
    assert all(LEFT <= x <= RIGHT for x in (bar.x, bar.x + bar.width, *bar.whisker))
    assert (bar.x < chart.zero) == (gain < 0)


def test_a_target_that_counts_is_searched_as_a_regression(user, loans):
    counted = loans.assign(claim_count=(loans.loss // 3).clip(0, 4)).drop(columns="loss")
    user.open(counted, "claim_count")
    assert not user.problem(user.wait_for("search", model="linear"))
    assert user.bench.runs["default"].result.feature_set.run_["task"] == "regression"


def test_a_sheet_is_chosen_from_a_menu_and_the_last_rows_show(user, loans):
    with pd.ExcelWriter(packed := io.BytesIO()) as book:
        loans.to_excel(book, sheet_name="This year", index=False)
        loans[:50].to_excel(book, sheet_name="Last year", index=False)
    page = user.upload("/table/upload", packed.getvalue(), "loans.xlsx")
    assert '<option value="Last year">' in page.text
    page = user.submit("/", "/table/read", sheet="This year").text
    assert f"<td>{loans.loss.iloc[-1]}</td>" in page and "⋮" in page


def test_the_report_names_its_file_and_date(lender):
    lender.wait_for("search", model="linear")
    page, date = (
        lender.get("/download/report", set="default"),
        lender.bench.runs["default"].result.run.date,
    )
    assert f"report · loans.csv · {date}" in lender.words(page)


def test_a_scorecard_is_linear_and_shows_its_bins(user, loans):
    user.open(loans.assign(loss=(loans["loss"] > 3).astype(int)), "loss")
    words = user.words(user.wait_for("search", lineup="scorecard", model="lightgbm"))
    assert "with a linear model" in words and "Weight of evidence by" in words


def test_stop_says_what_did_not_run(lender):
    lender.bench.start("search", {"One": lambda control: control.stop.wait(), "Two": print})
    lender.post("/stop")
    lender.bench.job.thread.join()
    assert "during One, so Two did not run" in lender.notices(lender.get("/search"))


def test_a_category_is_picked_and_a_listed_feature_is_used_by_name(user, loans):
    user.open(loans.assign(smoker=np.where(loans.index % 3, "no", "yes")), "loss")
    pick = {"operator": "==", "A": "smoker", "B": '"', "B.typed": "yes"}
    assert 'Accepted smoker == "yes"' in user.words(user.post("/build/pick", pick))
    user.post("/build/add", added="debt_usd / income_usd", name="burden")
    page = user.post("/build/type", formula="log(burden)")
    assert "Accepted log(debt_usd / income_usd)" in user.words(page)
    assert "Accepted" not in user.post("/build/type", formula="burden +").text


def test_a_feature_that_was_found_and_made_by_hand_is_listed_once(lender):
    lender.wait_for("search", model="linear")
    [found, *_] = lender.bench.runs["default"].result.formulas
    lender.bench.set_by_hand({"mine": found})
    assert "Remove mine" not in lender.get("/build").text
    assert "Remove mine" in lender.keep("default", [0], []).text


def test_kraft_learns_from_the_workbench(lender):
    if not find_spec("torch"):
        pytest.skip("needs PyTorch")
    page = lender.wait_for("search", lineup="kraft", model="linear", time_budget="3")
    assert not lender.problem(page)
    funnel = lender.bench.runs["kraft"].result.summary["funnel"]
    assert sum(each["proposed"] for each in funnel if each["agent"] == "dqn") > 0
