"""Sound point-in-time pipelines pass in every style, however well the cut-off is described."""

import re
from pathlib import Path

import pytest

PIPELINES = (Path(__file__).parent / "point_in_time.txt").read_text().split("\n\n")[1:]
COLUMNS = {
    "loan_id": "Loan identifier",
    "customer_id": "Customer identifier",
    "region": "Region",
    "income": "Annual income, in EUR per year",
    "balance": "Card balance, in EUR",
    "amount": "Amount of the transaction, in EUR",
    "txn_at": "Time of the transaction",
    "score": "Bureau score, points",
    "pulled_on": "Date of the bureau report",
    "valid_from": "Date from which the row is valid",
    "valid_to": "Date until which the row is valid, null if current",
    "credit_limit": "Credit limit, in EUR",
    "due_on": "Date on which the first instalment is due",
    "yr": "Calendar year",
}
STATED = {"d": "Month-end date, when it is scored", "bad": "1 if it defaulted within 12 months"}
UNSTATED = [
    {"d": "Date the loan was requested", "bad": "1 if unpaid 60 days after its due date"},
    {
        "d": "Date the price was quoted",
        "start_on": "Start of cover",
        "bad": "1 if it defaulted within 12 months of the start",
    },
]
TABLES = {"df": "loans", "tx": "txns", "br": "bureau", "lim": "limits"}


@pytest.fixture
def audit_of(audited):
    def audit_of(text, setting):
        name, library = "f.sql", "pl" if "pl." in text else "pd"
        if not re.match("select|with", text):
            loads = [f"{own} = {library}.read_csv('{table}.csv')" for own, table in TABLES.items()]
            start = "from sklearn.model_selection import train_test_split"
            name, text = "f.py", "\n".join([start, *loads, text])
        return audited(name, text, columns=COLUMNS | setting, target="bad")

    return audit_of


@pytest.mark.parametrize("text", PIPELINES)
def test_only_what_reads_later_rows_is_rejected(text, audit_of, misjudged):
    wrong = misjudged(audit_of(text, STATED), text)
    assert not {name: why for name, why in wrong.items() if re.match("(ok|fwd|open|stat)_", name)}


@pytest.mark.parametrize("setting", UNSTATED)
@pytest.mark.parametrize("text", [text for text in PIPELINES if "ok_" in text])
def test_a_cut_off_that_is_not_stated_rejects_nothing_sound(text, setting, audit_of):
    rows = audit_of(text, setting).rows
    assert not [row.reason for row in rows if row.name.startswith("ok_") and row.rule]


@pytest.mark.parametrize(
    "comment",
    ["One row per loan, scored at signing.", "We need a score at the moment\n-- of signing."],
)
def test_a_comment_may_state_the_cut_off(comment, audit_of):
    text = "select sum(amount) as spent from loans l join txns t using (customer_id)"
    text += " where txn_at < signed_on + interval 9 day group by loan_id\n-- "
    setting = {"signed_on": "Date of the contract", "bad": "1 if it defaulted"}
    assert audit_of(text, setting).rows[0].rule is None
    assert audit_of(text + comment, setting).rows[0].rule == "forward-window"
