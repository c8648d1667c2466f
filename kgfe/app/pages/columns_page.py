"""Step 2: what each column means, and the ontologies that say what may be done with it."""

from dataclasses import replace

import pandas as pd
from flask import Blueprint, Response, g, request

from kgfe.app import column_grid, uploads
from kgfe.app.messages import without_controls
from kgfe.app.pages.download_page import attachment
from kgfe.app.pages.navigation import bench, draw, go, shown, tell
from kgfe.app.table_setup import MAX_ONTOLOGIES
from kgfe.discriminator.consistency import check_ontology
from kgfe.errors import InputError, OntologyError
from kgfe.knowledge.concepts import ROLES
from kgfe.knowledge.grounding import entries, read_entries
from kgfe.knowledge.grounding.declarations import merged, overruled
from kgfe.knowledge.grounding.words import DATA
from kgfe.report.phrases import count, listing
from kgfe.review.reopening import keys_of

page = Blueprint("columns", __name__, url_prefix="/columns")


@page.get("")
def show() -> str:
    setup = bench().current
    annotation, head = setup.annotation, setup.inputs[0].head(200)
    return draw(
        "columns",
        setup=setup,
        grounding=annotation.grounding,
        warnings=annotation.warnings,
        rows=column_grid.rows(setup),
        drafts=annotation.drafts,
        examples={name: _examples(values) for name, values in head.items()},
        codes=column_grid.codes,
        roles=ROLES,
        keys=keys_of(setup.session.grounding.links),
        attributes=list(DATA["protected"]),
    )


@page.post("/edit")
def edit() -> Response:
    page = shown()
    rows = {page.names[name]: row for name, row in page.rows.items()}
    # An empty field stands before each tick, since a browser does not send an unticked one.
    form = {key: texts[-1] for key, texts in request.form.lists()}
    setup, refused = column_grid.saved(bench().current, rows, form)
    bench().adopt(setup)
    bench().refused = refused
    if refused:
        cells = count(sum(len(each.cells) for each in refused.values()), "cell")
        first = next(iter(refused.values())).reason
        raise InputError(f"Everything was saved but {cells}, marked below. {first}")
    return go("search") if "next" in request.form else go("columns", "grid")


@page.post("/dictionary")
@without_controls()
def add_dictionary() -> Response:
    path = uploads.keep(request.files.get("file"), g.visitor.folder)
    setup, added = bench().current, read_entries(path, bench().preview.columns)
    bench().change(columns=merged(setup.columns, added, entries(setup.annotation.grounding)))
    if fields := [f"the {field} of {name}" for name, field in overruled(setup.columns, added)]:
        tell(f"{path.name} replaced {listing(fields, 12)}, which you had declared otherwise.")
    return go("columns")


@page.post("/ontology")
def add_ontologies() -> Response:
    """Add the uploaded ontologies. A file replaces an earlier one of the same name."""
    by_name = {path.name: path for path in bench().current.ontologies}
    replaced = []
    for upload in request.files.getlist("file"):
        path = uploads.keep(upload, g.visitor.folder)
        if (old := by_name.get(path.name)) and uploads.same(old, path):
            continue
        by_name[path.name] = path
        replaced += [path.name] if old else []
    paths = tuple(by_name.values())
    if len(paths) > MAX_ONTOLOGIES:
        raise InputError(f"The workbench takes up to {MAX_ONTOLOGIES} ontologies.")
    if faults := [each for each in check_ontology(paths) if each.is_error]:
        more = f" It has {len(faults) - 1} more: see kgfe ontology check." * (len(faults) > 1)
        raise OntologyError(f"The ontology was not added, for this fault. {faults[0]}{more}")
    bench().change(ontologies=paths)
    if replaced:
        tell(f"The earlier {listing(replaced)} was replaced. To use both, rename one and add it.")
    return go("columns")


@page.post("/ontology/remove")
def remove_ontology() -> Response:
    paths = bench().current.ontologies
    bench().change(ontologies=tuple(path for path in paths if path.name != request.form["name"]))
    return go("columns")


@page.get("/columns.yaml")
def download() -> Response:
    """Send the columns file without the proposals, since uploading it would accept them."""
    return attachment(replace(bench().current.annotation, drafts={}).to_yaml(), "columns.yaml")


def _examples(values: pd.Series) -> str:
    seen = values.dropna().drop_duplicates().head(3)
    texts = seen.map("{:.6g}".format) if seen.dtype.kind == "f" else seen.astype(str)
    return ", ".join(text[:30] for text in texts)
