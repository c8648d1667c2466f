"""What all the steps share: their order, their frame, and the progress of long work."""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from flask import Blueprint, Response, current_app, g, make_response, redirect, request
from werkzeug.datastructures import MultiDict

from kgfe.app import uploads
from kgfe.app.visitors import Visitor
from kgfe.app.workbench import Shown, Workbench
from kgfe.errors import InputError
from kgfe.report import phrases, plots, related_summary, shape_tables, tables
from kgfe.report.glossary import terms
from kgfe.report.templating import render

STEPS = {
    "table": "Table",
    "columns": "Columns",
    "search": "Search",
    "build": "Build by hand",
    "compare": "Compare",
    "download": "Download",
}
PAGES = STEPS | {"related": "Related tables", "audit": "Audit"}
OPEN = ("table", "audit")
"""The pages that need no table."""
GRADES = {
    "unverified": "Unverified: unknown columns too",
    "sound": "Sound: breaks no rule",
    "coherent": "Coherent: has a named unit",
    "named": "Named: a known concept",
}

page = Blueprint("layout", __name__)


def bench() -> Workbench:
    return g.bench


def admitted() -> Visitor:
    """Return the visitor, who is admitted only at the first upload."""
    if g.visitor is None:
        g.visitor = g.locked = current_app.extensions["visitors"].admit()
    return g.visitor


def draw(step: str, summaries: Iterable[dict[str, Any]] = (), **values: Any) -> str:
    """Render a step, with the glossary for `summaries`. `sent` is the form that failed, if any."""
    notices: list[str] = []
    if visitor := g.get("visitor"):
        notices, visitor.notices = visitor.notices, []
    shared = {
        "steps": STEPS,
        "pages": PAGES,
        "grades": GRADES,
        "step": step,
        "bench": g.get("bench") or Workbench(),
        "working": g.get("working"),
        "problem": g.get("problem"),
        "notices": notices,
        "sent": request.form if "error" in g and step in PAGES else MultiDict(),
        "terms": terms(summaries),
        "max_bytes": uploads.MAX_BYTES,
        "too_large": uploads.too_large(),
    }
    helpers = {"phrases": phrases, "pictures": plots, "tables": tables}
    helpers |= {"related_summary": related_summary, "shape_tables": shape_tables}
    return render(f"app/{step}.html", "kgfe.app", **(shared | helpers | values))


def tell(words: str) -> None:
    """Show a notice on the next page."""
    g.visitor.notices.append(words)


def go(step: str, anchor: str = "") -> Response:
    path = "/" if step == "table" else f"/{step}"
    return make_response(redirect(f"{path}#{anchor}" if anchor else path, 303))


def chosen(name: str, choices: Sequence[str] | dict[str, Any], default: str | None = None) -> str:
    """Return a form field that must be one of `choices`, so that it cannot name a file."""
    if (value := request.values.get(name, default)) is None or value not in choices:
        raise InputError(f"For {name}, choose one of {', '.join(choices)}.")
    return value


def whole_number(text: str, label: str, least: int = 0) -> int | None:
    if not (text := text.strip()):
        return None
    if not (text.isdecimal() and len(text) < 11 and int(text) >= least):
        raise InputError(f"“{label}” takes a whole number of {least} or more, not {text[:20]!r}.")
    return int(text)


def shown() -> Shown:
    """What the page that sent this form showed, which may be older than the setup."""
    if (page := bench().shown.get(request.form.get("stamp", ""))) is None:
        refuse_stale_form()
    return page


def column(field: str) -> str | None:
    """The present name of the column that a form's field gives by position."""
    by_position = {str(at): name for at, name in enumerate(shown().names.values())}
    return by_position.get(request.form.get(field, ""))


def refuse_stale_form() -> NoReturn:
    request.form = MultiDict()  # type: ignore[assignment]
    raise InputError("That page was about a table that is gone, so nothing was changed.")


def under_way(step: str) -> bool:
    """Whether this form has started the work that is running, as on a double click."""
    job = bench().job
    return bool(job and job.running and job.page == step and bench().forms[step] == request.form)


@page.get("/report.css")
def report_style() -> Response:
    return Response(render("style.css"), mimetype="text/css")


@page.get("/progress")
def progress() -> dict[str, object]:
    job = bench().job
    return job.progress() if job else {"running": False}


@page.post("/stop")
def stop() -> Response:
    if job := bench().job:
        job.stop.set()
    return go(job.page if job else "table")
