"""Related tables, the table's own earlier rows, and each row's cut-off."""

from contextlib import suppress
from typing import Any

from flask import Blueprint, Response, g, request

from kgfe.app import uploads
from kgfe.app.messages import without_controls
from kgfe.app.pages.navigation import bench, column, draw, go, refuse_stale_form
from kgfe.app.pages.reading_form import answers_of, options_of
from kgfe.app.related_upload import RelatedUpload
from kgfe.app.table_setup import MAX_RELATED
from kgfe.app.visitors import Waiting
from kgfe.diagnostics.joins import suggest_join
from kgfe.errors import InputError
from kgfe.knowledge.grounding import read_entries
from kgfe.knowledge.grounding.declarations import merged, revised
from kgfe.report import phrases
from kgfe.report.related_summary import join_words
from kgfe.report.text_table import Grid

KEYS = 2
"""How many pairs of key columns the form offers."""
ONE_SERIES = "all"
PREVIEW_ROWS = 4

page = Blueprint("related", __name__, url_prefix="/related")


@page.get("")
def show() -> str:
    setup, open_one, frame = bench().current, bench().joining, None
    with suppress(InputError):  # The page then asks how to read it.
        frame = open_one.frame if open_one else None
    links = setup.session.grounding.links
    return draw(
        "related",
        setup=setup,
        names=list(bench().preview),
        joined={
            each.name: (join_words(vars(links[each.name])), _read(each)) for each in setup.related
        },
        joining=open_one,
        cutoff=bench().suggested_cutoff or setup.time,
        theirs=None if frame is None else list(frame),
        preview=None if frame is None else frame.head(PREVIEW_ROWS),
        file=open_one and Waiting(open_one.path, answers_of(open_one.options)),
        asked=getattr(g.get("error"), "options", ()),
        keys=KEYS,
        one_series=ONE_SERIES,
    )


@page.post("/upload")
def upload() -> Response:
    if len(bench().current.related) >= MAX_RELATED:
        raise InputError(f"The workbench takes up to {MAX_RELATED} related tables.")
    return _suggest(RelatedUpload.of(uploads.keep(request.files.get("file"), g.visitor.folder)))


@page.post("/read")
def read_again() -> Response:
    table = _joining()
    answers = {key: request.form.get(key, was) for key, was in answers_of(table.options).items()}
    return _suggest(table.changed(options=options_of(answers)))


@page.post("/dictionary")
@without_controls()
def add_dictionary() -> Response:
    table, path = _joining(), uploads.keep(request.files.get("dictionary"), g.visitor.folder)
    added = read_entries(path, table.describable if table.long else table.frame.columns)
    bench().joining = table.changed(columns=merged(table.columns, added))
    return go("related")


@page.post("/join")
def join() -> Response:
    """Add the table that is open, or put it in the place of its earlier self."""
    setup, form = bench().current, request.form
    if bench().joining is None and any(_is_named(each) for each in setup.related):
        return go("related")  # a double click
    table = _joining()
    bench().joining = table = table.changed(**_join_of(table))
    bench().suggested_cutoff = cutoff = column("cutoff")
    others = [each for each in setup.related if each.path != table.path]
    if table.name in (each.name for each in others):
        raise InputError(f"Another related table is named {table.name!r}.")
    if table.time and not cutoff:
        raise InputError("Choose the cut-off: the time at which each row is predicted.")
    if not table.on and not table.time:
        raise InputError("Choose the key that both tables share.")
    if bool(form.get("item")) != bool(form.get("value")):
        raise InputError("A long table needs both the column of items and that of values.")
    bench().change(related=(*others, table), time=cutoff or setup.time)
    bench().joining = bench().suggested_cutoff = None
    return go("related")


@page.post("/edit")
def edit() -> Response:
    found = (each for each in bench().current.related if each.name == request.form["table"])
    bench().joining, bench().suggested_cutoff = next(found, None), None
    return go("related")


@page.post("/cancel")
def cancel() -> Response:
    bench().joining = bench().suggested_cutoff = None
    return go("related")


@page.post("/remove")
def remove() -> Response:
    related = bench().current.related
    bench().change(related=tuple(each for each in related if each.name != request.form["table"]))
    return go("related")


@page.post("/history")
def set_history() -> Response:
    history = request.form.get("history") == ONE_SERIES or column("history")
    time, horizon = column("time"), request.form.get("horizon", "").strip() or None
    if time is None and (history or horizon or any(each.time for each in bench().current.related)):
        raise InputError("Choose the cut-off: the time at which each row is predicted.")
    bench().change(time=time, history=history, horizon=horizon)
    return go("columns" if "next" in request.form else "related")


def _joining() -> RelatedUpload:
    table = bench().joining
    if table is None or not _is_named(table):
        refuse_stale_form()
    return table


def _is_named(table: RelatedUpload) -> bool:
    return request.form.get("file") == table.path.parent.name


def _suggest(table: RelatedUpload) -> Response:
    setup = bench().current
    bench().joining = table = table.changed(on={}, time=None, long=None)
    found = suggest_join(setup.training.frame.drop(columns=setup.target), table.frame, setup.time)
    bench().joining = table.changed(on=found.on, time=found.time, long=found.long)
    bench().suggested_cutoff = found.cutoff
    return go("related")


def _join_of(table: RelatedUpload) -> dict[str, Any]:
    """What the form says of a table. Its controls name the table's columns by position."""
    form, theirs = request.form, {str(at): name for at, name in enumerate(table.frame)}
    pairs = [(column(f"on.{at}"), theirs.get(form.get(f"key.{at}", ""))) for at in range(KEYS)]
    if any(bool(ours) != bool(other) for ours, other in pairs):
        raise InputError("Choose each key in both tables, or in neither.")
    item, value, time = (theirs.get(form.get(key, "")) for key in ("item", "value", "event_time"))
    columns = dict(table.columns)
    for at, name in enumerate(table.describable):
        entry = columns.pop(name, {})
        words = form.get(f"about.{at}", entry.get("description", "")).strip()
        if entry := revised(entry, description=words or None):
            columns[name] = entry
    return {
        "name": form.get("name", table.name).strip(),
        "on": {ours: other for ours, other in pairs if ours},
        "time": time,
        "long": (item, value) if item and value else None,
        "delay": form.get("delay", "").strip() or None,
        "all_known": "all_known" in form and not time,
        "columns": columns,
    }


def _read(table: RelatedUpload) -> Grid:
    """How the table's columns are read."""
    related = bench().current.session.grounding.related
    rows = [
        (name, each.description, each.role, phrases.unit(each.unit_text or ""), each.protected)
        for name, each in related.items()
        if name.startswith(f"{table.name}.")
    ]
    return Grid(["Column", "Description", "Role", "Unit", "Protected"], "ttwww", rows).compact()
