"""The sets that a visitor can compare and download: found, made by hand, or both."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kgfe.app.table_setup import Setup
from kgfe.engine.run_record import RunRecord
from kgfe.engineer import FeatureEngineer
from kgfe.errors import InputError
from kgfe.features import Feature, FeatureSet, unique
from kgfe.formula import Node, canonical, parse, substitute, to_infix
from kgfe.proposers.llm import write_log
from kgfe.report import Report
from kgfe.review import Review, Trial, curate
from kgfe.runs.folder import LOG
from kgfe.search.control import Control
from kgfe.search.study import Study

TITLES = {
    "default": "Automatic",
    "scorecard": "Scorecard",
    "kraft": "KRAFT",
    "reagen": "ReaGen",
    "febp": "FEBP",
    "expansion": "Plain expansion",
}
MAX_BY_HAND = 100


def title_of(lineup: str) -> str:
    return TITLES.get(lineup, lineup)


@dataclass(frozen=True, eq=False)
class Result:
    """A set whose scoring and report are put off until they are asked for."""

    title: str
    features: list[Feature]
    make: Callable[[], FeatureSet]
    study: Callable[[FeatureSet], Study]
    searched: bool = False
    base: "Result | None" = None
    """The search that it is an edit of."""

    @cached_property
    def feature_set(self) -> FeatureSet:
        return self.make()

    @cached_property
    def report(self) -> Report:
        return Report.of(self.feature_set, self.study(self.feature_set))

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The report's summary. Of a set with features, without what needs models fitted."""
        if not self.features:
            return self.report.summary
        study = replace(self.study(self.feature_set), model=None)
        return Report.of(self.feature_set, study).summary

    @property
    def log(self) -> str:
        """The exchanges with language models, as JSON Lines."""
        with TemporaryDirectory() as folder:
            path, record = Path(folder, LOG), self.study(self.feature_set).record
            return path.read_text("utf-8") if write_log(record.proposers, path) else ""

    @property
    def formulas(self) -> list[str]:
        return [to_infix(feature.formula) for feature in self.features]

    @property
    def run(self) -> RunRecord:
        return RunRecord.read(self.feature_set.run_)

    @property
    def enforced(self) -> bool:
        """Whether the reasoner's verdicts decided what it holds."""
        return not self.searched or self.run.enforced

    @property
    def rejected(self) -> int:
        return sum(feature.verdict == "rejected" for feature in self.features)


@dataclass(frozen=True, eq=False, kw_only=True)
class Reopened(Result):
    """A search from a project, which holds its report and its log in place of its study."""

    saved_report: Report
    saved_log: str

    @classmethod
    def of(cls, title: str, found: FeatureSet, report: Report, log: str) -> "Reopened":
        saved: dict[str, Any] = {"saved_report": report, "saved_log": log}
        return cls(title, found.features_, lambda: found, _no_study, searched=True, **saved)

    @cached_property
    def report(self) -> Report:
        return self.saved_report

    @cached_property
    def summary(self) -> dict[str, Any]:
        return self.report.summary

    @property
    def log(self) -> str:
        return self.saved_log


def _no_study(feature_set: FeatureSet) -> Study:
    raise InputError("A project does not hold the record of a search. Search again.")


def shortfall(engineer: FeatureEngineer, control: Control) -> str | None:
    """Why a search did less than it was asked to, if it did."""
    record = engineer.study_.record
    if record.cut_short:
        return "stopped" if control.stop.is_set() else "out of time"
    models = [facts for facts in record.proposers.values() if facts.get("failed")]
    return "model failed" if any(2 * each["failed"] >= each["calls"] for each in models) else None


@dataclass(frozen=True, eq=False)
class EditedSet:
    """Changes by hand to a search's set, or to an empty one, judged as that search would."""

    setup: Setup
    base: Result | None
    review: Review
    by_hand: dict[str, str] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()

    @classmethod
    def of(cls, setup: Setup, base: Result | None, left_out: frozenset[str]) -> "EditedSet":
        start = base.feature_set if base else setup.empty_set()
        review = Review(
            start, setup.training.frame, related=setup.events, ontologies=setup.ontologies
        )
        return cls(setup, base, review, left_out=left_out)

    @property
    def automatic(self) -> list[Feature]:
        return self.review.feature_set.features_

    @property
    def kept(self) -> list[Feature]:
        return [each for each in self.automatic if to_infix(each.formula) not in self.left_out]

    @cached_property
    def trials(self) -> dict[str, Trial | str]:
        """Judge each hand-made formula under the current setup. A string is an error message."""
        trials: dict[str, Trial | str] = {}
        for name, formula in self.by_hand.items():
            try:
                trials[name] = self.review.judge(formula)
            except InputError as error:
                trials[name] = str(error)
        return trials

    @property
    def own(self) -> dict[str, Trial | str]:
        """The trials, less those of a formula that is kept from the search."""
        trials = self.trials.items()
        return {n: t for n, t in trials if isinstance(t, str) or not holds(self.kept, t.feature)}

    @property
    def features(self) -> list[Feature]:
        return self.kept + self._additions(self.kept)

    @cached_property
    def only_by_hand(self) -> Result | None:
        return self._curated("By hand", []) if self._additions([]) else None

    @cached_property
    def edited(self) -> Result | None:
        if self.base and self.kept and self.features != self.automatic:
            return replace(self._curated(f"{self.base.title}, edited", self.kept), base=self.base)
        return None

    def spelt_out(self, formula: Node) -> Node:
        """The formula, with the name of each listed feature replaced by what it stands for."""
        listed = {each.name: each.formula for each in self.automatic}
        listed |= {name: parse(text) for name, text in self.by_hand.items()}
        columns = self.review.grounding.merged.columns
        return substitute(formula, {name: listed[name] for name in listed if name not in columns})

    def free_name(self, name: str, beside: list[Feature]) -> str:
        return unique(name, [*self.setup.training.frame, *(each.name for each in beside)])

    def _additions(self, kept: list[Feature]) -> list[Feature]:
        features = list(kept)
        for name, trial in self.trials.items():
            if isinstance(trial, Trial) and trial.accepted and not holds(features, trial.feature):
                features.append(replace(trial.feature, name=self.free_name(name, features)))
        return features[len(kept) :]

    def _curated(self, title: str, kept: list[Feature]) -> Result:
        added, review = self._additions(kept), self.review
        drop = [each.name for each in self.automatic if each not in kept]
        add = {each.name: each.formula for each in added}

        def make() -> FeatureSet:
            curated = curate(review.feature_set, drop=drop, add=add, review=review)
            return self.setup.training.narrow(curated)

        return Result(title, kept + added, make, review.study)


def holds(features: list[Feature], feature: Feature) -> bool:
    return canonical(feature.formula) in {canonical(each.formula) for each in features}
