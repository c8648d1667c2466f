"""Step 1: a file or a sample, how to read it, and what to predict."""

from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from flask import Blueprint, Response, current_app, g, request

from kgfe.app import project, uploads
from kgfe.app.pages import navigation
from kgfe.app.pages.download_page import sent
from kgfe.app.pages.navigation import admitted, bench, chosen, draw, go, shown, tell
from kgfe.app.pages.reading_form import answers_of, options_of
from kgfe.app.related_upload import RelatedUpload
from kgfe.app.table_setup import ROLES
from kgfe.app.visitors import Waiting
from kgfe.app.workbench import Workbench
from kgfe.engine.objective import LOSSES
from kgfe.engine.target import TASKS
from kgfe.errors import InputError
from kgfe.knowledge.grounding import read_entries
from kgfe.samples import SAMPLES, WITH_HISTORY, Sample, load_sample
from kgfe.tables.reading import Reading, name_key

page = Blueprint("table", __name__)


@page.get("/")
def show() -> str:
    waiting, setup, preview = g.visitor and g.visitor.waiting, bench().setup, bench().preview
    return draw(
        "table",
        waiting=waiting and waiting.path.name,
        asked=getattr(g.get("error"), "options", ()),
        file=_file(),
        choices=setup and setup.choices | g.get("choices", {}),
        earlier=g.visitor.earlier if g.visitor else [],
        samples=_samples(),
        names=list(preview.columns),
        losses={name: name.capitalize() for name in LOSSES} | {"auto": "Let kgfe decide"},
    )


@page.post("/table/upload")
def upload() -> Response:
    return _receive(uploads.keep(request.files.get("file"), admitted().folder))


@page.post("/table/read")
def read_again() -> Response:
    if (file := _file()) is None:
        raise InputError("Choose a file first.")
    if request.form.get("file", file.path.parent.name) != file.path.parent.name:
        navigation.refuse_stale_form()
    g.visitor.waiting = Waiting(file.path, answers := _answered(file.answers))
    g.visitor.open(Workbench.of(file.path, options_of(answers)))
    return go("table")


@page.post("/table/earlier")
def turn_to_earlier() -> Response:
    """Show an earlier table. The form's stamp has already made it the current one."""
    return go("table")


@page.post("/table/discard")
def discard() -> Response:
    for each in list(g.visitor.earlier) if g.visitor else ():
        if request.form["discarded"] in each.shown:
            each.close()
            g.visitor.earlier = [other for other in g.visitor.earlier if other is not each]
    return go("table")


@page.post("/table/cancel")
def cancel() -> Response:
    if g.visitor:
        g.visitor.waiting = None
    return go("table")


@page.post("/table/sample")
def sample() -> Response:
    table = _samples()[name := chosen("sample", _samples())]
    table.frame.to_csv(path := uploads.new_path(admitted().folder, f"{name}.csv"), index=False)
    said = {key: getattr(table, key) for key in ("target", "description", "time", "horizon")}
    related = tuple(_sample_upload(name, **each) for name, each in table.related.items())
    return _receive(path, columns=read_entries(table.columns), related=related, **said)


@page.post("/table/target")
def set_target() -> Response:
    """Changes only what was changed on the page that sent it."""
    page, form = shown(), request.form
    names = {str(at): name for at, name in enumerate(page.names)}
    typed = {key: names.get(form.get(key, "")) for key in ROLES}
    said: dict[str, Any] = {
        key: name and page.names[name] for key, name in typed.items() if name != page.choices[key]
    }
    words = {"task": chosen("task", TASKS, "auto"), "description": form.get("description", "")}
    words["loss"] = chosen("loss", LOSSES, "auto")
    said |= {key: text.strip() for key, text in words.items() if text != page.choices[key]}
    ticked = {names[at] for at in form.getlist("drop") if at in names}
    flipped = {page.names[name]: name in ticked for name in ticked ^ set(page.choices["drop"])}
    dropped = bench().current.drop
    said["drop"] = tuple(name for name in bench().preview if flipped.get(name, name in dropped))
    g.choices = said
    if typed["target"] is None:
        raise InputError("Choose the column to predict.")
    if said.get("groups") or said.get("time"):
        said = said | {"shuffled": False}
    bench().change(**said)
    return go("related" if "related" in form else "columns")


@page.get("/table/project")
def save_project() -> Response:
    if bench().setup is None:
        raise InputError("There is nothing to save yet.")
    return sent(project.save(bench(), g.visitor.folder))


@page.post("/table/project")
def open_project() -> Response:
    visitor = admitted()
    path = uploads.keep(request.files.get("file"), visitor.folder, f"project{project.ENDING}")
    visitor.turn_to(project.reopen(path, visitor.folder))
    return go("search" if visitor.bench.runs else "table")


@page.post("/table/forget")
def forget() -> Response:
    if g.visitor:
        current_app.extensions["visitors"].dismiss(g.visitor)
    return go("table")


@cache
def _samples() -> dict[str, Sample]:
    return {name: load_sample(name) for name in SAMPLES | WITH_HISTORY}


def _sample_upload(
    name: str, data: pd.DataFrame, on: str, time: str, columns: Any
) -> RelatedUpload:
    data.to_parquet(path := uploads.new_path(g.visitor.folder, f"{name}.parquet"))
    return RelatedUpload(name, path, Reading(), {on: on}, time, columns=read_entries(columns))


def _receive(path: Path, **said: Any) -> Response:
    """Open an upload or, if the same file came before, return to the work on it."""
    for each in g.visitor.benches:
        if each.setup and uploads.same(each.setup.path, path):
            g.visitor.turn_to(each)
            return go("table")
    g.visitor.waiting = Waiting(path, answers_of(Reading()))
    g.visitor.open(Workbench.of(path, Reading(), **said))
    return go("table")


def _file() -> Waiting | None:
    """The file that the form on how to read it is about."""
    if g.visitor and g.visitor.waiting:
        return g.visitor.waiting
    setup = bench().setup
    return Waiting(setup.path, answers_of(setup.options)) if setup else None


def _answered(now: dict[str, str]) -> dict[str, str]:
    """Update the reading options `now` from the form. A change of sheet resets most of them."""
    form = request.form
    was = {key: form.get(f"was.{key}", text) for key, text in now.items()}
    changed = {key: form[key] for key in now if form.get(key, was[key]) != was[key]}
    sheet = changed.get("sheet", was["sheet"])
    if name_key(sheet) == name_key(now["sheet"]):
        return now | changed
    if name_key(sheet) == name_key(was["sheet"]) or (g.visitor.waiting and not was["sheet"]):
        return was | changed  # an older page about that sheet, or the first choice of one
    answers = answers_of(Reading()) | {"missing": was["missing"]} | changed | {"totals": ""}
    if answers != was | changed:
        tell("Your answers on how to read the other sheet were not applied to this one.")
    return answers
