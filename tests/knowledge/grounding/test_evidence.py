"""Each source of evidence, and the resolver. The expected readings are model-labelled."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import ground
from kgfe.knowledge.grounding.guess import Guess
from kgfe.knowledge.grounding.resolver import resolve

ROWS = 300


def table(**ranges):
    """Skewed values in each range, whole if its ends are."""
    draw, columns = np.random.default_rng(0), {}
    for name, (low, high) in ranges.items():
        values = low + (high - low) * draw.beta(1.5, 2.5, ROWS)
        columns[name] = values.round(0 if isinstance(low, int) else 3)
    return pd.DataFrame(columns)


def found(frame):
    """Each column's concept, or else its role."""
    columns = ground(frame).columns.values()
    return {c.name: c.concept.name if c.concept else c.role for c in columns}


@pytest.mark.parametrize(
    ("header", "span", "expected"),
    [
        ("dewpt", (-9.0, 22.0), "DewPoint"),
        ("bpdiast", (45, 125), "DiastolicBloodPressure"),
        ("bpsystol", (90, 210), "SystolicBloodPressure"),
        ("T_out", (-5.0, 28.0), "measure"),
        ("wndspd", (0.0, 19.0), "WindSpeed"),
        ("crdtlmt", (500, 40_000), "CreditLimit"),
        ("Longtitude", (144.0, 146.0), "Longitude"),
        ("roofarea", (40.0, 300.0), "RoofArea"),
        ("nclaims", (0, 6), "ClaimCount"),
        ("totrevenu", (900.0, 9e5), "Revenue"),
        ("yr_built", (1900, 2015), "YearBuilt"),
        ("ageyrs", (18, 90), "PersonAge"),
        ("annual_inc", (9000, 300_000), "AnnualIncome"),
        ("violation_amt", (20, 900), "money"),
        ("workplaces", (0, 30), "count"),
        ("ozone_ppm", (0.0, 0.2), "Ozone"),
        ("passage", (20.0, 90.0), "unknown"),
        ("V7", (20.0, 90.0), "unknown"),
        ("qzx", (20.0, 90.0), "unknown"),
        ("TAS", (90.0, 190.0), "unknown"),  # not the terrain's aspect
    ],
)
def test_abbreviations_and_words_that_run_together(header, span, expected):
    assert found(table(**{header: span})) == {header: expected}


def test_initials_are_read_only_in_company():
    liver = table(TB=(0.4, 30.0), DB=(0.1, 15.0), TP=(3.0, 9.5), ALB=(1.0, 5.5), Sgot=(10, 900))
    liver["age"] = table(age=(18, 90))
    assert list(found(liver).values())[:3] == ["TotalBilirubin", "DirectBilirubin", "TotalProtein"]
    assert set(found(liver[["TB", "TP"]].assign(price=liver["Sgot"])).values()) == {
        "unknown",
        "Price",
    }
    evidence = " ".join(ground(liver).columns["TP"].evidence)
    assert "read as 'total protein'" in evidence and "about medicine" in evidence


def test_the_values_choose_among_the_senses_of_an_abbreviation():
    air = table(AP=(990.0, 1035.0), humidity=(30.0, 99.0), wind_speed=(0.0, 20.0))
    assert found(air)["AP"] == "AtmosphericPressure"
    assert found(air.assign(AP=air["AP"] - 1010))["AP"] != "AtmosphericPressure"


@pytest.mark.parametrize(
    "columns",
    [
        {"Körpergewicht": "BodyWeight", "Anzahl_Kinder": "Children", "Nettoeinkommen": "Income"},
        {"poids_corporel": "BodyWeight", "nb_enfants": "Children", "revenu_net": "Income"},
        {"peso_corporal": "BodyWeight", "num_hijos": "Children", "ingresos_netos": "Income"},
    ],
)
def test_headers_in_german_french_and_spanish(columns):
    spans = [(45.0, 130.0), (0, 6), (900, 9000)]
    assert found(table(**dict(zip(columns, spans, strict=True)))) == columns


def test_a_topic_gives_a_sense_only_to_a_bare_noun():
    air = table(temp=(0.0, 30.0), min_temp=(-5.0, 20.0), rain=(0.0, 9.0), wind=(0.0, 9.0))
    assert list(found(air).values())[:2] == ["AirTemperature", "MinimumTemperature"]


def test_codes_of_sex_name_no_flag_that_could_be_read_backwards():
    frame = table(gender=(0, 1))
    assert ground(frame, {"gender": "0 female, 1 male"}).columns["gender"].concept.name == "Sex"


def test_a_word_is_foreign_only_in_a_foreign_table():
    assert found(table(alter=(18, 90), kaufpreis=(900, 9000)))["alter"] == "PersonAge"
    assert found(table(alter=(18, 90), price=(900, 9000)))["alter"] == "unknown"


def test_a_foreign_unit_is_read():
    columns = ground(table(laufzeit_monate=(6, 84), duree_jours=(1, 400))).columns
    assert [column.unit.text for column in columns.values()] == ["month", "day"]


def test_a_shortened_protected_attribute_is_protected():
    frame = table(GESCHL=(1, 3), STAATSANG=(1, 9), KALTMIETE=(300, 900), ANZ_KINDER=(0, 5))
    protected = [column.protected for column in ground(frame).columns.values()]
    assert protected == ["sex", "national_origin", None, None]


@pytest.mark.parametrize("header", ["dist_male", "agehispanic", "sexbp", "saleswoman"])
def test_no_reading_of_a_short_form_lifts_protection(header):
    assert ground(table(**{header: (1.0, 90.0)})).columns[header].protected


@pytest.mark.parametrize("header", ["zq_number", "key_zq", "lipid"])
def test_a_weak_word_makes_no_identifier(header):
    assert found(table(**{header: (40, 900)}))[header] != "identifier"


def test_a_time_that_counts_up_is_no_row_number():
    frame = pd.DataFrame(dict.fromkeys(["step", "time", "zq"], range(ROWS)))
    assert [c.role for c in ground(frame).columns.values()] == ["measure", "measure", "identifier"]


def test_a_part_has_the_role_of_its_total():
    frame = table(net_premium=(100.0, 900.0), zq=(5.0, 90.0))
    assert found(frame)["zq"] == "unknown"
    columns = ground(frame.assign(gross_premium=frame.sum(axis=1))).columns
    assert columns["zq"].role == "money" and columns["gross_premium"].parts == {"net_premium", "zq"}


def test_a_logarithm_is_no_amount():
    frame = table(price=(20.0, 9000.0))
    assert found(frame.assign(price2=np.log(frame["price"]).round(3)))["price2"] == "score"


def test_amounts_below_one_are_normalised_only_beside_one_that_must_be():
    frame = table(years_open=(0.0, 1.0), floor_area=(0.0, 0.7))
    assert set(found(frame).values()) == {"score"}
    assert ground(frame[["years_open"]]).columns["years_open"].unit.text == "year"


def test_columns_on_one_short_scale_are_scores():
    answers = np.random.default_rng(0).choice(
        [1, 2, 3, 4, 5], (ROWS, 3), p=[0.1, 0.3, 0.1, 0.3, 0.2]
    )
    frame = pd.DataFrame(answers, columns=["zq1", "zq2", "zq3"])
    assert set(found(frame).values()) == {"score"}
    assert found(frame[["zq1"]]) == {"zq1": "category"}


def test_like_columns_with_a_word_in_common_share_a_role():
    frame = table(boiler_pressure=(1.0, 9.0), boiler_zq=(20.0, 90.0), other_zq=(20.0, 90.0))
    assert [found(frame)[name] for name in ("boiler_zq", "other_zq")] == ["measure", "unknown"]


def test_a_tie_is_left_unknown_and_both_readings_are_shown():
    column = ground(table(margin=(2.0, 60.0))).columns["margin"]
    assert column.role == "unknown"
    assert {"'money'", "'ratio'"} <= set(" ".join(column.evidence).split())


@given(st.lists(st.tuples(st.sampled_from(["money", "count"]), st.floats(0, 9)), min_size=1))
def test_the_resolver_takes_the_best_role_or_none_in_any_order(pairs):
    candidates = [Guess(role, score=score) for role, score in pairs]
    role = resolve(candidates, load_graph()).role
    assert role in ("unknown", max(pairs, key=lambda pair: pair[1])[0])
    assert role == resolve(candidates[::-1], load_graph()).role


def test_codes_are_told_from_measurements():
    draw = np.random.default_rng(0)
    codes = draw.choice(draw.integers(1000, 9999, 60), 2000, p=draw.dirichlet(np.full(60, 0.5)))
    frame = pd.DataFrame({"a": codes, "b": draw.normal(650, 60, 2000).round()})
    assert [column.looks_coded for column in ground(frame).columns.values()] == [True, False]


def test_the_known_faults(shared):
    frames = [pd.read_csv(shared / "faults" / f"{n}.csv") for n in ("wrong_guesses", "unknowns")]
    wrong, plain = (list(found(frame.drop(columns="y")).values()) for frame in frames)
    assert wrong[:6] == ["score", "score", "count", "score", "flag", "measure"]
    assert plain[:4] == ["AirTemperature", "DewPoint", "RelativeHumidity", "Storeys"]
    assert plain[4:] == ["NitrogenOxides", "measure", "HourOfDay"]
