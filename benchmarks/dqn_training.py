"""Trains the DQN's network across tasks, offline, on their tables of rewards.

Usage: python benchmarks/dqn_training.py FOLDER... --out FILE --cache FOLDER
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from dqn_tasks import RewardTable, cached_table, other_targets, read

from kgfe.proposers.dqn.episode import BATCH
from kgfe.proposers.dqn.network import Learner, Network

STEPS = 8
"""In an episode, unless those would take more than a quarter of the actions."""
MIN_ACTIONS = 4 * BATCH


def train(tables: Sequence[RewardTable], steps: int, seed: int, **settings: Any) -> Network:
    """Tasks with many actions are played more often."""
    learner = Learner({"seed": seed, "epsilon_steps": steps, "settle_steps": steps, **settings})
    tables = [each for each in tables if len(each.table) >= MIN_ACTIONS]
    chances = np.array([len(each.table) for each in tables]) ** 0.25
    while steps > 0:
        task = tables[learner.random.choice(len(tables), p=chances / chances.sum())]
        episode = task.episode()
        for _ in range(min(STEPS, len(task.table) // MIN_ACTIONS)):
            actions = episode.choose(learner(episode))
            learner.remember(episode, actions, task.chi_squares[actions])
            steps -= 1
        learner.learn()
    learner.agent.close()
    return learner.network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True, help="for the tables of rewards")
    parser.add_argument("--steps", type=int, default=5_000)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    folders, tables = sorted(asked.folders, key=lambda folder: folder.name), []
    for task in map(read, folders):
        tables += [cached_table(asked.cache, each) for each in (task, *other_targets(task))]
        if "related" not in task.settings:
            tables.append(cached_table(asked.cache, task, "linear"))
    facts = {"tables": [folder.name for folder in folders], "steps": asked.steps}
    train(tables, asked.steps, asked.seed).save(asked.out, **facts, seed=asked.seed)


if __name__ == "__main__":
    main()
