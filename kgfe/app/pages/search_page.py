"""Step 3: run a line-up, and see what it found."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, request

from kgfe.app.feature_sets import TITLES, title_of
from kgfe.app.messages import in_words
from kgfe.app.pages.navigation import bench, chosen, column, draw, go, under_way, whole_number
from kgfe.discriminator.verdict import GRADES
from kgfe.errors import InputError
from kgfe.report import phrases
from kgfe.report.text_table import Grid
from kgfe.review.periods import span
from kgfe.scoring.metrics import metrics_for
from kgfe.search.lineup import bundled_lineups, load_lineup

MODELS = {"lightgbm": "LightGBM", "forest": "Random forest", "linear": "Linear model"}
CONTRAST, SCORECARD = "expansion", "scorecard"
MAX_LLMS = 8

page = Blueprint("search", __name__, url_prefix="/search")


@page.get("")
def show() -> str:
    setup, runs = bench().current, bench().runs
    latest = {run.lineup: key for key, run in runs.items()}.values()
    order = sorted(runs, key=lambda key: runs[key].result.enforced)[::-1]
    foremost = [key for key in order if key in (*latest, bench().base)]
    return draw(
        "search",
        lineups={name: title_of(name) for name in _lineups()},
        models=MODELS,
        metrics={name: phrases.metric(name) for name in metrics_for(setup.outcome)},
        protected=_protected(),
        names=list(bench().preview),
        split=_split(),
        summaries=[run.result.summary for run in runs.values()],
        fresh=any(run.setup == setup for run in runs.values()),
        runs=runs,
        foremost=foremost,
        earlier=[key for key in order if key not in foremost],
    )


@page.post("/start")
def start() -> Response:
    if under_way("search"):
        return go("search")
    lineup, settings = chosen("lineup", _lineups(), "default"), _settings()
    # Only names: a model's address and key come from the server's environment.
    llms = request.form.get("llms", "").replace(",", " ").split()
    if len(llms) > MAX_LLMS:
        raise InputError(f"The workbench asks up to {MAX_LLMS} language models in one search.")
    asked = {lineup: llms}
    if "contrast" in request.form:
        asked.setdefault(CONTRAST, [])
    _check(lineup, llms)
    tasks = {
        title_of(name): partial(bench().search, name, settings | {"llms": models})
        for name, models in asked.items()
    }
    bench().start("search", tasks)
    bench().forms["search"] = request.form.copy()
    return go("search")


@page.post("/split")
def change_split() -> Response:
    said = {"groups": column("groups"), "time": column("time")}
    setup = bench().current.changed(**said, shuffled="shuffled" in request.form)
    setup.check()
    _ = setup.session.dataset
    bench().adopt(setup)
    return go("search")


@page.post("/remove")
def remove() -> Response:
    bench().remove(request.form["set"])
    return go("search")


def _check(lineup: str, llms: list[str]) -> None:
    """Check that a line-up loads. Without models, it can fail only because it needs one."""
    try:
        load_lineup(lineup, llms)
    except InputError as error:
        if llms:
            raise
        words = f"{title_of(lineup)} needs a language model. Name a model with “Language models”."
        raise InputError(words) from error


def _split() -> tuple[str, Grid | None]:
    """How a search would split the rows, in words and fold by fold."""
    session = bench().current.session
    try:
        dataset = session.dataset
        folds = dataset.splitter.split(dataset.rows, session.fold_count)
    except InputError as error:
        return in_words(error), None
    words = phrases.split(len(folds), dataset.splitter.describe(), dataset.structure)
    clock = [dataset.table.frame[name] for name in dataset.structure.clock[:1]]
    rows = [
        (
            at,
            *(f"{len(part):,}" for part in fold),
            *(span(t.iloc[part]) for t in clock for part in fold),
        )
        for at, fold in enumerate(folds, 1)
    ]
    headers = ["Fold", "Training rows", "Test rows", *["Trained on", "Tested on"] * len(clock)]
    return words, Grid(headers, "wnn" + "tt" * len(clock), rows)


def _lineups() -> list[str]:
    names = bundled_lineups()
    return [name for name in dict.fromkeys([*TITLES, *names]) if name in names]


def _protected() -> list[str]:
    columns = bench().current.annotation.grounding.columns.values()
    return sorted({column.protected for column in columns if column.protected})


def _settings() -> dict[str, Any]:
    metrics, form = metrics_for(bench().current.outcome), request.form
    model = chosen("model", MODELS, "lightgbm")
    return {
        "estimator": "linear" if form.get("lineup") == SCORECARD else model,
        "scoring": chosen("metric", metrics, next(iter(metrics))),
        "min_grade": chosen("min_grade", GRADES, "sound"),
        "allow": [name for name in _protected() if name in form.getlist("allow")],
        "max_features": whole_number(form.get("max_features", ""), "Most features", 1),
        "time_budget": whole_number(form.get("time_budget", ""), "Time limit", 1),
        "random_state": whole_number(form.get("seed", ""), "Seed") or 0,
    }
