"""Step 5: the raw columns and every set, across models and metrics."""

from functools import partial

import pandas as pd
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from kgfe.app import charts
from kgfe.app.pages.layout import bench, draw, go
from kgfe.errors import InputError
from kgfe.report import phrases
from kgfe.report.grid import Grid
from kgfe.scoring.metrics import metrics_for
from kgfe.search.control import Control

RAW = "Raw columns"

page = Blueprint("compare", __name__, url_prefix="/compare")


@page.get("")
def show() -> str:
    of, parts = bench().comparison or (None, [])
    found = pd.concat(parts, ignore_index=True) if parts and of == _subject() else None
    metrics = list(metrics_for(bench().current.outcome))
    review = bench().draft.review
    ticked = [*metrics[:2], review.metric.name, "lightgbm", "linear", review.model.name]
    return draw(
        "compare",
        results=bench().results(),
        any_features=len(_sets()) > 1,
        rows=review.facts["searched_rows"],
        models=charts.MODELS,
        metrics={name: phrases.metric(name) for name in metrics},
        ticked=ticked if found is None else [*found["model"], *found["metric"]],
        charts=[] if found is None else charts.charts(found),
        figures=None if found is None else _figures(found),
        geometry=charts,
    )


@page.post("/start")
def start() -> ResponseReturnValue:
    known, form = metrics_for(bench().current.outcome), request.form
    models = [name for name in charts.MODELS if name in form.getlist("model")]
    metrics = [name for name in known if name in form.getlist("metric")]
    if not (models and metrics):
        raise InputError("Tick at least one model and one metric.")
    review, sets = bench().draft.review, _sets()
    parts: list[pd.DataFrame] = []

    def score(model: str, control: Control) -> None:
        rows = []
        for done, (title, formulas) in enumerate(sets.items()):
            if control.stopped():
                return
            control.progress(title, done / len(sets))
            rows.append(review.compare({title: formulas}, [model], metrics))
        parts.append(pd.concat(rows))

    bench().start("compare", {charts.MODELS[model]: partial(score, model) for model in models})
    bench().comparison = _subject(), parts
    return go("compare")


def _sets() -> dict[str, list[str]]:
    results = bench().results().values()
    return {RAW: []} | {each.title: each.formulas for each in results if each.features}


def _subject() -> object:
    """What a comparison holds for."""
    return bench().draft.review, _sets()


def _figures(found: pd.DataFrame) -> Grid:
    metrics = list(dict.fromkeys(found["metric"]))
    rows = [
        (charts.MODELS[model] * (title == RAW), title, *map(phrases.number, own["value"]))
        for (model, title), own in found.groupby(["model", "set"], sort=False)
    ]
    return Grid(["Model", "Set", *map(phrases.metric, metrics)], "wt" + "n" * len(metrics), rows)
