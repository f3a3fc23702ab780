"""mlx-lm's server, which loads whichever model is asked for and tells nothing of its context."""

import shlex
from dataclasses import replace

from agentbench.records.subject import Serving
from agentbench.records.trial import Message
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.openai import OpenAI


class Mlx(OpenAI):
    kind = "mlx-lm"
    may_cut_prompts = False

    def how_to_get(self, name: str) -> str:
        return f"Get it with: mlx_lm.server --model {shlex.quote(name)}"

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        def length(request: Request) -> int | None:
            reply = self.say_a_word(request, deadline)
            return reply.prompt_tokens if reply and not reply.estimated else None

        # It drops tools that the template can't hold, which shows only in the prompt's length.
        with_tools, bare = length(request), replace(request, tools=[])
        if request.tools and with_tools and length(bare) == with_tools:
            # A count that never changes proves nothing.
            other = replace(bare, messages=[Message(role="system", content="Answer in one word.")])
            if length(other) != with_tools:
                raise Fault(Kind.NO_TOOLS, "the prompt is as long with tools as without")
