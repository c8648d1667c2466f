"""What a report says when nothing is kept: the baseline, the nearest miss and the next step."""

from typing import Any

from kgfe.engine.run_record import RunRecord
from kgfe.formula import to_infix
from kgfe.report import phrases
from kgfe.report.formats import Summary
from kgfe.report.phrases import listing, metric, number
from kgfe.search.study import SearchRecord, furthest

MAX_FORMULAS = 3
FEW_ROWS = 500


def nearest_miss(record: SearchRecord) -> dict[str, Any] | None:
    """The best set, or if there was none, the candidate that the screen thought most of."""
    if record.best:
        return {"formulas": list(map(to_infix, record.best)), "reason": None}
    estimated = [each for each in furthest(record.outcomes).values() if each.estimate]
    if not (best := max(estimated, key=lambda each: each.estimate or 0, default=None)):
        return None
    stopped = best.fate in ("rejected", "withheld", "undefined")
    return {"formulas": [to_infix(best.formula)], "reason": best.reason if stopped else None}


def advice(summary: Summary) -> list[dict[str, str]]:
    """Each part as a topic and a text. A set that no search made has none."""
    run = RunRecord.read(summary["run"])
    if summary["features"] or not run.refusal:
        return []
    parts = {
        "Baseline": _baseline(run),
        "Nearest miss": _miss(summary["nearest_miss"], run),
        "Next step": _next_step(summary, run),
    }
    return [
        {"level": "note", "topic": topic, "text": text} for topic, text in parts.items() if text
    ]


def _baseline(run: RunRecord) -> str | None:
    if not run.baseline:
        return None
    value, constant = (number(run.baseline[key]) for key in ("value", "constant"))
    return (
        f"On the raw columns, {phrases.model(run.model, run.loss)} scores {value} in "
        f"{metric(run.metric)}. A constant scores {constant}."
    )


def _miss(miss: dict[str, Any] | None, run: RunRecord) -> str | None:
    gained = f"gained {phrases.gain(run.gain)} on unseen rows" if run.gain else None
    if not miss:
        return gained and f"The best set {gained}."
    formulas = listing(miss["formulas"], MAX_FORMULAS)
    if miss["reason"]:
        return f"The most promising candidate was {formulas}, which was barred. {miss['reason']}"
    if gained:
        return f"The best set {gained}: {formulas}."
    return f"The most promising candidate was {formulas}, and it promised too little."


def _next_step(summary: Summary, run: RunRecord) -> str:
    """The first that applies, from the remedy with the most evidence to that with the least."""
    gap, unknown = summary["model_gap"], summary["undescribed"]
    behind = gap and gap["raw"]["percent"] > 0 and not phrases.could_be_chance(gap["raw"])
    miss = summary["nearest_miss"] or {}
    if run.cut_short:
        return "Let the search run to its end."
    if behind and gap["trees"] == run.model:
        return (
            "If you will deploy a linear model, search for that one. Trees find most shapes by "
            f"themselves: here their error is {gap['raw']['percent']:.1f}% below a linear model's, "
            "and features may close that gap."
        )
    if unknown and run.enforced and run.folds:
        return (
            f"Describe {listing(unknown['columns'], 3)}, and search again. Ratios and named "
            "formulas need to know what their columns mean."
        )
    if miss.get("reason"):
        return "Check how the columns of the nearest miss were read, and correct any that is wrong."
    if run.rows < FEW_ROWS:
        return f"Gather more rows: {run.rows:,} show only a large gain."
    if not summary["related"]:
        return (
            "Add what these columns lack. A related table of events, such as payments or readings, "
            "usually gains more than any formula on one row."
        )
    return "Keep the raw columns, or add another related table."
