import io
import json

import openpyxl

QUERY = b"""SELECT debt_usd / income_usd AS burden, term_months - elapsed_years AS remaining,
    loss * 2 AS cheat FROM loans"""
DICTIONARY = b"""{debt_usd: Debt, income_usd: Income, term_months: Term, elapsed_years: Time gone,
    loss: "Loss on the loan, in USD"}"""


def audited(user, name="features.sql", content=QUERY, **fields):
    page = user.post("/audit/start", fields, file=(io.BytesIO(content), name))
    assert user.visitors.folder.name not in page.text
    return page


def verdicts(user):
    report = user.get("/audit/report", format="json").text
    assert user.visitors.folder.name not in report
    return {row["name"]: row["verdict"] for row in json.loads(report)["formulas"]}


def test_a_query_is_audited_with_no_table(user):
    words = (io.BytesIO(DICTIONARY), "columns.yaml")
    assert "unconverted-units" in audited(user, dictionary=words).text
    assert verdicts(user) == {"burden": "accepted", "remaining": "rejected", "cheat": "accepted"}


def test_the_current_table_lends_its_target_and_meanings(lender):
    lender.edit({"3.unit": "month", "5.unit": "kg"})
    audited(lender, table="on")
    assert verdicts(lender) == {"burden": "accepted", "remaining": "accepted", "cheat": "rejected"}
    assert "sandbox" in lender.get("/audit/report", view="").headers["Content-Security-Policy"]


def test_a_workbook_is_audited(user):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["term_months", "elapsed_years", "remaining"])
    book.active.append([36, 1, "=A2-B2"])
    book.save(packed)
    assert "unconverted-units" in audited(user, "model.xlsx", packed.getvalue()).text
    assert verdicts(user) == {"remaining": "rejected"}


def test_a_file_that_cannot_be_read_leaves_no_old_audit(user):
    audited(user)
    page = audited(user, "features.xlsx", b"no workbook")
    assert user.problem(page) and "burden" not in page.text


def test_the_form_names_a_target_and_what_is_allowed_and_keeps_them(lender):
    query = b"SELECT loss * 2 AS cheat, CASE WHEN sex = 'F' THEN 1 ELSE 0 END AS woman FROM loans"
    audited(lender, content=query, min_grade="unverified")
    assert verdicts(lender) == {"cheat": "accepted", "woman": "rejected"}
    page = audited(lender, content=query, min_grade="unverified", target="loss", allow="sex").text
    assert verdicts(lender) == {"cheat": "rejected", "woman": "accepted"}
    assert 'name="target" value="loss"' in page and 'name="table" value="on">' in page


def test_the_target_and_a_misspelt_column_get_their_own_advice(lender):
    query = b"SELECT loss * 2 AS cheat, det_usd / income_usd AS burden FROM loans"
    words = lender.words(audited(lender, content=query, table="on", min_grade="unverified"))
    assert verdicts(lender) == {"cheat": "rejected", "burden": "rejected"}
    assert "Did you mean 'debt_usd'?" in words and "exclude" not in words
