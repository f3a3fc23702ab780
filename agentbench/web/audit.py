"""Every trial of a run: filtered, sorted and paged."""

import re
from collections.abc import Callable
from typing import Any

from starlette.exceptions import HTTPException

from agentbench.records.trial import Trial
from agentbench.reports.lines import outcome
from agentbench.reports.templating import state
from agentbench.reports.views import trial_view
from agentbench.store.store import Store
from agentbench.web.run_page import frame
from agentbench.web.site import Visit

TRIALS_A_PAGE = 50
FILTERS: dict[str, Callable[[Trial], str]] = {
    "subject": lambda trial: trial.subject,
    "suite": lambda trial: trial.suite,
    "outcome": state,
}
ORDERS: dict[str, Callable[[Trial], Any]] = {
    "subject": lambda trial: trial.subject,
    "task": lambda trial: (trial.suite, re.sub("[0-9]+", lambda digits: digits[0].zfill(12), trial.task), trial.repeat),
    "outcome": outcome,
    "score": lambda trial: -1 if trial.score is None else trial.score,
    "time": lambda trial: trial.duration_s,
    "speed": lambda trial: trial.metrics.get("tokens_per_s", 0),
}


def trials(visit: Visit, run: str) -> str:
    values = frame(visit, run)
    found: list[Trial] = values["report"].trials
    for name, value_of in FILTERS.items():
        if wanted := visit.query(name):
            found = [trial for trial in found if value_of(trial) == wanted]
    if words := visit.query("q").strip().casefold():
        tasks = values["summary"].tasks
        titles = {key: task.title for key, task in tasks.items()}
        found = [trial for trial in found if words in _text(trial, titles.get((trial.suite, trial.task), ""))]
    order = visit.query("sort")
    if key := ORDERS.get(order.removeprefix("-")):
        found = sorted(found, key=key, reverse=order.startswith("-"))
    return visit.fill("audit.html", **values, page=visit.page_of(found, TRIALS_A_PAGE), order=order)


def _text(trial: Trial, title: str) -> str:
    reasons = (verdict.reason for verdict in trial.verdicts)
    return "\n".join([trial.id, title, trial.error or "", trial.stop or "", *trial.signals, *reasons]).casefold()


def trial(visit: Visit, run: str, trial_id: str) -> str:
    values = frame(visit, run)
    with Store(values["folder"]) as store:
        if not (found := store.trial(trial_id)):
            raise HTTPException(404, f"There is no trial `{trial_id}` in this run.")
        return trial_view(found, store.trace(trial_id), values["summary"].tasks.get((found.suite, found.task)))
