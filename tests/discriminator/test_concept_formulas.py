"""The graph's formulas in SI and US units, with sex, and over columns that overlap."""

import numpy as np
import pandas as pd
import pytest

import kgfe
from kgfe.discriminator.matching import Matcher
from kgfe.engine.values import Evaluator
from kgfe.formula import Table, to_infix
from kgfe.knowledge.grounding import ground

# One patient: what each column is, and its unit and value in the US and in SI.
PATIENT = {
    "glu": ("Fasting glucose", "mg/dL", 108, "mmol/L", 5.995),
    "ins": ("Fasting insulin", "µU/mL", 10, "pmol/L", 60),
    "tc": ("Total cholesterol", "mg/dL", 200, "mmol/L", 5.173),
    "hdl": ("HDL cholesterol", "mg/dL", 50, "mmol/L", 1.293),
    "tg": ("Triglycerides", "mg/dL", 150, "mmol/L", 1.694),
    "cr": ("Serum creatinine", "mg/dL", 1.2, "µmol/L", 106.08),
    "urea": ("Serum urea", "mg/dL", 30, "mmol/L", 4.995),
    "na": ("Sodium", "mEq/L", 140, "mmol/L", 140),
    "cl": ("Chloride", "mEq/L", 104, "mmol/L", 104),
    "hco3": ("Bicarbonate", "mEq/L", 24, "mmol/L", 24),
    "ca": ("Calcium", "mg/dL", 8, "mmol/L", 1.996),
    "alb": ("Albumin", "g/dL", 3, "g/L", 30),
    "bili": ("Total bilirubin", "mg/dL", 2, "µmol/L", 34.2),
    "inr": ("International normalised ratio", "", 1.5, "", 1.5),
    "hb": ("Haemoglobin", "g/dL", 14, "g/L", 140),
    "hct": ("Haematocrit", "percent", 42, "percent", 42),
    "age": ("Age of the patient", "years", 55, "years", 55),
    "kg": ("Body weight", "kg", 72, "kg", 72),
}
EXPECTED = {
    "InsulinResistance": (2.667, 2.667),
    "LdlCholesterol": (120, 3.11),
    "TriglycerideGlucoseIndex": (9.0, 9.0),
    "GlomerularFiltrationRate": (71.4, 71.4),
    "CreatinineClearance": (70.83, 70.83),
    "UreaToCreatinineRatio": (25, 47.09),
    "AnionGap": (12, 12),
    "SerumOsmolarity": (291, 291),
    "CorrectedCalcium": (8.8, 2.196),
    "MeldScore": (15.34, 15.34),
    "AlbuminBilirubinScore": (-1.538, -1.538),
    "CorpuscularHaemoglobinConcentration": (33.33, 333.3),
}


def patient(system):
    at = {"US": 1, "SI": 3}[system]
    columns = {n: ", in ".join(filter(None, (row[0], row[at]))) for n, row in PATIENT.items()}
    values = {name: row[at + 1] for name, row in PATIENT.items()}
    return columns | {"sex": "Sex: 1 male, 0 female"}, pd.DataFrame([values | {"sex": 1}])


def instances(frame, columns):
    return {concept.name: node for concept, node in Matcher(ground(frame, columns)).instances()}


def audit(columns, *formulas, allow=("sex",)):
    return kgfe.audit(list(formulas), columns=columns, allow=list(allow)).to_frame()


@pytest.mark.parametrize("system", ["US", "SI"])
def test_clinical_formulas_are_found_and_recognised_in_either_system(system):
    columns, row = patient(system)
    found, evaluate = instances(None, columns), Evaluator(Table(row))
    expected = {name: values[system == "SI"] for name, values in EXPECTED.items()}
    assert {name: evaluate(found[name])[0] for name in expected} == pytest.approx(
        expected, rel=0.003
    )
    named = audit(columns, *[to_infix(found[name]) for name in expected])["concept"]
    assert list(named) == list(expected)


def test_published_si_forms_are_recognised_and_us_constants_are_not():
    columns = patient("SI")[0]
    published = {
        "ca + 0.02 * (40 - alb)": "CorrectedCalcium",
        "tc - hdl - tg / 2.2": "LdlCholesterol",
        "(140 - age) * kg * (1.04 + 0.19 * sex) / cr": "CreatinineClearance",
        "142 * min(cr / (62 + 18 * sex), 1) ** (-0.241 - 0.061 * sex) * 0.9938 ** age"
        " * max(cr / (62 + 18 * sex), 1) ** -1.2 * (1 + 0.012 * (sex == 0))": (
            "GlomerularFiltrationRate"
        ),
    }
    assert list(audit(columns, *published)["concept"]) == list(published.values())
    assert set(audit(columns, "ca + 0.8 * (4 - alb)", "tc - hdl - tg / 5")["verdict"]) == {
        "rejected"
    }


@pytest.mark.parametrize(
    ("urea", "creatinine", "concept", "formula"),
    [
        ("Urea nitrogen, in mg/dL", "mg/dL", "BunToCreatinineRatio", "u / c"),
        ("Urea nitrogen, in mg/dL", "µmol/L", "BunToCreatinineRatio", "u / (0.011312 * c)"),
        ("Urea nitrogen, in mmol/L", "µmol/L", "MolarUreaToCreatinineRatio", "1000 * (u / c)"),
        ("Serum urea, in mg/dL", "mg/dL", "UreaToCreatinineRatio", "u / c"),
    ],
)
def test_ureas_ratio_is_not_buns(urea, creatinine, concept, formula):
    found = instances(None, {"u": urea, "c": f"Serum creatinine, in {creatinine}"})
    assert {name: to_infix(node) for name, node in found.items()} == {concept: formula}


def test_a_ratio_with_a_unit_left_unconverted_is_not_named():
    columns = patient("US")[0] | {"hdl": "HDL cholesterol, in mmol/L"}
    found = audit(columns, "hb / hct", "tg / hdl", "100 * hb / hct", "tg / (38.67 * hdl)")
    assert list(found["grade"] == "named") == [False, False, True, True]
    assert found["unit"][2] == "g/dL"


KIDNEYS = {"cr": "Serum creatinine, in µmol/L", "age": "Age of the patient, in years"}


@pytest.mark.parametrize(
    ("header", "description", "values", "expected"),
    [
        ("sex", "", ["F", "M"], [53.5, 71.4]),
        ("gender", "", ["Female", "Male", "Unknown"], [53.5, 71.4, np.nan]),
        ("sex", "Sex: 1 = male, 2 = female", [2, 1], [53.5, 71.4]),
        ("sex", "Sex: male (0) or female (1)", [1, 0], [53.5, 71.4]),
        ("male", "", [0, 1], [53.5, 71.4]),
        ("sex", "", [0, 1], None),
        ("sex", "", ["H", "M"], None),
    ],
)
def test_egfr_needs_to_know_which_value_is_which_sex(header, description, values, expected):
    frame = pd.DataFrame({"cr": 106.08, "age": 55, header: values})
    egfr = instances(frame, KIDNEYS | {header: description}).get("GlomerularFiltrationRate")
    if expected is None:
        assert egfr is None
    else:
        assert list(Evaluator(Table(frame))(egfr)) == pytest.approx(expected, abs=0.1, nan_ok=True)


@pytest.mark.parametrize("allow", [[], ["sex"]])
def test_the_search_finds_egfr_only_if_sex_is_allowed(allow):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"cr": rng.lognormal(4.6, 0.5, 500), "age": rng.integers(20, 90, 500)})
    X["sex"] = rng.choice(["F", "M"], 500)
    y = Evaluator(Table(X))(instances(X, KIDNEYS)["GlomerularFiltrationRate"])
    engineer = kgfe.FeatureEngineer(estimator="linear", columns=KIDNEYS, allow=allow)
    features = engineer.fit(X, y + rng.normal(0, 1, 500)).features_
    assert ("GlomerularFiltrationRate" in list(features["concept"])) == bool(allow)
    assert features["formula"].str.contains("sex").any() == bool(allow)


def test_a_pressure_ratio_is_of_absolute_pressures():
    columns = {"a": "Inlet pressure, in barg", "b": "Outlet pressure, in barg"}
    row = Table(pd.DataFrame({"a": [0.0], "b": [1.01325]}))
    assert Evaluator(row)(instances(None, columns)["PressureRatio"])[0] == pytest.approx(2)
    assert audit(columns, "b / a")["grade"][0] != "named"


def test_a_living_area_may_include_the_basement():
    columns = {"cellar": "Basement area, in m2", "living": "Living area, in m2"}
    assert "TotalFloorArea" not in instances(None, columns)
    assert "TotalFloorArea" in instances(None, columns | {"living": "Above-ground area, in m2"})


@pytest.mark.parametrize("includes", [True, False])
def test_a_part_is_not_added_to_its_whole(includes):
    own, partner = np.random.default_rng(0).integers(20_000, 60_000, (2, 50))
    frame = pd.DataFrame({"income": own + includes * partner, "partner_income": partner})
    frame["wages"], frame["bank_fee"] = own, 1
    columns = {name: {"unit": "EUR/year"} for name in frame}
    assert ("JointIncome" in instances(frame, columns)) != includes


def test_magnuss_constants_are_for_celsius():
    magnus = "6.112 * exp(17.62 * air / (243.12 + air))"
    assert audit({"air": "Air temperature, in °C"}, magnus)["grade"][0] == "named"
    assert "air - 273.15" in audit({"air": "Air temperature, in kelvin"}, magnus)["repair"][0]
