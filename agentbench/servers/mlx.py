"""mlx-lm's server, which loads whichever model is asked for and tells nothing of its context."""

from dataclasses import replace

from agentbench.records.subject import Serving
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.openai import OpenAI


class Mlx(OpenAI):
    kind = "mlx-lm"

    def how_to_get(self, name: str) -> str:
        return f"Get it with: mlx_lm.server --model {name}"

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        reply = self.say_a_word(request, deadline)
        if request.tools and reply and not reply.estimated:
            # It drops tools that the template can't hold, which shows only in the prompt's length.
            bare = self.say_a_word(replace(request, tools=[]), deadline)
            if bare and bare.prompt_tokens == reply.prompt_tokens:
                raise Fault(Kind.NO_TOOLS, "the prompt is as long with tools as without")
