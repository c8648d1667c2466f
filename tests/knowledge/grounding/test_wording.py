"""Wording that invites a wrong reading, a kind to a test. The readings are model-labelled."""

import numpy as np
import pandas as pd
import pytest

from kgfe.discriminator.matching import Matcher
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import ground, role_words

ROWS = 200
AMOUNTS = np.linspace(3.5, 900, ROWS)
WHOLE = np.arange(ROWS) * 7 % 331
ADULTS = np.resize(np.arange(21, 70), ROWS)
BINARY = np.resize([0, 1], ROWS)


def read(description, values=AMOUNTS, header="q", about=""):
    frame = pd.DataFrame({header: values})
    return ground(frame, {header: description}, description=about).columns[header]


def unit(text):
    return load_graph().unit(text)


def named(columns):
    return {concept.name for concept, _ in Matcher(ground(None, columns)).instances()}


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Turnover, in 2005 euros", "EUR"),
        ("Turnover (constant 2015 US$)", "USD"),
        ("Turnover, 1982-84 $", "USD"),
        ("Turnover, $ (2019)", "USD"),
        ("Turnover (millions of 2000 dollars)", "1000000*USD"),
        ("Turnover, in 1000 dollars", "1000*USD"),
    ],
)
def test_the_year_of_the_prices_is_no_multiplier(description, expected):
    assert read(description).unit.on(None) == unit(expected)


def test_a_written_out_multiple_of_a_currency_stays_one():
    assert unit("2000*USD").scale == 2000
    assert unit("Brazilian real per month") == unit("BRL/month")


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Number of visitors (in 1000s)", "1000*count"),
        ("Headcount, '000s", "1000*count"),
        ("Span, in feet (12 inches per foot)", "ft"),
        ("Span in feet divided by 10", "10*ft"),
        ("Thousands of lorry miles", "1000*mile"),
        ("People per hectare of parkland, divided by 1,000", "1000/hectare"),
        ("Cigarettes smoked per day", "1/day"),
        ("Litres of milk in the tank", "L"),
        ("Grams of salt per day", "g/day"),
        ("Euro value of the shipment", "EUR"),
        ("Copeptin (fmol/mL)", "fmol/mL"),
    ],
)
def test_units_stated_in_other_ways(description, expected):
    assert read(description, AMOUNTS / 10).unit == unit(expected)


@pytest.mark.parametrize(
    "description",
    ["Salinity at a depth of 5-15 m", "Bookings made for KM", "Grams of salt per litre"],
)
def test_a_unit_of_something_else_is_not_taken(description):
    found = read(description).unit
    assert found is None or found.text in (None, "count")


def test_capitals_beside_other_capitals_are_a_name():
    frame = pd.DataFrame({"salesNY": AMOUNTS, "salesMI": AMOUNTS, "spanKM": AMOUNTS})
    columns = ground(frame).columns
    assert columns["salesMI"].unit == columns["salesNY"].unit == unit("money")
    assert columns["spanKM"].unit == unit("km")


def test_a_suffix_is_read_by_its_noun():
    assert read("", header="rent_sqm").unit == unit("money/m**2")
    assert read("", header="sales_kg").unit == unit("kg")
    assert read("", header="pressure_MB").unit == unit("mbar")


def test_a_unit_that_the_graph_lacks_is_not_replaced_by_a_guess():
    column = read("Antibodies (zorb/ml)", WHOLE)
    assert (column.role, column.unit) == ("measure", None)
    assert read("Air temperature (in zorbs)", np.linspace(280, 310, ROWS)).unit.text is None


def test_only_turning_makes_a_rotational_speed():
    assert read("Carrier, in kHz").concept.name == "Frequency"
    assert read("Impeller, in rpm").concept.name == "RotationalSpeed"


def test_what_is_lost_or_gained_is_not_the_quantity():
    column = read("Weight lost on the diet, in kg", about="Patients of a clinic")
    assert column.unit == unit("kg") and not column.is_a("BodyWeight")


def test_a_reading_of_the_clock_is_no_duration():
    hours = np.linspace(0.25, 23.5, ROWS)
    assert read("Time of admission, in hours", hours).is_a("HourOfDay")
    assert read("Hours after midnight", hours).is_a("HourOfDay")
    assert read("Time of the repair, in hours", hours).is_a("Duration")


@pytest.mark.parametrize(
    ("description", "values", "role"),
    [
        ("0 dry, 0.5 damp, 1 wet", np.resize([0, 0.5, 1], ROWS), "category"),
        ("Torque alarm 1-Raised 0-Clear, torque", BINARY, "flag"),
        ("Drinks per day, coded in steps", np.resize([1, 2, 3, 4, 5], ROWS), "category"),
        ("Salary", np.resize([1, 2, 3, 4, 5], ROWS), "score"),
        ("The natural log of rent, in EUR", AMOUNTS, "score"),
        ("tenure^2", WHOLE, "score"),
        ("Effort, marked on a 0-100 scale", WHOLE % 101, "score"),
        ("Quality of sleep score", WHOLE, "score"),
        ("No. of berths", WHOLE, "count"),
        ("# of berth changes", WHOLE, "count"),
        ("Number of volumes on loan", WHOLE, "count"),
        ("An integer giving the number of berths", WHOLE + 500, "count"),
        ("Burglary rate, per 10,000 homes", WHOLE, "ratio"),
        ("Number of fires per 1000 dwellings", AMOUNTS, "ratio"),
        ("Number of times the pump ran on the 3rd day", WHOLE, "count"),
        ("Risk grade", WHOLE, "score"),
        ("Gas and electricity bill", AMOUNTS, "money"),
        ("Housing allowance", WHOLE, "money"),
        ("Time to first failure", WHOLE, "measure"),
        ("Size of the batch", WHOLE, "count"),
        ("Size of the grain", AMOUNTS, "measure"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_roles(description, values, role):
    assert read(description, values).role == role


def test_a_description_of_something_else_overrules_an_abbreviation():
    beats = np.resize(np.arange(50, 140), ROWS)
    assert read("", beats, "hr").is_a("HeartRate")
    assert not read("Hull rigidity", beats, "hr").is_a("HeartRate")
    assert read("Share of spoilt stock", AMOUNTS, "kg").role == "ratio"


def test_a_short_form_of_a_laboratory_test_needs_a_laboratory():
    values = np.linspace(0.5, 3, ROWS)
    assert read("", values, "quiz_scr").concept is None
    assert read("", values, "quiz_scr", about="Blood tests of patients").is_a("SerumCreatinine")


@pytest.mark.parametrize(
    ("header", "description", "concept"),
    [
        ("age", "Age when the lease was signed", "PersonAge"),
        ("q", "Age when the lease was signed", "HumanAge"),
        ("q", "Age of the skipper", "HumanAge"),
        ("age", "In years", "PersonAge"),
        ("DadAge", "", "PersonAge"),
    ],
)
def test_a_persons_age_is_found_so_that_it_is_flagged(header, description, concept):
    column = read(description, ADULTS, header, about="Customers")
    assert (column.concept.name, column.unit) == (concept, unit("year"))


@pytest.mark.parametrize(
    ("header", "description", "values", "attribute"),
    [
        ("q", "1 if the tenant is Asian", BINARY, "race"),
        ("white", "", BINARY, "race"),
        ("q", "1 if in a white collar job", BINARY, None),
        ("hisp_head", "", BINARY, "race"),
        ("ever_marr", "", BINARY, "marital_status"),
        ("postmenopausal", "", BINARY, "sex"),
        ("q", "", np.resize(["AL", "MS", "TX"], ROWS), None),
        ("q", "", np.resize(["Mr", "Ms"], ROWS), "sex"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_protected_attributes(header, description, values, attribute):
    assert read(description, values, header, about="Applicants").protected == attribute


def test_a_colour_is_no_race_where_there_are_no_people():
    assert read("", BINARY, "white", about="Bottles of wine").protected is None


def test_a_number_inside_the_descriptions_does_not_split_a_family():
    columns = {f"probe_{n}": f"Voltage on probe {n} of the rig, in V" for n in (1, 2, 3)}
    assert [family.members for family in ground(None, columns).families] == [tuple(columns)]


def test_a_span_keeps_its_concept_in_another_unit():
    column = read("Months with the current employer", WHOLE)
    assert column.is_a("JobTenure") and column.unit == unit("month")


def test_tenure_is_a_workers_only_in_a_table_about_work():
    assert read("", WHOLE, "tenure").is_a("CustomerTenure")
    assert read("", WHOLE, "tenure", about="Wages of employees").is_a("JobTenure")


def test_the_sides_of_a_box_give_its_volume():
    parcel = {side: f"Parcel {side}, in cm" for side in ("length", "width", "height")}
    assert {"BoxVolume", "PackingDensity"} <= named(parcel | {"m": "Mass, in kg"})
    assert "BoxVolume" not in named(parcel | {"height": "Height above ground, in m"})


def test_an_element_is_a_share_only_beside_other_elements():
    coal = {name: f"{name.title()} content, in %" for name in ("carbon", "hydrogen", "oxygen")}
    assert {"OxygenToCarbon", "HeatingValue"} <= named(coal)
    assert read("Blood oxygen, in %").concept is None
    assert read("", AMOUNTS / 900, "copper", about="Nickel and chromium in wells").concept is None


def test_a_small_percentage_is_not_taken_for_a_fraction():
    steel = pd.DataFrame(
        dict.fromkeys(("carbon", "nickel", "copper"), np.linspace(0.1, 0.98, ROWS))
    )
    column = ground(steel).columns["carbon"]
    assert column.is_a("CarbonContent") and column.unit.text is None


def test_a_line_break_ends_a_unit():
    assert read("Amount owed, in EUR\nsecond ledger only").unit == unit("EUR")


def test_beside_a_blood_pressure_weight_and_height_are_a_bodys():
    frame = pd.DataFrame({"weight": 45 + ADULTS, "height": 130 + ADULTS, "dbp": 40 + ADULTS})
    assert "BodyMassIndex" in {c.name for c, _ in Matcher(ground(frame)).instances()}


def test_plain_numbers_stated_to_be_a_time_are_doubted():
    column = ground(pd.DataFrame({"seen": 45_000 + WHOLE}), {"seen": {"role": "time"}})
    assert "plain numbers" in column.columns["seen"].warnings[0]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Occupancy rate, as a percentage (0-100)", "percent"),
        ("Occupancy rate, as a fraction (0.0 to 1.0)", "dimensionless"),
        ("Length of the trip, in km (1–400)", "km"),
    ],
)
def test_a_range_in_brackets_does_not_hide_the_unit_before_it(description, expected):
    assert ground(None, {"q": description}).columns["q"].unit == unit(expected)


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("HbA1c (IFCC, mmol/mol)", "mmol/mol"),
        ("HbA1c (DCCT; %)", "percent"),
        ("HbA1c (% NGSP)", "percent"),
        ("HbA1c (IFCC mmol/mol)", "mmol/mol"),
        ("Systolic blood pressure (seated, mmHg)", "mmHg"),
        ("Wing of the building (A, B, C)", None),
        ("Answer (yes, N)", None),
    ],
)
def test_a_unit_may_share_its_brackets_with_a_remark(description, expected):
    found = ground(None, {"q": description}).columns["q"]
    assert found.unit == (expected and unit(expected))


@pytest.mark.parametrize(
    ("description", "concept"),
    [
        ("Point-of-care glucose, in mg/dL", "BloodGlucose"),
        ("End-of-study body weight, in kg", "BodyWeight"),
        ("Day-of-week code", "DayOfWeek"),
        ("Day-of-week of the order", "DayOfWeek"),
    ],
)
def test_a_hyphenated_compound_only_qualifies_the_noun_after_it(description, concept):
    assert ground(None, {"q": description}).columns["q"].is_a(concept)


@pytest.mark.parametrize(
    ("description", "ordered"),
    [
        ("Loan grade, ordinal from 1 to 10", True),
        ("Loan grade, from 1 (best) to 100 (worst)", True),
        ("Tier: 10 = low, 20 = medium, 30 = high", True),
        ("Region, coded 1 to 12", False),
        ("Region: 10 = north, 20 = south", False),
    ],
)
def test_ordered_codes_may_have_several_digits(description, ordered):
    assert bool(role_words.ranking(description)) == ordered


def described(description, header="q"):
    return ground(None, {header: description}).columns[header]


@pytest.mark.parametrize(
    "description",
    [
        "Time the order was placed",
        "Time patient entered the operating room",
        "Time of first incision",
        "Time at which the fault was logged",
        "Day the policy starts",
        "Day of the surgery",
        "Last day on which the card is valid",
        "End of the billing period",
        "Hour of the reading (timestamp)",
        "Month of the statement, as its first day",
    ],
)
def test_without_values_a_moment_is_read_from_its_words(description):
    assert described(description).role == "time"


@pytest.mark.parametrize(
    ("header", "description", "role"),
    [
        ("q", "Time the call lasted", "measure"),
        ("q", "Time the machine warms up, in minutes", "measure"),
        ("q", "Trip duration, ISO 8601", "measure"),
        ("q", "Hour of departure, local time", "calendar"),
        ("q", "Day of the week", "calendar"),
        ("q", "End of the month balance", "money"),
        ("days_from_start_date", "Days since start", "measure"),
        ("balance_at_due_date", "Balance on the due date, in EUR", "money"),
        ("spend_to_date", "Spend so far", "money"),
        ("logged_on", "Whether the user is logged on", "flag"),
    ],
)
def test_what_only_mentions_a_moment_is_none(header, description, role):
    assert described(description, header).role == role


@pytest.mark.parametrize(
    ("description", "is_ordered"),
    [
        ("ECOG performance status, 0 to 4", True),
        ("Health state: 0 = healthy, 1 = degraded, 2 = critical", True),
        ("Alarm severity code: 1 = info, 2 = warning, 3 = trip", True),
        ("Insurance group, 1 to 50, higher is riskier", True),
        ("Marital status, 1 to 4", False),
        ("Product: 1 = loan, 2 = card, 3 = mortgage", False),
        ("Service level, 1 to 3, in no particular order", False),
    ],
)
def test_codes_are_in_order_only_if_their_words_say_so(description, is_ordered):
    assert bool(role_words.ranking(description)) == is_ordered


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Vibration, mm/s RMS", "mm/s"),
        ("Income, monthly, in EUR", "EUR/month"),
        ("Balance, in USD, updated monthly", "USD"),
        ("Rate, as a decimal", "dimensionless"),
        ("Margin, percent, to one decimal", "percent"),
        ("Cooling, tons of refrigeration", "refrigeration_ton"),
        ("Fuel burnt, in MMBtu", "1000000*Btu"),
        ("Water added, litres per batch", "L"),
    ],
)
def test_a_unit_or_period_may_stand_in_a_clause_of_its_own(description, expected):
    assert described(description).unit.text == expected
