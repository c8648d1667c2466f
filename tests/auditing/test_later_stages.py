"""A case that began before the cut-off, or begins at it, has not yet run its course."""

import pytest

LOAN = {
    "applied_on": "Date of application, when the credit decision is made",
    "y": "1 if the loan defaults within 12 months",
}
CLAIM = {
    "told_at": "Time of first notification of loss, when the claim is scored",
    "y": "1 if the claim is fraudulent",
}
STAY = {"came_at": "Time of admission, when the prediction is made", "y": "1 if the patient dies"}
YEAR = {
    "crop_year": "Year of the crop. The forecast is made at its start",
    "y": "1 if the field floods during crop_year",
}
MONTH = {
    "began_on": "First day of the month, when the prediction is made",
    "y": "1 if the machine failed in the month",
}
DAY = {
    "read_on": "Date of the row. The prediction is made at the start of the day",
    "y": "1 if the machine fails in the next 7 days",
}
LATE = [
    (DAY, "Energy used during the day"),
    (DAY, "Date the machine was retired; null if still in service"),
    (LOAN, "Outstanding balance today"),
    (LOAN, "Employer, from the current customer master"),
    (LOAN, "Bureau score; only the latest value is kept"),
    (LOAN, "Date the first repayment was received"),
    (CLAIM, "Legal costs incurred on the claim"),
    (CLAIM, "Date of the payout"),
    (STAY, "Highest creatinine of the admission"),
    (YEAR, "Cost of pumping on the field during crop_year"),
    (YEAR, "Pumping spend for the year"),
    (YEAR, "Year the field was drained, from today's land register; empty if not drained"),
    (YEAR, "Date the field was drained; null if never"),
    (MONTH, "Downtime hours in the month"),
    (MONTH, "Number of alarms raised in that month"),
    (MONTH, "Spare parts used this month"),
    (MONTH, "Odometer at the end of the month"),
]
OPEN = [
    (LOAN, "Days past due on the first instalment"),
    (LOAN, "Whether the loan was repaid early"),
    (LOAN, "Current loan status"),
    (CLAIM, "Whether the claim went to court"),
    (STAY, "Whether sepsis developed in hospital"),
]
KNOWN = [
    (DAY, "Energy used during the day before"),
    (DAY, "Total energy used in the month"),
    (LOAN, "Days past due on the first instalment of other loans"),
    (LOAN, "Fee if the loan is repaid early"),
    (LOAN, "Whether the loan was introduced by a broker"),
    (LOAN, "Due date of the first repayment"),
    (LOAN, "Date the down payment was received"),
    (LOAN, "Date of the bankruptcy; null if never"),
    (CLAIM, "Whether the claim was referred by a broker"),
    (STAY, "Reason for the admission"),
    (YEAR, "Cost of pumping in the year before crop_year"),
    (YEAR, "Soil type, from today's land register"),
    (YEAR, "Year the field was bought, from today's land register"),
    (YEAR, "Date of the last flood; null if never"),
    (MONTH, "Working days in the month"),
    (MONTH, "Planned output for the month"),
    (MONTH, "Odometer at the start of the month"),
]
OPEN_THEN = "(h.closed_on is null or h.closed_on > a.applied_on)"
HISTORY = LOAN | {
    "customer_id": "Customer identifier",
    "opened_on": "Date the overdraft was opened",
    "closed_on": "Date the overdraft was closed; null while open",
    "loss": "Loss, fixed at closure, in EUR",
    "hours": "Hours of work, entered on completion",
    "fire_on": "Date the fire occurred",
    "paid_on": "Date the fire was paid for",
    "told_on": "Date the fire was reported",
    "valid_to": "End of the row's validity",
}


@pytest.fixture
def leaks(audited):
    def leaks(text, columns):
        rows = audited("f.sql", text, columns=columns, target="y").rows
        [row] = [row for row in rows if row.name == "f"]
        return row.verdict == "rejected" and row.rule in ("forward-window", "open-window")

    return leaks


@pytest.mark.parametrize(("setting", "words"), LATE + KNOWN)
def test_a_column_of_the_scored_row(setting, words, leaks):
    found = leaks("select x is null as f from t", setting | {"x": words})
    assert found == ((setting, words) in LATE)


@pytest.mark.parametrize(("setting", "words"), OPEN)
def test_what_became_of_the_case_is_in_doubt(setting, words, rule_of):
    assert rule_of(setting, words) == "open-timing"


@pytest.mark.parametrize(
    ("feature", "end", "is_leak"),
    [
        ("count(h.closed_on)", "h.opened_on < a.applied_on", True),
        ("avg(h.closed_on - h.opened_on)", "h.opened_on < a.applied_on", True),
        ("sum(h.loss)", "h.opened_on < a.applied_on", True),
        ("sum(h.loss)", "h.closed_on < a.applied_on", False),
        ("sum(if(h.closed_on < a.applied_on, h.loss, 0))", "h.opened_on < a.applied_on", False),
        ("sum(h.hours)", "h.opened_on < a.applied_on", True),
        ("count(*)", "h.opened_on < a.applied_on and h.closed_on is null", True),
        ("count(*)", f"h.opened_on < a.applied_on and {OPEN_THEN}", False),
        ("count(h.fire_on)", "h.fire_on < a.applied_on", True),
        ("count(h.fire_on)", "h.fire_on < a.applied_on - 90", False),
        ("count(h.fire_on)", "h.paid_on < a.applied_on", False),
        ("count(h.fire_on)", "h.told_on < a.applied_on", False),
        ("count(h.opened_on)", "h.opened_on < (select max(applied_on) from apps)", True),
        ("count(h.opened_on)", "h.valid_to = '9999-12-31'", True),
    ],
)
def test_earlier_cases_are_read_as_they_stood(feature, end, is_leak, leaks):
    text = (
        f"select {feature} as f from apps a join history h"
        f" on h.customer_id = a.customer_id and {end} group by a.customer_id, a.applied_on"
    )
    assert leaks(text, HISTORY) == is_leak


def test_an_event_of_today_s_register_may_be_tested(leaks):
    columns = YEAR | {"drained": "Year it was drained, from today's register; empty if never"}
    assert not leaks("select drained < crop_year as f from t", columns)


@pytest.mark.parametrize(("kind", "is_leak"), [("Actual", True), ("Promised", False)])
def test_an_actual_date_follows_its_plan(kind, is_leak, leaks):
    columns = LOAN | {"due_on": "Planned date of handover", "done_on": f"{kind} date of handover"}
    assert leaks("select done_on - due_on > 0 as f from t", columns) == is_leak


def test_a_comment_names_the_cut_off_by_its_description(leaks):
    columns = {"t0": "Date of first contact", "born_on": "Date of the build", "y": "1 if bad"}
    text = "select current_date - born_on as f from t"
    assert not leaks(text, columns)
    assert leaks(f"-- The model scores each lead at first contact.\n{text}", columns)


def test_the_end_of_a_sheet_s_month_is_after_the_cut_off(audited):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["customer_id", "applied_on", "f", "g"])
    total = '=SUMIFS(Paid!C:C,Paid!A:A,A2,Paid!B:B,"<="&EOMONTH(B2,{}))'
    book.active.append([1, 45_000, total.format(0), total.format(-1)])
    book.create_sheet("Paid").append(["customer_id", "paid_on", "amount"])
    book["Paid"].append([1, 45_000, 5])
    book.save("f.xlsx")
    columns = HISTORY | {"paid_on": "Date of the transfer", "amount": "Amount, in EUR"}
    rows = audited("f.xlsx", columns=columns, target="y").rows
    assert [row.verdict for row in rows] == ["rejected", "accepted"]
