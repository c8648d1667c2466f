"""An audit of features that were written elsewhere: a script, a query, a workbook or a list."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, g, request

from kgfe.app import uploads
from kgfe.app.messages import without_controls, without_folders
from kgfe.app.pages.download_page import REPORT_POLICY, attachment
from kgfe.app.pages.navigation import admitted, bench, chosen, draw, go
from kgfe.auditing import audit
from kgfe.discriminator.verdict import GRADES
from kgfe.errors import InputError
from kgfe.knowledge.grounding import read_entries
from kgfe.knowledge.grounding.declarations import merged

FORMS = ("html", "md", "json")
COLUMNS = ("target", "time")
"""The arguments of an audit that name a column."""

page = Blueprint("audit", __name__, url_prefix="/audit")


@page.get("")
def show() -> str:
    name, result, asked = (g.visitor and g.visitor.audit) or (None, None, {})
    return draw("audit", name=name, audit=result, asked=asked)


@page.post("/start")
@without_controls()
def start() -> Response:
    visitor = admitted()
    visitor.audit = None
    source, dictionary = uploads.keep(request.files.get("file"), visitor.folder), None
    if request.files.get("dictionary"):
        dictionary = uploads.keep(request.files["dictionary"], visitor.folder)
    uses_table = "table" in request.form and bench().ready
    given = _table(dictionary) if uses_table else {"columns": dictionary}
    given |= {key: name for key in COLUMNS if (name := request.form.get(key, "").strip())}
    allow = request.form.get("allow", "").replace(",", " ").split()
    found = audit(source, min_grade=chosen("min_grade", GRADES, "sound"), allow=allow, **given)
    rows = [replace(row, **without_folders(vars(row))) for row in found.rows]
    found = replace(found, rows=rows, settings=without_folders(found.settings))
    visitor.audit = source.name, found, request.form.to_dict()
    return go("audit", "result")


@page.get("/report")
def report() -> Response:
    if not (g.visitor and g.visitor.audit):
        raise InputError("There is no audit yet. Choose a file below.")
    result, form = g.visitor.audit[1], chosen("format", FORMS, "html")
    if "view" in request.args:
        return Response(result.to_html(), headers={"Content-Security-Policy": REPORT_POLICY})
    write = {"html": result.to_html, "md": result.to_markdown, "json": result.to_json}[form]
    return attachment(write(), f"audit.{form}")


def _table(dictionary: Path | None) -> dict[str, Any]:
    """The current table, its target, time and ontologies, and what was said of its columns."""
    setup = bench().current
    frame = setup.training.frame
    columns = merged(setup.columns, read_entries(dictionary, frame.columns))
    said = {"columns": columns, "ontologies": setup.ontologies, "target": setup.target}
    return said | {"data": setup.path, "reading": setup.options, "time": setup.time}
