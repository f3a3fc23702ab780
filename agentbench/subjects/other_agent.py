"""Runs someone else's agent in the sandbox, in place of the built-in loop."""

import contextlib
import re
import threading
from collections.abc import Iterator

from agentbench.records.trial import Attempt, Message
from agentbench.sandbox.cell import Cell, SandboxError
from agentbench.servers.deadline import Cancelled, Deadline
from agentbench.subjects.assignment import Assignment
from agentbench.subjects.endpoint import Endpoint
from agentbench.subjects.tools import clip

LONGEST_VARIABLE = 120_000
"""Bytes. The kernel refuses much more."""
TICK_S = 0.05
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def delegate(assignment: Assignment, attempt: Attempt) -> None:
    persona, cell, deadline = assignment.subject.persona, assignment.cell, assignment.deadline
    assert persona and persona.command and cell and cell.listener
    untouched = cell.workspace.read()
    with Endpoint(assignment, attempt, cell.listener, on_end=cell.interrupt) as endpoint, _held_to(deadline, cell):
        done = cell.run(persona.command, float("inf"), persona.env | _variables(assignment, cell, endpoint.url))
        attempt.duration_s, timed_out = deadline.used_s, deadline.left_s <= 0
    if deadline.cancel.is_set():
        raise Cancelled
    output = _COLOURS.sub("", done.output).strip()
    attempt.metrics["exit_code"] = done.code
    attempt.metrics["tools_s"] = max(0, attempt.duration_s - attempt.metrics.get("model_s", 0))
    attempt.trace.data["output"] = clip(output) + (f"\n[The agent {done.ending}.]" if done.stopped else "")
    attempt.stop = endpoint.outcome(timed_out)
    if attempt.trace.transcript:
        return
    # Some agents exit with 0 when they can't reach a model. That says nothing about this one.
    if not timed_out and (done.code or cell.workspace.read() == untouched):
        said = f". It said: {output[-400:]}" if output else ""
        raise SandboxError(f"the agent {done.ending} before any request to $AGENTBENCH_BASE_URL{said}")
    attempt.trace.transcript += [
        Message(role="user", content=assignment.task.prompt),
        Message(role="assistant", content=clip(output)),
    ]


def _variables(assignment: Assignment, cell: Cell, url: str) -> dict[str, str]:
    prompt = assignment.task.prompt
    fits = len(prompt.encode()) < LONGEST_VARIABLE and "\0" not in prompt
    return {
        "AGENTBENCH_PROMPT": prompt if fits else "",
        "AGENTBENCH_PROMPT_FILE": cell.put("prompt.txt", prompt.encode()),
        "AGENTBENCH_MODEL": assignment.subject.model,
        "AGENTBENCH_BASE_URL": url,
        "AGENTBENCH_CONTEXT": str(assignment.context or assignment.subject.context or ""),
        "AGENTBENCH_MAX_TOKENS": str(assignment.limits.max_tokens),
    }


@contextlib.contextmanager
def _held_to(deadline: Deadline, cell: Cell) -> Iterator[None]:
    """Not the sandbox's own timeout, since retries give time back."""
    ended = threading.Event()

    def keep_time() -> None:
        while not ended.wait(TICK_S):
            if deadline.left_s <= 0 or deadline.cancel.is_set():
                cell.interrupt()

    timer = threading.Thread(target=keep_time, daemon=True)
    timer.start()
    try:
        yield
    finally:
        ended.set()
        # A late interruption would hit the next trial in this cell.
        timer.join()
