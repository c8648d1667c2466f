"""Peak memory of applying a feature set to a long file, and its CPU time beside pandas'.

python benchmarks/apply_memory.py [ROWS]

Each step runs in a process of its own, so that its peak is its own. Linux and macOS only.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT_MB = 1000
PART = 500_000
PEER_ROWS = 1_000_000
FORMULAS = [
    "debt / income",
    "log(income)",
    "debt - group_mean(debt, region)",
    "frequency(zip)",
    "weekday(opened)",
]


def make(folder: str, rows: str) -> None:
    import numpy as np
    import pandas as pd
    import pyarrow as pa

    from kgfe.features import FeatureSet
    from kgfe.tables.writing import write_table

    def part(start: int) -> pa.Table:
        random, size = np.random.default_rng(start), min(PART, int(rows) - start)
        zips = pa.array([f"{code:05}" for code in range(0, 99_999, 101)])
        regions = pa.array(["north", "south", "east", "west"])
        return pa.table(
            {
                "id": np.arange(start, start + size),
                "zip": zips.take(random.integers(len(zips), size=size)),
                "region": regions.take(random.integers(len(regions), size=size)),
                "opened": np.datetime64("2015-01-01") + random.integers(3650, size=size),
                "income": random.lognormal(10.5, 0.5, size).round(2),
                "debt": random.lognormal(9, 1, size).round(2),
                "age": random.integers(18, 90, size),
                "score": random.random(size).round(4),
            }
        )

    for ending in ("csv", "parquet"):
        write_table(Path(folder, f"in.{ending}"), map(part, range(0, int(rows), PART)))
    sample: pd.DataFrame = part(0).to_pandas(date_as_object=False)
    FeatureSet(FORMULAS).fit(sample).save(Path(folder, "features.json"))


def apply(folder: str, ending: str) -> None:
    from kgfe.features import load
    from kgfe.features.applying import apply_file

    out = Path(folder, f"out.{ending}")
    apply_file(load(Path(folder, "features.json")), Path(folder, f"in.{ending}"), out)
    out.unlink()


def with_pandas(folder: str, rows: str) -> None:
    """The loop that a user would write: read a chunk, transform it, append it."""
    import pandas as pd

    from kgfe.features import load

    feature_set = load(Path(folder, "features.json"))
    chunks = pd.read_csv(
        Path(folder, "in.csv"), dtype={"zip": str}, chunksize=200_000, nrows=int(rows)
    )
    for chunk in chunks:
        feature_set.transform(chunk).to_csv(Path(folder, "pandas.csv"), mode="a", index=False)


def measure(*step: str) -> tuple[float, float]:
    """Peak resident megabytes and CPU seconds."""
    child = subprocess.Popen([sys.executable, __file__, *step])
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"The step {step[0]} failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * unit / 1e6, usage.ru_utime + usage.ru_stime


def main(rows: int) -> None:
    peer_rows = min(rows, PEER_ROWS)
    with tempfile.TemporaryDirectory() as folder:
        measure("make", folder, str(rows))
        print(f"{rows:,} rows, {Path(folder, 'in.csv').stat().st_size / 1e6:,.0f} MB as CSV")
        runs = {
            "CSV to CSV": (rows, *measure("apply", folder, "csv")),
            "Parquet to Parquet": (rows, *measure("apply", folder, "parquet")),
            "pandas, CSV to CSV": (peer_rows, *measure("with_pandas", folder, str(peer_rows))),
        }
    for name, (count, peak, cpu) in runs.items():
        print(f"{name:20} {count:>12,} rows {peak:6.0f} MB {cpu / count * 1e6:6.1f} CPU µs a row")
    if max(peak for _, peak, _ in runs.values()) > LIMIT_MB:
        raise SystemExit(f"Over the limit of {LIMIT_MB} MB.")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        {"make": make, "apply": apply, "with_pandas": with_pandas}[sys.argv[1]](*sys.argv[2:])
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 20_000_000)
