"""Print the tables of docs/benchmarks.md from the runs that gains.py and compare.py wrote.

python benchmarks/suite/summarise.py benchmarks/suite/gains.csv benchmarks/suite/times.csv
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

MODELS = ["lightgbm", "forest", "linear"]
FEBP_TABLES = ["airfoil", "boston", "wine_red", "aids", "credit_default", "german_credit"]


def show(title: str, table: pd.DataFrame, digits: int = 1) -> None:
    cells = table.map(lambda value: "" if pd.isna(value) else f"{value:.{digits}f}")
    lines = [["", *map(str, table.columns)], ["---"] * (table.shape[1] + 1)]
    lines += [[str(name), *row] for name, row in cells.iterrows()]
    print(f"\n## {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n")


def with_averages(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table, table.agg(["mean", "median"])])


def by_table(runs: pd.DataFrame, peers: pd.DataFrame) -> None:
    both = pd.concat([runs.assign(method="kgfe"), peers[peers.method == "openfe"]])
    table = both.pivot_table("gain", "table", ["model", "method"])[MODELS]
    show("Gain", with_averages(table).set_axis(table.columns.map(" ".join), axis=1))
    facts = {}
    for model in MODELS:
        own, ours = runs[runs.model == model], table[model]["kgfe"]
        facts[model] = {
            "tables ahead of OpenFE": (ours > table[model]["openfe"]).sum(),
            "reported gain less true gain": (own.reported - own.gain).mean(),
            "features, mean": own.features.mean(),
            "features, most": own.features.max(),
            "operators in an unnamed feature, most": own.operators.max(),
        }
    show("Facts", pd.DataFrame(facts))
    autofeat = peers[peers.method == "autofeat"].set_index("table").gain
    linear = runs[(runs.model == "linear") & (runs.seed == 0)].set_index("table").gain
    show("autofeat", with_averages(pd.DataFrame({"kgfe": linear, "autofeat": autofeat}).dropna()))
    febp = runs[runs.table.isin(FEBP_TABLES)].groupby("model")[["paper_raw", "paper"]].mean()
    show("FEBP's metrics", febp.assign(rise=febp.paper - febp.paper_raw), 3)


def times(runs: pd.DataFrame) -> None:
    for model, part in runs.groupby("model"):
        table = part.pivot_table("seconds", "table", "method")
        table["ratio"] = table.drop(columns="kgfe").iloc[:, 0] / table["kgfe"]
        suite = table.index.isin(Path(__file__).with_name("suite.txt").read_text().split())
        table.loc["geometric mean, suite"] = np.exp(np.log(table[suite]).mean())
        show(f"Seconds, {model}", table)


def main(gains: str, timed: str | None = None) -> None:
    runs, peers = pd.read_csv(gains), pd.read_csv(Path(__file__).with_name("peers.csv"))
    default = runs[runs.variant == "default"]
    by_table(default[default.seed < 3], peers)
    show("Headers alone", runs[runs.variant == "headers"].pivot_table("gain", "variant", "model"))
    show("Variants, seed 0", runs[runs.seed == 0].pivot_table("gain", "variant", "model"))
    shuffled = runs[runs.variant == "shuffled"]
    kept = (shuffled.features > 0).groupby(shuffled.model).agg(["sum", "count"])
    show("Runs on a shuffled target that keep features", kept, 0)
    if timed:
        times(pd.read_csv(timed))


if __name__ == "__main__":
    main(*sys.argv[1:])
