"""The share of OpenFE's and autofeat's features that the audit rejects.

    PEERS_PYTHON benchmarks/audit_peers.py collect DATASETS formulas.json
    python benchmarks/audit_peers.py audit DATASETS formulas.json

The peers need their own environment, so the two steps are apart. DATASETS is the folder of public
tables, each with a data.csv and a dataset.json.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from cards import read_table, read_task

TABLES = ("auto_mpg", "concrete", "pima_diabetes")


def openfe(X: pd.DataFrame, y: pd.Series, task: str) -> list[str]:
    """Its defaults and its ten best features."""
    from openfe import OpenFE, tree_to_formula

    # It fails on odd headers, so it gets plain ones, and the real ones go back into its formulas.
    names = {f"c{position}": name for position, name in enumerate(X.columns)}
    X = X.set_axis(list(names), axis=1)
    categories = list(X.select_dtypes("category"))
    ranked = OpenFE().fit(
        X, y.to_frame(), task, categorical_features=categories, n_jobs=1, verbose=False, seed=0
    )
    formulas = map(tree_to_formula, ranked[:10])
    return [re.sub(r"\bc\d+", lambda hit: names[hit[0]], formula) for formula in formulas]


def autofeat(X: pd.DataFrame, y: pd.Series, task: str) -> list[str]:
    """Its defaults, on the numeric columns, with medians for the gaps that it refuses."""
    from autofeat import AutoFeatClassifier, AutoFeatRegressor

    np.random.seed(0)
    numbers = X.select_dtypes("number")
    kind = AutoFeatRegressor if task == "regression" else AutoFeatClassifier
    return list(kind(n_jobs=1).fit(numbers.fillna(numbers.median()), y).new_feat_cols_)


def collect(datasets: Path, out: Path) -> None:
    found: dict[str, dict[str, list[str]]] = {}
    for table in TABLES:
        card, X, y = read_task(datasets / table)
        found[table] = {peer.__name__: peer(X, y, card["task"]) for peer in (openfe, autofeat)}
        out.write_text(json.dumps(found, indent=1))


def audit(datasets: Path, collected: Path) -> None:
    import kgfe

    for table, by_peer in json.loads(collected.read_text()).items():
        card, frame = read_table(datasets / table)
        for peer, formulas in by_peer.items():
            rows = kgfe.audit(formulas, card["columns"], data=frame).to_frame()
            rejected = rows[rows.verdict == "rejected"]
            print(f"{table}, {peer}: {len(rejected)} of {len(rows)} rejected")
            for row in rejected.itertuples():
                print(f"    {row.rule}: {row.formula}")


if __name__ == "__main__":
    step, datasets, formulas = sys.argv[1:]
    {"collect": collect, "audit": audit}[step](Path(datasets), Path(formulas))
