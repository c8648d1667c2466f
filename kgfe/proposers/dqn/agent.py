"""KRAFT's deep Q-learning agent.

This is the only file that imports torch. It runs as a script, in a process of its own, because
torch and LightGBM bring one OpenMP runtime each and can crash together.
`network.Learner` is its client.
"""

import copy
import json
import sys
from dataclasses import dataclass, fields
from typing import Any

import torch
from torch import Tensor, nn

HIDDEN = 32


@dataclass(frozen=True)
class AgentSettings:
    seed: int = 0
    learning_rate: float = 3e-3
    settle_steps: int = 0
    """Steps over which the learning rate decays linearly to zero. With 0 it is constant."""
    weight_decay: float = 1.0
    gamma: float = 0.1
    replay_size: int = 50_000
    batch_size: int = 128
    warm_up: int = 200
    """Steps before the first update."""
    updates_per_step: float = 0.5
    target_every: int = 100
    """Updates between copies of the main network to the target network."""
    epsilon_start: float = 1.0
    epsilon_end: float = 0.3
    epsilon_steps: int = 5_000
    """Steps over which epsilon falls."""

    def __post_init__(self) -> None:
        counts = ("replay_size", "batch_size", "target_every", "epsilon_steps")
        shares = ("gamma", "epsilon_start", "epsilon_end")
        for field in fields(self):
            value, least = getattr(self, field.name), int(field.name in counts)
            most = 1 if field.name in shares else float("inf")
            kind = "whole number" if field.type is int else "number"
            if type(value) not in (int, field.type) or not least <= value <= most:
                raise ValueError(f"{field.name} is a {kind} from {least} to {most}, not {value!r}")


class ReplayBuffer:
    """A ring buffer of the latest transitions, sampled uniformly."""

    def __init__(self, size: int) -> None:
        self.size, self.count = size, 0
        self.columns: list[Tensor] = []

    def add(self, *transition: Tensor) -> None:
        if not self.columns:
            self.columns = [part.new_empty(self.size, *part.shape) for part in transition]
        for column, part in zip(self.columns, transition, strict=True):
            column[self.count % self.size] = part
        self.count += 1

    def sample(self, count: int) -> list[Tensor]:
        rows = torch.randint(min(self.count, self.size), (count,))
        return [column[rows] for column in self.columns]


class Agent:
    """The network maps the features of one action, in one state, to its value."""

    def __init__(self, inputs: int, settings: AgentSettings, weights: list[Any] | None) -> None:
        torch.manual_seed(settings.seed)
        layers = nn.Linear(inputs, HIDDEN), nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, 1)
        self.main = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
        if weights:
            named = zip(self.main.state_dict(), map(torch.tensor, weights), strict=True)
            self.main.load_state_dict(dict(named))
        self.target = copy.deepcopy(self.main)
        self.optimiser = torch.optim.AdamW(
            self.main.parameters(), settings.learning_rate, weight_decay=settings.weight_decay
        )
        self.settings, self.replay = settings, ReplayBuffer(settings.replay_size)
        self.steps = self.updates = 0

    def learn(self, steps: list[Any]) -> dict[str, Any]:
        """Stores the steps, makes the updates due, and returns the new weights and epsilon.

        A step is the features of its actions, their rewards, the features of the best actions in
        the next state, and whether there is one.
        """
        settings = self.settings
        for step in steps:
            actions, rewards, ahead, goes_on = (torch.tensor(part).float() for part in step)
            for action, reward in zip(actions, rewards, strict=True):
                self.replay.add(action, reward, ahead, goes_on)
            self.steps += 1
        while self.updates < (self.steps - settings.warm_up) * settings.updates_per_step:
            self._update()
        done = min(self.steps / settings.epsilon_steps, 1)
        epsilon = settings.epsilon_start + done * (settings.epsilon_end - settings.epsilon_start)
        weights = [each.tolist() for each in self.main.parameters()]
        return {"weights": weights, "epsilon": epsilon, "updates": self.updates}

    def _update(self) -> None:
        """One gradient step on the loss, E[(r + gamma max Q'(s', a') - Q(s, a))^2]."""
        settings = self.settings
        action, reward, ahead, goes_on = self.replay.sample(settings.batch_size)
        with torch.no_grad():
            goal = reward + settings.gamma * goes_on * self.target(ahead).amax(dim=(1, 2))
        loss = (goal - self.main(action).squeeze(1)).square().mean()
        if settings.settle_steps:
            left = max(1 - self.steps / settings.settle_steps, 0)
            self.optimiser.param_groups[0]["lr"] = left * settings.learning_rate
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        self.updates += 1
        if self.updates % settings.target_every == 0:
            self.target.load_state_dict(self.main.state_dict())


def _create(inputs: int, settings: dict[str, Any], weights: list[Any] | None) -> Agent:
    if unknown := settings.keys() - {field.name for field in fields(AgentSettings)}:
        raise ValueError(f"there is no setting {min(unknown)!r}")
    return Agent(inputs, AgentSettings(**settings), weights)


def serve() -> None:
    """Answer a line of JSON for each call, until the parent closes the pipe or dies."""
    torch.set_num_threads(1)
    agent = _create(1, {}, None)  # Warm up: the first optimiser triggers slow imports.
    for line in sys.stdin:
        method, *args = json.loads(line)
        try:
            if method == "create":
                agent, result = _create(*args), None
            else:
                result = getattr(agent, method)(*args)
            print(json.dumps({"result": result}), flush=True)
        except ValueError as error:
            print(json.dumps({"error": str(error)}), flush=True)


if __name__ == "__main__":
    serve()
