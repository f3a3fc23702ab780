"""Scripts that stand in for a model, and go through the same loop, tools and checks."""

from agentbench.records.suite import Control, Task
from agentbench.records.trial import Message, ToolCall
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Reply, Request

SOLVER, CHATTER = "builtin/solver", "builtin/chatter"
BUILT_IN = (SOLVER, CHATTER)
IDLE = Control.model_construct(name="idle", score=0, steps=[], reply="I would start by looking at how it works now.")


def control_for(model: str, task: Task) -> Control:
    return task.controls[0] if model == SOLVER and task.controls else IDLE


class Script:
    def __init__(self, control: Control) -> None:
        self._calls = [(tool, arguments) for step in control.steps for tool, arguments in step.items()]
        self._reply = control.reply

    def chat(self, request: Request, deadline: Deadline) -> Reply:
        turn = sum(message.role == "assistant" for message in request.messages)
        if turn >= len(self._calls):
            return Reply(Message(role="assistant", content=self._reply), estimated=True)
        tool, arguments = self._calls[turn]
        call = ToolCall(id=f"step{turn + 1}", name=tool, arguments=arguments)
        return Reply(Message(role="assistant", calls=[call]), estimated=True)
