"""The report for a terminal. Every string is a Text, so none is read as markup."""

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from kgfe.report import phrases, related_summary, tables
from kgfe.report.escaping import one_line
from kgfe.report.formats import Summary
from kgfe.report.text_table import Grid


def to_terminal(summary: Summary) -> Group:
    answer = summary["answer"]
    styles = {"headline": "bold", "result": "", "beside": "", "caveat": "yellow", "task": "dim"}
    parts: list[RenderableType] = [_text(answer[k], styles[k]) for k in styles if answer.get(k)]
    listing = _on_holdout if summary["evaluation"] else tables.features
    for make in listing, tables.yardsticks, tables.periods, related_summary.tables, tables.llms:
        if grid := make(summary):
            parts += [Text(), grid.to_terminal()]
            parts += [_text(grid.note, "dim")] if grid.note else []
    if (findings := _findings(summary)).rows:
        parts += [Text(), findings]
    if unknown := summary["undescribed"]:
        how_many = phrases.count(len(unknown["columns"]), "column")
        advice = 'Most worth describing in the columns file, as in "Body weight, in kg":'
        parts += [Text(), _text(f"The meaning of {how_many} is unknown. {advice}", "bold")]
        # A comment that wraps could not be pasted.
        lines = unknown["paste"].split("\n")
        parts += [_text(line.rpartition("  # ")[0] or line) for line in lines]
    return Group(*parts)


def _on_holdout(summary: Summary) -> Grid:
    psi = {row[0]: row[1] for row in tables.stability(summary).rows}
    gains = {name: phrases.gain(gain) for name, gain in summary["evaluation"]["own_gains"].items()}
    rows = [
        (f["name"], f["formula"], tables.grade(f), gains.get(f["name"]), psi.get(f["name"]))
        for f in summary["features"]
    ]
    return Grid(["Feature", "Formula", "Grade", "Own gain", "PSI"], "tcwnn", rows)


def _findings(summary: Summary) -> Table:
    listed = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for each in summary.get("advice", ()):
        listed.add_row(_text(each["topic"], "bold"), _text(each["text"]))
    for each in summary["findings"]:
        style = "yellow" if each["level"] == "warning" else "dim"
        listed.add_row(_text(each["topic"], style), _text(each["text"]))
    rejections = [each for each in summary["rejections"] if each["by_reasoner"]]
    if rejections and not summary["evaluation"]:
        total, example = sum(each["count"] for each in rejections), rejections[0]["examples"][0]
        text = (
            f"It rejected {phrases.count(total, 'candidate')}, such as {example['formula']} "
            f"({rejections[0]['rule']}). {example['reason']}"
        )
        listed.add_row(_text("Reasoner", "dim"), _text(text))
    return listed


def _text(text: str, style: str = "") -> Text:
    return Text(one_line(text), style)
