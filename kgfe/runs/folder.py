"""The folder that holds one run's files."""

import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kgfe.errors import InputError, KgfeError
from kgfe.tables.atomic import refuse_overwrite

if TYPE_CHECKING:
    from kgfe.features import FeatureSet
    from kgfe.report import Report

FEATURES, REPORT, LOG = "features.json", "report.html", "llm.jsonl"
DEMO_FILES = ("train.csv", "holdout.csv", "columns.yaml")

Inputs = Iterable[str | Path | None]


def check_output(path: str | Path, inputs: Inputs = (), force: bool = False) -> None:
    """Raise now what writing this file would raise after the work. Nothing is left behind."""
    path = Path(path)
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is a folder or a device, not a file.")
    refuse_overwrite(path, inputs, force)
    nearest = next(filter(os.path.lexists, Path(os.path.realpath(path)).parents))
    if not nearest.is_dir():
        raise InputError(f"Cannot write {path}: {nearest} is not a folder.")
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


class RunFolder:
    """Checked when it is made, so make it before the work starts."""

    def __init__(
        self, path: str | Path, inputs: Inputs = (), force: bool = False, more: Iterable[str] = ()
    ) -> None:
        self.path, self.force, inputs = Path(path), force, list(inputs)
        for name in (FEATURES, REPORT, *more):
            check_output(self.path / name, inputs, force)

    def save(self, feature_set: "FeatureSet", report: Callable[[], "Report"]) -> "Report":
        """The features are saved first, so that they outlive a report that fails."""
        if not self.force and (self.path / FEATURES).exists():
            self.path /= feature_set.run_["id"]  # another run took the folder meanwhile
        feature_set.save(self.path / FEATURES)
        (self.path / REPORT).unlink(missing_ok=True)  # it tells of an earlier run
        try:
            made = report()
            made.to_html(self.path / REPORT)
        except Exception as error:
            saved = f"{self.path / FEATURES} is saved, but the report failed"
            raise KgfeError(f"{saved}: {error or type(error).__name__}") from error
        return made
