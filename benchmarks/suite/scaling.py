"""How fit time and peak memory grow with a table's rows and columns.

    python benchmarks/suite/scaling.py TABLE --rows 1 10
    python benchmarks/suite/scaling.py TABLE --columns 1 2 5 10

A longer table repeats the rows with a little noise on its fractions, and a wider one adds shuffled
copies of the columns. Each size is fitted in a process of its own.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from methods import settings
from protocol import split

import kgfe


def measure(folder: Path, longer: int, wider: int) -> dict[str, float]:
    data, rng = split(folder, 0), np.random.default_rng(0)
    told = settings(data, "lightgbm", 0)
    X = pd.concat([data.X_train, data.X_test] * longer, ignore_index=True)
    y = pd.concat([data.y_train, data.y_test] * longer, ignore_index=True)
    for name in X.select_dtypes("float") if longer > 1 else ():
        X[name] *= rng.normal(1, 1e-4, len(X))
    copies = {}
    for copy, name in product(range(1, wider), list(X)):
        copies[f"{name} {'abcdefghijklmnop'[copy]}"] = X[name].take(rng.permutation(len(X))).array
        told["columns"][list(copies)[-1]] = told["columns"][name]
    X = pd.concat([X, pd.DataFrame(copies)], axis=1) if copies else X
    start = time.perf_counter()
    kgfe.FeatureEngineer(**told).fit(X, y)
    return {
        "rows": len(X),
        "columns": X.shape[1],
        "seconds": time.perf_counter() - start,
        "table MB": X.memory_usage(deep=True).sum() / 1e6,
        "peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--rows", nargs="+", type=int, default=[1])
    parser.add_argument("--columns", nargs="+", type=int, default=[1])
    options = parser.parse_args()
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        sizes = product(options.rows, options.columns)
        runs = [pool.submit(measure, options.table, *size).result() for size in sizes]
    print(pd.DataFrame(runs).round(1).to_string(index=False))


if __name__ == "__main__":
    main()
