"""The tasks that the DQN is trained and measured on, and their tables of rewards.

A folder holds a flat table with a dataset.json, or a task with history and a task.json.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
import pandas as pd
from cards import read_task
from numpy.typing import NDArray

from kgfe import Related
from kgfe.formula import Numbers
from kgfe.proposers.dqn.actions import Actions, choose_operands
from kgfe.proposers.dqn.episode import Episode
from kgfe.proposers.protocol import Proposal, Proposer, SearchContext
from kgfe.scoring.row_sample import Matrix
from kgfe.search.control import Control
from kgfe.search.fitting import open_session
from kgfe.search.lineup import Seat, load_lineup
from kgfe.search.nested import Search
from kgfe.search.settings import SearchSettings

MAX_ROWS = 10_000


class Task(NamedTuple):
    name: str
    X: pd.DataFrame
    y: pd.Series
    settings: dict[str, Any]
    groups: pd.Series | None = None


def flat_task(folder: Path) -> Task:
    card, X, y = read_task(folder)
    X = X.sample(min(len(X), MAX_ROWS), random_state=0).sort_index()
    columns = {name: text for name, text in card["columns"].items() if name in X}
    return Task(folder.name, X, y[X.index], {"task": card["task"], "columns": columns})


def history_protocol(folder: Path) -> ModuleType:
    """It comes with the tasks."""
    sys.path.append(str(folder.resolve().parents[1] / "bench" / "history"))
    return import_module("protocol")


def history_task(folder: Path) -> Task:
    task = history_protocol(folder).load(folder)
    card, X = task.card, task.X_train
    related = {
        name: Related(each.frame, on=each.on, time=each.time, columns=each.columns, long=each.long)
        for name, each in task.related.items()
    }
    settings = {key: card.get(key) for key in ("task", "description", "columns", "time", "horizon")}
    groups = X[card["entity"]] if card["split"] == "other entities" else None
    return Task(folder.name, X, task.y_train, settings | {"related": related}, groups)


def read(folder: Path) -> Task:
    return history_task(folder) if (folder / "task.json").exists() else flat_task(folder)


class Watcher(Seat, Proposer):
    """A seat that proposes nothing, and keeps the context that a proposer gets."""

    name = "watcher"

    def build(self, context: SearchContext) -> Proposer:
        self.settings["context"] = context
        return self

    def propose(self, round: int) -> Sequence[Proposal]:
        return []


class RewardTable(NamedTuple):
    """Every action of one task, screened on both halves of its rows."""

    features: Matrix
    table: NDArray[np.intp]
    alone: Numbers
    chi_squares: Numbers

    def episode(self) -> Episode:
        return Episode(self.features, self.table, self.alone)


def reward_table(task: Task, model: str = "lightgbm", seed: int = 0) -> RewardTable:
    """Runs two rounds on one half, without enumeration, and then tries every action.

    A linear model is set up as in `kraft`, and LightGBM as in the default line-up.
    """
    options = {"estimator": model, "random_state": seed, "n_jobs": 1, "allow": ["leaks"]}
    settings, watcher = SearchSettings(**task.settings, **options), Watcher("")
    session = open_session(settings, task.X, task.y, task.groups, None)
    seats = (Seat("concepts"), Seat("history"), watcher)
    lineup = replace(load_lineup("default"), seats=seats, rounds=2)
    if model == "linear":
        lineup = replace(lineup, seats=(watcher,), selection="stepwise")
    with session.validator() as validator:
        search = Search(validator, session.gate(), lineup, Control(), settings, 1, "", "", {})
        fold = search.dataset.splitter.split(search.dataset.rows, 2)[-1]
        outcomes, context = search._explore(fold, 1).outcomes, watcher.settings["context"]
        unseen, _ = search._screen_and_ranker(fold.test)
        if accepted := {each.formula: each.proposal.favoured for each in outcomes if each.score}:
            unseen.accept(list(accepted), [node for node in accepted if accepted[node]])
        actions = Actions(context, choose_operands(context, outcomes))
        formulas = {
            at: nodes for at in range(len(actions.table)) if (nodes := actions.formulas(at))
        }
        nodes = [*chain(*formulas.values()), *(a.node for a in actions.operands if a.numeric)]
        context.operands.evaluate.prepare(nodes)
        halves = context.estimate(nodes), unseen.estimate(nodes)
    best = [max(nodes, key=halves[0].__getitem__) for nodes in formulas.values()]
    return RewardTable(
        actions.features[list(formulas)],
        actions.table[list(formulas)],
        np.array([[half.get(a.node, 0.0) for half in halves] for a in actions.operands]),
        np.array([[half[node] for half in halves] for node in best]),
    )


def cached_table(folder: Path, task: Task, model: str = "lightgbm", seed: int = 0) -> RewardTable:
    path = folder / (quote(f"{task.name} {model} {seed}", safe="") + ".npz")
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(path, **reward_table(task, model, seed)._asdict())
    return RewardTable(**np.load(path))


def other_targets(task: Task) -> Iterator[Task]:
    """More tasks from the same data, each to predict one of its measurements.

    Flat tables give two. Each related table gives three, to be predicted from earlier events.
    """
    settings = task.settings | {"task": "regression"}
    related = settings.get("related", {})
    if not related:
        for name in _measurements(task.X, 2):
            yield Task(f"{task.name}.{name}", task.X.drop(columns=name), task.X[name], settings)
    for table, each in related.items():
        events = each.data.sample(min(len(each.data), MAX_ROWS), random_state=0)
        X = events[[*filter(None, [each.on]), each.time]].reset_index(drop=True)
        for name in _measurements(events.drop(columns=list(X)), 3):
            y = pd.Series(events[name].to_numpy(), name="later")
            own = settings | {"time": each.time, "columns": {}, "horizon": None}
            yield Task(f"{task.name}.{table}.{name}", X, y, own)


def _measurements(frame: pd.DataFrame, count: int) -> list[str]:
    numbers = frame.select_dtypes("number")
    names = numbers.columns[(numbers.nunique() > 20) & numbers.notna().all()].to_series()
    return names.sample(min(count, len(names)), random_state=0).tolist()
