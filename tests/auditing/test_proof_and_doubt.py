"""A rejection needs proof, and so does the claim that a value is known in time."""

import pytest

OPEN, LATE = "open-timing", "forward-window"
TERM = {"from_on": "Start of the lease, when it is scored", "y": "1 if the lease defaults"}
RUN = {
    "run_id": "Run identifier",
    "started_at": "Time the run started",
    "logged": "Time the probe reading was logged; one row per minute for the whole run",
    "heat": "Temperature, degrees C; the table holds all readings up to the extract date",
}
FIRST_HOURS = """select max(p.heat) as top from runs r join probes p on p.run_id = r.run_id
and p.logged <= r.started_at + interval {} hour group by r.run_id"""
SCORED = "-- Each run is scored 6 h after the run started.\n"


@pytest.mark.parametrize(
    ("comment", "target", "hours", "rule"),
    [
        (SCORED, "1 if it fails", 6, None),
        (SCORED, "1 if it fails", 8, LATE),
        ("", "1 if it fails between 6 and 48 hours after the run started", 6, OPEN),
        ("", "1 if it fails between 6 and 48 hours after the run started", 8, LATE),
        ("", "1 if it fails within 48 hours after the run started", 6, LATE),
    ],
)
def test_rows_may_end_as_late_as_the_prediction(comment, target, hours, rule, audited):
    text = comment + FIRST_HOURS.format(hours)
    [row] = audited("f.sql", text, columns=RUN | {"y": target}, target="y").rows
    assert row.rule == rule


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("Mileage when the lease expires", OPEN),
        ("Mileage when the contract renews", OPEN),
        ("Market value at maturity", OPEN),
        ("Balance 10 days after the due date", OPEN),
        ("Mileage when the lease starts", None),
        ("Balloon payable at maturity", None),
        ("Date when the lease expires", None),
        ("Rent on the expiring lease", None),
        ("Tread depth at the rear end", None),
    ],
)
def test_a_planned_time_does_not_make_its_value_known(words, rule, rule_of):
    assert rule_of(TERM, words) == rule


def test_a_comment_may_name_the_column_of_the_cut_off(audited):
    text = "-- The model runs once per order, when it is keyed (OrderedAt).\n"
    columns = {"OrderedAt": "Date and time of entry", "x": "Time of the call"}
    [row] = audited("f.sql", f"{text}select x is null as f from t", columns=columns).rows
    assert row.rule == OPEN


@pytest.mark.parametrize(("sign", "rule"), [("<", "open-window"), (">", None)])
def test_a_day_that_ends_rows_and_is_counted_to_is_the_cut_off(sign, rule, audited):
    text = f"""select date '2022-01-01' - hired_on as tenure, hired_on from staff
    where hired_on {sign} date '2022-01-01';
    select sum(pay) as total from payslips group by staff_id"""
    columns = {"hired_on": "Date of hire", "staff_id": "Employee identifier", "pay": "Pay, EUR"}
    assert audited("f.sql", text, columns=columns).rows[-1].rule == rule


@pytest.mark.parametrize(
    ("words", "verdict"),
    [("Vane setting (0 to 90)", "not assessed"), ("Vane length, mm", "rejected")],
)
def test_a_fault_that_rests_on_a_guessed_role_is_not_assessed(words, verdict, audited):
    columns = {"x": words, "wind": "Wind direction"}
    assert (
        audited("f.sql", "select wind - x as f from t", columns=columns).rows[0].verdict == verdict
    )


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("Mileage when this lease expires", OPEN),
        ("Date of the most recent service, as of the June 2025 extract", "forward-window"),
        ("Date of the most recent service", None),
    ],
)
def test_a_word_of_the_past_or_of_the_case_is_no_proof(words, rule, rule_of):
    assert rule_of(TERM, words) == rule


@pytest.mark.parametrize(
    "moment",
    ["The alarm fires once, 6 hours after the stay began", "We predict at hour 6 of the stay"],
)
def test_a_delay_is_a_cut_off_without_dates(moment, audited):
    columns = {
        "stay_id": "Stay identifier",
        "taken": "Hours into the stay at which the reading was taken",
        "pulse": "Heart rate, beats per minute",
        "los": "Length of stay, days",
    }
    text = f"""-- {moment}.
    select max(case when taken <= 6 then pulse end) as early, max(pulse) as whole,
    max(case when taken <= 8 then pulse end) as longer from readings group by stay_id;
    select los / 7 as weeks from stays"""
    rules = [row.rule for row in audited("f.sql", text, columns=columns).rows]
    assert rules == [None, "open-window", "open-window", OPEN]


STAY = {
    "stay_id": "Stay identifier",
    "patient_id": "Patient identifier",
    "in_at": "Time of admission",
    "out_at": "Time of discharge, when the prediction is made",
    "slot_at": "Scheduled time of an appointment",
    "state": "Status, set at the time of the appointment",
    "drawn_at": "Time of the blood test",
    "sodium": "Serum sodium, mmol/L",
}


@pytest.mark.parametrize(
    ("test", "rule"),
    [
        ("a.state = 'seen' and a.slot_at < s.out_at + interval 14 day", OPEN),
        ("a.state = 'seen' and a.slot_at < s.out_at", None),
        ("a.slot_at < s.out_at + interval 14 day", None),
    ],
)
def test_only_the_plan_of_an_upcoming_row_is_known(test, rule, audited):
    text = f"""select count(*) as n from stays s join appointments a using (patient_id)
    where {test} group by s.stay_id"""
    [row] = audited("f.sql", text, columns=STAY).rows
    assert row.rule == rule


@pytest.mark.parametrize(("end", "is_sound"), [("", False), ("and b.drawn_at < s.out_at", True)])
def test_a_start_at_an_earlier_date_is_no_end(end, is_sound, audited):
    text = f"""select max(b.sodium) as top from stays s join bloods b using (patient_id)
    where b.drawn_at >= s.in_at {end} group by s.stay_id"""
    [row] = audited("f.sql", text, columns=STAY).rows
    assert (row.verdict == "accepted") == is_sound
