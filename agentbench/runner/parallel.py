"""Threads that Ctrl-C never has to wait long for."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from agentbench.servers.deadline import Cancelled

T = TypeVar("T")
R = TypeVar("R")
GRACE_S = 1.0


def in_parallel(
    work: Callable[[T], R], items: Iterable[T], threads: int, cancel: threading.Event | None = None
) -> list[R]:
    """`work` on each item, taken in order. The first failure sets `cancel`, and is raised."""
    stop = cancel or threading.Event()
    queue = list(enumerate(items))[::-1]
    results: dict[int, R] = {}
    failures: list[BaseException] = []

    def worker() -> None:
        while not stop.is_set():
            try:
                index, item = queue.pop()
            except IndexError:
                return
            try:
                results[index] = work(item)
            except BaseException as failure:
                failures.append(failure)
                stop.set()

    workers = [threading.Thread(target=worker, daemon=True) for _ in range(min(threads, len(queue)))]
    try:
        for thread in workers:
            thread.start()
        for thread in workers:
            while thread.is_alive() and not stop.is_set():
                thread.join(0.2)
    except BaseException:
        stop.set()
        raise
    finally:
        ends = time.monotonic() + GRACE_S
        for thread in filter(threading.Thread.is_alive, workers):
            thread.join(max(0, ends - time.monotonic()))
    if stop.is_set():
        raise next((each for each in failures if not isinstance(each, Cancelled)), Cancelled())
    return [results[index] for index in sorted(results)]
