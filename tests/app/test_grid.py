import re

import pandas as pd
import pytest
import yaml

from kgfe.app import column_grid

BAN = """
@prefix kgfe: <urn:kgfe:> . @prefix : <urn:lender:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Complaints a owl:Class ; rdfs:subClassOf kgfe:Count .
:UsesComplaints a owl:Class ; rdfs:subClassOf kgfe:NonInterpretable ;
    rdfs:comment "Nobody is scored on having complained." ;
    owl:equivalentClass [ a owl:Restriction ; owl:onProperty kgfe:derivesFrom ;
                          owl:someValuesFrom :Complaints ] .
"""


def test_an_untouched_grid_declares_nothing(lender):
    before = lender.bench.setup
    rows = enumerate(row.cells for row in column_grid.rows(before).values())
    lender.edit({f"{at}.{key}": text for at, row in rows for key, text in row.items()})
    assert lender.bench.setup is before


def test_edited_and_confirmed_cells_become_declared(lender):
    lender.edit({"5.unit": "kg", "5.low": "-3", "0.confirm": "on"})
    q7 = lender.column("q7")
    assert (q7.role, q7.declared, q7.valid_range) == (
        "measure",
        {"unit", "valid_range"},
        (-3, None),
    )
    assert lender.column("debt_usd").declared >= {"role", "unit"}
    assert yaml.safe_load(lender.get("/columns/columns.yaml").text)["q7"]["unit"] == "kg"


def test_emptying_withdraws_a_declaration_and_denies_a_guess(lender):
    lender.edit({"5.unit": "kg"})
    lender.edit({"5.unit": "", "2.unit": ""})
    assert (lender.column("q7").role, lender.column("q7").declared) == ("unknown", set())
    assert lender.column("term_months").unit is None


def test_a_drafted_mask_holds_only_once_accepted(user):
    frame = pd.DataFrame({"body_height_cm": [0, 0, *range(150, 200)], "y": range(52)})
    assert "Accept the proposal to treat 0 as missing" in user.open(frame, "y").text
    assert user.column("body_height_cm").missing_values == ()
    user.edit({"0.accept": "on"})
    assert user.column("body_height_cm").missing_values == (0,)


def test_a_dictionary_describes_columns(lender):
    lender.upload(
        "/columns/dictionary", 'column,description\nq7,"Change of weight, in kg"', "d.csv"
    )
    assert lender.column("q7").unit.text == "kg"
    response = lender.upload("/columns/dictionary", "q8: A stranger", "d.yaml")
    assert "'q8' is described but not in the table" in lender.problem(response)


def test_an_edit_keeps_the_rest_of_a_dictionarys_entry(lender):
    entry = "q7: {unit: kg, protected: religion, guessed: [unit, protected]}"
    lender.upload("/columns/dictionary", entry, "d.yaml")
    lender.edit({"5.missing_values": "-9; 99"})
    q7 = lender.column("q7")
    assert (q7.unit.text, q7.protected, q7.missing_values) == ("kg", "religion", (-9, 99))
    assert q7.declared == {"missing_values"}


def test_an_uploaded_ban_holds_for_features_by_hand(lender):
    assert "not added" in lender.problem(lender.upload("/columns/ontology", "no OWL", "bad.ttl"))
    assert "In use: ban.ttl" in lender.upload("/columns/ontology", BAN, "ban.ttl").text
    lender.edit({"5.concept": "Complaints"})
    assert "having complained" in lender.post("/build/type", formula="q7 / term_months").text
    response = lender.post("/columns/ontology/remove", name="ban.ttl")
    assert "no concept 'Complaints'" in lender.problem(response)


def cells(user):
    return {name: row.cells for name, row in column_grid.rows(user.bench.setup).items()}


@pytest.fixture
def coded(loans):
    """A plain code, a plain date, and zeros that are only doubtful."""
    opened = pd.Series(pd.date_range("2024-01-01", periods=len(loans)).astype(str))
    return loans.assign(
        income_usd=loans.income_usd.mask(loans.index % 10 == 0, -999),
        body_height_cm=(150 + loans.index % 50).where(loans.index % 80 != 7, 0),
        closed=opened.mask(loans.index % 9 == 0, "9999-12-31"),
    )


def test_a_dictionary_of_descriptions_keeps_what_was_declared(lender):
    lender.edit({"5.protected": "religion", "5.unit": "kg", "0.unit": "EUR", "2.low": "12"})
    words = "column,description,unit\nq7,Change of weight,\ndebt_usd,Owed,\nterm_months,Term,"
    response = lender.upload("/columns/dictionary", words, "d.csv")
    q7 = lender.column("q7")
    assert (q7.protected, q7.unit.text, q7.description) == ("religion", "kg", "Change of weight")
    assert lender.column("debt_usd").unit.text == "EUR"
    assert lender.column("term_months").valid_range == (12, None)
    assert not lender.notices(response)


def test_a_dictionary_overrules_only_by_declaring_and_says_so(lender):
    lender.edit({"5.protected": "religion", "5.unit": "kg"})
    entry = "q7: {unit: g, protected: false, guessed: [protected]}"
    response = lender.upload("/columns/dictionary", entry, "d.yaml")
    assert (lender.column("q7").protected, lender.column("q7").unit.text) == ("religion", "g")
    assert "d.yaml replaced the unit of q7," in lender.notices(response)


def test_one_bad_cell_costs_no_other(lender):
    edits = {f"{at}.description": f"Thing {at}" for at in range(6)}
    edits |= {
        "0.low": "0",
        "1.high": "1e6",
        "2.confirm": "on",
        "5.protected": "race",
        "5.low": "-9",
    }
    response = lender.edit(edits | {"5.unit": "kilogrm"})
    assert "but 1 cell, marked below. Column 'q7': Cannot read the unit" in lender.problem(response)
    now = list(cells(lender).values())
    del edits["2.confirm"], edits["1.high"]
    assert {key: now[int(key[0])][key[2:]] for key in edits} == edits
    assert lender.column("income_usd").valid_range == (None, 1e6)
    assert "role" in lender.column("term_months").declared

    lender.get("/search")
    assert 'aria-invalid="true" value="kilogrm"' in lender.get("/columns").text
    assert "aria-invalid" not in lender.edit({"5.unit": "kg"}).text


def test_cells_that_are_right_only_together_survive_a_bad_one(lender):
    lender.edit({"5.unit": "kg", "5.role": "measure"})
    lender.edit({"5.unit": "", "5.role": "category", "5.low": "few"})
    assert lender.bench.setup.columns == {"q7": {"role": "category"}}


def test_an_older_page_saves_its_edits_and_undoes_none(lender, loans):
    stamp, page = lender.bench.setup.stamp, enumerate(cells(lender).values())
    older = {f"{at}.{key}": text for at, row in page for key, text in row.items() if text}
    lender.edit({"5.unit": "kg", "1.protected": "race", "2.unit": "week"})
    lender.open(loans, "loss", drop="debt_usd")
    edits = {"5.description": "Gain", "3.unit": "month", "2.unit": "day"}
    response = lender.post("/columns/edit", older | edits, stamp=stamp)
    assert "another page has set it to 'week'" in lender.problem(response)
    assert lender.bench.setup.columns == {
        "income_usd": {"protected": "race"},
        "term_months": {"unit": "week"},
        "elapsed_years": {"unit": "month"},
        "q7": {"unit": "kg", "description": "Gain"},
    }
    assert 'name="1.unit"' in re.search('<input[^>]*value="day"', response.text)[0]
    assert not lender.problem(lender.edit({"1.unit": "day"}))


@pytest.mark.parametrize("edit", [{"0.unit": "EUR"}, {"5.unit": ""}, {"2.confirm": "on"}])
def test_a_form_that_is_sent_twice_saves_once(lender, edit):
    lender.edit({"5.unit": "kg"})
    stamp = lender.bench.setup.stamp
    lender.post("/columns/edit", edit, stamp=stamp)
    once = lender.bench.setup
    assert not lender.problem(lender.post("/columns/edit", edit, stamp=stamp))
    assert lender.bench.setup is once and once.stamp != stamp


def test_a_plain_code_is_ticked_and_stays_unticked(user, coded):
    page = user.open(coded, "loss").text
    assert 'name="1.masked" value="on" checked><span>Treat -999 (23 rows)' in page
    assert 'name="7.masked" value="on" checked><span>Treat 9999-12-31' in page
    page = user.edit({"1.masked": "", "7.missing_values": ""}).text
    user.edit({"1.description": "Yearly income"})
    assert user.column("income_usd").missing_values == user.column("closed").missing_values == ()
    assert 'name="1.masked" value="on">' in page
    user.edit({"1.masked": ["", "on"]})
    assert user.column("income_usd").missing_values == (-999,)


@pytest.mark.parametrize(
    "edits",
    [
        {},
        {"1.masked": "", "7.masked": "", "4.protected": "no", "2.unit": "", "0.confirm": "on"},
        {"6.accept": "on", "5.description": "Weight, in kg", "1.missing_values": "0; -999"},
    ],
)
def test_columns_yaml_gives_the_same_grid(user, new_user, coded, edits):
    assert "Accept the proposal to treat 0" in user.open(coded, "loss").text
    user.edit(edits)
    before, text = user.bench.setup, user.get("/columns/columns.yaml").text
    user.upload("/columns/dictionary", text, "columns.yaml")
    assert user.bench.setup is before
    (other := new_user()).open(coded, "loss")
    other.upload("/columns/dictionary", text, "columns.yaml")
    assert column_grid.rows(other.bench.setup) == column_grid.rows(before)


@pytest.mark.parametrize("names", [("кредит.ttl", "риски.ttl"), ("a b#1.ttl", "a_b#1.ttl")])
def test_ontologies_keep_their_own_names(lender, names):
    lender.upload("/columns/ontology", BAN, names[0])
    page = lender.upload("/columns/ontology", BAN.replace("Complaints", "Disputes"), names[1])
    assert f"In use: {names[0]} and {names[1]}" in page.text
    assert not lender.problem(lender.edit({"5.concept": "Complaints"}))
    assert f"In use: {names[0]}<" in lender.post("/columns/ontology/remove", name=names[1]).text


def test_an_ontology_replaces_one_of_its_name_only_if_it_differs_and_says_so(lender):
    lender.upload("/columns/ontology", BAN, "ban.ttl")
    before = lender.bench.setup
    assert not lender.notices(lender.upload("/columns/ontology", BAN, "ban.ttl"))
    assert lender.bench.setup is before
    response = lender.upload("/columns/ontology", BAN.replace("Nobody", "No one"), "ban.ttl")
    assert "earlier ban.ttl was replaced" in lender.notices(response)


def test_a_cell_at_odds_with_its_family_costs_no_other(lender):
    family = "debt_usd: {family: sums}\nincome_usd: {family: sums}"
    lender.upload("/columns/dictionary", family, "d.yaml")
    assert "mixes" in lender.problem(lender.edit({"0.unit": "EUR", "5.unit": "kg"}))
    assert lender.column("q7").unit.text == "kg" and list(lender.bench.refused) == ["debt_usd"]
    assert not lender.problem(lender.edit({"0.unit": "EUR", "1.unit": "EUR"}))


def test_columns_yaml_does_not_exclude_a_dropped_column_for_good(user, loans):
    dated = loans.assign(opened=pd.date_range("2024-01-01", periods=len(loans)))
    user.open(dated, "loss", time="opened", drop="opened")
    user.upload("/columns/dictionary", user.get("/columns/columns.yaml").text, "columns.yaml")
    user.open(dated, "loss")
    assert not user.column("opened").exclude


def test_a_declaration_returns_to_a_guess(lender):
    before = cells(lender)
    lender.edit({"0.unit": "EUR", "0.confirm": "on", "4.protected": "no"})
    assert not lender.problem(
        lender.submit("/columns", "/columns/edit", {"0.reset": "on", "4.reset": "on"})
    )
    assert cells(lender) == before and lender.bench.setup.columns == {}


def test_confirm_beside_an_edit_declares_the_meaning_after_it(lender):
    lender.edit({"0.description": "Days overdue", "0.unit": "day", "0.confirm": "on"})
    lender.edit({"5.description": "Body weight, in kg", "5.confirm": "on"})
    for name, meaning in ("debt_usd", ("measure", "day")), ("q7", ("measure", "kg")):
        column = lender.column(name)
        assert (column.role, column.unit.text) == meaning and column.declared >= {"role", "unit"}


def test_an_error_links_to_its_cell_and_codes_may_stand_between_commas(lender):
    page = lender.edit({"5.unit": "kilogrm", "0.missing_values": "0, -999"}).text
    assert 'Go to <a href="#column-5">q7</a>' in page and 'aria-describedby="why-5"' in page
    assert lender.column("debt_usd").missing_values == (-999, 0)


def test_what_is_suggested_for_a_misspelt_concept_works(lender):
    problem = lender.problem(lender.edit({"5.concept": "kgfe:Monney"}))
    assert not lender.problem(lender.edit({"5.concept": re.search("mean '(.*)'", problem)[1]}))


def test_an_ontology_with_a_mistyped_namespace_is_not_in_use(lender):
    page = lender.upload("/columns/ontology", BAN.replace("urn:kgfe:", "urn:kgfe#"), "ban.ttl")
    assert "not added" in lender.problem(page) and "In use" not in page.text


def test_a_dictionary_may_have_spare_rows_another_case_and_plain_headers(lender):
    text = 'Column name,What it means\nQ7,"Change of weight, in kg"\nbranch,Where it was opened'
    assert not lender.problem(lender.upload("/columns/dictionary", text, "d.csv"))
    assert lender.column("q7").unit.text == "kg"
