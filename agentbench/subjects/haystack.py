"""Buries a task's fact in filler, sized by the server's own token counts."""

import random

from agentbench.records.suite import Limits
from agentbench.records.trial import Message
from agentbench.servers.exchange import CHARACTERS_PER_TOKEN, Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.server import LOAD_S, Server
from agentbench.subjects.assignment import Assignment

SAMPLE_SENTENCES = 40
MARGIN = 0.96
"""Of the room, since the sample's tokens per sentence are only close to the whole's."""

_WHO = "The baker,A courier,The night porter,A gardener,The ferry crew,An apprentice,The librarian,A surveyor"
_DID = "counted,repainted,moved,inspected,labelled,repaired,borrowed,sorted,weighed,photographed"
_WHAT = "the wooden crates,some old maps,the copper pipes,a row of lanterns,the spare chairs,several baskets"
_WHERE = "near the harbour,behind the mill,in the east shed,under the bridge,at the market,beside the orchard"
_WHEN = "before noon,after the rain,late in the week,during the fair,early in spring,at dusk,on a quiet day"
_PARTS = [part.split(",") for part in (_WHO, _DID, _WHAT, _WHERE, _WHEN)]


def buried_prompt(assignment: Assignment) -> str:
    """A prompt that, with the longest reply, nearly fills the task's number of tokens."""
    task, haystack = assignment.task, assignment.task.haystack
    assert haystack
    if "tokens_per_sentence" not in assignment.memo:
        assignment.memo["tokens_per_sentence"] = _measure(assignment)
    per_sentence, template = assignment.memo["tokens_per_sentence"]
    own = template + len(task.prompt + haystack.fact) / 3
    room = haystack.tokens - own - min(assignment.limits.max_tokens or 0, haystack.tokens / 4)
    sentences = _filler(max(0, int(MARGIN * room / per_sentence)), f"{task.id}/{assignment.repeat}")
    sentences.insert(round(haystack.position * len(sentences)), haystack.fact)
    return task.prompt.replace("{haystack}", " ".join(sentences))


def _filler(count: int, seed: str) -> list[str]:
    choose = random.Random(seed).choice
    return [" ".join(map(choose, _PARTS)) + "." for _ in range(count)]


def _measure(assignment: Assignment) -> tuple[float, float]:
    """Tokens in a sentence of filler, and in the chat template. The time is not the trial's."""
    server, deadline = assignment.responder, assignment.deadline
    texts = ["Hi", " ".join(_filler(SAMPLE_SENTENCES, "sample"))]
    counts = [len(text) // CHARACTERS_PER_TOKEN for text in texts]
    if isinstance(server, Server):
        limits, subject = Limits(max_tokens=1).over(assignment.limits), assignment.subject
        for index, text in enumerate(texts):
            request = Request(subject.model, [Message(role="user", content=text)], limits, subject.context)
            try:
                counts[index] = server.chat(request, deadline.within(LOAD_S)).prompt_tokens
            except Fault as fault:
                if fault.kind.blame != "model":
                    raise
                raise Fault(Kind.REFUSED, f"it could not count a sample's tokens ({fault})") from None
        deadline.refund(deadline.used_s)
    if counts[1] <= counts[0]:
        raise Fault(Kind.REFUSED, "its token counts don't grow with the prompt")
    return (counts[1] - counts[0]) / SAMPLE_SENTENCES, counts[0]
