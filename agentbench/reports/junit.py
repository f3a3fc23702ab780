"""A report as JUnit XML, for CI: a test suite for each result, and a test case for each trial."""

from collections import defaultdict
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from agentbench.records.report import Report, Result
from agentbench.records.trial import Trial
from agentbench.reports.lines import outcome
from agentbench.reports.text import plain, points

COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    trials = defaultdict(list)
    for trial in report.trials:
        trials[trial.subject, trial.suite].append(trial)
    root = Element("testsuites", name=plain(f"agentbench {report.run.id}"))
    for result in report.results:
        _add_suite(root, result, trials[result.subject, result.suite])
    _count(root)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add_suite(root: Element, result: Result, trials: list[Trial]) -> None:
    name = f"{result.subject} on {result.suite}"
    suite = _add(root, "testsuite", name=name)
    properties = _add(suite, "properties")
    for key in ("model", "agent", "context", "score", "max_score", "tier", "solve_rate"):
        if (value := getattr(result, key)) is not None:
            _add(properties, "property", name=key, value=value)
    tasks = {task.task: task for task in result.tasks}
    places = {task: place for place, task in enumerate(tasks)}
    for trial in sorted(trials, key=lambda trial: (places.get(trial.task, len(places)), trial.repeat)):
        task = tasks.get(trial.task)
        title = f"{task.title if task else trial.task} #{trial.repeat}"
        case = _add(suite, "testcase", classname=name, name=title, time=f"{trial.duration_s:.3f}")
        if trial.status == "error":
            _add(case, "error", message=trial.error or "error")
        elif trial.status == "unscored":
            _add(case, "skipped", message="It awaits a judge or a person.")
        elif not trial.solved:
            scored = f", with {points(trial.score, task.max_score)}" if task else ""
            failure = _add(case, "failure", type=trial.stop, message=f"{trial.id}: {outcome(trial)}{scored}")
            failure.text = plain("\n".join(f"{v.check}: {v.reason}" for v in trial.verdicts if not v.passed))
    # What was never run must not look like a pass.
    if not result.complete and not result.errors:
        case = _add(suite, "testcase", classname=name, name="every trial ran")
        _add(case, "error", message="The run is incomplete. Resume it with --resume.")
    elif not trials:
        _add(_add(suite, "testcase", classname=name, name="every trial ran"), "skipped", message=result.stopped)
    _count(suite)


def _add(parent: Element, tag: str, /, **attributes: object) -> Element:
    return ElementTree.SubElement(parent, tag, {name: plain(str(value)) for name, value in attributes.items()})


def _count(group: Element) -> None:
    cases = list(group.iter("testcase"))
    group.set("tests", str(len(cases)))
    for attribute, tag in COUNTED.items():
        group.set(attribute, str(sum(1 for _ in group.iter(tag))))
    group.set("time", f"{sum(float(case.get('time', 0)) for case in cases):.3f}")
