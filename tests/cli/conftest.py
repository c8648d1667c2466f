import json
import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from kgfe.cli import main

COLUMNS = """\
debt: Debt, in USD
income: Income, in USD per year
height: Body height, in cm
sex: Sex of the applicant
client: Number of the client
share: Sampling weight
loss: Loss on the loan, in USD
"""


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """A folder with a table of loans, its columns file, a holdout and one run."""
    folder, random = tmp_path_factory.mktemp("loans"), np.random.default_rng(0)
    male = random.random(500) < 0.5
    loans = pd.DataFrame(
        {
            "client": [f"{number // 2:05}" for number in range(500)],
            "opened": pd.date_range("2022-01-01", periods=500).strftime("%d/%m/%Y"),
            "debt": random.uniform(1e3, 5e4, 500).round(),
            "income": random.uniform(2e4, 9e4, 500).round(),
            "height": (random.normal(162, 4, 500) + 18 * male).round(),
            "sex": np.where(male, "M", "F"),
            "share": random.integers(1, 4, 500),
        }
    )
    loans["loss"] = (1000 * loans.debt / loans.income + random.normal(0, 60, 500)).round()
    loans.loc[:2, "loss"] = None
    loans[:350].to_csv(folder / "loans.csv", index=False)
    loans[350:].to_csv(folder / "later.csv", index=False)
    (folder / "columns.yaml").write_text(COLUMNS)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        command = (
            "fit loans.csv --target loss --columns columns.yaml --model linear --groups client "
            "--weights share --require 'debt / income' --jobs 1 --quiet --out run"
        )
        assert main(shlex.split(command)) == 0
    return folder


@pytest.fixture
def loans(fitted, run):
    shutil.copytree(fitted, Path.cwd(), dirs_exist_ok=True)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)

    def run(command, *more, code=0):
        capsys.readouterr()
        found = main([*shlex.split(command), *map(str, more)])
        printed = capsys.readouterr()
        assert found == code, printed.err
        return printed

    return run


@pytest.fixture
def model(monkeypatch):
    """A chat server on loopback that gives `reply`, after a call to `on_call`."""
    state = SimpleNamespace(calls=0, on_call=lambda: None, reply={"formula": "sqrt(debt / income)"})

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            state.calls += 1
            state.on_call()
            message = {"role": "assistant", "content": json.dumps(state.reply)}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        yield state
        server.shutdown()
