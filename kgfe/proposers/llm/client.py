"""A model's settings, and one call to its OpenAI-compatible server, read as text or a failure."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from kgfe.errors import InputError, KgfeError, suggestion
from kgfe.proposers.llm.text import one_line

SENT_IF_SET = ("temperature", "seed", "max_tokens", "max_completion_tokens", "reasoning_effort")
MAX_REPLY_LENGTH = 200_000
CONNECT_SECONDS = 10
OPENAI = "https://api.openai.com/v1"
JSON = "application/json"
NO_KEY = "no-key"
"""A placeholder: the openai package requires a key, and local servers accept any."""

Failure = Literal[
    "key", "credit", "model", "address", "request", "time-out", "rate limit", "server error",
    "refusal", "truncation", "nonsense", "unread",
]  # fmt: skip
BY_STATUS: dict[int, Failure] = {
    401: "key", 402: "credit", 403: "key", 404: "model", 405: "address", 408: "time-out",
    429: "rate limit",
}  # fmt: skip


class ModelSettings(BaseModel):
    """From a line-up's TOML or an entry of `llms`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str = Field(min_length=1)
    name: str | None = None

    # The server
    base_url: str | None = None
    api_key_env: str | None = None
    api_version: str | None = None
    timeout: PositiveFloat = Field(300, le=86_400)
    retries: int = Field(2, ge=0)

    # The request
    temperature: float | None = None
    seed: int | None = None
    max_tokens: PositiveInt | None = None
    max_completion_tokens: PositiveInt | None = None
    reasoning_effort: str | None = None
    extra_body: dict[str, Any] = {}
    structured: bool = True

    # Limits
    max_calls: PositiveInt = 40
    token_budget: PositiveInt = 400_000
    context: int = Field(4096, ge=2048)
    candidates: PositiveInt | None = None

    # The search
    features_per_call: int = Field(12, ge=1, le=50)
    max_operators: PositiveInt = 15
    constants: bool = True
    retrieval: bool = True
    blind: bool = False
    describe: bool = True
    scores: bool = True
    overlap: bool = True
    random_examples: int = Field(0, ge=0, le=10)
    examples: tuple[str, ...] = ()

    # The record
    log: Path | None = None
    replay: Path | None = None
    preview: Any = None
    """A dict that takes the first prompts, in place of a server."""

    @property
    def agent(self) -> str:
        return f"llm:{self.name or self.model}"

    @property
    def options(self) -> dict[str, Any]:
        """The request options that the user set. Some models refuse the others, even as nulls."""
        return self.model_dump(include=set(SENT_IF_SET), exclude_none=True) | self.extra_body


def read_settings(given: str | Mapping[str, Any]) -> ModelSettings:
    table = dict(given) if isinstance(given, Mapping) else {"model": given}
    whose = f"The settings of the model {table.get('model', '')!r}"
    if "api_key" in table:
        raise InputError(f"{whose} may not hold a key. Name its variable with api_key_env.")
    try:
        return ModelSettings.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        key = first["loc"][0]
        if first["type"] == "extra_forbidden":
            hint = suggestion(key, ModelSettings.model_fields)
            raise InputError(f"{whose} have the unknown key {key!r}.{hint}") from None
        raise InputError(f"{whose} have a bad {key}: {first['msg'].lower()}.") from None


@dataclass(frozen=True)
class Reply:
    text: str = ""
    failure: Failure | None = None
    detail: str = ""
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    """As the server counted them, reasoning included."""
    status: int | None = None
    """Of an error: the HTTP status, or the one that a gateway passed on in its body."""


class ModelError(KgfeError):
    """A language model that cannot be reached as it was named."""


class ChatClient:
    def __init__(self, settings: ModelSettings) -> None:
        import openai

        self.settings = settings
        azure = bool(settings.api_version)
        prefix = "AZURE_OPENAI" if azure else "OPENAI"
        configured = os.environ.get("AZURE_OPENAI_ENDPOINT" if azure else "OPENAI_BASE_URL")
        usual = configured or ("" if azure else OPENAI)
        address = settings.base_url or usual
        # The environment's key and headers go to the default address only, never to another.
        is_usual = address.rstrip("/") == usual.rstrip("/")
        self.key_variable = settings.api_key_env or (f"{prefix}_API_KEY" if is_usual else None)
        self._key = _key(settings, self.key_variable, needed=not (settings.base_url or configured))
        shared: dict[str, Any] = {
            "api_key": self._key,
            "max_retries": settings.retries,
            # The conversation times out first, so a slow call is not sent and paid for twice.
            "timeout": openai.Timeout(settings.timeout + 1, connect=CONNECT_SECONDS),
        }
        try:
            self.client: openai.OpenAI
            if azure:
                shared |= {"azure_endpoint": address or None, "api_version": settings.api_version}
                self.client = openai.AzureOpenAI(**shared)
            else:
                self.client = openai.OpenAI(base_url=address, **shared)
        except Exception as error:
            cause = self._redacted(str(error))
            raise ModelError(f"The address of {settings.agent} cannot be used: {cause}") from None
        self._headers = None if is_usual and not azure else self._own_headers()

    def ask(self, prompt: str, schema: dict[str, Any] | None) -> Reply:
        """Make one call. An error is not raised, but returned as the reply's `failure`."""
        import openai

        body = self.settings.options
        if schema:
            form = {"name": "reply", "strict": True, "schema": schema}
            body = {"response_format": {"type": "json_schema", "json_schema": form}} | body
        try:
            response = self.client.chat.completions.with_raw_response.create(
                model=self.settings.model,
                messages=[{"role": "user", "content": prompt}],
                extra_body=body,
                extra_headers=self._headers,
            )
            status, text = response.status_code, response.text
        except openai.APIStatusError as error:
            status, text = error.status_code, error.response.text
        except Exception as error:
            cause = error.__cause__ or error
            slow = type(cause).__name__ == "ReadTimeout"
            return Reply("", "time-out" if slow else "address", self._redacted(str(cause)))
        reply = read_response(status, text.replace(self._secret, "[key]"))
        return replace(reply, detail=self._redacted(reply.detail))

    def fatal_error(self, reply: Reply) -> str | None:
        """The message for a failure that would recur on every call, or else None."""
        where = self._redacted(str(self.client.base_url.copy_with(userinfo=b"", query=None)))
        key = f"the key in {self.key_variable}"
        if self._key == NO_KEY:
            key = "a call without a key; name the key's variable with api_key_env"
        cause = {
            "key": f"{where} refused {key}",
            "credit": f"the account at {where} has no credit or quota left",
            "model": f"{where} has no model {self.settings.model!r}, or is the wrong address",
            "address": f"no chat server answers at {where}",
            "request": f"{where} refused the request",
        }.get(reply.failure or "")
        return cause and f"Cannot use {self.settings.agent}: {cause} ({reply.detail})."

    def close(self) -> None:
        self.client.close()

    def _own_headers(self) -> dict[str, Any]:
        """Headers that replace all the client's own, some of which come from the environment."""
        import openai

        own = {"Accept": JSON, "Content-Type": JSON, "User-Agent": "kgfe"}
        if self.settings.api_version:
            own["api-key"] = self._key
        else:
            own["Authorization"] = f"Bearer {self._key}"
        kept = {name.lower() for name in own}
        others = ["Authorization", *self.client.default_headers]
        return {name: openai.Omit() for name in others if name.lower() not in kept} | own

    @property
    def _secret(self) -> str:
        """The text to redact. A dummy key such as "x" is left, or replies would be corrupted."""
        return self._key if len(self._key) >= 8 else NO_KEY

    def _redacted(self, text: str) -> str:
        return one_line(re.sub(r"//[^/\s]*@", "//", text.replace(self._secret, "[key]")), 300)


def _key(settings: ModelSettings, variable: str | None, needed: bool) -> str:
    key, cannot = os.environ.get(variable or "", "").strip(), f"Cannot use {settings.agent}"
    if not key and settings.api_key_env:
        # A value that is no variable name may be the key itself, so it is not quoted.
        named = variable if re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable or "") else "in api_key_env"
        raise ModelError(f"{cannot}: the key's variable {named} is not set.")
    if not key and needed:
        raise ModelError(f"{cannot}: set {variable}, or OPENAI_BASE_URL for your own server.")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{cannot}: {variable} holds characters that no key has.")
    return key or NO_KEY


def read_response(status: int, text: str) -> Reply:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = None
    choice = _at(body, "choices", 0)
    ending = _at(choice, "finish_reason")
    # A gateway such as OpenRouter reports its provider's errors in the body of a 200.
    error = _at(body, "error") or _at(choice, "error")
    if error or ending == "error" or status >= 400:
        reply = _failed(status, error or body or text)
    elif _at(body, "choices") is None:
        reply = Reply("", "address", "the answer is not a chat completion")
    elif (refusal := _at(choice, "message", "refusal")) or ending == "content_filter":
        reply = Reply("", "refusal", str(refusal or ending))
    else:
        content = _at(choice, "message", "content")
        reply = Reply(_text(content), "truncation" if ending == "length" else None)
    counts = [_at(body, "usage", key) for key in ("prompt_tokens", "completion_tokens")]
    sent, got = (count if isinstance(count, int) and count > 0 else None for count in counts)
    return replace(reply, prompt_tokens=sent, reply_tokens=got)


def _failed(status: int, error: Any) -> Reply:
    code = _at(error, "code")
    if status < 400 and re.fullmatch(r"[45]\d\d", str(code)):
        status = int(code)
    failure = BY_STATUS.get(status, "request" if 400 <= status < 500 else "server error")
    if "insufficient_quota" in (code, _at(error, "type")):  # OpenAI sends it as a 429.
        failure = "credit"
    return Reply("", failure, f"HTTP {status}: {_at(error, 'message') or error}", status=status)


def _text(content: Any) -> str:
    """The content, or those of its parts that are text and not reasoning."""
    if isinstance(content, list):
        parts = [part for part in content if _at(part, "type") in ("text", None)]
        content = "".join(str(_at(part, "text") or "") for part in parts)
    return content[:MAX_REPLY_LENGTH] if isinstance(content, str) else ""


def _at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
