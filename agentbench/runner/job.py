"""A run from its options to its last trial."""

import contextlib
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agentbench.analysis.progress import progress_of
from agentbench.analysis.requirements import parse_gates
from agentbench.analysis.summary import headline_of
from agentbench.errors import UsageError
from agentbench.records.run import Config, Plan, Run
from agentbench.records.subject import Model, Persona, Serving
from agentbench.records.suite import Snapshot, Suite
from agentbench.records.trial import Trial
from agentbench.runner.casting import cast, needs_servers
from agentbench.runner.events import Listener, Note, ignore
from agentbench.runner.execution import Execution, Perform
from agentbench.runner.planning import make_plan
from agentbench.runner.preparation import Materials, prepare, read_suite, sandbox_for
from agentbench.runner.provenance import provenance
from agentbench.runner.roster import Contact, Roster
from agentbench.runner.trial import Bench, agent_toolchain, run_trial
from agentbench.servers.address import Address
from agentbench.store import ownership
from agentbench.store.runs import make_results_folder, new_run_folder, now
from agentbench.store.store import Store
from agentbench.subjects.persona import command_persona, load_persona

COMPAT_DOC = "docs/model-compatibility.md"


@dataclass
class Job:
    """A run that is ready to be carried out, whether new or resumed."""

    run: Run
    snapshots: dict[str, Snapshot]
    roster: Roster = field(default_factory=Roster)
    judge: tuple[Contact, Model] | None = None
    store: Store | None = None
    """None until a new run has passed every check, so that bad input leaves nothing behind."""
    trusted: bool = True

    @classmethod
    def of(cls, plan: Plan, snapshots: list[Snapshot], servings: dict[str, Serving] | None = None) -> "Job":
        run = Run(
            id="",
            started=now(),
            plan=plan,
            provenance=provenance(plan.config.capture_env),
            servings=servings or {},
        )
        used = {pairing.suite for pairing in plan.pairings}
        job = cls(run, {each.suite.name: each for each in snapshots if each.suite.name in used})
        run.provenance.suites = {name: snapshot.digest for name, snapshot in job.snapshots.items()}
        return job

    @property
    def suites(self) -> dict[str, Suite]:
        return {name: snapshot.suite for name, snapshot in self.snapshots.items()}

    def carry_out(self, results: Path, listener: Listener = ignore) -> None:
        """Afterwards, and also after an interruption, `store` holds every trial that ended."""
        run, config, started = self.run, self.run.plan.config, time.monotonic()
        make_results_folder(results)
        bench = Bench(sandbox_for(config.sandbox, self.snapshots.values(), results))
        try:
            materials = self._prepare(bench, self.store.trials() if self.store else [])
            with self._performer() as perform:
                run.provenance.sandbox = bench.sandbox.kind or run.provenance.sandbox
                store = self.store = self.store or self._create(results)
                bench.folder = store.folder
                execution = Execution(store, run, self.suites, materials, self.roster, bench, listener, perform)
                execution.run()
            if self.judge:
                from agentbench.runner.judging import judge_all

                host = execution.hosts[self.judge[0].target.name]
                judge_all(store, run, self.suites, host, self.judge[1], execution.emit, bench.cancel)
        finally:
            bench.cancel.set()
            bench.sandbox.close()
            self.roster.close()
            if any(subject.command for subject in run.plan.subjects):
                from agentbench.subjects.command.sitting import end_sittings

                for problem in end_sittings():
                    listener(Note(problem))
            run.wall_s += time.monotonic() - started

    def _prepare(self, bench: Bench, trials: list[Trial]) -> Materials:
        rows = [row for row in progress_of(self.run, self.suites, trials) if not row.complete]
        # A server may turn out to have a larger context than was asked for, so no task is left out yet.
        work = {(row.suite.name, task.id): task for row in rows for task in row.chosen}
        materials = prepare([(self.snapshots[suite], task) for (suite, _), task in work.items()], bench)
        for row in rows:
            if row.subject.persona and row.subject.persona.command and row.suite.agentic:
                toolchain = materials[row.suite.name, row.chosen[0].id].toolchain
                try:
                    with bench.sandbox.cell(agent_toolchain(toolchain, row.subject)):
                        pass
                except OSError as error:
                    raise UsageError(f"This sandbox can't run another agent: {error}. Install bubblewrap.") from None
        return materials

    @contextlib.contextmanager
    def _performer(self) -> Iterator[Perform]:
        if not self.run.plan.config.scheduler:
            yield run_trial
            return
        from agentbench.runner.cluster import cluster

        with cluster(self.run.plan, list(self.snapshots.values())) as perform:
            yield perform

    def _create(self, results: Path) -> Store:
        folder = new_run_folder(results)
        self.run.id = folder.name
        try:
            ownership.claim(folder, self.run.plan)
            return Store.create(folder, self.run, headline_of(self.run), list(self.snapshots.values()))
        except BaseException as error:
            shutil.rmtree(folder, ignore_errors=True)
            ownership.forget(folder, self.run.plan)
            if isinstance(error, OSError):
                raise UsageError(f"Can't write to {results}: {error}. Free some space, or use --results.") from None
            raise


def storable(config: Config) -> Config:
    """Without the credentials in its URLs, and with paths that hold from any folder."""
    paths = {
        name: str(Path(path).expanduser().absolute())
        for name in ("config", "compat_doc")
        if (path := getattr(config, name))
    }
    urls = {"base_url": [Address.parse(url).url for url in config.base_url]} if config.base_url else {}
    return config.model_copy(update=paths | urls)


def read_files(config: Config, results: Path) -> tuple[list[Snapshot], list[Persona]]:
    own_files = [results, Path(config.compat_doc or COMPAT_DOC)]
    snapshots = [read_suite(name, own_files) for name in dict.fromkeys(config.suite)]
    personas = [load_persona(name) for name in dict.fromkeys(config.agent)]
    if config.agent_command:
        personas = [*personas] * ("agent" in config.model_fields_set) + [command_persona(config.agent_command)]
    for kind, names in (
        ("suites", [each.suite.name for each in snapshots]),
        ("personas", [each.name for each in personas]),
    ):
        if not names or len(set(names)) < len(names):
            raise UsageError(f"The {kind} must each have a `name` of their own, but are: {', '.join(names) or 'none'}.")
    return snapshots, personas


def new_job(config: Config, results: Path) -> Job:
    """Checks every name and file. Nothing is loaded or written."""
    parse_gates(config.require)
    snapshots, personas = read_files(config, results)
    roster = Roster.gather(config) if needs_servers(config) else Roster()
    plan, servings = make_plan(storable(config), cast(config, roster), personas, [each.suite for each in snapshots])
    job = Job.of(plan, snapshots, servings)
    job.roster = roster
    if config.judge:
        job.judge = roster.hosts_of(config.judge)[0]
        plan.targets += [job.judge[0].target] * (job.judge[0].target not in plan.targets)
    if config.baseline and not config.price:
        from agentbench.runner.prices import price_of

        for subject in (subject for subject in plan.subjects if subject.baseline):
            job.run.servings[subject.label].price = price_of(config.baseline)
    return job
