"""A whole run on a sample: search on some rows, and score on the rest."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import yaml
from sklearn.model_selection import train_test_split

from kgfe.auditing import Audit, audit
from kgfe.engineer import FeatureEngineer
from kgfe.features import Related
from kgfe.report import Report
from kgfe.review import Evaluation, evaluate
from kgfe.runs.folder import DEMO_FILES, DEMO_LIST, RunFolder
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
        files = dict(zip(DEMO_FILES, [*tables, columns], strict=True))
        if related := {name: dict(table) for name, table in self.sample.related.items()}:
            files |= {
                f"{name}.csv": related[name].pop("data").to_csv(index=False) for name in related
            }
            listed = {name: {"file": f"{name}.csv", **related[name]} for name in related}
            files[DEMO_LIST] = yaml.safe_dump(listed, sort_keys=False).replace("'on':", "on:")
        for name, text in files.items():
            write_text(folder.path / name, text)
        return report


def files_of(sample: Sample) -> list[str]:
    """What `Demonstration.save` writes beside the features and the report."""
    related = [f"{name}.csv" for name in sample.related]
    return [*DEMO_FILES, *related, *[DEMO_LIST] * bool(related)]


def split_sample(sample: Sample, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training rows and a holdout: at random, or else the latest rows.

    No target of a training row is then still unknown when the holdout starts.
    """
    if sample.time is None:
        classes = sample.y if sample.y.nunique() < 10 else None
        return train_test_split(
            sample.frame, test_size=HELD_OUT, random_state=seed_of(seed), stratify=classes
        )
    times = sample.frame[sample.time]
    start = times.quantile(1 - HELD_OUT, "higher")
    known = (times < start) & (times <= start - pd.Timedelta(sample.horizon or 0))
    return sample.frame[known], sample.frame[times >= start]


def demonstrate(sample: Sample, seed: int = 0, **settings: Any) -> Demonstration:
    """The search never sees the held-out rows."""
    train, holdout = split_sample(sample, seed)
    related = {name: Related(**table) for name, table in sample.related.items()}
    settings |= {"related": related or None, "time": sample.time, "horizon": sample.horizon}
    engineer = FeatureEngineer(
        estimator=sample.model, columns=sample.columns, description=sample.description, **settings
    ).fit(train.drop(columns=sample.target), train[sample.target])
    evaluation = evaluate(engineer.feature_set_, train, holdout, n_jobs=engineer.n_jobs)
    events = {f"{n}.{c}": words for n, t in related.items() for c, words in t.columns.items()}
    audited = audit([sample.unsound], sample.columns | events)
    return Demonstration(sample, train, holdout, engineer, evaluation, audited)
