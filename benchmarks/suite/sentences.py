"""Writes 50 kept features of linear searches, for a reader who sees only their sentences.

python benchmarks/suite/sentences.py TABLES --out sentences.csv
"""

import warnings
from pathlib import Path

import pandas as pd
from methods import settings
from options import common_options
from protocol import split, tables_in

import kgfe

COUNT = 50


def kept(folder: Path, seed: int) -> pd.DataFrame:
    data = split(folder, seed)
    engineer = kgfe.FeatureEngineer(**settings(data, "linear", seed), n_jobs=1)
    found = engineer.fit(data.X_train, data.y_train).features_[["formula", "explanation"]]
    return found.assign(table=folder.name, task=data.card["description"])


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    seed = options.seeds[0]
    every = pd.concat(kept(folder, seed) for folder in tables_in(options.folders, options.suite))
    every.sample(COUNT, random_state=seed).to_csv(options.out, index=False)


if __name__ == "__main__":
    main()
