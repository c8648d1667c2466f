"""Fit one method on one split, in a process of its own, and save the new columns and the time.

Usage: python methods.py METHOD MODEL FOLDER SEED OUT.npz
The peers need their own environment: see peers-requirements.txt.
"""

import importlib
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from protocol import Split, as_numbers, split

Transform = Callable[[], tuple[pd.DataFrame, pd.DataFrame]]

CORES = int(os.environ.get("BENCH_CORES", os.cpu_count()))


def plain(data: Split) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """The table as the peers can take it: simple names, no timestamps, one running index."""
    names = [f"c{i}" for i in range(data.X_train.shape[1])]
    train, test = (as_numbers(X.set_axis(names, axis=1)) for X in (data.X_train, data.X_test))
    test.index += len(train)
    return train, test, [name for name in names if train[name].dtype == "category"]


def settings(data: Split, model: str, seed: int, headers_only: bool = False) -> dict[str, Any]:
    """All that kgfe is told of a table."""
    card = data.card
    used = [] if headers_only else [*data.X_train, card["target"]]
    columns = {name: text for name, text in card["columns"].items() if name in used}
    told = {"task": card["task"], "description": card["description"], "columns": columns}
    return {**told, "estimator": model, "random_state": seed}


def kgfe(module: Any, data: Split, model: str, seed: int) -> Transform:
    headers_only = bool(os.environ.get("BENCH_HEADERS_ONLY"))
    engineer = module.FeatureEngineer(**settings(data, model, seed, headers_only), n_jobs=CORES)
    train = engineer.fit_transform(data.X_train, data.y_train)
    return lambda: (train, engineer.transform(data.X_test))


def openfe(module: Any, data: Split, model: str, seed: int) -> Transform:
    """Its defaults and its ten best features. Its transform pools the training and test rows."""
    train, test, categories = plain(data)
    ranked = module.OpenFE().fit(
        data=train.copy(),
        label=data.y_train.to_frame(),
        task=data.card["task"],
        categorical_features=categories,
        n_jobs=CORES,
        verbose=False,
        seed=seed,
    )
    return lambda: module.transform(train, test, ranked[:10], n_jobs=1)


def autofeat(module: Any, data: Split, model: str, seed: int) -> Transform:
    """Its defaults, on the numeric columns with medians for the missing values that it refuses."""
    train, test, categories = plain(data)
    numbers = train.drop(columns=categories)
    fill = numbers.median()
    np.random.seed(seed)
    kind = module.AutoFeatClassifier if data.classify else module.AutoFeatRegressor
    fitted = kind(n_jobs=CORES).fit(numbers.fillna(fill), data.y_train)

    def extend(part: pd.DataFrame) -> pd.DataFrame:
        new = fitted.transform(part[numbers.columns].fillna(fill)).iloc[:, numbers.shape[1] :]
        return pd.concat([part.reset_index(drop=True), new], axis=1)

    return lambda: (extend(train), extend(test))


def main(method: str, model: str, folder: str, seed: str, out: str) -> None:
    data = split(Path(folder), int(seed))
    fit = {"kgfe": kgfe, "openfe": openfe, "autofeat": autofeat}[method]
    start = time.perf_counter()
    transform = fit(importlib.import_module(method), data, model, int(seed))
    seconds = time.perf_counter() - start
    parts = [part.iloc[:, data.X_train.shape[1] :] for part in transform()]
    categorical = [not pd.api.types.is_numeric_dtype(kind) for kind in parts[0].dtypes]
    new = pd.concat(parts, ignore_index=True)
    for name in new.columns[categorical]:
        new[name] = pd.factorize(new[name])[0]
    np.savez(out, values=new.to_numpy(float), categorical=categorical, seconds=seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
