"""What a strong model, retrieval and feedback each add to LightGBM, from recorded answers.

python benchmarks/llm_gains.py TABLE_FOLDER... [--variants ...] [--seeds 0 1 2] [--prompts DIR]

A table's folder holds data.csv, dataset.json and model.json, with a model's `columns` and
`features`. Each variant is a default fit on 80% of the rows, scored on the rest by
suite/protocol.py. A local server stands in for the model, and gives the answers in
cases/llm_answers/TABLE.VARIANT.CALL.answer.json. With --prompts, nothing is scored: the first
prompt that has no answer is written there with its schema, for a model to answer.
"""

import argparse
import json
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from suite.protocol import Split, score, split

import kgfe
from kgfe.search.control import Control

ANSWERS = Path(__file__).parent / "cases" / "llm_answers"
STRONG = {"model": "recorded", "context": 16_000, "retries": 0, "describe": False}
ASKED: dict[str, dict[str, Any]] = {
    "retrieval": {},
    "no-retrieval": {"retrieval": False},
    "scores": {"scores": True, "overlap": False, "max_calls": 2},
}
"""The settings of the variants whose answers are to kgfe's own prompts."""
VARIANTS = ["by-hand", "no-model", "twelve", *ASKED]


@contextmanager
def answering(answer: Callable[[dict[str, Any]], str]) -> Iterator[str]:
    """The address of a chat server that gives `answer(request)`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            body = json.dumps({"choices": [{"message": {"content": answer(request)}}]}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def recorded(
    table: str, variant: str, prompts: Path | None, control: Control
) -> Callable[[dict[str, Any]], str]:
    """Gives each call its recorded answer, or an empty one."""
    calls = count(1)

    def answer(request: dict[str, Any]) -> str:
        call = next(calls)
        # The first prompt has no scores yet, so it is that of "retrieval".
        name = f"{table}.{'retrieval' if (variant, call) == ('scores', 1) else variant}"
        if (path := ANSWERS / f"{name}.{call}.answer.json").exists():
            return path.read_text(encoding="utf-8")
        if prompts and not control.stopped():
            schema = json.dumps(request["response_format"]["json_schema"]["schema"])
            text = f"{request['messages'][0]['content']}\n\nThe reply's JSON schema:\n{schema}\n"
            (prompts / f"{name}.{call}.txt").write_text(text, encoding="utf-8")
            control.stop.set()
        return ""

    return answer


def extended(
    folder: Path, data: Split, variant: str, seed: int, prompts: Path | None
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """The training and test rows with a variant's features, and its counts."""
    written = json.loads((folder / "model.json").read_text(encoding="utf-8"))
    if variant == "by-hand":
        features = kgfe.FeatureSet(written["features"]).fit(data.X_train)
        return features.transform(data.X_train), features.transform(data.X_test), {"kept": 12}
    control, twelve = Control(), json.dumps({"features": written["features"]})
    answer = recorded(folder.name, variant, prompts, control)
    with answering((lambda _: twelve) if variant == "twelve" else answer) as address:
        model = STRONG | {"base_url": address} | ASKED.get(variant, {"max_calls": 1})
        engineer = kgfe.FeatureEngineer(
            task=data.card["task"],
            description=data.card["description"],
            columns=written["columns"],
            llms=[] if variant == "no-model" else [model],
            random_state=seed,
            n_jobs=1,
        )
        if prompts:
            engineer.fit_under(control, data.X_train, data.y_train)
        train = data.X_train if prompts else engineer.fit_transform(data.X_train, data.y_train)
    record = engineer.study_.record
    facts = record.proposers.get("llm:recorded", {})
    counts = {key: facts.get(key) for key in ("calls", "failed", "proposed", "accepted")}
    counts["its_kept"] = sum(kept.outcome.agent == "llm:recorded" for kept in record.kept)
    counts |= {"kept": len(record.kept), "reported": record.gain.percent if record.kept else 0}
    return train, engineer.transform(data.X_test), counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--variants", nargs="+", default=VARIANTS[:3], choices=VARIANTS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--prompts", type=Path, help="write unanswered prompts to this folder")
    parser.add_argument("--out", type=Path, help="write every run to this CSV file")
    asked = parser.parse_args()
    warnings.simplefilter("ignore")
    runs = []
    for folder in asked.tables:
        for seed in asked.seeds[:1] if asked.prompts else asked.seeds:
            data = split(folder, seed)
            raw = None if asked.prompts else score(data, data.X_train, data.X_test, "lightgbm")
            for variant in asked.variants:
                train, test, counts = extended(folder, data, variant, seed, asked.prompts)
                if raw:
                    found = score(data, train, test, "lightgbm") if counts["kept"] else raw
                    gain = round(100 * (1 - found["error"] / raw["error"]), 2)
                    runs.append({"table": folder.name, "seed": seed, "variant": variant})
                    runs[-1] |= {"gain": gain} | counts
                    print(*runs[-1].values(), flush=True)
    if runs:
        frame = pd.DataFrame(runs)
        if asked.out:
            frame.to_csv(asked.out, index=False)
        gains = frame.pivot_table("gain", "table", "variant", sort=False)
        print(pd.concat([gains, gains.mean().to_frame("mean").T]).round(2).to_string())


if __name__ == "__main__":
    main()
