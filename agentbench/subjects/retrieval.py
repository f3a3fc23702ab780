"""An embedding model's answer to a query: the corpus's documents, nearest first."""

import math

from agentbench.records.trial import Attempt, Message
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.server import LOAD_S, Server
from agentbench.subjects.assignment import Assignment

BATCH = 32


def retrieve(assignment: Assignment, attempt: Attempt) -> None:
    server, corpus, deadline = assignment.responder, assignment.suite.corpus, assignment.deadline
    assert isinstance(server, Server) and corpus
    request, key = assignment.request(messages=[]), f"corpus of {assignment.suite.name}"
    attempt.trace.transcript.append(Message(role="user", content=assignment.task.prompt))
    try:
        if key not in assignment.memo:
            texts = list(corpus.values())
            batches = (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))
            embedded = (server.embed(request, batch, deadline.within(LOAD_S)) for batch in batches)
            assignment.memo[key] = [vector for vectors in embedded for vector in vectors]
            deadline.refund(deadline.used_s)
        (query,) = server.embed(request, [assignment.task.prompt], deadline)
    except Fault as fault:
        if fault.kind is not Kind.CONTEXT_FULL:
            raise
        attempt.stop = "context_full"
        return
    nearness = {name: _cosine(query, vector) for name, vector in zip(corpus, assignment.memo[key], strict=True)}
    ranking = sorted(corpus, key=lambda name: -nearness[name])
    attempt.trace.transcript.append(Message(role="assistant", content="\n".join(ranking)))


def _cosine(a: list[float], b: list[float]) -> float:
    lengths = math.hypot(*a) * math.hypot(*b)
    # Otherwise the corpus's own order would be graded as the model's ranking.
    if len(a) != len(b) or not 0 < lengths < math.inf:
        raise Fault(Kind.REFUSED, "its embeddings are empty, not finite or of different sizes")
    return sum(x * y for x, y in zip(a, b, strict=True)) / lengths
