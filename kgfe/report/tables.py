"""The summary's tables, as the text that every format shows."""

from collections.abc import Mapping
from typing import Any

from kgfe.diagnostics.profiles import MAX_VIF
from kgfe.engine.run_record import RunRecord
from kgfe.knowledge.columns import INFERRED
from kgfe.report import phrases
from kgfe.report.formats import Summary
from kgfe.report.text_table import Grid

MAX_CONTRIBUTIONS = 20
MISSING = ("missing_at_fit", "missing_now")
GROUNDED = ("role", "unit", "concept", "protected")
SETTINGS = {
    "id": "Run", "date": "Date", "file": "Data file", "loss": "Loss", "exposure": "Exposure column",
    "seed": "Seed", "agents": "Line-up", "enforced": "Verdicts enforced",
    "model": "Model", "metric": "Metric", "min_grade": "Lowest grade accepted",
    "strict": "Only declared meanings", "allowed": "Protected attributes allowed",
    "required": "Required formulas", "banned": "Banned operators", "max_features": "Most features",
    "max_association": "Limit on tracking a protected column", "time": "Time column",
    "horizon": "Horizon",
    "groups": "Groups column", "weights": "Weights column", "description": "Description",
    "seconds": "Seconds taken",
}  # fmt: skip


def grade(feature: dict[str, Any]) -> str:
    if feature["verdict"] == "rejected":
        return f"REJECTED ({feature['rule']})"
    return feature["grade"] or "unchecked"


def features(summary: Summary) -> Grid:
    rows = [(f["name"], f["formula"], unit(f), grade(f), gain(f)) for f in summary["features"]]
    headers = ["Feature", "Formula", "Unit", "Grade", gain_heading(summary)]
    return Grid(headers, "tctwn", rows, note=gain_note(summary)).compact()


def gain_note(summary: Summary) -> str:
    """Why the two gains of a feature differ, if both are shown."""
    both = (f["gain"] is not None and f["evidence"].get("own_gain") for f in summary["features"])
    if (run := RunRecord.read(summary["run"])).was_rescored or not run.gain or not any(both):
        return ""
    return (
        f"The parts share out the search's gain of {phrases.percent(run.gain['percent'])}. A "
        "feature's own gain, when it is added alone, is larger if others repeat it, and smaller if "
        "it helps only beside them."
    )


def gain(feature: dict[str, Any]) -> str:
    return phrases.percent(feature["gain"]) or "by hand" * (feature["agent"] == "user")


def gain_heading(summary: Summary) -> str:
    return "Own gain" if RunRecord.read(summary["run"]).was_rescored else "Part of gain"


def unit(feature: dict[str, Any]) -> str:
    if feature["unit"] is None or feature["kind"] == "score":
        if feature["kind"] != "number":
            return feature["kind"]
        return "scale unknown" if feature["grade"] in ("coherent", "named") else "–"
    return phrases.unit(feature["unit"])


def facts(feature: dict[str, Any], evaluation: dict[str, Any] | None) -> dict[str, str]:
    """A feature's evidence by label, with blanks for what was not measured."""
    evidence = feature["evidence"]
    share, vif, missing = map(evidence.get, ("fold_share", "vif", "from_missingness"))
    information = (feature.get("shape") or {}).get("information_value")
    tracks = sorted(evidence.get("tracks", {}).items(), key=lambda each: -each[1])
    return {
        "Own gain": phrases.gain(evidence.get("own_gain")),
        "On the holdout": phrases.gain(evaluation and evaluation["own_gains"].get(feature["name"])),
        "Information value": "" if information is None else f"{information:.3f}",
        "Chosen by folds": "" if share is None else f"{share:.0%}",
        "Direction": phrases.shape(evidence),
        "Variance inflation": "" if vif is None else f"{'≥ ' * (vif >= MAX_VIF)}{vif:,g}",
        "Signal from missingness": f"{missing:.0%}" if missing else "",
        "Tracks protected": ", ".join(f"{name} {strength:.2f}" for name, strength in tracks),
    }


def evidence(summary: Summary) -> Grid:
    found = {f["name"]: facts(f, summary["evaluation"]) for f in summary["features"]}
    labels = next(iter(found.values()), {})
    rows = [(name, *each.values()) for name, each in found.items() if any(each.values())]
    note = "Own gain is what a feature adds alone to the raw columns, ± one standard error."
    own_gains = (f["evidence"].get("own_gain") for f in summary["features"])
    if own := next(filter(None, own_gains), None):
        note += (
            f" It was scored on {own['rows']:,} rows in {phrases.count(own['folds'], 'fold')};"
            " those rows helped to choose the features, so it may be too high."
        )
    return Grid(["Feature", *labels], "tnnnntnnt"[: len(labels) + 1], rows, note=note).compact()


def yardsticks(summary: Summary) -> Grid:
    evaluation = summary["evaluation"]
    if not (found := (evaluation or summary)["yardsticks"]):
        return Grid([], "", [])
    rows = []
    for name, values in found["metrics"].items():
        before, after = values["before"], values["after"]
        change = round(after - before, 3) + 0.0  # never -0.000
        rows.append((phrases.metric(name), f"{before:.3f}", f"{after:.3f}", f"{change:+.3f}"))
    note = (
        f"{phrases.count(found['events'], 'event')} (class {found['positive']}) in "
        f"{found['rows']:,} {'holdout' if evaluation else 'validation'} rows."
    )
    return Grid(["Measure", "Raw columns", "With features", "Change"], "wnnn", rows, note=note)


def model_gap(summary: Summary) -> Grid:
    if not ((gap := summary.get("model_gap")) and (left := gap["with_features"])):
        return Grid([], "", [])
    raw, trees = gap["raw"], phrases.model(gap["trees"])
    rows = [
        ("Linear model", "raw columns", phrases.number(raw["before"]), phrases.gain(raw)),
        ("Linear model", "and features", phrases.number(left["before"]), phrases.gain(left)),
        (trees, "raw columns", phrases.number(raw["after"]), ""),
    ]
    headers = ["Model", "Inputs", phrases.metric(summary["answer"]["metric"]), f"{trees}'s lead"]
    note = "On the same rows. The lead is by how much its error is lower, ± one standard error."
    return Grid(headers, "wwnn", rows, f"Beside {trees}", note)


def periods(summary: Summary) -> Grid:
    evaluation = summary["evaluation"] or {}
    rows = []
    for each in evaluation.get("periods", ()):
        scores = (phrases.number((each["gain"] or {}).get(key)) for key in ("before", "after"))
        change = phrases.gain(each["gain"]) or "too few"
        rows.append((each["label"], f"{each['rows']:,}", each["events"], *scores, change))
    headers = ["Period", "Rows", "Events", "Raw columns", "With features", "Gain"]
    note = f"By {evaluation.get('time')}, in {phrases.metric(evaluation.get('metric', ''))}."
    return Grid(headers, "tnnnnn", rows, "Gain by period", note).compact()


def stability(summary: Summary) -> Grid:
    found = summary["evaluation"]["drift"].get("features", []) if summary["evaluation"] else []
    rows = [
        (each["name"], f"{each['psi']:.3f}", *(f"{each[key]:.1%}" for key in MISSING))
        for each in found
    ]
    headers = ["Feature", "PSI", "Missing at fit", "Missing in holdout"]
    return Grid(headers, "tnnn", rows, "Population stability")


def contributions(summary: Summary) -> Grid:
    if not (found := summary["contributions"]):
        return Grid([], "", [])
    inputs = found["inputs"]
    rows = [
        (each["name"], "new" if each["new"] else "raw", f"{each['share']:.1%}")
        for each in inputs[:MAX_CONTRIBUTIONS]
    ]
    new = sum(each["share"] for each in inputs if each["new"])
    note = f"New features carry {new:.0%} of the mean absolute contribution. {found['method']}"
    if len(inputs) > len(rows):
        note += f" These are the largest {len(rows)} of {len(inputs):,} inputs."
    return Grid(["Input", "Kind", "Share"], "twn", rows, note=note)


def funnel(summary: Summary) -> Grid:
    stages = ("proposed", "judged", "accepted", "scored", "kept")
    rows = [(each["agent"], *(f"{each[s]:,}" for s in stages)) for each in summary["funnel"]]
    note = (
        "Distinct formulas over all folds. Those that pass a cheap screen are judged by the "
        "reasoner, and accepted ones with usable values are scored."
    )
    return Grid(["Proposer", *map(str.capitalize, stages)], "wnnnnn", rows, note=note)


def llms(summary: Summary) -> Grid:
    counts = ("calls", "failed", "proposed", "valid", "accepted", "kept", "tokens")
    rows = [
        (each["model"], *(f"{each[key]:,}" if key in each else "" for key in counts))
        for each in summary["llms"]
    ]
    return Grid(["Model", *map(str.capitalize, counts)], "tnnnnnnn", rows, "Language models")


def rejections(summary: Summary) -> Grid:
    rows = [
        (*(("", "") if at else (each["rule"], each["count"])), case["formula"], case["reason"])
        for each in summary["rejections"]
        for at, case in enumerate(each["examples"])
    ]
    return Grid(["Rule", "Count", "Example", "Reason"], "wnct", rows)


def columns(summary: Summary, key: str = "columns") -> Grid:
    """The main table's columns, or with `key`, the "related_columns"."""
    masked, rows = RunRecord.read(summary["run"]).masked_rows, []
    for column in sorted(summary.get(key, ()), key=lambda column: not column["in_features"]):
        known = [key for key in GROUNDED if column[key]]
        declared = ", ".join(key for key in known if key not in column["guessed"])
        guessed = ", ".join(key for key in known if key in column["guessed"])
        unit = column["unit"] and phrases.unit(column["unit"])
        meaning = column["role"] or "unknown", unit, column["concept"], column["protected"]
        said = [f"“{column['description']}”"] if column["description"] else []
        evidence = "; ".join([*said, *column["evidence"]])
        rows.append((column["name"], *meaning, declared, guessed, _mask(column, masked), evidence))
    headers = ["Column", *map(str.capitalize, GROUNDED), "Declared", "Inferred", "Mask", "Evidence"]
    return Grid(headers, "twwwwwwtt", rows, note=INFERRED).compact()


def _mask(column: dict[str, Any], touched: Mapping[str, int]) -> str:
    parts = [f"{column['missing_values']} is missing"] if column["missing_values"] else []
    if column["valid_range"]:
        low, high = column["valid_range"]
        ends = [f"from {low}"] * (low is not None) + [f"up to {high}"] * (high is not None)
        parts.append(" ".join(["valid", *ends]))
    if column["name"] in touched:
        parts.append(f"{phrases.count(touched[column['name']], 'row')} masked")
    return "; ".join(parts)


def curation(summary: Summary) -> Grid:
    rows = []
    for step, change in enumerate(RunRecord.read(summary["run"]).curation, 1):
        rows += [(step, "dropped", name) for name in change["dropped"]]
        rows += [(step, "renamed", f"{old} to {new}") for old, new in change["renamed"].items()]
        rows += [(step, "added", f"{name} = {text}") for name, text in change["added"].items()]
        rows += [(step, "reworded", name) for name in change["reworded"]]
    return Grid(["Step", "Change", "Feature"], "nwt", rows, "Changes by hand")


def record(summary: Summary) -> Grid:
    run = RunRecord.read(summary["run"])
    # Only what was recorded, and no default.
    found = {label: run.saved.get(key) for key, label in SETTINGS.items()}
    found["Versions"] = [f"{name} {version}" for name, version in run.versions.items()]
    found |= {"Data": run.data_hash, **run.ontologies}
    rows = [(key, _written(value)) for key, value in found.items() if value not in (None, "", [])]
    note = "Hashes are SHA-256. That of the data is of the values searched, and not of a file."
    return Grid(["Setting", "Value"], "tc", rows, note=note)


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
