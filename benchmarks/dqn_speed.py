"""The time of `kraft` against OpenFE's, as a ratio within one run.

Usage: python benchmarks/dqn_speed.py PEERS_PYTHON FOLDER...

PEERS_PYTHON is the interpreter of an environment that has OpenFE. Each fit has a process of its
own, and its clock starts after the imports. HermiT's start is on kgfe's clock.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cards import read_task

CORES = os.cpu_count()


def time_kraft(folder: Path) -> float:
    import lightgbm  # noqa: F401

    import kgfe.search.fitting
    from kgfe.proposers import dqn

    card, X, y = read_task(folder)
    columns = {name: text for name, text in card["columns"].items() if name in X}
    engineer = kgfe.FeatureEngineer(task=card["task"], columns=columns, agents="kraft")
    dqn.start(wait=True)
    started = time.perf_counter()
    engineer.fit(X, y)
    return time.perf_counter() - started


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


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["time_kraft", folder]:
            print(time_kraft(Path(folder)))
        case ["time_openfe", folder]:
            print(time_openfe(Path(folder)))
        case [peers, *folders] if folders:
            against_openfe(peers, [Path(folder) for folder in folders])
        case _:
            sys.exit(__doc__)
