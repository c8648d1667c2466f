"""Step 2: what each column means, and the ontologies that say what may be done with it."""

import pandas as pd
from flask import Blueprint, Response, g, request
from flask.typing import ResponseReturnValue

from kgfe.app import grid, uploads
from kgfe.app.pages.download import attachment
from kgfe.app.pages.layout import bench, draw, go, refuse_stale_form
from kgfe.discriminator.consistency import check_ontology
from kgfe.errors import InputError, OntologyError
from kgfe.knowledge.concepts import ROLES
from kgfe.knowledge.grounding import read_entries
from kgfe.knowledge.grounding.words import DATA

MAX_ONTOLOGIES = 10

page = Blueprint("columns", __name__, url_prefix="/columns")


@page.get("")
def show() -> str:
    setup = bench().current
    annotation, head = setup.annotation, setup.inputs[0].head(200)
    return draw(
        "columns",
        setup=setup,
        grounding=annotation.grounding,
        cells=grid.cells(annotation),
        drafts=annotation.drafts,
        examples={name: _examples(values) for name, values in head.items()},
        numbers=grid.numbers,
        roles=ROLES,
        attributes=list(DATA["protected"]),
    )


@page.post("/edit")
def edit() -> ResponseReturnValue:
    refuse_stale_form()
    setup = bench().current
    bench().change(columns=read_entries(grid.edited(setup.annotation, setup.columns, request.form)))
    return go("search") if "next" in request.form else go("columns", "grid")


@page.post("/dictionary")
def add_dictionary() -> ResponseReturnValue:
    path = uploads.keep(request.files.get("file"), g.visitor.folder)
    bench().change(columns=bench().current.columns | read_entries(path, bench().preview.columns))
    return go("columns")


@page.post("/ontology")
def add_ontologies() -> ResponseReturnValue:
    """A file takes the place of an earlier one of its name."""
    given = request.files.getlist("file")[: MAX_ONTOLOGIES + 1]
    added = [uploads.keep(each, g.visitor.folder) for each in given]
    paths = tuple({path.name: path for path in (*bench().current.ontologies, *added)}.values())
    if len(paths) > MAX_ONTOLOGIES:
        raise InputError(f"The workbench takes up to {MAX_ONTOLOGIES} ontologies.")
    if faults := [each for each in check_ontology(paths) if each.is_error]:
        more = f" It has {len(faults) - 1} more: see kgfe ontology check." * (len(faults) > 1)
        raise OntologyError(f"The ontology was not added, for this fault. {faults[0]}{more}")
    bench().change(ontologies=paths)
    return go("columns")


@page.post("/ontology/remove")
def remove_ontology() -> ResponseReturnValue:
    paths = bench().current.ontologies
    bench().change(ontologies=tuple(path for path in paths if path.name != request.form["name"]))
    return go("columns")


@page.get("/columns.yaml")
def download() -> Response:
    return attachment(bench().current.annotation.to_yaml(), "columns.yaml")


def _examples(values: pd.Series) -> str:
    seen = values.dropna().drop_duplicates().head(3)
    texts = seen.map("{:.6g}".format) if seen.dtype.kind == "f" else seen.astype(str)
    return ", ".join(text[:30] for text in texts)
