"""Descriptions and headers from many kinds of table. The expected readings are model-labelled."""

import numpy as np
import pandas as pd
import pytest

from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import ground

ROWS = 400


def spread(low, high):
    return low + (high - low) * np.random.default_rng(0).beta(2, 3, ROWS)


def whole(low, high):
    return spread(low, high).round().astype(int)


def labels(*choices):
    return np.resize(choices, ROWS)


def check(column, role, unit, concept):
    """`unit` is None for none, and starts with "like" if the scale must be unknown."""
    assert column.role == role
    if unit is None:
        assert column.unit is None
    else:
        expected = load_graph().unit(unit.removeprefix("like "))
        assert column.unit == (expected.unscaled() if unit.startswith("like ") else expected)
    assert concept is None or column.is_a(concept)
    assert column.evidence or role == "unknown"


@pytest.mark.parametrize(
    ("description", "role", "unit", "concept"),
    [
        ("Body weight, in lbs", "measure", "lb", "BodyWeight"),
        ("Seats taken, as a percentage", "ratio", "percent", None),
        ("Lift, newtons", "measure", "N", None),
        ("Pressure, in cm Hg", "measure", "cmHg", "Pressure"),
        ("Day of the audit, as DD/MM/YYYY", "time", None, None),
        ("Fleet to which the ship belongs", "category", None, None),
        ("Price in pounds", "money", "GBP", "Price"),
        ("Level of serum sodium in the blood (mEq/L)", "measure", "mEq/L", "SerumSodium"),
        ("Annual salary in thousands of dollars", "money", "1000*USD/year", "Salary"),
        ("Rent per month in euros", "money", "EUR/month", "Rent"),
        ("Cost in millions", "money", "1000000*money", None),
        ("Premium per year", "money", "money/year", "Premium"),
        ("Income of the household", "money", "like money/year", "Income"),
        ("Average daily balance", "money", "money", "Balance"),
        ("Number of days since last purchase", "measure", "day", "Duration"),
        ("Number of visits in the last 12 months", "count", "count", None),
        ("Number of products (1 to 4)", "count", "count", None),
        ("Hours worked per week", "measure", "hour/week", None),
        ("Length of stay", "measure", "like day", "Duration"),
        ("Length of the therapy, in days", "measure", "day", "Duration"),
        ("Rainfall in the last 24 hours (mm)", "measure", "mm", None),
        ("Energy used in one hour, in kWh", "measure", "kWh", "Energy"),
        ("Weight of the parcel", "measure", "like kg", "Mass"),
        ("Temperature difference across the coil, in °C", "measure", "delta_degC", None),
        ("Fraction of the sky under cloud, 0 to 1", "ratio", "dimensionless", None),
        ("Deposit as a percentage of the price", "ratio", "percent", None),
        ("Debt payments divided by income", "ratio", "like dimensionless", None),
        ("Standardised height, originally in cm", "score", None, None),
        ("Pain, 0 (none) to 10 (worst)", "score", None, None),
        ("1 if the loan is over 5 years, else 0", "flag", None, None),
        ("Cover: 1 basic, 2 extended, 3 full", "category", None, None),
        ("Age band: 18-25, 26-40, 41+", "category", None, None),
        ("Time of day the call was made (hour)", "calendar", None, "HourOfDay"),
        ("Month in which the policy began", "calendar", None, "MonthOfYear"),
        ("Year of birth", "calendar", None, "CalendarYear"),
        ("Date and time of the payment", "time", None, None),
        ("Unique number of the parcel", "identifier", None, None),
        ("Latitude of the depot", "coordinate", "degree", "Latitude"),
        ("Temperature, in degrees", "measure", "like degC", "Temperature"),
        ("Annual mileage, in miles", "measure", "mile/year", None),
        ("Number of times 30-59 days past due", "count", "count", None),
        ("Number of children, 0 if none, 5 means five or more", "count", "count", None),
        ("Loan term, 36 or 60 months", "measure", "month", "LoanTerm"),
        ("Date cover began", "time", None, None),
        ("Date the term starts; forecasts are made on this day", "time", None, None),
        ("Position in qualifying, as a rank", "score", None, None),
        ("Time of the last login", "time", None, None),
        ("Value of the sensor", "unknown", None, None),
    ],
)
def test_a_description_alone(description, role, unit, concept):
    check(ground(None, {"qq": description}).columns["qq"], role, unit, concept)


@pytest.mark.parametrize(
    ("header", "values", "role", "unit", "concept"),
    [
        ("annualInc", whole(9e3, 3e5), "money", "money/year", "Income"),
        ("tot_cur_bal", whole(0, 5e5), "money", "money", "Balance"),
        ("price_per_sqft", spread(50, 900), "money", "money/ft**2", None),
        ("sales_month", spread(0, 9e3), "money", "money", None),
        ("Torque [Nm]", spread(3, 80), "measure", "N*m", "Torque"),
        ("creatinine_mg_dl", spread(0.4, 9), "measure", "mg/dL", "SerumCreatinine"),
        ("heightcm", spread(20, 90), "measure", "cm", "Length"),
        ("temp_inlet_c", spread(10, 60), "measure", "degC", "Temperature"),
        ("air_temp", spread(280, 310), "measure", "K", "Temperature"),
        ("temp_min", spread(-5, 30), "measure", "like degC", "Temperature"),
        ("duration_min", spread(1, 90), "measure", "minute", "Duration"),
        ("km_driven", whole(100, 3e5), "measure", "km", "Length"),
        ("YearsAtCompany", whole(0, 40), "measure", "year", "Duration"),
        ("windspeed", spread(0, 14), "measure", "like m/s", "Speed"),
        ("wait_time", spread(0, 90), "measure", "like s", "Duration"),
        ("SBP", whole(80, 200), "measure", "mmHg", "SystolicBloodPressure"),
        ("num_late_90_days", whole(0, 30), "count", "count", None),
        ("witnesses", whole(0, 9), "count", "count", None),
        ("int_rate", spread(5, 30), "ratio", "percent", "InterestRate"),
        ("waist_hip_ratio", spread(0.6, 1.2), "ratio", "like dimensionless", None),
        ("loan_percent_income", spread(0, 0.8), "ratio", "like dimensionless", None),
        ("YrSold", whole(2000, 2020), "calendar", None, "CalendarYear"),
        ("hr", whole(0, 23), "calendar", None, "HourOfDay"),
        ("lat_pickup", spread(40, 41), "coordinate", "degree", "Latitude"),
        ("zip_code", whole(1e4, 9e4), "category", None, "PostalCode"),
        ("glucose", labels(1, 2, 3), "category", None, None),
        ("weight_kg", pd.Categorical(whole(50, 60)), "category", None, None),
        ("income", labels(0, 1), "flag", None, None),
        ("q", labels("Yes", "No"), "flag", None, None),
        ("q", pd.date_range("2020", periods=ROWS), "time", None, None),
        ("log_income", spread(8, 13), "score", None, None),
        ("weight", np.resize([-1.01, 1.01, 0.9, -0.9], ROWS), "score", None, None),
        ("message_length", whole(1, 900), "score", None, None),
        ("Unnamed: 0", np.arange(ROWS), "identifier", None, None),
        ("q", [f"key-{n}" for n in range(ROWS)], "identifier", None, None),
        ("patient_id", np.arange(ROWS) // 40, "identifier", None, None),
        ("store_id", np.arange(ROWS) // 40, "category", None, None),
        ("q", np.arange(ROWS) ** 2, "unknown", None, None),
        ("price", [f"{n}.50" for n in range(ROWS)], "unknown", None, None),
        ("package", whole(1, 900), "unknown", None, None),
        ("check_in", whole(20, 900), "unknown", None, None),
        ("zorb_a", spread(0, 90), "unknown", None, None),
        ("long_calls", whole(30, 90), "count", "count", None),
        ("sodium", whole(0, 320), "unknown", None, None),
        ("arrival_time", whole(500, 2359), "unknown", None, None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_header_and_its_values(header, values, role, unit, concept):
    check(ground(pd.DataFrame({header: values})).columns[header], role, unit, concept)


def test_a_measure_that_counts_up_is_no_identifier():
    columns = ground(pd.DataFrame({"depth_m": np.arange(ROWS), "days": np.arange(ROWS)})).columns
    assert [column.role for column in columns.values()] == ["measure", "measure"]


def test_a_sibling_header_tells_a_suffix_from_a_unit():
    frame = pd.DataFrame({"duration_min": spread(1, 90), "duration_max": spread(1, 900)})
    assert ground(frame).columns["duration_min"].unit.text is None


def test_an_age_is_a_persons_only_with_evidence():
    frame = pd.DataFrame({"age": spread(1, 100)})
    assert ground(frame).columns["age"].concept is None
    assert ground(frame, description="Patients of a clinic").columns["age"].is_a("PersonAge")
    assert ground(frame.assign(sex=labels("m", "f"))).columns["age"].is_a("PersonAge")
    adults = ground(pd.DataFrame({"age": whole(18, 90)})).columns["age"]
    assert adults.is_a("PersonAge") and adults.unit.text == "year"
    infants = ground(pd.DataFrame({"age": whole(0, 59), "sex": labels("m", "f")})).columns["age"]
    assert infants.unit.text is None


@pytest.mark.parametrize(
    ("weight", "height", "units"),
    [((50, 120), (150, 200), ["kg", "cm"]), ((110, 260), (58, 78), ["lb", "inch"])],
)
def test_weight_and_height_settle_each_others_units(weight, height, units):
    frame = pd.DataFrame({"weight": spread(*weight), "height": spread(*height)})
    assert not ground(frame).columns["weight"].is_a("BodyWeight")
    columns = ground(frame.assign(age=whole(18, 90))).columns
    assert [columns[name].unit.text for name in frame] == units


@pytest.mark.parametrize(
    ("header", "description", "values", "attribute"),
    [
        ("q", "1 if the patient is a woman", None, "sex"),
        ("q", "Country in which the borrower was born", None, "national_origin"),
        ("q", "Share of Hispanic residents in the tract", None, "race"),
        ("q", "Years married", None, "marital_status"),
        ("q", "Faith of the household", None, "religion"),
        ("CODE_GENDER", "", (1, 2), "sex"),
        ("q", "", ("M", "F"), "sex"),
        ("q", "", ("Married", "Single"), "marital_status"),
        ("q", "", ("White", "Black", "Asian"), "race"),
        ("q", "", ("Hindu", "Muslim", "None"), "religion"),
        ("q", "", ("White", "Black", "Red"), None),
        ("q", "", ("Single", "Double"), None),
        ("q", "Finish time of the race, in minutes", None, None),
        ("SeniorCitizen", "", (0, 1), None),
        ("man_hours", "", (3.5, 80.0), None),
    ],
)
def test_protected_attributes(header, description, values, attribute):
    frame = values and pd.DataFrame({header: labels(*values)})
    for strict in (False, True):
        found = ground(frame, {header: description}, strict=strict).columns[header]
        assert found.protected == attribute


def test_a_users_concepts_are_found_with_or_without_a_role(tmp_path):
    path = tmp_path / "own.ttl"
    path.write_text("""
        @prefix : <urn:own:> . @prefix kgfe: <urn:kgfe:> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        :Complaints a owl:Class ; rdfs:subClassOf kgfe:Count ; skos:prefLabel "complaints filed" .
        :Catchment a owl:Class ; skos:prefLabel "school catchment" .
        :Veteran a owl:Class ; rdfs:subClassOf kgfe:ProtectedAttribute ; skos:prefLabel "veteran" .
    """)
    frame = pd.DataFrame(
        {"q": whole(0, 9), "school_catchment": labels("a", "b"), "veteran": labels(0, 1)}
    )
    columns = ground(frame, {"q": "Number of complaints filed"}, load_graph([path])).columns
    assert [c.concept.name for c in columns.values()] == ["Complaints", "Catchment", "Veteran"]
    assert columns["veteran"].protected == "veteran"


def test_a_class_that_a_user_may_have_banned_beats_ours(tmp_path):
    path = tmp_path / "own.ttl"
    path.write_text("""
        @prefix : <urn:own:> . @prefix kgfe: <urn:kgfe:> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :Takings a owl:Class ; rdfs:label "income" .
        :UsesTakings a owl:Class ; rdfs:subClassOf kgfe:NonInterpretable ; owl:equivalentClass
            [ a owl:Restriction ; owl:onProperty kgfe:derivesFrom ; owl:someValuesFrom :Takings ] .
    """)
    column = ground(None, {"q": "Income, in EUR per year"}, load_graph([path])).columns["q"]
    check(column, "money", "EUR/year", "Takings")


@pytest.mark.parametrize(
    ("description", "values", "role", "unit", "concept"),
    [
        ("Goals scored", whole(0, 9), "count", "count", None),
        ("Times sent off", whole(0, 40), "count", "count", None),
        ("Claims lodged so far", whole(0, 9), "count", "count", "ClaimCount"),
        ("Ball possession", spread(20, 80), "measure", None, None),
        ("Trees per hectare", whole(10, 900), "measure", "1/hectare", None),
        ("Hours of frost in the week", spread(0, 90), "measure", "hour", None),
        ("Debt relative to total assets", spread(0, 2), "ratio", "like dimensionless", None),
        ("Height relative to sea level", whole(0, 3000), "measure", "like m", "Length"),
        ("Hospital that admitted the patient", whole(1, 300), "unknown", None, None),
        ("Anonymised feature", spread(-3, 9), "unknown", None, None),
    ],
)
def test_a_description_and_its_values(description, values, role, unit, concept):
    column = ground(pd.DataFrame({"v": values}), {"v": description}).columns["v"]
    check(column, role, unit, concept)


def test_a_bare_temperature_is_the_airs_only_beside_weather():
    frame = pd.DataFrame({"temp_c": spread(0, 30), "wind": spread(0, 9), "rain": spread(0, 9)})
    assert ground(frame).columns["temp_c"].is_a("AirTemperature")
    assert not ground(frame[["temp_c"]]).columns["temp_c"].is_a("AirTemperature")
