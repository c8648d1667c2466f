"""What a report concludes, in words: its headline and result, and its warnings and notes."""

from collections.abc import Iterator, Mapping
from typing import Any

from kgfe.diagnostics.association import TRACKS
from kgfe.engine.design import MAX_LEVELS
from kgfe.engine.run_record import RunRecord
from kgfe.report import phrases, related_summary
from kgfe.report.formats import Summary
from kgfe.report.phrases import count, listing, metric, number

MOSTLY = 0.5
HIGH_VIF = 10
CURATED = (
    "The set was curated by hand and then cross-validated on rows that helped to choose it, so "
    "this gain may be too high. Evaluate it on a holdout."
)
READS = {
    "lightgbm": "takes missing values and categories as they are",
    "linear": "fills a missing number with the median and gets a flag for it, has a dummy for "
    f"each of a column's {MAX_LEVELS} commonest categories, and clips numbers to the range of "
    "training",
    "forest": "fills a missing number with the median and gets a flag for it, and reads "
    "categories as codes",
}
"""How each named model takes gaps and categories."""

Found = Iterator[tuple[str, str, str]]
"""Findings, each as a level, a topic and a text."""


def answer(summary: Summary) -> dict[str, Any]:
    """What a report opens with: what was added, what it gains, and on which rows."""
    run, scored, features = RunRecord.read(summary["run"]), _scoring(summary), summary["features"]
    gain = scored.gain if features else None
    basis = "holdout" if summary["evaluation"] else "curated" if run.was_rescored else "unseen"
    added = f"{count(len(features), 'feature')} added" if features else "No feature added"
    return {
        "headline": f"{added} for predicting {scored.target}" if scored.target else added,
        "gain": gain,
        "basis": basis if gain else None,
        "metric": scored.metric,
        "result": _result(gain, scored.metric, basis) if gain else _no_result(summary, run),
        "gini": _gini(summary) if gain else None,
        "beside": _beside(summary) if gain else None,
        "task": _task(scored, run, summary["evaluation"]),
        "caveat": _caveat(run, basis) if gain else None,
    }


def _scoring(summary: Summary) -> RunRecord:
    """The model, metric and gain to report: the evaluation's, which uses the run's keys, if any."""
    return RunRecord.read(summary["evaluation"] or summary["run"])


def _result(gain: Mapping[str, Any], name: str | None, basis: str) -> str:
    where = {"holdout": "On the holdout", "curated": "In cross-validation"}
    change, error = gain["percent"] or 0, gain["standard_error"]
    noise = "" if error is None else f"{phrases.plus_minus(gain)} (one standard error)"
    doubt = " A change this small could be chance." * phrases.could_be_chance(gain)
    before, after = gain["before"] or 0, gain["after"] or 0
    what = "gap to a perfect score" if (after - before) * change > 0 else "error"
    opening = where.get(basis, "On unseen rows")
    if gain.get("overall") is not None:
        opening = "In the weakest of the later periods"
        doubt = f" Over all of them the gain was {phrases.percent(gain['overall'])}."
    return (
        f"{opening} the {what} {'fell' if change >= 0 else 'rose'} by "
        f"{abs(change):.{phrases.decimals(change)}f}%{noise}: {metric(name)} went from "
        f"{number(before)} to {number(after)}.{doubt}"
    )


def _gini(summary: Summary) -> str | None:
    if not (found := (summary["evaluation"] or summary)["yardsticks"]):
        return None
    gini = found["metrics"]["gini"]
    return f"Gini went from {gini['before']:.3f} to {gini['after']:.3f}."


def _beside(summary: Summary) -> str | None:
    """The linear model with its features, beside LightGBM on the raw columns."""
    if not ((gap := summary["model_gap"]) and (left := gap["with_features"])):
        return None
    raw, trees = gap["raw"], phrases.model(gap["trees"])
    verdict = "better" if left["percent"] < 0 else "worse"
    verdict = "as good, within noise" if phrases.could_be_chance(left) else verdict
    text = (
        f"{trees} on the raw columns scores {number(left['after'])}, and the linear model with "
        f"its features {number(left['before'])}, which is {verdict}."
    )
    if left["percent"] <= 0 or raw["percent"] <= 0 or phrases.could_be_chance(raw):
        return text
    closed = (left["before"] - raw["before"]) / (raw["after"] - raw["before"])
    return text + f" The features close {closed:.0%} of the gap." * (closed > 0)


def _no_result(summary: Summary, run: RunRecord) -> str:
    if summary["features"]:
        return "This set has not been scored as it stands. Evaluate it on a holdout."
    reasons = [run.refusal or "The set is empty."]
    if (unknown := summary["undescribed"]) and run.enforced:
        reasons.append(
            f"The meaning of {len(unknown['columns']):,} of "
            f"{count(len(summary['columns']), 'column')} is unknown."
        )
    return " ".join(reasons)


def _task(scored: RunRecord, run: RunRecord, evaluation: dict[str, Any] | None) -> str:
    if scored.task is None:
        return ""
    classes, task = run.classes, scored.task.capitalize()
    if len(classes) == 2:
        task = f"Binary classification (positive class: {classes[-1]})"
    elif classes:
        task += f" into {len(classes)} classes"
    task += f" with {phrases.model(scored.model, scored.loss)}"
    task += f" and the exposure {scored.exposure}" * bool(scored.exposure)
    weighted = "weighted " * scored.weighted
    if evaluation:
        trained = f"trained on {evaluation['train_rows']:,} {weighted}rows"
        return f"{task}, {trained} and scored on {evaluation['holdout_rows']:,} others."
    rows = f"{run.rows:,} {weighted}rows"
    if run.searched_rows < run.rows:
        rows = f"{run.searched_rows:,} of {rows}"
    split = phrases.split(run.folds, run.split, run.known_structure(user_splits=False))
    return f"{task} on {rows}; {split}"


def _caveat(run: RunRecord, basis: str) -> str | None:
    if basis == "curated":
        first = phrases.gain(run.curation[0].get("gain_before"))
        return CURATED + f" Before curation, the gain on unseen rows was {first}." * bool(first)
    if basis == "unseen" and run.refusal:
        return f"Only required features are in the set. {run.refusal}"
    return None


def findings(summary: Summary) -> list[dict[str, str]]:
    """Warnings first, then notes."""
    run = RunRecord.read(summary["run"])
    found = [*_leaks(run), *_baseline(summary, run), *_verdicts(summary), *_protected(summary, run)]
    found += [*_evidence(summary, run), *_holdout(summary), *related_summary.findings(summary, run)]
    found += [*_masks(run), *_assumptions(summary, run), *_search(run)]
    found.sort(key=lambda each: each[0] != "warning")
    return [dict(zip(("level", "topic", "text"), each, strict=True)) for each in found]


def _leaks(run: RunRecord) -> Found:
    if leaks := run.leaks:
        names = run.leaking_columns
        them = "them" if len(names) > 1 else "it"
        fate = f"Neither the features nor the scored model use {them}."
        if not any(name in run.left_out for name in names):
            fate = f"No feature uses {them}, but the model that was scored in the search does."
        text = (
            f"The target is given away by {listing(leaks, 3)}. At fault: "
            f"{listing(names, 20)}. {fate} Drop what is not known when a prediction is made, "
            "and allow the rest."
        )
        yield "warning", "Leak", text
    if allowed := run.allowed_leaks:
        yield "warning", "Leak", f"The check for leaks was lifted for {listing(allowed)}."


def _baseline(summary: Summary, run: RunRecord) -> Found:
    scored = _scoring(summary)
    if (baseline := scored.baseline) and baseline["is_worse"]:
        text = (
            "On the raw columns the model is worse than a constant: its "
            f"{metric(scored.metric)} is {number(baseline['value'])}, against "
            f"{number(baseline['constant'])}."
        )
        text += " So the features gain less over a constant." * bool(summary["features"])
        yield "warning", "Baseline", text
    if reads := READS.get(scored.model) if scored.task else None:
        yield "note", "Baseline", f"With and without the features, the scored model {reads}."
    if new := [n for n, why in scored.left_out.items() if why == "leak" and n not in run.left_out]:
        text = f"The holdout was scored without what gives the target away: {listing(new, 20)}."
        yield "warning", "Leak", text


def _verdicts(summary: Summary) -> Found:
    features = summary["features"]
    if marked := [f"{f['name']} ({f['rule']})" for f in features if f["verdict"] == "rejected"]:
        text = "Rejected by the reasoner, and kept because this line-up does not enforce verdicts"
        yield "warning", "Rejected", f"{text}: {listing(marked)}."
    if unjudged := [f["name"] for f in features if f["verdict"] is None]:
        yield "warning", "Unchecked", f"No reasoner has checked {listing(unjudged)}."
    if unverified := [f["name"] for f in features if f["grade"] == "unverified"]:
        yield "warning", "Unverified", f"Columns of unknown meaning enter {listing(unverified)}."
    for model in summary["llms"]:
        if model["note"]:
            yield "warning", "Model", f"{model['model']}: {model['note']}"


def _protected(summary: Summary, run: RunRecord) -> Found:
    features = summary["features"]
    protected = [column for column in summary["columns"] if column["protected"]]
    for in_model, where in (True, "and in the scored model"), (False, "but not in the model"):
        if names := [_attribute(c) for c in protected if c["in_model"] == in_model]:
            text = f"Still in the table {where}: {listing(names, 20)}."
            yield "warning" if in_model else "note", "Protected", text
    if run.protection_warning:
        yield "warning", "Protected", run.protection_warning
    if run.allowed:
        yield "warning", "Protected", f"Features were allowed to use {listing(run.allowed)}."
    close = [
        (strength, f"{feature['name']} tracks {name} at {strength:.2f}")
        for feature in features
        for name, strength in feature["evidence"].get("tracks", {}).items()
        if strength >= TRACKS
    ]
    if close:
        strongest = [text for _, text in sorted(close, reverse=True)]
        yield "warning", "Protected", f"On a scale of 0 to 1, {listing(strongest, 4)}."
    if (limit := run.max_association) is not None:
        yield "note", "Protected", f"No feature may track a protected column above {limit:g}."
    notes = (note for f in features if f["verdict"] != "rejected" for note in f["notes"])
    for note in dict.fromkeys(notes):
        names = [feature["name"] for feature in features if note in feature["notes"]]
        yield "note", "Lineage", f"{note.rstrip('.')}: {listing(names)}."


def _attribute(column: dict[str, Any]) -> str:
    guessed = ", guessed" * ("protected" in column["guessed"])
    return f"{column['name']} ({str(column['protected']).replace('_', ' ')}{guessed})"


def _evidence(summary: Summary, run: RunRecord) -> Found:
    def where(key: str, least: float) -> list[str]:
        return [f["name"] for f in summary["features"] if (f["evidence"].get(key) or 0) > least]

    if names := where("from_missingness", MOSTLY):
        text = (
            f"Most of the signal in {listing(names)} lies in whether the value is missing. The "
            "baseline already sees which raw values are missing, so the gain may lie elsewhere. "
            "Check that values go missing for the same reasons when the model is in use."
        )
        yield "warning", "Missingness", text
    if run.model == "linear" and (names := where("vif", HIGH_VIF)):
        text = f"Variance inflation exceeds {HIGH_VIF} for {listing(names, 4)}."
        yield "note", "Collinearity", text


def _holdout(summary: Summary) -> Found:
    if evaluation := summary["evaluation"]:
        yield from (("warning", "Holdout", text) for text in evaluation["findings"])
        for each in evaluation["drift"]["findings"]:
            yield (
                "warning",
                "History" if each["kind"] in related_summary.KINDS else "Drift",
                each["sentence"],
            )
        gains = {each["label"]: each["gain"] for each in evaluation["periods"]}
        if worse := [label for label, gain in gains.items() if _is_loss(gain)]:
            yield "warning", "Holdout", f"The features made the model worse in {listing(worse)}."


def _is_loss(gain: dict[str, Any] | None) -> bool:
    return bool(gain and gain["standard_error"] and gain["percent"] < -2 * gain["standard_error"])


def _masks(run: RunRecord) -> Found:
    if run.coded_rows:
        codes, rows = listing(map(number, run.target_codes or ())), count(run.coded_rows, "row")
        text = f"The target is {codes}, a code for unknown, in {rows}. They were left out."
        yield "warning", "Masks", text
    if guessed := [f"{codes} in {name}" for name, codes in run.guessed_codes.items()]:
        yield "note", "Masks", f"Taken for codes of missing values: {listing(guessed, 20)}."
    counts = run.masked_rows
    if touched := [f"{count(rows, 'row')} of {name}" for name, rows in counts.items() if rows]:
        yield "note", "Masks", f"Formulas treat as missing {listing(touched)}."


def _assumptions(summary: Summary, run: RunRecord) -> Found:
    if (likely := run.saved.get("likely_exposure")) and not _scoring(summary).exposure:
        text = f"{likely} looks like an exposure, and was an ordinary input. If it is one, name it."
        yield "warning", "Exposure", text
    for name, doubts in run.doubts.items():
        yield "warning", "Column", f"{name}: {' '.join(doubts)}"
    used = [c for c in (*summary["columns"], *summary["related_columns"]) if c["in_features"]]
    if guessed := [c["name"] for c in used if {"role", "unit", "concept"} & set(c["guessed"])]:
        text = (
            f"The verdicts rest on how kgfe read the header, description and values of "
            f"{listing(guessed, 5)}. Nobody has confirmed that reading."
        )
        yield "note", "Guessed", text
    for name in (name for name, why in run.left_out.items() if why == "entity"):
        yield "note", "Left out", f"{name} is not in the model: it says nothing of a new entity."
    if stamps := run.timestamps_left_out:
        text = "A linear model would carry the trend into later rows, so it goes without"
        yield "note", "Left out", f"{text} {listing(stamps)}."
    out = [column["name"] for column in summary["columns"] if not column["in_model"]]
    if left := [name for name in out if name not in (*run.left_out, run.exposure)]:
        yield "note", "Left out", f"Not in the model, as identifiers or excluded: {listing(left)}."


def _search(run: RunRecord) -> Found:
    if run.dropped:
        yield "note", "Left out", f"Dropped before the search: {listing(run.dropped, 20)}."
    if unlabelled := run.unlabelled_rows:
        yield "note", "Left out", f"{count(unlabelled, 'row')} had no target."
    if run.cut_short:
        yield "note", "Stopped", "The search was cut short, so a rerun may find other features."
