"""From a finished search to a fitted FeatureSet."""

from collections.abc import Mapping
from typing import Any

from kgfe.discriminator.verdict import Verdict
from kgfe.features import Feature, FeatureSet, name_for
from kgfe.formula import to_words
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.grounding import entries
from kgfe.search.record import Kept
from kgfe.search.study import Study


def feature_set_of(study: Study, X: Any, date_formats: Mapping[str, str]) -> FeatureSet:
    """Statistics come from all rows of X, though the search may have seen a sample."""
    features = [_feature(kept, study.grounding) for kept in study.record.kept]
    fitted = FeatureSet(features, entries(study.grounding)).fit(X, date_formats=date_formats)
    fitted.run_ = study.run
    return fitted


def _feature(kept: Kept, grounding: Grounding) -> Feature:
    outcome = kept.outcome
    assert outcome.verdict is not None
    return judged_feature(
        outcome.verdict,
        grounding,
        gain=kept.gain,
        agent=outcome.agent,
        claim=outcome.proposal.claim,
        evidence={"fold_share": kept.fold_share},
    )


def judged_feature(verdict: Verdict, grounding: Grounding, **known: Any) -> Feature:
    node, concept = verdict.formula, verdict.concept
    # A calendar part or a distance says more by its columns than by its concept.
    by_concept = concept is not None and bool(concept.formulas)
    explanation = f"This is {to_words(node, {})}."
    if concept and by_concept:
        explanation = f"{concept.label[0].upper()}{concept.label[1:]}. {concept.meaning}".strip()
    return Feature(
        name_for(node, concept.name if concept and by_concept else None),
        node,
        unit=verdict.unit,
        concept=concept.name if concept else None,
        grade=verdict.grade,
        score=verdict.score,
        verdict="accepted" if verdict.accepted else "rejected",
        rule=verdict.rule,
        explanation=explanation,
        notes=verdict.notes,
        **known,
    )
