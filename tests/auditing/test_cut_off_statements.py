"""The time of prediction is found however it is put, and an end is not taken on trust."""

import pytest

REPORTED = "Date the claim was reported"
CLAIMS = {
    "claim_id": "Claim number",
    "injury_date": "Date of the injury",
    "report_date": REPORTED,
    "bill_date": "Date the bill was received",
    "amount": "Amount billed, in USD",
    "y": "1 if the claim is large",
}
BILLS = (
    "select sum(b.amount) as f from claims c join bills b"
    " on b.claim_id = c.claim_id and {} group by c.claim_id;\n"
)
OPEN, LATE = "open-timing", "forward-window"


@pytest.fixture
def rules(audited):
    """The rule that the total breaks under each condition."""

    def rules(*conditions, comment="", **columns):
        text = f"-- {comment}\n" + "".join(map(BILLS.format, conditions))
        rows = audited("f.sql", text, columns=CLAIMS | columns, target="y").rows
        return [row.rule for row in rows]

    return rules


def ends(*days):
    return [f"b.bill_date <= c.report_date + {each}" for each in days]


@pytest.mark.parametrize(
    ("comment", "days"),
    [
        ("The model scores each claim on being reported (`report_date`).", 0),
        ("The score is shown to the handler when the claim is reported.", 0),
        ("Features as known on report_date.", 0),
        ("One row per claim, as of the report date.", 0),
        ("Prediction point = first report of the claim", 0),
        ("Runs at the moment of the report; the score ranks claims for review.", 0),
        ("Scored at first report to predict the cost 10 days after it.", 0),
        ("Triage: predict the ultimate cost 30 days after first report.", 30),
        ("Scored on day 2 after the report.", 2),
        ("Thirty days after the report, each claim is scored.", 30),
        ("The model runs at report_date + 30 days.", 30),
        ("Scored at the end of the first 30 days following the report.", 30),
    ],
)
def test_a_comment_states_the_cut_off(comment, days, rules):
    assert rules(*ends(days, days + 5), comment=comment) == [None, LATE]


@pytest.mark.parametrize(
    ("words", "days"),
    [
        (f"{REPORTED}; the model scores at this point", 0),
        (f"{REPORTED}, when the risk is assessed", 0),
        ("Date of prediction, 30 days after the injury", 0),
        (f"{REPORTED}; the claim is scored on day 2 after the report", 2),
        (f"{REPORTED}. Triage takes place 30 days later", 30),
        (f"{REPORTED}; the cut-off is this date plus 30 days", 30),
    ],
)
def test_a_description_states_the_cut_off(words, days, rules):
    assert rules(*ends(days, days + 5), report_date=words) == [None, LATE]


def test_the_target_s_own_length_is_no_delay(rules):
    comment, y = "Predicts a relapse 30 days after the report.", "Relapse within 30 days of report"
    assert rules(*ends(30), comment=comment, y=y) == [LATE]


def test_a_length_that_may_be_a_delay_leaves_a_doubt(rules):
    words = f"{REPORTED}, for scoring. A handler looks at it 30 days later"
    assert rules(*ends(30, 40), report_date=words) == [OPEN, LATE]


@pytest.mark.parametrize(
    ("condition", "rule"),
    [
        ("b.bill_date <= least(c.report_date, c.injury_date + 90)", None),
        ("b.bill_date <= c.injury_date + 90 and b.bill_date < c.report_date", None),
        ("datediff(month, b.bill_date, c.report_date) between 1 and 6", None),
        ("datediff(month, b.bill_date, c.report_date) between 0 and 5", LATE),
        ("b.bill_date >= least(c.report_date - 30, c.injury_date)", "open-window"),
        ("b.bill_date <= greatest(c.report_date, c.injury_date + 90)", OPEN),
        ("b.bill_date <= c.injury_date + 90", OPEN),
    ],
)
def test_an_end_must_be_shown_to_be_one(condition, rule, rules):
    assert rules(condition, comment="Scored at report_date.") == [rule]


VISITS = {
    "booked_at": "Time of booking, when the prediction is made",
    "slot_on": "Scheduled day of the appointment",
    "seen_at": "Time of the call",
    "lease_on": "Date of the lease",
    "day": "Day of the weather",
    "outlook": "Rain as forecast a week ahead, in mm",
    "rain": "Rain, in mm",
    "y": "1 if the patient did not attend",
}


def test_a_forecast_for_a_later_day_is_known(audited):
    text = "select w.outlook * 2 as a, w.rain * 2 as b from t join weather w on w.day = t.slot_on"
    rows = audited("f.sql", text, columns=VISITS, target="y").rows
    assert [row.rule for row in rows] == [None, LATE]


def test_the_code_may_show_which_date_comes_first(audited):
    text = """select booked_at - lease_on as a, month(lease_on) as b, seen_at <= booked_at as c,
        seen_at <= booked_at + 30 as d from t"""
    rows = audited("f.sql", text, columns=VISITS, target="y").rows
    assert [row.rule for row in rows] == [None, None, None, OPEN]
