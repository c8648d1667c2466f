"""Plot how searches moved: each candidate's score, order, and distance to the five before it.

python benchmarks/llm_traces.py RECORD.json... --out traces.png

A record is `engineer.study_.record.proposers` as JSON, which llm_lineups.py leaves for each run.
"""

import argparse
import json
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

PANELS = {"score": "Score", "order": "Order", "distance": "Tree edit distance to the last five"}
WINDOW = 10


def plot(records: list[Path]) -> Figure:
    figure = Figure(figsize=(13, 4.5), layout="constrained")
    panels = dict(zip(PANELS, figure.subplots(1, len(PANELS)), strict=True))
    for path in records:
        for agent, facts in json.loads(path.read_text()).items():
            trace = pd.DataFrame(facts.get("trace", []), columns=list(PANELS)).astype(float)
            trace.index += 1
            for key, axes in panels.items() if len(trace) else ():
                smooth = trace[key].rolling(WINDOW, min_periods=1).mean()
                (line,) = axes.plot(smooth, label=f"{path.stem} ({agent})")
                axes.plot(trace[key], ".", color=line.get_color(), alpha=0.3)
                axes.set(title=PANELS[key], xlabel=f"Candidate (line: mean of the last {WINDOW})")
    figure.legend(*panels["score"].get_legend_handles_labels(), loc="outside lower center")
    return figure


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, default=Path("traces.png"))
    asked = parser.parse_args()
    plot(asked.records).savefig(asked.out)
