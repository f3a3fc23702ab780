"""Plans a replay: each recorded variant is a subject, on one task whose checks are weighted."""

from dataclasses import dataclass, field
from pathlib import Path

import yaml

from agentbench.errors import UsageError
from agentbench.records.run import Config, Pairing, Plan
from agentbench.records.subject import Subject
from agentbench.records.suite import CheckSpec
from agentbench.runner.job import Job
from agentbench.runner.preparation import read_suite
from agentbench.suites.recording_file import RecordingFile

OPTIONS = {"keywords": "--keywords", "length": "--target-length", "cost": "--max-cost"}
"""Each check, and the option that sets it up."""


@dataclass
class Scoring:
    keywords: list[str] = field(default_factory=list)
    case_sensitive: bool = False
    target_length: int | None = None
    length_unit: str = "chars"
    max_cost: float | None = None
    """None is the cost of the dearest variant."""
    weights: dict[str, float] = field(default_factory=dict)


def replay_job(file: RecordingFile, scoring: Scoring) -> Job:
    checks = _checks(file, scoring)
    for name in scoring.weights.keys() - checks.keys():
        raise UsageError(f"--weights names {name}, which is not being scored. Add {OPTIONS[name]}.")
    weights = {name: scoring.weights.get(name, 1) for name in checks}
    if not any(weights.values()):
        raise UsageError("--weights leaves nothing to score. Give a check some weight.")
    task = {"id": "replay", "prompt": "Each variant has its own.", "checks": checks, "weights": weights}
    if scoring.keywords:
        task["solved"] = ["keywords"]
    source = yaml.safe_dump({"name": file.name, "tasks": [task]}, sort_keys=False).encode()
    snapshot = read_suite(Path("replay"), source=source)
    snapshot.path, snapshot.sources = None, []
    subjects = [Subject(label=v.id, kind="recording", model=v.id, recording=v.recording) for v in file.variants]
    pairings = [Pairing(subject=subject.label, suite=file.name, repeats=1) for subject in subjects]
    config = Config(name=file.name, suite=[file.name], runs=1)
    return Job.of(Plan(config=config, subjects=subjects, pairings=pairings), [snapshot])


def _checks(file: RecordingFile, scoring: Scoring) -> dict[str, CheckSpec]:
    checks: dict[str, CheckSpec] = {}
    if scoring.keywords:
        checks["keywords"] = {
            "type": "mentions",
            "keywords": scoring.keywords,
            "case_sensitive": scoring.case_sensitive,
        }
    if scoring.target_length:
        checks["length"] = {"type": "length", "target": scoring.target_length, "unit": scoring.length_unit}
    dearest = max(variant.cost_usd for variant in file.variants)
    return checks | {"cost": {"type": "cost", "most": dearest if scoring.max_cost is None else scoring.max_cost}}
