import itertools
import json
import threading
import time

import jsonschema
import numpy as np
import pandas as pd
import pytest

from kgfe.errors import InputError
from kgfe.knowledge.retrieval import count_tokens
from kgfe.proposers.llm import write_log
from kgfe.scoring.rankers.cross_validated import StepwiseRanker

BMI = {"op": "/", "a": "weight", "b": {"op": "**", "a": "height", "b": 2}}


def section(prompt, heading):
    lines = prompt.partition(heading)[2].split("\n")[1:]
    return [line[2:] for line in itertools.takewhile(lambda line: line.startswith("- "), lines)]


def schema_of(request):
    return request["body"]["response_format"]["json_schema"]["schema"]


def test_reagen_keeps_what_helps_and_counts_the_rest(serve, fit):
    chat = serve([BMI, "weight + height", "weight / shoes", "weight / height ** 2"])
    fitted = fit(chat.model())
    (feature,) = fitted.feature_set_.features_
    assert (feature.agent, feature.claim, feature.grade) == ("llm:m", "It may help.", "named")
    fates = fitted.candidates_.set_index("formula").fate
    assert fates["height + weight"] == "rejected"
    counts = {"calls": 1, "failed": 0, "proposed": 4, "valid": 3, "new": 2, "accepted": 1}
    assert fitted.facts.items() >= (counts | {"tokens": 1050}).items()
    json.dumps(fitted.study_.record.proposers)


def test_the_prompt_has_facts_then_scores_in_rising_order_and_rejections(serve, fit):
    chat = serve([BMI, "waist / height", "weight + height", "log(shoes)"], "")
    fit(chat.model(overlap=False), description="Adults at two clinics")
    first, second = chat.prompts
    for told in "Adults at two clinics", "A risk score", "unit kg", "body mass index =":
        assert told in first
    assert second.startswith(first.partition("\nRound 1")[0])
    best = section(second, "The best features")
    assert best[0].startswith("waist height /") and "weight height 2 ** /" in best[1]
    rejected = " ".join(section(second, "Rejected"))
    assert "height weight + (dimension-mismatch" in rejected and "no column 'shoes'" in rejected


def test_retrieval_can_be_turned_off(serve, fit):
    chat = serve([BMI])
    fit(chat.model(retrieval=False))
    assert "Body weight, in kg" in chat.prompts[0]
    assert not any(fact in chat.prompts[0] for fact in ("unit kg", "mass index", "mismatch"))


def test_a_formula_that_the_user_bans_is_not_retrieved(serve, fit, tmp_path):
    (tmp_path / "ban.ttl").write_text("""
        @prefix kgfe: <urn:kgfe:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        <urn:x:Ban> a owl:Class ;
            <http://www.w3.org/2000/01/rdf-schema#subClassOf> kgfe:NonInterpretable ;
            owl:equivalentClass [ a owl:Restriction ; owl:onProperty kgfe:derivesFrom ;
                                  owl:someValuesFrom kgfe:BodyWeight ] .""")
    chat = serve(["waist / height"])
    fit(chat.model(), ontologies=[tmp_path / "ban.ttl"])
    sent = chat.requests[0]["raw"].replace("weight of evidence", "")
    assert "waist" in chat.prompts[0] and "weight" not in sent


def test_the_schema_admits_only_the_tables_columns_and_operators(serve, fit):
    chat = serve([BMI])
    fit(chat.model(features_per_call=1))
    validator = jsonschema.Draft202012Validator(schema_of(chat.requests[0]))

    def admits(formula):
        return validator.is_valid({"features": [{"name": "", "formula": formula, "why": ""}]})

    assert admits(BMI) and admits({"op": "group_mean", "a": "waist", "b": "clinic"})
    assert admits({"op": "==", "a": "clinic", "b": "north"})
    assert not admits({"op": "/", "a": "weight", "b": "shoes"})
    assert not admits({"op": "/", "a": "weight", "b": "clinic"})
    assert not admits({"op": "/", "a": "weight"})
    assert not admits({"op": "year", "a": "weight"})


def test_models_are_called_at_once_and_merge_in_line_up_order(serve, fit):
    both = threading.Barrier(2, timeout=20)

    def slow(_):
        both.wait()
        time.sleep(0.2)
        return [BMI]

    def quick(_):
        both.wait()
        return [BMI, "waist / height"]

    fitted = fit(serve(slow).model("slow"), serve(quick).model("quick"))
    assert list(fitted.candidates_.agent) == ["llm:slow", "llm:quick"]


def test_the_next_call_overlaps_with_scoring(serve, fit, monkeypatch):
    asked_again, overlapped = threading.Event(), []
    chat = serve([BMI], lambda _: asked_again.set() or "")
    score = StepwiseRanker.add

    def watched(*arguments):
        overlapped.append(asked_again.wait(20))
        return score(*arguments)

    monkeypatch.setattr(StepwiseRanker, "add", watched)
    fit(chat.model())
    assert overlapped == [True]


def replayed(fitted):
    """The model's facts, less the identifier that each fit has of its own."""
    exchanges = [dict(each) for each in fitted.facts["exchanges"]]
    assert {each.pop("run") for each in exchanges} == {fitted.feature_set_.run_["id"]}
    return fitted.facts | {"exchanges": exchanges}


def test_a_run_replays_from_its_log_without_a_server(serve, fit, tmp_path):
    chat = serve(["waist / height"], serve.error(429), [BMI], "weight * waist")
    live = fit(chat.model(retries=0), {"log": tmp_path / "live.jsonl"})
    assert write_log(live.study_.record.proposers, tmp_path / "after.jsonl") == 4
    for name in "live.jsonl", "after.jsonl":
        again = fit(chat.model(), {"replay": tmp_path / name}, n_jobs=2)
        pd.testing.assert_frame_equal(again.candidates_, live.candidates_)
        assert replayed(again) == replayed(live)
    assert len(chat.requests) == 4
    with pytest.raises(InputError, match="another table, seed or settings"):
        fit(chat.model(), {"replay": tmp_path / "live.jsonl"}, description="Another")
    with pytest.raises(InputError, match="no exchange with llm:other"):
        fit(chat.model("other"), {"replay": tmp_path / "live.jsonl"})
    (tmp_path / "bad.jsonl").write_text("[1]")
    with pytest.raises(InputError, match="not a log"):
        fit(chat.model(), {"replay": tmp_path / "bad.jsonl"})


def test_limits_and_the_log_outlast_a_restart_after_a_leak(serve, fit, people, tmp_path):
    X = people[0].assign(hip=np.random.default_rng(1).uniform(80, 130, 300))
    data = X, (np.sqrt(X.weight) * X.waist / X.height).rename("risk")
    chat = serve(["sqrt(weight) * waist / height"], ["log(hip)"], ["sqrt(hip)"])
    columns = {"weight": "Mass, in kg", "height": "in m", "waist": "in cm", "hip": "in cm"}
    live = fit(chat.model(overlap=False, log=tmp_path / "log"), data=data, columns=columns)
    assert live.study_.record.leaks
    assert live.facts["calls"] == len(chat.requests) == 3
    assert "waist" not in chat.requests[1]["raw"]
    again = fit(chat.model(overlap=False, replay=tmp_path / "log"), data=data, columns=columns)
    assert replayed(again) == replayed(live)


def test_default_adds_models_to_its_proposers(serve, fit):
    fitted = fit(serve(["log(waist * weight)"]).model(), agents="default", estimator="lightgbm")
    assert {"concepts", "enumeration", "llm:m"} <= set(fitted.candidates_.agent)


def test_febp_reaches_200_candidates_within_40_calls(serve, fit):
    names = ["weight", "height", "waist"]
    formulas = (
        f"{a} {b} {first} {c} {second}"
        for first, second in itertools.product("/-%", repeat=2)
        for a, b, c in itertools.product(names, repeat=3)
    )

    def reply(body):
        count = schema_of({"body": body})["properties"]["features"]["maxItems"]
        return list(itertools.islice(formulas, count))

    chat = serve(reply)
    fitted = fit(chat.model(max_calls=40), agents="febp")
    assert len(fitted.candidates_) == len(fitted.facts["trace"]) == 200
    assert len(chat.requests) == 20
    assert len(section(chat.prompts[0], "Examples")) == 10
    assert len(section(chat.prompts[-1], "The best features")) == 10
    rejected = fitted.candidates_.query("verdict == 'rejected'")
    assert rejected.score.notna().any()
    assert {"score", "order", "distance"} <= fitted.facts["trace"][0].keys()


def test_febp_has_nine_operators_and_imports_examples(serve, fit):
    chat = serve(["abs(waist)", "log(waist)"], "")
    fitted = fit(chat.model(examples=["weight / (height * height)"]), agents="febp")
    forms = schema_of(chat.requests[0])["$defs"]["formula"]["anyOf"]
    assert sum(len(form["properties"]["op"]["enum"]) for form in forms) == 9
    assert list(fitted.candidates_.agent) == ["imported", "llm:m"]
    assert section(chat.prompts[1], "The best")[-1].startswith("weight height height * /")
    with pytest.raises(InputError, match="no column 'shoes'"):
        fit(chat.model(examples=["log(shoes)"]), agents="febp")


@pytest.mark.parametrize("agents", ["febp", "reagen"])
def test_a_blinded_model_sees_no_names(serve, fit, agents):
    chat = serve(["x1 / x2", "x1 + x2"], "")
    fitted = fit(chat.model(blind=True, overlap=False), agents=agents, description="Adults")
    assert "weight / height" in list(fitted.candidates_.formula)
    sent = " ".join(request["raw"] for request in chat.requests)
    assert "x1 x2 /" in sent
    sent = sent.replace("weight of evidence", "")
    assert not any(word in sent for word in ("weight", "kg", "north", "risk", "Adults"))


def test_a_wide_table_is_shown_in_turn_in_prompts_of_one_size(serve, fit):
    random = np.random.default_rng(0)
    names = [f"probe_{a}{b}" for a, b in itertools.product("abcdefghijklmnopqrstuvw", repeat=2)]
    X = pd.DataFrame(random.uniform(1, 900, (60, 500)), columns=names[:500])
    columns = dict.fromkeys(X, "Pressure at a probe, in kPa")
    chat = serve(*["Nothing."] * 10)
    fit(chat.model(context=8000), data=(X, random.normal(size=60)), columns=columns)
    sizes = [count_tokens(prompt) for prompt in chat.prompts]
    assert max(sizes) < 7000 and max(sizes) < 1.1 * min(sizes)
    shown = {line.partition(":")[0] for p in chat.prompts for line in section(p, "Columns")}
    assert shown == set(X)


def test_a_table_with_nothing_to_show_makes_no_call(serve, fit, people):
    chat = serve([BMI])
    X = people[0][["weight", "waist"]].set_axis(["q", "z"], axis=1)
    fitted = fit(chat.model(), data=(X, people[1]), columns=None)
    assert not chat.requests and "not asked" in fitted.facts["note"]
