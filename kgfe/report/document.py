"""The report that a reviewer is handed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kgfe.report.formats import Document

if TYPE_CHECKING:
    from rich.console import RenderableType

    from kgfe.features import FeatureSet
    from kgfe.review import Evaluation
    from kgfe.search.study import Study


@dataclass(frozen=True, repr=False)
class Report(Document):
    """A set of features for a reviewer, as HTML, Markdown, JSON or terminal output.

    `FeatureEngineer.report` and `Report.of` make one.

    Parameters
    ----------
    summary : dict
        Plain data with no rows of the table. Every form is drawn from it alone.

    Examples
    --------
    >>> import pandas as pd
    >>> from kgfe import FeatureSet
    >>> made = FeatureSet("a / b").fit(pd.DataFrame({"a": [1, 2], "b": [3, 5]}))
    >>> Report.of(made).to_markdown().splitlines()[0]
    '# 1 feature added'
    """

    summary: dict[str, Any]

    @classmethod
    def of(
        cls,
        feature_set: "FeatureSet",
        study: "Study | None" = None,
        evaluation: "Evaluation | Mapping[str, Any] | None" = None,
        n_jobs: int | None = -1,
    ) -> "Report":
        """The report of a set. A study adds the candidates' fates, plots and evidence."""
        from kgfe.report.summary import summarise

        return cls(summarise(feature_set, study, evaluation, n_jobs))

    def to_dict(self) -> dict[str, Any]:
        return self.summary

    def to_terminal(self) -> "RenderableType":
        from kgfe.report.terminal import to_terminal

        return to_terminal(self.summary)

    def _render(self, ending: str) -> str:
        from kgfe.engine.run_record import RunRecord
        from kgfe.report import glossary, phrases, plots, related_summary, shape_tables, tables
        from kgfe.report.templating import render

        helpers: dict[str, Any] = {"phrases": phrases, "pictures": plots, "tables": tables}
        helpers |= {"related_summary": related_summary, "shape_tables": shape_tables}
        helpers["terms"] = glossary.terms([self.summary])
        helpers["run"] = RunRecord.read(self.summary["run"])
        return render(f"report.{ending}", summary=self.summary, **self.summary | helpers)

    def __repr__(self) -> str:
        answer = self.summary["answer"]
        return f"Report({answer['headline'] + '. ' + answer['result']!r})"
