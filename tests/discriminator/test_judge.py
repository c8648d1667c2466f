from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from kgfe.discriminator import reasoner
from kgfe.discriminator.judge import Discriminator
from kgfe.errors import InputError, OntologyError
from kgfe.formula import parse, to_infix
from kgfe.knowledge.grounding import ground

COMPLAINTS = """
:Complaints a owl:Class ; rdfs:subClassOf kgfe:Count ; skos:prefLabel "complaints filed" .
:Grievances a owl:Class ; rdfs:subClassOf :Complaints .
"""
BAN = ':Ban a owl:Class ; rdfs:subClassOf kgfe:NonInterpretable ; rdfs:comment "Not here." .'
CUSTOMERS = {"filed": "count count Grievances", "orders": "count count", "region": "category"}


def judge(grounding, *texts, **options):
    return Discriminator(grounding, **options).judge([parse(text) for text in texts])


def some(concept, relation="derivesFrom"):
    return f"[ a owl:Restriction ; owl:onProperty kgfe:{relation} ; owl:someValuesFrom {concept} ]"


def changed(grounding, name, **fields):
    column = replace(grounding.columns[name], **fields)
    return replace(grounding, columns=grounding.columns | {name: column})


def test_a_verdict_names_the_part_and_the_units_at_fault(table):
    [verdict] = judge(table, "log((usd + eur) / n)")
    assert (verdict.rule, to_infix(verdict.offender)) == ("currency-mismatch", "usd + eur")
    assert "usd is in USD and eur is in EUR" in verdict.reason
    assert verdict.remedy and verdict.grade is None


def test_a_reason_does_not_repeat_the_name_of_a_column():
    columns = dict.fromkeys(["cholesterol", "total_cholesterol"], "Total cholesterol, in mg/dL")
    grounding = ground(None, columns | {"kg": "Body weight, in kg"})
    texts = "cholesterol + kg", "total_cholesterol + kg", "total_cholesterol > 90000"
    same, other, far = (verdict.reason for verdict in judge(grounding, *texts))
    assert "cholesterol is in mg/dL and kg is in kg" in same
    assert "total_cholesterol is cholesterol in mg/dL" in other
    assert "total_cholesterol is in mg/dL, from " in far


@pytest.mark.parametrize("floor", ["unverified", "sound", "coherent", "named"])
def test_grades_and_the_floor(table, floor):
    verdicts = judge(
        table, "log(x * absent) + y", "usd * kg", "kg / m**3", "hour(t)", min_grade=floor
    )
    grades = ["unverified", "sound", "coherent", "named"]
    assert [verdict.grade for verdict in verdicts] == grades
    rules = ["unknown-column", "unnamed-unit", "unnamed-unit"][: grades.index(floor)]
    assert [verdict.rule for verdict in verdicts] == rules + [None] * (4 - len(rules))


def test_the_score_falls_with_depth_and_obscurity(table):
    scores = [v.score for v in judge(table, "kg / m", "kg / m / usd", "kg % kg2 / usd")]
    assert 1 > scores[0] > scores[1] > scores[2] > 0


def test_protection_is_lifted_one_attribute_at_a_time(grounded):
    people = grounded({"f": "flag - Female", "wed": "flag - Married", "pay": "money USD"})
    texts = "f", "log(group_mean(pay, f))", "wed * pay", "f * wed"
    assert {verdict.rule for verdict in judge(people, *texts)} == {"protected-attribute"}
    verdicts = judge(people, *texts, allow=["Gender"])
    assert [verdict.accepted for verdict in verdicts] == [True, True, False, False]
    assert "sex" in verdicts[0].notes[0] and "marital status" in verdicts[3].reason
    for spelling in "MaritalStatus", "marital status", "MARITAL_STATUS":
        assert judge(people, "wed * pay", allow=spelling)[0].accepted


def test_age_is_noted_unless_the_user_protects_it(table):
    [noted] = judge(table, "usd / age")
    assert noted.accepted and "age" in noted.notes[0]
    strict = changed(table, "age", protected="age")
    assert judge(strict, "usd / age")[0].rule == "protected-attribute"
    assert judge(strict, "usd / age", allow=["Age"])[0].accepted


def test_an_excluded_column_is_rejected_and_gets_no_repair(table):
    [verdict] = judge(changed(table, "lb", exclude=True), "kg + lb")
    assert (verdict.rule, verdict.repair) == ("excluded-column", None)


def test_bad_settings_get_one_line(table):
    with pytest.raises(InputError, match="Did you mean 'marital_status'"):
        Discriminator(table, allow=["mrital_staus"])
    with pytest.raises(InputError, match="Did you mean 'coherent'"):
        Discriminator(table, "coherant")


@pytest.mark.parametrize(
    "axiom",
    [
        f":Ban owl:equivalentClass {some(':Complaints')} .",
        f"{some(':Complaints')} rdfs:subClassOf :Ban .",
        f":Ban owl:equivalentClass {some('[ owl:unionOf (:Complaints kgfe:Mass) ]')} .",
        ":Complaints rdfs:subClassOf :Ban .",
        # Whichever of the two it is, it is banned: this takes reasoning by cases.
        """:A a owl:Class . :B a owl:Class .
        :Complaints rdfs:subClassOf [ a owl:Class ; owl:unionOf (:A :B) ] ."""
        + f"{some(':A')} rdfs:subClassOf :Ban . {some(':B')} rdfs:subClassOf :Ban .",
        """:f a swrl:Variable . :c a swrl:Variable .
        [] a swrl:Imp ;
          swrl:body ( [ a swrl:IndividualPropertyAtom ; swrl:propertyPredicate kgfe:derivesFrom ;
                        swrl:argument1 :f ; swrl:argument2 :c ]
                      [ a swrl:ClassAtom ; swrl:classPredicate :Complaints ; swrl:argument1 :c ] ) ;
          swrl:head ( [ a swrl:ClassAtom ; swrl:classPredicate :Ban ; swrl:argument1 :f ] ) .""",
    ],
    ids=["definition", "inclusion", "union", "subclass", "cases", "swrl"],
)
def test_an_axiom_changes_a_verdict_at_any_depth(grounded, graph_with, axiom):
    texts = "filed", "log(group_mean(filed / (orders + 1), region))", "log(orders)"
    assert all(v.accepted for v in judge(grounded(CUSTOMERS, graph_with(COMPLAINTS)), *texts))
    bare, deep, other = judge(grounded(CUSTOMERS, graph_with(COMPLAINTS + BAN + axiom)), *texts)
    assert (bare.accepted, deep.accepted, other.accepted) == (False, False, True)
    assert (deep.rule, to_infix(deep.offender)) == ("Ban", "filed")
    assert deep.reason.startswith("Not here.")


def test_a_ban_reaches_a_concept_that_the_formula_derives(grounded, graph_with):
    graph = graph_with(f"{BAN} :Ban owl:equivalentClass {some('kgfe:BodyMassIndex')} .")
    body = grounded({"w": "measure lb BodyWeight", "h": "measure cm BodyHeight"}, graph)
    verdicts = judge(body, "w / h**2", "log(w / (h * h))", "w / h")
    assert [verdict.accepted for verdict in verdicts] == [False, False, True]


def test_an_axiom_can_ban_an_operator(grounded, graph_with):
    uses = '[ a owl:Restriction ; owl:onProperty kgfe:usesOperator ; owl:hasValue "sqrt" ]'
    orders = grounded({"n": "count"}, graph_with(f"{BAN} :Ban owl:equivalentClass {uses} ."))
    banned, fine = judge(orders, "log(sqrt(n) + 1)", "log(n + 1)")
    assert (banned.rule, to_infix(banned.offender), fine.accepted) == ("Ban", "sqrt(n)", True)


def test_a_users_protected_attribute_is_protected(grounded, graph_with):
    graph = graph_with(COMPLAINTS + ":Complaints rdfs:subClassOf kgfe:ProtectedAttribute .")
    customers = grounded(CUSTOMERS, graph)
    assert judge(customers, "log(filed)")[0].rule == "protected-attribute"
    assert judge(customers, "log(filed)", allow=["complaints"])[0].accepted


def test_an_unsatisfiable_feature_is_an_error(grounded, graph_with):
    graph = graph_with(COMPLAINTS + ":Grievances owl:disjointWith kgfe:Count .")
    with pytest.raises(OntologyError, match=r"unsatisfiable.*Grievances"):
        judge(grounded(CUSTOMERS, graph), "log(filed)")


def test_like_formulas_are_asked_about_once(table, monkeypatch):
    discriminator, asked, members = Discriminator(table), [], reasoner.members
    monkeypatch.setattr(reasoner, "members", lambda *args: asked.append(1) or members(*args))
    discriminator.judge([parse("kg / m"), parse("kg + m")])
    verdicts = discriminator.judge([parse("lb / ft"), parse("g + cm")])
    assert [verdict.accepted for verdict in verdicts] == [True, False]
    assert len(asked) == 1


def test_threads_share_a_discriminator(table):
    formulas = [parse(f"{name} {sign} kg") for name in table.columns for sign in "+*"]
    discriminator = Discriminator(table)
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(discriminator.judge, [formulas[i : i + 20] for i in range(0, 80, 20)])
    assert [v for part in parts for v in part] == Discriminator(table).judge(formulas[:80])


def test_the_deepest_formula_is_judged(table):
    formulas = ["kg" + " + kg2" * 148 + " + lb", "abs(" * 149 + "c - c2" + ")" * 149]
    formulas.append("(" * 70 + "share" + " + 1) * (share + 2)" * 70)
    long, nested, product = judge(table, *formulas)
    assert long.repair is not None and nested.accepted and product.accepted


@pytest.mark.parametrize("text", ["2024 - born > 58", "2024 - year(birthday)"])
def test_age_from_a_birth_is_accepted_with_a_note(text):
    columns = {"born": "Year of birth of the driver", "birthday": "Date of birth"}
    [verdict] = Discriminator(ground(None, columns)).judge([parse(text)])
    assert verdict.accepted and "Uses a person's age." in verdict.notes
