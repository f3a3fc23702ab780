"""The agent loop. It neither prints, stores nor grades."""

from agentbench.records.replies import without_thinking
from agentbench.records.trial import Attempt, Message, Stop
from agentbench.servers.faults import Fault, Kind
from agentbench.subjects.assignment import Assignment
from agentbench.subjects.conversation import Conversation
from agentbench.subjects.repeats import Repeats
from agentbench.subjects.tools import Toolbox, looks_like_a_call

WASTED_TURNS = 3
"""In a row, before a trial is stopped."""

UNPARSED = "Your tool call could not be parsed, so nothing ran. Send it again, with valid JSON arguments."
EMPTY = "Your reply was empty. Call a tool to go on, or say what you did to finish."
CUT = "Not run: your reply reached the token limit in the middle of this call. Do less in one call."


def work(assignment: Assignment, attempt: Attempt) -> None:
    """Let the model use its tools until it answers in words, or reaches a limit."""
    persona, cell = assignment.subject.persona, assignment.cell
    assert persona and cell and assignment.limits.max_turns
    messages = attempt.trace.transcript
    messages += [
        Message(role="system", content=persona.prompt),
        Message(role="user", content=assignment.task.prompt),
    ]
    conversation = Conversation(assignment, attempt)
    toolbox = Toolbox(persona.tools, cell, assignment.deadline, attempt)
    repeats = Repeats(cell)

    def turn() -> tuple[Stop | None, bool]:
        """Why to stop, if at all, and whether that is only after several such turns."""
        try:
            reply = conversation.ask(assignment.request(messages=messages, tools=toolbox.schemas))
        except Fault as fault:
            if fault.kind is Kind.UNPARSED:
                if not fault.unfinished:
                    messages.append(Message(role="assistant"))
                messages.append(Message(role="user", content=UNPARSED))
                return "bad_calls", True
            return conversation.stop_for(fault), False
        messages.append(message := reply.message)
        limit = conversation.limit_reached(reply)
        if not message.calls:
            said = without_thinking(message.content)
            if looks_like_a_call(said):
                attempt.count("calls_as_text")
            if limit or said:
                return limit or "finished", False
            attempt.count("empty_replies")
            messages.append(Message(role="user", content=EMPTY))
            return "empty", True
        used = len(attempt.trace.tools_used)
        for call in message.calls:
            was_cut = reply.last_call_cut and call is message.calls[-1]
            result = CUT if was_cut else toolbox.use(call)
            messages.append(Message(role="tool", content=result, call_id=call.id, tool=call.name))
        if assignment.deadline.left_s <= 0:
            return "timeout", False
        if limit == "context_full":
            return limit, False
        if len(attempt.trace.tools_used) == used:
            return limit or "bad_calls", True
        return ("loop" if repeats.is_stuck(message.calls, messages[-len(message.calls) :]) else None), False

    wasted = 0
    attempt.stop = "turn_limit"
    for _ in range(assignment.limits.max_turns):
        stop, forgivable = turn()
        wasted = wasted + 1 if forgivable else 0
        if stop and (not forgivable or wasted == WASTED_TURNS):
            attempt.stop = stop
            return


def answer(assignment: Assignment, attempt: Attempt, prompt: str) -> None:
    """One question and one reply, with no persona, tools or second chance."""
    messages = attempt.trace.transcript
    messages.append(Message(role="user", content=prompt))
    conversation = Conversation(assignment, attempt)
    try:
        reply = conversation.ask(assignment.request(messages=messages))
    except Fault as fault:
        attempt.stop = conversation.stop_for(fault)
        return
    messages.append(reply.message)
    attempt.stop = conversation.limit_reached(reply) or "finished"
    if attempt.stop == "finished" and not without_thinking(reply.message.content):
        attempt.count("empty_replies")
        attempt.stop = "empty"
