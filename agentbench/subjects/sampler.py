"""Samples the CPU and memory of processes, their children included."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import psutil

MOST_SAMPLES = 100_000


class Sample(NamedTuple):
    time: float
    cpu_percent: float
    """Of one core."""
    memory_mb: float


def listener_on(port: int) -> psutil.Process | None:
    """The process that listens on a TCP port of this machine, if this user may see it."""
    with contextlib.suppress(psutil.Error):
        for pid, connection in _connections():
            if pid and connection.status == psutil.CONN_LISTEN and connection.laddr.port == port:
                return psutil.Process(pid)
    return None


def _connections() -> Iterator[tuple[int | None, Any]]:
    try:
        yield from ((each.pid, each) for each in psutil.net_connections("tcp"))
    except psutil.AccessDenied:
        # macOS shows the whole machine's only to root.
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                yield from ((process.pid, each) for each in process.net_connections("tcp"))


class _Reading(NamedTuple):
    time: float
    cpu_s: float
    memory_mb: float


class Sampler:
    def __init__(self, processes: dict[str, psutil.Process], interval_s: float = 0.5) -> None:
        self.processes = processes
        self.ended: set[str] = set()
        """The names of those that have died."""
        self.first: dict[str, Sample] = {}
        """When each was first seen, and its memory then."""
        self._interval_s = interval_s
        self._samples: dict[str, deque[Sample]] = {name: deque(maxlen=MOST_SAMPLES) for name in processes}
        self._readings: dict[str, deque[_Reading]] = {name: deque(maxlen=2) for name in processes}
        self._lock = threading.Lock()
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        if self.processes:
            self.sample()
            threading.Thread(target=self._keep_sampling, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()

    def since(self, start: float) -> dict[str, list[Sample]]:
        """The samples from a `time.time()` on."""
        with self._lock:
            return {name: [each for each in samples if each.time >= start] for name, samples in self._samples.items()}

    def sample(self) -> None:
        """Take one now. The first only sets the point that CPU use is measured from."""
        with self._lock:
            for name, process in self.processes.items():
                if name not in self.ended and (reading := _read(process)):
                    self._add(name, reading)
                else:
                    self.ended.add(name)

    def _keep_sampling(self) -> None:
        while not self._stop.wait(self._interval_s):
            self.sample()

    def _add(self, name: str, now: _Reading) -> None:
        readings, samples = self._readings[name], self._samples[name]
        if len(readings) == 2 and now.time - readings[-1].time < self._interval_s / 2:
            # CPU time moves in ticks, so a sliver of time would show as a spike. It joins the sample before.
            readings.pop()
            samples.pop()
        if readings:
            then = readings[-1]
            share = max(0, now.cpu_s - then.cpu_s) / max(now.time - then.time, 1e-3)
            samples.append(Sample(now.time, round(100 * share, 1), now.memory_mb))
        else:
            self.first[name] = Sample(now.time, 0, now.memory_mb)
        readings.append(now)


def _read(root: psutil.Process) -> _Reading | None:
    try:
        family = [] if root.status() == psutil.STATUS_ZOMBIE else [root, *root.children(recursive=True)]
    except psutil.Error:
        return None
    used = []
    for process in family:
        with contextlib.suppress(psutil.Error), process.oneshot():
            # With the children that it has waited for, so that short-lived ones count too.
            used.append((sum(process.cpu_times()[:4]), process.memory_info().rss))
    if not used:
        return None
    return _Reading(time.time(), sum(cpu for cpu, _ in used), round(sum(memory for _, memory in used) / 2**20, 1))
