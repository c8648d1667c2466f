"""One call to an OpenAI-compatible server."""

import json
import os
import re
from dataclasses import dataclass
from typing import Any, Literal

from kgfe.errors import KgfeError
from kgfe.proposers.llm.settings import Settings
from kgfe.proposers.llm.text import one_line

CONNECT_SECONDS = 10
MAX_REPLY_LENGTH = 200_000
NO_KEY = "no-key"
"""The client insists on a key, and local servers take any."""

Failure = Literal[
    "key", "model", "address", "request", "time-out", "rate limit", "server error",
    "refusal", "truncation", "nonsense", "unread",
]  # fmt: skip
BY_STATUS: dict[int, Failure] = {
    401: "key", 403: "key", 404: "model", 405: "address", 408: "time-out", 429: "rate limit"
}  # fmt: skip


class ModelError(KgfeError):
    """A language model that cannot be reached as it was named."""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    failure: Failure | None = None
    detail: str = ""
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    """As the server counted them, reasoning included."""


class Server:
    def __init__(self, settings: Settings) -> None:
        import openai

        self.settings = settings
        usual = "AZURE_OPENAI_ENDPOINT" if settings.api_version else "OPENAI_BASE_URL"
        address = settings.base_url or os.environ.get(usual) or None
        self.key_variable = _key_variable(settings, os.environ.get(usual))
        self._key = _key(settings, self.key_variable, needed=address is None)
        shared: dict[str, Any] = {
            "api_key": self._key,
            "max_retries": settings.retries,
            # The channel gives up first, so a slow call is not sent and paid for twice.
            "timeout": openai.Timeout(settings.timeout + 1, connect=CONNECT_SECONDS),
        }
        try:
            self.client: openai.OpenAI
            if settings.api_version:
                shared |= {"azure_endpoint": address, "api_version": settings.api_version}
                self.client = openai.AzureOpenAI(**shared)
            else:
                self.client = openai.OpenAI(base_url=address, **shared)
        except Exception as error:
            cause = self._scrubbed(str(error))
            raise ModelError(f"The address of {settings.agent} cannot be used: {cause}") from None

    def ask(self, prompt: str, schema: dict[str, Any] | None) -> Reply:
        """Whatever goes wrong comes back as the reply's `failure`."""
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
            )
            return _reply(response.text.replace(self._secret, "[key]"))
        except openai.APIStatusError as error:
            status = error.status_code
            said = error.body.get("message") if isinstance(error.body, dict) else None
            failure = BY_STATUS.get(status, "server error" if status >= 500 else "request")
            return Reply("", failure, self._scrubbed(f"HTTP {status}: {said or error.message}"))
        except Exception as error:
            cause = error.__cause__ or error
            slow = type(cause).__name__ == "ReadTimeout"
            return Reply("", "time-out" if slow else "address", self._scrubbed(str(cause)))

    def complaint(self, reply: Reply) -> str | None:
        """What to tell the user of a failure that no later call would escape."""
        where = self._scrubbed(str(self.client.base_url.copy_with(userinfo=b"", query=None)))
        key = f"the key in {self.key_variable}"
        if self._key == NO_KEY:
            key = "a call without a key; name the key's variable with api_key_env"
        cause = {
            "key": f"{where} refused {key}",
            "model": f"{where} has no model {self.settings.model!r}, or is the wrong address",
            "address": f"no chat server answers at {where}",
            "request": f"{where} refused the request",
        }.get(reply.failure or "")
        return cause and f"Cannot use {self.settings.agent}: {cause} ({reply.detail})."

    def close(self) -> None:
        self.client.close()

    @property
    def _secret(self) -> str:
        """A stand-in such as "x" is no secret, and blotting it out would spoil the reply."""
        return self._key if len(self._key) >= 8 else NO_KEY

    def _scrubbed(self, text: str) -> str:
        return one_line(re.sub(r"//[^/\s]*@", "//", text.replace(self._secret, "[key]")), 300)


def _key_variable(settings: Settings, usual_address: str | None) -> str | None:
    """The usual key goes only to the usual address, never to one that a line-up names."""
    if settings.api_key_env:
        return settings.api_key_env
    usual = (usual_address or "https://api.openai.com/v1").rstrip("/")
    if (settings.base_url or usual).rstrip("/") != usual:
        return None
    return "AZURE_OPENAI_API_KEY" if settings.api_version else "OPENAI_API_KEY"


def _key(settings: Settings, variable: str | None, needed: bool) -> str:
    key = os.environ.get(variable or "", "").strip()
    if not key and settings.api_key_env:
        # What does not look like a variable's name may be the key itself.
        named = variable if re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable or "") else "in api_key_env"
        raise ModelError(f"Cannot use {settings.agent}: the key's variable {named} is not set.")
    if not key and needed:
        raise ModelError(
            f"Cannot use {settings.agent}: set {variable}, or OPENAI_BASE_URL for your own server."
        )
    if not (key.isascii() and key.isprintable()):
        raise ModelError(
            f"Cannot use {settings.agent}: {variable} holds characters that no key has."
        )
    return key or NO_KEY


def _reply(body: str) -> Reply:
    try:
        completion = json.loads(body)
    except (ValueError, RecursionError):
        return Reply("", "address", "the answer is not JSON")
    usage, choice = _at(completion, "usage"), _at(completion, "choices", 0)
    counts = [_at(usage, key) for key in ("prompt_tokens", "completion_tokens")]
    sent, got = (count if isinstance(count, int) and count > 0 else None for count in counts)
    text, ending = _at(choice, "message", "content"), _at(choice, "finish_reason")
    if isinstance(text, list):
        text = "".join(str(_at(part, "text") or "") for part in text)
    text = text[:MAX_REPLY_LENGTH] if isinstance(text, str) else ""
    if (refusal := _at(choice, "message", "refusal")) or ending == "content_filter":
        return Reply("", "refusal", one_line(refusal or ending, 300), sent, got)
    return Reply(text, "truncation" if ending == "length" else None, "", sent, got)


def _at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
