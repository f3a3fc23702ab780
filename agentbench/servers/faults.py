"""The failure table: whose fault an error is, whether it is retried, and whether it counts."""

import json
import re
from enum import Enum
from typing import Any, Literal, NamedTuple

from agentbench.servers.values import clean


class Handling(NamedTuple):
    description: str
    blame: Literal["model", "server", "set-up"]
    """The model's count in its score. The server's make the trial an error. Set-up also stops the subject."""
    waits_s: tuple[float, ...] = ()
    """One pause before each retry."""


class Kind(Handling, Enum):
    UNPARSED = Handling("the server could not parse the model's tool call", "model")
    REPETITION = Handling("the model repeated one token until the server stopped it", "model")
    CONTEXT_FULL = Handling("the prompt no longer fits the context", "model")
    TIMEOUT = Handling("time ran out", "model")
    POOL_FULL = Handling("parallel requests filled the server's shared context", "server", (0,))
    BUSY = Handling("the server is overloaded or still loading", "server", (0.5, 1, 2, 4, 8))
    # The first retry is at once: a kept connection is often closed during a slow tool call.
    TRANSIENT = Handling("the server failed", "server", (0, 0.5, 2))
    SILENT = Handling("the server ended its reply before it began", "server", (0, 0.5, 2))
    OVERSIZED = Handling("the reply passed the size limit", "server")
    BAD_HISTORY = Handling("the server refused the history that agentbench sent", "server")
    REFUSED = Handling("the server refused the request", "server")
    NO_TOOLS = Handling("the server won't pass tools to this model", "set-up")
    SETUP = Handling("the server can't serve this model", "set-up")
    UNREACHABLE = Handling("the server's machine takes no connection", "set-up", (0, 2))
    HUNG = Handling("the server has stopped answering", "set-up")


# Text comes before status, since servers send the same fault under many statuses and inside streams.
# The earliest match wins, since what follows may quote the model, which may have written anything.
_BY_TEXT = {
    Kind.UNPARSED: r"error parsing tool call|XML syntax error|expected element type|failed to parse XML"
    r"|failed to parse JSON(?! (body|request|schema|payload))"
    r"|empty function name|incomplete \w+ tool call|tool '[^']*' not found|invalid tool call arguments for"
    r"|failed to parse input at pos|does not match the expected [\w -]*format|tool_use_failed",
    Kind.BAD_HISTORY: r"failed to parse tool call arguments as JSON|Unterminated string",
    Kind.REPETITION: r"token repeat limit",
    Kind.POOL_FULL: r"context size has been exceeded",
    Kind.CONTEXT_FULL: r"exceeds the (available |model's maximum )?context|exceed_context_size|prompt is too long"
    r"|longer than the (context|maximum model) length|maximum context length|context_length_exceeded"
    r"|no user query found in messages|trying to keep the first|tokens to keep from the initial prompt"
    r"|cannot truncate prompt with n_keep|max_tokens must be at least 1, got (0|-)",
    Kind.NO_TOOLS: r"does not support tools|requires --jinja|tool choice requires|that support tool use",
    Kind.SETUP: r"does not support (thinking|chat|embeddings)|unexpected endpoint|insufficient_quota"
    r"|no models loaded|model_not_found|model \S+ not found|requires more system memory",
}
_BY_STATUS = dict.fromkeys((401, 402, 403, 404), Kind.SETUP) | dict.fromkeys((429, 503, 529), Kind.BUSY)
_SEARCHED = 20_000
_MARKUP = re.compile(r"\s*<(!doctype|html|head|body|h1)", re.IGNORECASE)


class Fault(Exception):
    def __init__(self, kind: Kind, detail: str = "", retry_after_s: float | None = None) -> None:
        super().__init__(kind, detail)
        self.kind, self.detail, self.retry_after_s = kind, detail, retry_after_s
        self.unfinished: Any = None
        """The Reply as far as it came, where the fault is the model's."""

    def __str__(self) -> str:
        return f"{self.kind.description}: {self.detail}" if self.detail else self.kind.description


class WantsKey(Fault):
    def __init__(self, url: str, fix: str = "Set AGENTBENCH_API_KEY, and give only this --base-url") -> None:
        super().__init__(Kind.SETUP, f"{url} wants a key, or another one. {fix}")


def classify(error: Any, status: int | None = None) -> Fault:
    """`error` is a response's body or a stream's frame, as text or parsed."""
    message, code = _unwrapped(error)
    status = status or code
    detail = readable(message)
    kind = _kind_of((error if isinstance(error, str) else json.dumps(error))[:_SEARCHED], detail, status)
    return Fault(kind, f"{detail} (HTTP {status})".strip() if status else detail)


def readable(message: str) -> str:
    """On one line, and without the markup of a proxy's page."""
    text = re.sub(r"<[^<>]*>", " ", message) if _MARKUP.match(message) else message
    return " ".join(clean(text).split())


def _kind_of(text: str, message: str, status: int | None) -> Kind:
    by_status = _BY_STATUS.get(status or 0)
    if _MARKUP.match(text):  # a proxy's page says nothing about the model or the server's set-up
        return Kind.BUSY if by_status is Kind.BUSY else Kind.TRANSIENT
    if message == "EOF":  # all that some of Ollama's parsers say of an unfinished call
        return Kind.UNPARSED
    found = {match.start(): kind for kind, words in _BY_TEXT.items() if (match := re.search(words, text, re.I))}
    if found:
        return found[min(found)]
    refused = status is not None and 300 <= status < 500 and status not in (408, 409)
    return by_status or (Kind.REFUSED if refused else Kind.TRANSIENT)


def _unwrapped(error: Any) -> tuple[str, int | None]:
    """The message, which servers nest and sometimes encode twice, and any status inside it."""
    code = None
    for _ in range(8):
        if isinstance(error, dict):
            code = int(error["code"]) if error.get("code") in range(300, 600) else code
            error = error.get("error") or error.get("message") or error.get("detail") or str(error)
        elif isinstance(error, str) and error.startswith("{"):
            try:
                error = json.loads(error)
            except (ValueError, RecursionError):
                break
    return str(error), code
