"""Step 5: the raw columns and every set, across models and metrics."""

import math
from dataclasses import dataclass
from functools import partial

import pandas as pd
from flask import Blueprint, Response, request

from kgfe.app.pages.navigation import bench, draw, go, under_way
from kgfe.app.pages.search_page import MODELS
from kgfe.errors import InputError
from kgfe.report import phrases
from kgfe.report.text_table import Grid
from kgfe.scoring.metrics import metrics_for
from kgfe.search.control import Control

RAW = "Raw columns"
LEFT, RIGHT = 1, 99
"""The ends of the bars' scale, in percent of the width."""

page = Blueprint("compare", __name__, url_prefix="/compare")


@page.get("")
def show() -> str:
    of, parts = bench().comparison or (None, {})
    found = pd.concat(parts.values(), ignore_index=True) if parts else None
    by_metric = () if found is None else found.groupby("metric", sort=False)
    metrics = list(metrics_for(bench().current.outcome))
    review = bench().draft.review
    ticked = [*metrics[:2], review.metric.name, "lightgbm", "linear", review.model.name]
    return draw(
        "compare",
        results=bench().results(),
        any_features=len(_sets()) > 1,
        rows=len(review.dataset.target),
        models=MODELS,
        metrics={name: phrases.metric(name) for name in metrics},
        ticked=ticked if found is None else [*found["model"], *found["metric"]],
        charts=[chart(str(metric), rows) for metric, rows in by_metric],
        figures=None if found is None else _figures(found),
        stale=of != _subject(),
    )


@page.post("/start")
def start() -> Response:
    if under_way("compare"):
        return go("compare")
    known, form = metrics_for(bench().current.outcome), request.form
    models = [name for name in MODELS if name in form.getlist("model")]
    metrics = [name for name in known if name in form.getlist("metric")]
    if not (models and metrics):
        raise InputError("Tick at least one model and one metric.")
    review, sets = bench().draft.review, _sets()
    workbench, subject = bench(), _subject()
    of, earlier = workbench.comparison or (None, {})
    parts = {
        model: part
        for model, part in earlier.items()
        if of == subject and model in models and set(part["metric"]) == set(metrics)
    }

    def score(model: str, control: Control) -> None:
        rows = []
        for done, (title, formulas) in enumerate(sets.items()):
            if control.stopped():
                return
            control.progress(title, done / len(sets))
            rows.append(review.compare({title: formulas}, [model], metrics))
        parts[model] = pd.concat(rows)
        workbench.comparison = subject, {name: parts[name] for name in models if name in parts}

    bench().start("compare", {MODELS[model]: partial(score, model) for model in models})
    bench().forms["compare"] = form.copy()
    return go("compare")


def _sets() -> dict[str, list[str]]:
    results = bench().results().values()
    return {RAW: []} | {each.title: each.formulas for each in results if each.features}


def _subject() -> object:
    """Return what a comparison depends on, to tell when it is out of date."""
    return bench().draft.review, _sets()


def _figures(found: pd.DataFrame) -> Grid:
    metrics = list(dict.fromkeys(found["metric"]))
    rows = [
        (MODELS[model] * (title == RAW), title, *map(phrases.number, own["value"]))
        for (model, title), own in found.groupby(["model", "set"], sort=False)
    ]
    return Grid(["Model", "Set", *map(phrases.metric, metrics)], "wt" + "n" * len(metrics), rows)


@dataclass(frozen=True)
class Bar:
    label: str
    shade: int
    x: float
    width: float
    whisker: tuple[float, float]
    text: str


@dataclass(frozen=True)
class Chart:
    title: str
    zero: float
    bars: dict[str, list[Bar]]
    """Under the heading of each model."""


def chart(metric: str, rows: pd.DataFrame) -> Chart:
    """Lay out the bars of one metric of `Review.compare`, with the raw columns at zero."""
    reach = rows["standard_error"].replace(math.inf, 0).fillna(0)
    rows = rows.assign(low=rows["gain"] - reach, high=rows["gain"] + reach)
    least, most = min(rows["low"].min(), 0), max(rows["high"].max(), 0)

    def x(gain: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (gain - least) / (most - least or 1), 1)

    bars: dict[str, list[Bar]] = {}
    for model, own in rows.groupby("model", sort=False):
        raw, *others = own.to_dict("records")
        heading = f"{MODELS[str(model)]}: {phrases.number(raw['value'])} on raw columns"
        bars[heading] = []
        for shade, row in enumerate(others):
            start, end = sorted([x(0), x(row["gain"])])
            whisker = x(row["low"]), x(row["high"])
            error = row["standard_error"] if math.isfinite(row["standard_error"]) else None
            text = phrases.gain({"percent": row["gain"], "standard_error": error})
            bars[heading].append(Bar(row["set"], shade, start, end - start, whisker, text))
    return Chart(phrases.metric(metric), x(0), bars)
