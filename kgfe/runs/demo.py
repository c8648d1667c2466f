"""A whole run on a sample: search on some rows, and score on the rest."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import yaml
from sklearn.model_selection import train_test_split

from kgfe.auditing import Audit, audit
from kgfe.engineer import FeatureEngineer
from kgfe.report import Report
from kgfe.review import Evaluation, evaluate
from kgfe.runs.folder import DEMO_FILES, RunFolder
from kgfe.samples import Sample
from kgfe.search.settings import seed_of
from kgfe.tables.atomic import write_text

HELD_OUT = 1 / 3


@dataclass(frozen=True)
class Demonstration:
    sample: Sample
    train: pd.DataFrame
    holdout: pd.DataFrame
    engineer: FeatureEngineer
    evaluation: Evaluation
    audit: Audit

    def report(self) -> Report:
        return Report.of(self.engineer.feature_set_, self.engineer.study_, self.evaluation)

    def save(self, folder: RunFolder) -> Report:
        """With the tables and their descriptions, so that every command can be tried on them."""
        report = folder.save(self.engineer.feature_set_, self.report)
        tables = [part.to_csv(index=False) for part in (self.train, self.holdout)]
        columns = yaml.safe_dump(self.sample.columns, sort_keys=False)
        for name, text in zip(DEMO_FILES, [*tables, columns], strict=True):
            write_text(folder.path / name, text)
        return report


def demonstrate(sample: Sample, seed: int = 0, **settings: Any) -> Demonstration:
    """The seed chooses the held-out rows, which the search never sees."""
    classes = sample.y if sample.y.nunique() < 10 else None
    train, holdout = train_test_split(
        sample.frame, test_size=HELD_OUT, random_state=seed_of(seed), stratify=classes
    )
    engineer = FeatureEngineer(
        estimator=sample.model, columns=sample.columns, description=sample.description, **settings
    ).fit(train.drop(columns=sample.target), train[sample.target])
    evaluation = evaluate(engineer.feature_set_, train, holdout, n_jobs=engineer.n_jobs)
    audited = audit([sample.unsound], sample.columns)
    return Demonstration(sample, train, holdout, engineer, evaluation, audited)
