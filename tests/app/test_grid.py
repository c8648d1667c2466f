import pandas as pd
import yaml

from kgfe.app import grid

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


def column(user, name):
    return user.bench.setup.annotation.grounding.columns[name]


def test_an_untouched_grid_declares_nothing(lender):
    before = lender.bench.setup
    rows = enumerate(grid.cells(before.annotation).values())
    lender.edit({f"{at}.{key}": text for at, row in rows for key, text in row.items()})
    assert lender.bench.setup is before


def test_edited_and_confirmed_cells_become_declared(lender):
    lender.edit({"5.unit": "kg", "5.low": "-3", "0.confirm": "on"})
    q7 = column(lender, "q7")
    assert (q7.role, q7.declared, q7.valid_range) == (
        "measure",
        {"unit", "valid_range"},
        (-3, None),
    )
    assert column(lender, "debt_usd").declared >= {"role", "unit"}
    assert yaml.safe_load(lender.get("/columns/columns.yaml").text)["q7"]["unit"] == "kg"


def test_emptying_withdraws_a_declaration_and_denies_a_guess(lender):
    lender.edit({"5.unit": "kg"})
    lender.edit({"5.unit": "", "2.unit": ""})
    assert (column(lender, "q7").role, column(lender, "q7").declared) == ("unknown", set())
    assert column(lender, "term_months").unit is None


def test_a_bad_cell_is_named_and_what_was_typed_stays(lender):
    response = lender.edit({"5.unit": "kilogrm", "0.description": "All that is owed"})
    assert "Column 'q7': Cannot read the unit 'kilogrm'" in lender.problem(response)
    assert 'value="All that is owed"' in response.text
    assert lender.bench.setup.columns == {}


def test_a_page_from_before_a_change_is_refused(lender):
    stamp = lender.bench.setup.stamp
    lender.edit({"5.unit": "kg"})
    response = lender.post("/columns/edit", {"5.unit": "stone"}, stamp=stamp)
    assert "out of date" in lender.problem(response)
    assert 'value="stone"' not in response.text


def test_a_drafted_mask_holds_only_once_accepted(user):
    frame = pd.DataFrame({"body_height_cm": [0, 0, *range(150, 200)], "y": range(52)})
    assert "Accept the proposal to treat 0 as missing" in user.open(frame, "y").text
    assert column(user, "body_height_cm").missing_values == ()
    user.edit({"0.accept": "on"})
    assert column(user, "body_height_cm").missing_values == (0,)


def test_a_dictionary_describes_columns(lender):
    lender.upload(
        "/columns/dictionary", 'column,description\nq7,"Change of weight, in kg"', "d.csv"
    )
    assert column(lender, "q7").unit.text == "kg"
    response = lender.upload("/columns/dictionary", "q8: A stranger", "d.yaml")
    assert "'q8' is described but not in the table" in lender.problem(response)


def test_an_edit_keeps_the_rest_of_a_dictionarys_entry(lender):
    entry = "q7: {unit: kg, protected: religion, guessed: [unit, protected]}"
    lender.upload("/columns/dictionary", entry, "d.yaml")
    lender.edit({"5.missing_values": "-9; 99"})
    q7 = column(lender, "q7")
    assert (q7.unit.text, q7.protected, q7.missing_values) == ("kg", "religion", (-9, 99))
    assert q7.declared == {"missing_values"}


def test_an_uploaded_ban_holds_for_features_by_hand(lender):
    assert "not added" in lender.problem(lender.upload("/columns/ontology", "no OWL", "bad.ttl"))
    assert "In use: ban.ttl" in lender.upload("/columns/ontology", BAN, "ban.ttl").text
    lender.edit({"5.concept": "Complaints"})
    assert "having complained" in lender.post("/build/type", formula="q7 / term_months").text
    response = lender.post("/columns/ontology/remove", name="ban.ttl")
    assert "no concept 'Complaints'" in lender.problem(response)
