"""Drop, rename, add and reword features, with new verdicts and no new search."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kgfe.diagnostics.feature_evidence import noting, own_gains, with_evidence
from kgfe.discriminator.judge import Discriminator
from kgfe.engine.run_record import RunRecord
from kgfe.errors import InputError, suggestion
from kgfe.features import Feature, FeatureSet, unique
from kgfe.features.feature_set import fitted_set
from kgfe.formula import Node, canonical, is_shape, parse, to_infix, walk
from kgfe.formula.tree import reads_target
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.grounding import entries
from kgfe.review.restoring import column_names, grounding_of
from kgfe.review.trials import Review
from kgfe.search.patterns import add_patterns
from kgfe.search.settings import listed
from kgfe.search.wording import Wording, free_name


def curate(
    feature_set: FeatureSet,
    X: Any = None,
    y: Any = None,
    *,
    drop: Iterable[str] | str = (),
    rename: Mapping[str, str] | None = None,
    add: Mapping[str, str | Node] | Iterable[str | Node] | str = (),
    reasons: Mapping[str, str] | None = None,
    ontologies: Sequence[str | Path] = (),
    review: Review | None = None,
    **conditions: Any,
) -> FeatureSet:
    """Returns a new set with features dropped, renamed, added or reworded, and judged again.

    Parameters
    ----------
    feature_set : FeatureSet or FeatureEngineer
    X, y : table and array, optional
        The training data, on which the new set is scored. `add` needs them.
    drop, rename : list of names, and dict from old name to new
    add : list of formulas, or dict from name to formula
    reasons : dict from a feature's old or new name to its new explanation
    ontologies, **conditions
        As in `Review`: also related, groups, sample_weight, cv, estimator, scoring and n_jobs.
    review : Review, optional
        Stands for the data and the conditions.

    Examples
    --------
    >>> from kgfe import FeatureSet, samples
    >>> sample = samples.load_sample("cholesterol")
    >>> made = FeatureSet({"a": "cholesterol / hdl"}, sample.columns).fit(sample.X)
    >>> [(each.name, each.verdict) for each in curate(made, rename={"a": "ratio"}).features_]
    [('ratio', 'accepted')]
    """
    feature_set = fitted_set(feature_set)
    if review is None and X is not None:
        review = Review(feature_set, X, y, ontologies=ontologies, **conditions)
    drop, rename, run = listed(drop), dict(rename or {}), RunRecord.read(feature_set.run_)
    _require([*drop, *rename], [feature.name for feature in feature_set.features_])
    if both := [name for name in rename if name in drop]:
        raise InputError(f"The feature {both[0]!r} is both dropped and renamed.")
    grounding = review.grounding if review else grounding_of(feature_set, run, None, ontologies)
    kept = [feature for feature in feature_set.features_ if feature.name not in drop]
    for feature in kept:
        if review and feature.verdict is None:
            _passed(review, feature.formula, f"Cannot keep {feature.name!r}")
    kept = _judged_again(kept, grounding.merged, run)
    kept = [replace(feature, name=rename.get(feature.name, feature.name)) for feature in kept]
    added = _additions(add, review, kept)
    _check_names([*kept, *added], column_names(feature_set))
    reworded = {rename.get(name, name): text for name, text in (reasons or {}).items()}
    features = _reworded([*kept, *added], reworded)

    change = {
        "of": run.id,
        "dropped": drop,
        "renamed": rename,
        "added": {feature.name: to_infix(feature.formula) for feature in added},
        "reworded": list(reworded),
        "rescored": review is not None,
        "gain_before": run.gain,
    }
    if review:
        features, run = _scored(features, run, review)
    elif drop:
        features, run = list(map(_unscored, features)), run.updated(gain=None)
    curated = _refitted(feature_set, features, review, bool(drop or added))
    if review:
        add_patterns(curated, Wording(grounding), review.dataset, run)
    masked = curated.masked_rows(review.table) if review else run.masked_rows
    curated.run_ = run.updated(
        id=uuid.uuid4().hex[:12],
        refusal=None,
        curation=[*run.curation, change],
        masked_rows={name: masked[name] for name in masked if name in curated.state_.inputs},
        ontologies=grounding.graph.hashes,
    ).to_dict()
    if run.id is None:
        curated.columns = curated.columns_ = entries(grounding)
    return curated


def _refitted(
    feature_set: FeatureSet, features: list[Feature], review: Review | None, changed: bool
) -> FeatureSet:
    """A set's shapes are learned together, so with the table at hand a change refits them all."""
    if review is None:
        return feature_set.with_features(features)
    if changed:
        plain = [f for f in feature_set.features_ if not any(map(is_shape, walk(f.formula)))]
        feature_set = feature_set.with_features(plain)
    seen = review.supervision() if any(reads_target(f.formula) for f in features) else None
    return feature_set.with_features(features, review.table, seen, review.events)


def _require(names: Iterable[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"The set has no feature {name!r}.{suggestion(name, known)}")


def _judged_again(features: list[Feature], grounding: Grounding, run: RunRecord) -> list[Feature]:
    """With new verdicts. A rejection is an error, unless the line-up knowingly kept the feature."""
    judged, wording = [], Wording(grounding)
    discriminator = Discriminator(grounding, run.min_grade, run.allowed)
    verdicts = discriminator.judge([feature.formula for feature in features])
    for old, verdict in zip(features, verdicts, strict=True):
        if not verdict.accepted and (old.verdict != "rejected" or run.enforced):
            cause = _refusal(verdict.rule, verdict.reason, verdict.remedy, None)
            raise InputError(f"The feature {old.name!r} is now rejected, so drop it. {cause}")
        known = {key: vars(old)[key] for key in ("gain", "agent", "claim", "evidence")}
        new = wording.feature(verdict, **known)
        explanation = old.explanation if old.verdict else new.explanation
        judged.append(replace(new, name=old.name, explanation=explanation))
    return judged


def _additions(add: Any, review: Review | None, kept: list[Feature]) -> list[Feature]:
    wanted = list(add.items()) if isinstance(add, Mapping) else [("", f) for f in listed(add)]
    if wanted and review is None:
        raise InputError("Adding a feature needs the training table, to fit it and look for leaks.")
    features = list(kept)
    for name, formula in wanted:
        assert review is not None
        node = parse(formula) if isinstance(formula, str) else formula
        new = _passed(review, node, f"Cannot add {to_infix(node)}")
        if twins := [each.name for each in features if canonical(each.formula) == canonical(node)]:
            raise InputError(f"The set already has {to_infix(node)}, as {twins[0]!r}.")
        taken = [*column_names(review.feature_set), *(each.name for each in features)]
        features.append(replace(new, name=name or free_name(new, taken)))
    return features[len(kept) :]


def _passed(review: Review, formula: Node, objection: str) -> Feature:
    trial = review.judge(formula)
    if not trial.accepted:
        cause = _refusal(trial.rule, trial.reason, trial.remedy, trial.repair)
        raise InputError(f"{objection}. {cause}")
    return trial.feature


def _refusal(rule: str | None, reason: str | None, remedy: str | None, repair: str | None) -> str:
    advice = f"Repair: {repair}" if repair else remedy or ""
    return " ".join(f"{rule}: {reason} {advice}".split())


def _check_names(features: list[Feature], columns: list[str]) -> None:
    taken = list(columns)
    for name in (feature.name for feature in features):
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise InputError(f"A feature's name is one line of text, not {name!r}.")
        if unique(name, taken) != name:
            raise InputError(f"The name {name!r} is taken by a column or another feature.")
        taken.append(name)


def _reworded(features: list[Feature], reasons: Mapping[str, str]) -> list[Feature]:
    _require(reasons, [feature.name for feature in features])
    return [
        noting(replace(each, explanation=str(reasons[each.name])), edited=True)
        if each.name in reasons
        else each
        for each in features
    ]


def _unscored(feature: Feature) -> Feature:
    """Without its gain, or the evidence that depends on the other features or the model."""
    stale = ("vif", "own_gain")
    evidence = {key: value for key, value in feature.evidence.items() if key not in stale}
    return replace(feature, gain=None, evidence=evidence)


def _scored(
    features: list[Feature], run: RunRecord, review: Review
) -> tuple[list[Feature], RunRecord]:
    formulas = [feature.formula for feature in features]
    with review.session.validator() as validator:
        gains = own_gains(validator, formulas, review.folds, review.predict(validator, []))
    scored = [
        noting(replace(feature, gain=gain["percent"]), own_gain=gain)
        for feature, gain in zip(with_evidence(features, review.dataset), gains, strict=True)
    ]
    total = asdict(review.gain(formulas)) if features else None
    run = review.session.record(run, review.gate)
    return scored, run.updated(gain=total, folds=len(review.folds))
