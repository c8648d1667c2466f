"""The folder that holds one run's files."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kgfe.errors import KgfeError
from kgfe.report import Report
from kgfe.tables.atomic import Inputs, check_output

if TYPE_CHECKING:
    from kgfe.features import FeatureSet

FEATURES, REPORT, LOG = "features.json", "report.html", "llm.jsonl"
DEMO_FILES = ("train.csv", "holdout.csv", "columns.yaml")
DEMO_LIST = "related.yaml"


class RunFolder:
    """Checked when it is made, so make it before the work starts."""

    def __init__(
        self, path: str | Path, inputs: Inputs = (), force: bool = False, more: Iterable[str] = ()
    ) -> None:
        self.path, self.force, inputs = Path(path), force, list(inputs)
        for name in (FEATURES, REPORT, *more):
            check_output(self.path / name, inputs, force)

    def save(self, feature_set: "FeatureSet", report: Callable[[], Report]) -> Report:
        """The features are saved first, so that they outlive a report that fails."""
        from kgfe.engine.run_record import RunRecord

        if not self.force and (self.path / FEATURES).exists():  # another run took the folder
            self.path /= str(RunRecord.read(feature_set.run_).id)
        feature_set.save(self.path / FEATURES)
        (self.path / REPORT).unlink(missing_ok=True)  # it tells of an earlier run
        try:
            made = report()
            made.to_html(self.path / REPORT)
        except Exception as error:
            saved = f"{self.path / FEATURES} is saved, but the report failed"
            raise KgfeError(f"{saved}: {error or type(error).__name__}") from error
        return made
