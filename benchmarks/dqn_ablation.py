"""What a trained DQN would add to the default line-up with LightGBM, and what it costs.

Usage: python benchmarks/dqn_ablation.py FOLDER... --weights FILE

`gain` is the percentage by which it lowers the test error, under the other benchmarks' protocols.
`cpu` is the percentage that it adds to a fit's CPU time, in a warm process.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import pandas as pd
from dqn_tasks import Task, history_protocol, read
from suite import protocol

from kgfe import FeatureEngineer
from kgfe.folders import bundled

SEEDS = 3


def lineups(weights: Path, scratch: str) -> dict[str, Path]:
    default, larger = bundled("agents") / "default.toml", Path(scratch, "with.toml")
    seat = f'[[proposers]]\nkind = "dqn"\nweights = {json.dumps(str(weights))}\n'
    larger.write_text(f"{default.read_text()}\n{seat}")
    return {"without": default, "with": larger}


def error_of(folder: Path, seed: int, engineer: FeatureEngineer) -> float:
    if (folder / "task.json").exists():
        bench = history_protocol(folder)
        task = bench.load(folder)
        both = pd.concat([task.X_train, task.X_test], ignore_index=True)
        return bench.score(task, engineer.feature_set_.compute(both), "lightgbm")["error"]
    data = protocol.split(folder, seed)
    parts = map(engineer.transform, (data.X_train, data.X_test))
    return protocol.score(data, *parts, "lightgbm")["error"]


def measure(folder: Path, seed: int, agents: dict[str, Path]) -> dict[str, float]:
    task: Task = read(folder)
    if "related" not in task.settings:
        data = protocol.split(folder, seed)
        task = task._replace(X=data.X_train, y=data.y_train)
    seconds, errors, found = {}, {}, {}
    # The first of two fits warms the caches, so they take turns.
    for name in sorted(agents, reverse=seed % 2 == 0):
        engineer = FeatureEngineer(
            **task.settings, agents=agents[name], random_state=seed, n_jobs=1
        )
        started = time.process_time()
        features = engineer.fit(task.X, task.y, groups=task.groups).features_
        seconds[name], found[name] = time.process_time() - started, features
        if (key := tuple(features.formula)) not in errors:
            errors[key] = error_of(folder, seed, engineer)
    before, after = (errors[tuple(found[name].formula)] for name in ("without", "with"))
    return {
        "gain": 100 * (1 - after / before),
        "features": len(found["with"]),
        "kept": (found["with"].agent == "dqn").sum(),
        "cpu": 100 * (seconds["with"] / seconds["without"] - 1),
        "seconds": seconds["without"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--weights", type=Path, required=True)
    asked = parser.parse_args()
    folders = asked.folders
    with tempfile.TemporaryDirectory() as scratch:
        agents = lineups(asked.weights, scratch)
        first = read(folders[0])
        FeatureEngineer(**first.settings, agents=agents["with"]).fit(first.X[:500], first.y[:500])
        runs = {(f.name, s): measure(f, s, agents) for f in folders for s in range(SEEDS)}
    results = pd.DataFrame(runs).T
    for table in results, results.groupby(level=0).mean(), results.agg(["mean", "median", "sem"]):
        print(table.round(2).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
