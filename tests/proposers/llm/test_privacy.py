import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgfe.errors import InputError
from kgfe.proposers.llm import preview_prompts
from kgfe.proposers.llm.column_statistics import quartiles


def test_nothing_is_sent_unless_a_model_is_named(serve, fit, monkeypatch):
    chat = serve("")
    monkeypatch.setenv("OPENAI_BASE_URL", chat.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-set-but-unused")
    fit(agents="default")
    with pytest.raises(InputError, match="Name a model"):
        fit(agents="reagen")
    assert not chat.requests


def test_the_client_is_not_imported_until_it_is_needed():
    code = "import sys, kgfe.proposers.llm; sys.exit('openai' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("agents", ["default", "reagen", "febp"])
def test_planted_values_never_leave(serve, fit, people, agents):
    X, y = people
    X = X.assign(patient_id=np.arange(300) + 770_000, fee=X.waist, notes="seen " + X.index.map(str))
    X.loc[0, ["weight", "clinic", "notes"]] = 987.654, "Zanzibar", "Quixote"
    X.loc[1, "waist"], y[2] = 13.579, 246.8
    X.loc[3:9, "clinic"] = "Timbuktu"
    columns = {"weight": "in kg", "waist": "in cm", "height": "in m", "fee": {"exclude": True}}
    columns |= {"patient_id": {"role": "identifier"}, "notes": {"role": "category"}}
    tries = ["log(clinic)", "notes * weight", "weight / waist", "weight ** 4 + waist", "weight**3"]
    chat = serve(tries, ["frequency(notes)"], "")
    fit(chat.model(overlap=False, scores=True), data=(X, y), columns=columns, agents=agents)
    sent = " ".join(request["raw"] for request in chat.requests)
    assert len(chat.requests) == 3 and "quartiles" in sent
    for planted in "987", "Zanzibar", "Quixote", "13.5", "246", "Timbuktu", "seen ", "7700":
        assert planted not in re.sub(r"score \S+", "", sent)
    assert "patient_id" not in sent and "fee" not in sent
    feedback = " ".join(prompt.partition("postfix")[2] for prompt in chat.prompts)
    assert "clip" not in feedback.replace('"?" clip', "")


@given(
    st.lists(st.integers(-300, 300) | st.floats(-1e9, 1e9), min_size=1, max_size=60),
    st.integers(0, 99),
)
def test_no_quartile_is_an_extreme_or_the_value_of_a_few_rows(pool, seed):
    values = np.random.default_rng(seed).choice(np.array(pool, dtype=float), 40 + seed)
    for told in filter(lambda each: each is not None, quartiles(values)):
        assert values.min() < told < values.max()
        assert not 0 < np.count_nonzero(values == told) < 10


def test_quartiles_are_near_the_truth_and_need_enough_rows():
    assert quartiles(np.linspace(1000.3, 2000.3, 500)) == [1300, 1500, 1800]
    assert quartiles(np.arange(39.0)) == []


def test_the_preview_is_the_first_prompt_and_sends_nothing(serve, engineer, people, tmp_path):
    chat = serve(["log(waist)"])
    asked = engineer(chat.model("a"), chat.model("b", blind=True), {"log": tmp_path / "log"})
    prompts = preview_prompts(asked, *people)
    assert not chat.requests and not (tmp_path / "log").exists()
    asked.fit(*people)
    assert list(prompts) == ["a", "b"] and set(prompts.values()) == set(chat.prompts)
    with pytest.raises(InputError, match="Nothing would be sent"):
        preview_prompts(engineer(agents="default"), *people)
