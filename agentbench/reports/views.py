"""A report as parts of a page, which report.html packs and the web app serves."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup, escape

from agentbench.records.report import Report, Result, TaskResult
from agentbench.records.trial import ToolCall, Trace, Trial
from agentbench.reports import charts, tables
from agentbench.reports.templating import fill, state, trial_key

TASKS_A_PAGE = 50
LONGEST_TEXT = 40_000
DIFF_STYLES = {"+++ ": "file", "--- ": "file", "+": "added", "-": "removed", "@@": "hunk"}


class Cell(NamedTuple):
    task: TaskResult
    states: list[str]
    opens: str
    """JSON: each trial's key, repeat and state."""

    @property
    def shade(self) -> str:
        if not self.task.scores:
            return "error" if "error" in self.states else "unscored"
        return "solved" if self.task.solved == len(self.task.scores) else "mixed" if self.task.solved else "failed"


class SuiteView:
    """One suite's results, and their trials."""

    def __init__(self, number: int, results: list[Result], trials: list[Trial]) -> None:
        self.number, self.name, self.results = number, results[0].suite, results
        self.timed = results[0].kind == "command"
        self.ranking, *others = tables.of_suite(results)
        # The matrix takes the place of the table of tasks.
        self.tables = [table for table in others if table.title != "Tasks"]
        self.scale = charts.score_scale(results)
        self.charts = charts.of_suite(results, trials)
        self._tasks = [{task.task: task for task in result.tasks} for result in results]
        self._trials: dict[tuple[str, str], list[Trial]] = defaultdict(list)
        for trial in trials:
            self._trials[trial.subject, trial.task].append(trial)

    @cached_property
    def rows(self) -> dict[str, list[TaskResult]]:
        """The tasks that each choice of the matrix shows."""
        tasks = {task.task: task for result in self.results for task in result.tasks}
        lost = {
            task.task for each in self.results for task in each.tasks if task.missing or task.solved < len(task.scores)
        }
        return {"all": list(tasks.values()), "unsolved": [task for task in tasks.values() if task.task in lost]}

    def matrix(self, show: str = "all", page: int = 1) -> Markup:
        pages = self._pages(show)
        page = min(max(page, 1), pages)
        tasks = self.rows[show][(page - 1) * TASKS_A_PAGE : page * TASKS_A_PAGE]
        rows = [(task, list(self._cells(task.task))) for task in tasks]
        return Markup(fill("matrix.html", suite=self, rows=rows, show=show, page=page, pages=pages, paged=self._paged))

    def key(self, show: str, page: int) -> str:
        return f"matrix/{self.number}/{show}/{page}"

    def matrices(self) -> Iterator[tuple[str, str]]:
        """Every page that the matrix's own buttons lead to, with its key."""
        for show in self.rows if self._paged else []:
            yield from ((self.key(show, page), self.matrix(show, page)) for page in range(1, self._pages(show) + 1))

    @property
    def _paged(self) -> bool:
        return self._pages("all") > 1

    def _pages(self, show: str) -> int:
        return math.ceil(len(self.rows[show]) / TASKS_A_PAGE) or 1

    def _cells(self, task_id: str) -> Iterator[Cell | None]:
        for result, tasks in zip(self.results, self._tasks, strict=True):
            trials = sorted(self._trials.get((result.subject, task_id), []), key=lambda trial: trial.repeat)
            opens = [(trial_key(trial.id), trial.repeat, state(trial)) for trial in trials]
            task = tasks.get(task_id)
            yield Cell(task, [each[2] for each in opens], json.dumps(opens)) if task and trials else None


def suite_views(report: Report) -> list[SuiteView]:
    trials = defaultdict(list)
    for trial in report.trials:
        trials[trial.suite].append(trial)
    return [SuiteView(number, each, trials[name]) for number, (name, each) in enumerate(report.by_suite().items())]


def results_view(report: Report, suites: list[SuiteView]) -> Markup:
    return Markup(fill("results.html", report=report, suites=suites, charts=charts, of_run=tables.of_run(report)))


def trial_view(trial: Trial, trace: Trace | None, task: TaskResult | None) -> str:
    """Without a trace, only what a shared report keeps."""
    samples = charts.of_samples(trace.data.get("samples", {})) if trace else []
    return fill(
        "trial.html", trial=trial, trace=trace, task=task, samples=list(samples), clip=_clip, fields=_fields, diff=_diff
    )


def tasks_of(report: Report) -> dict[tuple[str, str], TaskResult]:
    """By suite and id, for a task's title and maximum."""
    return {(result.suite, task.task): task for result in report.results for task in result.tasks}


def _clip(text: str) -> str:
    if (extra := len(text) - LONGEST_TEXT) <= 0:
        return text
    half = LONGEST_TEXT // 2
    return f"{text[:half]}\n\n[{extra:,} characters are left out here. `agentbench show` has them.]\n\n{text[-half:]}"


def _fields(call: ToolCall) -> list[tuple[str, str]]:
    given = call.arguments if call.malformed is None else {"malformed": call.malformed}
    return [
        (name, _clip(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)))
        for name, value in given.items()
    ]


def _diff(diff: str) -> Markup:
    def style(line: str) -> str:
        return next((style for start, style in DIFF_STYLES.items() if line.startswith(start)), "same")

    return Markup("".join(f'<span class="{style(line)}">{line}\n</span>' for line in str(escape(diff)).split("\n")))
