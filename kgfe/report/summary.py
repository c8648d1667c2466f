"""All that a report says, as plain data."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from kgfe import __version__
from kgfe.diagnostics.feature_evidence import with_full_evidence
from kgfe.diagnostics.model_gap import ModelGap
from kgfe.engine.run_record import RunRecord
from kgfe.features import Feature, FeatureSet
from kgfe.features.feature_set import fitted_set
from kgfe.features.saving import plain
from kgfe.formula import columns_of, gives_keys, is_shape, to_crpn, to_infix
from kgfe.formula.links import EARLIER, Link, table_of
from kgfe.knowledge.grounding import paste_lines
from kgfe.models.choosing import make_model
from kgfe.proposers.protocol import Outcome
from kgfe.report import related_summary, shape_tables
from kgfe.report.empty_result import advice, nearest_miss
from kgfe.report.findings import answer, findings
from kgfe.report.formats import Summary
from kgfe.review import Evaluation
from kgfe.review.reopening import links_of
from kgfe.review.restoring import as_entry, is_input
from kgfe.scoring.metrics import scorecard_metrics
from kgfe.scoring.validation import Validator, tested
from kgfe.scoring.workers import workers
from kgfe.search.study import SearchRecord, Study, furthest
from kgfe.search.wording import gives_yes_or_no

FORMAT = 1
MAX_UNDESCRIBED = 5
EXAMPLES = 3
CHECKS = {"withheld": "(withheld)", "undefined": "(unusable values)"}
"""Accepted by the reasoner, and stopped by a check on the values."""


def summarise(
    feature_set: FeatureSet,
    study: Study | None,
    evaluation: Evaluation | Mapping[str, Any] | None,
    n_jobs: int | None,
) -> Summary:
    feature_set = fitted_set(feature_set)
    run, features = RunRecord.read(feature_set.run_), feature_set.features_
    contributions = scores = None
    if features and study and study.dataset and study.model and study.metric:
        found, columns = study.record, study.grounding.columns
        protected = [name for name, column in columns.items() if column.protected]
        with workers(n_jobs) as pool:
            validator = Validator(study.dataset, study.model, study.metric, pool)
            features, contributions = with_full_evidence(
                features, validator, found.folds, found.before, protected
            )
    # The study's predictions are of this set only if it has not been curated since.
    if features and study and study.dataset and study.run.id == run.id:
        found = study.record
        if found.before is not None and found.after is not None:
            target = study.dataset.target.take(tested(found.folds))
            scores = scorecard_metrics(target, found.before, found.after)
    gap = (
        None if evaluation or not study or study.run.id != run.id else _gap(study, features, n_jobs)
    )
    evaluation = evaluation.to_dict() if isinstance(evaluation, Evaluation) else evaluation
    used = {name for feature in features for name in columns_of(feature.formula)}
    links = links_of(feature_set)

    def column(name: str) -> dict[str, Any]:
        return _column(name, feature_set.columns_.get(name), name in used, run.left_out)

    summary: Summary = {
        "format": FORMAT,
        "kgfe": __version__,
        "answer": None,
        "advice": None,
        "findings": None,
        "features": [described(each) | _looks(each, feature_set, links) for each in features],
        "yardsticks": scores,
        "model_gap": evaluation.get("model_gap") if evaluation else gap and asdict(gap),
        "nearest_miss": nearest_miss(study.record) if study and not features else None,
        "evaluation": evaluation,
        "contributions": contributions,
        **_fates(study.record if study else None),
        "columns": list(map(column, feature_set.table_columns_)),
        "related": [
            related_summary.related_table(name, link, feature_set) for name, link in links.items()
        ],
        "related_columns": [
            column(name) | {"in_model": False} for name in _related_columns(feature_set, links)
        ],
        "undescribed": _undescribed(study),
        "run": run.to_dict(),
    }
    summary = plain(summary)
    words = {"answer": answer(summary), "advice": advice(summary), "findings": findings(summary)}
    return summary | words


def _gap(study: Study, features: list[Feature], n_jobs: int | None) -> ModelGap | None:
    """For a linear model, or an empty set: the other kind of model, on the same folds."""
    found, dataset, model = study.record, study.dataset, study.model
    if not (dataset and model and study.metric) or found.before is None:
        return None
    if (features and not model.linear) or not dataset.inputs.names:
        return None
    other = make_model("lightgbm" if model.linear else "linear", dataset.target, dataset.seed)
    with workers(n_jobs) as pool:
        validator = Validator(dataset, other, study.metric, pool)
        predicted = validator.predict([], found.folds)
    gain = partial(validator.gain, folds=found.folds)
    if not model.linear:
        return ModelGap.of(gain, model.name, found.before, predicted)
    return ModelGap.of(gain, other.name, predicted, found.before, found.after if features else None)


def described(feature: Feature) -> dict[str, Any]:
    node = feature.formula
    kind = "category" if gives_keys(node) else "yes or no" if gives_yes_or_no(node) else "number"
    kind = "score" if is_shape(node) else kind
    more = {"crpn": to_crpn(node), "columns": columns_of(node), "kind": kind}
    return feature.to_dict() | more


def _looks(feature: Feature, feature_set: FeatureSet, links: Mapping[str, Link]) -> dict[str, Any]:
    """Its windows, and its table if it is a shape."""
    table = feature_set.state_.shapes.get(feature.name)
    shape = table and shape_tables.described(feature.formula, table)
    return {"windows": related_summary.windows(feature.formula, links), "shape": shape}


def _column(name: str, entry: Any, used: bool, left_out: Mapping[str, str]) -> dict[str, Any]:
    """One column, from what `features.json` keeps, so that a loaded set reports the same."""
    entry = as_entry(entry)
    known = {key: value for key, value in entry.items() if value and value != "unknown"}
    return {
        "name": name,
        **{key: known.get(key) for key in ("role", "unit", "concept", "protected", "description")},
        "guessed": [key for key in entry.get("guessed", ()) if key in known],
        "evidence": entry.get("evidence", []),
        "missing_values": known.get("missing_values"),
        "valid_range": known.get("valid_range"),
        "in_model": is_input(entry) and name not in left_out,
        "in_features": used,
    }


def _related_columns(feature_set: FeatureSet, links: Mapping[str, Link]) -> list[str]:
    """Less the earlier values of the table's own columns, which mean what those do."""
    own = {f"{EARLIER}.{name}" for name in feature_set.table_columns_}
    names = dict.fromkeys([*feature_set.columns_, *feature_set.state_.reads])
    return [n for n in names if (t := table_of(n, links)) and not (links[t].own and n in own)]


def _undescribed(study: Study | None) -> dict[str, Any] | None:
    if study is None:
        return None
    leaking = {name for leak in study.record.leaks for name in columns_of(leak)}
    if not (names := [name for name in study.record.undescribed if name not in leaking]):
        return None
    return {"columns": names, "paste": paste_lines(study.grounding.merged, names[:MAX_UNDESCRIBED])}


def _fates(record: SearchRecord | None) -> dict[str, list[dict[str, Any]]]:
    """What became of the candidates: by proposer, by rule, and by language model."""
    outcomes = list(furthest(record.outcomes).values()) if record else []
    kept = Counter(each.outcome.agent for each in record.kept) if record else Counter()
    by_agent: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_agent[outcome.agent].append(outcome)
    stages = {agent: _stages(own) | {"kept": kept[agent]} for agent, own in by_agent.items()}
    reported = record.proposers if record else {}
    return {
        "funnel": [{"agent": agent, **counts} for agent, counts in stages.items()],
        "rejections": _rejections(outcomes),
        "llms": [
            _model(agent, facts, stages.get(agent, {}))
            for agent, facts in reported.items()
            if agent.startswith("llm:")
        ],
    }


def _stages(outcomes: list[Outcome]) -> dict[str, int]:
    return {
        "proposed": len(outcomes),
        "judged": sum(each.verdict is not None for each in outcomes),
        "accepted": sum(bool(each.verdict and each.verdict.accepted) for each in outcomes),
        "scored": sum(each.fate in ("not selected", "kept") for each in outcomes),
    }


def _model(agent: str, facts: dict[str, Any], stages: dict[str, int]) -> dict[str, Any]:
    """A language model's counts, without its prompts and replies."""
    counts = {key: value for key, value in facts.items() if isinstance(value, int)}
    ours = {key: stages.get(key, 0) for key in ("accepted", "kept")}
    return {"model": agent.removeprefix("llm:"), **counts, **ours, "note": facts.get("note")}


def _rejections(outcomes: list[Outcome]) -> list[dict[str, Any]]:
    by_rule: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.verdict and (rule := outcome.verdict.rule or CHECKS.get(outcome.fate)):
            by_rule[rule].append(outcome)
    ranked = sorted(by_rule.items(), key=lambda item: (item[0] in CHECKS.values(), -len(item[1])))
    return [
        {
            "rule": rule,
            "by_reasoner": rule not in CHECKS.values(),
            "count": len(found),
            "examples": list(map(_example, sorted(found, key=lambda o: o.formula.size)[:EXAMPLES])),
        }
        for rule, found in ranked
    ]


def _example(outcome: Outcome) -> dict[str, str | None]:
    assert outcome.verdict is not None
    return {
        "formula": to_infix(outcome.formula),
        "reason": outcome.verdict.reason or outcome.reason,
        "remedy": outcome.verdict.remedy,
    }
