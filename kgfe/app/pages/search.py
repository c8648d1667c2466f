"""Step 3: run a line-up, and see what it found."""

from functools import partial
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from kgfe.app.charts import MODELS
from kgfe.app.pages.layout import bench, chosen, draw, go, whole_number
from kgfe.app.sets import TITLES, title_of
from kgfe.discriminator.verdict import GRADES
from kgfe.report import phrases
from kgfe.report.terms import terms
from kgfe.scoring.metrics import metrics_for
from kgfe.search.lineup import bundled_lineups, load_lineup

CONTRAST = "expansion"
MAX_LLMS = 8

page = Blueprint("search", __name__, url_prefix="/search")


@page.get("")
def show() -> str:
    setup, runs = bench().current, list(bench().runs.values())[::-1]
    return draw(
        "search",
        lineups={name: title_of(name) for name in _lineups()},
        models=MODELS,
        metrics={name: phrases.metric(name) for name in metrics_for(setup.outcome)},
        protected=_protected(),
        terms=terms(run.result.summary for run in runs),
        fresh=bool(bench().fresh()),
        runs=sorted(runs, key=lambda run: not run.result.feature_set.run_["enforced"]),
    )


@page.post("/start")
def start() -> ResponseReturnValue:
    lineup, settings = chosen("lineup", _lineups(), "default"), _settings()
    # Only names: a model's address and key come from the server's environment.
    llms = request.form.get("llms", "").replace(",", " ").split()[:MAX_LLMS]
    asked = {lineup: llms}
    if "contrast" in request.form:
        asked.setdefault(CONTRAST, [])
    for name, models in asked.items():
        load_lineup(name, models)
    tasks = {
        title_of(name): partial(bench().search, name, settings | {"llms": models})
        for name, models in asked.items()
    }
    bench().start("search", tasks)
    bench().forms["search"] = request.form.copy()
    return go("search")


def _lineups() -> list[str]:
    names = bundled_lineups()
    return [name for name in dict.fromkeys([*TITLES, *names]) if name in names]


def _protected() -> list[str]:
    columns = bench().current.annotation.grounding.columns.values()
    return sorted({column.protected for column in columns if column.protected})


def _settings() -> dict[str, Any]:
    metrics = metrics_for(bench().current.outcome)
    return {
        "estimator": chosen("model", MODELS, "lightgbm"),
        "scoring": chosen("metric", metrics, next(iter(metrics))),
        "min_grade": chosen("min_grade", GRADES, "sound"),
        "allow": [name for name in _protected() if name in request.form.getlist("allow")],
        "max_features": whole_number("max_features", "Most features"),
        "time_budget": whole_number("time_budget", "Time limit"),
        "random_state": whole_number("seed", "Seed") or 0,
    }
