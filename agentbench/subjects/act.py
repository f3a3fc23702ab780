"""Has a subject attempt a task, in the way that suits the two."""

from agentbench.records.trial import Attempt, Message
from agentbench.subjects.assignment import Assignment
from agentbench.subjects.loop import answer, work


def act(assignment: Assignment, attempt: Attempt) -> None:
    """Raises a Fault where the server failed. `attempt` then holds what had happened until then."""
    subject, task = assignment.subject, assignment.task
    try:
        if subject.recording:
            _play_back(assignment, attempt)
        elif subject.command:
            from agentbench.subjects.command import run_command

            run_command(assignment, attempt)
        elif task.agentic and subject.persona and subject.persona.command:
            from agentbench.subjects.other_agent import delegate

            delegate(assignment, attempt)
        elif task.agentic:
            work(assignment, attempt)
        elif assignment.suite.corpus and subject.kind == "model":
            from agentbench.subjects.retrieval import retrieve

            retrieve(assignment, attempt)
        elif task.haystack:
            from agentbench.subjects.haystack import buried_prompt

            answer(assignment, attempt, buried_prompt(assignment))
        else:
            answer(assignment, attempt, task.prompt)
    finally:
        attempt.duration_s = attempt.duration_s or assignment.deadline.used_s


def _play_back(assignment: Assignment, attempt: Attempt) -> None:
    recording = assignment.subject.recording
    assert recording
    attempt.trace.transcript += [
        Message(role="user", content=recording.prompt),
        Message(role="assistant", content=recording.output),
    ]
    attempt.metrics |= recording.model_dump(exclude={"prompt", "output"})
    attempt.duration_s = recording.latency_ms / 1000
