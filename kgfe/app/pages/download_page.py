"""Step 6: the table, the features, their code and the report."""

from pathlib import Path

from flask import Blueprint, Response, g, request, send_file

from kgfe.app import uploads
from kgfe.app.feature_sets import Result
from kgfe.app.pages.navigation import bench, chosen, draw
from kgfe.app.workbench import Run
from kgfe.errors import InputError
from kgfe.features.applying import apply_file
from kgfe.features.export.sql_dialects import DIALECTS
from kgfe.formula.links import EARLIER
from kgfe.runs.folder import FEATURES, LOG, REPORT

FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}
DATABASES = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "bigquery": "BigQuery"}
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"

page = Blueprint("download", __name__, url_prefix="/download")


@page.get("")
def show() -> str:
    results = {key: run.result for key, run in bench().sets().items()}
    asked = request.args.get("set")
    key = asked if asked in results else _best(results)
    return draw(
        "download",
        results=results,
        current=bench().results(),
        key=key,
        formats=FORMATS,
        dialects={name: DATABASES.get(name, name.capitalize()) for name in DIALECTS},
    )


@page.get("/features")
def features() -> Response:
    _set().result.feature_set.save(path := _scratch(FEATURES))
    return sent(path)


@page.get("/table")
def table() -> Response:
    setup = _set().setup
    name = f"{setup.path.name.partition('.')[0]}_features.{chosen('format', FORMATS, 'csv')}"
    found, path = _set().result.feature_set, _scratch(name)
    events = {key: each for key, each in (setup.events or {}).items() if key in found.state_.links}
    events.pop(EARLIER, None)  # The file holds them.
    apply_file(found, setup.path, path, setup.options, related=events or None)
    return sent(path)


@page.get("/sql")
def sql() -> Response:
    dialect, name = chosen("dialect", DIALECTS, "duckdb"), request.args.get("table", "").strip()
    return attachment(_set().result.feature_set.to_sql(dialect, name or "data"), "features.sql")


@page.get("/python")
def python() -> Response:
    return attachment(_set().result.feature_set.to_python(), "features.py")


@page.get("/report")
def report() -> Response:
    html = _set().result.report.to_html()
    if "view" in request.args:
        return Response(html, headers={"Content-Security-Policy": REPORT_POLICY})
    return attachment(html, REPORT)


@page.get("/log")
def log() -> Response:
    if not (text := _set().result.log):
        raise InputError("No language model was asked for this set.")
    return attachment(text, LOG)


def attachment(text: str, name: str) -> Response:
    disposition = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(text, headers=disposition, mimetype="text/plain")


def _best(results: dict[str, Result]) -> str | None:
    """Choose the set to offer first: current, checked, not empty, and last worked on."""
    current, base = bench().results(), bench().runs.get(bench().base or "")

    def merit(key: str) -> tuple[bool, ...]:
        result = results[key]
        built_on = base is not None and base.result in (result, result.base)
        is_edited = result.base is not None
        usable = key in current, result.enforced, bool(result.features)
        return *usable, built_on and is_edited, not result.searched and not is_edited, built_on

    return max(reversed(results), key=merit, default=None)


def _set() -> Run:
    if (run := bench().sets().get(request.args.get("set", ""))) is None:
        raise InputError("That set is no longer there. Choose one below.")
    return run


def _scratch(name: str) -> Path:
    return uploads.new_path(g.visitor.folder, name)


def sent(path: Path) -> Response:
    """Send a file from an open handle, since its folder is deleted when the request ends."""
    return send_file(path.open("rb"), as_attachment=True, download_name=path.name)
