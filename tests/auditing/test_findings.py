"""What a pull request gets: places, repairs, exceptions and SARIF."""

import json
from pathlib import Path

import pytest
import yaml

import kgfe
from kgfe.cli import main

ROOT = Path(__file__).parents[2]
SHARED = Path(__file__).parents[3] / "shared" / "audit_sources"
SQL = """select
  debt / income as dti,
  case
    when sex = 'F' then 1 end as fem,
  f(debt) as odd
from loans"""
REPAIRS = [
    ("income - payment", "income - 12 * payment"),
    ("l.payment - l.income", "l.payment - l.income / 12.0"),
    ("COALESCE(income, 0) - (payment + rent)", "COALESCE(income, 0) - 12 * (payment + rent)"),
    ("LN(GREATEST(income - payment / 12, 1))", "LN(GREATEST(income - 12 * payment, 1))"),
    ("COALESCE(income, payment)", "COALESCE(income, 12 * payment)"),
    (
        "CASE WHEN payment / NULLIF(income, 0) > 0.4 THEN payment ELSE 0 END",
        "CASE WHEN 12 * payment / NULLIF(income, 0) > 0.4 THEN payment ELSE 0 END",
    ),
    (
        "(df.income - df['rent'].fillna(0)).clip(0)",
        "(df.income - 12 * df['rent'].fillna(0)).clip(0)",
    ),
    ("np.where(df.pti > 0.4, 1, 0)", "np.where(12 * df.pti > 0.4, 1, 0)"),
    ("df.income.sub(df.payment)", "df.income.sub(12 * df.payment)"),
    ("df.debt * (1 + df.rate) ** 2", "df.debt * (1 + df.rate / 100) ** 2"),
    ("pl.col('income') - pl.col('rent')", "pl.col('income') - 12 * pl.col('rent')"),
]


def in_a_file(expression):
    if "pl." in expression:
        return "f.py", f"df = df.with_columns(new={expression})"
    if "df" in expression:
        return "f.py", f"df['pti'] = df.payment / df.income\ndf['new'] = {expression}"
    return "f.sql", f"select {expression} as new from loans l"


@pytest.mark.parametrize(("wrong", "right"), REPAIRS)
def test_a_repair_is_in_the_language_of_the_source_and_passes(wrong, right, audited):
    assert audited(*in_a_file(wrong)).rows[-1].repair == right
    assert audited(*in_a_file(right)).rows[-1].verdict == "accepted"


def test_a_fault_is_repaired_where_it_is_written(audited):
    steps = (
        "df['free'] = df.income - df.rent\ndf['free'] = df.free.fillna(0)\ndf['z'] = df.free * 2"
    )
    first, user = audited("f.py", steps).rows
    assert (first.source, first.repair) == ("f.py:1", "df.income - 12 * df.rent")
    assert (user.repair, user.findings[0]) == (None, "It has this from free, at f.py:1.")


def test_each_row_has_its_file_and_line(audited):
    audit = audited("models/f.sql", SQL)
    assert [row.source for row in audit.rows] == [f"models/f.sql:{n}" for n in (2, 3, 5)]
    assert audit.headline == "3 features: 1 accepted, 1 rejected, 1 not assessed."
    assert audit.rows[2].reason == "Cannot read f(), at models/f.sql:5."
    assert audited("f.txt", "# ours\n\ndebt + age").rows[0].source == "f.txt:3"


def test_a_notebook_names_the_cell_too(audited):
    sources = [["%matplotlib inline\n", "!ls\n", "%time x = 12"], ["oops = (\n"]]
    sources.append(["df.groupby('sex').bad.mean()\n", "df['free'] = df.income - x * df.rent"])
    cells = [{"cell_type": "code", "source": each} for each in sources]
    text = json.dumps({"cells": [{"cell_type": "markdown", "source": "# A"}, *cells]}, indent=1)
    broken, free = audited("f.ipynb", text).rows
    assert (broken.verdict, free.verdict) == ("not assessed", "accepted")
    assert free.source == f"f.ipynb:{free.line} (cell 4, line 2)"
    assert "df['free']" in text.splitlines()[free.line - 1]


def test_only_a_column_that_breaks_a_rule_is_listed_when_it_is_passed_on(audited):
    [row] = audited("f.sql", "select loan_id, bad, income, other, sex from loans").rows
    assert (row.name, row.rule) == ("sex", "protected-attribute")


def test_code_that_makes_the_target_may_look_forward(audited):
    sql = "select lead(balance) over (order by app_date) as goal, goal - debt as gap from t"
    assert [(r.name, r.rule) for r in audited("f.sql", sql, target="goal").rows] == [
        ("gap", "reads-target")
    ]


def test_the_report_says_which_target_was_checked(audited):
    assert "Target: bad, guessed." in audited("f.sql", SQL).to_markdown()
    assert "No target was named" in audited("f.sql", columns={"debt": "Debt, in EUR"}).to_markdown()


def test_the_report_marks_only_the_units_that_nobody_stated():
    columns = {"debt": "Debt, in EUR", "income": {"unit": "USD"}, "lat": "Latitude"}
    text = kgfe.audit(["debt / income", "lat > 40"], columns).to_markdown().replace("\\", "")
    assert "| EUR |" in text and "| USD |" in text and "degree (inferred)" in text
    assert "Inferred: read by kgfe from a description" in text and "guessed" not in text


def test_a_cut_off_may_be_named(audited):
    sql = "select sum(amount) as spent from t where txn_at > opened group by customer_id"
    assert audited("f.sql", sql).rows[0].rule == "open-window"
    assert audited("f.sql", time="opened").rows[0].rule == "forward-window"


def test_an_exception_is_shown_and_changes_no_verdict(audited):
    exceptions = [
        {"feature": "fem", "rule": "protected-attribute", "reason": "For fairness monitoring."},
        {"feature": "odd", "rule": "unreadable", "reason": "Checked.", "file": "f.sql"},
        {"feature": "dti", "rule": "unconverted-units", "reason": "Mended since."},
    ]
    audit = audited("f.sql", SQL, exceptions=exceptions)
    assert audit.passed and [row.verdict for row in audit.rows][1:] == ["rejected", "not assessed"]
    for report in audit.to_html(), audit.to_markdown(), audit.to_json():
        assert "For fairness monitoring." in report and "dti (unconverted-units)" in report
    assert not audited("other.sql", SQL, exceptions=exceptions).passed


def test_an_exception_hides_no_other_rule(audited):
    exceptions = [{"feature": "x", "rule": "protected-attribute", "reason": "Approved."}]
    audit = audited("f.sql", "select if(sex = 'F', debt + age, 0) as x", exceptions=exceptions)
    assert not audit.passed and "does not cover dimension-mismatch" in audit.rows[0].findings[-1]


@pytest.mark.parametrize(
    ("exceptions", "cause"),
    [
        ([{"feature": "x", "rule": "unreadable", "reason": " "}], "needs a reason"),
        ([{"feature": "x", "rule": "unreadable", "reasons": "y"}], "Did you mean 'reason'"),
        ({"x": "y"}, "must be a list"),
    ],
)
def test_a_bad_exception_is_refused(exceptions, cause, audited):
    with pytest.raises(kgfe.KgfeError, match=cause):
        audited("f.sql", SQL, exceptions=exceptions)


def test_sarif(audited):
    exceptions = [{"feature": "odd", "rule": "unreadable", "reason": "Checked."}]
    log = json.loads(audited("my models/f.sql", SQL, exceptions=exceptions).to_sarif())
    [run] = log["runs"]
    fem, odd = run["results"]
    assert log["version"] == "2.1.0" and (fem["level"], odd["level"]) == ("error", "warning")
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {fem["ruleId"], "unreadable"}
    place = {"artifactLocation": {"uri": "my%20models/f.sql"}, "region": {"startLine": 3}}
    assert fem["locations"][0]["physicalLocation"] == place
    assert odd["suppressions"][0]["justification"] == "Checked." and "suppressions" not in fem


def test_the_hook_and_its_exit_codes(audited):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    command = [
        *hook["entry"].split()[1:],
        "--columns",
        str(ROOT / "tests/auditing/sources/columns.yaml"),
    ]
    Path("tool.py").write_text("print('no feature here')")
    Path("good.py").write_text("df['dti'] = df.debt / df.income")
    Path("odd.sql").write_text("select f(debt) as odd")
    Path("known.yaml").write_text("- {feature: odd, rule: unreadable, reason: Checked.}")
    assert main([*command, "tool.py"]) == main([*command, "tool.py", "good.py"]) == 0
    assert main(["audit", "tool.py"]) == 2
    assert main([*command, "good.py", "odd.sql", "--out", "found.sarif"]) == 1
    assert len(json.loads(Path("found.sarif").read_text())["runs"][0]["results"]) == 1
    assert main([*command, ".", "--exceptions", "known.yaml"]) == 0


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared sources")
@pytest.mark.parametrize(
    ("name", "count", "rejected"),
    [
        (
            "features.py",
            15,
            {"fem": "protected-attribute", "te": "target-statistic", "free": "unconverted-units"},
        ),
        ("features.sql", 10, {"fem": "protected-attribute", "free_income": "unconverted-units"}),
        ("model.xlsx", 2, {"free": "unconverted-units"}),
    ],
)
def test_a_script_a_model_and_a_workbook(name, count, rejected):
    rows = kgfe.audit(SHARED / name, columns=SHARED / "columns.yaml").rows
    assert len(rows) == count and {row.name: row.rule for row in rows if row.rule} == rejected


def test_the_mean_of_a_flag_is_a_fraction(audited):
    columns = {"late": "Whether it was paid late", "region": "Region"}
    text = "select avg(late) over (partition by region) as a, avg(1.0 * late) over () as b from t"
    assert [row.unit for row in audited("f.sql", text, columns=columns).rows] == [
        "dimensionless"
    ] * 2


def test_a_report_words_the_length_of_a_window():
    columns = {"paid": "Amount paid, in US cents"}
    audit = kgfe.audit(['sum_over(paid, "90 days") / 100', 'count_over(paid, "1 day")'], columns)
    assert audit.rows[0].unit == "USD/(90*day)"
    assert kgfe.audit(['sum_over(paid, "90 days") / 100 / 90'], columns).rows[0].unit == "USD/day"
    assert ">USD per 90 days<" in audit.to_html() and "| per day |" in audit.to_markdown()


def test_a_report_sets_backticks_as_code():
    audit = kgfe.audit(["sex == 1", "`<a b>` == 1"], {"sex": "Sex", "<a b>": "Religion"})
    assert audit.rows[0].reason.endswith("from a protected attribute. The formula uses sex.")
    assert "name it in <code>allow</code>" in audit.to_html()
    assert "uses <code>&lt;a b&gt;</code> (religion)" in audit.to_html()
    assert "name it in `allow`" in audit.to_markdown() and "<a b>" not in audit.to_markdown()
