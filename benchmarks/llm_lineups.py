"""Run the default line-up, reagen and febp against real models on llama.cpp's server.

python benchmarks/llm_lineups.py --server LLAMA_SERVER --out DIR TABLE_FOLDER...

A table's folder holds data.csv and dataset.json. Weights that DIR lacks are fetched from Hugging
Face and converted. Each run's exchanges and record are left in DIR.
"""

import argparse
import json
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd
from cards import read_task

import kgfe
from kgfe.proposers.llm import write_log

MODELS = ["SmolLM2-135M-Instruct", "SmolLM2-1.7B-Instruct"]
VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {
    "default": ("default", {}),
    "default-headers": ("default", {}),
    "reagen": ("reagen", {}),
    "reagen-no-retrieval": ("reagen", {"retrieval": False}),
    "febp": ("febp", {}),
}
COUNTS = ["proposed", "valid", "new", "accepted", "scored", "kept"]
START_SECONDS = 300


def weights_of(model: str, folder: Path) -> Path:
    path = folder / f"{model}.gguf"
    if not path.exists():
        from llm_weights import convert

        convert(f"HuggingFaceTB/{model}", path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return path


@contextmanager
def serving(binary: Path, weights: Path, threads: int) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c 4096 -np 1 -t {threads}".split()
    # Builds for any x86 processor convert half-precision numbers slowly.
    options += ["-fa", "off", "-ctk", "f32", "-ctv", "f32"]
    with weights.with_suffix(".log").open("w") as log:
        server = subprocess.Popen([binary, "-m", weights, *options], stdout=log, stderr=log)
    try:
        for _ in range(START_SECONDS):
            if server.poll() is not None:
                break
            with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                break
            time.sleep(1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


def run(folder: Path, variant: str, llm: dict[str, Any], out: Path) -> dict[str, Any]:
    card, X, y = read_task(folder)
    agents, settings = VARIANTS[variant]
    described = {name: text for name, text in card["columns"].items() if name not in card["drop"]}
    engineer = kgfe.FeatureEngineer(
        task=card["task"],
        columns=None if variant.endswith("headers") else described,
        description=card["description"],
        agents=agents,
        llms=[llm | settings],
        n_jobs=1,
    ).fit(X, y)
    record, stem = engineer.study_.record, f"{folder.name}.{variant}.{llm['model']}"
    write_log(record.proposers, out / f"{stem}.jsonl")
    (out / f"{stem}.json").write_text(json.dumps(record.proposers, indent=1))
    facts = record.proposers[f"llm:{llm['model']}"] | {
        "kept": sum(k.outcome.agent.startswith("llm:") for k in record.kept)
    }
    facts["scored"] = sum(step["score"] is not None for step in facts["trace"])
    counts = {key: facts[key] for key in ("calls", "failed", *COUNTS, "tokens")}
    return {"model": llm["model"], "line-up": variant, "table": folder.name} | counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--server", type=Path, required=True, help="the llama-server program")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--calls", type=int, default=2, help="in each run")
    parser.add_argument("--features", type=int, default=4, help="in each call")
    parser.add_argument("--threads", type=int, default=1)
    asked = parser.parse_args()
    asked.out.mkdir(parents=True, exist_ok=True)
    rows = []
    for model in asked.models:
        with serving(asked.server, weights_of(model, asked.out), asked.threads) as address:
            llm = {"model": model, "base_url": address, "seed": 0, "timeout": 1200}
            llm |= {"max_calls": asked.calls, "features_per_call": asked.features}
            # Without overlap, the second of so few calls already sees scores.
            llm |= {"max_tokens": 150 * asked.features, "overlap": False}
            for folder in asked.tables:
                for variant in VARIANTS:
                    rows.append(run(folder, variant, llm, asked.out))
                    print(rows[-1], flush=True)
    totals = pd.DataFrame(rows).groupby(["model", "line-up"], sort=False).sum(numeric_only=True)
    totals[COUNTS] = totals[COUNTS].div(totals["calls"], axis=0).round(2)
    print(f"\n{', '.join(COUNTS)}: per call\n{totals.to_string()}")


if __name__ == "__main__":
    main()
