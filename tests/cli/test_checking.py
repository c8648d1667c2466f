import json
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.usefixtures("loans")

BAN = """\
@prefix : <urn:bank:> .
@prefix kgfe: <urn:kgfe:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:NoRatios a owl:Class ; rdfs:subClassOf kgfe:NonInterpretable ; rdfs:comment "No ratios." ;
    owl:equivalentClass [ a owl:Restriction ;
        owl:onProperty kgfe:usesOperator ; owl:hasValue "/" ] .
"""


def test_a_draft_can_be_passed_back(run):
    assert "sex" in run("annotate loans.csv --target loss --out draft.yaml").out
    draft = yaml.safe_load(Path("draft.yaml").read_text(encoding="utf-8"))
    assert "loss" not in draft
    assert draft == yaml.safe_load(run("annotate loans.csv --target loss").out)
    run("fit loans.csv --target loss --columns draft.yaml --model linear --drop share --out new")


def test_annotate_asks_a_model_about_unknown_columns(run, model):
    Path("odd.csv").write_text("zq\n1.5\n2.25\n7.1\n")
    model.reply = {
        "column": "zq",
        "description": "Width of the part",
        "role": "measure",
        "unit": "mm",
    }
    assert yaml.safe_load(run("annotate odd.csv --llm mock").out)["zq"]["role"] == "measure"


def test_audit_exits_by_its_verdicts(run):
    Path("good.txt").write_text("debt / income\n")
    Path("bad.txt").write_text("debt / income\ndebt + height\n[bold]debt\n")
    assert "1 accepted" in run("audit good.txt --columns columns.yaml").out
    printed = run("audit bad.txt --columns columns.yaml", code=1).out
    assert all(text in printed for text in ("dimension-mismatch", "unreadable", "[bold]debt"))


def test_audit_of_a_run_with_its_data(run):
    printed = run("audit run/features.json --data loans.csv --format json").out
    first = json.loads(printed)["formulas"][0]
    assert (first["gives_away_target"], list(first["tracks"])) == (False, ["sex"])
    for name, start in ("audit.html", "<!doctype"), ("audit.md", "# Audit"):
        run("audit run/features.json --out", name)
        assert Path(name).read_text(encoding="utf-8").startswith(start)


def test_an_ontology_is_checked_and_binds_the_audit(run):
    Path("ban.ttl").write_text(BAN)
    Path("broken.ttl").write_text(BAN + ":Half a\n")
    assert "no fault" in run("ontology check ban.ttl").out
    assert "syntax" in run("ontology check broken.ttl", code=1).out
    assert "No ratios." in run("audit run/features.json --ontology ban.ttl", code=1).out
