"""The DQN as a proposer. It acts from trained weights in NumPy, or learns in a torch process."""

import json
import subprocess
import sys
import weakref
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from kgfe.errors import InputError, KgfeError
from kgfe.folders import bundled
from kgfe.formula import Node, Numbers
from kgfe.proposers.dqn.environment import ACTIONS, SIZES, Actor, Episode, EpisodeStep, Observation
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext, with_defaults
from kgfe.tables.atomic import write_text

WEIGHTS = bundled("agents") / "dqn.json"
SCRIPT = Path(__file__).with_name("agent.py")


class Policy:
    """The greedy policy of `agent.QNetwork`, from its state dict."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = {name: np.asarray(each, dtype=np.float32) for name, each in weights.items()}

    def values(self, state: Observation) -> Numbers:
        w = self.weights
        first = w["table.weight"] @ state.table + w["table.bias"] + w["action"]
        first = first + state.statistics @ w["statistics.weight"].T
        second = np.maximum(first, 0) @ w["middle.weight"].T + w["middle.bias"]
        return np.maximum(second, 0) @ w["value.weight"][0] + w["value.bias"]

    def act(self, state: Observation) -> int:
        return int(np.where(state.open, self.values(state), -np.inf).argmax())

    def save(self, path: str | Path, **facts: Any) -> None:
        """Write JSON, since `np.load` runs Python's parser, which on 3.11 is not thread-safe."""
        fields = facts | {"weights": {name: each.tolist() for name, each in self.weights.items()}}
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
        write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def load_policy(path: str | Path) -> Policy:
    blank = Observation(np.zeros(SIZES[0]), np.zeros(SIZES[1:]), np.ones(len(ACTIONS), dtype=bool))
    try:
        policy = Policy(json.loads(Path(path).read_bytes())["weights"])
        policy.act(blank)
    except OSError as error:
        raise InputError(f"The DQN's weights {path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise InputError(f"{path} holds no weights for this version's DQN.") from error
    return policy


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
        _spare[0].call("weights")


class Learner:
    """A proxy for a new `agent.Agent` in its own process. `settings` are its AgentSettings."""

    def __init__(self, settings: Mapping[str, Any], sizes: tuple[int, int, int] = SIZES) -> None:
        try:
            self.agent_process = _spare.pop()
        except IndexError:
            self.agent_process = AgentProcess()
        try:
            self.agent_process.call("create", sizes, dict(settings))
        except BaseException:
            self.close()
            raise

    def act(self, state: Observation) -> int:
        return self.agent_process.call("act", state)

    def learn(
        self, state: Observation, action: int, reward: float, after: Observation
    ) -> dict[str, Any]:
        return self.agent_process.call("learn", state, action, reward, after)

    def policy(self) -> Policy:
        return Policy(self.agent_process.call("weights"))

    def close(self) -> None:
        self.agent_process.close()


class _DQNProposer(Proposer):
    name = "dqn"

    def __init__(self, context: SearchContext, named_units: bool) -> None:
        self.context, self.episode = context, Episode(context, named_units)
        self.scores: dict[Node, float] = {}
        self.actions: Counter[str] = Counter()

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        self.episode.skip([each.proposal.formula for each in outcomes if each.agent != self.name])
        self.scores.update((each.proposal.formula, each.score) for each in outcomes if each.score)

    def close(self) -> Mapping[str, Any]:
        return {"screened": self.episode.screened, "actions": dict(self.actions.most_common())}

    def _count(self, step: EpisodeStep) -> None:
        self.actions[str(ACTIONS[step.action])] += 1


class TrainedProposer(_DQNProposer):
    """Acts from trained weights in the last rounds, with many screened steps in each.

    It withdraws formulas that do no better than their operands, since they would fill the
    shortlist with longer versions of the same features.
    """

    def __init__(
        self, context: SearchContext, actor: Actor, budget: int, last_rounds: int, named_units: bool
    ) -> None:
        super().__init__(context, named_units)
        self.actor, self.budget, self.last_rounds = actor, budget, last_rounds

    def propose(self, round: int) -> list[Proposal]:
        # Beside shapes, a feature has two ingredients at most, which leaves no depth to explore.
        if self.context.shapes or round < self.context.rounds - self.last_rounds:
            return []
        self.episode.build_on(self.scores)
        proposals = []
        for step, estimates, improvements in self.episode.run(self.actor, self.budget):
            self._count(step)
            proposals += [
                Proposal(node, withdrawn=None if node in improvements else estimates[node])
                for node in step.formulas
            ]
        return proposals


class LearningProposer(_DQNProposer):
    """Learns on this table, as in KRAFT: one step a round, rewarded with its features' scores."""

    def __init__(self, context: SearchContext, learner: Learner, named_units: bool) -> None:
        super().__init__(context, named_units)
        self.learner = learner
        self.pending: EpisodeStep | None = None
        self.rewards: list[float] = []
        self.progress: dict[str, Any] = {}

    def propose(self, round: int) -> list[Proposal]:
        self.pending = self.episode.step(self.learner)
        if not self.pending:
            return []
        self._count(self.pending)
        return [Proposal(node) for node in self.pending.formulas]

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        super().observe(outcomes)
        if step := self.pending:
            own = [each for each in outcomes if each.agent == self.name]
            self.episode.record(step, {each.proposal.formula: each.estimate or 0 for each in own})
            self.episode.build_on(self.scores)
            # A feature that does not help is dropped, which leaves the score where it was.
            reward = sum(max(each.score or 0.0, 0.0) for each in own)
            self.progress = self.learner.learn(*step[:2], reward, self.episode.state())
            self.rewards.append(reward)

    def close(self) -> Mapping[str, Any]:
        self.learner.close()
        return {**super().close(), **self.progress, "rewards": self.rewards}


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    trained = {"budget": 64, "per_column": 2, "last_rounds": 1, "weights": str(WEIGHTS)}
    own: dict[str, Any] = {"agent": {}} if settings.get("learn") else trained
    chosen = with_defaults("The DQN", settings, learn=False, named_units=False, **own)
    if chosen["learn"]:
        learner = Learner({"seed": context.seed, **chosen["agent"]})
        return LearningProposer(context, learner, chosen["named_units"])
    memory, key = context.memory, f"policy in {chosen['weights']}"
    if key not in memory:
        memory[key] = load_policy(chosen["weights"])
    # On a narrow table, enumeration leaves little to find.
    budget = min(chosen["budget"], chosen["per_column"] * len(context.columns + context.related))
    last_rounds, named_units = chosen["last_rounds"], chosen["named_units"]
    return TrainedProposer(context, memory[key], budget, last_rounds, named_units)
