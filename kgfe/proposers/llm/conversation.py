"""One fit's calls to one model: made one at a time, within limits, logged and replayable."""

import json
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, wait
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from threading import Lock, Thread
from typing import Any, TypeVar

from pydantic import TypeAdapter

from kgfe.errors import InputError
from kgfe.knowledge.retrieval import count_tokens
from kgfe.proposers.llm.client import ChatClient, ModelError, ModelSettings, Reply

PATIENCE = 5
"""After this many calls in a row without an answer, no more are made."""
ANSWERED = (None, "refusal", "truncation", "nonsense")
POLL_SECONDS = 0.05

Item = TypeVar("Item")
Exchange = dict[str, Any]
"""agent, call, prompt, schema, options, tokens, and the fields of a Reply. Never a key."""

_appending = Lock()


@dataclass
class PendingCall:
    prompt: str
    schema: dict[str, Any] | None
    reply: Future[Reply] = field(default_factory=Future)
    started: float = field(default_factory=time.monotonic)


class Conversation:
    def __init__(
        self, settings: ModelSettings, stopped: Callable[[], bool] = lambda: False, run: str = ""
    ) -> None:
        self.settings, self.stopped = settings, stopped
        self.run = run or uuid.uuid4().hex[:12]
        self.exchanges: list[Exchange] = []
        self.pending: PendingCall | None = None
        self.ended: str | None = None
        """Why no more calls are made."""
        self._structured = settings.structured
        self._client: ChatClient | None = None
        self._recorded: list[tuple[str, Reply]] = []
        if settings.log:
            _append(settings.log, [])  # Fail before the first call if it cannot be written.

    @property
    def tokens(self) -> int:
        return sum(each["tokens"] for each in self.exchanges)

    def send(self, prompt: str, schema: dict[str, Any] | None, reply_tokens: int) -> None:
        """Start a call, unless it and a reply of `reply_tokens` could exceed a limit."""
        if (preview := self.settings.preview) is not None:
            name = self.settings.agent.removeprefix("llm:")
            preview[name] = "\n\n".join(filter(None, [preview.get(name), prompt]))
            return
        self.ended = self.ended or self._limit(count_tokens(prompt) + reply_tokens)
        if not self.ended and not self.stopped():
            self._start(PendingCall(prompt, schema if self._structured else None))

    def receive(self, read: Callable[[Reply], list[Item]]) -> list[Item]:
        """Wait for the reply and parse it with `read`. With no items, it counts as "nonsense"."""
        if (pending := self.pending) is None:
            return []
        reply = self._await(pending)
        items = read(reply) if reply.failure != "unread" else []
        if not items and not reply.failure:
            reply = replace(reply, failure="nonsense")
        untried = not any(each["failure"] in ANSWERED for each in self.exchanges)
        self._record(pending, reply)
        if untried and pending.schema and (reply.failure == "request" or reply.status == 500):
            # The server may have refused the schema, as Ollama does with a 500. Retry without it,
            # and drop it for good if that call is answered. The prompt describes the format too.
            refused = self.exchanges[-1]
            self.send(pending.prompt, None, 0)
            if self.pending:
                items = self.receive(read)
                if self.exchanges[-1]["failure"] in ANSWERED:
                    self._structured, refused["repeated"] = False, True
                return items
        if untried and self._client and (fatal_error := self._client.fatal_error(reply)):
            raise ModelError(fatal_error)
        return items

    def close(self) -> None:
        """Disconnect without waiting. A pending call is logged, since its prompt was sent."""
        if self.pending:
            self._record(self.pending, Reply(failure="unread"))
        self._disconnect()

    def facts(self) -> dict[str, Any]:
        failures = Counter(
            each["failure"]
            for each in self.exchanges
            if each["failure"] not in (None, "unread") and not each.get("repeated")
        )
        calls, failed = len(self.exchanges), failures.total()
        causes = ", ".join(f"{cause} ({count})" for cause, count in failures.items())
        notes = [f"{failed} of {calls} calls failed: {causes}."] if failed else []
        note = " ".join([*notes, *self._warnings()])
        facts = {"calls": calls, "failed": failed, "tokens": self.tokens}
        return facts | ({"note": note} if note else {}) | {"exchanges": list(self.exchanges)}

    def _warnings(self) -> list[str]:
        warnings = [self.ended] if self.ended else []
        if self.exchanges and self.exchanges[-1]["failure"] == "unread" and self.stopped():
            warnings.append("The search was stopped before it answered.")
        if self._structured != self.settings.structured:
            warnings.append("The server refused the schema, so it was asked without one.")
        if any(map(_seems_cut, self.exchanges)):
            warnings.append(
                "The server seems to cut prompts short: widen its context, or lower ours."
            )
        pairs = zip(self.exchanges, self._recorded, strict=False)
        if changed := sum(now["prompt"] != then for now, (then, _) in pairs):
            warnings.append(f"{changed} replayed prompts differ from those in the log.")
        return warnings

    def _limit(self, tokens: int) -> str | None:
        settings, last = self.settings, self.exchanges[-PATIENCE:]
        if last and last[-1]["failure"] == "credit":
            return f"It stopped when its credit or quota ran out ({last[-1]['detail']})."
        if len(self.exchanges) >= settings.max_calls:
            return f"It stopped at its limit of {settings.max_calls} calls."
        if self.tokens + tokens > settings.token_budget:
            return f"It stopped short of its limit of {settings.token_budget:,} tokens."
        if len(last) == PATIENCE and not any(each["failure"] in ANSWERED for each in last):
            detail = last[-1]["detail"]
            return f"It stopped after {PATIENCE} calls in a row without an answer ({detail})."
        if self._recorded and len(self.exchanges) >= len(self._recorded):
            return "It stopped at the end of the log."
        return None

    def _start(self, pending: PendingCall) -> None:
        settings = self.settings
        if settings.replay:
            if not self._recorded:
                self._recorded = read_replies(settings.replay, settings.agent, pending.prompt)
            pending.reply.set_result(self._recorded[len(self.exchanges)][1])
        else:
            client = self._client = self._client or ChatClient(settings)

            def ask() -> None:
                pending.reply.set_result(client.ask(pending.prompt, pending.schema))

            # A daemon, so that a server that hangs cannot keep the process alive.
            Thread(target=ask, daemon=True, name=settings.agent).start()
        self.pending = pending

    def _await(self, pending: PendingCall) -> Reply:
        while not wait([pending.reply], POLL_SECONDS).done:
            if self.stopped():
                return Reply(failure="unread")
            if time.monotonic() - pending.started > self.settings.timeout:
                self._disconnect()
                return Reply("", "time-out", f"no answer in {self.settings.timeout:g} s")
        return pending.reply.result()

    def _disconnect(self) -> None:
        """Close the client, which also ends its retries."""
        if self._client:
            self._client.close()
        self._client = None

    def _record(self, pending: PendingCall, reply: Reply) -> None:
        tokens = 0
        if reply.failure in (*ANSWERED, "time-out", "unread") or reply.prompt_tokens:
            tokens += reply.prompt_tokens or count_tokens(pending.prompt)
            tokens += reply.reply_tokens or count_tokens(reply.text)
        exchange = {
            "run": self.run,
            "agent": self.settings.agent,
            "call": len(self.exchanges) + 1,
            "prompt": pending.prompt,
            "schema": pending.schema,
            "options": self.settings.options,
            **asdict(reply),
            "tokens": tokens,
        }
        self.exchanges.append(exchange)
        self.pending = None
        if self.settings.log:
            _append(self.settings.log, [exchange])


def _seems_cut(exchange: Exchange) -> bool:
    """Whether the server truncated the prompt: it counted fewer tokens than there are words."""
    counted = exchange["prompt_tokens"]
    return counted is not None and counted < len(exchange["prompt"].split())


def _append(path: Path, exchanges: Iterable[Exchange]) -> None:
    lines = "".join(json.dumps(each) + "\n" for each in exchanges)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _appending, path.open("ab", buffering=0) as file:
            file.write(lines.encode())
    except OSError as error:
        raise InputError(f"Cannot write the log {path}: {error.strerror}.") from error


def write_log(proposers: Mapping[str, Any], path: str | Path) -> int:
    """Append a fit's exchanges with models to a log that `replay` can read, and count them.

    Parameters
    ----------
    proposers : mapping
        A fitted engineer's `study_.record.proposers`.
    path : str or Path
        A JSON Lines file, which may hold several runs. With no exchanges, nothing is written.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> proposers = {"llm:m": {"exchanges": [{"prompt": "Propose...", "text": "debt / income"}]}}
    >>> with TemporaryDirectory() as folder:
    ...     write_log(proposers, f"{folder}/llm.jsonl")
    1
    """
    exchanges = [each for facts in proposers.values() for each in facts.get("exchanges", ())]
    if exchanges:
        _append(Path(path), exchanges)
    return len(exchanges)


def read_replies(path: Path, agent: str, first_prompt: str) -> list[tuple[str, Reply]]:
    """The prompts and replies of this model's latest run that began with `first_prompt`."""
    runs: dict[str, list[tuple[str, Reply]]] = {}
    as_reply = TypeAdapter(Reply).validate_python
    try:
        for line in filter(bytes.strip, path.read_bytes().splitlines()):
            each = json.loads(line)
            if each["agent"] == agent:
                runs.setdefault(each["run"], []).append((each["prompt"], as_reply(each)))
    except OSError as error:
        raise InputError(f"Cannot read the log {path}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is not a log of exchanges with models.") from error
    if not runs:
        raise InputError(f"The log {path} holds no exchange with {agent}.")
    for run in reversed(runs.values()):
        if run[0][0] == first_prompt:
            return run
    raise InputError(f"The log {path} is of another table, seed or settings: its prompt differs.")
