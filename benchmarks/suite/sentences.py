"""Writes 50 kept features of linear searches, for a reader who sees only their sentences.

python benchmarks/suite/sentences.py TABLES --out sentences.csv > questions.txt
"""

import warnings
from pathlib import Path

import pandas as pd
from methods import settings
from options import common_options
from protocol import split, tables_in

import kgfe

COUNT = 50
BRIEF = """You are a model validator at a regulated firm. Teams propose the features below for their
linear and logistic models. Each has a line on its data, and the explanation that came with it.
For each, restate how it is computed, in your own words or as a formula, or write "cannot".
Then say whether you would accept it in the model, yes or no, and if not, why.
Judge each feature by itself."""


def kept(folder: Path, seed: int) -> pd.DataFrame:
    data = split(folder, seed)
    engineer = kgfe.FeatureEngineer(**settings(data, "linear", seed), n_jobs=1)
    found = engineer.fit(data.X_train, data.y_train).features_[["formula", "explanation"]]
    return found.assign(table=folder.name, task=data.card["description"])


def questions(drawn: pd.DataFrame) -> str:
    """All that the reader is given."""
    rows = enumerate(drawn.itertuples(), 1)
    return "\n\n".join([BRIEF, *(f"{n}. [Data: {r.task}] {r.explanation}" for n, r in rows)])


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    seed = options.seeds[0]
    every = pd.concat(kept(folder, seed) for folder in tables_in(options.folders, options.suite))
    drawn = every.sample(COUNT, random_state=seed)
    drawn.to_csv(options.out, index=False)
    print(questions(drawn))


if __name__ == "__main__":
    main()
