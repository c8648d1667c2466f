"""The work on one table as a single file: a zip of its uploads, with one JSON document.

Nothing in it is run, and no name in it chooses a place on the disk.
"""

import zipfile
from collections import Counter
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from kgfe import __version__
from kgfe.app import uploads
from kgfe.app.feature_sets import MAX_BY_HAND, Reopened
from kgfe.app.table_setup import Setup
from kgfe.app.uploads import Upload
from kgfe.app.workbench import Edits, Run, Workbench
from kgfe.errors import InputError
from kgfe.features.feature_set import load
from kgfe.formula import parse
from kgfe.report import Report

FORMAT = 1
ENDING, DOCUMENT = ".kgfe", "project.json"
MAX_SEARCHES = 100

Key = Annotated[str, Field(pattern=r"^[a-z0-9_-]{1,60}$")]
ByHand = Annotated[dict[str, str], Field(max_length=MAX_BY_HAND)]


class Version(BaseModel):
    format: int
    kgfe: str


class SavedSearch(BaseModel):
    title: str
    setup: int
    """Its position among the project's."""
    lineup: str
    settings: dict[str, Any]
    whole: bool
    features: Upload
    report: dict[str, Any]
    log: str
    edits: tuple[ByHand, list[str]] | None


class Project(Version):
    setups: Annotated[list[Setup], Field(min_length=1, max_length=MAX_SEARCHES + 1)]
    """The current one first."""
    searches: Annotated[dict[Key, SavedSearch], Field(max_length=MAX_SEARCHES)]
    counts: dict[str, int]
    chosen: Key | None
    by_hand: ByHand
    left_out: list[str]


def save(bench: Workbench, folder: Path) -> Path:
    """Write the project to a new file under `folder`, and return its path."""
    setups, searches = [bench.current], {}
    for key, run in list(bench.runs.items())[-MAX_SEARCHES:]:
        setups += [run.setup] * (run.setup not in setups)
        run.result.feature_set.save(features := uploads.new_path(folder, "features.json"))
        edits = bench.edits(key)
        searches[key] = SavedSearch.model_construct(
            title=run.result.title,
            setup=setups.index(run.setup),
            lineup=run.lineup,
            settings=dict(run.settings),
            whole=run.whole,
            features=features,
            report=run.result.report.summary,
            log=run.result.log,
            edits=edits and (edits.by_hand, sorted(edits.left_out)),
        )
    project = Project.model_construct(
        format=FORMAT,
        kgfe=__version__,
        setups=setups,
        searches=searches,
        counts=dict(bench.counts),
        chosen=bench.chosen,
        by_hand=bench.by_hand,
        left_out=sorted(bench.left_out),
    )
    members: dict[Path, str] = {}

    def member(upload: Path) -> str:
        return members.setdefault(upload, f"{len(members)}/{upload.name}")

    document = project.model_dump_json(context=member, exclude={"setups": {"__all__": {"stamp"}}})
    if len(document.encode()) + sum(each.stat().st_size for each in members) > uploads.MAX_BYTES:
        raise InputError(
            f"A project holds up to {uploads.MAX_BYTES / 1e6:,.0f} MB, and this one is larger. "
            "Download columns.yaml and each set instead."
        )
    path = uploads.new_path(folder, bench.current.path.name.partition(".")[0] + ENDING)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(DOCUMENT, document)
        for upload, name in members.items():
            archive.write(upload, name)
    return path


def reopen(path: Path, folder: Path) -> Workbench:
    """Read a project whose unpacked size has been checked. Its files go under `folder`."""
    try:
        with zipfile.ZipFile(path) as archive:
            document = archive.read(DOCUMENT)
            if (version := Version.model_validate_json(document)).format > FORMAT:
                raise InputError(f"kgfe {version.kgfe:.20} saved this project. Upgrade to open it.")
            unpack = cache(partial(_unpacked, archive, folder))
            project = Project.model_validate_json(document, context=unpack)
    except ValidationError as error:
        cause = error.errors()[0].get("ctx", {}).get("error")
        raise (cause if isinstance(cause, InputError) else _damaged()) from None
    except (zipfile.BadZipFile, KeyError) as error:
        raise _damaged() from error
    setup = project.setups[0]
    bench = Workbench.of(**setup.said())
    for key, search in project.searches.items():
        bench.runs[key] = _run(search, [bench.current, *project.setups[1:]])
        if search.edits:
            bench.restore(key, _edits(*search.edits))
    bench.by_hand, bench.left_out = _edits(project.by_hand, project.left_out)
    bench.chosen, bench.counts = project.chosen, Counter(project.counts)
    return bench


def _unpacked(archive: zipfile.ZipFile, folder: Path, member: str) -> Path:
    (path := uploads.new_path(folder, member)).write_bytes(archive.read(member))
    return uploads.checked(path)


def _run(search: SavedSearch, setups: list[Setup]) -> Run:
    found, report = load(search.features), Report(search.report)
    try:
        setup = setups[search.setup]
        report.to_html()
    except Exception as error:  # A summary can be amiss in any of its fields.
        raise _damaged() from error
    result = Reopened.of(search.title, found, report, search.log)
    return Run(setup, result, search.lineup, search.settings, search.whole)


def _edits(by_hand: dict[str, str], left_out: list[str]) -> Edits:
    for formula in (*by_hand.values(), *left_out):
        parse(formula)
    return Edits(by_hand, frozenset(left_out))


def _damaged() -> InputError:
    return InputError("This file is damaged, or is no project that the workbench saved.")
