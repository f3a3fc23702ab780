"""A person's verdicts on unscored trials. The page doesn't say whose answer it shows."""

from typing import Any

from agentbench.errors import UsageError
from agentbench.records.base import Record
from agentbench.records.replies import without_thinking
from agentbench.records.suite import Task
from agentbench.reports.publish import publish
from agentbench.runner.judging import open_checks, settle
from agentbench.store.store import Store
from agentbench.web.run_page import frame
from agentbench.web.site import Visit, address

TRIALS_A_PAGE = 20


class Grade(Record):
    trial: str
    check: str
    passed: bool
    reason: str = ""


class Grades(Record):
    grades: list[Grade]


def waiting(visit: Visit, run: str) -> str:
    values = frame(visit, run)
    unscored = (trial for trial in values["report"].trials if trial.status == "unscored")
    page = visit.page_of(sorted(unscored, key=lambda trial: (trial.suite, trial.task)), TRIALS_A_PAGE)
    with Store(values["folder"]) as store:
        tasks = _tasks(store) if page.items else {}
        cases = [
            (trial, task, check, expected, without_thinking(store.trace(trial.id).answer))
            for trial in page.items
            for task in [tasks[trial.suite, trial.task]]
            for check, expected in open_checks(task, trial).items()
        ]
    return visit.fill("review.html", **values, page=page, cases=cases)


def grade(visit: Visit, run: str) -> dict[str, Any]:
    if not (grades := visit.sent(Grades).grades):
        raise UsageError("Mark at least one answer as right or wrong.")
    with Store(visit.site.runs.folder(run), write=True) as store:
        tasks = _tasks(store)
        with store.transaction():
            for each in grades:
                trial = store.trial(each.trial)
                if not trial or each.check not in open_checks(tasks[trial.suite, trial.task], trial):
                    raise UsageError("One of these answers no longer awaits a verdict. Reload the page.")
                reason = each.reason.strip() or "decided by a person"
                settle(store, tasks[trial.suite, trial.task], trial, each.check, each.passed, reason, "person")
        publish(store)
    return {"go": address("runs", run, "review")}


def _tasks(store: Store) -> dict[tuple[str, str], Task]:
    return {(name, task.id): task for name, snapshot in store.snapshots().items() for task in snapshot.suite.tasks}
