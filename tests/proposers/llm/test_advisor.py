"""Models in the default line-up, which are told no scores."""

import numpy as np
import pandas as pd
import pytest

from kgfe.proposers.llm import preview_prompts

DEFAULT = {"agents": "default", "estimator": "lightgbm"}
NAMES = list("abcdefgh")
LENGTHS = dict.fromkeys(NAMES, "Length, in m")
RATIOS = ["a / b", "c / d", "e / f", "g / h"]


@pytest.fixture
def parts():
    """A target to which each of four ratios adds a little."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.lognormal(0, 0.5, (500, 8)), columns=NAMES)
    signal = sum(np.log(X.eval(ratio)) for ratio in RATIOS)
    return X, pd.Series(signal + random.normal(0, 1, len(X)), name="wear")


@pytest.fixture
def alone(tmp_path):
    """A line-up with the default selection, and no proposer but the model."""
    (tmp_path / "alone.toml").write_text("rounds = 3\n")
    return DEFAULT | {"agents": tmp_path / "alone.toml", "columns": LENGTHS}


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_one_call_serves_every_fold_and_the_set_is_kept_whole(serve, fit, parts, alone, n_jobs):
    chat = serve([*RATIOS, "log(a)"])
    fitted = fit(chat.model(max_calls=9), data=parts, n_jobs=n_jobs, **alone)
    record = fitted.study_.record
    assert len(chat.requests) == 1 and len(record.folds) > 1
    assert sorted(fitted.features_.formula) == RATIOS and record.refusal is None
    assert sum(kept.gain for kept in record.kept) == pytest.approx(record.gain.percent)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_kept_on_a_shuffled_target(serve, fit, parts, alone, seed):
    X, y = parts
    shuffled = np.random.default_rng(seed).permutation(y)
    fitted = fit(serve(RATIOS).model(), data=(X, shuffled), **alone)
    assert fitted.features_.empty and fitted.facts["accepted"] == 4


def test_a_dead_model_changes_no_result(serve, fit, people):
    data = people[0].assign(zq=np.arange(300) % 7 * 1.1), people[1]
    chat = serve(serve.error(503))
    dead = fit(chat.model(max_calls=9, retries=0), data=data, **DEFAULT)
    without = fit(data=data, **DEFAULT)
    assert dead.facts["failed"] == len(chat.requests) > 1 and len(without.features_)
    pd.testing.assert_frame_equal(dead.features_, without.features_)
    pd.testing.assert_frame_equal(dead.candidates_, without.candidates_)


def test_a_repair_is_made_and_other_faults_are_sent_back_once(serve, fit, alone):
    chat = serve(["waist - height", "weight + height", "log(shoes)"], ["weight - waist"])
    columns = {"weight": "Mass, in kg", "height": "Height, in m", "waist": "Length, in cm"}
    fitted = fit(chat.model(max_calls=9), **alone | {"columns": columns})
    _, again = chat.prompts
    rejected = again.partition("Rejected")[2].partition("Also tried")[0]
    assert "dimension-mismatch" in rejected and "shoes" in rejected and "waist" not in rejected
    assert "Propose 2 new" in again and "score" not in again
    (repaired,) = fitted.candidates_.query("verdict == 'accepted'").formula
    assert "100" in repaired or "0.01" in repaired


def test_a_wide_tables_pages_owe_nothing_to_the_target(engineer, serve, fit, alone):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(1, 900, (60, 200))).rename(columns=lambda i: f"p{i:x}q")
    settings = alone | {"columns": dict.fromkeys(X, "Pressure at a probe, in kPa")}
    noise = random.normal(0, 200, 60)
    asked = [
        preview_prompts(engineer("m", **settings), X, X.values[:, i] + noise) for i in (9, 199)
    ]
    assert asked[0] == asked[1]
    chat = serve("Nothing.")
    fitted = fit(chat.model(max_calls=9), data=(X, noise), **settings)
    assert len(chat.requests) == 3 and "raise its context" in fitted.facts["note"]
