import json
import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

import kgfe

COLUMNS = {
    "weight": "Body weight, in kg",
    "height": "Body height, in m",
    "waist": "Waist circumference, in cm",
    "clinic": {"role": "category"},
    "risk": "A risk score",
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat = self.server.chat
        raw = self.rfile.read(int(self.headers["Content-Length"])).decode()
        body = json.loads(raw)
        chat.requests.append({"path": self.path, "headers": self.headers, "body": body, "raw": raw})
        step = chat.script[min(len(chat.requests), len(chat.script)) - 1]
        step = step(body) if callable(step) else step
        status, payload, headers = step if isinstance(step, tuple) else chat.completion(step)
        data = (payload if isinstance(payload, str) else json.dumps(payload)).encode()
        with suppress(OSError):
            self.send_response(status)
            for key, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(key, value)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


class Chat:
    """A loopback server that follows a script, and repeats its last step.

    A step is a reply's text, a list of formulas, a whole response, or a function that gives one.
    """

    def __init__(self, *script):
        self.script, self.requests = list(script), []
        self.released = threading.Event()
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.http.chat = self
        self.url = f"http://127.0.0.1:{self.http.server_port}/v1"
        threading.Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()

    @staticmethod
    def completion(content, finish="stop", refusal=None, usage=(1000, 50)):
        if isinstance(content, list):
            features = [{"name": "idea", "formula": f, "why": "It may help."} for f in content]
            content = json.dumps({"features": features})
        message = {"role": "assistant", "content": content, "refusal": refusal}
        body = {"choices": [{"index": 0, "message": message, "finish_reason": finish}]}
        if usage:
            body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
        return 200, body, {}

    @staticmethod
    def error(status, message="No."):
        return status, {"error": {"message": message}}, {"retry-after-ms": "1"}

    def hang(self, _):
        self.released.wait(60)
        return ["waist * waist"]

    def model(self, name="m", **settings):
        return {"model": name, "base_url": self.url, "max_calls": len(self.script)} | settings

    @property
    def prompts(self):
        return [each["body"]["messages"][0]["content"] for each in self.requests]

    def close(self):
        self.released.set()
        self.http.shutdown()
        self.http.server_close()


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for name in list(os.environ):
        if "OPENAI" in name or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def serve():
    chats = []

    def start(*script):
        chats.append(Chat(*script))
        return chats[-1]

    start.completion, start.error = Chat.completion, Chat.error
    yield start
    for chat in chats:
        chat.close()


@pytest.fixture
def people():
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "weight": random.uniform(40, 160, 300),
            "height": random.uniform(1.1, 2.1, 300),
            "waist": random.uniform(60, 130, 300),
            "clinic": random.choice(["north", "south"], 300),
        }
    )
    return X, (X.weight / X.height**2 + random.normal(0, 2.5, 300)).rename("risk")


@pytest.fixture
def engineer():
    def make(*llms, **parameters):
        usual = {"agents": "reagen", "estimator": "linear", "columns": COLUMNS, "n_jobs": 1}
        return kgfe.FeatureEngineer(llms=list(llms), **usual | parameters)

    return make


@pytest.fixture
def fit(engineer, people):
    """A fitted engineer, with what its first model reports as `facts`."""

    def run(*llms, data=people, **parameters):
        fitted = engineer(*llms, **parameters).fit(*data)
        reports = fitted.study_.record.proposers.items()
        fitted.facts = next((facts for name, facts in reports if name.startswith("llm:")), None)
        return fitted

    return run
