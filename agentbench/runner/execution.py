"""Carries out a plan: boxes side by side, one model at a time on each, every trial stored as it ends."""

import contextlib
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from agentbench.analysis.progress import Progress, progress_of
from agentbench.records.run import Run
from agentbench.records.subject import Serving
from agentbench.records.suite import Suite, Task
from agentbench.records.trial import Message
from agentbench.runner.events import Began, Event, Listener, Note, TrialBegan, TrialEnded
from agentbench.runner.lifecycle import Host
from agentbench.runner.parallel import Place, in_parallel, places_in_line
from agentbench.runner.planning import Load, Wave, schedule
from agentbench.runner.preparation import CORES, Materials
from agentbench.runner.roster import Roster
from agentbench.runner.trial import Bench, Ended, Material, Order, Turn, run_trial
from agentbench.servers.deadline import Cancelled
from agentbench.servers.exchange import Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.server import Server
from agentbench.store.store import Store
from agentbench.subjects.sampler import Sampler
from agentbench.subjects.tools import schemas

ERRORS_IN_A_ROW = 3
ACTIVITY_S = 0.2

Perform = Callable[[Order, Material, Bench, Server | None, Turn], Ended]
Slot = tuple[Progress, Task, int]


@dataclass
class _Stint:
    """One loaded model's time on its server."""

    rows: list[Progress]
    slots: threading.Semaphore
    serving: Serving | None = None
    host: Host | None = None
    server: Server | None = None
    sampler: Sampler | None = None
    errors: Counter[str] = field(default_factory=Counter)
    """In a row, by subject."""
    set_aside: set[str] = field(default_factory=set)


class Execution:
    def __init__(
        self, store: Store, run: Run, suites: dict[str, Suite], materials: Materials, roster: Roster, bench: Bench,
        listener: Listener, perform: Perform = run_trial,
    ) -> None:  # fmt: skip
        self._store, self._run, self._materials, self._bench = store, run, materials, bench
        self._listener, self._perform = listener, perform
        self._lock = threading.RLock()
        self._noted = 0.0
        self.rows = progress_of(run, suites, store.trials())
        self._numbers = {id(row): number for number, row in enumerate(self.rows, 1)}
        self._places = {(name, task.id): place for name in suites for place, task in enumerate(suites[name].tasks, 1)}
        self.hosts = {
            each.target.name: Host(each, run.plan.config, run.provenance.machine, self.emit)
            for each in roster.contacts
            if each.server or run.plan.target(each.target.name)
        }

    def emit(self, event: Event) -> None:
        with self._lock:
            self._listener(event)

    def run(self) -> None:
        self.emit(Began(self._run.id, self.rows))
        lanes = schedule(self._run.plan, self._run.servings).values()
        in_parallel(self._lane, lanes, len(lanes), self._bench.cancel)

    def _lane(self, waves: list[Wave]) -> None:
        for wave in waves:
            in_parallel(partial(self._load, wave), wave, len(wave), self._bench.cancel)

    def _load(self, wave: Wave, load: Load) -> None:
        labels = {subject.label for subject in load.subjects}
        rows = [row for row in self.rows if row.subject.label in labels]
        if load.target is None:
            self._work(_Stint(rows, threading.Semaphore(self._run.plan.config.jobs)))
            return
        serving = self._run.servings[load.subjects[0].label]
        if serving.hardware and all(row.complete for row in rows):  # before this run was resumed
            return
        host = self.hosts[load.target]
        # The personas of one model share what is learnt about it.
        for row in rows:
            row.serving = self._run.servings[row.subject.label] = serving
        host.introduce(serving)
        try:
            self._serve(_Stint(rows, host.slots, serving, host), [other.model for other in wave if other is not load])
        finally:
            with self._lock:
                self._store.save(run=self._run)

    def _serve(self, stint: _Stint, companions: list[str]) -> None:
        host, serving = stint.host, stint.serving
        assert host and serving
        while row := next((row for row in stint.rows if not row.complete), None):
            try:
                with (
                    host.loaded(serving, self._warm_up(row), self._bench.cancel) as stint.server,
                    Sampler({"server": host.process} if host.process else {}) as stint.sampler,
                ):
                    serving.beside = list(dict.fromkeys(serving.beside + companions))
                    with self._lock:
                        self._store.save(run=self._run)
                    self._work(stint)
            except Fault as fault:
                if fault.kind is Kind.NO_TOOLS and serving.model.tools is not False:
                    serving.model.tools = False
                    continue
                self._set_aside(stint, [row.subject.label for row in stint.rows], str(fault), fault.kind)
            break
        if any(row.lacks_tools for row in stint.rows):
            self.emit(Note(f"{stint.rows[0].subject.model} gets no agentic task: its server won't pass it tools."))

    def _warm_up(self, row: Progress) -> Request:
        subject, limits = row.subject, self._run.plan.config.limits(row.suite.defaults)
        request = Request(subject.model, [], limits, subject.context)
        if subject.persona and any(task.agentic for task in row.tasks):
            request.messages = [Message(role="system", content=subject.persona.prompt)]
            request.tools = schemas(subject.persona.tools)
        elif not row.suite.corpus:
            request.messages = [Message(role="user", content="Hi")]
        return request

    def _work(self, stint: _Stint) -> None:
        jobs = self._run.plan.config.jobs
        # Spare threads set up and check other trials meanwhile, which would disturb a command's timing.
        spare = 0 if any(row.subject.command for row in stint.rows) else min(jobs, CORES) + 1
        batch = [(row, *slot) for row in stint.rows for slot in row.failed()] or self._due(stint)
        while batch:
            threads = min(jobs + spare, len(batch))
            queue = zip(self._in_order(batch), places_in_line(), strict=False)
            in_parallel(lambda each: self._trial(stint, *each[0], each[1]), queue, threads, self._bench.cancel)
            batch = self._due(stint)

    def _due(self, stint: _Stint) -> list[Slot]:
        return [(row, *slot) for row in stint.rows if row.subject.label not in stint.set_aside for slot in row.due()]

    def _in_order(self, batch: list[Slot]) -> list[Slot]:
        if not self._run.plan.order:
            return batch
        seen: Counter[str] = Counter()
        places = {}
        for place, label in enumerate(self._run.plan.order):
            seen[label] += 1
            places[label, seen[label]] = place
        return sorted(batch, key=lambda slot: places.get((slot[0].subject.label, slot[2]), len(places)))

    def _trial(self, stint: _Stint, row: Progress, task: Task, repeat: int, place: Place) -> None:
        label = row.subject.label
        began = time.time()

        def is_off() -> bool:
            return label in stint.set_aside or (task.agentic and row.lacks_tools)

        @contextlib.contextmanager
        def turn() -> Iterator[None]:
            nonlocal began
            place.wait()
            held.enter_context(stint.slots)
            place.leave()
            if is_off() or self._bench.cancel.is_set():
                raise Cancelled
            began = time.time()
            self._announce(TrialBegan(label, row.suite.name, task.title, repeat))
            yield
            # After a failure the slot is kept until that is counted, or one trial too many would start.
            stint.errors[label] = 0
            held.close()

        with contextlib.ExitStack() as held:
            held.callback(place.leave)
            if is_off():
                return
            try:
                material = self._materials[row.suite.name, task.id]
                ended = self._perform(self._order(row, task, repeat), material, self._bench, stint.server, turn)
            except Cancelled:
                return
            if stint.sampler:
                _add_samples(ended, stint.sampler, began)
            self._record(stint, row, task, ended)

    def _order(self, row: Progress, task: Task, repeat: int) -> Order:
        limits = self._run.plan.config.limits(row.suite.defaults)
        if row.subject.kind == "model":
            # Every subject gets the same seeds, and every repeat another.
            first = zlib.crc32(self._run.id.encode()) // 4 if limits.seed is None else limits.seed
            limits.seed = first + repeat - 1
        trial_id = f"t{self._numbers[id(row)]}.{self._places[row.suite.name, task.id]}.{repeat}"
        return Order(trial_id, row.subject, repeat, limits, row.serving.context if row.serving else None)

    def _announce(self, began: TrialBegan) -> None:
        self.emit(began)
        if time.monotonic() - self._noted > ACTIVITY_S:
            self._noted = time.monotonic()
            self._store.save(activity=vars(began))

    def _record(self, stint: _Stint, row: Progress, task: Task, ended: Ended) -> None:
        trial, label = ended.trial, row.subject.label
        if ended.fault is Kind.NO_TOOLS and stint.serving and task.agentic and not any(t.stop for t in row.trials):
            stint.serving.model.tools = False
            return
        self._store.add(trial, ended.trace)
        with self._lock:
            row.add(trial)
            self.emit(TrialEnded(trial, task.max_score))
            stint.errors[label] += bool(trial.error)
            if ended.fault and ended.fault.blame == "set-up":
                self._set_aside(stint, [each.subject.label for each in stint.rows], trial.error or "", ended.fault)
            elif stint.errors[label] >= ERRORS_IN_A_ROW:
                self._set_aside(stint, [label], f"{ERRORS_IN_A_ROW} errors in a row, the last: {trial.error}")

    def _set_aside(self, stint: _Stint, labels: list[str], why: str, kind: Kind | None = None) -> None:
        if fresh := [label for label in dict.fromkeys(labels) if label not in stint.set_aside]:
            stint.set_aside.update(fresh)
            self.emit(Note(f"Setting {', '.join(fresh)} aside: {why}"))
        if stint.serving:
            stint.serving.problem = why[:500]
        if stint.host and kind is Kind.HUNG:
            stint.host.contact.problem = why


def _add_samples(ended: Ended, sampler: Sampler, began: float) -> None:
    until = began + ended.trial.duration_s
    if samples := [each for each in sampler.since(began).get("server", []) if each.time <= until]:
        ended.trace.data["samples"] = {"server": samples}
        ended.trial.metrics["server_cpu_percent"] = sum(each.cpu_percent for each in samples) / len(samples)
        ended.trial.metrics["server_memory_mb"] = max(each.memory_mb for each in samples)
