"""Samples the CPU and memory of processes, their children included."""

import contextlib
import threading
import time
from collections import deque
from typing import NamedTuple, Self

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
        for connection in psutil.net_connections("tcp"):
            if (
                connection.status == psutil.CONN_LISTEN
                and connection.laddr
                and connection.laddr.port == port
                and connection.pid
            ):
                return psutil.Process(connection.pid)
    return None


class Sampler:
    def __init__(self, processes: dict[str, psutil.Process], interval_s: float = 0.5) -> None:
        self.processes = processes
        self.ended: set[str] = set()
        """The names of those that have died."""
        self._interval_s = interval_s
        self._samples: dict[str, deque[Sample]] = {name: deque(maxlen=MOST_SAMPLES) for name in processes}
        self._last: dict[str, tuple[float, dict[int, float]]] = {}
        self._lock = threading.Lock()
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        if self.processes:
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
                if name not in self.ended:
                    self._sample(name, process)

    def _keep_sampling(self) -> None:
        self.sample()
        while not self._stop.wait(self._interval_s):
            self.sample()

    def _sample(self, name: str, root: psutil.Process) -> None:
        cpu: dict[int, float] = {}
        memory = 0
        try:
            family = [] if root.status() == psutil.STATUS_ZOMBIE else [root, *root.children(recursive=True)]
        except psutil.Error:
            family = []
        for process in family:
            with contextlib.suppress(psutil.Error), process.oneshot():
                # With the children that it has waited for, so that short-lived ones count too.
                cpu[process.pid] = sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
        if not cpu:
            self.ended.add(name)
            return
        now = time.time()
        if name in self._last:
            then, before = self._last[name]
            used = max(0, sum(cpu.values()) - sum(before.values()))
            self._samples[name].append(
                Sample(now, round(100 * used / max(now - then, 1e-3), 1), round(memory / 2**20, 1))
            )
        self._last[name] = now, cpu
