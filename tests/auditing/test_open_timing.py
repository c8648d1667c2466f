"""A column with a sign of time is accepted only if it is shown to be known at the cut-off."""

import pytest

ORDER = {
    "ordered_at": "Time the order was placed; the moment of prediction",
    "y": "1 if the parcel is delivered late",
}
CROP = {"sown_on": "Date of sowing, when the forecast is made", "y": "Yield at harvest"}
PANEL = {"snap": "Month end at which the line is scored", "y": "1 if it churns in the next month"}
POLICY = {"from_on": "Start of the term, when it is rated", "y": "1 if the policy has a claim"}
THEATRE = {"surgery_end": "Time the patient left theatre; the moment of prediction", "y": "Sepsis"}
PIPES = {"as_of": "Date on which pipes are scored", "y": "1 if the pipe broke during 2023"}
LOAN = {"decided_on": "Date of the decision, when it is scored", "y": "1 if the loan defaults"}
RENEWAL = {"quoted_on": "Date the renewal is quoted and scored", "y": "1 if the policy lapses"}
COVER = {"from_on": "Start of the policy, when it is rated", "y": "1 if the driver claims"}
UNSTATED = {"y": "1 if the parcel is delivered late"}
OPEN, LATE = "open-timing", "forward-window"


@pytest.mark.parametrize(
    ("setting", "words", "rule"),
    [
        (ORDER, "Time the parcel left the warehouse", OPEN),
        (ORDER, "Date the label was created", OPEN),
        (ORDER, "Number of scans between pickup and delivery", OPEN),
        (ORDER, "Date the customer account was created", None),
        (ORDER, "Promised delivery date", None),
        (ORDER, "Stock on hand when the order was placed", None),
        (ORDER, "Distance from the warehouse to the customer", None),
        (CROP, "Date of emergence", OPEN),
        (CROP, "Rainfall from sowing to flowering", OPEN),
        (CROP, "Fungicide sprays applied", OPEN),
        (CROP, "Yield of the previous crop", None),
        (CROP, "Soil moisture at sowing", None),
        (CROP, "Wind speed at the mast", None),
        (PANEL, "Date of the exit survey", OPEN),
        (PANEL, "Date of the last upgrade", None),
        (PANEL, "Date of birth", None),
        (PANEL, "Calls to support during the month", None),
        (PANEL, "Price after discount", None),
        (POLICY, "Date of the accident", OPEN),
        (POLICY, "Date of the accident, before the start of the term", None),
        (POLICY, "Date the policy was surrendered; null if it ran its course", LATE),
        (POLICY, "Losses incurred during this term, valued at expiry", LATE),
        (POLICY, "Losses incurred during the term being quoted", LATE),
        (POLICY, "Losses incurred during the term just ended", None),
        (THEATRE, "Time of hospital admission", None),
        (THEATRE, "Length of the postoperative stay", OPEN),
        (THEATRE, "Fluids given during the admission", OPEN),
        (THEATRE, "Fluids given during the operation", None),
        (ORDER, "Delay against the scheduled arrival", OPEN),
        (PANEL, "Date the customer first subscribed", None),
        (PIPES, "Repair cost from July 2022 to June 2023", LATE),
        (PIPES, "Repair cost in 2022", None),
        (PIPES, "Repair budget for 2023", None),
        (LOAN, "Late fees charged on this loan from closing to maturity", LATE),
        (LOAN, "Payment holidays granted since funding", LATE),
        (LOAN, "Agreed limit, including all changes", OPEN),
        (LOAN, "Agreed limit", None),
        (LOAN, "Rent paid by the applicant each month", None),
        (LOAN, "Savings left once the deposit is set aside", None),
        (LOAN, "Start date of the borrower's current job", None),
        (COVER, "Excess that applies when the driver claims", None),
        (RENEWAL, "Payroll for the renewal term, as audited", OPEN),
        (RENEWAL, "No-claims years carried out of the renewal term", OPEN),
        (RENEWAL, "Estimated payroll for the renewal term", None),
        (RENEWAL, "Premiums paid to date", None),
        (RENEWAL, "1 if the household held a car policy on the quote date", None),
        (THEATRE, "Hours of ventilation after the operation", LATE),
        (THEATRE, "Time of first incision", None),
        (THEATRE, "Units transfused in theatre", None),
        (PANEL, "Plan held when the table was last refreshed", LATE),
        (PANEL, "Spend on the line in the 30 days from the snapshot", LATE),
        (PANEL, "Minutes left until the next scheduled top-up", None),
        (UNSTATED, "Time the parcel left the warehouse", None),
        (UNSTATED, "Handling cost, recorded at closure", OPEN),
    ],
)
def test_a_column_of_the_scored_row(setting, words, rule, rule_of):
    assert rule_of(setting, words) == rule


def test_a_doubt_names_its_column_and_is_settled_by_a_test_or_an_exception(audited):
    text = "select called_at - ordered_at as wait, called_at <= ordered_at as called from t"
    options = {"columns": ORDER | {"called_at": "Time of the call"}, "target": "y"}
    wait, called = audited("f.sql", text, **options).rows
    assert (wait.verdict, called.verdict) == ("not assessed", "accepted")
    assert wait.reason.startswith("called_at may not be known") and "exception" in wait.remedy
    exception = {"feature": "wait", "rule": OPEN, "reason": "Orders are taken by phone."}
    assert audited("f.sql", exceptions=[exception], **options).passed


def test_a_comment_may_state_the_time_of_prediction(audited):
    text = "-- Scored the day before the visit.\nselect seen_at is null as f from t"
    [row] = audited("f.sql", text, columns={"seen_at": "Time of check-in"}).rows
    assert row.rule == OPEN


def test_discharge_follows_a_prediction_that_is_made_in_the_stay(audited):
    columns = THEATRE | {"came_at": "Time of admission", "left_at": "Time of discharge"}
    text = "select left_at - came_at as stay from t"
    assert audited("f.sql", text, columns=columns, target="y").rows[0].rule == LATE


def test_a_test_against_a_date_ends_rows_whose_own_time_is_not_known_as_one(audited):
    columns = THEATRE | {"case_id": "Case identifier", "drawn": "Stamp", "k": "Potassium, mmol/L"}
    text = (
        "select max(l.k) as top from cases c join labs l"
        " on l.case_id = c.case_id and l.drawn < c.surgery_end group by c.case_id"
    )
    assert audited("f.sql", text, columns=columns, target="y").rows[0].rule != "open-window"


def test_a_value_of_earlier_cases_may_change_after_the_cut_off(audited):
    columns = POLICY | {
        "from_on": "Date on which the policy is rated",
        "reported_on": "Date the claim was reported",
        "held": "Reserve, overwritten every night, in EUR",
        "cost": "Ultimate cost of the claim, in EUR",
        "asked": "Amount first claimed, in EUR",
    }
    text = """select max(k.held) as a, max(k.cost) as b, max(k.asked) as c from policies p
        join claims k on k.holder_id = p.holder_id and k.reported_on < p.from_on group by p.id"""
    rows = audited("f.sql", text, columns=columns, target="y").rows
    assert [row.rule for row in rows] == [LATE, OPEN, None]


def test_rows_may_end_at_another_date_of_the_scored_row(audited):
    columns = THEATRE | {
        "surgery_start": "Time of first incision",
        "seen_at": "Time of the consultant's round",
        "taken_at": "Time of the sample",
        "urea": "Serum urea, in mmol/L",
    }
    text = """
lab = labs.join(cases[["surgery_start", "surgery_end", "seen_at"]], on="case_id")
cases["a"] = lab[lab.taken_at < lab.surgery_start].groupby("case_id").urea.max()
cases["b"] = lab[lab.taken_at < lab.seen_at].groupby("case_id").urea.max()
"""
    rows = audited("f.py", text, columns=columns, target="y").rows
    assert [row.rule for row in rows] == [None, OPEN]


def test_a_cut_off_that_is_described_as_a_start_is_a_date(audited):
    columns = POLICY | {"born": "Date of birth"}
    [row] = audited("f.sql", "select from_on - born as age from t", columns=columns).rows
    assert row.verdict == "accepted"
