import pytest

from kgfe.discriminator.consistency import check_ontology

PREFIXES = """@prefix : <https://example.org/own#> . @prefix kgfe: <urn:kgfe:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
BAN = "rdfs:subClassOf kgfe:NonInterpretable"
FROM = "owl:onProperty kgfe:derivesFrom"


@pytest.fixture
def check(tmp_path):
    def check(*texts):
        paths = [tmp_path / f"own{number}.ttl" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(PREFIXES + text)
        return check_ontology(paths)

    return check


def test_the_bundled_ontologies_and_every_formula_in_them_pass():
    assert [str(finding) for finding in check_ontology()] == []


def test_each_file_reports_its_syntax_error(check):
    findings = check(":A a owl:Class .\n:B a a .", ":C :p :D .", "\n\nx:A a owl:Class .")
    assert [(f.kind, f.message.partition(":")[0]) for f in findings] == [
        ("syntax", "own0.ttl, line 5"),
        ("syntax", "own2.ttl, line 6"),
    ]


def test_an_inconsistency_comes_with_its_cause(check):
    [finding] = check("""
        :Cat owl:disjointWith :Dog . :Puppy rdfs:subClassOf :Dog . :Dog rdfs:subClassOf :Pet .
        :rex a :Puppy, :Cat . :tom a :Cat .""")
    assert finding.kind == "inconsistent"
    assert set(finding.axioms) == {
        "Cat disjointWith Dog",
        "Puppy subClassOf Dog",
        "rex is a Puppy",
        "rex is a Cat",
    }


def test_an_unsatisfiable_class_comes_with_its_cause(check):
    [finding] = check("""
        [] a owl:AllDisjointClasses ; owl:members ( kgfe:Length kgfe:Mass ) .
        :Odd rdfs:subClassOf [ owl:intersectionOf ( kgfe:Distance kgfe:Mass ) ] .""")
    assert (finding.kind, finding.message) == ("unsatisfiable", "Odd can have no member.")
    assert set(finding.axioms) == {
        "AllDisjointClasses (Length, Mass)",
        "Odd subClassOf (Distance and Mass)",
        "Distance subClassOf Length",
    }


def test_bans_that_can_never_fire(check):
    some = f"[ {FROM} ; owl:someValuesFrom kgfe:PostalCode ]"
    findings = check(f"""
        :Not {BAN} ; owl:equivalentClass [ owl:complementOf {some} ] .
        :Only {BAN} ; owl:equivalentClass [ {FROM} ; owl:allValuesFrom kgfe:Mass ] .
        :OneWay {BAN}, {some} .
        :Hidden {BAN} ; owl:equivalentClass [ {FROM} ; owl:someValuesFrom :Other ] .
        :Other owl:equivalentClass [ owl:complementOf kgfe:Mass ] .
        [ {FROM} ; owl:allValuesFrom kgfe:Money ] {BAN} .
        :Good {BAN} ; owl:equivalentClass {some} .
        :General {BAN} . {some} rdfs:subClassOf :General .
        :Log {BAN} ; owl:equivalentClass [ owl:onProperty kgfe:usesOperator ; owl:hasValue "log" ] .
    """)
    assert {finding.kind for finding in findings} == {"idle-ban"}
    bans = {f.message.removeprefix("The ban ").partition(" can never")[0] for f in findings}
    assert bans == {"Not", "Only", "OneWay", "Hidden", "on (derivesFrom only Money)"}


def test_formulas_whose_units_do_not_add_up(check):
    findings = check("""
        :Sum rdfs:subClassOf kgfe:Mass ; kgfe:formula "Mass + Length" .
        :Pace rdfs:subClassOf kgfe:Speed ; kgfe:formula "Duration / Distance" .
        :Share rdfs:subClassOf kgfe:Ratio ; kgfe:formula "Money / Mass" .
        :Guess rdfs:subClassOf kgfe:Mass ; kgfe:formula "2 * Length" ; kgfe:assumes "Length in kg" .
        :Typo rdfs:subClassOf kgfe:Mass ; kgfe:formula "Mas * 2" .
        :Good rdfs:subClassOf kgfe:Speed ; kgfe:formula "(Length + Distance) / Duration" .
    """)
    assert [(f.kind, f.message.split()[0]) for f in findings] == [
        *(("units", name) for name in ("Sum", "Pace", "Share", "Guess")),
        ("definition", "Typo"),
    ]


def test_an_import_that_was_not_given_is_listed_and_is_no_error(check):
    [finding] = check("<urn:a> a owl:Ontology ; owl:imports <urn:b>, <own1.ttl> .", ":C :p :D .")
    assert (finding.kind, finding.is_error) == ("import", False)
    assert "<urn:b>" in finding.message


def test_an_axiom_that_hermit_refuses(check):
    findings = check(f":Few {BAN} ; owl:equivalentClass [ {FROM} ; owl:maxCardinality 1 ] .")
    assert [finding.kind for finding in findings] == ["definition", "idle-ban"]
    assert "derivesFrom" in findings[0].message
