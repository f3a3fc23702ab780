"""Runs someone else's agent in the sandbox, in place of the built-in loop."""

import threading

from agentbench.records.trial import Attempt, Message
from agentbench.sandbox.cell import SandboxError
from agentbench.subjects.assignment import Assignment
from agentbench.subjects.endpoint import Endpoint
from agentbench.subjects.tools import clip


def delegate(assignment: Assignment, attempt: Attempt) -> None:
    persona, cell, deadline, prompt = (
        assignment.subject.persona,
        assignment.cell,
        assignment.deadline,
        assignment.task.prompt,
    )
    assert persona and persona.command and cell and cell.listener
    endpoint = Endpoint(assignment, attempt, cell.listener, on_end=cell.interrupt)
    env = persona.env | {
        # The kernel refuses a longer variable. The file always has the whole prompt.
        "AGENTBENCH_PROMPT": prompt if len(prompt.encode()) < 120_000 else "",
        "AGENTBENCH_PROMPT_FILE": cell.put("prompt.txt", prompt.encode()),
        "AGENTBENCH_MODEL": assignment.subject.model,
        "AGENTBENCH_BASE_URL": endpoint.url,
        "AGENTBENCH_CONTEXT": str(assignment.context or assignment.subject.context or ""),
        "AGENTBENCH_MAX_TOKENS": str(assignment.limits.max_tokens),
    }
    ended = threading.Event()

    def keep_time() -> None:
        # Not the sandbox's own timeout, since retries give time back.
        while not ended.wait(max(deadline.left_s, 0.05)):
            if deadline.left_s <= 0:
                cell.interrupt()

    threading.Thread(target=keep_time, daemon=True).start()
    try:
        with endpoint:
            done = cell.run(persona.command, float("inf"), env)
            attempt.duration_s, timed_out = deadline.used_s, deadline.left_s <= 0
    finally:
        ended.set()
    attempt.metrics["exit_code"] = done.code
    attempt.trace.data["output"] = clip(done.output)
    attempt.stop = endpoint.outcome(timed_out)
    if not attempt.trace.transcript:
        if done.code and not timed_out:
            # It never asked the model anything, so this says nothing about the model.
            raise SandboxError(f"the agent's command {done.ending} before any request: {done.output[-400:].strip()}")
        attempt.trace.transcript += [
            Message(role="user", content=prompt),
            Message(role="assistant", content=clip(done.output)),
        ]
