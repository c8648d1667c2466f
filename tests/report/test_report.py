import io
import json
import pickle
import re
import shutil
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from rich.console import Console

import kgfe
from kgfe.report import Report, phrases, plots
from kgfe.review import evaluate

HOSTILE = "<img src=x onerror=alert(1)>[bold red]|![a](b)\x1b[2J"
LONG = "height_" + "very_long_header" * 20


@pytest.fixture(scope="module")
def table():
    random, rows = np.random.default_rng(0), 600
    male = random.random(rows) < 0.5
    X = pd.DataFrame(
        {
            HOSTILE: random.uniform(45, 130, rows),
            LONG: random.normal(1.62 + 0.16 * male, 0.07),
            "sex": np.where(male, "M", "F"),
            "clinic": ["PLANTED"] * 3 + list(random.choice(["north", "south"], rows - 3)),
            "zq": random.normal(size=rows),
        }
    )
    X.loc[0, HOSTILE] = 131.7319
    risk = 8 * (X[HOSTILE] / X[LONG] ** 2 > 30) + X["zq"] + random.normal(size=rows)
    return X, risk.rename("<i>risk</i>")


@pytest.fixture(scope="module")
def engineer(table):
    columns = {
        HOSTILE: "Body weight, in kg",
        LONG: {"unit": "m", "concept": "BodyHeight", "valid_range": [1.5, 2.5]},
        "clinic": "Clinic <script>alert(1)</script>",
    }
    required = [f"`{LONG}` ** 2", "category(clinic)"]
    return kgfe.FeatureEngineer(
        estimator="linear", columns=columns, require=required, max_features=4
    ).fit(*table)


@pytest.fixture(scope="module")
def report(engineer):
    return engineer.report()


def in_terminal(report):
    console = Console(file=io.StringIO(), width=2_000, color_system=None)
    console.print(report.to_terminal())
    return console.file.getvalue()


def forms(report):
    return report.to_html(), report.to_markdown(), report.to_json(), in_terminal(report)


def tags(page):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def findings(report, topic):
    return " ".join(f["text"] for f in report.summary["findings"] if f["topic"] == topic)


def test_every_form_gives_the_answer_and_no_row(engineer, report):
    gain = f"{engineer.feature_set_.run_['gain']['percent']:.1f}%"
    for text in forms(report):
        assert gain in text and "shuffled" in text
        assert all(name in text for name in engineer.features_["name"])
        assert not re.search(r"PLANTED|complian|\bnan\b|\bNone\b", text)
        # A mark in a picture may lie anywhere.
        assert "131.7" not in re.sub(r' (c?[xy]|d|points|width|transform)="[^"]*"', "", text)


def test_the_terms_and_functions_that_it_shows_are_explained(report):
    summary = json.loads(report.to_json())
    summary["features"][0]["formula"] = "hinge(3, zq)"
    for text in forms(Report(summary))[:2]:
        glossary = text.partition("What the words mean")[2]
        assert "Part of gain" in glossary and "How far A exceeds B, or else zero." in glossary
        assert "haversine" not in glossary and "Signal from missingness" not in glossary
    assert ">short of 3<" in Report(summary).to_html()


def test_a_slight_gain_shows_and_a_slighter_loss_has_no_sign():
    assert list(map(phrases.percent, [-0.004, 0.05, -1.06])) == ["0.0%", "+0.05%", "-1.1%"]


def test_every_form_is_drawn_from_the_json_alone(report):
    assert forms(Report(json.loads(report.to_json()))) == forms(report)


def test_evidence(engineer, report, table):
    height, clinic, best, *_ = (feature["evidence"] for feature in report.summary["features"])
    assert height["tracks"]["sex"] > 0.6 > 0.2 > clinic["tracks"]["sex"]
    assert best["own_gain"]["percent"] > 20 > abs(clinic["own_gain"]["percent"])
    rises = engineer.feature_set_.compute(table[0]).iloc[:, 2].corr(table[1]) > 0
    assert best["direction"] == ("rising" if rises else "falling")
    assert 0 <= best["fold_share"] <= 1 <= best["vif"]
    assert [each["label"] for each in clinic["plot"]["bins"]] == ["north", "south"]
    inputs = report.summary["contributions"]["inputs"]
    assert inputs[0]["new"] and sum(each["share"] for each in inputs) == pytest.approx(1)


def test_findings(report, table):
    assert "in the scored model: sex (sex, guessed)" in findings(report, "Protected")
    assert "tracks sex at 0." in findings(report, "Protected")
    assert f"{(table[0][LONG] < 1.5).sum()} rows of {LONG}" in findings(report, "Masks")
    assert HOSTILE in findings(report, "Guessed")
    declared = next(column for column in report.summary["columns"] if column["name"] == LONG)
    assert not {"unit", "concept"} & set(declared["guessed"])
    assert 'zq: ""' in in_terminal(report)


def test_the_funnel_adds_up(engineer, report):
    funnel = pd.DataFrame(report.summary["funnel"]).set_index("agent")
    assert funnel["proposed"].sum() == len(engineer.candidates_)
    assert funnel["kept"].sum() == len(engineer.features_)
    assert (funnel.diff(axis=1).iloc[:, 1:] <= 0).all(axis=None)


@pytest.fixture(scope="module")
def unenforced(engineer):
    """As a line-up leaves it that asks a language model and does not enforce verdicts."""
    first, *rest = engineer.feature_set_.features_
    first = replace(first, verdict="rejected", rule="a-rule", agent="llm:m", claim=HOSTILE)
    facts = {"calls": 7, "tokens": 12_345, "note": HOSTILE, "exchanges": ["A PROMPT"]}
    study = pickle.loads(pickle.dumps(engineer.study_))
    study = replace(study, record=replace(study.record, proposers={"llm:m": facts}))
    return Report.of(engineer.feature_set_.with_features([first, *rest]), study)


def test_a_rejected_feature_is_marked_and_a_model_is_counted(unenforced):
    page, markdown, data, terminal = forms(unenforced)
    for text in page, markdown, terminal:
        assert "REJECTED (a-rule)" in text and "12,345" in text
    assert "which nothing has checked" in page and "which nothing has checked" in markdown
    assert json.loads(data)["features"][0]["verdict"] == "rejected" and "A PROMPT" not in data


def test_text_stays_text(report, unenforced):
    for each in report, unenforced:
        page, markdown, _, terminal = forms(each)
        for tag, attributes in tags(page) + tags(MarkdownIt().enable("table").render(markdown)):
            assert tag not in ("script", "img", "a", "link")
            assert not {"src", "href", "onerror"} & set(attributes)
        assert "<i>risk" not in page and "[bold red]" in terminal
        assert "\x1b" not in page + markdown + terminal
        ((tag, frame),) = tags(each._repr_html_())
        assert (tag, frame["sandbox"], frame["srcdoc"]) == ("iframe", None, page)


def test_a_set_without_its_rows_still_reports(engineer, report, table, tmp_path):
    engineer.feature_set_.save(tmp_path / "features.json")
    loaded = Report.of(kgfe.load(tmp_path / "features.json"))
    for each in loaded, pickle.loads(pickle.dumps(engineer)).report():
        assert each.summary["answer"] == report.summary["answer"] | {"beside": None}
        assert each.summary["columns"] == report.summary["columns"]
        assert each.summary["contributions"] is None and all(forms(each))
    by_hand = Report.of(kgfe.FeatureSet(["zq * 2"]).fit(table[0]))
    assert all("No reasoner has checked" in text for text in forms(by_hand))


def test_an_empty_result_says_why_and_what_to_do(table):
    engineer = kgfe.FeatureEngineer(estimator="linear").fit(table[0][["zq"]], table[1])
    for text in forms(engineer.report()):
        assert "No feature added" in text and engineer.feature_set_.run_["refusal"][:12] in text
        assert "1 of 1 column is unknown" in text and "zq: " in text


def test_an_empty_result_gives_the_baseline_and_points_to_the_model_that_would_gain():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"speed_kmh": 10 * random.integers(0, 10, 600)})
    y = pd.Series(random.normal(X["speed_kmh"] > 50, 0.3), name="wear")
    engineer = kgfe.FeatureEngineer().fit(X, y)
    report, baseline = engineer.report(), engineer.feature_set_.run_["baseline"]
    assert report.summary["advice"][0]["topic"] == "Baseline"
    for text in forms(report):
        assert f"LightGBM scores {phrases.number(baseline['value'])}" in text
        assert "If you will deploy a linear model, search for that one" in text


def test_a_linear_model_is_set_beside_lightgbm(report):
    gap, answer = report.summary["model_gap"], report.summary["answer"]
    assert gap["raw"]["before"] == pytest.approx(answer["gain"]["before"])
    assert gap["with_features"]["before"] == pytest.approx(answer["gain"]["after"])
    assert gap["raw"]["after"] == gap["with_features"]["after"] < gap["raw"]["before"]
    for text in forms(report):
        assert f"LightGBM on the raw columns scores {phrases.number(gap['raw']['after'])}" in text


def test_a_shape_is_shown_as_its_curve_and_its_table(table):
    X, y = table[0].assign(size=table[0][LONG]), table[1] > 3
    shapes = {"bands": "woe(zq)", "line": "curve(size)", "both": "curve_by(zq, sex)"}
    made = kgfe.FeatureSet(shapes | {"where": "effect(clinic)"}).fit(X, y)
    report, bands = Report.of(made), made.shape_table("bands")
    assert report.to_html().count("The shape. Its table") == 3
    for text in forms(report)[:2]:
        assert f"Information value: {bands.attrs['information_value']:.3f}" in text
        assert all(slot in text for slot in bands["zq"]) and "PLANTED" not in text
        assert all(phrases.number(v) in text for v in made.shape_table("both")["value"] if v > 0)


def test_a_curve_is_drawn_to_scale_so_that_a_jump_is_upright():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"speed": random.uniform(0, 130_000, 2_000)})
    y = random.normal(3 * (X["speed"] > 50_000) + (X["speed"] / 80_000) ** 2, 0.3)
    shapes = {"line": "stepped_curve(speed, 50000)", "bands": "woe(speed)"}
    report = Report.of(kgfe.FeatureSet(shapes).fit(X, y))
    line, bands = report.summary["features"]
    at, drawn = line["shape"]["axes"][0]["points"], pd.DataFrame(plots.curve(line)["points"])
    assert np.corrcoef(at, drawn["x"][: len(at)])[0, 1] > 0.9999
    foot, top = drawn.iloc[at.index(50_000) :].head(2).itertuples()
    assert top.x - foot.x < 0.2 and foot.y - top.y > 30
    assert np.diff(drawn["x"][drawn["label"] != ""]).min() > 20
    assert not any("…" in point["label"] for point in plots.curve(bands)["points"])
    assert "a curve that may jump above B" in report.to_html()


def test_the_parts_of_a_gain_are_said_to_be_the_searchs_beside_a_holdout(engineer, table):
    rows = pd.concat(table, axis=1)
    found = engineer.feature_set_
    text = Report.of(found, engineer.study_, evaluate(found, rows[:400], rows[400:])).to_markdown()
    assert f"the search's gain of {phrases.percent(found.run_['gain']['percent'])}" in text


def test_a_model_that_shap_cannot_read_has_a_named_stand_in(table):
    X, y = table[0].iloc[:200], pd.qcut(table[1].iloc[:200], 3, labels=list("abc"))
    engineer = kgfe.FeatureEngineer(estimator="forest", require="frequency(clinic)", max_features=1)
    summary = engineer.fit(X[["clinic", "zq"]], y).report().summary
    assert "stands in for forest" in summary["contributions"]["method"]
    assert summary["contributions"]["inputs"][0]["name"] == "zq" and not summary["yardsticks"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser_it_loads_nothing_fits_the_window_and_prints_unfolded(report, tmp_path):
    from playwright.sync_api import sync_playwright

    report.to_html(tmp_path / "report.html")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page, requests = browser.new_page(), []
        page.set_default_timeout(300_000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        shown = "document.querySelector('.bars').checkVisibility()"
        assert not page.evaluate(shown)
        page.emulate_media(media="print")
        assert page.evaluate(shown)
        page.emulate_media(media="screen")
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for width in 1_100, 400:
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert len(requests) == 1
