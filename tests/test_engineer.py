import ast
import logging
import os
import pickle
import subprocess
import sys
import threading
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from planted import BODY, bodies
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, TimeSeriesSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import kgfe
from kgfe import FeatureEngineer
from kgfe.discriminator import reasoner
from kgfe.discriminator.judge import Discriminator
from kgfe.engine.folds import Splitter
from kgfe.scoring.validation import Validator
from kgfe.search.control import Control

NUMERIC = {name: text for name, text in BODY.items() if name != "clinic"}


@pytest.fixture(scope="module")
def fitted():
    return FeatureEngineer(columns=BODY).fit(*bodies())


def formulas(engineer):
    return engineer.features_.formula.tolist()


def test_it_finds_the_planted_concept(fitted):
    best = fitted.features_.iloc[0]
    assert (best.concept, best.grade, best.agent) == ("BodyMassIndex", "named", "concepts")
    assert fitted.feature_set_.run_["gain"]["percent"] > 10


@pytest.mark.parametrize("estimator", ["lightgbm", "linear"])
def test_no_thread_of_the_search_runs_pythons_parser(estimator, monkeypatch):
    """On Python 3.11, two threads that parse at once can raise a SystemError."""
    parse, threads = ast.parse, set()

    def noted(*arguments, **options):
        threads.add(threading.current_thread())
        return parse(*arguments, **options)

    monkeypatch.setattr(ast, "parse", noted)
    FeatureEngineer(columns=BODY, estimator=estimator).fit(*bodies())
    assert threads <= {threading.current_thread()}


def test_the_record_has_each_candidate_once(fitted):
    candidates = fitted.candidates_
    assert candidates.crpn.is_unique and candidates.reason.notna().all()
    assert {"concepts", "enumeration"} == set(candidates.agent)
    assert set(candidates.formula[candidates.fate == "kept"]) == set(formulas(fitted))


def test_it_finds_a_law_that_the_graph_does_not_name():
    X, _ = bodies()
    y = np.sin(X.pulse * X.age / 900) + np.random.default_rng(1).normal(0, 0.1, len(X))
    assert formulas(FeatureEngineer(columns=BODY).fit(X, y))[0] == "age * pulse"


def test_it_finds_a_jump_inside_a_group():
    X, _ = bodies(1500)
    y = 10 * (X.wt > 100) * (X.clinic == "west") + np.random.default_rng(1).normal(size=len(X))
    engineer = FeatureEngineer(columns=BODY, estimator="linear").fit(X, y)
    assert formulas(engineer)[0] == 'clinic == "west" and wt > 100'


@pytest.mark.parametrize("estimator", ["lightgbm", "forest", "linear", LinearSVC()], ids=str)
@pytest.mark.parametrize("labels", [["low", "high"], ["low", "middle", "high"]])
def test_classes_with_text_labels(estimator, labels):
    X, y = bodies()
    y = list(pd.qcut(y, len(labels), labels=labels))
    engineer = FeatureEngineer(columns=BODY, estimator=estimator).fit(X, y)
    assert sorted(engineer.feature_set_.run_["classes"]) == sorted(labels)
    assert any("ht" in formula and "wt" in formula for formula in formulas(engineer))


@pytest.mark.parametrize("estimator", ["lightgbm", "linear"])
def test_a_shuffled_target_keeps_nothing(estimator):
    X, y = bodies()
    for seed in range(4):
        shuffled = np.random.default_rng(seed).permutation(y)
        engineer = FeatureEngineer(columns=BODY, estimator=estimator).fit(X, shuffled)
        assert engineer.features_.empty and engineer.feature_set_.run_["refusal"]
    pd.testing.assert_frame_equal(engineer.transform(X), X)


def test_unknown_columns_give_nothing_unless_the_floor_is_lowered():
    X, y = bodies()
    bare = X[["pulse", "wt", "ht"]].to_numpy() + 0.123
    engineer = FeatureEngineer().fit(bare, y)
    assert engineer.features_.empty and engineer.study_.record.undescribed[-1] == "x0"
    lowered = FeatureEngineer(min_grade="unverified").fit(bare, y)
    assert set(lowered.features_.grade) == {"unverified"}


def test_arrays_take_their_columns_by_position():
    X, y = bodies()
    engineer = FeatureEngineer(columns=list(NUMERIC.values())).fit(X[list(NUMERIC)].to_numpy(), y)
    assert engineer.features_.concept[0] == "BodyMassIndex"


@pytest.mark.parametrize("estimator", ["lightgbm", "linear"])
def test_nothing_reaches_the_model_without_a_verdict(monkeypatch, estimator):
    accepted, scored = set(), set()
    judge, design = Discriminator.judge, Validator.design

    def spy_judge(self, nodes):
        verdicts = judge(self, nodes)
        accepted.update(verdict.formula for verdict in verdicts if verdict.accepted)
        return verdicts

    def spy_design(self, nodes, rows):
        assert accepted.issuperset(nodes)
        scored.update(nodes)
        return design(self, nodes, rows)

    monkeypatch.setattr(Discriminator, "judge", spy_judge)
    monkeypatch.setattr(Validator, "design", spy_design)
    FeatureEngineer(columns=BODY, estimator=estimator).fit(*bodies())
    assert scored


def test_a_folds_ranking_ignores_the_targets_of_its_test_rows():
    X, y = bodies()
    train, test = np.arange(400), np.arange(400, 600)

    def scores(target):
        engineer = FeatureEngineer(columns=BODY, cv=[(train, test)]).fit(X, target)
        return engineer.candidates_[["formula", "estimate", "score"]]

    pd.testing.assert_frame_equal(scores(y), scores(y.where(y.index < 400, -y)))


@pytest.mark.parametrize(
    ("name", "words", "most", "task"),
    [
        ("claim_count", "", 4, "regression"),
        ("y", "Number of visits in the next year", 4, "regression"),
        ("claim_count", "", 1, "classification"),
        ("stage", "", 4, "classification"),
    ],
)
def test_a_target_that_counts_is_not_taken_for_classes(name, words, most, task):
    X, risk = bodies(200)
    y = (risk // 4).clip(0, most).astype(int).rename(name)
    engineer = FeatureEngineer(columns=BODY | {name: words}, estimator="linear").fit(X, y)
    assert engineer.feature_set_.run_["task"] == task


def test_protected_columns_are_refused_until_allowed():
    X, y = bodies()
    X["sex"] = np.random.default_rng(3).choice(["male", "female"], len(X))
    y = y + 0.5 * X.age * (X.sex == "male")
    engineer = FeatureEngineer(columns=BODY, estimator="linear").fit(X, y)
    assert not any("sex" in formula for formula in formulas(engineer))
    assert "protected-attribute" in set(engineer.candidates_.rule)
    assert "sex" in str(formulas(engineer.set_params(allow=["sex"]).fit(X, y)))


def test_a_proxy_over_the_limit_is_withheld():
    X, y = bodies()
    X["sex"] = np.where(X.wt / X.ht**2 > 0.0028, "male", "female")
    engineer = FeatureEngineer(columns=BODY, max_association=0.5).fit(X, y)
    assert "BodyMassIndex" not in set(engineer.features_.concept)
    assert engineer.candidates_.reason.str.contains("tracks sex").any()


def test_a_leak_of_three_columns_is_withheld_until_allowed():
    X, _ = bodies()
    y = X.wt / (X.ht / 100) ** 2
    engineer = FeatureEngineer(columns=BODY).fit(X, y)
    assert engineer.feature_set_.run_["leaks"]
    assert not any("wt" in formula or "ht" in formula for formula in formulas(engineer))
    assert engineer.set_params(allow="leaks").fit(X, y).features_.concept[0] == "BodyMassIndex"


def test_required_formulas_and_banned_operators():
    X, y = bodies()
    engineer = FeatureEngineer(columns=BODY, require=["pulse / age"], ban=["**"]).fit(X, y)
    assert formulas(engineer)[0] == "pulse / age"
    assert not any("**" in formula for formula in formulas(engineer))
    with pytest.raises(kgfe.KgfeError, match="required but rejected"):
        engineer.set_params(require="wt + ht").fit(X, y)


def test_a_heavy_tail_is_clipped_for_a_linear_model():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"debt": rng.uniform(1e3, 9e4, 2000), "income": rng.uniform(2e4, 9e4, 2000)})
    y = X.debt / X.income + rng.normal(0, 0.1, 2000)
    X.loc[:3, "income"] = 5.0
    columns = {"debt": "Total debt, in EUR", "income": "Income, in EUR per year"}
    engineer = FeatureEngineer(columns=columns, estimator="linear").fit(X, y)
    assert formulas(engineer)[0].startswith(("clip(debt / income", "curve(debt / income"))
    assert engineer.transform(X).iloc[:, 2].max() < 10


@pytest.mark.parametrize("estimator", ["lightgbm", "linear"])
def test_n_jobs_changes_nothing(estimator):
    one, two = (
        FeatureEngineer(columns=BODY, estimator=estimator, n_jobs=n).fit(*bodies()) for n in (1, 2)
    )
    pd.testing.assert_frame_equal(one.features_, two.features_)
    pd.testing.assert_frame_equal(one.candidates_, two.candidates_)


def test_another_process_finds_the_same_with_no_main_guard(fitted, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import kgfe, planted\n"
        "engineer = kgfe.FeatureEngineer(columns=planted.BODY).fit(*planted.bodies())\n"
        "print(*engineer.candidates_.formula, sep='\\n')"
    )
    env = os.environ | {"PYTHONPATH": os.path.dirname(__file__), "PYTHONHASHSEED": "7"}
    ran = subprocess.run([sys.executable, script], env=env, capture_output=True, text=True)
    assert (ran.stderr, ran.stdout.splitlines()) == ("", fitted.candidates_.formula.tolist())


@pytest.mark.parametrize("cv", [None, GroupKFold(3), TimeSeriesSplit(2)], ids=str)
def test_groups_and_splitters_hold_at_every_stage(monkeypatch, cv):
    X, y = bodies()
    groups, seen, split = np.arange(len(X)) // 5, [], Splitter.split
    monkeypatch.setattr(Splitter, "split", lambda *args: seen.append(split(*args)) or seen[-1])
    ordered = isinstance(cv, TimeSeriesSplit)
    FeatureEngineer(columns=BODY, cv=cv).fit(X, y, groups=None if ordered else groups)
    assert len(seen) > 2
    for train, test in (fold for folds in seen for fold in folds):
        assert train.max() < test.min() if ordered else not {*groups[train]} & {*groups[test]}


def test_weights_decide_which_rows_count():
    X, y = bodies(1200)
    other = X.index >= 600
    y = y.where(~other, 9 * np.sin(X.pulse * X.age / 900))
    engineer = FeatureEngineer(columns=BODY)
    first = engineer.fit(X, y, sample_weight=np.where(other, 1e-3, 1)).features_
    second = engineer.fit(X, y, sample_weight=np.where(other, 1, 1e-3)).features_
    assert (first.concept[0], second.formula[0]) == ("BodyMassIndex", "age * pulse")


def test_odd_frames_are_matched_by_position_and_left_alone(fitted):
    X, y = bodies()
    X = X.astype({"age": "Int8", "wt": "float64[pyarrow]"}).set_axis([7] * len(X))
    before = X.copy()
    engineer = FeatureEngineer(columns=BODY).fit(X, y.tolist())
    assert formulas(engineer) == formulas(fitted)
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize("estimator", ["lightgbm", "forest", "linear"])
def test_awkward_columns_and_rare_classes(estimator):
    X, y = bodies(300)
    X = X.rename(columns={"wt": "体重 (kg)", "ht": "log", "age": 0, "pulse": "a,b"})
    X = X.assign(empty=np.nan, same=1.0, wild=np.inf, flag=pd.array([True, None] * 150))
    labels = np.where(X.index < 2, "rare", np.where(y > 6, "high", "low"))
    engineer = FeatureEngineer(estimator=estimator, min_grade="unverified").fit(X, labels)
    new = engineer.transform(X).iloc[:, X.shape[1] :]
    assert new.shape[1] and not np.isinf(new.select_dtypes("number")).any(axis=None)


def test_polars_in_polars_out(fitted):
    X, y = bodies()
    engineer = FeatureEngineer(columns=BODY).fit(pl.from_pandas(X), pl.from_pandas(y))
    assert engineer.transform(pl.from_pandas(X)).columns == list(fitted.get_feature_names_out())


def test_a_thousand_columns_stay_within_the_budget():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(1, 2, (200, 1000))).add_prefix("v")
    y = X.v3 * X.v7 + rng.normal(0, 0.1, 200)
    engineer = FeatureEngineer(min_grade="unverified", cv=2).fit(X, y)
    assert "v3 * v7" in {*engineer.candidates_.formula} and len(engineer.candidates_) < 6000


def test_it_is_quiet_and_leaves_globals_alone(capfd):
    def state():
        root = logging.getLogger()
        return np.random.get_state()[1].tolist(), root.handlers[:], sys.getswitchinterval()

    before = state()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for estimator in ("lightgbm", "linear", "forest"):
            FeatureEngineer(columns=BODY, estimator=estimator).fit(*bodies(200))
    assert capfd.readouterr() == ("", "") and state() == before


def test_a_time_budget_keeps_what_was_validated():
    engineer = FeatureEngineer(columns=BODY, time_budget=1e-6).fit(*bodies())
    assert engineer.feature_set_.run_["cut_short"]
    assert engineer.features_.concept[0] == "BodyMassIndex"


def test_ctrl_c_keeps_the_best_so_far_and_no_process():
    control, sent = Control(), threading.Lock()

    def interrupt(stage, share):
        if stage == "Searching" and sent.acquire(blocking=False):
            os.kill(os.getpid(), 2)
            control.stop.wait(10)

    control.progress = interrupt
    engineer = FeatureEngineer(columns=BODY)
    with pytest.raises(KeyboardInterrupt):
        engineer.fit_under(control, *bodies())
    assert engineer.features_.concept[0] == "BodyMassIndex" and reasoner.pid() is None


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [
        ({}, [np.nan] * 3 + [1.0] * 597, "3 of 600 rows"),
        ({}, [1] * 600, "1 class"),
        ({}, [1, 2], "2 values"),
        ({}, [f"id{row}" for row in range(600)], "600 classes"),
        ({"columns": {"wtt": "Weight"}}, None, "Did you mean 'wt'"),
        ({"estimator": "lgbm"}, None, "lightgbm"),
        ({"estimator": LinearSVC(), "task": "regression"}, None, "does not fit"),
        ({"scoring": "auc"}, None, "mae"),
        ({"agents": "kraf"}, None, "Did you mean 'kraft'"),
        ({"min_grade": "good"}, None, "no grade"),
        ({"max_features": 0}, None, "max_features"),
        ({"ban": ["logg"]}, None, "Did you mean 'log'"),
        ({"require": {"load": "wt * pulse"}}, None, "list of formulas"),
        ({}, "risk", "not the name 'risk'"),
        ({}, np.ones(600, dtype=[("died", bool), ("days", float)]), "not died and days"),
        ({"task": "regression"}, ["Low", "High"] * 300, "'Low' is no number"),
        ({"time": "age", "cv": KFold()}, None, "not both"),
    ],
)
def test_bad_input_names_its_cause(settings, y, message):
    X, risk = bodies()
    with pytest.raises(ValueError, match=message) as caught:
        FeatureEngineer(**settings).fit(X, risk if y is None else y)
    assert isinstance(caught.value, kgfe.KgfeError)


def test_pipeline_grid_search_clone_and_set_output():
    X, y = bodies()
    X = X[list(NUMERIC)]
    pipeline = make_pipeline(FeatureEngineer(columns=NUMERIC, estimator="linear"), Ridge())
    search = GridSearchCV(clone(pipeline), {"featureengineer__max_features": [1, 8]}, cv=2)
    assert search.fit(X, y).best_score_ > LinearRegression().fit(X, y).score(X, y) + 0.2
    engineer = search.best_estimator_[0].set_output(transform="pandas")
    out = engineer.transform(X[X.columns[::-1]])
    assert list(out) == list(engineer.get_feature_names_out()) and out.wt.equals(X.wt)


def test_the_users_own_estimators():
    X, y = bodies()
    encode = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")),
        remainder="passthrough",
    )
    for estimator in (make_pipeline(encode, Ridge()), KNeighborsRegressor()):
        engineer = FeatureEngineer(columns=BODY, estimator=estimator, scoring="r2").fit(X, y)
        gain = engineer.feature_set_.run_["gain"]
        assert gain["before"] < gain["after"] <= 1


def test_a_pickle_transforms_alike_and_holds_no_rows(fitted):
    X, _ = bodies()
    pickled = pickle.dumps(fitted)
    pd.testing.assert_frame_equal(pickle.loads(pickled).transform(X), fitted.transform(X))
    assert X.wt[:3].to_numpy().tobytes() not in pickled
    assert pickle.loads(pickled).study_.dataset is None


def test_a_dask_cluster_gives_the_same_features_and_values(fitted):
    import dask.dataframe as dd
    from distributed import Client, LocalCluster, get_task_stream

    X, y = bodies()
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster):
        frame = dd.from_pandas(X, npartitions=3)
        with get_task_stream() as stream:
            engineer = FeatureEngineer(columns=BODY).fit(frame, dd.from_pandas(y, npartitions=2))
        values = engineer.transform(frame).compute()
    assert any("predict" in str(task["key"]) for task in stream.data)
    pd.testing.assert_frame_equal(engineer.features_, fitted.features_)
    pd.testing.assert_frame_equal(values, fitted.transform(X), check_dtype=False)


def exemptions(engineer):
    reason = "Folds and the least size of a table or a group count rows, so a weight is no repeat."
    exempt = {"check_sample_weight_equivalence_on_dense_data": reason}
    return exempt if engineer.min_grade == "unverified" else {}


@parametrize_with_checks(
    [FeatureEngineer(), FeatureEngineer(min_grade="unverified")], expected_failed_checks=exemptions
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
