"""Threads that Ctrl-C never has to wait long for."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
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
    queue = enumerate(items)
    taking = threading.Lock()
    results: dict[int, R] = {}
    failures: list[BaseException] = []

    def worker(ended: threading.Event) -> None:
        try:
            while not stop.is_set():
                with taking:
                    taken = next(queue, None)
                if taken is None:
                    return
                results[taken[0]] = work(taken[1])
        except BaseException as failure:
            failures.append(failure)
            stop.set()
        finally:
            ended.set()

    # Not Thread.join, which takes a thread for dead once Ctrl-C has interrupted it.
    endings: list[threading.Event] = []
    try:
        for _ in range(min(threads, length_hint(items, threads))):
            endings.append(threading.Event())
            threading.Thread(target=worker, args=[endings[-1]], daemon=True).start()
        for ended in endings:
            while not ended.wait(0.1) and not stop.is_set():
                pass
    except BaseException:
        stop.set()
        raise
    finally:
        give_up = time.monotonic() + GRACE_S
        for ended in endings:
            ended.wait(max(0, give_up - time.monotonic()))
    if stop.is_set():
        raise next((each for each in failures if not isinstance(each, Cancelled)), Cancelled())
    return [results[index] for index in sorted(results)]


class Place:
    """In a line. Threads get ready in any order, and this lets them go on in theirs."""

    def __init__(self, ahead: "Place | None") -> None:
        self._left = threading.Event()
        self._ahead_left = ahead._left if ahead else None

    def wait(self) -> None:
        if self._ahead_left:
            self._ahead_left.wait()

    def leave(self) -> None:
        self._left.set()


def places_in_line() -> Iterator[Place]:
    place = None
    while True:
        yield (place := Place(place))
