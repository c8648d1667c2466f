"""What loading ontologies costs, each time in a fresh process.

python benchmarks/ontologies.py [ONTOLOGY]...

The given files, such as QUDT's and OM's, are timed against the bundled ontologies alone.
"""

import os
import statistics
import subprocess
import sys
import tempfile

REPEATS = 3

LOAD = """
import sys, time, pandas, sklearn.base, kgfe.formula
start = time.process_time()
from kgfe.knowledge.graph import load_graph
load_graph(sys.argv[1:])
print(time.process_time() - start)
"""
FIT = """
import sys, time
from sklearn.datasets import load_diabetes
X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
columns = {"age": "Age in years", "bp": "Blood pressure in mmHg",
           "s1": "Total cholesterol in mg/dL", "s3": "HDL cholesterol in mg/dL"}
start = time.perf_counter()
import kgfe
kgfe.FeatureEngineer(columns=columns, ontologies=sys.argv[1:]).fit(X, y)
print(time.perf_counter() - start)
"""


def seconds(script: str, files: list[str], cache: str) -> float:
    command = [sys.executable, "-c", script, *files]
    return float(subprocess.check_output(command, env=os.environ | {"KGFE_CACHE_DIR": cache}))


def main(given: list[str]) -> None:
    print(f"{'':10}{'first load, CPU s':>20}{'later loads, CPU s':>20}{'later fits, s':>16}")
    with tempfile.TemporaryDirectory() as cache:
        for name, files in [("bundled", []), ("given", given)][: 1 + bool(given)]:
            first = seconds(LOAD, files, cache)
            load, fit = (
                statistics.median(seconds(script, files, cache) for _ in range(REPEATS))
                for script in (LOAD, FIT)
            )
            print(f"{name:10}{first:20.2f}{load:20.2f}{fit:16.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
