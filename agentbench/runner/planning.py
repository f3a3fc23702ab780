"""What will run, where, and in which order. Pure functions."""

import random
from collections import Counter
from dataclasses import dataclass

from agentbench.errors import UsageError, suggest
from agentbench.records.run import Config, Pairing, Plan
from agentbench.records.subject import Model, Persona, Serving, Subject
from agentbench.records.suite import Suite, Task
from agentbench.runner.casting import Candidate
from agentbench.servers.address import THIS_MACHINE

GIB = 2**30
CACHE_BYTES_PER_TOKEN = 160 * 1024
"""More than most models' key-value cache takes, so that a budget errs on the safe side."""


@dataclass
class Load:
    """Subjects that share one loaded model, or that need none."""

    target: str | None
    model: str
    context: int | None
    subjects: list[Subject]


Wave = list[Load]
"""Models that are in memory together."""


def make_plan(
    config: Config, candidates: list[Candidate], personas: list[Persona], suites: list[Suite]
) -> tuple[Plan, dict[str, Serving]]:
    """The plan, and what is known so far about each subject's model."""
    chosen = choose_tasks(config.tasks, suites)
    suites = [suite for suite in suites if chosen[suite.name]]
    subjects: dict[str, Subject] = {}
    pairings, servings = [], {}
    for candidate in candidates:
        for suite in suites:
            if candidate.model and not candidate.model.chats and not suite.corpus:
                raise UsageError(f"{candidate.name} is an embedding model. Run it with --suite embed.")
            tasks = chosen[suite.name]
            if candidate.baseline and len(tasks) > (config.baseline_sample or len(tasks)):
                tasks = random.Random(config.seed or 0).sample(tasks, config.baseline_sample or 0)
            ids = None if len(tasks) == len(suite.tasks) else [task.id for task in tasks]
            # Questions get no persona, so several personas would only ask them again.
            for persona in personas if suite.agentic or len(personas) == 1 else [None]:
                label = _label(candidate, persona if len(personas) > 1 else None, candidates)
                subjects[label] = Subject(
                    label=label,
                    kind="model" if candidate.model else "scripted",
                    model=candidate.name,
                    target=candidate.target and candidate.target.name,
                    context=candidate.context,
                    persona=persona,
                    baseline=candidate.baseline,
                )
                if candidate.model:
                    servings[label] = Serving(model=candidate.model)
                pairings.append(
                    Pairing(subject=label, suite=suite.name, tasks=ids, repeats=config.runs or suite.defaults.runs)
                )
    targets = {each.target.name: each.target for each in candidates if each.target}
    return Plan(
        config=config, targets=list(targets.values()), subjects=list(subjects.values()), pairings=pairings
    ), servings


def choose_tasks(names: list[str], suites: list[Suite]) -> dict[str, list[Task]]:
    """Each suite's tasks that are named, by id or by name; all of them if none is."""
    wanted = set(names)
    known = dict.fromkeys(label for suite in suites for task in suite.tasks for label in (task.id, task.name) if label)
    for name in names:
        if name not in known:
            raise UsageError(
                f"There is no task `{name}` in {', '.join(each.name for each in suites)}. {suggest(name, known)}"
            )
    return {
        suite.name: [task for task in suite.tasks if not wanted or {task.id, task.name} & wanted] for suite in suites
    }


def schedule(plan: Plan, servings: dict[str, Serving]) -> dict[str, list[Wave]]:
    """For each box, what is loaded in turn. Boxes run side by side."""
    loads: dict[tuple[str | None, str, int | None], Load] = {}
    for subject in plan.subjects:
        key = (subject.target, subject.model if subject.target else "", subject.context)
        loads.setdefault(key, Load(*key, [])).subjects.append(subject)
    lanes: dict[str, list[Wave]] = {}
    for load in loads.values():
        target = plan.target(load.target)
        waves = lanes.setdefault(target.box.id if target else THIS_MACHINE, [])
        budget = (target.box.vram_gb or 0) * GIB if target and target.box.usage_class == "tight" else 0
        for wave in waves if budget else []:
            # A server holds a model at only one context at a time.
            distinct = all(other.model != load.model for other in wave)
            if distinct and sum(_footprint(each, servings) for each in (*wave, load)) <= budget:
                wave.append(load)
                break
        else:
            waves.append([load])
    return lanes


def _footprint(load: Load, servings: dict[str, Serving]) -> float:
    serving = servings.get(load.subjects[0].label, Serving(model=Model(name=load.model)))
    return 1.1 * (serving.model.size_bytes or float("inf")) + (load.context or 0) * CACHE_BYTES_PER_TOKEN


def _label(candidate: Candidate, persona: Persona | None, everyone: list[Candidate]) -> str:
    """The model's name, and only what sets this subject apart from others of that name."""
    namesakes = [other for other in everyone if other.name == candidate.name]
    label = candidate.name
    if len({other.context for other in namesakes}) > 1:
        label += f" @{candidate.context}"
    targets = {other.target.name: other.target for other in namesakes if other.target}
    if candidate.target and len(targets) > 1:
        boxes = Counter(target.box.id for target in targets.values())
        label += f" on {candidate.target.box.id if boxes[candidate.target.box.id] == 1 else candidate.target.name}"
    if persona:
        label += f" ({persona.name})"
    return label if candidate.model else f"{label} [scripted]"
