import gzip
import json
import pickle

import pytest

from kgfe import folders
from kgfe.discriminator import reasoner
from kgfe.discriminator.judge import Discriminator
from kgfe.errors import InputError, OntologyError
from kgfe.formula import parse, to_infix
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import ground
from kgfe.knowledge.ontology import snapshot
from kgfe.knowledge.ontology.snapshot import cached

OWN = "https://example.org/lender#"
PREFIXES = f"""
@prefix : <{OWN}> . @prefix kgfe: <urn:kgfe:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix swrl: <http://www.w3.org/2003/11/swrl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
CONCEPTS = """
<https://example.org/lender> a owl:Ontology ;
    owl:imports <https://example.org/terms>, <https://example.org/absent> .
:Pay owl:equivalentClass kgfe:Income .
kgfe:Mass owl:equivalentClass :Heft .
:Bonus rdfs:subClassOf :Pay ; skos:prefLabel "Prämie"@de, "bonus pay"@en ; rdfs:label "gratuity" .
:BodyHeight rdfs:subClassOf kgfe:Length ; kgfe:unit <http://qudt.org/vocab/unit/MilliM> .
:Flow rdfs:subClassOf kgfe:VolumeFlow .
:Slenderness rdfs:subClassOf kgfe:Ratio ; kgfe:formula "BodyHeight / `urn:kgfe:BodyHeight` * Age" .
:Sack a kgfe:Unit ; kgfe:equals "25 kg" ; kgfe:symbol "sk" ; skos:prefLabel "sack" .
:Pallet a kgfe:Unit ; kgfe:equals "40 sacks" ; skos:prefLabel "pallet" .
:Point a kgfe:Unit ; skos:prefLabel "loyalty point" .
"""
TERMS = """
<https://example.org/terms> a owl:Ontology .
:Overtime rdfs:subClassOf :Bonus . :Unrelated a owl:Class ; rdfs:label "length" .
"""


def write(folder, text, name="own.ttl"):
    (folder / name).write_text(PREFIXES + text, encoding="utf-8")
    return folder / name


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    return load_graph([write(folder, CONCEPTS), write(folder, TERMS, "terms.ttl")])


def test_concepts_inherit_from_the_nearest_ancestor():
    age = load_graph().concept("age of a person")
    assert age.ancestors[:3] == ("PersonAge", "HumanAge", "Age")
    assert (age.role, age.unit, age.extensive, age.plausible) == (
        "measure",
        "year",
        False,
        (0, 125),
    )


def test_a_misspelt_concept_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'Torque'"):
        load_graph().concept("Torqe")


def test_named_units():
    graph = load_graph()
    assert graph.names_unit(graph.unit("EUR/month"))
    assert graph.names_unit(graph.unit("rpm") * graph.unit("Nm"))
    assert not graph.names_unit(graph.unit("kg**3*year"))


def test_the_graph_is_memoised_and_pickles(own):
    assert load_graph() is load_graph()
    assert pickle.loads(pickle.dumps(own)).unit("sack") == own.unit("25 kg")


def test_a_hierarchy_takes_part_across_files(own):
    assert own.concept("Overtime").is_a("Income")
    assert own.concept("Overtime").role == "money"
    assert own.concept("Bonus").label == "bonus pay"
    assert own.concept("gratuity") is own.concept("prämie") is own.concept(OWN + "Bonus")
    assert "Unrelated" not in own.concepts
    assert own.unresolved_imports == ["https://example.org/absent"]


def test_equivalence_runs_both_ways(own):
    assert own.concept("Income").is_a("Pay") and own.concept("Pay").is_a("Income")
    assert own.concept("Mass").is_a("Heft") and own.concept("Heft").unit == "kg"


def test_formulas_keep_their_meaning_when_names_clash(own):
    assert own.concept("BodyHeight").iri == OWN + "BodyHeight"
    assert "kgfe_BodyHeight" in to_infix(own.concept("BodyMassIndex").formulas[0])
    assert to_infix(own.concept("Slenderness").formulas[0]) == "BodyHeight / kgfe_BodyHeight * Age"
    assert not own.concept(OWN + "Flow").is_a("Flow")


def test_a_user_adds_units(own):
    assert own.unit("pallets per day").conversion_to(own.unit("kg/day")) == (1000, 0)
    assert own.unit("sk") == own.unit(OWN + "Sack")
    assert not own.unit("loyalty points").like(own.unit("count"))
    assert own.unit(own.concept("BodyHeight").unit).text == "mm"
    assert load_graph().find_unit("sack") is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":A rdfs:subClassOf kgfe:PostCode .", "Did you mean 'PostalCode'"),
        (":A rdfs:subclassOf kgfe:Mass .", "subClassOf"),
        (':A rdfs:subClassOf kgfe:Mass ; kgfe:unit "kgz" .', "not a known unit"),
        (':A rdfs:subClassOf kgfe:Mass ; kgfe:formula "Mas * 2" .', "Did you mean 'Mass'"),
        (':A rdfs:subClassOf kgfe:Mass ; kgfe:formula "Mass *" .', "The formula of A"),
        (':A a owl:Class ; kgfe:role "cash" .', "unknown role"),
        (':X a kgfe:Unit ; kgfe:equals "2 Y" . :Y a kgfe:Unit ; kgfe:equals "2 X" .', "equals"),
        (':X a kgfe:Unit ; kgfe:equals "2 kg" ; kgfe:symbol "m" .', "already a unit"),
        (':X a kgfe:Unit ; kgfe:pint "wug" .', "Pint has no unit"),
        (":A owl:equivalentClass [ owl:onProperty :p ; owl:someValuesFrom :B, :C ] .", "one cond"),
    ],
)
def test_mistakes_are_refused(tmp_path, text, message):
    with pytest.raises(OntologyError, match=message):
        load_graph([write(tmp_path, text)])


SOME = "owl:onProperty kgfe:derivesFrom ; owl:someValuesFrom"
BAN = "rdfs:subClassOf kgfe:NonInterpretable"
BANS = {
    "Bare": f":Bare {BAN} ; owl:equivalentClass [ {SOME} kgfe:PostalCode ] .",
    "Inline": f":Inline a owl:Restriction ; {BAN} ; {SOME} kgfe:PostalCode .",
    "General": f":General {BAN} . [ {SOME} kgfe:Category ] rdfs:subClassOf :General .",
    "Tagged": f""":Tagged {BAN} ; owl:equivalentClass [ {SOME} :Sensitive ] .
        kgfe:PostalCode rdfs:subClassOf :Local . :Local rdfs:subClassOf :Sensitive .""",
    "Either": f""":Either {BAN} ; owl:equivalentClass [ {SOME} :Listed ] .
        :Listed owl:unionOf ( kgfe:Sex kgfe:PostalCode ) .""",
    "Valued": f""":Valued {BAN} ; owl:equivalentClass [ {SOME} [ owl:onProperty :risk ;
        owl:hasValue :high ] ] .
        kgfe:PostalCode rdfs:subClassOf [ owl:onProperty :risk ; owl:hasValue :high ] .""",
    "Ruled": f""":Ruled {BAN} . :x a swrl:Variable . :y a swrl:Variable .
        [ a swrl:Imp ; swrl:body (
            [ a swrl:IndividualPropertyAtom ; swrl:propertyPredicate kgfe:derivesFrom ;
              swrl:argument1 :x ; swrl:argument2 :y ]
            [ a swrl:ClassAtom ; swrl:classPredicate kgfe:PostalCode ; swrl:argument1 :y ] ) ;
          swrl:head ( [ a swrl:ClassAtom ; swrl:classPredicate :Ruled ; swrl:argument1 :x ] )
        ] .""",
}


def test_a_ban_reaches_hermit_however_it_is_written(tmp_path):
    graph = load_graph([write(tmp_path, "\n".join(BANS.values()))])
    bans = [OWN + name for name in BANS]
    assert graph.rules.keys() >= set(bans)
    facts = """
        <urn:t:zip> a <urn:kgfe:PostalCode> . <urn:t:kg> a <urn:kgfe:Mass> .
        <urn:t:one> <urn:kgfe:derivesFrom> <urn:t:zip> .
        <urn:t:other> <urn:kgfe:derivesFrom> <urn:t:kg> .
    """
    module = graph.module(["urn:kgfe:PostalCode", "urn:kgfe:Mass"])
    assert reasoner.members(module + facts, bans) == {ban: ["urn:t:one"] for ban in bans}


def test_a_module_holds_only_what_is_needed():
    module = load_graph().module(["urn:kgfe:BodyHeight"])
    assert "<urn:kgfe:Length>" in module and "NonInterpretable" in module
    assert "Voltage" not in module and "prefLabel" not in module and "#comment" not in module


def test_the_cache_is_used_and_recovers(tmp_path, monkeypatch):
    monkeypatch.setenv("KGFE_CACHE_DIR", str(tmp_path))
    assert cached("key", lambda: [1]) == cached("key", lambda: [2]) == [1]
    [path] = folders.cache().glob("graphs/*")
    path.write_bytes(path.read_bytes().replace(b"[1]", b"[7]"))
    assert cached("key", lambda: [3]) == cached("key", lambda: [4]) == [3]
    monkeypatch.setenv("KGFE_CACHE_DIR", str(path))
    assert cached("key", lambda: [5]) == [5]


def test_a_ban_on_the_users_own_postcode_is_not_lost_to_ours(tmp_path):
    text = f""":PostalCode rdfs:subClassOf kgfe:Category ; skos:prefLabel "postcode" .
        :Ban {BAN} ; owl:equivalentClass [ {SOME} :PostalCode ] .
        :Gripes rdfs:subClassOf kgfe:Count, kgfe:NonInterpretable ; skos:prefLabel "gripes" ."""
    graph = load_graph([write(tmp_path, text)])
    columns = {"a": "Postcode", "b": {"concept": "PostalCode"}, "c": "Number of gripes"}
    formulas = [parse(text) for text in ("frequency(a)", "frequency(b)", "c")]
    verdicts = Discriminator(ground(None, columns, graph)).judge(formulas)
    assert [verdict.rule for verdict in verdicts] == ["Ban", "Ban", "gripes"]


def test_the_snapshot_is_what_the_bundled_files_compile_to():
    current = json.loads(gzip.decompress(snapshot.PATH.read_bytes())) == json.loads(
        snapshot.afresh()
    )
    assert current, "Run: python -m kgfe.knowledge.ontology.snapshot"
    assert snapshot.snapshot_of(load_graph().hashes | {"core.ttl": "edited"}) is None


@pytest.mark.parametrize(
    "ban",
    [
        ":GamblingSpend rdfs:subClassOf kgfe:NonInterpretable .",
        """[ a owl:Restriction ; owl:onProperty kgfe:derivesFrom ;
              owl:someValuesFrom :GamblingSpend ]
            rdfs:subClassOf kgfe:NonInterpretable . :GamblingSpend a owl:Class .""",
    ],
)
def test_a_ban_on_a_class_with_no_role_fires_from_headers(tmp_path, ban):
    names = ["gambling_spend", "gambling_spend_online", "food_spend"]
    grounding = ground(None, {name: {} for name in names}, load_graph([write(tmp_path, ban)]))
    formulas = [parse(f"log({name})") for name in names]
    verdicts = Discriminator(grounding, "unverified").judge(formulas)
    assert [verdict.accepted for verdict in verdicts] == [False, False, True]


def test_a_users_concept_may_be_a_substance_of_its_own(tmp_path):
    path = tmp_path / "drug.ttl"
    path.write_text(
        "@prefix kgfe: <urn:kgfe:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
        "<urn:own:Caffeine> rdfs:subClassOf kgfe:MassConcentration ; kgfe:molarMass 194.19 ."
    )
    graph = load_graph([path])
    caffeine = graph.concept("Caffeine")
    moles, mass = (graph.unit_for(caffeine, graph.unit(text)) for text in ("mmol/L", "mg/L"))
    assert moles.conversion_to(mass) == (pytest.approx(194.19), 0)
    assert mass.clashes(graph.usual_units(graph.concept("BloodGlucose"))[0])


@pytest.mark.parametrize("prefix", ["urn:kgfe#", "urn:kfge:", "http://kgfe/"])
def test_a_mistyped_prefix_is_refused(tmp_path, prefix):
    path = tmp_path / "own.ttl"
    below = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"
    path.write_text(f"<urn:own:Fund> {below} <{prefix}Money> .")
    with pytest.raises(OntologyError, match="whose prefix is <urn:kgfe:>"):
        load_graph([path])
