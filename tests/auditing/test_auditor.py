import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

import kgfe
from kgfe.formula import OPERATORS, Call, Column, Constant

NOT_ASSESSED = "not assessed"
CASES = Path(__file__).parents[2] / "benchmarks" / "cases"
COLUMNS = {
    "debt": "Debt, in USD",
    "income": "Income, in USD per year",
    "term": "Term of the loan, in months",
    "so_far": "Time since payout, in years",
    "height": "Body height, in cm",
    "weight": "Body weight, in kg",
    "sex": "Sex of the applicant",
    "region": "Sales region",
    "V1": "",
}


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    male = random.random(400) < 0.5
    frame = pd.DataFrame(
        {
            "debt": random.uniform(1e3, 5e4, 400),
            "income": np.r_[np.zeros(20), random.uniform(2e4, 9e4, 380)],
            "term": random.integers(12, 60, 400),
            "so_far": random.uniform(0, 4, 400),
            "height": random.normal(162, 5, 400) + 16 * male,
            "sex": np.where(male, "M", "F"),
        }
    )
    return frame.assign(left=frame.term - 12 * frame.so_far)


def cases(name):
    return list(map(json.loads, (CASES / name).read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("case", cases("audits.jsonl"), ids=lambda case: case["formula"])
def test_labelled_cases(case):
    [row] = kgfe.audit([case["formula"]], case["columns"]).rows
    assert row.verdict == case["verdict"]
    assert row.reason
    if "value" in case:
        assert not kgfe.audit([row.repair], case["columns"]).rejected
        repaired = kgfe.FeatureSet([row.repair]).fit_transform(pd.DataFrame([case["row"]]))
        assert repaired.iloc[0, -1] == pytest.approx(case["value"], rel=1e-3)


def test_one_row_for_each_formula_in_order():
    formulas = ["weight / height**2", "debt +* 2", "log(term - so_far)", "weight / height**2", None]
    frame = kgfe.audit(formulas, COLUMNS).to_frame()
    assert " ".join(frame.columns[:8]) == "formula verdict grade unit concept rule reason repair"
    assert frame.formula.tolist() == [*formulas[:4], ""]
    assert frame.rule.tolist() == [None, "unreadable", "unconverted-units", None, "unreadable"]
    assert frame.verdict.tolist() == [
        "accepted",
        NOT_ASSESSED,
        "rejected",
        "accepted",
        NOT_ASSESSED,
    ]
    assert (frame.concept[0], frame.grade[0], frame.score[0]) == ("BodyMassIndex", "named", 1)
    assert (frame.offender[2], frame.repair[2]) == ("term - so_far", "log(term - 12 * so_far)")
    assert list(kgfe.audit([], COLUMNS).to_frame().columns) == list(frame.columns)


def test_a_formula_is_never_run(tmp_path):
    formula = f"open({str(tmp_path / 'made')!r}, 'w')"
    assert kgfe.audit([formula], min_grade="unverified").rows[0].rule == "unreadable"
    assert not list(tmp_path.iterdir())


def test_a_misspelt_column_is_named_under_any_floor():
    [row] = kgfe.audit(["debt / incomes"], COLUMNS, min_grade="unverified").rows
    assert (row.verdict, row.rule) == ("rejected", "misspelt-column")
    assert "Did you mean 'income'?" in row.reason and "floor" not in row.remedy


def test_an_unknown_function_has_the_lineage_of_its_operands():
    rows = kgfe.audit(["score(debt)", "score(debt, sex)", "score(debt + term)"], COLUMNS).rows
    assert [row.rule for row in rows] == ["unreadable", "protected-attribute", "dimension-mismatch"]
    assert rows[0].verdict == NOT_ASSESSED and "score()" in rows[0].reason


def test_each_leak_of_the_target_has_its_rule():
    formulas = ["debt * 2", "group_mean(debt, region)", "target_mean(region)"]
    formulas.append('mean_over(earlier.debt, "90 days")')
    rows = kgfe.audit(formulas, COLUMNS, target="debt").rows
    assert [row.rule for row in rows] == ["reads-target", "target-statistic", None, None]


def test_the_units_of_an_unknown_column_are_not_assessed():
    [unknown] = kgfe.audit(["log(V1)"], COLUMNS).rows
    assert unknown.rule == "unknown-column"
    assert "not assessed" in unknown.reason
    [lenient] = kgfe.audit(["log(V1)"], COLUMNS, min_grade="unverified").rows
    assert (lenient.verdict, lenient.grade) == ("accepted", "unverified")
    assert "not assessed" in lenient.findings[0]


def test_an_undescribed_protected_column_is_still_barred():
    [row] = kgfe.audit(["group_mean(debt, gender)"], COLUMNS, min_grade="unverified").rows
    assert row.rule == "protected-attribute"


def test_headers_alone():
    assert kgfe.audit(["weight_kg + height_cm"]).rows[0].rule == "dimension-mismatch"


def test_allow_is_recorded():
    audit = kgfe.audit(["group_mean(debt, sex)"], COLUMNS, allow="sex")
    assert not audit.rejected
    assert "allowed: sex" in audit.to_markdown()


def test_lineage_passes_through_an_earlier_name():
    rows = kgfe.audit({"typical": "group_mean(debt, sex)", "gap": "debt - typical"}, COLUMNS).rows
    assert rows[1].rule == "protected-attribute"


def test_lineage_holds_where_the_data_has_the_features_too(data):
    formulas = {"usual_debt": "group_mean(debt, sex)", "gap": "debt / usual_debt"}
    scored = data.assign(usual_debt=data.groupby("sex").debt.transform("mean"))
    assert kgfe.audit(formulas, COLUMNS, data=scored).rows[1].rule == "protected-attribute"


@pytest.mark.parametrize(
    ("formulas", "reason"),
    [
        (["debt / usual", "usual = group_mean(debt, sex)"], "'usual', which is defined further"),
        (["usual = group_mean(debt, region", "debt / usual"], "ends too early"),
    ],
)
def test_a_name_whose_lineage_is_not_at_hand_is_never_accepted(formulas, reason):
    rows = kgfe.audit(formulas, COLUMNS, min_grade="unverified").rows
    [row] = [row for row in rows if row.formula == "debt / usual"]
    assert row.verdict == NOT_ASSESSED and reason in row.reason


def test_a_column_may_be_redefined_from_itself():
    rows = kgfe.audit(["debt / income", "income = income / 12", "debt / income"]).rows
    assert [rows[0].read_as, rows[2].read_as] == ["debt / income", "debt / (income / 12)"]


def test_a_function_that_kgfe_lacks_is_judged_but_not_computed(data):
    formulas = ["GroupByThenRank(debt,sex)", "PERCENTILE(debt)", "MEAN(loans.debt)"]
    rank, percentile, mean = kgfe.audit(formulas, COLUMNS, data=data).rows
    assert rank.rule == "protected-attribute"
    assert percentile.verdict == mean.verdict == "accepted"
    assert percentile.unit is percentile.undefined is None
    assert "judged as min_max(debt)" in percentile.findings[0]


def test_findings_in_the_data(data):
    formulas = ["debt / income", "log(height)", "term - 12 * so_far", "debt / (so_far - 2)"]
    formulas += ["2 * left", "log(weight)", "sex"]
    before = data.copy()
    audit = kgfe.audit(formulas, COLUMNS, data=data, target="left")
    ratio, proxy, leak, crossing, direct, absent, bare = audit.rows
    assert (ratio.undefined, ratio.zero_divisors) == (0.05, ["income"])
    assert proxy.tracks["sex"] > 0.7 > 0.2 > ratio.tracks["sex"]
    assert [row.gives_away_target for row in (ratio, proxy, leak)] == [False, False, True]
    assert "The divisor so_far - 2 crosses zero." in crossing.findings
    assert (direct.verdict, direct.findings[0]) == ("rejected", "Reads the target, left.")
    assert absent.undefined is None
    assert "not assessed" in absent.findings[0]
    assert bare.tracks["sex"] > 0.99
    assert kgfe.audit(formulas[2:3], COLUMNS, data=data, target=list(data.left)).rows[0].findings
    pd.testing.assert_frame_equal(data, before)


def test_masks_hold_in_the_findings(data):
    columns = COLUMNS | {"income": {"unit": "USD/year", "missing_values": [0]}}
    [row] = kgfe.audit(["debt / income"], columns, data=data).rows
    assert (row.undefined, row.zero_divisors) == (0.05, [])


def test_a_saved_set_brings_its_columns_and_is_judged_afresh(data, tmp_path):
    described = {name: COLUMNS[name] for name in ("term", "so_far")}
    fitted = kgfe.FeatureSet({"rest": "term - so_far"}, described).fit(data)
    fitted.save(tmp_path / "features.json")
    [row] = kgfe.audit(tmp_path / "features.json").rows
    assert (row.name, row.rule) == ("rest", "unconverted-units")
    assert not kgfe.audit(fitted, {"so_far": "Time since payout, in months"}).rejected


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"target": "lft"}, "Did you mean 'left'"),
        ({"columns": {"hieght": "Body height"}}, "Did you mean 'height'"),
        ({"min_grade": "good"}, "no grade"),
        ({"allow": ["debt"]}, "not a protected attribute"),
    ],
)
def test_bad_settings(data, asked, cause):
    with pytest.raises(kgfe.KgfeError, match=cause):
        kgfe.audit(["log(debt)"], data=data, **asked)


def test_every_form_keeps_text_as_text(data):
    odd = "<b>[red]x|y\x1b[31m"
    frame = data.rename(columns={"height": odd})
    audit = kgfe.audit([f"`{odd}` + debt", "term - so_far"], {odd: "Height, in cm"}, data=frame)
    console = Console(record=True, width=200, quiet=False)
    with console.capture() as terminal:
        console.print(audit.to_terminal())
    assert json.loads(audit.to_json())["formulas"][0]["formula"] == f"`{odd}` + debt"
    assert "<b>[red]x|y\\x1b[31m" in terminal.get()
    for text in audit.to_html(), audit.to_markdown():
        assert "<b>[red]" not in text
        assert "\x1b" not in text
        assert "dimension-mismatch" in text
        assert "Tracks sex" in text


def calls(operands):
    def of(operator):
        args = st.tuples(*[operands] * operator.arity)
        return st.builds(Call, st.just(operator.name), args)

    return st.sampled_from(list(OPERATORS.values())).flatmap(of)


LEAVES = [*map(Column, COLUMNS), *map(Constant, [0.0, -1.0, 0.5, 1e300, 1e-300, "M"])]


@settings(max_examples=10)
@given(st.lists(st.recursive(st.sampled_from(LEAVES), calls, max_leaves=6), min_size=25))
def test_no_formula_stops_the_others(data, formulas):
    audit = kgfe.audit(formulas, COLUMNS, data=data, target="left")
    assert len(json.loads(audit.to_json())["formulas"]) == len(formulas)
    assert not kgfe.audit([row.repair for row in audit.rows if row.repair], COLUMNS).rejected


def test_formulas_at_the_limit_of_depth(data):
    deep = ["abs(" * 150 + "debt" + ")" * 150, " + ".join(["term", "so_far"] * 75)]
    rows = kgfe.audit([*deep, f"abs({deep[0]})"], COLUMNS, data=data).rows
    assert [row.rule for row in rows] == [None, "unconverted-units", "unreadable"]


def test_no_form_of_an_audit_quotes_a_cell():
    audit = kgfe.audit(["log(name)"], data=pd.DataFrame({"name": ["ada quill", "bo"]}))
    assert "should hold numbers" in audit.to_json()
    assert "quill" not in audit.to_json() + audit.to_html() + audit.to_markdown()


def test_the_target_is_found_by_any_spelling_or_by_its_values():
    columns = {"debt": "Debt, in USD", "loss": "Loss, in USD"}
    data = pd.DataFrame({"debt": [5.0, 7, 9], "loss": [1.0, 4, 2]})
    for named in (
        {"target": "LOSS"},
        {"target": "Loss", "data": data},
        {"target": data.loss, "data": data},
    ):
        assert kgfe.audit(["loss / debt"], columns, **named).rejected
    with pytest.raises(kgfe.KgfeError, match="Did you mean 'loss'"):
        kgfe.audit(["loss / debt"], columns, target="los")


def test_items_of_one_instrument_add_up():
    columns = {"kidney": "SOFA renal score, 0 to 4", "pain": "Pain score, 0 to 10"}
    columns |= {"mood": "PHQ-9 mood score, 0 to 3", "rest": "PHQ-9 score without mood, 0 to 24"}
    rows = kgfe.audit(["mood + rest", "mood + kidney", "kidney + pain"], columns).rows
    assert [row.rule for row in rows] == [None, "kind-mismatch", "kind-mismatch"]
