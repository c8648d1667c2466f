"""Each reason that settles a doubt, beside the twins for which it does not hold."""

import pytest

OPEN, LATE = "open-timing", "forward-window"
STAY = {"came_at": "Time of admission; scored 24 hours later", "y": "1 if sepsis develops"}
TANKER = {"done_at": "Time the tanker finished discharging, when it is scored", "y": "1 if sour"}
SHIP = {"done_at": "Time the ship finished discharging, when it is scored", "y": "1 if sour"}
WARD = {"left_at": "Time of discharge, when it is scored", "y": "1 if readmitted"}
RENEWAL = {"quoted_on": "Date the renewal is priced", "y": "Claims paid during the renewal term"}
EVENING = {"day": "Day of the row; scored at the end of the day", "y": "1 if the pump fails"}
MORNING = {"day": "Day of the row; scored at dawn", "y": "1 if the pump fails"}
CLAIM = {"told_on": "Date the injury was reported and scored", "y": "1 if the claim is large"}


@pytest.mark.parametrize(
    ("setting", "words", "rule"),
    [
        (STAY, "Highest pulse in the first 24 h", None),
        (STAY, "Fluids given in the first 12hrs of the stay", None),
        (STAY, "Fluids given in the first 48 h", LATE),
        (STAY, "Fluids given in the first 24 h of ventilation", OPEN),
        (STAY, "Fluids given in the final 24 h", OPEN),
        (STAY, "Fluids given after the first 24 h", OPEN),
        (STAY, "Highest pulse in the 24 h after extubation", OPEN),
        (STAY, "Rise in urea from the first 24 h to the first 72 h", LATE),
        (TANKER, "Temperature at delivery", None),
        (TANKER, "Acidity two days after delivery", LATE),
        (SHIP, "Temperature at delivery", OPEN),
        (WARD, "Weight at delivery", OPEN),
        (RENEWAL, "Most the insurer will pay in the term", None),
        (RENEWAL, "Most the insurer paid in the term", LATE),
        (EVENING, "Starts up to the end of the day", None),
        (EVENING, "Starts up to the end of the next day", LATE),
        (EVENING, "Starts up to the end of the day of the repair", OPEN),
        (MORNING, "Starts up to the end of the day", OPEN),
        (CLAIM, "Wage at date of injury", None),
        (CLAIM, "Wage at date of settlement", LATE),
    ],
)
def test_a_description(setting, words, rule, rule_of):
    assert rule_of(setting, words) == rule


@pytest.mark.parametrize(("name", "rule"), [("wage_prev2", None), ("wage_2", OPEN)])
def test_a_name_may_say_that_a_value_is_past(name, rule, audited):
    columns = CLAIM | {name: "Wage at the second most recent review"}
    [row] = audited("f.sql", f"select {name} is null as f from t", columns=columns, target="y").rows
    assert row.rule == rule


@pytest.mark.parametrize(
    ("span", "words", "rule"),
    [
        ("done_at - chilled_at", "Fat at chilling", None),
        ("chilled_at - done_at", "Fat at chilling", OPEN),
        ("done_at - chilled_at", "Fat at bottling", OPEN),
        ("done_at - chilled_at", "Fat at the next chilling", OPEN),
        ("done_at - chilled_at", "Fat three days after chilling", OPEN),
    ],
)
def test_a_value_at_a_step_from_which_the_code_counts(span, words, rule, audited):
    columns = TANKER | {"chilled_at": "Time the milk went in the vat", "x": words}
    text = f"select {span} as span, x is null as f from t"
    assert audited("f.sql", text, columns=columns, target="y").rows[-1].rule == rule


@pytest.mark.parametrize(
    ("comment", "rule"),
    [
        ("Goal: flag weak beams at casting.", LATE),
        ("Goal: flag beams at risk of cracking.", None),
        ("Flag beams at casting.", None),
    ],
)
def test_a_goal_may_state_the_time_of_prediction(comment, rule, audited):
    columns = {"cast_at": "Time of casting", "x": "Strength at 7 days", "y": "Strength at 28 days"}
    text = f"-- {comment}\nselect x is null as f from t"
    assert audited("f.sql", text, columns=columns, target="y").rows[0].rule == rule


JOINED = """-- {comment}
select s.x is null as f, max(l.urea) as top from sessions s
join labs l on l.patient_id = s.patient_id and l.taken_at < s.began_at group by s.id, s.x"""
SESSION = {
    "began_at": "Time the infusion is started",
    "taken_at": "Time of the sample",
    "urea": "Serum urea, in mmol/L",
    "y": "1 if the patient faints",
}
CHECKED = "Scored once the checks are in"


@pytest.mark.parametrize(
    ("comment", "began", "words", "rule"),
    [
        (f"{CHECKED}, before the infusion is started.", None, "Pulse on arrival", None),
        (f"{CHECKED}, before the infusion is started.", None, "Pulse during the infusion", OPEN),
        (f"{CHECKED}, before the letter is posted.", None, "Pulse on arrival", OPEN),
        (f"{CHECKED}.", None, "Pulse on arrival", OPEN),
        (f"{CHECKED}, before discharge.", "Time of discharge", "Pulse at discharge", OPEN),
        ("", None, "Pulse on arrival", None),
        ("", None, "Time the patient went home", OPEN),
        ("", "Time of completion", "Cost, recorded at completion", OPEN),
        ("", "Time of admission", "Fluids given during the stay", None),
    ],
)
def test_the_date_at_which_joins_end_may_stand_for_the_cut_off(
    comment, began, words, rule, audited
):
    columns = SESSION | {"began_at": began or SESSION["began_at"], "x": words}
    text = JOINED.format(comment=comment)
    assert audited("f.sql", text, columns=columns, target="y").rows[0].rule == rule


def test_the_remedy_names_time_where_that_may_settle_the_doubt(audited):
    columns = {"poured_at": "Time of pouring", "x": "Heat at pouring", "z": "Heat at grinding"}
    text = f"-- {CHECKED}.\nselect x is null as a, z is null as b from t"
    untied, _ = audited("f.sql", text, columns=columns).rows
    assert untied.rule == OPEN and "`time`" in untied.remedy
    settled, still_open = audited("f.sql", text, columns=columns, time="poured_at").rows
    assert settled.verdict == "accepted"
    assert still_open.rule == OPEN and "`time`" not in still_open.remedy
