import json
import os
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "a-key-for-this-test"


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append((asked["model"], self.headers["Authorization"]))
        features = [{"formula": "debt_usd / income_usd", "reason": "<b id=odd>Burden</b>"}]
        content = (
            "I would rather not."
            if asked["model"] == "mute"
            else json.dumps({"features": features})
        )
        message = {"role": "assistant", "content": content}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def calls(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.calls = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server.calls
        server.shutdown()


def test_the_page_names_the_model_and_the_environment_has_the_rest(lender, calls):
    page = lender.wait_for("search", lineup="reagen", llms="small", model="linear").text
    assert set(calls) == {("small", f"Bearer {KEY}")}
    assert "ReaGen: 1 feature kept" in page and "llm:small" in page
    assert "&lt;b id=odd&gt;" in page and "<b id=odd" not in page
    log = lender.get("/download/log", set="reagen").text
    assert "debt_usd / income_usd" in log and KEY not in log + page


def test_a_search_whose_model_fails_stands_beside_the_finished_one(lender, calls):
    lender.wait_for("search", lineup="reagen", llms="small", model="linear")
    page = lender.wait_for("search", lineup="reagen", llms="mute", model="linear").text
    assert "ReaGen: 1 feature kept" in page and "ReaGen 2 (model failed): no feature" in page
    assert lender.bench.base == "reagen"


def test_a_silent_model_is_named_while_it_is_awaited_and_after_stop(lender, calls, monkeypatch):
    asked, stopped = threading.Event(), threading.Event()
    monkeypatch.setattr(Chat, "do_POST", lambda _: (asked.set(), stopped.wait()))
    lender.post("/search/start", lineup="reagen", llms="silent", model="linear")
    asked.wait()
    stage = lender.get("/progress").json["stage"]
    lender.post("/stop")
    lender.bench.job.thread.join()
    stopped.set()
    assert "asking silent" in stage
    assert lender.words(lender.get("/search")).count("stopped before it answered") == 1


@pytest.fixture
def llama(monkeypatch):
    """llama.cpp's server with a small model, from KGFE_TEST_LLAMA_SERVER and KGFE_TEST_GGUF."""
    program, weights = map(os.environ.get, ("KGFE_TEST_LLAMA_SERVER", "KGFE_TEST_GGUF"))
    if not (program and weights):
        pytest.skip("needs llama-server and a model")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c 4096 -np 1 -t 1 -n 200".split()
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([program, "-m", weights, *options], **output) as server:
        try:
            assert any("listening" in line for line in server.stdout)
            threading.Thread(target=server.stdout.read, daemon=True).start()
            monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
            monkeypatch.setenv("OPENAI_API_KEY", KEY)
            monkeypatch.setenv("no_proxy", "127.0.0.1")
            yield
        finally:
            server.terminate()


def test_a_real_server_answers_the_workbench(lender, llama):
    lender.edit({"5.description": "Change of body weight, in kg"})
    page = lender.wait_for("search", llms="small", model="linear", time_budget="120")
    assert not lender.problem(page)
    [model] = lender.bench.runs["default"].result.summary["llms"]
    assert model["calls"] > 0 and model["tokens"] > 0
    assert "debt_usd" in lender.get("/download/log", set="default").text
