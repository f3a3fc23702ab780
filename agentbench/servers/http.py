"""Requests to one server that can be cut at any moment, and whose failures are all Faults."""

import contextlib
import functools
import socket
import ssl
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from pydantic_core import to_json

from agentbench.errors import UsageError
from agentbench.servers.address import Address
from agentbench.servers.deadline import Cancelled, Deadline
from agentbench.servers.faults import Fault, Kind, classify, readable
from agentbench.servers.values import object_in

MAX_REPLY_BYTES = 64 * 2**20
"""On the wire. A stream spends about 250 bytes on a token, so this is some 250,000 tokens."""
MAX_DETAIL = 2000
CONNECT_S = 5
ERROR_BODY_S = 2
WATCH_S = 0.05
SILENCE_S = 5
PULSE_S = 10

# A machine that is switched off sends no reset, so the connection itself has to ask.
_KEEP_ALIVE = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)] + [
    (socket.IPPROTO_TCP, getattr(socket, name), value)
    for name, value in (("TCP_KEEPIDLE", 5), ("TCP_KEEPALIVE", 5), ("TCP_KEEPINTVL", 2), ("TCP_KEEPCNT", 4))
    if hasattr(socket, name)
]


@dataclass
class Page:
    status: int
    headers: httpx.Headers
    text: str

    @functools.cached_property
    def data(self) -> dict[str, Any]:
        """The body, if it is a JSON object."""
        return object_in(self.text)


@functools.cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class _Line:
    """One kept connection, whose socket is known, so that another thread can end a blocked read."""

    def __init__(self, address: Address, proxied: bool) -> None:
        verify = _tls() if address.url.startswith("https") else False
        transport = None if proxied else httpx.HTTPTransport(verify=verify, socket_options=_KEEP_ALIVE)
        try:
            self.client = httpx.Client(transport=transport, verify=verify, trust_env=proxied)
        except (ImportError, ValueError, httpx.InvalidURL):
            raise UsageError("HTTPS_PROXY or ALL_PROXY can't be used. Set it to an http:// proxy.") from None
        self.socket: socket.socket | None = None
        self.deadline = Deadline(0)
        self.heard = 0.0
        self.server_dead = False

    def trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self.socket = details["return_value"].get_extra_info("socket")

    def cut(self) -> None:
        if self.socket:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(self.socket, socket.SHUT_RDWR)

    def raise_if_cut(self, url: str) -> None:
        if self.deadline.cancel.is_set():
            raise Cancelled
        if self.server_dead:
            raise Fault(Kind.HUNG, url)
        if self.deadline.left_s <= 0:
            raise Fault(Kind.TIMEOUT)


class Stream:
    """The lines of a reply, as they arrive."""

    def __init__(self, line: _Line, chunks: Iterator[bytes]) -> None:
        self._line, self._chunks, self._deadline = line, chunks, line.deadline
        self._complete = False

    def end_within(self, seconds: float) -> None:
        """All that matters has come, so a connection that now breaks or stays open is nobody's fault."""
        self._complete = True
        self._line.deadline = self._deadline.within(min(seconds, self._deadline.left_s))

    def __iter__(self) -> Iterator[str]:
        try:
            yield from split_lines(self._chunks)
        except (Fault, httpx.HTTPError):
            if not self._complete:
                raise


def split_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """Not httpx's own lines, which also break at U+2028, and so in the middle of a frame."""
    unfinished: list[bytes] = []
    for chunk in chunks:
        *finished, rest = chunk.split(b"\n")
        for end in finished:
            yield b"".join([*unfinished, end]).decode(errors="replace").strip()
            unfinished.clear()
        unfinished.append(rest)
    yield b"".join(unfinished).decode(errors="replace").strip()


class Http:
    def __init__(self, address: Address, proxied: bool = False) -> None:
        """Only vendors are `proxied`: a proxy from the environment must not see local traffic."""
        self.address, self._proxied = address, proxied
        self.pulse_path: str | None = None
        """A path that this server answers even while it generates."""
        self._idle: list[_Line] = []
        self._busy: set[_Line] = set()
        self._lock = threading.Lock()
        self._watched = False
        self._pulse = threading.Lock()

    def page(self, path: str, body: object = None, deadline: Deadline | None = None) -> Page:
        """GET, or POST if there is a body, whatever the status."""
        try:
            with self._request(path, body, deadline or Deadline(30)) as (response, line):
                text = b"".join(self._chunks(line, response)).decode(errors="replace")
                return Page(response.status_code, response.headers, self.address.scrub(text))
        except Fault as fault:
            raise (Fault(Kind.HUNG, self.address.url) if fault.kind is Kind.TIMEOUT else fault) from None

    def json(self, path: str, body: object = None, deadline: Deadline | None = None) -> dict[str, Any]:
        page = self.page(path, body, deadline)
        if page.status >= 300 or not page.data or page.data.get("error"):
            raise self.fault(page.text, page.status if page.status >= 300 else None, page.headers)
        return page.data

    @contextlib.contextmanager
    def stream(self, path: str, body: object, deadline: Deadline) -> Iterator[Stream]:
        with self._request(path, body, deadline) as (response, line):
            stream = Stream(line, self._chunks(line, response))
            if response.status_code >= 300:
                stream.end_within(ERROR_BODY_S)
                raise self.fault(" ".join(stream), response.status_code, response.headers)
            yield stream

    def fault(self, error: Any, status: int | None = None, headers: httpx.Headers | None = None) -> Fault:
        fault = classify(error, status)
        detail = self.address.redact(fault.detail)[:MAX_DETAIL]
        return Fault(fault.kind, detail, _retry_after(headers) if headers else None)

    def unreadable(self, text: str) -> Fault:
        """For a reply that claims success. Its words decide nothing: they may be a proxy's, or the model's."""
        return Fault(Kind.TRANSIENT, f"its reply is not JSON: {readable(self.address.redact(text))[:200]}")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().client.close()

    @contextlib.contextmanager
    def _request(self, path: str, body: object, deadline: Deadline) -> Iterator[tuple[httpx.Response, _Line]]:
        line = self._take(deadline)
        query = f"{'&' if '?' in path else '?'}{self.address.query}" if self.address.query else ""
        try:
            line.raise_if_cut(self.address.url)
            request = httpx.Request(
                "GET" if body is None else "POST",
                self.address.url + path + query,
                headers={
                    "Content-Type": "application/json",
                    "User-Agent": "agentbench",
                    **self.address.headers,
                },
                content=None if body is None else to_json(body),
                extensions={"timeout": {"connect": CONNECT_S}, "trace": line.trace},
            )
            with contextlib.closing(line.client.send(request, stream=True)) as response:
                yield response, line
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            line.raise_if_cut(self.address.url)
            detail = self.address.redact(f"{self.address.url}: {str(error) or type(error).__name__}")
            kind = Kind.UNREACHABLE if isinstance(error, httpx.ConnectTimeout) else Kind.TRANSIENT
            raise Fault(kind, detail) from None
        finally:
            with self._lock:
                self._busy.discard(line)
                self._idle.append(line)

    def _chunks(self, line: _Line, response: httpx.Response) -> Iterator[bytes]:
        size = 0
        for chunk in response.iter_bytes():
            line.heard = time.monotonic()
            if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                raise Fault(Kind.OVERSIZED, f"{MAX_REPLY_BYTES // 2**20} MiB")
            line.raise_if_cut(self.address.url)
            yield chunk
        line.raise_if_cut(self.address.url)

    def _take(self, deadline: Deadline) -> _Line:
        with self._lock:
            line = self._idle.pop() if self._idle else _Line(self.address, self._proxied)
            line.deadline, line.heard, line.server_dead = deadline, time.monotonic(), False
            self._busy.add(line)
            if not self._watched:
                self._watched = True
                threading.Thread(target=self._watch, daemon=True).start()
        return line

    def _watch(self) -> None:
        while True:
            time.sleep(WATCH_S)
            with self._lock:
                if not self._busy:
                    self._watched = False
                    return
                for line in self._busy:
                    if line.server_dead or line.deadline.left_s <= 0 or line.deadline.cancel.is_set():
                        line.cut()
                silent = time.monotonic() - max(line.heard for line in self._busy) > SILENCE_S
            if silent and self.pulse_path and self._pulse.acquire(blocking=False):
                threading.Thread(target=self._take_pulse, args=[self.pulse_path], daemon=True).start()

    def _take_pulse(self, path: str) -> None:
        """Silence is a slow prefill, or a frozen server. Only the second ignores another request twice."""
        asked = time.monotonic()
        for _ in range(2):
            with contextlib.suppress(Fault):
                self.page(path, deadline=Deadline(PULSE_S))
                break
        else:
            with self._lock:
                for line in self._busy:
                    line.server_dead = line.heard < asked
        time.sleep(SILENCE_S)
        self._pulse.release()


def _retry_after(headers: httpx.Headers) -> float | None:
    with contextlib.suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with contextlib.suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with contextlib.suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
