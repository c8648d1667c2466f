"""Step 1: a file or a sample, how to read it, and what to predict."""

import csv
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from flask import Blueprint, current_app, g, request
from flask.typing import ResponseReturnValue

from kgfe.app import uploads
from kgfe.app.messages import options_named
from kgfe.app.pages.layout import bench, chosen, draw, go, refuse_stale_form, whole_number
from kgfe.app.visitors import Visitor
from kgfe.app.workbench import Workbench
from kgfe.errors import InputError
from kgfe.knowledge.grounding import read_entries
from kgfe.samples import SAMPLES, Sample, load_sample
from kgfe.scoring.target import TASKS
from kgfe.tables.reading import Reading

SWITCHES = {"yes": True, "no": False}
LISTS = ("names", "missing", "text")

page = Blueprint("table", __name__)


@page.get("/")
def show() -> str:
    waiting, setup = g.visitor and g.visitor.waiting, bench().setup
    options = setup.options if setup and not waiting else Reading()
    preview = bench().preview
    return draw(
        "table",
        waiting=waiting and waiting.name,
        asked=options_named(g.get("error")),
        options=_fields(options),
        samples=_samples(),
        names=list(preview.columns),
        positions=_positions(),
        rows=preview.astype(str).mask(preview.isna(), "").to_numpy().tolist(),
    )


@page.post("/table/upload")
def upload() -> ResponseReturnValue:
    visitor = _visitor()
    visitor.waiting = uploads.keep(request.files.get("file"), visitor.folder)
    return _open(visitor.waiting, Reading())


@page.post("/table/read")
def read_again() -> ResponseReturnValue:
    setup = bench().setup
    if not (path := (g.visitor and g.visitor.waiting) or (setup and setup.path)):
        raise InputError("Choose a file first.")
    return _open(path, _options())


@page.post("/table/cancel")
def cancel() -> ResponseReturnValue:
    if g.visitor:
        g.visitor.waiting = None
    return go("table")


@page.post("/table/sample")
def sample() -> ResponseReturnValue:
    table = _samples()[name := chosen("sample", SAMPLES)]
    table.frame.to_csv(path := uploads.new_path(_visitor().folder, f"{name}.csv"), index=False)
    said = {"target": table.target, "description": table.description}
    return _open(path, Reading(), columns=read_entries(table.columns), **said)


@page.post("/table/target")
def set_target() -> ResponseReturnValue:
    refuse_stale_form()
    names, form = _positions(), request.form
    said = {key: names.get(form.get(key, "")) for key in ("target", "groups", "time", "weights")}
    if said["target"] is None:
        raise InputError("Choose the column to predict.")
    bench().change(
        **said,
        task=chosen("task", TASKS, "auto"),
        drop=tuple(names[at] for at in form.getlist("drop") if at in names),
        description=form.get("description", "").strip(),
    )
    return go("columns")


@page.post("/table/forget")
def forget() -> ResponseReturnValue:
    if g.visitor:
        current_app.extensions["visitors"].dismiss(g.visitor)
    return go("table")


@cache
def _samples() -> dict[str, Sample]:
    return {name: load_sample(name) for name in SAMPLES}


def _positions() -> dict[str, str]:
    return {str(at): name for at, name in enumerate(bench().preview)}


def _visitor() -> Visitor:
    """A browser gets a place only once it has a table to keep."""
    if g.visitor is None:
        g.visitor = g.locked = current_app.extensions["visitors"].admit()
        g.visitor.lock.acquire()
    return g.visitor


def _open(path: Path, options: Reading, **said: Any) -> ResponseReturnValue:
    """The work so far stays, unless the new table can be read."""
    opened, old = Workbench.of(path, options, **said), bench().setup
    if old and old.path == path and list(opened.preview) == list(bench().preview):
        opened.setup, opened.by_hand = replace(old, options=options), bench().by_hand
    if opened.ready:
        opened.current.check()
    bench().close()
    g.visitor.bench, g.visitor.waiting = opened, None
    return go("table")


def _options() -> Reading:
    form = request.form
    texts = {key: form.get(key) or None for key in ("separator", "decimal", "encoding", "sheet")}
    switches = {key: SWITCHES.get(form.get(key, "")) for key in ("header", "dayfirst", "totals")}
    lists = {key: _words(form.get(key, "")) for key in LISTS}
    given: dict[str, Any] = {**texts, **switches, **lists}
    return Reading(**given, skip=whole_number("skip", "Lines to skip"))


def _words(text: str) -> tuple[str, ...]:
    """Between commas. A word with a comma in it stands in double quotes."""
    words = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(filter(None, map(str.strip, words)))


def _fields(options: Reading) -> dict[str, str]:
    """`_options` in reverse."""

    def text(value: Any) -> str:
        if isinstance(value, tuple):
            return ", ".join(f'"{word}"' if "," in word else word for word in value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "" if value is None else {"\t": "tab", " ": "space"}.get(str(value), str(value))

    return {key: text(value) for key, value in vars(options).items()}
