"""Columns whose meaning is uncertain, and which code settles by how it uses them."""

import pytest

COLUMNS = {
    "snapshot": "Snapshot date.",
    "last_payment": "Most recent payment before the snapshot.",
    "booked": "Follow-up appointment booked before discharge.",
    "alone": "Patient lives alone.",
    "complaints": "Number of complaints.",
    "failed_payments": "Failed collections.",
    "fees": "Fees charged, in USD.",
    "loan": "Loan amount.",
    "plan_year": "Calendar year of the plan.",
    "laid_year": "Year the segment was laid.",
    "motor": "Motor speed, rpm.",
    "shaft": "Shaft speed, rpm.",
    "gearing": "Gearbox ratio.",
    "refunds": "Refunds issued so far.",
    "line": "Approved line.",
    "status_changed": "Last change of status.",
    "closed_ts": "Closing, normalised to UTC.",
    "log_day": "Date covered by the log.",
    "price": "Unit price.",
    "visits": "Clinic visits.",
    "sector": "Industry code.",
    "dealer": "Dealer that introduced the loan.",
}


@pytest.mark.parametrize(
    ("expression", "rule"),
    [
        ("snapshot - last_payment", None),
        ("case when alone and not booked then 1 else 0 end", None),
        ("complaints + failed_payments", None),
        ("plan_year - laid_year", None),
        ("motor - shaft * gearing", None),
        ("complaints + refunds", None),
        ("fees - line", None),
        ("snapshot - status_changed", None),
        ("snapshot - closed_ts", None),
        ("snapshot - log_day", None),
        ("snapshot - price", "dimension-mismatch"),
        ("fees + visits", "dimension-mismatch"),
        ("fees + sector", "code-arithmetic"),
        ("complaints + fees", "dimension-mismatch"),
        ("complaints + loan", "dimension-mismatch"),
        ("snapshot - loan", "dimension-mismatch"),
        ("complaints + dealer", "unknown-column"),
    ],
)
def test_use_settles_only_what_is_uncertain(expression, rule, audited):
    [row] = audited("f.sql", f"select {expression} as x from t", columns=COLUMNS).rows
    assert row.rule == rule


def test_a_reading_that_breaks_a_sound_feature_is_not_taken(audited):
    text = "select fees - failed_payments as net, complaints + failed_payments as events from t"
    rows = audited("f.sql", text, columns=COLUMNS).rows
    assert [row.rule for row in rows] == [None, "dimension-mismatch"]


def test_the_evidence_names_the_use(audited):
    audit = audited("f.sql", "select complaints + failed_payments as x from t", columns=COLUMNS)
    assert audit.columns[1].evidence[-1] == "the code sets it against complaints"


@pytest.mark.parametrize(
    ("name", "text", "is_sound"),
    [
        ("f.sql", "select datediff(day, review, snapshot) as x from t", True),
        ("f.sql", "select snapshot - cast(review as date) as x from t", True),
        ("f.sql", "select snapshot - dateadd(day, 3, review) as x from t", True),
        ("f.py", "t = pd.read_csv('t.csv')\nt['x'] = (t.snapshot - t.review).dt.days", True),
        ("f.sql", "select snapshot - review as x from t", False),
        ("f.sql", "select datediff(day, loan, snapshot) as x from t", False),
        ("f.sql", "select datediff(day, laid_year, snapshot) as x from t", False),
        ("f.sql", "select datediff(day, complaints, snapshot) as x from t", False),
    ],
)
def test_a_function_of_dates_settles_its_operands(name, text, is_sound, audited):
    [row] = audited(name, text, columns=COLUMNS | {"review": "Latest credit rating"}).rows
    assert (row.verdict == "accepted") == is_sound


@pytest.mark.parametrize(
    ("name", "words", "expression", "rule"),
    [
        ("x", "Number of the issuing office", "fees / x", "code-arithmetic"),
        ("x", "Number of the firm's offices", "fees / x", None),
        ("x", "Error codes logged in the month", "x + complaints", None),
        ("x", "Year end of the accounts", "snapshot - x", None),
        ("x", "Time a blood sample was drawn", "snapshot - x", None),
        ("annual_returns.x", "Work in progress, in USD", "fees - x", None),
        ("x", "Temporary disability benefit, in USD", "x / fees", None),
        ("x", "Disability benefit, in USD", "x / fees", "protected-attribute"),
        ("x", "Whether the person has a temporary disability", "x * fees", "protected-attribute"),
    ],
)
def test_a_loose_word_does_not_decide_a_meaning(name, words, expression, rule, audited):
    text = f"select {expression} as f from annual_returns"
    assert audited("f.sql", text, columns=COLUMNS | {name: words}).rows[0].rule == rule


def test_polars_arithmetic_on_a_choice_keeps_its_row(audited):
    text = (
        "import polars as pl\nfees = pl.col('fees')\n"
        "pl.read_csv('t.csv').with_columns(f=pl.when(fees > 0).then(fees / pl.col('loan')) - 1)"
    )
    assert [row.name for row in audited("f.py", text, columns=COLUMNS).rows] == ["f"]
