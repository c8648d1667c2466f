"""What the DQN costs, as ratios within one run.

Usage: python benchmarks/dqn_speed.py kraft PEERS_PYTHON FOLDER...   `kraft` against OpenFE
       python benchmarks/dqn_speed.py default FOLDER...              the default, with and without

PEERS_PYTHON is the interpreter of an environment that has OpenFE. Each `kraft` and OpenFE fit has a
process of its own, and its clock starts after the imports. HermiT's start is on kgfe's clock.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from cards import read_task

CORES = os.cpu_count()
REPEATS = 5


def fit(folder: Path, **settings: Any) -> tuple[float, float]:
    """Seconds on the wall, and of this process's CPU."""
    from kgfe import FeatureEngineer

    card, X, y = read_task(folder)
    columns = {name: text for name, text in card["columns"].items() if name in X}
    engineer = FeatureEngineer(task=card["task"], columns=columns, n_jobs=CORES, **settings)
    wall, cpu = time.perf_counter(), time.process_time()
    engineer.fit(X, y)
    return time.perf_counter() - wall, time.process_time() - cpu


def time_kraft(folder: Path) -> float:
    import lightgbm  # noqa: F401

    import kgfe.search.fitting
    from kgfe.proposers import dqn

    assert kgfe.FeatureEngineer
    dqn.start(wait=True)
    return fit(folder, agents="kraft")[0]


def time_openfe(folder: Path) -> float:
    from openfe import OpenFE

    card, X, y = read_task(folder)
    X.columns = [f"c{index}" for index in range(X.shape[1])]
    if card["task"] == "classification":
        y = y.astype("category").cat.codes.astype(int)
    started = time.perf_counter()
    OpenFE().fit(data=X, label=y.to_frame("y"), task=card["task"], n_jobs=CORES, verbose=False)
    return time.perf_counter() - started


def in_own_process(python: str, method: str, folder: Path) -> float:
    command = [os.path.abspath(python), os.path.abspath(__file__), method, os.path.abspath(folder)]
    with tempfile.TemporaryDirectory() as scratch:  # OpenFE writes where it stands.
        done = subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, check=True)
    return float(done.stdout.split()[-1])


def against_openfe(peers: str, folders: list[Path]) -> None:
    for folder in folders:
        ours = in_own_process(sys.executable, "time_kraft", folder)
        theirs = in_own_process(peers, "time_openfe", folder)
        print(f"{folder.name}: kraft {ours:.1f} s, OpenFE {theirs:.1f} s, {ours / theirs:.2f}")


def with_and_without(folders: list[Path]) -> None:
    """In one warm process, where the DQN's share of a fit is at its largest."""
    from kgfe.folders import bundled

    seats = re.split(r"(?m)^(?=\[\[)", (bundled("agents") / "default.toml").read_text())
    with tempfile.TemporaryDirectory() as scratch:
        without = Path(scratch, "without.toml")
        without.write_text("".join(seat for seat in seats if 'kind = "dqn"' not in seat))
        for folder, model in ((f, m) for f in folders for m in ("lightgbm", "linear")):
            fit(folder, estimator=model)
            ratios = []
            for seed in range(REPEATS):
                ours, base = (
                    fit(folder, estimator=model, agents=agents, random_state=seed)
                    for agents in ("default", without)
                )
                ratios.append([a / b - 1 for a, b in zip(ours, base, strict=True)])
            wall, cpu = map(median, zip(*ratios, strict=True))
            print(f"{folder.name}, {model}: wall {wall:+.1%}, CPU {cpu:+.1%} of {base[1]:.1f} s")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["kraft", peers, *folders]:
            against_openfe(peers, [Path(folder) for folder in folders])
        case ["default", *folders]:
            with_and_without([Path(folder) for folder in folders])
        case ["time_kraft", folder]:
            print(time_kraft(Path(folder)))
        case ["time_openfe", folder]:
            print(time_openfe(Path(folder)))
        case _:
            sys.exit(__doc__)
