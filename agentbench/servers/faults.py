"""The failure table: whose fault an error is, whether it is retried, and whether it counts."""

import json
import re
from enum import Enum
from typing import Any, Literal, NamedTuple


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
    OVERSIZED = Handling("the reply passed the size limit", "server")
    BAD_HISTORY = Handling("the server refused the history that agentbench sent", "server")
    REFUSED = Handling("the server refused the request", "server")
    NO_TOOLS = Handling("the server won't pass tools to this model", "set-up")
    SETUP = Handling("the server can't serve this model", "set-up")
    HUNG = Handling("the server has stopped answering", "set-up")


# Text comes before status, since servers send the same fault under many statuses and inside streams.
# Parse errors come first, since they quote the model, which may have written anything.
_BY_TEXT = {
    Kind.UNPARSED: r"error parsing tool call|XML syntax error|expected element type|failed to parse (XML|JSON)"
    r"|empty function name|incomplete \w+ tool call|tool '[^']*' not found|invalid tool call arguments for"
    r"|failed to parse input at pos|does not match the expected [\w -]*format|tool_use_failed",
    Kind.BAD_HISTORY: r"failed to parse tool call arguments as JSON|Unterminated string",
    Kind.REPETITION: r"token repeat limit",
    Kind.POOL_FULL: r"context size has been exceeded",
    Kind.CONTEXT_FULL: r"exceeds the (available |model's maximum )?context|exceed_context_size|prompt is too long"
    r"|longer than the (context|maximum model) length|maximum context length|context_length_exceeded"
    r"|no user query found in messages|trying to keep the first|tokens to keep from the initial prompt"
    r"|cannot truncate prompt with n_keep",
    Kind.NO_TOOLS: r"does not support tools|requires --jinja|tool choice requires|that support tool use",
    Kind.SETUP: r"does not support (thinking|chat|embeddings)|unexpected endpoint|insufficient_quota"
    r"|no models loaded|model_not_found|model \S+ not found|requires more system memory",
}
_BY_STATUS = dict.fromkeys((401, 402, 403, 404), Kind.SETUP) | dict.fromkeys((429, 503, 529), Kind.BUSY)


class Fault(Exception):
    def __init__(self, kind: Kind, detail: str = "", retry_after_s: float | None = None) -> None:
        super().__init__(kind, detail)
        self.kind, self.detail, self.retry_after_s = kind, detail, retry_after_s
        self.unfinished: Any = None
        """The Reply as far as it came, where the fault is the model's."""

    def __str__(self) -> str:
        return f"{self.kind.description}: {self.detail}" if self.detail else self.kind.description


def classify(error: Any, status: int | None = None, retry_after_s: float | None = None) -> Fault:
    """`error` is a response's body or a stream's frame, as text or parsed."""
    whole = error if isinstance(error, str) else json.dumps(error)
    message, code = _unwrapped(error)
    status = status or code
    kind = next((kind for kind, pattern in _BY_TEXT.items() if re.search(pattern, whole, re.IGNORECASE)), None)
    if kind is None and status in _BY_STATUS:
        kind = _BY_STATUS[status]
    elif kind is None:
        refused = status is not None and 300 <= status < 500 and status not in (408, 409)
        kind = Kind.REFUSED if refused else Kind.TRANSIENT
    detail = " ".join(message.encode(errors="replace").decode().split())
    return Fault(kind, f"{detail} (HTTP {status})".strip() if status else detail, retry_after_s)


def _unwrapped(error: Any) -> tuple[str, int | None]:
    """The message, which servers nest and sometimes encode twice, and any status inside it."""
    code = None
    for _ in range(8):
        if isinstance(error, dict):
            code = error["code"] if isinstance(error.get("code"), int) else code
            error = error.get("error") or error.get("message") or error.get("detail") or str(error)
        elif isinstance(error, str) and error.startswith("{"):
            try:
                error = json.loads(error)
            except (ValueError, RecursionError):
                break
    return str(error), code
