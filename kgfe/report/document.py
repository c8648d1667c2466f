"""The report that a reviewer is handed."""

import html
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgfe.tables import atomic

if TYPE_CHECKING:
    from rich.console import RenderableType

    from kgfe.features import FeatureSet
    from kgfe.review import Evaluation
    from kgfe.search.study import Study


@dataclass(frozen=True, repr=False)
class Report:
    """`summary` is plain data and holds no rows. Every form is drawn from it alone."""

    summary: dict[str, Any]

    @classmethod
    def of(
        cls,
        feature_set: "FeatureSet",
        study: "Study | None" = None,
        evaluation: "Evaluation | Mapping[str, Any] | None" = None,
        n_jobs: int | None = -1,
    ) -> "Report":
        """A study adds the candidates' fates and, if it still has its rows, plots and evidence."""
        from kgfe.report.summary import summarise

        return cls(summarise(feature_set, study, evaluation, n_jobs))

    def to_html(self, path: str | Path | None = None) -> str:
        return written(self._render("report.html"), path)

    def to_markdown(self, path: str | Path | None = None) -> str:
        return written(self._render("report.md"), path)

    def to_json(self, path: str | Path | None = None) -> str:
        return written(json.dumps(self.summary, indent=1, allow_nan=False) + "\n", path)

    def to_terminal(self) -> "RenderableType":
        from kgfe.report.terminal import to_terminal

        return to_terminal(self.summary)

    def _render(self, template: str) -> str:
        from kgfe.report import phrases, pictures, tables
        from kgfe.report.templating import render

        helpers: dict[str, Any] = {"phrases": phrases, "pictures": pictures, "tables": tables}
        return render(template, summary=self.summary, **self.summary, **helpers)

    def _repr_html_(self) -> str:
        return framed(self.to_html())

    def __repr__(self) -> str:
        answer = self.summary["answer"]
        return f"Report({answer['headline'] + '. ' + answer['result']!r})"


def framed(page: str) -> str:
    """A page for a notebook, in a frame that shares no styles with it and runs no script."""
    style = "width:100%;height:680px;border:1px solid #d9dee5;background:#fff"
    return f'<iframe sandbox title="kgfe" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


def written(text: str, path: str | Path | None) -> str:
    if path is not None:
        atomic.write_text(path, text)
    return text
