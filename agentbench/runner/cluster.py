"""Sends the very same trial function to a Dask cluster's workers. Only the coordinator writes the store."""

import contextlib
import copy
import logging
import threading
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from agentbench.errors import UsageError
from agentbench.records.run import Plan
from agentbench.records.subject import Target
from agentbench.records.suite import Snapshot
from agentbench.records.trial import Trace
from agentbench.runner.execution import Perform
from agentbench.runner.preparation import sandbox_for
from agentbench.runner.trial import Bench, Ended, Material, Order, Turn, blank_trial, run_trial
from agentbench.servers.address import Address
from agentbench.servers.deadline import Cancelled
from agentbench.servers.detect import connect
from agentbench.servers.server import Server

CONNECT_S = 5
WORKERS_S = 30
"""How long a cluster may be without a worker before trials count as errors."""


@dataclass
class Visit:
    """One run's stay on the cluster."""

    key: str
    sandbox: str | None
    sources: list[Path]


class _Failed(Exception):
    pass


_lock = threading.Lock()
_stations: dict[str, tuple[Bench, dict[str, Server]]] = {}
"""On a worker: each visit's own sandbox, and its servers with keys from this worker's environment."""


def _on_worker(visit: Visit, target: Target | None, order: Order, material: Material) -> Ended:
    with _lock:
        if visit.key not in _stations:
            _stations[visit.key] = Bench(sandbox_for(visit.sandbox, [], *visit.sources)), {}
        bench, servers = _stations[visit.key]
        if target and target.name not in servers:
            servers[target.name] = connect(Address.of(target), target.vendor)
    ended = run_trial(order, material, bench, servers[target.name] if target else None)
    ended.trace.data["sandbox"] = bench.sandbox.kind
    return ended


def _leave(key: str) -> None:
    if station := _stations.pop(key, None):
        station[0].cancel.set()
        station[0].sandbox.close()


@contextlib.contextmanager
def cluster(plan: Plan, snapshots: list[Snapshot]) -> Iterator[Perform]:
    client = _client(plan.config.scheduler or "")
    sources = [Path(source) for snapshot in snapshots for source in snapshot.sources]
    visit = Visit(uuid.uuid4().hex, plan.config.sandbox, sources)
    shipped: dict[int, Any] = {}

    def perform(order: Order, material: Material, bench: Bench, _: Server | None, turn: Turn) -> Ended:
        if id(material) not in shipped:
            # As a task and not scattered, so that it can be made again when its worker is lost.
            alone = replace(material, suite=material.suite.model_copy(update={"tasks": [material.task]}))
            shipped[id(material)] = client.submit(copy.copy, alone, pure=False)
        try:
            with turn():
                target = plan.target(order.subject.target)
                future = client.submit(_on_worker, visit, target, order, shipped[id(material)], pure=False)
                if (ended := _outcome(client, future, bench.cancel)).trial.error:
                    raise _Failed  # the turn has to see it fail, as it would have here
        except _Failed:
            pass
        except Cancelled:
            raise
        except Exception as error:
            trial = blank_trial(order, material)
            trial.error = f"the cluster failed: {error or type(error).__name__}"
            return Ended(trial, Trace())
        return ended

    try:
        yield perform
    finally:
        with contextlib.suppress(Exception):
            client.run(_leave, visit.key, on_error="ignore", callback_timeout=1)
        with contextlib.suppress(Exception):
            client.close(timeout=1)


def _outcome(client: Any, future: Any, cancel: threading.Event) -> Ended:
    idle_s = 0
    while not cancel.is_set():
        try:
            ended: Ended = future.result(timeout=1)
        except TimeoutError:
            idle_s = 0 if client.nthreads() else idle_s + 1
            if idle_s > WORKERS_S:
                future.cancel()
                raise OSError(f"it has had no worker for {WORKERS_S} s") from None
        else:
            return ended
    raise Cancelled


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError('--scheduler needs Dask. In agentbench\'s checkout, run: pip install ".[cluster]"') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client: Any = Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"No Dask scheduler answers at {address} ({error}).\nStart one with `dask scheduler`."
        ) from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_S)
        client.run(_leave, "")
    except Exception as error:
        client.close()
        raise UsageError(
            f"The cluster at {address} has no worker that can run trials ({error}).\n"
            f"Install this version of agentbench on each, and start them with `dask worker {address}`."
        ) from None
    return client
