import html
import io
import os
import re
import signal
import subprocess
import sys
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from kgfe.app.flask_app import create_app
from kgfe.app.visitors import Visitors


@pytest.fixture(scope="session")
def loans():
    """A loss that follows debt over income. Three rows have none."""
    random, rows = np.random.default_rng(0), 240
    frame = pd.DataFrame(
        {
            "debt_usd": random.uniform(1_000, 40_000, rows).round(),
            "income_usd": random.uniform(15_000, 120_000, rows).round(),
            "term_months": random.choice([24, 36, 48, 60], rows),
            "elapsed_years": random.uniform(0, 2, rows).round(1),
            "sex": random.choice(["male", "female"], rows),
            "q7": random.normal(size=rows).round(2),
        }
    )
    loss = 10 * frame.debt_usd / frame.income_usd + random.normal(0, 0.5, rows)
    return frame.assign(loss=loss.round(3).mask(frame.index < 3))


@pytest.fixture(scope="session")
def bank():
    """Loans, and payments of which those in the last 30 days decide the loss."""
    random = np.random.default_rng(0)
    key, day, amount = (
        random.integers(0, 60, 2_000),
        random.integers(0, 300, 2_000),
        random.gamma(2, 50, 2_000),
    )
    account, applied = random.integers(0, 60, 300), np.sort(random.integers(60, 300, 300))
    seen = (key == account[:, None]) & (day < applied[:, None]) & (day >= applied[:, None] - 30)
    names = np.array([f"A{each:03}" for each in range(60)])
    dates = pd.date_range("2023-01-01", periods=300).strftime("%Y-%m-%d")
    loans = pd.DataFrame({"account": names[account], "applied": dates[applied]})
    loans["income_eur"] = random.lognormal(10, 0.3, 300).round()
    loans["loss"] = (seen @ amount + random.normal(0, 40, 300)).round(2)
    return loans, pd.DataFrame(
        {"acct": names[key], "paid_at": dates[day], "amount": amount.round(2)}
    )


@pytest.fixture
def visitors():
    visitors = Visitors()
    yield visitors
    visitors.close()


class Form(HTMLParser):
    """The fields that a browser would send to `action`."""

    def __init__(self, page, action):
        super().__init__()
        self.fields, self.menu = {}, None
        self.feed(re.search(f'(?s)action="{action}".*?</form>', page)[0])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self.menu = given["name"]
        elif (
            tag == "option" and self.menu and ("selected" in given or self.menu not in self.fields)
        ):
            self.fields[self.menu] = given["value"]
        elif tag == "input" and (
            given.get("type") not in ("checkbox", "radio") or "checked" in given
        ):
            self.fields[given["name"]] = given.get("value", "on")


class User:
    """Fills in forms as a browser on the workbench's own pages would."""

    def __init__(self, visitors):
        self.client, self.visitors = create_app(visitors).test_client(), visitors

    @property
    def bench(self):
        return self.visitors.find(self.client.get_cookie("kgfe-").value).bench

    def get(self, path, **query):
        return self.client.get(path, query_string=query, follow_redirects=True, buffered=True)

    def post(self, path, form=(), **fields):
        origin = {"Origin": "http://localhost"}
        data = dict(form, **fields)
        return self.client.post(path, data=data, headers=origin, follow_redirects=True)

    def upload(self, path, content, name):
        content = content.encode() if isinstance(content, str) else content
        return self.post(path, file=(io.BytesIO(content), name))

    def submit(self, path, action, form=(), **fields):
        """Sends the form of a page as it stands there, but for these fields."""
        return self.post(action, Form(self.get(path).text, action).fields | dict(form, **fields))

    def open(self, frame, target, **more):
        self.upload("/table/upload", frame.to_csv(index=False), "loans.csv")
        at = frame.columns.get_loc
        fields = {key: at(name) for key, name in {"target": target, **more}.items()}
        return self.post("/table/target", fields, stamp=self.bench.setup.stamp)

    def edit(self, cells):
        return self.post("/columns/edit", cells, stamp=self.bench.setup.stamp)

    def keep(self, key, ticked, kept):
        return self.post("/build/keep", set=key, ticked=list(ticked), kept=list(kept))

    def column(self, name):
        return self.bench.setup.annotation.grounding.columns[name]

    def wait_for(self, step, **fields):
        started = self.post(f"/{step}/start", fields)
        assert started.status_code == 200, self.problem(started)
        self.bench.job.thread.join()
        return self.get(f"/{step}")

    @staticmethod
    def words(response):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())

    @staticmethod
    def notices(response):
        return html.unescape(" ".join(re.findall('class="notice"[^>]*>(.*?)</p>', response.text)))

    @staticmethod
    def problem(response):
        found = re.search('role="alert">(.*?)</p>', response.text)
        return found and html.unescape(found[1])


@pytest.fixture
def new_user(visitors):
    return lambda: User(visitors)


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def lender(user, loans):
    user.open(loans, "loss")
    return user


@pytest.fixture
def server(tmp_path):
    """The real command, with a temporary folder of its own."""
    (temporary := tmp_path / "temporary").mkdir()
    process = subprocess.Popen(
        [sys.executable, "-m", "kgfe", "app", "--port", "0", "--no-browser"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(temporary)},
        # A shell starts background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process:
        try:
            address = re.search(r"(http://\S+)/", process.stdout.readline())[1]
            yield SimpleNamespace(process=process, address=address, temporary=temporary)
        finally:
            process.terminate()
