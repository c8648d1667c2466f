"""Units that the words alone leave open: homonyms, bases, and SI against US units."""

import numpy as np
import pandas as pd
import pytest

from kgfe.knowledge.grounding import ground


def unit_of(name, description="", **others):
    unit = ground(None, {name: description} | others).columns[name].unit
    return unit and unit.text


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("CO2 emissions (kt)", "1000*tonne"),
        ("Methane emissions, in kt per year", "1000*tonne/year"),
        ("Wind speed (kt)", "knot"),
        ("Reading (kt)", None),
        ("Voyage distance, in nm", "nmi"),
        ("Film thickness (nm)", "nm"),
        ("Torque (nm)", "N*m"),
        ("Distance, in nm", None),
        ("Throughput, in bps", "bit/s"),
        ("Interest rate, in bps", "0.01*percent"),
        ("Change, in bps", None),
        ("Dose, in rad", "cGy"),
        ("Phase, in rad", "radian"),
        ("Angular velocity, in rad/s", "radian/s"),
        ("Acceleration, in g", "standard_gravity"),
        ("Sugar, in g", "g"),
        ("Trip duration, in m", None),
        ("Revenue ($m)", "1000000*USD"),
        ("Prothrombin time (INR)", None),
        ("Turnover, in INR", "INR"),
        ("Coronary artery disease (CAD)", None),
        ("Price (CAD)", "CAD"),
        ("Gauge pressure, in kPa", "kPa gauge"),
        ("Absolute pressure (bar)", "bar absolute"),
        ("Rain gauge, in mm", "mm"),
        ("Exports, in USD, 2015 prices", "USD (2015 prices)"),
        ("Exports in 2015, in USD", "USD"),
    ],
)
def test_what_is_measured_decides_the_unit(description, expected):
    assert unit_of("q", description) == expected


@pytest.mark.parametrize(
    ("header", "expected"),
    [("voyage_nm", "nmi"), ("dose_rad", "cGy"), ("pressure_mb", "mbar"), ("size_mb", "Mbyte")],
)
def test_a_header_decides_too(header, expected):
    assert unit_of(header) == expected


def test_inr_among_blood_tests_is_no_money():
    headers = ["inr", "max_inr", "inr_day", "cost_inr", "bilirubin", "creatinine"]
    columns = ground(None, dict.fromkeys(headers, "")).columns
    assert [name for name in headers if columns[name].role == "money"] == ["cost_inr"]
    assert columns["inr"].concept.name == "InternationalNormalisedRatio"


def test_a_currency_code_in_a_table_of_money_survives_a_stray_laboratory_word():
    words = {"a": "Stock insured, CAD", "b": "Premium", "c": "Cost", "d": "Walls: wood or concrete"}
    assert ground(None, words).columns["a"].unit.text == "CAD"


def test_a_currency_code_in_a_table_of_money_survives_a_noun_of_another_role():
    words = {"a": "Appraisal of the house, CAD", "b": "Premium", "c": "Cost"}
    assert ground(None, words).columns["a"].unit.text == "CAD"


def test_a_unit_stands_for_its_noun():
    columns = ground(None, {"inlet_psi": "", "garage_sqft": "", "other_psi": ""}).columns
    assert [c.concept.name for c in columns.values()] == ["InletPressure", "GarageArea", "Pressure"]


@pytest.mark.parametrize(
    ("header", "mean", "expected"),
    [
        ("hba1c", 6.5, "percent"),
        ("hba1c", 48, "mmol/mol"),
        ("creatinine", 1.0, "mg/dL"),
        ("creatinine", 110, "umol/L"),
        ("serum_sodium", 140, "mmol/L"),
    ],
)
def test_values_tell_si_units_from_us_ones(header, mean, expected):
    frame = pd.DataFrame({header: np.random.default_rng(0).normal(mean, mean / 12, 100)})
    assert ground(frame).columns[header].unit.text == expected
