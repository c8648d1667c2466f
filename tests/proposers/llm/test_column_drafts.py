import json

import numpy as np
import pandas as pd
import pytest

import kgfe
from kgfe.proposers.llm import ModelError, draft_columns, preview_prompts

WEIGHT = "qw", "Body weight, in kg", "measure", "kg"
HEIGHT = {"height": "Body height, in m"}


@pytest.fixture
def X(people):
    X = people[0].assign(zq=1.5, hidden=people[0].waist)
    X.loc[0, "waist"] = 987.654
    return X.rename(columns={"weight": "qw", "waist": "qx"})


def answers(*rows):
    keys = "column", "description", "role", "unit"
    return json.dumps({"columns": [dict(zip(keys, row, strict=True)) for row in rows]})


def test_unknown_columns_get_marked_guesses(serve, X, tmp_path):
    before = kgfe.annotate(X, HEIGHT | {"hidden": {"exclude": True}})
    rows = WEIGHT, ("qx", "Mana", "wizard", "zorks"), ("height", "Price", "money", "USD")
    chat = serve(answers(*rows))
    after = draft_columns(before, X, chat.model())
    drafted = after.grounding.columns["qw"]
    assert (drafted.concept.name, drafted.unit.text) == ("BodyWeight", "kg")
    assert drafted.description == WEIGHT[1] and not drafted.declared
    for name in "qx", "height":
        assert after.grounding.columns[name] == before.grounding.columns[name]
    assert not any(word in chat.requests[0]["raw"] for word in ("hidden", "987", "- height"))
    assert "model-labelled by m" in after.to_yaml()
    (tmp_path / "columns.yaml").write_text(after.to_yaml())
    again = kgfe.annotate(X, tmp_path / "columns.yaml").grounding.columns["qw"]
    assert again.unit.text == "kg" and not again.declared


def test_a_role_and_a_unit_stand_in_where_the_words_settle_nothing(serve, X):
    before = kgfe.annotate(X)
    chat = serve(answers(("qx", "The blorp", "measure", "ft"), ("qw", *["unknown"] * 3)))
    columns = draft_columns(before, X, chat.model()).grounding.columns
    assert (columns["qx"].description, columns["qx"].unit.text) == ("The blorp", "ft")
    assert columns["qw"].role == "unknown"


def test_a_draft_never_overrules_the_user(serve, X):
    before = kgfe.annotate(X, {"qx": {"protected": "religion"}, "zq": {"role": "unknown"}})
    chat = serve(answers(WEIGHT, ("qx", "Width", "measure", "cm"), ("zq", "Visits", "count", "")))
    columns = draft_columns(before, X, chat.model()).grounding.columns
    assert columns["qx"].protected == "religion" and columns["zq"].role == "unknown"
    assert "qx" not in chat.requests[0]["raw"]


def test_a_model_that_drafts_nothing_is_an_error(serve, X):
    with pytest.raises(ModelError, match="1 of 1 calls failed"):
        draft_columns(kgfe.annotate(X), X, serve("Hello.").model())


def test_no_call_is_made_when_all_is_known(serve, X):
    chat, known = serve(""), kgfe.annotate(X[["height"]], HEIGHT)
    assert draft_columns(known, X, chat.model()) == known and not chat.requests


def test_a_fit_has_unknown_columns_described_first_and_replays(serve, fit, people, X, tmp_path):
    data, log = (X[["qw", "height"]], people[1]), tmp_path / "log"
    chat = serve(answers(WEIGHT), ["qw / height ** 2"])
    fitted = fit(chat.model(log=log), data=data, columns=HEIGHT)
    assert "Its other columns include: height" in chat.prompts[0]
    assert "qw: Body weight, in kg" in chat.prompts[1]
    assert list(fitted.features_.grade) == ["named"] and fitted.facts["calls"] == 2
    column = fitted.study_.grounding.columns["qw"]
    assert not column.declared and "model-labelled by m" in column.evidence[0]
    fitted.feature_set_.save(tmp_path / "features.json")
    assert "model-labelled by m" in (tmp_path / "features.json").read_text()
    again = fit(chat.model(replay=log), data=data, columns=HEIGHT)
    assert list(again.features_.formula) == list(fitted.features_.formula)
    assert len(chat.requests) == 2


@pytest.mark.parametrize("how", [{"describe": False}, {"blind": True}, {"strict": True}])
def test_unknown_columns_can_be_kept_from_a_model(serve, fit, people, X, how):
    chat, strict = serve("", ""), "strict" in how
    columns = {"height": {"role": "measure", "unit": "m"}}
    fit(chat.model(**{} if strict else how), data=(X, people[1]), columns=columns, strict=strict)
    assert chat.requests and not any("qw" in request["raw"] for request in chat.requests)


@pytest.mark.filterwarnings("ignore:.*target away")
def test_the_preview_has_the_unknown_columns_but_no_leak(engineer, people, X):
    X = X[["qw", "height"]].assign(zz=people[1] * 2)
    prompt = preview_prompts(engineer("m", columns=HEIGHT), X, people[1])["m"]
    assert "- qw: quartiles" in prompt and "You design" in prompt and "zz" not in prompt


def test_a_guess_may_protect_a_column_but_not_change_the_folds(serve, fit, people, X):
    X = X[["qw", "height"]].assign(zq=np.arange(300) % 3 * 1.5)
    rows = ("zq", "Religion of the person", "category", ""), ("qw", "Case ID", "identifier", "")
    chat = serve(answers(*rows), "")
    columns = fit(chat.model(), data=(X, people[1]), columns=HEIGHT).study_.grounding.columns
    assert columns["zq"].protected == "religion" and "zq" not in chat.requests[1]["raw"]
    assert columns["qw"].role == "unknown"


def test_a_related_tables_columns_are_described_too(serve, fit, people):
    X = people[0][["height"]].assign(person=range(300))
    visits = pd.DataFrame({"person": range(300), "qw": people[0].weight})
    chat = serve(answers(("card.qw", *WEIGHT[1:])), ["card.qw / height ** 2"])
    related = {"card": kgfe.Related(visits, on="person")}
    columns = HEIGHT | {"person": {"role": "identifier"}}
    fitted = fit(chat.model(), data=(X, people[1]), columns=columns, related=related)
    assert list(fitted.features_.formula) == ["card.qw / height ** 2"]
