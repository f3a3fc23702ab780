"""Takes up a stored run again, if it still measures the same thing."""

import os
from pathlib import Path

from agentbench.analysis.progress import progress_of
from agentbench.errors import UsageError
from agentbench.records.run import Config, Run
from agentbench.records.subject import Model, Target
from agentbench.records.suite import Limits, Snapshot
from agentbench.runner.job import COMPAT_DOC, Job, storable
from agentbench.runner.preparation import read_suite
from agentbench.runner.roster import Contact, Roster, contact_at
from agentbench.runner.targets_file import find_targets_file
from agentbench.servers.address import Address
from agentbench.servers.hosted import VENDORS
from agentbench.store import ownership
from agentbench.store.runs import now
from agentbench.store.store import Store
from agentbench.subjects.persona import command_persona, load_persona

SHAPES_THE_PLAN = (
    "models",
    "agent",
    "agent_command",
    "suite",
    "tasks",
    "context",
    "baseline",
    "baseline_sample",
)
SHAPES_A_TRIAL = tuple(Limits.model_fields)
NEVER_FROM_A_STRANGER = ("config", "compat_doc", "scheduler", "unload_others")


def resumed_job(folder: Path, again: Config, force: bool = False, commands_confirmed: bool = False) -> Job:
    """`again` has as set only the options that the user passed again."""
    store = Store(folder, write=True)
    try:
        run, snapshots = store.run(), store.snapshots(with_files=True)
        job = Job(run, snapshots, store=store, trusted=ownership.is_own(folder, run.plan))
        urls, again = again.base_url, storable(again)
        changes = _changed_options(run.plan.config, again) + _changed_suites(snapshots, run.plan.config, folder)
        before = run.plan.model_copy(deep=True)
        _adopt(run, again, job.trusted)
        unfinished = {row.subject.label for row in progress_of(run, job.suites, store.trials()) if not row.complete}
        if not job.trusted and unfinished:
            _refuse_strangers_commands(run, again, commands_confirmed)
        if unfinished or run.plan.config.judge:
            job.roster = _roster(run, again, urls, job.trusted)
            changes += _changed_models(run, job.roster, unfinished)
        if run.plan.config.judge:
            job.judge = _judge(job, named=job.trusted or bool(again.judge))
        if changes and not force:
            raise UsageError(
                f"This run can't be resumed as it was: {'; '.join(changes)}.\nStart a new run, or pass --force-resume."
            )
        run.provenance.history.append(
            f"{now()} resumed" + (f" with --force-resume, though {'; '.join(changes)}" if changes else "")
        )
        if job.trusted:
            ownership.claim(folder, run.plan)
        store.save(run=run)
        if before != run.plan:
            ownership.forget(folder, before)
        return job
    except BaseException:
        store.close()
        raise


def _refuse_strangers_commands(run: Run, again: Config, confirmed: bool) -> None:
    if not confirmed and any(subject.command for subject in run.plan.subjects):
        raise UsageError(
            "This run starts commands outside the sandbox, and was not begun by you in this folder.\n"
            "To resume it, give the same command or manifest again, with --resume."
        )
    named = [load_persona(name) for name in again.agent] + (
        [command_persona(again.agent_command)] if again.agent_command else []
    )
    for subject in run.plan.subjects:
        if subject.persona and subject.persona.files and subject.persona not in named:
            raise UsageError(
                f"This run shows its agent {subject.persona.files[0]}, and was not begun by you in this folder.\n"
                "To resume it, give the same --agent or --agent-command again."
            )


def _changed_options(stored: Config, again: Config) -> list[str]:
    return [
        f"--{name.replace('_', '-')} was {getattr(stored, name)} and is now {getattr(again, name)}"
        for name in (*SHAPES_THE_PLAN, *SHAPES_A_TRIAL)
        if name in again.model_fields_set and getattr(again, name) != getattr(stored, name)
    ]


def _changed_suites(snapshots: dict[str, Snapshot], config: Config, folder: Path) -> list[str]:
    """A file that is gone has not changed: the run has its own copy, which is what it goes on with."""
    changed = []
    for name, snapshot in snapshots.items():
        if snapshot.bundled or os.path.isfile(snapshot.path or ""):
            try:
                place = name if snapshot.bundled else Path(snapshot.path or "")
                same = (
                    read_suite(place, [folder.parent, Path(config.compat_doc or COMPAT_DOC)]).digest == snapshot.digest
                )
            except UsageError:
                same = False
            changed += [f"the suite {name} has changed"] * (not same)
    return changed


def _adopt(run: Run, again: Config, trusted: bool) -> None:
    """Take the options that were given again. Who runs which task stays as it was planned."""
    config = run.plan.config
    for name in [] if trusted else NEVER_FROM_A_STRANGER:
        setattr(config, name, Config.model_fields[name].default)
    # Only the user switches the sandbox off, each time. Another machine may have another kind.
    config.sandbox = config.sandbox if trusted and config.sandbox != "none" else None
    for name in again.model_fields_set.difference(SHAPES_THE_PLAN):
        setattr(config, name, getattr(again, name))
    for pairing in run.plan.pairings:
        pairing.repeats = again.runs or pairing.repeats


def _roster(run: Run, again: Config, urls: list[str], trusted: bool) -> Roster:
    """A key goes only where the user, or a run that the user began here, points it."""
    given = [contact_at(url, keyed=len(urls) == 1) for url in urls]
    file = find_targets_file(run.plan.config.config) if not urls else None
    listed = {target.name: target for target in file.resolved()} if file else {}
    own = [target for target in run.plan.targets if not target.vendor]
    named = {name.partition("/")[0] for name in (*again.models, again.baseline or "", again.judge or "")}

    def contact(target: Target) -> Contact:
        if target.vendor:
            if target.vendor not in VENDORS or not (trusted or target.vendor in named):
                raise UsageError(
                    f"This run uses {target.vendor}, and was not begun by you in this folder. Name its model again."
                )
            current = VENDORS[target.vendor].target()
        elif match := next(
            (each for each in given if each.target.url == target.url or len(own) == len(given) == 1), None
        ):
            return Contact(match.target.model_copy(update={"name": target.name}), match.address)
        elif target.name in listed:
            current = listed[target.name]
        elif trusted:
            current = target.model_copy(update={"box": target.box.model_copy(update={"busy": False})})
        else:
            address = Address.parse(target.url)
            address.trusted = False
            return Contact(target.model_copy(update={"key_variable": None}), address)
        return Contact(current, Address.of(current))

    roster = Roster([contact(target) for target in run.plan.targets])
    run.plan.targets = [each.target for each in roster.contacts]
    roster.reach()
    return roster


def _changed_models(run: Run, roster: Roster, unfinished: set[str]) -> list[str]:
    changed = {}
    for subject in run.plan.subjects:
        contact = roster.contact(subject.target)
        if contact and contact.server and subject.label in unfinished:
            if (listed := contact.find(subject.model)) is None:
                raise roster.not_found(subject.model, [contact])
            serving, model = run.servings[subject.label], contact.describe(listed)
            if serving.model.digest and model.digest != serving.model.digest:
                changed[subject.model] = f"the digest of {subject.model} has changed"
            serving.model = model
    return list(changed.values())


def _judge(job: Job, named: bool) -> tuple[Contact, Model] | None:
    name = job.run.plan.config.judge or ""
    if named:
        return job.roster.hosts_of(name)[0]
    return next(((each, model) for each in job.roster.contacts if (model := each.find(name))), None)
