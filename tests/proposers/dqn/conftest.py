from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureEngineer, Related
from kgfe.proposers import dqn
from kgfe.proposers.dqn.actions import FEATURES
from kgfe.proposers.dqn.network import INPUTS, Network

COLUMNS = {
    "mass": {"unit": "kg", "role": "measure"},
    "speed": {"unit": "m/s", "role": "measure"},
    "stroke": {"unit": "m", "role": "measure"},
    "bore": {"unit": "cm", "role": "measure"},
    "run": {"unit": "s", "role": "measure"},
    "inlet": {"unit": "degC", "role": "measure"},
    "outlet": {"unit": "degC", "role": "measure"},
    "stops": {"role": "count"},
    "oiled": {"role": "flag"},
    "plant": {"role": "category"},
    "shift": {"role": "category"},
}


@pytest.fixture(scope="session")
def needs_torch():
    """Torch is looked for and never imported: LightGBM lives in this process."""
    if find_spec("torch") is None:
        pytest.skip("needs the dqn extra")


@pytest.fixture(scope="session")
def planted():
    """A table whose target is mass / stroke, and its columns."""
    random, rows = np.random.default_rng(0), 600
    X = pd.DataFrame({name: random.uniform(1, 4, rows) for name in list(COLUMNS)[:7]})
    X["stops"], X["oiled"] = random.integers(0, 4, rows), random.integers(0, 2, rows)
    X["plant"] = random.choice(list("abcdefghijkl"), rows)
    X["shift"] = random.choice(["day", "night", "late"], rows)
    y = X["mass"] / X["stroke"] + random.normal(0, 0.05, rows)
    return X, y.rename("wear"), COLUMNS


@pytest.fixture(scope="session")
def weights(tmp_path_factory):
    """The file of a network whose value is an action's linear chi-square on the target."""
    path, first = tmp_path_factory.mktemp("agents") / "dqn.json", np.zeros((32, INPUTS))
    first[0, FEATURES - 6] = 1
    Network([first, np.zeros(32), np.eye(32), np.zeros(32), np.ones((1, 32)), [0]]).save(path)
    return path


@pytest.fixture(scope="session")
def alone(tmp_path_factory, weights):
    """A line-up of history and that network."""
    path = tmp_path_factory.mktemp("agents") / "alone.toml"
    seats = '[[proposers]]\nkind = "history"\n[[proposers]]\nkind = "dqn"\nbudget = 16\n'
    path.write_text(f"rounds = 2\nhistory_shortlist = 20\n{seats}weights = '{weights}'\n")
    return path


@pytest.fixture(scope="session")
def proposer_of(alone):
    """Fits with that line-up, and gives the DQN of the last fold."""

    def fit(X, y, **settings):
        built, build = [], dqn.build
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(dqn, "build", lambda *args: built.append(build(*args)) or built[-1])
            FeatureEngineer(agents=alone, n_jobs=1, **settings).fit(X, y)
        return built[-1]

    return fit


@pytest.fixture(scope="session")
def proposers(planted, proposer_of):
    """The planted table's, by model."""
    X, y, columns = planted
    return {m: proposer_of(X, y, columns=columns, estimator=m) for m in ("lightgbm", "linear")}


@pytest.fixture(scope="session")
def payments():
    """Accounts whose target is the fees that they paid, over their mean balance, and settings."""
    random, rows, count = np.random.default_rng(0), 600, 9_000
    X = pd.DataFrame({"account": range(rows), "day": 400, "income": random.uniform(20, 90, rows)})
    paid = pd.DataFrame({"account": random.integers(rows, size=count)})
    paid["day"], paid["kind"] = random.uniform(0, 400, count), random.choice(["fee", "due"], count)
    paid["amount"] = random.uniform(5, 50, count)
    paid["balance"] = random.uniform(100, 900, rows)[paid.account] + random.normal(0, 9, count)
    fees = (paid.amount * (paid.kind == "fee")).groupby(paid.account).sum()
    y = fees / paid.groupby("account").balance.mean() + random.normal(0, 0.02, rows)
    words = {"amount": "Amount paid, in EUR", "balance": "Account balance, in EUR", "kind": "Kind"}
    related = {"paid": Related(paid, on="account", time="day", columns=words)}
    return X, y, {"related": related, "time": "day"}
