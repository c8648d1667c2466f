"""The trained policy against a random one and a plain rule, on tasks that it never saw.

Usage: python benchmarks/dqn_transfer.py FOLDER... --weights FILE --cache FOLDER [--plot FILE]

A formula's rise is its chi-square less that of its better operand. The five formulas that rise
most on the first half of the rows, and share no operand, are picked. The gain is the sum of their
rises on the second half, beyond what chance gives. `reach` is the number of candidates from which
a policy's mean gain stays at or above the random policy's final one.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from dqn_tasks import RewardTable, cached_table, read

from kgfe.formula import Numbers
from kgfe.proposers.dqn.episode import BATCH, NOISE, Episode, Policy
from kgfe.proposers.dqn.network import Network

BUDGET = 128
COUNTS = np.arange(0, BUDGET + 1, BATCH)
PICKS = 5
SEEDS = 3
RANDOM_EPISODES = 20
COLOURS = {"trained": "#1f5fa8", "strongest": "#4d8a3d", "random": "#c4651a"}


def strongest_first(episode: Episode) -> Numbers:
    """Operands are numbered in order of their association with the target."""
    return -episode.table[:, 1:].sum(axis=1).astype(float)


def gain(task: RewardTable, tried: list[int]) -> float:
    pairs = task.table[tried, 1:]
    rises = task.chi_squares[tried] - task.alone[pairs].clip(0).max(axis=1)
    picks, used = [], set[int]()
    for at in np.argsort(-rises[:, 0]):
        if rises[at, 0] > 0 and used.isdisjoint(pairs[at]):
            picks.append(at)
            used.update(pairs[at])
    return float((rises[picks[:PICKS], 1] - NOISE).clip(0).sum())


def curve(task: RewardTable, policy: Policy) -> list[float]:
    """The gain at each of COUNTS."""
    episode, tried = task.episode(), list[int]()
    while len(tried) < BUDGET and (actions := episode.choose(policy(episode))):
        episode.record(actions, task.chi_squares[actions])
        tried += actions
    return [gain(task, tried[:count]) for count in COUNTS]


def curves(task: RewardTable, network: Network) -> pd.DataFrame:
    random = np.random.default_rng(0)
    by_chance = [curve(task, lambda e: random.random(len(e.table))) for _ in range(RANDOM_EPISODES)]
    found = curve(task, network), curve(task, strongest_first), np.mean(by_chance, axis=0)
    return pd.DataFrame(dict(zip(COLOURS, found, strict=True)), COUNTS)


def summary(gains: pd.DataFrame) -> dict[str, float]:
    row = {f"{name} {n}": gains[name][n] for n in (BUDGET // 2, BUDGET) for name in COLOURS}
    stays = (gains >= gains["random"][BUDGET])[::-1].cummin()
    return row | {f"{name} reach": stays.index[stays[name]].min() for name in list(COLOURS)[:2]}


def plot(results: dict[str, pd.DataFrame], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    figure, axes = plt.subplots(2, (len(results) + 1) // 2, figsize=(8, 4.4), sharex=True)
    for axis, (name, gains) in zip(axes.flat, results.items(), strict=False):
        gains.plot(ax=axis, color=COLOURS, legend=axis is axes.flat[0], title=name)
        axis.axhline(gains["random"][BUDGET], color="grey", lw=0.6, ls=":")
        axis.set(xticks=COUNTS[::4])
        axis.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Candidates screened")
    figure.supylabel("Gain on unseen rows (chi-square)")
    figure.tight_layout()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="for the tables of rewards")
    parser.add_argument("--weights", type=Path, required=True)
    parser.add_argument("--plot", type=Path)
    asked = parser.parse_args()
    network, results, sizes = Network.load(asked.weights), {}, {}
    for task in map(read, asked.folders):
        tables = [cached_table(asked.cache, task, seed=seed) for seed in range(SEEDS)]
        results[task.name] = sum(curves(each, network) for each in tables) / SEEDS
        sizes[task.name] = np.mean([len(each.table) for each in tables])
    shares = sum(gains / gains["random"][BUDGET] for gains in results.values()) / len(results)
    means = {"mean": sum(results.values()) / len(results), "mean share": shares}
    rows = {name: summary(gains) for name, gains in (results | means).items()}
    print(pd.DataFrame(rows).T.assign(actions=pd.Series(sizes)).round(2).to_string())
    if asked.plot:
        plot(results, asked.plot)


if __name__ == "__main__":
    main()
