"""The graph's formulas and history features on related tables, and lineage through their keys."""

from dataclasses import replace

import pytest

from kgfe.discriminator.judge import Discriminator
from kgfe.discriminator.unit_inference import Inference
from kgfe.formula import columns_of, parse, to_infix, windows_of
from kgfe.formula.links import Link
from kgfe.formula.window_checks import check_lineage
from kgfe.knowledge.graph import load_graph

COLUMNS = {
    "height": "measure cm BodyHeight",
    "weight": "measure kg BodyWeight",
    "age": "measure year PersonAge",
    "income": "money USD/year Income",
    "loan": "money USD LoanAmount",
    "limit": "money USD CreditLimit",
    "zip": "category - PostalCode",
    "v.weight": "measure kg BodyWeight",
    "v.pulse": "measure 1/min HeartRate",
    "v.sbp": "measure mmHg SystolicBloodPressure",
    "v.temp": "measure degC BodyTemperature",
    "v.urine": "measure mL UrineOutput",
    "v.qt": "measure s QtInterval",
    "s.bill": "money USD StatementBalance",
    "s.late": "measure day DaysPastDue",
    "s.spent": "money USD CustomerSpend",
    "p.amount": "money USD",
    "sky.air": "measure degF AirTemperature",
    "home.value": "money USD PropertyValue",
}
DATED = Link(time="at", dated=True, seconds=86_400)
LINKS = {"v": DATED, "s": DATED, "p": DATED, "sky": DATED, "home": Link(("zip",), lookup=True)}
NAMED = {
    'mean_over(v.pulse / v.sbp, "6 hours")': "ShockIndex",
    'last_over(v.pulse, "all") / last_over(v.sbp, "all")': "ShockIndex",
    'last_over(v.weight, "all") / (height / 100) ** 2': "BodyMassIndex",
    'sum_over(s.spent, "12 months") / income': "IncomeTaken",
    'sum_over(s.spent, "all") / income': "ShareOfIncomeSpent",
    "loan / home.value": "LoanToValue",
    'max_over(v.pulse / v.sbp, "24 hours")': "WorstHigh",
    'min_over(v.sbp, "5 events")': "WorstLow",
    'last_over(v.weight, "7 days") - first_over(v.weight, "7 days")': "ChangeFromBaseline",
    'sum_over(v.urine, "6 hours") / weight / 6': "UrineRate",
    'max_over(s.late, "6 months")': "WorstArrears",
    'slope_over(s.bill, "90 days") / limit': "UtilisationTrend",
    "time_since_last(p.amount)": "TransactionRecency",
    'count_over(p.amount, "90 days")': "TransactionFrequency",
    'sum_over(p.amount, "7 days") / sum_over(p.amount, "all")': "SpendingMomentum",
    'sum_over(hinge(18, (sky.air - 32) / 1.8), "7 days")': "AccumulatedDegrees",
}
UNNAMED = [
    'mean_over(v.pulse, "24 hours")',
    'max_over(v.sbp, "24 hours")',
    'slope_over(v.weight, "all") / (height / 100) ** 2',
    'last_over(s.spent, "all") / income',
    'first_over(v.weight, "all") - last_over(v.weight, "all")',
    'sum_over(v.urine, "all") / weight',
    'sum_over(p.amount, "all") / sum_over(p.amount, "7 days")',
]
BAN = """:UsesPostcode a owl:Class ; rdfs:subClassOf kgfe:NonInterpretable ;
    rdfs:label "uses-postcode" ; rdfs:comment "No postcodes." ;
    owl:equivalentClass [ a owl:Restriction ;
        owl:onProperty kgfe:derivesFrom ; owl:someValuesFrom kgfe:PostalCode ] ."""


@pytest.fixture(scope="module")
def discriminator(grounded):
    return Discriminator(grounded(COLUMNS, links=LINKS))


@pytest.fixture(scope="module")
def judged(discriminator):
    texts = [*NAMED, *UNNAMED]
    return dict(zip(texts, discriminator.judge([parse(text) for text in texts]), strict=True))


@pytest.mark.parametrize("text", NAMED)
def test_formulas_are_named_on_events_on_aggregates_and_over_any_window(judged, text):
    assert (judged[text].grade, judged[text].concept.name) == ("named", NAMED[text])


@pytest.mark.parametrize("text", UNNAMED)
def test_an_aggregate_that_does_not_fit_has_no_name(judged, text):
    assert (judged[text].accepted, judged[text].concept) == (True, None)


def test_all_that_the_graph_proposes_is_named_and_can_be_computed(discriminator):
    inference = discriminator.inference
    nodes = inference.history_instances() + [node for _, node in inference.matcher.instances()]
    assert [to_infix(v.formula) for v in discriminator.judge(nodes) if v.grade != "named"] == []
    for node in nodes:
        check_lineage(node, LINKS)
    assert {
        "10000 * (weight / height ** 2)",
        '10000 * (last_over(v.weight, "all") / height ** 2)',
        "loan / home.value",
        'sum_over(s.spent, "12 months") / income',
        'sum_over(v.urine, "24 hours") / weight / 24',
        'max_over(v.pulse / v.sbp, "24 hours")',
    } <= {to_infix(node) for node in nodes}


def test_a_table_of_events_has_row_formulas_of_its_own(discriminator):
    nodes = discriminator.inference.event_formulas("v")
    assert parse("v.pulse / v.sbp") in nodes
    assert all(name.startswith("v.") for node in nodes for name in columns_of(node))


def test_a_clock_of_no_known_unit_gets_all_events(grounded):
    grounding = grounded({"s.late": COLUMNS["s.late"]}, links={"s": Link(time="cycle")})
    assert parse('max_over(s.late, "all")') in Inference(grounding).history_instances()


def test_a_threshold_on_an_aggregate_is_checked_against_its_concept(discriminator):
    [verdict] = discriminator.judge([parse('max_over(v.temp, "24 hours") > 100.4')])
    assert verdict.rule == "implausible-threshold"


def test_every_history_feature_is_found_on_tables_of_its_inputs(grounded):
    graph = load_graph()
    for feature in graph.histories:
        for formula in feature.history_formulas():
            inside = {name for window in windows_of(formula) for name in columns_of(window)}
            columns = {}
            for concept in map(graph.concepts.get, columns_of(formula)):
                unit = concept.unit or ("dimensionless" if concept.role == "ratio" else "-")
                table = "e." * (concept.name in inside)
                columns[table + concept.name] = f"{concept.role} {unit} {concept.name}"
            inference = Inference(grounded(columns, links={"e": DATED}))
            inference.matcher.definitions = {}
            found = [m.concept for n in inference.history_instances() for m in inference.matches(n)]
            assert feature in found, to_infix(formula)


def test_a_ban_follows_the_key_of_a_join(grounded, graph_with):
    discriminator = Discriminator(grounded(COLUMNS, graph_with(BAN), links=LINKS))
    banned, free = discriminator.judge([parse("loan / home.value"), parse("loan / income")])
    assert (banned.rule, free.rule) == ("uses-postcode", None)
    assert banned.reason.endswith("home.value, which is matched by zip.")


def test_protection_follows_the_key_of_a_join(grounded):
    links = {"p": replace(DATED, on=("group",), keys=("who",))}
    columns = {"group": "category", "p.who": "category - EthnicGroup", "p.amount": "money USD"}
    grounding, formulas = grounded(columns, links=links), [parse('mean_over(p.amount, "all")')]
    assert Discriminator(grounding).judge(formulas)[0].rule == "protected-attribute"
    assert "race" in Discriminator(grounding, allow=["race"]).judge(formulas)[0].notes[0]


def test_a_user_may_add_a_history_feature(grounded, graph_with):
    graph = graph_with(
        """:Jitter a owl:Class ; skos:prefLabel "jitter" ;
        kgfe:history 'spread_over(x, "1 hour")' ; kgfe:of kgfe:HeartRate ."""
    )
    discriminator = Discriminator(grounded(COLUMNS, graph, links=LINKS))
    assert (node := parse('spread_over(v.pulse, "1 hour")')) in (
        discriminator.inference.history_instances()
    )
    assert discriminator.judge([node])[0].concept.name == "Jitter"
