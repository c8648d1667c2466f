"""kgfe's gain under several settings, without timing. Runs are appended to a CSV file.

    python benchmarks/suite/gains.py TABLES --suite --model linear --variants default headers

It is compare.py's protocol in one warm process for each core, and scores each set of features once.
"""

import hashlib
import json
import os
import tempfile
import warnings
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from methods import settings
from options import common_options
from protocol import score, split, tables_in

import kgfe
from kgfe.folders import bundled, cache
from kgfe.tables.atomic import write_text

VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "headers": {},
    "shuffled": {},
    "kraft": {"agents": "kraft"},
    **{floor: {"min_grade": floor} for floor in ("unverified", "coherent", "named")},
    **{f"no-{kind}": {} for kind in ("concepts", "enumeration", "shapes")},
}


def scored(folder: Path, seed: int, model: str, new: pd.DataFrame) -> dict[str, float]:
    data = split(folder, seed)
    both = pd.concat([pd.concat([data.X_train, data.X_test], ignore_index=True), new], axis=1)
    rows = len(data.X_train)
    # The runs fill the cores already, and LightGBM is very slow on more threads than cores.
    with mock.patch.dict(os.environ, LOKY_MAX_CPU_COUNT="1"):
        return score(data, both[:rows], both[rows:].reset_index(drop=True), model)


def cached(folder: Path, seed: int, model: str, new: pd.DataFrame) -> dict[str, float]:
    values = new.set_axis(range(new.shape[1]), axis=1)
    key = hashlib.sha256(f"{folder} {seed} {model} {values.to_csv() * bool(new.size)}".encode())
    path = cache() / "benchmark" / key.hexdigest()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, json.dumps(scored(folder, seed, model, new)))
    return json.loads(path.read_text())


def without(kind: str, folder: str) -> Path:
    """The default line-up, less one proposer."""
    seats = (bundled("agents") / "default.toml").read_text().split("[[proposers]]")
    path = Path(folder) / f"no-{kind}.toml"
    path.write_text("[[proposers]]".join(seat for seat in seats if f'"{kind}"' not in seat))
    return path


def measure(folder: Path, seed: int, model: str, variant: str) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    data = split(folder, seed)
    if variant == "shuffled":
        data = replace(data, y_train=data.y_train.sample(frac=1, random_state=seed))
    told = settings(data, model, seed, variant == "headers") | VARIANTS[variant]
    with tempfile.TemporaryDirectory() as scratch:
        if variant.startswith("no-"):
            told["agents"] = without(variant.removeprefix("no-"), scratch)
        engineer = kgfe.FeatureEngineer(**told, n_jobs=1)
        train, found = engineer.fit_transform(data.X_train, data.y_train), engineer.feature_set_
    run = {"model": model, "variant": variant, "table": folder.name, "seed": seed}
    run["features"] = len(found.features_)
    if variant == "shuffled":
        return run
    both = pd.concat([train, engineer.transform(data.X_test)], ignore_index=True)
    new = both.iloc[:, data.X_train.shape[1] :]
    raw, result = (cached(folder, seed, model, part) for part in (new.iloc[:, :0], new))
    run["gain"] = 100 * (1 - result["error"] / raw["error"])
    run["reported"] = found.run_["gain"]["percent"] if found.features_ else 0.0
    run["operators"] = max((f.formula.size for f in found.features_ if not f.concept), default=0)
    for name in ("paper", "f1"):
        run |= {f"{name}_raw": raw.get(name, np.nan), name: result.get(name, np.nan)}
    return run


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--variants", nargs="+", default=["default"], choices=VARIANTS)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    tables = tables_in(options.folders, options.suite)
    work = [
        delayed(measure)(table.resolve(), seed, options.model, variant)
        for variant, seed, table in product(options.variants, options.seeds, tables)
    ]
    runs = pd.DataFrame(Parallel(options.jobs, batch_size=1)(work))
    if options.out:
        earlier = [pd.read_csv(options.out)] if options.out.exists() else []
        every = pd.concat([*earlier, runs]).drop_duplicates(list(runs)[:4], keep="last")
        every.round(4).to_csv(options.out, index=False)
    shown = [name for name in ("gain", "reported", "features") if name in runs]
    table = runs.pivot_table(shown, "table", "variant")
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(1).to_string())


if __name__ == "__main__":
    main()
