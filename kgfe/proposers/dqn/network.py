"""The Q-network in NumPy, and the client of the torch process that trains it."""

import json
import subprocess
import sys
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from kgfe.errors import InputError, KgfeError
from kgfe.formula import Numbers
from kgfe.proposers.dqn.actions import FEATURES
from kgfe.proposers.dqn.episode import BATCH, RESULTS, Episode
from kgfe.scoring.row_sample import Matrix
from kgfe.tables.atomic import write_text

SCRIPT = Path(__file__).with_name("agent.py")
INPUTS = FEATURES + RESULTS
AHEAD = 4
"""How many of the next state's best actions the target network chooses from."""


class Network:
    """The greedy policy. `weights` are each layer's matrix and bias in turn."""

    def __init__(self, weights: Sequence[Any]) -> None:
        self.weights = [np.asarray(each, dtype=np.float32) for each in weights]

    def __call__(self, episode: Episode) -> Numbers:
        return self.values(episode.features)

    def values(self, features: Matrix) -> Numbers:
        first, first_bias, second, second_bias, last, last_bias = self.weights
        hidden = np.maximum(features @ first.T + first_bias, 0)
        return np.maximum(hidden @ second.T + second_bias, 0) @ last[0] + last_bias

    def save(self, path: str | Path, **facts: Any) -> None:
        """Writes JSON, since `np.load` runs Python's parser, which on 3.11 is not thread-safe."""
        fields = facts | {
            "weights": [each.astype(float).round(5).tolist() for each in self.weights]
        }
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
        write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")

    @classmethod
    def load(cls, path: str | Path) -> "Network":
        try:
            network = cls(json.loads(Path(path).read_bytes())["weights"])
            network.values(np.zeros((1, INPUTS), np.float32))
        except OSError as error:
            message = f"The DQN's weights {path} cannot be read: {error.strerror}."
            raise InputError(message) from error
        except (ValueError, TypeError, LookupError) as error:
            raise InputError(f"{path} holds no weights for this version's DQN.") from error
        return network


class Learner:
    """An epsilon-greedy policy, whose network an `agent.Agent` trains in its own process.

    `settings` are its AgentSettings. Without a `network` it starts from random weights.
    """

    def __init__(self, settings: Mapping[str, Any], network: Network | None = None) -> None:
        try:
            self.agent = _spare.pop()
        except IndexError:
            self.agent = AgentProcess()
        try:
            self.agent.call("create", INPUTS, dict(settings), network and network.weights)
        except BaseException:
            self.agent.close()
            raise
        self.random = np.random.default_rng(settings.get("seed", 0))
        self._steps: list[tuple[Any, ...]] = []
        self.learn()

    def __call__(self, episode: Episode) -> Numbers:
        values = self.network(episode)
        count = self.random.binomial(BATCH, self.epsilon)
        values[self.random.permutation(np.flatnonzero(episode.open))[:count]] = np.inf
        return values

    def remember(
        self,
        episode: Episode,
        actions: Sequence[int],
        chi_squares: Numbers,
        bonus: Numbers | float = 0.0,
    ) -> Numbers:
        """Records a step in the episode, and keeps it to learn from. Returns its rewards."""
        taken = episode.features[actions]
        rewards = episode.record(actions, chi_squares) + bonus
        best = np.resize(episode.ranked(self.network(episode))[:AHEAD], AHEAD)
        self._steps.append((taken, rewards, episode.features[best], episode.open.any()))
        return rewards

    def learn(self) -> None:
        answer, self._steps = self.agent.call("learn", self._steps), []
        self.network = Network(answer["weights"])
        self.epsilon, self.updates = answer["epsilon"], answer["updates"]


class AgentProcess:
    """Runs `agent.py` in a child process, which ends on `close`, garbage collection or exit."""

    def __init__(self) -> None:
        if find_spec("torch") is None:
            raise InputError(
                "A DQN that learns needs torch. Install the dqn extra: "
                'in the project\'s folder, run pip install ".[dqn]"'
            )
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(SCRIPT)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C is for the parent to handle.
        )
        self.close = weakref.finalize(self, _end, self.process)

    def call(self, method: str, *args: Any) -> Any:
        calls, answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        with suppress(OSError):  # If it has died, its output says why.
            calls.write(json.dumps([method, *args], default=_plain).encode() + b"\n")
            calls.flush()
        last_line = "no message"
        for line in answers:
            if line.startswith(b'{"result"'):
                return json.loads(line)["result"]
            if line.startswith(b'{"error"'):
                raise InputError(f"The DQN cannot learn: {json.loads(line)['error']}.")
            last_line = line.decode(errors="replace").strip()[:300] or last_line
        raise KgfeError(f"The DQN's process ended with code {self.process.wait()}: {last_line}")


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


_spare: list[AgentProcess] = []


def start(wait: bool = False) -> None:
    """Start the next Learner's process early, since importing torch is slow."""
    if not _spare:
        _spare.append(AgentProcess())
    if wait:
        _spare[0].call("learn", [])
