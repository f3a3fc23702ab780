"""However a reply is cut into frames, and its bytes into chunks, it is read as the same reply."""

import json
import random

import pytest
from fake_server import Raw
from server_kinds import delta, finish, fragment, says, usage

from agentbench.records.suite import Limits
from agentbench.records.trial import Message
from agentbench.servers.address import Address
from agentbench.servers.deadline import Deadline
from agentbench.servers.detect import connect
from agentbench.servers.exchange import Request
from agentbench.servers.faults import Fault
from agentbench.servers.http import split_lines

PIECES = ["a", "word", " ", "\n", "\r\n", '"', "\\", "{}", "}", "é", "語", "😀", "\u2028", "\x85", "data: ", "[DONE]"]
REQUEST = Request("m", [Message(role="user", content="Hi")], Limits(max_tokens=4096))
BOTH_FORMATS = pytest.mark.parametrize("kind", ["ollama", "gateway"])


def text(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(12)))


def cut_up(rng, whole):
    places = sorted(rng.choices(range(len(whole) + 1), k=rng.randrange(12)))
    return [whole[start:end] for start, end in zip([0, *places], [*places, len(whole)], strict=True)]


def any_reply(rng):
    calls = [(rng.choice(["read", "write"]), {"path": text(rng)}) for _ in range(rng.randrange(4))]
    return text(rng), text(rng), calls


def frames_of(rng, kind, content, reasoning, calls):
    if kind == "ollama":
        frames = [says(thinking=piece) for piece in cut_up(rng, reasoning)] + list(map(says, cut_up(rng, content)))
        frames += [says(tool_calls=[{"function": {"name": name, "arguments": given}}]) for name, given in calls]
        last = frames.pop() if rng.random() < 0.5 else {}
        return [*frames, last | {"done": True, "prompt_eval_count": 7, "eval_count": 9}]
    frames = [delta(reasoning=piece) for piece in cut_up(rng, reasoning)]
    frames += [delta(content=piece) for piece in cut_up(rng, content)]
    shares_index, repeats = rng.random() < 0.5, rng.choice([(), ("id",), ("id", "name")])
    streams = []
    for index, (name, given) in enumerate(calls):
        head = {"name": name, "id": f"id{index}", "index": 0 if shares_index else index}
        rest = {key: head[key] for key in ("index", *repeats)}
        first, *others = cut_up(rng, json.dumps(given, ensure_ascii=rng.random() < 0.5))
        streams.append([fragment(first, **head), *(fragment(piece, **rest) for piece in others)])
    if not shares_index:  # calls with an index of their own may be interleaved once they have begun
        frames += [stream.pop(0) for stream in streams]
    while streams := list(filter(None, streams)):
        frames.append(streams[0 if shares_index else rng.randrange(len(streams))].pop(0))
    return [*frames, finish("tool_calls" if calls else "stop"), usage(7, 9)]


def wire(rng, kind, frames):
    ending = rng.choice(["\n", "\r\n"])
    lines = [json.dumps(frame, ensure_ascii=rng.random() < 0.5) for frame in frames]
    if kind != "ollama":
        openings = ["data: ", "data:", f": ping{ending}data: ", f"event: message{ending}id: 1{ending}data: "]
        lines = [rng.choice(openings) + line + ending for line in [*lines, "[DONE]"]]
    return (ending.join(lines) + rng.choice(["", ending])).encode()


@pytest.fixture
def read(serve, kind):
    fake = serve(kind=kind)
    server = connect(Address.parse(fake.url))

    def read(chunks):
        fake.script = lambda _: Raw(chunks)
        with server.well_formed():
            return server.stream(REQUEST, Deadline(60))

    yield read
    server.http.close()


def essence(reply):
    message = reply.message
    return message.content, message.reasoning, [(call.name, call.arguments) for call in message.calls]


def test_lines_do_not_depend_on_chunks():
    for seed in range(500):
        rng = random.Random(seed)
        whole = text(rng) + text(rng)
        assert list(split_lines(cut_up(rng, whole.encode()))) == [line.strip() for line in whole.split("\n")], seed


@BOTH_FORMATS
def test_any_framing_and_chunking_gives_the_same_reply(read, kind):
    for seed in range(200):
        rng = random.Random(seed)
        expected = any_reply(rng)
        reply = read(cut_up(rng, wire(rng, kind, frames_of(rng, kind, *expected))))
        assert essence(reply) == expected, seed
        assert (reply.prompt_tokens, reply.completion_tokens, reply.cut) == (7, 9, False), seed


@BOTH_FORMATS
def test_a_stream_that_stops_anywhere_gives_the_whole_reply_or_the_servers_fault(read, kind):
    faults = 0
    for seed in range(200):
        rng = random.Random(seed)
        expected = any_reply(rng)
        whole = wire(rng, kind, frames_of(rng, kind, *expected))
        try:
            assert essence(read([whole[: rng.randrange(len(whole))]])) == expected, seed
        except Fault as fault:
            faults += 1
            assert fault.kind.blame == "server", seed
    assert faults > 100


@BOTH_FORMATS
def test_any_value_in_any_field_gives_a_fault_or_a_reply_that_can_be_stored(read, kind):
    def spoil(rng, value):
        if rng.random() < 0.02:
            return rng.choice([None, True, -1, 10**400, float("nan"), "\ud83d", "", [], [7], {}, {"a": "\udc00"}])
        if isinstance(value, dict):
            return {key: spoil(rng, each) for key, each in value.items()}
        return [spoil(rng, each) for each in value] if isinstance(value, list) else value

    replies = 0
    for seed in range(300):
        rng = random.Random(seed)
        frames = [spoil(rng, frame) for frame in frames_of(rng, kind, *any_reply(rng))]
        try:
            reply = read([f"{'data: ' * (kind != 'ollama')}{json.dumps(frame)}\n" for frame in frames])
        except Fault as fault:
            str(fault).encode()
        else:
            replies += 1
            assert Message.model_validate_json(reply.message.model_dump_json()) == reply.message, seed
            assert 0 <= reply.completion_tokens < 1000 and reply.generation_s >= 0, seed
    assert replies > 50
